#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "fuzz/fuzz.h"
#include "support/reading.h"

static void check_value(const xr_json *value)
{
    if (value->offset >= value->source->size ||
        (value->type == XR_JSON_STRING && strlen(value->string) != value->count)) {
        abort();
    }
    for (size_t i = 0; value->type == XR_JSON_ARRAY && i < value->count; i++) {
        check_value(&value->items[i]);
    }
    for (size_t i = 0; value->type == XR_JSON_OBJECT && i < value->count; i++) {
        if (xr_json_get(value, xr_json_key_at(value, i)->string) != xr_json_value_at(value, i)) {
            abort();
        }
        check_value(xr_json_value_at(value, i));
    }
}

static void read_json(xr_task *task, const xr_source *source)
{
    check_value(xr_json_parse(task, source));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_file("input.json", data, size, read_json);
    return 0;
}
