/* From exact ranges of texels to a lookup's results: errors, the comparison and the swizzle. */
#pragma once
#include "image/bounds/operands.h"
#include "image/bounds/texels.h"

/* The values that a filter may give with exact arithmetic, and the hull of the texels that it may read. */
typedef struct Filtered {
    TexelRange value, texels;
} Filtered;

/* Of all lanes, before the swizzle. */
typedef struct Components {
    VrsFiltered *wanted[4]; /* NULL for those that no result needs */
    VrsFiltered rows[4];
} Components;

void vrs_begin_components(const VrsTexture *texture, const VrsLookupRange *range, Components *components);

static inline void set_filtered(VrsFiltered *rows, uint32_t lane, const Filtered *filtered, uint32_t component) {
    rows->low.i[lane] = ((RgbaBits)filtered->value.low)[component];
    rows->high.i[lane] = ((RgbaBits)filtered->value.high)[component];
    rows->least.i[lane] = ((RgbaBits)filtered->texels.low)[component];
    rows->most.i[lane] = ((RgbaBits)filtered->texels.high)[component];
}

static inline void set_lane(const Components *components, uint32_t lane, Filtered filtered) {
    for (uint32_t c = 0; c < 4; c++)
        if (components->wanted[c])
            set_filtered(components->wanted[c], lane, &filtered, c);
}

/* `source_component` is a value of VrsTexture.swizzle; for a constant, `filtered` is not read. `sampler` is only read
 * for a comparison. */
void vrs_put_result(const Source *source, const VrsSampler *sampler, const VrsLookupRange *range, uint32_t result,
                    uint32_t source_component, const VrsFiltered *filtered, const VrsFilterError *error);
void vrs_put_components(const Source *source, const VrsSampler *sampler, const VrsLookupRange *range,
                        const Components *components, const VrsFilterError *error);
/* The same range in every lane. */
void vrs_put_constant(const VrsLookupRange *range, uint32_t result, uint32_t low, uint32_t high);
