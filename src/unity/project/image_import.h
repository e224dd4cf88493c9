/* What Unity's texture importer does to an image, short of compressing it. */
#ifndef XR_UNITY_PROJECT_IMAGE_IMPORT_H
#define XR_UNITY_PROJECT_IMAGE_IMPORT_H

#include "assets/image/image.h"
#include "scene/description.h"

/* It may change the image's own pixels. A cube map's faces come one under another, in the order of
 * xrast_texture_desc. */
xr_image xr_import_image(xr_task *task, xr_image image, const xr_image_import *import);

#endif
