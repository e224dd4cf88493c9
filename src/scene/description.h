/* The description of a scene: plain data that says what was asked for, and where each thing was asked.
 *
 * The JSON reader, the builder, previews and --set fill one, through builder.h. Once it is finished, its
 * names are resolved and its numbers are in range. It knows nothing of shaders, and has opened no file but
 * its own: what needs those is checked by the layer that draws it, which only reads the description.
 *
 * Whatever was given has a place, and a default has none. A relative path starts at the folder of the source
 * of its place. */
#ifndef XR_SCENE_DESCRIPTION_H
#define XR_SCENE_DESCRIPTION_H

#include <xrast/mesh.h>
#include <xrast/target.h>
#include <xrast/texture.h>

#include "base/json.h"
#include "base/matrix.h"

/* A name, a word or a path. The text is NULL if it was not given. */
typedef struct xr_placed_text {
    const char *text;
    xr_place place;
} xr_placed_text;

typedef XR_LIST(xr_placed_text) xr_placed_texts;

/* Motion. */

/* How a key is approached from the one before it. */
typedef enum xr_ease { XR_EASE_LINEAR, XR_EASE_SMOOTH, XR_EASE_STEP } xr_ease;

typedef struct xr_key {
    double time;
    double value[4];
    xr_ease ease;
    xr_place place; /* of the value */
} xr_key;

/* In order of time. Before the first key and after the last, the value holds. */
typedef XR_LIST(xr_key) xr_track;

typedef enum xr_transform_part {
    XR_TRANSFORM_POSITION,
    XR_TRANSFORM_ROTATION, /* Euler degrees */
    XR_TRANSFORM_SCALE,
    XR_TRANSFORM_LOOK_AT,
} xr_transform_part;

enum { XR_TRANSFORM_PART_COUNT = XR_TRANSFORM_LOOK_AT + 1 };

/* Which member of a transform turns it. */
typedef enum xr_orientation {
    XR_ORIENTATION_EULER,
    XR_ORIENTATION_QUATERNION,
    XR_ORIENTATION_LOOK_AT,
} xr_orientation;

typedef struct xr_transform {
    xr_vec3 parts[XR_TRANSFORM_PART_COUNT];
    xr_quat quaternion; /* of length 1 */
    xr_orientation orientation;
} xr_transform;

static inline xr_transform xr_transform_default(void)
{
    return (xr_transform){.parts[XR_TRANSFORM_SCALE] = {1, 1, 1}, .quaternion = XR_QUAT_IDENTITY};
}

/* Scales, then turns, then moves. */
static inline xr_mat4 xr_transform_matrix(const xr_transform *transform)
{
    const xr_vec3 *parts = transform->parts;
    const xr_mat4 rotation =
        transform->orientation == XR_ORIENTATION_LOOK_AT
            ? xr_mat4_look(xr_vec3_subtract(parts[XR_TRANSFORM_LOOK_AT], parts[XR_TRANSFORM_POSITION]))
        : transform->orientation == XR_ORIENTATION_QUATERNION
            ? xr_mat4_from_quat(transform->quaternion)
            : xr_mat4_from_euler(parts[XR_TRANSFORM_ROTATION]);
    return xr_mat4_trs(parts[XR_TRANSFORM_POSITION], &rotation, parts[XR_TRANSFORM_SCALE]);
}

/* Where an object, a camera or a light is, relative to any parent. */
typedef struct xr_node_desc {
    xr_transform rest;
    xr_track *tracks; /* One for each xr_transform_part, some of them empty; NULL if it has no keyframes. */
} xr_node_desc;

/* Values. */

typedef enum xr_alpha_source {
    XR_ALPHA_FROM_FILE,
    XR_ALPHA_FROM_NOTHING,
    XR_ALPHA_FROM_GREY
} xr_alpha_source;

/* Which power of two each side is scaled to. The values are those of Unity's "nPOTScale". */
typedef enum xr_power_of_two {
    XR_POWER_NONE,
    XR_POWER_NEAREST,
    XR_POWER_LARGER,
    XR_POWER_SMALLER
} xr_power_of_two;

/* What an editor does to an image as it imports it. All zeros does nothing. */
typedef struct xr_image_import {
    int32_t max_side; /* A larger image is scaled down; 0 for no limit. */
    xr_power_of_two power_of_two;
    xr_alpha_source alpha;
    double bumpiness; /* Above 0, the image holds heights, and becomes a normal map. */
    bool cube;        /* It is a panorama, a cross or a strip, and becomes six faces. */
} xr_image_import;

