/* Each call runs as a task that writes its result as JSON. A second task wraps that in the answer. */
#include "web/engine.h"

#include <string.h>
#include <xrast/preview.h>
#include <xrast/report.h>

#include "base/memory.h"
#include "tools/check/findings.h"
#include "tools/golden/expect.h"

XR_DEFINE_ADOPT(adopt_findings, xrast_findings, xrast_findings_destroy)
XR_DEFINE_ADOPT(adopt_report, xrast_report, xrast_report_destroy)
XR_DEFINE_ADOPT(adopt_scene, xrast_scene, xrast_scene_destroy)

/* A page that had to show more would stall. */
enum { MOST_PIXELS = 1 << 22 };

struct xr_engine {
    xrast_scene *scene; /* NULL if the last one could not be read. */
    xr_arena *last_call;
};

typedef struct request {
    const char *path, *scene_path;
    size_t index, count;
    int32_t side_width;
    xr_vec3 position, target;
} request;

typedef struct call {
    xr_engine *engine;
    request asked;
    void (*body)(xr_task *task, struct call *self);
    xr_json_writer result;
    xr_strings files;
    const char *answer;
} call;

/* Calling. */

static void run_body(xr_task *task, void *data)
{
    call *self = data;
    self->result = (xr_json_writer){.task = task, .compact = true};
    self->body(task, self);
}

/* Adds text that is JSON already. */
static void add_json(xr_json_writer *json, const char *text)
{
    xr_text_add(json->task, &json->text, text);
}

/* The result is written apart and added only if the call succeeded, since a failure may leave half of it. */
static void answer(xr_task *task, void *data)
{
    call *self = data;
    xrast_diagnostics *diagnostics = xr_make_diagnostics(task);
    const bool succeeded = xr_task_run(task->arena, diagnostics, run_body, self);

    xr_json_writer json = {.task = task, .compact = true};
    xr_json_begin_object(&json, NULL);
    xr_put_findings(&json, diagnostics, NULL, XR_FINDINGS_FOR_SCRIPTS);
    xr_json_begin_array(&json, "files");
    for (size_t i = 0; i < self->files.count; i++) {
        xr_json_put_string(&json, NULL, self->files.items[i]);
    }
    xr_json_end_array(&json);
    add_json(&json, ",\"result\":");
    add_json(&json, succeeded ? self->result.text.items : "null");
    xr_json_end_object(&json);
    self->answer = json.text.items;
}

/* The answer and any pictures stay in the call's arena until the next call, by when the page has copied them.
 */
static const char *make_call(xr_engine *engine, void (*body)(xr_task *task, call *self), request asked)
{
    call self = {.engine = engine, .asked = asked, .body = body};
    xr_arena_destroy(engine->last_call);
    engine->last_call = xr_arena_create(NULL);
    return xr_task_run(engine->last_call, NULL, answer, &self) ? self.answer : NULL;
}

/* For a public call that has said why it failed, and has no result to give. */
static void succeed_if(call *self, bool succeeded)
{
    xr_abandon_unless(self->result.task, succeeded);
    xr_json_put_boolean(&self->result, NULL, true);
}

static xrast_scene *loaded_scene(xr_task *task, const call *self)
{
    xr_abandon_unless(task, xr_require(self->engine->scene, "scene", task->diagnostics));
    return self->engine->scene;
}

static xr_replay *open_replay(xr_task *task, const call *self)
{
    return xr_replay_open(task, (xr_subject){.scene = loaded_scene(task, self)});
}

xr_engine *xr_engine_create(void)
{
    return xr_calloc(1, sizeof(xr_engine));
}

/* Loading. */

/* Files are listed as they are read, so the answer has them even if the load then fails. */
static void note_file(void *user, const char *path)
{
    call *self = user;
    XR_PUSH(self->result.task, self->files, xr_string_copy(self->result.task, path));
}

