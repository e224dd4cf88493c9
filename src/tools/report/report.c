/* Puts the report together: the files under embedded/, and the frame as JSON. */
#include <string.h>
#include <xrast/report.h>

#include "base/path.h"
#include "tools/replay/steps.h"
#include "tools/report/record.h"
#include "tools/view/palette.h"

extern const xrast_memory_file xr_report_files[];

enum { LARGEST_SOURCE = 256 << 10, RAMP_COLORS = 256 };

struct xrast_report {
    xr_arena *arena;
    xr_text html;
    xrast_findings *findings;
};

typedef struct writer {
    xr_task *task, *scratch;
    xr_text *out;
    xr_replay *replay;
    XR_LIST(const xr_step *) states; /* A draw for each state that differs. */
    XR_LIST(const xr_source *) sources;
    xr_map state_indices, source_indices;
} writer;

#define PUT(page, ...) xr_text_format((page)->task, (page)->out, __VA_ARGS__)

/* A member, with a comma after it. NULL is left out. */
static void put_string(const writer *page, const char *key, const char *text)
{
    if (text) {
        PUT(page, "\"%s\":", key);
        xr_text_add_json_string(page->task, page->out, text);
        PUT(page, ",");
    }
}

static void put_number(const writer *page, const char *key, double value)
{
    PUT(page, "\"%s\":", key);
    xr_text_add_number(page->task, page->out, value, 17);
    PUT(page, ",");
}

/* Ends a list or an object whose items each have a comma after them, and is itself such an item. */
static void put_end(const writer *page, char bracket)
{
    page->out->count -= page->out->items[page->out->count - 1] == ',';
    PUT(page, "%c\n,", bracket);
}

/* The index that the key was first given. */
static size_t index_for(const writer *page, xr_map *indices, const void *key, size_t size)
{
    const size_t *index = xr_map_get(indices, key, size);
    if (!index) {
        size_t *next = xr_copy(page->scratch, &indices->count, sizeof *next);
        xr_map_put(page->scratch, indices, xr_copy(page->scratch, key, size), size, next);
        index = next;
    }
    return *index;
}

/* Steps. */

static void put_clear(const writer *page, const xr_step *step, const xr_step_record *record)
{
    const xrast_rect area = record->area;
    put_string(page, "title", xr_clear_title(page->scratch, step));
    PUT(page, "\"clears\":%u,\"area\":[%d,%d,%d,%d],\"color\":[%u,%u,%u,%u],", step->clear.buffers, area.x,
        area.y, area.width, area.height, record->color[0], record->color[1], record->color[2],
        record->color[3]);
}

static void put_draw(writer *page, const xr_step *step)
{
    const void *const key[] = {step->draw.shading, step->draw.entry->look, step->draw.render_pass};
    const size_t state = index_for(page, &page->state_indices, key, sizeof key);
    if (state == page->states.count) {
        XR_PUSH(page->scratch, page->states, step);
    }
    put_string(page, "object", step->draw.entry->part->object->name);
    put_string(page, "texture", step->render_texture ? step->render_texture->name : NULL);
    PUT(page, "\"number\":%u,\"camera\":%zu,\"state\":%zu,", step->number, step->camera->index, state);
}

static void put_steps(writer *page, const xr_step_record *records)
{
    PUT(page, "\"steps\":[");
    for (size_t i = 0; i < page->replay->step_count; i++) {
        const xr_step *step = &page->replay->steps[i];
        if (step->kind == XR_STEP_DRAW || (step->kind == XR_STEP_CLEAR && !step->render_texture)) {
            PUT(page, "{\"end\":%u,", records[i].end);
            put_string(page, "label", xr_step_label(page->scratch, step));
            if (step->kind == XR_STEP_DRAW) {
                put_draw(page, step);
            } else {
                put_clear(page, step, &records[i]);
            }
            put_end(page, '}');
        }
    }
    put_end(page, ']');
}

