#include <vrsref/base.h>

const char *vrs_version(void) {
    return VRS_VERSION;
}
