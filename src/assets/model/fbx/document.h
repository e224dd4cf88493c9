/* An FBX file as a tree of records, which is all that its binary and text forms have in common. A record has
 * a name, values and child records. Arrays stay as they are in the file until they are asked for. */
#ifndef XR_ASSETS_MODEL_FBX_DOCUMENT_H
#define XR_ASSETS_MODEL_FBX_DOCUMENT_H

#include "assets/model/rig/rig.h"

enum { XR_FBX_MAX_DEPTH = 32 };

/* Bytes of the source, with no 0 after them. */
typedef struct xr_fbx_text {
    const char *bytes;
    size_t size;
} xr_fbx_text;

typedef enum xr_fbx_kind { XR_FBX_INTEGER, XR_FBX_REAL, XR_FBX_TEXT, XR_FBX_ARRAY } xr_fbx_kind;

typedef struct xr_fbx_value {
    xr_fbx_kind kind;
    uint32_t size; /* Bytes of text, or elements of an array. */
    union {
        int64_t integer;
        double real;
        const char *start; /* Of text or an array. */
    };
} xr_fbx_value;

typedef struct xr_fbx_record {
    xr_fbx_text name;
    const xr_fbx_value *values;
    size_t value_count;
    const struct xr_fbx_record *first_child, *next;
} xr_fbx_record;

typedef struct xr_fbx_document {
    xr_task *scratch; /* Holds the records. */
    const xr_source *source;
    xr_rig_builder *builder; /* Is told of all that is stored or gone through. */
    uint32_t version;        /* Such as 7400; or 0, if the file does not say. */
    xr_fbx_record root;
} xr_fbx_document;

static inline xr_place xr_fbx_place_at(const xr_fbx_document *document, const char *byte)
{
    return (xr_place){document->source, (uint32_t)(byte - document->source->text)};
}

static inline xr_place xr_fbx_place(const xr_fbx_document *document, const xr_fbx_record *record)
{
    return xr_fbx_place_at(document, record->name.bytes);
}

static inline void xr_fbx_spend(const xr_fbx_document *document, const xr_fbx_record *cause, uint64_t bytes)
{
    xr_rig_spend(document->builder, xr_fbx_place(document, cause), bytes);
}

/* Each parser fills in the root's children. Each decoder fills `numbers` from an array of its own form. */

bool xr_fbx_is_binary(const xr_source *source);
void xr_fbx_parse_binary(xr_fbx_document *document);
void xr_fbx_decode_binary(const xr_fbx_document *document, const xr_fbx_value *array, double *numbers);

void xr_fbx_parse_text(xr_fbx_document *document);
void xr_fbx_decode_text(const xr_fbx_document *document, const xr_fbx_value *array, double *numbers);

#endif
