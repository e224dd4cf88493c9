/* Accessors: typed, strided and perhaps sparse views of a buffer, unpacked to plain arrays. */
#include <string.h>

#include "assets/model/gltf/gltf.h"
#include "base/bytes.h"

enum { MAX_ELEMENTS = 1 << 28, MAX_STRIDE = 252, FLOAT_CODE = 5126 };

typedef struct component_type {
    int code;
    uint32_t size;
    bool is_signed;
    double largest; /* What stands for 1 when normalised. */
} component_type;

/* Elements as they lie in a buffer. */
typedef struct packed {
    const uint8_t *data;
    size_t stride;
    const component_type *type;
    bool normalized;
} packed;

static const component_type *read_component_type(const xr_gltf *gltf, const xr_json *owner,
                                                 bool must_be_unsigned)
{
    static const component_type TYPES[] = {{5120, 1, true, INT8_MAX},    {5121, 1, false, UINT8_MAX},
                                           {5122, 2, true, INT16_MAX},   {5123, 2, false, UINT16_MAX},
                                           {5125, 4, false, UINT32_MAX}, {FLOAT_CODE, 4, true, 1}};
    const xr_json *value = xr_json_require(gltf->task, owner, "componentType");
    const double code = xr_json_number(gltf->task, value, "componentType");
    for (size_t i = 0; i < XR_COUNT(TYPES); i++) {
        if (TYPES[i].code == code && !(must_be_unsigned && TYPES[i].is_signed)) {
            return &TYPES[i];
        }
    }
    XR_GLTF_FAIL(gltf, value, "\"componentType\" must be %s",
                 must_be_unsigned ? "5121, 5123 or 5125 for indices and joints"
                                  : "5120, 5121, 5122, 5123, 5125 or 5126");
}

