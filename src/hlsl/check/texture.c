/* The types of the tex* functions and of the methods of textures. HLSL has two ways to read a texture:
 * Direct3D 9's tex2D(s, uv), where a sampler2D is a texture and its sampler in one, and Direct3D 10's
 * t.Sample(s, uv), where they are apart. Both become an XR_NODE_SAMPLE, with a child for each operand. */
#include "hlsl/check/check.h"

/* The letters of xr_sample_form's operands, in the order of xr_sample_operand from XR_SAMPLE_STATE: the
 * sampler, the coordinates, the level or bias, the gradients in x and y, the reference to compare with, and
 * the offset, which may be left out. Three more letters are coordinates too: 'w' is a float4 that ends in the
 * divisor, the bias or the level; 't' is a texel, in integers; and 'i' is a texel and its level. */
static const char operand_letters[] = "sclxyro";

/* By what follows "tex2D". */
static const xr_sample_form functions[] = {
    {.name = "", .operands = "c", .style = XR_STYLE_PLAIN},
    {.name = "proj", .operands = "w", .style = XR_STYLE_PROJECTED},
    {.name = "bias", .operands = "w", .style = XR_STYLE_BIAS},
    {.name = "lod", .operands = "w", .style = XR_STYLE_LEVEL},
    {.name = "grad", .operands = "cxy", .style = XR_STYLE_GRADIENTS},
};

static const struct {
    const char *prefix;
    xrast_uniform_kind texture;
    uint32_t coordinates;
} families[] = {
    {"tex1D", XRAST_UNIFORM_TEXTURE_2D, 1},
    {"tex2D", XRAST_UNIFORM_TEXTURE_2D, 2},
    {"tex3D", XRAST_UNIFORM_TEXTURE_3D, 3},
    {"texCUBE", XRAST_UNIFORM_TEXTURE_CUBE, 3},
};

static const xr_sample_form methods[] = {
    {.name = "Sample", .operands = "sco", .style = XR_STYLE_PLAIN},
    {.name = "SampleBias", .operands = "sclo", .style = XR_STYLE_BIAS},
    {.name = "SampleLevel", .operands = "sclo", .style = XR_STYLE_LEVEL},
    {.name = "SampleGrad", .operands = "scxyo", .style = XR_STYLE_GRADIENTS},
    {.name = "SampleCmp", .operands = "scro", .style = XR_STYLE_PLAIN},
    {.name = "SampleCmpLevelZero", .operands = "scro", .style = XR_STYLE_LEVEL},
    {.name = "Load", .operands = "io", .style = XR_STYLE_LOAD},
    {.name = "Gather", .operands = "sco", .style = XR_STYLE_GATHER},
    {.name = "GatherRed", .operands = "sco", .style = XR_STYLE_GATHER},
    {.name = "GatherGreen", .operands = "sco", .style = XR_STYLE_GATHER, .channel = 1},
    {.name = "GatherBlue", .operands = "sco", .style = XR_STYLE_GATHER, .channel = 2},
    {.name = "GatherAlpha", .operands = "sco", .style = XR_STYLE_GATHER, .channel = 3},
    {.name = "GatherCmp", .operands = "scro", .style = XR_STYLE_GATHER},
    {.name = "GatherCmpRed", .operands = "scro", .style = XR_STYLE_GATHER},
    {.name = "GatherCmpGreen", .operands = "scro", .style = XR_STYLE_GATHER, .channel = 1},
    {.name = "GatherCmpBlue", .operands = "scro", .style = XR_STYLE_GATHER, .channel = 2},
    {.name = "GatherCmpAlpha", .operands = "scro", .style = XR_STYLE_GATHER, .channel = 3},
    {.name = "CalculateLevelOfDetail", .operands = "sc", .style = XR_STYLE_FIND_LEVEL},
    {.name = "CalculateLevelOfDetailUnclamped", .operands = "sc", .style = XR_STYLE_FIND_UNCLAMPED_LEVEL},
};

