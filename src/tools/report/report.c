/* Puts the report's page together: the files under embedded/, and the frame as JSON for their scripts. */
#include <string.h>
#include <xrast/report.h>

#include "base/path.h"
#include "core/command.h"
#include "tools/check/findings.h"
#include "tools/report/fragments.h"
#include "tools/view/palette.h"

extern const xr_memory_file xr_report_files[];

enum { LARGEST_SOURCE = 256 << 10, RAMP_COLORS = 256 };

struct xrast_report {
    xr_arena *arena;
    xr_text html;
    const char *json;
    xrast_findings *findings;
};

/* Things that many draws share are written once, and referred to by their index. */
typedef struct table {
    XR_LIST(const xr_action *) users; /* The first for each entry. */
    xr_map numbers;                   /* 1 + the index */
} table;

typedef struct writer {
    xr_task *task;
    xr_json_writer *json;
    xr_replay *replay;
    table views, states, sources;
} writer;

/* The index of the key's entry. A new key gets the next one, and its user is kept to write the entry from. */
static int64_t index_in(const writer *page, table *entries, const void *key, size_t size,
                        const xr_action *user)
{
    size_t *number = xr_map_slot(page->task, &entries->numbers, key, size, sizeof *number);
    if (*number == 0) {
        XR_PUSH(page->task, entries->users, user);
        *number = entries->users.count;
    }
    return (int64_t)*number - 1;
}

/* Steps: the draws, and the clears of the picture. */

static void put_clear(const writer *page, const xr_command *command)
{
    /* The rasterizer itself says what the clear leaves. */
    xrast_clear_desc desc = *command->clear;
    xr_clear prepared;
    xr_abandon_unless(page->task,
                      xr_prepare_clear(page->replay->picture, &desc, &prepared, page->task->diagnostics));
    const xrast_pixel value = prepared.value;
    const xrast_pixel color = prepared.buffers & XRAST_BUFFER_COLOR ? value : (xrast_pixel){0};
    const bool is_half = xr_replay_format(page->replay, NULL).color == XRAST_COLOR_RGBA16F;
    xr_json_put_string(page->json, "label", xr_command_label(page->task, page->replay->frame, command));
    xr_json_put_string(page->json, "title", xr_command_heading(page->task, page->replay->frame, command));
    xr_json_put_integer(page->json, "clears", command->clear->buffers);
    xr_json_put_rect(page->json, "area", command->clear->area);
    xr_json_put_integer(page->json, "depth", value.depth);
    xr_json_put_integer(page->json, "stencil", prepared.buffers & XRAST_BUFFER_STENCIL ? value.stencil : 0);
    xr_json_begin_array(page->json, "color");
    for (int i = 0; i < 4; i++) {
        xr_json_put_integer(page->json, NULL, is_half ? color.half[i] : color.color[i]);
    }
    xr_json_end_array(page->json);
}

static void put_draw(writer *page, const xr_action *draw)
{
    const xr_command *command = draw->command;
    /* Draws that agree in all of these have the same settings, from the same lines. */
    const void *const key[] = {command->draw.state, draw->shading, draw->item ? draw->item->passes : NULL,
                               draw->render_pass};
    const xrast_scene_draw names = xr_draw_names(page->task, page->replay->frame, command);
    xr_json_put_integer(page->json, "number", command->number);
    xr_json_put_string(page->json, "object", names.object);
    xr_json_put_integer(page->json, "state", index_in(page, &page->states, key, sizeof key, draw));
    xr_json_put_integer(page->json, "view",
                        index_in(page, &page->views, &command->view, sizeof(void *), draw));
}

static void put_steps(writer *page)
{
    xr_json_begin_array(page->json, "steps");
    for (size_t i = 0; i < page->replay->count; i++) {
        const xr_action *step = &page->replay->actions[i];
        if (step->is_draw || (step->command->kind == XR_COMMAND_CLEAR && !step->target)) {
            xr_json_begin_object(page->json, NULL);
            xr_json_put_integer(page->json, "command", (int64_t)i);
            xr_json_put_integer(page->json, "camera", step->camera ? (int64_t)step->camera->index : -1);
            if (step->is_draw) {
                put_draw(page, step);
            } else {
                put_clear(page, step->command);
            }
            xr_json_end_object(page->json);
        }
    }
    xr_json_end_array(page->json);
}

/* What the steps share. */

/* The page turns a depth into a distance with these, as xr_eye_distance does. */
static void put_view(writer *page, const xr_action *draw)
{
    const xr_depth_decoding *by = &draw->decoding;
    xr_json_put_doubles(page->json, "plane", (const double[]){by->at_origin, by->per_column, by->per_row}, 3);
    xr_json_put_double(page->json, "scale", by->scale);
    xr_json_put_boolean(page->json, "perspective", by->perspective);
    xr_json_put_string(page->json, "texture",
                       draw->target ? xr_short_name(page->task, draw->target->name) : NULL);
}

