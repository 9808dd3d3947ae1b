/* Finding the texels and bytes that matter, by zeroing halves. Zeros take next to no room in a zip. */
#include "base/array.h"
#include "shrink/cut.h"

#include <stdlib.h>
#include <string.h>

/* A rectangle in the rows of a part's texels or blocks. A buffer is one row of bytes. */
typedef struct Piece {
    const VrsObject *object;
    uint8_t *first;
    size_t width, height, unit_bytes, stride;
} Piece;

/* Pieces that cannot be zeroed whole. */
typedef struct Remainder {
    Piece *pieces;
    size_t count, capacity;
    size_t weight, heaviest; /* in all, and of one piece */
} Remainder;

typedef struct Cutter {
    VrsCut *cut;
    bool spares_images;
    bool *is_stale; /* by VrsObject.index: the players hold other contents */
    Remainder left;
} Cutter;

static size_t row_bytes(const Piece *piece) {
    return piece->width * piece->unit_bytes;
}

static bool is_zero(const Piece *piece) {
    for (size_t y = 0; y < piece->height; y++)
        if (!vrs_is_all_zero(piece->first + y * piece->stride, row_bytes(piece)))
            return false;
    return true;
}

/* About what it takes in a zip, where repeats are free: the bytes of the words that differ from one a little before. */
static size_t weigh(const Piece *piece) {
    const size_t word = sizeof(uint32_t), period = VRS_MAX(piece->unit_bytes, word);
    size_t weight = 0;
    for (size_t y = 0; y < piece->height; y++) {
        const uint8_t *row = piece->first + y * piece->stride;
        for (size_t x = period; x + word <= row_bytes(piece); x += word)
            weight += memcmp(row + x, row + x - period, word) ? word : 0;
    }
    return weight;
}

static bool keep(Cutter *cutter, Piece piece, size_t weight) {
    Remainder *left = &cutter->left;
    if (!VRS_RESERVE(&left->pieces, &left->capacity, left->count + 1))
        return vrs_fail_memory(cutter->cut->error);
    left->pieces[left->count++] = piece;
    left->weight += weight;
    left->heaviest = VRS_MAX(left->heaviest, weight);
    return true;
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
        has_any = has_any || !is_zero(&pieces[i]);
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

/* The piece is known to matter. Halves are cut at a power of two, and so keep words, vertices and tiles together. */
static bool cut_within(Cutter *cutter, Piece piece, size_t limit) {
    const size_t weight = weigh(&piece);
    if (weight <= limit)
        return keep(cutter, piece, weight);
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
        if ((!matters && !try_zeroing(cutter, &halves[i], 1, &is_gone)) ||
            (!is_gone && !cut_within(cutter, halves[i], limit)))
            return false;
    }
    return true;
}

/* A piece is halved only while it holds a fair share of all that is left. So the checks stay few even where a filter
 * may read much of a texture. Small pieces stay whole, as a faulty device may read a little further than a correct one.
 */
static bool cut_remainder(Cutter *cutter) {
    enum { SHARE = 48, SMALL_BYTES = 2048 };
    for (;;) {
        const Remainder round = cutter->left;
        const size_t limit = VRS_MAX(round.weight / SHARE, SMALL_BYTES);
        if (round.heaviest <= limit)
            return true;
        cutter->left = (Remainder){0};
        bool is_cut = true;
        for (size_t i = 0; is_cut && i < round.count; i++)
            is_cut = cut_within(cutter, round.pieces[i], limit);
        free(round.pieces);
        if (!is_cut)
            return false;
    }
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
        return keep(cutter, *pieces, weigh(pieces));
    size_t half = count / 2;
    const size_t step = pieces[half].object == pieces->object ? 1 : (size_t)-1;
    while (!is_alone && pieces[half].object == pieces[half - 1].object)
        half += step;
    return cut_among(cutter, pieces, half) && cut_among(cutter, pieces + half, count - half);
}

static Piece image_piece(const VrsObject *object, const VrsImagePart *part) {
    const VrsRows rows = vrs_rows_of(&object->image->info, part);
    const size_t stride = (size_t)rows.width * rows.texel_bytes;
    return (Piece){object, (uint8_t *)part->data.bytes, rows.width, part->data.size / stride, rows.texel_bytes, stride};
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
    const bool is_cut = cut_among(&cutter, pieces, count) && cut_remainder(&cutter) && reload_stale(&cutter);
    free(cutter.left.pieces);
    return is_cut;
}
