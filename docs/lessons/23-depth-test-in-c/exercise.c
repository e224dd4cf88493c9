/* A rasterizer with a depth buffer, which lacks only its depth test. It draws two triangles in letters, and
 * holds its picture against the library's. */
#include <stdio.h>
#include <string.h>
#include <xrast/xrast.h>

enum { WIDTH = 48, HEIGHT = 12 };

/* x and y are in pixels from the top left, and z is from 0 (near) to 1 (far). */
typedef struct point {
    float x, y, z;
} point;

typedef struct buffers {
    char color[HEIGHT][WIDTH];
    float depth[HEIGHT][WIDTH];
} buffers;

/* Clockwise. No edge runs through a centre, so no fill rule is needed. */
static const point TRIANGLES[2][3] = {{{2.25F, 12, 0.2F}, {6, 0, 0.2F}, {44.25F, 5, 0.8F}},
                                      {{4, 7, 0.8F}, {42.25F, 0, 0.2F}, {46.25F, 12, 0.2F}}};

static void draw_fragment(buffers *target, int x, int y, float z, char letter)
{
    target->depth[y][x] = z;
    target->color[y][x] = letter;
}

static float edge(point a, point b, point p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

static void draw_triangle(buffers *target, const point v[3], char letter)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const point centre = {(float)x + 0.5F, (float)y + 0.5F, 0};
            const float e0 = edge(v[1], v[2], centre);
            const float e1 = edge(v[2], v[0], centre);
            const float e2 = edge(v[0], v[1], centre);
            if (e0 > 0 && e1 > 0 && e2 > 0) {
                const float z = (e0 * v[0].z + e1 * v[1].z + e2 * v[2].z) / (e0 + e1 + e2);
                draw_fragment(target, x, y, z, letter);
            }
        }
    }
}

/* The rest has the library draw the same triangles, with each one's number in the red channel. */

static void place(xrast_vertex *vertex)
{
    const point corner = TRIANGLES[vertex->index / 3][vertex->index % 3];
    const float clip[4] = {corner.x * 2 / WIDTH - 1, 1 - corner.y * 2 / HEIGHT, corner.z * 2 - 1, 1};
    memcpy(vertex->clip_position, clip, sizeof clip);
    vertex->varyings[0] = vertex->index < 3 ? 1 : 2;
}

static void paint(xrast_fragment *fragment)
{
    fragment->color[0] = fragment->varyings[0] / 255;
}

static int count_differences(const buffers *mine)
{
    const xrast_program_desc shaders = {.vertex = place, .fragment = paint, .varying_count = 1};
    const xrast_mesh_desc mesh = {.vertex_count = 6, .triangle_count = 2};
    const xrast_draw_desc draw = {.mesh = xrast_mesh_create(&mesh, NULL),
                                  .bindings =
                                      xrast_bindings_create(xrast_program_create(&shaders, NULL), NULL)};
    xrast_context *context = xrast_context_create(NULL, NULL);
    xrast_target *target = xrast_target_create(WIDTH, HEIGHT, NULL);
    xrast_draw(context, target, &draw, NULL);
    xrast_finish(context, NULL);

    int count = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            count += mine->color[y][x] != ".#o"[xrast_target_pixel(target, x, y).color[0]];
        }
    }
    return count;
}

int main(void)
{
    buffers mine;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            mine.color[y][x] = '.';
            mine.depth[y][x] = 1;
        }
    }
    draw_triangle(&mine, TRIANGLES[0], '#');
    draw_triangle(&mine, TRIANGLES[1], 'o');

    for (int y = 0; y < HEIGHT; y++) {
        printf("%.*s\n", WIDTH, mine.color[y]);
    }
    const int count = count_differences(&mine);
    printf("%d pixels differ from the library's picture\n", count);
    return count != 0;
}
