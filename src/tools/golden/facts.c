/* Lists of facts, and their values as text that is the same on every system. */
#include "tools/golden/facts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/text.h"
#include "tools/replay/words.h"

/* Values. */

/* Adding zero turns -0 into 0. */
const char *xr_floats_text(xr_task *task, const float *numbers, size_t count)
{
    xr_text text = {0};
    for (size_t i = 0; i < count; i++) {
        xr_text_add(task, &text, i > 0 ? ", " : count > 1 ? "(" : "");
        xr_text_add_float(task, &text, numbers[i] + 0.0F);
    }
    xr_text_add(task, &text, count > 1 ? ")" : "");
    return text.items;
}

const char *xr_doubles_text(xr_task *task, const double *numbers, size_t count)
{
    float narrowed[XR_MOST_NUMBERS_LISTED];
    for (size_t i = 0; i < count; i++) {
        narrowed[i] = (float)numbers[i];
    }
    return xr_floats_text(task, narrowed, count);
}

const char *xr_vector_text(xr_task *task, xr_vec3 vector)
{
    return xr_doubles_text(task, (double[]){vector.x, vector.y, vector.z}, 3);
}

const char *xr_channels_text(xr_task *task, const float *channels, size_t count)
{
    xr_text text = {0};
    for (size_t i = 0; i < count; i++) {
        const double byte = round(channels[i] * 255.0);
        if (count < 3 || count > 4 || !(byte >= 0 && byte <= 255) || (float)(byte / 255) != channels[i]) {
            return xr_floats_text(task, channels, count);
        }
        if (i < 3 || byte < 255) {
            xr_text_format(task, &text, "%s%02x", i == 0 ? "#" : "", (unsigned)byte);
        }
    }
    return text.items;
}

const char *xr_hashed_text(xr_task *task, const char *name, uint32_t digest)
{
    return xr_format(task, "%s [%08" PRIx32 "]", xr_short_name(task, name), digest);
}

/* Rounded, so that a change of scale is not also one of rotation. */
const char *xr_direction_text(xr_task *task, xr_vec3 vector)
{
    const xr_vec3 v = xr_vec3_normalize(vector, vector);
    return xr_vector_text(task,
                          (xr_vec3){round(v.x * 1e5) / 1e5, round(v.y * 1e5) / 1e5, round(v.z * 1e5) / 1e5});
}

const char *xr_value_essence(const char *value)
{
    const char *bracket = strrchr(value, '[');
    return bracket && strlen(bracket) == strlen("[00000000]") && bracket[strlen(bracket) - 1] == ']' ? bracket
                                                                                                     : value;
}

/* Facts. */

const char *xr_fact_value(const xr_facts *facts, const char *name)
{
    for (size_t i = 0; i < facts->count; i++) {
        if (strcmp(facts->items[i].name, name) == 0) {
            return facts->items[i].value;
        }
    }
    return NULL;
}

bool xr_fact_is_unusual(const xr_fact *fact)
{
    return !fact->usual || strcmp(fact->usual, fact->value) != 0;
}

void xr_add_fact(xr_fact_writer to, const char *name, const char *value, const char *usual, xr_place place)
{
    XR_PUSH(to.task, *to.facts,
            (xr_fact){name, xr_printable(to.task, value), to.reach, usual,
                      place.source ? xr_place_label(to.task, place) : NULL});
}

static xr_vec3 column(const xr_mat4 *matrix, int index)
{
    return (xr_vec3){matrix->m[0][index], matrix->m[1][index], matrix->m[2][index]};
}

/* A rotation is given by two axes, since angles would need functions that differ between C libraries. */
void xr_add_transform(xr_fact_writer to, const xr_mat4 *matrix, xr_place place)
{
    const xr_vec3 right = column(matrix, 0), up = column(matrix, 1), forward = column(matrix, 2);
    const double mirror = xr_affine_determinant(matrix) < 0 ? -1 : 1;
    const xr_vec3 scale = {mirror * xr_vec3_length(right), xr_vec3_length(up), xr_vec3_length(forward)};
    const char *rotation = xr_format(to.task, "forward %s, up %s", xr_direction_text(to.task, forward),
                                     xr_direction_text(to.task, up));
    xr_add_fact(to, "position", xr_vector_text(to.task, column(matrix, 3)), "(0, 0, 0)", place);
    xr_add_fact(to, "rotation", rotation, "forward (0, 0, 1), up (0, 1, 0)", place);
    xr_add_fact(to, "scale", xr_vector_text(to.task, scale), "(1, 1, 1)", place);
}
