/* Reads Tags and PackageRequirements, and works out the queue, LightMode and pipeline that they ask for. */
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "unity/shaderlab/code.h"

enum { GEOMETRY_QUEUE = 2000 };

static const struct {
    const char *name;
    int32_t number;
} queues[] = {
    {"Background", 1000},   {"Geometry", GEOMETRY_QUEUE}, {"AlphaTest", 2450},
    {"GeometryLast", 2500}, {"Transparent", 3000},        {"Overlay", 4000},
};

static const struct {
    const char *name;
    xr_light_mode mode;
} light_modes[] = {
    {"", XR_LIGHT_MODE_NONE},
    {"Always", XR_LIGHT_MODE_ALWAYS},
    {"ForwardBase", XR_LIGHT_MODE_FORWARD_BASE},
    {"ForwardAdd", XR_LIGHT_MODE_FORWARD_ADD},
    {"Vertex", XR_LIGHT_MODE_VERTEX},
    {"ShadowCaster", XR_LIGHT_MODE_SHADOW_CASTER},
    {"SRPDefaultUnlit", XR_LIGHT_MODE_SRP_DEFAULT_UNLIT},
    {"UniversalForward", XR_LIGHT_MODE_UNIVERSAL_FORWARD},
    {"LightweightForward", XR_LIGHT_MODE_LIGHTWEIGHT_FORWARD},
    {"UniversalForwardOnly", XR_LIGHT_MODE_UNIVERSAL_FORWARD_ONLY},
    {"DepthOnly", XR_LIGHT_MODE_DEPTH_ONLY},
    /* Listed so that they are not taken for misspellings. */
    {"VertexLM", XR_LIGHT_MODE_OTHER},
    {"VertexLMRGBM", XR_LIGHT_MODE_OTHER},
    {"ShadowCollector", XR_LIGHT_MODE_OTHER},
    {"DepthNormals", XR_LIGHT_MODE_OTHER},
    {"Forward", XR_LIGHT_MODE_OTHER},
    {"Universal2D", XR_LIGHT_MODE_OTHER},
    {"UniversalGBuffer", XR_LIGHT_MODE_OTHER},
};

const xr_tag *xr_tags_find(const xr_tags *tags, const char *key)
{
    for (size_t i = 0; i < tags->count; i++) {
        if (xr_equal_ignoring_case(tags->items[i].key, key)) {
            return &tags->items[i];
        }
    }
    return NULL;
}

/* "{" {name "=" name} "}" */
void xr_tags_read(xr_lab_lexer *lexer, xr_tags *tags)
{
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        xr_lab_check_room(lexer, tags->count, XR_MAX_TAGS, "tags");
        xr_tag tag = {.place = lexer->token.place};
        tag.key = xr_lab_name(lexer, "a tag's name in quotes");
        xr_lab_expect(lexer, "=");
        tag.value = xr_lab_name(lexer, "the tag's value in quotes");
        const xr_tag *earlier = xr_tags_find(tags, tag.key);
        if (earlier) {
            tags->items[earlier - tags->items] = tag;
        } else {
            XR_PUSH(lexer->task, *tags, tag);
        }
    }
}

/* Takes the value of a RenderPipeline tag, or a package's name. Both have had several spellings, such as
 * UniversalPipeline, UniversalRenderPipeline and LightweightPipeline, so a part of the name decides. */
static void require_pipeline(xr_task *task, const char *name, xr_place place, struct xr_requirements *needs)
{
    const char *capitals = xr_upper_case(task, name);
    if (strstr(capitals, "UNIVERSAL") || strstr(capitals, "LIGHTWEIGHT")) {
        needs->urp = place;
    } else if (strstr(capitals, "HDRENDER") || strstr(capitals, "HIGHDEFINITION") ||
               strstr(capitals, "HIGH-DEFINITION")) {
        needs->hdrp = place;
    }
}

/* "{" {string [":" string]} "}" */
void xr_requirements_read(xr_lab_lexer *lexer, struct xr_requirements *needs)
{
    const xr_place opener = xr_lab_open(lexer);
    while (xr_lab_inside(lexer, opener)) {
        const xr_place place = lexer->token.place;
        require_pipeline(lexer->task, xr_lab_expect_kind(lexer, XR_LAB_STRING, "a package's name in quotes"),
                         place, needs);
        if (xr_lab_accept(lexer, ":")) {
            xr_lab_expect_kind(lexer, XR_LAB_STRING, "the package's versions in quotes");
        }
    }
}

