/* Makes and compares types, and knows those that the language names and those of its literals. Each numeric
 * type is made once for a unit, so two are the same if their pointers are. */
#include "hlsl/type.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* The first seven are in the order of xr_scalar. */
static const struct {
    const char *name;
    xr_scalar scalar;
} scalar_names[] = {
    {"bool", XR_SCALAR_BOOL},     {"int", XR_SCALAR_INT},         {"uint", XR_SCALAR_UINT},
    {"float", XR_SCALAR_FLOAT},   {"half", XR_SCALAR_HALF},       {"float", XR_SCALAR_FLOAT},
    {"double", XR_SCALAR_DOUBLE}, {"fixed", XR_SCALAR_HALF},      {"dword", XR_SCALAR_UINT},
    {"DWORD", XR_SCALAR_UINT},    {"min16float", XR_SCALAR_HALF}, {"min10float", XR_SCALAR_HALF},
    {"min16int", XR_SCALAR_INT},  {"min12int", XR_SCALAR_INT},    {"min16uint", XR_SCALAR_UINT},
};

#define RESOURCE(spelling, type_kind, dimension)                                                \
    {                                                                                           \
        .kind = XR_TYPE_##type_kind, .name = (spelling), .size = 1, .scalar = XR_SCALAR_HANDLE, \
        .texture = XRAST_UNIFORM_##dimension                                                    \
    }
#define UNSUPPORTED(spelling) RESOURCE(spelling, UNSUPPORTED, NUMBERS)

static const xr_type named_types[] = {
    {.kind = XR_TYPE_VOID, .name = "void"},
    RESOURCE("sampler", SAMPLER, NUMBERS),
    RESOURCE("sampler1D", SAMPLER, TEXTURE_2D),
    RESOURCE("sampler2D", SAMPLER, TEXTURE_2D),
    RESOURCE("sampler3D", SAMPLER, TEXTURE_3D),
    RESOURCE("samplerCUBE", SAMPLER, TEXTURE_CUBE),
    RESOURCE("Texture2D", TEXTURE, TEXTURE_2D),
    RESOURCE("texture2D", TEXTURE, TEXTURE_2D),
    RESOURCE("Texture2DArray", TEXTURE, TEXTURE_2D_ARRAY),
    RESOURCE("Texture3D", TEXTURE, TEXTURE_3D),
    RESOURCE("TextureCube", TEXTURE, TEXTURE_CUBE),
    RESOURCE("SamplerState", SAMPLER_STATE, NUMBERS),
    RESOURCE("SamplerComparisonState", SAMPLER_STATE, NUMBERS),
    UNSUPPORTED("AppendStructuredBuffer"),
    UNSUPPORTED("Buffer"),
    UNSUPPORTED("ByteAddressBuffer"),
    UNSUPPORTED("ConstantBuffer"),
    UNSUPPORTED("ConsumeStructuredBuffer"),
    UNSUPPORTED("InputPatch"),
    UNSUPPORTED("LineStream"),
    UNSUPPORTED("OutputPatch"),
    UNSUPPORTED("PointStream"),
    UNSUPPORTED("RWBuffer"),
    UNSUPPORTED("RWByteAddressBuffer"),
    UNSUPPORTED("RWStructuredBuffer"),
    UNSUPPORTED("RWTexture1D"),
    UNSUPPORTED("RWTexture1DArray"),
    UNSUPPORTED("RWTexture2D"),
    UNSUPPORTED("RWTexture2DArray"),
    UNSUPPORTED("RWTexture3D"),
    UNSUPPORTED("RasterizerOrderedBuffer"),
    UNSUPPORTED("RasterizerOrderedStructuredBuffer"),
    UNSUPPORTED("RasterizerOrderedTexture2D"),
    UNSUPPORTED("StructuredBuffer"),
    UNSUPPORTED("Texture1D"),
    UNSUPPORTED("Texture1DArray"),
    UNSUPPORTED("Texture2DMS"),
    UNSUPPORTED("Texture2DMSArray"),
    UNSUPPORTED("TextureCubeArray"),
    UNSUPPORTED("TriangleStream"),
};

/* A shape is a matrix's count of rows, or one of these. */
enum { SCALAR_SHAPE = 0, VECTOR_SHAPE = 5 };

