/* Previews: the scene that shows a lone shader or mesh, or a .mat or .prefab file of Unity's. Its objects are
 * "figure" and, for a shader, "wall", "floor" and any "mask"; the shader's material is "subject".
 * docs/previews.md says how the scene is fitted to the shader. */
#ifndef XRAST_PREVIEW_H
#define XRAST_PREVIEW_H

#include <xrast/scene.h>

XRAST_BEGIN_DECLS

typedef struct xrast_preview_desc {
    /* Partners for a shader: the paths of other shaders, or NULL. A wall or a mask may be a .mat file. */
    const char *wall;
    const char *mask;            /* On a disc before the wall's edge. */
    const char *replacement;     /* For a second camera, which clears nothing. */
    const char *replacement_tag; /* NULL replaces every object's shader. */

    double time; /* seconds */

    /* Where the text will be saved, so that its paths lead from there. NULL for the working folder. */
    const char *scene_path;

    /* A primitive's name or a model's path, to show a shader on. NULL chooses a shape that suits the shader.
     */
    const char *mesh;
} xrast_preview_desc;

XRAST_API xrast_preview_desc xrast_preview_desc_default(void);

/* Whether the path's extension is that of a shader, a mesh, a material or a prefab. */
XRAST_API bool xrast_has_preview(const char *path);

/* Either desc may be NULL for its defaults. Notes say what was arranged for the shader and, if it shows
 * nothing, why. If `text` is not NULL, success also sets it to the scene file, which the caller frees. That
 * has the size and the time in it, but not the overrides or the include folders. */
XRAST_API xrast_scene *xrast_preview_load(const char *path, const xrast_preview_desc *preview,
                                          const xrast_scene_desc *desc, char **text,
                                          xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
