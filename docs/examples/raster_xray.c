/* An x-ray through the raster API alone: no scene, no ShaderLab.
 *
 *     cc raster_xray.c $(pkg-config --cflags --libs xrast check) && ./a.out */
#include <xrast/check.h>
#include <xrast/hlsl.h>

static const char source[] = "float4 shift, color;\n"
                             "float4 vert(float4 p : POSITION) : SV_POSITION { return p + shift; }\n"
                             "float4 frag() : SV_Target { return color; }\n";

/* Half the target across, in clip space, clockwise. */
static const float corners[] = {-0.5f, -0.5f, -0.5f, 0.5f, 0.5f, 0.5f, 0.5f, -0.5f};
static const uint32_t indices[] = {0, 1, 2, 0, 2, 3};

START_TEST(the_figure_glows_where_the_wall_hides_it)
{
    xrast_diagnostics *errors = xrast_diagnostics_create();
    xrast_hlsl_desc hlsl = xrast_hlsl_desc_default();
    hlsl.source = source;
    hlsl.vertex = "vert";
    hlsl.fragment = "frag";
    xrast_program *program = xrast_hlsl_compile(&hlsl, errors);
    ck_assert_xrast_ok(program, errors);

    xrast_mesh_desc square = {.vertex_count = 4, .triangle_count = 2, .indices = indices};
    square.attributes[XRAST_ATTRIBUTE_POSITION] = (xrast_attribute_data){corners, 2};
    xrast_mesh *mesh = xrast_mesh_create(&square, errors);
    xrast_bindings *values = xrast_bindings_create(program, errors);
    xrast_target *target = xrast_target_create(64, 64, errors);
    xrast_context *context = xrast_context_create(NULL, errors);
    ck_assert_xrast_ok(mesh && values && target && context, errors);

    /* The wall, near and to the left, marks the stencil. */
    xrast_draw_desc draw = xrast_draw_desc_default();
    draw.mesh = mesh;
    draw.bindings = values;
    draw.state.stencil.reference = 1;
    draw.state.stencil.front.pass = XRAST_STENCIL_REPLACE;
    xrast_bindings_set(values, "shift", (float[]){-0.25f, 0, -1}, 3);
    xrast_bindings_set(values, "color", (float[]){0.6f, 0.2f, 0.2f, 1}, 4);
    ck_assert_xrast_ok(xrast_draw(context, target, &draw, errors), errors);

    /* The figure, further off, shows beside it. */
    draw.state.stencil.front.pass = XRAST_STENCIL_KEEP;
    xrast_bindings_set(values, "shift", (float[]){0.25f, 0.25f, 0}, 3);
    xrast_bindings_set(values, "color", (float[]){1, 1, 1, 1}, 4);
    ck_assert_xrast_ok(xrast_draw(context, target, &draw, errors), errors);

    /* Drawn again, it adds blue where it is behind a marked pixel. */
    draw.state.depth.compare = XRAST_COMPARE_GREATER;
    draw.state.depth.write = false;
    draw.state.stencil.front.compare = XRAST_COMPARE_EQUAL;
    draw.state.blend.color.destination = XRAST_FACTOR_ONE;
    xrast_bindings_set(values, "color", (float[]){0, 0.4f, 0.8f, 1}, 4);
    ck_assert_xrast_ok(xrast_draw(context, target, &draw, errors) && xrast_finish(context, errors), errors);

    ck_assert_xrast_color(target, 12, 32, 153, 51, 51, 255);   /* wall */
    ck_assert_xrast_color(target, 32, 32, 153, 153, 255, 255); /* x-ray */
    ck_assert_xrast_color(target, 52, 32, 255, 255, 255, 255); /* figure */
    ck_assert_xrast_depth(target, 32, 32, 0);                  /* still the wall's */
    ck_assert_xrast_stencil(target, 32, 32, 1);
    ck_assert_xrast_golden(target, "golden", "raster");

    xrast_context_destroy(context);
    xrast_target_destroy(target);
    xrast_bindings_destroy(values);
    xrast_mesh_destroy(mesh);
    xrast_program_destroy(program);
    xrast_diagnostics_destroy(errors);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("raster");
    TCase *tests = tcase_create("x-ray");
    tcase_add_test(tests, the_figure_glows_where_the_wall_hides_it);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures != 0;
}