/* A setting has a line only if that is in the shader's own file, since that is the source that the page
 * shows. */
static void put_settings(const writer *page, const xrast_history_step *step)
{
    xr_json_begin_array(page->json, "settings");
    for (const xrast_setting *setting = step->settings; setting < step->settings + step->setting_count;
         setting++) {
        if (xr_setting_matters(step, setting)) {
            const bool in_shader = setting->file && step->file && strcmp(setting->file, step->file) == 0;
            xr_json_begin_object(page->json, NULL);
            xr_json_put_integer(page->json, "line", in_shader ? setting->line : 0);
            xr_json_put_boolean(page->json, "isDefault", setting->is_default);
            xr_json_put_string(page->json, "name", setting->name);
            xr_json_put_string(page->json, "value", setting->value);
            xr_json_put_string(page->json, "origin", setting->origin);
            xr_json_end_object(page->json);
        }
    }
    xr_json_end_array(page->json);
}

static void put_tests_and_blend(xr_json_writer *json, const xrast_state *state)
{
    const xrast_stencil_state *stencil = &state->stencil;
    const xrast_blend_state *blend = &state->blend;
    xr_json_put_integer(json, "depthTest", state->depth.compare);
    /* The back face comes first, so that a fragment's bit for front facing is the index. */
    xr_json_put_bytes(json, "stencilTests",
                      (const uint8_t[]){(uint8_t)stencil->back.compare, (uint8_t)stencil->front.compare}, 2);
    xr_json_put_boolean(json, "usesStencil", xr_state_uses_stencil(state));
    xr_json_put_integer(json, "reference", stencil->reference);
    xr_json_put_integer(json, "readMask", stencil->read_mask);
    xr_json_put_integer(json, "writeMask", stencil->write_mask);
    xr_json_put_boolean(json, "blends", xr_state_blends(state));
    xr_json_put_bytes(json, "blendOps", (const uint8_t[]){(uint8_t)blend->color.op, (uint8_t)blend->alpha.op},
                      2);
    xr_json_put_integer(json, "colorMask", blend->write_mask);
    xr_json_put_boolean(json, "srgb", blend->srgb);
}

static void put_state(writer *page, const xr_action *draw)
{
    const xrast_history_step *step = xr_command_explain(page->task, page->replay->frame, draw->command);
    put_tests_and_blend(page->json, &step->state);
    put_settings(page, step);
    if (draw->shading) {
        const xr_source *source = draw->shading->pass->shader->source;
        xr_json_put_integer(page->json, "source",
                            index_in(page, &page->sources, &source, sizeof(void *), draw));
        xr_json_put_integer(page->json, "line", step->line);
        xr_json_put_string(page->json, "pass", xr_pass_label(page->task, &step->draw));
        xr_json_put_string(page->json, "material", step->draw.material);
        xr_json_put_string(page->json, "shader", step->draw.shader);
    }
}

static void put_source(writer *page, const xr_action *draw)
{
    const xr_source *source = draw->shading->pass->shader->source;
    char *text = source->size <= LARGEST_SOURCE ? xr_copy(page->task, source->text, source->size + 1) : NULL;
    /* A comment in a shader may hold zero bytes, which would end the string. */
    for (size_t i = 0; text && i < source->size; i++) {
        text[i] = text[i] ? text[i] : ' ';
    }
    xr_json_put_string(page->json, "name", xr_path_name(source->path));
    xr_json_put_string(page->json, "text", text);
}

static void put_table(writer *page, const char *key, const table *entries,
                      void (*put)(writer *page, const xr_action *user))
{
    xr_json_begin_array(page->json, key);
    for (size_t i = 0; i < entries->users.count; i++) {
        xr_json_begin_object(page->json, NULL);
        put(page, entries->users.items[i]);
        xr_json_end_object(page->json);
    }
    xr_json_end_array(page->json);
}

/* The rest. */

static void put_picture(const writer *page)
{
    const xrast_target_desc format = xr_replay_format(page->replay, NULL);
    xr_json_put_integer(page->json, "width", format.width);
    xr_json_put_integer(page->json, "height", format.height);
    xr_json_put_string(page->json, "format", xr_format_remark(page->task, &format));
    xr_json_put_string(page->json, "color", xrast_color_format_name(format.color));
    xr_json_put_string(page->json, "depth", xrast_depth_format_name(format.depth));
    xr_json_put_boolean(page->json, "showsSrgb", format.shows_srgb);
    xr_json_put_boolean(page->json, "reversed", format.reversed_z);
    xr_json_put_integer(page->json, "far", xrast_depth_far(&format));
    xr_json_put_integer(page->json, "shownSample", xrast_shown_sample(format.samples));
    xr_json_begin_array(page->json, "samples");
    for (uint32_t i = 0; i < format.samples; i++) {
        const xrast_sample_offset at = xrast_sample_position(format.samples, i);
        xr_json_put_bytes(page->json, NULL, (const uint8_t[]){(uint8_t)at.x, (uint8_t)at.y}, 2);
    }
    xr_json_end_array(page->json);
}

