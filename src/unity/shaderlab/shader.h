/* Unity .shader files: parsed, chosen from, and compiled a pass at a time.
 *
 * All that a library hands out lives in the arena of the task that made the library, whichever task asks
 * later. Choosing and compiling fill its caches, so one thread at a time may use it. */
#ifndef XR_UNITY_SHADERLAB_SHADER_H
#define XR_UNITY_SHADERLAB_SHADER_H

#include <xrast/program.h>

#include "base/map.h"
#include "scene/description.h"
#include "unity/shaderlab/state.h"

typedef struct xr_shader_library xr_shader_library;
typedef struct xr_shader xr_shader;

typedef enum xr_pipeline {
    XR_PIPELINE_BUILT_IN,
    XR_PIPELINE_URP,
} xr_pipeline;

/* What a shader is drawn by. */
typedef struct xr_platform {
    xr_pipeline pipeline;
    bool direct3d; /* Otherwise OpenGL. */
} xr_platform;

typedef enum xr_property_type {
    XR_PROPERTY_FLOAT, /* also Range, Int and Integer */
    XR_PROPERTY_COLOR,
    XR_PROPERTY_VECTOR,
    XR_PROPERTY_TEXTURE_2D, /* also Rect and Any */
    XR_PROPERTY_TEXTURE_2D_ARRAY,
    XR_PROPERTY_TEXTURE_3D,
    XR_PROPERTY_TEXTURE_CUBE, /* also CubeArray */
} xr_property_type;

typedef struct xr_attribute {
    const char *name;
    const char *arguments; /* The raw text between the parentheses; "" if there are none. */
} xr_attribute;

typedef struct xr_property {
    const char *name, *label;
    xr_property_type type;
    float value[4];      /* The default. A float has it in value[0], and zeros after. */
    const char *texture; /* The default texture's name, such as "white" or ""; NULL for other types. */
    XR_LIST(xr_attribute) attributes;
    xr_place place;
} xr_property;

typedef struct xr_tag {
    const char *key, *value;
    xr_place place;
} xr_tag;

typedef XR_LIST(xr_tag) xr_tags;

typedef enum xr_pass_kind {
    XR_PASS_PROGRAM,
    XR_PASS_FIXED_FUNCTION, /* also a pass that only sets state */
    XR_PASS_SURFACE,        /* generated from #pragma surface */
    XR_PASS_GRAB,           /* Has no program: it copies the colour buffer. */
    XR_PASS_USE,            /* Never in an xr_technique, which holds the passes that it names instead. */
} xr_pass_kind;

typedef enum xr_light_mode {
    XR_LIGHT_MODE_NONE, /* no tag: Always in the built-in pipeline, SRPDefaultUnlit in URP */
    XR_LIGHT_MODE_ALWAYS,
    XR_LIGHT_MODE_FORWARD_BASE,
    XR_LIGHT_MODE_FORWARD_ADD, /* Drawn once for each further light. */
    XR_LIGHT_MODE_VERTEX,      /* Reads unity_LightPosition, unity_LightColor and unity_LightAtten. */
    XR_LIGHT_MODE_SHADOW_CASTER,
    XR_LIGHT_MODE_SRP_DEFAULT_UNLIT,
    XR_LIGHT_MODE_UNIVERSAL_FORWARD,
    XR_LIGHT_MODE_UNIVERSAL_FORWARD_ONLY,
    XR_LIGHT_MODE_LIGHTWEIGHT_FORWARD, /* Older URP draws it last, so people use it for one more pass. */
    XR_LIGHT_MODE_DEPTH_ONLY,
    XR_LIGHT_MODE_OTHER,
} xr_light_mode;

typedef struct xr_pass {
    xr_pass_kind kind;
    const xr_shader *shader; /* The one whose file holds it. */
    uint32_t index;          /* In the SubShader that holds it. */
    xr_place place;
    const char *name; /* In upper case, or NULL. For XR_PASS_USE, the "Shader/PASS" that it names. */
    xr_tags tags;     /* Its own only, so a misplaced Queue is found here. */
    xr_light_mode light_mode;
    const xr_tag *light_mode_tag; /* Its own or its SubShader's; or NULL. */
    const char *light_mode_name;  /* That tag's value, or a generated pass's mode; or NULL. */
    xr_pass_state state;          /* with what it inherits */
    /* For XR_PASS_GRAB: the texture that is filled once a frame; NULL for _GrabTexture, filled every time. */
    const char *grab_texture;
    struct xr_pass_code *code; /* code.h */
} xr_pass;

typedef struct xr_subshader {
    const xr_shader *shader;
    xr_place place;
    xr_tags tags;  /* with its Category's */
    int32_t queue; /* From the Queue tag; 2000 without one. */
    XR_LIST(xr_pass) passes;
    struct xr_requirements {
        xr_place urp, hdrp; /* The tag or package that asks for the pipeline; or nowhere. */
    } needs;
    struct xr_candidate
        *candidates[XR_PIPELINE_URP + 1]; /* What choose.c has worked out for each pipeline. */
} xr_subshader;

