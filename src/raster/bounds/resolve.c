#include "raster/bounds/resolve.h"

#include "raster/bounds/planes.h"

#include <math.h>
#include <string.h>

typedef struct Resolve {
    const VrsPassBounds *pass;
    const VrsTileRanges *from, *to;
    VkResolveModeFlagBits mode;
    const VrsFormat *format;
    uint32_t samples; /* that count */
} Resolve;

static void decode_samples(const Resolve *resolve, const VrsTexelLayout *layout, const VrsPlanes *planes, uint32_t cell,
                           VrsRow values[VRS_MAX_SAMPLES][4]) {
    for (uint32_t sample = 0; sample < resolve->samples; sample++)
        vrs_texel_kernels(resolve->pass->subpass->isa)
            ->decode(layout, vrs_cell_rows(planes, cell, sample), (VrsRow *const[])VRS_FOUR_ROWS(values[sample]),
                     VRS_LANES);
}

/* An unsigned float from 0 to infinity may be NaN, and so may any mean of it. */
static void spread_nan(const Resolve *resolve, uint32_t cell, VrsRow low[VRS_MAX_SAMPLES][4]) {
    VrsRow high[VRS_MAX_SAMPLES][4];
    decode_samples(resolve, &resolve->format->layout, &resolve->from->high, cell, high);
    for (uint32_t sample = 0; sample < resolve->samples; sample++)
        for (int n = 0; n < 4; n++)
            for (uint32_t lane = 0; lane < VRS_LANES; lane++)
                if (low[sample][n].f[lane] == 0 && high[sample][n].f[lane] == INFINITY)
                    low[sample][n].f[lane] = -INFINITY;
}

/* An implementation only should average sRGB in linear space. The mean of the codes is never the higher one. */
static void average(const Resolve *resolve, uint32_t cell, bool high) {
    const VrsRangeKernels *kernels = resolve->pass->kernels;
    VrsTexelLayout layout = resolve->format->layout;
    for (int n = 0; n < 4 && !high; n++)
        if (layout.fields[n].coding == VRS_CODING_SRGB)
            layout.fields[n].coding = VRS_CODING_UNORM;
    VrsRow values[VRS_MAX_SAMPLES][4];
    VrsRangeRow means[4];
    const VrsRow *ends[4];
    decode_samples(resolve, &layout, high ? &resolve->from->high : &resolve->from->low, cell, values);
    if (!high && layout.fields[0].coding == VRS_CODING_UFLOAT)
        spread_nan(resolve, cell, values);
    for (int n = 0; n < 4; n++) {
        ends[n] = high ? &means[n].high : &means[n].low;
        if (layout.fields[n].coding == VRS_CODING_ABSENT)
            continue;
        kernels->average(&values[0][n], resolve->samples, 4, high ? 1 : -1, &means[n].low);
        means[n].high = means[n].low;
        kernels->convert(layout.fields[n], &means[n]);
    }
    vrs_texel_kernels(resolve->pass->subpass->isa)
        ->encode(&layout, ends, vrs_cell_rows(high ? &resolve->to->high : &resolve->to->low, cell, 0), VRS_LANES);
}

/* Only depth and stencil have these modes, and their words order as their values do. */
static void pick(const Resolve *resolve, const VrsPlanes *from, const VrsPlanes *to, uint32_t cell) {
    VrsRow *picked = vrs_cell_rows(to, cell, 0);
    memcpy(picked, vrs_cell_rows(from, cell, 0), from->words * sizeof(VrsRow));
    for (uint32_t sample = 1; sample < resolve->samples; sample++)
        for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
            const uint32_t word = vrs_cell_rows(from, cell, sample)->u[lane];
            if ((word < picked->u[lane]) == (resolve->mode == VK_RESOLVE_MODE_MIN_BIT))
                picked->u[lane] = word;
        }
}

static void merge_origins(const Resolve *resolve, uint32_t cell) {
    VrsRow *merged = vrs_cell_rows(&resolve->to->origins, cell, 0);
    memset(merged, 0, resolve->to->origins.words * sizeof(VrsRow));
    for (uint32_t sample = 0; resolve->from->origins.rows && sample < resolve->samples; sample++) {
        const VrsRow *rows = vrs_cell_rows(&resolve->from->origins, cell, sample);
        VRS_EACH_BIT(lane, resolve->pass->kernels->nonzero(rows + 1, UINT32_MAX)) {
            VrsSampleOrigin origin = vrs_load_origin(rows->u + lane);
            origin.components |= vrs_load_origin(merged->u + lane).components;
            vrs_store_origin(merged->u + lane, origin);
        }
    }
}

static bool samples_agree(const VrsPlanes *planes, uint32_t cell) {
    return !memcmp(vrs_cell_rows(planes, cell, 0), vrs_cell_rows(planes, cell, 1),
                   (size_t)(planes->samples - 1) * planes->words * sizeof(VrsRow));
}

static void resolve_cell(const Resolve *resolve, uint32_t cell) {
    for (int high = 0; high < 2; high++) {
        const VrsPlanes *from = high ? &resolve->from->high : &resolve->from->low;
        const VrsPlanes *to = high ? &resolve->to->high : &resolve->to->low;
        if (resolve->mode != VK_RESOLVE_MODE_AVERAGE_BIT)
            pick(resolve, from, to, cell);
        else if (samples_agree(from, cell))
            memcpy(vrs_cell_rows(to, cell, 0), vrs_cell_rows(from, cell, 0), from->words * sizeof(VrsRow));
        else
            average(resolve, cell, high);
    }
    if (resolve->to->origins.rows)
        merge_origins(resolve, cell);
}

void vrs_resolve_ranges(const VrsBoundsThread *thread) {
    const VrsPassBounds *pass = thread->pass;
    for (uint32_t index = 0; index < VRS_ATTACHMENT_COUNT; index++) {
        if (!pass->resolves[index])
            continue;
        VrsTileRanges *to = vrs_make_ranges(thread, pass->resolves[index]);
        Resolve resolve = {pass, thread->ranges[index], to, pass->subpass->attachments[index]->resolve_mode,
                           pass->resolves[index]->name.format};
        if (!to || (resolve.from->origins.rows && !vrs_make_origins(pass, to)))
            return;
        if (resolve.mode == VK_RESOLVE_MODE_AVERAGE_BIT && vrs_format_is_integer(resolve.format))
            resolve.mode = VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
        resolve.samples = resolve.mode == VK_RESOLVE_MODE_SAMPLE_ZERO_BIT ? 1 : resolve.from->low.samples;
        VRS_EACH_BIT(cell, thread->tile->wanted) {
            resolve_cell(&resolve, (uint32_t)cell);
        }
    }
}
