/* Imports a scene, a prefab or a material, from the top. These are the calls of the xr_importer through which
 * the builder reaches Unity's files.
 *
 * A scene is read in steps. Its file is split into objects (file.c), its prefab instances are put in place
 * (prefabs.c), and the components are gathered into a tree of GameObjects (hierarchy.c). That tree is then
 * described (renderers.c, lighting.c and cameras.c), and the assets are loaded as references lead to them. */
#include "unity/project/reader.h"

/* Each call may come from another task, and add to another description, as a preview's do. Parsed files serve
 * them all, but a loaded asset may point into the description that it was loaded for. */
static xr_unity_reader *enter(xr_scene_builder *builder)
{
    xr_unity_reader *reader = builder->importer->state;
    xr_unity_use_task(reader, builder->task);
    reader->builder = builder;
    if (reader->description != builder->description) {
        reader->description = builder->description;
        reader->loaded = reader->warned = (xr_map){0};
    }
    return reader;
}

/* A scene may name one prefab very many times, so the file is remembered by the path as it was given. */
static xr_unity_file *open_file(xr_unity_reader *reader, xr_placed_text path)
{
    xr_unity_file *file = xr_map_get_name(&reader->files, path.text);
    if (!file) {
        /* The file may differ in letter case. If there is none, opening the path as given makes the error. */
        const char *found = xr_path_find(&reader->scratch, NULL, path.text);
        found = found ? found : path.text;
        file = xr_unity_open(reader, xr_project_around(reader, found), found, path.place);
        xr_map_put_name(&reader->scratch, &reader->files, path.text, file);
        reader->place = reader->place.source ? reader->place : xr_place_in_file(&reader->task, found);
    }
    return file;
}

/* Scenes. */

static void take_settings(xr_unity_reader *reader, xr_unity_project *project)
{
    const xr_unity_settings *settings = xr_project_settings(reader, project);
    xr_description *description = reader->builder->description;
    description->linear = settings->linear;
    description->linear_intensity = settings->linear_intensity;
    description->pipeline = settings->pipeline;
    description->direct3d = true; /* Most projects are made, and looked at, on Windows. */
}

static void add_scene_file(xr_unity_reader *reader, xr_unity_file *file)
{
    reader->builder->description->saved = true;
    take_settings(reader, file->project);
    /* The order matters. Layer masks need the objects' layers, and how a camera clears depends on the sky. */
    xr_read_hierarchy(reader, file, false);
    xr_add_game_objects(reader);
    xr_add_unity_lighting(reader);
    xr_add_unity_cameras(reader);
}

static void add_scene(xr_scene_builder *builder, xr_placed_text path)
{
    xr_unity_reader *reader = enter(builder);
    add_scene_file(reader, open_file(reader, path));
}

/* Prefabs and materials. */

/* Where the root was when the prefab was saved is an accident, so it starts at the origin. */
static xr_object_desc *add_prefab(xr_scene_builder *builder, xr_placed_text path, const char *name)
{
    xr_unity_reader *reader = enter(builder);
    xr_unity_file *file = open_file(reader, path);
    xr_read_hierarchy(reader, file, true);
    if (reader->active.count == 0) {
        xr_fail(&reader->task, (xr_place){file->source, 0}, "empty-prefab",
                "the prefab has no GameObject that can be read");
    }
    xr_game_object *root = reader->active.items[0];
    root->name = name ? name : root->name;
    root->local.parts[XR_TRANSFORM_POSITION] = (xr_vec3){0, 0, 0};
    xr_add_game_objects(reader);
    for (size_t i = 0; i < reader->active.count; i++) {
        if (reader->active.items[i]->camera || reader->active.items[i]->light) {
            xr_omit(reader, XR_OMIT_PREFAB_VIEWS, reader->active.items[i]->name);
        }
    }
    return root->described;
}

static void fill_material(xr_scene_builder *builder, xr_placed_text path, xr_material_desc *material)
{
    xr_unity_reader *reader = enter(builder);
    xr_unity_fill_material(reader, open_file(reader, path), material);
}

/* The calls. */

xr_importer xr_unity_importer(xr_task *task, const xrast_scene_desc *options, xr_shader_library *shaders)
{
    xr_task scratch = xr_task_scratch(task);
    xr_unity_reader *reader = XR_NEW(&scratch, xr_unity_reader);
    *reader = (xr_unity_reader){.task = *task, .scratch = scratch, .options = *options, .shaders = shaders};
    return (xr_importer){reader, add_scene, add_prefab, fill_material};
}

void xr_unity_importer_finish(xr_importer importer)
{
    xr_unity_reader *reader = importer.state;
    xr_note_omissions(reader);
    xr_arena_destroy(reader->scratch.arena);
}

void xr_unity_take_settings(xr_scene_builder *builder, const char *path)
{
    xr_unity_reader *reader = enter(builder);
    take_settings(reader, open_file(reader, (xr_placed_text){.text = path})->project);
}

void xr_read_scene(xr_task *task, xr_description *description, const char *path, const char *text,
                   size_t size, const xrast_scene_desc *options, xr_shader_library *shaders)
{
    const xr_importer importer = xr_unity_importer(task, options, shaders);
    if (xr_path_has_extension(path, ".unity")) {
        xr_scene_builder builder =
            xr_describe_start(task, description, xr_place_in_file(task, path), &importer);
        xr_unity_reader *reader = enter(&builder);
        reader->place = description->place;
        add_scene_file(reader, text ? xr_unity_file_parse(reader, xr_project_around(reader, path),
                                                          xr_source_from_text(task, path, text, size))
                                    : open_file(reader, (xr_placed_text){.text = path}));
        xr_describe_finish(&builder);
    } else {
        if (!text) {
            xr_unity_note_file(importer.state, path);
        }
        xr_description_read_json(task, description, path, text, size, &importer);
    }
    xr_unity_importer_finish(importer);
}
