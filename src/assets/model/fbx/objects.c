/* Finding things in an FBX document: records, objects, their properties and what is connected to them.
 *
 * Objects are shared, so one long list may be searched many times. So each search counts against the model's
 * allowance (xr_model_spend). */
#include <string.h>

#include "assets/model/fbx/fbx.h"

/* What an array's number counts for. It is decoded to a double, but is soon freed, or kept as a float. */
enum { BYTES_PER_NUMBER = 4 };

bool xr_fbx_equals(xr_fbx_text text, const char *string)
{
    return text.size == strlen(string) && memcmp(text.bytes, string, text.size) == 0;
}

bool xr_fbx_is(const xr_fbx_object *object, const char *class_name, const char *subclass_or_null)
{
    return xr_fbx_equals(object->record->name, class_name) &&
           (!subclass_or_null || xr_fbx_equals(object->subclass, subclass_or_null));
}

xr_fbx_text xr_fbx_text_at(const xr_fbx_record *record, size_t index)
{
    return record && index < record->value_count && record->values[index].kind == XR_FBX_TEXT
               ? (xr_fbx_text){record->values[index].start, record->values[index].size}
               : (xr_fbx_text){"", 0};
}

double xr_fbx_number_at(const xr_fbx_record *record, size_t index, double fallback)
{
    if (!record || index >= record->value_count) {
        return fallback;
    }
    const xr_fbx_value *value = &record->values[index];
    return value->kind == XR_FBX_INTEGER                         ? (double)value->integer
           : value->kind == XR_FBX_REAL && isfinite(value->real) ? value->real
                                                                 : fallback;
}

/* From `first` on, the record with that name; or, for properties, the one whose first value is the name. */
static const xr_fbx_record *search(const xr_fbx *fbx, const xr_fbx_record *first, const char *name,
                                   bool by_value)
{
    const xr_fbx_record *found = first;
    uint64_t steps = 0;
    while (found && !xr_fbx_equals(by_value ? xr_fbx_text_at(found, 0) : found->name, name)) {
        found = found->next;
        steps++;
    }
    if (first) {
        xr_fbx_spend(fbx, first, steps);
    }
    return found;
}

const xr_fbx_record *xr_fbx_child(const xr_fbx *fbx, const xr_fbx_record *record, const char *name)
{
    return record ? search(fbx, record->first_child, name, false) : NULL;
}

/* A binary file has "Name" 0 1 "Class", and a text file "Class::Name". */
const char *xr_fbx_name(const xr_fbx *fbx, const xr_fbx_object *object)
{
    const xr_fbx_text text = xr_fbx_text_at(object->record, 1);
    const char *name = xr_string_slice(fbx->task, text.bytes, text.size);
    const char *separator = fbx->source->binary ? NULL : strstr(name, "::");
    return separator ? separator + 2 : name;
}

const xr_fbx_record *xr_fbx_property(const xr_fbx *fbx, const xr_fbx_object *object, const char *name)
{
    const xr_fbx_record *own = search(fbx, object->properties, name, true);
    return own ? own : search(fbx, object->default_properties, name, true);
}

double xr_fbx_number(const xr_fbx *fbx, const xr_fbx_object *object, const char *name, double fallback)
{
    return xr_fbx_number_at(xr_fbx_property(fbx, object, name), XR_FBX_PROPERTY_VALUE, fallback);
}

xr_vec3 xr_fbx_vector(const xr_fbx *fbx, const xr_fbx_object *object, const char *name, double fallback)
{
    const xr_fbx_record *property = xr_fbx_property(fbx, object, name);
    return (xr_vec3){xr_fbx_number_at(property, XR_FBX_PROPERTY_VALUE, fallback),
                     xr_fbx_number_at(property, XR_FBX_PROPERTY_VALUE + 1, fallback),
                     xr_fbx_number_at(property, XR_FBX_PROPERTY_VALUE + 2, fallback)};
}

xr_fbx_objects xr_fbx_sources(const xr_fbx *fbx, const xr_fbx_object *object, const char *class_name,
                              const char *subclass_or_null)
{
    xr_fbx_objects found = {0};
    xr_fbx_spend(fbx, object->record, sizeof(uint64_t) * (uint64_t)object->sources.count);
    for (size_t i = 0; i < object->sources.count; i++) {
        if (xr_fbx_is(object->sources.items[i].object, class_name, subclass_or_null)) {
            XR_PUSH(fbx->scratch, found, object->sources.items[i].object);
        }
    }
    return found;
}

xr_fbx_object *xr_fbx_source(const xr_fbx *fbx, const xr_fbx_object *object, const char *class_name,
                             const char *subclass_or_null)
{
    for (size_t i = 0; i < object->sources.count; i++) {
        xr_fbx_spend(fbx, object->record, sizeof(uint64_t));
        if (xr_fbx_is(object->sources.items[i].object, class_name, subclass_or_null)) {
            return object->sources.items[i].object;
        }
    }
    return NULL;
}

/* Arrays. */

/* Some writers give the numbers as the record's own values. */
xr_fbx_array xr_fbx_numbers(const xr_fbx *fbx, xr_task *owner, const xr_fbx_record *record, const char *name)
{
    const xr_fbx_record *child = xr_fbx_child(fbx, record, name);
    const size_t value_count = child ? child->value_count : 0;
    const bool is_array = value_count > 0 && child->values->kind == XR_FBX_ARRAY;
    const size_t count = is_array ? child->values->size : value_count;
    xr_fbx_spend(fbx, child ? child : record, BYTES_PER_NUMBER * (uint64_t)count + sizeof(xr_fbx_array));
    double *numbers = XR_NEW_ARRAY(owner, double, count);
    if (is_array) {
        (fbx->source->binary ? xr_fbx_decode_binary : xr_fbx_decode_text)(fbx, child->values, numbers);
    }
    for (size_t i = 0; !is_array && i < count; i++) {
        numbers[i] = xr_fbx_number_at(child, i, 0);
    }
    return (xr_fbx_array){numbers, count, name, xr_fbx_place(fbx, child ? child : record)};
}

