/* Hashes of programs, meshes and textures. They go a word at a time, so byte order makes no difference. */
#include "tools/golden/digest.h"

#include <string.h>

#include "core/mesh.h"
#include "core/program/stage.h"

static uint64_t mix(uint64_t hash, uint32_t word)
{
    hash = (hash + word + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static uint64_t mix_words(uint64_t hash, const uint32_t *words, size_t count)
{
    for (size_t i = 0; words && i < count; i++) {
        hash = mix(hash, words[i]);
    }
    return hash;
}

uint32_t xr_numbers_digest(const float *numbers, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        hash = mix(hash, bits);
    }
    return (uint32_t)hash;
}

uint32_t xr_text_digest(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++) {
        hash = mix(hash, (uint8_t)*text);
    }
    return (uint32_t)hash;
}

/* Programs. */

static bool reads_texture(xr_op op)
{
    return op == XR_OP_SAMPLE || op == XR_OP_TEXTURE_SIZE || op == XR_OP_TEXTURE_LOD;
}

static bool reads_uniform(const xr_instruction *instruction, const xr_listed_uniform *listed)
{
    const xrast_uniform *uniform = &listed->uniform;
    if (uniform->kind != XRAST_UNIFORM_NUMBERS) {
        return reads_texture(instruction->op) && xr_access_unpack(instruction->detail).slot == listed->slot;
    }
    return instruction->op == XR_OP_UNIFORM &&
           instruction->detail - listed->slot < uniform->rows * uniform->columns * uniform->elements;
}

/* Slots shift when other uniforms are declared, so one is hashed by its place among those that are read. */
static uint32_t stable_detail(const xrast_program *program, const xr_instruction *instruction)
{
    const bool is_texture = reads_texture(instruction->op);
    for (size_t i = 0; (is_texture || instruction->op == XR_OP_UNIFORM) && i < program->uniform_count; i++) {
        if (reads_uniform(instruction, &program->uniforms[i])) {
            xr_texture_access access = xr_access_unpack(instruction->detail);
            access.slot = 0;
            return (uint32_t)mix(i, is_texture ? xr_access_pack(access)
                                               : instruction->detail - program->uniforms[i].slot);
        }
    }
    return instruction->detail;
}

static uint64_t mix_stage(uint64_t hash, const xrast_program *program, const xr_stage *stage)
{
    for (const xr_instruction *each = stage->code; each < stage->code + stage->count; each++) {
        hash = mix_words(mix(mix(hash, each->op), stable_detail(program, each)), each->operands,
                         XR_COUNT(each->operands));
    }
    return mix_words(hash, stage->outputs, stage->output_count);
}

uint32_t xr_program_digest(const xrast_program *program)
{
    uint64_t hash =
        mix_stage(mix_stage(0, program, &program->optimised.vertex), program, &program->optimised.fragment);
    for (uint32_t i = 0; i < program->varying_count; i++) {
        hash = mix(hash, 2U * program->flat[i] + program->centroid[i]);
    }
    return (uint32_t)hash;
}

bool xr_uniform_may_move_pixels(const xrast_program *program, size_t uniform)
{
    const xr_stage *vertex = &program->optimised.vertex;
    for (uint32_t i = 0; i < vertex->count; i++) {
        if (reads_uniform(&vertex->code[i], &program->uniforms[uniform])) {
            return true;
        }
    }
    return program->tests_after_shading;
}

/* Meshes and textures. */

static uint64_t mix_chunk(uint64_t hash, const xr_chunk *chunk)
{
    for (size_t corner = 0; corner < XR_COUNT(chunk->corners); corner++) {
        hash = mix_words(hash, chunk->corners[corner], chunk->primitive_count);
    }
    for (uint32_t input = 0; input < XR_INPUT_VERTEX_INDEX; input++) {
        if (chunk->inputs[input] && input / 4 != XRAST_ATTRIBUTE_TANGENT) {
            hash = mix_words(mix(hash, input), chunk->inputs[input], chunk->vertex_count);
        }
    }
    return hash;
}

uint32_t xr_mesh_digest(const xrast_mesh *mesh)
{
    uint64_t hash = mesh->geometry->topology;
    for (size_t i = 0; i < mesh->geometry->chunks.count; i++) {
        hash = mix_chunk(hash, &mesh->geometry->chunks.items[i]);
    }
    return (uint32_t)hash;
}

/* The smaller levels follow from the largest. */
uint32_t xr_texture_digest(const xrast_texture *texture)
{
    const xrast_texture_desc *desc = &texture->desc;
    uint64_t hash = mix(mix(mix(desc->format, (uint32_t)desc->width), (uint32_t)desc->height),
                        (uint32_t)texture->level_count);
    for (int32_t layer = 0; layer < desc->layers * xr_texel_words(texture); layer++) {
        const xr_texel_pair *row =
            texture->pairs + texture->levels[0].origin + (size_t)layer * (size_t)texture->layer_stride;
        for (int32_t y = 0; y < desc->height; y++, row += texture->levels[0].stride) {
            for (int32_t x = 0; x < desc->width; x++) {
                hash = mix(hash, row[x].texel);
            }
        }
    }
    return (uint32_t)hash;
}