static const xr_type *numeric_type(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t shape, uint32_t columns)
{
    const xr_type **made = &unit->numeric_types[scalar][shape][columns - 1];
    if (!*made) {
        xr_type *type = XR_NEW(unit->task, xr_type);
        const char *name = scalar_names[scalar].name;
        type->kind = shape == SCALAR_SHAPE   ? XR_TYPE_SCALAR
                     : shape == VECTOR_SHAPE ? XR_TYPE_VECTOR
                                             : XR_TYPE_MATRIX;
        type->name = shape == SCALAR_SHAPE ? name
                     : shape == VECTOR_SHAPE
                         ? xr_format(unit->task, "%s%u", name, (unsigned)columns)
                         : xr_format(unit->task, "%s%ux%u", name, (unsigned)shape, (unsigned)columns);
        type->scalar = scalar;
        type->rows = type->kind == XR_TYPE_MATRIX ? shape : 1;
        type->columns = columns;
        type->size = type->rows * columns;
        *made = type;
    }
    return *made;
}

const xr_type *xr_type_scalar(xr_hlsl_unit *unit, xr_scalar scalar)
{
    return numeric_type(unit, scalar, SCALAR_SHAPE, 1);
}

const xr_type *xr_type_vector(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t size)
{
    return numeric_type(unit, scalar, size == 1 ? SCALAR_SHAPE : VECTOR_SHAPE, size);
}

const xr_type *xr_type_written_vector(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t size)
{
    return numeric_type(unit, scalar, VECTOR_SHAPE, size);
}

const xr_type *xr_type_matrix(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t rows, uint32_t columns)
{
    return numeric_type(unit, scalar, rows, columns);
}

const xr_type *xr_type_with_scalar(xr_hlsl_unit *unit, const xr_type *shape, xr_scalar scalar)
{
    const uint32_t flat = shape->kind == XR_TYPE_VECTOR ? VECTOR_SHAPE : SCALAR_SHAPE;
    return numeric_type(unit, scalar, shape->kind == XR_TYPE_MATRIX ? shape->rows : flat, shape->columns);
}

static xr_type *aggregate(xr_hlsl_unit *unit, xr_type_kind kind, uint64_t size, uint32_t inner_depth,
                          const xr_token *at)
{
    if (size > XR_HLSL_MAX_TYPE_SIZE) {
        xr_hlsl_fail(unit, at, "type-too-large", "an array or struct may hold at most %d numbers",
                     XR_HLSL_MAX_TYPE_SIZE);
    }
    xr_type *type = XR_NEW(unit->task, xr_type);
    type->kind = kind;
    type->size = (uint32_t)size;
    type->depth = inner_depth;
    xr_hlsl_descend(unit, at, &type->depth, XR_HLSL_MAX_TYPE_DEPTH);
    return type;
}

const xr_type *xr_type_array(xr_hlsl_unit *unit, const xr_type *element, uint32_t length, const xr_token *at)
{
    if (element->kind == XR_TYPE_UNSUPPORTED) {
        return element;
    }
    xr_type *type = aggregate(unit, XR_TYPE_ARRAY, (uint64_t)element->size * length, element->depth, at);
    size_t stem = strcspn(element->name, "[");
    xr_hlsl_spend(unit, at, stem);
    type->name =
        xr_format(unit->task, "%.*s[%u]%s", (int)stem, element->name, (unsigned)length, element->name + stem);
    type->element = element;
    type->length = length;
    return type;
}

xr_type *xr_type_struct(xr_hlsl_unit *unit, const char *name, xr_members members, const xr_token *at)
{
    uint32_t size = 0, depth = 0;
    for (size_t i = 0; i < members.count; i++) {
        const xr_type *type = members.items[i].declaration.type;
        members.items[i].offset = size;
        size += type->size;
        depth = type->depth > depth ? type->depth : depth;
    }
    xr_type *type = aggregate(unit, XR_TYPE_STRUCT, size, depth, at);
    xr_hlsl_spend(unit, at, size);
    uint8_t *leaves = XR_NEW_ARRAY(unit->task, uint8_t, size);
    for (size_t i = 0; i < members.count; i++) {
        const xr_member *member = &members.items[i];
        for (uint32_t j = 0; j < member->declaration.type->size; j++) {
            leaves[member->offset + j] = (uint8_t)xr_type_leaf(member->declaration.type, j);
        }
    }
    type->name = name;
    type->members = members;
    type->leaves = leaves;
    return type;
}

const xr_type *xr_type_void(void)
{
    return &named_types[0];
}

static uint32_t dimension(char digit)
{
    return digit >= '1' && digit <= '4' ? (uint32_t)(digit - '0') : 0;
}