typedef struct xr_texture_desc {
    xr_placed_texts files;     /* One stock name, render texture or path; or several paths, a layer each. */
    const xrast_texture *made; /* Instead of files, a texture that a C program made and keeps. */
    xrast_filter filter;
    xrast_wrap wrap_u, wrap_v;
    bool has_wrap; /* Otherwise a render texture is clamped, and any other repeats. */
    bool mipmaps;
    bool has_srgb, srgb; /* By default, whatever holds colours is sRGB. */
    int32_t layers;      /* To divide the images into. */
    double scale[2], offset[2];
    const xr_image_import *import; /* For an editor's texture; otherwise NULL. */
} xr_texture_desc;

/* How a value was written. What it means depends on the shader: see xr_value_vector. */
typedef enum xr_value_form {
    XR_FORM_NUMBER,  /* one number; true is 1 */
    XR_FORM_LIST,    /* any count of numbers */
    XR_FORM_COLOR,   /* four numbers, from "#rrggbb": known to be an sRGB colour */
    XR_FORM_ROWS,    /* a list of lists, each padded to four numbers */
    XR_FORM_TEXT,    /* a word such as "NotEqual", or the name or path of a texture */
    XR_FORM_TEXTURE, /* a texture with its options */
} xr_value_form;

typedef struct xr_value_desc {
    xr_value_form form;
    uint32_t count; /* of numbers */
    union {
        const double *numbers;
        const char *text;
        const xr_texture_desc *texture;
    };
    xr_place place;
} xr_value_desc;

/* A property of a material or an object, or a global. With keys, its value is that of the first. */
typedef struct xr_property_desc {
    xr_placed_text name;
    xr_value_desc value;
    xr_track track;
    bool saved; /* An editor wrote it, so it is normal that nothing reads it. */
} xr_property_desc;

/* Of two with one name, the later counts. */
typedef XR_LIST(xr_property_desc) xr_property_descs;

/* An sRGB colour. */
typedef struct xr_color_desc {
    double rgba[4];
    xr_place place;
} xr_color_desc;

/* Materials. */

typedef struct xr_queue_desc {
    const char *name; /* such as "Geometry+1", not yet parsed; NULL for a number */
    int32_t number;   /* -1 leaves the queue to the shader. */
    xr_place place;
} xr_queue_desc;

typedef struct xr_tag_desc {
    xr_placed_text name;
    const char *value;
} xr_tag_desc;

typedef struct xr_material_desc {
    size_t index;
    const char *name; /* One that is written in place has the name of what uses it. */
    xr_place place;
    bool saved;              /* An editor wrote it. If it cannot be drawn, it gets a stand-in. */
    bool is_stand_in;        /* for a saved one that could not be read */
    xr_placed_text shader;   /* a stock name or a path */
    const char *shader_text; /* If not NULL, the shader's source, which `shader` only names. */
    xr_queue_desc queue;
    xr_placed_text state; /* ShaderLab commands */
    bool has_passes;
    xr_placed_texts passes;          /* names, or indices in decimal */
    xr_placed_texts disabled_passes; /* values of the LightMode tag, in any letter case */
    xr_placed_texts keywords;
    bool has_saved_keywords; /* An editor wrote those, so it is normal that nothing reads some of them. */
    XR_LIST(xr_tag_desc) tags;
    xr_property_descs properties;
} xr_material_desc;

typedef struct xr_material_use {
    const xr_material_desc *material;
    xr_placed_text submesh; /* The model's name for the material that this replaces; or none. */
} xr_material_use;

typedef XR_LIST(xr_material_use) xr_material_uses;

/* Objects. */

typedef enum xr_model_kind {
    XR_MODEL_INLINE,
    XR_MODEL_PRIMITIVE,
    XR_MODEL_FILE,
    XR_MODEL_READ
} xr_model_kind;

/* There is one for each name, so two may be different paths to one file. */
typedef struct xr_model_desc {
    size_t index;
    xr_model_kind kind;
    xr_placed_text name;          /* its key, the primitive's name, or the path */
    xrast_mesh_desc mesh;         /* for XR_MODEL_INLINE; its indices are in range */
    const struct xr_model *model; /* for XR_MODEL_READ: a mesh that an importer has read */
} xr_model_desc;

/* Without one, an object plays its model's first clip, if there is any. */
typedef struct xr_animation_desc {
    xr_place place;
    bool plays;          /* Otherwise it holds the rest pose. */
    xr_placed_text clip; /* The text is NULL for an index, which is then at this place. */
    size_t clip_index;
    double speed, start;
    bool loop;
} xr_animation_desc;

