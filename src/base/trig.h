/* Elementary functions in double, from exactly rounded operations alone: libm's differ between systems, and
 * these give the same bits everywhere. Each is within about two units in the last place. */
#ifndef XR_BASE_TRIG_H
#define XR_BASE_TRIG_H

#define XR_PI 3.14159265358979323846

/* Exact at multiples of 90 degrees, and accurate for any finite angle. Infinity gives NaN. */
double xr_sin_degrees(double degrees);
double xr_cos_degrees(double degrees);
double xr_tan_degrees(double degrees);

/* Beyond a million radians these first take the remainder by the double nearest 2 pi, which costs less than
 * half of the angle's own last place. */
double xr_sin(double radians);
double xr_cos(double radians);

/* In radians. xr_atan2(0, 0) is 0; xr_asin and xr_acos clamp their argument to [-1, 1]. */
double xr_atan2(double y, double x);
double xr_asin(double x);
double xr_acos(double x);

double xr_exp(double x);
double xr_log(double x);

/* For a base of 0 or more. The error grows by about a last place for each unit of |exponent * log(base)|. */
double xr_pow(double base, double exponent);

/* The sRGB curve, for a colour channel. Values above 1 continue it; 0 and 1 are exact. */
double xr_srgb_to_linear(double encoded);
double xr_linear_to_srgb(double linear);

#endif
