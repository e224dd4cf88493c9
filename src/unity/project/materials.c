/* Saved materials. One keeps the properties of every shader that it has had, so only those that its present
 * shader lists are taken.
 *
 * The saved properties are gathered before the shader is loaded. If that fails, as it does for a Shader
 * Graph, a plain lit material stands in, and can still take its colour and its texture from them. */
#include "unity/project/reader.h"

enum { MAX_VARIANT_DEPTH = 32, LAST_OPAQUE_QUEUE = 2500, LAST_UNITY_QUEUE = 5000 };

typedef enum value_kind { KIND_NUMBER, KIND_VECTOR, KIND_TEXTURE } value_kind;

typedef struct saved_property {
    const char *name;
    const xr_yaml *value;
    value_kind kind;
} saved_property;

typedef struct reading {
    xr_file_reference reference;
    xr_unity_object *object;
    xr_material_desc *material;
    const xr_yaml *fields;
    const char *name;              /* Unity's, which a scene may not have kept. */
    XR_LIST(saved_property) saved; /* A parent's first. */
    const xr_shader *shader;
} reading;

/* Saved properties. */

/* The versions of Unity have three spellings: "- NAME: VALUE"; "- first: {name: NAME}" with "second: VALUE";
 * and the same pair under a repeated key "data". An entry's count of members tells the first from the
 * others. */
static void gather_list(xr_unity_reader *reader, reading *job, const xr_yaml *fields, const char *path,
                        value_kind kind)
{
    const xr_yaml_items list = xr_yaml_list(fields, path);
    xr_unity_spend(reader, XR_SPEND_VALUES, list.count, fields->place);
    for (size_t i = 0; i < list.count; i++) {
        const xr_yaml *entry = &list.items[i];
        const bool is_pair = entry->count == 2;
        const xr_yaml *value = is_pair             ? xr_yaml_get(entry, "second")
                               : entry->count == 1 ? entry->items
                                                   : entry;
        const char *name =
            is_pair ? xr_yaml_text(entry, "first.name", xr_yaml_text(entry, "first", NULL)) : value->key;
        if (name && value) {
            XR_PUSH(&reader->scratch, job->saved, (saved_property){name, value, kind});
        }
    }
}

/* A variant saves only what differs from its parent. The parent's properties are listed first, so that the
 * variant's own come later and count. */
static void gather(xr_unity_reader *reader, reading *job, const xr_yaml *fields, size_t depth)
{
    const xr_file_reference parent = xr_reference_at(reader, fields, "m_Parent");
    if (depth > MAX_VARIANT_DEPTH) {
        xr_fail(&reader->task, parent.place, "material-cycle",
                "its parents go round in a circle, or are more than %d", MAX_VARIANT_DEPTH);
    }
    if (parent.id && !xr_built_in_material_of(parent)) {
        gather(reader, job, xr_referenced_fields(reader, parent, XR_CLASS_MATERIAL), depth + 1);
    }
    gather_list(reader, job, fields, "m_SavedProperties.m_TexEnvs", KIND_TEXTURE);
    gather_list(reader, job, fields, "m_SavedProperties.m_Floats", KIND_NUMBER);
    gather_list(reader, job, fields, "m_SavedProperties.m_Ints", KIND_NUMBER);
    gather_list(reader, job, fields, "m_SavedProperties.m_Colors", KIND_VECTOR);
}

static void add_value(xr_task *task, xr_material_desc *material, const char *name, xr_value_desc value)
{
    XR_PUSH(task, material->properties,
            (xr_property_desc){.name = {name, value.place}, .value = value, .saved = true});
}

/* Without a texture, the shader's default still takes the tiling. Unity takes a default of any other name for
 * grey. */
