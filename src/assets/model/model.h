/* Models: OBJ, glTF and FBX files as Unity imports them, and its primitives. All memory is the task's. */
#ifndef XR_ASSETS_MODEL_MODEL_H
#define XR_ASSETS_MODEL_MODEL_H

#include <xrast/model.h>

#include "assets/image/image.h"
#include "base/matrix.h"
#include "base/source.h"
#include "base/text.h"

/* For a whole model, with every instance of a mesh counted. */
enum { XR_MODEL_MAX_VERTICES = 1 << 22, XR_MODEL_MAX_TRIANGLES = 1 << 23, XR_MODEL_MAX_MATERIALS = 1 << 16 };

/* An image file that is not yet read or decoded. */
typedef struct xr_model_texture {
    const char *path;     /* A file that exists; for embedded bytes, a unique name to show in messages. */
    const uint8_t *bytes; /* The embedded file, or NULL. */
    size_t size;
    xr_place place; /* Where the model names it. */
    xrast_sampler sampler;
    bool mipmaps;
    /* It is read at uv * scale + uv.yx * shear + offset. Scale and offset are Unity's tiling and offset. */
    double scale[2], shear[2], offset[2];
    uint32_t uv_set;
} xr_model_texture;

/* Whether the vertices' colours multiply the material's, and how they are encoded. */
typedef enum xr_vertex_colors { XR_COLORS_UNUSED, XR_COLORS_SRGB, XR_COLORS_LINEAR } xr_vertex_colors;

typedef struct xr_model_material {
    const char *name;                /* Never NULL; "" where the file gives none. */
    double color[4];                 /* sRGB, like a scene's colours. White by default. */
    const xr_model_texture *texture; /* Or NULL. A missing file is a warning, and gives NULL. */
    const char *texture_name;        /* Its file as an OBJ or FBX model names it, found or not; or NULL. */
    xr_vertex_colors vertex_colors;
    double emission[3]; /* sRGB, and perhaps above 1. */
    const xr_model_texture *emission_texture;
    xrast_alpha_mode alpha_mode;
    double alpha_cutoff;
    bool double_sided, unlit;
} xr_model_material;

/* White, opaque and nameless. */
extern const xr_model_material xr_plain_material;

#define XR_NO_PARENT UINT32_MAX

/* Where a part is in its parent's space. It is scaled, then rotated, then moved. */
typedef struct xr_part_pose {
    xr_vec3 position, scale;
    xr_quat rotation;
} xr_part_pose;

#define XR_POSE_IDENTITY ((xr_part_pose){.scale = {1, 1, 1}, .rotation = XR_QUAT_IDENTITY})

/* A node of the file's hierarchy, or a group of an OBJ file. */
typedef struct xr_named_part {
    const char *name;  /* "" where the file gives none. */
    uint32_t parent;   /* or XR_NO_PARENT */
    xr_part_pose pose; /* At rest. */
    bool has_mesh;
    bool hidden;           /* Its mesh is not in the model's submeshes. */
    const uint32_t *bones; /* The parts that skin its mesh. */
    size_t bone_count, blend_shape_count;
    /* The rest is for its rig (rig.h), whose lists hold its joints, morph weights and instances. */
    const xr_mat4 *matrix; /* Stands in for the pose; or NULL. */
    size_t first_joint, first_weight, first_instance, instance_count;
} xr_named_part;

/* So many of a submesh's indices, after those of the ranges before it, belong to one part. */
typedef struct xr_part_range {
    uint32_t part, index_count;
    uint32_t order; /* Rises through the file, across submeshes. */
} xr_part_range;

typedef XR_LIST(xr_part_range) xr_part_ranges;

/* All the triangles of one material, or its lines, or its points. Those from files and primitives always have
 * normals and indices. */
typedef struct xr_submesh {
    xrast_mesh_desc desc;
    const xr_model_material *material; /* Never NULL. */
    xr_part_ranges ranges;
} xr_submesh;

typedef struct xr_clip {
    const char *name; /* "" where the file gives none. */
    double duration;  /* In seconds. */
    /* The rest is for the rig. Each format has keys of its own kind, and `sample` applies them to the parts'
     * poses and the morph weights, which come in as they are at rest. */
    void (*sample)(xr_task *task, const struct xr_clip *clip, double seconds, xr_part_pose *poses,
                   double *weights);
    const void *keys;
    uint64_t cost; /* Its share of xr_model_pose_cost. */
} xr_clip;

