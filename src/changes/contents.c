#include "changes/contents.h"

#include "base/util.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool vrs_is_same_file(const VrsData *ours, const VrsData *theirs) {
    return ours->file && theirs->file && strcmp(ours->file, theirs->file) == 0;
}

static VkDeviceSize size_within(const VrsBufferSlice *slice) {
    const VkDeviceSize whole = slice->buffer->buffer->size;
    return VRS_MIN(slice->size, whole - VRS_MIN(slice->offset, whole));
}

uint8_t *vrs_read_slice(VrsStepPair *pair, int side, VrsBufferSlice *slice) {
    const VrsSceneBuffer *buffer = slice->buffer->buffer;
    slice->size = size_within(slice);
    uint8_t *bytes = calloc(slice->size + 1, 1);
    if (!bytes)
        vrs_pair_lacks_memory(pair);
    for (const VrsBufferPart *part = buffer->parts; bytes && part < buffer->parts + buffer->part_count; part++) {
        const VkDeviceSize first = VRS_MAX(part->offset, slice->offset);
        const VkDeviceSize end = VRS_MIN(part->offset + part->data.size, slice->offset + slice->size);
        const uint8_t *data = first < end ? vrs_load_data(pair, side, &part->data) : NULL;
        if (data)
            memcpy(bytes + (first - slice->offset), data + (first - part->offset), end - first);
    }
    return bytes;
}

static bool are_same_files(const VrsSceneBuffer *ours, const VrsSceneBuffer *theirs) {
    bool same = ours->part_count == theirs->part_count;
    for (uint32_t i = 0; same && i < ours->part_count; i++)
        same = ours->parts[i].offset == theirs->parts[i].offset &&
               vrs_is_same_file(&ours->parts[i].data, &theirs->parts[i].data);
    return same;
}

void vrs_compare_slices(VrsStepPair *pair, const VrsSubject *subject, const VrsBufferSlice slices[VRS_SIDES]) {
    VrsBufferSlice ours = slices[VRS_NEW], theirs = slices[VRS_OLD];
    ours.size = theirs.size = VRS_MIN(size_within(&ours), size_within(&theirs));
    if ((ours.offset == theirs.offset && are_same_files(ours.buffer->buffer, theirs.buffer->buffer)) ||
        !vrs_is_first_sight(pair, ours.buffer, theirs.buffer, vrs_mix_key(ours.size, ours.offset), theirs.offset))
        return;
    uint8_t *bytes[] = {vrs_read_slice(pair, VRS_NEW, &ours), vrs_read_slice(pair, VRS_OLD, &theirs)};
    vrs_keep_changed_bytes(pair, &(VrsChangedBytes){.subject = *subject,
                                                    .size = ours.size,
                                                    .bytes = {bytes[VRS_NEW], bytes[VRS_OLD]},
                                                    .buffer = ours.buffer,
                                                    .offset = ours.offset});
    free(bytes[VRS_NEW]);
    free(bytes[VRS_OLD]);
}

/* Some layers of one level, in a part that may have more. */
typedef struct Texels {
    const VrsData *data; /* NULL where they are undefined */
    uint32_t first_layer;
} Texels;

typedef struct Shape {
    const VkImageCreateInfo *info;
    VkImageSubresourceLayers subresource;
} Shape;

