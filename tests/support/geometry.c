#include "support/geometry.h"

#include <string.h>

const float *corner_values(const xrast_mesh_desc *desc, xrast_attribute attribute, size_t corner)
{
    const xrast_attribute_data *data = &desc->attributes[attribute];
    if (!data->values || corner >= 3 * desc->triangle_count) {
        ck_abort_msg("the mesh has no attribute %d at corner %zu", attribute, corner);
    }
    return data->values + data->components * (desc->indices ? desc->indices[corner] : corner);
}

xr_vec3 corner_vector(const xrast_mesh_desc *desc, xrast_attribute attribute, size_t corner)
{
    const float *values = corner_values(desc, attribute, corner);
    return (xr_vec3){values[0], values[1], desc->attributes[attribute].components > 2 ? values[2] : 0};
}

xr_vec3 corner_position(const xrast_mesh_desc *desc, size_t corner)
{
    return corner_vector(desc, XRAST_ATTRIBUTE_POSITION, corner);
}

xr_vec3 corner_normal(const xrast_mesh_desc *desc, size_t corner)
{
    return corner_vector(desc, XRAST_ATTRIBUTE_NORMAL, corner);
}

xr_vec3 corner_uv(const xrast_mesh_desc *desc, size_t corner)
{
    return corner_vector(desc, XRAST_ATTRIBUTE_TEXCOORD0, corner);
}

xr_vec3 triangle_area(const xrast_mesh_desc *desc, size_t triangle)
{
    const xr_vec3 first = corner_position(desc, 3 * triangle);
    return xr_vec3_scale(xr_vec3_cross(xr_vec3_subtract(corner_position(desc, 3 * triangle + 1), first),
                                       xr_vec3_subtract(corner_position(desc, 3 * triangle + 2), first)),
                         0.5);
}

const xr_model *model_from_text(xr_task *task, const char *path, const char *text)
{
    return xr_model_parse(task, xr_source_from_text(task, path, text, strlen(text)), NULL, NULL);
}
