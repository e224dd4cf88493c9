/* Opening a Unity project. The input is the texts of the files below, with a form feed between them, and the
 * project is written under $TMPDIR, which is quickest as a folder in memory. An input that ends in "!" is
 * also drawn. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "fuzz/fuzz.h"
#include "unity/project/project.h"

/* Each asset's guid is 31 zeros and then its number in this list, from 1. */
static const char *const assets[] = {"Assets/Main.unity", "Assets/A.prefab", "Assets/B.prefab",
                                     "Assets/A.mat",      "Assets/A.asset",  "Assets/A.obj",
                                     "Assets/A.tga",      "Assets/A.shader"};

static const char *const varied[] = {"Assets/Main.unity",
                                     "Assets/A.prefab",
                                     "Assets/B.prefab",
                                     "Assets/A.mat",
                                     "Assets/A.asset",
                                     "Assets/A.obj.meta",
                                     "Assets/A.tga.meta",
                                     "ProjectSettings/GraphicsSettings.asset",
                                     "ProjectSettings/QualitySettings.asset",
                                     "ProjectSettings/TagManager.asset",
                                     "scene.json"};

static const char model[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\ng a\nusemtl A\nf 1 2 3\ng b\nusemtl B\nf 3 2 1\n";
static const char image[] = "\0\0\3\0\0\0\0\0\0\0\0\0\4\0\3\0\10\0abcdefghijkl";
static const char shader[] =
    "Shader \"A\" { Properties { _Color (\"\", Color) = (1, 1, 1, 1) _Z (\"\", Float) = 4 _MainTex (\"\", "
    "2D) = \"\" {} }"
    " SubShader { Pass { ZTest [_Z] Color [_Color] SetTexture [_MainTex] { combine texture * primary } } } }";

static char root[XR_MAX_PATH];

static void put(xr_task *task, const char *name, const void *bytes, size_t size)
{
    FILE *file = fopen(xr_format(task, "%s/%s", root, name), "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        abort();
    }
}

static void remove_files(xr_task *task, void *data)
{
    (void)data;
    for (size_t i = 0; i < XR_COUNT(assets); i++) {
        xr_remove_under(task, root, assets[i]);
        xr_remove_under(task, root, xr_format(task, "%s.meta", assets[i]));
    }
    for (size_t i = 0; i < XR_COUNT(varied); i++) {
        xr_remove_under(task, root, varied[i]);
    }
    xr_os_remove(root);
}

static void remove_project(void)
{
    xr_task_run_once(NULL, remove_files, NULL);
}

static void make_project(xr_task *task)
{
    const char *temporary = getenv("TMPDIR");
    snprintf(root, sizeof root, "%s/xrast-fuzz-XXXXXX", temporary ? temporary : "/tmp");
    if (!mkdtemp(root) || atexit(remove_project) != 0 ||
        !xr_make_folder(xr_format(task, "%s/ProjectSettings", root), NULL)) {
        abort();
    }
    for (size_t i = 0; i < XR_COUNT(assets); i++) {
        const char *meta = xr_format(task, "guid: %032zu\n", i + 1);
        xr_write_under(task, root, xr_format(task, "%s.meta", assets[i]), meta, strlen(meta));
    }
    put(task, "Assets/A.obj", model, sizeof model - 1);
    put(task, "Assets/A.tga", image, sizeof image - 1);
    put(task, "Assets/A.shader", shader, sizeof shader - 1);
}

typedef struct input {
    const uint8_t *data;
    size_t size;
    const char *path; /* The JSON scene if there is one, and otherwise Unity's. */
} input;

static void write_project(xr_task *task, input *given)
{
    if (!*root) {
        make_project(task);
    }
    size_t start = 0;
    size_t length = 0;
    for (size_t i = 0; i < XR_COUNT(varied); i++) {
        for (length = 0; start + length < given->size && given->data[start + length] != '\f';) {
            length++;
        }
        put(task, varied[i], length ? given->data + start : (const uint8_t *)"", length);
        start += length + 1;
    }
    given->path = xr_format(task, "%s/%s", root, length > 1 ? "scene.json" : varied[0]);
}

static bool has_error(const xrast_diagnostics *diagnostics)
{
    const size_t count = xrast_diagnostics_count(diagnostics);
    return count > 0 && xrast_diagnostics_get(diagnostics, count - 1)->severity == XRAST_SEVERITY_ERROR;
}

/* A scene may rightly ask for a frame that takes longer than the fuzzer waits. */
static bool is_quick(const xr_description *description)
{
    for (size_t i = 0; i < description->render_textures.count; i++) {
        const xr_buffers_desc *buffers = &description->render_textures.items[i]->buffers;
        if (buffers->width > 64 || buffers->height > 64) {
            return false;
        }
    }
    return description->objects.count < 64 && description->cameras.count < 8;
}

static void draw(const char *path, xrast_diagnostics *diagnostics)
{
    xrast_scene *scene = xrast_scene_load(path, &(xrast_scene_desc){12, 8, .threads = 1}, diagnostics);
    xrast_context *context = xrast_context_create(&(xrast_context_desc){.threads = 1}, diagnostics);
    xrast_target *target = xrast_target_create(12, 8, diagnostics);
    if (!xrast_scene_render(scene, context, target, NULL, diagnostics) && !has_error(diagnostics)) {
        abort();
    }
    xrast_context_destroy(context);
    xrast_target_destroy(target);
    xrast_scene_destroy(scene);
}

static void open_project(xr_task *task, void *data)
{
    input *given = data;
    write_project(task, given);
    xr_description *description = XR_NEW(task, xr_description);
    xr_read_scene(task, description, given->path, NULL, 0, &(xrast_scene_desc){.threads = 1},
                  xr_shader_library_create(task, NULL, 0));
    if (description->cameras.count == 0 || description->hierarchy.count != description->objects.count) {
        abort();
    }
    if (given->size > 0 && given->data[given->size - 1] == '!' && is_quick(description)) {
        draw(given->path, task->diagnostics);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    xrast_diagnostics *diagnostics = xrast_diagnostics_create();
    if (!xr_task_run_once(diagnostics, open_project, &(input){data, size, NULL}) && !has_error(diagnostics)) {
        abort();
    }
    xrast_diagnostics_destroy(diagnostics);
    return 0;
}
