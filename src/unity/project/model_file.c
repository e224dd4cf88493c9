#include "unity/project/reader.h"
xr_unity_file *xr_unity_model_file(xr_unity_reader *reader, xr_unity_project *project, const char *path,
                                   xr_place wanted_at)
{
    (void)project;
    xr_fail(&reader->task, wanted_at, XR_MISSING_ASSET, "the model '%s' cannot be read", path);
}
