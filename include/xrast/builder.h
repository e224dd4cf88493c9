/* Builds a scene in memory, with no JSON. Each member means what the key of its name does in docs/scenes.md,
 * and one that is left zero takes its default.
 *
 *     xrast_builder *builder = xrast_builder_create(NULL, diagnostics);
 *     xrast_builder_add_material(builder, &(xrast_material_desc){.name = "ghost", .state = "ZTest Greater"},
 *                                diagnostics);
 *     xrast_builder_add_object(builder, &(xrast_object_desc){.mesh = "sphere", .material = "ghost"},
 *                              diagnostics);
 *     xrast_scene *scene = xrast_scene_build(builder, NULL, diagnostics);    // in scene.h
 *     xrast_builder_destroy(builder);
 *
 * A builder copies all that it is given, except textures. Once a call has failed, so does every later one and
 * the building itself, so a program need only check the scene. */
#ifndef XRAST_BUILDER_H
#define XRAST_BUILDER_H

#include <xrast/mesh.h>
#include <xrast/texture.h>

XRAST_BEGIN_DECLS

/* Where an object, a camera or a light is. Give at most one of rotation, quaternion and look_at. */
typedef struct xrast_transform {
    double position[3];
    double rotation[3];    /* Degrees, applied in the order z, x, y. */
    double quaternion[4];  /* x, y, z, w */
    const double *look_at; /* Three numbers: a point for +z to face, with y up. */
    double scale[3];       /* All zeros means 1. */
} xrast_transform;

/* A property or a global. Give one of text, numbers and texture. */
typedef struct xrast_property {
    const char *name;
    const char *text; /* As a value of --set: "0.5", "0,1,0", "#ff8000", "NotEqual", "bricks", "skin.png". */
    const float *numbers; /* A scalar, a vector or an array. */
    size_t count;
    const xrast_texture *texture; /* It must last as long as the scene. */
    const xrast_sampler *sampler; /* For that texture. */
} xrast_property;

/* Colours here are text, in the forms of xrast_property: "#336699" or "0.2,0.4,0.6". */
typedef struct xrast_builder_desc {
    /* Names the scene in diagnostics, and relative paths start at its folder. It need not exist. */
    const char *path;
    int32_t width, height;
    double time;
    uint32_t samples, depth_bits;
    bool hdr;
    bool direct3d; /* "graphics_api" */
    bool linear;   /* "color_space" */
    const char *ambient;
    const xrast_property *globals;
    size_t global_count;
    const char *keywords; /* With spaces between them. */
} xrast_builder_desc;

typedef struct xrast_material_desc {
    const char *name;
    const char *shader;
    const char *shader_text; /* ShaderLab source. `shader` then only names it, and places its includes. */
    const char *queue;       /* "2001" or "Geometry+1" */
    const char *state;
    const char *keywords; /* With spaces between them. */
    const xrast_property *properties;
    size_t property_count;
} xrast_material_desc;

typedef struct xrast_object_desc {
    const char *name;
    const char *mesh;
    const char *material;
    const char *const *materials; /* Instead, those for the submeshes in turn. */
    size_t material_count;
    const char *overlay;
    const xrast_property *properties;
    size_t property_count;
    xrast_transform transform;
    double fit;
    const char *parent;
    const char *layer;
} xrast_object_desc;

typedef struct xrast_light_desc {
    bool point;
    xrast_transform transform;
    const char *color;
    double intensity, range;
} xrast_light_desc;

typedef enum xrast_camera_clear {
    XRAST_CAMERA_CLEAR_DEFAULT, /* Colour for the first camera on a target, and nothing for later ones. */
    XRAST_CAMERA_CLEAR_COLOR,
    XRAST_CAMERA_CLEAR_DEPTH,
    XRAST_CAMERA_CLEAR_NONE,
    XRAST_CAMERA_CLEAR_SKY,
} xrast_camera_clear;

typedef struct xrast_camera_desc {
    const char *name;
    xrast_transform transform;
    double fov, orthographic_size;
    double near_plane, far_plane;
    xrast_camera_clear clear;
    const char *background;
    const char *const *layers;
    size_t layer_count;
    double viewport[4];
    const char *replacement, *replacement_tag; /* a shader, and the tag that it goes by */
    const char *const *effects;                /* the names of materials */
    size_t effect_count;
    const char *target; /* A render texture of the picture's size. */
} xrast_camera_desc;

typedef struct xrast_builder xrast_builder;

/* A NULL desc takes the defaults. */
XRAST_API xrast_builder *xrast_builder_create(const xrast_builder_desc *desc, xrast_diagnostics *diagnostics);

/* Building empties a builder, which must still be destroyed. The scene does not need it. */
XRAST_API void xrast_builder_destroy(xrast_builder *builder);

/* A mesh or a material must be added before the objects and cameras that name it. */
XRAST_API bool xrast_builder_add_mesh(xrast_builder *builder, const char *name, const xrast_mesh_desc *desc,
                                      xrast_diagnostics *diagnostics);
XRAST_API bool xrast_builder_add_material(xrast_builder *builder, const xrast_material_desc *desc,
                                          xrast_diagnostics *diagnostics);
XRAST_API bool xrast_builder_add_object(xrast_builder *builder, const xrast_object_desc *desc,
                                        xrast_diagnostics *diagnostics);

/* Without any, one camera frames the objects. */
XRAST_API bool xrast_builder_add_camera(xrast_builder *builder, const xrast_camera_desc *desc,
                                        xrast_diagnostics *diagnostics);

/* The first directional light takes the place of the default main light. */
XRAST_API bool xrast_builder_add_light(xrast_builder *builder, const xrast_light_desc *desc,
                                       xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
