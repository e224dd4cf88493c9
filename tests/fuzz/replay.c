/* Runs the fuzz target that this program is named after on each of its saved inputs. */
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "fuzz/fuzz.h"
#include "support/suite.h"

const char suite_name[] = "saved fuzz inputs";

static glob_t inputs;

/* The buffer is exactly as long as the input, so that the sanitizer sees a read past its end. */
START_TEST(survives_input)
{
    const char *path = inputs.gl_pathv[_i];
    struct stat status;
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file && stat(path, &status) == 0, "cannot read %s", path);
    const size_t size = (size_t)status.st_size;
    uint8_t *bytes = malloc(size);
    ck_assert_uint_eq(fread(bytes, 1, size, file), size);
    fclose(file);

    /* After a crash, Check reports the last place that was marked. */
    _mark_point(path, 1);
    const int result = LLVMFuzzerTestOneInput(bytes, size);
    free(bytes);
    ck_assert_int_eq(result, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "tests/fuzz/inputs/%s/*",
             program_invocation_short_name + strlen("fuzz_"));
    if (glob(pattern, 0, NULL, &inputs) != 0) {
        fprintf(stderr, "no file matches %s\n", pattern);
        exit(EXIT_FAILURE);
    }
    tcase_add_loop_test(tests, survives_input, 0, (int)inputs.gl_pathc);
}
