/* Writes the page of failures, and the account of each failure that it is made from. The page needs no script
 * to show a change; embedded/failures.html adds the dragging. */
#include <math.h>
#include <string.h>

#include "base/json.h"
#include "base/json_writer.h"
#include "base/text.h"
#include "tools/golden/run.h"
#include "tools/replay/replay.h"

enum { MAX_ACCOUNT_SIZE = 16 << 20, MOST_CAUSES_SHOWN = 3, LEAST_PIXELS_ACROSS = 32 };

extern const xr_memory_file xr_golden_files[];

const char *xr_failure_picture(xr_task *task, const char *test, bool painted, const char *role,
                               const char *buffer)
{
    return xr_format(task, "%s/%s%s-%s.png", test, painted ? "view-" : "", role, buffer);
}

/* The account. */

static void put_view(xr_json_writer *json, const xr_comparison_view *view)
{
    const xrast_rect box = view->changed;
    xr_json_begin_object(json, NULL);
    xr_json_put_string(json, "name", view->name);
    xr_json_put_string(json, "buffer", xr_plane_names[view->plane]);
    xr_json_put_boolean(json, "painted", view->has_own_pictures);
    xr_json_put_doubles(json, "golden", (double[]){view->golden.width, view->golden.height}, 2);
    xr_json_put_doubles(json, "actual", (double[]){view->actual.width, view->actual.height}, 2);
    xr_json_put_doubles(json, "changed", (double[]){box.x, box.y, box.width, box.height}, 4);
    xr_json_put_integer(json, "middle", view->middle);
    xr_json_begin_object(json, "legend");
    for (size_t i = 0; i < view->legend.count; i++) {
        /* Depths that lie very close can have one label, and an object's keys must differ. */
        if (i == 0 || strcmp(view->legend.items[i].label, view->legend.items[i - 1].label) != 0) {
            xr_json_put_integer(json, view->legend.items[i].label, view->legend.items[i].color);
        }
    }
    xr_json_end_object(json);
    xr_json_end_object(json);
}

/* An account holds all that the page shows of a failure, so that a later run can list it without running its
 * test. */
xr_text xr_page_account(xr_task *task, const xr_test *test)
{
    const xrast_test_result *result = &test->result;
    xr_json_writer json = {.task = task};
    xr_json_begin_object(&json, NULL);
    xr_json_begin_array(&json, "causes");
    for (size_t i = 0; i < result->cause_count && i < MOST_CAUSES_SHOWN; i++) {
        xr_json_put_string(&json, NULL, result->causes[i].message);
    }
    if (result->cause_count == 0) {
        xr_json_put_string(&json, NULL,
                           xr_string_slice(task, result->details, strcspn(result->details, "\n")));
    }
    xr_json_end_array(&json);
    xr_json_put_string(&json, "accept", result->accept ? result->accept : "");
    xr_json_put_string(&json, "details", result->details);
    xr_json_begin_array(&json, "views");
    for (size_t i = 0; i < test->views.count; i++) {
        put_view(&json, &test->views.items[i]);
    }
    xr_json_end_array(&json);
    xr_json_end_object(&json);
    return json.text;
}

/* The page. An account may have been left by anybody, so all that it holds is data and is never taken as
 * markup. */

/* A view, as its account has it. */
typedef struct shown_view {
    const char *test, *name, *buffer;
    bool painted;
    double golden[2], actual[2], changed[4], middle;
} shown_view;

static const char *number(xr_task *task, double value)
{
    return xr_number_text(task, value, 7);
}

/* As part of a URL. Letters, digits, "-", "." and "/" stand as they are, and other bytes are percent-encoded.
 */
static const char *address(xr_task *task, const char *path)
{
    xr_text text = {0};
    for (const char *at = path; *at; at++) {
        const bool plain = (*at >= '-' && *at <= '9') || (xr_is_letter(*at) && *at != '_');
        xr_text_format(task, &text, plain ? "%c" : "%%%02X", (uint8_t)*at);
    }
    return text.items;
}

static const char *layer(xr_task *task, const shown_view *view, const char *role)
{
    const bool is_diff = strcmp(role, "diff") == 0;
    const char *file = xr_failure_picture(task, view->test, view->painted && !is_diff, role,
                                          is_diff ? view->buffer : view->name);
    return xr_format(task,
                     "<div class=\"layer %s\"><img draggable=\"false\" alt=\"%s %s\" src=\"./%s\"></div>",
                     role, role, xr_markup(task, view->name), address(task, file));
}

static const char *figure(xr_task *task, const char *picture, const double size[2], const char *caption)
{
    return xr_format(task,
                     "<figure style=\"--aspect:%s\"><div class=\"frame\">%s</div>"
                     "<figcaption>%s, %s x %s</figcaption></figure>\n",
                     number(task, size[0] / size[1]), picture, caption, number(task, size[0]),
                     number(task, size[1]));
}

/* Where the enlarged window starts, as a fraction of the side, if it is centred on the change. */
static double window_start(double first, double extent, double side, double zoom)
{
    return fmax(0, fmin((first + extent / 2) / side - 0.5 / zoom, 1 - 1 / zoom));
}

/* The two pictures over each other with a divider, and the diff beside them. A small change is shown
 * enlarged, and the divider starts in the middle of it. */