/* Returns whether they differ. */
static bool compare_texels(VrsStepPair *pair, const VrsSubject *subject, uint32_t writer, Shape shape,
                           const Texels texels[VRS_SIDES]) {
    if (!texels[VRS_NEW].data || !texels[VRS_OLD].data)
        return false;
    if (vrs_is_same_file(texels[VRS_NEW].data, texels[VRS_OLD].data) &&
        texels[VRS_NEW].first_layer == texels[VRS_OLD].first_layer)
        return false;
    const VrsFormatBlock *block = vrs_format_block(shape.info->format);
    const size_t size = vrs_format_plane_bytes(block, shape.subresource.aspectMask, (VkExtent3D){1, 1, 1});
    const uint64_t count = vrs_image_part_bytes(shape.info, &shape.subresource) / size;
    const uint8_t *bytes[VRS_SIDES];
    size_t strides[VRS_SIDES];
    for (int side = 0; side < VRS_SIDES; side++) {
        if (!(bytes[side] = vrs_load_data(pair, side, texels[side].data)))
            return false;
        strides[side] = texels[side].data->size == size ? 0 : size;
        bytes[side] += count / shape.subresource.layerCount * texels[side].first_layer * strides[side];
    }
    const VkExtent3D extent = vrs_level_extent(shape.info, shape.subresource.mipLevel);
    const uint32_t columns = vrs_divide_up(extent.width, block->width),
                   rows = vrs_divide_up(extent.height, block->height);
    uint32_t left = UINT32_MAX, top = UINT32_MAX, right = 0, bottom = 0;
    uint64_t changed = 0;
    for (uint64_t i = 0; i < count; i++)
        if (memcmp(bytes[VRS_NEW] + i * strides[VRS_NEW], bytes[VRS_OLD] + i * strides[VRS_OLD], size) != 0) {
            const uint32_t x = i % columns * block->width, y = i / columns % rows * block->height;
            left = VRS_MIN(left, x);
            top = VRS_MIN(top, y);
            right = VRS_MAX(right, x + block->width);
            bottom = VRS_MAX(bottom, y + block->height);
            changed++;
        }
    char place[64] = "";
    if (shape.subresource.mipLevel || shape.subresource.baseArrayLayer)
        snprintf(place, sizeof place, " of level %u, layer %u", shape.subresource.mipLevel,
                 shape.subresource.baseArrayLayer);
    const char *unit = block->width > 1 ? "blocks" : shape.info->samples > 1 ? "samples" : "texels";
    if (changed)
        vrs_note(pair, subject, writer, "%" PRIu64 " of %" PRIu64 " %s%s changed, within %ux%u at %u,%u", changed,
                 count, unit, place, right - left, bottom - top, left, top);
    return changed;
}

static Texels find_texels(const VrsSceneImage *image, VkImageSubresourceLayers at) {
    for (uint32_t i = image->part_count; i-- > 0;) {
        const VkImageSubresourceLayers *part = &image->parts[i].subresource;
        if (part->aspectMask == at.aspectMask && part->mipLevel == at.mipLevel &&
            at.baseArrayLayer - part->baseArrayLayer < part->layerCount)
            return (Texels){&image->parts[i].data, at.baseArrayLayer - part->baseArrayLayer};
    }
    return (Texels){0};
}

static bool have_one_shape(Shape ours, Shape theirs) {
    const VkExtent3D a = vrs_level_extent(ours.info, ours.subresource.mipLevel);
    const VkExtent3D b = vrs_level_extent(theirs.info, theirs.subresource.mipLevel);
    return ours.info->format == theirs.info->format && ours.info->samples == theirs.info->samples &&
           a.width == b.width && a.height == b.height && a.depth == b.depth &&
           ours.subresource.aspectMask == theirs.subresource.aspectMask &&
           ours.subresource.layerCount == theirs.subresource.layerCount;
}

/* Only the first subresource that differs is noted. */
void vrs_compare_images(VrsStepPair *pair, const VrsSubject *subject, const VrsObject *const images[VRS_SIDES],
                        const VkImageSubresourceRange ranges[VRS_SIDES]) {
    const uint32_t levels = VRS_MIN(ranges[VRS_NEW].levelCount, ranges[VRS_OLD].levelCount);
    const uint32_t layers = VRS_MIN(ranges[VRS_NEW].layerCount, ranges[VRS_OLD].layerCount);
    for (VkImageAspectFlags aspects = ranges[VRS_NEW].aspectMask; aspects; aspects &= aspects - 1)
        for (uint32_t i = 0; i < levels * layers; i++) {
            Shape shapes[VRS_SIDES];
            Texels texels[VRS_SIDES];
            for (int side = 0; side < VRS_SIDES; side++) {
                shapes[side] = (Shape){&images[side]->image->info,
                                       {aspects & -aspects, ranges[side].baseMipLevel + i / layers,
                                        ranges[side].baseArrayLayer + i % layers, 1}};
                texels[side] = find_texels(images[side]->image, shapes[side].subresource);
            }
            const VkImageSubresourceLayers at = shapes[VRS_NEW].subresource;
            if (!texels[VRS_NEW].data || !have_one_shape(shapes[VRS_NEW], shapes[VRS_OLD]))
                continue;
            const uint32_t writer = vrs_image_writer(images[VRS_NEW], at.aspectMask, at.mipLevel, at.baseArrayLayer);
            if (compare_texels(pair, subject, writer, shapes[VRS_NEW], texels))
                return;
        }
}

