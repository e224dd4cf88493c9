/* The materials of an OBJ file. */
#ifndef XR_ASSETS_MODEL_OBJ_MTL_H
#define XR_ASSETS_MODEL_OBJ_MTL_H

#include "assets/model/reader.h"
#include "base/map.h"

/* What all the MTL files of one model define. Set the files and leave the rest zero. */
typedef struct xr_mtl_library {
    xr_model_files *files;
    xr_map definitions; /* by name */
    xr_map names_tried, paths_read;
    size_t bytes_read;
    bool incomplete; /* A file was missing, which has had its warning. */
} xr_mtl_library;

/* Reads the file or files that follow `mtllib`. */
void xr_mtl_load(xr_mtl_library *library, const char *names, xr_place place);

void xr_mtl_parse(xr_task *task, xr_mtl_library *library, const xr_source *source);

/* A plain white material if the library has none of that name. */
xr_model_material *xr_mtl_material(xr_task *task, const xr_mtl_library *library, const char *name,
                                   xr_place used_at);

#endif
