/* What a captured pass without attachments left in buffers and images. */
#include "scene/loader.h"

static bool read_object(VrsLoader *loader, VkObjectType type, const json_t *json, const char *key,
                        const VrsPlace *place, VrsSceneStore *store) {
    uint64_t handle = 0;
    if (!vrs_read_key(&loader->reader, VRS_AS(HANDLE, uint64_t, .object_type = type), json, key, place, &handle))
        return false;
    store->object = VRS_OBJECT(handle);
    return (store->object || vrs_fail_in(loader->reader.error, place, "needs a \"buffer\" or an \"image\"")) &&
           vrs_read_file_data(loader, json_object_get(json, "file"), VRS_AT_KEY(place, "file"), &store->captured);
}

static bool read_buffer_store(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsSceneStore *store) {
    VrsJsonReader *reader = &loader->reader;
    if (!vrs_check_keys(reader, json, place, NULL, (const char *[]){"buffer", "offset", "file", NULL}) ||
        !read_object(loader, VK_OBJECT_TYPE_BUFFER, json, "buffer", place, store) ||
        !vrs_read_key(reader, VRS_AS(UNSIGNED, uint64_t), json, "offset", place, &store->offset))
        return false;
    const VkDeviceSize size = store->object->buffer->size;
    return vrs_range_fits(store->offset, store->captured.size, size) ||
           vrs_fail_in(reader->error, store->captured.place, "%zu bytes at offset %zu do not fit in %zu",
                       (size_t)store->captured.size, (size_t)store->offset, (size_t)size);
}

static bool read_image_store(VrsLoader *loader, const json_t *json, const VrsPlace *place, VrsSceneStore *store) {
    VrsJsonReader *reader = &loader->reader;
    VkImageSubresourceLayers *where = &store->subresource;
    if (!vrs_read_struct(reader, &vrs_type_VkImageSubresourceLayers, json, place,
                         (const char *[]){"image", "file", NULL}, where) ||
        !read_object(loader, VK_OBJECT_TYPE_IMAGE, json, "image", place, store))
        return false;
    const VkImageCreateInfo *info = &store->object->image->info;
    if (!vrs_check_subresource(info, where, place, reader->error))
        return false;
    const uint64_t size = vrs_image_part_bytes(info, where);
    return store->captured.size == size ||
           vrs_fail_in(reader->error, store->captured.place, "has %zu bytes, but the texels take %zu",
                       (size_t)store->captured.size, (size_t)size);
}

bool vrs_read_stores(VrsLoader *loader, const json_t *list, VrsScenePass *pass) {
    if (!list)
        return true;
    const VrsPlace *place = VRS_AT_KEY(pass->place, "stores");
    bool is_read =
        (pass->stores = vrs_read_list(&loader->reader, list, place, sizeof *pass->stores, &pass->store_count));
    for (uint32_t i = 0; is_read && i < pass->store_count; i++) {
        const json_t *json = json_array_get(list, i);
        is_read = json_object_get(json, "image")
                      ? read_image_store(loader, json, VRS_AT_INDEX(place, i), &pass->stores[i])
                      : read_buffer_store(loader, json, VRS_AT_INDEX(place, i), &pass->stores[i]);
    }
    return is_read;
}
