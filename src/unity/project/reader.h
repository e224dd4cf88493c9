/* What the files that read a Unity project share, from the bottom up. project.c calls them.
 *
 * Unity saves a file as a list of objects, each with a class and an id. A reference is {fileID: ID} within
 * the file, or {fileID: ID, guid: GUID}, where the guid is in the .meta file beside the other file. */
#ifndef XR_UNITY_PROJECT_READER_H
#define XR_UNITY_PROJECT_READER_H

#include "assets/model/model.h"
#include "base/path.h"
#include "unity/project/project.h"
#include "unity/project/yaml.h"

/* The ids of the two warnings which say that the picture is not Unity's. */
#define XR_MISSING_ASSET "missing-asset"
#define XR_STAND_IN "stand-in-material"

/* The script that holds URP's settings for a camera. */
#define XR_URP_CAMERA_SCRIPT "a79441f348de89743a2939f4d699eac1"

enum { XR_UNITY_LAYERS = 32 };

/* The id by which a reference names a prefab or a model as a whole. */
enum { XR_PREFAB_ID = 100100000 };

/* Unity's own numbers. */
typedef enum xr_class {
    XR_CLASS_GAME_OBJECT = 1,
    XR_CLASS_TRANSFORM = 4,
    XR_CLASS_CAMERA = 20,
    XR_CLASS_MATERIAL = 21,
    XR_CLASS_MESH_RENDERER = 23,
    XR_CLASS_TEXTURE = 28,
    XR_CLASS_MESH_FILTER = 33,
    XR_CLASS_MESH = 43,
    XR_CLASS_SKYBOX = 45,
    XR_CLASS_RENDER_TEXTURE = 84,
    XR_CLASS_CUBE_MAP = 89,
    XR_CLASS_RENDER_SETTINGS = 104,
    XR_CLASS_LIGHT = 108,
    XR_CLASS_SCRIPT = 114,
    XR_CLASS_VOLUME = 117,
    XR_CLASS_SKINNED_RENDERER = 137,
    XR_CLASS_LIGHTMAP_SETTINGS = 157,
    XR_CLASS_TEXTURE_ARRAY = 187,
    XR_CLASS_PARTICLE_SYSTEM = 198,
    XR_CLASS_LOD_GROUP = 205,
    XR_CLASS_REFLECTION_PROBE = 215,
    XR_CLASS_RECT_TRANSFORM = 224,
    XR_CLASS_PREFAB_INSTANCE = 1001,
} xr_class;

typedef struct xr_unity_file xr_unity_file;

/* An object as it is saved. */
typedef struct xr_unity_object {
    xr_unity_file *file;
    int64_t id;
    int32_t class_id;
    bool is_stripped;      /* It only gives an id to an object of a prefab instance. */
    uint32_t start, end;   /* of its text */
    const xr_yaml *fields; /* Use xr_object_fields. */
} xr_unity_object;

/* An object of a file whose prefab instances have been put in place, with their overrides. */
typedef struct xr_expanded_object {
    int64_t id;       /* What the file's users call it. */
    int32_t class_id; /* 0 once it is removed */
    xr_yaml fields;
} xr_expanded_object;

typedef XR_LIST(xr_expanded_object) xr_expanded_objects;

/* A GameObject, with the components that matter. Each of them may be NULL. */
typedef struct xr_game_object {
    const xr_expanded_object *self, *transform, *filter, *renderer, *camera, *camera_data, *skybox, *light,
        *probe;
    struct xr_game_object *parent, *first_child, *next_sibling;
    const char *name;
    xr_transform local;
    xr_mat4 to_world;
    xr_quat world_rotation;
    double rect_size[2], pivot[2]; /* of a RectTransform; otherwise zeros */
    bool is_active;                /* and so are its ancestors */
    bool is_lesser_lod;
    xr_object_desc *described;
} xr_game_object;

