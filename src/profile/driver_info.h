/* Vulkan has no query for a driver's choices, so the reference states its own in driverInfo. A profile read off the
 * reference, as in a capture, then renders the same bytes. */
#pragma once
#include <vrsref/profile.h>

#define VRS_DRIVER_NAME "vrsref" /* VkPhysicalDeviceDriverProperties::driverName */

void vrs_write_driver_info(const VrsRateChoices *choices, char info[VK_MAX_DRIVER_INFO_SIZE]);
void vrs_read_driver_info(const char *info, VrsRateChoices *choices);
