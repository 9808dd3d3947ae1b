/* Warnings about a pass's rate attachment or density map. */
#include "base/pass_area.h"
#include "base/util.h"
#include "image/format.h"
#include "raster/observers/warnings.h"
#include "rate/attachment.h"
#include "rate/rules.h"

#include <stdarg.h>
#include <stdio.h>

void vrs_warn(const VrsWarner *warner, const VrsDrawFacts *draw, const char *id, const char *cure, const char *format,
              ...) {
    char cause[512];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    const VrsWarning warning = {
        id, cause, cure, warner->pass->number, draw ? draw->number : 0, draw ? draw->label : NULL};
    warner->report(warner->user, &warning);
}

/* ---- The rate attachment ---- */

/* Of the largest attachment, as a render area may be any part of that. */
static VkExtent2D attachment_extent(const VrsPassInfo *pass) {
    VkExtent2D most = {VRS_MAX(pass->depth.surface.width, pass->stencil.surface.width),
                       VRS_MAX(pass->depth.surface.height, pass->stencil.surface.height)};
    for (uint32_t i = 0; i < pass->color_count; i++)
        most = (VkExtent2D){VRS_MAX(most.width, pass->colors[i].surface.width),
                            VRS_MAX(most.height, pass->colors[i].surface.height)};
    return most;
}

/* One spare texel comes of adding 1 to a quotient instead of rounding it up, and does no harm. */
static void check_rate_image_size(const VrsWarner *warner) {
    const VrsPassInfo *pass = warner->pass;
    const VrsSurface *image = &pass->rate_attachment;
    const VkExtent2D pixels = attachment_extent(pass), needed = vrs_texels_for(pixels, pass->rate_texel_size);
    if (pixels.width && (image->width > needed.width + 1 || image->height > needed.height + 1))
        vrs_warn(
            warner, NULL, "rate-image-size",
            "size the image as the attachments over shadingRateAttachmentTexelSize, rounded up, or give the texel size that it was made for",
            "a rate image is not stretched to fit: its %ux%u texels each govern %ux%u pixels, and the %ux%u attachments take %ux%u of those",
            image->width, image->height, pass->rate_texel_size.width, pass->rate_texel_size.height, pixels.width,
            pixels.height, needed.width, needed.height);
}

typedef struct TexelSurvey {
    uint64_t count, illegal;
    VkOffset3D first_illegal;
    uint32_t first_illegal_value;
    bool written;
} TexelSurvey;

static void survey_texel(VrsWarner *warner, TexelSurvey *survey, VkOffset3D at) {
    const VrsPassInfo *pass = warner->pass;
    VkClearColorValue texel;
    vrs_format_decode_one(vrs_format(pass->rate_attachment.format),
                          vrs_surface_texel(&pass->rate_attachment, at.x, at.y, at.z, 0), &texel);
    const VrsRateQuery query = {.has_attachment = true,
                                .attachment = texel.uint32[0],
                                .supersample_rates = pass->features.supersample,
                                .no_invocation_rates = pass->features.no_invocation};
    const VrsRateInputs inputs = vrs_rate_inputs(&query);
    survey->count++;
    warner->attachment_values |= vrs_value_bit(vrs_attachment_value(query.attachment, inputs.enums));
    survey->written |= query.attachment != 0;
    if (inputs.sources[VRS_STEP_ATTACHMENT].illegal && survey->illegal++ == 0) {
        survey->first_illegal = at;
        survey->first_illegal_value = query.attachment;
    }
}

static void check_rate_texels(VrsWarner *warner) {
    const VrsPassInfo *pass = warner->pass;
    const VrsSurface *image = &pass->rate_attachment;
    const VkExtent2D size = pass->rate_texel_size, end = vrs_texels_for(vrs_far_corner(pass->area), size);
    TexelSurvey survey = {0};
    for (uint32_t layer = 0; layer < VRS_MIN(image->layers, vrs_layers_drawn(pass->view_mask, pass->layers)); layer++)
        for (uint32_t y = pass->area.offset.y / VRS_MAX(size.height, 1); y < VRS_MIN(end.height, image->height); y++)
            for (uint32_t x = pass->area.offset.x / VRS_MAX(size.width, 1); x < VRS_MIN(end.width, image->width); x++)
                survey_texel(warner, &survey, (VkOffset3D){(int32_t)x, (int32_t)y, (int32_t)layer});
    if (survey.illegal)
        vrs_warn(
            warner, NULL, "illegal-rate-texel", VRS_ENCODING_CURE,
            "%llu of %llu texels of the rate image hold no legal rate; the first is texel %d,%d of layer %d, with %u",
            (unsigned long long)survey.illegal, (unsigned long long)survey.count, survey.first_illegal.x,
            survey.first_illegal.y, survey.first_illegal.z, survey.first_illegal_value);
    if (pass->features.robust_attachment && (end.width > image->width || end.height > image->height))
        warner->attachment_values |= vrs_value_bit(VRS_MISSING_RATE_TEXEL);
    if (survey.count && !survey.written)
        vrs_warn(warner, NULL, "rate-image-unwritten",
                 "fill it before the pass; on a GPU an unwritten image may hold anything",
                 "every texel of the rate image is 0 (1x1), as in an image that was never written");
}

