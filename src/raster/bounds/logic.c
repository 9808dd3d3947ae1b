#include "raster/bounds/logic.h"

#include "base/util.h"
#include "raster/shading/colors.h"

/* Operands that can be paired in more ways than this give any value. It limits time, and never soundness. */
enum { MOST_PAIRS = 64 };

/* Flipping the sign bit makes signed codes order as unsigned ones. */
typedef struct Codes {
    VrsField field;
    uint32_t mask, sign;
} Codes;

static uint32_t rank_at(const Codes *codes, const VrsRow *words, uint32_t lane) {
    return (words[codes->field.word].u[lane] >> codes->field.shift & codes->mask) ^ codes->sign;
}

static void put_rank(const Codes *codes, VrsRow *words, uint32_t lane, uint32_t rank) {
    uint32_t *word = &words[codes->field.word].u[lane];
    *word = (*word & ~(codes->mask << codes->field.shift)) | (rank ^ codes->sign) << codes->field.shift;
}

static void bound_lane(VkLogicOp op, const Codes *codes, uint32_t lane, VrsRow source[2][VRS_TEXEL_WORDS],
                       VrsRow destination[2][VRS_TEXEL_WORDS]) {
    const uint32_t s = rank_at(codes, source[0], lane), stored = rank_at(codes, destination[0], lane);
    /* SNORM has two codes for -1, of which an end is always the higher. */
    const uint32_t d = codes->field.coding == VRS_CODING_SNORM && stored == 1 ? 0 : stored;
    const uint64_t more_s = vrs_logic_reads_source(op) ? rank_at(codes, source[1], lane) - s : 0;
    const uint64_t more_d = vrs_logic_reads_destination(op) ? rank_at(codes, destination[1], lane) - d : 0;
    const bool few = more_s < MOST_PAIRS && (more_s + 1) * (more_d + 1) <= MOST_PAIRS;
    uint32_t low = few ? codes->mask : 0, high = few ? 0 : codes->mask;
    for (uint32_t i = 0; few && i <= more_s; i++)
        for (uint32_t j = 0; j <= more_d; j++) {
            const uint32_t code = vrs_apply_logic(op, (s + i) ^ codes->sign, (d + j) ^ codes->sign);
            const uint32_t rank = (code & codes->mask) ^ codes->sign;
            low = VRS_MIN(low, rank);
            high = VRS_MAX(high, rank);
        }
    put_rank(codes, source[0], lane, low);
    put_rank(codes, source[1], lane, high);
}

void vrs_bound_logic_op(VkLogicOp op, const VrsFormat *format, VrsLaneMask lanes, VrsRow source[2][VRS_TEXEL_WORDS],
                        VrsRow destination[2][VRS_TEXEL_WORDS]) {
    const bool is_signed = format->numeric == VRS_NUMERIC_SINT || format->numeric == VRS_NUMERIC_SNORM;
    for (int n = 0; n < 4; n++) {
        const VrsField field = format->layout.fields[n];
        if (field.coding == VRS_CODING_ABSENT)
            continue;
        const Codes codes = {field, UINT32_MAX >> (32 - field.bits), (uint32_t)is_signed << (field.bits - 1)};
        VRS_EACH_BIT(lane, lanes) {
            bound_lane(op, &codes, (uint32_t)lane, source, destination);
        }
    }
}
