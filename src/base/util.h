/* Small arithmetic that every folder uses. The macros evaluate their arguments more than once. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define VRS_COUNT(array) (sizeof(array) / sizeof *(array))
#define VRS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VRS_MAX(a, b) ((a) > (b) ? (a) : (b))
#define VRS_CLAMP(value, low, high) VRS_MIN(VRS_MAX(value, low), high)

static inline uint64_t vrs_divide_up(uint64_t value, uint64_t divisor) {
    return (value + divisor - 1) / divisor;
}

static inline uint64_t vrs_round_up(uint64_t value, uint64_t multiple) {
    return vrs_divide_up(value, multiple) * multiple;
}

/* Rounded down. `value` is not zero. */
static inline uint32_t vrs_log2(uint32_t value) {
    return 31 - (uint32_t)__builtin_clz(value);
}

static inline bool vrs_is_power_of_two(uint32_t value) {
    return __builtin_popcount(value) == 1;
}
