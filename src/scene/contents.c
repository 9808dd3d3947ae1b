/* Buffers and images, and what they hold at the start. */
#include "base/assert.h"
#include "base/planes.h"
#include "base/png.h"
#include "scene/loader.h"

#include <stdlib.h>
#include <string.h>

enum { RGBA_BYTES = 4, LONGEST_MIP_CHAIN = 15 };

static bool find_size(VrsLoader *loader, VrsData *data) {
    VrsError *error = loader->reader.error;
    if (!vrs_files_size(loader->scene->files, data->file, &data->size, error))
        return false;
    data->is_planes = vrs_name_ends_with(data->file, "." VRS_PLANES_EXTENSION);
    if (data->is_planes && data->size < VRS_PLANES_HEADER_BYTES)
        return vrs_fail(error, "%s: is shorter than its header", data->file);
    data->size -= data->is_planes ? VRS_PLANES_HEADER_BYTES : 0;
    return true;
}

bool vrs_read_file_data(VrsLoader *loader, const json_t *name, const VrsPlace *place, VrsData *data) {
    VrsError *error = loader->reader.error;
    if (!json_is_string(name))
        return vrs_fail_in(error, place, "must be the name of a file");
    return (data->place = vrs_keep_place(loader, place)) &&
           vrs_read_element(&loader->reader, VRS_AS(STRING, char *), name, place, &data->file) &&
           (find_size(loader, data) || vrs_blame(error, place));
}

static bool has_data(const json_t *json) {
    return json_object_get(json, "data") || json_object_get(json, "file");
}

/* From the "data" or "file" of an object. */
static bool read_data(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsData *data) {
    const json_t *values = json_object_get(json, "data"), *file = json_object_get(json, "file");
    if (!values == !file)
        return vrs_fail_in(loader->reader.error, place, "needs either \"data\" or \"file\"");
    if (file)
        return vrs_read_file_data(loader, file, VRS_AT_KEY(place, "file"), data);
    size_t size = 0;
    if (!(data->place = vrs_keep_place(loader, VRS_AT_KEY(place, "data"))))
        return false;
    data->bytes = vrs_read_data(&loader->reader, values, data->place, &size);
    data->size = size;
    return data->bytes;
}

/* One part for "data" or "file", else one for each item of "contents". Leaves `spare` more at the end. */
static void *allocate_parts(VrsLoader *loader, const json_t *json, const VrsPlace *place, size_t size, size_t spare,
                            uint32_t *count) {
    const json_t *contents = json_object_get(json, "contents");
    if (!has_data(json))
        return vrs_read_list(&loader->reader, contents, VRS_AT_KEY(place, "contents"), size, count);
    if (contents) {
        vrs_fail_in(loader->reader.error, place, "has \"contents\", so its data belongs there");
        return NULL;
    }
    *count = 1;
    return vrs_reader_alloc(&loader->reader, 1 + spare, size);
}

static bool read_buffer_part(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsBufferPart *part) {
    return vrs_check_keys(&loader->reader, json, place, NULL, (const char *[]){"offset", "data", "file", NULL}) &&
           vrs_read_key(&loader->reader, VRS_AS(UNSIGNED, uint64_t), json, "offset", place, &part->offset) &&
           read_data(loader, json, place, &part->data);
}

static bool settle_buffer_size(VrsObject *object, VrsError *error) {
    VrsSceneBuffer *buffer = object->buffer;
    const uint64_t limit = buffer->size ? buffer->size : VRS_LIMIT_RESOURCE_BYTES;
    uint64_t total = 0;
    for (const VrsBufferPart *part = buffer->parts; part < buffer->parts + buffer->part_count; part++) {
        if (!vrs_range_fits(part->offset, part->data.size, limit))
            return vrs_fail_in(error, part->data.place, "%zu bytes at offset %zu do not fit in %zu",
                               (size_t)part->data.size, (size_t)part->offset, (size_t)limit);
        buffer->size = VRS_MAX(buffer->size, part->offset + part->data.size);
        total += part->data.size;
    }
    if (!buffer->size || buffer->size > VRS_LIMIT_RESOURCE_BYTES)
        return vrs_fail_in(error, object->place, "a buffer needs data, or a size from 1 to %zu bytes",
                           (size_t)VRS_LIMIT_RESOURCE_BYTES);
    return total <= buffer->size || vrs_fail_in(error, VRS_AT_KEY(object->place, "contents"), "the parts overlap");
}