typedef enum xr_casting {
    XR_CASTING_ON,
    XR_CASTING_OFF,
    XR_CASTING_TWO_SIDED,
    XR_CASTING_SHADOWS_ONLY
} xr_casting;

#define XR_ALL_LAYERS UINT64_MAX

typedef struct xr_object_desc {
    size_t index;
    const char *name;
    xr_place place;
    xr_node_desc node;
    const struct xr_object_desc *parent;
    xr_placed_text parent_name; /* If it was given by name, finishing looks it up. */
    bool shares_name;           /* A later object has its name too, so it cannot be named as a parent. */
    uint64_t layer;             /* one bit */
    const xr_model_desc *model; /* NULL for a group, which has none of what follows. */
    double fit;                 /* The length for the model's longest side, or 0 to leave it as it is. */
    /* Either all name a submesh, and the other submeshes keep the model's materials; or none does, and they
     * go to the submeshes in turn. */
    xr_material_uses materials;
    xr_material_uses overlays;
    xr_property_descs properties;
    const xr_animation_desc *animation;
    xr_casting casting; /* of shadows */
    bool ignores_shadows;
    bool is_culled;        /* A camera that cannot see its bounds leaves it out. */
    int32_t sorting_order; /* Lower ones come first among the opaque queues, and among the others. */
} xr_object_desc;

/* Lights. */

typedef enum xr_light_type { XR_LIGHT_DIRECTIONAL, XR_LIGHT_POINT, XR_LIGHT_SPOT } xr_light_type;
typedef enum xr_shadow_mode { XR_SHADOWS_OFF, XR_SHADOWS_HARD, XR_SHADOWS_SOFT } xr_shadow_mode;

enum { XR_MAX_CASCADES = 4 };

typedef struct xr_light_desc {
    xr_place place;
    xr_node_desc node;
    xr_light_type type;
    xr_color_desc color;
    double intensity, range;
    double spot_angle; /* of the whole cone, in degrees */

    /* For the main light only. */
    xr_shadow_mode shadows;
    double shadow_strength, shadow_distance;
    double shadow_bias, shadow_normal_bias; /* in texels of the shadow map */
    int32_t shadow_resolution;
    double shadow_resolution_scale; /* If above 0, the map's side is this times the picture's longer one
                                       instead, rounded up to a power of two. */
    int32_t shadow_cascades;        /* from 1 */
    double shadow_splits[XR_MAX_CASCADES - 1]; /* Where each but the last ends, as a share of the distance; 0
                                                  for Unity's usual place. */
} xr_light_desc;

/* A reflection probe: what is seen from one point, for the objects in a box to reflect. */
typedef struct xr_probe_desc {
    xr_place place;
    xr_vec3 position, box_min, box_max;
    double near_plane, far_plane, intensity;
    uint64_t layers;
    int32_t importance;
} xr_probe_desc;

enum { XR_MAX_PROBES = 8 };

typedef enum xr_ambient_mode { XR_AMBIENT_FLAT, XR_AMBIENT_GRADIENT, XR_AMBIENT_SKY } xr_ambient_mode;
typedef enum xr_fog_mode { XR_FOG_OFF, XR_FOG_LINEAR, XR_FOG_EXP, XR_FOG_EXP2 } xr_fog_mode;

typedef struct xr_fog_desc {
    xr_fog_mode mode;
    xr_color_desc color;
    double density;    /* for the exponential modes */
    double start, end; /* for the linear one */
} xr_fog_desc;

/* Cameras. */

/* What the picture or a render texture holds. */
typedef struct xr_buffers_desc {
    xr_place place, samples_place, depth_place;
    int32_t width, height; /* For a render texture, 0 takes the picture's. */
    uint32_t samples;      /* 1, 2, 4 or 8 */
    uint32_t depth_bits; /* 16, which has no stencil; 24; or 32, a float. Under direct3d 24 is a float too. */
    bool hdr;            /* Colour is in half floats. */
    bool depth_only;     /* A render texture with no colour, whose depth is what shaders sample. */
} xr_buffers_desc;

typedef struct xr_render_texture_desc {
    size_t index;
    const char *name;
    xr_buffers_desc buffers;
} xr_render_texture_desc;

typedef enum xr_clear_mode { XR_CLEAR_COLOR, XR_CLEAR_DEPTH, XR_CLEAR_NONE, XR_CLEAR_SKY } xr_clear_mode;

/* How _CameraDepthTexture is made. */
typedef enum xr_depth_mode { XR_DEPTH_AUTO, XR_DEPTH_PREPASS, XR_DEPTH_COPY, XR_DEPTH_NONE } xr_depth_mode;

