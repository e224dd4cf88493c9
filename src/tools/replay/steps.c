#include "tools/replay/steps.h"

const char *xr_step_label(xr_task *task, const xr_step *step)
{
    return xr_command_label(task, step->frame, step->command);
}

const char *xr_clear_title(xr_task *task, const xr_step *step)
{
    return xr_clear_heading(task, step->command);
}

xrast_history_step *xr_step_explain(xr_task *task, const xrast_scene *scene, const xr_step *step)
{
    (void)scene;
    return xr_command_explain(task, step->frame, step->command);
}
