/* What each test program is built on. */
#pragma once
#include <check.h>
#include <stdint.h>

/* Each test program defines this, and adds its tests to `tests`. */
void vrs_add_tests(TCase *tests);

/* Seeded random numbers (SplitMix64), the same on every machine. */
static inline uint32_t test_random(uint64_t *state) {
    uint64_t z = *state += 0x9e3779b97f4a7c15u;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9u;
    z = (z ^ z >> 27) * 0x94d049bb133111ebu;
    return (uint32_t)((z ^ z >> 31) >> 32);
}

static inline float test_random_between(uint64_t *state, float low, float high) {
    return low + (high - low) * (float)(test_random(state) >> 8) * 0x1p-24f;
}
