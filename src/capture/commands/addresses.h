/* The commands of VK_KHR_device_address_commands, as the older ones that name buffers. That extension is newer than the
 * oldest headers that serve, with which its commands are unknown ones. */
#pragma once
#include "capture/commands/call.h"

static inline bool vrs_binds_addresses(VrsCallId id) {
#ifdef VK_KHR_device_address_commands
    return id == VRS_CALL_BIND_INDEX_BUFFER_3_KHR || id == VRS_CALL_BIND_VERTEX_BUFFERS_3_KHR;
#else
    return false;
#endif
}

/* A command is cut into pieces where no one older command says the same of all its regions or bindings. */
typedef struct VrsPiece {
    const VrsCall *meaning;
    const VrsCall *recorded; /* the program's command, with only the items of this piece */
    uint32_t next;           /* the item that the next piece begins with, or 0 after the last */
} VrsPiece;

/* The piece that begins with the item `first`. Any other command is one piece, and its own meaning. An address that
 * lies in no buffer gives a handle that none has. `meaning` is NULL if memory runs out. Needs the device's lock. */
VrsPiece vrs_piece_of_call(const VrsLayerDevice *device, const VrsCall *call, uint32_t first, VrsArena *arena);

typedef void VrsRangeBarrierVisitor(const void *context, VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size,
                                    uint32_t source_family, uint32_t destination_family);
void vrs_visit_range_barriers(const VrsLayerDevice *device, const VkDependencyInfo *dependency,
                              VrsRangeBarrierVisitor *visit, const void *context);
