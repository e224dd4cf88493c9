/* Vectors, rotations and matrices. */
#include <math.h>
#include <xrast/matrix.h>

#include "base/matrix.h"
#include "base/trig.h"
#include "support/geometry.h"

static const xr_vec3 X = {1, 0, 0}, Y = {0, 1, 0}, Z = {0, 0, 1};

static void assert_near(xr_mat4 actual, xr_mat4 expected)
{
    for (int i = 0; i < 16; i++) {
        ck_assert_double_eq_tol(actual.m[i / 4][i % 4], expected.m[i / 4][i % 4], 1e-13);
    }
}

static xr_vec3 turned(xr_vec3 degrees, xr_vec3 v)
{
    const xr_mat4 rotation = xr_mat4_from_euler(degrees);
    return xr_affine_direction(&rotation, v);
}

static xr_mat4 mirrored_transform(void)
{
    const xr_mat4 rotation = xr_mat4_from_euler((xr_vec3){10, 200, -35});
    return xr_mat4_trs((xr_vec3){1, -2, 3}, &rotation, (xr_vec3){2, -3, 0.5});
}

START_TEST(euler_angles_turn_as_in_unity)
{
    ASSERT_VEC3(turned((xr_vec3){90, 0, 0}, Y), 0, 0, 1);
    ASSERT_VEC3(turned((xr_vec3){0, 90, 0}, Z), 1, 0, 0);
    ASSERT_VEC3(turned((xr_vec3){0, 0, 90}, X), 0, 1, 0);
    /* z takes X to Y, x takes that to Z, and y takes that back to X. */
    const xr_vec3 round_trip = turned((xr_vec3){90, 90, 90}, X);
    ck_assert(round_trip.x == 1 && round_trip.y == 0 && round_trip.z == 0);
    /* A third of a turn about the diagonal. */
    assert_near(xr_mat4_from_quat((xr_quat){0.5, 0.5, 0.5, 0.5}), xr_mat4_from_euler((xr_vec3){0, 90, 90}));
}
END_TEST

START_TEST(trs_scales_then_turns_then_moves)
{
    const xr_mat4 rotation = xr_mat4_from_euler((xr_vec3){0, 0, 90});
    const xr_mat4 matrix = xr_mat4_trs((xr_vec3){10, 20, 30}, &rotation, (xr_vec3){2, 3, 4});
    ASSERT_VEC3(xr_affine_point(&matrix, (xr_vec3){1, 1, 1}), 7, 22, 34);
    ck_assert(xr_affine_determinant(&matrix) == 24 && xr_mat4_determinant(&matrix) == 24);
    ck_assert(xr_mat4_transpose(&matrix).m[3][1] == 20);
}
END_TEST

START_TEST(inverses_undo)
{
    const xr_mat4 affine = mirrored_transform();
    const xr_mat4 undone = xr_affine_inverse(&affine);
    assert_near(xr_affine_multiply(&undone, &affine), XR_MAT4_IDENTITY);
    assert_near(xr_mat4_inverse(&affine), undone);

    const xr_mat4 lens = {{{1.5, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, -1.2, -0.6}, {0, 0, -1, 0}}};
    const xr_mat4 general = xr_mat4_multiply(&lens, &affine);
    const xr_mat4 inverse = xr_mat4_inverse(&general);
    assert_near(xr_mat4_multiply(&general, &inverse), XR_MAT4_IDENTITY);
    ck_assert_double_eq_tol(xr_mat4_determinant(&general), -1.8 * -3, 1e-13);
}
END_TEST

START_TEST(singular_matrices_invert_to_zero)
{
    const xr_mat4 flat = xr_mat4_trs(X, &XR_MAT4_IDENTITY, (xr_vec3){1, 0, 1});
    assert_near(xr_mat4_inverse(&flat), (xr_mat4){0});
    assert_near(xr_affine_inverse(&flat), (xr_mat4){0});
    const xr_mat4 normals = xr_affine_normal_matrix(&flat);
    ASSERT_VEC3(xr_affine_direction(&normals, (xr_vec3){1, 1, 1}), 0, 1, 0);
}
END_TEST

