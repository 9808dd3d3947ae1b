#include "simd/block.h"
#include "simd/cover_cells.h"

enum { MAX_EDGES = 4, EDGE_LIMIT = 1 << 30 };
/* A primitive that spans fewer blocks seldom covers a cell. */
enum { LARGE_BLOCKS = 5 };
/* Blocks are walked a *patch* at a time: a square of them with a bit for each, as the cells of a tile have. */
enum { PATCH_SIDE = VRS_CELLS_ACROSS };

/* Edge functions within a tile, scaled so that a pixel to the right adds dx. A sample is inside where all are >= 0. */
typedef struct Edges {
    int32_t dx[MAX_EDGES], dy[MAX_EDGES];
    int32_t at[MAX_EDGES];       /* at the tile's corner, rounded down; clamped where the sign cannot change */
    int32_t fraction[MAX_EDGES]; /* the sixteenths that rounding took */
} Edges;

/* The blocks of the tile that the primitive's bounds touch, and those pixels. */
typedef struct Box {
    int32_t left, top, right, bottom;
    uint64_t columns, rows;
} Box;

typedef enum Action { RECORD, CLAIM } Action;

VEC_INLINE void set_edge(Edges *edges, int n, const VrsCoverJob *job, const int32_t from[2], const int32_t to[2],
                         int32_t dilation) {
    int32_t dx = from[1] - to[1], dy = to[0] - from[0];
    int64_t at = (int64_t)dx * (job->x * VRS_SUBPIXELS - from[0]) + (int64_t)dy * (job->y * VRS_SUBPIXELS - from[1]);
    /* A sample on a left or a top edge is inside. A pixel has its edges and corners ("Conservative
     * Rasterization"): one that touches from outside is partly covered, and one that touches from inside not wholly. */
    bool inclusive = dilation ? dilation > 0 : (dx > 0) | ((dx == 0) & (dy > 0));
    at += (int64_t)dilation * (__builtin_abs(dx) + __builtin_abs(dy)) - !inclusive;
    at >>= VRS_SUBPIXEL_BITS - VRS_SAMPLE_LOCATION_BITS;
    edges->dx[n] = dx;
    edges->dy[n] = dy;
    edges->fraction[n] = (int32_t)(at & (VRS_SAMPLE_STEPS - 1));
    at >>= VRS_SAMPLE_LOCATION_BITS;
    at = at < -EDGE_LIMIT ? -EDGE_LIMIT : at;
    edges->at[n] = (int32_t)(at > EDGE_LIMIT ? EDGE_LIMIT : at);
}

VEC_INLINE void set_edges(Edges *edges, int count, const VrsCoverJob *job, const VrsPrimitive *p, int32_t dilation) {
    const int32_t corners[MAX_EDGES][2] = {{p->x[0], p->y[0]},
                                           {p->x[1], p->y[1]},
                                           {p->x[2], p->y[2]},
                                           {count > 3 ? p->shape->x : 0, count > 3 ? p->shape->y : 0}};
#pragma GCC unroll 4
    for (int n = 0; n < count; n++)
        set_edge(edges, n, job, corners[n], corners[(n + 1) % count], dilation);
}

VEC_INLINE int32_t within_tile(int32_t pixel) {
    pixel = pixel < 0 ? 0 : pixel;
    return pixel > VRS_TILE_SIZE - 1 ? VRS_TILE_SIZE - 1 : pixel;
}

VEC_INLINE Box box_of(const VrsCoverJob *job, const VrsPrimitive *primitive) {
    int32_t left = within_tile(primitive->left - job->x), right = within_tile(primitive->right - job->x);
    int32_t top = within_tile(primitive->top - job->y), bottom = within_tile(primitive->bottom - job->y);
    return (Box){left >> 2,
                 top >> 2,
                 right >> 2,
                 bottom >> 2,
                 (2ull << right) - (1ull << left),
                 (2ull << bottom) - (1ull << top)};
}