static void add_texture(xr_unity_reader *reader, const reading *job, const xr_property *listed,
                        const xr_yaml *value)
{
    static const char *const defaults[] = {"white", "black", "red", "bump", "linearGrey", "linearGray"};
    xr_task *task = &reader->task;
    const xr_file_reference reference = xr_reference_at(reader, value, "m_Texture");
    const xr_loaded found = xr_load_once(reader, "texture", reference, xr_load_unity_texture);
    if (found.cause && xr_map_add_name(&reader->scratch, &reader->warned, found.cause)) {
        xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, reference.place, XR_MISSING_ASSET,
                  "the material \"%s\" is drawn without its texture %s: %s", job->name, listed->name,
                  found.cause);
    }
    const size_t index = xr_index_of_ignoring_case(listed->texture, XR_WORDS(defaults));
    const char *usual = index < XR_COUNT(defaults) ? defaults[index] : "grey";
    /* The loaded texture is shared, and the tiling is this material's own, so it takes a copy. */
    xr_texture_desc *texture = found.asset
                                   ? xr_copy(task, found.asset, sizeof *texture)
                                   : xr_texture_desc_create(task, (xr_placed_text){usual, reference.place});
    xr_yaml_numbers(task, value, "m_Scale", "xy", texture->scale);
    xr_yaml_numbers(task, value, "m_Offset", "xy", texture->offset);
    add_value(task, job->material, listed->name,
              (xr_value_desc){.form = XR_FORM_TEXTURE, .texture = texture, .place = reference.place});
}

static value_kind kind_of(const xr_property *listed)
{
    return listed->type == XR_PROPERTY_FLOAT       ? KIND_NUMBER
           : listed->type < XR_PROPERTY_TEXTURE_2D ? KIND_VECTOR
                                                   : KIND_TEXTURE;
}

static void add_property(xr_unity_reader *reader, const reading *job, saved_property saved)
{
    xr_task *task = &reader->task;
    const xr_property *listed = xr_shader_property(job->shader, saved.name);
    if (!listed || kind_of(listed) != saved.kind) {
        return;
    }
    if (saved.kind == KIND_TEXTURE) {
        add_texture(reader, job, listed, saved.value);
        return;
    }
    double numbers[] = {0, 0, 0, 1};
    if (saved.kind == KIND_VECTOR) {
        xr_yaml_numbers(task, saved.value, "", "rgba", numbers);
    } else {
        numbers[0] = xr_yaml_number(task, saved.value, "", 0);
    }
    add_value(task, job->material, listed->name,
              xr_value_of_numbers(task, numbers, saved.kind == KIND_VECTOR ? 4 : 1, saved.value->place));
}

/* The rest of a material. */

/* A list of words, or one text with spaces between them. */
static void add_words(xr_task *task, xr_placed_texts *words, const xr_yaml *fields, const char *path)
{
    const xr_yaml *whole = xr_yaml_get(fields, path);
    const xr_yaml_items list =
        whole && whole->kind == XR_YAML_SCALAR ? (xr_yaml_items){whole, 1} : xr_yaml_list(whole, "");
    for (size_t i = 0; i < list.count; i++) {
        xr_add_words(task, words,
                     (xr_placed_text){xr_yaml_text(&list.items[i], "", NULL), list.items[i].place});
    }
}

static void read_options(xr_unity_reader *reader, const xr_yaml *fields, xr_material_desc *material)
{
    xr_task *task = &reader->task;
    const int64_t queue = xr_yaml_integer(task, fields, "m_CustomRenderQueue", -1);
    /* -1 leaves the queue to the shader. */
    if (queue >= 0) {
        material->queue =
            (xr_queue_desc){.number = queue < LAST_UNITY_QUEUE ? (int32_t)queue : LAST_UNITY_QUEUE,
                            .place = xr_yaml_place(fields, "m_CustomRenderQueue")};
    }
    material->has_saved_keywords = true;
    /* Older files have the first key, and newer ones the second. */
    add_words(task, &material->keywords, fields, "m_ShaderKeywords");
    add_words(task, &material->keywords, fields, "m_ValidKeywords");
    add_words(task, &material->disabled_passes, fields, "disabledShaderPasses");
    const xr_yaml_items tags = xr_yaml_list(fields, "stringTagMap");
    for (size_t i = 0; i < tags.count; i++) {
        const xr_yaml *tag = &tags.items[i];
        if (tag->key && xr_yaml_text(tag, "", NULL)) {
            XR_PUSH(
                task, material->tags,
                (xr_tag_desc){{xr_string_copy(task, tag->key), tag->place}, xr_string_copy(task, tag->text)});
        }
    }
}

