/* Writes the instructions that read a texture. Every kind is sampled as layers of 2D: a cube picks a face,
 * and a 3D texture mixes two slices. */
#define BUILDER builder
#include "core/program/formula.h"

static xr_texture_access access_of(const xr_sample_request *request)
{
    const uint32_t sampler =
        1 + XR_WRAP_COUNT * (uint32_t)request->sampler.filter + (uint32_t)request->sampler.wrap;
    return (xr_texture_access){.slot = (uint8_t)request->texture,
                               .sampler = (uint8_t)(request->overrides_sampler ? sampler : 0),
                               .automatic = request->choice == XR_LEVEL_AUTOMATIC};
}

static xr_value level_from_gradients(xr_builder *builder, const xr_sample_request *request)
{
    const xr_value *ddx = request->ddx;
    const xr_value *ddy = request->ddy;
    const uint32_t detail = xr_access_pack(access_of(request));
    return xr_append(builder, (xr_instruction){XR_OP_TEXTURE_LOD, detail, {ddx[0], ddx[1], ddy[0], ddy[1]}});
}

/* Fills in the gradients that an automatic level comes from. */
static xr_sample_request with_gradients(xr_builder *builder, const xr_sample_request *request)
{
    xr_sample_request filled = *request;
    for (int axis = 0; axis < 3 && request->choice == XR_LEVEL_AUTOMATIC; axis++) {
        filled.ddx[axis] = OP1(DDX, request->coordinates[axis]);
        filled.ddy[axis] = OP1(DDY, request->coordinates[axis]);
    }
    return filled;
}

static void sample_layer(xr_builder *builder, const xr_sample_request *request, xr_value layer,
                         xr_value color[4])
{
    const xr_value level =
        request->choice == XR_LEVEL_GRADIENTS ? level_from_gradients(builder, request) : request->level;
    const xr_value *at = request->coordinates;
    const uint32_t detail = xr_access_pack(access_of(request));
    const xr_value sample =
        xr_append(builder, (xr_instruction){XR_OP_SAMPLE, detail, {at[0], at[1], level, layer}});
    for (uint32_t channel = 0; channel < 4; channel++) {
        color[channel] = xr_append(builder, (xr_instruction){XR_OP_CHANNEL, channel, {sample}});
    }
}

/* Applies the wrap mode to the number of a slice. The mode is not known until the draw, so all three are
 * worked out. Mirroring repeats after twice the count, and runs backwards in the second half. Clamping is
 * left to the SAMPLE, which keeps any layer within the texture. */
static xr_value wrap_slice(xr_builder *builder, xr_value slice, xr_value count, xr_value wrap)
{
    const xr_value mirrors = OP2(EQUAL, wrap, NUMBER(XRAST_WRAP_MIRROR));
    const xr_value period = SELECT(mirrors, OP2(ADD, count, count), count);
    const xr_value periods = OP1(FLOOR, OP2(DIV, slice, period));
    const xr_value within = OP2(SUB, slice, OP2(MUL, periods, period));
    const xr_value from_end = OP2(SUB, OP2(SUB, period, NUMBER(1)), within);
    const xr_value wrapped = SELECT(mirrors, OP2(MIN, within, from_end), within);
    return SELECT(OP2(EQUAL, wrap, NUMBER(XRAST_WRAP_CLAMP)), slice, wrapped);
}

static xr_value sampler_setting(xr_builder *builder, const xr_sample_request *request,
                                xr_texture_measure which)
{
    xr_texture_access access = access_of(request);
    access.measure = (uint8_t)which;
    return xr_append(builder, (xr_instruction){.op = XR_OP_TEXTURE_SIZE, .detail = xr_access_pack(access)});
}

/* Mixes the two slices whose centres lie on either side of w. A point filter takes all from the first. */
static void sample_volume(xr_builder *builder, const xr_sample_request *request, xr_value color[4])
{
    const xr_value count = xr_texture_size(builder, request->texture, XR_TEXTURE_LAYERS);
    const xr_value wrap = sampler_setting(builder, request, XR_TEXTURE_WRAP);
    const xr_value filter = sampler_setting(builder, request, XR_TEXTURE_FILTER);
    const xr_value is_point = OP2(EQUAL, filter, NUMBER(XRAST_FILTER_POINT));
    const xr_value depth = OP2(MUL, request->coordinates[2], count);
    const xr_value from_centre = OP2(SUB, depth, NUMBER(0.5F));
    const xr_value position = SELECT(is_point, OP1(FLOOR, depth), from_centre);
    const xr_value slice = OP1(FLOOR, position);
    const xr_value share = OP2(SUB, position, slice);

    xr_value next[4];
    sample_layer(builder, request, wrap_slice(builder, slice, count, wrap), color);
    sample_layer(builder, request, wrap_slice(builder, OP2(ADD, slice, NUMBER(1)), count, wrap), next);
    for (int channel = 0; channel < 4; channel++) {
        const xr_value change = OP2(SUB, next[channel], color[channel]);
        color[channel] = OP2(ADD, color[channel], OP2(MUL, share, change));
    }
}

/* Masks: which axis a direction mostly follows (x if neither), and whether it goes the negative way. */
typedef struct cube_face {
    xr_value along_y, along_z, negative;
} cube_face;

