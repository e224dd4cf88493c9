/* Loading ShaderLab text, and looking at what comes of it. */
#ifndef XR_TESTS_SHADERLAB_H
#define XR_TESTS_SHADERLAB_H

#include "support/in_task.h"
#include "unity/shaderlab/shader.h"

/* Each takes less of a file than the one before, and loads it as "test.shader" into a new library. They add
 * no line, so that line numbers are the text's own. */
const xr_shader *load_shader(xr_task *task, const char *text);
const xr_shader *load_subshader(xr_task *task, const char *body);
const xr_pass *load_pass(xr_task *task, const char *body);

/* A material's properties, in a list that ends with a NULL name. */
typedef struct test_property {
    const char *name;
    float values[4];
    const char *word;
} test_property;

/* Finds those in the list, which may be NULL, and then the defaults of the shader, which may be too. */
xr_property_lookup look_up(xr_task *task, const test_property *properties, const xr_shader *shader);

/* A diagnostic with this id must be in the task's list, and its formatted text must contain `part`. */
void assert_reported(const xr_task *task, const char *id, const char *part);

/* Text that must be refused. */
typedef struct bad_text {
    const char *text, *id, *part;
} bad_text;

#endif