typedef struct xr_replacement_desc {
    xr_place place;
    xr_placed_text shader; /* Its text is NULL if the camera has no replacement. */
    const char *tag;       /* "" for every object */
    xr_placed_text state;
} xr_replacement_desc;

typedef enum xr_redraw_event {
    XR_REDRAW_AFTER_CLEAR,
    XR_REDRAW_AFTER_OPAQUE,
    XR_REDRAW_AFTER_SKY,
    XR_REDRAW_AFTER_TRANSPARENT,
} xr_redraw_event;

typedef enum xr_queue_range { XR_QUEUES_ALL, XR_QUEUES_OPAQUE, XR_QUEUES_TRANSPARENT } xr_queue_range;

typedef struct xr_redraw_desc {
    xr_place place;
    xr_redraw_event event;
    xr_queue_range queues;
    uint64_t layers;
    bool within_camera_layers;   /* Finishing takes the layers that the camera does not see out of them. */
    xr_placed_texts light_modes; /* If there are any, it draws the passes that have these LightMode tags. */
    const xr_material_desc *material; /* In place of the objects' own, or NULL. */
    xr_placed_text pass; /* The one pass of that material: a name, or an index in decimal. None means 0. */
    xr_placed_text state;
} xr_redraw_desc;

typedef struct xr_camera_desc {
    size_t index;
    const char *name;
    xr_place place;
    xr_node_desc node;
    bool frames_objects;  /* It was added to a scene without cameras, and is yet to be aimed. */
    double orbit_seconds; /* For one turn about the vertical through orbit_center; 0 for no orbit. */
    xr_vec3 orbit_center;

    bool orthographic;
    double fov, orthographic_size, near_plane, far_plane;
    bool is_oblique; /* The near plane is the one through clip_point, in the world; clip_normal points to what
                        is drawn. */
    xr_vec3 clip_point, clip_normal;

    const xr_render_texture_desc *target; /* NULL for the picture */
    bool first_on_target;
    double viewport[4]; /* x, y, width and height, as fractions from the bottom left; not yet checked */
    xr_clear_mode clear;
    xr_color_desc background;
    xr_depth_mode depth_mode;
    bool depth_priming; /* URP's */
    bool wireframe;
    uint64_t layers;
    /* URP's renderer: the layers of the ordinary draws, which redraws and shadows do not mind, and ShaderLab
     * commands that those draws obey. */
    uint64_t opaque_layers, transparent_layers;
    xr_placed_text state;
    xr_replacement_desc replacement;
    XR_LIST(xr_redraw_desc) redraws;
    xr_material_uses effects;

    struct {
        xr_place fov, near_plane, far_plane, target, viewport, clear, depth_mode, clip_plane, depth_priming;
    } places;
} xr_camera_desc;

/* What the scene says about its own result. */

typedef enum xr_expectation_kind { XR_EXPECT_PIXEL, XR_EXPECT_WRITTEN } xr_expectation_kind;

typedef struct xr_expectation {
    xr_expectation_kind kind;
    xr_place place;
    const char *description; /* or NULL */
    bool has_time;           /* Otherwise it holds for the time that is being drawn. */
    double time;

    /* The pixel is inside the size that the scene gives, which whoever draws it may have changed. */
    int32_t x, y;
    uint32_t buffers;  /* xrast_buffer bits: those that it names */
    uint32_t channels; /* 3 or 4 */
    xrast_pixel pixel;
    uint32_t tolerance; /* For colour levels and depth steps. Stencil is exact. */
    bool has_sample;    /* It is about one sample, which the scene's own picture has. */
    uint32_t sample;
    bool depth_is_number; /* The depth is `depth_number`, as shaders see it, and not pixel.depth. */
    double depth_number;
    uint32_t half_channels; /* 3 or 4 if it gives `half_color`, the colour of an hdr picture; otherwise 0 */
    double half_color[4];

    /* The fragments that the objects of this name wrote, in all their draws but those into depth textures. */
    const char *object;
    const char *pass;             /* A name, or an index in decimal; NULL for all. */
    const xr_camera_desc *camera; /* NULL for all. */
    uint64_t least, most;
} xr_expectation;

/* Changes from outside the file, such as --set. */

typedef enum xr_edit_kind { XR_EDIT_GLOBAL, XR_EDIT_PROPERTY, XR_EDIT_QUEUE, XR_EDIT_STATE } xr_edit_kind;

