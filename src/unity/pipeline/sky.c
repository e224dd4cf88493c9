/* The sky: a plain gradient over the screen, or a skybox material on one of two meshes around the eye. */
#include "base/trig.h"
#include "unity/pipeline/cube.h"
#include "unity/pipeline/loader.h"

enum { SEGMENTS = 48, RINGS = 32, CORNERS = 4 };

static void put_point(float *numbers, xr_vec3 point)
{
    numbers[0] = (float)point.x;
    numbers[1] = (float)point.y;
    numbers[2] = (float)point.z;
}

/* Two triangles between two rows of vertices, clockwise from inside. Returns the place for the next. */
static uint32_t *put_quad(uint32_t *indices, uint32_t low, uint32_t high)
{
    const uint32_t corners[] = {low, high, high + 1, low, high + 1, low + 1};
    for (size_t i = 0; i < XR_COUNT(corners); i++) {
        *indices++ = corners[i];
    }
    return indices;
}

/* A sphere whose rings crowd toward the horizon, because skies that are worked out at each vertex change most
 * there. As in Unity, the nearest are 3 degrees from it, which sets how wide the haze is, and a vertex's UV
 * is its direction. */
static xr_geometry *make_dome(xr_loader *loader)
{
    enum { ROW = SEGMENTS + 1, VERTICES = (RINGS + 1) * ROW, TRIANGLES = 2 * RINGS * SEGMENTS };
    float *positions = XR_NEW_ARRAY(loader->keeper, float, (size_t)3 * VERTICES);
    uint32_t *indices = XR_NEW_ARRAY(loader->keeper, uint32_t, (size_t)3 * TRIANGLES);
    uint32_t *next = indices;
    for (uint32_t ring = 0, vertex = 0; ring <= RINGS; ring++) {
        const double height = 2.0 * ring / RINGS - 1;
        const double elevation = height * (48.5 + 41.5 * height * height);
        for (uint32_t segment = 0; segment <= SEGMENTS; segment++, vertex++) {
            const xr_mat4 turn = xr_mat4_from_euler((xr_vec3){-elevation, 360.0 * segment / SEGMENTS, 0});
            put_point(positions + (size_t)3 * vertex, xr_mat4_forward(&turn));
            next = ring < RINGS && segment < SEGMENTS ? put_quad(next, vertex, vertex + ROW) : next;
        }
    }
    xrast_mesh_desc mesh = {.vertex_count = VERTICES, .triangle_count = TRIANGLES, .indices = indices};
    mesh.attributes[XRAST_ATTRIBUTE_POSITION] = mesh.attributes[XRAST_ATTRIBUTE_TEXCOORD0] =
        (xrast_attribute_data){positions, 3};
    return xr_own_geometry(loader, &mesh, 1);
}

/* A mesh for each pass of a six-sided skybox: +z, -z, +x, -x, +y and -y. */
static xr_geometry *make_cube(xr_loader *loader)
{
    static const float uvs[CORNERS][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
    static const uint32_t indices[] = {0, 2, 3, 0, 3, 1};
    xrast_mesh_desc meshes[XR_CUBE_FACES];
    for (size_t pass = 0; pass < XR_CUBE_FACES; pass++) {
        const xr_mat4 turn = xr_cube_face((pass + 4) % XR_CUBE_FACES);
        float *positions = XR_NEW_ARRAY(loader->keeper, float, (size_t)3 * CORNERS);
        for (size_t i = 0; i < CORNERS; i++) {
            put_point(positions + 3 * i,
                      xr_affine_direction(&turn, (xr_vec3){2 * uvs[i][0] - 1, 2 * uvs[i][1] - 1, 1}));
        }
        meshes[pass] = (xrast_mesh_desc){.vertex_count = CORNERS, .triangle_count = 2, .indices = indices};
        meshes[pass].attributes[XRAST_ATTRIBUTE_POSITION] = (xrast_attribute_data){positions, 3};
        meshes[pass].attributes[XRAST_ATTRIBUTE_TEXCOORD0] = (xrast_attribute_data){&uvs[0][0], 2};
    }
    return xr_own_geometry(loader, meshes, XR_CUBE_FACES);
}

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

static void add_cube_faces(xr_loader *loader, xr_render_pass *render_pass, const xr_pass_list *passes)
{
    xr_assets *assets = loader->assets;
    assets->sky_cube = assets->sky_cube ? assets->sky_cube : make_cube(loader);
    for (uint32_t face = 0; face < XR_CUBE_FACES; face++) {
        xr_pass_list *one = xr_copy(loader->task, passes, sizeof *passes);
        one->shadings += face;
        one->shading_count = 1;
        xr_add_own_item(loader->task, render_pass, "sky", assets->sky_cube, face, one);
    }
}

/* Whatever its shader's queue, the sky comes between the opaque queues and the transparent ones. */
void xr_plan_sky(xr_loader *loader, xr_render_pass *render_pass)
{
    xr_assets *assets = loader->assets;
    const xr_material_desc *given = loader->scene->given->sky_material;
    render_pass->material = given ? loader->scene->materials.items[given->index] : gradient_material(loader);
    xr_pass_list *passes = xr_plan_material(loader, render_pass, render_pass->material);
    passes->queue = XR_LAST_OPAQUE_QUEUE;
    passes->queue_place = render_pass->place;
    if (!given) {
        xr_add_own_item(loader->task, render_pass, "sky", xr_screen_geometry(loader, true), 0, passes);
    } else if (passes->shading_count == XR_CUBE_FACES) {
        add_cube_faces(loader, render_pass, passes);
    } else {
        assets->sky_dome = assets->sky_dome ? assets->sky_dome : make_dome(loader);
        xr_add_own_item(loader->task, render_pass, "sky", assets->sky_dome, 0, passes);
    }
}
