/* Short hashes of what a draw uses, which are the same on every machine. They only say in a failure what has
 * changed: no verdict rests on them. */
#ifndef XR_TOOLS_GOLDEN_DIGEST_H
#define XR_TOOLS_GOLDEN_DIGEST_H

#include <xrast/program.h>

/* Of what the program computes, so comments, names and unused code make no difference. */
uint32_t xr_program_digest(const xrast_program *program);

/* Tangents are left out, since a mesh gains them when a program starts to read them. */
uint32_t xr_mesh_digest(const xrast_mesh *mesh);
uint32_t xr_texture_digest(const xrast_texture *texture);
uint32_t xr_text_digest(const char *text);
uint32_t xr_numbers_digest(const float *numbers, size_t count);

/* Whether a uniform can do more than change colours: the vertex stage reads it, or fragments may be discarded
 * or given a depth. */
bool xr_uniform_may_move_pixels(const xrast_program *program, size_t uniform);

#endif
