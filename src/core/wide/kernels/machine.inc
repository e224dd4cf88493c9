/* Runs bytecode on a batch of lanes, with the results that evaluate.c gives one at a time. Choosing a step is
 * paid once for many lanes. The short steps are in chain.inc, and each long one is a loop over the batch
 * here. */

typedef struct machine {
    uint32_t *registers;
    const uint32_t *constants;
    const xr_texture_binding *textures;
    uint32_t lanes; /* Those in use. Steps run a little further, over whatever is there. */
} machine;

/* Stores at `out` what follows, which is a vector for the lanes from `at` on. */
#define COMPUTE_LANES(lanes, out, at, ...)                                      \
    for (size_t block = 0, end = (lanes); block < end; block += BLOCK_LANES) {  \
        f32v results[BLOCK];                                                    \
        EACH_OF (BLOCK, of_block) {                                             \
            __attribute__((unused)) const size_t at = block + of_block * LANES; \
            results[of_block] = (f32v)(__VA_ARGS__);                            \
        }                                                                       \
        store_block((out) + block, results);                                    \
    }

XR_INLINE lane_values values_of(const machine *m, xr_operand operand)
{
    return xr_is_register(operand) ? (lane_values){m->registers + operand, 0}
                                   : (lane_values){NULL, m->constants[operand - XR_CONSTANT_OPERAND]};
}

XR_INLINE void apply_to_blocks(const machine *m, const uint32_t *in, uint32_t *out, xr_op function)
{
    for (size_t at = 0, end = m->lanes; at < end; at += BLOCK_LANES) {
        f32v values[BLOCK];
        load_block(in + at, values);
        switch (function) {
        case XR_OP_EXP2: powers_of_two(values, BLOCK); break;
        case XR_OP_LOG2: logarithms(values, BLOCK); break;
        default: sines_of_reduced(values, BLOCK); break;
        }
        store_block(out + at, values);
    }
}

/* Short loops, one after the other, overlap their turns better than a long one. */
static void run_sine(const machine *m, const xr_batch_step *step)
{
    const uint32_t *in = m->registers + step->in[0];
    uint32_t *out = m->registers + step->out[0];
    if (step->opcode / XR_FORMS == XR_OP_COS) {
        COMPUTE_LANES(m->lanes, out, at, reduced_angle(f_load(in + at), true))
    } else {
        COMPUTE_LANES(m->lanes, out, at, reduced_angle(f_load(in + at), false))
    }
    apply_to_blocks(m, out, out, XR_OP_SIN);
}

static void run_pow(const machine *m, const xr_batch_step *step)
{
    const uint32_t *x = m->registers + step->in[0], *y = m->registers + step->in[1];
    _Alignas(u32v) uint32_t exponents[XR_BATCH_LANES];
    apply_to_blocks(m, x, exponents, XR_OP_LOG2);
    COMPUTE_LANES(m->lanes, exponents, at,
                  power_exponent(f_load(x + at), f_load(y + at), f_load(exponents + at)))
    apply_to_blocks(m, exponents, m->registers + step->out[0], XR_OP_EXP2);
}

/* No instruction set divides integers in vectors. */
static void run_division(const machine *m, const xr_batch_step *step)
{
    uint32_t *words = m->registers;
    for (size_t at = 0; at < m->lanes; at++) {
        words[step->out[0] + at] = xr_evaluate((xr_op)(step->opcode / XR_FORMS), words[step->in[0] + at],
                                               words[step->in[1] + at], 0);
    }
}

static void run_texture_lod(const machine *m, const xr_batch_step *step)
{
    const xrast_texture *texture = m->textures[xr_access_unpack(step->detail).slot].texture;
    for (size_t at = 0; at < m->lanes; at += LANES) {
        const uint32_t *words = m->registers + at;
        const texel_steps steps = steps_of(texture, f_load(words + step->in[0]), f_load(words + step->in[1]),
                                           f_load(words + step->in[2]), f_load(words + step->in[3]));
        f32v lod = span_of_steps(&steps);
        stepped_logarithms(&lod, 1);
        f_store(m->registers + step->out[0] + at, lod);
    }
}