/* The shape is "", "3" or "3x4". */
static const xr_type *shaped_type(xr_hlsl_unit *unit, xr_scalar scalar, const char *shape)
{
    if (!shape[0]) {
        return xr_type_scalar(unit, scalar);
    }
    if (dimension(shape[0]) && !shape[1]) {
        return xr_type_written_vector(unit, scalar, dimension(shape[0]));
    }
    if (dimension(shape[0]) && shape[1] == 'x' && dimension(shape[2]) && !shape[3]) {
        return xr_type_matrix(unit, scalar, dimension(shape[0]), dimension(shape[2]));
    }
    return NULL;
}

static const xr_type *find_predefined(xr_hlsl_unit *unit, const char *text)
{
    for (size_t i = 0; i < XR_COUNT(scalar_names); i++) {
        const char *name = scalar_names[i].name;
        if (text[0] == name[0] && strncmp(text, name, strlen(name)) == 0) {
            return shaped_type(unit, scalar_names[i].scalar, text + strlen(name));
        }
    }
    for (size_t i = 0; i < XR_COUNT(named_types); i++) {
        if (text[0] == named_types[i].name[0] && strcmp(text, named_types[i].name) == 0) {
            return &named_types[i];
        }
    }
    /* Direct3D 9 took these two in any letter case. */
    if (xr_equal_ignoring_case(text, "vector")) {
        return xr_type_vector(unit, XR_SCALAR_FLOAT, 4);
    }
    if (xr_equal_ignoring_case(text, "matrix")) {
        return xr_type_matrix(unit, XR_SCALAR_FLOAT, 4, 4);
    }
    return strcmp(text, "unsigned") == 0 ? xr_type_scalar(unit, XR_SCALAR_UINT) : NULL;
}

const xr_type *xr_type_predefined(xr_hlsl_unit *unit, xr_name *name)
{
    if (!name->type_sought) {
        name->type = find_predefined(unit, name->text);
        name->type_sought = true;
    }
    return name->type;
}

const xr_member *xr_type_member(const xr_type *type, const xr_name *name)
{
    /* From the last, as a struct's own members hide those of its base. */
    for (size_t i = type->members.count; i-- > 0;) {
        if (type->members.items[i].declaration.name->name == name) {
            return &type->members.items[i];
        }
    }
    return NULL;
}

xr_scalar xr_type_leaf(const xr_type *type, uint32_t component)
{
    type = xr_type_innermost(type);
    return type->kind == XR_TYPE_STRUCT ? (xr_scalar)type->leaves[component % type->size] : type->scalar;
}

static bool types_match(const xr_type *a, const xr_type *b, bool half_is_float)
{
    if (a == b || a->kind != b->kind || a->kind == XR_TYPE_STRUCT) {
        return a == b;
    }
    if (a->kind == XR_TYPE_ARRAY) {
        return a->length == b->length && types_match(a->element, b->element, half_is_float);
    }
    if (!xr_type_is_numeric(a)) {
        return a->texture == b->texture;
    }
    return half_is_float && a->rows == b->rows && a->columns == b->columns && xr_scalar_is_float(a->scalar) &&
           xr_scalar_is_float(b->scalar);
}

bool xr_type_equal(const xr_type *a, const xr_type *b)
{
    return types_match(a, b, false);
}

bool xr_type_alike(const xr_type *a, const xr_type *b)
{
    return types_match(a, b, true);
}

static bool has_only(const char *text, const char *characters)
{
    return text[strspn(text, characters)] == '\0';
}

xr_literal xr_literal_read(xr_hlsl_unit *unit, const xr_token *number)
{
    const char *text = number->name->text;
    xr_hlsl_spend(unit, number, number->name->length);
    char *suffix;
    unsigned long long integer = strtoull(text, &suffix, 0);
    if (has_only(suffix, "uUlL")) {
        if (integer > UINT32_MAX) {
            xr_hlsl_fail(unit, number, "bad-number", "%s does not fit in 32 bits; write %s.0 for a float",
                         text, text);
        }
        /* A decimal number past INT32_MAX is still an int, and so negative once it is used. */
        bool is_unsigned = strpbrk(suffix, "uU") || (integer > INT32_MAX && text[0] == '0');
        return (xr_literal){is_unsigned ? XR_SCALAR_UINT : XR_SCALAR_INT, (double)integer};
    }
    double value = 0;
    const char *rest = text + xr_parse_number(text, &value);
    if (strlen(rest) > 1 || !has_only(rest, "fFhHlL")) {
        xr_hlsl_fail(unit, number, "bad-number", "'%s' is not a valid number", text);
    }
    const xr_scalar written = strpbrk(rest, "hH")   ? XR_SCALAR_HALF
                              : strpbrk(rest, "lL") ? XR_SCALAR_DOUBLE
                                                    : XR_SCALAR_FLOAT;
    return (xr_literal){*rest ? written : XR_SCALAR_LITERAL, value};
}
