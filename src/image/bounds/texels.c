#include "image/bounds/texels.h"

#include "image/bounds/depths.h"

#include <stdlib.h>
#include <string.h>

/* Larger numbers are tighter and slower, and any are sound. */
enum {
    MOST_SINGLE_TEXELS = 64, /* in a box; beyond, it is rounded outward to blocks or larger squares */
    MOST_BYTE_TEXELS = 512,  /* likewise, where they need not be decoded */
    MOST_SQUARES = 16,
    MOST_DEPTHS = 1 << 8,  /* in a box of a shadow map; beyond, it may hold any depth */
    MOST_TEXELS = 1 << 20, /* likewise, of any texture */
};

/* The hull of a square whose side is VRS_BLOCK_SIZE << scale. */
struct Summary {
    TexelRange hull;
    bool known;
};

static bool is_same_view(const VrsTexture *a, const VrsTexture *b) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): padding that differs costs only a second source. */
    return a->data == b->data && memcmp(a, b, sizeof *a) == 0;
}

Source *vrs_find_source(TexelCache *cache, VrsIsa isa, const VrsTexture *texture) {
    Source **link = &cache->sources;
    while (*link && !is_same_view(&(*link)->texture, texture))
        link = &(*link)->next;
    Source *source = *link;
    if (source) {
        *link = source->next;
    } else {
        source = calloc(1, sizeof *source);
        if (!source)
            return NULL;
        memcpy(&source->texture, texture, sizeof *texture);
        source->cache = cache;
        source->holds_depths = vrs_holds_depths(texture);
        source->holds_bytes = vrs_find_byte_values(texture, isa, &source->bytes);
        source->key = (uint64_t)++cache->source_count << 40;
        vrs_find_precision(texture, &source->precision);
    }
    source->isa = isa;
    source->next = cache->sources;
    return cache->sources = source;
}

void vrs_forget_sources(TexelCache *cache) {
    while (cache->sources) {
        Source *source = cache->sources;
        cache->sources = source->next;
        for (uint32_t level = 0; level < VRS_LEVEL_TABLE; level++)
            for (uint32_t scale = 0; scale < SUMMARY_SCALES; scale++)
                free(source->summaries[level][scale]);
        free(source);
    }
}

/* The 4x4 texels from `first` on, up to `last`. They lie in up to four compressed blocks, if those are large. */
static void decompress(const VrsTexture *texture, Slice slice, const uint32_t first[2], const uint32_t last[2],
                       uint8_t *texels) {
    const uint32_t width = texture->block[0], height = texture->block[1], bytes = texture->layout.bytes;
    const uint32_t right = first[0] + VRS_MIN(last[0], VRS_BLOCK_SIZE - 1),
                   bottom = first[1] + VRS_MIN(last[1], VRS_BLOCK_SIZE - 1);
    for (uint32_t row = first[1] / height; row <= bottom / height; row++)
        for (uint32_t column = first[0] / width; column <= right / width; column++) {
            uint8_t decoded[VRS_MAX_DECODED_BLOCK_BYTES];
            texture->decode_block(
                texture->data + (size_t)element_at(texture, slice, column, row) * texture->element_bytes, decoded);
            for (uint32_t n = 0; n < VRS_BLOCK_TEXELS; n++) {
                const uint32_t x = first[0] + n % VRS_BLOCK_SIZE - column * width,
                               y = first[1] + n / VRS_BLOCK_SIZE - row * height;
                if (x < width && y < height)
                    memcpy(texels + n * bytes, decoded + (y * width + x) * bytes, bytes);
            }
        }
}