/* The pixels of a block that lie within the bounds. */
VEC_INLINE uint32_t block_in_box(const Box *box, int32_t x, int32_t y) {
    static const uint16_t columns[] = {0x0000, 0x0505, 0x0a0a, 0x0f0f, 0x5050, 0x5555, 0x5a5a, 0x5f5f,
                                       0xa0a0, 0xa5a5, 0xaaaa, 0xafaf, 0xf0f0, 0xf5f5, 0xfafa, 0xffff};
    static const uint16_t rows[] = {0x0000, 0x0033, 0x00cc, 0x00ff, 0x3300, 0x3333, 0x33cc, 0x33ff,
                                    0xcc00, 0xcc33, 0xcccc, 0xccff, 0xff00, 0xff33, 0xffcc, 0xffff};
    return columns[box->columns >> x & 15] & rows[box->rows >> y & 15];
}

/* Of the patch whose first block is at `left`, `top`: those within the bounds that no edge rules out at its most
 * favourable corner. The sums wrap around for blocks beyond the tile. */
VEC_INLINE uint64_t candidates_in_patch(const Edges *edges, int count, const Box *box, int32_t left, int32_t top) {
    const int32_t last_column = box->right - left < PATCH_SIDE ? box->right - left : PATCH_SIDE - 1;
    const int32_t last_row = box->bottom - top < PATCH_SIDE ? box->bottom - top : PATCH_SIDE - 1;
    const vu column = (vu)vi_iota() % PATCH_SIDE + (uint32_t)left, row = (vu)vi_iota() / PATCH_SIDE + (uint32_t)top;
    vu first[MAX_EDGES];
    uint32_t dx[MAX_EDGES], dy[MAX_EDGES];
#pragma GCC unroll 4
    for (int n = 0; n < count; n++) {
        dx[n] = (uint32_t)(edges->dx[n] * VRS_BLOCK_SIDE);
        dy[n] = (uint32_t)(edges->dy[n] * VRS_BLOCK_SIDE);
        const uint32_t best = (edges->dx[n] > 0 ? dx[n] : 0) + (edges->dy[n] > 0 ? dy[n] : 0);
        first[n] = column * dx[n] + row * dy[n] + ((uint32_t)edges->at[n] + best);
    }
    uint64_t outside = 0;
    /* Wide vectors do all rows, which costs less than a mispredicted branch. */
    const uint32_t blocks = PATCH_SIDE * (uint32_t)(VEC_WIDTH < PATCH_SIDE ? last_row + 1 : PATCH_SIDE);
#pragma GCC unroll 8
    for (uint32_t block = 0; block < blocks; block += VEC_WIDTH) {
        vu signs = {0};
#pragma GCC unroll 4
        for (int n = 0; n < count; n++) {
            signs |= first[n] + block % PATCH_SIDE * dx[n];
            if ((block + VEC_WIDTH) % PATCH_SIDE == 0)
                first[n] += (VEC_WIDTH + PATCH_SIDE - 1) / PATCH_SIDE * dy[n];
        }
        outside |= (uint64_t)vm_bits(vi_lt((vi)signs, vi_splat(0))) << block;
    }
    return ~outside & cells_in_box(0, 0, last_column, last_row);
}

/* The cells within the bounds that no edge cuts, even at its least favourable corner. */
VEC_INLINE VrsCellSet whole_cells(const Edges *edges, int count, const Box *box) {
    const int32_t left = (__builtin_ctzll(box->columns) + 7) >> 3, right = (56 - __builtin_clzll(box->columns)) >> 3;
    const int32_t top = (__builtin_ctzll(box->rows) + 7) >> 3, bottom = (56 - __builtin_clzll(box->rows)) >> 3;
    if (left > right || top > bottom)
        return 0;
    VrsCellSet whole = 0;
    for (int cell = top * VRS_CELLS_ACROSS & -VEC_WIDTH; cell < (bottom + 1) * VRS_CELLS_ACROSS; cell += VEC_WIDTH) {
        const vi x = ((vi_iota() + cell) & (VRS_CELLS_ACROSS - 1)) * VRS_CELL_SIZE,
                 y = (vi_iota() + cell) & -VRS_CELL_SIZE;
        vi signs = vi_splat(0);
#pragma GCC unroll 4
        for (int n = 0; n < count; n++) {
            const int32_t worst = (edges->dx[n] < 0 ? edges->dx[n] : 0) + (edges->dy[n] < 0 ? edges->dy[n] : 0);
            signs |= x * edges->dx[n] + y * edges->dy[n] + (edges->at[n] + worst * VRS_CELL_SIZE);
        }
        whole |= (VrsCellSet)vm_bits(vi_lt(vi_splat(-1), signs)) << cell;
    }
    return whole & cells_in_box(left, top, right, bottom);
}

