/* Hashes of programs, their source text, meshes and textures. They go a word at a time, so byte order makes
 * no difference. Goldens keep them: a change here would make every record differ. */
#include <inttypes.h>
#include <string.h>

#include "base/bytes.h"
#include "base/path.h"
#include "base/text.h"
#include "core/mesh.h"
#include "core/program/stage.h"
#include "tools/golden/record.h"
#include "tools/replay/replay.h"
#include "unity/shaderlab/code.h"
#include "unity/shaderlab/library.h"

/* Multiplies by 2^64 over the golden ratio, which spreads each bit upward, and folds the high half back down.
 */
static uint64_t mix(uint64_t hash, uint32_t word)
{
    hash = (hash + word + 1) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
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

/* Numbers take a range of slots. The subtraction is unsigned, so a slot below the range fails the test too.
 */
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

/* A value is hashed by how it is made and not by its position, since the order of instructions that do not
 * depend on each other varies with the C compiler that built xrast. */
static uint64_t mix_stage(xr_task *task, uint64_t hash, const xrast_program *program, const xr_stage *stage)
{
    xr_task scratch = xr_task_scratch(task);
    uint32_t *values = XR_NEW_ARRAY(&scratch, uint32_t, stage->count);
    for (uint32_t i = 0; i < stage->count; i++) {
        const xr_instruction *each = &stage->code[i];
        /* A load depends on the stores before it, which are in the hash so far. */
        uint64_t value = mix(mix(each->op == XR_OP_LOAD ? hash : 0, each->op), stable_detail(program, each));
        for (size_t k = 0; k < XR_COUNT(each->operands); k++) {
            value = mix(value, values[each->operands[k]]);
        }
        values[i] = (uint32_t)value;
        hash = xr_has_effect(each->op) ? mix(hash, values[i]) : hash;
    }
    for (uint32_t i = 0; i < stage->output_count; i++) {
        hash = mix(hash, values[stage->outputs[i]]);
    }
    xr_arena_destroy(scratch.arena);
    return hash;
}

uint32_t xr_program_digest(xr_task *task, const xrast_program *program)
{
    uint64_t hash = mix_stage(task, 0, program, &program->optimised.vertex);
    hash = mix_stage(task, hash, program, &program->optimised.fragment);
    /* How a varying is interpolated is in no instruction. */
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

/* Source text. It is split into pieces at the top level, each a function, a macro or a variable. It is not
 * preprocessed, which is enough to tell where an edit was. */

/* Beyond this many in a program, the pieces count as the rest of their files, so that the record stays small.
 */
enum { MOST_PIECES_NAMED = 64 };

typedef struct piece {
    const char *name, *origin;
    uint64_t hash;
} piece;

typedef struct scanner {
    xr_task *task;
    const xr_source *source;
    const char *at, *end;
    XR_LIST(piece *) pieces;
    xr_map by_name;
} scanner;

/* Returns false at the end of the text, or of a directive's line. */
static bool skip_blanks(scanner *text, bool in_directive)
{
    while (text->at < text->end) {
        const char *at = text->at;
        if (at[0] == '/' && at[1] == '/') {
            text->at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            text->at = close ? close + 2 : text->end;
        } else if (at[0] == '\\' && xr_is_line_end(at[1])) {
            text->at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
        } else if (xr_blank_length(at) > 0 || (xr_is_line_end(*at) && !in_directive)) {
            text->at += xr_is_line_end(*at) ? 1 : xr_blank_length(at);
        } else {
            return !xr_is_line_end(*at);
        }
    }
    return false;
}

/* A word or one other character, as a span of the source. */
typedef struct token {
    const char *start;
    size_t length;
} token;

static token take_token(scanner *text, uint64_t *hash)
{
    const char *start = text->at;
    do {
        *hash = mix(*hash, (uint8_t)*text->at++);
    } while (xr_is_letter_or_digit(*start) && text->at < text->end && xr_is_letter_or_digit(*text->at));
    return (token){start, (size_t)(text->at - start)};
}

/* Overloads share a name, and so a piece. Text that has no name goes to the piece of its file. */
static void add_piece(scanner *text, token name, const char *ending, uint64_t hash)
{
    const bool is_named = name.length > 0 && text->pieces.count < MOST_PIECES_NAMED;
    const char *label =
        is_named ? xr_format(text->task, "%.*s%s", (int)xr_smaller_size(name.length, 80), name.start, ending)
                 : xr_path_name(text->source->path);
    piece *same = xr_map_slot_name(text->task, &text->by_name, label, sizeof *same);
    if (!same->name) {
        same->name = xr_printable(text->task, label);
        same->origin =
            is_named ? xr_place_label(text->task,
                                      (xr_place){text->source, (uint32_t)(name.start - text->source->text)})
                     : NULL;
        XR_PUSH(text->task, text->pieces, same);
    }
    same->hash = mix(same->hash, (uint32_t)hash);
}

/* Only a #define has a name: its third token. */
static void scan_directive(scanner *text)
{
    uint64_t hash = 0;
    token name = {0}, previous = {0};
    for (size_t count = 0; skip_blanks(text, true); count++) {
        const token next = take_token(text, &hash);
        if (count == 2 && previous.length == strlen("define") && xr_starts_with(previous.start, "define")) {
            name = next;
        }
        previous = next;
    }
    add_piece(text, name, "", hash);
}

/* Reads up to a semicolon, the end of a function's body or a directive. A function is named by the last word
 * before a parenthesis, since macros without a semicolon may come first. A variable is named by the word
 * before its "=". Anything else, such as a struct, has no name. */
static void scan_declaration(scanner *text)
{
    uint64_t hash = 0;
    token previous = {0}, called = {0}, assigned = {0};
    for (size_t depth = 0; skip_blanks(text, false) && (depth > 0 || *text->at != '#');) {
        const token next = take_token(text, &hash);
        const char first = *next.start;
        called = depth == 0 && first == '(' ? previous : called;
        assigned = depth == 0 && first == '=' && !assigned.length ? previous : assigned;
        previous = depth == 0 && xr_is_letter_or_digit(first) ? next : previous;
        depth += first == '(' || first == '{' || first == '[';
        depth -= depth > 0 && (first == ')' || first == '}' || first == ']');
        if (depth == 0 && first == '}' && !assigned.length) {
            add_piece(text, called, "()", hash);
            return;
        }
        if (depth == 0 && first == ';') {
            break;
        }
    }
    add_piece(text, assigned, "", hash);
}

static void scan_span(scanner *text, xr_hlsl_span span)
{
    text->source = span.source;
    text->at = span.source->text + span.begin;
    text->end = span.source->text + span.end;
    while (skip_blanks(text, false)) {
        (*text->at == '#' ? scan_directive : scan_declaration)(text);
    }
}

xr_facts xr_source_digests(xr_task *task, const xr_pass *pass, const xrast_program *program)
{
    const xr_spans *spans = &xr_pass_program_origin(pass, program)->spans;
    scanner text = {.task = task};
    xr_facts facts = {0};
    if (pass->shader->stock || xr_starts_with(pass->shader->source->path, XR_BUILT_IN_FOLDER)) {
        return facts;
    }
    /* Such a pass is made from ShaderLab commands, so the whole file stands for its text. */
    if (pass->kind == XR_PASS_FIXED_FUNCTION) {
        scan_span(&text, (xr_hlsl_span){pass->shader->source, .end = (uint32_t)pass->shader->source->size});
    }
    for (size_t i = 0; i < spans->count; i++) {
        scan_span(&text, spans->items[i]);
    }
    for (size_t i = 0; i < text.pieces.count; i++) {
        const piece *each = text.pieces.items[i];
        XR_PUSH(task, facts,
                (xr_fact){each->name, xr_format(task, "%08" PRIx32, (uint32_t)each->hash),
                          .origin = each->origin});
    }
    return facts;
}

/* Meshes and textures. */

/* Corner by corner, so that it does not matter how the mesh is split into chunks. */
static uint64_t mix_chunk(uint64_t hash, const xr_chunk *chunk)
{
    const uint32_t *inputs[XR_INPUT_VERTEX_INDEX];
    size_t count = 0;
    for (uint32_t input = 0; input < XR_INPUT_VERTEX_INDEX; input++) {
        /* An attribute takes four inputs, one for each component. Constant ones and tangents are passed over.
         */
        inputs[count] = chunk->inputs[input];
        count += inputs[count] && input / 4 != XRAST_ATTRIBUTE_TANGENT;
    }
    for (size_t i = 0; i < XR_COUNT(chunk->corners) * chunk->primitive_count; i++) {
        const uint32_t vertex = chunk->corners[i % XR_COUNT(chunk->corners)][i / XR_COUNT(chunk->corners)];
        for (size_t input = 0; input < count; input++) {
            hash = mix(hash, inputs[input][vertex]);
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
