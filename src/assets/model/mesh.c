/* What can be worked out from a mesh: its bounds and its tangents. */
#include <math.h>
#include <string.h>

#include "assets/model/reader.h"
#include "base/trig.h"

/* The directions in which u and v grow. */
typedef struct uv_axes {
    xr_vec3 tangent, bitangent;
} uv_axes;

void *xr_gather(xr_task *task, const void *items, size_t size, const uint32_t *indices, size_t count)
{
    uint8_t *picked = xr_alloc(task, count, size);
    for (size_t i = 0; i < count; i++) {
        memcpy(picked + i * size, (const uint8_t *)items + indices[i] * size, size);
    }
    return picked;
}

/* Missing components are 0, as is all of a missing attribute. */
static xr_vec3 attribute_at(const xrast_mesh_desc *desc, xrast_attribute attribute, size_t vertex)
{
    const xrast_attribute_data *data = &desc->attributes[attribute];
    if (!data->values) {
        return (xr_vec3){0, 0, 0};
    }
    const float *values = data->values + vertex * data->components;
    return (xr_vec3){values[0], data->components > 1 ? values[1] : 0, data->components > 2 ? values[2] : 0};
}

static size_t vertex_at(const xrast_mesh_desc *desc, size_t triangle, size_t corner)
{
    const size_t index = 3 * triangle + corner % 3;
    return desc->indices ? desc->indices[index] : index;
}

static xr_vec3 edge(const xrast_mesh_desc *desc, xrast_attribute attribute, size_t triangle, size_t from,
                    size_t to)
{
    return xr_vec3_subtract(attribute_at(desc, attribute, vertex_at(desc, triangle, to)),
                            attribute_at(desc, attribute, vertex_at(desc, triangle, from)));
}

