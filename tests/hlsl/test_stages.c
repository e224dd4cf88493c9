/* Entry functions and their semantics, and the ways in which a draw ends. */
#include "core/adopt.h"
#include "support/canvas.h"
#include "support/faults.h"
#include "support/hlsl.h"
#include "support/shader_trial.h"

const char suite_name[] = "hlsl/stages";

#define FRAGMENT(parameters, body) "float4 frag(" parameters ") : SV_Target { " body " }"

/* The top right pixel of four by four, whose UV is (0.875, 0.875). */
static const struct {
    const char *source;
    double color[4];
} programs[] = {
    {"void vert(inout float4 p : position, inout float2 uv : TEXCOORD) {}"
     "void frag(float2 at : TexCoord0, out half4 c : COLOR0) { c = half4(at, 0, 1); }",
     {0.875, 0.875, 0, 1}},
    {"struct A { float4 p : SV_POSITION; float a : ONE, b : TWO; }; struct B { float b : TWO; };"
     "A vert(float4 p : POSITION) { A a = {p, 0.25, 0.75}; return a; }" FRAGMENT("B i", "return i.b;"),
     {0.75, 0.75, 0.75, 0.75}},
    {"struct V { float4 p : SV_POSITION; float2x2 m : TEXCOORD3; };"
     "V vert(float4 p : POSITION) { V v = {p, 0.1, 0.2, 0.3, 0.4}; return v; }" FRAGMENT(
         "float2 row : TEXCOORD4", "return row.xyxy;"),
     {0.3, 0.4, 0.3, 0.4}},
    {"void vert(inout float4 p : POSITION, inout float4 uv : TEXCOORD0, inout float4 c : COLOR, inout float3 "
     "n : NORMAL) {}" FRAGMENT("float4 uv : TEXCOORD0, float4 c : COLOR, float3 n : NORMAL",
                               "return float4(uv.zw, c.r, n.z);"),
     {0, 1, 1, 1}},
    {"void vert(inout float4 p : POSITION, uint id : SV_VertexID, out uint big : BIG, out float u : U) { big "
     "= 0xFFFFFFF1; u = id == 2; }" FRAGMENT("uint big : BIG, float u : U",
                                             "return float4(big == 0xFFFFFFF1, u, 0, 0);"),
     {1, 0.4375, 0, 0}},
    /* The corner at the right is twice as far: 0.4375 / 2 over (0.5625 + 0.4375 / 2). */
    {"void vert(inout float4 p : POSITION, out float a : A, out noperspective float b : B) { a = b = p.x > "
     "0; p *= 1 + a; }" FRAGMENT("float a : A, float b : B", "return float4(a, b, 0, 0);"),
     {0.28, 0.4375, 0, 0}},
    {"float4 vert(float4 p : POSITION) : POSITION { return 2 * p; }" FRAGMENT("float4 p : VPOS",
                                                                              "return p / 4;"),
     {0.875, 0.875, 0.125, 0.5}},
    {PLAIN_VERTEX FRAGMENT("float f : VFACE, bool front : SV_IsFrontFace", "return float4(f, -f, front, 0);"),
     {1, 0, 1, 0}},
    {"float4 vert(float4 p : POSITION) : SV_POSITION { return p.yxzw; }" FRAGMENT(
         "float f : VFACE, bool front : SV_IsFrontFace", "return float4(f, -f, front, 0);"),
     {0, 1, 0, 0}},
    {PLAIN_VERTEX FRAGMENT("uniform float2 given", "return given.y / 4;"), {0.5, 0.5, 0.5, 0.5}},
    {PLAIN_VERTEX FRAGMENT("float4 p : VPOS", "clip(float2(1, p.x - 3.5)); return 1;"), {1, 1, 1, 1}},
    {PLAIN_VERTEX FRAGMENT("float4 p : VPOS", "clip(float2(1, 3 - p.x)); return 1;"), {0, 0, 0, 0}},
    {PLAIN_VERTEX FRAGMENT("float4 p : VPOS", "for (float x = 0;; x++) if (x > p.x) discard; return 1;"),
     {0, 0, 0, 0}},
    {PLAIN_VERTEX FRAGMENT("", "return 1;") "float frag(float helper) { return 0; }", {1, 1, 1, 1}},
    {PLAIN_VERTEX "float uncalled() {}" FRAGMENT("", "return 1;"), {1, 1, 1, 1}},
    {"void vert(inout float4 p : POSITION, out float size : PSIZE) { size = 9; }" FRAGMENT("", "return 1;"),
     {1, 1, 1, 1}},
    /* As in Cg, outputs with no semantic or with the same one are matched by name. */
    {"struct V { float4 p : POSITION; float a, b; float c : T, d : T; };"
     "V vert(float4 p : POSITION) { V v = {p, 0.2, 0.4, 0.6, 0.8}; return v; }" FRAGMENT(
         "V v", "return float4(v.d, v.c, v.b, v.a);"),
     {0.8, 0.6, 0.4, 0.2}},
    {PLAIN_VERTEX "#define frag other\n" FRAGMENT("uint n : SV_SampleIndex", "return n + 0.5;"),
     {0.5, 0.5, 0.5, 0.5}},
    {PLAIN_VERTEX "void frag() {}", {0, 0, 0, 0}},
};

