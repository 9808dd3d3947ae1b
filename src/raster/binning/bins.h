/* Each thread's lists of the primitives that reach each tile, and reading the lists of all threads in draw order.
 *
 * A thread takes chunks in rising order, so its lists are sorted, and a tile merges them chunk by chunk. */
#pragma once
#include "raster/subpass/pool.h"
#include "simd/primitive.h"
#include "simd/tile.h"

/* An entry is a primitive's address; or, by its low bits, the start of a section or a link to more entries. */
typedef uintptr_t VrsBinEntry;
enum { VRS_ENTRY_SECTION = 1, VRS_ENTRY_LINK = 2, VRS_ENTRY_TAG_BITS = 2 };

typedef struct VrsBin {
    VrsBinEntry *first, *next;
    uint16_t room, block_size;
    uint32_t section; /* the last that was started */
} VrsBin;

/* A chunk that has made its fill of entries puts its other primitives in the overflow bin, which every tile reads.
 * That bounds memory. Chunk n is section 2n + 2 of the tiles' bins, and section 2n + 3 of the overflow bin. */
typedef struct VrsBins {
    VrsPool *pool; /* also for the vertices and primitives, until the tiles have drawn them */
    VrsBin *tiles;
    VrsBin overflow;
    uint32_t across, count;
    uint32_t section;
    int64_t entries_left;
} VrsBins;

/* All return false when memory runs out. */
bool vrs_bins_start(VrsBins *bins, VrsPool *pool, uint32_t tiles_across, uint32_t tile_count);
void vrs_bins_start_chunk(VrsBins *bins, uint32_t chunk);
bool vrs_bins_add_anywhere(VrsBins *bins, const VrsPrimitive *primitive);

static inline bool vrs_bins_add(VrsBins *bins, const VrsPrimitive *primitive) {
    VRS_ASSERT(primitive->left <= primitive->right && primitive->right / VRS_TILE_SIZE < bins->across);
    VRS_ASSERT(primitive->top <= primitive->bottom && primitive->bottom / VRS_TILE_SIZE * bins->across < bins->count);
    VrsBin *bin = &bins->tiles[primitive->top / VRS_TILE_SIZE * bins->across + primitive->left / VRS_TILE_SIZE];
    const bool one_tile = ((primitive->left ^ primitive->right) | (primitive->top ^ primitive->bottom)) < VRS_TILE_SIZE;
    if (!one_tile || bin->section != bins->section || !bin->room)
        return vrs_bins_add_anywhere(bins, primitive);
    bin->room--;
    *bin->next++ = (VrsBinEntry)primitive;
    return true;
}

typedef struct VrsBinReader {
    const VrsBinEntry *next, *end;
    bool is_overflow; /* its primitives may miss the tile */
} VrsBinReader;

static inline VrsBinReader vrs_bin_reader(const VrsBin *bin) {
    return (VrsBinReader){bin->first, bin->next, bin->section % 2};
}

/* Enters the earliest section that any of the readers has left, and returns that reader; NULL if there is none. */
VrsBinReader *vrs_next_section(VrsBinReader *readers, uint32_t count, uint32_t *chunk);

/* The chunks of the sections that start in the reader's next VRS_PEEKED_ENTRIES entries. Returns how many. */
enum { VRS_PEEKED_ENTRIES = 256 };
uint32_t vrs_peek_at_chunks(VrsBinReader reader, uint32_t chunks[VRS_PEEKED_ENTRIES]);

/* NULL at the end of the section. */
static inline const VrsPrimitive *vrs_next_primitive(VrsBinReader *reader) {
    if (reader->next == reader->end)
        return NULL;
    if (*reader->next & VRS_ENTRY_LINK)
        reader->next = (const VrsBinEntry *)(*reader->next - VRS_ENTRY_LINK);
    return *reader->next & VRS_ENTRY_SECTION ? NULL : (const VrsPrimitive *)*reader->next++;
}