/* `last` is the block's last texel that exists, counted from `first`. Those beyond repeat it. */
static void decode_exactly(const Source *source, Slice slice, const uint32_t first[2], const uint32_t last[2],
                           TexelRange texels[VRS_BLOCK_TEXELS]) {
    const VrsTexture *texture = &source->texture;
    const VrsTexelKernels *kernels = vrs_texel_kernels(source->isa);
    uint8_t decoded[(VRS_BLOCK_TEXELS + 1) * VRS_MAX_DECODED_TEXEL_BYTES] = {0};
    const uint8_t *data = decoded;
    const uint32_t pitch = texture->decode_block ? VRS_BLOCK_SIZE : texture->row_pitch[slice.level];
    if (texture->decode_block)
        decompress(texture, slice, first, last, decoded);
    else
        data = texture->data + (size_t)element_at(texture, slice, first[0], first[1]) * texture->element_bytes;
    VrsRow elements, words[VRS_TEXEL_WORDS], rgba[4];
    for (uint32_t n = 0; n < VRS_BLOCK_TEXELS; n++)
        elements.u[n] = VRS_MIN(n / VRS_BLOCK_SIZE, last[1]) * pitch + VRS_MIN(n % VRS_BLOCK_SIZE, last[0]);
    kernels->load(data, texture->decode_block ? texture->layout.bytes : texture->element_bytes, &elements, words,
                  VRS_BLOCK_TEXELS);
    kernels->decode(&texture->layout, words, (VrsRow *const[]){&rgba[0], &rgba[1], &rgba[2], &rgba[3]},
                    VRS_BLOCK_TEXELS);
    for (uint32_t n = 0; n < VRS_BLOCK_TEXELS; n++)
        texels[n] = exact_range(&source->precision, (RgbaBits){rgba[0].i[n], rgba[1].i[n], rgba[2].i[n], rgba[3].i[n]});
}

void vrs_decode_ranges(const Source *source, Slice slice, uint32_t x, uint32_t y, Block *block) {
    const VrsTexture *texture = &source->texture;
    const uint32_t first[] = {x * VRS_BLOCK_SIZE, y * VRS_BLOCK_SIZE};
    const uint32_t last[] = {size_of_level(texture, 0, slice.level) - 1 - first[0],
                             size_of_level(texture, 1, slice.level) - 1 - first[1]};
    if (texture->block[0] != VRS_BLOCK_SIZE ||
        !vrs_bound_block(texture, texture->data + (size_t)element_at(texture, slice, x, y) * texture->element_bytes,
                         block->texels))
        decode_exactly(source, slice, first, last, block->texels);
    TexelRange hull = source->precision.none;
    for (uint32_t n = 0; n < VRS_BLOCK_TEXELS; n++) {
        if (n % VRS_BLOCK_SIZE <= last[0] && n / VRS_BLOCK_SIZE <= last[1])
            hull = texel_hull(&source->precision, hull, block->texels[n]);
    }
    block->hull = hull;
}

static uint32_t squares_along(const Source *source, uint32_t axis, uint32_t level, uint32_t scale) {
    return ((size_of_level(&source->texture, axis, level) - 1) / VRS_BLOCK_SIZE >> scale) + 1;
}

static TexelRange hull_of_squares(Source *source, Slice slice, uint32_t scale, Box squares);

static void summarize(Source *source, Slice slice, uint32_t scale, uint32_t x, uint32_t y, Summary *summary) {
    summary->known = true;
    const uint32_t side = VRS_BLOCK_SIZE << scale;
    if (source->holds_bytes && (uint64_t)side * side <= MOST_BYTE_TEXELS) {
        const Box box = {{x * side, y * side},
                         {VRS_MIN((x + 1) * side, size_of_level(&source->texture, 0, slice.level)) - 1,
                          VRS_MIN((y + 1) * side, size_of_level(&source->texture, 1, slice.level)) - 1}};
        summary->hull = vrs_range_of_bytes(&source->texture, &source->bytes, slice, box);
        return;
    }
    if (scale == 0) {
        summary->hull = block_at(source, slice, x, y)->hull;
        return;
    }
    const Box quarters = {{2 * x, 2 * y},
                          {VRS_MIN(2 * x + 1, squares_along(source, 0, slice.level, scale - 1) - 1),
                           VRS_MIN(2 * y + 1, squares_along(source, 1, slice.level, scale - 1) - 1)}};
    summary->hull = hull_of_squares(source, slice, scale - 1, quarters);
}

static TexelRange hull_of_squares(Source *source, Slice slice, uint32_t scale, Box squares) {
    const size_t width = squares_along(source, 0, slice.level, scale),
                 height = squares_along(source, 1, slice.level, scale);
    Summary **summaries = &source->summaries[slice.level][scale];
    if (!*summaries) {
        const size_t layers = (size_t)source->texture.layers * size_of_level(&source->texture, 2, slice.level);
        *summaries = calloc(width * height * layers, sizeof **summaries);
        if (!*summaries)
            return source->precision.all;
    }
    TexelRange hull = source->precision.none;
    for (uint32_t y = squares.first[1]; y <= squares.last[1]; y++) {
        Summary *row = *summaries + (slice.layer * height + y) * width;
        for (uint32_t x = squares.first[0]; x <= squares.last[0]; x++) {
            if (!row[x].known)
                summarize(source, slice, scale, x, y, &row[x]);
            hull = texel_hull(&source->precision, hull, row[x].hull);
        }
    }
    return hull;
}

