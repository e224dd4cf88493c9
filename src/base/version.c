#include <xrast/base.h>

const char *xrast_version(void)
{
    return XRAST_VERSION;
}
