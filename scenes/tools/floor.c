/* The floor: a square, its flagstones, and the light that reaches it. xrast draws no shadows, so they are
 * painted here, for the light and the robot's place that the x-ray scenes have. */
#include "assets.h"

static const double floor_side = 9;
static const vec light_degrees = {48, -42, 0};
static const vec robot_position = {0.3, 0, 0.1};
static const vec robot_degrees = {0, -12, 0};

static texel paint_flagstones(double u, double v)
{
    enum { STONES = 4 };
    const double x = u * STONES;
    const double y = v * STONES;
    const double inset = 0.5 - fmax(fabs(x - floor(x) - 0.5), fabs(y - floor(y) - 0.5));
    const double stone =
        0.78 + 0.13 * random_of((int)x, (int)y) + 0.06 * noise(u, v, 12) + 0.03 * noise(u, v, 64);
    return (texel){.color.x = stone * (0.6 + 0.4 * ramp(0.004, 0.022, inset))};
}

static double distance_to_set(vec point, bool with_robot, double limit)
{
    const double to_wall = fmin(wall_distance(point), limit);
    const frame stand = frame_child(world_frame, robot_position, robot_degrees);
    return with_robot ? robot_distance(frame_local(stand, point), NULL, to_wall) : to_wall;
}

/* Walks toward the light. The further off an edge is, the softer its shadow. */
static double direct_light(vec point, bool with_robot)
{
    const vec toward = scale(frame_child(world_frame, (vec){0, 0, 0}, light_degrees).z, -1);
    double light = 1;
    double walked = 0.01;
    while (walked < 3.2) {
        const double blur = 0.015 + 0.03 * walked;
        const double distance = distance_to_set(add(point, scale(toward, walked)), with_robot, 0.6);
        light = fmin(light, ramp(-0.6 * blur, blur, distance));
        walked += fmax(0.01, 0.5 * (distance - blur));
    }
    return light;
}

static texel paint_light(double u, double v, bool with_robot)
{
    const vec point = {(u - 0.5) * floor_side, 0, (v - 0.5) * floor_side};
    const double clearance = distance_to_set(add(point, (vec){0, 0.03, 0}), with_robot, 0.5);
    const double open = 0.45 + 0.3 * ramp(-0.04, 0.09, clearance) + 0.25 * ramp(-0.1, 0.5, clearance);
    return (texel){.color.x = open * (0.45 + 0.55 * direct_light(point, with_robot))};
}

static texel paint_light_with_robot(double u, double v)
{
    return paint_light(u, v, true);
}

static texel paint_light_without_robot(double u, double v)
{
    return paint_light(u, v, false);
}

void write_floor(void)
{
    const double half = floor_side / 2;
    const vec up = {0, 1, 0};
    obj_file *obj = obj_open("floor.obj");
    obj_add_quad(obj, (corner[]){{{-half, 0, -half}, 0, 0, up},
                                 {{-half, 0, half}, 0, 1, up},
                                 {{half, 0, half}, 1, 1, up},
                                 {{half, 0, -half}, 1, 0, up}});
    obj_close(obj);
    write_texture("flagstones.png", 256, GREY, paint_flagstones);
    write_texture("shadows.png", 512, GREY, paint_light_with_robot);
    write_texture("wall-shadow.png", 512, GREY, paint_light_without_robot);
}
