/* Works out each camera's turn: what its render passes draw, and which textures it must make for them. */
#include <string.h>

#include "base/text.h"
#include "unity/pipeline/loader.h"
#include "unity/pipeline/shading.h"

extern const xrast_memory_file xr_pipeline_files[];

static const xr_shader *own_shader(xr_loader *loader, const char *file)
{
    xr_task *task = loader->task;
    const char *path = xr_format(task, "<xrast>/%s", file);
    const xr_shader *shader = xr_map_get_name(&loader->shaders, path);
    if (!shader) {
        shader = xr_shader_load_text(task, loader->scene->shaders, path,
                                     xr_memory_file_find(xr_pipeline_files, file)->bytes);
        xr_map_put_name(task, &loader->shaders, path, (void *)shader);
    }
    return shader;
}

static void fill_with_objects(xr_loader *loader, xr_render_pass *render_pass)
{
    xr_render_pass_fill(loader, render_pass, loader->scene->parts.items, loader->scene->parts.count);
}

/* Graphics.Blit draws a unit square through a matrix. A shader that has no use for the matrix was written for
 * the post-processing package or for URP, whose corners are in clip space already. */
static void fill_with_screen(xr_loader *loader, xr_render_pass *render_pass, const char *name)
{
    xr_object *screen = XR_NEW(loader->task, xr_object);
    *screen = (xr_object){.node.to_world = XR_MAT4_IDENTITY, .name = name, .layer = 1};
    const xr_part part = {screen, render_pass->material, 0, 1};
    xr_render_pass_fill(loader, render_pass, xr_copy(loader->task, &part, sizeof part), 1);
    screen->geometry =
        xr_screen_geometry(loader, !xr_look_reads(render_pass->entries.items[0].look, "unity_MatrixVP"));
}

static void add_sky(xr_loader *loader, xr_camera *camera)
{
    static const char *const bands[][2] = {{"top", "_Top"}, {"horizon", "_Horizon"}, {"bottom", "_Bottom"}};
    const xr_json *sky = xr_json_get(loader->scene->json, "sky");
    xr_render_pass *render_pass = xr_render_pass_add(loader, camera, XRAST_ROLE_SKY, XR_EVENT_SKY);
    render_pass->material =
        xr_material_create(loader, "sky", own_shader(loader, "sky.shader"), xr_json_place(camera->json));
    render_pass->material->queue = XR_LAST_OPAQUE_QUEUE;
    render_pass->material->queue_place = xr_json_place(xr_json_get(camera->json, "clear"));
    for (size_t i = 0; i < XR_COUNT(bands); i++) {
        const xr_json *given = xr_json_get(sky, bands[i][0]);
        if (given) {
            double color[4];
            xr_read_color(loader->task, given, bands[i][0], color);
            xr_material_set_numbers(loader, render_pass->material, bands[i][1], color);
        }
    }
    fill_with_screen(loader, render_pass, "sky");
}

static bool passes_sample(const xr_pass_list *passes, const char *capture)
{
    for (size_t i = 0; i < passes->shading_count; i++) {
        if (xr_shading_samples(&passes->shadings[i], capture)) {
            return true;
        }
    }
    return false;
}

static bool camera_reads(const xr_loader *loader, const xr_camera *camera, const char *name)
{
    const xr_scene_value *capture = xr_map_get_name(&loader->captures, name);
    for (size_t i = 0; capture && i < camera->render_passes.count; i++) {
        const xr_render_pass *render_pass = camera->render_passes.items[i];
        for (size_t entry = 0; entry < render_pass->entries.count; entry++) {
            const xr_pass_list *look = render_pass->entries.items[entry].look;
            if (passes_sample(look, name)) {
                return true;
            }
        }
    }
    return false;
}

static const xr_texture_copy *texture_copy_of(xr_loader *loader, const xr_camera *camera, const char *name)
{
    const xrast_rect whole = xr_render_texture_area(loader->scene, camera->render_texture);
    const xrast_rect area = camera->viewport;
    if (area.x < 0 || area.y < 0 || area.x + area.width > whole.width ||
        area.y + area.height > whole.height) {
        xr_fail(loader->task, xr_json_place(xr_json_get(camera->json, "viewport")), "out-of-range",
                "a camera that makes %s needs a viewport inside the picture", name);
    }
    return xr_texture_copy_create(loader, name, area, xr_json_place(camera->json));
}

