/* Polygons to triangles. */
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

#endif