START_TEST(normals_stay_perpendicular_and_outward)
{
    const xr_mat4 matrix = mirrored_transform();
    const xr_mat4 normals = xr_affine_normal_matrix(&matrix);
    const xr_vec3 normal = xr_affine_direction(&normals, (xr_vec3){1, 1, 0});
    ck_assert_double_eq_tol(xr_vec3_dot(normal, xr_affine_direction(&matrix, (xr_vec3){1, -1, 5})), 0, 1e-13);
    ck_assert(xr_vec3_dot(normal, xr_affine_direction(&matrix, X)) > 0);
}
END_TEST

START_TEST(looking_keeps_y_up)
{
    assert_near(xr_mat4_look((xr_vec3){1, -sqrt(2), 1}), xr_mat4_from_euler((xr_vec3){45, 45, 0}));
    assert_near(xr_mat4_look((xr_vec3){0, -5, 0}), xr_mat4_from_euler((xr_vec3){90, 0, 0}));
    assert_near(xr_mat4_look((xr_vec3){0, 0, 0}), XR_MAT4_IDENTITY);
}
END_TEST

START_TEST(slerp_takes_the_short_arc_evenly)
{
    const xr_quat from = {0, xr_sin_degrees(5), 0, xr_cos_degrees(5)};
    const xr_quat to = {0, xr_sin_degrees(125), 0, xr_cos_degrees(125)};
    assert_near(xr_mat4_from_quat(xr_quat_slerp(from, to, 0.25)), xr_mat4_from_euler((xr_vec3){0, -20, 0}));
    assert_near(xr_mat4_from_quat(xr_quat_slerp(XR_QUAT_IDENTITY, XR_QUAT_IDENTITY, 0.3)), XR_MAT4_IDENTITY);
    ck_assert(xr_quat_normalize((xr_quat){0, 0, 0, 0}).w == 1);
}
END_TEST

START_TEST(bounds_join)
{
    const xr_bounds both =
        xr_bounds_union((xr_bounds){{-1, 0, 2}, {1, 1, 3}}, (xr_bounds){{0, -4, 2}, {5, 0, 2}});
    ASSERT_VEC3(xr_bounds_center(both), 2, -1.5, 2.5);
}
END_TEST

/* After the division by w. */
static xr_vec3 applied(xrast_matrix matrix, float x, float y, float z)
{
    float v[] = {x, y, z, 1};
    xrast_matrix_apply(&matrix, v, v);
    return (xr_vec3){v[0] / v[3], v[1] / v[3], v[2] / v[3]};
}

/* The camera looks along +x, so its right is -z. */
START_TEST(a_camera_takes_the_corners_of_its_frustum_to_those_of_clip_space)
{
    const xrast_matrix view = xrast_matrix_look_at((xrast_vec3){1, 2, 3}, (xrast_vec3){9, 2, 3});
    const xrast_matrix perspective = xrast_matrix_multiply(xrast_matrix_perspective(90, 2, 1, 5), view);
    ASSERT_VEC3(applied(perspective, 2, 3, 1), 1, 1, -1);
    ASSERT_VEC3(applied(perspective, 6, -3, 13), -1, -1, 1);
    ASSERT_VEC3(applied(xrast_matrix_inverse(perspective), 1, 1, -1), 2, 3, 1);
    const xrast_matrix orthographic = xrast_matrix_multiply(xrast_matrix_orthographic(2, 2, 1, 5), view);
    ASSERT_VEC3(applied(orthographic, 2, 4, -1), 1, 1, -1);
    ASSERT_VEC3(applied(orthographic, 6, 0, 7), -1, -1, 1);
    ASSERT_VEC3(applied(xrast_matrix_perspective_reversed(90, 2, 1, 5), 2, 1, -1), 1, 1, 1);
    ASSERT_VEC3(applied(xrast_matrix_perspective_reversed(90, 2, 1, 5), 0, 0, -5), 0, 0, 0);
    ASSERT_VEC3(applied(xrast_matrix_orthographic_reversed(2, 2, 1, 5), 4, 2, -2), 1, 1, 0.75);
}
END_TEST

