/* The plainest operations on values, which loading, planning and frames all use. */
#include "unity/pipeline/value.h"

#include "base/trig.h"

xr_scene_value *xr_values_find(const xr_values *values, const char *name)
{
    xr_scene_value *value = NULL;
    for (; values && !value; values = values->under) {
        value = xr_map_get_name(&values->map, name);
    }
    return value;
}

xr_scene_value *xr_numbers_value(xr_task *task, const double *numbers, size_t count)
{
    xr_scene_value *value = XR_NEW(task, xr_scene_value);
    *value = (xr_scene_value){.count = (uint32_t)count, .numbers = XR_NEW_ARRAY(task, float, count)};
    for (size_t i = 0; numbers && i < count; i++) {
        value->numbers[i] = (float)numbers[i];
    }
    return value;
}

double xr_decode_color(double channel)
{
    return channel > 1 ? xr_pow(channel, 2.2) : xr_srgb_to_linear(channel);
}