static void put_scene(const writer *page, const char *title)
{
    const xrast_scene *scene = page->replay->frame->scene;
    const char *name =
        scene && scene->place.source ? xr_path_name(scene->place.source->path) : "a recorded frame";
    xr_json_put_string(page->json, "name", title ? title : name);
    xr_json_put_string(page->json, "description", scene ? scene->description : NULL);
    xr_json_put_boolean(page->json, "isScene", scene);
    xr_json_begin_array(page->json, "cameras");
    for (size_t i = 0; scene && i < scene->cameras.count; i++) {
        xr_json_put_string(page->json, NULL, xr_camera_label(page->task, &scene->cameras.items[i]));
    }
    xr_json_end_array(page->json);
}

static void put_palettes(xr_json_writer *json)
{
    xr_json_begin_array(json, "ramp");
    for (int i = 0; i < RAMP_COLORS; i++) {
        xr_json_put_integer(json, NULL, xr_ramp_color((double)i / (RAMP_COLORS - 1)));
    }
    xr_json_end_array(json);
    xr_json_begin_array(json, "stencilColors");
    for (int value = 0; value <= UINT8_MAX; value++) {
        xr_json_put_integer(json, NULL, xr_stencil_color((uint8_t)value));
    }
    xr_json_end_array(json);
}

static void add_file(xr_task *task, xr_text *html, const char *before, const char *name, const char *after)
{
    xr_text_add(task, html, before);
    xr_text_add(task, html, xr_memory_file_find(xr_report_files, name)->bytes);
    xr_text_add(task, html, after);
}

static void write_html(xr_task *task, xr_text *html, const char *frame)
{
    static const char *const scripts[] = {"frame.js", "history.js", "panes.js", "inspector.js", "report.js"};
    add_file(task, html, "", "head.html", "");
    add_file(task, html, "<style>\n", "report.css", "</style>\n");
    add_file(task, html, "", "header.html", "");
    add_file(task, html, "", "inspector.html", "<script type=\"application/json\" id=\"frame\">");
    xr_text_add(task, html, frame);
    xr_text_add(task, html, "</script>\n");
    for (size_t i = 0; i < XR_COUNT(scripts); i++) {
        add_file(task, html, "<script>\n", scripts[i], "</script>\n");
    }
    xr_text_add(task, html, "</body>\n</html>\n");
}

static void *write_page(xr_task *task, xr_replay *replay, const void *options)
{
    const xrast_report_desc *desc = options;
    xrast_report *report = XR_NEW(task, xrast_report);
    xr_json_writer json = {.task = replay->task, .compact = true};
    writer page = {.task = replay->task, .json = &json, .replay = replay};
    report->arena = task->arena;

    xr_json_begin_object(&json, NULL);
    xr_put_fragments(&json, replay);
    put_scene(&page, desc->title);
    put_picture(&page);
    put_palettes(&json);
    put_steps(&page);
    /* The order matters: the steps fill the tables of views and states, and the states fill that of
     * sources. */
    put_table(&page, "views", &page.views, put_view);
    put_table(&page, "states", &page.states, put_state);
    put_table(&page, "sources", &page.sources, put_source);
    const bool checks = replay->frame->scene && !desc->skips_check;
    report->findings = checks ? xr_check_frame(task, replay) : NULL;
    xr_json_put_boolean(&json, "checked", checks);
    xr_put_findings(&json, desc->loading, report->findings, XR_FINDINGS_FOR_PAGE);
    xr_json_end_object(&json);
    report->json = xr_string_copy(task, json.text.items);
    write_html(task, &report->html, report->json);
    return report;
}

xrast_report *xrast_report_create(const xrast_report_desc *desc, xrast_diagnostics *diagnostics)
{
    if (!xr_require(desc, "desc", diagnostics)) {
        return NULL;
    }
    const xr_subject subject = {desc->scene, desc->render, desc->context,
                                desc->recording ? &desc->recording->frame : NULL};
    return xr_run_tool(subject, write_page, desc, diagnostics);
}

xrast_report *xrast_scene_report(xrast_scene *scene, xrast_context *context, const xrast_render_desc *desc,
                                 xrast_diagnostics *diagnostics)
{
    return xrast_report_create(&(xrast_report_desc){.scene = scene, .context = context, .render = desc},
                               diagnostics);
}

void xrast_report_destroy(xrast_report *report)
{
    xr_arena_destroy(report ? report->arena : NULL);
}

const char *xrast_report_html(const xrast_report *report)
{
    return report ? report->html.items : "";
}

const char *xrast_report_json(const xrast_report *report)
{
    return report ? report->json : "";
}

const xrast_findings *xrast_report_findings(const xrast_report *report)
{
    return report ? report->findings : NULL;
}
