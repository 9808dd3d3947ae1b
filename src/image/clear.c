#include "base/assert.h"
#include "base/util.h"
#include "image/region.h"
#include "image/transfer.h"

#include <string.h>

/* A multiple of every texel size. */
enum { PATTERN_BYTES = 192 };

typedef struct Clear {
    VrsSurface surface;
    uint8_t pattern[PATTERN_BYTES];
} Clear;

/* "Clear Values": integers are cast to the size of their field, where encoding would clamp them. */
static void cast_integers(const VrsFormat *format, VkClearColorValue *color) {
    for (int c = 0; c < 4; c++) {
        uint32_t unused = (32 - format->layout.fields[c].bits) % 32, top = color->uint32[c] << unused;
        color->uint32[c] = format->numeric == VRS_NUMERIC_SINT ? (uint32_t)((int32_t)top >> unused) : top >> unused;
    }
}

/* The value holds R and G of 64 bits. There may be no others (VUID 09678); those of a rate image become zero. */
static void pack_wide(const VrsFormat *format, const VkClearColorValue *color, void *texel) {
    memset(texel, 0, format->bytes);
    memcpy(texel, color, VRS_MIN(format->bytes, sizeof *color));
}

static bool prepare(Clear *clear, const VrsSurface *surface, const VkClearRect *rect, const VkClearValue *value) {
    clear->surface = vrs_surface_crop(surface, rect);
    const VrsFormat *format = vrs_format(clear->surface.format);
    if (!format || format->decode_block)
        return false;
    VkClearColorValue color = {0};
    if (format->aspects == VK_IMAGE_ASPECT_COLOR_BIT)
        color = value->color;
    else if (format->aspects == VK_IMAGE_ASPECT_DEPTH_BIT)
        color.float32[0] = value->depthStencil.depth;
    else
        color.uint32[0] = value->depthStencil.stencil;
    if (vrs_format_is_integer(format) && !format->is_wide)
        cast_integers(format, &color);
    /* A row is filled with whole patterns, so each must end with a texel. */
    VRS_ASSERT(PATTERN_BYTES % format->bytes == 0);
    (format->is_wide ? pack_wide : vrs_format_encode_one)(format, &color, clear->pattern);
    for (size_t filled = format->bytes; filled < PATTERN_BYTES; filled *= 2)
        memcpy(clear->pattern + filled, clear->pattern, VRS_MIN(filled, PATTERN_BYTES - filled));
    return true;
}

static void fill(uint8_t *to, size_t bytes, const uint8_t pattern[PATTERN_BYTES]) {
    /* The C library has the widest stores, and most clears are to zero. */
    if (memcmp(pattern, pattern + 1, PATTERN_BYTES - 1) == 0) {
        memset(to, *pattern, bytes);
        return;
    }
    for (; bytes > PATTERN_BYTES; bytes -= PATTERN_BYTES, to += PATTERN_BYTES)
        memcpy(to, pattern, PATTERN_BYTES);
    memcpy(to, pattern, bytes);
}

static void clear_row(const void *context, uint32_t y, uint32_t layer) {
    const Clear *clear = context;
    for (uint32_t sample = 0; sample < clear->surface.samples; sample++)
        fill(vrs_surface_texel(&clear->surface, 0, y, layer, sample),
             (size_t)clear->surface.width * clear->surface.texel_bytes, clear->pattern);
}

typedef struct WordFill {
    uint8_t *target;
    uint32_t pattern[PATTERN_BYTES / 4];
} WordFill;

static void fill_range(const void *context, uint64_t first, uint64_t end) {
    const WordFill *words = context;
    fill(words->target + 4 * first, 4 * (end - first), (const uint8_t *)words->pattern);
}

void vrs_fill_words(uint8_t *target, uint64_t count, uint32_t word) {
    WordFill words = {target};
    for (size_t n = 0; n < VRS_COUNT(words.pattern); n++)
        words.pattern[n] = word;
    if (count)
        vrs_share_work(count, 4 * count, fill_range, &words);
}

void vrs_clear_surface(const VrsSurface *surface, const VkClearRect *rect, const VkClearValue *value) {
    Clear clear;
    if (prepare(&clear, surface, rect, value))
        vrs_for_each_row(&clear.surface, 0, clear_row, &clear);
}

void vrs_clear_image(const VrsImage *image, const VkImageSubresourceRange *range, const VkClearValue *value) {
    VkClearRect rect = {.rect.extent = {UINT32_MAX, UINT32_MAX}, .layerCount = UINT32_MAX};
    if (image->type != VK_IMAGE_TYPE_3D) {
        rect.baseArrayLayer = range->baseArrayLayer;
        rect.layerCount = range->layerCount;
    }
    uint32_t levels = vrs_count_within(range->baseMipLevel, range->levelCount, image->levels);
    for (size_t n = 0; n < VRS_COUNT(image->planes); n++) {
        for (uint32_t level = range->baseMipLevel; level < range->baseMipLevel + levels; level++) {
            VrsSurface surface = vrs_image_surface(image, image->planes[n].aspect & range->aspectMask, level);
            Clear clear;
            if (prepare(&clear, &surface, &rect, value))
                vrs_for_each_row(&clear.surface, surface.texel_bytes, clear_row, &clear);
        }
    }
}
