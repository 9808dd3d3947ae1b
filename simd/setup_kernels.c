#include "simd/quad.h"
#include "simd/setup.h"
#include "simd/vec.h"
#include "simd/vertex.h"

#include <stddef.h>

/* The words of a VrsPrimitive. */
enum { X = 0, Y = 3, INVERSE_AREA = 6, DEPTH, LEFT_TOP = 10, RIGHT_BOTTOM, VERTICES, SOURCE, LAYER, FLAGS, WORDS };
_Static_assert(offsetof(VrsPrimitive, depth) == 4 * DEPTH && offsetof(VrsPrimitive, left) == 4 * LEFT_TOP &&
                   offsetof(VrsPrimitive, source) == 4 * SOURCE + 2 &&
                   offsetof(VrsPrimitive, small_pixels) == 4 * FLAGS + 2 && sizeof(VrsPrimitive) == 4 * WORDS,
               "the kernel writes a primitive word by word");

typedef double vd __attribute__((vector_size(8 * VEC_WIDTH)));

typedef struct CornerRows {
    VrsRow x, y, z, outside, number;
} CornerRows;

typedef struct Corner {
    vi x, y, number;
    vf z;
} Corner;

static void gather_corner(const VrsScreenVertex *vertices, const uint16_t *corners, uint32_t count, CornerRows *out) {
    for (uint32_t lane = 0; lane < count; lane += 4) {
        VrsQuad words[4];
#pragma GCC unroll 4
        for (uint32_t n = 0; n < 4; n++) {
            const uint32_t number = out->number.u[lane + n] = corners[3 * (lane + n < count ? lane + n : lane)];
            words[n] = vrs_quad_load(&vertices[number]);
        }
        vrs_quad_transpose(words);
        vrs_quad_store(out->x.i + lane, words[0]);
        vrs_quad_store(out->y.i + lane, words[1]);
        vrs_quad_store(out->z.f + lane, words[2]);
        vrs_quad_store(out->outside.u + lane, words[3]);
    }
}

/* Lanes past the count hold anything, so they are made zero. */
VEC_INLINE Corner load_corner(const CornerRows *rows, uint32_t lane, vm valid) {
    const vi zero = vi_splat(0);
    return (Corner){vi_select(valid, vi_load(rows->x.i + lane), zero),
                    vi_select(valid, vi_load(rows->y.i + lane), zero),
                    vi_select(valid, vi_load(rows->number.i + lane), zero), vf_load(rows->z.f + lane)};
}

VEC_INLINE Corner either(vm mask, Corner a, Corner b) {
    return (Corner){vi_select(mask, a.x, b.x), vi_select(mask, a.y, b.y), vi_select(mask, a.number, b.number),
                    vf_select(mask, a.z, b.z)};
}

/* Exact until it is rounded to a float: the products have at most 46 bits. */
VEC_INLINE vf doubled_area(Corner a, Corner b, Corner c) {
    return __builtin_convertvector(__builtin_convertvector(b.x - a.x, vd) * __builtin_convertvector(c.y - a.y, vd) -
                                       __builtin_convertvector(c.x - a.x, vd) * __builtin_convertvector(b.y - a.y, vd),
                                   vf);
}

/* Which centres of the VRS_SMALL_SIDE squared pixels from `left`, `top` are inside, by the top-left rule. The sums
 * wrap around for large triangles, whose result is not used. */
VEC_INLINE vi covered_centers(const Corner corners[3], vi left, vi top) {
    vu at[3], dx[3], dy[3];
#pragma GCC unroll 3
    for (int n = 0; n < 3; n++) {
        const Corner from = corners[n], to = corners[(n + 1) % 3];
        const vi a = from.y - to.y, b = to.x - from.x, zero = vi_splat(0);
        const vm inclusive = vi_lt(zero, a) | (vi_eq(a, zero) & vi_lt(zero, b));
        at[n] = (vu)a * (vu)(left * VRS_SUBPIXELS + VRS_SUBPIXELS / 2 - from.x) +
                (vu)b * (vu)(top * VRS_SUBPIXELS + VRS_SUBPIXELS / 2 - from.y) +
                (vu)vi_select(inclusive, zero, vi_splat(-1));
        dx[n] = (vu)a << VRS_SUBPIXEL_BITS;
        dy[n] = (vu)b << VRS_SUBPIXEL_BITS;
    }
    vu outside = {0};
    for (int y = 0; y < VRS_SMALL_SIDE; y++) {
        vu edges[3] = {at[0], at[1], at[2]};
#pragma GCC unroll 4
        for (int x = 0; x < VRS_SMALL_SIDE; x++) {
            outside = outside >> 1 | ((edges[0] | edges[1] | edges[2]) & 0x80000000);
            edges[0] += dx[0], edges[1] += dx[1], edges[2] += dx[2];
        }
        at[0] += dy[0], at[1] += dy[1], at[2] += dy[2];
    }
    return (vi)(~outside >> 16);
}

typedef struct Span {
    vi first, last;
    vm small; /* it has at most VRS_SMALL_SIDE pixels, and the limits cut none off */
} Span;

VEC_INLINE Span span_of(const VrsSampleSpread *spread, int axis, vi a, vi b, vi c, int32_t low_limit,
                        int32_t high_limit) {
    const vi first = (vi_min(vi_min(a, b), c) + spread->before[axis]) >> VRS_SUBPIXEL_BITS & ~spread->whole;
    const vi last = (vi_max(vi_max(a, b), c) + spread->after[axis]) >> VRS_SUBPIXEL_BITS | spread->whole;
    const Span span = {vi_max(first, vi_splat(low_limit)), vi_min(last, vi_splat(high_limit))};
    return (Span){span.first, span.last,
                  vi_eq(span.first, first) & vi_eq(span.last, last) & vi_lt(last - first, vi_splat(VRS_SMALL_SIDE))};
}

