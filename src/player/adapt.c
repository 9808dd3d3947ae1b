/* What the player changes in a scene's structs before the device sees them. */
#include "player/player.h"

static void unchain(const void *parent, VkStructureType type) {
    for (VkBaseOutStructure *link = (VkBaseOutStructure *)parent; link; link = link->pNext)
        if (link->pNext && link->pNext->sType == type)
            link->pNext = link->pNext->pNext;
}

/* Without a forced rate, the rules have let through only what asks for nothing that the device lacks. */
static bool drops_rates(const VrsPlayer *player) {
    return vrs_forces_rate(player) ||
           !vrs_has_extension(&player->device.enabled, VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME);
}

static bool drops_density(const VrsPlayer *player) {
    return !player->device.enabled.density.fragmentDensityMap;
}

bool vrs_drops_command(const VrsPlayer *player, VrsCommandId id) {
    return vrs_command_sets_rate(id) && drops_rates(player);
}

static void drop_dynamic_rate(VkPipelineDynamicStateCreateInfo *dynamic) {
    VkDynamicState *states = (VkDynamicState *)dynamic->pDynamicStates;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < dynamic->dynamicStateCount; i++)
        if (states[i] != VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR)
            states[kept++] = states[i];
    dynamic->dynamicStateCount = kept;
}

static bool adapt_pipeline(const VrsPlayer *player, VrsArena *arena, VkGraphicsPipelineCreateInfo *info) {
    /* Other flags ask for libraries, derivatives or caches, none of which the player has. */
    info->flags &= (drops_rates(player) ? 0 : VK_PIPELINE_CREATE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR) |
                   (drops_density(player) ? 0 : VK_PIPELINE_CREATE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_BIT_EXT) |
                   VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT;
    if (info->renderPass) /* Vulkan once ignored the struct here; VUID-VkGraphicsPipelineCreateInfo-pNext-12427 */
        unchain(info, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    if (drops_rates(player) || !player->device.enabled.enums.fragmentShadingRateEnums)
        unchain(info, VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_ENUM_STATE_CREATE_INFO_NV);
    if (!drops_rates(player))
        return true;
    unchain(info, VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR);
    if (info->pDynamicState)
        drop_dynamic_rate((VkPipelineDynamicStateCreateInfo *)info->pDynamicState);
    if (player->forced_rate.width * player->forced_rate.height <= 1)
        return true;
    const VkPipelineFragmentShadingRateStateCreateInfoKHR forced = {
        VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR, info->pNext, player->forced_rate};
    return (info->pNext = vrs_arena_copy(arena, &forced, sizeof forced));
}

/* With the feature, any pipeline may be used in a pass that has a density for each layer. */
static bool allow_density_layers(const VrsPlayer *player, VrsArena *arena, VkGraphicsPipelineCreateInfo *info) {
    if (!player->device.enabled.layered_density)
        return true;
    const VkPipelineFragmentDensityMapLayeredCreateInfoVALVE layers = {
        VK_STRUCTURE_TYPE_PIPELINE_FRAGMENT_DENSITY_MAP_LAYERED_CREATE_INFO_VALVE, info->pNext,
        vrs_profile_rate_device(player->profile)->max_density_layers};
    const VkPipelineCreateFlags2CreateInfo flags = {
        VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO, vrs_arena_copy(arena, &layers, sizeof layers),
        info->flags | VK_PIPELINE_CREATE_2_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE};
    return flags.pNext && (info->pNext = vrs_arena_copy(arena, &flags, sizeof flags));
}

static void adapt_render_pass(const VrsPlayer *player, VkRenderPassCreateInfo2 *info) {
    if (!player->device.enabled.layered_density)
        info->flags &= ~VK_RENDER_PASS_CREATE_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE;
    if (drops_density(player))
        unchain(info, VK_STRUCTURE_TYPE_RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT);
    for (uint32_t i = 0; drops_rates(player) && i < info->subpassCount; i++)
        unchain(&info->pSubpasses[i], VK_STRUCTURE_TYPE_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
}

static void adapt_rendering(const VrsPlayer *player, VkRenderingInfo *info) {
    /* The other flags go, as a pass is played whole, from one command buffer. */
    info->flags &= player->device.enabled.layered_density ? VK_RENDERING_PER_LAYER_FRAGMENT_DENSITY_BIT_VALVE : 0;
    if (drops_density(player))
        unchain(info, VK_STRUCTURE_TYPE_RENDERING_FRAGMENT_DENSITY_MAP_ATTACHMENT_INFO_EXT);
    if (drops_rates(player))
        unchain(info, VK_STRUCTURE_TYPE_RENDERING_FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
}

static void adapt_view(const VrsPlayer *player, VkImageViewCreateInfo *info) {
    VkImageViewUsageCreateInfo *usage = VRS_FIND(info, IMAGE_VIEW_USAGE_CREATE_INFO);
    if (usage && !(usage->usage &= vrs_played_image_info(player, VRS_OBJECT(info->image)->image).usage &
                                   ~(VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT)))
        unchain(info, usage->sType);
    if (drops_density(player))
        info->flags = 0;
}

bool vrs_adapt_info(const VrsPlayer *player, VrsArena *arena, const VrsStructType *type, void *copy) {
    if (type == &vrs_type_VkGraphicsPipelineCreateInfo)
        return adapt_pipeline(player, arena, copy) && allow_density_layers(player, arena, copy);
    if (type == &vrs_type_VkComputePipelineCreateInfo)
        ((VkComputePipelineCreateInfo *)copy)->flags = 0;
    else if (type == &vrs_type_VkRenderPassCreateInfo2)
        adapt_render_pass(player, copy);
    else if (type == &vrs_type_VkRenderingInfo)
        adapt_rendering(player, copy);
    else if (type == &vrs_type_VkImageViewCreateInfo)
        adapt_view(player, copy);
    else if (type == &vrs_type_VkSamplerCreateInfo && drops_density(player))
        ((VkSamplerCreateInfo *)copy)->flags &=
            ~(VK_SAMPLER_CREATE_SUBSAMPLED_BIT_EXT | VK_SAMPLER_CREATE_SUBSAMPLED_COARSE_RECONSTRUCTION_BIT_EXT);
    return true;
}
