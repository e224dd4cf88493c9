/* Gives globals their values as a stage begins: uniforms from the program's bindings, and statics from their
 * initializers. */
#include "hlsl/lower/lower.h"

/* A struct is a uniform for each member, named as in "lights[1].color". With no `values` to fill in, this
 * only records those names. */
static void read_uniform(xr_lowering *lowering, const char *name, const xr_type *type, xr_value *values)
{
    xr_builder *builder = lowering->builder;
    xr_task *task = lowering->unit->task;
    xr_hlsl_spend(lowering->unit, lowering->token, strlen(name));
    const xr_type *element = xr_type_innermost(type);
    if (type->kind == XR_TYPE_STRUCT) {
        for (size_t i = 0; i < type->members.count; i++) {
            const xr_declaration *member = &type->members.items[i];
            read_uniform(lowering, xr_format(task, "%s.%s", name, member->name->name->text), member->type,
                         values ? values + member->offset : NULL);
        }
    } else if (type->kind == XR_TYPE_ARRAY && !xr_type_is_numeric(element)) {
        for (size_t i = 0; i < type->length; i++) {
            read_uniform(lowering, xr_format(task, "%s[%zu]", name, i), type->element,
                         values ? values + i * type->element->size : NULL);
        }
    } else if (!values) {
        XR_PUSH(task, builder->program.declared_names, name);
    } else if (xr_type_is_numeric(element)) {
        const uint32_t slot = xr_declare_numbers(builder, name, element->rows, element->columns,
                                                 type->size / element->size, builder->place);
        /* Every uniform is set as floats, so an int or a bool is converted in the shader. */
        for (uint32_t i = 0; i < type->size; i++) {
            values[i] =
                xr_lower_cast(builder, xr_uniform(builder, slot, i), XR_SCALAR_FLOAT, element->scalar);
        }
    } else if (type->size) {
        /* A texture or a sampler is only named here. It is declared to the program if something reads it. */
        XR_PUSH(task, lowering->resources, (xr_resource){name, builder->place});
        *values = xr_constant_bits(builder, (uint32_t)lowering->resources.count);
    }
}

xr_value *xr_lower_uniform(xr_lowering *lowering, const xr_declaration *declaration)
{
    xr_value *values = xr_lower_allocate(lowering, declaration->type->size);
    lowering->builder->place = xr_hlsl_blame(lowering->unit, declaration->name);
    read_uniform(lowering, declaration->name->name->text, declaration->type, values);
    return values;
}

void xr_lower_uniform_names(xr_lowering *lowering)
{
    for (size_t i = 0; i < lowering->unit->globals.count; i++) {
        const xr_variable *global = lowering->unit->globals.items[i];
        lowering->token = global->declaration.name;
        if (global->storage == XR_STORAGE_UNIFORM && !lowering->token->origin->built_in) {
            read_uniform(lowering, lowering->token->name->text, global->declaration.type, NULL);
        }
    }
}

/* Gives slots to the globals that this stage reaches: either those that something writes, or the others. A
 * shader may assign to a uniform, which changes only its own copy. */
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
    lowering->active = XR_TRUE;
    lowering->slots.count = 0;

    /* No call leads to a global's declaration, so a built-in one is blamed on the line that included it. */
    xr_place caller = unit->caller;
    unit->caller = XR_NOWHERE;
    /* Those that are never written come first, so that branches and loops need not save them. */
    add_globals(lowering, false);
    lowering->discard_slot = lowering->slots.count;
    XR_PUSH(unit->task, lowering->slots, XR_ZERO);
    add_globals(lowering, true);
    lowering->first_local_slot = lowering->slots.count;

    /* Statics start as zero, and their initializers run in the order of the text. */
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
