#include "image/bounds/bytes.h"

#include <limits.h>
#include <string.h>

enum { TEXEL_BYTES = 4, STRIP = 4, STRIP_BYTES = STRIP * TEXEL_BYTES /* which compilers make one vector of */ };

bool vrs_find_byte_values(const VrsTexture *texture, VrsIsa isa, ByteValues *bytes) {
    if (texture->decode_block || texture->element_bytes != TEXEL_BYTES)
        return false;
    for (int c = 0; c < 4; c++) {
        const VrsField field = texture->layout.fields[c];
        if (field.bits != CHAR_BIT || (field.coding != VRS_CODING_UNORM && field.coding != VRS_CODING_SRGB))
            return false;
        bytes->places[c] = field.shift / CHAR_BIT;
    }
    for (uint32_t first = 0; first <= UINT8_MAX; first += VRS_LANES) {
        VrsRow codes, rgba[4];
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            codes.u[lane] = (first + lane) * 0x01010101u;
        vrs_texel_kernels(isa)->decode(&texture->layout, &codes, (VrsRow *const[]){rgba, rgba + 1, rgba + 2, rgba + 3},
                                       VRS_LANES);
        for (int c = 0; c < 4; c++)
            memcpy(&bytes->values[c][first], &rgba[c], sizeof *rgba);
    }
    return true;
}

typedef struct Extremes {
    uint8_t least[STRIP_BYTES], most[STRIP_BYTES];
} Extremes;

static inline void include(Extremes *extremes, const uint8_t *least, const uint8_t *most) {
    for (int n = 0; n < STRIP_BYTES; n++) {
        extremes->least[n] = VRS_MIN(extremes->least[n], least[n]);
        extremes->most[n] = VRS_MAX(extremes->most[n], most[n]);
    }
}

TexelRange vrs_range_of_bytes(const VrsTexture *texture, const ByteValues *bytes, Slice slice, Box box) {
    typedef uint32_t Strip __attribute__((vector_size(STRIP_BYTES)));
    const size_t pitch = (size_t)texture->row_pitch[slice.level] * TEXEL_BYTES;
    const size_t last = (size_t)(box.last[0] - box.first[0]) * TEXEL_BYTES;
    const uint8_t *row = address_of(texture, slice, box.first[0], box.first[1]);
    Extremes found = {0};
    memset(found.least, UINT8_MAX, sizeof found.least);
    for (uint32_t y = box.first[1]; y <= box.last[1]; y++, row += pitch) {
        if (last < STRIP_BYTES - TEXEL_BYTES) { /* some texels count twice */
            uint32_t words[3];
            for (size_t n = 0; n < 3; n++)
                memcpy(&words[n], row + VRS_MIN(n * TEXEL_BYTES, last), TEXEL_BYTES);
            const Strip strip = {words[0], words[1], words[2], words[2]};
            include(&found, (const uint8_t *)&strip, (const uint8_t *)&strip);
            continue;
        }
        for (size_t at = 0; at <= last; at += STRIP_BYTES) {
            const uint8_t *strip = row + VRS_MIN(at, last + TEXEL_BYTES - STRIP_BYTES);
            include(&found, strip, strip);
        }
    }
    for (int fold = 0; fold < 2; fold++) {
        Strip ends[2];
        memcpy(ends, &found, sizeof ends);
        for (int n = 0; n < 2; n++)
            ends[n] = fold ? (Strip){ends[n][1], ends[n][0], ends[n][3], ends[n][2]}
                           : (Strip){ends[n][2], ends[n][3], ends[n][0], ends[n][1]};
        include(&found, (const uint8_t *)&ends[0], (const uint8_t *)&ends[1]);
    }
    return (TexelRange){value_of_bytes(bytes, found.least), value_of_bytes(bytes, found.most)};
}
