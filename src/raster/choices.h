/* Other choices than the profile's, and deliberate faults: what the diff varies when it renders a pass again.
 * All zero changes nothing. Of the rasterizer, only src/raster/variations/ reads them. */
#pragma once
#include "raster/tessellator/tessellator.h"
#include "rate/density.h"

typedef enum VrsDrawTrait {
    VRS_DRAW_LINES =
        1 << 0, /* after the geometry shader and the polygon mode; not smooth ones, nor stippled rectangles */
    VRS_DRAW_ALPHA_TO_COVERAGE = 1 << 1,
    VRS_DRAW_CENTROID = 1 << 2, /* the fragment shader has a Centroid input, or calls an InterpolateAt function */
    VRS_DRAW_MULTISAMPLED = 1 << 3,
    VRS_DRAW_TESSELLATED = 1 << 4,
    VRS_DRAW_STIPPLED_LINES = 1 << 5,
    VRS_DRAW_SMOOTH_LINES = 1 << 6,
} VrsDrawTrait;

/* Pixels that share one area: those that one fetch from a density map governs. A device that filters the map may choose
 * an area for each of its bins, whose edges cut through those, so its regions here are single cells. */
typedef struct VrsDensityRegion {
    uint32_t x, y, layer; /* in the grid of regions; the layer is the framebuffer's, or the view */
    VkExtent2D size;      /* of a region, in pixels */
    VrsDensityLayer map;
    VkOffset2D texel; /* that it fetches */
} VrsDensityRegion;

/* A subpass's rate attachment. It lasts as long as the callback that is given it. */
typedef struct VrsRateAttachment {
    VkExtent2D texel_size, extent;
    const void *pass;
    /* The low byte of the texel that a pixel reads. */
    uint8_t (*value_at)(const void *pass, uint32_t x, uint32_t y, uint32_t layer);
} VrsRateAttachment;

typedef enum VrsCoverageFault {
    VRS_COVERAGE_PER_SAMPLE,
    VRS_COVERAGE_AT_CENTER, /* a coarse fragment is wholly covered if its centre is, and else not at all */
    VRS_COVERAGE_IF_ANY,    /* it is wholly covered if any of its samples is */
} VrsCoverageFault;

typedef struct VrsChoices {
    /* Each callback may be NULL. All but `wants` are called by one thread at a time. Draws count from 1. */
    void *user;
    /* At the start of a subpass that has one. */
    void (*rate_attachment)(void *user, const VrsRateAttachment *attachment);
    /* Before each draw, with its VrsDrawTrait bits and its label or NULL. False leaves the draw out. */
    bool (*draw)(void *user, uint32_t draw, uint32_t traits, const char *label);
    /* The final rate to use instead. Called after `draw`, for each pair of primitive and attachment values that the
     * draw's table holds, and at least once for every draw of a pass that has no density map. */
    VrsRate (*rate)(void *user, uint32_t draw, const VrsRateQuery *query, VrsRate decided);
    /* The area to use instead. Called for every region at the start of a subpass. */
    VrsRate (*density)(void *user, const VrsDensityRegion *region, VrsRate decided);
    /* Called from any thread. Returns the tile's cells that must be drawn, row by row from bit 0. The contents of the
     * others are unspecified. */
    uint64_t (*wants)(void *user, VkRect2D tile);

    /* ---- Freedoms ---- */

    uint32_t seed;  /* for the noise below */
    float lod_bias; /* added to each level of detail that comes from derivatives */
    /* In pixels, added to framebuffer positions before they snap to the subpixel grid. Clipping errs the same way. */
    float vertex_shift[2];
    /* A vertex whose framebuffer depth z is neither 0 nor 1 moves by h * depth_noise * (z * 2^-22 + the step of a
     * fixed-point depth format), within 0 to 1. h is in -1 to 1, a hash of the bits of z and seed, so that
     * equal depths stay equal. */
    float depth_noise;
    int8_t snap_noise;      /* a snapped vertex moves by this many subpixels times -1, 0 or 1, a hash of its position */
    bool snaps_draws_apart; /* and of its draw and instance: what other inputs make equal here need not be elsewhere */
    float depth_bias_error; /* depth bias is multiplied by 1 + this */
    /* In tests that pass on equality, a depth counts as the stored one if two drivers' depths of one primitive may lie
     * that far apart. The player sets this where a capture loads another driver's depths, unless `exact_depths` is. */
    bool nearly_equal_depths, exact_depths;
    uint8_t more_depth_slack; /* and so many times that distance further, for vertices that the choices move */
    bool flips_equal_depths;  /* between LESS and LESS_OR_EQUAL, and between GREATER and GREATER_OR_EQUAL */
    bool unclipped_points;  /* as VK_POINT_CLIPPING_BEHAVIOR_USER_CLIP_PLANES_ONLY has it at the view's sides; lines too
                             */
    float point_size_error; /* added to the size of points that are larger than one pixel */
    uint32_t centroid_seed; /* if not zero, centroid inputs lie at a place in their fragment that is a hash of it */
    /* Reverses the profile's supersamples_at_center. Under sample shading, it shades each invocation at the pixel's
     * centre unless the shader has a Sample input. */
    bool other_grouping;
    /* Under multisampling, moves the inputs that would lie at the fragment's centre, in fractions of its size. */
    float input_shift[2];
    int8_t partial_alpha; /* alpha to coverage takes an alpha between 0 and 1 as 1 if this is positive, 0 if negative */
    bool other_derivatives; /* a derivative that is neither Fine nor Coarse is of the kind that it otherwise is not */
    /* An attachment whose load operation is DONT_CARE starts with 1 in each component if this is positive, and
     * with 0 if it is negative. Either way, atomic counters return other values, as they may in another order. So does
     * what lies outside the render area of a subsampled attachment. */
    int8_t poison;
    bool resamples_loads; /* under a density map, any attachment is loaded as subsampledLoads has it */
    /* Only with `bounds`, which then hold any legal stipple counter, and any coverage near a smooth line's edges. */
    bool loose_lines;
    VrsTessellatorChoices tessellator;

    const struct VrsStoreObserver *stores;  /* or NULL */
    const struct VrsBoundsRequest *bounds;  /* or NULL: see bounds_request.h */
    const struct VrsInspection *inspection; /* or NULL: see inspection.h */

    /* ---- Faults ---- */

    /* Texel x of a rate attachment or density map is read at (flip ? width - 1 - x : x) + shift, clamped; y alike. */
    int32_t map_shift[2];
    bool map_flip[2];
    bool lod_ignores_rate; /* derivatives for levels of detail are divided by the fragment's size */
    VrsCoverageFault coverage;
    bool coarse_depth; /* every sample of a coarse fragment has the depth of its centre */

    /* Shows which pixels share their fragments: red, green and blue of each colour output become a hash of
     * the draw, the primitive and the fragment's position, and an alpha between 0 and 1 becomes a quarter. */
    bool scramble;
} VrsChoices;
