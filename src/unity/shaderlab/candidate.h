/* What a pipeline would make of one SubShader. */
#ifndef XR_UNITY_SHADERLAB_CANDIDATE_H
#define XR_UNITY_SHADERLAB_CANDIDATE_H

#include "unity/shaderlab/shader.h"

/* Why a SubShader cannot be used. */
typedef struct xr_obstacle {
    const char *id, *message; /* NULL if there is none */
    xr_place place;
    bool is_other_pipeline; /* It is only meant for the other pipeline, as opposed to being at fault. */
} xr_obstacle;

typedef struct xr_listed_pass {
    const xr_pass *pass;
    const xr_subshader *owner;
    xr_place place;      /* In the SubShader being examined: the pass itself, or the UsePass that names it. */
    const char *skipped; /* Why it is not drawn, or NULL. */
} xr_listed_pass;

typedef struct xr_candidate {
    xr_technique technique;
    xr_obstacle obstacle;
    XR_LIST(xr_listed_pass) passes; /* all of them, with each UsePass replaced */
    bool announced;                 /* Its notes have been given. */
} xr_candidate;

/* Reports nothing. The result is cached. */
xr_candidate *xr_subshader_examine(xr_task *task, const xr_subshader *subshader, xr_pipeline pipeline);

#endif
