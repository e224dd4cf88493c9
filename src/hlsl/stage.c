/* The two stages. An entry function's inputs and outputs may be parameters, members of structs, or its
 * result, so they are first flattened into ports. The rest of the file says what each semantic means, and how
 * the vertex stage's outputs reach the fragment stage. */
#include "base/text.h"
#include "hlsl/lower/lower.h"
#include "hlsl/parse/parser.h"
#include "hlsl/preprocess/preprocessor.h"

#define BUILDER builder
#include "core/program/formula.h"

enum { MAX_PORTS = 512, MAX_INDEX_DIGITS = 6, HALF_WORD = 16, INSTRUCTION_WORK = 32 };
enum { TEXCOORD_SETS = XR_ATTRIBUTE_COUNT - XRAST_ATTRIBUTE_TEXCOORD0 };

/* A scalar or a vector that goes in or out of a stage. A matrix or an array is a port for each row or
 * element, with rising indices. */
typedef struct xr_port {
    const xr_declaration *declaration; /* The member or parameter; or the function, for its result. */
    const xr_token *token;             /* Its semantic, or failing that its name. */
    const char *semantic;              /* In capitals and without its index. "" if it has none. */
    uint32_t index;
    const xr_type *type;
    unsigned modifiers;
    xr_value *values; /* Among the arguments or the result. */
    /* For an input of the fragment stage: */
    const struct xr_port *source; /* NULL for a system value, or if no output matches. */
    uint32_t varyings[4][2];
} xr_port;

typedef XR_LIST(xr_port) xr_ports;

typedef struct xr_entry_point {
    xr_function *function;
    xr_value **arguments, *result;
    xr_ports inputs, outputs;
} xr_entry_point;

/* "texcoord1" is the semantic "TEXCOORD" with the index 1. */
static void read_semantic(xr_hlsl_unit *unit, const xr_token *semantic, xr_port *port)
{
    xr_hlsl_spend(unit, semantic, semantic->name->length);
    char *text = xr_upper_case(unit->task, semantic->name->text);
    /* Direct3D 9 wrote the centroid modifier as "TEXCOORD1_centroid". */
    char *suffix = strrchr(text, '_');
    if (suffix && suffix > text && strcmp(suffix, "_CENTROID") == 0) {
        port->modifiers |= XR_MODIFIER_CENTROID;
        *suffix = '\0';
    }
    char *end = text + strlen(text), *digits = end;
    while (xr_is_digit(digits[-1]) && end - digits < MAX_INDEX_DIGITS) {
        digits--;
    }
    port->index = (uint32_t)strtoul(digits, NULL, 10);
    *digits = '\0';
    port->semantic = text;
    port->token = semantic;
}

static void add_declaration(xr_hlsl_unit *unit, xr_ports *ports, const xr_declaration *declaration,
                            xr_port *outer);

/* Adds a port for each scalar or vector in the type, so "float2x2 m : TEXCOORD3" is TEXCOORD3 and TEXCOORD4.
 * `next` is the port to come, whose index and values move on. */
static void add_type(xr_hlsl_unit *unit, xr_ports *ports, const xr_type *type, xr_port *next)
{
    if (!type->size) {
        return;
    }
    if (type->kind == XR_TYPE_STRUCT) {
        for (size_t i = 0; i < type->members.count; i++) {
            add_declaration(unit, ports, &type->members.items[i], next);
        }
    } else if (type->kind == XR_TYPE_ARRAY || type->kind == XR_TYPE_MATRIX) {
        const xr_type *part =
            type->element ? type->element : xr_type_vector(unit, type->scalar, type->columns);
        for (uint32_t i = 0; i < type->size / part->size; i++) {
            add_type(unit, ports, part, next);
        }
    } else if (!xr_type_is_numeric(type)) {
        xr_hlsl_fail(unit, next->token, "unsupported", "%s is not supported as a stage's input or output",
                     type->name);
    } else if (ports->count == MAX_PORTS) {
        xr_hlsl_fail(unit, next->token, "type-too-large", "a stage may have at most %d inputs or outputs",
                     MAX_PORTS);
    } else {
        next->type = type;
        XR_PUSH(unit->task, *ports, *next);
        next->index++;
        next->values += type->size;
    }
}

