/* Meshes: indices, attributes and their defaults. */
#include "base/text.h"
#include "support/canvas.h"

const char suite_name[] = "meshes";

static const float cover[] = {-1, -1, -1, 3, 3, -1};

static void show_attribute(canvas *on, const xrast_mesh_desc *desc, const char *semantic)
{
    use_hlsl(on,
             xr_format(on->task,
                       "float4 vert(float4 p : POSITION, float4 a : %s, out float4 v : V) : SV_Position {\n"
                       "    v = a;\n"
                       "    return p;\n"
                       "}\n"
                       "float4 frag(float4 v : V) : SV_Target { return v; }\n",
                       semantic));
    on->draw.mesh = rig_mesh(on->task, desc);
    draw_now(on);
}

TASK_TEST(absent_attributes_have_their_defaults)
{
    const xrast_mesh_desc desc = {.vertex_count = 3, .attributes = {{cover, 2}}, .triangle_count = 1};
    canvas on = canvas_create(task, _i, 1, 1);
    show_attribute(&on, &desc, "NORMAL");
    assert_color(&on, 0, 0, 0, 0, 255, 255);
    show_attribute(&on, &desc, "TANGENT");
    assert_color(&on, 0, 0, 255, 0, 0, 255);
    show_attribute(&on, &desc, "COLOR");
    assert_color(&on, 0, 0, 255, 255, 255, 255);
    show_attribute(&on, &desc, "TEXCOORD2");
    assert_color(&on, 0, 0, 0, 0, 0, 255);
}

TASK_TEST(short_attributes_are_filled_and_later_coordinates_repeat)
{
    xrast_mesh_desc desc = {.vertex_count = 3, .attributes = {{cover, 2}}, .triangle_count = 1};
    desc.attributes[XRAST_ATTRIBUTE_COLOR] = (xrast_attribute_data){(const float[]){0.2F, 0.2F, 0.2F}, 1};
    desc.attributes[XRAST_ATTRIBUTE_TEXCOORD1] =
        (xrast_attribute_data){(const float[]){0.4F, 0.6F, 0.4F, 0.6F, 0.4F, 0.6F}, 2};
    canvas on = canvas_create(task, _i, 1, 1);
    show_attribute(&on, &desc, "COLOR");
    assert_color(&on, 0, 0, 51, 0, 0, 255);
    show_attribute(&on, &desc, "TEXCOORD0");
    assert_color(&on, 0, 0, 0, 0, 0, 255);
    show_attribute(&on, &desc, "TEXCOORD3");
    assert_color(&on, 0, 0, 102, 153, 0, 255);
}

TASK_TEST(an_empty_mesh_draws_nothing)
{
    const xrast_mesh_desc descs[] = {
        {0}, {.vertex_count = 3, .attributes = {{cover, 2}}}, {.vertex_count = 3, .triangle_count = 1}};
    canvas on = canvas_create(task, _i, 2, 1);
    count_in_stencil(&on);
    for (size_t i = 0; i < XR_COUNT(descs); i++) {
        on.draw.mesh = rig_mesh(task, &descs[i]);
        ck_assert_uint_eq(xrast_mesh_triangle_count(on.draw.mesh), descs[i].triangle_count);
        draw_now(&on);
        queue_draw(&on);
    }
    on.draw.mesh = rig_cover(task, 0);
    draw_now(&on);
    assert_stencil_picture(&on, "11");
}

TASK_TEST(a_mesh_may_be_no_more_than_vertex_numbers)
{
    canvas on = canvas_create(task, _i, 3, 1);
    count_in_stencil(&on);
    use_hlsl(&on, "float4 vert(uint id : SV_VertexID) : SV_Position {\n"
                  "    return float4(float2(id & 1, id >> 1) * 4 - 1, 0, 1);\n"
                  "}\n"
                  "float4 frag() : SV_Target { return 1; }\n");
    on.draw.mesh = rig_mesh(task, &(xrast_mesh_desc){.vertex_count = 3, .triangle_count = 1});
    draw_now(&on);
    assert_stencil_picture(&on, "111");
}