/* A model's own material names no shader, and gets the one that the project's pipeline would give it. */
static void load_shader(xr_unity_reader *reader, reading *job)
{
    xr_task *task = &reader->task;
    const xr_file_reference reference = xr_reference_at(reader, job->fields, "m_Shader");
    const xr_unity_file *file = job->object->file;
    const char *usual =
        xr_project_settings(reader, file->project)->urp ? "Universal Render Pipeline/Lit" : "Standard";
    const char *stock = file->model ? usual : xr_built_in_shader(reference);
    if (stock) {
        job->shader = xr_shader_load_stock(task, reader->shaders, stock);
        job->material->shader = (xr_placed_text){stock, reference.place};
        return;
    }
    if (!reference.id || !reference.guid) {
        xr_fail(task, reference.place, XR_MISSING_ASSET, "it has no shader file");
    }
    if (xr_is_built_in(reference)) {
        xr_fail(
            task, reference.place, XR_MISSING_ASSET,
            "its shader is one of Unity's that xrast has no version of, such as those for trees and terrain");
    }
    const char *path = xr_string_copy(task, xr_referenced_path(reader, reference));
    if (!xr_path_has_extension(path, ".shader")) {
        xr_fail(task, reference.place, XR_MISSING_ASSET,
                "its shader '%s' is %s, and only .shader files are read", path,
                xr_path_has_extension(path, ".shadergraph") ? "a Shader Graph" : "made by an importer");
    }
    job->shader = xr_shader_load(task, reader->shaders, path, reference.place);
    /* The path is as it is opened. With a place, it would be taken to start at the material's folder. */
    job->material->shader = (xr_placed_text){path, XR_NOWHERE};
}

static void read_material(xr_unity_reader *reader, void *data)
{
    reading *job = data;
    job->object = job->object ? job->object : xr_referenced_object(reader, job->reference, XR_CLASS_MATERIAL);
    job->fields = xr_object_fields(reader, job->object);
    /* A JSON scene can have one file read again for each material that extends it. */
    xr_unity_spend(reader, XR_SPEND_VALUES, (job->object->end - job->object->start) / sizeof(uint64_t),
                   job->fields->place);
    job->material->place = job->fields->place;
    job->name = xr_keep_text(reader, job->fields, "m_Name", "Material").text;
    job->material->name = job->material->name ? job->material->name : job->name;
    gather(reader, job, job->fields, 0);
    load_shader(reader, job);
    read_options(reader, job->fields, job->material);
    for (size_t i = 0; i < job->saved.count; i++) {
        add_property(reader, job, job->saved.items[i]);
    }
}

/* Stand-ins. */

static void add_grey(xr_task *task, xr_material_desc *material, const char *name, double grey)
{
    add_value(task, material, name,
              xr_value_of_numbers(task, (const double[]){grey, grey, grey, 1}, 4, material->place));
}

/* Keeps the colour and the texture that most shaders have, so that the object can still be told. Otherwise it
 * is grey. */
static void add_main_properties(xr_unity_reader *reader, void *data)
{
    static const char *const names[][2] = {
        {"_Color", "_Color"}, {"_BaseColor", "_Color"}, {"_MainTex", "_MainTex"}, {"_BaseMap", "_MainTex"}};
    reading *job = data;
    xr_task *task = &reader->task;
    xr_material_desc *material = job->material;
    job->shader = xr_shader_load_stock(task, reader->shaders, material->shader.text);
    add_grey(task, material, "_Color", 0.6);
    for (size_t i = 0; i < job->saved.count; i++) {
        saved_property saved = job->saved.items[i];
        const bool is_empty =
            saved.kind == KIND_TEXTURE && !xr_reference_at(reader, saved.value, "m_Texture").id;
        const size_t name = xr_index_of(saved.name, XR_WORDS(names));
        if (!is_empty && name < XR_COUNT(names)) {
            add_property(reader, job, (saved_property){names[name][1], saved.value, saved.kind});
        }
    }
}