/* The blocks of a patch that lie in these cells. */
static uint64_t patch_in_cells(VrsCellSet cells, int32_t left, int32_t top) {
    uint64_t blocks = 0;
#pragma GCC unroll 8
    for (int32_t row = 0; row < PATCH_SIDE; row++) {
        uint32_t bits = (uint8_t)(cells >> ((top + row) >> 1) % VRS_CELLS_ACROSS * VRS_CELLS_ACROSS);
        bits = (bits | bits << 4) & 0x0f0f;
        bits = (bits | bits << 2) & 0x3333;
        blocks |= (uint64_t)(uint8_t)(((bits | bits << 1) & 0x5555) * 3 >> left) << row * PATCH_SIDE;
    }
    return blocks;
}

VEC_INLINE void take_whole_cells(const VrsCoverJob *job, VrsCellSet cells, Action action, uint32_t samples,
                                 VrsCellMasks *masks, int32_t owner) {
    VRS_EACH_BIT(cell, cells) {
        for (uint32_t sample = 0; sample < samples; sample++)
            if (action == RECORD)
                masks[cell].samples[sample] = ~(VrsLaneMask)0;
            else if (job->owners.rows)
                vec_fill(&job->owners.rows[cell * samples + sample], (uint32_t)owner, VRS_LANES);
    }
}

VEC_INLINE VrsCellSet claim_cells_with(const VrsCoverJob *job, DepthSource source, VrsCellSet cells, int32_t owner) {
    const Comparison comparison = comparison_of(job->tests->depth_compare);
    const bool writes = job->tests->writes_depth;
    VrsCellSet won = 0;
    for (uint32_t sample = 0; sample < job->samples; sample++)
        VRS_EACH_BIT(cell, cells) {
            vm passed[CELL_VECTORS], any = vm_from_bits(0);
            VrsRow *stored = vrs_cell_rows(&job->depth, (uint32_t)cell, sample);
            const CellDepths depths = cell_depths(&source, &job->positions[sample], (uint32_t)cell);
            EACH_CELL_VECTOR(lane) {
                const vi depth = depth_in_cell(&source, &depths, lane);
                any |= passed[lane / VEC_WIDTH] = passes(comparison, depth, vi_load(stored->u + lane));
                if (writes)
                    vi_store_masked(stored->u + lane, passed[lane / VEC_WIDTH], depth);
            }
            won |= (VrsCellSet)(vm_bits(any) != 0) << cell;
            if (job->owners.rows && vm_bits(any))
                EACH_CELL_VECTOR(lane) {
                    vi_store_masked(vrs_cell_rows(&job->owners, (uint32_t)cell, sample)->u + lane,
                                    passed[lane / VEC_WIDTH], vi_splat(owner));
                }
        }
    return won;
}

/* Tests depth in cells that the primitive covers whole. Returns those where it won samples. */
static __attribute__((noinline)) VrsCellSet claim_whole_cells(const VrsCoverJob *shared, const VrsPrimitive *primitive,
                                                              VrsCellSet cells, int32_t owner) {
    const VrsCoverJob job = *shared;
    DepthSource source = depth_source(&job, primitive);
    if (source.scale != 0)
        return claim_cells_with(&job, source, cells, owner);
    source.scale = 0; /* a constant, for a loop of its own */
    return claim_cells_with(&job, source, cells, owner);
}

/* Each edge function at the samples of the tile's first block. */
typedef struct FirstBlock {
    vi edges[MAX_EDGES][VRS_BLOCK_LANES / VEC_WIDTH];
} FirstBlock;