bool vrs_read_buffer(VrsLoader *loader, const json_t *json, VrsObject *object) {
    static const char *const keys[] = {"size", "deviceAddress", "data", "file", "contents", "resource", "links", NULL};
    VrsJsonReader *reader = &loader->reader;
    const VrsPlace *place = object->place;
    VrsSceneBuffer *buffer = object->buffer = vrs_reader_alloc(reader, 1, sizeof *buffer);
    if (!buffer || !vrs_check_keys(reader, json, place, NULL, keys) ||
        !vrs_read_key(reader, VRS_AS(UNSIGNED, uint64_t), json, "size", place, &buffer->size) ||
        !vrs_read_key(reader, VRS_AS(UNSIGNED, uint64_t), json, "deviceAddress", place, &buffer->device_address) ||
        !(buffer->parts = allocate_parts(loader, json, place, sizeof *buffer->parts, 0, &buffer->part_count)) ||
        (has_data(json) && !read_data(loader, json, place, &buffer->parts->data)))
        return false;
    const json_t *contents = json_object_get(json, "contents");
    for (size_t i = 0; i < json_array_size(contents); i++)
        if (!read_buffer_part(loader, json_array_get(contents, i), VRS_AT_ITEM(place, "contents", i),
                              &buffer->parts[i]))
            return false;
    object->is_written = buffer->device_address != 0;
    return settle_buffer_size(object, reader->error);
}

static uint8_t *load_png(VrsLoader *loader, const VrsData *data, bool is_integer, VkExtent2D *size) {
    VrsError *error = loader->reader.error;
    size_t file_size = 0;
    char *file = vrs_files_load(loader->scene->files, data->file, VRS_LIMIT_PNG_BYTES, &file_size, error);
    uint8_t *rgba = file ? (is_integer ? vrs_png_decode_integers : vrs_png_decode)(file, file_size, VRS_LIMIT_EXTENT,
                                                                                   &size->width, &size->height, error)
                         : NULL;
    if (file && !rgba && !(error && error->out_of_memory))
        vrs_fail_at(error, "%s", data->file);
    if (!rgba)
        vrs_blame(error, data->place);
    free(file);
    return rgba;
}

static bool store_png(VrsLoader *loader, const uint8_t *rgba, VkExtent2D size, const char *layout, VrsData *data) {
    static const char png_layout[] = "RGBA";
    const size_t count = (size_t)size.width * size.height, texel_bytes = strlen(layout);
    uint8_t *texels = NULL;
    if (!vrs_count_loaded_bytes(loader, count * RGBA_BYTES, data->place) ||
        !(texels = vrs_reader_alloc(&loader->reader, count, texel_bytes)))
        return false;
    for (size_t component = 0; component < texel_bytes; component++) {
        const uint8_t *source = rgba + (strchr(png_layout, layout[component]) - png_layout);
        for (size_t i = 0; i < count; i++)
            texels[i * texel_bytes + component] = source[i * RGBA_BYTES];
    }
    *data = (VrsData){texels, .size = count * texel_bytes, .place = data->place};
    return true;
}

static bool is_png(const VrsData *data) {
    return data->file && vrs_name_ends_with(data->file, ".png");
}

/* Replaces the file with its texels. */
static bool decode_png(VrsLoader *loader, VkFormat format, VrsData *data, VkExtent2D *size) {
    const VrsFormatBlock *block = vrs_format_block(format);
    const char *name = vrs_enum_name(&vrs_enum_VkFormat, format);
    if (!block || !block->byte_layout)
        return vrs_fail_in(loader->reader.error, data->place,
                           "a PNG needs a format with 8-bit components, which %s is not; use a raw file", name);
    uint8_t *rgba = load_png(loader, data, strstr(name, "INT"), size);
    const bool is_stored = rgba && store_png(loader, rgba, *size, block->byte_layout, data);
    free(rgba);
    return is_stored;
}

bool vrs_check_subresource(const VkImageCreateInfo *info, VkImageSubresourceLayers *where, const VrsPlace *place,
                           VrsError *error) {
    const VrsFormatBlock *block = vrs_format_block(info->format);
    if (!where->aspectMask)
        where->aspectMask = block->aspects;
    if (where->aspectMask & ~block->aspects || __builtin_popcount(where->aspectMask) != 1)
        return vrs_fail_in(error, place, "each part of an image needs one of the format's aspects");
    if (where->mipLevel >= info->mipLevels || !where->layerCount ||
        !vrs_range_fits(where->baseArrayLayer, where->layerCount, info->arrayLayers))
        return vrs_fail_in(error, place, "lies outside the image's %u levels and %u layers", info->mipLevels,
                           info->arrayLayers);
    return true;
}

