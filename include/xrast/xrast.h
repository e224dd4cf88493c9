/* The whole rasterizer in one header: targets, meshes, textures, shaders written in C, drawing, observing,
 * matrices and PNG files. All of it is in libxrast-core.a. Start reading at raster.h. */
#ifndef XRAST_XRAST_H
#define XRAST_XRAST_H

#include <xrast/matrix.h>
#include <xrast/observer.h>
#include <xrast/png.h>
#include <xrast/raster.h>
#include <xrast/shader.h>

#endif
