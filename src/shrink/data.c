/* Finding the texels and bytes that matter, by zeroing halves. Zeros take next to no room in a zip. */
#include "shrink/cut.h"

#include <stdlib.h>
#include <string.h>

/* A rectangle in the rows of a part's texels or blocks. A buffer is one row of bytes. */
typedef struct Piece {
    const VrsObject *object;
    uint8_t *first;
    size_t width, height, unit_bytes, stride;
} Piece;

typedef struct Cutter {
    VrsCut *cut;
    bool spares_images;
    bool *is_stale; /* by VrsObject.index: the players hold other contents */
} Cutter;

static size_t row_bytes(const Piece *piece) {
    return piece->width * piece->unit_bytes;
}

static bool has_more_than(const Piece *piece, size_t limit) {
    size_t count = 0;
    for (size_t y = 0; y < piece->height; y++) {
        const uint8_t *row = piece->first + y * piece->stride;
        for (size_t x = vrs_is_all_zero(row, row_bytes(piece)) ? row_bytes(piece) : 0; x < row_bytes(piece); x++)
            if (row[x] && ++count > limit)
                return true;
    }
    return false;
}

static bool reload_stale(Cutter *cutter) {
    VrsCut *cut = cutter->cut;
    for (const VrsObject *object = cut->pass->objects; object; object = object->next) {
        if (cutter->is_stale[object->index] &&
            !(vrs_reload_resource(cut->reference, object, cut->error) &&
              (!cut->device || vrs_reload_resource(cut->device, object, cut->error))))
            return false;
        cutter->is_stale[object->index] = false;
    }
    return true;
}

/* Exchanges the pieces' bytes with `spare`. */
static void swap_pieces(Cutter *cutter, const Piece *pieces, size_t count, uint8_t *spare) {
    for (const Piece *piece = pieces; piece < pieces + count; piece++) {
        cutter->is_stale[piece->object->index] = true;
        for (size_t y = 0; y < piece->height; y++, spare += row_bytes(piece)) {
            uint8_t *row = piece->first + y * piece->stride, held[256];
            for (size_t x = 0; x < row_bytes(piece); x += sizeof held) {
                const size_t size = VRS_MIN(sizeof held, row_bytes(piece) - x);
                memcpy(held, row + x, size);
                memcpy(row + x, spare + x, size);
                memcpy(spare + x, held, size);
            }
        }
    }
}

static bool try_zeroing(Cutter *cutter, const Piece *pieces, size_t count, bool *holds) {
    size_t bytes = 0;
    bool has_any = false;
    for (size_t i = 0; i < count; i++) {
        bytes += row_bytes(&pieces[i]) * pieces[i].height;
        has_any = has_any || has_more_than(&pieces[i], 0);
    }
    *holds = true;
    if (!has_any)
        return true;
    uint8_t *spare = calloc(bytes + 1, 1);
    if (!spare)
        return vrs_fail_memory(cutter->cut->error);
    swap_pieces(cutter, pieces, count, spare);
    const bool is_checked = reload_stale(cutter) && vrs_check_cut(cutter->cut, holds);
    if (!*holds)
        swap_pieces(cutter, pieces, count, spare);
    free(spare);
    return is_checked;
}

/* A piece is not halved again if no more of its bytes than this differ from zero. That would cost more checks than it
 * is worth, the more so in a large region, and a faulty device may read a little further than a correct one. */
static size_t smallest_piece(VkExtent2D region) {
    enum { BYTES = 2048, SIDE = 32 };
    return BYTES * vrs_divide_up(VRS_MAX(region.width, region.height), SIDE);
}

