/* Descriptor update templates, which the layer turns into plain writes. */
#include "capture/objects/objects.h"
#include "capture/recording/recording.h"

#include <string.h>

typedef struct Template {
    VkPipelineBindPoint bind_point;
    uint32_t entry_count;
    VkDescriptorUpdateTemplateEntry entries[];
} Template;

typedef void WriteVisitor(void *context, const VkWriteDescriptorSet *write);

static void visit_element(const VkDescriptorUpdateTemplateEntry *entry, uint32_t element, const char *data,
                          WriteVisitor *visit, void *context) {
    const void *item = data + entry->offset + element * entry->stride;
    const VkWriteDescriptorSetInlineUniformBlock block = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK,
                                                          NULL, entry->descriptorCount, item};
    const VkWriteDescriptorSetAccelerationStructureKHR structure = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, NULL, 1, item};
    VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                  .dstBinding = entry->dstBinding,
                                  .dstArrayElement = entry->dstArrayElement + element,
                                  .descriptorCount = 1,
                                  .descriptorType = entry->descriptorType,
                                  .pImageInfo = item,
                                  .pBufferInfo = item,
                                  .pTexelBufferView = item};
    if (entry->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) {
        write.pNext = &block;
        write.descriptorCount = block.dataSize;
    } else if (entry->descriptorType == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR) {
        write.pNext = &structure;
    }
    visit(context, &write);
}

static void visit_writes(const Template *template, const void *data, WriteVisitor *visit, void *context) {
    for (uint32_t i = 0; i < template->entry_count; i++) {
        const VkDescriptorUpdateTemplateEntry *entry = &template->entries[i];
        const bool is_inline = entry->descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK;
        for (uint32_t element = 0; element < (is_inline ? 1 : entry->descriptorCount); element++)
            visit_element(entry, element, data, visit, context);
    }
}

static VkResult create_template(VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo *info,
                                const VkAllocationCallbacks *allocator, VkDescriptorUpdateTemplate *created) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    const VkResult result = device->next.CreateDescriptorUpdateTemplate(handle, info, allocator, created);
    if (result != VK_SUCCESS)
        return result;
    const size_t entries_size = info->descriptorUpdateEntryCount * sizeof *info->pDescriptorUpdateEntries;
    pthread_mutex_lock(&device->lock);
    const VrsTracked *object = vrs_track(device, VK_OBJECT_TYPE_DESCRIPTOR_UPDATE_TEMPLATE, VRS_HANDLE_BITS(*created),
                                         sizeof(Template) + entries_size);
    if (object) {
        Template *template = object->detail;
        *template = (Template){info->pipelineBindPoint, info->descriptorUpdateEntryCount};
        memcpy(template->entries, info->pDescriptorUpdateEntries, entries_size);
    }
    pthread_mutex_unlock(&device->lock);
    return VK_SUCCESS;
}

typedef struct SetUpdate {
    const VrsLayerDevice *device;
    VrsSetContents *set;
} SetUpdate;

static void write_to_set(void *context, const VkWriteDescriptorSet *write) {
    const SetUpdate *update = context;
    vrs_write_descriptors(update->device, update->set, write);
}

static void update_set(VkDevice handle, VkDescriptorSet set_handle, VkDescriptorUpdateTemplate template_handle,
                       const void *data) {
    VrsLayerDevice *device = vrs_layer_device(handle);
    device->next.UpdateDescriptorSetWithTemplate(handle, set_handle, template_handle, data);
    pthread_mutex_lock(&device->lock);
    VrsTracked *set = VRS_LOOK_UP(device, DESCRIPTOR_SET, set_handle);
    const VrsTracked *template = VRS_LOOK_UP(device, DESCRIPTOR_UPDATE_TEMPLATE, template_handle);
    if (set && template)
        visit_writes(template->detail, data, write_to_set, &(SetUpdate){device, set->detail});
    else if (set)
        set->problem = VRS_OUT_OF_MEMORY;
    pthread_mutex_unlock(&device->lock);
}

typedef struct Push {
    VrsRecording *recording;
    VrsCmdPushDescriptorSetKHR command;
} Push;

static void record_push(void *context, const VkWriteDescriptorSet *write) {
    Push *push = context;
    if (vrs_descriptor_class(write->descriptorType) == VRS_DESCRIPTOR_OTHER && !write->pNext)
        vrs_spoil(push->recording, "a template pushes a descriptor of a type that only one vendor has");
    push->command.pDescriptorWrites = write;
    vrs_record_call(push->recording, VRS_CALL_PUSH_DESCRIPTOR_SET_KHR, &push->command, sizeof push->command);
}

void vrs_record_template_push(VrsRecording *recording, VkDescriptorUpdateTemplate handle, VkPipelineLayout layout,
                              uint32_t set, const void *data) {
    if (!recording->is_on)
        return;
    pthread_mutex_lock(&recording->device->lock);
    const VrsTracked *object = VRS_LOOK_UP(recording->device, DESCRIPTOR_UPDATE_TEMPLATE, handle);
    pthread_mutex_unlock(&recording->device->lock);
    if (!object) {
        vrs_spoil(recording, VRS_OUT_OF_MEMORY);
        return;
    }
    const Template *template = object->detail;
    visit_writes(template, data, record_push, &(Push){recording, {template->bind_point, layout, set, 1}});
}

static void push_with_template(VkCommandBuffer commands, VkDescriptorUpdateTemplate template, VkPipelineLayout layout,
                               uint32_t set, const void *data) {
    VrsRecording *recording = vrs_recording(commands);
    recording->device->next.CmdPushDescriptorSetWithTemplateKHR(commands, template, layout, set, data);
    vrs_record_template_push(recording, template, layout, set, data);
}

VRS_DESTROY_HOOK(destroy_template, DescriptorUpdateTemplate, DESCRIPTOR_UPDATE_TEMPLATE)

const VrsHook vrs_template_hooks[] = {
    VRS_HOOK(CreateDescriptorUpdateTemplate, create_template),
    VRS_HOOK(DestroyDescriptorUpdateTemplate, destroy_template),
    VRS_HOOK(UpdateDescriptorSetWithTemplate, update_set),
    VRS_HOOK(CmdPushDescriptorSetWithTemplateKHR, push_with_template),
    {0},
};
