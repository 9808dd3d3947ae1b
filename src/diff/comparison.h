/* One pass under judgement, and rendering it again in another way. */
#pragma once
#include "base/assert.h"
#include "diff/decisions.h"
#include "diff/plane.h"
#include "simd/tile.h"

#include <vrsref/diff.h>
#include <vrsref/play.h>

/* Evidence is gathered in cells of 8x8 pixels, the smallest texel of any rate attachment or density map.
 * In a mask of a cell's pixels, bit 8 * y + x stands for pixel x, y. */
enum { VRS_CELL_PIXELS = VRS_CELL_SIZE * VRS_CELL_SIZE };

/* What chance alone would do less than once in 2 to the power of this is taken not to happen. */
enum { VRS_CHANCE_BITS = 24 };

/* Repeated, this is a finite value other than 0 and 1 in every format. */
enum { VRS_POISON_BYTE = 0x3f };

typedef struct VrsCell {
    uint32_t x, y, layer;   /* of its first pixel */
    uint32_t width, height; /* less than VRS_CELL_SIZE at the picture's edge */
    size_t first;           /* that pixel's index */
} VrsCell;

typedef struct VrsComparison {
    VrsPlayer *player; /* of the reference */
    const VrsScene *scene;
    uint32_t pass;
    VrsError *error;
    float widening;        /* in steps: what the user adds to each bound */
    bool starts_undefined; /* some attachment does, or another input is undefined */
    bool has_anisotropy;   /* in a sampler that it may use */
    bool is_exact;         /* any other byte is wrong */
    bool is_of_capture;    /* the results that the scene itself holds are judged */
    bool loads_depth;
    bool loads_foreign_depth; /* which the player takes as equal to the reference's where they nearly are */
    bool has_earlier_passes;  /* whose results it may read */
    VkExtent3D extent;        /* that all planes have */
    VkExtent2D grid;          /* of cells */
    VkRect2D render_area;
    size_t pixels, cells;
    VrsDiffPlane *planes;
    uint32_t plane_count;
    VrsPixelRecord *records; /* of the base */
    VrsDecisions decisions;
    bool loads;           /* some attachment */
    bool resamples_loads; /* in every rendering: see VrsChoices */
    uint8_t *wanted;      /* for each cell: whether a partial rendering must have it */
} VrsComparison;

/* "Scale Factor Operation" bounds the length of a derivative (u, v) by max(u, v) and sqrt(2) * (u + v). That is from
 * half a level below the exact level of detail to one level above. */
#define VRS_LOWEST_LOD_BIAS (-0.5f)
#define VRS_HIGHEST_LOD_BIAS 1.0f

/* How one rendering differs from the base. */
typedef struct VrsVariant {
    VrsChoices choices; /* without callbacks */
    /* The rate of each slot, if not NULL. `query` is NULL for a density region. */
    VrsRate (*rate)(const struct VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                    const VrsRateQuery *query, VrsRate decided);
    const void *argument;                  /* for that function */
    const struct VrsBoundsRequest *bounds; /* or NULL */
    bool tests_depth_ends;                 /* for vrs_render_bounds(): see VrsBoundsRequest */
    bool is_apart;                         /* a sample is as in this variant or as in the others, and nothing between */
    uint32_t dropped_draw;
    uint32_t dropped_traits; /* draws with any of these VrsDrawTrait bits are left out too */
    bool in_earlier_passes;  /* `choices` are for the passes that this one depends on, and not for itself */
} VrsVariant;

/* A `rate` for a variant: the VrsRate that its argument points to, everywhere. */
VrsRate vrs_uniform_rate(const VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                         const VrsRateQuery *query, VrsRate decided);

/* Takes `planes` and `extent` as they are, and renders the reference. */
bool vrs_comparison_start(VrsComparison *comparison, const VrsRateDevice *device);
void vrs_comparison_finish(VrsComparison *comparison);

/* Renders the base again, after slots have been given other rates. */
bool vrs_render_base(VrsComparison *comparison);

/* Renders a variant into each plane. Only the wanted cells are valid. */
bool vrs_render_variant(VrsComparison *comparison, const VrsVariant *variant);

