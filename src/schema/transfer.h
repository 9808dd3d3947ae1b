/* What a transfer command reads and writes, for the capture layer and for the scene reader. */
#pragma once
#include "schema/tables.h"

/* One side of one region. The handles are whatever the command holds. */
typedef struct VrsTransferSide {
    uint32_t region;
    bool is_written;

    VkBuffer buffer;
    VkDeviceSize offset, size;     /* the size may be VK_WHOLE_SIZE, and is 0 where `rows` tells it */
    const VkBufferImageCopy *rows; /* which the buffer holds of `image` */

    VkImage image;
    VkImageLayout layout;
    VkImageSubresourceRange range;
    bool is_whole;         /* a clear: it has no corners */
    int64_t corners[2][3]; /* in texels; the second is just outside. A blit's may be in either order */
    VkImage unit;          /* the image in whose texel blocks the size of a copy counts, if that is another */
} VrsTransferSide;

typedef bool VrsTransferVisitor(void *context, const VrsTransferSide *side);

static inline bool vrs_command_transfers(VrsCommandId id) {
    return id >= VRS_CMD_COPY_BUFFER && id <= VRS_CMD_CLEAR_DEPTH_STENCIL_IMAGE;
}

/* Stops, and returns false, when the visitor does. A buffer that holds rows comes after its image. */
bool vrs_visit_transfer(VrsCommandId id, const void *arguments, VrsTransferVisitor *visit, void *context);

/* From the first byte of the rows to the last. UINT64_MAX if that is too many to count. */
uint64_t vrs_rows_bytes(const VkBufferImageCopy *rows, VkFormat format);

/* The corners of an image's side, lower first, in its own texels. `unit` is the format of that member's image. */
void vrs_transfer_box(const VrsTransferSide *side, VkFormat format, VkFormat unit, int64_t box[2][3]);
