/* What is to be shrunk, and how. */
#pragma once
#include <vrsref/play.h>

typedef struct VrsShrinkOptions {
    const char *input, *output;
    const char *pass; /* its number or label; NULL for the first */
    VkOffset3D pixel; /* z is the layer */
    bool strips;
    VrsPlayerOptions player; /* the profile to judge by; with `use_gpu`, the device on which each cut is checked */
    void (*progress)(void *user, const char *stage, uint32_t checks);
    void *user;
} VrsShrinkOptions;
