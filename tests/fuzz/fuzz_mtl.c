/* Reads any bytes as an MTL file. */
#include "assets/model/obj/obj.h"
#include "fuzz/fuzz.h"
#include "support/reading.h"

static void read_library(xr_task *task, const xr_source *source)
{
    xr_mtl_library library = {.reader =
                                  &(xr_model_reader){task, source, .paths = XR_NEW(task, xr_model_paths)}};
    xr_mtl_parse(&library, source);
    xr_mtl_material(&library, "a", XR_NOWHERE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_file("input.mtl", data, size, read_library);
    return 0;
}
