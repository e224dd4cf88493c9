/* An outline: a swollen copy of the figure, less the pixels that the figure itself covers. */
#include "stage.h"

int main(void)
{
    stage on = stage_open((xrast_vec3){0.6F, 1.8F, -5});
    xrast_state *state = &on.draw.state;

    stage_draw(&on, stage_floor(&on));
    stage_draw(&on, stage_wall(&on));

    /* The figure writes 1 into the stencil, both where it is seen and where it is hidden. */
    state->stencil.reference = 1;
    state->stencil.front.pass = XRAST_STENCIL_REPLACE;
    state->stencil.front.depth_fail = XRAST_STENCIL_REPLACE;
    stage_draw(&on, stage_figure(&on));

    /* The copy is drawn only where the stencil is not 1. With no depth test, it shows through the wall. */
    state->stencil.front.compare = XRAST_COMPARE_NOT_EQUAL;
    state->depth.compare = XRAST_COMPARE_ALWAYS;
    stage_draw_as(&on, stage_figure(&on),
                  (paint){.color = {1, 0.8F, 0.1F, 1}, .shading = FLAT, .swelling = 0.025F});

    return stage_close(&on, "outline.png");
}
