/* The parts of the FBX reader, which turns a file into a rig.
 *
 * Both its binary and its text form are a tree of records, each with a name, values and child records. Those
 * list objects, each with an id, and then the connections between them. All structure is in those: a
 * node is connected to its parent, a mesh and its materials to their node, a texture to a property of a
 * material. */
#ifndef XR_ASSETS_MODEL_FBX_FBX_H
#define XR_ASSETS_MODEL_FBX_FBX_H

#include "assets/model/rig.h"

enum { XR_FBX_MAX_DEPTH = 32 };

/* Bytes of the source, with no 0 after them. */
typedef struct xr_fbx_text {
    const char *bytes;
    size_t size;
} xr_fbx_text;

/* Floats are stored by their bits. */
typedef union xr_fbx_word {
    uint32_t bits;
    int32_t integer;
    float real;
} xr_fbx_word;

typedef enum xr_fbx_kind { XR_FBX_INTEGER, XR_FBX_REAL, XR_FBX_TEXT, XR_FBX_ARRAY } xr_fbx_kind;

/* An array stays as it is in the file until it is asked for. */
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

typedef struct xr_fbx_object xr_fbx_object;
typedef XR_LIST(xr_fbx_object *) xr_fbx_objects;

typedef struct xr_fbx_connection {
    xr_fbx_object *object;
    xr_fbx_text property; /* Empty if it is to the object as a whole. */
} xr_fbx_connection;

struct xr_fbx_object {
    const xr_fbx_record *record; /* Its name is the object's class, such as "Model". */
    xr_fbx_text subclass;        /* Such as "Mesh". */
    const xr_fbx_record *properties, *default_properties; /* The first of each, or NULL. */
    XR_LIST(xr_fbx_connection) sources;                   /* What is connected to it, in the file's order. */
    xr_fbx_connection driven;    /* The first property of another object that it is connected to. */
    const xr_fbx_object *parent; /* Of a model: another, or the root. */
    /* What has been made of it. */
    union {
        const struct xr_fbx_mesh *mesh;
        const xr_model_material *material;
        const xr_model_texture *image;
    };
    XR_LIST(uint32_t) targets; /* For a model, its node. For a blend shape's channel, its morph weights. */
};

/* The order in which Euler angles turn, numbered as in the file. */
typedef enum xr_fbx_order {
    XR_FBX_XYZ,
    XR_FBX_XZY,
    XR_FBX_YZX,
    XR_FBX_YXZ,
    XR_FBX_ZXY,
    XR_FBX_ZYX
} xr_fbx_order;

/* How FBX places a node: by Euler angles about pivots. Lengths are in the file's units. */
typedef struct xr_fbx_transform {
    double values[XR_WEIGHTS][3]; /* What a take can change, by path and axis. Angles are in degrees. */
    xr_fbx_order order;
    xr_quat pre_rotation, post_rotation;
    xr_vec3 rotation_offset, rotation_pivot, scaling_offset, scaling_pivot;
    xr_vec3 parents_pivot; /* The parent's rotation pivot. */
    xr_quat upright;       /* For a top node, the turn that makes y point up. */
    double unit;           /* One of the file's units, in the model's. */
} xr_fbx_transform;

typedef struct xr_fbx {
    xr_task *task;
    xr_task *scratch; /* Holds the records and objects, and goes before the rig is baked. */
    xr_model_reader *reader;
    const xr_source *source; /* Binary or text, as its content is. */
    uint32_t version;        /* Such as 7400; or 0, if the file does not say. */
    xr_fbx_record top;
    xr_fbx_object root; /* Of the hierarchy, and of nothing else. */
    xr_fbx_object settings;
    xr_fbx_objects objects;
    xr_map embedded;    /* From a file's name to the "Video" object that holds its bytes. */
    xr_map image_files; /* From a file's name to what was found for it. */
    xr_triangulator triangulator;
    bool warned_of_elements;
    xr_rig rig;
    xr_fbx_transform *transforms; /* by node */
} xr_fbx;

static inline xr_place xr_fbx_place_at(const xr_fbx *fbx, const char *byte)
{
    return (xr_place){fbx->source, (uint32_t)(byte - fbx->source->text)};
}

static inline xr_place xr_fbx_place(const xr_fbx *fbx, const xr_fbx_record *record)
{
    return xr_fbx_place_at(fbx, record->name.bytes);
}

static inline void xr_fbx_spend(const xr_fbx *fbx, const xr_fbx_record *cause, uint64_t bytes)
{
    xr_model_spend(fbx->reader, xr_fbx_place(fbx, cause), bytes);
}

