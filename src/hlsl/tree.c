/* Makes types and nodes. It knows the types that the language names, and those of its literals. Each scalar,
 * vector and matrix type is made once for a unit, so two of those are the same if their pointers are. */
#include "hlsl/tree.h"

#include <math.h>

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

static const struct {
    const char *name;
    xr_type_kind kind;
    xrast_uniform_kind texture;
} resource_types[] = {
    {"sampler", XR_TYPE_SAMPLER, XRAST_UNIFORM_NUMBERS},
    {"sampler1D", XR_TYPE_SAMPLER, XRAST_UNIFORM_TEXTURE_2D},
    {"sampler2D", XR_TYPE_SAMPLER, XRAST_UNIFORM_TEXTURE_2D},
    {"sampler3D", XR_TYPE_SAMPLER, XRAST_UNIFORM_TEXTURE_3D},
    {"samplerCUBE", XR_TYPE_SAMPLER, XRAST_UNIFORM_TEXTURE_CUBE},
    {"Texture2D", XR_TYPE_TEXTURE, XRAST_UNIFORM_TEXTURE_2D},
    {"texture2D", XR_TYPE_TEXTURE, XRAST_UNIFORM_TEXTURE_2D},
    {"Texture2DArray", XR_TYPE_TEXTURE, XRAST_UNIFORM_TEXTURE_2D_ARRAY},
    {"Texture3D", XR_TYPE_TEXTURE, XRAST_UNIFORM_TEXTURE_3D},
    {"TextureCube", XR_TYPE_TEXTURE, XRAST_UNIFORM_TEXTURE_CUBE},
    {"SamplerState", XR_TYPE_SAMPLER_STATE, XRAST_UNIFORM_NUMBERS},
    {"SamplerComparisonState", XR_TYPE_SAMPLER_STATE, XRAST_UNIFORM_NUMBERS},
};

static const char *const unsupported_types[] = {
    /* Buffers of every kind. */
    "AppendStructuredBuffer", "Buffer", "ByteAddressBuffer", "ConstantBuffer", "ConsumeStructuredBuffer",
    "RWBuffer", "RWByteAddressBuffer", "RWStructuredBuffer", "RasterizerOrderedBuffer",
    "RasterizerOrderedStructuredBuffer", "StructuredBuffer",
    /* Textures that are written to, and shapes that the rasterizer lacks. */
    "RWTexture1D", "RWTexture1DArray", "RWTexture2D", "RWTexture2DArray", "RWTexture3D",
    "RasterizerOrderedTexture2D", "Texture1D", "Texture1DArray", "Texture2DMS", "Texture2DMSArray",
    "TextureCubeArray",
    /* These belong to the geometry and tessellation stages. */
    "InputPatch", "LineStream", "OutputPatch", "PointStream", "TriangleStream"};

static const xr_type *numeric_type(xr_hlsl_unit *unit, xr_scalar scalar, xr_type_kind kind, uint32_t rows,
                                   uint32_t columns)
{
    /* A scalar and a vector have one row, so the sum tells the six shapes apart. */
    const xr_type **made = &unit->numeric_types[scalar][kind + rows - 1][columns - 1];
    if (!*made) {
        const char *name = scalar_names[scalar].name;
        if (kind == XR_TYPE_VECTOR) {
            name = xr_format(unit->task, "%s%u", name, (unsigned)columns);
        } else if (kind == XR_TYPE_MATRIX) {
            name = xr_format(unit->task, "%s%ux%u", name, (unsigned)rows, (unsigned)columns);
        }
        const xr_type type = {kind, name, rows * columns, .scalar = scalar, .rows = rows, .columns = columns};
        *made = xr_copy(unit->task, &type, sizeof type);
    }
    return *made;
}

const xr_type *xr_type_scalar(xr_hlsl_unit *unit, xr_scalar scalar)
{
    return numeric_type(unit, scalar, XR_TYPE_SCALAR, 1, 1);
}

const xr_type *xr_type_vector(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t size)
{
    return numeric_type(unit, scalar, size == 1 ? XR_TYPE_SCALAR : XR_TYPE_VECTOR, 1, size);
}

const xr_type *xr_type_written_vector(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t size)
{
    return numeric_type(unit, scalar, XR_TYPE_VECTOR, 1, size);
}

const xr_type *xr_type_matrix(xr_hlsl_unit *unit, xr_scalar scalar, uint32_t rows, uint32_t columns)
{
    return numeric_type(unit, scalar, XR_TYPE_MATRIX, rows, columns);
}

const xr_type *xr_type_with_scalar(xr_hlsl_unit *unit, const xr_type *shape, xr_scalar scalar)
{
    return numeric_type(unit, scalar, shape->kind, shape->rows, shape->columns);
}

