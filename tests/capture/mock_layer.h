/* A layer beneath the capture layer, whose device functions are the test's own. They stand in for a driver that has
 * what the reference lacks. The test links it, and the loader then finds it loaded. */
#pragma once
#include "layer/layer.h"

#define MOCK_EXPORT __attribute__((visibility("default")))

/* To be called before the device is made. */
MOCK_EXPORT void mock_functions(const VrsHook *hooks);

MOCK_EXPORT PFN_vkVoidFunction mock_function_beneath(const char *name);
#define BENEATH(name) ((PFN_vk##name)mock_function_beneath("vk" #name))
