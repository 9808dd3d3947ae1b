/* VK_EXT_descriptor_buffer. A set's bindings lie end to end in the order of their numbers. */
#include "driver/descriptor/descriptor.h"
#include "driver/instance/limits.h"

/* All zero is a null descriptor. */
typedef struct Encoded {
    VkDeviceAddress address;
    VkDeviceSize range;
    uint32_t texture, sampler; /* numbers */
    uint64_t unused;
} Encoded;
_Static_assert(sizeof(Encoded) == VRS_DESCRIPTOR_BYTES, "the size that the properties give");

static bool is_inline(const VrsSetBinding *binding) {
    return binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
}

static VkDeviceSize binding_bytes(const VrsSetBinding *binding) {
    return is_inline(binding) ? vrs_round_up(binding->count, sizeof(Encoded)) : binding->count * sizeof(Encoded);
}

void vkGetDescriptorSetLayoutBindingOffsetEXT(VkDevice device, VkDescriptorSetLayout layout, uint32_t number,
                                              VkDeviceSize *offset) {
    *offset = 0;
    for (uint32_t i = 0; i < layout->binding_count && layout->bindings[i].number != number; i++)
        *offset += binding_bytes(&layout->bindings[i]);
}

void vkGetDescriptorSetLayoutSizeEXT(VkDevice device, VkDescriptorSetLayout layout, VkDeviceSize *size) {
    *size = 0;
    for (uint32_t i = 0; i < layout->binding_count; i++)
        *size += binding_bytes(&layout->bindings[i]);
}

static uint32_t number_sampler(VkDevice device, VkSampler sampler) {
    if (sampler && !sampler->number)
        sampler->number = vrs_number_take(&device->samplers, &sampler->state);
    return sampler ? sampler->number : 0;
}

static uint32_t number_view(VkDevice device, VkImageView view) {
    if (view && !view->number)
        view->number = vrs_number_take(&device->textures, &view->texture);
    return view ? view->number : 0;
}

/* False if something that it names got no number. */
static bool encode(VkDevice device, const VkDescriptorGetInfoEXT *info, Encoded *out) {
    /* Members of the union that have the same type are the same. */
    const VkDescriptorAddressInfoEXT *buffer = info->data.pUniformBuffer;
    const VkDescriptorImageInfo *image = info->data.pSampledImage;
    if (!image)
        return true;
    if (info->type == VK_DESCRIPTOR_TYPE_SAMPLER)
        return (out->sampler = number_sampler(device, *info->data.pSampler)) || !*info->data.pSampler;
    switch (vrs_descriptor_class(info->type)) {
    case VRS_DESCRIPTOR_BUFFER: *out = (Encoded){buffer->address, buffer->range}; return true;
    case VRS_DESCRIPTOR_TEXEL_BUFFER: return !buffer->address || (out->texture = vrs_texel_view_number(device, buffer));
    case VRS_DESCRIPTOR_IMAGE:
        if (info->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER &&
            !(out->sampler = number_sampler(device, image->sampler)) && image->sampler)
            return false;
        return (out->texture = number_view(device, image->imageView)) || !image->imageView;
    default: return false;
    }
}

/* It cannot return an error, so it loses the device rather than let a wrong picture pass. */
void vkGetDescriptorEXT(VkDevice device, const VkDescriptorGetInfoEXT *info, size_t size, void *out) {
    Encoded encoded = {0};
    pthread_mutex_lock(&device->lock);
    const bool is_encoded = encode(device, info, &encoded);
    pthread_mutex_unlock(&device->lock);
    if (!is_encoded)
        vrs_device_lose(device, "vkGetDescriptorEXT: out of memory, or the type, format or address is not valid");
    memcpy(out, &encoded, VRS_MIN(size, sizeof encoded));
}

/* An inline uniform block has one index, whatever its size. */
typedef struct InlineBlock {
    uint32_t index, size;
    VkDeviceSize offset, end;
} InlineBlock;

typedef struct Source {
    VrsDescriptorSource source;
    VkDevice device;
    VrsAddressRange set; /* up to the end of the buffer */
    uint32_t block_count;
    InlineBlock blocks[];
} Source;

static VrsDescriptor decode(VkDevice device, const VrsBindings *bindings, const Encoded *encoded) {
    VrsAddressRange bytes = {0};
    if (encoded->address)
        bytes = vrs_addresses_find(bindings->addresses, bindings->address_count, encoded->address);
    return (VrsDescriptor){bytes.data, VRS_MIN(encoded->range, bytes.size),
                           vrs_numbered(&device->textures, encoded->texture),
                           vrs_numbered(&device->samplers, encoded->sampler)};
}

static VrsDescriptor read_descriptor(const VrsDescriptorSource *base, const VrsBindings *bindings, uint32_t index) {
    const Source *source = (const Source *)base;
    const VrsAddressRange *set = &source->set;
    VkDeviceSize offset = index * sizeof(Encoded);
    for (const InlineBlock *block = source->blocks; block < source->blocks + source->block_count; block++) {
        if (block->index == index && block->offset < set->size)
            return (VrsDescriptor){set->data + block->offset, VRS_MIN(block->size, set->size - block->offset)};
        if (block->index < index)
            offset = block->end + (index - block->index - 1) * sizeof(Encoded);
    }
    Encoded encoded = {0};
    if (vrs_range_fits(offset, sizeof encoded, set->size))
        memcpy(&encoded, set->data + offset, sizeof encoded);
    return decode(source->device, bindings, &encoded);
}

const VrsDescriptorSource *vrs_descriptor_buffer_source(VkDevice device, VrsArena *arena, VkDescriptorSetLayout layout,
                                                        VkDeviceAddress address) {
    const VrsSetBinding *end = layout->bindings + layout->binding_count;
    uint32_t block_count = 0;
    for (const VrsSetBinding *binding = layout->bindings; binding < end; binding++)
        block_count += is_inline(binding);
    Source *source = vrs_arena_alloc(arena, 1, sizeof *source + block_count * sizeof *source->blocks);
    if (!source)
        return NULL;
    pthread_mutex_lock(&device->lock);
    *source = (Source){
        {read_descriptor}, device, vrs_addresses_find(device->addresses.ranges, device->addresses.count, address)};
    pthread_mutex_unlock(&device->lock);
    VkDeviceSize offset = 0;
    for (const VrsSetBinding *binding = layout->bindings; binding < end; offset += binding_bytes(binding++))
        if (is_inline(binding))
            source->blocks[source->block_count++] =
                (InlineBlock){binding->first, binding->count, offset, offset + binding_bytes(binding)};
    return &source->source;
}
