/* Linear algebra by the usual formulas. The order of each sum is fixed, since it decides output bytes. */
#include "base/matrix.h"

#include <math.h>

#include "base/trig.h"

double xr_vec3_length(xr_vec3 v)
{
    return sqrt(xr_vec3_dot(v, v));
}

xr_vec3 xr_vec3_normalize(xr_vec3 v, xr_vec3 fallback)
{
    const double length = xr_vec3_length(v);
    return length > 0 && isfinite(length) ? (xr_vec3){v.x / length, v.y / length, v.z / length} : fallback;
}

xr_vec3 xr_bounds_center(xr_bounds bounds)
{
    return xr_vec3_scale(xr_vec3_add(bounds.min, bounds.max), 0.5);
}

double xr_bounds_longest_side(xr_bounds bounds)
{
    const xr_vec3 sides = xr_vec3_subtract(bounds.max, bounds.min);
    return fmax(sides.x, fmax(sides.y, sides.z));
}

xr_vec3 xr_bounds_corner(xr_bounds bounds, int index)
{
    return (xr_vec3){index & 1 ? bounds.max.x : bounds.min.x, index & 2 ? bounds.max.y : bounds.min.y,
                     index & 4 ? bounds.max.z : bounds.min.z};
}

static double quat_dot(xr_quat a, xr_quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

xr_quat xr_quat_normalize(xr_quat q)
{
    const double length = sqrt(quat_dot(q, q));
    if (!(length > 0 && isfinite(length))) {
        return XR_QUAT_IDENTITY;
    }
    return (xr_quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

/* Hamilton's product, where w is the real part. */
xr_quat xr_quat_multiply(xr_quat a, xr_quat b)
{
    return (xr_quat){
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
        a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/* (sin((1 - t) a) from + sin(t a) to) / sin a, where a is the angle between the two. q and -q are the same
 * rotation, so `to` is negated if that brings it nearer. */
xr_quat xr_quat_slerp(xr_quat from, xr_quat to, double t)
{
    const double cosine = quat_dot(from, to);
    const double angle = xr_acos(fabs(cosine));
    /* Normalising takes the place of dividing both weights by the sine of the angle. */
    const double a = angle > 0 ? xr_sin((1 - t) * angle) : 1 - t;
    const double b = (angle > 0 ? xr_sin(t * angle) : t) * (cosine < 0 ? -1 : 1);
    return xr_quat_normalize((xr_quat){a * from.x + b * to.x, a * from.y + b * to.y, a * from.z + b * to.z,
                                       a * from.w + b * to.w});
}

static xr_mat4 from_columns(xr_vec3 x, xr_vec3 y, xr_vec3 z, xr_vec3 origin)
{
    return (xr_mat4){
        {{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}, {0, 0, 0, 1}}};
}

/* Ry Rx Rz, which is Unity's order. A column vector meets the rightmost first. */
xr_mat4 xr_mat4_from_euler(xr_vec3 degrees)
{
    const xr_vec3 s = {xr_sin_degrees(degrees.x), xr_sin_degrees(degrees.y), xr_sin_degrees(degrees.z)};
    const xr_vec3 c = {xr_cos_degrees(degrees.x), xr_cos_degrees(degrees.y), xr_cos_degrees(degrees.z)};
    const xr_mat4 x = {{{1, 0, 0, 0}, {0, c.x, -s.x, 0}, {0, s.x, c.x, 0}, {0, 0, 0, 1}}};
    const xr_mat4 y = {{{c.y, 0, s.y, 0}, {0, 1, 0, 0}, {-s.y, 0, c.y, 0}, {0, 0, 0, 1}}};
    const xr_mat4 z = {{{c.z, -s.z, 0, 0}, {s.z, c.z, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}}};
    const xr_mat4 yx = xr_affine_multiply(&y, &x);
    return xr_affine_multiply(&yx, &z);
}

/* The map from v to q v q^-1, written out. The quaternion must have a length of 1. */
xr_mat4 xr_mat4_from_quat(xr_quat rotation)
{
    const double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    return (xr_mat4){{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), 0},
                      {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), 0},
                      {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), 0},
                      {0, 0, 0, 1}}};
}

xr_mat4 xr_mat4_look(xr_vec3 forward)
{
    const xr_vec3 z = xr_vec3_normalize(forward, (xr_vec3){0, 0, 1});
    const xr_vec3 x = xr_vec3_normalize(xr_vec3_cross((xr_vec3){0, 1, 0}, z), (xr_vec3){1, 0, 0});
    return from_columns(x, xr_vec3_cross(z, x), z, (xr_vec3){0, 0, 0});
}

xr_mat4 xr_mat4_trs(xr_vec3 translation, const xr_mat4 *rotation, xr_vec3 scale)
{
    return from_columns(xr_vec3_scale(xr_mat4_column(rotation, 0), scale.x),
                        xr_vec3_scale(xr_mat4_column(rotation, 1), scale.y),
                        xr_vec3_scale(xr_mat4_column(rotation, 2), scale.z), translation);
}

xr_mat4 xr_mat4_multiply(const xr_mat4 *a, const xr_mat4 *b)
{
    xr_mat4 product;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            product.m[i][j] = a->m[i][0] * b->m[0][j] + a->m[i][1] * b->m[1][j] + a->m[i][2] * b->m[2][j] +
                              a->m[i][3] * b->m[3][j];
        }
    }
    return product;
}