VEC_INLINE void set_first_block(FirstBlock *first, const Edges *edges, int count, const VrsBlockPositions *positions) {
#pragma GCC unroll 4
    for (int n = 0; n < count; n++)
        EACH_BLOCK_VECTOR(lane) {
            vi sixteenths = vi_load(positions->x + lane) * edges->dx[n] + vi_load(positions->y + lane) * edges->dy[n];
            first->edges[n][lane / VEC_WIDTH] =
                ((sixteenths + edges->fraction[n]) >> VRS_SAMPLE_LOCATION_BITS) + edges->at[n];
        }
}

VEC_INLINE vm inside(const FirstBlock *first, const Edges *edges, int count, int32_t x, int32_t y, int lane) {
    vi signs = vi_splat(0);
#pragma GCC unroll 4
    for (int n = 0; n < count; n++)
        signs |= first->edges[n][lane / VEC_WIDTH] + (edges->dx[n] * x + edges->dy[n] * y);
    return vi_lt(vi_splat(-1), signs);
}

/* The callers fix `action`, `count` and for the commonest case `samples`, so that each gets a loop of its own. */
VEC_INLINE VrsCellSet walk(const VrsCoverJob *shared, const VrsPrimitive *primitive, VrsCellSet cells, int32_t dilation,
                           Action action, int count, uint32_t samples, VrsCellMasks *masks, int32_t owner) {
    const VrsCoverJob job = *shared; /* a copy, which the stores below cannot change */
    const bool tests_depth = job.tests->depth, writes_depth = job.tests->writes_depth;
    const Box box = box_of(&job, primitive);
    const DepthSource source = depth_source(&job, primitive);
    const Comparison comparison = comparison_of(job.tests->depth_compare);
    Edges edges;
    set_edges(&edges, count, &job, primitive, dilation);
    VrsCellSet touched = 0;
    const bool only_covers = action == RECORD || !tests_depth;
    const bool is_large = box.right - box.left >= LARGE_BLOCKS && box.bottom - box.top >= LARGE_BLOCKS;
    if ((only_covers || is_large) && !(~job.sample_mask << (32 - samples))) {
        touched = cells & whole_cells(&edges, count, &box);
        cells ^= touched;
        if (only_covers)
            take_whole_cells(&job, touched, action, samples, masks, owner);
        else if (touched)
            touched = claim_whole_cells(shared, primitive, touched, owner);
        if (!cells)
            return touched;
    }
    FirstBlock first[VRS_MAX_SAMPLES];
    for (uint32_t sample = 0; sample < samples; sample++)
        set_first_block(&first[sample], &edges, count, &job.positions[sample]);
    const bool lacks_cells = ~cells & cells_in_box(box.left >> 1, box.top >> 1, box.right >> 1, box.bottom >> 1);
    for (int32_t left = box.left, top = box.top; top <= box.bottom;) {
        uint64_t candidates = candidates_in_patch(&edges, count, &box, left, top);
        if (lacks_cells)
            candidates &= patch_in_cells(cells, left, top);
        VRS_EACH_BIT(block, candidates) {
            const int32_t column = left + (int32_t)(block % PATCH_SIDE), row = top + (int32_t)(block / PATCH_SIDE);
            const int32_t x = column * VRS_BLOCK_SIDE, y = row * VRS_BLOCK_SIDE;
            const uint32_t cell = (uint32_t)(row >> 1) * VRS_CELLS_ACROSS + (uint32_t)(column >> 1);
            const uint32_t quarter = (uint32_t)((row & 1) * 2 + (column & 1));
            const uint32_t allowed = block_in_box(&box, x, y);
            uint32_t any = 0;
            for (uint32_t sample = 0; sample < samples; sample++) {
                const uint32_t wanted = action == CLAIM ? allowed : allowed & -(job.sample_mask >> sample & 1);
                if (action == CLAIM && !(job.sample_mask >> sample & 1))
                    continue;
                const size_t at = ((size_t)cell * samples + sample) * VRS_LANES + quarter * VRS_BLOCK_LANES;
                uint32_t bits = 0;
                EACH_BLOCK_VECTOR(lane) {
                    vm alive = inside(&first[sample], &edges, count, x, y, lane) & vm_from_bits(wanted >> lane);
                    if (action == CLAIM && tests_depth) {
                        uint32_t *stored = (uint32_t *)job.depth.rows + at + lane;
                        const vi depth = depth_at(&source, &job.positions[sample], x, y, lane);
                        alive &= passes(comparison, depth, vi_load(stored));
                        if (writes_depth)
                            vi_store_masked(stored, alive, depth);
                    }
                    if (action == CLAIM && job.owners.rows)
                        vi_store_masked((uint32_t *)job.owners.rows + at + lane, alive, vi_splat(owner));
                    bits |= vm_bits(alive) << lane;
                }
                if (action == RECORD) {
                    VrsLaneMask earlier = masks[cell].samples[sample] & -(touched >> cell & 1);
                    masks[cell].samples[sample] = earlier | (VrsLaneMask)bits << quarter * VRS_BLOCK_LANES;
                }
                any |= bits;
            }
            touched |= (VrsCellSet)(any != 0) << cell;
        }
        left += PATCH_SIDE;
        top += left > box.right ? PATCH_SIDE : 0;
        left = left > box.right ? box.left : left;
    }
    return touched;
}

