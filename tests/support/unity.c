#include "support/unity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/scenes.h"
#include "unity/project/project.h"

#define HEADER "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"

void put_asset(const char *path, char digit, const char *text, const char *importer)
{
    char name[256];
    char meta[4096];
    snprintf(name, sizeof name, "%s.meta", path);
    snprintf(meta, sizeof meta, "fileFormatVersion: 2\nguid: %031d%c\n%s\n", 0, digit, importer);
    put_file(name, meta);
    if (text) {
        put_file(path, text);
    }
}

void put_objects(const char *path, char digit, const char *objects)
{
    const size_t size = sizeof HEADER + strlen(objects);
    char *text = malloc(size);
    snprintf(text, size, "%s%s", HEADER, objects);
    put_asset(path, digit, text, "");
    free(text);
}

void put_settings(const char *name, const char *fields)
{
    char path[256];
    char text[4096];
    snprintf(path, sizeof path, "ProjectSettings/%s.asset", name);
    snprintf(text, sizeof text, "%s--- !u!129 &1\n%s: {%s}\n", HEADER, name, fields);
    put_file(path, text);
}

const xr_description *read_description(xr_task *task, const char *path)
{
    xr_description *description = XR_NEW(task, xr_description);
    xr_read_scene(task, description, path, NULL, 0, &(xrast_scene_desc){.threads = 1},
                  xr_shader_library_create(task, NULL, 0));
    return description;
}

const xr_description *read_objects(xr_task *task, const char *objects)
{
    put_objects("Assets/Main.unity", 'e', objects);
    return read_description(task, "Assets/Main.unity");
}

static void read_body(xr_task *task, void *objects)
{
    read_objects(task, objects);
}

void assert_objects_refused(const char *objects, const char *id, const char *part)
{
    assert_task_fails(read_body, (void *)objects, id, part);
}

const char *list_objects(xr_task *task, const xr_description *description)
{
    xr_text text = {0};
    xr_text_add(task, &text, "");
    for (size_t i = 0; i < description->objects.count; i++) {
        const xr_object_desc *object = description->objects.items[i];
        xr_vec3 at = {0, 0, 0};
        xr_text_format(task, &text, "%s%s", i ? " " : "", object->name);
        for (const xr_object_desc *each = object; each; each = each->parent) {
            const xr_mat4 to_parent = xr_transform_matrix(&each->node.rest);
            at = xr_affine_point(&to_parent, at);
        }
        xr_text_format(task, &text, "(%ld,%ld,%ld)", lrint(at.x), lrint(at.y), lrint(at.z));
        for (size_t slot = 0; slot < object->materials.count; slot++) {
            xr_text_format(task, &text, ":%s", object->materials.items[slot].material->name);
        }
    }
    return text.items;
}

const char *said(xr_task *task)
{
    xr_text text = {0};
    xr_text_add(task, &text, "");
    for (size_t i = 0; i < xrast_diagnostics_count(task->diagnostics); i++) {
        xr_text_add_diagnostic(task, &text, xrast_diagnostics_get(task->diagnostics, i));
    }
    return text.items;
}

const char *picture_of(xr_task *task, const char *path, int32_t width, int32_t height)
{
    drawn_scene drawn = {.diagnostics = xrast_diagnostics_create()};
    drawn.scene = xrast_scene_load(path, &(xrast_scene_desc){width, height, .threads = 1}, task->diagnostics);
    ck_assert_msg(drawn.scene, "%s", said(task));
    drawn.context = xrast_context_create(&(xrast_context_desc){.threads = 1}, drawn.diagnostics);
    drawn.target = xrast_target_create(width, height, drawn.diagnostics);
    redraw_scene(&drawn, 0, XRAST_ALL_DRAWS);
    const char *picture = xr_string_copy(task, scene_picture(&drawn));
    release_scene(&drawn);
    return picture;
}
