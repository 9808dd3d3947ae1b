/* What the threads of a flush share, and what each has for itself. */
#pragma once
#include "base/rect.h"
#include "base/util.h"
#include "raster/bins.h"
#include "raster/job.h"
#include "raster/rates.h"
#include "raster/watch.h"
#include "simd/interpolate.h"

#include <stdatomic.h>

typedef enum VrsFailure { VRS_NO_FAILURE, VRS_OUT_OF_MEMORY, VRS_ENDLESS_SHADER, VRS_REFUSED } VrsFailure;

typedef struct VrsSubpass {
    VrsIsa isa;
    const VrsVertexKernels *vertex;
    const VrsSetupKernels *setup;
    const VrsCoverKernels *cover;
    const VrsInterpolateKernels *interpolate;
    const VrsOutputKernels *output;
    VrsSizeLayout sizes[VRS_SIZE_CODES];

    VrsPassInfo info;
    const VrsAttachment *attachments[VRS_ATTACHMENT_COUNT]; /* NULL where unused */
    uint32_t samples;                                       /* of the attachments; 0 if there are none */
    uint32_t layer_count;                                   /* with multiview, up to the last view */
    uint32_t tiles_across, tiles_down;                      /* from the framebuffer's origin */
    VrsDensityAreas density;
    VrsWatch watch;
    uint32_t resampled; /* a bit for each attachment that is loaded at the density map's areas */
    bool begun;         /* the load operations have been done */

    _Atomic VrsFailure failure;
    uint32_t failed_draw;
} VrsSubpass;

typedef struct VrsWorker {
    _Alignas(64) VrsSubpass *subpass; /* a cache line apart from the next worker */
    VrsPool binned;                   /* vertices, primitives and bins, until the tiles have drawn them */
    VrsPool scratch;                  /* for one chunk, or one round of tiles */
    VrsBins bins;
    VrsRow *rows; /* for shaders */
    uint32_t row_count;
} VrsWorker;

/* Keeps the first failure, and returns false. */
static inline bool vrs_give_up(VrsSubpass *subpass, VrsFailure failure, uint32_t draw) {
    VrsFailure none = VRS_NO_FAILURE;
    if (atomic_compare_exchange_strong(&subpass->failure, &none, failure))
        subpass->failed_draw = draw;
    return false;
}

static inline bool vrs_has_failed(const VrsSubpass *subpass) {
    return atomic_load_explicit(&subpass->failure, memory_order_relaxed) != VRS_NO_FAILURE;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the atomic writes it. */
static inline void vrs_count(uint64_t *counter, uint64_t amount) {
    __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
}

static inline void vrs_fill_lanes(VrsRow *row, uint32_t first, uint32_t end, uint32_t value) {
    for (uint32_t lane = first; lane < end; lane++)
        row->u[lane] = value;
}
