/* The draws that are no object of the scene: image effects over the screen, and the sky, which is a plain
 * gradient or a skybox material on one of two meshes around the eye. */
#include "core/adopt.h"
#include "unity/pipeline/loader.h"

/* Meshes. Each is made once, on first use. */

static xr_geometry *make_geometry(xr_task *task, const xrast_mesh_desc *meshes, size_t count)
{
    xr_geometry *geometry = XR_NEW(task, xr_geometry);
    *geometry = (xr_geometry){"screen", XR_NEW_ARRAY(task, xrast_mesh *, count), count,
                              .bounds = xr_mesh_bounds(meshes)};
    for (size_t i = 0; i < count; i++) {
        geometry->meshes[i] = xr_adopt_mesh(task, xrast_mesh_create(&meshes[i], task->diagnostics));
        geometry->bounds = xr_bounds_union(geometry->bounds, xr_mesh_bounds(&meshes[i]));
    }
    return geometry;
}

/* One triangle that covers clip space, or else the square from (0, 0) to (1, 1), which are its UVs. */
static xr_geometry *screen_triangle(xr_loader *loader, bool in_clip_space)
{
    static const float corners[] = {0, 0, 0, 0, 2, 0, 2, 0, 0};
    static const float clip_corners[] = {-1, -1, 0, -1, 3, 0, 3, -1, 0};
    xrast_mesh_desc mesh = {.vertex_count = 3, .triangle_count = 1};
    mesh.attributes[XRAST_ATTRIBUTE_POSITION] =
        (xrast_attribute_data){in_clip_space ? clip_corners : corners, 3};
    mesh.attributes[XRAST_ATTRIBUTE_TEXCOORD0] = (xrast_attribute_data){corners, 3};
    xr_geometry **made = &loader->assets->screens[in_clip_space];
    *made = *made ? *made : make_geometry(loader->keeper, &mesh, 1);
    return *made;
}

/* A sphere whose rings crowd toward the horizon, because skies that are worked out at each vertex change most
 * there. As in Unity, the nearest are 3 degrees from it, which sets how wide the haze is, and a vertex's UV
 * is its direction. Triangles are clockwise from inside. */
static xr_geometry *make_dome(xr_loader *loader)
{
    enum {
        SEGMENTS = 48,
        RINGS = 32,
        ROW = SEGMENTS + 1,
        VERTICES = (RINGS + 1) * ROW,
        TRIANGLES = 2 * RINGS * SEGMENTS
    };
    static const uint32_t quad[] = {0, ROW, ROW + 1, 0, ROW + 1, 1};
    float *positions = XR_NEW_ARRAY(loader->task, float, (size_t)3 * VERTICES);
    uint32_t *indices = XR_NEW_ARRAY(loader->task, uint32_t, (size_t)3 * TRIANGLES);
    uint32_t *next = indices;
    for (uint32_t ring = 0, vertex = 0; ring <= RINGS; ring++) {
        const double height = 2.0 * ring / RINGS - 1;
        /* In degrees. The cubic is 90 at the poles, and 3 at the rings beside the horizon. */
        const double elevation = height * (48.5 + 41.5 * height * height);
        for (uint32_t segment = 0; segment <= SEGMENTS; segment++, vertex++) {
            const xr_mat4 turn = xr_mat4_from_euler((xr_vec3){-elevation, 360.0 * segment / SEGMENTS, 0});
            xr_vec3_store(positions + (size_t)3 * vertex, xr_mat4_forward(&turn));
            for (size_t i = 0; ring < RINGS && segment < SEGMENTS && i < XR_COUNT(quad); i++) {
                *next++ = vertex + quad[i];
            }
        }
    }
    xrast_mesh_desc mesh = {.vertex_count = VERTICES, .triangle_count = TRIANGLES, .indices = indices};
    mesh.attributes[XRAST_ATTRIBUTE_POSITION] = mesh.attributes[XRAST_ATTRIBUTE_TEXCOORD0] =
        (xrast_attribute_data){positions, 3};
    return make_geometry(loader->keeper, &mesh, 1);
}