typedef struct xr_unity_settings {
    bool linear, linear_intensity;
    xr_pipeline_choice pipeline;
    const char *layers[XR_UNITY_LAYERS]; /* NULL for one that has no name. */
    const xr_yaml *quality;              /* The current level, or NULL. */
    const xr_yaml *pipeline_asset;       /* The reference to it, or NULL. */
    const xr_yaml *urp;                  /* Its fields if it is URP's; otherwise NULL. */
} xr_unity_settings;

typedef struct xr_unity_project {
    const char *root;
    xr_unity_settings *settings; /* Use xr_project_settings. */

    /* The index is made on first use, a group of folders at a time. */
    xr_strings own_folders;
    bool is_loose; /* It is neither a project nor a package, so its folder may hold anything. */
    size_t indexed_groups;
    xr_map by_guid, by_name;
} xr_unity_project;

struct xr_unity_file {
    xr_unity_project *project;
    const xr_source *source;
    XR_LIST(xr_unity_object) objects;
    xr_map by_id;
    const xr_model *model;   /* For a model, which is read as the prefab that Unity makes of it. */
    const xr_model **meshes; /* Of each of the model's parts. */
    const char *guid;        /* NULL until a reference has led to it. */
    struct xr_expanded_file *expansion;
};

/* Unity's CameraClearFlags, where 2 is a solid colour. */
enum { XR_UNITY_CLEAR_SKY = 1, XR_UNITY_CLEAR_DEPTH = 3, XR_UNITY_CLEAR_NOTHING = 4 };

/* What is drawn by Unity and not here. */
typedef enum xr_omission {
    XR_OMIT_NOTHING,
    XR_OMIT_SCRIPTS,
    XR_OMIT_UI,
    XR_OMIT_PARTICLES,
    XR_OMIT_TERRAIN,
    XR_OMIT_BAKED_LIGHT,
    XR_OMIT_ANIMATION,
    XR_OMIT_SPRITES,
    XR_OMIT_LINES,
    XR_OMIT_TEXT,
    XR_OMIT_PROJECTORS,
    XR_OMIT_PROBES,
    XR_OMIT_LIGHTS,
    XR_OMIT_LIGHT_MASKS,
    XR_OMIT_LIGHT_COOKIES,
    XR_OMIT_FURTHER_SHADOWS,
    XR_OMIT_FURTHER_SKIES,
    XR_OMIT_DEFERRED,
    XR_OMIT_FEATURES,
    XR_OMIT_PREFAB_VIEWS,
} xr_omission;

enum { XR_OMISSION_COUNT = XR_OMIT_PREFAB_VIEWS + 1 };

/* The totals that a small file could otherwise multiply into huge memory or time. */
typedef enum xr_unity_budget { XR_SPEND_OBJECTS, XR_SPEND_VALUES, XR_SPEND_VERTICES } xr_unity_budget;

typedef struct xr_unity_reader {
    xr_task task;    /* Allocates what the description keeps. */
    xr_task scratch; /* Allocates the rest. */
    xrast_scene_desc options;
    xr_shader_library *shaders;
    xr_scene_builder *builder;
    const xr_description *description;
    xr_yaml_buffers yaml;
    xr_map projects, files, files_by_source;
    xr_map loaded; /* For this description: its assets, by xr_reference_key. */
    xr_map warned; /* The causes of failure that it has been warned of. */
    uint64_t spent[XR_SPEND_VERTICES + 1];
    xr_place place; /* of the file that was asked for first */
    struct xr_omitted {
        xr_name_table objects;
        bool any;
    } omitted[XR_OMISSION_COUNT];

    /* The scene or the prefab that is being added, from xr_read_hierarchy. */
    const xr_unity_settings *settings;
    xr_expanded_objects expanded;
    xr_game_object **owners;          /* For each of those, its GameObject or NULL. */
    XR_LIST(xr_game_object *) active; /* Each after its parent. */
} xr_unity_reader;

/* report.c */

/* Makes the reader allocate and fail as this task does. */
void xr_unity_use_task(xr_unity_reader *reader, const xr_task *task);

/* Runs a step that may fail without stopping the scene. Returns NULL, or the error with its file and line.
 * Passing a limit still stops the scene. */