static VrsCellSet cover(const VrsCoverJob *job, const VrsPrimitive *primitive, VrsCellSet cells, int32_t dilation,
                        VrsCellMasks *masks) {
    if (primitive->has_four_corners)
        return walk(job, primitive, cells, dilation, RECORD, 4, job->samples, masks, 0);
    if (job->samples == 1)
        return walk(job, primitive, cells, dilation, RECORD, 3, 1, masks, 0);
    return walk(job, primitive, cells, dilation, RECORD, 3, job->samples, masks, 0);
}

/* A pixel's word in a plane of one sample is the sum of these: see vrs_cell_at() and vrs_lane_at(). */
#define EIGHT_FROM(first, step)                                                                                        \
    (first), (first) + (step), (first) + 4 * (step), (first) + 5 * (step), (first) + 16 * (step),                      \
        (first) + 17 * (step), (first) + 20 * (step), (first) + 21 * (step)
#define PLACES(cell, step)                                                                                             \
    {                                                                                                                  \
        EIGHT_FROM(0, step), EIGHT_FROM(cell, step), EIGHT_FROM(2 * (cell), step), EIGHT_FROM(3 * (cell), step),       \
            EIGHT_FROM(4 * (cell), step), EIGHT_FROM(5 * (cell), step), EIGHT_FROM(6 * (cell), step),                  \
            EIGHT_FROM(7 * (cell), step)                                                                               \
    }
static const uint16_t PLACE_OF_COLUMN[VRS_TILE_SIZE] = PLACES(VRS_LANES, 1);
static const uint16_t PLACE_OF_ROW[VRS_TILE_SIZE] = PLACES(VRS_LANES * VRS_CELLS_ACROSS, 2);

/* Pixel by pixel, which beats vectors for the few that a small triangle has. */
VEC_INLINE VrsCellSet claim_small(const VrsCoverJob *job, const VrsSampleTests *tests, const VrsPrimitive *primitive,
                                  VrsCellSet cells, int32_t owner) {
    const int32_t left = primitive->left - job->x, top = primitive->top - job->y;
    const int32_t x0 = job->x * VRS_SUBPIXELS + VRS_SUBPIXELS / 2 - primitive->x[0];
    const int32_t y0 = job->y * VRS_SUBPIXELS + VRS_SUBPIXELS / 2 - primitive->y[0];
    VrsCellSet won = 0;
    VRS_EACH_BIT(pixel, primitive->small_pixels) {
        const int32_t x = left + (int32_t)(pixel % VRS_SMALL_SIDE), y = top + (int32_t)(pixel / VRS_SMALL_SIDE);
        if ((uint32_t)(x | y) >= VRS_TILE_SIZE)
            continue;
        const uint32_t at = PLACE_OF_COLUMN[x] | PLACE_OF_ROW[y], cell = at / VRS_LANES;
        bool wins = cells >> cell & 1;
        if (tests->depth) {
            int32_t *stored = (int32_t *)job->depth.rows + at;
            const int32_t depth = one_depth_at(tests, primitive, x0 + x * VRS_SUBPIXELS, y0 + y * VRS_SUBPIXELS);
            wins &= tests->depth_compare >> ((depth >= *stored) + (depth > *stored)) & 1;
            *stored ^= (*stored ^ depth) & -(int32_t)(wins & tests->writes_depth);
        }
        if (job->owners.rows) {
            int32_t *stored = (int32_t *)job->owners.rows + at;
            *stored ^= (*stored ^ owner) & -(int32_t)wins;
        }
        won |= (VrsCellSet)wins << cell;
    }
    return won;
}