/* An opaque stand-in for glass, water or an effect would hide what it is meant to show. */
static void stay_transparent(xr_unity_reader *reader, void *data)
{
    const reading *job = data;
    xr_material_desc *material = job->material;
    if (xr_yaml_integer(&reader->task, job->fields, "m_CustomRenderQueue", -1) <= LAST_OPAQUE_QUEUE) {
        return;
    }
    material->shader.text = "lit-transparent";
    for (size_t i = 0; i < material->properties.count; i++) {
        xr_value_desc *value = &material->properties.items[i].value;
        if (value->form == XR_FORM_LIST) {
            const double faint[] = {value->numbers[0], value->numbers[1], value->numbers[2], 0.4};
            *value = xr_value_of_numbers(&reader->task, faint, 4, value->place);
        }
    }
}

/* Takes back all that a failed reading may have put in it. */
static void start_again(xr_material_desc *material, const char *name, const char *shader, xr_place place)
{
    *material = (xr_material_desc){material->index,   name, place, .saved = true, .shader = {shader, place},
                                   .queue.number = -1};
}

/* Reads the material, or makes it a stand-in with a warning. A stand-in's own steps may meet the same damage
 * again, so their failures are ignored. */
static void fill(xr_unity_reader *reader, reading *job, const char *user)
{
    xr_material_desc *material = job->material;
    const char *cause = xr_unity_try(reader, read_material, job);
    if (!cause) {
        return;
    }
    start_again(material, material->name ? material->name : "missing material", "lit", material->place);
    material->is_stand_in = true;
    xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING,
              job->fields ? xr_yaml_place(job->fields, "m_Shader") : material->place, XR_STAND_IN,
              "a plain material stands in for %s\"%s\": %s", job->name ? "" : "a material of ",
              job->name ? job->name : user, cause);
    xr_unity_try(reader, add_main_properties, job);
    xr_unity_try(reader, stay_transparent, job);
}

/* The whole. */

/* Adds a material that cannot be found by name yet. It has a name only if it is one of Unity's own, which
 * needs no reading. */
static xr_material_desc *add_material(xr_unity_reader *reader, xr_file_reference reference)
{
    xr_material_desc *material = xr_describe_material(reader->builder, NULL, true, reference.place);
    const xr_built_in_material *built_in = xr_built_in_material_of(reference);
    material->saved = true;
    if (built_in) {
        const bool is_urp =
            xr_project_settings(reader, xr_referring_file(reader, reference)->project)->urp != NULL;
        material->name = built_in->name;
        material->shader.text = is_urp && built_in->urp_shader ? built_in->urp_shader : built_in->shader;
        if (built_in->grey > 0) {
            add_grey(&reader->task, material, "_BaseColor", built_in->grey);
        }
    }
    return material;
}

const xr_material_desc *xr_unity_material(xr_unity_reader *reader, xr_file_reference reference,
                                          const char *user)
{
    const char *key = xr_reference_key(reader, "material", reference);
    xr_material_desc *material = xr_map_get_name(&reader->loaded, key);
    if (!material) {
        material = add_material(reader, reference);
        if (!material->name) {
            fill(reader, &(reading){reference, .material = material}, user);
        }
        xr_name_table_add(&reader->task, &reader->builder->materials, material->name, material);
        xr_map_put_name(&reader->scratch, &reader->loaded, key, material);
    }
    return material;
}

const xr_material_desc *xr_unity_sky(xr_unity_reader *reader, xr_file_reference reference)
{
    xr_material_desc *material = add_material(reader, reference);
    const char *cause =
        material->name ? NULL
                       : xr_unity_try(reader, read_material, &(reading){reference, .material = material});
    if (cause) {
        xr_report(reader->task.diagnostics, XRAST_SEVERITY_WARNING, reference.place, XR_STAND_IN,
                  "the default sky stands in for the skybox: %s", cause);
        start_again(material, "sky", "Skybox/Procedural", reference.place);
    }
    xr_name_table_add(&reader->task, &reader->builder->materials, material->name, material);
    return material;
}

void xr_unity_fill_material(xr_unity_reader *reader, const xr_unity_file *file, xr_material_desc *material)
{
    for (size_t i = 0; i < file->objects.count; i++) {
        if (file->objects.items[i].class_id == XR_CLASS_MATERIAL) {
            material->saved = true;
            fill(reader, &(reading){.object = &file->objects.items[i], .material = material}, material->name);
            return;
        }
    }
    xr_fail(&reader->task, (xr_place){file->source, 0}, "not-a-material", "the file holds no Material");
}