START_TEST(public_matrices_place_and_mirror)
{
    const xrast_matrix model =
        xrast_matrix_place((xrast_vec3){10, 20, 30}, (xrast_vec3){0, 0, 90}, (xrast_vec3){2, 3, 4});
    ASSERT_VEC3(applied(model, 1, 1, 1), 7, 22, 34);
    ASSERT_VEC3(xr_vec3_normalize(applied(xrast_matrix_for_normals(model), 6, 12, 0), Z), -0.8, 0.6, 0);
    ASSERT_VEC3(applied(xrast_matrix_mirror((xrast_vec3){1, 0, 7}, (xrast_vec3){3, 3, 0}), 0, 0, 5), 1, 1, 5);
    ASSERT_VEC3(applied(xrast_matrix_identity(), 1, 2, 3), 1, 2, 3);
}
END_TEST

/* A quarter turn about z takes x to y, and y to -x. */
START_TEST(a_box_is_measured_and_turned)
{
    const xr_bounds box = {{1, 2, 3}, {2, 7, 5}};
    ck_assert(xr_bounds_longest_side(box) == 5);
    ASSERT_VEC3(xr_bounds_corner(box, 5), 2, 2, 5);
    const xr_mat4 turn = xr_mat4_from_euler((xr_vec3){0, 0, 90});
    const xr_mat4 matrix = xr_mat4_trs((xr_vec3){10, 0, 0}, &turn, (xr_vec3){1, 1, -2});
    ASSERT_VEC3(xr_mat4_column(&matrix, 1), -1, 0, 0);
    ASSERT_VEC3(xr_affine_bounds(&matrix, box).min, 3, 1, -10);
    ASSERT_VEC3(xr_affine_bounds(&matrix, box).max, 8, 2, -6);
}
END_TEST

/* A quarter turn about z and then one about x: x goes to y, and then to z. */
START_TEST(quaternions_multiply_from_the_right)
{
    const double half = sqrt(0.5);
    const xr_mat4 both =
        xr_mat4_from_quat(xr_quat_multiply((xr_quat){half, 0, 0, half}, (xr_quat){0, 0, half, half}));
    ASSERT_VEC3(xr_affine_direction(&both, X), 0, 0, 1);
    ASSERT_VEC3(xr_affine_direction(&both, Y), -1, 0, 0);
}
END_TEST

START_TEST(a_vector_is_stored_as_three_floats)
{
    float values[4] = {0, 0, 0, 9};
    xr_vec3_store(values, (xr_vec3){1, 2, 0.1});
    ck_assert(values[2] == 0.1F && values[3] == 9);
    ASSERT_VEC3(xr_vec3_load(values + 1), 2, 0.1, 9);
}
END_TEST

const char suite_name[] = "matrix";

void add_tests(TCase *tests)
{
    tcase_add_test(tests, euler_angles_turn_as_in_unity);
    tcase_add_test(tests, trs_scales_then_turns_then_moves);
    tcase_add_test(tests, inverses_undo);
    tcase_add_test(tests, singular_matrices_invert_to_zero);
    tcase_add_test(tests, normals_stay_perpendicular_and_outward);
    tcase_add_test(tests, looking_keeps_y_up);
    tcase_add_test(tests, slerp_takes_the_short_arc_evenly);
    tcase_add_test(tests, bounds_join);
    tcase_add_test(tests, a_camera_takes_the_corners_of_its_frustum_to_those_of_clip_space);
    tcase_add_test(tests, public_matrices_place_and_mirror);
    tcase_add_test(tests, a_box_is_measured_and_turned);
    tcase_add_test(tests, quaternions_multiply_from_the_right);
    tcase_add_test(tests, a_vector_is_stored_as_three_floats);
}
