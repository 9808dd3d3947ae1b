#include "driver/device/addresses.h"

#include "base/assert.h"
#include "base/util.h"

#include <stdlib.h>
#include <string.h>

/* Above 32 bits, so that a program that truncates an address fails here as it would on a GPU. */
static const VkDeviceAddress FIRST_ADDRESS = (VkDeviceAddress)1 << 40;
/* The alignment of an address, and the least gap after a buffer, so that an overrun meets no other buffer. */
static const VkDeviceAddress SPACING = 1 << 16;

static bool make_room(VrsAddressTable *table, uint32_t count) {
    if (count <= table->capacity)
        return true;
    VrsAddressRange *ranges = realloc(table->ranges, 2 * (size_t)count * sizeof *ranges);
    if (!ranges)
        return false;
    table->ranges = ranges;
    table->capacity = 2 * count;
    return true;
}

/* The first range that starts at or above `address`. */
static uint32_t lower_bound(const VrsAddressTable *table, VkDeviceAddress address) {
    uint32_t low = 0, high = table->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (table->ranges[middle].address < address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static uint32_t index_of(const VrsAddressTable *table, VkDeviceAddress address) {
    const uint32_t at = lower_bound(table, address);
    VRS_ASSERT(at < table->count && table->ranges[at].address == address);
    return at;
}

static VkDeviceAddress end_before(const VrsAddressTable *table, uint32_t index) {
    return index ? table->ranges[index - 1].address + table->ranges[index - 1].size : 0;
}

VkResult vrs_addresses_reserve(VrsAddressTable *table, VkDeviceAddress *address, uint64_t size) {
    VkDeviceAddress start = *address;
    if (!start)
        start = vrs_round_up(VRS_MAX(end_before(table, table->count), FIRST_ADDRESS), SPACING) + SPACING;
    uint32_t at = lower_bound(table, start);
    VkDeviceAddress limit = at < table->count ? table->ranges[at].address : UINT64_MAX;
    if (!start || start < end_before(table, at) || size > limit - start)
        return VK_ERROR_INVALID_OPAQUE_CAPTURE_ADDRESS;
    if (!make_room(table, table->count + 1))
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    memmove(&table->ranges[at + 1], &table->ranges[at], (table->count++ - at) * sizeof *table->ranges);
    table->ranges[at] = (VrsAddressRange){start, size};
    *address = start;
    return VK_SUCCESS;
}

void vrs_addresses_bind(VrsAddressTable *table, VkDeviceAddress address, uint8_t *data) {
    table->ranges[index_of(table, address)].data = data;
    table->version++;
}

void vrs_addresses_release(VrsAddressTable *table, VkDeviceAddress address) {
    uint32_t at = index_of(table, address);
    memmove(&table->ranges[at], &table->ranges[at + 1], (--table->count - at) * sizeof *table->ranges);
    table->version++;
}

bool vrs_addresses_mirror(VrsAddressTable *copy, const VrsAddressTable *table) {
    if (copy->version == table->version)
        return true;
    if (!make_room(copy, table->count))
        return false;
    copy->count = 0;
    for (uint32_t i = 0; i < table->count; i++)
        if (table->ranges[i].data)
            copy->ranges[copy->count++] = table->ranges[i];
    copy->version = table->version;
    return true;
}

VrsAddressRange vrs_addresses_find(const VrsAddressRange *ranges, uint32_t count, VkDeviceAddress address) {
    const uint32_t after = lower_bound(&(VrsAddressTable){(VrsAddressRange *)ranges, count}, address + 1);
    const VrsAddressRange *range = after ? &ranges[after - 1] : NULL;
    const uint64_t offset = range ? address - range->address : 0;
    if (!range || !range->data || offset >= range->size)
        return (VrsAddressRange){address};
    return (VrsAddressRange){address, range->size - offset, range->data + offset};
}

void vrs_addresses_free(VrsAddressTable *table) {
    free(table->ranges);
}
