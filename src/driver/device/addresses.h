/* Buffer device addresses. They are virtual: the same on every run, and checked against this table at each use. */
#pragma once
#include "shader/bindings.h"

#include <stdbool.h>

typedef struct VrsAddressTable {
    VrsAddressRange *ranges; /* sorted. One whose buffer has no memory yet has no data. */
    uint32_t count, capacity;
    uint64_t version; /* counts changes */
} VrsAddressTable;

/* Reserves `*address`, or if that is 0, a free address that it stores there. */
VkResult vrs_addresses_reserve(VrsAddressTable *table, VkDeviceAddress *address, uint64_t size);
void vrs_addresses_bind(VrsAddressTable *table, VkDeviceAddress address, uint8_t *data);
void vrs_addresses_release(VrsAddressTable *table, VkDeviceAddress address);

/* Brings a copy of the ranges that have memory up to date. Returns false when memory runs out. */
bool vrs_addresses_mirror(VrsAddressTable *copy, const VrsAddressTable *table);
void vrs_addresses_free(VrsAddressTable *table);

/* From `address` to the end of its buffer, among sorted ranges. It has no data if none holds the address. */
VrsAddressRange vrs_addresses_find(const VrsAddressRange *ranges, uint32_t count, VkDeviceAddress address);
