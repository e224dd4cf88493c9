/* Tags, and the meaning of those that Unity reads. */
#ifndef XR_UNITY_SHADERLAB_TAGS_H
#define XR_UNITY_SHADERLAB_TAGS_H

#include "unity/shaderlab/lexer.h"
#include "unity/shaderlab/shader.h"

enum { XR_QUEUE_GEOMETRY = 2000 };

/* Reads from the "{" on. A repeated key replaces the earlier one. */
void xr_tags_read(xr_lab_lexer *lexer, xr_tags *tags);
xr_tags xr_tags_copy(xr_task *task, const xr_tags *tags);

/* Reads a PackageRequirements block from the "{" on. */
void xr_requirements_read(xr_lab_lexer *lexer, struct xr_requirements *needs);

/* Sets the queue and the pipeline from the SubShader's tags. */
void xr_subshader_apply_tags(xr_task *task, xr_subshader *subshader);

/* The LightMode tag in force for a pass, or NULL. */
const xr_tag *xr_light_mode_tag(const xr_pass *pass, const xr_subshader *subshader);
xr_light_mode xr_light_mode_parse(const char *text);

/* The known mode that an unknown one most likely misspells, or NULL. */
const char *xr_light_mode_misspelt(const char *text);

#endif