/* `png` is the size of the PNG that the part came from, or zero. */
static bool check_image_part(const VkImageCreateInfo *info, VrsImagePart *part, VkExtent2D png, VrsError *error) {
    const VrsFormatBlock *block = vrs_format_block(info->format);
    VkImageSubresourceLayers *where = &part->subresource;
    const VrsPlace *place = part->data.place;
    if (!vrs_check_subresource(info, where, place->parent, error))
        return false;
    const VkExtent3D extent = vrs_level_extent(info, where->mipLevel);
    const uint64_t rows = (uint64_t)extent.height * extent.depth * where->layerCount * info->samples;
    if (png.width && (png.width != extent.width || png.height != rows))
        return vrs_fail_in(error, place, "the PNG is %ux%u, but must be %ux%zu", png.width, png.height, extent.width,
                           (size_t)rows);
    const uint64_t size = vrs_image_part_bytes(info, where);
    const uint64_t texel = vrs_format_plane_bytes(block, where->aspectMask, (VkExtent3D){1, 1, 1});
    return part->data.size == size || part->data.size == texel ||
           vrs_fail_in(error, place, "has %zu bytes, but the texels take %zu (or %zu for one that fills all)",
                       (size_t)part->data.size, (size_t)size, (size_t)texel);
}

static bool read_image_part(VrsLoader *loader, const json_t *json, const VrsPlace *place, VkFormat format,
                            VrsImagePart *part, VkExtent2D *png) {
    return read_data(loader, json, place, &part->data) &&
           (!is_png(&part->data) || decode_png(loader, format, &part->data, png));
}

static bool read_listed_parts(VrsLoader *loader, const json_t *contents, VrsObject *object) {
    VrsSceneImage *image = object->image;
    uint64_t total = 0;
    for (uint32_t i = 0; i < image->part_count; i++) {
        const json_t *json = json_array_get(contents, i);
        const VrsPlace *place = VRS_AT_ITEM(object->place, "contents", i);
        VrsImagePart *part = &image->parts[i];
        VkExtent2D png = {0};
        if (!vrs_read_struct(&loader->reader, &vrs_type_VkImageSubresourceLayers, json, place,
                             (const char *[]){"data", "file", NULL}, &part->subresource) ||
            !read_image_part(loader, json, place, image->info.format, part, &png) ||
            !check_image_part(&image->info, part, png, loader->reader.error))
            return false;
        total += vrs_image_part_bytes(&image->info, &part->subresource);
    }
    return total <= vrs_image_bytes(&image->info) ||
           vrs_fail_in(loader->reader.error, VRS_AT_KEY(object->place, "contents"), "the parts overlap");
}

static bool add_mipmaps(VrsLoader *loader, VrsObject *object) {
    /* The list of parts has room for so many. */
    VRS_ASSERT(object->image->info.mipLevels <= LONGEST_MIP_CHAIN);
    const VrsData *base = &object->image->parts->data;
    uint8_t *texels = malloc(base->size);
    const bool is_added = texels ? vrs_scene_read_data(loader->scene, base, texels, loader->reader.error) &&
                                       vrs_generate_mipmaps(loader, object->image, texels, object->place)
                                 : vrs_fail_memory(loader->reader.error);
    free(texels);
    return is_added;
}

static bool read_whole_image(VrsLoader *loader, const json_t *json, VrsObject *object, bool wants_mipmaps) {
    VkImageCreateInfo *info = &object->image->info;
    VrsImagePart *part = object->image->parts;
    VrsError *error = loader->reader.error;
    VkExtent2D png = {0};
    if (!read_image_part(loader, json, object->place, info->format, part, &png))
        return false;
    if (png.width && !json_object_get(json, "extent"))
        info->extent = (VkExtent3D){png.width, png.height / VRS_MAX(info->arrayLayers, 1), 1};
    if (wants_mipmaps && !json_object_get(json, "mipLevels"))
        info->mipLevels = vrs_log2(info->extent.width | info->extent.height | 1) + 1;
    part->subresource.layerCount = info->arrayLayers;
    return vrs_check_image(info, object->place, error) && check_image_part(info, part, png, error) &&
           (!wants_mipmaps || add_mipmaps(loader, object));
}

bool vrs_read_image(VrsLoader *loader, const json_t *json, VrsObject *object) {
    static const char *const keys[] = {"data", "file", "contents", "generateMipmaps", "resource", "links", NULL};
    VrsJsonReader *reader = &loader->reader;
    const VrsPlace *place = object->place;
    bool wants_mipmaps = false;
    VrsSceneImage *image = object->image = vrs_reader_alloc(reader, 1, sizeof *image);
    if (!image || !vrs_read_struct(reader, &vrs_type_VkImageCreateInfo, json, place, keys, &image->info) ||
        !vrs_read_key(reader, VRS_AS(BOOL, bool), json, "generateMipmaps", place, &wants_mipmaps) ||
        !(image->parts = allocate_parts(loader, json, place, sizeof *image->parts,
                                        wants_mipmaps ? LONGEST_MIP_CHAIN : 0, &image->part_count)))
        return false;
    image->derives_usage = !image->info.usage;
    if (has_data(json))
        return read_whole_image(loader, json, object, wants_mipmaps);
    if (wants_mipmaps)
        return vrs_fail_in(reader->error, place, "\"generateMipmaps\" needs \"data\" or \"file\"");
    return vrs_check_image(&image->info, place, reader->error) &&
           read_listed_parts(loader, json_object_get(json, "contents"), object);
}