static xr_node *check_operand(xr_hlsl_unit *unit, const xr_sample_form *form, char letter, xr_node *value)
{
    const xr_type *type;
    switch (letter) {
    case 's': type = xr_type_predefined(unit, xr_hlsl_name(unit, "SamplerState")); break;
    case 'c': type = xr_type_vector(unit, XR_SCALAR_FLOAT, form->coordinates); break;
    case 'x':
    case 'y': type = xr_type_vector(unit, XR_SCALAR_FLOAT, form->axes); break;
    case 'o': type = xr_type_vector(unit, XR_SCALAR_INT, form->axes); break;
    case 't': type = xr_type_vector(unit, XR_SCALAR_INT, form->coordinates); break;
    case 'i': type = xr_type_vector(unit, XR_SCALAR_INT, form->coordinates + 1); break;
    case 'w': {
        /* Cg's tex2Dproj also took a float3. */
        bool is_short = form->style == XR_STYLE_PROJECTED && value->type->size == 3 && form->coordinates == 2;
        type = xr_type_vector(unit, XR_SCALAR_FLOAT, is_short ? 3 : 4);
        break;
    }
    default: type = xr_type_scalar(unit, XR_SCALAR_FLOAT); break;
    }
    value = xr_check_convert(unit, value, type);
    /* Lowering takes every operand as floats. */
    return type->scalar == XR_SCALAR_INT
               ? xr_check_convert(unit, value, xr_type_with_scalar(unit, type, XR_SCALAR_FLOAT))
               : value;
}

/* The first argument is the texture. Any beyond the letters are more offsets. */
static xr_node *check_sample(xr_hlsl_unit *unit, const xr_token *name, const xr_sample_form *form,
                             const xr_nodes *arguments)
{
    xr_node *texture = arguments->items[0];
    xr_node *children[XR_SAMPLE_OPERAND_COUNT] = {texture};
    const size_t last = strlen(form->operands) - 1;
    for (size_t i = 0; i + 1 < arguments->count; i++) {
        const char given = form->operands[i < last ? i : last], *letter = strchr(operand_letters, given);
        const size_t operand =
            letter ? XR_SAMPLE_STATE + (size_t)(letter - operand_letters) : XR_SAMPLE_COORDINATES;
        children[operand + (i < last ? 0 : i - last)] =
            check_operand(unit, form, given, arguments->items[i + 1]);
    }
    const bool is_one_number =
        xr_form_finds_level(form) || (children[XR_SAMPLE_REFERENCE] && form->style != XR_STYLE_GATHER);
    const xr_type *type = xr_type_vector(unit, XR_SCALAR_FLOAT, is_one_number ? 1 : 4);
    xr_node *node =
        XR_NEW_NODE(unit, XR_NODE_SAMPLE, name, type, .children = children, .count = XR_COUNT(children));
    node->form = xr_copy(unit->task, form, sizeof *form);
    /* Sampling gives a float4, which a Texture2D<float2> truncates. A gather's four numbers are four
     * texels. */
    bool has_texel_type = texture->type->element && type->size == 4 && form->style != XR_STYLE_GATHER;
    return has_texel_type ? xr_check_convert(unit, node, texture->type->element) : node;
}

static xr_node *check_function(xr_hlsl_unit *unit, const xr_token *name, xr_sample_form form,
                               const xr_nodes *arguments)
{
    /* tex2D(s, uv, ddx, ddy) is tex2Dgrad. */
    if (form.style == XR_STYLE_PLAIN && arguments->count == 4) {
        form.operands = "cxy";
        form.style = XR_STYLE_GRADIENTS;
    }
    if (arguments->count != 1 + strlen(form.operands)) {
        xr_fail_argument_count(unit, name, 1 + strlen(form.operands), arguments->count);
    }
    xr_node *sampler = arguments->items[0];
    if (!xr_type_is_sampler(sampler->type) ||
        (sampler->type->texture != form.texture && sampler->type->texture != XRAST_UNIFORM_NUMBERS)) {
        xr_hlsl_fail(unit, sampler->token, "type-mismatch", "'%s' cannot read a %s%s", name->name->text,
                     sampler->type->name,
                     sampler->type->kind == XR_TYPE_TEXTURE ? "; use its Sample method" : "");
    }
    return check_sample(unit, name, &form, arguments);
}

xr_node *xr_check_texture_call(xr_hlsl_unit *unit, const xr_token *name, const xr_nodes *arguments)
{
    const char *text = name->name->text;
    for (size_t i = 0; i < XR_COUNT(families); i++) {
        size_t length = strlen(families[i].prefix);
        for (size_t j = 0; j < XR_COUNT(functions) && strncmp(text, families[i].prefix, length) == 0; j++) {
            if (strcmp(text + length, functions[j].name) == 0) {
                xr_sample_form form = functions[j];
                form.texture = families[i].texture;
                form.axes = form.coordinates = families[i].coordinates;
                return check_function(unit, name, form, arguments);
            }
        }
    }
    return NULL;
}

static uint32_t coordinate_count(const xr_type *texture)
{
    return texture->texture == XRAST_UNIFORM_TEXTURE_2D ? 2 : 3;
}

