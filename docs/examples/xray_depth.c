/* An x-ray by the depth test alone: a silhouette is drawn just where something else is nearer. */
#include "stage.h"

int main(void)
{
    stage on = stage_open((xrast_vec3){0.6F, 1.8F, -5});
    xrast_state *state = &on.draw.state;

    /* What hides the figure goes first, so that its depth is there to test against. */
    stage_draw(&on, stage_floor(&on));
    stage_draw(&on, stage_wall(&on));

    /* The silhouette passes where the figure is further off than what is stored. It writes no depth, or the
     * wall's would be lost and the next pass would show through it too. */
    state->depth.compare = XRAST_COMPARE_GREATER;
    state->depth.write = false;
    stage_draw_as(&on, stage_figure(&on), (paint){.color = {0.2F, 0.8F, 1, 1}, .shading = FLAT});

    /* The figure itself comes last, or its own nearer parts would count as hiding the rest. */
    *state = xrast_state_default();
    stage_draw(&on, stage_figure(&on));

    return stage_close(&on, "xray_depth.png");
}