typedef struct Result {
    const VrsObject *object;
    const VrsData *data;
    VkImageSubresourceLayers subresource;
    VkDeviceSize offset;
    VkImageCreateInfo info; /* of an image, as `data` is laid out */
} Result;

/* Of a 3D image, only the view's slices are stored. They are its layers. */
static Result result_of_target(const VrsSceneTarget *target) {
    const VrsObject *image = VRS_OBJECT(target->view->view->image);
    const VkImageSubresourceRange *range = &target->view->view->subresourceRange;
    Result result = {image,
                     target->captured,
                     {target->aspect, range->baseMipLevel, range->baseArrayLayer, range->layerCount},
                     .info = image->image->info};
    result.info.extent.depth = 1;
    return result;
}

static Result nth_result(const VrsScenePass *step, uint32_t index) {
    if (index < step->target_count)
        return result_of_target(&step->targets[index]);
    const VrsSceneStore *store = &step->stores[index - step->target_count];
    Result result = {store->object, &store->captured, store->subresource, store->offset};
    if (store->object->type == VK_OBJECT_TYPE_IMAGE)
        result.info = store->object->image->info;
    return result;
}

static void compare_result(VrsStepPair *pair, const VrsSubject *subject, Result ours, Result theirs) {
    const bool is_image = ours.object->type == VK_OBJECT_TYPE_IMAGE;
    const Shape shape = {&ours.info, ours.subresource};
    if (!ours.data && !theirs.data)
        return;
    if (!ours.data || !theirs.data) {
        vrs_note(pair, subject, VRS_NO_STEP, "only the %s capture has it stored", ours.data ? "new" : "old");
    } else if (ours.object->type != theirs.object->type ||
               (is_image ? !have_one_shape(shape, (Shape){&theirs.info, theirs.subresource})
                         : ours.data->size != theirs.data->size)) {
        vrs_note(pair, subject, VRS_NO_STEP, "it has another size or format");
    } else if (is_image) {
        compare_texels(pair, subject, VRS_NO_STEP, shape, (Texels[]){{ours.data}, {theirs.data}});
    } else if (!vrs_is_same_file(ours.data, theirs.data)) {
        const uint8_t *bytes[] = {vrs_load_data(pair, VRS_NEW, ours.data), vrs_load_data(pair, VRS_OLD, theirs.data)};
        if (!pair->has_failed)
            vrs_compare_bytes(pair, subject, bytes, ours.data->size, ours.offset);
    }
}

void vrs_compare_results(VrsStepPair *pair) {
    const VrsScenePass *ours = pair->steps[VRS_NEW], *theirs = pair->steps[VRS_OLD];
    const uint32_t count = ours->target_count + ours->store_count,
                   old_count = theirs->target_count + theirs->store_count;
    if (count != old_count) {
        const VrsSubject subject = vrs_subject("result", NULL, "the results");
        vrs_note(pair, &subject, VRS_NO_STEP, "there are %u, and were %u", count, old_count);
    }
    for (uint32_t i = 0; count == old_count && i < count; i++) {
        const Result result = nth_result(ours, i);
        const VkImageAspectFlags aspect = result.subresource.aspectMask;
        const VrsSubject subject = vrs_subject("result", result.object, "the %s",
                                               result.object->type != VK_OBJECT_TYPE_IMAGE ? "buffer"
                                               : aspect == VK_IMAGE_ASPECT_COLOR_BIT       ? "colour image"
                                               : aspect == VK_IMAGE_ASPECT_DEPTH_BIT       ? "depth image"
                                                                                           : "stencil image");
        compare_result(pair, &subject, result, nth_result(theirs, i));
    }
}
