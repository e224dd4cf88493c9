/* The preview of a lone shader is made in three steps. A probe, with flat stand-ins for the meshes and no
 * textures, shows what state the shader has and what its programs read. The preview is arranged to suit that,
 * and described as a scene. Last, a review draws the scene to see whether anything came of it. */
#ifndef XR_TOOLS_PREVIEW_PREVIEW_H
#define XR_TOOLS_PREVIEW_PREVIEW_H

#include <xrast/preview.h>

#include "scene/builder.h"
#include "unity/pipeline/frame.h"

#define XR_PREVIEW_FIGURE "figure"

/* The floor is normally drawn before every shader's queue, and the wall where a game's walls are. */
enum { XR_PREVIEW_FLOOR_QUEUE = 900, XR_PREVIEW_WALL_QUEUE = 2000 };

/* What the shader is shown on. */
typedef enum xr_preview_shape {
    XR_SHAPE_PROBE,
    XR_SHAPE_FIGURE, /* or the user's mesh */
    XR_SHAPE_SPRITE,
    XR_SHAPE_TEXT,
    XR_SHAPE_DISTANCE_TEXT, /* Its atlas is a signed distance field. */
    XR_SHAPE_SKY,
    XR_SHAPE_SCREEN, /* It is an image effect, and the figure is plainly lit. */
} xr_preview_shape;

typedef struct xr_preview_shader {
    const char *path; /* Of a shader or of a .mat file. NULL if it is absent. */
    const xr_shader *shader;
    const char *main_texture; /* The property that gets a picture, or NULL. */
} xr_preview_shader;

typedef struct xr_preview {
    int32_t width, height; /* 0 for the default */
    double time;
    bool direct3d;
    xr_importer importer;
    const char *prefab; /* Shown alone, as a mesh is; or NULL. */
    const char *mesh;   /* The user's, or NULL. Without a subject, it is shown in its own materials. */
    xr_preview_shader subject, wall, mask, replacement;
    const char *replacement_tag; /* "" for every object */

    /* What xr_preview_arrange decides. */
    xr_preview_shape shape;
    bool floor_intersects; /* the figure, for a shader that marks where surfaces meet */
    bool depth_prepass;    /* The subject reads the depth texture before a copy could be made. */
    bool shows_mask;       /* The subject has no colour, so the wall and the floor leave out what it masks. */
    int32_t wall_queue, floor_queue;
    const char *wall_state, *floor_state; /* ShaderLab commands, or NULL */
} xr_preview;

/* arrange.c */

/* Fits the preview to the scene that its probe gave, with a note for what a user would not expect. */
void xr_preview_arrange(xr_task *task, xr_preview *preview, const xrast_scene *probe);

/* Whether it is a texture that is meant to hold a picture. With passes, it must be one that they read. */
bool xr_preview_takes_picture(const xr_property *property, const xr_pass_list *passes);

/* The property that gets the picture, or NULL. With passes, only one that they read. */
const char *xr_preview_main_texture(const xr_shader *shader, const xr_pass_list *passes);

/* How the camera's main render pass draws the figure. NULL if that is a user's mesh with nothing in it. */
const xr_draw_item *xr_preview_figure(const xrast_scene *scene, size_t camera);

/* The first pass that draws and whose state passes the test, which may be NULL. NULL if there is none. */
const xr_shading *xr_preview_find_pass(const xr_pass_list *passes, bool (*holds)(const xrast_state *state));

/* The stencil state of the faces that are drawn; of the front, if both are. */
const xrast_stencil_face *xr_state_drawn_face(const xrast_state *state);

/* Whether the state lets a fragment change the picture's R, G or B, or the stencil buffer. */
bool xr_state_writes_color(const xrast_state *state);
bool xr_state_writes_stencil(const xrast_state *state);

/* describe.c. Its paths are as the user gave them. */

xr_description *xr_preview_describe(xr_task *task, const xr_preview *preview);

/* The shader that a .mat file has. */
xr_placed_text xr_preview_material_shader(xr_task *task, const xr_preview *preview, const char *path);

/* review.c. Draws the scene, and adds a note if the shader shows nothing, or nothing but one colour. */
void xr_preview_review(xr_task *task, const xr_preview *preview, xrast_scene *scene, uint32_t threads);

/* save.c. The scene file for a preview. Its paths lead from the folder of `scene_path`, or if
 * that is NULL stay as they are. */
const char *xr_preview_json(xr_task *task, const xr_preview *preview, const xrast_scene *scene,
                            const char *scene_path);

#endif
