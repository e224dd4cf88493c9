/* A shader's preview starts as a plain arrangement. Loading that shows what the shader needs, and if it needs
 * more, the scene is written and loaded again. A last, small frame shows whether anything came of it. */
#ifndef XR_TOOLS_PREVIEW_PREVIEW_H
#define XR_TOOLS_PREVIEW_PREVIEW_H

#include <xrast/preview.h>

#include "unity/pipeline/frame.h"

#define XR_PREVIEW_FIGURE "figure"

/* The floor is normally drawn before every shader's queue, and the wall where a game's walls are. */
enum { XR_PREVIEW_FLOOR_QUEUE = 900, XR_PREVIEW_WALL_QUEUE = 2000 };

typedef struct xr_preview_shader {
    const char *path;         /* NULL if it is absent. */
    const char *main_texture; /* The property that gets a picture, or NULL. */
} xr_preview_shader;

typedef struct xr_preview {
    const char *mesh;      /* For a mesh's preview, which uses only the size and the time of what follows. */
    int32_t width, height; /* 0 for the default */
    double time;
    xr_preview_shader subject, wall, mask, replacement;
    const char *replacement_tag;

    /* What xr_preview_arrange decides. */
    bool as_effect;     /* The subject is the camera's full-screen effect, and the figure is plainly lit. */
    bool figure_sunk;   /* into the floor, for an effect that marks where surfaces meet */
    bool depth_prepass; /* The subject reads the depth texture before a copy could be made. */
    bool shows_mask;    /* The subject has no colour, so the wall and the floor leave out what it masks. */
    int32_t wall_queue, floor_queue;
    const char *wall_state, *floor_state; /* ShaderLab commands, or NULL */
} xr_preview;

/* preview_text.c. Paths lead from the folder of `scene_path`; if that is NULL they stay as they were given.
 */
char *xr_preview_text(xr_task *task, const xr_preview *preview, const char *scene_path);

/* preview_arrange.c. Fits the preview to the scene that its plain arrangement gave, with a note for what a
 * user would not expect. */
void xr_preview_arrange(xr_task *task, xr_preview *preview, const xrast_scene *scene);

/* The property that gets the picture, or NULL. With a look, only one that the look reads. */
const char *xr_preview_main_texture(const xr_shader *shader, const xr_pass_list *look);

/* How the camera's main render pass draws the figure. */
const xr_draw_item *xr_preview_figure(const xrast_scene *scene, size_t camera);

/* preview_review.c. Draws the scene, and adds a note for a shader that makes no difference to it. */
void xr_preview_review(xr_task *task, const xr_preview *preview, xrast_scene *scene);

/* Whether the state lets a fragment change the picture's R, G or B, or the stencil buffer. */
bool xr_state_writes_color(const xrast_state *state);
bool xr_state_writes_stencil(const xrast_state *state);

#endif
