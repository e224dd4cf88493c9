/* The robot, waving: rounded parts hung on the joints of a skeleton. `side` is -1 or 1, as x is. */
#include "assets.h"

static robot built;

static const vec straight = {0, 0, 0};
static const vec facing_sideways = {0, 0, 90};
static const vec facing_forward = {90, 0, 0};

static part *attach(frame joint, vec offset, vec degrees, shape form, finish surface, int sides)
{
    part *added = &built.parts[built.count++];
    *added = (part){frame_child(joint, offset, degrees), form, surface, sides, {0, 0}};
    return added;
}

static void add_band(part *banded, double from, double to)
{
    banded->band[0] = from;
    banded->band[1] = to;
}

static shape ball(double radius)
{
    return (shape){{radius, radius, radius}, 2, 2, 0};
}

static shape disc(double radius, double half_thickness)
{
    return (shape){{radius, half_thickness, radius}, 4, 2, 0};
}

static shape limb(double radius, double half_length, double taper)
{
    return (shape){{radius, half_length, radius}, 4.5, 2.2, taper};
}

static void add_head(frame neck)
{
    const frame head = frame_child(neck, (vec){0, 0.2, -0.01}, (vec){2, -6, -7});
    attach(neck, (vec){0, 0.02, 0}, straight, limb(0.05, 0.06, 0), JOINT, 12);
    attach(head, straight, straight, (shape){{0.195, 0.15, 0.16}, 2.9, 3, -0.03}, SHELL, 32);
    attach(head, (vec){0, -0.004, -0.118}, facing_forward, (shape){{0.152, 0.055, 0.094}, 3, 3.6, 0}, GLASS,
           24);
    for (int side = -1; side <= 1; side += 2) {
        attach(head, (vec){side * 0.062, 0.002, -0.166}, facing_forward,
               (shape){{0.023, 0.011, 0.036}, 3, 2.4, 0}, LAMP, 12);
        attach(head, (vec){side * 0.195, -0.005, 0}, facing_sideways, disc(0.068, 0.026), ACCENT, 16);
    }
    const frame antenna = frame_child(head, (vec){0.09, 0.13, 0.02}, (vec){0, 0, -12});
    attach(antenna, (vec){0, 0.055, 0}, straight, limb(0.007, 0.06, -0.2), STEEL, 8);
    attach(antenna, (vec){0, 0.125, 0}, straight, ball(0.021), ACCENT, 12);
}

static void add_hand(frame wrist, int side, double curl)
{
    attach(wrist, straight, straight, ball(0.034), JOINT, 12);
    attach(wrist, (vec){0, -0.066, 0}, straight, (shape){{0.052, 0.048, 0.024}, 3.5, 3, -0.1}, SHELL, 16);
    for (int finger = -1; finger <= 1; finger++) {
        const frame knuckle =
            frame_child(wrist, (vec){finger * 0.033, -0.1, 0}, (vec){curl, 0, finger * 11.0});
        attach(knuckle, (vec){0, -0.042, 0}, straight, limb(0.0155, 0.05, 0.08), STEEL, 8);
    }
    const frame thumb = frame_child(wrist, (vec){side * 0.04, -0.05, -0.004}, (vec){curl, 0, side * 52.0});
    attach(thumb, (vec){0, -0.035, 0}, straight, limb(0.016, 0.04, 0.08), STEEL, 8);
}

typedef struct arm_pose {
    vec shoulder, elbow, wrist;
    double curl;
} arm_pose;

static void add_arm(frame chest, int side, arm_pose pose)
{
    const frame shoulder = frame_child(chest, (vec){side * 0.265, 0.095, 0}, pose.shoulder);
    const frame elbow = frame_child(shoulder, (vec){0, -0.27, 0}, pose.elbow);
    attach(chest, (vec){side * 0.2, 0.09, 0}, facing_sideways, disc(0.062, 0.035), JOINT, 12);
    attach(shoulder, straight, straight, (shape){{0.08, 0.082, 0.084}, 2.3, 2.2, 0}, ACCENT, 20);
    attach(shoulder, (vec){0, -0.15, 0}, straight, limb(0.048, 0.092, 0.08), SHELL, 16);
    attach(elbow, straight, straight, ball(0.046), JOINT, 12);
    add_band(attach(elbow, (vec){0, -0.135, 0}, straight, limb(0.058, 0.108, 0.12), SHELL, 20), -0.72, -0.42);
    add_hand(frame_child(elbow, (vec){0, -0.255, 0}, pose.wrist), side, pose.curl);
}

