/* Every way to read a texture, in terms of the builder's one sample operation. */
#include "core/simd/scalar.h"
#include "hlsl/lower/lower.h"

#define BUILDER lowering->builder
#include "core/program/formula.h"

/* The texture or sampler that the expression gives. Each lane must get the same, so its handle must be
 * constant. */
static const xr_resource *lower_resource(xr_lowering *lowering, const xr_node *node)
{
    uint32_t handle;
    if (!xr_is_constant(lowering->builder, xr_lower_expression(lowering, node)[0], &handle)) {
        xr_hlsl_fail(
            lowering->unit, node->token, "not-constant",
            "a texture or sampler cannot be chosen at run time; sample each, and choose among the colours. "
            "Nor is one supported in a struct that a loop writes whole, as through inout; pass it on its "
            "own");
    }
    if (handle == 0) {
        xr_hlsl_fail(lowering->unit, node->token, "not-constant",
                     "this texture or sampler has not been assigned");
    }
    return &lowering->resources.items[handle - 1];
}

static uint32_t lower_texture(xr_lowering *lowering, const xr_node *node, xrast_uniform_kind kind)
{
    const xr_resource *resource = lower_resource(lowering, node);
    return xr_declare_texture(lowering->builder, resource->name, kind, resource->place);
}

/* Unity's inline samplers are set by their names. One that holds both a filter and a wrap mode, such as
 * sampler_point_clamp, has those settings. A mode may be for one axis, as in sampler_linear_clampU_repeatV.
 * Any other name, such as sampler_MainTex, stands for the texture's own. */
static void choose_sampler(xr_task *task, const char *given_name, xr_sample_request *request)
{
    static const char *const modes[] = {"repeat", "clamp", "mirror"}; /* by xrast_wrap */
    const char *name = xr_lower_case(task, given_name);
    xrast_wrap u = XRAST_WRAP_REPEAT, v = XRAST_WRAP_REPEAT;
    bool has_mode = false;
    for (const char *at = name; *at; at++) {
        for (size_t mode = 0; mode < XR_COUNT(modes); mode++) {
            if (xr_starts_with(at, modes[mode])) {
                const char axis = at[strlen(modes[mode])];
                u = axis == 'v' || axis == 'w' ? u : (xrast_wrap)mode;
                v = axis == 'u' || axis == 'w' ? v : (xrast_wrap)mode;
                has_mode = true;
            }
        }
    }
    request->overrides_sampler = has_mode && (strstr(name, "point") || strstr(name, "linear"));
    request->sampler.filter = strstr(name, "point")       ? XRAST_FILTER_POINT
                              : strstr(name, "trilinear") ? XRAST_FILTER_TRILINEAR
                                                          : XRAST_FILTER_BILINEAR;
    request->sampler.wrap = xrast_wrap_axes(u, v);
}

/* In texels: each level halves the size, rounding down, to no less than 1. The third axis counts layers or
 * slices, and a texture keeps all of those at each level. */
static xr_value size_at_level(xr_lowering *lowering, uint32_t texture, uint32_t axis, xr_value level)
{
    xr_value size =
        xr_texture_size(lowering->builder, texture, (xr_texture_measure)(XR_TEXTURE_WIDTH + axis));
    if (axis == 2 || level == XR_ZERO) {
        return size;
    }
    xr_value whole = OP1(FLOAT_TO_UINT, size);
    whole = OP2(UINT_SHIFT_RIGHT, whole, OP1(FLOAT_TO_UINT, level));
    return OP2(MAX, OP1(UINT_TO_FLOAT, whole), NUMBER(1));
}

static xr_value texel_centre(xr_lowering *lowering, xr_value texel, xr_value size)
{
    return OP2(DIV, OP2(ADD, texel, NUMBER(0.5f)), size);
}

/* Direct3D keeps each offset in four signed bits. Only a gather's may be larger. */
static void check_offset(xr_lowering *lowering, const xr_node *operand, xr_value offset)
{
    uint32_t bits;
    if (xr_is_constant(lowering->builder, offset, &bits) &&
        (xr_float_of(bits) < -8 || xr_float_of(bits) > 7)) {
        xr_hlsl_fail(lowering->unit, operand->token, "bad-offset", "a texel offset must be from -8 to 7");
    }
}

/* An offset counts texels, so it is divided by the size; but a load's coordinates count texels too. The size
 * is that of level 0, unless the shader gives the level. */