TASK_TEST(a_program_draws)
{
    const xrast_program *program = compile_hlsl(task, programs[_i].source);
    assert_pixel_near(draw_hlsl(task, program, "reference", 4, 4), 3, 0, programs[_i].color);
    assert_pixel_near(draw_hlsl(task, program, xrast_backend_default(), 4, 4), 3, 0, programs[_i].color);
}

TASK_TEST(a_fragment_may_write_its_depth)
{
    const xrast_program *program =
        compile_hlsl(task, PLAIN_VERTEX FRAGMENT("float4 p : VPOS, out float z : SV_Depth",
                                                 "z = p.x < 1 ? 0.25 : -3; return 1;"));
    const xrast_target *target = draw_hlsl(task, program, xrast_backend_default(), 2, 2);
    ck_assert_uint_eq(xrast_target_pixel(target, 0, 0).depth, 1 << 22);
    ck_assert_uint_eq(xrast_target_pixel(target, 1, 0).depth, 0);
}

TASK_TEST(instances_and_triangles_are_numbered)
{
    canvas on = canvas_create(task, _i, 4, 1);
    use_hlsl(&on, "void vert(inout float4 p : POSITION, inout uint n : SV_InstanceID) { p.x += n; }" FRAGMENT(
                      "uint n : SV_InstanceID, uint id : SV_PrimitiveID", "return float4(n, id, 0, 1);"));
    use_pixel_triangles(&on, (const float[]){0, 0, 1.2F, 0, 0, 2, 1, 0, 2.2F, 0, 1, 2}, 2);
    on.draw.instances = 2;
    draw_now(&on);
    for (int32_t x = 0; x < 4; x++) {
        assert_color(&on, x, 0, 255 * (x / 2), 255 * (x % 2), 0, 255);
    }
}

TASK_TEST(each_of_the_eight_uv_sets_is_its_own)
{
    static const float corners[] = {-1, -1, -1, 3, 3, -1}, fourth[] = {0.2F, 0.2F, 0.2F},
                       last[] = {0.6F, 0.6F, 0.6F};
    xrast_mesh_desc mesh = {.vertex_count = 3, .triangle_count = 1};
    mesh.attributes[XRAST_ATTRIBUTE_POSITION] = (xrast_attribute_data){.values = corners, .components = 2};
    mesh.attributes[XRAST_ATTRIBUTE_TEXCOORD3] = (xrast_attribute_data){.values = fourth, .components = 1};
    mesh.attributes[XRAST_ATTRIBUTE_TEXCOORD7] = (xrast_attribute_data){.values = last, .components = 1};
    canvas on = canvas_create(task, _i, 1, 1);
    on.draw.mesh = rig_mesh(task, &mesh);
    use_hlsl(&on,
             "void vert(inout float4 p : POSITION, inout float a : TEXCOORD3, inout float b : TEXCOORD7) "
             "{}" FRAGMENT("float a : TEXCOORD3, float b : TEXCOORD7", "return float4(a, b, 0, 1);"));
    draw_now(&on);
    assert_color(&on, 0, 0, 51, 153, 0, 255);
}

