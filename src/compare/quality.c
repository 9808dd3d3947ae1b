#include "compare/quality.h"

#include "base/assert.h"
#include "base/error.h"
#include "base/util.h"
#include "simd/flip.h"
#include "simd/math.h"

#include <math.h>
#include <stdlib.h>

enum {
    TILE_ROWS = 128,
    PADDED_WIDTH = VRS_FLIP_SPAN + 2 * VRS_FLIP_MAX_RADIUS,
    PADDED_ROWS = TILE_ROWS + 2 * VRS_FLIP_MAX_RADIUS
};

/* Every filter of FLIP is a product of one of these along x and one along y, or a sum of two such. */
typedef enum Filter { LUMINANCE, RED_GREEN, BLUE_YELLOW, MORE_BLUE_YELLOW, SMOOTH, SLOPE, CURVE, FILTERS } Filter;

typedef struct Job {
    const VrsRgba *pictures[2];
    const VrsFlipKernels *kernels;
    VrsFlipFilter filters[FILTERS];
    int32_t radius; /* the largest */
    float *map;
} Job;

/* One picture's part of a tile, with the rows above and below it, filtered along x. */
typedef float FilteredRows[FILTERS][PADDED_ROWS][VRS_FLIP_SPAN];

/* Returns the sum of the weights. */
static float make_gaussian(VrsFlipFilter *filter, float variance, int32_t radius) {
    VRS_ASSERT(radius <= VRS_FLIP_MAX_RADIUS);
    /* Taps beyond six deviations change no float. */
    filter->radius = VRS_MIN(radius, (int32_t)ceilf(6 * sqrtf(variance)));
    float sum = 0;
    for (int32_t x = -filter->radius; x <= filter->radius; x++)
        sum += filter->weights[x + filter->radius] = vf_exp2(vf_splat((float)(-M_LOG2E * x * x) / (2 * variance)))[0];
    return sum;
}

static void scale(VrsFlipFilter *filter, float factor) {
    for (int32_t i = 0; i <= 2 * filter->radius; i++)
        filter->weights[i] *= factor;
}

/* The contrast sensitivity functions, each term of which is a * sqrt(pi / b) * exp(-pi^2 * degrees^2 / b). */
static void make_color_filters(Job *job, float ppd) {
    static const float a[] = {1, 1, 34.1f, 13.5f}, b[] = {0.0047f, 0.0053f, 0.04f, 0.025f};
    const float to_variance = ppd * ppd / (2 * VRS_PI * VRS_PI);
    job->radius = (int32_t)ceilf(3 * sqrtf(b[BLUE_YELLOW] * to_variance));
    float volumes[VRS_COUNT(a)];
    for (Filter i = LUMINANCE; i <= MORE_BLUE_YELLOW; i++) {
        const float sum = make_gaussian(&job->filters[i], b[i] * to_variance, job->radius);
        scale(&job->filters[i], 1 / sum);
        volumes[i] = a[i] * sqrtf(VRS_PI / b[i]) * sum * sum;
    }
    for (Filter i = BLUE_YELLOW; i <= MORE_BLUE_YELLOW; i++)
        scale(&job->filters[i], sqrtf(volumes[i] / (volumes[BLUE_YELLOW] + volumes[MORE_BLUE_YELLOW])));
}

/* So that the positive weights sum to 1, and the negative ones to -1. */
static void balance(VrsFlipFilter *filter) {
    float sums[2] = {0, 0};
    for (int32_t i = 0; i <= 2 * filter->radius; i++)
        sums[filter->weights[i] < 0] += fabsf(filter->weights[i]);
    for (int32_t i = 0; i <= 2 * filter->radius; i++)
        filter->weights[i] /= sums[filter->weights[i] < 0];
}

/* A Gaussian's first derivative finds edges, and its second finds points. */
static void make_feature_filters(Job *job, float ppd) {
    const float edge_degrees = 0.082f, deviation = edge_degrees / 2 * ppd, variance = deviation * deviation;
    VrsFlipFilter *filters = job->filters;
    scale(&filters[SMOOTH], 1 / make_gaussian(&filters[SMOOTH], variance, (int32_t)ceilf(3 * deviation)));
    filters[SLOPE] = filters[CURVE] = filters[SMOOTH];
    const int32_t radius = filters[SMOOTH].radius;
    for (int32_t x = -radius; x <= radius; x++) {
        filters[SLOPE].weights[x + radius] *= (float)-x;
        filters[CURVE].weights[x + radius] *= (float)(x * x) / variance - 1;
    }
    balance(&filters[SLOPE]);
    balance(&filters[CURVE]);
    VRS_ASSERT(radius <= job->radius);
}

/* The border's pixels repeat beyond it. */
static const uint8_t *pixel_at(const VrsRgba *picture, int32_t x, int32_t y) {
    return picture->bytes + 4 * ((size_t)VRS_CLAMP(y, 0, (int32_t)picture->height - 1) * picture->width +
                                 VRS_CLAMP(x, 0, (int32_t)picture->width - 1));
}

static bool is_unchanged(const Job *job, int32_t left, int32_t top, int32_t rows) {
    for (int32_t y = top - job->radius; y < top + rows + job->radius; y++) {
        const uint8_t *first = pixel_at(job->pictures[0], left - job->radius, y);
        const uint8_t *last = pixel_at(job->pictures[0], left + VRS_FLIP_SPAN - 1 + job->radius, y);
        if (memcmp(first, pixel_at(job->pictures[1], left - job->radius, y), last - first + 4) != 0)
            return false;
    }
    return true;
}

