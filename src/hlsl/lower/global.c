/* Gives globals their values as a stage begins: uniforms from the program's bindings, and statics from their
 * initializers. */
#include <string.h>

#include "base/text.h"
#include "hlsl/lower/lower.h"

typedef struct uniform_reader {
    xr_lowering *lowering;
    xr_place place;
    xr_value *next;
} uniform_reader;

static void read_numbers(uniform_reader *reader, const char *name, const xr_type *type,
                         const xr_type *element)
{
    xr_builder *builder = reader->lowering->builder;
    uint32_t uniform = xr_declare_numbers(builder, name, element->rows, element->columns,
                                          type->size / element->size, reader->place);
    for (uint32_t i = 0; i < type->size; i++) {
        *reader->next++ =
            xr_lower_cast(builder, xr_uniform(builder, uniform, i), XR_SCALAR_FLOAT, element->scalar);
    }
}

/* A struct is a uniform for each member, named as in "lights[1].color". */
static void read_uniform(uniform_reader *reader, const char *name, const xr_type *type)
{
    xr_lowering *lowering = reader->lowering;
    xr_task *task = lowering->unit->task;
    xr_hlsl_spend(lowering->unit, lowering->token, strlen(name));
    const xr_type *element = xr_type_innermost(type);
    if (xr_type_is_numeric(element)) {
        read_numbers(reader, name, type, element);
    } else if (type->kind == XR_TYPE_ARRAY) {
        for (uint32_t i = 0; i < type->length; i++) {
            read_uniform(reader, xr_format(task, "%s[%u]", name, (unsigned)i), type->element);
        }
    } else if (type->kind == XR_TYPE_STRUCT) {
        for (size_t i = 0; i < type->members.count; i++) {
            const xr_declaration *member = &type->members.items[i].declaration;
            read_uniform(reader, xr_format(task, "%s.%s", name, member->name->name->text), member->type);
        }
    } else if (type->size) {
        XR_PUSH(task, lowering->resources, (xr_resource){name, reader->place});
        *reader->next++ = xr_constant_bits(lowering->builder, (uint32_t)lowering->resources.count);
    }
}

xr_value *xr_lower_uniform(xr_lowering *lowering, const xr_declaration *declaration)
{
    xr_value *values = xr_lower_allocate(lowering, declaration->type->size);
    uniform_reader reader = {lowering, xr_hlsl_blame(lowering->unit, declaration->name), values};
    lowering->builder->place = reader.place;
    read_uniform(&reader, declaration->name->name->text, declaration->type);
    return values;
}

static void declare_unused(xr_lowering *lowering, const char *name, const xr_type *type)
{
    xr_task *task = lowering->unit->task;
    xr_hlsl_spend(lowering->unit, lowering->token, strlen(name));
    if (type->kind == XR_TYPE_STRUCT) {
        for (size_t i = 0; i < type->members.count; i++) {
            const xr_declaration *member = &type->members.items[i].declaration;
            declare_unused(lowering, xr_format(task, "%s.%s", name, member->name->name->text), member->type);
        }
    } else if (type->kind == XR_TYPE_ARRAY && !xr_type_is_numeric(xr_type_innermost(type))) {
        for (uint32_t i = 0; i < type->length; i++) {
            declare_unused(lowering, xr_format(task, "%s[%u]", name, (unsigned)i), type->element);
        }
    } else {
        XR_PUSH(task, lowering->builder->program.declared_names, name);
    }
}

void xr_lower_uniform_names(xr_lowering *lowering)
{
    for (size_t i = 0; i < lowering->unit->globals.count; i++) {
        const xr_variable *global = lowering->unit->globals.items[i];
        lowering->token = global->declaration.name;
        if (global->storage == XR_STORAGE_UNIFORM && !lowering->token->origin->built_in) {
            declare_unused(lowering, lowering->token->name->text, global->declaration.type);
        }
    }
}

static void add_globals(xr_lowering *lowering, bool written)
{
    const xr_hlsl_unit *unit = lowering->unit;
    for (size_t i = 0; i < unit->globals.count; i++) {
        xr_variable *global = unit->globals.items[i];
        if (global->walk == unit->walks && global->is_written == written) {
            lowering->token = global->declaration.name;
            bool is_uniform = global->storage == XR_STORAGE_UNIFORM;
            xr_slots_add(lowering, global,
                         is_uniform ? xr_lower_uniform(lowering, &global->declaration) : NULL);
        }
    }
}

void xr_lower_globals(xr_lowering *lowering)
{
    xr_hlsl_unit *unit = lowering->unit;
    lowering->zero = xr_constant_bits(lowering->builder, 0);
    lowering->active = lowering->all_lanes = xr_constant_bits(lowering->builder, UINT32_MAX);
    lowering->slots.count = 0;

    xr_place caller = unit->caller;
    unit->caller = XR_NOWHERE;
    add_globals(lowering, false);
    lowering->discard_slot = lowering->slots.count;
    XR_PUSH(unit->task, lowering->slots, lowering->zero);
    add_globals(lowering, true);
    lowering->first_local_slot = lowering->slots.count;

    for (size_t i = 0; i < unit->globals.count; i++) {
        const xr_variable *global = unit->globals.items[i];
        if (global->walk == unit->walks && global->storage == XR_STORAGE_STATIC && global->initializer) {
            lowering->token = global->declaration.name;
            const xr_value *values = xr_lower_expression(lowering, global->initializer);
            memcpy(lowering->slots.items + global->slot, values,
                   global->declaration.type->size * sizeof *values);
        }
    }
    unit->caller = caller;
}
