/* Unity's YAML. The last byte says where the text to read ends, since an object is only a part of its file.
 */
#include <stdlib.h>
#include <string.h>

#include "fuzz/fuzz.h"
#include "unity/project/yaml.h"

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

static void check_tree(const xr_yaml *node, size_t end)
{
    const bool is_scalar = node->kind == XR_YAML_SCALAR;
    if (node->place.offset > end || (is_scalar && (node->count > 0 || strlen(node->text) > 2 * end))) {
        abort();
    }
    for (size_t i = 0; i < node->count; i++) {
        if ((node->items[i].key != NULL) != (node->kind == XR_YAML_MAP)) {
            abort();
        }
        check_tree(&node->items[i], end);
    }
}

static void parse(xr_task *task, void *data)
{
    const input *given = data;
    const xr_source *source = xr_source_from_text(task, "input", (const char *)given->data, given->size - 1);
    const size_t dropped = given->data[given->size - 1] % 4;
    const size_t end = dropped > 0 && dropped < source->line_count
                           ? source->line_starts[source->line_count - dropped]
                           : source->size;
    const xr_yaml root = xr_yaml_parse(task, XR_NEW(task, xr_yaml_buffers), source, 0, end, "last");
    check_tree(&root, end);
    xr_yaml_integer(task, &root, "a.b", 0);
    xr_yaml_hex(task, &root, "c");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size > 0) {
        xr_task_run_once(NULL, parse, &(input){data, size});
    }
    return 0;
}