/* An edit keeps its target as a name, since that may be a material that only a model's file brings. */
typedef struct xr_edit_desc {
    xr_edit_kind kind;
    xr_placed_text target; /* materials and objects of this name, "replacement", or "*"; none for a global */
    xr_property_desc property;
    xr_queue_desc queue;
    xr_placed_text state; /* ShaderLab commands */

    /* A name may hold dots, as "Material.001" does. So where a state's target matches nothing as a whole, it
     * is the name and the pass given here; `owner` is NULL if it has no dot, and `pass` is NULL for "*". */
    const char *owner;
    xr_placed_text pass;
} xr_edit_desc;

/* The whole. */

typedef enum xr_pipeline_choice {
    XR_PIPELINE_CHOICE_BUILT_IN,
    XR_PIPELINE_CHOICE_URP,
    XR_PIPELINE_CHOICE_BY_SHADERS,
} xr_pipeline_choice;

typedef struct xr_description {
    xr_place place;      /* Its source has the scene's path. */
    const char *summary; /* The author's own words, or NULL. */
    xr_buffers_desc picture;
    double time, fps;
    bool has_frames;
    int32_t first_frame, last_frame;
    double duration; /* When its keyframes and orbits have played once. Models' clips are not counted. */

    bool linear;
    bool direct3d; /* Shaders see Direct3D 11, with reversed float depth. Otherwise they see OpenGL. */
    xr_pipeline_choice pipeline;
    bool saved;            /* It is a scene of Unity's, or extends one. */
    bool linear_intensity; /* A light's colour is decoded before its intensity applies, as it always is in
                              URP. */
    xr_ambient_mode ambient_mode;
    xr_color_desc ambient; /* The flat colour, or the top of the gradient. */
    xr_color_desc ambient_horizon, ambient_bottom;
    double ambient_intensity;    /* for XR_AMBIENT_SKY */
    double reflection_intensity; /* for the sky */
    XR_LIST(xr_probe_desc) probes;
    xr_fog_desc fog;
    const xr_material_desc *sky_material;           /* NULL for a gradient of the next three. */
    xr_color_desc sky_top, sky_horizon, sky_bottom; /* One without a place is left to the sky's shader. */
    xr_property_descs globals;
    xr_placed_texts keywords;

    /* Each item's `index` is its position here. */
    XR_LIST(xr_model_desc *) models;
    XR_LIST(xr_material_desc *) materials;
    XR_LIST(xr_object_desc *) objects;
    XR_LIST(xr_render_texture_desc *) render_textures;
    XR_LIST(xr_camera_desc *) cameras; /* at least one */

    XR_LIST(xr_light_desc *) lights;           /* The main one first. */
    XR_LIST(const xr_object_desc *) hierarchy; /* The objects again, each after its parent. */
    XR_LIST(const char *) layers;              /* The name of each bit. */
    XR_LIST(xr_expectation) expectations;
    xr_placed_texts silences;    /* Ids of notes and warnings to leave out. */
    XR_LIST(xr_edit_desc) edits; /* To apply in order. */
} xr_description;

/* builder.c */

/* Whether the scene asks that notes and warnings with this id be left out. */
bool xr_description_silences(const xr_description *description, const char *id);

/* value.c: a value as what its property turns out to be. Each fails at the value, quoting `name`, if it
 * cannot be that. */

/* One to four numbers, or a colour. After three numbers the fourth is 1; others that are missing are 0. */
void xr_value_vector(xr_task *task, const xr_value_desc *value, const char *name, double vector[4]);

/* A texture's name or path gets the default options. */
const xr_texture_desc *xr_value_texture(xr_task *task, const xr_value_desc *value, const char *name);

/* For a property that is a colour without [HDR]: fails if it or one of its keys was typed as bytes. */
void xr_check_color_property(xr_task *task, const xr_property_desc *property);

/* json/ and set.c. The description, and a copy of the text, belong to the task's arena. */

/* Reads the file, or else the text as if it were that file's. It fills `description` as it goes, so that
 * after a failure its silences still apply. The importer (builder.h) reads any of Unity's files that it
 * names. */
struct xr_importer;
void xr_description_read_json(xr_task *task, xr_description *description, const char *path, const char *text,
                              size_t size, const struct xr_importer *importer);

/* Whether a JSON file was meant as a scene: it has a key that only scenes have, perhaps misspelt. */
bool xr_json_resembles_scene(xr_task *task, const xr_json *root);

/* The ShaderLab commands that --set can give. */
enum { XR_STATE_COMMAND_COUNT = 10 };
extern const char *const xr_state_commands[XR_STATE_COMMAND_COUNT];

/* Adds the edit that each --set argument asks for. */
void xr_description_set(xr_task *task, xr_description *description, const char *const *arguments,
                        size_t count);

#endif