xr_mat4 xr_mat4_transpose(const xr_mat4 *matrix)
{
    xr_mat4 transposed;
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            transposed.m[i][j] = matrix->m[j][i];
        }
    }
    return transposed;
}

/* The determinant of what is left without one row and one column, with a sign that alternates like the
 * squares of a chessboard. A 3x3 determinant is the triple product of its rows. */
static double cofactor(const xr_mat4 *matrix, int row, int skipped_column)
{
    static const int OTHERS[4][3] = {{1, 2, 3}, {0, 2, 3}, {0, 1, 3}, {0, 1, 2}};
    const int *columns = OTHERS[skipped_column];
    xr_vec3 rows[3];
    for (int i = 0; i < 3; i++) {
        const double *kept = matrix->m[OTHERS[row][i]];
        rows[i] = (xr_vec3){kept[columns[0]], kept[columns[1]], kept[columns[2]]};
    }
    const double minor = xr_vec3_dot(rows[0], xr_vec3_cross(rows[1], rows[2]));
    return (row + skipped_column) % 2 == 0 ? minor : -minor;
}

/* Laplace's expansion along the last row. */
double xr_mat4_determinant(const xr_mat4 *matrix)
{
    double sum = 0;
    for (int j = 0; j < 4; j++) {
        sum += matrix->m[3][j] * cofactor(matrix, 3, j);
    }
    return sum;
}

static bool is_singular(double determinant)
{
    return determinant == 0 || !isfinite(determinant);
}

/* Cramer's rule: the transposed cofactors, over the determinant. */
xr_mat4 xr_mat4_inverse(const xr_mat4 *matrix)
{
    const double determinant = xr_mat4_determinant(matrix);
    xr_mat4 inverse = {0};
    if (is_singular(determinant)) {
        return inverse;
    }
    for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 4; j++) {
            inverse.m[i][j] = cofactor(matrix, j, i) / determinant;
        }
    }
    return inverse;
}

xr_vec3 xr_affine_direction(const xr_mat4 *matrix, xr_vec3 direction)
{
    const double(*m)[4] = matrix->m;
    return (xr_vec3){m[0][0] * direction.x + m[0][1] * direction.y + m[0][2] * direction.z,
                     m[1][0] * direction.x + m[1][1] * direction.y + m[1][2] * direction.z,
                     m[2][0] * direction.x + m[2][1] * direction.y + m[2][2] * direction.z};
}

xr_vec3 xr_affine_point(const xr_mat4 *matrix, xr_vec3 point)
{
    return xr_vec3_add(xr_affine_direction(matrix, point), xr_mat4_column(matrix, 3));
}

/* Starts from a box that is inside out, which the first corner replaces. */
xr_bounds xr_affine_bounds(const xr_mat4 *matrix, xr_bounds bounds)
{
    xr_bounds moved = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < 8; i++) {
        const xr_vec3 corner = xr_affine_point(matrix, xr_bounds_corner(bounds, i));
        moved = xr_bounds_union((xr_bounds){corner, corner}, moved);
    }
    return moved;
}

