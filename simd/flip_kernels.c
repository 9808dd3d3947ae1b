#include "simd/flip.h"

#include "simd/srgb.h"

typedef struct Color {
    vf c[3];
} Color;

/* Between linear sRGB and CIE XYZ over that of D65, so that white is 1, 1, 1 in both. */
static const float xyz_from_rgb[3][3] = {
    {0.4339499f, 0.3762098f, 0.1898403f}, {0.2126729f, 0.7151521f, 0.0721750f}, {0.0177566f, 0.1094680f, 0.8727754f}};
static const float rgb_from_xyz[3][3] = {{3.0799545f, -1.5371385f, -0.5428160f},
                                         {-0.9212583f, 1.8760108f, 0.0452475f},
                                         {0.0528874f, -0.2040259f, 1.1511385f}};

VEC_INLINE Color transform(const float matrix[3][3], Color in) {
    Color out;
    for (int row = 0; row < 3; row++)
        out.c[row] = in.c[0] * matrix[row][0] + in.c[1] * matrix[row][1] + in.c[2] * matrix[row][2];
    return out;
}

VEC_INLINE vf power(vf base, vf exponent) {
    return vf_select(vf_lt(vf_splat(0), base), vf_exp2(vf_log2(vf_max(base, vf_splat(FLT_MIN))) * exponent),
                     vf_splat(0));
}

VEC_INLINE vf length(vf x, vf y) {
    return vf_sqrt(x * x + y * y);
}

static void to_opponents(const uint32_t *rgba, uint32_t count, float *const out[VRS_OPPONENTS]) {
    for (uint32_t i = 0; i < count; i += VEC_WIDTH) {
        Color rgb;
        for (int c = 0; c < 3; c++)
            rgb.c[c] = linear_from_srgb(vi_load(rgba + i) >> 8 * c & 0xff);
        const Color xyz = transform(xyz_from_rgb, rgb);
        vf_store(out[VRS_LUMINANCE] + i, xyz.c[1]);
        vf_store(out[VRS_RED_GREEN] + i, xyz.c[0] - xyz.c[1]);
        vf_store(out[VRS_BLUE_YELLOW] + i, xyz.c[1] - xyz.c[2]);
    }
}

static void filter(const VrsFlipFilter *taps, const float *center, ptrdiff_t stride, float *out) {
    enum { AT_ONCE = 4 };
    for (int i = 0; i < VRS_FLIP_SPAN; i += AT_ONCE * VEC_WIDTH) {
        vf sums[AT_ONCE] = {0};
        for (int32_t tap = -taps->radius; tap <= taps->radius; tap++)
#pragma GCC unroll 4
            for (int n = 0; n < AT_ONCE; n++)
                sums[n] += vf_load(center + tap * stride + i + n * VEC_WIDTH) * taps->weights[tap + taps->radius];
        memcpy(out + i, sums, sizeof sums);
    }
}

/* CIELAB, with the chroma scaled by the lightness for the Hunt effect. */
VEC_INLINE Color hunt_lab(Color rgb) {
    const float delta = 6.0f / 29;
    Color f = transform(xyz_from_rgb, rgb);
    for (int c = 0; c < 3; c++)
        f.c[c] = vf_select(vf_lt(vf_splat(delta * delta * delta), f.c[c]), power(f.c[c], vf_splat(1.0f / 3)),
                           f.c[c] * (1 / (3 * delta * delta)) + 4.0f / 29);
    const vf lightness = f.c[1] * 116.0f - 16.0f;
    return (Color){
        {lightness, lightness * (f.c[0] - f.c[1]) * (0.01f * 500), lightness * (f.c[1] - f.c[2]) * (0.01f * 200)}};
}

/* The HyAB distance, to the power qc. */
VEC_INLINE vf distance(Color a, Color b) {
    const float qc = 0.7f;
    return power(vf_abs(a.c[0] - b.c[0]) + length(a.c[1] - b.c[1], a.c[2] - b.c[2]), vf_splat(qc));
}

VEC_INLINE Color seen_color(const VrsFlipSpan *span, int i) {
    const vf y = vf_load(span->color[VRS_LUMINANCE] + i);
    const vf blue_yellow = vf_load(span->color[VRS_BLUE_YELLOW] + i) + vf_load(span->more_blue_yellow + i);
    Color rgb = transform(rgb_from_xyz, (Color){{y + vf_load(span->color[VRS_RED_GREEN] + i), y, y - blue_yellow}});
    for (int c = 0; c < 3; c++)
        rgb.c[c] = vf_saturate(rgb.c[c]);
    return hunt_lab(rgb);
}

VEC_INLINE vf feature_change(const float a[2][VRS_FLIP_SPAN], const float b[2][VRS_FLIP_SPAN], int i) {
    return vf_abs(length(vf_load(a[0] + i), vf_load(a[1] + i)) - length(vf_load(b[0] + i), vf_load(b[1] + i)));
}

static void compare(const VrsFlipSpan *reference, const VrsFlipSpan *test, float *errors) {
    /* The first pc of the largest distance, from green to blue, is spread over the errors up to pt. */
    const float pc = 0.4f, pt = 0.95f, root_half = 0.70710678f;
    const vf zero = vf_splat(0), one = vf_splat(1);
    const vf largest = distance(hunt_lab((Color){{zero, one, zero}}), hunt_lab((Color){{zero, zero, one}}));
    for (int i = 0; i < VRS_FLIP_SPAN; i += VEC_WIDTH) {
        const vf share = distance(seen_color(reference, i), seen_color(test, i)) / largest;
        const vf color =
            vf_select(vf_lt(share, vf_splat(pc)), share * (pt / pc), (share - pc) * ((1 - pt) / (1 - pc)) + pt);
        const vf change =
            vf_max(feature_change(reference->edge, test->edge, i), feature_change(reference->point, test->point, i));
        vf_store(errors + i, vf_saturate(power(color, one - vf_sqrt(change * root_half))));
    }
}

const VrsFlipKernels VRS_PER_ISA(vrs_flip_kernels) = {to_opponents, filter, compare};
