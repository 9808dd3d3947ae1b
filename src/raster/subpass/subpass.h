/* What all stages and threads share while a subpass is drawn, and what each thread has for itself. */
#pragma once
#include "base/rect.h"
#include "base/util.h"
#include "raster/subpass/hooks.h"
#include "raster/subpass/maps.h"
#include "raster/subpass/observer.h"
#include "simd/interpolate.h"
#include "simd/output.h"
#include "simd/setup.h"

#include <stdatomic.h>

/* Attachments are numbered with the colour ones first. */
enum { VRS_DEPTH_INDEX = VRS_MAX_COLOR_ATTACHMENTS, VRS_STENCIL_INDEX, VRS_ATTACHMENT_COUNT };

typedef enum VrsFailure {
    VRS_NO_FAILURE,
    VRS_OUT_OF_MEMORY,
    VRS_ENDLESS_SHADER,
    VRS_TOO_MANY_WORKGROUPS,
    VRS_PAST_WORK_LIMIT,
    VRS_REFUSED
} VrsFailure;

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
    uint32_t resampled; /* a bit for each attachment that is loaded at the density map's areas */
    bool begun;         /* the load operations have been done */

    VrsPool memory;         /* for what lasts as long as the subpass */
    VrsObserver *observers; /* a list, or NULL */
    const VrsHooks *hooks;  /* or NULL */

    _Atomic VrsFailure failure;
    uint32_t failed_draw;
} VrsSubpass;

/* The s of "Line Stipple", with the fraction that carries over; and how far a device's may lie from it. */
typedef struct VrsStippleCounter {
    double value, below, above;
} VrsStippleCounter;

typedef struct VrsWorker {
    VrsSubpass *subpass;
    uint32_t index;  /* in the team */
    VrsPool scratch; /* for one chunk, or one round of tiles */
    VrsRow *rows;    /* for shaders */
    uint32_t row_count;
    VrsStippleCounter stipple; /* which goes on in the next chunk of a strip */
} VrsWorker;

/* For a zeroed struct, which then serves one subpass after another. */
void vrs_subpass_init(VrsSubpass *subpass, VrsIsa isa);
void vrs_subpass_finish(VrsSubpass *subpass);

/* False after it has given up; `refusal` then has the cause of VRS_REFUSED. It is ended either way. */
bool vrs_subpass_begin(VrsSubpass *subpass, const VrsPassInfo *pass, VrsError *refusal);
void vrs_subpass_end(VrsSubpass *subpass);

/* Those that a tiling GPU would load at the density map's areas, as bits; `all` also counts ordinary images. */
uint32_t vrs_resampled_attachments(const VrsSubpass *subpass, bool all);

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
