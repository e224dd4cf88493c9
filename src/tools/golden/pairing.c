/* Names need not be unique, and passes come and go, so entries are paired in rounds, by the surest keys
 * first. */
#include "tools/golden/pairing.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"

typedef const xr_record_entry entry;

static void add_facts(xr_task *task, xr_text *key, const xr_facts *facts)
{
    for (size_t i = 0; i < facts->count; i++) {
        const xr_fact *fact = &facts->items[i];
        if (xr_fact_is_unusual(fact) && strcmp(fact->name, "area") != 0) {
            xr_text_add(task, key, fact->name);
            xr_text_add(task, key, xr_value_essence(fact->value));
        }
    }
}

/* A shading may have hundreds of facts and thousands of draws, so a key has only its hash, which is worked
 * out once. */
static const char *shading_key(xr_task *task, xr_map *known, const xr_facts *facts)
{
    char *key = xr_map_get(known, &facts->items, sizeof(void *));
    if (!key) {
        xr_text text = {0};
        xr_text_add(task, &text, "");
        add_facts(task, &text, facts);
        key = xr_format(task, "%" PRIx64, xr_hash(text.items, text.count));
        xr_map_put(task, known, &facts->items, sizeof(void *), key);
    }
    return key;
}

const char *xr_entry_object(xr_task *task, const xr_record_entry *draw)
{
    const char *end = draw->label + strlen(draw->label);
    for (const char *at = draw->label; (at = strstr(at, " pass ")); at++) {
        end = at;
    }
    return xr_string_slice(task, draw->label, (size_t)(end - draw->label));
}

typedef enum pairing {
    SAME_IN_ALL,
    SAME_SHADING,
    SAME_PASS_NAME,
    SAME_PROGRAM,
    SAME_LABEL,
    SAME_BUT_FOR_ITS_NAME,
    SAME_LABEL_IN_ANY_CAMERA,
    PAIRING_COUNT,
} pairing;

/* NULL if the entry takes no part in this round. */
static const char *pairing_key(xr_task *task, xr_map *shadings, entry *each, pairing round)
{
    const char *camera = each->kind == XR_ENTRY_DRAW ? each->camera : "";
    const char *sign = round == SAME_PASS_NAME ? xr_fact_value(&each->own, "pass name")
                                               : xr_fact_value(&each->shading, XR_PROGRAM_FACT);
    xr_text key = {0};
    xr_text_format(task, &key, "%d\n", (int)each->kind);
    switch (round) {
    case SAME_IN_ALL: xr_text_format(task, &key, "%s\n%s\n", camera, xr_entry_object(task, each)); break;
    case SAME_SHADING:
        return each->kind == XR_ENTRY_DRAW
                   ? xr_format(task, "%s\n%s\n%s", camera, xr_entry_object(task, each),
                               shading_key(task, shadings, &each->shading))
                   : NULL;
    case SAME_BUT_FOR_ITS_NAME: break;
    case SAME_PASS_NAME:
    case SAME_PROGRAM:
        return sign && *sign ? xr_format(task, "%s\n%s\n%s", camera, xr_entry_object(task, each),
                                         xr_value_essence(sign))
                             : NULL;
    case SAME_LABEL: return xr_format(task, "%s%s\n%s", key.items, camera, each->label);
    default:
        return each->kind == XR_ENTRY_DRAW ? each->label : each->kind == XR_ENTRY_PARENT ? NULL : key.items;
    }
    add_facts(task, &key, &each->own);
    xr_text_add(task, &key, shading_key(task, shadings, &each->shading));
    return key.items;
}

typedef struct waiting {
    XR_LIST(size_t) indices;
    size_t next;
} waiting;

/* Entries with one key are paired in the order in which they come. */
static void pair_entries(xr_task *task, const xr_pairs *state, pairing round)
{
    xr_task scratch = xr_task_scratch(task);
    const xr_record *was = state->was, *is = state->is;
    xr_map by_key = {0}, shadings = {0};
    for (size_t i = 0; i < was->count; i++) {
        const char *key = state->taken[i] ? NULL : pairing_key(&scratch, &shadings, &was->items[i], round);
        if (key) {
            waiting *queue =
                xr_map_get_name(&by_key, key) ? xr_map_get_name(&by_key, key) : XR_NEW(&scratch, waiting);
            XR_PUSH(&scratch, queue->indices, i);
            xr_map_put_name(&scratch, &by_key, key, queue);
        }
    }
    for (size_t i = 0; i < is->count; i++) {
        const char *key = state->partners[i] ? NULL : pairing_key(&scratch, &shadings, &is->items[i], round);
        waiting *queue = key ? xr_map_get_name(&by_key, key) : NULL;
        if (queue && queue->next < queue->indices.count) {
            const size_t partner = queue->indices.items[queue->next++];
            state->partners[i] = &was->items[partner];
            state->taken[partner] = true;
        }
    }
    xr_arena_destroy(scratch.arena);
}

xr_pairs xr_pair_entries(xr_task *task, const xr_record *was, const xr_record *is)
{
    const xr_pairs pairs = {was, is, XR_NEW_ARRAY(task, entry *, is->count),
                            XR_NEW_ARRAY(task, bool, was->count)};
    for (pairing round = 0; round < PAIRING_COUNT; round++) {
        pair_entries(task, &pairs, round);
    }
    return pairs;
}