/* A mesh for each pass of a six-sided skybox: +z, -z, +x, -x, +y and -y. */
static xr_geometry *make_cube(xr_loader *loader)
{
    enum { CORNERS = 4 };
    static const float uvs[CORNERS][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    static const uint32_t indices[] = {0, 2, 3, 0, 3, 1};
    float positions[XR_CUBE_FACES][3 * CORNERS];
    xrast_mesh_desc meshes[XR_CUBE_FACES];
    for (size_t pass = 0; pass < XR_CUBE_FACES; pass++) {
        const xr_mat4 turn = xr_cube_face((pass + 4) % XR_CUBE_FACES);
        for (size_t i = 0; i < CORNERS; i++) {
            xr_vec3_store(&positions[pass][3 * i],
                          xr_affine_direction(&turn, (xr_vec3){2 * uvs[i][0] - 1, 2 * uvs[i][1] - 1, 1}));
        }
        meshes[pass] = (xrast_mesh_desc){.vertex_count = CORNERS, .triangle_count = 2, .indices = indices};
        meshes[pass].attributes[XRAST_ATTRIBUTE_POSITION] = (xrast_attribute_data){positions[pass], 3};
        meshes[pass].attributes[XRAST_ATTRIBUTE_TEXCOORD0] = (xrast_attribute_data){&uvs[0][0], 2};
    }
    return make_geometry(loader->keeper, meshes, XR_CUBE_FACES);
}

/* Adds one mesh of the geometry, with the render pass's own material. */
static void add_item(xr_task *task, xr_render_pass *render_pass, xr_geometry *geometry, uint32_t mesh,
                     const xr_pass_list *passes)
{
    const char *name = render_pass->role == XRAST_ROLE_SKY ? "sky" : "screen";
    const xr_object object = {.node.to_parent = XR_MAT4_IDENTITY, .name = name, .geometry = geometry};
    const xr_part part = {xr_copy(task, &object, sizeof object), render_pass->material, mesh, 1};
    XR_PUSH(task, render_pass->items, (xr_draw_item){xr_copy(task, &part, sizeof part), passes});
}

/* The screen. */

typedef struct corner_trial {
    const xrast_program *program;
    const xrast_mesh *mesh;
    xrast_draw_stats stats;
} corner_trial;

/* Counts the pixels that the program covers, of four, when it is given the unit square. */
static void try_unit_square(xr_task *task, void *data)
{
    corner_trial *trial = data;
    xrast_diagnostics *diagnostics = task->diagnostics;
    xrast_target *target = xr_adopt_target(task, xrast_target_create(2, 2, diagnostics));
    xrast_context *context =
        xr_adopt_context(task, xrast_context_create(&(xrast_context_desc){"reference", 1}, diagnostics));
    xrast_bindings *bindings = xr_adopt_bindings(task, xrast_bindings_create(trial->program, diagnostics));
    xrast_bindings_set(bindings, "_ProjectionParams", (const float[]){1, 1, 1, 1}, 4);
    xrast_draw_desc draw = xrast_draw_desc_default();
    draw.mesh = trial->mesh;
    draw.bindings = bindings;
    draw.state.cull = XRAST_CULL_OFF;
    /* A fragment is counted even if it fails the depth test, and then nothing has to be shaded. */
    draw.state.depth = (xrast_depth_state){.compare = XRAST_COMPARE_NEVER};
    draw.stats = &trial->stats;
    xr_abandon_unless(task,
                      xrast_draw(context, target, &draw, diagnostics) && xrast_finish(context, diagnostics));
}

/* Graphics.Blit draws the square from (0, 0) to (1, 1), which a shader spreads over the screen by a matrix or
 * by hand. One that does neither was written for the post-processing package, whose corners are in clip space
 * already. Nothing in a shader's file says which it is, so its vertex program is tried out. */
static bool takes_unit_square(xr_loader *loader, const xr_pass_list *passes)
{
    if (passes->shading_count == 0 || !passes->shadings->program ||
        xr_passes_read(passes, "unity_MatrixVP")) {
        return true;
    }
    corner_trial trial = {passes->shadings->program, .mesh = screen_triangle(loader, false)->meshes[0]};
    xr_task scratch = xr_task_scratch(loader->task);
    const bool ran = !xr_task_try(&scratch, xr_make_diagnostics(&scratch), try_unit_square, &trial);
    xr_arena_destroy(scratch.arena);
    return ran && trial.stats.fragments == 4;
}

void xr_plan_screen(xr_loader *loader, xr_render_pass *render_pass)
{
    const xr_pass_list *passes = xr_plan_material(loader, render_pass);
    const bool in_clip_space = render_pass->role != XRAST_ROLE_EFFECT || !takes_unit_square(loader, passes);
    add_item(loader->task, render_pass, screen_triangle(loader, in_clip_space), 0, passes);
}

/* The sky. */

static xr_material *gradient_material(xr_loader *loader)
{
    static const char *const bands[] = {"_Top", "_Horizon", "_Bottom"};
    const xr_description *given = loader->scene->given;
    const xr_color_desc *colors[] = {&given->sky_top, &given->sky_horizon, &given->sky_bottom};
    xr_material *material = xr_own_material(loader, "sky", "sky.shader");
    for (size_t i = 0; i < XR_COUNT(bands); i++) {
        if (colors[i]->place.source) {
            xr_material_set_numbers(loader, material, bands[i], colors[i]->rgba);
        }
    }
    return material;
}

/* Whatever its shader's queue, the sky comes between the opaque queues and the transparent ones. */
void xr_plan_sky(xr_loader *loader, xr_render_pass *render_pass)
{
    xr_assets *assets = loader->assets;
    const xr_material_desc *given = loader->scene->given->sky_material;
    render_pass->material = given ? loader->scene->materials.items[given->index] : gradient_material(loader);
    xr_pass_list *passes = xr_plan_material(loader, render_pass);
    passes->queue = XR_LAST_OPAQUE_QUEUE;
    passes->queue_place = render_pass->place;
    if (!given) {
        add_item(loader->task, render_pass, screen_triangle(loader, true), 0, passes);
    } else if (passes->shading_count == XR_CUBE_FACES) {
        /* A skybox with six passes is taken to be six-sided: each pass draws one face of a cube. */
        assets->sky_cube = assets->sky_cube ? assets->sky_cube : make_cube(loader);
        for (uint32_t face = 0; face < XR_CUBE_FACES; face++) {
            xr_pass_list *one = xr_copy(loader->task, passes, sizeof *passes);
            one->shadings += face;
            one->shading_count = 1;
            add_item(loader->task, render_pass, assets->sky_cube, face, one);
        }
    } else {
        assets->sky_dome = assets->sky_dome ? assets->sky_dome : make_dome(loader);
        add_item(loader->task, render_pass, assets->sky_dome, 0, passes);
    }
}
