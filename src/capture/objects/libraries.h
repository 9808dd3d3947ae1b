/* Pipeline libraries. A scene has the whole pipeline that they were linked into. Needs the device's lock held. */
#pragma once
#include "capture/objects/tracked.h"
#include "pipeline/pipeline.h"

/* Leaves out of the chain and of the dynamic states what belongs to a subset that the info does not state. False when
 * memory runs out. */
bool vrs_keep_stated_subsets(VrsPipelineInfo *info, VrsArena *scratch);

/* Adds the description of a library, which has those subsets, to that of `pipeline`. False when memory runs out. */
bool vrs_link_description(VrsTracked *pipeline, VrsTracked *library, VkGraphicsPipelineLibraryFlagsEXT subsets);
