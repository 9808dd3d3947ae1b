/* The bytes of a pass: of its buffers and images before it, and of its attachments or stores after it. */
#include "capture/pass/builder.h"

#include <string.h>

/* Copies wait in host-visible memory until their submission has run. */
#define MAX_STAGING_GIB 4

/* A copy that later passes of the submission can share, while the image stays in a layout that allows no writes. */
typedef struct VrsImageCopy {
    struct VrsImageCopy *next;
    VkImageSubresourceLayers layers;
    VrsPendingData *data;
} VrsImageCopy;

typedef struct Visit {
    VrsPassBuilder *builder;
    VkCommandBuffer commands;
    bool has_failed, keeps_attachment;
} Visit;

static VrsPendingData *pending_data(VrsPassBuilder *builder, VrsCopy *copy) {
    return copy ? vrs_arena_copy(&builder->job->arena, &(VrsPendingData){copy}, sizeof(VrsPendingData)) : NULL;
}

/* Appends `json` to a list, to be given a file. */
static bool add_file(VrsPassBuilder *builder, json_t *owner, const char *key, json_t *json, VrsPendingData *data) {
    if (!vrs_append_member(owner, key, json))
        return false;
    const VrsPendingFile file = {builder->pass->files, json, data, strcmp(key, "contents") == 0 ? owner : NULL};
    return (builder->pass->files = vrs_arena_copy(&builder->job->arena, &file, sizeof file));
}

static bool can_copy(const VrsPassBuilder *builder, VrsTracked *object, VrsError *error) {
    if (vrs_resource(object)->unreadable)
        return vrs_fail(error, "%s", vrs_resource(object)->unreadable);
    if (vrs_readback_size(builder->job->readback) > (VkDeviceSize)MAX_STAGING_GIB << 30)
        return vrs_fail(error, "the passes of one submission hold over %d GiB; choose fewer", MAX_STAGING_GIB);
    return vrs_keep_for_job(builder->job, object) || vrs_fail(error, VRS_OUT_OF_MEMORY);
}

static bool blame(VrsPassBuilder *builder, const VrsUse *use) {
    return vrs_fail_at(&builder->error, "cannot read \"%s\"", json_string_value(use->name));
}

typedef enum Moment { BEFORE, AFTER } Moment;

/* Lists a part of a buffer or image, as its first contents or among the pass's stores. */
static bool add_part(VrsPassBuilder *builder, const VrsUse *use, Moment moment, json_t *part, VrsPendingData *data) {
    if (moment == BEFORE)
        return add_file(builder, use->json, "contents", part, data);
    const char *kind = use->object->type == VK_OBJECT_TYPE_BUFFER ? "buffer" : "image";
    return add_file(builder, builder->pass->json, "stores", part, data) && json_object_set(part, kind, use->name) == 0;
}

static bool note_other_family(VrsPassBuilder *builder, VrsUse *use) {
    const bool was_noted = use->is_noted;
    use->is_noted = true;
    return was_noted ||
           vrs_add_note(builder, "what another queue family owns of \"%s\" is left out", json_string_value(use->name));
}

static VrsCopy *read_owned_bytes(VrsPassBuilder *builder, VkCommandBuffer commands, VrsUse *use, VkDeviceSize offset,
                                 VkDeviceSize size) {
    VrsReadback *readback = builder->job->readback;
    VrsCopy *copy = vrs_readback_room(readback, size, &builder->error);
    for (uint64_t at = offset, end; copy && at < offset + size; at = end) {
        end = offset + size;
        const bool is_owned = vrs_may_copy(use->object, builder->job->family, use->is_certain, at, &end);
        vrs_readback_part(readback, commands, copy, is_owned ? (VkBuffer)use->object->handle : VK_NULL_HANDLE,
                          (VkBufferCopy){at, at - offset, end - at});
        if (!is_owned && !note_other_family(builder, use))
            return NULL;
    }
    return copy;
}

static bool copy_bytes(VrsPassBuilder *builder, VkCommandBuffer commands, VrsUse *use, Moment moment,
                       VkDeviceSize offset, VkDeviceSize size) {
    VrsCopy *copy = NULL;
    if (can_copy(builder, use->object, &builder->error))
        copy = read_owned_bytes(builder, commands, use, offset, size);
    VrsPendingData *data = copy && moment == BEFORE ? use->data : pending_data(builder, copy);
    if (!data)
        return blame(builder, use);
    data->copy = copy;
    data->resource = vrs_store_resource(builder->device->store, use->object->serial);
    data->resource_size = vrs_resource(use->object)->size;
    data->start = offset;
    data->may_change = use->is_storage || (builder->uses_addresses && vrs_resource(use->object)->address);
    return add_part(builder, use, moment, json_pack("{sI}", "offset", (json_int_t)offset), data);
}