struct xr_shader {
    const char *name;
    const xr_source *source;
    xr_place place;
    xr_shader_library *library;
    bool stock;
    bool stands_in; /* It is a stock shader under the name of one of Unity's. */
    bool includes_urp;
    XR_LIST(xr_property) properties;
    XR_LIST(xr_subshader) subshaders;
    const char *fallback; /* NULL for none */
    xr_place fallback_place;
    xr_map properties_by_name; /* Use the function below. */
};

/* The library. */

xr_shader_library *xr_shader_library_create(xr_task *task, const char *const *include_folders, size_t count);

/* Each path is read once. */
const xr_shader *xr_shader_load(xr_task *task, xr_shader_library *library, const char *path,
                                xr_place wanted_at);
const xr_shader *xr_shader_load_text(xr_task *task, xr_shader_library *library, const char *path,
                                     const char *text);

/* "lit", "unlit", "state", or one of Unity's names, such as "Standard" or "Unlit/Color". Otherwise NULL. */
const xr_shader *xr_shader_load_stock(xr_task *task, xr_shader_library *library, const char *name);

/* The shaders and includes that it has read or tried to read from disk so far. NULL past the last. */
const char *xr_shader_library_file(const xr_shader_library *library, size_t index);

/* Questions about one shader. Each returns NULL for what is absent. Only a property's name minds letter case.
 */

const xr_property *xr_shader_property(const xr_shader *shader, const char *name);
const xr_attribute *xr_property_attribute(const xr_property *property, const char *name);
const xr_tag *xr_tags_find(const xr_tags *tags, const char *key);

/* Whether it has URP's tag or includes. */
bool xr_shader_wants_urp(const xr_shader *shader);

/* Reads a queue such as "Transparent", "Geometry-1" or "2450". False if it is not one. */
bool xr_queue_parse(const char *text, int32_t *queue);

/* Choosing. */

/* `index` counts the SubShader's passes from 0, each UsePass replaced by what it names. */
struct xr_drawn_pass {
    const xr_pass *pass;
    uint32_t index;
};

typedef XR_LIST(struct xr_drawn_pass) xr_drawn_passes;

/* What a pipeline draws of a shader. */
typedef struct xr_technique {
    const xr_subshader *subshader; /* The shader's own or a Fallback's. */
    xr_drawn_passes passes;        /* in drawing order */
    xr_drawn_passes offered;       /* Those, and then the skipped ones: a material may ask for any. */
} xr_technique;

/* The first SubShader that suits the platform, here or down the Fallback chain, with a note for each
 * SubShader and pass that is skipped. Fails, naming the cause, if there is none. The result is cached. */
const xr_technique *xr_choose_technique(xr_task *task, const xr_shader *shader, xr_platform platform);

/* For a replacement shader: the first of its own SubShaders whose tag has that value, or NULL. */
const xr_technique *xr_choose_tagged_technique(xr_task *task, const xr_shader *shader, xr_platform platform,
                                               const char *key, const char *value);

/* The pass that draws it into a shadow map or the depth texture, or NULL. That is its ShadowCaster, or for
 * URP's depth texture its DepthOnly. A Fallback may supply it. */
const xr_pass *xr_choose_depth_pass(xr_task *task, const xr_shader *shader, xr_platform platform,
                                    bool for_shadows);

/* Compiling. */

typedef struct xr_variant {
    xr_pipeline pipeline;
    bool direct3d;       /* It sees Direct3D 11's macros, and reversed depth. Otherwise OpenGL's. */
    bool linear;         /* The project's colour space. */
    xr_light_type light; /* For a ForwardAdd pass. */
    bool sky_light;      /* Ambient light and reflections differ with direction. */
    bool saved;          /* An editor has worked out the material's keywords, so its properties imply none. */
    /* Enabled by the material or the pipeline. As in Unity, only those that the pass declares have effect. */
    const char *const *keywords;
    size_t keyword_count;
    /* The material's shader, whose [Toggle] and [KeywordEnum] properties enable more; NULL for the pass's. */
    const xr_shader *material_shader;
    xr_property_lookup properties;
} xr_variant;

/* Whether enabling the keyword could change the pass's program. */
bool xr_pass_declares_keyword(xr_task *task, const xr_pass *pass, const char *keyword);

/* Compiles when first asked; variants that come to the same definitions share a program. The library owns it.
 * A call that compiles nothing leaves nothing in the arena. If only the text's branches for Direct3D fail to
 * compile, those for OpenGL take their place, with a warning. */
const xrast_program *xr_pass_program(xr_task *task, const xr_pass *pass, const xr_variant *variant);

#endif