const char *xr_unity_try(xr_unity_reader *reader, void (*step)(xr_unity_reader *reader, void *data),
                         void *data);

void xr_unity_spend(xr_unity_reader *reader, xr_unity_budget budget, uint64_t amount, xr_place place);

/* For a text that is copied or hashed again and again. Returns it. */
const char *xr_spend_text(xr_unity_reader *reader, const char *text, xr_place place);

/* Tells the caller of a file that was read. */
void xr_unity_note_file(const xr_unity_reader *reader, const char *path);

/* The name may be NULL. */
void xr_omit(xr_unity_reader *reader, xr_omission omission, const char *name);

/* What a component of that class is left out as; nothing, if it is drawn or has no part in a picture. */
xr_omission xr_class_omission(int32_t class_id);
void xr_note_omissions(xr_unity_reader *reader);

/* index.c */

typedef struct xr_asset {
    const char *path, *guid;
    const struct xr_asset *namesake; /* The next with this file name. */
} xr_asset;

xr_unity_project *xr_project_around(xr_unity_reader *reader, const char *path);

/* These give NULL if there is none. Of several files with one name, the one nearest to `path` is taken. */
const xr_asset *xr_asset_by_guid(xr_unity_reader *reader, xr_unity_project *project, const char *guid);
const xr_asset *xr_asset_by_name(xr_unity_reader *reader, xr_unity_project *project, const char *name,
                                 const char *path);

/* file.c */

/* Fails, with the step that mends it, unless the source is Unity's text. */
xr_unity_file *xr_unity_file_parse(xr_unity_reader *reader, xr_unity_project *project,
                                   const xr_source *source);

/* Reads a file of Unity's, keeping its text for messages. */
const xr_source *xr_unity_source(xr_unity_reader *reader, const char *path, xr_place wanted_at);

/* Parsed on first use. */
const xr_yaml *xr_object_fields(xr_unity_reader *reader, xr_unity_object *object);

/* Only as far as the key, and parsed at every call. */
xr_yaml xr_object_head(xr_unity_reader *reader, const xr_unity_object *object, const char *last_key);

/* NULL if there is none. */
xr_unity_object *xr_file_object(const xr_unity_file *file, int64_t id);

/* The importer's settings in the asset's .meta file; NULL if it has none. */
const xr_yaml *xr_import_settings_of(xr_unity_reader *reader, const char *path);

typedef struct xr_file_reference {
    int64_t id;       /* 0 for none */
    const char *guid; /* NULL within the file */
    xr_place place;
} xr_file_reference;

xr_file_reference xr_reference_at(xr_unity_reader *reader, const xr_yaml *node, const char *path);

/* Whether it is to one of the assets that are part of Unity. */
bool xr_is_built_in(xr_file_reference reference);

/* Whether the fields are those of a MonoBehaviour whose script has that guid. */
bool xr_is_script(const xr_yaml *fields, const char *guid);

/* A copy that the description can keep. */
xr_placed_text xr_keep_text(xr_unity_reader *reader, const xr_yaml *node, const char *path,
                            const char *fallback);

/* model_file.c */

/* The hash XXH64, with seed 0. Unity makes the ids inside a model with it. */
uint64_t xr_xxh64(const char *text);

xr_unity_file *xr_unity_model_file(xr_unity_reader *reader, xr_unity_project *project, const char *path,
                                   xr_place wanted_at);

/* references.c */

/* Each file is read once. */
xr_unity_file *xr_unity_open(xr_unity_reader *reader, xr_unity_project *project, const char *path,
                             xr_place wanted_at);

/* The file that the reference is written in. */
xr_unity_file *xr_referring_file(const xr_unity_reader *reader, xr_file_reference reference);

/* These fail if the file or the object is missing. */
const char *xr_referenced_path(xr_unity_reader *reader, xr_file_reference reference);
xr_unity_file *xr_referenced_file(xr_unity_reader *reader, xr_file_reference reference);
xr_unity_object *xr_referenced_object(xr_unity_reader *reader, xr_file_reference reference,
                                      xr_class class_id);