/* The triangle covers the left 0.4 of one pixel, and so its samples 0 and 2, at x = 6/16 and 2/16. The shader
 * keeps only the first. Each x is in eighths: 4 at the pixel's centre, which is outside, and 3 at that
 * sample. */
TASK_TEST(a_fragment_sees_and_changes_its_coverage)
{
    canvas on = canvas_create(task, _i, 1, 1);
    xrast_target_desc desc = xrast_target_describe(on.target);
    desc.samples = 4;
    on.target = xr_adopt_target(task, xrast_target_create_from(&desc, task->diagnostics));
    use_hlsl(&on, "void vert(inout float4 p : POSITION, out float4 x[4] : X) { x[0] = x[1] = x[2] = x[3] = 4 "
                  "* p.x + 4; }" FRAGMENT(
                      "float a : X0, centroid float b : X1, noperspective float c : X2_centroid, inout uint "
                      "samples : SV_Coverage",
                      "float4 color = float4(a, b, c, samples) / 255; samples = 3; return color;"));
    use_pixel_triangles(&on, (const float[]){0.4F, -3, 0.4F, 4, -3, 0.5F}, 1);
    draw_now(&on);
    ck_assert_mem_eq(xrast_target_sample(on.target, 0, 0, 0).color, ((const uint8_t[]){4, 3, 3, 5}), 4);
    ck_assert_mem_eq(xrast_target_sample(on.target, 0, 0, 2).color, ((const uint8_t[]){0, 0, 0, 0}), 4);
}

static void draw_source(xr_task *task, void *source)
{
    draw_hlsl(task, compile_hlsl(task, source), xrast_backend_default(), 2, 2);
}

START_TEST(an_endless_loop_ends_at_its_line)
{
    char source[] = PLAIN_VERTEX FRAGMENT("float4 p : VPOS", "\nwhile (p.x > 0) p.y++; return p;");
    assert_task_fails(draw_source, source, "loop-limit", "test.hlsl:3:");
}
END_TEST

/* The loop ends by itself in 30000 turns, but each is of some 3000 operations. */
START_TEST(a_turn_of_a_long_loop_counts_as_several)
{
    char source[] = PLAIN_VERTEX FRAGMENT(
        "float4 p : VPOS",
        "for (int i = p.x; i < 30000; i++) for (int j = 0; j < 3000; j++) p.y += p.x; return p;");
    assert_task_fails(draw_source, source, "loop-limit", "65536 turns");
}
END_TEST

static void compile_source(xr_task *task, void *source)
{
    compile_hlsl(task, source);
}

START_TEST(any_allocation_may_fail)
{
    char source[] = "#define N 4\nsampler2D t;" PLAIN_VERTEX FRAGMENT(
        "float4 p : VPOS", "for (int i = 0; i < N * p.x; i++) p.y += tex2D(t, p).r; return p;");
    ck_assert_uint_gt(fail_each_allocation(attempt_task, &(task_call){compile_source, source}), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_program_draws, 0, XR_COUNT(programs));
    tcase_add_test(tests, a_fragment_may_write_its_depth);
    add_backend_test(tests, instances_and_triangles_are_numbered);
    add_backend_test(tests, each_of_the_eight_uv_sets_is_its_own);
    add_backend_test(tests, a_fragment_sees_and_changes_its_coverage);
    tcase_add_test(tests, an_endless_loop_ends_at_its_line);
    tcase_add_test(tests, a_turn_of_a_long_loop_counts_as_several);
    tcase_add_test(tests, any_allocation_may_fail);
}