static bool is_finite(xr_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

xr_bounds xr_mesh_bounds(const xrast_mesh_desc *desc)
{
    xr_bounds bounds = {0};
    bool empty = true;
    for (size_t i = 0; i < desc->vertex_count; i++) {
        const xr_vec3 point = attribute_at(desc, XRAST_ATTRIBUTE_POSITION, i);
        if (is_finite(point)) {
            bounds = empty ? (xr_bounds){point, point} : xr_bounds_union(bounds, (xr_bounds){point, point});
            empty = false;
        }
    }
    return bounds;
}

/* An empty submesh has bounds of zeros, which must not pull the model's to the origin. */
xr_model *xr_model_of(xr_task *task, const xr_submesh *submeshes, size_t count)
{
    xr_model model = {.submeshes = submeshes, .submesh_count = count};
    bool empty = true;
    for (size_t i = 0; i < count; i++) {
        if (submeshes[i].desc.vertex_count > 0) {
            const xr_bounds bounds = xr_mesh_bounds(&submeshes[i].desc);
            model.bounds = empty ? bounds : xr_bounds_union(model.bounds, bounds);
            empty = false;
        }
    }
    return xr_copy(task, &model, sizeof model);
}

/* For a mesh that has none: the mean of each vertex's triangles, weighted by area. */
static const float *mean_normals(xr_task *task, const xrast_mesh_desc *desc)
{
    xr_vec3 *sums = XR_NEW_ARRAY(task, xr_vec3, desc->vertex_count);
    for (size_t i = 0; i < desc->triangle_count; i++) {
        const xr_vec3 normal = xr_vec3_cross(edge(desc, XRAST_ATTRIBUTE_POSITION, i, 0, 1),
                                             edge(desc, XRAST_ATTRIBUTE_POSITION, i, 0, 2));
        for (size_t corner = 0; corner < 3 && is_finite(normal); corner++) {
            xr_vec3 *sum = &sums[vertex_at(desc, i, corner)];
            *sum = xr_vec3_add(*sum, normal);
        }
    }
    float *normals = XR_NEW_ARRAY(task, float, 3 * desc->vertex_count);
    for (size_t i = 0; i < desc->vertex_count; i++) {
        xr_vec3_store(normals + 3 * i, xr_vec3_normalize(sums[i], XR_DEFAULT_NORMAL));
    }
    return normals;
}

static xr_vec3 unit_or_zero(xr_vec3 v)
{
    return xr_vec3_normalize(v, (xr_vec3){0, 0, 0});
}

/* Solves edge = du * tangent + dv * bitangent for two edges, by Cramer's rule. The results are normalised, so
 * only the sign of the determinant matters. If the UVs have no area, both are zero. */
static uv_axes triangle_axes(const xrast_mesh_desc *desc, size_t triangle)
{
    const xr_vec3 a = edge(desc, XRAST_ATTRIBUTE_POSITION, triangle, 0, 1);
    const xr_vec3 b = edge(desc, XRAST_ATTRIBUTE_POSITION, triangle, 0, 2);
    const xr_vec3 uv_a = edge(desc, XRAST_ATTRIBUTE_TEXCOORD0, triangle, 0, 1);
    const xr_vec3 uv_b = edge(desc, XRAST_ATTRIBUTE_TEXCOORD0, triangle, 0, 2);
    const double determinant = uv_a.x * uv_b.y - uv_b.x * uv_a.y;
    const double sign = (determinant > 0) - (determinant < 0);
    return (uv_axes){
        unit_or_zero(xr_vec3_subtract(xr_vec3_scale(a, sign * uv_b.y), xr_vec3_scale(b, sign * uv_a.y))),
        unit_or_zero(xr_vec3_subtract(xr_vec3_scale(b, sign * uv_a.x), xr_vec3_scale(a, sign * uv_b.x)))};
}

/* Weighting by the corner's angle, as MikkTSpace does, makes the sum independent of how faces were split. */
static void add_triangle_axes(const xrast_mesh_desc *desc, size_t triangle, uv_axes *sums)
{
    const uv_axes axes = triangle_axes(desc, triangle);
    for (size_t corner = 0; corner < 3; corner++) {
        const xr_vec3 a = unit_or_zero(edge(desc, XRAST_ATTRIBUTE_POSITION, triangle, corner, corner + 1));
        const xr_vec3 b = unit_or_zero(edge(desc, XRAST_ATTRIBUTE_POSITION, triangle, corner, corner + 2));
        const double angle = xr_acos(xr_vec3_dot(a, b));
        uv_axes *sum = &sums[vertex_at(desc, triangle, corner)];
        sum->tangent = xr_vec3_add(sum->tangent, xr_vec3_scale(axes.tangent, angle));
        sum->bitangent = xr_vec3_add(sum->bitangent, xr_vec3_scale(axes.bitangent, angle));
    }
}

static xr_vec3 perpendicular_part(xr_vec3 v, xr_vec3 normal)
{
    return xr_vec3_subtract(v, xr_vec3_scale(normal, xr_vec3_dot(v, normal)));
}

/* Where the UVs give no direction, any that lies in the surface will do. w is -1 where they are mirrored. */
static void store_tangent(float *out, uv_axes sum, xr_vec3 normal)
{
    const xr_vec3 axis = fabs(normal.x) < 0.9 ? (xr_vec3){1, 0, 0} : (xr_vec3){0, 0, 1};
    const xr_vec3 tangent = xr_vec3_normalize(perpendicular_part(sum.tangent, normal),
                                              unit_or_zero(perpendicular_part(axis, normal)));
    xr_vec3_store(out, tangent);
    out[3] = xr_vec3_dot(xr_vec3_cross(normal, tangent), sum.bitangent) < 0 ? -1 : 1;
}

/* Each vertex sums the directions of u and v over its triangles. The tangent is the first of those, made
 * perpendicular to the normal. */
xrast_mesh_desc xr_mesh_with_tangents(xr_task *task, const xrast_mesh_desc *desc)
{
    xrast_mesh_desc result = *desc;
    if (desc->attributes[XRAST_ATTRIBUTE_TANGENT].values ||
        !desc->attributes[XRAST_ATTRIBUTE_TEXCOORD0].values) {
        return result;
    }
    xr_task scratch = xr_task_scratch(task);
    xrast_mesh_desc shaded = *desc;
    if (!desc->attributes[XRAST_ATTRIBUTE_NORMAL].values) {
        shaded.attributes[XRAST_ATTRIBUTE_NORMAL] = (xrast_attribute_data){mean_normals(&scratch, desc), 3};
    }
    uv_axes *sums = XR_NEW_ARRAY(&scratch, uv_axes, desc->vertex_count);
    for (size_t i = 0; i < desc->triangle_count; i++) {
        add_triangle_axes(desc, i, sums);
    }
    float *tangents = XR_NEW_ARRAY(task, float, 4 * desc->vertex_count);
    for (size_t i = 0; i < desc->vertex_count; i++) {
        store_tangent(tangents + 4 * i, sums[i],
                      unit_or_zero(attribute_at(&shaded, XRAST_ATTRIBUTE_NORMAL, i)));
    }
    xr_arena_destroy(scratch.arena);
    result.attributes[XRAST_ATTRIBUTE_TANGENT] = (xrast_attribute_data){tangents, 4};
    return result;
}
