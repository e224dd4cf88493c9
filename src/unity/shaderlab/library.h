/* The inside of a shader library. */
#ifndef XR_UNITY_SHADERLAB_LIBRARY_H
#define XR_UNITY_SHADERLAB_LIBRARY_H

#include <string.h>

#include "base/text.h"
#include "hlsl/compile.h"
#include "unity/shaderlab/bounds.h"
#include "unity/shaderlab/shader.h"

/* Starts the path of every source that is not the user's. */
#define XR_BUILT_IN_FOLDER "<built-in>/"

/* Starts the names of the packages of URP and of what it is built on. */
#define XR_PIPELINE_PACKAGE_PREFIX "com.unity.render-pipelines."

struct xr_shader_library {
    xr_arena *arena;
    XR_LIST(const char *) include_folders;
    XR_LIST(const char *) files;
    xr_map listed_files;
    xr_map sources;  /* by real path, or by the name of a built-in file */
    xr_map includes; /* by the includer's path and the name that it gives */
    xr_map shaders_by_source, shaders_by_name, stock_shaders;
    xr_map searched_folders; /* each a map from shaders' names to their paths */
    xr_map packages;         /* their folders, by the asking folder and the name; "" if there is none */
    xr_map listings;         /* for xr_path_find */
    xr_map candidates;       /* what choose.c has worked out about SubShaders */
    size_t excess_work;
};

/* The same task, but allocating for as long as the library lives. */
xr_task xr_library_task(const xr_task *task, const xr_shader_library *library);

/* Counts the work of reading one program, and fails there once the budget is spent. */
void xr_library_spend(xr_task *task, xr_shader_library *library, size_t work, xr_place place);

/* Adds to what xr_shader_library_file lists. */
void xr_library_list_file(xr_task *task, xr_shader_library *library, const char *path);

/* Each file is read once, whatever path leads to it. */
const xr_source *xr_library_read(xr_task *task, xr_shader_library *library, const char *path,
                                 xr_place wanted_at);

/* A file of the embedded folder, in any letter case; or NULL. */
const xr_source *xr_library_read_built_in(xr_task *task, xr_shader_library *library, const char *name);

/* project.c. Each of these gives NULL for what is not there. */

/* A file in the folder, in any letter case. */
const char *xr_library_find_file(xr_task *task, xr_shader_library *library, const char *folder,
                                 const char *name);

/* The folder of the package with that name, as a shader in `file` would find it. */
const char *xr_library_find_package(xr_task *task, xr_shader_library *library, const char *file,
                                    const char *name);

/* The folder above the "Assets" or "Packages" that holds the file; and the nearest with a package.json. */
const char *xr_project_of(xr_task *task, const char *file);
const char *xr_package_of(xr_task *task, const char *file);

/* Takes a resolved path, or NULL. */
const char *xr_folder_above(xr_task *task, const char *path);

/* What `read` makes of a file. A broken file nearby is no concern of the shader being drawn, so its errors
 * are dropped. */
typedef const char *xr_name_reader(xr_task *task, const xr_source *source);
const char *xr_name_in_file(xr_task *task, const char *path, xr_name_reader *read);

/* parse.c. Fills a shader that has its source, its library and its stock flag. */
void xr_shader_parse(xr_task *task, xr_shader *shader);

/* includes.c. The file that an #include in `includer` names. */
xr_hlsl_include xr_shader_find_include(xr_task *task, const xr_shader *shader, const char *name,
                                       const xr_source *includer, xr_place place);

/* search.c. The shader that a Fallback or UsePass in `user` names, or NULL. */
const xr_shader *xr_shader_find(xr_task *task, const xr_shader *user, const char *name, xr_place place);

#endif
