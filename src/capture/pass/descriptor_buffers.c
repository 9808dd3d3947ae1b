/* Sets that lie in descriptor buffers. The layer reads them as the pass is submitted, and has the device copy the same
 * bytes just before the pass, to see that they were still the same. */
#include "capture/pass/builder.h"

#include <string.h>

static uint32_t elements_left(const VrsSetContents *set, const VrsBinding *binding) {
    const VkDeviceSize size = vrs_resource(set->buffer)->size, start = set->buffer_offset + binding->buffer_offset;
    return start < size && binding->count ? (uint32_t)VRS_MIN(binding->count, (size - start) / binding->stride) : 0;
}

bool vrs_make_up_set(VrsPassBuilder *builder, VrsBoundSet *bound) {
    VrsSetContents wanted = {bound->layout};
    if (bound->address && !(wanted.buffer = vrs_buffer_at(builder->device, bound->address, 1)))
        return vrs_fail(&builder->error, "the layer knows no buffer at the address of its descriptors");
    wanted.buffer_offset = wanted.buffer ? bound->address - vrs_resource(wanted.buffer)->address : 0;
    for (const VrsUse *use = builder->uses; use; use = use->next) {
        const VrsSetContents *set = use->object->type == VK_OBJECT_TYPE_DESCRIPTOR_SET ? use->object->detail : NULL;
        if (set && set->layout == wanted.layout && set->buffer == wanted.buffer &&
            set->buffer_offset == wanted.buffer_offset)
            return (bound->set = use->object);
    }
    const VrsSetShape *shape = bound->layout->detail;
    const VrsBinding *last = shape->binding_count ? &shape->bindings[shape->binding_count - 1] : NULL;
    if (wanted.buffer && last && last->flags & VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT)
        wanted.variable_count = elements_left(&wanted, last);
    if (!wanted.buffer)
        wanted.size = vrs_set_size(bound->layout, 0);
    bound->set = vrs_make_up(&builder->made_up, VK_OBJECT_TYPE_DESCRIPTOR_SET, sizeof wanted + wanted.size);
    if (bound->set)
        *(VrsSetContents *)bound->set->detail = wanted;
    return bound->set;
}

static const char *read_bytes(VrsPassBuilder *builder, const VrsSetContents *set, const VrsBinding *binding,
                              size_t size) {
    VrsForeseen *foreseen = vrs_arena_alloc(&builder->job->arena, 1, sizeof *foreseen + size);
    if (!foreseen || !size)
        return foreseen ? foreseen->bytes : NULL;
    *foreseen =
        (VrsForeseen){builder->pass->foreseen, set->buffer, set->buffer_offset + binding->buffer_offset, size,
                      .is_array = binding->count > 1 && binding->type != VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK};
    if (!vrs_foresee_bytes(builder->device, set->buffer, builder->job->serial, foreseen->offset, size,
                           foreseen->bytes)) {
        vrs_fail(&builder->error,
                 "the host cannot read its descriptor buffer, and no copy from the host has filled that");
        return NULL;
    }
    builder->pass->foreseen = foreseen;
    return foreseen->bytes;
}

static VrsDescriptor decode(const VrsLayerDevice *device, const VrsBinding *binding, const char *bytes,
                            uint32_t element, bool is_split) {
    if (!is_split)
        return vrs_decode_descriptor(device, binding, bytes + element * binding->stride);
    const size_t image = device->descriptor_sizes.of_type[VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE],
                 sampler = binding->stride - image;
    char joined[VRS_MAX_DESCRIPTOR_BYTES];
    memcpy(joined, bytes + element * image, image);
    memcpy(joined + image, bytes + binding->count * image + element * sampler, sampler);
    return vrs_decode_descriptor(device, binding, joined);
}

const void *vrs_read_binding(VrsPassBuilder *builder, const VrsSetContents *set, const VrsBinding *binding) {
    const uint32_t length = vrs_binding_length(set, binding);
    const bool is_split = binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER &&
                          builder->device->descriptor_sizes.are_split && binding->stride <= VRS_MAX_DESCRIPTOR_BYTES;
    if (elements_left(set, binding) < (is_split ? binding->count : length)) {
        vrs_fail(&builder->error, "binding %u reaches past the end of its descriptor buffer", binding->number);
        return NULL;
    }
    const char *bytes = read_bytes(builder, set, binding, length * binding->stride);
    if (!bytes || binding->type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
        return bytes;
    VrsDescriptor *descriptors = vrs_arena_alloc(&builder->arena, length, sizeof *descriptors);
    for (uint32_t i = 0; descriptors && i < length; i++)
        descriptors[i] = decode(builder->device, binding, bytes, i, is_split);
    if (descriptors && binding->count == 1 && length && !descriptors->written_at &&
        !vrs_add_note(builder,
                      "binding %u of a descriptor buffer is left out: it has nothing that vkGetDescriptorEXT gave",
                      binding->number))
        return NULL;
    return descriptors;
}