typedef struct xr_model {
    const xr_submesh *submeshes; /* In the order of their materials' first use; at rest, if animated. */
    size_t submesh_count;        /* 0 for a file with nothing to draw, which is a warning. */
    xr_bounds bounds;
    const xr_named_part *parts;
    size_t part_count;
    const xr_clip *clips;
    size_t clip_count;
    uint64_t unearned_bytes;  /* How much more it unpacked to than the size of its files accounts for. */
    const struct xr_rig *rig; /* What xr_model_pose needs. */
} xr_model;

/* A model of just these submeshes, which it keeps. Their bounds are worked out. */
xr_model *xr_model_of(xr_task *task, const xr_submesh *submeshes, size_t count);

/* Whether the extension is that of a model format, even one that xr_model_read refuses with advice. */
bool xr_is_model_path(const char *path);

/* The files that reading a model has asked for, itself included. All zeros is empty. */
typedef struct xr_model_paths {
    xr_strings read, missing;
} xr_model_paths;

/* Unity's import settings, for OBJ and FBX files. */
typedef struct xr_model_import {
    double scale;
    bool use_file_scale;      /* Also scale from an FBX file's units to metres. */
    bool calculate_normals;   /* Even where the file has some. */
    double smoothing_angle;   /* In degrees. Calculated normals break at edges that bend more. */
    bool swap_uvs;            /* The first two sets. */
    bool names_textures_only; /* No texture file is looked for or missed, since the caller finds them. */
    bool groups_only;         /* An OBJ file's parts are just its groups, as in Unity, and not its objects. */
} xr_model_import;

#define XR_MODEL_IMPORT_DEFAULT ((xr_model_import){.scale = 1, .use_file_scale = true, .smoothing_angle = 60})

/* `paths` may be NULL. It is filled as the reading goes, so it also tells of one that failed. A NULL `import`
 * gives each format's defaults. */
const xr_model *xr_model_read(xr_task *task, const char *path, xr_place wanted_at, xr_model_paths *paths,
                              const xr_model_import *import);

/* The second half of that, once the file is in memory. Its path picks the format and locates the files that
 * it names. */
const xr_model *xr_model_parse(xr_task *task, const xr_source *source, xr_model_paths *paths,
                               const xr_model_import *import);

/* "cube", "sphere", "capsule", "cylinder", "plane", "quad" and "figure", in any letter case; else NULL. */
const xr_model *xr_model_primitive(xr_task *task, const char *name);

enum { XR_PRIMITIVE_COUNT = 7 };
extern const char *const xr_primitive_names[XR_PRIMITIVE_COUNT];

/* A new model with the same submeshes and materials, `seconds` into a clip. A looping clip repeats; another
 * holds its first and last pose. The result may share memory with `model`. */
const xr_model *xr_model_pose(xr_task *task, const xr_model *model, size_t clip, double seconds, bool loop);

/* The first part with that name. Fails at `place`, naming the nearest, if there is none. */
size_t xr_model_find_part(xr_task *task, const xr_model *model, const char *name, xr_place place);

/* A model of one part and those under it, where they are in the whole. It has no clips, so pose first. Every
 * submesh keeps its number, though it may be empty. */
const xr_model *xr_model_part(xr_task *task, const xr_model *model, size_t part);

/* What bends a part's mesh. All zeros leaves it as it was modelled. */
typedef struct xr_deformation {
    const xr_mat4 *bones; /* For each of the part's bones, from its space to that of the result; or NULL. */
    const double *blend_weights; /* From 0 to 1. Any that are left out are 0. */
    size_t blend_weight_count;
} xr_deformation;

/* The mesh of one part alone, in that part's space, as Unity's Mesh: it has a submesh for each material that
 * the part uses, in the order of their first use there. `deformation` may be NULL. */
const xr_model *xr_model_part_mesh(xr_task *task, const xr_model *model, size_t part,
                                   const xr_deformation *deformation);

/* Around the poses at evenly spaced times from a clip's start to its end. */
xr_bounds xr_model_clip_bounds(xr_task *task, const xr_model *model, size_t clip);

/* Roughly the time and memory that a pose takes, counted in plain vertices. */
uint64_t xr_model_pose_cost(const xr_model *model, size_t clip);

/* A texture that cannot be read or decoded is a warning, and gives one white pixel. */
xr_image xr_model_texture_decode(xr_task *task, const xr_model_texture *texture,
                                 xr_pixel_allowance *allowance);

/* For any mesh whose indices are in range. */

/* Ignores what is not finite; all zeros if nothing is left. */
xr_bounds xr_mesh_bounds(const xrast_mesh_desc *desc);

/* The mesh with tangents added, unless it has them or has no UVs. They point along +u, with the bitangent's
 * sign in w. */
xrast_mesh_desc xr_mesh_with_tangents(xr_task *task, const xrast_mesh_desc *desc);

#endif
