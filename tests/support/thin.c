#include "support/thin.h"

#include <stdlib.h>

#include "support/random.h"

uint32_t thinning(void)
{
    const char *setting = getenv("XRAST_THIN");
    const long factor = setting ? strtol(setting, NULL, 10) : 1;
    return factor > 1 && factor <= INT32_MAX ? (uint32_t)factor : 1;
}

bool is_thinned_out(uint32_t case_number)
{
    return case_number != 0 && !one_in(&(dice){case_number}, thinning());
}