xr_mat4 xr_affine_multiply(const xr_mat4 *a, const xr_mat4 *b)
{
    return from_columns(
        xr_affine_direction(a, xr_mat4_column(b, 0)), xr_affine_direction(a, xr_mat4_column(b, 1)),
        xr_affine_direction(a, xr_mat4_column(b, 2)), xr_affine_point(a, xr_mat4_column(b, 3)));
}

double xr_affine_determinant(const xr_mat4 *matrix)
{
    return xr_vec3_dot(xr_mat4_column(matrix, 0),
                       xr_vec3_cross(xr_mat4_column(matrix, 1), xr_mat4_column(matrix, 2)));
}

/* The cofactors of the upper 3x3, each divided by `divisor`. Those of one column are the cross product of the
 * other two. */
static xr_mat4 affine_cofactors(const xr_mat4 *matrix, double divisor)
{
    xr_vec3 columns[3];
    for (int i = 0; i < 3; i++) {
        const xr_vec3 cross =
            xr_vec3_cross(xr_mat4_column(matrix, (i + 1) % 3), xr_mat4_column(matrix, (i + 2) % 3));
        columns[i] = (xr_vec3){cross.x / divisor, cross.y / divisor, cross.z / divisor};
    }
    return from_columns(columns[0], columns[1], columns[2], (xr_vec3){0, 0, 0});
}

/* The inverse of p -> Lp + t is p -> inverse(L) p - inverse(L) t. */
xr_mat4 xr_affine_inverse(const xr_mat4 *matrix)
{
    const double determinant = xr_affine_determinant(matrix);
    if (is_singular(determinant)) {
        return (xr_mat4){0};
    }
    const xr_mat4 cofactors = affine_cofactors(matrix, determinant);
    const xr_mat4 linear = xr_mat4_transpose(&cofactors);
    return from_columns(xr_mat4_column(&linear, 0), xr_mat4_column(&linear, 1), xr_mat4_column(&linear, 2),
                        xr_affine_direction(&linear, xr_vec3_scale(xr_mat4_column(matrix, 3), -1)));
}

/* The cofactors are the inverse transpose times the determinant. Normals are normalised afterwards, so only
 * the determinant's sign has to be divided out, and that works when it is 0 too. */
xr_mat4 xr_affine_normal_matrix(const xr_mat4 *matrix)
{
    return affine_cofactors(matrix, xr_affine_determinant(matrix) < 0 ? -1 : 1);
}

/* Unity's cameras face +z in the world, but view space is OpenGL's, so z is negated. */
xr_mat4 xr_mat4_view(const xr_mat4 *to_world)
{
    xr_mat4 view = xr_affine_inverse(to_world);
    for (int j = 0; j < 4; j++) {
        view.m[2][j] = -view.m[2][j];
    }
    return view;
}

/* w is the distance along the view, and z / w goes from -1 at the near plane to 1 at the far one. */
xr_mat4 xr_mat4_perspective(double fov, double aspect, double near_plane, double far_plane)
{
    const double n = near_plane, f = far_plane, k = 1 / xr_tan_degrees(fov / 2);
    return (xr_mat4){
        {{k / aspect, 0, 0, 0}, {0, k, 0, 0}, {0, 0, (f + n) / (n - f), 2 * f * n / (n - f)}, {0, 0, -1, 0}}};
}

xr_mat4 xr_mat4_orthographic(double half_height, double aspect, double near_plane, double far_plane)
{
    const double n = near_plane, f = far_plane, k = 1 / half_height;
    return (xr_mat4){
        {{k / aspect, 0, 0, 0}, {0, k, 0, 0}, {0, 0, 2 / (n - f), (f + n) / (n - f)}, {0, 0, 0, 1}}};
}

/* z becomes (w - z) / 2, which takes -w to w and w to 0. */
xr_mat4 xr_mat4_reverse_z(const xr_mat4 *projection)
{
    xr_mat4 reversed = *projection;
    for (int j = 0; j < 4; j++) {
        reversed.m[2][j] = (projection->m[3][j] - projection->m[2][j]) / 2;
    }
    return reversed;
}