static void put_settings(const writer *page, const xrast_history_step *told)
{
    PUT(page, "\"settings\":[");
    for (const xrast_setting *setting = told->settings; setting < told->settings + told->setting_count;
         setting++) {
        if (xr_setting_matters(told, setting)) {
            const bool in_shader = setting->file && told->file && strcmp(setting->file, told->file) == 0;
            PUT(page, "{\"line\":%u,\"isDefault\":%d,", in_shader ? setting->line : 0, setting->is_default);
            put_string(page, "name", setting->name);
            put_string(page, "value", setting->value);
            put_string(page, "origin", setting->origin);
            put_end(page, '}');
        }
    }
    put_end(page, ']');
}

static void put_state(writer *page, const xr_step *step)
{
    const xrast_history_step *told = xr_step_explain(page->scratch, page->replay->scene, step);
    const xrast_state *state = &told->state;
    const xr_source *source = step->draw.shading->pass->shader->source;
    const size_t index = index_for(page, &page->source_indices, &source, sizeof source);
    if (index == page->sources.count) {
        XR_PUSH(page->scratch, page->sources, source);
    }
    PUT(page, "{\"source\":%zu,\"line\":%u,\"depthTest\":%d,", index, told->line, (int)state->depth.compare);
    PUT(page, "\"stencilTests\":[%d,%d],\"reference\":%u,\"readMask\":%u,\"writeMask\":%u,",
        (int)state->stencil.back.compare, (int)state->stencil.front.compare, state->stencil.reference,
        state->stencil.read_mask, state->stencil.write_mask);
    PUT(page, "\"blends\":%d,\"blendOps\":[%d,%d],\"colorMask\":%u,\"srgb\":%d,", xr_state_blends(state),
        (int)state->blend.color.op, (int)state->blend.alpha.op, state->blend.write_mask, state->blend.srgb);
    put_string(page, "pass", xr_pass_label(page->scratch, &told->draw));
    put_string(page, "material", told->draw.material);
    put_string(page, "shader", told->draw.shader);
    put_settings(page, told);
    put_end(page, '}');
}

static void put_source(const writer *page, const xr_source *source)
{
    char *text =
        source->size <= LARGEST_SOURCE ? xr_copy(page->scratch, source->text, source->size + 1) : NULL;
    for (size_t i = 0; text && i < source->size; i++) {
        text[i] = text[i] ? text[i] : ' ';
    }
    PUT(page, "{");
    put_string(page, "name", xr_path_name(source->path));
    put_string(page, "text", text);
    put_end(page, '}');
}

static void put_states(writer *page)
{
    PUT(page, "\"states\":[");
    for (size_t i = 0; i < page->states.count; i++) {
        put_state(page, page->states.items[i]);
    }
    put_end(page, ']');
    PUT(page, "\"sources\":[");
    for (size_t i = 0; i < page->sources.count; i++) {
        put_source(page, page->sources.items[i]);
    }
    put_end(page, ']');
}

/* The rest. */

static void put_scene(const writer *page)
{
    const xrast_scene *scene = page->replay->scene;
    const xr_json *description = xr_json_get(scene->json, "description");
    put_string(page, "name", xr_path_name(scene->json->source->path));
    put_string(page, "description", xr_json_is(description, XR_JSON_STRING) ? description->string : NULL);
    PUT(page, "\"width\":%d,\"height\":%d,\"cameras\":[", scene->info.width, scene->info.height);
    for (const xr_camera *camera = scene->cameras.items; camera < scene->cameras.items + scene->cameras.count;
         camera++) {
        PUT(page, "{\"orthographic\":%d,", camera->orthographic);
        put_string(page, "label", xr_camera_label(page->scratch, camera));
        put_number(page, "near", camera->near_plane);
        put_number(page, "far", camera->far_plane);
        put_end(page, '}');
    }
    put_end(page, ']');
}