/* A struct's own semantic goes to the members that have none. */
static void add_declaration(xr_hlsl_unit *unit, xr_ports *ports, const xr_declaration *declaration,
                            xr_port *outer)
{
    xr_port next = *outer;
    next.declaration = declaration;
    next.modifiers |= declaration->modifiers;
    if (declaration->semantic) {
        read_semantic(unit, declaration->semantic, &next);
    } else if (!next.semantic[0]) {
        next.token = declaration->name;
        next.index = 0;
    }
    add_type(unit, ports, declaration->type, &next);
    outer->values = next.values;
    outer->index = declaration->semantic ? outer->index : next.index;
}

/* A texture or a sampler that an entry function takes is a uniform, even without the word. */
static bool is_uniform(const xr_declaration *parameter)
{
    return (parameter->modifiers & XR_MODIFIER_UNIFORM) ||
           (parameter->type->scalar == XR_SCALAR_HANDLE && parameter->type->kind != XR_TYPE_UNSUPPORTED);
}

static _Noreturn void fail_no_entry(xr_hlsl_unit *unit, xr_hlsl_word name, const char *stage)
{
    xr_strings functions = {0};
    for (size_t i = unit->spellings.count; i-- > 0;) {
        const xr_name *spelling = unit->spellings.items[i];
        if (spelling->symbol && spelling->symbol->kind == XR_SYMBOL_FUNCTION) {
            XR_PUSH(unit->task, functions, spelling->text);
        }
    }
    xr_fail(
        unit->task, name.place, "missing-entry", "there is no function '%s' for the %s stage%s", name.text,
        stage,
        xr_did_you_mean(unit->task, name.text, functions.items, functions.count, sizeof *functions.items));
}

/* An entry function needs somewhere to put its results, which tells it from a helper of the same name. */
static bool has_outputs(const xr_function *function)
{
    bool has = function->declaration.semantic || function->declaration.type->kind == XR_TYPE_STRUCT;
    for (size_t i = 0; i < function->parameters.count; i++) {
        has |= xr_parameter_is_out(&function->parameters.items[i]->declaration);
    }
    return has;
}

/* The name may be a macro for the function's, and a helper may share it. */
static xr_function *find_function(xr_hlsl_unit *unit, xr_hlsl_word name, const char *stage)
{
    xr_functions overloads = xr_global_overloads(unit, name.text);
    if (!overloads.count) {
        overloads = xr_global_overloads(unit, xr_macro_alias(unit, xr_hlsl_name(unit, name.text))->text);
    }
    if (!overloads.count || !overloads.items[0]->opening) {
        fail_no_entry(unit, name, stage);
    }
    for (size_t i = 0; i < overloads.count; i++) {
        if (overloads.items[i]->opening && has_outputs(overloads.items[i])) {
            return overloads.items[i];
        }
    }
    return overloads.items[0];
}

/* Finds the function and its ports, and makes room for their values. */
static xr_entry_point find_entry(xr_lowering *lowering, xr_hlsl_word name, const char *stage)
{
    xr_hlsl_unit *unit = lowering->unit;
    xr_entry_point entry = {.function = find_function(unit, name, stage)};
    const xr_variables *parameters = &entry.function->parameters;
    unit->caller = name.place;
    lowering->token = entry.function->declaration.name;
    entry.result = xr_lower_allocate(lowering, entry.function->declaration.type->size);
    add_declaration(unit, &entry.outputs, &entry.function->declaration,
                    &(xr_port){.semantic = "", .values = entry.result});
    entry.arguments = XR_NEW_ARRAY(unit->task, xr_value *, parameters->count);
    for (size_t i = 0; i < parameters->count; i++) {
        const xr_declaration *parameter = &parameters->items[i]->declaration;
        entry.arguments[i] = xr_lower_allocate(lowering, parameter->type->size);
        if (xr_parameter_is_in(parameter) && !is_uniform(parameter)) {
            add_declaration(unit, &entry.inputs, parameter,
                            &(xr_port){.semantic = "", .values = entry.arguments[i]});
        }
        if (xr_parameter_is_out(parameter)) {
            add_declaration(unit, &entry.outputs, parameter,
                            &(xr_port){.semantic = "", .values = entry.arguments[i]});
        }
    }
    return entry;
}