static __attribute__((noinline)) VrsCellSet claim_large(const VrsCoverJob *job, const VrsPrimitive *primitive,
                                                        VrsCellSet cells, int32_t owner) {
    if (primitive->has_four_corners)
        return walk(job, primitive, cells, 0, CLAIM, 4, job->samples, NULL, owner);
    if (job->samples == 1)
        return walk(job, primitive, cells, 0, CLAIM, 3, 1, NULL, owner);
    if (job->samples == 4)
        return walk(job, primitive, cells, 0, CLAIM, 3, 4, NULL, owner);
    return walk(job, primitive, cells, 0, CLAIM, 3, job->samples, NULL, owner);
}

VEC_INLINE VrsCellSet cells_of_primitive(const VrsCoverJob *job, const VrsPrimitive *primitive) {
    const Box box = box_of(job, primitive);
    return cells_in_box(box.left >> 1, box.top >> 1, box.right >> 1, box.bottom >> 1);
}

/* Depth only comes nearer during a call, so the farthest depths from its start stay on the safe side. */
static VrsCellSet claim(const VrsCoverJob *shared, VrsClaim *claims, uint32_t count, VrsCellSet cells, int32_t owner) {
    enum { WORTH_FINDING_DEPTHS = 8 };
    const VrsCoverJob job = *shared; /* copies, which the stores below cannot change */
    const VrsSampleTests tests = *job.tests;
    const bool hides = count >= WORTH_FINDING_DEPTHS && can_hide(&tests);
    bool has_depths = false;
    VrsCellSet won = 0;
    for (VrsClaim *claim = claims; claim < claims + count; won |= claim->cells, claim++, owner++) {
        if (claim->primitive->small_pixels) {
            claim->cells |= claim_small(&job, &tests, claim->primitive, cells, owner);
            continue;
        }
        VrsCellSet open = cells;
        if (hides) {
            if (!has_depths)
                find_farthest_depths(shared);
            has_depths = true;
            open &= unhidden_cells(shared, claim->primitive) & cells_of_primitive(&job, claim->primitive);
        }
        if (open)
            claim->cells |= claim_large(shared, claim->primitive, open, owner);
    }
    if (tests.writes_depth)
        job.farthest->known &= ~won;
    return won;
}

static VrsLaneMask find_owned(const VrsPlanes *owners, uint32_t cell, int32_t owner, VrsCellMasks *masks) {
    const uint32_t samples = owners->samples;
    const VrsRow *rows = vrs_cell_rows(owners, cell, 0);
    VrsLaneMask pixels = 0;
    for (uint32_t sample = 0; sample < samples; sample++) {
        VrsLaneMask mask = 0;
#pragma GCC unroll 8
        for (int lane = 0; lane < VRS_LANES; lane += VEC_WIDTH)
            mask |= (VrsLaneMask)vm_bits(vi_eq(vi_load(rows[sample].u + lane), vi_splat(owner))) << lane;
        masks->samples[sample] = mask;
        pixels |= mask;
    }
    return pixels;
}

static VrsLaneMask find_mixed(const VrsRow *owners, int32_t first, int32_t last, uint32_t changes) {
    VrsLaneMask pixels = 0, same = 0;
#pragma GCC unroll 8
    for (int lane = 0; lane < VRS_LANES; lane += VEC_WIDTH) {
        const vi marks = vi_load(owners->i + lane);
        pixels |= (VrsLaneMask)vm_bits(vi_lt(vi_splat(first - 1), marks) & vi_lt(marks, vi_splat(last + 1))) << lane;
        const int pair = lane ? lane - 1 : 0; /* the first two vectors overlap by one */
        same |= (VrsLaneMask)vm_bits(vi_eq(vi_load(owners->i + pair), vi_load(owners->i + pair + 1))) << (pair + 1);
    }
    return (uint32_t)__builtin_popcountll(pixels & ~same) >= changes ? pixels : 0;
}

