/* An x-ray by the stencil: walls mark the pixels at which they are seen, and the figure glows only there. So
 * a crate that leaves no mark hides it as usual. */
#include "stage.h"

int main(void)
{
    stage on = stage_open((xrast_vec3){0.6F, 1.8F, -5});
    xrast_state *state = &on.draw.state;
    const prop crate = {
        on.cube, {0.55F, 0.3F, -0.7F}, {0, 30, 0}, {0.6F, 0.6F, 0.6F}, {{0.5F, 0.7F, 0.4F, 1}, LIT, 0}};

    stage_draw(&on, stage_floor(&on));
    stage_draw(&on, stage_figure(&on));
    stage_draw(&on, crate);

    /* The wall comes after them, and writes 1 wherever it passes the depth test. */
    state->stencil.reference = 1;
    state->stencil.front.pass = XRAST_STENCIL_REPLACE;
    stage_draw(&on, stage_wall(&on));

    /* The glow is added where the stencil is 1 and the figure is behind what is seen. */
    state->stencil.front.compare = XRAST_COMPARE_EQUAL;
    state->stencil.front.pass = XRAST_STENCIL_KEEP;
    state->depth.compare = XRAST_COMPARE_GREATER;
    state->depth.write = false;
    state->blend.color.destination = XRAST_FACTOR_ONE;
    stage_draw_as(&on, stage_figure(&on), (paint){.color = {0.1F, 0.6F, 0.9F, 1}, .shading = RIM});

    return stage_close(&on, "xray_stencil.png");
}
