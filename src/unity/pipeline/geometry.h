/* From a model to the meshes that are drawn. */
#ifndef XR_UNITY_PIPELINE_GEOMETRY_H
#define XR_UNITY_PIPELINE_GEOMETRY_H

#include "unity/pipeline/scene.h"

/* Gives the geometry the meshes and the bounds of its model at that time. They go with the task's arena. */
void xr_geometry_pose(xr_task *task, xr_geometry *geometry, double time);

#endif