static void load(xr_task *task, call *self)
{
    xr_engine *engine = self->engine;
    const xrast_scene_desc desc = {.file_read = note_file, .user = self};
    xrast_scene_destroy(engine->scene);
    /* Cleared first, since note_file leaves this function at once if memory runs out. */
    engine->scene = NULL;
    engine->scene = xrast_scene_load(self->asked.path, &desc, task->diagnostics);
    xr_abandon_unless(task, engine->scene != NULL);
    const xrast_scene_info *info = &engine->scene->info;
    if ((int64_t)info->width * info->height > MOST_PIXELS) {
        xr_fail(task, engine->scene->given->picture.place, "too-large",
                "the playground draws at most %d pixels, and %dx%d is more; use the command line for it",
                MOST_PIXELS, info->width, info->height);
    }
    xr_put_outline(&self->result, xr_frame_build(task, engine->scene, info->time));
}

const char *xr_engine_load(xr_engine *engine, const char *path)
{
    return make_call(engine, load, (request){.path = path});
}

static void preview(xr_task *task, call *self)
{
    const xrast_preview_desc wanted = {.scene_path = self->asked.scene_path};
    const xrast_scene_desc desc = {.width = 640, .height = 360};
    char *text = NULL;
    adopt_scene(task, xrast_preview_load(self->asked.path, &wanted, &desc, &text, task->diagnostics));
    xr_json_put_string(&self->result, NULL, xr_adopt(task, free, text));
}

const char *xr_engine_preview(xr_engine *engine, const char *path, const char *scene_path)
{
    return make_call(engine, preview, (request){.path = path, .scene_path = scene_path});
}

/* Moving. */

static void to_array(xr_vec3 vector, double array[3])
{
    memcpy(array, (const double[]){vector.x, vector.y, vector.z}, 3 * sizeof *array);
}

static void move_camera(xr_task *task, call *self)
{
    double target[3];
    xrast_transform moved = {.look_at = target};
    to_array(self->asked.position, moved.position);
    to_array(self->asked.target, target);
    succeed_if(self,
               xrast_scene_move_camera(self->engine->scene, self->asked.index, &moved, task->diagnostics));
}

const char *xr_engine_move_camera(xr_engine *engine, size_t index, double x, double y, double z,
                                  double target_x, double target_y, double target_z)
{
    return make_call(
        engine, move_camera,
        (request){.index = index, .position = {x, y, z}, .target = {target_x, target_y, target_z}});
}

/* The library takes a whole transform, so the object's scale and its turn are copied into it, in whichever of
 * the three forms the scene gave. */
static void move_object(xr_task *task, call *self)
{
    xrast_scene *scene = loaded_scene(task, self);
    if (self->asked.index >= scene->given->objects.count) {
        xr_fail(task, XR_NOWHERE, "out-of-range", "there is no object %zu", self->asked.index);
    }
    const xr_object_desc *object = scene->given->objects.items[self->asked.index];
    const xr_transform *rest = &object->node.rest;
    double target[3];
    xrast_transform moved = {.look_at = rest->orientation == XR_ORIENTATION_LOOK_AT ? target : NULL};
    to_array(self->asked.position, moved.position);
    to_array(rest->parts[XR_TRANSFORM_SCALE], moved.scale);
    to_array(rest->parts[XR_TRANSFORM_LOOK_AT], target);
    if (rest->orientation == XR_ORIENTATION_QUATERNION) {
        const xr_quat turn = rest->quaternion;
        memcpy(moved.quaternion, (const double[]){turn.x, turn.y, turn.z, turn.w}, sizeof moved.quaternion);
    } else if (rest->orientation == XR_ORIENTATION_EULER) {
        to_array(rest->parts[XR_TRANSFORM_ROTATION], moved.rotation);
    }
    succeed_if(self, xrast_scene_move_object(scene, object->name, &moved, task->diagnostics));
}

