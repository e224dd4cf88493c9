/* Reads a Unity project as it is saved: its scenes, prefabs and materials, with the assets and the settings
 * that they lead to. It only fills a description, and never writes a file. docs/unity.md says what is read.
 */
#ifndef XR_UNITY_PROJECT_PROJECT_H
#define XR_UNITY_PROJECT_PROJECT_H

#include <xrast/scene.h>

#include "assets/image/image.h"
#include "scene/builder.h"
#include "unity/shaderlab/shader.h"

/* An importer of Unity's files. Of the options it takes `threads` and `file_read`. The shaders of materials
 * are loaded into the library, which the scene should then be compiled with. What it puts in descriptions
 * belongs to the task's arena. */
xr_importer xr_unity_importer(xr_task *task, const xrast_scene_desc *options, xr_shader_library *shaders);

/* Adds the note on what was left out, and frees what only the reading needed. */
void xr_unity_importer_finish(xr_importer importer);

/* Gives the description the colour space, the pipeline and the graphics API of the project that holds the
 * file, by the builder's importer. Importing a scene does this too. */
void xr_unity_take_settings(xr_scene_builder *builder, const char *path);

/* Reads a scene of either kind, JSON or .unity, as xr_description_read_json does. */
void xr_read_scene(xr_task *task, xr_description *description, const char *path, const char *text,
                   size_t size, const xrast_scene_desc *options, xr_shader_library *shaders);

/* What Unity's texture importer does to an image, short of compressing it. It may change the image's own
 * pixels. A cube map's faces come one under another, in the order of xrast_texture_desc. */
xr_image xr_import_image(xr_task *task, xr_image image, const xr_image_import *import);

#endif
