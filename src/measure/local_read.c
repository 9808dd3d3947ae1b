#include "measure/local_read.h"

#include "base/chain.h"
#include "base/util.h"

static bool is_among(uint32_t value, const uint32_t *values, uint32_t count) {
    for (uint32_t i = 0; values && i < count; i++)
        if (values[i] == value)
            return true;
    return false;
}

/* Each added attachment gets its own number, as it would without a map, unless that is taken. */
static bool extend(VrsSceneCopy *copy, uint32_t *count, const uint32_t **map, const uint32_t *depth,
                   const uint32_t *stencil) {
    const uint32_t before = VRS_MIN(*count, copy->layout.color_location);
    *count = copy->layout.color_location + 1;
    if (!*map)
        return true;
    uint32_t *longer = VRS_COPY_ITEMS(copy, *map, before, *count);
    for (uint32_t i = before; longer && i < *count; i++)
        longer[i] =
            is_among(i, *map, before) || is_among(i, depth, 1) || is_among(i, stencil, 1) ? VK_ATTACHMENT_UNUSED : i;
    return (*map = longer);
}

static bool extend_locations(VrsSceneCopy *copy, VkRenderingAttachmentLocationInfo *info) {
    return extend(copy, &info->colorAttachmentCount, &info->pColorAttachmentLocations, NULL, NULL);
}

static bool extend_indices(VrsSceneCopy *copy, VkRenderingInputAttachmentIndexInfo *info) {
    return extend(copy, &info->colorAttachmentCount, &info->pColorAttachmentInputIndices,
                  info->pDepthInputAttachmentIndex, info->pStencilInputAttachmentIndex);
}

bool vrs_extend_pipeline_maps(VrsSceneCopy *copy, VkGraphicsPipelineCreateInfo *info) {
    VkRenderingAttachmentLocationInfo *locations = VRS_FIND(info, RENDERING_ATTACHMENT_LOCATION_INFO);
    VkRenderingInputAttachmentIndexInfo *indices = VRS_FIND(info, RENDERING_INPUT_ATTACHMENT_INDEX_INFO);
    return (!locations || extend_locations(copy, locations)) && (!indices || extend_indices(copy, indices));
}

bool vrs_extend_command_map(VrsSceneCopy *copy, VrsCommand *command) {
    if (command->id == VRS_CMD_SET_RENDERING_ATTACHMENT_LOCATIONS_KHR) {
        VrsCmdSetRenderingAttachmentLocationsKHR set = *(VrsCmdSetRenderingAttachmentLocationsKHR *)command->arguments;
        VkRenderingAttachmentLocationInfo info = *set.pLocationInfo;
        return extend_locations(copy, &info) && (set.pLocationInfo = VRS_COPY_ITEMS(copy, &info, 1, 1)) &&
               (command->arguments = VRS_COPY_ITEMS(copy, &set, 1, 1));
    }
    if (command->id == VRS_CMD_SET_RENDERING_INPUT_ATTACHMENT_INDICES_KHR) {
        VrsCmdSetRenderingInputAttachmentIndicesKHR set =
            *(VrsCmdSetRenderingInputAttachmentIndicesKHR *)command->arguments;
        VkRenderingInputAttachmentIndexInfo info = *set.pInputAttachmentIndexInfo;
        return extend_indices(copy, &info) && (set.pInputAttachmentIndexInfo = VRS_COPY_ITEMS(copy, &info, 1, 1)) &&
               (command->arguments = VRS_COPY_ITEMS(copy, &set, 1, 1));
    }
    return true;
}
