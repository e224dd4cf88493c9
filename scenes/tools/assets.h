/* The generator of scenes/assets. Space is that of the scenes: metres, y up, and the robot faces -z. */
#ifndef ASSETS_H
#define ASSETS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A point, a direction or a colour. */
typedef struct vec {
    double x, y, z;
} vec;

static inline vec add(vec a, vec b)
{
    return (vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec scale(vec a, double factor)
{
    return (vec){a.x * factor, a.y * factor, a.z * factor};
}

static inline vec subtract(vec a, vec b)
{
    return add(a, scale(b, -1));
}

static inline vec mix(vec a, vec b, double t)
{
    return add(scale(a, 1 - t), scale(b, t));
}

static inline double dot(vec a, vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double length(vec a)
{
    return sqrt(dot(a, a));
}

/* 0 at `from`, 1 at `to`, and smooth between. */
static inline double ramp(double from, double to, double value)
{
    const double t = fmin(fmax((value - from) / (to - from), 0), 1);
    return t * t * (3 - 2 * t);
}

/* shape.c */

typedef struct frame {
    vec origin, x, y, z;
} frame;

extern const frame world_frame;

/* Moved by `offset`, then turned by Euler degrees as a scene's objects are. */
frame frame_child(frame parent, vec offset, vec degrees);
vec frame_direction(frame from, vec local);
vec frame_point(frame from, vec local);
vec frame_local(frame into, vec point);

/* A superellipsoid about its y axis. An exponent of 2 is round, and higher ones are ever more square. */
typedef struct shape {
    vec radii;
    double along, around;
    double taper; /* The top is wider by this share, and the bottom narrower. */
} shape;

/* Where the ray from the centre of the untapered, unscaled shape meets the surface. */
vec shape_point(const shape *form, double longitude, double latitude);

/* Roughly the distance to the surface; negative inside. */
double shape_distance(const shape *form, vec point);

/* files.c: these end the program if they fail. */

void require(bool holds, const char *name);

typedef struct corner {
    vec position;
    double u, v;
    vec normal; /* Zero leaves it to the reader, which smooths over shared positions. */
} corner;

typedef struct obj_file obj_file;

obj_file *obj_open(const char *name);

/* Puts the faces that follow in one smoothing group, so that no edge of theirs is hard. */
void obj_smooth_all(obj_file *obj);

/* Clockwise from the front. Neighbours at the same position count once. */
void obj_add_quad(obj_file *obj, const corner corners[4]);
void obj_close(obj_file *obj);

typedef struct texel {
    vec color;
    double alpha;
} texel;

typedef enum channels { GREY, RGB, RGBA } channels;

/* Calls paint for the centre of each texel, with v = 0 at the bottom. */
void write_texture(const char *name, int side, channels kept, texel (*paint)(double u, double v));

/* robot.c */

typedef enum finish { SHELL, ACCENT, JOINT, STEEL, GLASS, LAMP } finish;

typedef struct part {
    frame place;
    shape form;
    finish finish;
    int sides;      /* Quads around it: a multiple of 4. */
    double band[2]; /* It has the accent's colour between these heights, which run from -1 to 1. */
} part;

enum { MAX_PARTS = 96, MAX_SIDES = 32 };

typedef struct robot {
    part parts[MAX_PARTS];
    size_t count;
} robot;

const robot *the_robot(void);

/* As shape_distance, to the nearest part but `ignored`; at most `limit`. */
double robot_distance(vec point, const part *ignored, double limit);

/* skin.c */
void write_robot(void);

/* wall.c */
void write_wall(void);
double wall_distance(vec point);

/* Smooth noise from 0 to 1, which repeats when u or v grows by 1. */
double noise(double u, double v, int cells);
double random_of(int a, int b);

/* floor.c */
void write_floor(void);

#endif