/* Gives the globals their first values, and sets each argument to zero or to its uniform. */
static void begin_entry(xr_lowering *lowering, const xr_entry_point *entry)
{
    xr_function_walk(lowering->unit, entry->function, NULL, NULL);
    xr_lower_globals(lowering);
    for (size_t i = 0; i < entry->function->parameters.count; i++) {
        const xr_declaration *parameter = &entry->function->parameters.items[i]->declaration;
        const xr_value *values = is_uniform(parameter) ? xr_lower_uniform(lowering, parameter)
                                                       : xr_lower_allocate(lowering, parameter->type->size);
        memcpy(entry->arguments[i], values, parameter->type->size * sizeof *values);
    }
}

/* Once the inputs are filled in: fills in the outputs. */
static void run_entry(xr_lowering *lowering, const xr_entry_point *entry)
{
    const xr_declaration *declaration = &entry->function->declaration;
    const xr_value *result = xr_lower_invoke(lowering, declaration->name, entry->function, entry->arguments);
    memcpy(entry->result, result, declaration->type->size * sizeof *result);
}

static bool is_named(const xr_port *port, const char *semantic)
{
    return strcmp(port->semantic, semantic) == 0;
}

static bool share_semantic(const xr_port *a, const xr_port *b)
{
    return is_named(a, b->semantic) && a->index == b->index;
}

static const xr_port *find_port(const xr_ports *ports, const char *semantic)
{
    for (size_t i = 0; i < ports->count; i++) {
        if (is_named(&ports->items[i], semantic) && ports->items[i].index == 0) {
            return &ports->items[i];
        }
    }
    return NULL;
}

/* Shaders use Direct3D 10's names and Direct3D 9's: SV_POSITION and POSITION, SV_TARGET and COLOR. */
static const xr_port *find_either(const xr_ports *ports, const char *semantic, const char *older_name)
{
    return find_port(ports, semantic) ? find_port(ports, semantic) : find_port(ports, older_name);
}

/* The port takes the inputs from `first` on, which are of that scalar. Any further components stay zero. */
static void read_inputs(xr_builder *builder, const xr_port *port, uint32_t first, uint32_t count,
                        xr_scalar scalar)
{
    for (uint32_t i = 0; i < port->type->size && i < count; i++) {
        port->values[i] = xr_lower_cast(builder, xr_input(builder, first + i), scalar, port->type->scalar);
    }
}

/* Components that the port lacks are left as they are. */
static void read_floats(xr_builder *builder, const xr_port *port, xr_value values[4])
{
    for (uint32_t i = 0; i < port->type->size; i++) {
        values[i] = xr_lower_cast(builder, port->values[i], port->type->scalar, XR_SCALAR_FLOAT);
    }
}

static void require_semantic(xr_hlsl_unit *unit, const xr_port *port, const char *role, const char *example)
{
    if (!port->semantic[0]) {
        xr_hlsl_fail(unit, port->token, "missing-semantic", "the %s '%s' needs a semantic, such as ': %s'",
                     role, port->token->name->text, example);
    }
}