VEC_INLINE void put_planes(VrsRow *words, uint32_t lane, const Corner corners[3], vf area) {
    const Corner a = corners[0], b = corners[1], c = corners[2];
    const vf inverse_area = 1.0f / vf_abs(area), scale = inverse_area * (float)VRS_SUBPIXELS;
    const vf dz1 = b.z - a.z, dz2 = c.z - a.z;
#pragma GCC unroll 3
    for (int n = 0; n < 3; n++) {
        vi_store(words[X + n].i + lane, corners[n].x);
        vi_store(words[Y + n].i + lane, corners[n].y);
    }
    vf_store(words[INVERSE_AREA].f + lane, inverse_area);
    vf_store(words[DEPTH].f + lane, a.z);
    vf_store(words[DEPTH + 1].f + lane, (dz1 * vf_from_int(c.y - a.y) - dz2 * vf_from_int(b.y - a.y)) * scale);
    vf_store(words[DEPTH + 2].f + lane, (dz2 * vf_from_int(b.x - a.x) - dz1 * vf_from_int(c.x - a.x)) * scale);
}

VEC_INLINE void put_halves(VrsRow *row, uint32_t lane, vi low, vi high) {
    vi_store(row->i + lane, (vi)((vu)low | (vu)high << 16));
}

/* Returns those of `inside` that are drawn. */
VEC_INLINE vm set_up_vector(const VrsTriangleRules *rules, const CornerRows rows[3], uint32_t lane, vm inside,
                            VrsRow *words, VrsLaneMask *clockwise_lanes) {
    const Corner a = load_corner(&rows[0], lane, inside), b = load_corner(&rows[1], lane, inside);
    const Corner c = load_corner(&rows[2], lane, inside);
    const vf area = doubled_area(a, b, c);
    const vm clockwise = vf_lt(vf_splat(0), area);
    const Span x = span_of(&rules->spread, 0, a.x, b.x, c.x, rules->limits.left, rules->limits.right);
    const Span y = span_of(&rules->spread, 1, a.y, b.y, c.y, rules->limits.top, rules->limits.bottom);
    vm drawn = (clockwise & vm_from_bits(rules->culls_clockwise - 1)) |
               (vf_lt(area, vf_splat(0)) & vm_from_bits(rules->culls_counterclockwise - 1));
    drawn &= vm_not(vi_lt(x.last, x.first) | vi_lt(y.last, y.first));
    if (!vm_bits(drawn))
        return drawn;

    const Corner corners[3] = {a, either(clockwise, b, c), either(clockwise, c, b)};
    const vm small = x.small & y.small & drawn & vm_from_bits(-(uint64_t)rules->centers_only);
    vi pixels = vi_splat(0);
    if (vm_bits(small)) {
        pixels = vi_select(small, covered_centers(corners, x.first, y.first), pixels);
        drawn &= vm_not(small & vi_eq(pixels, vi_splat(0)));
    }
    put_planes(words, lane, corners, area);
    put_halves(&words[LEFT_TOP], lane, x.first, y.first);
    put_halves(&words[RIGHT_BOTTOM], lane, x.last, y.last);
    put_halves(&words[VERTICES], lane, a.number, corners[1].number);
    put_halves(&words[SOURCE], lane, corners[2].number, vi_iota() + (int32_t)lane);
    put_halves(&words[LAYER], lane, vi_splat(0), vi_splat(0));
    put_halves(&words[FLAGS], lane, vi_splat(0), pixels);
    *clockwise_lanes |= (VrsLaneMask)vm_bits(clockwise) << lane;
    return drawn;
}

static void to_primitives(const VrsRow *words, VrsLaneMask drawn, float *out) {
    for (uint32_t lane = 0; lane < VRS_LANES; lane += 4) {
        if (!(drawn >> lane & 15))
            continue;
#pragma GCC unroll 4
        for (uint32_t word = 0; word < WORDS; word += 4)
            vrs_quad_scatter((const float *[]){words[word].f, words[word + 1].f, words[word + 2].f, words[word + 3].f},
                             lane, out + word, WORDS);
    }
}

static VrsTriangleFates set_up(const VrsTriangleRules *rules, const VrsScreenVertex *vertices, const uint16_t *corners,
                               uint32_t first, uint32_t count, void *out) {
    CornerRows rows[3];
    VrsRow words[WORDS];
    VrsTriangleFates fates = {0};
    for (uint32_t n = 0; n < 3; n++)
        gather_corner(vertices, corners + (first + n) % 3, count, &rows[n]);
    for (uint32_t lane = 0; lane < count; lane += VEC_WIDTH) {
        const vi a = vi_load(rows[0].outside.i + lane), b = vi_load(rows[1].outside.i + lane);
        const vi c = vi_load(rows[2].outside.i + lane), zero = vi_splat(0);
        const vm visible = vi_eq(a & b & c & VRS_OUTSIDE_ANY, zero) & vm_from_bits(vrs_first_lanes(count) >> lane);
        const vm inside = visible & vi_eq((a | b | c) & VRS_OUTSIDE_NEEDS_CLIPPING, zero);
        fates.inside |= (VrsLaneMask)vm_bits(inside) << lane;
        fates.clipped |= (VrsLaneMask)vm_bits(visible ^ inside) << lane;
        fates.drawn |= (VrsLaneMask)vm_bits(set_up_vector(rules, rows, lane, inside, words, &fates.clockwise)) << lane;
    }
    to_primitives(words, fates.drawn, out);
    return fates;
}

const VrsSetupKernels VRS_PER_ISA(vrs_setup_kernels) = {set_up};
