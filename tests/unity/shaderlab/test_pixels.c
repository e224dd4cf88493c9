/* Fixed-function passes and the stock shaders, drawn into one pixel. The expected colours are worked out from
 * the rules. */
#include <stdlib.h>
#include <xrast/raster.h>

#include "base/text.h"
#include "support/shaderlab.h"

const char suite_name[] = "shaderlab/pixels";

/* A triangle at z = 0 that faces -z and covers the pixel, which is at the origin. Every matrix is the
 * identity. */
static xrast_mesh *make_triangle(void)
{
    static const float positions[] = {-1, -1, 0, -1, 3, 0, 3, -1, 0};
    static const float normals[] = {0, 0, -1, 0, 0, -1, 0, 0, -1};
    static const float colors[] = {0.2F, 0.4F, 0.6F, 0.8F, 0.2F, 0.4F, 0.6F, 0.8F, 0.2F, 0.4F, 0.6F, 0.8F};
    static const float left[] = {0.25F, 0.5F, 0.25F, 0.5F, 0.25F, 0.5F};
    static const float right[] = {0.75F, 0.5F, 0.75F, 0.5F, 0.75F, 0.5F};
    const xrast_mesh_desc desc = {
        .vertex_count = 3,
        .triangle_count = 1,
        .attributes = {[XRAST_ATTRIBUTE_POSITION] = {positions, 3},
                       [XRAST_ATTRIBUTE_NORMAL] = {normals, 3},
                       [XRAST_ATTRIBUTE_COLOR] = {colors, 4},
                       [XRAST_ATTRIBUTE_TEXCOORD0] = {left, 2},
                       [XRAST_ATTRIBUTE_TEXCOORD1] = {right, 2}},
    };
    return xrast_mesh_create(&desc, NULL);
}

/* (1, 0.2, 0, 0.4) on the left, where the first UV set points, and opaque green on the right. */
static xrast_texture *make_texture(void)
{
    static const uint8_t texels[] = {255, 51, 0, 102, 0, 255, 0, 255};
    return xrast_texture_create(&(xrast_texture_desc){.width = 2, .height = 1, .layers = 1, .texels = texels},
                                NULL);
}

/* A grey light at 0.8 that meets the surface at a cosine of 0.5. */
static const test_property lighting[] = {
    {.name = "unity_AmbientSky", .values = {0.2F, 0.2F, 0.2F, 1}},
    {.name = "_LightColor0", .values = {0.8F, 0.8F, 0.8F, 1}},
    {.name = "_WorldSpaceLightPos0", .values = {0.8660254F, 0, -0.5F, 0}},
    {.name = "unity_LightColor", .values = {0.8F, 0.8F, 0.8F, 1}},
    {.name = "unity_LightPosition", .values = {0.8660254F, 0, -0.5F, 0}},
    {.name = "_MainTex_ST", .values = {1, 1, 0, 0}},
    {.name = "glstate_lightmodel_ambient", .values = {0.1F, 0.1F, 0.1F, 0.5F}},
    {.name = "_Tint", .values = {0, 1, 0.4F, 0.2F}},
    {0},
};

static void set_all(xrast_bindings *bindings, const test_property *properties)
{
    for (; properties->name; properties++) {
        xrast_bindings_set(bindings, properties->name, properties->values, 4);
    }
}

