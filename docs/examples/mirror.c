/* A mirror: the room is drawn a second time, reflected, and the stencil keeps that inside the glass. */
#include "stage.h"

static void draw_room(stage *on)
{
    stage_draw(on, stage_floor(on));
    stage_draw(on, stage_figure(on));
    stage_draw(on, (prop){on->cube,
                          {-1.2F, 0.3F, 0.9F},
                          {0, 20, 0},
                          {0.6F, 0.6F, 0.6F},
                          {{0.8F, 0.36F, 0.28F, 1}, LIT, 0}});
}

int main(void)
{
    stage on = stage_open((xrast_vec3){2.8F, 2.2F, -4.6F});
    xrast_state *state = &on.draw.state;
    const prop glass = {
        on.cube, {-0.8F, 1.15F, 2}, {0, 0, 0}, {3.4F, 2.3F, 0}, {{0.6F, 0.8F, 1, 0.25F}, FLAT, 0}};
    draw_room(&on);

    /* The glass writes 1 into the stencil wherever the room does not hide it. */
    state->stencil.reference = 1;
    state->stencil.front.pass = XRAST_STENCIL_REPLACE;
    stage_draw_as(&on, glass, SKY);

    /* From here on, only those pixels are drawn. First their depth goes back to the far plane, since the
     * reflection lies behind the glass. */
    state->stencil.front.compare = XRAST_COMPARE_EQUAL;
    state->depth.compare = XRAST_COMPARE_ALWAYS;
    on.draw.depth_range[0] = on.draw.depth_range[1] = 1;
    stage_draw_as(&on, glass, SKY);
    on.draw.depth_range[0] = 0;

    /* Reflecting turns clockwise triangles anticlockwise, so front and back change places. */
    const xrast_matrix camera = on.camera;
    on.camera = xrast_matrix_multiply(camera, xrast_matrix_mirror(glass.position, (xrast_vec3){0, 0, 1}));
    state->mirrored = true;
    state->depth.compare = XRAST_COMPARE_LEQUAL;
    draw_room(&on);
    on.camera = camera;
    state->mirrored = false;

    /* Last, the glass tints the reflection, and puts its own depth back. */
    state->depth.compare = XRAST_COMPARE_ALWAYS;
    state->blend.color.source = XRAST_FACTOR_SRC_ALPHA;
    state->blend.color.destination = XRAST_FACTOR_ONE_MINUS_SRC_ALPHA;
    stage_draw(&on, glass);

    return stage_close(&on, "mirror.png");
}