/* What an array and a struct have in common. Every component of a variable takes a slot while it is lowered,
 * and types are walked by recursion, so both the size and the nesting are limited. */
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
    /* An array of them is just as unsupported, and any use of it is refused by the element's name. */
    if (element->kind == XR_TYPE_UNSUPPORTED) {
        return element;
    }
    xr_type *type = aggregate(unit, XR_TYPE_ARRAY, (uint64_t)element->size * length, element->depth, at);
    /* The new length comes first: two of float[3] are float[2][3]. */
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
        const xr_type *type = members.items[i].type;
        members.items[i].offset = size;
        size += type->size;
        depth = type->depth > depth ? type->depth : depth;
    }
    xr_type *type = aggregate(unit, XR_TYPE_STRUCT, size, depth, at);
    xr_hlsl_spend(unit, at, size);
    /* Conversions ask for the scalar of one component after another. This saves a search of the members. */
    uint8_t *leaves = XR_NEW_ARRAY(unit->task, uint8_t, size);
    for (size_t i = 0; i < members.count; i++) {
        const xr_declaration *member = &members.items[i];
        for (uint32_t j = 0; j < member->type->size; j++) {
            leaves[member->offset + j] = (uint8_t)xr_type_leaf(member->type, j);
        }
    }
    type->name = name;
    type->members = members;
    type->leaves = leaves;
    return type;
}

const xr_type *xr_type_void(void)
{
    static const xr_type type = {.kind = XR_TYPE_VOID, .name = "void"};
    return &type;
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

static const xr_type *handle_type(xr_task *task, const char *name, xr_type_kind kind,
                                  xrast_uniform_kind texture)
{
    const xr_type type = {kind, name, .size = 1, .scalar = XR_SCALAR_HANDLE, .texture = texture};
    return xr_copy(task, &type, sizeof type);
}

/* A number's type is the name of a scalar, and then its shape. */
static const xr_type *find_predefined(xr_hlsl_unit *unit, const char *text)
{
    for (size_t i = 0; i < XR_COUNT(scalar_names); i++) {
        const char *name = scalar_names[i].name;
        if (text[0] == name[0] && strncmp(text, name, strlen(name)) == 0) {
            return shaped_type(unit, scalar_names[i].scalar, text + strlen(name));
        }
    }
    for (size_t i = 0; i < XR_COUNT(resource_types); i++) {
        if (text[0] == resource_types[i].name[0] && strcmp(text, resource_types[i].name) == 0) {
            return handle_type(unit->task, text, resource_types[i].kind, resource_types[i].texture);
        }
    }
    for (size_t i = 0; i < XR_COUNT(unsupported_types); i++) {
        if (text[0] == unsupported_types[i][0] && strcmp(text, unsupported_types[i]) == 0) {
            return handle_type(unit->task, text, XR_TYPE_UNSUPPORTED, XRAST_UNIFORM_NUMBERS);
        }
    }
    if (strcmp(text, "void") == 0) {
        return xr_type_void();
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

/* Type names such as float3x4 are not keywords. A name is looked up when it first may be one, and keeps the
 * answer. */
const xr_type *xr_type_predefined(xr_hlsl_unit *unit, xr_name *name)
{
    if (!name->type_sought) {
        name->type = find_predefined(unit, name->text);
        name->type_sought = true;
    }
    return name->type;
}

const xr_declaration *xr_type_member(const xr_type *type, const xr_name *name)
{
    /* From the last, as a struct's own members hide those of its base. */
    for (size_t i = type->members.count; i-- > 0;) {
        if (type->members.items[i].name->name == name) {
            return &type->members.items[i];
        }
    }
    return NULL;
}

xr_scalar xr_type_leaf(const xr_type *type, uint32_t component)
{
    /* An array repeats the components of its element. */
    type = xr_type_innermost(type);
    return type->kind == XR_TYPE_STRUCT ? (xr_scalar)type->leaves[component % type->size] : type->scalar;
}

/* A struct matches only itself. Samplers and textures of one kind match if they have the same shape. */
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
    /* Base 0 reads decimal, hexadecimal and octal, which HLSL writes as C does. */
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
    if (strcmp(text, "1.#INF") == 0) { /* Infinity, as Microsoft's C library printed it. */
        return (xr_literal){XR_SCALAR_LITERAL, INFINITY};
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

xr_node *xr_node_create(xr_hlsl_unit *unit, xr_node node)
{
    /* The children's pointers lie right behind the node. Its depth is limited here, as it is made, so that
     * the recursive walks of the tree cannot overflow the stack. */
    const size_t size = sizeof node + node.count * sizeof(xr_node *);
    xr_hlsl_spend(unit, node.token, size / sizeof(uint32_t));
    xr_node *copy = xr_alloc(unit->task, 1, size);
    *copy = node;
    copy->type = node.type ? node.type : xr_type_void();
    copy->children = (xr_node **)(copy + 1);
    for (size_t i = 0; i < node.count; i++) {
        const xr_node *child = copy->children[i] = node.children[i];
        copy->depth = child && child->depth > copy->depth ? child->depth : copy->depth;
    }
    xr_hlsl_descend(unit, node.token, &copy->depth, XR_HLSL_MAX_TREE_DEPTH);
    return copy;
}

bool xr_node_writes(const xr_node *node, size_t child)
{
    switch (node->kind) {
    case XR_NODE_ASSIGN: return child == 0;
    case XR_NODE_CALL: return xr_parameter_is_out(&node->function->parameters.items[child]->declaration);
    case XR_NODE_INTRINSIC: return node->intrinsic->parameters[child] == XR_FORM_OUT;
    case XR_NODE_MEASURE: return child >= 2;
    default: return false;
    }
}

void xr_node_walk(xr_hlsl_unit *unit, const xr_node *node, xr_visitor *visit, void *context)
{
    if (!node) {
        return;
    }
    xr_hlsl_spend(unit, node->token, 1);
    visit(node, context);
    for (size_t i = 0; i < node->count; i++) {
        xr_node_walk(unit, node->children[i], visit, context);
    }
}
