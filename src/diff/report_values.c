#include "diff/report_values.h"

#include "report/html.h"

#include <stdlib.h>

static const char *const coding_names[] = {
    [VRS_CODING_UNORM] = "unorm",  [VRS_CODING_SRGB] = "unorm",    [VRS_CODING_SNORM] = "snorm",
    [VRS_CODING_USCALED] = "uint", [VRS_CODING_UINT] = "uint",     [VRS_CODING_SSCALED] = "sint",
    [VRS_CODING_SINT] = "sint",    [VRS_CODING_FLOAT] = "float",   [VRS_CODING_HALF] = "half",
    [VRS_CODING_ABSENT] = "none",  [VRS_CODING_UFLOAT] = "ufloat", [VRS_CODING_SHARED_EXPONENT] = "shared"};

static uint32_t worst_sample(const VrsDiffPlane *plane, size_t pixel) {
    uint32_t worst = 0;
    float most = 0;
    for (uint32_t sample = 0; plane->samples > 1 && sample < plane->samples; sample++) {
        const float steps = vrs_texel_distance(plane, vrs_plane_texel(plane, plane->actual, pixel, sample),
                                               vrs_plane_texel(plane, plane->reference, pixel, sample));
        if (steps > most) {
            most = steps;
            worst = sample;
        }
    }
    return worst;
}

/* Each pixel gives the sample that differs most. So that they deflate well, the bytes go in planes: one for each byte
 * of the reference's texel, less that of the pixel before; one for each of the device's, less the reference's; and
 * the number of the sample. */
static void arrange(const VrsDiffPlane *plane, uint8_t *planes) {
    const size_t bytes = plane->format->bytes, pixels = plane->pixels;
    const uint8_t *before = NULL;
    for (size_t pixel = 0; pixel < pixels; pixel++) {
        const uint32_t sample = worst_sample(plane, pixel);
        const uint8_t *reference = vrs_plane_texel(plane, plane->reference, pixel, sample);
        const uint8_t *actual = vrs_plane_texel(plane, plane->actual, pixel, sample);
        for (size_t byte = 0; byte < bytes; byte++) {
            planes[byte * pixels + pixel] = (uint8_t)(reference[byte] - (before ? before[byte] : 0));
            planes[(bytes + byte) * pixels + pixel] = (uint8_t)(actual[byte] - reference[byte]);
        }
        planes[2 * bytes * pixels + pixel] = (uint8_t)sample;
        before = reference;
    }
}

bool vrs_write_html_values(FILE *out, const VrsDiffPlane *plane) {
    const size_t size = (2 * (size_t)plane->format->bytes + 1) * plane->pixels;
    uint8_t *planes = malloc(size);
    if (!planes)
        return false;
    arrange(plane, planes);
    fprintf(out, "<div hidden class=\"values\" data-bytes=\"%u\" data-samples=\"%u\" data-fields=\"",
            plane->format->bytes, plane->samples);
    for (uint32_t c = 0; c < VRS_COMPONENTS; c++) {
        const VrsField field = plane->format->layout.fields[c];
        fprintf(out, "%s%s,%u,%u,%u", c ? " " : "", coding_names[field.coding], field.word, field.shift, field.bits);
    }
    fputs("\" data-deflated=\"", out);
    const bool ok = vrs_html_deflated(out, planes, size);
    fputs("\"></div>\n", out);
    free(planes);
    return ok;
}
