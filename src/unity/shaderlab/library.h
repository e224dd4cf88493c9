/* The inside of a shader library, and the limits on what it takes. */
#ifndef XR_UNITY_SHADERLAB_LIBRARY_H
#define XR_UNITY_SHADERLAB_LIBRARY_H

#include "base/text.h"
#include "hlsl/compile.h"
#include "unity/shaderlab/shader.h"

/* docs/limits.md states these figures. */
enum {
    XR_MAX_SHADER_BYTES = 8 << 20, /* a .shader file or an include */
    XR_MAX_PROPERTIES = 16384,
    XR_MAX_ATTRIBUTES = 64, /* of one property */
    XR_MAX_SUBSHADERS = 256,
    XR_MAX_PASSES = 256, /* in one file, and in one SubShader once UsePass is resolved */
    XR_MAX_TAGS = 256,   /* of one SubShader or pass */
    XR_MAX_INCLUDE_BLOCKS = 64,
    XR_MAX_CATEGORIES = 64,
    XR_MAX_TEXTURE_STAGES = 8,
    XR_MAX_SHADER_CHAIN = 16,        /* Fallback or UsePass leading to another */
    XR_MAX_SEARCHED_ENTRIES = 50000, /* files and folders looked at to find a shader by its name */
    /* A program may cost several times what the Standard shader does. All that programs cost beyond that
     * comes out of one budget, as passes and variants can repeat a costly text. See xr_hlsl_work. */
    XR_USUAL_PROGRAM_WORK = 1 << 20,
    XR_MAX_EXCESS_WORK = 1 << 27,
};

/* Starts the path of every source that is not the user's. */
#define XR_BUILT_IN_FOLDER "<built-in>/"

/* Starts the names of the packages of URP and of what it is built on. */
#define XR_PIPELINE_PACKAGE_PREFIX "com.unity.render-pipelines."

struct xr_shader_library {
    xr_arena *arena;
    xr_strings include_folders, files;
    xr_map listed_files;
    xr_map sources;  /* by real path, or by the name of a built-in file */
    xr_map includes; /* by the includer's path and the name that it gives */
    xr_map shaders_by_source, shaders_by_name, stock_shaders;
    xr_map searched_folders; /* each a map from shaders' names to their paths */
    xr_map packages;         /* their folders, by the asking folder and the name; "" if there is none */
    xr_map listings;         /* for xr_path_find */
    size_t excess_work;
};

/* Counts the work of reading one program, and fails there once the budget is spent. */
void xr_library_spend(xr_task *task, xr_shader_library *library, size_t work, xr_place place);

/* Each file is read once, whatever path leads to it. */
const xr_source *xr_library_read(xr_task *task, xr_shader_library *library, const char *path,
                                 xr_place wanted_at);

/* A file of the embedded folder, in any letter case; or NULL. */
const xr_source *xr_library_read_built_in(xr_task *task, xr_shader_library *library, const char *name);

/* The file that an #include in `includer` names. */
xr_hlsl_include xr_shader_find_include(xr_task *task, const xr_shader *shader, const char *name,
                                       const xr_source *includer, xr_place place);

/* project.c. Each of these gives NULL for what is not there. */

/* The folder of the package with that name, as a shader in `file` would find it. */
const char *xr_library_find_package(xr_task *task, xr_shader_library *library, const char *file,
                                    const char *name);

/* The path of the shader that declares that name: beside the file, or in its package or Unity project. */
const char *xr_library_find_shader(xr_task *task, xr_shader_library *library, const char *file,
                                   const char *name);

/* Takes a resolved path, or NULL. */
const char *xr_folder_above(xr_task *task, const char *path);

/* parse.c. The task must allocate in the library's arena. */

xr_shader *xr_shader_parse(xr_task *task, xr_shader_library *library, const xr_source *source, bool stock);

#endif