/* binary.c and text.c. Each parser fills in the top record, and each decoder `numbers` from an array. */

void xr_fbx_parse_binary(xr_fbx *fbx);
void xr_fbx_decode_binary(const xr_fbx *fbx, const xr_fbx_value *array, double *numbers);
void xr_fbx_parse_text(xr_fbx *fbx);
void xr_fbx_decode_text(const xr_fbx *fbx, const xr_fbx_value *array, double *numbers);

/* objects.c. Wherever a record is looked in, it may be NULL. */

void xr_fbx_connect_objects(xr_fbx *fbx);

bool xr_fbx_equals(xr_fbx_text text, const char *string);
bool xr_fbx_is(const xr_fbx_object *object, const char *class_name, const char *subclass_or_null);

/* The first child of that name, or NULL. */
const xr_fbx_record *xr_fbx_child(const xr_fbx *fbx, const xr_fbx_record *record, const char *name);

/* A record's value: empty, or the fallback, if it is missing, of another kind or not finite. */
xr_fbx_text xr_fbx_text_at(const xr_fbx_record *record, size_t index);
double xr_fbx_number_at(const xr_fbx_record *record, size_t index, double fallback);

/* In the model's memory. */
const char *xr_fbx_name(const xr_fbx *fbx, const xr_fbx_object *object);

/* Where a property's values start in its record, after its name, two types and its flags. */
enum { XR_FBX_PROPERTY_VALUE = 4 };

/* A property's record: the object's own, or else its class's default, or NULL. */
const xr_fbx_record *xr_fbx_property(const xr_fbx *fbx, const xr_fbx_object *object, const char *name);
double xr_fbx_number(const xr_fbx *fbx, const xr_fbx_object *object, const char *name, double fallback);
xr_vec3 xr_fbx_vector(const xr_fbx *fbx, const xr_fbx_object *object, const char *name, double fallback);

/* The sources of one class; and the first of them, or NULL. */
xr_fbx_objects xr_fbx_sources(const xr_fbx *fbx, const xr_fbx_object *object, const char *class_name,
                              const char *subclass_or_null);
xr_fbx_object *xr_fbx_source(const xr_fbx *fbx, const xr_fbx_object *object, const char *class_name,
                             const char *subclass_or_null);

typedef struct xr_fbx_array {
    const double *numbers;
    size_t count;
    const char *name;
    xr_place place; /* Its own; or, if it is missing and so empty, that of the record that lacks it. */
} xr_fbx_array;

/* The numbers of the child of that name. */
xr_fbx_array xr_fbx_numbers(const xr_fbx *fbx, xr_task *owner, const xr_fbx_record *record, const char *name);

/* Fails unless the array has `count` numbers or more. */
void xr_fbx_need(const xr_fbx *fbx, xr_fbx_array array, size_t count);

/* mesh.c */

typedef struct xr_fbx_submesh {
    xr_rig_primitive *primitive;
    uint32_t slot; /* Which of its node's materials it has. */
} xr_fbx_submesh;

/* A geometry, with a submesh for each material slot that it uses, in the order of their first use. */
typedef struct xr_fbx_mesh {
    XR_LIST(xr_fbx_submesh) submeshes;
    XR_LIST(uint32_t) bones; /* The node of each joint of its skin. */
    XR_LIST(xr_mat4) binds;  /* From the space of the mesh's node to each bone's, as they were when bound. */
    xr_fbx_objects channels; /* Of its blend shapes: one for each morph weight. */
} xr_fbx_mesh;

const xr_fbx_mesh *xr_fbx_read_mesh(xr_fbx *fbx, const xr_fbx_object *geometry);

/* material.c */

void xr_fbx_find_embedded_files(xr_fbx *fbx);

/* `geometry` is the first that uses it, whose sets of UVs a texture names. */
const xr_model_material *xr_fbx_material(xr_fbx *fbx, xr_fbx_object *object, const xr_fbx_object *geometry);

/* animation.c */

/* Right-handed turns about fixed axes. */
xr_quat xr_fbx_rotation(xr_vec3 degrees, xr_fbx_order order);

/* The node as Unity has it, with its origin and its parent's moved to their rotation pivots. */
xr_part_pose xr_fbx_pose(const xr_fbx_transform *node);

/* After the nodes and meshes, adds the rig's clips. */
void xr_fbx_read_takes(xr_fbx *fbx);

#endif