static bool copy_buffer(VrsPassBuilder *builder, VkCommandBuffer commands, VrsUse *use, Moment moment) {
    for (const VrsFilledRange *range = use->filled; range && moment == AFTER; range = range->next)
        if (!copy_bytes(builder, commands, use, moment, range->offset, range->size))
            return false;
    return use->first >= use->end || (moment == AFTER && !use->is_storage) ||
           copy_bytes(builder, commands, use, moment, use->first, use->end - use->first);
}

static VrsPendingData *read_image(VrsPassBuilder *builder, VkCommandBuffer commands, VrsTracked *image,
                                  const VrsImageRead *read, VrsError *error) {
    if (!can_copy(builder, image, error))
        return NULL;
    const VkQueueFlags needed = (vrs_readback_dispatches(read->info) ? VK_QUEUE_COMPUTE_BIT : 0) |
                                (read->subresource.aspectMask != VK_IMAGE_ASPECT_COLOR_BIT ? VK_QUEUE_GRAPHICS_BIT : 0);
    if (needed & ~builder->job->queue_flags) {
        vrs_fail(error, "its queue cannot copy such an image");
        return NULL;
    }
    if (builder->is_conditional && vrs_readback_dispatches(read->info)) {
        vrs_fail(error, "copying it takes a dispatch, which conditional rendering may discard");
        return NULL;
    }
    builder->has_dispatched |= vrs_readback_dispatches(read->info);
    VrsPendingData *data = pending_data(builder, vrs_readback_image(builder->job->readback, commands, read, error));
    if (data) {
        const VrsFormatBlock *block = vrs_format_block(read->info->format);
        data->layers = read->subresource;
        data->resource = vrs_store_resource(builder->device->store, image->serial);
        data->resource_size = vrs_subresource_count(read->info);
        data->start = vrs_subresource_index(read->info, data->layers.aspectMask, data->layers.mipLevel,
                                            data->layers.baseArrayLayer);
        data->rows.width = vrs_divide_up(vrs_level_extent(read->info, data->layers.mipLevel).width, block->width);
        data->rows.texel_bytes = vrs_format_plane_bytes(block, data->layers.aspectMask, (VkExtent3D){1, 1, 1});
    }
    return data;
}

static bool is_read_only(VkImageLayout layout) {
    return layout == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL || layout == VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL;
}

static VrsPendingData *read_or_share(VrsPassBuilder *builder, VkCommandBuffer commands, VrsTracked *image,
                                     const VrsImageRead *read) {
    VrsResource *resource = vrs_resource(image);
    if (resource->copies_job != builder->job->serial)
        resource->copies = NULL;
    resource->copies_job = builder->job->serial;
    for (const VrsImageCopy *copy = resource->copies; copy; copy = copy->next)
        if (memcmp(&copy->layers, &read->subresource, sizeof copy->layers) == 0)
            return copy->data;
    const VrsImageCopy copy = {resource->copies, read->subresource,
                               read_image(builder, commands, image, read, &builder->error)};
    if (copy.data && is_read_only(read->layout))
        resource->copies = vrs_arena_copy(&builder->job->arena, &copy, sizeof copy);
    return copy.data;
}

static json_t *describe_part(VrsPassBuilder *builder, const VkImageSubresourceLayers *layers) {
    return vrs_struct_to_json(&vrs_type_VkImageSubresourceLayers, layers, NULL, &builder->error);
}

static bool is_wanted(const VrsUse *use, VrsSubresource at, Moment moment) {
    return use->marks[vrs_subresource_index(use->object->info, at.aspect, at.level, at.layer)] &
           (moment == BEFORE ? VRS_SUBRESOURCE_READ : VRS_SUBRESOURCE_STORAGE);
}

static VrsImageRead plan_one(const VrsUse *use, VrsSubresource at) {
    return vrs_plan_read(use->object, (VkImageSubresourceLayers){at.aspect, at.level, at.layer, 1});
}