static xr_value by_axis(xr_builder *builder, const cube_face *face, xr_value x, xr_value y, xr_value z)
{
    return SELECT(face->along_z, z, SELECT(face->along_y, y, x));
}

/* A direction points at the face of its longest component. In a tie, z wins over y, and y over x. */
static cube_face face_of(xr_builder *builder, const xr_value direction[3])
{
    xr_value size[3];
    for (int axis = 0; axis < 3; axis++) {
        size[axis] = OP1(ABS, direction[axis]);
    }
    cube_face face = {.along_y = OP2(LESS_EQUAL, size[0], size[1])};
    face.along_z = OP2(LESS_EQUAL, OP2(MAX, size[0], size[1]), size[2]);
    const xr_value major = by_axis(builder, &face, direction[0], direction[1], direction[2]);
    face.negative = OP2(LESS, major, XR_ZERO);
    return face;
}

static xr_value flip_if_negative(xr_builder *builder, const cube_face *face, xr_value value)
{
    return SELECT(face->negative, OP1(NEG, value), value);
}

/* A vector as (right, up, forward) for one who looks at the face from inside the cube. */
static void seen_from_inside(xr_builder *builder, const cube_face *face, const xr_value v[3],
                             xr_value seen[3])
{
    const xr_value turned_x = flip_if_negative(builder, face, v[0]);
    const xr_value turned_back = flip_if_negative(builder, face, OP1(NEG, v[2]));
    seen[0] = by_axis(builder, face, turned_back, v[0], turned_x);
    seen[1] = by_axis(builder, face, v[1], turned_back, v[1]);
    seen[2] = flip_if_negative(builder, face, by_axis(builder, face, v[0], v[1], v[2]));
}

/* Turns a gradient of the direction into one of u and v, by the quotient rule:
 *
 *     d(right / forward) = (d right - right * d forward / forward) / forward
 *
 * This uses the lane's own face. Differences of u and v would jump where a quad lies across two faces. */
static void gradient_on_face(xr_builder *builder, const cube_face *face, const xr_value seen[3],
                             xr_value scale, xr_value gradient[3])
{
    xr_value change[3];
    seen_from_inside(builder, face, gradient, change);
    const xr_value shrinking = OP2(DIV, change[2], seen[2]);
    for (int i = 0; i < 2; i++) {
        const xr_value lost = OP2(MUL, seen[i], shrinking);
        gradient[i] = OP2(MUL, OP2(SUB, change[i], lost), scale);
    }
}

/* The same request for the 2D picture on the face, with its mip level worked out. */
static xr_sample_request on_face(xr_builder *builder, const xr_sample_request *request, const cube_face *face)
{
    xr_value seen[3];
    seen_from_inside(builder, face, request->coordinates, seen);
    /* u = right / forward / 2 + 1/2, and v likewise from up. */
    const xr_value scale = OP2(DIV, NUMBER(0.5F), seen[2]);

    xr_sample_request flat = with_gradients(builder, request);
    for (int i = 0; i < 2; i++) {
        flat.coordinates[i] = OP2(ADD, OP2(MUL, seen[i], scale), NUMBER(0.5F));
    }
    if (request->choice != XR_LEVEL_EXPLICIT) {
        gradient_on_face(builder, face, seen, scale, flat.ddx);
        gradient_on_face(builder, face, seen, scale, flat.ddy);
        const xr_value bias = request->choice == XR_LEVEL_AUTOMATIC ? request->level : XR_ZERO;
        flat.choice = XR_LEVEL_EXPLICIT;
        flat.level = OP2(ADD, level_from_gradients(builder, &flat), bias);
    }
    return flat;
}

static void sample_cube(xr_builder *builder, const xr_sample_request *request, xr_value color[4])
{
    const cube_face face = face_of(builder, request->coordinates);
    const xr_sample_request flat = on_face(builder, request, &face);
    /* The layers are in the order +X, -X, +Y, -Y, +Z, -Z. */
    const xr_value four = NUMBER(4);
    const xr_value two = NUMBER(2);
    const xr_value positive = by_axis(builder, &face, XR_ZERO, two, four);
    const xr_value negative = OP2(ADD, positive, NUMBER(1));
    sample_layer(builder, &flat, SELECT(face.negative, negative, positive), color);
}

void xr_sample(xr_builder *builder, const xr_sample_request *request, xr_value color[4])
{
    switch (builder->texture_kinds[request->texture]) {
    case XRAST_UNIFORM_TEXTURE_CUBE: sample_cube(builder, request, color); break;
    case XRAST_UNIFORM_TEXTURE_3D: sample_volume(builder, request, color); break;
    case XRAST_UNIFORM_TEXTURE_2D_ARRAY:
        sample_layer(builder, request, request->coordinates[2], color);
        break;
    default: sample_layer(builder, request, XR_ZERO, color); break;
    }
}

xr_value xr_mip_level(xr_builder *builder, const xr_sample_request *request)
{
    if (builder->texture_kinds[request->texture] == XRAST_UNIFORM_TEXTURE_CUBE) {
        const cube_face face = face_of(builder, request->coordinates);
        return on_face(builder, request, &face).level;
    }
    const xr_sample_request filled = with_gradients(builder, request);
    return level_from_gradients(builder, &filled);
}