/* The numbers that GetDimensions gives. A cube has three coordinates, but only a width and a height. */
static uint32_t size_count(const xr_type *texture)
{
    return texture->texture == XRAST_UNIFORM_TEXTURE_CUBE ? 2 : coordinate_count(texture);
}

/* GetDimensions(sizes...) or GetDimensions(level, sizes..., level count) */
static xr_node *check_measure(xr_hlsl_unit *unit, const xr_token *name, const xr_nodes *arguments)
{
    xr_node *object = arguments->items[0];
    const size_t sizes = size_count(object->type), given = arguments->count - 1;
    const bool has_level = given == sizes + 2;
    if (!has_level && given != sizes) {
        xr_fail_argument_count(unit, name, sizes, given);
    }
    const xr_type *number = xr_type_scalar(unit, XR_SCALAR_FLOAT);
    xr_node *children[6] = {object, has_level ? xr_check_convert(unit, arguments->items[1], number) : NULL};
    size_t count = 2;
    for (size_t i = has_level ? 2 : 1; i < arguments->count; i++) {
        xr_check_target(unit, arguments->items[i], number);
        children[count++] = arguments->items[i];
    }
    return XR_NEW_NODE(unit, XR_NODE_MEASURE, name, .children = children, .count = count);
}

xr_node *xr_check_texture_length(xr_hlsl_unit *unit, const xr_token *name, xr_node *object)
{
    const xr_type *type = xr_type_vector(unit, XR_SCALAR_UINT, size_count(object->type));
    return XR_NEW_NODE(unit, XR_NODE_MEASURE, name, type, XR_CHILDREN(object, NULL));
}

static xr_node *check_method(xr_hlsl_unit *unit, const xr_token *name, xr_sample_form form,
                             const xr_nodes *arguments)
{
    const xr_node *object = arguments->items[0];
    form.texture = object->type->texture;
    form.axes = form.texture == XRAST_UNIFORM_TEXTURE_2D_ARRAY ? 2 : coordinate_count(object->type);
    /* The level does not depend on an array's layer. */
    form.coordinates = xr_form_finds_level(&form) ? form.axes : coordinate_count(object->type);
    bool is_cube = form.texture == XRAST_UNIFORM_TEXTURE_CUBE;
    if ((form.style == XR_STYLE_LOAD && is_cube) ||
        (form.style == XR_STYLE_GATHER && (is_cube || form.texture == XRAST_UNIFORM_TEXTURE_3D))) {
        xr_hlsl_fail(unit, name, "unsupported", "%s is not supported on a %s", form.name, object->type->name);
    }
    /* A cube takes no offset, and a gather may take one for each of its four texels. */
    const size_t required = strcspn(form.operands, "o"), offsets = arguments->count - 1 - required;
    const bool takes_offset = form.operands[required] && !is_cube;
    if (offsets && !(takes_offset && (offsets == 1 || (offsets == 4 && form.style == XR_STYLE_GATHER)))) {
        xr_fail_argument_count(unit, name, required, arguments->count - 1);
    }
    return check_sample(unit, name, &form, arguments);
}

xr_node *xr_check_texture_method(xr_hlsl_unit *unit, const xr_token *name, const xr_nodes *arguments)
{
    const xr_node *object = arguments->items[0];
    const char *text = name->name->text;
    if (object->type->kind != XR_TYPE_TEXTURE) {
        xr_hlsl_fail(unit, name, "unknown-member", "%s has no method '%s'%s", object->type->name, text,
                     object->type->kind == XR_TYPE_SAMPLER ? "; read it with a function such as tex2D" : "");
    }
    if (strcmp(text, "GetDimensions") == 0) {
        return check_measure(unit, name, arguments);
    }
    const size_t row = xr_index_of(text, XR_WORDS(methods));
    if (row < XR_COUNT(methods)) {
        return check_method(unit, name, methods[row], arguments);
    }
    xr_hlsl_fail(unit, name, "unknown-member", "the method '%s' of %s is unknown or not supported%s", text,
                 object->type->name, xr_did_you_mean(unit->task, text, XR_WORDS(methods)));
}

/* t[texel] is a Load from level 0. */
xr_node *xr_check_texel_index(xr_hlsl_unit *unit, const xr_token *bracket, xr_node *object, xr_node *index)
{
    if (index->type->size > coordinate_count(object->type)) {
        xr_hlsl_fail(unit, index->token, "type-mismatch", "a %s cannot be indexed by a %s",
                     object->type->name, index->type->name);
    }
    xr_sample_form form = {.name = "[]", .operands = "to", .style = XR_STYLE_LOAD};
    return check_method(unit, bracket, form, &(xr_nodes){(xr_node *[]){object, index}, 2, 2});
}
