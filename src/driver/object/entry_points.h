/* Declares every command with the type that the Vulkan headers give it. The symbols are hidden, so they never meet
 * the loader's functions of the same names. */
#pragma once
#include <vulkan/vulkan_core.h>

#define VRS_DECLARE_COMMAND(name) __attribute__((visibility("hidden"))) __typeof__(*(PFN_vk##name)0) vk##name;

#define CORE(level, name) VRS_DECLARE_COMMAND(name)
#define PROMOTED(level, name, suffix, extension) VRS_DECLARE_COMMAND(name)
#define EXTENDED(level, name, extension) VRS_DECLARE_COMMAND(name)
#define WINDOW(level, name, extension)
#define ALIAS(name, function, extension)
#define CORE_1_4(name)
#include "driver/object/entry_point_list.h"
#undef CORE
#undef PROMOTED
#undef EXTENDED
#undef WINDOW
#undef ALIAS
#undef CORE_1_4
