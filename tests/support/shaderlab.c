#include "support/shaderlab.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const xr_shader *load_shader(xr_task *task, const char *text)
{
    return xr_shader_load_text(task, xr_shader_library_create(task, NULL, 0), "test.shader", text);
}

const xr_shader *load_subshader(xr_task *task, const char *body)
{
    return load_shader(task, xr_format(task, "Shader \"Test\" { SubShader { %s } }", body));
}

const xr_pass *load_pass(xr_task *task, const char *body)
{
    return load_subshader(task, xr_format(task, "Pass { %s }", body))->subshaders.items[0].passes.items;
}

typedef struct material {
    const test_property *properties;
    const xr_shader *shader;
} material;

static bool find(const void *user, const char *name, xr_property_value *value)
{
    const material *searched = user;
    for (const test_property *property = searched->properties; property && property->name; property++) {
        if (strcmp(property->name, name) == 0) {
            *value = (xr_property_value){.word = property->word, .number = property->values[0]};
            return true;
        }
    }
    const xr_property *declared = searched->shader ? xr_shader_property(searched->shader, name) : NULL;
    value->number = declared ? declared->value[0] : 0;
    return declared != NULL;
}

xr_property_lookup look_up(xr_task *task, const test_property *properties, const xr_shader *shader)
{
    return (xr_property_lookup){find, xr_copy(task, &(material){properties, shader}, sizeof(material))};
}

void assert_reported(const xr_task *task, const char *id, const char *part)
{
    bool found = false;
    for (size_t i = 0; i < xrast_diagnostics_count(task->diagnostics) && !found; i++) {
        const xrast_diagnostic *entry = xrast_diagnostics_get(task->diagnostics, i);
        char *text = xrast_diagnostic_format(entry);
        found = strcmp(entry->id, id) == 0 && strstr(text, part);
        free(text);
    }
    ck_assert_msg(found, "expected %s with \"%s\"", id, part);
}