static xrast_bindings *bind(const xrast_program *program, const xr_shader *shader,
                            const xrast_texture *texture)
{
    static const float identity[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    xrast_bindings *bindings = xrast_bindings_create(program, NULL);
    for (size_t i = 0; i < xrast_program_uniform_count(program); i++) {
        const xrast_uniform *uniform = xrast_program_uniform(program, i);
        const xr_property *property = xr_shader_property(shader, uniform->name);
        if (uniform->kind != XRAST_UNIFORM_NUMBERS) {
            xrast_bindings_set_texture_at(bindings, i, texture,
                                          (xrast_sampler){XRAST_FILTER_POINT, XRAST_WRAP_REPEAT});
        } else if (uniform->rows == 4 || property) {
            xrast_bindings_set_at(bindings, i, property ? property->value : identity, property ? 4 : 16);
        }
    }
    set_all(bindings, lighting);
    return bindings;
}

static xrast_pixel draw(xr_task *task, const xr_pass *pass, xr_variant variant, const test_property *material)
{
    variant.properties = look_up(task, material, pass->shader);
    xrast_context *context = xrast_context_create(&(xrast_context_desc){"reference", 1}, NULL);
    xrast_target *target = xrast_target_create(1, 1, NULL);
    xrast_texture *texture = make_texture();
    xrast_mesh *mesh = make_triangle();
    xrast_bindings *bindings = bind(xr_pass_program(task, pass, &variant), pass->shader, texture);
    set_all(bindings, material);
    const xrast_draw_desc desc = {.mesh = mesh,
                                  .bindings = bindings,
                                  .state = xr_state_resolve(task, &pass->state, variant.properties)};
    ck_assert(xrast_draw(context, target, &desc, NULL) && xrast_finish(context, NULL));
    const xrast_pixel pixel = xrast_target_pixel(target, 0, 0);
    xrast_bindings_destroy(bindings);
    xrast_mesh_destroy(mesh);
    xrast_texture_destroy(texture);
    xrast_target_destroy(target);
    xrast_context_destroy(context);
    return pixel;
}

static void assert_color(xrast_pixel pixel, const double expected[4])
{
    for (size_t i = 0; i < 4; i++) {
        ck_assert_msg(abs(pixel.color[i] - (int)(expected[i] * 255 + 0.5)) <= 1, "got %d %d %d %d",
                      pixel.color[0], pixel.color[1], pixel.color[2], pixel.color[3]);
    }
}

#define STAGE(entries) "SetTexture [_MainTex] { " entries " } "

static const struct {
    const char *commands;
    double color[4];
    test_property material[3];
} fixed_passes[] = {
    {"", {0.2, 0.4, 0.6, 0.8}, {{0}}},
    {"Color (2, 0, .4, 1)", {1, 0, 0.4, 1}, {{0}}},
    {"Color (1, [_Level], 0)", {1, 0.6, 0, 1}, {{.name = "_Level", .values = {0.6F}}}},
    {"Color [_Tint]", {0, 1, 0.4, 0.2}, {{0}}},
    {"SetTexture [_MainTex]", {1, 0.2, 0, 0.4}, {{0}}},
    {STAGE(""), {0, 1, 0, 1}, {{.name = "_MainTex_ST", .values = {2, 1, 0.25F, 0}}}},
    {STAGE("Matrix [_Turn]") "BindChannels { Bind \"texcoord1\", texcoord0 }", {0, 1, 0, 1}, {{0}}},
    {STAGE("combine texture * primary"), {0.2, 0.08, 0, 0.32}, {{0}}},
    {STAGE("Combine texture * primary DOUBLE, texture * primary"), {0.4, 0.16, 0, 0.32}, {{0}}},
    {STAGE("combine previous * texture quad, one - texture"), {0.8, 0.32, 0, 0.6}, {{0}}},
    {STAGE("combine texture + primary"), {1, 0.6, 0.6, 1}, {{0}}},
    {STAGE("combine primary - texture"), {0, 0.2, 0.6, 0.4}, {{0}}},
    {STAGE("combine texture +- primary"), {0.7, 0.1, 0.1, 0.7}, {{0}}},
    {STAGE("combine texture alpha"), {0.4, 0.4, 0.4, 0.4}, {{0}}},
    {STAGE("constantColor (.5, .5, .5, .5) combine texture * constant + primary"), {0.7, 0.5, 0.6, 1}, {{0}}},
    {STAGE("constantColor [_Tint] combine constant lerp (texture) primary"), {0.12, 0.64, 0.52, 0.56}, {{0}}},
    {STAGE("") "SetTexture [_] { constantColor [_Tint] combine previous + constant }",
     {1, 1, 0.4, 0.6},
     {{0}}},
    {STAGE("") "AlphaTest Greater .5", {0, 0, 0, 0}, {{0}}},
    {STAGE("") "AlphaTest LEqual [_Cutoff]", {1, 0.2, 0, 0.4}, {{.name = "_Cutoff", .values = {0.5F}}}},
    {"AlphaTest Never 2", {0, 0, 0, 0}, {{0}}},
    {"AlphaTest Never AlphaTest Off", {0.2, 0.4, 0.6, 0.8}, {{0}}},
    {"AlphaToMask On", {0.2, 0.4, 0.6, 0.8}, {{0}}},
    {"AlphaToMask On Color [_Tint]", {0, 0, 0, 0}, {{0}}},
    /* Half the light is 0.8 * 0.5 / 2 = 0.2, and half the ambient is 0.1. */
    {"Lighting On Material { Diffuse (1, 0, .5, .6) Ambient (0, 1, 1) Emission (0, 0, .3) }",
     {0.2, 0.1, 0.5, 0.6},
     {{0}}},
    {"Lighting On ColorMaterial AmbientAndDiffuse", {0.06, 0.12, 0.18, 0.8}, {{0}}},
    {"Lighting On ColorMaterial Emission", {0.2, 0.4, 0.6, 0}, {{0}}},
    {"Lighting On SeparateSpecular On Material { Specular (1, .5, 0) Shininess 0.000001 }" STAGE(
         "combine texture * primary"),
     {0.4, 0.2, 0, 0},
     {{0}}},
    {"Lighting On Material { Diffuse (1, 1, 1) }",
     {0, 0, 0, 1},
     {{.name = "unity_LightPosition", .values = {0, 0, -3, 1}},
      {.name = "unity_LightAtten", .values = {-1, 1, 25.0F / 4, 4}}}},
    /* A program with one stage takes the other from these commands. */
    {STAGE("combine texture * primary") "CGPROGRAM\n#pragma vertex v\n"
                                        "float4 v(float4 p : POSITION, out float4 c : COLOR, out float2 uv : "
                                        "TEXCOORD0) : POSITION { c = 0.6; uv = 0.75; return p; }\nENDCG",
     {0, 0.6, 0, 0.6},
     {{0}}},
    {"Color [_Tint] CGPROGRAM\n#pragma fragment f\nfloat4 f(float4 c : COLOR) : COLOR { return c.gbar; "
     "}\nENDCG",
     {1, 0.4, 0.2, 0},
     {{0}}},
};

TASK_TEST(draws_a_fixed_function_pass)
{
    assert_color(
        draw(task, load_pass(task, fixed_passes[_i].commands), (xr_variant){0}, fixed_passes[_i].material),
        fixed_passes[_i].color);
}

TASK_TEST(a_pass_replaces_inherited_texture_stages)
{
    const xr_shader *shader =
        load_subshader(task, STAGE("") "Pass {} Pass { " STAGE("combine one - previous") "}");
    const xr_pass *passes = shader->subshaders.items->passes.items;
    assert_color(draw(task, &passes[0], (xr_variant){0}, lighting), (double[]){1, 0.2, 0, 0.4});
    assert_color(draw(task, &passes[1], (xr_variant){0}, lighting), (double[]){0.8, 0.6, 0.4, 0.2});
}

/* Ambient and the main light come to 0.2 + 0.8 * 0.5 = 0.6. */
static const struct {
    const char *name;
    size_t pass;
    xr_variant variant;
    double color[4];
    test_property material[5];
} stock_passes[] = {
    {"unlit", 0, {0}, {0.6, 0.2, 0, 0.4}, {{.name = "_Color", .values = {0.6F, 1, 1, 1}}}},
    {"lit", 0, {0}, {0.6, 0.12, 0, 0.4}, {{0}}},
    {"lit", 1, {0}, {0.4, 0.08, 0, 0}, {{0}}},
    /* With an identity unity_WorldToLight, a point light is at full strength at the origin. */
    {"lit",
     1,
     {.light = XR_LIGHT_POINT},
     {0.8, 0.16, 0, 0},
     {{.name = "_WorldSpaceLightPos0", .values = {0, 0, -1, 1}}}},
    {"lit",
     0,
     {.pipeline = XR_PIPELINE_URP,
      .keywords = (const char *const[]){"_ADDITIONAL_LIGHTS"},
      .keyword_count = 1},
     {0.8, 0.16, 0, 0.4},
     {{.name = "_AdditionalLightsCount", .values = {1}},
      {.name = "_AdditionalLightsPosition", .values = {0, 0, -2, 1}},
      {.name = "_AdditionalLightsAttenuation", .values = {0, 0, 0, 1}},
      {.name = "_AdditionalLightsColor", .values = {0.8F, 0.8F, 0.8F}}}},
    {"state", 0, {0}, {0.6, 0.12, 0, 0.4}, {{0}}},
    {"state", 0, {0}, {1, 0.2, 0, 0.4}, {{.name = "_Shade"}}},
};

TASK_TEST(draws_a_stock_shader)
{
    const xr_shader *shader =
        xr_shader_load_stock(task, xr_shader_library_create(task, NULL, 0), stock_passes[_i].name);
    const xr_technique *technique =
        xr_choose_technique(task, shader, (xr_platform){.pipeline = stock_passes[_i].variant.pipeline});
    const xr_pass *pass = technique->passes.items[stock_passes[_i].pass].pass;
    assert_color(draw(task, pass, stock_passes[_i].variant, stock_passes[_i].material),
                 stock_passes[_i].color);
    ck_assert_uint_eq(xrast_diagnostics_count(task->diagnostics), 0);
}

static const char *const casters[] = {"lit", "unlit", "state", "lit-cutout"};

/* The texture's alpha is below the cut-out's limit. */
TASK_TEST(stock_depth_passes_write_only_depth)
{
    const xr_shader *shader =
        xr_shader_load_stock(task, xr_shader_library_create(task, NULL, 0), casters[_i]);
    const xrast_pixel pixel =
        draw(task, xr_choose_depth_pass(task, shader, (xr_platform){.pipeline = XR_PIPELINE_URP}, false),
             (xr_variant){0}, lighting);
    assert_color(pixel, (double[]){0, 0, 0, 0});
    ck_assert_uint_eq(pixel.depth, xr_shader_property(shader, "_Cutoff") ? XRAST_DEPTH_MAX : 0x800000);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, draws_a_fixed_function_pass, 0, XR_COUNT(fixed_passes));
    tcase_add_test(tests, a_pass_replaces_inherited_texture_stages);
    tcase_add_loop_test(tests, draws_a_stock_shader, 0, XR_COUNT(stock_passes));
    tcase_add_loop_test(tests, stock_depth_passes_write_only_depth, 0, XR_COUNT(casters));
}