const xr_yaml *xr_referenced_fields(xr_unity_reader *reader, xr_file_reference reference, xr_class class_id);

/* A text that is the same for all references to one object, as one kind of asset. */
const char *xr_reference_key(xr_unity_reader *reader, const char *kind, xr_file_reference reference);

typedef void *xr_asset_loader(xr_unity_reader *reader, xr_file_reference reference);

typedef struct xr_loaded {
    void *asset;       /* NULL if it failed, or if the reference is to nothing. */
    const char *cause; /* As xr_unity_try gives it. */
    bool is_new;       /* Later calls get the same result without this. */
} xr_loaded;

/* Tries to load what a reference leads to, once for each description. The second form needs a reference to
 * something, and fails with the cause. */
xr_loaded xr_load_once(xr_unity_reader *reader, const char *kind, xr_file_reference reference,
                       xr_asset_loader *load);
void *xr_require_loaded(xr_unity_reader *reader, const char *kind, xr_file_reference reference,
                        xr_asset_loader *load);

/* The assets that come with Unity and URP. Each gives NULL for any other. */

typedef struct xr_built_in_material {
    const char *name, *shader;
    const char *urp_shader; /* In a URP project; or NULL for the same. */
    double grey;            /* Its colour, or 0 for the shader's default. */
} xr_built_in_material;

const char *xr_built_in_mesh(xr_file_reference reference);
const char *xr_built_in_shader(xr_file_reference reference);
const char *xr_built_in_texture(xr_file_reference reference);
const xr_built_in_material *xr_built_in_material_of(xr_file_reference reference);

/* prefabs.c */

/* The file's objects that bear on the picture, and those of the prefabs in it. */
xr_expanded_objects xr_expand(xr_unity_reader *reader, xr_unity_file *file);

/* The object that a reference among the owner's fields leads to; NULL if there is none, or it was removed. */
const xr_expanded_object *xr_linked(const xr_expanded_object *owner, const xr_yaml *reference);

/* settings.c */

const xr_unity_settings *xr_project_settings(xr_unity_reader *reader, xr_unity_project *project);
const char *xr_layer_name(xr_unity_reader *reader, int64_t layer);

/* The description's bits for one of Unity's layer masks; all, if it is absent. Objects must come first. */
uint64_t xr_layer_mask(xr_unity_reader *reader, const xr_yaml *mask);

/* textures.c: loaders of an xr_render_texture_desc, and of an xr_texture_desc with its import settings. */

xr_asset_loader xr_load_unity_render_texture, xr_load_unity_texture;

/* materials.c. One that cannot be read gives a stand-in and a warning. */

/* Each is made once. `user` names an object that has it. */
const xr_material_desc *xr_unity_material(xr_unity_reader *reader, xr_file_reference reference,
                                          const char *user);

/* The default sky stands in for one that cannot be read. */
const xr_material_desc *xr_unity_sky(xr_unity_reader *reader, xr_file_reference reference);

/* Fills a material that the caller has added, from the file's first. */
void xr_unity_fill_material(xr_unity_reader *reader, const xr_unity_file *file, xr_material_desc *material);

/* hierarchy.c */

/* A prefab's root is active, whatever it says. */
void xr_read_hierarchy(xr_unity_reader *reader, xr_unity_file *file, bool is_prefab);

/* The GameObject of what a reference among the owner's fields leads to, or NULL. */
xr_game_object *xr_linked_game_object(const xr_unity_reader *reader, const xr_expanded_object *owner,
                                      const xr_yaml *reference);

/* Where a camera or a light is: neither is scaled. */
xr_transform xr_world_pose(const xr_game_object *object);

/* renderers.c, cameras.c and lighting.c */

void xr_add_game_objects(xr_unity_reader *reader);
void xr_add_unity_cameras(xr_unity_reader *reader);
void xr_add_unity_lighting(xr_unity_reader *reader);

#endif