/* The leg leans out and the ankle leans back in, so that the sole is level. */
static void add_leg(frame pelvis, int side)
{
    const frame hip = frame_child(pelvis, (vec){side * 0.105, -0.065, 0}, (vec){0, 0, side * 6.0});
    const frame knee = frame_child(hip, (vec){0, -0.37, 0}, straight);
    const frame ankle = frame_child(knee, (vec){0, -0.37, 0}, (vec){0, 0, side * -6.0});
    const frame foot = frame_child(ankle, (vec){0, -0.065, 0}, (vec){0, side * -14.0, 0});
    attach(hip, straight, straight, ball(0.068), JOINT, 12);
    attach(hip, (vec){0, -0.19, 0}, straight, limb(0.076, 0.145, 0.16), SHELL, 20);
    attach(knee, straight, straight, ball(0.06), JOINT, 12);
    attach(knee, (vec){0, -0.005, -0.058}, facing_forward, (shape){{0.047, 0.024, 0.056}, 2.4, 2.5, 0},
           ACCENT, 12);
    add_band(attach(knee, (vec){0, -0.19, 0}, straight, limb(0.077, 0.152, -0.14), SHELL, 20), -0.74, -0.52);
    attach(ankle, straight, straight, ball(0.05), JOINT, 12);
    attach(foot, (vec){0, 0.003, -0.045}, straight, (shape){{0.076, 0.048, 0.14}, 2.8, 2.8, -0.14}, SHELL,
           20);
    attach(foot, (vec){0, -0.032, -0.045}, straight, (shape){{0.086, 0.017, 0.156}, 5, 2.8, 0}, JOINT, 20);
}

static void add_chest(frame chest)
{
    add_band(attach(chest, straight, straight, (shape){{0.198, 0.172, 0.138}, 3.2, 2.8, 0.17}, SHELL, 32),
             -0.66, -0.44);
    attach(chest, (vec){0, 0.035, -0.134}, facing_forward, disc(0.06, 0.018), JOINT, 20);
    attach(chest, (vec){0, 0.035, -0.146}, facing_forward, disc(0.039, 0.012), LAMP, 16);
    attach(chest, (vec){0, 0.015, 0.155}, straight, (shape){{0.125, 0.135, 0.06}, 4, 4, 0.08}, ACCENT, 16);
}

static void build(void)
{
    static const arm_pose resting = {{-4, 0, -15}, {22, 0, 5}, {0, 125, 0}, -20};
    static const arm_pose waving = {{14, 0, 76}, {0, 0, 84}, {0, 0, 4}, 4};
    const frame pelvis = frame_child(world_frame, (vec){0, 0.918, 0}, straight);
    const frame chest = frame_child(pelvis, (vec){-0.008, 0.36, 0}, (vec){0, 0, 3});
    attach(pelvis, straight, straight, (shape){{0.145, 0.085, 0.105}, 2.8, 2.8, 0.2}, SHELL, 24);
    for (int ring = 0; ring < 3; ring++) {
        attach(pelvis, (vec){0, 0.095 + ring * 0.043, 0}, straight,
               (shape){{0.1 + ring * 0.008, 0.024, 0.082 + ring * 0.004}, 2.6, 2.2, 0}, JOINT, 16);
    }
    add_chest(chest);
    add_head(frame_child(chest, (vec){0, 0.17, 0}, straight));
    add_arm(chest, -1, resting);
    add_arm(chest, 1, waving);
    add_leg(pelvis, -1);
    add_leg(pelvis, 1);
}

const robot *the_robot(void)
{
    if (built.count == 0) {
        build();
    }
    return &built;
}

double robot_distance(vec point, const part *ignored, double limit)
{
    const robot *whole = the_robot();
    double nearest = limit;
    for (const part *each = whole->parts; each < whole->parts + whole->count; each++) {
        const double to_bounds = length(subtract(point, each->place.origin)) - length(each->form.radii);
        if (each != ignored && to_bounds < nearest) {
            nearest = fmin(nearest, shape_distance(&each->form, frame_local(each->place, point)));
        }
    }
    return nearest;
}
