/* Which texels a lookup reads, as far as following it back needs: at the nearest level, without anisotropy. */
#pragma once
#include "shader/eval/evaluator.h"

enum { FOOTPRINT_TEXELS = 4 };

/* In the order of a gather's results. */
typedef struct Footprint {
    const uint8_t *texels[FOOTPRINT_TEXELS]; /* NULL for none */
    float shares[FOOTPRINT_TEXELS];
} Footprint;

/* Of a CALL_SAMPLE, CALL_GATHER or CALL_FETCH. It is empty for a cube, a volume, a buffer or compressed texels. */
Footprint vrs_find_footprint(const Group *group, const Invocation *self, const Node *lookup);

static inline float operand_float(const Invocation *self, const Node *node, uint32_t index) {
    float value;
    memcpy(&value, &(uint32_t){operand_value(self, node, index)}, sizeof value);
    return value;
}
