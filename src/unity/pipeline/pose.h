/* Moving a scene to a time. */
#ifndef XR_UNITY_PIPELINE_POSE_H
#define XR_UNITY_PIPELINE_POSE_H

#include "unity/pipeline/scene.h"

/* Sets every transform, animated value, render state, animated mesh and camera matrix. */
void xr_scene_pose(xr_task *task, xrast_scene *scene, double time);

#endif