/* ---- The density map ---- */

/* A map one texel short is taken to fit: only a partial region at the edge repeats its neighbour. */
static bool side_fits(uint32_t map, uint32_t framebuffer, uint32_t region, bool has_offsets) {
    return map >= framebuffer / region && (has_offsets || map <= vrs_divide_up(framebuffer, region));
}

static void check_density_size(const VrsWarner *warner) {
    const VrsDensityMap *map = &warner->pass->density;
    const VkExtent2D pixels = map->framebuffer;
    const VkExtent2D region =
        vrs_density_region_size(warner->pass->device, pixels, (VkExtent2D){map->width, map->height});
    if (side_fits(map->width, pixels.width, region.width, map->offset_count) &&
        side_fits(map->height, pixels.height, region.height, map->offset_count))
        return;
    const VkExtent2D needed = vrs_texels_for(pixels, region);
    vrs_warn(
        warner, NULL, "density-map-size",
        "size the map as the framebuffer over a power of two within the device's texel sizes, rounded up",
        "a map is not stretched to fit: its %ux%u texels each govern %ux%u pixels, and the %ux%u framebuffer takes "
        "%ux%u of those",
        map->width, map->height, region.width, region.height, pixels.width, pixels.height, needed.width, needed.height);
}

/* A smooth gradient passes through every byte, so only one that stands out from its neighbours was chosen. */
static void check_near_miss(const VrsWarner *warner, const uint64_t counts[], uint32_t side) {
    enum { NEIGHBOURHOOD = 12 };
    const uint32_t byte = (UINT8_MAX + 1) / side;
    uint64_t neighbours = 0;
    for (uint32_t distance = 1; distance <= NEIGHBOURHOOD; distance++)
        neighbours += counts[byte - distance] + counts[byte + distance];
    if (counts[byte] > neighbours)
        vrs_warn(warner, NULL, "density-near-miss", "use 127 for one half and 63 for one quarter",
                 "density byte %u is just over 1/%u, so it gives a side of %u, not %u", byte, side, side / 2, side);
}

/* Rounds so that an exact half or quarter, from a format of floats, counts as byte 127 or 63. */
static uint8_t density_byte(float density) {
    return density > 0 ? (uint8_t)(VRS_MIN(density, 1) * UINT8_MAX + 0.125f) : 0;
}

static void check_densities(const VrsWarner *warner) {
    const VrsDensityMap *map = &warner->pass->density;
    const size_t count = (size_t)map->width * map->height * map->layers;
    uint64_t counts[UINT8_MAX + 1] = {0}, undefined = 0;
    for (size_t i = 0; i < count; i++) {
        undefined += !vrs_density_is_defined(map->texels[i][0], map->texels[i][1]);
        counts[density_byte(map->texels[i][0])]++;
        counts[density_byte(map->texels[i][1])]++;
    }
    if (undefined)
        vrs_warn(warner, NULL, "density-zero", "use byte 1 to 63 for the largest area; write the map before it is read",
                 "%llu of %zu texels of the density map have a density of 0, for which the area is undefined",
                 (unsigned long long)undefined, count);
    check_near_miss(warner, counts, 2);
    check_near_miss(warner, counts, 4);
}

void vrs_warn_about_pass(VrsWarner *warner) {
    warner->attachment_values = 0;
    if (warner->pass->rate_attachment.data) {
        check_rate_image_size(warner);
        check_rate_texels(warner);
    }
    if (warner->pass->density.texels) {
        check_density_size(warner);
        check_densities(warner);
    }
}
