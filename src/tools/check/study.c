#include "tools/check/study.h"

/* Facts. */

typedef struct body_key {
    const xr_geometry *geometry;
    double to_world[3][4];
} body_key;

typedef struct marker_key {
    const xr_camera *camera;
    const xr_part *part;
    const xr_pass *pass;
} marker_key;

static struct xr_body *body_of(xr_task *task, xr_map *bodies, const xr_object *object)
{
    body_key key = {.geometry = object->geometry};
    for (int i = 0; i < 12; i++) {
        /* Adding zero makes -0 and 0 one key. */
        key.to_world[i / 4][i % 4] = object->node.to_world.m[i / 4][i % 4] + 0.0;
    }
    struct xr_body *body = xr_map_get(bodies, &key, sizeof key);
    if (!body) {
        body = XR_NEW(task, struct xr_body);
        xr_map_put(task, bodies, xr_copy(task, &key, sizeof key), sizeof key, body);
    }
    return body;
}

static bool face_reads(const xrast_stencil_face *face)
{
    return face->compare != XRAST_COMPARE_ALWAYS && face->compare != XRAST_COMPARE_NEVER;
}

static bool face_writes(const xrast_stencil_face *face)
{
    return face->pass != XRAST_STENCIL_KEEP || face->fail != XRAST_STENCIL_KEEP ||
           face->depth_fail != XRAST_STENCIL_KEEP;
}

bool xr_camera_draws_marker(const xr_study *study, const xr_camera *camera, const xr_step *marker)
{
    const marker_key key = {camera, marker->draw.entry->part, marker->draw.shading->pass};
    return xr_map_get(&study->markers, &key, sizeof key) != NULL;
}

static void gather_draw(xr_study *study, xr_map *bodies, xr_facts *draw)
{
    draw->state = xr_step_state(draw->step);
    const xrast_stencil_state *stencil = &draw->state.stencil;
    draw->reads_stencil = face_reads(&stencil->front) || face_reads(&stencil->back);
    draw->writes_stencil =
        stencil->write_mask && (face_writes(&stencil->front) || face_writes(&stencil->back));
    draw->body = body_of(study->task, bodies, xr_object_of(draw));
    draw->body->has_hidden_pass |= xr_is_hidden_pass(draw);
    draw->body->draws_color |= xr_draws_color(draw);
    if (draw->writes_stencil) {
        const xr_step *step = draw->step;
        const marker_key key = {step->camera, step->draw.entry->part, step->draw.shading->pass};
        xr_map_put(study->task, &study->markers, xr_copy(study->task, &key, sizeof key), sizeof key, draw);
    }
}

void xr_study_gather_facts(xr_study *study)
{
    xr_map bodies = {0};
    study->step_count = study->replay->step_count;
    study->facts = XR_NEW_ARRAY(study->task, xr_facts, study->step_count);
    for (size_t i = 0; i < study->step_count; i++) {
        study->facts[i].step = &study->replay->steps[i];
        if (study->facts[i].step->kind == XR_STEP_DRAW) {
            gather_draw(study, &bodies, &study->facts[i]);
        }
    }
}

/* Tallies. */

void xr_spot_add(xr_spot *spot, int32_t x, int32_t y, const xr_facts *draw, const xr_facts *other)
{
    struct xr_run *last = &spot->last;
    const bool same_row = last->length > 0 && last->y == y;
    if (same_row && last->x + last->length - 1 == x) {
        return;
    }
    spot->pixels++;
    if (!same_row || last->x + last->length != x || last->draw != draw || last->other != other) {
        *last = (struct xr_run){x, y, 0, draw, other};
    }
    last->length++;
    if (last->length > spot->longest.length) {
        spot->longest = *last;
    }
}

const xr_material *xr_shared_material(const xr_material *material)
{
    while (material->base) {
        material = material->base;
    }
    return material;
}

xr_tally *xr_tally_for(xr_study *study, struct xr_tally_key key)
{
    xr_tally *tally = xr_map_get(&study->tallies_by_key, &key, sizeof key);
    if (!tally) {
        tally = XR_NEW(study->task, xr_tally);
        *tally = (xr_tally){key, .index = study->tallies.count};
        XR_PUSH(study->task, study->tallies, tally);
        xr_map_put(study->task, &study->tallies_by_key, &tally->key, sizeof key, tally);
    }
    return tally;
}

xr_tally *xr_tally_draw(xr_study *study, const xr_rule *rule, const xr_facts *draw, uintptr_t variety)
{
    const xr_shading *shading = draw->step->draw.shading;
    xr_tally *tally = xr_tally_for(
        study, (struct xr_tally_key){rule, shading->pass, xr_shared_material(shading->material), variety});
    tally->draw = tally->draw ? tally->draw : draw;
    tally->several_objects |= xr_object_of(tally->draw) != xr_object_of(draw);
    return tally;
}

xr_tally *xr_blame(xr_study *study, const xr_rule *rule, const xr_pixel_trace *pixel, const xr_facts *draw,
                   const xr_facts *other)
{
    xr_tally *tally = xr_tally_draw(study, rule, draw, (uintptr_t)study->render_texture);
    xr_spot_add(&tally->spot, pixel->x, pixel->y, draw, other);
    return tally;
}
