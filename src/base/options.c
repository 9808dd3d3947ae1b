#include "base/options.h"

#include "base/error.h"
#include "base/util.h"

#include <string.h>

enum { MAX_OPTIONS_SIZE = 4096 };

bool vrs_take_options(void *options, size_t size, const void *given, VrsError *error) {
    memset(options, 0, size);
    if (!given)
        return true;
    const size_t given_size = *(const size_t *)given;
    if (given_size <= sizeof given_size || given_size > MAX_OPTIONS_SIZE)
        return vrs_fail(error, "the options' member \"size\" is %zu; set it to the size of their struct", given_size);
    for (size_t at = size; at < given_size; at++)
        if (((const uint8_t *)given)[at])
            return vrs_fail(error, "the options set a member that is newer than this version of vrsref");
    memcpy(options, given, VRS_MIN(given_size, size));
    return true;
}
