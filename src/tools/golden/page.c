/* Writes the page of failures. It needs no script to show a change; embedded/failures.html adds the dragging.
 */
#include "tools/golden/page.h"

#include <math.h>
#include <string.h>

#include "base/json_writer.h"

enum { MOST_CAUSES_SHOWN = 3, LEAST_PIXELS_ACROSS = 32 };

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

xr_text xr_page_account(xr_task *task, const xrast_test_result *result, const xr_comparison_view *views,
                        size_t count)
{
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
    for (size_t i = 0; i < count; i++) {
        put_view(&json, &views[i]);
    }
    xr_json_end_array(&json);
    xr_json_end_object(&json);
    return json.text;
}

/* The page. */

typedef struct writer {
    xr_task *task;
    xr_text *page;
    const char *test;

    /* The view in hand. */
    const char *name, *buffer;
    bool painted;
    double golden[2], actual[2], changed[4], middle;
} writer;

static void add(const writer *out, const char *before, const char *users_text, const char *after)
{
    xr_text_add(out->task, out->page, before);
    xr_text_add_markup(out->task, out->page, users_text);
    xr_text_add(out->task, out->page, after);
}

static void add_number(const writer *out, const char *before, double number, const char *after)
{
    xr_text_add(out->task, out->page, before);
    xr_text_add_number(out->task, out->page, number, 7);
    xr_text_add(out->task, out->page, after);
}

static void add_address(const writer *out, const char *before, const char *path)
{
    xr_text_add(out->task, out->page, before);
    for (const char *at = path; *at; at++) {
        const bool plain = (*at >= '-' && *at <= '9') || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z');
        xr_text_format(out->task, out->page, plain ? "%c" : "%%%02X", (uint8_t)*at);
    }
}

static void add_picture(const writer *out, const char *role)
{
    const bool is_diff = strcmp(role, "diff") == 0;
    xr_text_format(out->task, out->page, "<div class=\"layer %s\"><img draggable=\"false\" alt=\"%s ", role,
                   role);
    add(out, "", out->name, "\"");
    add_address(out, " src=\"./",
                xr_failure_picture(out->task, out->test, out->painted && !is_diff, role,
                                   is_diff ? out->buffer : out->name));
    xr_text_add(out->task, out->page, "\"></div>");
}

static void add_alone(const writer *out, const char *role, const double size[2], const char *caption)
{
    add_number(out, "<figure style=\"--aspect:", size[0] / size[1], "\"><div class=\"frame\">");
    add_picture(out, role);
    add(out, "</div><figcaption>", caption, "");
    add_number(out, ", ", size[0], "");
    add_number(out, " x ", size[1], "</figcaption></figure>\n");
}

/* Where the enlarged window starts, as a fraction of the side, if it is centred on the change. */
static double window_start(double first, double extent, double side, double zoom)
{
    return fmax(0, fmin((first + extent / 2) / side - 0.5 / zoom, 1 - 1 / zoom));
}

/* A small change is shown enlarged, and the divider starts in the middle of it. */
static void add_wipe(const writer *out)
{
    const double *box = out->changed, width = out->actual[0], height = out->actual[1];
    const double fit = floor(fmin(fmin(width / box[2], height / box[3]) / 1.5, width / LEAST_PIXELS_ACROSS));
    const double zoom = fit >= 2 ? fit : 1, left = window_start(box[0], box[2], width, zoom);
    const double whole_split = 100 * (out->middle + 0.5) / width, split = (whole_split - 100 * left) * zoom;
    add_number(out, "<div class=\"pair\" style=\"--aspect:", width / height, ";");
    add_number(out, "--zoom:", zoom, ";");
    add_number(out, "--left:", left, ";");
    add_number(out, "--top:", window_start(box[1], box[3], height, zoom), ";");
    add_number(out, "--split:", split, "%\"");
    add_number(out, " data-near-split=\"", split, "\"");
    add_number(out, " data-whole-split=\"", whole_split, "\">\n<figure><div class=\"frame wipe\">");
    add_picture(out, "actual");
    add_picture(out, "golden");
    add_number(
        out,
        "<span class=\"label before\">before (golden)</span><span class=\"label after\">after (actual)</span>"
        "<input type=\"range\" step=\"any\" aria-label=\"The divider between before and after\" value=\"",
        split, "\"></div>\n<figcaption>Drag the divider.");
    if (zoom > 1) {
        add_number(out, " <label><input type=\"checkbox\" checked> Enlarge the change ", zoom,
                   " times</label>");
    }
    add(out, "</figcaption></figure>\n<figure><div class=\"frame\">", "", "");
    add_picture(out, "diff");
    add(out,
        "</div><figcaption>Red pixels differ. Yellow ones are off within the "
        "tolerance.</figcaption></figure></div>\n",
        "", "");
}