/* The piece is known to matter. Halves are cut at a power of two, and so keep words, vertices and tiles together. */
static bool cut_within(Cutter *cutter, Piece piece) {
    if (!has_more_than(&piece, smallest_piece(cutter->cut->region.extent)))
        return true;
    const bool cuts_rows = piece.height > piece.width;
    const size_t size = (size_t)1 << vrs_log2((uint32_t)((cuts_rows ? piece.height : piece.width) - 1));
    Piece halves[2] = {piece, piece};
    *(cuts_rows ? &halves[0].height : &halves[0].width) = size;
    *(cuts_rows ? &halves[1].height : &halves[1].width) -= size;
    halves[1].first += size * (cuts_rows ? piece.stride : piece.unit_bytes);
    bool is_gone = false;
    for (size_t i = 0; i < 2; i++) {
        /* If the first half is gone, what matters is in the second. */
        const bool matters = is_gone;
        is_gone = false;
        if ((!matters && !try_zeroing(cutter, &halves[i], 1, &is_gone)) || (!is_gone && !cut_within(cutter, halves[i])))
            return false;
    }
    return true;
}

/* The pieces of one object follow each other, and are parted only once it is alone. */
static bool cut_among(Cutter *cutter, const Piece *pieces, size_t count) {
    bool holds = false;
    if (!try_zeroing(cutter, pieces, count, &holds))
        return false;
    if (holds)
        return true;
    const bool is_alone = pieces->object == pieces[count - 1].object;
    if (is_alone && cutter->spares_images && pieces->object->type == VK_OBJECT_TYPE_IMAGE)
        return true;
    if (count == 1)
        return cut_within(cutter, *pieces);
    size_t half = count / 2;
    const size_t step = pieces[half].object == pieces->object ? 1 : (size_t)-1;
    while (!is_alone && pieces[half].object == pieces[half - 1].object)
        half += step;
    return cut_among(cutter, pieces, half) && cut_among(cutter, pieces + half, count - half);
}

static Piece image_piece(const VrsObject *object, const VrsImagePart *part) {
    const VkImageCreateInfo *info = &object->image->info;
    const VrsFormatBlock *block = vrs_format_block(info->format);
    const size_t unit = vrs_format_plane_bytes(block, part->subresource.aspectMask, (VkExtent3D){1, 1, 1});
    const size_t width = VRS_MIN(vrs_divide_up(vrs_level_extent(info, part->subresource.mipLevel).width, block->width),
                                 part->data.size / unit);
    return (Piece){object, (uint8_t *)part->data.bytes, width, part->data.size / (width * unit), unit, width * unit};
}

/* A rate image or density map is small, and a fault may depend on any of its texels. */
static uint32_t parts_to_cut(const VrsObject *object) {
    const VkImageUsageFlags maps =
        VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR | VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT;
    if (object->type == VK_OBJECT_TYPE_BUFFER)
        return object->buffer->part_count;
    return object->type == VK_OBJECT_TYPE_IMAGE && !(object->image->info.usage & maps) ? object->image->part_count : 0;
}

bool vrs_cut_data(VrsCut *cut, bool spares_images) {
    size_t count = 0;
    for (const VrsObject *object = cut->pass->objects; object; object = object->next)
        count += parts_to_cut(object);
    Cutter cutter = {cut, spares_images, vrs_cut_alloc(cut, cut->scene->object_count, sizeof(bool))};
    Piece *pieces = vrs_cut_alloc(cut, count, sizeof *pieces), *piece = pieces;
    if (!cutter.is_stale || !pieces)
        return false;
    for (const VrsObject *object = cut->pass->objects; object; object = object->next) {
        const bool is_image = object->type == VK_OBJECT_TYPE_IMAGE;
        for (uint32_t i = 0; i < parts_to_cut(object); i++) {
            VrsData *data = is_image ? &object->image->parts[i].data : &object->buffer->parts[i].data;
            if (!vrs_load_for_cutting(cut, data))
                return false;
            *piece++ = is_image ? image_piece(object, &object->image->parts[i])
                                : (Piece){object, (uint8_t *)data->bytes, data->size, 1, 1, data->size};
        }
    }
    return cut_among(&cutter, pieces, count) && reload_stale(&cutter);
}
