/* Writes the instructions that read a texture. Every kind is sampled as layers of 2D: a cube picks a face,
 * and a 3D texture mixes two slices. */
#include "core/program/builder_state.h"

static xr_texture_access access_of(const xr_builder *builder, const xr_sample_request *request)
{
    const uint32_t sampler =
        1 + XR_WRAP_COUNT * (uint32_t)request->sampler.filter + (uint32_t)request->sampler.wrap;
    return (xr_texture_access){.slot = (uint8_t)builder->uniforms.items[request->texture]->listed.slot,
                               .sampler = (uint8_t)(request->overrides_sampler ? sampler : 0),
                               .automatic = request->choice == XR_LEVEL_AUTOMATIC};
}

static xr_value level_from_gradients(xr_builder *builder, const xr_sample_request *request)
{
    const xr_value *ddx = request->ddx;
    const xr_value *ddy = request->ddy;
    const uint32_t detail = xr_access_pack(access_of(builder, request));
    return xr_append(builder, (xr_instruction){XR_OP_TEXTURE_LOD, detail, {ddx[0], ddx[1], ddy[0], ddy[1]}});
}

/* Fills in the gradients that an automatic level comes from. */
static xr_sample_request with_gradients(xr_builder *builder, const xr_sample_request *request)
{
    xr_sample_request filled = *request;
    for (int axis = 0; axis < 3 && request->choice == XR_LEVEL_AUTOMATIC; axis++) {
        filled.ddx[axis] = xr_emit1(builder, XR_OP_DDX, request->coordinates[axis]);
        filled.ddy[axis] = xr_emit1(builder, XR_OP_DDY, request->coordinates[axis]);
    }
    return filled;
}

static void sample_layer(xr_builder *builder, const xr_sample_request *request, xr_value layer,
                         xr_value color[4])
{
    const xr_value level =
        request->choice == XR_LEVEL_GRADIENTS ? level_from_gradients(builder, request) : request->level;
    const xr_value *at = request->coordinates;
    const uint32_t detail = xr_access_pack(access_of(builder, request));
    const xr_value sample =
        xr_append(builder, (xr_instruction){XR_OP_SAMPLE, detail, {at[0], at[1], level, layer}});
    for (uint32_t channel = 0; channel < 4; channel++) {
        color[channel] = xr_append(builder, (xr_instruction){XR_OP_CHANNEL, channel, {sample}});
    }
}

static xr_value with_number(xr_builder *builder, xr_op op, xr_value a, float number)
{
    return xr_emit2(builder, op, a, xr_constant(builder, number));
}

/* Applies the wrap mode to the number of a slice. */
static xr_value wrap_slice(xr_builder *builder, xr_value slice, xr_value count, xr_value wrap)
{
    const xr_value mirrors = with_number(builder, XR_OP_EQUAL, wrap, XRAST_WRAP_MIRROR);
    const xr_value period = xr_select(builder, mirrors, xr_emit2(builder, XR_OP_ADD, count, count), count);
    const xr_value periods = xr_emit1(builder, XR_OP_FLOOR, xr_emit2(builder, XR_OP_DIV, slice, period));
    const xr_value within =
        xr_emit2(builder, XR_OP_SUB, slice, xr_emit2(builder, XR_OP_MUL, periods, period));
    const xr_value from_end =
        xr_emit2(builder, XR_OP_SUB, with_number(builder, XR_OP_SUB, period, 1), within);
    const xr_value wrapped =
        xr_select(builder, mirrors, xr_emit2(builder, XR_OP_MIN, within, from_end), within);
    return xr_select(builder, with_number(builder, XR_OP_EQUAL, wrap, XRAST_WRAP_CLAMP), slice, wrapped);
}

static xr_value sampler_setting(xr_builder *builder, const xr_sample_request *request,
                                xr_texture_measure which)
{
    xr_texture_access access = access_of(builder, request);
    access.measure = (uint8_t)which;
    return xr_append(builder, (xr_instruction){.op = XR_OP_TEXTURE_SIZE, .detail = xr_access_pack(access)});
}

static void sample_volume(xr_builder *builder, const xr_sample_request *request, xr_value color[4])
{
    const xr_value count = xr_texture_size(builder, request->texture, XR_TEXTURE_LAYERS);
    const xr_value wrap = sampler_setting(builder, request, XR_TEXTURE_WRAP);
    const xr_value filter = sampler_setting(builder, request, XR_TEXTURE_FILTER);
    const xr_value is_point = with_number(builder, XR_OP_EQUAL, filter, XRAST_FILTER_POINT);
    const xr_value depth = xr_emit2(builder, XR_OP_MUL, request->coordinates[2], count);
    const xr_value from_centre = with_number(builder, XR_OP_SUB, depth, 0.5F);
    const xr_value position =
        xr_select(builder, is_point, xr_emit1(builder, XR_OP_FLOOR, depth), from_centre);
    const xr_value slice = xr_emit1(builder, XR_OP_FLOOR, position);
    const xr_value share = xr_emit2(builder, XR_OP_SUB, position, slice);

    xr_value next[4];
    sample_layer(builder, request, wrap_slice(builder, slice, count, wrap), color);
    sample_layer(builder, request,
                 wrap_slice(builder, with_number(builder, XR_OP_ADD, slice, 1), count, wrap), next);
    for (int channel = 0; channel < 4; channel++) {
        const xr_value change = xr_emit2(builder, XR_OP_SUB, next[channel], color[channel]);
        color[channel] =
            xr_emit2(builder, XR_OP_ADD, color[channel], xr_emit2(builder, XR_OP_MUL, share, change));
    }
}