static void add_legend(const writer *out, const xr_json *legend)
{
    for (size_t i = 0; legend && i < legend->count; i++) {
        const int64_t color = xr_json_integer(out->task, xr_json_value_at(legend, i), "legend", 0, 0xFFFFFF);
        xr_text_format(out->task, out->page, "%s<li><i style=\"background:#%06x\"></i>",
                       i == 0 ? "<ul class=\"legend\">" : "", (unsigned)color);
        add(out, "", xr_json_key_at(legend, i)->string, i + 1 == legend->count ? "</li></ul>\n" : "</li>");
    }
}

static void add_view(writer *out, const xr_json *view)
{
    xr_task *task = out->task;
    *out = (writer){task,
                    out->page,
                    out->test,
                    xr_json_get_string(task, view, "name", ""),
                    xr_json_get_string(task, view, "buffer", ""),
                    xr_json_get_boolean(task, view, "painted", false),
                    .middle = xr_json_get_number(task, view, "middle", 0)};
    xr_json_get_numbers(task, view, "golden", out->golden, 2);
    xr_json_get_numbers(task, view, "actual", out->actual, 2);
    xr_json_get_numbers(task, view, "changed", out->changed, 4);
    add(out, "<h3>", out->name, "</h3>\n");
    add_legend(out, xr_json_get_typed(task, view, "legend", XR_JSON_OBJECT));
    if (out->changed[2] > 0) {
        add_wipe(out);
        return;
    }
    add(out, "<div class=\"pair apart\">\n", "", "");
    if (out->golden[0] > 0) {
        add_alone(out, "golden", out->golden, "before (golden)");
    }
    add_alone(out, "actual", out->actual, "after (actual)");
    add(out, "</div>\n", "", "");
}

void xr_page_add(xr_task *task, xr_text *page, const char *test, const xr_json *account)
{
    writer out = {.task = task, .page = page, .test = test};
    const xr_json *causes = xr_json_get_typed(task, account, "causes", XR_JSON_ARRAY);
    const xr_json *views = xr_json_get_typed(task, account, "views", XR_JSON_ARRAY);
    const char *accept = xr_json_get_string(task, account, "accept", "");
    add(&out, "<section id=\"", test, "\">");
    add(&out, "<h2>", test, "</h2>\n");
    for (size_t i = 0; causes && i < causes->count; i++) {
        add(&out, "<p class=\"cause\">", xr_json_string(task, &causes->items[i], "causes"), "</p>\n");
    }
    if (*accept) {
        add(&out, "<p class=\"accept\">To accept the change: <code>", accept, "</code></p>\n");
    }
    for (size_t i = 0; views && i < views->count; i++) {
        add_view(&out, &views->items[i]);
    }
    add(&out, "<pre>", xr_json_get_string(task, account, "details", ""), "</pre></section>\n");
}

xr_text xr_page_begin(xr_task *task, const char *const *tests, size_t count)
{
    xr_text page = {0};
    const writer out = {.task = task, .page = &page};
    xr_text_add(task, &page, xr_memory_file_find(xr_golden_files, XR_PAGE_FILE)->bytes);
    if (count == 1) {
        xr_text_add(task, &page, "<h1>1 failed test</h1>\n");
        return page;
    }
    xr_text_format(task, &page, "<details><summary><h1>%zu failed tests</h1></summary><ol>\n", count);
    for (size_t i = 0; i < count; i++) {
        add_address(&out, "<li><a href=\"#", tests[i]);
        add(&out, "\">", tests[i], "</a></li>\n");
    }
    xr_text_add(task, &page, "</ol></details>\n");
    return page;
}
