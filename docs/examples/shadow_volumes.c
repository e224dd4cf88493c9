/* Shadow volumes. A shadow is a solid that reaches from an object away from the sun. A surface lies inside it
 * if, behind that surface, the solid has more back faces than front faces. The stencil does the counting. */
#include "stage.h"

/* Corners 0 to 2 are a triangle's, and 3 to 5 the same ones far from the sun: two caps and three sides. */
static const int PRISM[] = {0, 2, 1, 3, 4, 5, 0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4, 2, 0, 3, 2, 3, 5};
enum { PRISM_CORNERS = sizeof PRISM / sizeof *PRISM };

static bool faces_the_sun(float corners[6][4])
{
    float a[3], b[3];
    for (int i = 0; i < 3; i++) {
        a[i] = corners[1][i] - corners[0][i];
        b[i] = corners[2][i] - corners[0][i];
    }
    const float normal[] = {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    return dot(normal, TO_SUN) > 0;
}

/* A prism behind each triangle on the dark side. The sides that two prisms share cancel in the count. */
static xrast_mesh *make_volume(prop caster, xrast_diagnostics *errors)
{
    const xrast_submesh *shape = xrast_model_submesh(caster.model, 0);
    const xrast_matrix to_world = xrast_matrix_place(caster.position, caster.degrees, caster.scale);
    float *positions = shape ? malloc(shape->data.triangle_count * PRISM_CORNERS * sizeof(float[3])) : NULL;
    size_t count = 0;
    for (size_t triangle = 0; positions && triangle < shape->data.triangle_count; triangle++) {
        float corners[6][4];
        for (size_t k = 0; k < 3; k++) {
            const float *p = shape->data.attributes[XRAST_ATTRIBUTE_POSITION].values +
                             3 * (size_t)shape->data.indices[3 * triangle + k];
            xrast_matrix_apply(&to_world, (const float[]){p[0], p[1], p[2], 1}, corners[k]);
            for (int i = 0; i < 3; i++) {
                corners[3 + k][i] = corners[k][i] - 10 * TO_SUN[i];
            }
        }
        for (int i = 0; i < 3 * PRISM_CORNERS && !faces_the_sun(corners); i++) {
            positions[count++] = corners[PRISM[i / 3]][i % 3];
        }
    }
    const xrast_mesh_desc volume = {
        .vertex_count = count / 3, .attributes = {{positions, 3}}, .triangle_count = count / 9};
    xrast_mesh *mesh = positions ? xrast_mesh_create(&volume, errors) : NULL;
    free(positions);
    return mesh;
}

int main(void)
{
    stage on = stage_open((xrast_vec3){1.6F, 3.2F, -5});
    xrast_state *state = &on.draw.state;
    prop props[] = {stage_floor(&on), stage_wall(&on), stage_figure(&on)};
    props[1].position.z = -0.5F;

    /* Everything is first drawn in shadow, which also fills the depth buffer. */
    for (int i = 0; i < 3; i++) {
        paint dark = props[i].paint;
        dark.shading = SHADED;
        stage_draw_as(&on, props[i], dark);
    }

    /* The volumes change only the stencil, and only where they fail the depth test. Counting the hidden
     * faces, and not the visible ones, is right even if the camera stands in a shadow. */
    state->cull = XRAST_CULL_OFF;
    state->blend.write_mask = 0;
    state->depth.write = false;
    state->depth.clip = false; /* The far plane must not cut a volume open. */
    state->stencil.back.depth_fail = XRAST_STENCIL_INCR_WRAP;
    state->stencil.front.depth_fail = XRAST_STENCIL_DECR_WRAP;
    for (int i = 1; i < 3; i++) {
        xrast_mesh *volume = make_volume(props[i], on.errors);
        stage_draw_mesh(&on, volume, xrast_matrix_identity(), xrast_matrix_identity(), SKY);
        xrast_mesh_destroy(volume);
    }

    /* The sun reaches the pixels whose count is 0. */
    *state = xrast_state_default();
    state->stencil.front.compare = XRAST_COMPARE_EQUAL;
    for (int i = 0; i < 3; i++) {
        stage_draw(&on, props[i]);
    }

    return stage_close(&on, "shadow_volumes.png");
}