const char *xr_engine_move_object(xr_engine *engine, size_t index, double x, double y, double z)
{
    return make_call(engine, move_object, (request){.index = index, .position = {x, y, z}});
}

/* Drawing. */

/* The page reads the pixels straight out of the module's memory, so the answer has only their addresses. */
static void draw(xr_task *task, call *self)
{
    xr_json_writer *json = &self->result;
    xr_replay *replay = open_replay(task, self);
    replay->count = self->asked.count < replay->count ? self->asked.count : replay->count;
    xr_replay_draw(replay, replay->commands, replay->count);
    const int32_t step = xrast_target_width(replay->picture) / self->asked.side_width;
    xr_image pictures[XR_PICTURE_COUNT];
    xr_paint_pictures(replay, step > 1 ? step : 1, pictures);

    xr_json_begin_array(json, NULL);
    for (size_t i = 0; i < XR_PICTURE_COUNT; i++) {
        xr_json_begin_object(json, NULL);
        xr_json_put_integer(json, "width", pictures[i].width);
        xr_json_put_integer(json, "height", pictures[i].height);
        xr_json_put_integer(json, "address", (int64_t)(uintptr_t)pictures[i].pixels);
        xr_json_end_object(json);
    }
    xr_json_end_array(json);
}

const char *xr_engine_draw(xr_engine *engine, size_t command_count, int32_t side_width)
{
    return make_call(engine, draw,
                     (request){.count = command_count, .side_width = side_width > 1 ? side_width : 1});
}

static void write_png(xr_task *task, call *self)
{
    xr_replay *replay = open_replay(task, self);
    xr_replay_draw(replay, replay->commands, replay->count);
    succeed_if(self, xrast_target_write_png(replay->picture, self->asked.path, task->diagnostics));
}

const char *xr_engine_write_png(xr_engine *engine, const char *path)
{
    return make_call(engine, write_png, (request){.path = path});
}

/* Looking closer. */

static void judge(xr_task *task, call *self)
{
    xr_json_writer *json = &self->result;
    const xr_replay *replay = open_replay(task, self);
    xrast_scene *scene = replay->scene;
    const char *const *failures = xr_judge_expectations(task, scene, replay->context, replay->picture,
                                                        xrast_render_desc_default(scene));
    xr_json_begin_array(json, NULL);
    for (size_t i = 0; i < scene->given->expectations.count; i++) {
        const xr_expectation *expectation = &scene->given->expectations.items[i];
        xr_json_begin_object(json, NULL);
        xr_json_put_string(json, "description", expectation->description);
        xr_json_put_string(json, "failure", failures[i]);
        if (expectation->kind == XR_EXPECT_PIXEL) {
            xr_json_put_doubles(json, "pixel", (const double[]){expectation->x, expectation->y}, 2);
        } else {
            xr_json_put_string(json, "object", expectation->object);
        }
        xr_json_end_object(json);
    }
    xr_json_end_array(json);
}

const char *xr_engine_judge(xr_engine *engine)
{
    return make_call(engine, judge, (request){0});
}

static void record(xr_task *task, call *self)
{
    const xrast_report_desc desc = {.scene = self->engine->scene, .skips_check = true};
    const xrast_report *report = adopt_report(task, xrast_report_create(&desc, task->diagnostics));
    add_json(&self->result, xrast_report_json(report));
}

const char *xr_engine_record(xr_engine *engine)
{
    return make_call(engine, record, (request){0});
}

static void check(xr_task *task, call *self)
{
    const xrast_findings *findings =
        adopt_findings(task, xrast_scene_check(self->engine->scene, NULL, NULL, task->diagnostics));
    xr_json_begin_object(&self->result, NULL);
    xr_put_findings(&self->result, NULL, findings, XR_FINDINGS_FOR_SCRIPTS);
    xr_json_end_object(&self->result);
}

const char *xr_engine_check(xr_engine *engine)
{
    return make_call(engine, check, (request){0});
}