/* `side` is a power of two. */
static inline uint64_t parts_of(Box box, uint32_t side) {
    const uint32_t shift = vrs_log2(side);
    return (uint64_t)((box.last[0] >> shift) - (box.first[0] >> shift) + 1) *
           ((box.last[1] >> shift) - (box.first[1] >> shift) + 1);
}

/* The texels of one block that lie in the box. */
static TexelRange block_range(Source *source, Slice slice, Box box, uint32_t x, uint32_t y) {
    const Block *block = block_at(source, slice, x / VRS_BLOCK_SIZE, y / VRS_BLOCK_SIZE);
    const uint32_t left = VRS_MAX(box.first[0], x) - x, right = VRS_MIN(box.last[0] - x, VRS_BLOCK_SIZE - 1);
    const uint32_t top = VRS_MAX(box.first[1], y) - y, bottom = VRS_MIN(box.last[1] - y, VRS_BLOCK_SIZE - 1);
    if ((right - left + 1) * (bottom - top + 1) == VRS_BLOCK_TEXELS)
        return block->hull;
    TexelRange hull = source->precision.none;
    for (uint32_t row = top; row <= bottom; row++)
        for (uint32_t column = left; column <= right; column++)
            hull = texel_hull(&source->precision, hull, block->texels[row * VRS_BLOCK_SIZE + column]);
    return hull;
}

static TexelRange squares_range(Source *source, Slice slice, Box box) {
    uint32_t scale = 0;
    while (parts_of(box, VRS_BLOCK_SIZE << scale) > MOST_SQUARES)
        scale++;
    const uint32_t shift = scale + vrs_log2(VRS_BLOCK_SIZE);
    const Box squares = {{box.first[0] >> shift, box.first[1] >> shift}, {box.last[0] >> shift, box.last[1] >> shift}};
    LastBox *last = &source->last_boxes[slice.level];
    if (last->side == 1u << shift && last->layer == slice.layer &&
        memcmp(&last->squares, &squares, sizeof squares) == 0)
        return last->hull;
    const TexelRange hull = hull_of_squares(source, slice, scale, squares);
    *last = (LastBox){hull, squares, 1u << shift, slice.layer};
    return hull;
}

TexelRange vrs_box_range(Source *source, Slice slice, Box box) {
    const uint64_t texels = parts_of(box, 1);
    if (source->holds_depths && texels <= MOST_DEPTHS)
        return vrs_range_of_depths(&source->texture, slice, box);
    if (source->holds_bytes && texels <= MOST_BYTE_TEXELS)
        return vrs_range_of_bytes(&source->texture, &source->bytes, slice, box);
    if (texels > (source->compares ? MOST_DEPTHS : MOST_TEXELS))
        return source->precision.all;
    if (texels > MOST_SINGLE_TEXELS)
        return squares_range(source, slice, box);
    TexelRange hull = source->precision.none;
    for (uint32_t y = box.first[1] / VRS_BLOCK_SIZE * VRS_BLOCK_SIZE; y <= box.last[1]; y += VRS_BLOCK_SIZE)
        for (uint32_t x = box.first[0] / VRS_BLOCK_SIZE * VRS_BLOCK_SIZE; x <= box.last[0]; x += VRS_BLOCK_SIZE)
            hull = texel_hull(&source->precision, hull, block_range(source, slice, box, x, y));
    return hull;
}

void vrs_read_ranges(void *source, const VrsRow at[4], uint32_t lanes, VrsRow *const low[4], VrsRow *const high[4]) {
    TexelRange texels[VRS_LANES];
    for (uint32_t n = 0; n < lanes; n++)
        texels[n] = texel_at(source, (Slice){at[3].u[n], at[2].u[n]}, at[0].u[n], at[1].u[n]);
    for (int c = 0; c < 4; c++) {
        for (uint32_t n = 0; low[c] && n < lanes; n++) {
            low[c]->f[n] = texels[n].low[c];
            high[c]->f[n] = texels[n].high[c];
        }
    }
}
