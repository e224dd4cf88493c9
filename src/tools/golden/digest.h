/* Short hashes of what a draw uses, which are the same on every machine. They only say in a failure what has
 * changed: no verdict rests on them. */
#ifndef XR_TOOLS_GOLDEN_DIGEST_H
#define XR_TOOLS_GOLDEN_DIGEST_H

#include <xrast/program.h>

#include "tools/golden/facts.h"
#include "unity/shaderlab/code.h"

/* Of what the program computes, so comments, names and unused code make no difference. */
uint32_t xr_program_digest(xr_task *task, const xrast_program *program);

/* Tangents are left out, since a mesh gains them when a program starts to read them. */
uint32_t xr_mesh_digest(const xrast_mesh *mesh);
uint32_t xr_texture_digest(const xrast_texture *texture);
uint32_t xr_text_digest(const char *text);
uint32_t xr_numbers_digest(const float *numbers, size_t count);

/* Whether a uniform can do more than change colours: the vertex stage reads it, or fragments may be discarded
 * or given a depth. */
bool xr_uniform_may_move_pixels(const xrast_program *program, size_t uniform);

/* A fact for each function, macro and initialised variable of the user's text that the program was compiled
 * from, and one for the rest of each file. Comments and blanks do not count. xrast's own shaders have none.
 */
xr_facts xr_source_digests(xr_task *task, const xr_pass *pass, const xrast_program *program);

#endif