static void fill_vertex_input(xr_hlsl_unit *unit, xr_builder *builder, const xr_port *port)
{
    /* The first five are in the order of xrast_attribute. */
    static const char *const semantics[] = {"POSITION", "NORMAL",      "TANGENT",      "COLOR",
                                            "TEXCOORD", "SV_VERTEXID", "SV_INSTANCEID"};
    require_semantic(unit, port, "vertex input", "POSITION");
    const size_t attribute = is_named(port, "SV_POSITION") ? XRAST_ATTRIBUTE_POSITION
                                                           : xr_index_of(port->semantic, XR_WORDS(semantics));
    if (attribute < XRAST_ATTRIBUTE_TEXCOORD0 && !port->index) {
        read_inputs(builder, port, 4 * (uint32_t)attribute, 4, XR_SCALAR_FLOAT);
    } else if (attribute == XRAST_ATTRIBUTE_TEXCOORD0) {
        /* A set beyond the last that a mesh can have reads as that last one. */
        const uint32_t set = port->index < TEXCOORD_SETS ? port->index : TEXCOORD_SETS - 1;
        read_inputs(builder, port, 4 * (XRAST_ATTRIBUTE_TEXCOORD0 + set), 4, XR_SCALAR_FLOAT);
    } else if (is_named(port, "SV_VERTEXID")) {
        read_inputs(builder, port, XR_INPUT_VERTEX_INDEX, 1, XR_SCALAR_UINT);
    } else if (is_named(port, "SV_INSTANCEID")) {
        read_inputs(builder, port, XR_INPUT_INSTANCE_INDEX, 1, XR_SCALAR_UINT);
    } else {
        XR_HLSL_WARN(unit, port->token, "unknown-semantic", "a mesh has no '%s', so this input is zero%s",
                     port->token->name->text,
                     xr_did_you_mean(unit->task, port->semantic, XR_WORDS(semantics)));
    }
}

/* Cg let outputs lack a semantic or share one, and many tutorials still do so. */
static void warn_of_old_semantics(xr_hlsl_unit *unit, const xr_ports *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const xr_port *port = &outputs->items[i];
        bool is_own = port->semantic[0];
        for (size_t j = 0; j < i; j++) {
            is_own &= !share_semantic(port, &outputs->items[j]);
        }
        if (!is_own) {
            XR_HLSL_WARN(unit, port->token, "cg-semantics",
                         "the output '%s' has no semantic of its own: that was allowed in Cg, "
                         "but today's Unity does not compile it",
                         port->declaration->name->name->text);
        }
    }
}

/* Only the position is output here. Which of the other outputs become varyings is decided by the fragment
 * stage's inputs, in link_input. */
static void lower_vertex_stage(xr_lowering *lowering, const xr_entry_point *entry)
{
    begin_entry(lowering, entry);
    for (size_t i = 0; i < entry->inputs.count; i++) {
        fill_vertex_input(lowering->unit, lowering->builder, &entry->inputs.items[i]);
    }
    run_entry(lowering, entry);

    const xr_port *port = find_either(&entry->outputs, "SV_POSITION", "POSITION");
    const xr_token *name = entry->function->declaration.name;
    if (!port) {
        xr_hlsl_fail(lowering->unit, name, "missing-position",
                     "the vertex function '%s' has no output with the semantic SV_POSITION",
                     name->name->text);
    }
    if (port->type->size != 4) {
        xr_hlsl_fail(lowering->unit, port->token, "type-mismatch",
                     "the clip position must be a float4, not %s", port->type->name);
    }
    warn_of_old_semantics(lowering->unit, &entry->outputs);
    xr_value position[4];
    read_floats(lowering->builder, port, position);
    xr_output(lowering->builder, XR_OUTPUT_POSITION, position, 4);
    /* The optimiser knows nothing of the budget, so its work on this stage is counted now. */
    xr_hlsl_spend(lowering->unit, name, lowering->builder->code.count * INSTRUCTION_WORK);
}

/* POSITION is the pixel's position too, unless the vertex stage has an SV_POSITION as well. */
static bool is_pixel_position(const xr_port *port, const xr_ports *outputs)
{
    bool is_alias =
        is_named(port, "POSITION") && !(find_port(outputs, "SV_POSITION") && find_port(outputs, "POSITION"));
    return port->index == 0 && (is_named(port, "SV_POSITION") || is_named(port, "VPOS") || is_alias);
}