static inline void vrs_want_all(VrsComparison *comparison, bool wanted) {
    memset(comparison->wanted, wanted, comparison->cells);
}

static inline bool vrs_wants_any(const VrsComparison *comparison) {
    return memchr(comparison->wanted, true, comparison->cells);
}

static inline VrsCell vrs_nth_cell(const VrsComparison *comparison, uint32_t index) {
    VRS_ASSERT(index < comparison->cells);
    const uint32_t row = index / comparison->grid.width, layer = row / comparison->grid.height;
    const uint32_t x = index % comparison->grid.width * VRS_CELL_SIZE,
                   y = row % comparison->grid.height * VRS_CELL_SIZE;
    const uint32_t right = comparison->extent.width - x, below = comparison->extent.height - y;
    return (VrsCell){x,
                     y,
                     layer,
                     right < VRS_CELL_SIZE ? right : VRS_CELL_SIZE,
                     below < VRS_CELL_SIZE ? below : VRS_CELL_SIZE,
                     ((size_t)layer * comparison->extent.height + y) * comparison->extent.width + x};
}

/* The cell that lies so many cells across and down from another, or -1 outside its layer. */
int64_t vrs_cell_neighbour(const VrsComparison *comparison, uint32_t cell, int across, int down);

/* The index of the pixel that a bit of a cell's mask stands for. */
static inline size_t vrs_cell_pixel(const VrsComparison *comparison, const VrsCell *cell, uint32_t bit) {
    VRS_ASSERT(bit % VRS_CELL_SIZE < cell->width && bit / VRS_CELL_SIZE < cell->height);
    return cell->first + (size_t)(bit / VRS_CELL_SIZE) * comparison->extent.width + bit % VRS_CELL_SIZE;
}

static inline uint32_t vrs_cell_slot(const VrsComparison *comparison, const VrsCell *cell, uint32_t bit) {
    return vrs_slot_at(&comparison->decisions, &comparison->records[vrs_cell_pixel(comparison, cell, bit)],
                       cell->x + bit % VRS_CELL_SIZE, cell->y + bit / VRS_CELL_SIZE, cell->layer);
}

/* The pixels that lie inside the picture. */
static inline uint64_t vrs_cell_mask(const VrsCell *cell) {
    return (UINT64_C(0x0101010101010101) * ((1u << cell->width) - 1)) >> VRS_CELL_SIZE * (VRS_CELL_SIZE - cell->height);
}

uint64_t vrs_slot_pixels(const VrsComparison *comparison, const VrsCell *cell, uint32_t slot);

uint64_t vrs_coarse_pixels(const VrsComparison *comparison, const VrsCell *cell);

/* The pixels that are not undefined; or none, where a line or alpha to coverage leaves open which fragment shows. */
uint64_t vrs_structured_pixels(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane);

/* The pixels whose last primitive is that of the next pixel in the cell, to the right or, for axis 1, below. */
uint64_t vrs_same_primitive_pairs(const VrsComparison *comparison, const VrsCell *cell, uint32_t axis);

/* The pixels in which two versions of a plane differ. */
uint64_t vrs_cell_differences(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane,
                              const uint8_t *a, const uint8_t *b);

/* The pixels whose sample 0 is the same as that of the next pixel in the cell, to the right or, for axis 1, below. */
uint64_t vrs_cell_equal_pairs(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane,
                              const uint8_t *version, uint32_t axis);

/* How badly a version accounts for each pixel of what is judged, in its values and in which neighbours are equal.
 * It is added to `misfit`. */
void vrs_cell_misfit(const VrsComparison *comparison, const VrsCell *cell, const VrsDiffPlane *plane,
                     const uint8_t *version, float misfit[VRS_CELL_PIXELS]);

/* The sum of that over all planes and some of a cell's pixels, for the base or the latest variant. */
float vrs_total_misfit(const VrsComparison *comparison, uint32_t cell_index, bool of_variant, uint64_t pixels);

/* And over all wanted cells. */
double vrs_wanted_misfit(const VrsComparison *comparison, bool of_variant);