void xr_fbx_need(const xr_fbx *fbx, xr_fbx_array array, size_t count)
{
    if (array.count < count) {
        xr_fail(fbx->task, array.place, "bad-fbx", "the array '%s' has %zu numbers, but needs %zu",
                array.name, array.count, count);
    }
}

/* Objects and their connections. */

static const xr_fbx_record *first_in(const xr_fbx *fbx, const xr_fbx_record *record, const char *list)
{
    const xr_fbx_record *found = xr_fbx_child(fbx, record, list);
    return found ? found->first_child : NULL;
}

/* An object lists only the properties that differ from its class's template. This maps each class's name to
 * the first of those default properties. */
static xr_map read_classes(const xr_fbx *fbx)
{
    xr_map classes = {0};
    for (const xr_fbx_record *type = first_in(fbx, &fbx->top, "Definitions"); type; type = type->next) {
        const xr_fbx_text name = xr_fbx_text_at(type, 0);
        const xr_fbx_record *defaults =
            first_in(fbx, xr_fbx_child(fbx, type, "PropertyTemplate"), "Properties70");
        xr_map_put(fbx->scratch, &classes, name.bytes, name.size, (void *)defaults);
    }
    return classes;
}

static const int64_t *id_at(const xr_fbx_record *record, size_t index)
{
    return index < record->value_count && record->values[index].kind == XR_FBX_INTEGER
               ? &record->values[index].integer
               : NULL;
}

/* Each record is named for its class, and has an id, a name and a subclass. Of two with one id, the first
 * counts. */
static xr_map read_objects(xr_fbx *fbx)
{
    xr_task *scratch = fbx->scratch;
    const xr_map classes = read_classes(fbx);
    xr_map by_id = {0};
    for (const xr_fbx_record *record = first_in(fbx, &fbx->top, "Objects"); record; record = record->next) {
        const int64_t *id = id_at(record, 0);
        if (!id || xr_map_get(&by_id, id, sizeof *id)) {
            continue;
        }
        xr_fbx_spend(fbx, record, 2 * sizeof(xr_fbx_object));
        xr_fbx_object *object = XR_NEW(scratch, xr_fbx_object);
        *object = (xr_fbx_object){.record = record,
                                  .subclass = xr_fbx_text_at(record, 2),
                                  .properties = first_in(fbx, record, "Properties70"),
                                  .default_properties =
                                      xr_map_get(&classes, record->name.bytes, record->name.size)};
        xr_map_put(scratch, &by_id, id, sizeof *id, object);
        XR_PUSH(scratch, fbx->objects, object);
    }
    return by_id;
}

/* The root has the id 0. NULL if there is no such object, as is common where an exporter left one out. */
static xr_fbx_object *object_at(xr_fbx *fbx, const xr_map *by_id, const xr_fbx_record *record, size_t index)
{
    const int64_t *id = id_at(record, index);
    return !id ? NULL : *id == 0 ? &fbx->root : xr_map_get(by_id, id, sizeof *id);
}

/* C: "OO", source, destination   or   C: "OP", source, destination, "property"
 *
 * The first joins an object to another as a whole, and the second to one of its properties. */
static void connect(xr_fbx *fbx, const xr_map *by_id, const xr_fbx_record *record)
{
    const xr_fbx_text kind = xr_fbx_text_at(record, 0);
    xr_fbx_object *source = object_at(fbx, by_id, record, 1);
    xr_fbx_object *destination = object_at(fbx, by_id, record, 2);
    const bool to_property = xr_fbx_equals(kind, "OP");
    if (!source || !destination || !(to_property || xr_fbx_equals(kind, "OO"))) {
        return;
    }
    /* Between two models, only the first tie to a parent counts. */
    if (xr_fbx_is(source, "Model", NULL) &&
        (destination == &fbx->root || xr_fbx_is(destination, "Model", NULL))) {
        if (to_property || source->parent) {
            return;
        }
        source->parent = destination;
    }
    const xr_fbx_text property = xr_fbx_text_at(record, 3);
    XR_PUSH(fbx->scratch, destination->sources, (xr_fbx_connection){source, property});
    if (to_property && !source->driven.object) {
        source->driven = (xr_fbx_connection){destination, property};
    }
}

void xr_fbx_connect_objects(xr_fbx *fbx)
{
    const xr_fbx_record *top = &fbx->top;
    fbx->root.record = fbx->settings.record = top;
    fbx->settings.properties = first_in(fbx, xr_fbx_child(fbx, top, "GlobalSettings"), "Properties70");
    const xr_map by_id = read_objects(fbx);
    for (const xr_fbx_record *record = first_in(fbx, top, "Connections"); record; record = record->next) {
        connect(fbx, &by_id, record);
    }
    /* A model that is connected to no parent counts as a top node. */
    for (size_t i = 0; i < fbx->objects.count; i++) {
        xr_fbx_object *object = fbx->objects.items[i];
        if (xr_fbx_is(object, "Model", NULL) && !object->parent) {
            object->parent = &fbx->root;
            XR_PUSH(fbx->scratch, fbx->root.sources, (xr_fbx_connection){object, {"", 0}});
        }
    }
}