static void filter_rows(const Job *job, const VrsRgba *picture, int32_t left, int32_t top, int32_t rows,
                        FilteredRows filtered) {
    static const uint8_t sources[FILTERS] = {
        [RED_GREEN] = VRS_RED_GREEN, [BLUE_YELLOW] = VRS_BLUE_YELLOW, [MORE_BLUE_YELLOW] = VRS_BLUE_YELLOW};
    uint32_t rgba[PADDED_WIDTH] = {0};
    float color[VRS_OPPONENTS][PADDED_WIDTH];
    for (int32_t row = 0; row < rows + 2 * job->radius; row++) {
        for (int32_t x = 0; x < VRS_FLIP_SPAN + 2 * job->radius; x++)
            memcpy(&rgba[x], pixel_at(picture, left + x - job->radius, top + row - job->radius), sizeof *rgba);
        job->kernels->to_opponents(rgba, PADDED_WIDTH, (float *const[]){color[0], color[1], color[2]});
        for (Filter i = 0; i < FILTERS; i++)
            job->kernels->filter(&job->filters[i], color[sources[i]] + job->radius, 1, filtered[i][row]);
    }
}

static void filter_columns(const Job *job, FilteredRows filtered, int32_t row, VrsFlipSpan *span) {
    const struct {
        Filter along_x, along_y;
        float *out;
    } products[] = {{LUMINANCE, LUMINANCE, span->color[VRS_LUMINANCE]},
                    {RED_GREEN, RED_GREEN, span->color[VRS_RED_GREEN]},
                    {BLUE_YELLOW, BLUE_YELLOW, span->color[VRS_BLUE_YELLOW]},
                    {MORE_BLUE_YELLOW, MORE_BLUE_YELLOW, span->more_blue_yellow},
                    {SLOPE, SMOOTH, span->edge[0]},
                    {SMOOTH, SLOPE, span->edge[1]},
                    {CURVE, SMOOTH, span->point[0]},
                    {SMOOTH, CURVE, span->point[1]}};
    for (size_t i = 0; i < VRS_COUNT(products); i++)
        job->kernels->filter(&job->filters[products[i].along_y], filtered[products[i].along_x][row + job->radius],
                             VRS_FLIP_SPAN, products[i].out);
}

static void compare_tile(const Job *job, int32_t left, int32_t top, FilteredRows filtered[2]) {
    const uint32_t width = job->pictures[0]->width;
    const int32_t rows = VRS_MIN(TILE_ROWS, (int32_t)job->pictures[0]->height - top);
    if (is_unchanged(job, left, top, rows))
        return;
    for (int side = 0; side < 2; side++)
        filter_rows(job, job->pictures[side], left, top, rows, filtered[side]);
    for (int32_t row = 0; row < rows; row++) {
        VrsFlipSpan spans[2];
        float errors[VRS_FLIP_SPAN];
        for (int side = 0; side < 2; side++)
            filter_columns(job, filtered[side], row, &spans[side]);
        job->kernels->compare(&spans[0], &spans[1], errors);
        memcpy(job->map + (size_t)(top + row) * width + left, errors,
               VRS_MIN(VRS_FLIP_SPAN, width - left) * sizeof *errors);
    }
}

float *vrs_flip_map(const VrsRgba *reference, const VrsRgba *test, float ppd, VrsIsa isa, VrsError *error) {
    VRS_ASSERT(reference->width == test->width && reference->height == test->height);
    Job job = {{reference, test}, vrs_flip_kernels(isa), .map = calloc(vrs_rgba_pixels(test), sizeof(float))};
    const uint64_t modes = vrs_float_modes_enter();
    make_color_filters(&job, ppd);
    make_feature_filters(&job, ppd);
    vrs_float_modes_leave(modes);
    const int32_t columns = (int32_t)vrs_divide_up(test->width, VRS_FLIP_SPAN);
    const int32_t tiles = columns * (int32_t)vrs_divide_up(test->height, TILE_ROWS);
    bool ok = true;
#pragma omp parallel reduction(&& : ok)
    {
        const uint64_t thread_modes = vrs_float_modes_enter();
        FilteredRows *filtered = malloc(2 * sizeof *filtered);
        ok = filtered && job.map;
#pragma omp for schedule(dynamic)
        for (int32_t tile = 0; tile < tiles; tile++)
            if (ok)
                compare_tile(&job, tile % columns * VRS_FLIP_SPAN, tile / columns * TILE_ROWS, filtered);
        free(filtered);
        vrs_float_modes_leave(thread_modes);
    }
    if (ok)
        return job.map;
    free(job.map);
    vrs_fail_memory(error);
    return NULL;
}

double vrs_sum_errors(const float *map, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += map[i];
    return sum;
}

double vrs_psnr(const VrsRgba *reference, const VrsRgba *test, size_t pixels) {
    uint64_t squares = 0;
    for (size_t i = 0; i < 4 * vrs_rgba_pixels(test); i++) {
        const int difference = i % 4 == 3 ? 0 : reference->bytes[i] - test->bytes[i];
        squares += (uint64_t)(difference * difference);
    }
    if (!squares)
        return INFINITY;
    return 10 * M_LN2 / M_LN10 * vf_log2(vf_splat((float)(3.0 * 255 * 255 * (double)pixels / (double)squares)))[0];
}
