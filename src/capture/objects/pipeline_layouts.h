/* Pipeline layouts as a scene has them: whole, and with an empty set layout where a program left one out. Everything
 * here needs the device's lock held. */
#pragma once
#include "capture/objects/tracked.h"

/* Accepts NULL for `layout`. */
void vrs_describe_pipeline_layout(VrsLayerDevice *device, VrsTracked *layout, const VkPipelineLayoutCreateInfo *info);

/* Makes `*layout` one that also has the sets of `other`, which `holder` then keeps if it is new. Both are pointers
 * to descriptions, or null. False when memory runs out. */
bool vrs_join_layouts(VrsTracked *holder, VkPipelineLayout *layout, VkPipelineLayout other);

/* Of one of its sets. NULL if there is no description. */
VrsTracked *vrs_set_layout_of(const VrsLayerDevice *device, VkPipelineLayout handle, uint32_t set);
