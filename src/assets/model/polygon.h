/* Polygons: splitting them into triangles, and finding the edges across which they are smooth. */
#ifndef XR_ASSETS_MODEL_POLYGON_H
#define XR_ASSETS_MODEL_POLYGON_H

#include "base/matrix.h"
#include "base/task.h"

/* Serves all the polygons of one model. Set the task and leave the rest zero. */
typedef struct xr_triangulator {
    xr_task *task;
    XR_LIST(struct xr_polygon_corner) corners;
    XR_LIST(uint32_t) blockers;
    uint64_t corners_seen, steps;
} xr_triangulator;

/* Writes count - 2 triples of corner numbers, wound as the polygon is: the fan from corner 0 wherever that
 * stays inside, as it does for any convex polygon. A concave one takes time as the square of its corners, so
 * the model has an allowance; false means that it is spent. */
bool xr_triangulate(xr_triangulator *triangulator, const xr_vec3 *points, uint32_t count,
                    uint32_t *triangles);

typedef struct xr_polygons {
    const xr_vec3 *positions;
    const uint32_t *corners; /* The position of each, face after face. */
    const uint32_t *sizes;   /* How many corners each face has. */
    size_t position_count, corner_count, face_count;
} xr_polygons;

/* Groups the corners at each position into fans, which share a normal: the faces of a fan are joined by edges
 * that bend by `degrees` or less. Gives a number for each corner, the same for those of one
 * fan, and 0 for the first fan at each position. */
const uint32_t *xr_smooth_fans(xr_task *task, const xr_polygons *polygons, double degrees);

#endif
