/* Pictures of what a screen does not show, for people to read (docs/inspecting.md). */
#ifndef XRAST_VIEW_H
#define XRAST_VIEW_H

#include <xrast/image.h>
#include <xrast/scene.h>

XRAST_BEGIN_DECLS

typedef enum xrast_view_kind {
    XRAST_VIEW_DEPTH,     /* Near is bright. */
    XRAST_VIEW_STENCIL,   /* A colour for each value. */
    XRAST_VIEW_OVERDRAW,  /* How many fragments reached each pixel, whether or not they passed. */
    XRAST_VIEW_OBJECTS,   /* A colour for the object that coloured each pixel last. */
    XRAST_VIEW_SHEET,     /* Colour, depth and stencil after each draw, small and labelled. */
    XRAST_VIEW_WIREFRAME, /* The edges of the triangles in their object's colour, dim where hidden. */
    XRAST_VIEW_SHADOW,    /* The main light's shadow map, at its own size, in the colours of the casters. */
} xrast_view_kind;

/* "depth", "stencil", "overdraw", "objects", "sheet", "wireframe" or "shadow". NULL past the last. */
XRAST_API const char *xrast_view_name(size_t kind);

typedef struct xrast_view_desc {
    xrast_view_kind kind;
    /* Adds a strip below the picture, and widens a very narrow one. Its size depends on the picture's alone.
     */
    bool legend;
} xrast_view_desc;

/* Depth, with a legend. */
XRAST_API xrast_view_desc xrast_view_desc_default(void);

/* Draws the frame on every core. A NULL desc takes the defaults. The image is opaque. */
XRAST_API xrast_image *xrast_scene_view(xrast_scene *scene, const xrast_view_desc *view,
                                        const xrast_render_desc *desc, xrast_diagnostics *diagnostics);

XRAST_END_DECLS

#endif
