#include "support/hlsl.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

enum { TEXTURE_SIDE = 4, TEXTURE_LAYERS = 6, COLUMNS = 4, SHAPE_ROW = 4 };

/* Defines keep_KIND, which hands the task a new object or ends the task if there is none. */
#define KEEPER(kind)                                                      \
    static void release_##kind(void *object)                              \
    {                                                                     \
        xrast_##kind##_destroy(object);                                   \
    }                                                                     \
    static xrast_##kind *keep_##kind(xr_task *task, xrast_##kind *object) \
    {                                                                     \
        if (!object) {                                                    \
            xr_abandon(task);                                             \
        }                                                                 \
        xr_defer(task, release_##kind, object);                           \
        return object;                                                    \
    }

KEEPER(program)
KEEPER(bindings)
KEEPER(texture)
KEEPER(mesh)
KEEPER(target)
KEEPER(context)

const xrast_program *compile_hlsl(xr_task *task, const char *source)
{
    const xrast_hlsl_desc desc = {
        .source = source, .name = "test.hlsl", .vertex = "vert", .fragment = "frag"};
    return keep_program(task, xrast_hlsl_compile(&desc, task->diagnostics));
}

static const xrast_texture *make_texture(xr_task *task)
{
    uint8_t texels[TEXTURE_LAYERS * TEXTURE_SIDE * TEXTURE_SIDE][4];
    for (size_t i = 0; i < XR_COUNT(texels); i++) {
        const size_t x = i % TEXTURE_SIDE, y = TEXTURE_SIDE - 1 - i / TEXTURE_SIDE % TEXTURE_SIDE;
        texels[i][0] = (uint8_t)(60 * x);
        texels[i][1] = (uint8_t)(60 * y);
        texels[i][2] = (uint8_t)(40 * (i / TEXTURE_SIDE / TEXTURE_SIDE));
        texels[i][3] = x || y ? 0 : 240;
    }
    xrast_texture_desc desc = xrast_texture_desc_default();
    desc.width = desc.height = TEXTURE_SIDE;
    desc.layers = TEXTURE_LAYERS;
    desc.texels = texels;
    return keep_texture(task, xrast_texture_create(&desc, task->diagnostics));
}

static const xrast_bindings *bind_uniforms(xr_task *task, const xrast_program *program)
{
    xrast_bindings *bindings = keep_bindings(task, xrast_bindings_create(program, task->diagnostics));
    for (size_t i = 0; i < xrast_program_uniform_count(program); i++) {
        const xrast_uniform *uniform = xrast_program_uniform(program, i);
        const size_t count = uniform->rows * uniform->columns * uniform->elements;
        float *numbers = XR_NEW_ARRAY(task, float, count);
        for (size_t j = 0; j < count; j++) {
            numbers[j] = (float)j + 1;
        }
        if (!xrast_bindings_set_at(bindings, i, numbers, count)) {
            xrast_bindings_set_texture_at(bindings, i, make_texture(task), xrast_sampler_default());
        }
    }
    return bindings;
}

static const xrast_mesh *make_triangle(xr_task *task)
{
    static const float positions[] = {-1, -1, -1, 3, 3, -1}, uvs[] = {0, 0, 0, 2, 2, 0};
    xrast_mesh_desc desc = {.vertex_count = 3, .triangle_count = 1};
    desc.attributes[XRAST_ATTRIBUTE_POSITION] = (xrast_attribute_data){positions, 2};
    desc.attributes[XRAST_ATTRIBUTE_TEXCOORD0] = (xrast_attribute_data){uvs, 2};
    return keep_mesh(task, xrast_mesh_create(&desc, task->diagnostics));
}

const xrast_target *draw_hlsl(xr_task *task, const xrast_program *program, const char *backend, int32_t width,
                              int32_t height)
{
    xrast_draw_desc draw = xrast_draw_desc_default();
    draw.mesh = make_triangle(task);
    draw.bindings = bind_uniforms(task, program);
    draw.state.cull = XRAST_CULL_OFF;
    xrast_target *target = keep_target(task, xrast_target_create(width, height, task->diagnostics));
    xrast_context *context =
        keep_context(task, xrast_context_create(&(xrast_context_desc){backend, 1}, task->diagnostics));
    if (!xrast_draw(context, target, &draw, task->diagnostics) || !xrast_finish(context, task->diagnostics)) {
        xr_abandon(task);
    }
    return target;
}

/* Rows 0 to 3 show the bits of the components, and the next the kind of scalar and the size. */
static const char pair_program[] =
    "#define V(x) (%s)\n"
    "#define SHOW(T, kind, bits) "
    "uint Show(T x) { return Pick(uint4(bits, 0, 0, 0), kind, 1); }"
    "uint Show(T##2 x) { return Pick(uint4(bits, 0, 0), kind, 2); }"
    "uint Show(T##3 x) { return Pick(uint4(bits, 0), kind, 3); }"
    "uint Show(T##4 x) { return Pick(uint4(bits), kind, 4); }\n"
    "static int X, Row; static bool Never;\n"
    "uint Pick(uint4 bits, uint kind, uint size) { return Row < 4 ? bits[Row] : kind << 8 | size; }\n"
    "SHOW(float, 0, asuint(x)) SHOW(int, 1, x) SHOW(uint, 2, x) SHOW(bool, 3, x)\n"
    "%.*s\n"
    "uint Trial() { %.*s return Show((%s)); }\n"
    "float4 vert(float4 corner : POSITION) : SV_POSITION { return corner; }\n"
    "float4 frag(float4 pixel : SV_POSITION) : SV_Target {\n"
    "    X = pixel.x; Row = 5 - pixel.y; Never = pixel.x < 0;\n"
    "    return (Trial() >> uint4(24, 16, 8, 0) & 255) / 255.0;\n"
    "}\n";

static const xrast_program *compile_pair(xr_task *task, const char *code, const char *meaning_of_v)
{
    const char *at_sign = strchr(code, '@'), *statements = at_sign ? at_sign + 1 : code;
    const char *expression = statements + strlen(statements);
    while (expression > statements && !strchr(";}", expression[-1])) {
        expression--;
    }
    return compile_hlsl(task, xr_format(task, pair_program, meaning_of_v, at_sign ? (int)(at_sign - code) : 0,
                                        code, (int)(expression - statements), statements, expression));
}

static uint32_t bits_at(const xrast_target *target, int32_t x, int32_t y)
{
    const xrast_pixel pixel = xrast_target_pixel(target, x, y);
    return (uint32_t)pixel.color[0] << 24 | (uint32_t)pixel.color[1] << 16 | (uint32_t)pixel.color[2] << 8 |
           pixel.color[3];
}

static const char *spell_component(xr_task *task, uint32_t kind, uint32_t bits)
{
    float number;
    memcpy(&number, &bits, sizeof number);
    switch (kind) {
    case 0: return xr_format(task, "%#.8g", (double)number);
    case 1: return xr_format(task, "%d", (int)bits);
    case 2: return xr_format(task, "%uu", (unsigned)bits);
    default: return bits ? "true" : "false";
    }
}

static const char *spell_result(xr_task *task, const xrast_target *target, int32_t first, int32_t count)
{
    xr_text text = {0};
    for (int32_t x = first; x < first + count; x++) {
        const uint32_t shape = bits_at(target, x, SHAPE_ROW);
        xr_text_add(task, &text, x > first ? " |" : "");
        for (int32_t i = 0; i < (int32_t)(shape & 0xFF); i++) {
            xr_text_format(task, &text, "%s%s", text.count ? " " : "",
                           spell_component(task, shape >> 8, bits_at(target, x, i)));
        }
    }
    return text.items;
}

static bool words_agree(const char *found, size_t found_length, const char *wanted, size_t wanted_length)
{
    if (!memchr(found, '.', found_length) || !memchr(wanted, '.', wanted_length)) {
        return found_length == wanted_length && memcmp(found, wanted, wanted_length) == 0;
    }
    const double number = strtod(wanted, NULL);
    return fabs(strtod(found, NULL) - number) <= 1e-6 * (number == 0 ? 1 : fabs(number));
}

static bool results_agree(const char *found, const char *wanted)
{
    while (*found && *wanted) {
        const size_t found_length = strcspn(found, " "), wanted_length = strcspn(wanted, " ");
        if (!words_agree(found, found_length, wanted, wanted_length)) {
            return false;
        }
        found += found_length + (found[found_length] == ' ');
        wanted += wanted_length + (wanted[wanted_length] == ' ');
    }
    return *found == *wanted;
}

static void assert_result(xr_task *task, const hlsl_pair *pair, const xrast_program *program,
                          const char *backend, const char *manner)
{
    const xrast_target *target = draw_hlsl(task, program, backend, COLUMNS, SHAPE_ROW + 1);
    const int32_t columns = strchr(pair->result, '|') ? COLUMNS : 1;
    for (int32_t x = 0; x < COLUMNS; x += columns) {
        const char *found = spell_result(task, target, x, columns);
        ck_assert_msg(results_agree(found, pair->result), "`%s` is \"%s\", not \"%s\" (%s, on %s)",
                      pair->code, found, pair->result, manner, backend);
    }
}

void assert_hlsl_pair(xr_task *task, const hlsl_pair *pair)
{
    const xrast_program *program = compile_pair(task, pair->code, "x");
    const bool hides = strstr(pair->code, "V(") != NULL;
    if (hides) {
        assert_result(task, pair, program, "reference", "folded");
        program = compile_pair(task, pair->code, "Never ? false : (x)");
    }
    assert_result(task, pair, program, "reference", "running");
    assert_result(task, pair, program, xrast_backend_default(), "running");
}