static uint32_t read_components(const xr_gltf *gltf, const xr_json *accessor)
{
    /* The smaller matrices serve no purpose here, so no caller accepts their counts. */
    static const char *const NAMES[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", "MAT2", "MAT3"};
    static const uint32_t COUNTS[] = {1, 2, 3, 4, 16, 0, 0};
    const xr_json *type = xr_json_require(gltf->task, accessor, "type");
    return COUNTS[xr_json_choice(gltf->task, type, "type", NAMES, XR_COUNT(NAMES))];
}

static size_t read_count(const xr_gltf *gltf, const xr_json *owner, size_t most)
{
    return (size_t)xr_json_integer(gltf->task, xr_json_require(gltf->task, owner, "count"), "count", 0,
                                   (int64_t)most);
}

/* Completes `form` from the owner's "bufferView" and "byteOffset". */
static packed locate(xr_gltf *gltf, const xr_json *owner, packed form, size_t count, uint32_t components)
{
    const xr_json *view =
        xr_gltf_follow(gltf, "bufferViews", xr_json_require(gltf->task, owner, "bufferView"));
    const xr_bytes bytes = xr_gltf_view_bytes(gltf, view);
    const uint64_t offset = (uint64_t)xr_json_get_integer(gltf->task, owner, "byteOffset", 0, UINT32_MAX, 0);
    const size_t element_size = (size_t)components * form.type->size;
    const size_t stride = (size_t)xr_json_get_integer(gltf->task, view, "byteStride", 0, MAX_STRIDE, 0);
    form.stride = stride ? stride : element_size;
    if (form.stride < element_size) {
        XR_GLTF_FAIL(gltf, owner, "these elements have %zu bytes, but their view's stride is %zu",
                     element_size, stride);
    }
    const uint64_t end = offset + (count ? (uint64_t)(count - 1) * form.stride + element_size : 0);
    if (end > bytes.size) {
        XR_GLTF_FAIL(gltf, owner, "these elements run past the end of their view, which has %zu bytes",
                     bytes.size);
    }
    form.data = bytes.data + offset;
    return form;
}

static uint32_t load_unsigned(const uint8_t *bytes, size_t size)
{
    return size == 4 ? xr_load_little32(bytes) : size == 2 ? xr_load_little16(bytes) : bytes[0];
}

static float to_float(const packed *from, uint32_t bits)
{
    const component_type *type = from->type;
    if (type->code == FLOAT_CODE) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    const double whole = type->is_signed && bits > type->largest ? bits - 2 * (type->largest + 1) : bits;
    return (float)(!from->normalized ? whole : whole < -type->largest ? -1 : whole / type->largest);
}

static void unpack_element(const packed *from, size_t element, const xr_gltf_array *array, size_t index)
{
    const uint8_t *at = from->data + element * from->stride;
    for (size_t i = index * array->components; i < (index + 1) * array->components;
         i++, at += from->type->size) {
        const uint32_t bits = load_unsigned(at, from->type->size);
        if (array->is_integer) {
            array->integers[i] = bits;
        } else {
            array->floats[i] = to_float(from, bits);
        }
    }
}

static void apply_sparse(xr_gltf *gltf, const xr_json *sparse, packed form, const xr_gltf_array *array)
{
    const size_t count = read_count(gltf, sparse, array->count);
    const xr_json *indices_json = xr_json_require(gltf->task, sparse, "indices");
    const packed indices =
        locate(gltf, indices_json, (packed){.type = read_component_type(gltf, indices_json, true)}, count, 1);
    const packed values =
        locate(gltf, xr_json_require(gltf->task, sparse, "values"), form, count, array->components);
    for (size_t i = 0; i < count; i++) {
        const uint32_t index = load_unsigned(indices.data + i * indices.stride, indices.type->size);
        if (index >= array->count) {
            xr_fail(gltf->task, xr_json_place(indices_json), "bad-index",
                    "the sparse index %u is past the accessor's %zu elements", (unsigned)index, array->count);
        }
        unpack_element(&values, i, array, index);
    }
}

static void unpack(xr_gltf *gltf, const xr_json *accessor, xr_gltf_array *array)
{
    const packed form = {.type = read_component_type(gltf, accessor, array->is_integer),
                         .normalized = xr_json_get_boolean(gltf->task, accessor, "normalized", false)};
    array->count = read_count(gltf, accessor, MAX_ELEMENTS);
    const packed dense = xr_json_get(accessor, "bufferView")
                             ? locate(gltf, accessor, form, array->count, array->components)
                             : form;
    xr_gltf_spend(gltf, accessor, (uint64_t)array->count * array->components * sizeof(float));
    if (array->is_integer) {
        array->integers = XR_NEW_ARRAY(gltf->task, uint32_t, array->count * array->components);
    } else {
        array->floats = XR_NEW_ARRAY(gltf->task, float, array->count * array->components);
    }
    for (size_t i = 0; dense.data && i < array->count; i++) {
        unpack_element(&dense, i, array, i);
    }
    const xr_json *sparse = xr_json_get(accessor, "sparse");
    if (sparse) {
        apply_sparse(gltf, sparse, form, array);
    }
}

static xr_gltf_array *read_array(xr_gltf *gltf, const xr_json *reference, bool is_integer, uint32_t least,
                                 uint32_t most)
{
    const xr_json *accessor = xr_gltf_follow(gltf, "accessors", reference);
    const uint32_t components = read_components(gltf, accessor);
    if (components < least || components > most) {
        XR_GLTF_FAIL(gltf, reference, "this accessor is a %s, but %u components are needed here",
                     xr_json_get(accessor, "type")->string, (unsigned)most);
    }
    xr_gltf_array *array = xr_gltf_recall(gltf, accessor);
    if (!array || array->is_integer != is_integer) {
        array = xr_gltf_remember(gltf, accessor,
                                 &(xr_gltf_array){.components = components, .is_integer = is_integer},
                                 sizeof *array);
        unpack(gltf, accessor, array);
    }
    return array;
}

xr_gltf_array *xr_gltf_floats(xr_gltf *gltf, const xr_json *reference, uint32_t least, uint32_t most)
{
    return read_array(gltf, reference, false, least, most);
}

const xr_gltf_array *xr_gltf_integers(xr_gltf *gltf, const xr_json *reference, uint32_t components)
{
    return read_array(gltf, reference, true, components, components);
}
