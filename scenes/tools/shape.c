/* Frames of reference, in which the parts of the models are placed. */
#include "assets.h"

const frame world_frame = {.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}};

vec frame_direction(frame from, vec local)
{
    return add(add(scale(from.x, local.x), scale(from.y, local.y)), scale(from.z, local.z));
}

vec frame_point(frame from, vec local)
{
    return add(from.origin, frame_direction(from, local));
}

vec frame_local(frame into, vec point)
{
    const vec offset = subtract(point, into.origin);
    return (vec){dot(offset, into.x), dot(offset, into.y), dot(offset, into.z)};
}

static void turn(vec *from, vec *toward, double degrees)
{
    const double angle = degrees * M_PI / 180;
    const vec turned = add(scale(*from, cos(angle)), scale(*toward, sin(angle)));
    *toward = subtract(scale(*toward, cos(angle)), scale(*from, sin(angle)));
    *from = turned;
}

frame frame_child(frame parent, vec offset, vec degrees)
{
    frame child = parent;
    child.origin = frame_point(parent, offset);
    turn(&child.z, &child.x, degrees.y);
    turn(&child.y, &child.z, degrees.x);
    turn(&child.x, &child.y, degrees.z);
    return child;
}

static double norm(double a, double b, double exponent)
{
    return pow(pow(fabs(a), exponent) + pow(fabs(b), exponent), 1 / exponent);
}

/* Spreads angles so that the rounded edges of a squarish shape get more of the vertices than its flats. */
static double toward_edges(double angle, double exponent)
{
    return angle + 0.2 * (1 - 2 / exponent) * sin(4 * angle);
}

vec shape_point(const shape *form, double longitude, double latitude)
{
    const double around = toward_edges(longitude, form->around);
    const double along = toward_edges(latitude, form->along);
    const double profile = norm(cos(along), sin(along), form->along);
    const double height = sin(along) / profile;
    const double width =
        cos(along) / profile / norm(cos(around), sin(around), form->around) * (1 + form->taper * height);
    return (vec){form->radii.x * width * sin(around), form->radii.y * height,
                 form->radii.z * width * cos(around)};
}

double shape_distance(const shape *form, vec point)
{
    const double height = point.y / form->radii.y;
    const double widening = 1 + form->taper * fmin(fmax(height, -1), 1);
    const double across = norm(point.x / form->radii.x, point.z / form->radii.z, form->around) / widening;
    return length(point) * (1 - 1 / fmax(norm(across, height, form->along), 1e-9));
}