/* Triangle t covers pixel t % 100 and shows the number of its first vertex, so the last hundred stay. */
TASK_TEST(indexed_triangles_are_drawn_in_order_across_chunks)
{
    enum { TRIANGLES = 10000 };
    float *positions = XR_NEW_ARRAY(task, float, 2 * (TRIANGLES + 101));
    uint32_t *indices = XR_NEW_ARRAY(task, uint32_t, 3 * TRIANGLES);
    for (uint32_t i = 0; i < TRIANGLES + 101; i++) {
        positions[2 * i] = i < 101 ? (float)i / 50 - 1 : ((float)((i - 101) % 100) + 0.5F) / 50 - 1;
        positions[2 * i + 1] = i < 101 ? -1 : 1;
    }
    for (uint32_t t = 0; t < TRIANGLES; t++) {
        indices[3 * t] = 101 + t;
        indices[3 * t + 1] = t % 100 + 1;
        indices[3 * t + 2] = t % 100;
    }
    canvas on = canvas_create(task, _i, 100, 1);
    on.context = rig_context(task, _i, 3);
    on.draw.mesh = rig_mesh(task, &(xrast_mesh_desc){.vertex_count = TRIANGLES + 101,
                                                     .attributes = {{positions, 2}},
                                                     .triangle_count = TRIANGLES,
                                                     .indices = indices});
    count_in_stencil(&on);
    use_hlsl(&on, "float4 vert(float4 p : POSITION, uint id : SV_VertexID, out nointerpolation float v : V)\n"
                  "    : SV_Position { v = id; return p; }\n"
                  "float4 frag(nointerpolation float v : V) : SV_Target {\n"
                  "    return (uint(v) >> uint4(0, 8, 16, 24) & 255) / 255.0;\n"
                  "}\n");
    draw_now(&on);
    for (int32_t x = 0; x < 100; x++) {
        ck_assert_int_eq(pixel_word(on.target, x, 0), TRIANGLES + 1 + x);
        ck_assert_uint_eq(xrast_target_pixel(on.target, x, 0).stencil, TRIANGLES / 100);
    }
}

TASK_TEST(a_bad_mesh_is_refused)
{
    xrast_mesh_desc desc = {.vertex_count = 3,
                            .attributes = {{cover, 2}},
                            .triangle_count = 2,
                            .indices = (const uint32_t[]){0, 1, 2, 2, 1, 3}};
    assert_refused(task, xrast_mesh_create(&desc, task->diagnostics), "bad-index",
                   "triangle 1 uses vertex 3");
    desc.indices = NULL;
    assert_refused(task, xrast_mesh_create(&desc, task->diagnostics), "bad-index", "the mesh has 3");
    desc.attributes[0].components = 5;
    assert_refused(task, xrast_mesh_create(&desc, task->diagnostics), "bad-argument", "5 components");
    desc.attributes[0].components = 0;
    assert_refused(task, xrast_mesh_create(&desc, task->diagnostics), "bad-argument", "0 components");
    desc.triangle_count = (size_t)UINT32_MAX + 1;
    assert_refused(task, xrast_mesh_create(&desc, task->diagnostics), "bad-size", "at most");
    xrast_mesh_destroy(NULL);
}

TASK_TEST(counts_must_suit_the_topology)
{
    static const struct {
        xrast_mesh_desc desc;
        const char *id, *part;
    } cases[] = {
        {{.topology = XRAST_TOPOLOGY_LINES, .triangle_count = 1},
         "bad-argument",
         "of lines needs an index_count"},
        {{.topology = XRAST_TOPOLOGY_LINES, .index_count = 3}, "bad-index", "3 indices do not make"},
        {{.index_count = 4}, "bad-index", "a whole number of triangles"},
        {{.topology = XRAST_TOPOLOGY_POINTS, .index_count = 1}, "bad-index", "point 0 uses vertex 0"},
    };
    for (size_t i = 0; i < XR_COUNT(cases); i++) {
        assert_refused(task, xrast_mesh_create(&cases[i].desc, task->diagnostics), cases[i].id,
                       cases[i].part);
    }
}

void add_tests(TCase *tests)
{
    add_backend_test(tests, absent_attributes_have_their_defaults);
    add_backend_test(tests, short_attributes_are_filled_and_later_coordinates_repeat);
    add_backend_test(tests, an_empty_mesh_draws_nothing);
    add_backend_test(tests, a_mesh_may_be_no_more_than_vertex_numbers);
    add_backend_test(tests, indexed_triangles_are_drawn_in_order_across_chunks);
    tcase_add_test(tests, a_bad_mesh_is_refused);
    tcase_add_test(tests, counts_must_suit_the_topology);
}
