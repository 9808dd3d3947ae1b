/* How different two pictures look: LDR FLIP, and PSNR. Both leave out alpha, and give the same bits on any machine. */
#pragma once
#include "simd/isa.h"

#include <vrsref/base.h>

/* 8-bit sRGB, with four bytes to a pixel. */
typedef struct VrsRgba {
    uint32_t width, height;
    uint8_t *bytes;
} VrsRgba;

static inline size_t vrs_rgba_pixels(const VrsRgba *picture) {
    return (size_t)picture->width * picture->height;
}

/* Pixels per degree of view. The default is the paper's: 3840 pixels over 0.7 m, seen from 0.7 m. */
#define VRS_DEFAULT_PPD 67.020643f
enum { VRS_LOWEST_PPD = 10, VRS_HIGHEST_PPD = 200 };

/* An error from 0 to 1 for each pixel of two pictures of one size. The caller frees it. */
float *vrs_flip_map(const VrsRgba *reference, const VrsRgba *test, float ppd, VrsIsa isa, VrsError *error);

double vrs_sum_errors(const float *map, size_t count);

/* In decibels, over `pixels` of them, where all others are equal. Infinite for equal colours. */
double vrs_psnr(const VrsRgba *reference, const VrsRgba *test, size_t pixels);
