/* Another driver's lookups lie inside the bounds. It is lavapipe, unless VRSREF_TEST_DEVICE holds part of another
 * device's name. VRSREF_TEST_TRIALS gives the number of textures and samplers for each format. */
#include "device.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM,
                                   VK_FORMAT_R8G8B8A8_SRGB,
                                   VK_FORMAT_R8G8B8A8_SNORM,
                                   VK_FORMAT_R5G6B5_UNORM_PACK16,
                                   VK_FORMAT_A2B10G10R10_UNORM_PACK32,
                                   VK_FORMAT_R16G16_UNORM,
                                   VK_FORMAT_R16G16B16A16_SFLOAT,
                                   VK_FORMAT_R32G32_SFLOAT,
                                   VK_FORMAT_B10G11R11_UFLOAT_PACK32,
                                   VK_FORMAT_E5B9G9R9_UFLOAT_PACK32,
                                   VK_FORMAT_D16_UNORM,
                                   VK_FORMAT_D32_SFLOAT,
                                   VK_FORMAT_BC1_RGBA_UNORM_BLOCK,
                                   VK_FORMAT_BC1_RGB_SRGB_BLOCK,
                                   VK_FORMAT_BC2_UNORM_BLOCK,
                                   VK_FORMAT_BC3_SRGB_BLOCK,
                                   VK_FORMAT_BC4_SNORM_BLOCK,
                                   VK_FORMAT_BC5_UNORM_BLOCK,
                                   VK_FORMAT_BC6H_UFLOAT_BLOCK,
                                   VK_FORMAT_BC7_SRGB_BLOCK};

static VrsLookupKind choose_instruction(Trial *trial, uint64_t *seed, const Device *device) {
    VkSamplerCreateInfo *sampler = &trial->model.sampler;
    sampler->compareEnable &= trial->texture.dimensions == 2;
    trial_aim(trial, seed, sampler->compareEnable || test_random(seed) % 2 ? VRS_LOD_GRADIENTS : VRS_LOD_EXPLICIT);
    const VkPhysicalDeviceProperties *properties = &device->properties;
    const bool is_lavapipe = properties->vendorID == VK_VENDOR_ID_MESA;
    const bool is_old_lavapipe = is_lavapipe && properties->apiVersion < VK_MAKE_API_VERSION(0, 1, 4, 0);
    if (is_old_lavapipe && trial->texture.cube)
        sampler->minFilter = sampler->magFilter; /* or it blends the nearest texel with others at a corner */
    if (trial->texture.dimensions == 2 && test_random(seed) % 6 == 0)
        return VRS_LOOKUP_GATHER;
    /* lavapipe filters a gather whose sampler is anisotropic, and at the edges of a cube its probes read texels
     * far from the footprint. Older ones crash. */
    sampler->anisotropyEnable = test_random(seed) % 4 == 0 && device->features.samplerAnisotropy && !is_old_lavapipe &&
                                !(is_lavapipe && trial->texture.cube);
    sampler->maxAnisotropy = (float)(2 << test_random(seed) % 4);
    return VRS_LOOKUP_SAMPLE;
}

/* Prints the one that is farthest out. */
static int count_outside(const Trial *trial, VrsLookupKind kind, const Bounds *bounds, const VrsRow results[4]) {
    const VkSamplerCreateInfo *sampler = &trial->model.sampler;
    int outside = 0, worst = 0;
    double farthest = 0;
    for (int n = 0; n < (sampler->compareEnable && kind == VRS_LOOKUP_SAMPLE ? 1 : 4) * VRS_LANES; n++) {
        const int c = n / VRS_LANES, lane = n % VRS_LANES;
        const double excess =
            fmaxf(bounds->low[c].f[lane] - results[c].f[lane], results[c].f[lane] - bounds->high[c].f[lane]);
        outside += !is_within(bounds, c, lane, results[c].f[lane]);
        worst = excess > farthest ? n : worst;
        farthest = fmax(farthest, excess);
    }
    const int c = worst / VRS_LANES, lane = worst % VRS_LANES;
    if (outside)
        fprintf(stderr,
                "format %d, view %d, %ux%u, %s, filters %d%d%d, wraps %d%d, anisotropy %g, compare %d: %d outside; "
                "%.7g is not in %.7g to %.7g (component %d at %g, %g, %g, lod %g)\n",
                trial->image.format, trial->model.type, trial->texture.size[0], trial->texture.size[1],
                kind == VRS_LOOKUP_GATHER               ? "gather"
                : trial->lod_source == VRS_LOD_EXPLICIT ? "lod"
                                                        : "gradients",
                sampler->magFilter, sampler->minFilter, sampler->mipmapMode, sampler->addressModeU,
                sampler->addressModeV, sampler->anisotropyEnable ? sampler->maxAnisotropy : 1, sampler->compareEnable,
                outside, results[c].f[lane], bounds->low[c].f[lane], bounds->high[c].f[lane], c,
                trial->coord[0].f[lane], trial->coord[1].f[lane], trial->coord[2].f[lane], trial->lod.f[lane]);
    return outside;
}

START_TEST(a_driver_lies_inside) {
    const char *name = getenv("VRSREF_TEST_DEVICE"), *trials = getenv("VRSREF_TEST_TRIALS");
    Device device;
    device_open(&device, name ? name : "llvmpipe");
    const VkPhysicalDeviceLimits *reported = &device.properties.limits;
    uint64_t seed = 0;
    int outside = 0, tried = 0;
    for (size_t n = 0; n < VRS_COUNT(formats) * (trials ? strtoul(trials, NULL, 10) : 2); n++) {
        Trial trial;
        const VkFormat format = formats[n % VRS_COUNT(formats)];
        trial_init(&trial, &seed, format,
                   test_random(&seed) % (vrs_format(format)->decode_block ? 2 : TRIAL_VIEW_TYPES), 40);
        const VrsLookupKind kind = choose_instruction(&trial, &seed, &device);
        if (device_can_filter(&device, &trial)) {
            VrsRow results[4];
            device_look_up(&device, &trial, kind, results);
            VrsLookupBounds *limits = vrs_lookup_bounds_create(
                (VrsLookupLimits){reported->subTexelPrecisionBits, reported->mipmapPrecisionBits});
            const Bounds bounds = trial_bound(limits, &trial, &trial, kind, 0);
            outside += count_outside(&trial, kind, &bounds, results);
            tried++;
            vrs_lookup_bounds_destroy(limits);
        }
        free(trial.image.data);
    }
    device_close(&device);
    ck_assert_int_ge(tried, VRS_COUNT(formats) / 2);
    ck_assert_msg(!outside, "%d values of %d trials lie outside", outside, tried);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, a_driver_lies_inside);
}
