#include "raster/binning/bins.h"

#include "base/util.h"

#include <string.h>

enum { FIRST_BLOCK_ENTRIES = 16, LARGEST_BLOCK_ENTRIES = 1024, CHUNK_ENTRIES = 1 << 16 };

bool vrs_bins_start(VrsBins *bins, VrsPool *pool, uint32_t tiles_across, uint32_t tile_count) {
    *bins = (VrsBins){pool, VRS_POOL_NEW(pool, VrsBin, tile_count), .across = tiles_across, .count = tile_count};
    return bins->tiles && memset(bins->tiles, 0, tile_count * sizeof *bins->tiles);
}

void vrs_bins_start_chunk(VrsBins *bins, uint32_t chunk) {
    VRS_ASSERT(2 * chunk + 2 > bins->section); /* the readers merge sorted lists */
    bins->section = 2 * chunk + 2;
    bins->entries_left = VRS_MAX(CHUNK_ENTRIES, 4 * bins->count);
}

static bool append(VrsPool *pool, VrsBin *bin, VrsBinEntry entry) {
    if (!bin->room) {
        /* Blocks grow, as each link is a cache miss for the reader. */
        bin->block_size = bin->first ? VRS_MIN(2 * bin->block_size, LARGEST_BLOCK_ENTRIES) : FIRST_BLOCK_ENTRIES;
        VrsBinEntry *block = VRS_POOL_NEW(pool, VrsBinEntry, bin->block_size);
        if (!block)
            return false;
        if (bin->first)
            *bin->next = (VrsBinEntry)block | VRS_ENTRY_LINK;
        else
            bin->first = block;
        bin->next = block;
        bin->room = bin->block_size - 1; /* the last is for the link */
    }
    bin->room--;
    *bin->next++ = entry;
    return true;
}

static bool add(VrsBins *bins, VrsBin *bin, const VrsPrimitive *primitive) {
    VRS_ASSERT((VrsBinEntry)primitive % (1 << VRS_ENTRY_TAG_BITS) == 0);
    if (bin->section != bins->section &&
        !append(bins->pool, bin, (VrsBinEntry)bins->section << VRS_ENTRY_TAG_BITS | VRS_ENTRY_SECTION))
        return false;
    bin->section = bins->section;
    return append(bins->pool, bin, (VrsBinEntry)primitive);
}

bool vrs_bins_add_anywhere(VrsBins *bins, const VrsPrimitive *primitive) {
    const uint32_t left = primitive->left / VRS_TILE_SIZE, right = primitive->right / VRS_TILE_SIZE;
    const uint32_t top = primitive->top / VRS_TILE_SIZE, bottom = primitive->bottom / VRS_TILE_SIZE;
    bins->entries_left -= (right - left + 1) * (bottom - top + 1);
    if (bins->entries_left < 0) {
        bins->section |= 1;
        return add(bins, &bins->overflow, primitive);
    }
    for (uint32_t y = top; y <= bottom; y++)
        for (uint32_t x = left; x <= right; x++)
            if (!add(bins, &bins->tiles[y * bins->across + x], primitive))
                return false;
    return true;
}

static uint32_t chunk_of(VrsBinEntry section) {
    return (uint32_t)(section >> VRS_ENTRY_TAG_BITS) / 2 - 1;
}

uint32_t vrs_peek_at_chunks(VrsBinReader reader, uint32_t chunks[VRS_PEEKED_ENTRIES]) {
    uint32_t count = 0;
    for (int n = 0; n < VRS_PEEKED_ENTRIES && reader.next != reader.end; n++, reader.next++) {
        if (*reader.next & VRS_ENTRY_LINK)
            reader.next = (const VrsBinEntry *)(*reader.next - VRS_ENTRY_LINK);
        chunks[count] = chunk_of(*reader.next);
        count += *reader.next & VRS_ENTRY_SECTION;
    }
    return count;
}

VrsBinReader *vrs_next_section(VrsBinReader *readers, uint32_t count, uint32_t *chunk) {
    VrsBinReader *earliest = NULL;
    for (VrsBinReader *reader = readers; reader < readers + count; reader++)
        if (reader->next != reader->end && (!earliest || *reader->next < *earliest->next))
            earliest = reader;
    VRS_ASSERT(!earliest || *earliest->next & VRS_ENTRY_SECTION); /* the one before was read to its end */
    if (earliest)
        *chunk = chunk_of(*earliest->next++);
    return earliest;
}