static void add_offset(xr_lowering *lowering, const xr_sample_form *form, const xr_node *operand,
                       xr_sample_request *request)
{
    const xr_value *offset = operand ? xr_lower_expression(lowering, operand) : NULL;
    xr_value level = request->choice == XR_LEVEL_EXPLICIT ? request->level : XR_ZERO;
    for (uint32_t axis = 0; operand && axis < form->axes; axis++) {
        if (form->style != XR_STYLE_GATHER) {
            check_offset(lowering, operand, offset[axis]);
        }
        xr_value step = form->style == XR_STYLE_LOAD
                            ? offset[axis]
                            : OP2(DIV, offset[axis], size_at_level(lowering, request->texture, axis, level));
        request->coordinates[axis] = OP2(ADD, request->coordinates[axis], step);
    }
}

/* A load is a point sample at the texel's centre. Its coordinates count texels. As in Direct3D, a texel or a
 * level that the texture lacks reads as zero. */
static void load_texel(xr_lowering *lowering, const xr_sample_form *form, xr_sample_request request,
                       xr_value *color)
{
    xr_value levels = xr_texture_size(lowering->builder, request.texture, XR_TEXTURE_LEVELS);
    xr_value inside = OP2(AND, OP2(LESS_EQUAL, XR_ZERO, request.level), OP2(LESS, request.level, levels));
    for (uint32_t axis = 0; axis < form->coordinates; axis++) {
        xr_value texel = request.coordinates[axis];
        xr_value size = size_at_level(lowering, request.texture, axis, request.level);
        inside = OP2(AND, inside, OP2(LESS_EQUAL, XR_ZERO, texel));
        inside = OP2(AND, inside, OP2(LESS, texel, size));
        request.coordinates[axis] = axis < form->axes ? texel_centre(lowering, texel, size) : texel;
    }
    request.overrides_sampler = true;
    request.sampler = (xrast_sampler){XRAST_FILTER_POINT, XRAST_WRAP_CLAMP};
    xr_sample(lowering->builder, &request, color);
    for (size_t i = 0; i < 4; i++) {
        color[i] = SELECT(inside, color[i], XR_ZERO);
    }
}

/* One channel of each of the four texels that bilinear filtering would mix. With four offsets, each instead
 * picks the lower left texel of a square of its own. */
static void gather_texels(xr_lowering *lowering, const xr_node *node, const xr_sample_request *centre,
                          xr_value *result)
{
    /* Direct3D's order, as steps in u and v from the square's first texel. */
    static const float corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const bool has_four = node->children[XR_SAMPLE_OFFSET + 1] != NULL;
    for (size_t i = 0; i < XR_COUNT(corners); i++) {
        xr_sample_request request = *centre;
        add_offset(lowering, node->form, has_four ? node->children[XR_SAMPLE_OFFSET + i] : NULL, &request);
        for (uint32_t axis = 0; axis < 2; axis++) {
            xr_value size = size_at_level(lowering, request.texture, axis, request.level);
            xr_value texel = OP2(MUL, request.coordinates[axis], size);
            /* The square begins at the last texel whose centre is not beyond the coordinate. */
            texel = OP1(FLOOR, OP2(SUB, texel, NUMBER(0.5f)));
            texel = OP2(ADD, texel, NUMBER(has_four ? 0 : corners[i][axis]));
            request.coordinates[axis] = texel_centre(lowering, texel, size);
        }
        xr_value color[4];
        xr_sample(lowering->builder, &request, color);
        result[i] = color[node->form->channel];
    }
}

/* Takes the level or the divisor from the last component, in the forms that keep it there. */
static void lower_coordinates(xr_lowering *lowering, const xr_node *node, xr_sample_request *request)
{
    const xr_node *operand = node->children[XR_SAMPLE_COORDINATES];
    const xr_value *values = xr_lower_expression(lowering, operand);
    xr_value last = values[operand->type->size - 1];
    bool is_projected = node->form->style == XR_STYLE_PROJECTED;
    for (uint32_t i = 0; i < node->form->coordinates; i++) {
        request->coordinates[i] = is_projected ? OP2(DIV, values[i], last) : values[i];
    }
    if (!is_projected && operand->type->size > node->form->coordinates) {
        request->level = last;
    }
}

static void lower_operand(xr_lowering *lowering, const xr_node *operand, xr_value *values)
{
    if (operand) {
        memcpy(values, xr_lower_expression(lowering, operand), operand->type->size * sizeof *values);
    }
}