/* Plans to read the layers from `at` on that are wanted and share a layout, and leaves `at` on the last of them. */
static VrsImageRead plan_run(const VrsUse *use, VrsSubresource *at, Moment moment) {
    VrsImageRead read = plan_one(use, *at);
    for (VrsSubresource next = *at; ++next.layer < read.info->arrayLayers && is_wanted(use, next, moment); *at = next) {
        const VrsImageRead other = plan_one(use, next);
        if (other.layout != read.layout || other.layout_aspects != read.layout_aspects)
            break;
        read.subresource.layerCount++;
    }
    return read;
}

/* An attachment is certain to be used, and so is the image of a transfer. */
static bool unmark_other_families(VrsPassBuilder *builder, VrsUse *use) {
    const size_t count = builder->span->kind == VRS_STEP_TRANSFER ? 0 : vrs_subresource_count(use->object->info);
    for (size_t i = 0; i < count; i++) {
        if (!use->marks[i] ||
            vrs_may_copy(use->object, builder->job->family,
                         use->marks[i] & (VRS_SUBRESOURCE_ATTACHED | VRS_SUBRESOURCE_CERTAIN), i, &(uint64_t){i + 1}))
            continue;
        use->marks[i] = 0;
        if (!note_other_family(builder, use))
            return false;
    }
    return true;
}

static bool copy_image(VrsPassBuilder *builder, VkCommandBuffer commands, VrsUse *use, Moment moment) {
    if (moment == BEFORE && !unmark_other_families(builder, use))
        return false;
    const VkImageCreateInfo *info = use->object->info;
    const VkImageSubresourceRange whole = {vrs_resource(use->object)->aspects, 0, info->mipLevels, 0,
                                           info->arrayLayers};
    for (VrsSubresource at = {0}; vrs_next_subresource(&whole, &at);) {
        const VrsImageRead read = is_wanted(use, at, moment) ? plan_run(use, &at, moment) : (VrsImageRead){0};
        if (!read.layout)
            continue;
        VrsPendingData *data = read_or_share(builder, commands, use->object, &read);
        if (!data)
            return blame(builder, use);
        if (!add_part(builder, use, moment, describe_part(builder, &read.subresource), data))
            return false;
    }
    return true;
}

static bool copy_resources(VrsPassBuilder *builder, VkCommandBuffer commands, Moment moment) {
    for (VrsUse *use = builder->uses; use; use = use->next)
        if ((use->object->type == VK_OBJECT_TYPE_BUFFER && !copy_buffer(builder, commands, use, moment)) ||
            (use->object->type == VK_OBJECT_TYPE_IMAGE && !copy_image(builder, commands, use, moment)))
            return false;
    return true;
}

bool vrs_copy_inputs(VrsPassBuilder *builder, VkCommandBuffer commands) {
    for (VrsForeseen *foreseen = builder->pass->foreseen; foreseen; foreseen = foreseen->next)
        if (!can_copy(builder, foreseen->buffer, &builder->error) ||
            !(foreseen->copy = vrs_readback_buffer(builder->job->readback, commands, (VkBuffer)foreseen->buffer->handle,
                                                   foreseen->offset, foreseen->size, &builder->error)))
            return vrs_fail_at(&builder->error, "cannot read its descriptor buffer");
    return copy_resources(builder, commands, BEFORE);
}

static bool add_snapshot(VrsPassBuilder *builder, const VrsAttachment *map, const VrsDensitySnapshot *snapshot) {
    const VkImageSubresourceLayers layers = vrs_attachment_layers(map, VK_IMAGE_ASPECT_COLOR_BIT);
    VrsDataName file;
    if (!vrs_store_data(builder->device->store, snapshot->bytes, snapshot->size, "bin", &file, &builder->error))
        return false;
    json_t *part = describe_part(builder, &layers);
    return vrs_append_member(map->image->use->json, "contents", part) &&
           vrs_set_member(part, "file", json_string(file.text));
}