static bool is_facing(const xr_port *port)
{
    return is_named(port, "VFACE") || is_named(port, "FACE") || is_named(port, "SV_ISFRONTFACE");
}

/* The vertex output that has the input's semantic. Old Cg shaders leave semantics out or repeat them, so one
 * that has the input's name as well is preferred, and with no semantic only that one will do. */
static const xr_port *find_source(const xr_port *input, const xr_ports *outputs)
{
    const xr_port *found = NULL;
    for (size_t i = 0; i < outputs->count; i++) {
        const xr_port *output = &outputs->items[i];
        if (share_semantic(output, input)) {
            if (strcmp(output->declaration->name->name->text, input->declaration->name->name->text) == 0) {
                return output;
            }
            found = found || !input->semantic[0] ? found : output;
        }
    }
    return found;
}

/* A shader runs once for a pixel, never for each sample, so "sample" gets the nearest thing: the centroid. */
static xrast_interpolation interpolation_of(unsigned modifiers)
{
    const bool is_centroid = modifiers & XR_MODIFIER_CENTROID;
    if (modifiers & XR_MODIFIER_FLAT) {
        return XRAST_INTERPOLATE_FLAT;
    }
    if (modifiers & XR_MODIFIER_SCREEN) {
        return is_centroid ? XRAST_INTERPOLATE_SCREEN_CENTROID : XRAST_INTERPOLATE_SCREEN;
    }
    return is_centroid ? XRAST_INTERPOLATE_CENTROID : XRAST_INTERPOLATE_PERSPECTIVE;
}

/* Each component becomes a varying, which is a float. That cannot hold all 32 bits of an integer or a bool,
 * so those travel as two halves of 16 bits, and are never interpolated. */
static void send_varyings(xr_builder *builder, xr_port *input)
{
    const xr_port *source = input->source;
    const xrast_interpolation interpolation = interpolation_of(source->modifiers | input->modifiers);
    for (uint32_t i = 0; i < source->type->size && i < input->type->size; i++) {
        if (xr_scalar_is_float(source->type->scalar)) {
            input->varyings[i][0] = xr_output_varying(builder, source->values[i], interpolation);
            continue;
        }
        const xr_value low = OP1(INT_TO_FLOAT, OP2(AND, source->values[i], BITS(UINT16_MAX)));
        const xr_value high = OP1(INT_TO_FLOAT, OP2(UINT_SHIFT_RIGHT, source->values[i], BITS(HALF_WORD)));
        input->varyings[i][0] = xr_output_varying(builder, low, XRAST_INTERPOLATE_FLAT);
        input->varyings[i][1] = xr_output_varying(builder, high, XRAST_INTERPOLATE_FLAT);
    }
}

/* Finds the output that a fragment input comes from, unless the rasterizer supplies it, and sends that. */
static void link_input(xr_lowering *lowering, xr_port *input, const xr_ports *outputs)
{
    xr_hlsl_unit *unit = lowering->unit;
    if (is_named(input, "SV_SAMPLEINDEX")) {
        xr_hlsl_report(
            unit, input->token, XRAST_SEVERITY_NOTE, "one-sample-shaded",
            "a shader runs once for each pixel, not for each sample, so SV_SampleIndex is always 0");
        return;
    }
    if (is_pixel_position(input, outputs) || is_facing(input) || is_named(input, "SV_COVERAGE") ||
        is_named(input, "SV_PRIMITIVEID")) {
        return;
    }
    input->source = find_source(input, outputs);
    if (input->source) {
        lowering->builder->place = xr_hlsl_blame(unit, input->token);
        send_varyings(lowering->builder, input);
    } else if (!is_named(input, "SV_INSTANCEID")) {
        require_semantic(unit, input, "fragment input", "TEXCOORD0");
        XR_HLSL_WARN(unit, input->token, "unlinked-input",
                     "the vertex stage has no output '%s', so this input is zero", input->token->name->text);
    }
}

