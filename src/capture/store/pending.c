#include "capture/store/pending.h"

#include <string.h>

/* Smaller layers stay together, as each file has a cost of its own. */
enum { MIN_SEPARATE_LAYER_BYTES = 16 << 10 };

/* Layers that share a file. */
typedef struct VrsLayerRun {
    struct VrsLayerRun *next;
    uint32_t first, count;
    VrsDataName name;
} VrsLayerRun;

static bool is_one_texel(const uint8_t *bytes, size_t size, size_t texel_bytes) {
    return memcmp(bytes, bytes + texel_bytes, size - texel_bytes) == 0;
}

/* Programs fill arrays layer by layer, and leave much of them cleared. So each layer gets a file, which is often a
 * result that is stored already, and a single texel stands for layers of one colour. */
static bool store_layers(const VrsStore *store, VrsPendingData *data, const uint8_t *bytes, size_t size,
                         VrsArena *arena, VrsError *error) {
    const uint32_t total = data->layers.layerCount, texel_bytes = data->rows.texel_bytes;
    const size_t layer_bytes = size / total;
    VRS_ASSERT(size % total == 0 && layer_bytes % ((size_t)data->rows.width * texel_bytes) == 0);
    VrsDataName whole;
    const bool is_cut =
        layer_bytes >= MIN_SEPARATE_LAYER_BYTES && (total == 1 || !vrs_store_has_texels(store, bytes, size, &whole));
    VrsLayerRun *runs = NULL, **link = &runs;
    for (uint32_t layer = 0; layer < total; layer += (*link)->count, link = &(*link)->next) {
        VrsLayerRun *run = *link = vrs_arena_alloc(arena, 1, sizeof *run);
        if (!run)
            return vrs_fail_memory(error);
        *run = (VrsLayerRun){.first = data->layers.baseArrayLayer + layer, .count = is_cut ? 1 : total};
        const uint8_t *first = bytes + layer * layer_bytes;
        const bool is_flat = is_cut && is_one_texel(first, layer_bytes, texel_bytes);
        while (is_flat && layer + run->count < total &&
               memcmp(first, first + run->count * layer_bytes, layer_bytes) == 0)
            run->count++;
        if (!vrs_store_texels(store, first, is_flat ? texel_bytes : run->count * layer_bytes, data->rows, &run->name,
                              error))
            return false;
    }
    data->runs = runs;
    return true;
}

static bool set_file(json_t *json, const VrsDataName *name) {
    return json_object_set_new(json, "file", json_string(name->text)) == 0;
}

static bool set_run(json_t *part, const VrsLayerRun *run) {
    return json_object_set_new(part, "baseArrayLayer", json_integer(run->first)) == 0 &&
           json_object_set_new(part, "layerCount", json_integer(run->count)) == 0 && set_file(part, &run->name);
}

static bool list_runs(const VrsPendingFile *file) {
    const VrsLayerRun *run = file->data->runs;
    if (!run->next)
        return set_file(file->json, &run->name);
    for (; run->next; run = run->next) {
        json_t *part = json_copy(file->json);
        if (json_array_append_new(json_object_get(file->owner, "contents"), part) != 0 || !set_run(part, run))
            return false;
    }
    return set_run(file->json, run);
}

/* NULL if they lie outside what was copied, or if the pass may change them. */
static const uint8_t *find_indices(const VrsIndexedRead *read) {
    const VrsPendingData *data = read->indices;
    if (!data->copy || data->may_change || read->index_offset < data->start)
        return NULL;
    size_t size;
    const uint8_t *bytes = vrs_copy_bytes(data->copy, &size);
    const VkDeviceSize offset = read->index_offset - data->start;
    return offset + (VkDeviceSize)read->index_count * read->index_bytes <= size ? bytes + offset : NULL;
}

/* The part that stands in the list becomes the first block that is reached, or else the last of all. */
static bool store_blocks(const VrsStore *store, const VrsPendingFile *file, const uint8_t *bytes, size_t size,
                         VrsError *error) {
    VrsPendingData *data = file->data;
    for (const VrsIndexedRead *read = data->reach.reads; read; read = read->next)
        vrs_reach_indexed(&data->reach, read, find_indices(read));
    VRS_ASSERT(data->start + size <= data->reach.size);
    bool is_first = true;
    for (VkDeviceSize at = data->start, end = at + size, next; at < end; at = next) {
        next = VRS_MIN(vrs_round_up(at + 1, VRS_BUFFER_BLOCK_BYTES), end);
        if (!data->reach.blocks[at / VRS_BUFFER_BLOCK_BYTES] && !(is_first && next == end))
            continue;
        data->reach.blocks[at / VRS_BUFFER_BLOCK_BYTES] = true;
        VrsDataName name;
        if (!vrs_store_data(store, bytes + (at - data->start), next - at, "bin", &name, error))
            return false;
        json_t *part = is_first ? file->json : json_object();
        if ((!is_first && json_array_append_new(json_object_get(file->owner, "contents"), part) != 0) ||
            json_object_set_new(part, "offset", json_integer((json_int_t)at)) != 0 || !set_file(part, &name))
            return vrs_fail_memory(error);
        is_first = false;
    }
    return true;
}

bool vrs_store_file(const VrsStore *store, const VrsPendingFile *file, VrsArena *arena, VrsError *error) {
    VrsPendingData *data = file->data;
    size_t size;
    const uint8_t *bytes = (const uint8_t *)vrs_copy_bytes(data->copy, &size) + data->offset;
    size = data->size ? data->size : size;
    if (data->rows.width && file->owner)
        return (data->runs || store_layers(store, data, bytes, size, arena, error)) &&
               (list_runs(file) || vrs_fail_memory(error));
    if (file->owner && !data->may_change)
        return store_blocks(store, file, bytes, size, error);
    VrsDataName name;
    return (data->rows.width ? vrs_store_texels(store, bytes, size, data->rows, &name, error)
                             : vrs_store_data(store, bytes, size, "bin", &name, error)) &&
           (set_file(file->json, &name) || vrs_fail_memory(error));
}
