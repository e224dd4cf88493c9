/* The parts of the FBX reader, which turns a document into a rig.
 *
 * A file lists objects, each with an id, and then the connections between them. All structure is in those: a
 * node is connected to its parent, a mesh and its materials to their node, a texture to a property of a
 * material. */
#ifndef XR_ASSETS_MODEL_FBX_FBX_H
#define XR_ASSETS_MODEL_FBX_FBX_H

#include "assets/model/fbx/document.h"
#include "assets/model/polygon.h"

typedef struct xr_fbx_object xr_fbx_object;

typedef struct xr_fbx_connection {
    xr_fbx_object *object;
    xr_fbx_text property; /* Empty if it is to the object as a whole. */
} xr_fbx_connection;

struct xr_fbx_object {
    const xr_fbx_record *record; /* Its name is the object's class, such as "Model". */
    xr_fbx_text subclass;        /* Such as "Mesh". */
    const xr_fbx_record *properties, *default_properties; /* The first of each, or NULL. */
    XR_LIST(xr_fbx_connection) sources;                   /* What is connected to it, in the file's order. */
    xr_fbx_connection driven; /* The first property of another object that it is connected to. */
    bool has_parent;          /* A model that is connected to another, or to the root. */
    /* What has been made of it. */
    union {
        const struct xr_fbx_mesh *mesh;
        const xr_model_material *material;
        const xr_model_texture *image;
    };
    XR_LIST(uint32_t) targets; /* For a model, its node. For a blend shape's channel, its morph weights. */
};

typedef struct xr_fbx {
    xr_task *task;
    xr_fbx_document document;
    xr_model_files *files;
    xr_rig_builder builder;
    xr_fbx_object root; /* Of the hierarchy, and of nothing else. */
    xr_fbx_object settings;
    XR_LIST(xr_fbx_object *) objects;
    xr_map embedded;    /* From a file's name to the "Video" object that holds its bytes. */
    xr_map image_files; /* From a file's name to what was found for it. */
    xr_triangulator triangulator;
    bool warned_of_elements;
    const xr_pivoted_node *nodes;
} xr_fbx;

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

/* Goes through the sources of one class, and gives NULL after the last. `next` starts at 0. */
xr_fbx_object *xr_fbx_next_source(const xr_fbx *fbx, const xr_fbx_object *object, const char *class_name,
                                  const char *subclass_or_null, size_t *next);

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

/* One of its numbers, as an index of `limit` control points. */
uint32_t xr_fbx_index(const xr_fbx *fbx, xr_fbx_array array, double number, size_t limit);

/* mesh.c */

/* A vertex of one of a mesh's primitives. FBX calls a position a control point. */
typedef struct xr_fbx_vertex {
    uint32_t primitive, number;
    uint32_t next; /* 1 + another vertex at its control point, or 0. */
} xr_fbx_vertex;

/* A geometry, with a primitive for each material slot that it uses, in the order of their first use. */
typedef struct xr_fbx_mesh {
    xr_rig_primitive *primitives;
    const uint32_t *slots;
    size_t primitive_count;
    const xr_fbx_vertex *vertices;
    const uint32_t *first_vertices; /* By control point: 1 + a vertex at it, or 0. */
    size_t point_count;
    XR_LIST(xr_fbx_object *) channels;       /* Of its blend shapes: one for each morph weight. */
    XR_LIST(const xr_fbx_object *) clusters; /* Of its skin: one for each joint. */
} xr_fbx_mesh;

/* With no skin or blend shapes yet. */
xr_fbx_mesh *xr_fbx_read_mesh(xr_fbx *fbx, const xr_fbx_object *geometry);

/* deformers.c */

void xr_fbx_add_deformers(xr_fbx *fbx, const xr_fbx_object *geometry, xr_fbx_mesh *mesh);

/* The mesh's skin at one node, or NULL. `geometric` takes the mesh to that node's space in the file. */
const xr_rig_skin *xr_fbx_skin(xr_fbx *fbx, const xr_fbx_mesh *mesh, const xr_mat4 *geometric);

/* From a node's space in the file to its space in the rig. */
xr_mat4 xr_fbx_to_rig(const xr_pivoted_node *node, const xr_mat4 *matrix);

/* material.c */

void xr_fbx_find_embedded_files(xr_fbx *fbx);

/* `geometry` is the first that uses it, whose sets of UVs a texture names. */
const xr_model_material *xr_fbx_material(xr_fbx *fbx, xr_fbx_object *object, const xr_fbx_object *geometry);

/* animation.c: after the nodes and meshes, fills in the rig's clips, and returns their descriptions. */
const xr_clip *xr_fbx_read_takes(xr_fbx *fbx, size_t *count);

#endif