static void receive_varyings(xr_builder *builder, const xr_port *input)
{
    const xr_type *type = input->source->type;
    for (uint32_t i = 0; i < type->size && i < input->type->size; i++) {
        xr_value value = xr_varying(builder, input->varyings[i][0]);
        if (!xr_scalar_is_float(type->scalar)) {
            const xr_value high = OP1(FLOAT_TO_INT, xr_varying(builder, input->varyings[i][1]));
            value = OP2(OR, OP2(SHIFT_LEFT, high, BITS(HALF_WORD)), OP1(FLOAT_TO_INT, value));
        }
        input->values[i] = xr_lower_cast(builder, value, type->scalar, input->type->scalar);
    }
}

/* An input that is neither a system value nor an output of the vertex stage stays zero. */
static void fill_system_value(xr_builder *builder, const xr_port *port, const xr_ports *outputs)
{
    if (is_pixel_position(port, outputs)) {
        read_inputs(builder, port, XR_FRAGMENT_X, 4, XR_SCALAR_FLOAT);
    } else if (is_named(port, "SV_COVERAGE")) {
        read_inputs(builder, port, XR_FRAGMENT_COVERAGE, 1, XR_SCALAR_UINT);
    } else if (is_named(port, "SV_PRIMITIVEID")) {
        read_inputs(builder, port, XR_FRAGMENT_PRIMITIVE, 1, XR_SCALAR_UINT);
    } else if (is_facing(port)) {
        /* VFACE is 1 or -1, where SV_IsFrontFace is true or false. */
        const bool is_signed = !is_named(port, "SV_ISFRONTFACE") && port->type->scalar != XR_SCALAR_BOOL;
        const xr_value front = xr_input(builder, XR_FRAGMENT_FRONT), back = NUMBER(is_signed ? -1 : 0);
        port->values[0] =
            xr_lower_cast(builder, SELECT(front, NUMBER(1), back), XR_SCALAR_FLOAT, port->type->scalar);
    }
}

static void check_fragment_output(xr_hlsl_unit *unit, const xr_port *port)
{
    static const char *const semantics[] = {
        "SV_TARGET", "COLOR", "SV_DEPTH", "DEPTH", "SV_DEPTHGREATEREQUAL", "SV_DEPTHLESSEQUAL", "SV_COVERAGE",
    };
    require_semantic(unit, port, "fragment output", "SV_Target");
    if (is_named(port, "SV_STENCILREF")) {
        xr_hlsl_fail(unit, port->token, "unsupported", "the output %s is not supported",
                     port->token->name->text);
    }
    if (xr_index_of(port->semantic, XR_WORDS(semantics)) == XR_COUNT(semantics)) {
        xr_hlsl_fail(unit, port->token, "unknown-semantic", "a fragment function cannot write '%s'%s",
                     port->token->name->text,
                     xr_did_you_mean(unit->task, port->semantic, XR_WORDS(semantics)));
    }
}

/* There is one colour target, so SV_TARGET1 and up go nowhere. A colour with no alpha gets 1.
 * SV_DepthGreaterEqual and SV_DepthLessEqual only make a GPU a promise, and are written as SV_Depth is. */
