#include "capture/store/history.h"

#include "base/array.h"
#include "base/writers.h"
#include "schema/write.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

/* The host writes whole words, and a short run between two that it changed is taken to be equal by chance. */
enum { WORD_BYTES = 4, CHANCE_BYTES = 64 };

typedef struct Written {
    uint64_t resource;
    VrsWriters writers;
    void *left; /* a buffer's bytes, or a hash for each subresource of an image */
} Written;

struct VrsHistory {
    pthread_mutex_t lock;
    Written *items; /* in the order of `resource` */
    size_t count, capacity;
    uint32_t frame; /* the latest */
};

VrsHistory *vrs_history_create(void) {
    VrsHistory *history = calloc(1, sizeof *history);
    if (history)
        pthread_mutex_init(&history->lock, NULL);
    return history;
}

static void forget(VrsHistory *history) {
    for (size_t i = 0; i < history->count; i++) {
        free(history->items[i].writers.items);
        free(history->items[i].left);
    }
    history->count = 0;
}

void vrs_history_destroy(VrsHistory *history) {
    if (!history)
        return;
    forget(history);
    free(history->items);
    pthread_mutex_destroy(&history->lock);
    free(history);
}

static int compare_written(const void *a, const void *b) {
    const uint64_t first = ((const Written *)a)->resource, second = ((const Written *)b)->resource;
    return (first > second) - (first < second);
}

static Written *find_written(const VrsHistory *history, uint64_t resource) {
    return history->count
               ? bsearch(&(Written){resource}, history->items, history->count, sizeof(Written), compare_written)
               : NULL;
}

static Written *add_written(VrsHistory *history, uint64_t resource, size_t size) {
    void *left = VRS_RESERVE(&history->items, &history->capacity, history->count + 1) ? calloc(1, size) : NULL;
    if (!left)
        return NULL;
    size_t at = history->count++;
    for (; at && history->items[at - 1].resource > resource; at--)
        history->items[at] = history->items[at - 1];
    history->items[at] = (Written){resource, .left = left};
    return &history->items[at];
}

static bool is_image(const VrsPendingData *data) {
    return data->rows.width;
}

static uint64_t hash_layer(const VrsPendingData *data, uint32_t layer) {
    size_t size;
    const char *bytes = vrs_copy_bytes(data->copy, &size);
    size /= data->layers.layerCount;
    return XXH3_64bits(bytes + layer * size, size);
}

static bool note_result(VrsHistory *history, const VrsPendingData *data, uint32_t step) {
    Written *written = find_written(history, data->resource);
    if (!written && !(written = add_written(history, data->resource,
                                            data->resource_size * (is_image(data) ? sizeof(uint64_t) : 1))))
        return false;
    size_t size = data->layers.layerCount;
    if (is_image(data)) {
        for (uint32_t i = 0; i < size; i++)
            ((uint64_t *)written->left)[data->start + i] = hash_layer(data, i);
    } else {
        const void *bytes = vrs_copy_bytes(data->copy, &size);
        memcpy((char *)written->left + data->start, bytes, size);
    }
    return vrs_note_write(&written->writers, (VrsWrite){data->start, data->start + size, step});
}

static bool add_link(const VrsPendingFile *file, VrsWrite write) {
    const VrsPendingData *data = file->data;
    if (write.first == write.end)
        return true;
    const VkImageSubresourceLayers layers = {data->layers.aspectMask, data->layers.mipLevel,
                                             data->layers.baseArrayLayer + (uint32_t)(write.first - data->start),
                                             (uint32_t)(write.end - write.first)};
    json_t *link = is_image(data) ? vrs_struct_to_json(&vrs_type_VkImageSubresourceLayers, &layers, NULL, NULL)
                                  : json_pack("{sI sI}", "offset", (json_int_t)write.first, "size",
                                              (json_int_t)(write.end - write.first));
    if (!json_object_get(file->owner, "links"))
        json_object_set_new(file->owner, "links", json_array());
    return json_array_append_new(json_object_get(file->owner, "links"), link) == 0 &&
           json_object_set_new(link, "step", json_integer(write.step)) == 0;
}

static bool link_layers(const Written *written, const VrsPendingFile *file, VrsWrite write) {
    for (uint64_t at = write.first; at < write.end; at++) {
        if (((const uint64_t *)written->left)[at] == hash_layer(file->data, (uint32_t)(at - file->data->start)))
            continue;
        if (!add_link(file, (VrsWrite){write.first, at, write.step}))
            return false;
        write.first = at + 1;
    }
    return add_link(file, write);
}

static bool link_bytes(const Written *written, const VrsPendingFile *file, VrsWrite write) {
    size_t size;
    const char *found = (const char *)vrs_copy_bytes(file->data->copy, &size) + (write.first - file->data->start);
    const char *left = (const char *)written->left + write.first;
    const uint64_t base = write.first;
    if (memcmp(left, found, write.end - base) == 0)
        return add_link(file, write);
    for (uint64_t at = base, next; at < write.end; at = next) {
        next = VRS_MIN(vrs_round_up(at + 1, WORD_BYTES), write.end);
        if (memcmp(left + (at - base), found + (at - base), next - at) == 0)
            continue;
        if ((write.first == base || at - write.first >= CHANCE_BYTES) &&
            !add_link(file, (VrsWrite){write.first, at, write.step}))
            return false;
        write.first = next;
    }
    return add_link(file, write);
}

/* A step of another queue may have finished first, though it was submitted later. */
static bool link_range(const Written *written, const VrsPendingFile *file, VrsWrite range) {
    for (VrsWrite write; range.first < range.end; range.first = write.end) {
        write = vrs_next_write(&written->writers, range.first, range.end);
        if (write.step < range.step && !(is_image(file->data) ? link_layers : link_bytes)(written, file, write))
            return false;
    }
    return true;
}

/* Of a buffer, only the blocks that are stored. */
static bool link_input(const Written *written, const VrsPendingFile *file, uint32_t step) {
    const VrsPendingData *data = file->data;
    if (is_image(data))
        return link_range(written, file, (VrsWrite){data->start, data->start + data->layers.layerCount, step});
    size_t size;
    vrs_copy_bytes(data->copy, &size);
    VrsWrite range = {data->start, data->start + size, step};
    for (uint64_t at = range.first, next; at < range.end && !data->may_change; at = next) {
        next = VRS_MIN(vrs_round_up(at + 1, VRS_BUFFER_BLOCK_BYTES), range.end);
        if (data->reach.blocks[at / VRS_BUFFER_BLOCK_BYTES])
            continue;
        if (!link_range(written, file, (VrsWrite){range.first, at, step}))
            return false;
        range.first = next;
    }
    return link_range(written, file, range);
}

bool vrs_link_step(VrsHistory *history, const VrsPassTitle *title, const VrsPendingFile *files, VrsError *error) {
    pthread_mutex_lock(&history->lock);
    if (title->frame > (uint64_t)history->frame + 1)
        forget(history);
    history->frame = VRS_MAX(history->frame, title->frame);
    bool is_linked = true;
    for (const VrsPendingFile *file = files; file && is_linked; file = file->next) {
        const Written *written = file->owner ? find_written(history, file->data->resource) : NULL;
        is_linked = !written || link_input(written, file, title->step);
    }
    for (const VrsPendingFile *file = files; file && is_linked && title->kind != VRS_STEP_PRESENT; file = file->next)
        is_linked = file->owner || note_result(history, file->data, title->step);
    pthread_mutex_unlock(&history->lock);
    return is_linked || vrs_fail_memory(error);
}
