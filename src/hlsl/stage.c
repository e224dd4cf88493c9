/* The two stages: what each semantic means, and how the vertex stage's outputs reach the fragment stage. */
#include <string.h>

#include "base/text.h"
#include "core/program/stage.h"
#include "hlsl/port.h"

enum {
    HALF_WORD = 16,
    TEXCOORD_SETS = XR_ATTRIBUTE_COUNT - XRAST_ATTRIBUTE_TEXCOORD0,
    INSTRUCTION_WORK = 32
};

/* Where a fragment input comes from. An integer travels as two halves, as a float cannot hold it all. */
typedef struct input_link {
    const xr_port *source; /* NULL for a system value, or if nothing matches. */
    uint32_t varyings[4][2];
} input_link;

static bool is_named(const xr_port *port, const char *semantic)
{
    return strcmp(port->semantic, semantic) == 0;
}

/* Two inputs may share a semantic if they have one type, or if each has an output of its own name. */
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

static const xr_port *find_either(const xr_ports *ports, const char *semantic, const char *older_name)
{
    return find_port(ports, semantic) ? find_port(ports, semantic) : find_port(ports, older_name);
}

static void fill_port(xr_builder *builder, const xr_port *port, const xr_value *values, uint32_t count,
                      xr_scalar scalar)
{
    for (uint32_t i = 0; i < port->type->size && i < count; i++) {
        port->values[i] = xr_lower_cast(builder, values[i], scalar, port->type->scalar);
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

static void fill_vertex_input(xr_lowering *lowering, const xr_port *port)
{
    /* The first five are in the order of xrast_attribute. */
    static const char *const known[] = {"POSITION", "NORMAL",      "TANGENT",      "COLOR",
                                        "TEXCOORD", "SV_VERTEXID", "SV_INSTANCEID"};
    xr_hlsl_unit *unit = lowering->unit;
    xr_builder *builder = lowering->builder;
    require_semantic(unit, port, "vertex input", "POSITION");
    for (uint32_t i = 0; i <= XRAST_ATTRIBUTE_TEXCOORD0; i++) {
        bool is_texcoord = i == XRAST_ATTRIBUTE_TEXCOORD0;
        if ((is_named(port, known[i]) || (i == 0 && is_named(port, "SV_POSITION"))) &&
            (is_texcoord || !port->index)) {
            uint32_t attribute = i + (port->index < TEXCOORD_SETS ? port->index : TEXCOORD_SETS - 1);
            for (uint32_t j = 0; j < port->type->size; j++) {
                xr_value value = xr_vertex_attribute(builder, (xrast_attribute)attribute, j);
                port->values[j] = xr_lower_cast(builder, value, XR_SCALAR_FLOAT, port->type->scalar);
            }
            return;
        }
    }
    if (is_named(port, "SV_VERTEXID")) {
        fill_port(builder, port, (xr_value[]){xr_input(builder, XR_INPUT_VERTEX_INDEX)}, 1, XR_SCALAR_UINT);
    } else if (is_named(port, "SV_INSTANCEID")) {
        fill_port(builder, port, (xr_value[]){xr_input(builder, XR_INPUT_INSTANCE_INDEX)}, 1, XR_SCALAR_UINT);
    } else {
        xr_hlsl_warn(
            unit, port->token, "unknown-semantic",
            xr_format(unit->task, "a mesh has no '%s', so this input is zero%s", port->token->name->text,
                      xr_did_you_mean(unit->task, port->semantic, known, XR_COUNT(known), sizeof *known)));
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
            xr_hlsl_warn(unit, port->token, "cg-semantics",
                         xr_format(unit->task,
                                   "the output '%s' has no semantic of its own: that was allowed in Cg, "
                                   "but today's Unity does not compile it",
                                   port->declaration->name->name->text));
        }
    }
}

static void lower_vertex_stage(xr_lowering *lowering, const xr_entry_point *entry)
{
    xr_entry_begin(lowering, entry);
    for (size_t i = 0; i < entry->inputs.count; i++) {
        fill_vertex_input(lowering, &entry->inputs.items[i]);
    }
    xr_entry_run(lowering, entry);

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
    xr_hlsl_spend(lowering->unit, name, lowering->builder->code.count * INSTRUCTION_WORK);
}

/* POSITION is the pixel's position too, unless the vertex stage has an SV_POSITION as well. */
static bool is_pixel_position(const xr_port *port, const xr_ports *outputs)
{
    bool is_alias =
        is_named(port, "POSITION") && !(find_port(outputs, "SV_POSITION") && find_port(outputs, "POSITION"));
    return port->index == 0 && (is_named(port, "SV_POSITION") || is_named(port, "VPOS") || is_alias);
}

static bool is_system_value(const xr_port *port, const xr_ports *outputs)
{
    return is_pixel_position(port, outputs) || is_named(port, "VFACE") || is_named(port, "FACE") ||
           is_named(port, "SV_ISFRONTFACE") || is_named(port, "SV_SAMPLEINDEX") ||
           is_named(port, "SV_COVERAGE") || is_named(port, "SV_PRIMITIVEID");
}

/* By semantic. Old Cg shaders leave semantics out or repeat them, and then the names decide. */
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

static void send_varyings(xr_builder *builder, const xr_port *input, input_link *route)
{
    const xr_port *source = route->source;
    const xrast_interpolation interpolation = interpolation_of(source->modifiers | input->modifiers);
    for (uint32_t i = 0; i < source->type->size && i < input->type->size; i++) {
        if (xr_scalar_is_float(source->type->scalar)) {
            route->varyings[i][0] = xr_output_varying(builder, source->values[i], interpolation);
            continue;
        }
        xr_value halves[] = {
            xr_emit2(builder, XR_OP_AND, source->values[i], xr_constant_bits(builder, UINT16_MAX)),
            xr_emit2(builder, XR_OP_UINT_SHIFT_RIGHT, source->values[i],
                     xr_constant_bits(builder, HALF_WORD)),
        };
        for (size_t j = 0; j < XR_COUNT(halves); j++) {
            xr_value half = xr_emit1(builder, XR_OP_INT_TO_FLOAT, halves[j]);
            route->varyings[i][j] = xr_output_varying(builder, half, XRAST_INTERPOLATE_FLAT);
        }
    }
}

static input_link link_input(xr_lowering *lowering, const xr_port *input, const xr_ports *outputs)
{
    xr_hlsl_unit *unit = lowering->unit;
    input_link route = {0};
    if (is_named(input, "SV_SAMPLEINDEX")) {
        xr_hlsl_remark(
            unit, input->token, XRAST_SEVERITY_NOTE, "one-sample-shaded",
            "a shader runs once for each pixel, not for each sample, so SV_SampleIndex is always 0");
    }
    if (is_system_value(input, outputs)) {
        return route;
    }
    route.source = find_source(input, outputs);
    if (route.source) {
        lowering->builder->place = xr_hlsl_blame(unit, input->token);
        send_varyings(lowering->builder, input, &route);
    } else if (!is_named(input, "SV_INSTANCEID")) {
        require_semantic(unit, input, "fragment input", "TEXCOORD0");
        xr_hlsl_warn(unit, input->token, "unlinked-input",
                     xr_format(unit->task, "the vertex stage has no output '%s', so this input is zero",
                               input->token->name->text));
    }
    return route;
}

static void receive_varyings(xr_builder *builder, const xr_port *input, const input_link *route)
{
    const xr_type *type = route->source->type;
    xr_value values[4];
    for (uint32_t i = 0; i < type->size && i < input->type->size; i++) {
        values[i] = xr_varying(builder, route->varyings[i][0]);
        if (!xr_scalar_is_float(type->scalar)) {
            xr_value high = xr_emit1(builder, XR_OP_FLOAT_TO_INT, xr_varying(builder, route->varyings[i][1]));
            high = xr_emit2(builder, XR_OP_SHIFT_LEFT, high, xr_constant_bits(builder, HALF_WORD));
            values[i] = xr_emit2(builder, XR_OP_OR, high, xr_emit1(builder, XR_OP_FLOAT_TO_INT, values[i]));
        }
    }
    fill_port(builder, input, values, type->size, type->scalar);
}

static void fill_system_value(xr_builder *builder, const xr_port *port, const xr_ports *outputs)
{
    if (is_pixel_position(port, outputs)) {
        xr_value position[4];
        for (uint32_t i = 0; i < XR_COUNT(position); i++) {
            position[i] = xr_input(builder, XR_FRAGMENT_X + i);
        }
        fill_port(builder, port, position, XR_COUNT(position), XR_SCALAR_FLOAT);
    } else if (is_named(port, "SV_COVERAGE") || is_named(port, "SV_PRIMITIVEID")) {
        const xr_fragment_input input =
            is_named(port, "SV_COVERAGE") ? XR_FRAGMENT_COVERAGE : XR_FRAGMENT_PRIMITIVE;
        fill_port(builder, port, (xr_value[]){xr_input(builder, input)}, 1, XR_SCALAR_UINT);
    } else if (strstr(port->semantic, "FACE") && is_system_value(port, outputs)) {
        xr_value front = xr_input(builder, XR_FRAGMENT_FRONT);
        bool is_signed = !is_named(port, "SV_ISFRONTFACE") && port->type->scalar != XR_SCALAR_BOOL;
        xr_value back = xr_constant(builder, is_signed ? -1 : 0);
        fill_port(builder, port, (xr_value[]){xr_select(builder, front, xr_constant(builder, 1), back)}, 1,
                  XR_SCALAR_FLOAT);
    }
}

static void check_fragment_output(xr_hlsl_unit *unit, const xr_port *port)
{
    static const char *const known[] = {
        "SV_TARGET", "COLOR", "SV_DEPTH", "DEPTH", "SV_DEPTHGREATEREQUAL", "SV_DEPTHLESSEQUAL", "SV_COVERAGE",
    };
    require_semantic(unit, port, "fragment output", "SV_Target");
    for (size_t i = 0; i < XR_COUNT(known); i++) {
        if (is_named(port, known[i])) {
            return;
        }
    }
    if (is_named(port, "SV_STENCILREF")) {
        xr_hlsl_fail(unit, port->token, "unsupported", "the output %s is not supported",
                     port->token->name->text);
    }
    xr_hlsl_fail(unit, port->token, "unknown-semantic", "a fragment function cannot write '%s'%s",
                 port->token->name->text,
                 xr_did_you_mean(unit->task, port->semantic, known, XR_COUNT(known), sizeof *known));
}

static void write_fragment(xr_lowering *lowering, const xr_ports *outputs, xr_value discarded)
{
    xr_builder *builder = lowering->builder;
    xr_value zero = xr_constant(builder, 0), color[4] = {zero, zero, zero, xr_constant(builder, 1)};
    const xr_port *port = find_either(outputs, "SV_TARGET", "COLOR");
    if (port) {
        read_floats(builder, port, color);
        xr_output(builder, XR_OUTPUT_COLOR, color, 4);
    }
    for (size_t i = 0; i < outputs->count; i++) {
        if (strstr(outputs->items[i].semantic, "DEPTH")) {
            xr_value depth[4] = {zero};
            read_floats(builder, &outputs->items[i], depth);
            xr_output(builder, XR_OUTPUT_DEPTH, depth, 1);
        }
    }
    port = find_port(outputs, "SV_COVERAGE");
    if (port) {
        xr_output(builder, XR_OUTPUT_COVERAGE,
                  &(xr_value){xr_lower_cast(builder, port->values[0], port->type->scalar, XR_SCALAR_UINT)},
                  1);
    }
    if (lowering->unit->alpha_to_mask) {
        discarded = xr_emit2(builder, XR_OP_OR, discarded,
                             xr_emit2(builder, XR_OP_LESS, color[3], xr_constant(builder, 0.5f)));
    }
    if (!xr_mask_is_empty(lowering, discarded)) {
        xr_output(builder, XR_OUTPUT_DISCARD, &discarded, 1);
    }
}

/* Two inputs may read one output only in the same way. */
static void check_shared_output(xr_hlsl_unit *unit, const xr_ports *inputs, const input_link *links,
                                size_t last)
{
    const xr_port *input = &inputs->items[last];
    for (size_t i = 0; i < last; i++) {
        const xr_type *first = inputs->items[i].declaration->type, *second = input->declaration->type;
        const bool agree = first->size == second->size &&
                           xr_scalar_is_float(first->scalar) == xr_scalar_is_float(second->scalar);
        if (share_semantic(&inputs->items[i], input) && links[i].source == links[last].source && !agree) {
            xr_hlsl_fail(unit, input->token, "redefinition",
                         "another input, of another type, has the semantic '%s'", input->token->name->text);
        }
    }
}

static void lower_fragment_stage(xr_lowering *lowering, const xr_entry_point *entry, const xr_ports *varyings)
{
    const xr_ports *inputs = &entry->inputs;
    input_link *routes = XR_NEW_ARRAY(lowering->unit->task, input_link, inputs->count);
    for (size_t i = 0; i < inputs->count; i++) {
        routes[i] = link_input(lowering, &inputs->items[i], varyings);
        check_shared_output(lowering->unit, inputs, routes, i);
    }
    for (size_t i = 0; i < entry->outputs.count; i++) {
        check_fragment_output(lowering->unit, &entry->outputs.items[i]);
    }
    xr_builder_begin_fragment(lowering->builder);
    lowering->is_fragment = true;
    xr_entry_begin(lowering, entry);
    for (size_t i = 0; i < inputs->count; i++) {
        if (routes[i].source) {
            receive_varyings(lowering->builder, &inputs->items[i], &routes[i]);
        } else {
            fill_system_value(lowering->builder, &inputs->items[i], varyings);
        }
    }
    xr_entry_run(lowering, entry);
    write_fragment(lowering, &entry->outputs, lowering->slots.items[lowering->discard_slot]);
    xr_hlsl_spend(lowering->unit, entry->function->declaration.name,
                  lowering->builder->code.count * INSTRUCTION_WORK);
}

static void warn_of_spared_functions(xr_hlsl_unit *unit)
{
    for (size_t i = 0; i < unit->unknown_names.count; i++) {
        const xr_token *name = unit->unknown_names.items[i];
        xr_hlsl_warn(
            unit, name, "unknown-name-unused",
            xr_format(unit->task,
                      "'%.200s' is unknown; this pass is drawn all the same, as it never calls this function",
                      name->name->text));
    }
}

xrast_program *xr_hlsl_lower(xr_hlsl_stage vertex, xr_hlsl_stage fragment)
{
    xr_lowering lowering = {.unit = vertex.unit, .builder = xr_builder_create(vertex.unit->task)};
    xr_entry_point vertex_entry = xr_entry_find(&lowering, vertex.entry, "vertex");
    lower_vertex_stage(&lowering, &vertex_entry);
    lowering.unit = fragment.unit;
    xr_entry_point fragment_entry = xr_entry_find(&lowering, fragment.entry, "fragment");
    lower_fragment_stage(&lowering, &fragment_entry, &vertex_entry.outputs);
    vertex.unit->caller = fragment.unit->caller = XR_NOWHERE;
    warn_of_spared_functions(fragment.unit);
    xr_lower_uniform_names(&lowering);
    return xr_builder_finish(lowering.builder);
}