static void add_wipe(xr_task *task, xr_text *page, const shown_view *view)
{
    const double *box = view->changed, width = view->actual[0], height = view->actual[1];
    /* The zoom is the largest whole one at which the window is half as large again as the change, and still
     * shows LEAST_PIXELS_ACROSS. */
    const double fit = floor(fmin(fmin(width / box[2], height / box[3]) / 1.5, width / LEAST_PIXELS_ACROSS));
    const double zoom = fit >= 2 ? fit : 1, left = window_start(box[0], box[2], width, zoom);
    /* The divider's position in per cent: first of the whole picture, and then of the window. */
    const double whole_split = 100 * (view->middle + 0.5) / width;
    const char *split = number(task, (whole_split - 100 * left) * zoom);
    xr_text_format(task, page,
                   "<div class=\"pair\" style=\"--aspect:%s;--zoom:%s;--left:%s;--top:%s;--split:%s%%\""
                   " data-near-split=\"%s\" data-whole-split=\"%s\">\n",
                   number(task, width / height), number(task, zoom), number(task, left),
                   number(task, window_start(box[1], box[3], height, zoom)), split, split,
                   number(task, whole_split));
    xr_text_format(task, page,
                   "<figure><div class=\"frame wipe\">%s%s<span class=\"label before\">before (golden)</span>"
                   "<span class=\"label after\">after (actual)</span><input type=\"range\" step=\"any\" "
                   "aria-label=\"The divider between before and after\" value=\"%s\"></div>\n"
                   "<figcaption>Drag the divider.",
                   layer(task, view, "actual"), layer(task, view, "golden"), split);
    if (zoom > 1) {
        xr_text_format(task, page,
                       " <label><input type=\"checkbox\" checked> Enlarge the change %s times</label>",
                       number(task, zoom));
    }
    xr_text_format(task, page,
                   "</figcaption></figure>\n<figure><div class=\"frame\">%s</div><figcaption>Red pixels "
                   "differ. Yellow ones are off within the tolerance.</figcaption></figure></div>\n",
                   layer(task, view, "diff"));
}

static void add_view(xr_task *task, xr_text *page, const char *test, const xr_json *json)
{
    shown_view view = {test, xr_json_get_string(task, json, "name", ""),
                       xr_json_get_string(task, json, "buffer", ""),
                       xr_json_get_boolean(task, json, "painted", false),
                       .middle = xr_json_get_number(task, json, "middle", 0)};
    xr_json_get_numbers(task, json, "golden", view.golden, 2);
    xr_json_get_numbers(task, json, "actual", view.actual, 2);
    xr_json_get_numbers(task, json, "changed", view.changed, 4);
    xr_text_format(task, page, "<h3>%s</h3>\n", xr_markup(task, view.name));
    const xr_json *legend = xr_json_get_typed(task, json, "legend", XR_JSON_OBJECT);
    for (size_t i = 0; legend && i < legend->count; i++) {
        const int64_t color = xr_json_integer(task, xr_json_value_at(legend, i), "legend", 0, 0xFFFFFF);
        xr_text_format(task, page, "%s<li><i style=\"background:#%06x\"></i>%s</li>%s",
                       i == 0 ? "<ul class=\"legend\">" : "", (unsigned)color,
                       xr_markup(task, xr_json_key_at(legend, i)->string),
                       i + 1 == legend->count ? "</ul>\n" : "");
    }
    if (view.changed[2] > 0) {
        add_wipe(task, page, &view);
        return;
    }
    const char *before = figure(task, layer(task, &view, "golden"), view.golden, "before (golden)");
    const char *after = figure(task, layer(task, &view, "actual"), view.actual, "after (actual)");
    xr_text_format(task, page, "<div class=\"pair apart\">\n%s%s</div>\n", view.golden[0] > 0 ? before : "",
                   after);
}

static void add_failure(xr_task *task, xr_text *page, const char *test, const xr_json *account)
{
    const xr_json *causes = xr_json_get_typed(task, account, "causes", XR_JSON_ARRAY);
    const xr_json *views = xr_json_get_typed(task, account, "views", XR_JSON_ARRAY);
    const char *accept = xr_markup(task, xr_json_get_string(task, account, "accept", ""));
    xr_text_format(task, page, "<section id=\"%s\"><h2>%s</h2>\n", xr_markup(task, test),
                   xr_markup(task, test));
    for (size_t i = 0; causes && i < causes->count; i++) {
        xr_text_format(task, page, "<p class=\"cause\">%s</p>\n",
                       xr_markup(task, xr_json_string(task, &causes->items[i], "causes")));
    }
    if (*accept) {
        xr_text_format(task, page, "<p class=\"accept\">To accept the change: <code>%s</code></p>\n", accept);
    }
    for (size_t i = 0; views && i < views->count; i++) {
        add_view(task, page, test, &views->items[i]);
    }
    xr_text_format(task, page, "<pre>%s</pre></section>\n",
                   xr_markup(task, xr_json_get_string(task, account, "details", "")));
}

xr_text xr_page_text(xr_task *task, const char *folder, xr_strings tests)
{
    xr_text page = {0};
    xr_text_add(task, &page, xr_memory_file_find(xr_golden_files, XR_PAGE_FILE)->bytes);
    if (tests.count == 1) {
        xr_text_add(task, &page, "<h1>1 failed test</h1>\n");
    } else {
        xr_text_format(task, &page, "<details><summary><h1>%zu failed tests</h1></summary><ol>\n",
                       tests.count);
        for (size_t i = 0; i < tests.count; i++) {
            xr_text_format(task, &page, "<li><a href=\"#%s\">%s</a></li>\n", address(task, tests.items[i]),
                           xr_markup(task, tests.items[i]));
        }
        xr_text_add(task, &page, "</ol></details>\n");
    }
    for (size_t i = 0; i < tests.count; i++) {
        const char *path = xr_path_in(task, xr_path_in(task, folder, tests.items[i]), XR_FAILURE_FILE);
        add_failure(task, &page, tests.items[i],
                    xr_json_parse(task, xr_source_read_text(task, path, MAX_ACCOUNT_SIZE, XR_NOWHERE)));
    }
    return page;
}
