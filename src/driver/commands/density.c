#include "driver/commands/density.h"

typedef struct VrsDeferredRead {
    struct VrsDeferredRead *next;
    const VrsDensityRead *read;
} VrsDeferredRead;

static float swizzle(const VkClearColorValue *texel, VkComponentSwizzle source, int component) {
    if (source >= VK_COMPONENT_SWIZZLE_R && source <= VK_COMPONENT_SWIZZLE_A)
        return texel->float32[source - VK_COMPONENT_SWIZZLE_R];
    return source == VK_COMPONENT_SWIZZLE_IDENTITY ? texel->float32[component] : source == VK_COMPONENT_SWIZZLE_ONE;
}

static void read_map(const VrsDensityRead *read) {
    const VrsSurface *surface = &read->view->color;
    const VrsFormat *format = vrs_format(surface->format);
    float(*density)[2] = read->texels;
    uint64_t host_modes = vrs_float_modes_enter();
    for (uint32_t layer = 0; layer < surface->layers; layer++)
        for (uint32_t y = 0; y < surface->height; y++)
            for (uint32_t x = 0; x < surface->width; x++, density++) {
                VkClearColorValue texel;
                vrs_format_decode_one(format, vrs_surface_texel(surface, x, y, layer, 0), &texel);
                (*density)[0] = swizzle(&texel, read->view->components.r, 0);
                (*density)[1] = swizzle(&texel, read->view->components.g, 1);
            }
    vrs_float_modes_leave(host_modes);
}

static void read_on_queue(VrsExecutor *executor, const void *arguments) {
    read_map(*(VrsDensityRead *const *)arguments);
}

static void defer(VkCommandBuffer commands, const VrsDensityRead *read) {
    VrsDeferredRead *deferred = vrs_command_alloc(commands, 1, sizeof *deferred);
    if (!deferred)
        return;
    *deferred = (VrsDeferredRead){commands->recording.deferred_reads, read};
    commands->recording.deferred_reads = deferred;
}

VrsDensityRead *vrs_density_begin(VkCommandBuffer commands, VkImageView view, VkExtent2D framebuffer) {
    const VrsSurface *surface = &view->color;
    VrsDensityRead *read = vrs_command_alloc(commands, 1, sizeof *read);
    void *texels =
        vrs_command_alloc(commands, (size_t)surface->width * surface->height * surface->layers, sizeof *read->texels);
    if (!read || !texels)
        return NULL;
    *read = (VrsDensityRead){view, texels, {texels, surface->width, surface->height, surface->layers, framebuffer}};
    if (view->flags & VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DYNAMIC_BIT_EXT)
        VRS_RECORD(commands, read_on_queue, VrsDensityRead *, read);
    else if (view->flags & VK_IMAGE_VIEW_CREATE_FRAGMENT_DENSITY_MAP_DEFERRED_BIT_EXT)
        defer(commands, read);
    else
        read_map(read);
    return read;
}

void vrs_density_end(VkCommandBuffer commands, VrsDensityRead *read, const void *chain) {
    const VkSubpassFragmentDensityMapOffsetEndInfoQCOM *info =
        vrs_find_struct(chain, VRS_TYPE(SUBPASS_FRAGMENT_DENSITY_MAP_OFFSET_END_INFO_QCOM));
    if (!info || !info->fragmentDensityOffsetCount)
        return;
    if (!commands->device->features.density_offset.fragmentDensityMapOffset)
        vrs_command_refuse(commands, "density map offsets need the feature fragmentDensityMapOffset (VUID 06503)");
    VkOffset2D *offsets = vrs_command_alloc(commands, info->fragmentDensityOffsetCount, sizeof *offsets);
    if (!offsets)
        return;
    read->map.offset_count = info->fragmentDensityOffsetCount;
    read->map.offsets = memcpy(offsets, info->pFragmentDensityOffsets, read->map.offset_count * sizeof *offsets);
}

void vrs_density_inherit_deferred(VkCommandBuffer primary, VkCommandBuffer secondary) {
    for (const VrsDeferredRead *deferred = secondary->recording.deferred_reads; deferred; deferred = deferred->next)
        defer(primary, deferred->read);
}

void vrs_density_read_deferred(VkCommandBuffer primary) {
    for (const VrsDeferredRead *deferred = primary->recording.deferred_reads; deferred; deferred = deferred->next)
        read_map(deferred->read);
}
