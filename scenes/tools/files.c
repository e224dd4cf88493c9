/* Writing the OBJ and PNG files of our scenes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xrast/image.h>

#include "assets.h"

enum { MAX_LINES = 16384, LINE_SIZE = 48 };

/* The lines of one kind that are in the file already. */
typedef struct line_list {
    char lines[MAX_LINES][LINE_SIZE];
    int count;
} line_list;

struct obj_file {
    FILE *stream;
    const char *name;
    line_list positions, uvs, normals;
};

void require(bool holds, const char *name)
{
    if (!holds) {
        fprintf(stderr, "cannot write %s\n", name);
        exit(EXIT_FAILURE);
    }
}

obj_file *obj_open(const char *name)
{
    obj_file *obj = calloc(1, sizeof *obj);
    require(obj != NULL, name);
    obj->name = name;
    obj->stream = fopen(name, "w");
    require(obj->stream != NULL, name);
    fputs("# Made by scenes/tools\n", obj->stream);
    return obj;
}

void obj_close(obj_file *obj)
{
    require(fclose(obj->stream) == 0, obj->name);
    free(obj);
}

void obj_smooth_all(obj_file *obj)
{
    fputs("s 1\n", obj->stream);
}

/* The line's number, from 1. A new line is written out. */
static int index_of(obj_file *obj, line_list *list, const char *kind, const double *values, int count)
{
    char line[LINE_SIZE];
    int used = snprintf(line, sizeof line, "%s", kind);
    for (int i = 0; i < count; i++) {
        /* Adding zero turns -0 into 0. */
        used += snprintf(line + used, sizeof line - (size_t)used, " %g", round(values[i] * 1e4) / 1e4 + 0.0);
    }
    for (int i = list->count; i > 0; i--) {
        if (strcmp(list->lines[i - 1], line) == 0) {
            return i;
        }
    }
    require(list->count < MAX_LINES, obj->name);
    fprintf(obj->stream, "%s\n", line);
    memcpy(list->lines[list->count], line, sizeof line);
    return ++list->count;
}

/* An OBJ file is right-handed: its x is negated, and its faces run the other way. */
void obj_add_quad(obj_file *obj, const corner corners[4])
{
    char face[128] = "f";
    for (int i = 3; i >= 0; i--) {
        const corner *c = &corners[i];
        if (length(subtract(c->position, corners[(i + 1) % 4].position)) < 1e-6) {
            continue;
        }
        const double position[] = {-c->position.x, c->position.y, c->position.z};
        const double normal[] = {-c->normal.x, c->normal.y, c->normal.z};
        const int position_index = index_of(obj, &obj->positions, "v", position, 3);
        const int uv_index = index_of(obj, &obj->uvs, "vt", (const double[]){c->u, c->v}, 2);
        size_t used = strlen(face);
        used += (size_t)snprintf(face + used, sizeof face - used, " %d/%d", position_index, uv_index);
        if (length(c->normal) > 0) {
            snprintf(face + used, sizeof face - used, "/%d", index_of(obj, &obj->normals, "vn", normal, 3));
        }
    }
    fprintf(obj->stream, "%s\n", face);
}

void write_texture(const char *name, int side, channels kept, texel (*paint)(double u, double v))
{
    static const xrast_png_format formats[] = {XRAST_PNG_GREY, XRAST_PNG_RGB, XRAST_PNG_RGBA};
    static const size_t sizes[] = {1, 3, 4};
    uint8_t *pixels = malloc((size_t)side * (size_t)side * sizes[kept]);
    require(pixels != NULL, name);
    uint8_t *next = pixels;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            const texel painted = paint((x + 0.5) / side, 1 - (y + 0.5) / side);
            const double values[] = {painted.color.x, painted.color.y, painted.color.z, painted.alpha};
            for (size_t i = 0; i < sizes[kept]; i++) {
                *next++ = (uint8_t)lround(255 * fmin(fmax(values[i], 0), 1));
            }
        }
    }
    xrast_png_desc png = xrast_png_desc_default();
    png.width = png.height = side;
    png.format = formats[kept];
    png.pixels = pixels;
    require(xrast_png_write(name, &png, NULL), name);
    free(pixels);
}
