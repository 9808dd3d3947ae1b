#include "image/bounds/results.h"

#include <string.h>

static bool is_wanted(const VrsLookupRange *range, uint32_t result) {
    return range->low.result[result] || range->high.result[result];
}

void vrs_begin_components(const VrsTexture *texture, const VrsLookupRange *range, Components *components) {
    memset(components->wanted, 0, sizeof components->wanted);
    for (uint32_t c = 0; c < 4; c++) {
        const uint32_t from = texture->swizzle[c];
        if (is_wanted(range, c) && from < VRS_SWIZZLE_ZERO)
            components->wanted[from] = memset(&components->rows[from], 0, sizeof *components->rows);
    }
}

void vrs_put_constant(const VrsLookupRange *range, uint32_t result, uint32_t low, uint32_t high) {
    for (uint32_t lane = 0; range->low.result[result] && lane < VRS_LANES; lane++)
        range->low.result[result]->u[lane] = low;
    for (uint32_t lane = 0; range->high.result[result] && lane < VRS_LANES; lane++)
        range->high.result[result]->u[lane] = high;
}

void vrs_put_result(const Source *source, const VrsSampler *sampler, const VrsLookupRange *range, uint32_t result,
                    uint32_t source_component, const VrsFiltered *filtered, const VrsFilterError *error) {
    if (!is_wanted(range, result))
        return;
    if (source_component >= VRS_SWIZZLE_ZERO) {
        const uint32_t constant = source_component == VRS_SWIZZLE_ONE ? source->texture.layout.one : 0;
        vrs_put_constant(range, result, constant, constant);
        return;
    }
    const Precision *precision = &source->precision;
    VrsRow spare;
    VrsRow *low = range->low.result[result] ? range->low.result[result] : &spare;
    VrsRow *high = range->high.result[result] ? range->high.result[result] : &spare;
    if (precision->integers) {
        for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
            low->i[lane] = filtered->least.i[lane] ^ precision->order;
            high->i[lane] = filtered->most.i[lane] ^ precision->order;
        }
        return;
    }
    const VrsBoundKernels *kernels = vrs_bound_kernels(source->isa);
    const VrsComponentError *component = &precision->components[source_component];
    kernels->add_errors(component, error, filtered, low, high);
    if (range->low.dref && source_component == 0)
        kernels->compare(sampler->compare, source->texture.fixed_point_depth ? code_step(component) : 0,
                         (const VrsRow *const[]){range->low.dref, range->high.dref}, low, high);
}

void vrs_put_components(const Source *source, const VrsSampler *sampler, const VrsLookupRange *range,
                        const Components *components, const VrsFilterError *error) {
    for (uint32_t c = 0; c < 4; c++) {
        const uint32_t from = source->texture.swizzle[c];
        vrs_put_result(source, sampler, range, c, from, from < VRS_SWIZZLE_ZERO ? components->wanted[from] : NULL,
                       error);
    }
}