/* For a draw that has only a depth test. */
VEC_INLINE VrsLaneMask test_cell_depth(const VrsCoverJob *job, const DepthSource *source, uint32_t cell,
                                       VrsCellMasks *masks) {
    const Comparison comparison = comparison_of(job->tests->depth_compare);
    const bool writes = job->tests->writes_depth;
    VrsLaneMask pixels = 0;
    for (uint32_t sample = 0; sample < job->samples; sample++) {
        const CellDepths depths = cell_depths(source, &job->positions[sample], cell);
        const VrsLaneMask covered = masks->samples[sample];
        uint32_t *stored = vrs_cell_rows(&job->depth, cell, sample)->u;
        VrsLaneMask passed = 0;
        EACH_CELL_VECTOR(lane) {
            const vi depth = depth_in_cell(source, &depths, lane);
            const vm passing = passes(comparison, depth, vi_load(stored + lane));
            passed |= (VrsLaneMask)vm_bits(passing) << lane;
            if (writes)
                vi_store_masked(stored + lane, passing & vm_from_bits(covered >> lane), depth);
        }
        pixels |= masks->samples[sample] = covered & passed;
    }
    return pixels;
}

static VrsLaneMask test_cell(const VrsCoverJob *job, const VrsPrimitive *primitive, uint32_t cell,
                             VrsCellMasks *masks) {
    const DepthSource source = depth_source(job, primitive);
    const VrsSampleTests *tests = job->tests;
    if (tests->depth && !tests->stencil && !tests->bounds && !tests->nearly_equal)
        return test_cell_depth(job, &source, cell, masks);
    const VrsStencilFace *face = &job->tests->faces[primitive->front_facing];
    VrsLaneMask pixels = 0;
    for (uint32_t sample = 0; sample < job->samples; sample++) {
        VrsLaneMask survivors = 0;
        for (uint32_t quarter = 0; quarter < VRS_CELL_BLOCKS; quarter++) {
            const uint32_t bits = vrs_block_bits(masks->samples[sample], quarter);
            const uint32_t block = cell * VRS_CELL_BLOCKS + quarter;
            if (!bits)
                continue;
            EACH_BLOCK_VECTOR(lane) {
                vi depth = depth_at(&source, &job->positions[sample], vrs_block_x(block), vrs_block_y(block), lane);
                vm alive = test_samples(job, primitive, face, block, sample, lane, depth, vi_splat(face->reference),
                                        vm_from_bits(bits >> lane));
                survivors |= (VrsLaneMask)vm_bits(alive) << (quarter * VRS_BLOCK_LANES + lane);
            }
        }
        masks->samples[sample] = survivors;
        pixels |= survivors;
    }
    return pixels;
}

static void test_write(const VrsCoverJob *job, const VrsPrimitive *primitive, VrsBlockWrite *write,
                       const VrsRow *exported_depth, const VrsRow *exported_stencil) {
    const DepthSource source = depth_source(job, primitive);
    const VrsStencilFace *face = &job->tests->faces[primitive->front_facing];
    const uint32_t block = write->block;
    for (uint32_t sample = 0; sample < job->samples; sample++) {
        uint32_t survivors = 0;
        EACH_BLOCK_VECTOR(lane) {
            vi depth = exported_depth
                           ? depth_as_stored(&source, (vf)spread_to_pixels(write, exported_depth, lane))
                           : depth_at(&source, &job->positions[sample], vrs_block_x(block), vrs_block_y(block), lane);
            vi reference = exported_stencil ? spread_to_pixels(write, exported_stencil, lane) & UINT8_MAX
                                            : vi_splat(face->reference);
            vm alive = vm_from_bits(write->samples[sample] >> lane);
            survivors |= vm_bits(test_samples(job, primitive, face, block, sample, lane, depth, reference, alive))
                         << lane;
        }
        write->samples[sample] = (uint16_t)survivors;
    }
}

const VrsCoverKernels VRS_PER_ISA(vrs_cover_kernels) = {cover, claim, find_owned, find_mixed, test_cell, test_write};