/* queue := name [("+" | "-") digits] | [sign] digits, with blanks anywhere */
bool xr_queue_parse(const char *text, int32_t *queue)
{
    enum { LONGEST = 32, FARTHEST = 1000000 };
    /* The text without its blanks. It is then cut in two where a sign or a digit first appears. */
    char packed[LONGEST] = "";
    for (size_t length = 0, blank; *text; text += blank ? blank : 1) {
        blank = xr_blank_length(text);
        if (!blank && length == LONGEST - 1) {
            return false;
        }
        if (!blank) {
            packed[length++] = *text;
        }
    }
    char *rest = packed + strcspn(packed, "+-0123456789");
    double offset = 0;
    if (!*packed || rest[xr_parse_number(rest, &offset)] || fabs(offset) > FARTHEST ||
        offset != floor(offset)) {
        return false;
    }
    const bool has_name = rest != packed;
    /* "Geometry1" is no queue: after a name, the number needs its sign. */
    const bool lacks_sign = xr_is_digit(*rest);
    *rest = '\0';
    const size_t index = xr_index_of_ignoring_case(packed, XR_WORDS(queues));
    if (has_name && (index == XR_COUNT(queues) || lacks_sign)) {
        return false;
    }
    *queue = (has_name ? queues[index].number : 0) + (int32_t)offset;
    return true;
}

static void warn_of_queue(xr_task *task, const xr_tag *tag)
{
    const char *name = xr_lab_trim(task, tag->value, strcspn(tag->value, "+-"));
    const char *suggestion = xr_did_you_mean(task, name, XR_WORDS(queues));
    xr_report(task->diagnostics, XRAST_SEVERITY_WARNING, tag->place, "unknown-queue",
              "'%.80s' is not a queue, so Geometry is used%s", tag->value,
              *suggestion ? suggestion
                          : "; the queues are Background, Geometry, AlphaTest, Transparent and Overlay");
}

/* A generated pass, and one that needs HDRP, keeps the mode that it has. Without a tag, Lighting On makes a
 * fixed-function pass vertex-lit. */
static void choose_light_mode(xr_pass *pass, const xr_subshader *subshader)
{
    const xr_tag *own = xr_tags_find(&pass->tags, "LightMode");
    pass->light_mode_tag = own ? own : xr_tags_find(&subshader->tags, "LightMode");
    if (pass->kind == XR_PASS_SURFACE || pass->light_mode == XR_LIGHT_MODE_OTHER) {
        return;
    }
    if (pass->light_mode_tag) {
        pass->light_mode_name = pass->light_mode_tag->value;
        const size_t index = xr_index_of_ignoring_case(pass->light_mode_name, XR_WORDS(light_modes));
        pass->light_mode = index < XR_COUNT(light_modes) ? light_modes[index].mode : XR_LIGHT_MODE_OTHER;
    } else if (pass->kind == XR_PASS_FIXED_FUNCTION && pass->code->fixed.lighting) {
        pass->light_mode = XR_LIGHT_MODE_VERTEX;
    }
}

void xr_subshader_apply_tags(xr_task *task, xr_subshader *subshader)
{
    const xr_tag *queue = xr_tags_find(&subshader->tags, "Queue");
    const xr_tag *pipeline = xr_tags_find(&subshader->tags, "RenderPipeline");
    subshader->queue = GEOMETRY_QUEUE;
    if (queue && !xr_queue_parse(queue->value, &subshader->queue)) {
        warn_of_queue(task, queue);
    }
    if (pipeline) {
        require_pipeline(task, pipeline->value, pipeline->place, &subshader->needs);
    }
    for (uint32_t i = 0; i < subshader->passes.count; i++) {
        subshader->passes.items[i].index = i;
        choose_light_mode(&subshader->passes.items[i], subshader);
    }
}

const char *xr_light_mode_misspelt(const char *text)
{
    const bool exists = xr_index_of_ignoring_case(text, XR_WORDS(light_modes)) < XR_COUNT(light_modes);
    return exists ? NULL : xr_nearest_word(text, XR_WORDS(light_modes));
}

static bool has_urp_pass(const xr_subshader *subshader)
{
    for (size_t i = 0; i < subshader->passes.count; i++) {
        const xr_pass *pass = &subshader->passes.items[i];
        const xr_light_mode mode = pass->light_mode;
        if ((mode >= XR_LIGHT_MODE_SRP_DEFAULT_UNLIT && mode <= XR_LIGHT_MODE_LIGHTWEIGHT_FORWARD) ||
            (pass->kind == XR_PASS_USE && xr_starts_with(pass->name, "Universal Render Pipeline/"))) {
            return true;
        }
    }
    return false;
}

bool xr_shader_wants_urp(const xr_shader *shader)
{
    for (size_t i = 0; i < shader->subshaders.count; i++) {
        const xr_subshader *subshader = &shader->subshaders.items[i];
        if (subshader->needs.urp.source || has_urp_pass(subshader)) {
            return true;
        }
    }
    return shader->includes_urp;
}