static void run_sample(const machine *m, const xr_batch_step *step)
{
    sample_request request = {
        .binding = xr_access_binding(step->detail, m->textures),
        .automatic = xr_access_unpack(step->detail).automatic,
        .lanes = m->lanes,
        .u = m->registers + step->in[0],
        .v = m->registers + step->in[1],
        .level = values_of(m, step->in[2]),
        .layer = values_of(m, step->in[3]),
    };
    for (size_t channel = 0; channel < 4; channel++) {
        request.channels[channel] =
            xr_is_register(step->out[channel]) ? m->registers + step->out[channel] : NULL;
    }
    sample_batch(&request);
}

static bool any_lane_is(const machine *m, xr_operand masks, bool truth)
{
    const i32v flip = i_splat(truth ? 0 : -1);
    for (size_t at = 0; at < m->lanes; at += LANES) {
        if (sign_bits(i_load(m->registers + masks + at) ^ flip) & first_lanes(m->lanes - at)) {
            return true;
        }
    }
    return false;
}

/* Returns the step to run next. */
static const xr_batch_step *run_step(const machine *m, const xr_stage_code *code, const xr_batch_step *step)
{
    uint32_t *words = m->registers;
    switch (step->opcode / XR_FORMS) {
    case XR_OP_SIN:
    case XR_OP_COS: run_sine(m, step); break;
    case XR_OP_EXP2: apply_to_blocks(m, words + step->in[0], words + step->out[0], XR_OP_EXP2); break;
    case XR_OP_LOG2: apply_to_blocks(m, words + step->in[0], words + step->out[0], XR_OP_LOG2); break;
    case XR_OP_POW: run_pow(m, step); break;
    case XR_OP_ATAN2:
        COMPUTE_LANES(m->lanes, words + step->out[0], at,
                      f_atan2(f_load(words + step->in[0] + at), f_load(words + step->in[1] + at)))
        break;
    case XR_OP_INT_DIV:
    case XR_OP_INT_MOD:
    case XR_OP_UINT_DIV:
    case XR_OP_UINT_MOD: run_division(m, step); break;
    case XR_OP_LANE_IN_USE:
        COMPUTE_LANES(m->lanes, words + step->out[0], at,
                      (LANE_NUMBERS + (int32_t)at - (int32_t)m->lanes) >> 31)
        break;
    case XR_OP_TEXTURE_LOD: run_texture_lod(m, step); break;
    case XR_OP_SAMPLE: run_sample(m, step); break;
    case XR_OP_IF:
    case XR_OP_LOOP:
    case XR_OP_SLICED_LOOP:
        return any_lane_is(m, step->in[0], true) ? step + 1 : &code->steps.items[step->detail];
    case XR_OP_IF_NOT:
        return any_lane_is(m, step->in[0], false) ? step + 1 : &code->steps.items[step->detail];
    case XR_OP_END_LOOP: return &code->steps.items[step->detail];
    case XR_OP_CALL:
        xr_call_shader(&(xr_call){code->caller, step->detail, m->constants, m->textures,
                                  words + code->call_words, XR_BATCH_LANES, m->lanes});
        break;
    default: return run_chain_in_slices(words, m->constants, m->lanes, step);
    }
    return step + 1;
}

/* A loop goes on while any lane needs it, so a slice at a time lets most lanes stop sooner. Returns the step
 * after the loop. */
static const xr_batch_step *run_loop_in_slices(const machine *m, const xr_stage_code *code,
                                               const xr_batch_step *loop)
{
    const xr_batch_step *end = &code->steps.items[loop->detail];
    for (uint32_t at = 0; at < m->lanes; at += SLICE_LANES) {
        machine part = *m;
        part.registers += at;
        part.lanes = (uint32_t)xr_smaller_size(m->lanes - at, SLICE_LANES);
        for (const xr_batch_step *step = loop; step != end;) {
            step = run_step(&part, code, step);
        }
    }
    return end;
}

/* The batch must not be empty. */
static void run_code(const machine *m, const xr_stage_code *code)
{
    for (const xr_batch_step *step = code->steps.items; step->opcode / XR_FORMS != XR_OP_END;) {
        step = step->opcode / XR_FORMS == XR_OP_SLICED_LOOP ? run_loop_in_slices(m, code, step)
                                                            : run_step(m, code, step);
    }
}