static void put_palettes(const writer *page)
{
    PUT(page, "\"ramp\":[");
    for (int i = 0; i < RAMP_COLORS; i++) {
        PUT(page, "%u,", xr_ramp_color((double)i / (RAMP_COLORS - 1)));
    }
    put_end(page, ']');
    PUT(page, "\"stencilColors\":[");
    for (int value = 0; value <= UINT8_MAX; value++) {
        PUT(page, "%u,", xr_stencil_color((uint8_t)value));
    }
    put_end(page, ']');
}

static void put_findings(const writer *page, const xrast_findings *findings)
{
    const xrast_finding *finding = NULL;
    PUT(page, "\"findings\":[");
    for (size_t i = 0; (finding = xrast_findings_get(findings, i)); i++) {
        const xrast_diagnostic *entry = &finding->diagnostic;
        PUT(page, "{\"line\":%u,\"x\":%d,\"y\":%d,\"draw\":%zu,", entry->line, finding->x, finding->y,
            finding->draw);
        put_string(page, "id", entry->id);
        put_string(page, "severity", xrast_severity_name(entry->severity));
        put_string(page, "message", entry->message);
        put_string(page, "fix", finding->fix);
        put_string(page, "file", entry->file ? xr_path_name(entry->file) : NULL);
        put_string(page, "texture", finding->texture);
        put_end(page, '}');
    }
    put_end(page, ']');
}

static void put_file(const writer *page, const char *before, const char *name, const char *after)
{
    xr_text_add(page->task, page->out, before);
    xr_text_add(page->task, page->out, xr_memory_file_find(xr_report_files, name)->bytes);
    xr_text_add(page->task, page->out, after);
}

typedef struct request {
    xrast_scene *scene;
    xrast_context *context;
    xrast_render_desc desc;
    xrast_report *report;
} request;

static void release_findings(void *findings)
{
    xrast_findings_destroy(findings);
}

static void write_page(xr_task *task, void *data)
{
    static const char *const scripts[] = {"recording.js", "history.js", "panes.js", "page.js"};
    request *asked = data;
    xrast_report *report = asked->report = XR_NEW(task, xrast_report);
    report->arena = task->arena;
    xr_task scratch = xr_task_scratch(task);
    writer page = {task, &scratch, &report->html,
                   .replay = xr_replay_create(&scratch, asked->scene, asked->desc.time)};
    xr_replay_stop_after(page.replay, asked->desc.last_draw);

    put_file(&page, "", "head.html", "");
    put_file(&page, "<style>\n", "report.css", "</style>\n");
    put_file(&page, "", "body.html", "<script type=\"application/json\" id=\"frame\">{");
    put_scene(&page);
    put_palettes(&page);
    put_steps(&page, xr_record_frame(task, page.out, page.replay));
    put_states(&page);
    xr_arena_destroy(scratch.arena);

    report->findings =
        xr_adopt(task, release_findings,
                 xrast_scene_check(asked->scene, asked->context, &asked->desc, task->diagnostics));
    put_findings(&page, report->findings);
    put_string(&page, "version", xrast_version());
    page.out->count--; /* its comma */
    PUT(&page, "}</script>\n");
    for (size_t i = 0; i < XR_COUNT(scripts); i++) {
        put_file(&page, "<script>\n", scripts[i], "</script>\n");
    }
    PUT(&page, "</body>\n</html>\n");
}

xrast_report *xrast_scene_report(xrast_scene *scene, xrast_context *context, const xrast_render_desc *desc,
                                 xrast_diagnostics *diagnostics)
{
    request asked = {scene, context, desc ? *desc : xrast_render_desc_default(scene), NULL};
    xr_arena *arena = xr_arena_create(diagnostics);
    if (!xr_task_run(arena, diagnostics, write_page, &asked)) {
        xr_arena_destroy(arena);
        return NULL;
    }
    return asked.report;
}

void xrast_report_destroy(xrast_report *report)
{
    xr_arena_destroy(report ? report->arena : NULL);
}

const char *xrast_report_html(const xrast_report *report)
{
    return report->html.items;
}

const xrast_findings *xrast_report_findings(const xrast_report *report)
{
    return report->findings;
}