static void write_fragment(xr_lowering *lowering, const xr_ports *outputs, xr_value discarded)
{
    xr_builder *builder = lowering->builder;
    xr_value color[4] = {[3] = NUMBER(1)};
    const xr_port *port = find_either(outputs, "SV_TARGET", "COLOR");
    if (port) {
        read_floats(builder, port, color);
        xr_output(builder, XR_OUTPUT_COLOR, color, 4);
    }
    for (size_t i = 0; i < outputs->count; i++) {
        if (strstr(outputs->items[i].semantic, "DEPTH")) {
            xr_value depth[4] = {0};
            read_floats(builder, &outputs->items[i], depth);
            xr_output(builder, XR_OUTPUT_DEPTH, depth, 1);
        }
    }
    port = find_port(outputs, "SV_COVERAGE");
    if (port) {
        const xr_value samples = xr_lower_cast(builder, port->values[0], port->type->scalar, XR_SCALAR_UINT);
        xr_output(builder, XR_OUTPUT_COVERAGE, &samples, 1);
    }
    if (lowering->unit->input.alpha_to_mask) {
        discarded = OP2(OR, discarded, OP2(LESS, color[3], NUMBER(0.5f)));
    }
    xr_output(builder, XR_OUTPUT_DISCARD, &discarded, 1);
}

/* Two inputs may share a semantic if they have one type, or if each has an output of its own name. */
static void check_shared_output(xr_hlsl_unit *unit, const xr_ports *inputs, size_t last)
{
    const xr_port *input = &inputs->items[last];
    for (size_t i = 0; i < last; i++) {
        const xr_type *first = inputs->items[i].declaration->type, *second = input->declaration->type;
        const bool agree = first->size == second->size &&
                           xr_scalar_is_float(first->scalar) == xr_scalar_is_float(second->scalar);
        if (share_semantic(&inputs->items[i], input) && inputs->items[i].source == input->source && !agree) {
            xr_hlsl_fail(unit, input->token, "redefinition",
                         "another input, of another type, has the semantic '%s'", input->token->name->text);
        }
    }
}

static void lower_fragment_stage(xr_lowering *lowering, const xr_entry_point *entry, const xr_ports *varyings)
{
    /* The vertex stage is still open here, and sends just what this stage asks for. */
    const xr_ports *inputs = &entry->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        link_input(lowering, &inputs->items[i], varyings);
        check_shared_output(lowering->unit, inputs, i);
    }
    for (size_t i = 0; i < entry->outputs.count; i++) {
        check_fragment_output(lowering->unit, &entry->outputs.items[i]);
    }
    xr_builder_begin_fragment(lowering->builder);
    lowering->is_fragment = true;
    begin_entry(lowering, entry);
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->items[i].source) {
            receive_varyings(lowering->builder, &inputs->items[i]);
        } else {
            fill_system_value(lowering->builder, &inputs->items[i], varyings);
        }
    }
    run_entry(lowering, entry);
    write_fragment(lowering, &entry->outputs, lowering->slots.items[lowering->discard_slot]);
    xr_hlsl_spend(lowering->unit, entry->function->declaration.name,
                  lowering->builder->code.count * INSTRUCTION_WORK);
}

/* Both stages have been lowered by now, so nothing calls the functions that try_body gave up. */
static void warn_of_spared_functions(xr_hlsl_unit *unit)
{
    for (size_t i = 0; i < unit->unknown_names.count; i++) {
        const xr_token *name = unit->unknown_names.items[i];
        XR_HLSL_WARN(unit, name, "unknown-name-unused",
                     "'%.200s' is unknown; this pass is drawn all the same, as it never calls this function",
                     name->name->text);
    }
}

xrast_program *xr_hlsl_lower(xr_hlsl_stage vertex, xr_hlsl_stage fragment)
{
    xr_lowering lowering = {.unit = vertex.unit, .builder = xr_builder_create(vertex.unit->task)};
    xr_entry_point vertex_entry = find_entry(&lowering, vertex.entry, "vertex");
    lower_vertex_stage(&lowering, &vertex_entry);
    lowering.unit = fragment.unit;
    xr_entry_point fragment_entry = find_entry(&lowering, fragment.entry, "fragment");
    lower_fragment_stage(&lowering, &fragment_entry, &vertex_entry.outputs);
    vertex.unit->caller = fragment.unit->caller = XR_NOWHERE;
    warn_of_spared_functions(fragment.unit);
    xr_lower_uniform_names(&lowering);
    return xr_builder_finish(lowering.builder);
}
