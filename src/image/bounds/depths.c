#include "image/bounds/depths.h"

#include <limits.h>
#include <string.h>

enum { STRIP = 8 }; /* columns of 16 bits, which compilers make one vector of */

bool vrs_holds_depths(const VrsTexture *texture) {
    const VrsField field = texture->layout.fields[0];
    if (texture->decode_block || field.bits != CHAR_BIT * texture->element_bytes)
        return false;
    return field.coding == VRS_CODING_FLOAT ||
           (field.coding == VRS_CODING_UNORM && texture->element_bytes == sizeof(uint16_t));
}

static TexelRange range_of_floats(const VrsTexture *texture, Slice slice, Box box) {
    float least = INFINITY, most = -INFINITY;
    for (uint32_t y = box.first[1]; y <= box.last[1]; y++) {
        const uint8_t *row = address_of(texture, slice, 0, y);
        for (size_t x = box.first[0]; x <= box.last[0]; x++) {
            float depth;
            memcpy(&depth, row + x * sizeof depth, sizeof depth);
            least = isnan(depth) ? -INFINITY : VRS_MIN(least, depth);
            most = isnan(depth) ? INFINITY : VRS_MAX(most, depth);
        }
    }
    return (TexelRange){{least, 0, 0, 1}, {most, 0, 0, 1}};
}

/* Codes are compared with their top bit flipped, as SSE2 has only signed minima of this width. */
static TexelRange range_of_codes(const VrsTexture *texture, Slice slice, Box box) {
    const size_t pitch = texture->row_pitch[slice.level] * sizeof(int16_t);
    const uint32_t width = size_of_level(texture, 0, slice.level);
    int32_t least = INT16_MAX, most = INT16_MIN;
    for (uint32_t x = box.first[0]; x <= box.last[0]; x += STRIP) {
        const uint32_t columns = VRS_MIN(box.last[0] - x + 1, STRIP);
        const uint8_t *row = address_of(texture, slice, x, box.first[1]);
        int16_t low[STRIP], high[STRIP];
        for (int n = 0; n < STRIP; n++) {
            low[n] = INT16_MAX;
            high[n] = INT16_MIN;
        }
        for (uint32_t y = box.first[1]; y <= box.last[1]; y++) {
            int16_t codes[STRIP] = {0};
            if (x + STRIP <= width)
                memcpy(codes, row + (y - box.first[1]) * pitch, sizeof codes);
            else
                memcpy(codes, row + (y - box.first[1]) * pitch, columns * sizeof *codes);
            for (int n = 0; n < STRIP; n++) {
                const int16_t code = (int16_t)(codes[n] ^ INT16_MIN);
                low[n] = VRS_MIN(low[n], code);
                high[n] = VRS_MAX(high[n], code);
            }
        }
        for (uint32_t n = 0; n < columns; n++) {
            least = VRS_MIN(least, low[n]);
            most = VRS_MAX(most, high[n]);
        }
    }
    return (TexelRange){{(float)(least - INT16_MIN) / UINT16_MAX, 0, 0, 1},
                        {(float)(most - INT16_MIN) / UINT16_MAX, 0, 0, 1}};
}

TexelRange vrs_range_of_depths(const VrsTexture *texture, Slice slice, Box box) {
    return texture->element_bytes == sizeof(float) ? range_of_floats(texture, slice, box)
                                                   : range_of_codes(texture, slice, box);
}