/* Masks: which axis a direction mostly follows (x if neither), and whether it goes the negative way. */
typedef struct cube_face {
    xr_value along_y, along_z, negative;
} cube_face;

static xr_value by_axis(xr_builder *builder, const cube_face *face, xr_value x, xr_value y, xr_value z)
{
    return xr_select(builder, face->along_z, z, xr_select(builder, face->along_y, y, x));
}

static cube_face face_of(xr_builder *builder, const xr_value direction[3])
{
    xr_value size[3];
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = xr_emit1(builder, XR_OP_ABS, direction[axis]);
    }
    cube_face face = {.along_y = xr_emit2(builder, XR_OP_LESS_EQUAL, size[0], size[1])};
    face.along_z =
        xr_emit2(builder, XR_OP_LESS_EQUAL, xr_emit2(builder, XR_OP_MAX, size[0], size[1]), size[2]);
    const xr_value major = by_axis(builder, &face, direction[0], direction[1], direction[2]);
    face.negative = with_number(builder, XR_OP_LESS, major, 0);
    return face;
}

static xr_value flip_if_negative(xr_builder *builder, const cube_face *face, xr_value value)
{
    return xr_select(builder, face->negative, xr_emit1(builder, XR_OP_NEG, value), value);
}

/* A vector as (right, up, forward) for one who looks at the face from inside the cube. */
static void seen_from_inside(xr_builder *builder, const cube_face *face, const xr_value v[3],
                             xr_value seen[3])
{
    const xr_value turned_x = flip_if_negative(builder, face, v[0]);
    const xr_value turned_back = flip_if_negative(builder, face, xr_emit1(builder, XR_OP_NEG, v[2]));
    seen[0] = by_axis(builder, face, turned_back, v[0], turned_x);
    seen[1] = by_axis(builder, face, v[1], turned_back, v[1]);
    seen[2] = flip_if_negative(builder, face, by_axis(builder, face, v[0], v[1], v[2]));
}

/* The quotient rule, on the lane's own face: its neighbours in the quad may be on others. */
static void gradient_on_face(xr_builder *builder, const cube_face *face, const xr_value seen[3],
                             xr_value scale, xr_value gradient[3])
{
    xr_value change[3];
    seen_from_inside(builder, face, gradient, change);
    const xr_value shrinking = xr_emit2(builder, XR_OP_DIV, change[2], seen[2]);
    for (int i = 0; i < 2; i++) {
        const xr_value lost = xr_emit2(builder, XR_OP_MUL, seen[i], shrinking);
        gradient[i] = xr_emit2(builder, XR_OP_MUL, xr_emit2(builder, XR_OP_SUB, change[i], lost), scale);
    }
}

/* The same request for the 2D picture on the face, with its mip level worked out. */
static xr_sample_request on_face(xr_builder *builder, const xr_sample_request *request, const cube_face *face)
{
    xr_value seen[3];
    seen_from_inside(builder, face, request->coordinates, seen);
    const xr_value scale = xr_emit2(builder, XR_OP_DIV, xr_constant(builder, 0.5F), seen[2]);

    xr_sample_request flat = with_gradients(builder, request);
    for (int i = 0; i < 2; i++) {
        flat.coordinates[i] =
            with_number(builder, XR_OP_ADD, xr_emit2(builder, XR_OP_MUL, seen[i], scale), 0.5F);
    }
    if (request->choice != XR_LEVEL_EXPLICIT) {
        gradient_on_face(builder, face, seen, scale, flat.ddx);
        gradient_on_face(builder, face, seen, scale, flat.ddy);
        const xr_value bias =
            request->choice == XR_LEVEL_AUTOMATIC ? request->level : xr_constant(builder, 0);
        flat.choice = XR_LEVEL_EXPLICIT;
        flat.level = xr_emit2(builder, XR_OP_ADD, level_from_gradients(builder, &flat), bias);
    }
    return flat;
}

static void sample_cube(xr_builder *builder, const xr_sample_request *request, xr_value color[4])
{
    const cube_face face = face_of(builder, request->coordinates);
    const xr_sample_request flat = on_face(builder, request, &face);
    const xr_value four = xr_constant(builder, 4);
    const xr_value two = xr_constant(builder, 2);
    const xr_value positive = by_axis(builder, &face, xr_constant(builder, 0), two, four);
    const xr_value negative = with_number(builder, XR_OP_ADD, positive, 1);
    sample_layer(builder, &flat, xr_select(builder, face.negative, negative, positive), color);
}

void xr_sample(xr_builder *builder, const xr_sample_request *request, xr_value color[4])
{
    switch (builder->uniforms.items[request->texture]->listed.uniform.kind) {
    case XRAST_UNIFORM_TEXTURE_CUBE: sample_cube(builder, request, color); break;
    case XRAST_UNIFORM_TEXTURE_3D: sample_volume(builder, request, color); break;
    case XRAST_UNIFORM_TEXTURE_2D_ARRAY:
        sample_layer(builder, request, request->coordinates[2], color);
        break;
    default: sample_layer(builder, request, xr_constant(builder, 0), color); break;
    }
}

xr_value xr_mip_level(xr_builder *builder, const xr_sample_request *request)
{
    if (builder->uniforms.items[request->texture]->listed.uniform.kind == XRAST_UNIFORM_TEXTURE_CUBE) {
        const cube_face face = face_of(builder, request->coordinates);
        return on_face(builder, request, &face).level;
    }
    const xr_sample_request filled = with_gradients(builder, request);
    return level_from_gradients(builder, &filled);
}
