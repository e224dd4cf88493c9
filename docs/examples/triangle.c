/* After `make core`:  cc -Iinclude docs/examples/triangle.c build/libxrast-core.a -lm -pthread */
#include <string.h>
#include <xrast/xrast.h>

static void place(xrast_vertex *vertex) { memcpy(vertex->varyings, vertex->color, sizeof vertex->color); }
static void paint(xrast_fragment *pixel) { memcpy(pixel->color, pixel->varyings, sizeof pixel->color); }

int main(void)
{
    const float corners[] = {-0.8F, -0.8F, 0, 0.8F, 0.8F, -0.8F}, colors[] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    xrast_mesh_desc triangle = {.vertex_count = 3, .triangle_count = 1};
    triangle.attributes[XRAST_ATTRIBUTE_POSITION] = (xrast_attribute_data){corners, 2};
    triangle.attributes[XRAST_ATTRIBUTE_COLOR] = (xrast_attribute_data){colors, 3};
    const xrast_program_desc shaders = {.vertex = place, .fragment = paint, .varying_count = 4};
    xrast_bindings *bindings = xrast_bindings_create(xrast_program_create(&shaders, NULL), NULL);
    const xrast_draw_desc draw = {.mesh = xrast_mesh_create(&triangle, NULL), .bindings = bindings};
    xrast_context *context = xrast_context_create(NULL, NULL);
    xrast_target *target = xrast_target_create(320, 240, NULL);
    const bool drawn = xrast_draw(context, target, &draw, NULL) && xrast_finish(context, NULL);
    return drawn && xrast_target_write_png(target, "triangle.png", NULL) ? 0 : 1;
}
