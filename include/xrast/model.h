/* Models from files, and Unity's primitives, ready to draw. docs/models.md says what is read of each format.
 *
 *     xrast_model *model = xrast_model_load("robot.glb", diagnostics);
 *     for (size_t i = 0; i < xrast_model_submesh_count(model); i++) {
 *         const xrast_submesh *submesh = xrast_model_submesh(model, i);
 *         draw.mesh = submesh->mesh;
 *         ...
 *     }
 *
 * A model is in the space of matrix.h, and its fronts are clockwise. A NULL model has nothing in it. */
#ifndef XRAST_MODEL_H
#define XRAST_MODEL_H

#include <xrast/matrix.h>
#include <xrast/mesh.h>
#include <xrast/texture.h>

XRAST_BEGIN_DECLS

typedef struct xrast_model xrast_model;

/* Also reads the materials' textures. One that is missing or unreadable is only a warning. */
XRAST_API xrast_model *xrast_model_load(const char *path, xrast_diagnostics *diagnostics);

/* "cube", "sphere", "capsule", "cylinder", "plane", "quad" or "figure". Each has one submesh. */
XRAST_API xrast_model *xrast_model_primitive(const char *name, xrast_diagnostics *diagnostics);

XRAST_API void xrast_model_destroy(xrast_model *model);

typedef enum xrast_alpha_mode {
    XRAST_ALPHA_OPAQUE,
    XRAST_ALPHA_CUTOUT, /* Drawn only where alpha is at least the cutoff. */
    XRAST_ALPHA_BLEND,
} xrast_alpha_mode;

/* How the file says that a submesh looks. */
typedef struct xrast_model_material {
    const char *name;             /* "" if it has none. */
    float color[4];               /* sRGB, as the texture's bytes are. The two are multiplied. */
    const xrast_texture *texture; /* Never NULL: white, if the file gives none. */
    xrast_sampler sampler;
    xrast_attribute uv_set; /* The texture is read at uv_transform * (u, v, 1) of this attribute. */
    float uv_transform[2][3];
    xrast_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided;
} xrast_model_material;

/* All that has one material. It has normals, and tangents wherever it has UVs. */
typedef struct xrast_submesh {
    const xrast_mesh *mesh;
    xrast_mesh_desc data; /* What the mesh was made from, always with indices. */
    xrast_model_material material;
} xrast_submesh;

XRAST_API size_t xrast_model_submesh_count(const xrast_model *model);

/* NULL past the last. Its mesh and data last until the model is posed, shows another part or is destroyed. */
XRAST_API const xrast_submesh *xrast_model_submesh(const xrast_model *model, size_t index);

/* The first submesh's mesh, for a model that has only one. */
XRAST_API const xrast_mesh *xrast_model_mesh(const xrast_model *model);

typedef struct xrast_box {
    xrast_vec3 min, max;
} xrast_box;

/* Around what is shown, as it is posed. */
XRAST_API xrast_box xrast_model_bounds(const xrast_model *model);

/* The names of the file's nodes or groups, and of its animation clips. NULL past the last. */
XRAST_API const char *xrast_model_part_name(const xrast_model *model, size_t index);
XRAST_API const char *xrast_model_clip_name(const xrast_model *model, size_t index);

/* In seconds. */
XRAST_API double xrast_model_clip_duration(const xrast_model *model, size_t index);

/* Leaves in the submeshes only the first part of this name and the parts under it, or for NULL the whole
 * model. After a failure, this and the next leave the model as it was. */
XRAST_API bool xrast_model_show_part(xrast_model *model, const char *name, xrast_diagnostics *diagnostics);

/* Moves the vertices to where they are so many seconds into a clip, which holds its first and last pose. A
 * model starts in its rest pose. */
XRAST_API bool xrast_model_pose(xrast_model *model, size_t clip, double seconds,
                                xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