static xr_render_pass *add_depth_render_pass(xr_loader *loader, xr_camera *camera, xrast_draw_role role,
                                             const char *name)
{
    xr_render_pass *render_pass = xr_render_pass_add(loader, camera, role, XR_EVENT_DEPTH);
    render_pass->layers = camera->render_passes.items[0]->layers;
    render_pass->copy = texture_copy_of(loader, camera, name);
    render_pass->target = xr_render_texture_shared(loader, name, camera->viewport, camera->place);
    return render_pass;
}

static void add_camera_textures(xr_loader *loader, xr_camera *camera)
{
    if (camera->depth_mode == XR_DEPTH_AUTO) {
        const xr_depth_mode usual =
            loader->scene->pipeline == XR_PIPELINE_URP ? XR_DEPTH_COPY : XR_DEPTH_PREPASS;
        camera->depth_mode = camera_reads(loader, camera, XR_DEPTH_TEXTURE) ? usual : XR_DEPTH_NONE;
    }
    if (camera->depth_mode == XR_DEPTH_PREPASS) {
        fill_with_objects(loader, add_depth_render_pass(loader, camera, XRAST_ROLE_DEPTH, XR_DEPTH_TEXTURE));
    } else if (camera->depth_mode == XR_DEPTH_COPY) {
        camera->depth_copy = texture_copy_of(loader, camera, XR_DEPTH_TEXTURE);
    }
    if (camera_reads(loader, camera, XR_DEPTH_NORMALS_TEXTURE)) {
        xr_render_pass *render_pass =
            add_depth_render_pass(loader, camera, XRAST_ROLE_DEPTH_NORMALS, XR_DEPTH_NORMALS_TEXTURE);
        render_pass->replacement = own_shader(loader, "depth-normals.shader");
        render_pass->tag = "RenderType";
        fill_with_objects(loader, render_pass);
    }
    if (camera_reads(loader, camera, XR_OPAQUE_TEXTURE)) {
        camera->opaque_copy = texture_copy_of(loader, camera, XR_OPAQUE_TEXTURE);
    }
}

/* Gives the entry what its passes need, and returns the most steps that it takes. */
static uint64_t provide_for(xr_loader *loader, xr_camera *camera, const xr_draw_item *entry)
{
    xr_geometry *geometry = entry->part->object->geometry;
    uint64_t steps = 0;
    for (size_t i = 0; i < entry->look->shading_count; i++) {
        const xr_shading *shading = &entry->look->shadings[i];
        if (shading->grab && !xr_map_get_name(&camera->grabs, shading->grab->name)) {
            xr_map_put_name(loader->task, &camera->grabs, shading->grab->name,
                            (void *)texture_copy_of(loader, camera, shading->grab->name));
        }
        geometry->tangents |= !geometry->verbatim && shading->program && xr_reads_tangents(shading->program);
        for (size_t light = 0; light < loader->scene->lights.count; light++) {
            steps += xr_shading_takes_light(loader->scene, shading, light) ? entry->part->mesh_count : 0;
        }
    }
    return steps;
}

static void plan_camera(xr_loader *loader, xr_camera *camera)
{
    for (size_t i = 0; i < camera->render_passes.count; i++) {
        xr_render_pass *render_pass = camera->render_passes.items[i];
        if (render_pass->role == XRAST_ROLE_EFFECT) {
            render_pass->copy = texture_copy_of(loader, camera, XR_EFFECT_TEXTURE);
            fill_with_screen(loader, render_pass, "screen");
        } else {
            fill_with_objects(loader, render_pass);
        }
    }
    if (camera->clear == XR_CLEAR_SKY) {
        add_sky(loader, camera);
    }
    add_camera_textures(loader, camera);
    for (size_t i = 0; i < camera->render_passes.count; i++) {
        const xr_render_pass *render_pass = camera->render_passes.items[i];
        for (size_t entry = 0; entry < render_pass->entries.count; entry++) {
            xr_spend(loader, XR_BUDGET_DRAWS, provide_for(loader, camera, &render_pass->entries.items[entry]),
                     xr_json_place(camera->json));
        }
    }
}

void xr_plan_cameras(xr_loader *loader)
{
    xrast_scene *scene = loader->scene;
    for (size_t i = 0; i < scene->cameras.count; i++) {
        xr_camera *camera = &scene->cameras.items[i];
        if (!xr_camera_is_blind(camera)) {
            plan_camera(loader, camera);
        }
    }
    scene->draw_count = (size_t)loader->spent[XR_BUDGET_DRAWS];
}