static bool use_attachment(VrsPassBuilder *builder, const VrsAttachment *attachment) {
    const VrsUse *use = vrs_use(builder, attachment->view) ? attachment->image->use : NULL;
    if (!use)
        return false;
    if (attachment->role == VRS_ATTACHMENT_DENSITY && vrs_density_moment(attachment->view) != VRS_READ_WHEN_RUN) {
        const VrsDensitySnapshot *snapshot = vrs_step_snapshot(builder->span->begin);
        if (snapshot)
            return add_snapshot(builder, attachment, snapshot);
        if (!vrs_add_note(builder, "the density map could not be read while the pass was recorded, and is stored as "
                                   "it stood when the pass ran"))
            return false;
    }
    for (VrsSubresource at = {0}; vrs_next_subresource(&attachment->range, &at);) {
        use->marks[vrs_subresource_index(use->object->info, at.aspect, at.level, at.layer)] |=
            VRS_SUBRESOURCE_ATTACHED | (attachment->kept & at.aspect ? VRS_SUBRESOURCE_READ : 0);
        vrs_claim_layout(use->object, at.aspect, at.level, at.layer,
                         attachment->before[at.aspect == VK_IMAGE_ASPECT_STENCIL_BIT]);
    }
    return true;
}

static void visit_input(void *context, const VrsAttachment *attachment) {
    Visit *visit = context;
    visit->has_failed = visit->has_failed || !use_attachment(visit->builder, attachment);
}

bool vrs_use_attachments(VrsPassBuilder *builder) {
    Visit visit = {builder};
    vrs_visit_attachments(builder->device, builder->span->begin->call, visit_input, &visit);
    return !visit.has_failed;
}

/* The layers of a view of a 3D image are slices of the level that was copied. */
static void keep_slices(const VrsAttachment *attachment, VrsPendingData *data) {
    const VkImageCreateInfo *image = attachment->image->info;
    const VkImageSubresourceRange *range = &((const VkImageViewCreateInfo *)attachment->view->info)->subresourceRange;
    const VkExtent3D size = vrs_level_extent(image, range->baseMipLevel), slice = {size.width, size.height, 1};
    const size_t bytes = vrs_format_plane_bytes(vrs_format_block(image->format), VK_IMAGE_ASPECT_COLOR_BIT, slice);
    data->offset = bytes * range->baseArrayLayer;
    data->size = bytes * VRS_MIN(range->layerCount, size.depth - range->baseArrayLayer);
}

static bool copy_result(const Visit *visit, const VrsAttachment *attachment, VkImageAspectFlagBits aspect) {
    VrsPassBuilder *builder = visit->builder;
    const VrsImageRead read = vrs_plan_read(attachment->image, vrs_attachment_layers(attachment, aspect));
    VrsError error = {.message = VRS_OUT_OF_MEMORY};
    VrsPendingData *data = read_image(builder, visit->commands, attachment->image, &read, &error);
    if (!data)
        return vrs_add_note(builder, "what was drawn to \"%s\" is left out: %s",
                            json_string_value(attachment->image->use->name), error.message);
    if (read.info->imageType == VK_IMAGE_TYPE_3D)
        keep_slices(attachment, data);
    json_t *result = json_pack("{sO ss}", "imageView", attachment->view->use->name, "aspect",
                               vrs_enum_name(&vrs_enum_VkImageAspectFlagBits, aspect));
    return add_file(builder, builder->pass->json, "results", result, data);
}

static void visit_result(void *context, const VrsAttachment *attachment) {
    Visit *visit = context;
    visit->keeps_attachment |= attachment->stored != 0;
    for (VkImageAspectFlags aspects = attachment->stored; aspects && !visit->has_failed; aspects &= aspects - 1)
        visit->has_failed = !copy_result(visit, attachment, aspects & -aspects);
}

bool vrs_copy_results(VrsPassBuilder *builder, VkCommandBuffer commands) {
    Visit visit = {builder, commands};
    vrs_visit_attachments(builder->device, builder->span->begin->call, visit_result, &visit);
    if (visit.has_failed || (visit.keeps_attachment && !builder->device->settings->whole_frames))
        return !visit.has_failed;
    return (visit.keeps_attachment || vrs_set_member(builder->pass->json, "stores", json_array())) &&
           copy_resources(builder, commands, AFTER);
}

bool vrs_copy_presented(VrsPassBuilder *builder, VkCommandBuffer commands, const VrsUse *use) {
    const VkImageSubresourceLayers layers = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0,
                                             ((const VkImageCreateInfo *)use->object->info)->arrayLayers};
    VrsImageRead read = vrs_plan_read(use->object, layers);
    read.layout = read.layout ? read.layout : VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
    VrsPendingData *data = read_image(builder, commands, use->object, &read, &builder->error);
    if (!data)
        return blame(builder, use);
    return add_part(builder, use, BEFORE, describe_part(builder, &layers), data) &&
           add_file(builder, builder->pass->json, "results", json_pack("{sO}", "imageView", use->name), data);
}
