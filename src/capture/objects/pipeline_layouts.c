#include "capture/objects/pipeline_layouts.h"

#include "capture/objects/descriptors.h"

static VkDescriptorSetLayout empty_set_layout(VrsLayerDevice *device, VrsTracked *holder) {
    const VrsStructType *type = &vrs_type_VkDescriptorSetLayoutCreateInfo;
    VrsTracked *empty = vrs_make_up(holder, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, sizeof(VrsSetShape));
    vrs_describe(device, empty, type, type->defaults);
    return (VkDescriptorSetLayout)(uintptr_t)empty;
}

void vrs_describe_pipeline_layout(VrsLayerDevice *device, VrsTracked *layout, const VkPipelineLayoutCreateInfo *info) {
    VkPipelineLayoutCreateInfo *copy = vrs_describe(device, layout, &vrs_type_VkPipelineLayoutCreateInfo, info);
    if (!copy)
        return;
    copy->flags = 0;
    VkDescriptorSetLayout *sets = (VkDescriptorSetLayout *)copy->pSetLayouts;
    for (uint32_t i = 0; i < copy->setLayoutCount; i++)
        if (!sets[i] && !(sets[i] = empty_set_layout(device, layout))) {
            layout->problem = VRS_OUT_OF_MEMORY;
            layout->info = NULL;
        }
}

static int64_t binding_count(const VkPipelineLayoutCreateInfo *layout, uint32_t set) {
    if (set >= layout->setLayoutCount)
        return -1;
    return ((const VrsSetShape *)VRS_TRACKED(layout->pSetLayouts[set])->detail)->binding_count;
}

static bool covers(const VkPipelineLayoutCreateInfo *layout, const VkPipelineLayoutCreateInfo *other) {
    for (uint32_t set = 0; set < other->setLayoutCount; set++)
        if (binding_count(layout, set) < binding_count(other, set))
            return false;
    return layout->pushConstantRangeCount >= other->pushConstantRangeCount;
}

/* Where two have bindings in one set, Vulkan has them identical. */
bool vrs_join_layouts(VrsTracked *holder, VkPipelineLayout *layout, VkPipelineLayout other) {
    if (!other || (*layout && VRS_TRACKED(*layout)->problem))
        return true;
    const VkPipelineLayoutCreateInfo *a = *layout ? VRS_TRACKED(*layout)->info : NULL, *b = VRS_TRACKED(other)->info;
    if (a && b && covers(a, b))
        return true;
    if (!a || !b || covers(b, a)) {
        *layout = other;
        return true;
    }
    VrsTracked *joined = vrs_make_up(holder, VK_OBJECT_TYPE_PIPELINE_LAYOUT, sizeof *a);
    const uint32_t count = VRS_MAX(a->setLayoutCount, b->setLayoutCount);
    VkDescriptorSetLayout *sets = joined ? vrs_arena_alloc(&joined->arena, count, sizeof *sets) : NULL;
    if (!sets)
        return false;
    for (uint32_t set = 0; set < count; set++)
        sets[set] = (binding_count(a, set) < binding_count(b, set) ? b : a)->pSetLayouts[set];
    VkPipelineLayoutCreateInfo *info = joined->info = joined->detail;
    joined->info_type = &vrs_type_VkPipelineLayoutCreateInfo;
    *info = a->pushConstantRangeCount < b->pushConstantRangeCount ? *b : *a;
    info->setLayoutCount = count;
    info->pSetLayouts = sets;
    *layout = (VkPipelineLayout)(uintptr_t)joined;
    return true;
}

VrsTracked *vrs_set_layout_of(const VrsLayerDevice *device, VkPipelineLayout handle, uint32_t set) {
    const VrsTracked *layout = VRS_LOOK_UP(device, PIPELINE_LAYOUT, handle);
    const VkPipelineLayoutCreateInfo *info = layout ? layout->info : NULL;
    return info && set < info->setLayoutCount ? VRS_TRACKED(info->pSetLayouts[set]) : NULL;
}

static void finish_layout(VrsLayerDevice *device, VrsTracked *layout) {
    device->next.DestroyPipelineLayout(device->handle, (VkPipelineLayout)layout->handle, NULL);
}

/* A program may destroy a layout once it has recorded its commands, but the layer may yet record them again. So the
 * driver's object lasts as long as its description, and does without the program's allocator. */
static VkResult create_pipeline_layout(VkDevice handle, const VkPipelineLayoutCreateInfo *info,
                                       const VkAllocationCallbacks *allocator, VkPipelineLayout *layout) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreatePipelineLayout(handle, info, NULL, layout);
    if (result != VK_SUCCESS)
        return result;
    pthread_mutex_lock(&device->lock);
    VrsTracked *object = vrs_track(device, VK_OBJECT_TYPE_PIPELINE_LAYOUT, VRS_HANDLE_BITS(*layout), 0);
    vrs_describe_pipeline_layout(device, object, info);
    const bool is_tracked = VRS_LOOK_UP(device, PIPELINE_LAYOUT, *layout);
    if (object)
        object->finish = finish_layout;
    else /* a handle that is tracked already needs no second reference in the driver */
        device->next.DestroyPipelineLayout(handle, *layout, NULL);
    pthread_mutex_unlock(&device->lock);
    return is_tracked ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void destroy_pipeline_layout(VkDevice handle, VkPipelineLayout layout, const VkAllocationCallbacks *allocator) {
    vrs_forget(vrs_layer_device(handle), VK_OBJECT_TYPE_PIPELINE_LAYOUT, VRS_HANDLE_BITS(layout));
}

const VrsHook vrs_pipeline_layout_hooks[] = {
    VRS_HOOK(CreatePipelineLayout, create_pipeline_layout),
    VRS_HOOK(DestroyPipelineLayout, destroy_pipeline_layout),
    {0},
};