static xr_sample_request lower_request(xr_lowering *lowering, const xr_node *node)
{
    xr_sample_style style = node->form->style;
    xr_sample_request request = {
        .texture = lower_texture(lowering, node->children[XR_SAMPLE_TEXTURE], node->form->texture),
        .choice = style <= XR_STYLE_BIAS        ? XR_LEVEL_AUTOMATIC
                  : style == XR_STYLE_GRADIENTS ? XR_LEVEL_GRADIENTS
                                                : XR_LEVEL_EXPLICIT,
    };
    if (request.choice == XR_LEVEL_AUTOMATIC) {
        xr_lower_require_fragment(lowering, node->token,
                                  "; give the mip level, with tex2Dlod or SampleLevel");
    }
    if (node->children[XR_SAMPLE_STATE]) {
        const char *name = lower_resource(lowering, node->children[XR_SAMPLE_STATE])->name;
        xr_hlsl_spend(lowering->unit, node->token, strlen(name));
        choose_sampler(lowering->unit->task, name, &request);
    }
    lower_coordinates(lowering, node, &request);
    lower_operand(lowering, node->children[XR_SAMPLE_LEVEL], &request.level);
    lower_operand(lowering, node->children[XR_SAMPLE_DDX], request.ddx);
    lower_operand(lowering, node->children[XR_SAMPLE_DDY], request.ddy);
    if (!node->children[XR_SAMPLE_OFFSET + 1]) {
        add_offset(lowering, node->form, node->children[XR_SAMPLE_OFFSET], &request);
    }
    return request;
}

/* CalculateLevelOfDetail, which keeps to the levels that the texture has, and its unclamped form. */
static xr_value find_level(xr_lowering *lowering, const xr_sample_request *request, bool is_clamped)
{
    const xr_value level = xr_mip_level(lowering->builder, request);
    const xr_value count = xr_texture_size(lowering->builder, request->texture, XR_TEXTURE_LEVELS);
    const xr_value last = OP2(SUB, count, NUMBER(1));
    const xr_value raised = OP2(MAX, level, XR_ZERO);
    return is_clamped ? OP2(MIN, raised, last) : level;
}

xr_value *xr_lower_sample(xr_lowering *lowering, const xr_node *node)
{
    xr_sample_request request = lower_request(lowering, node);
    xr_value *result = xr_lower_allocate(lowering, 4);
    if (node->form->style == XR_STYLE_LOAD) {
        load_texel(lowering, node->form, request, result);
    } else if (node->form->style == XR_STYLE_GATHER) {
        gather_texels(lowering, node, &request, result);
    } else if (xr_form_finds_level(node->form)) {
        result[0] = find_level(lowering, &request, node->form->style == XR_STYLE_FIND_LEVEL);
    } else {
        xr_sample(lowering->builder, &request, result);
    }
    /* The Cmp forms compare after filtering, and give 1 where the reference is at most the texel. */
    if (node->children[XR_SAMPLE_REFERENCE]) {
        xr_value reference = xr_lower_expression(lowering, node->children[XR_SAMPLE_REFERENCE])[0];
        for (uint32_t i = 0; i < node->type->size; i++) {
            xr_value passes = OP2(LESS_EQUAL, reference, result[i]);
            result[i] = xr_lower_cast(lowering->builder, passes, XR_SCALAR_BOOL, XR_SCALAR_FLOAT);
        }
    }
    return result;
}

/* GetDimensions writes the sizes to its targets, and then the count of levels if it was given a level. Length
 * has no targets, and gives the sizes as its value. */
xr_value *xr_lower_measure(xr_lowering *lowering, const xr_node *node)
{
    const xr_type *number = xr_type_scalar(lowering->unit, XR_SCALAR_FLOAT);
    uint32_t texture = lower_texture(lowering, node->children[0], node->children[0]->type->texture);
    xr_value level = XR_ZERO;
    lower_operand(lowering, node->children[1], &level);
    for (size_t i = 2; i < node->count; i++) {
        xr_value value = node->children[1] && i + 1 == node->count
                             ? xr_texture_size(lowering->builder, texture, XR_TEXTURE_LEVELS)
                             : size_at_level(lowering, texture, (uint32_t)i - 2, level);
        xr_reference target = xr_lower_reference(lowering, node->children[i]);
        xr_reference_write(lowering, &target, &value, number);
    }
    xr_value *sizes = xr_lower_allocate(lowering, node->type->size);
    for (uint32_t i = 0; i < node->type->size; i++) {
        sizes[i] = OP1(FLOAT_TO_UINT, size_at_level(lowering, texture, i, level));
    }
    return sizes;
}
