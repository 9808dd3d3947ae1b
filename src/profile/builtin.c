/* The built-in profiles. docs/profiles.md tells where each one's values come from. */
#include "base/util.h"
#include "profile/profile.h"

#include <stdio.h>
#include <string.h>

enum Ability {
    PRIMITIVE_AND_ATTACHMENT = 1 << 0,
    MULTIPLE_VIEWPORTS = 1 << 1,
    LAYERED_ATTACHMENTS = 1 << 2,
    ALL_COMBINERS = 1 << 3,
    DEPTH_STENCIL_WRITES = 1 << 4,
    SHADER_SAMPLE_MASK = 1 << 5,
    INTERLOCK = 1 << 6,
    ENUMS = 1 << 7,
    EVERYTHING = (1 << 8) - 1,
    DYNAMIC_DENSITY = 1 << 8,
    DENSITY_MAP_2 = 1 << 9,
    ROBUST_ATTACHMENT = 1 << 10,
    DENSITY_INVOCATIONS = 1 << 11,
    MESH_SHADERS = 1 << 16, /* which may write rates */
    MESH_MULTIVIEW = 1 << 17,
    ALL_OF_MESH = MESH_SHADERS | MESH_MULTIVIEW,
};

typedef struct Builtin {
    const char *name, *description;
    uint32_t abilities;
    VkDriverId driver;
    uint32_t vendor_id, device_id;
    uint32_t min_texel, max_texel, texel_aspect_ratio;
    uint32_t max_side, aspect_ratio, coverage_samples, rasterization_samples; /* 0 without shading rates */
    uint8_t most_samples[3][3]; /* by log2 of the width, then of the height; 0 for a size that it lacks, and for 1x1 */
    uint32_t min_density_texel, max_density_texel, density_version, density_layers;
} Builtin;

enum { AMD = 0x1002, NVIDIA = 0x10de, QUALCOMM = 0x5143, INTEL = 0x8086 };

/* clang-format off */
static const Builtin builtins[] = {
    {"reference", "The default. It accepts any program that one of the others does.",
     EVERYTHING | ALL_OF_MESH | ROBUST_ATTACHMENT | DYNAMIC_DENSITY | DENSITY_MAP_2,
     .min_texel = 8, .max_texel = 32, .texel_aspect_ratio = 4,
     .max_side = 4, .aspect_ratio = 4, .coverage_samples = 32, .rasterization_samples = 16,
     .most_samples = {{0, 16, 8}, {16, 8, 4}, {8, 4, 2}},
     .min_density_texel = 8, .max_density_texel = 1024, .density_version = 3, .density_layers = 256},

    {"nvidia", "Measured on an NVIDIA H200 with driver 580.178.04.",
     EVERYTHING | ALL_OF_MESH | ROBUST_ATTACHMENT, VK_DRIVER_ID_NVIDIA_PROPRIETARY, NVIDIA, 0x2335,
     .min_texel = 16, .max_texel = 16, .texel_aspect_ratio = 1,
     .max_side = 4, .aspect_ratio = 2, .coverage_samples = 16, .rasterization_samples = 16,
     .most_samples = {{0, 8, 0}, {4, 4, 2}, {0, 1, 1}}},

    {"amd-rdna3", "Read from the source of RADV in Mesa 26.1.6; not run.",
     ALL_OF_MESH | ROBUST_ATTACHMENT | (EVERYTHING & ~(LAYERED_ATTACHMENTS | SHADER_SAMPLE_MASK | ENUMS)),
     VK_DRIVER_ID_MESA_RADV, AMD, 0x744c,
     .min_texel = 8, .max_texel = 8, .texel_aspect_ratio = 1,
     .max_side = 2, .aspect_ratio = 2, .coverage_samples = 32, .rasterization_samples = 8,
     .most_samples = {{0, 8, 0}, {8, 8, 0}, {0, 0, 0}}},

    {"intel-arc", "Read from the source of ANV in Mesa 26.1.6; not run.",
     MESH_SHADERS | ROBUST_ATTACHMENT | (EVERYTHING & ~(DEPTH_STENCIL_WRITES | SHADER_SAMPLE_MASK | ENUMS)),
     VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA, INTEL, 0x56a0,
     .min_texel = 8, .max_texel = 8, .texel_aspect_ratio = 1,
     .max_side = 4, .aspect_ratio = 2, .coverage_samples = 16, .rasterization_samples = 4,
     .most_samples = {{0, 4, 0}, {4, 4, 2}, {0, 1, 1}}},

    {"intel-tigerlake", "Read from the source of ANV in Mesa 26.1.6; not run.",
     ROBUST_ATTACHMENT | INTERLOCK, VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA, INTEL, 0x9a49,
     .max_side = 4, .aspect_ratio = 4, .coverage_samples = 256, .rasterization_samples = 16,
     .most_samples = {{0, 16, 16}, {16, 16, 16}, {16, 16, 16}}},

    {"adreno-7xx", "Read from the source of Turnip in Mesa 26.1.6; not run.",
     ROBUST_ATTACHMENT | (EVERYTHING & ~(LAYERED_ATTACHMENTS | INTERLOCK | ENUMS)), VK_DRIVER_ID_MESA_TURNIP,
     QUALCOMM, 0x43050a01,
     .min_texel = 8, .max_texel = 8, .texel_aspect_ratio = 1,
     .max_side = 4, .aspect_ratio = 4, .coverage_samples = 16, .rasterization_samples = 4,
     .most_samples = {{0, 4, 0}, {4, 4, 0}, {0, 2, 1}},
     .min_density_texel = 32, .max_density_texel = 1024, .density_version = 3, .density_layers = 16},

    {"quest-3", "Like a Quest 3, from a stored export of its density map limits; not measured.",
     DENSITY_INVOCATIONS, VK_DRIVER_ID_QUALCOMM_PROPRIETARY, QUALCOMM, 0x43050b00,
     .min_density_texel = 16, .max_density_texel = 256, .density_version = 3},
};
/* clang-format on */

static VkBool32 has(const Builtin *builtin, enum Ability ability) {
    return (builtin->abilities & ability) != 0;
}

static VkExtent2D square(uint32_t side) {
    return (VkExtent2D){side, side};
}

static void describe_rates(const Builtin *builtin, VrsRateDevice *device) {
    device->rate_features = (VkPhysicalDeviceFragmentShadingRateFeaturesKHR){
        .pipelineFragmentShadingRate = VK_TRUE,
        .primitiveFragmentShadingRate = has(builtin, PRIMITIVE_AND_ATTACHMENT),
        .attachmentFragmentShadingRate = has(builtin, PRIMITIVE_AND_ATTACHMENT),
    };
    device->rate_properties = (VkPhysicalDeviceFragmentShadingRatePropertiesKHR){
        .minFragmentShadingRateAttachmentTexelSize = square(builtin->min_texel),
        .maxFragmentShadingRateAttachmentTexelSize = square(builtin->max_texel),
        .maxFragmentShadingRateAttachmentTexelSizeAspectRatio = builtin->texel_aspect_ratio,
        .primitiveFragmentShadingRateWithMultipleViewports = has(builtin, MULTIPLE_VIEWPORTS),
        .layeredShadingRateAttachments = has(builtin, LAYERED_ATTACHMENTS),
        .fragmentShadingRateNonTrivialCombinerOps = has(builtin, ALL_COMBINERS),
        .maxFragmentSize = square(builtin->max_side),
        .maxFragmentSizeAspectRatio = builtin->aspect_ratio,
        .maxFragmentShadingRateCoverageSamples = builtin->coverage_samples,
        .maxFragmentShadingRateRasterizationSamples = builtin->rasterization_samples,
        .fragmentShadingRateWithShaderDepthStencilWrites = has(builtin, DEPTH_STENCIL_WRITES),
        .fragmentShadingRateWithSampleMask = VK_TRUE,
        .fragmentShadingRateWithShaderSampleMask = has(builtin, SHADER_SAMPLE_MASK),
        .fragmentShadingRateWithConservativeRasterization = VK_TRUE,
        .fragmentShadingRateWithFragmentShaderInterlock = has(builtin, INTERLOCK),
        .fragmentShadingRateWithCustomSampleLocations = VK_TRUE,
        .fragmentShadingRateStrictMultiplyCombiner = has(builtin, ALL_COMBINERS),
    };
    device->clamps_combiner_inputs = VK_TRUE; /* NVIDIA's driver reports it too, though it clamps only one input */
    device->robust_rate_attachment = has(builtin, ROBUST_ATTACHMENT);
    vrs_list_rate(device, square(1), ~0u);
    for (uint32_t x = 0; x < VRS_COUNT(builtin->most_samples); x++)
        for (uint32_t y = 0; y < VRS_COUNT(builtin->most_samples[x]); y++)
            if (builtin->most_samples[x][y])
                vrs_list_rate(device, (VkExtent2D){1u << x, 1u << y}, 2u * builtin->most_samples[x][y] - 1);
}

static void describe_enums(VrsRateDevice *device) {
    device->enum_features.fragmentShadingRateEnums = VK_TRUE;
    device->enum_features.supersampleFragmentShadingRates = VK_TRUE;
    device->enum_features.noInvocationFragmentShadingRates = VK_TRUE;
    device->enum_properties.maxFragmentShadingRateInvocationCount = VK_SAMPLE_COUNT_16_BIT;
}

static void describe_density(const Builtin *builtin, VrsRateDevice *device) {
    enum { OFFSET_GRANULARITY = 8, SUBSAMPLED_LAYERS = 256, SUBSAMPLED_SAMPLERS = 16 };
    device->density_version = builtin->density_version;
    device->density_features.fragmentDensityMap = VK_TRUE;
    device->density_features.fragmentDensityMapDynamic = has(builtin, DYNAMIC_DENSITY);
    device->density_features.fragmentDensityMapNonSubsampledImages = VK_TRUE;
    device->density_properties.minFragmentDensityTexelSize = square(builtin->min_density_texel);
    device->density_properties.maxFragmentDensityTexelSize = square(builtin->max_density_texel);
    device->density_properties.fragmentDensityInvocations = has(builtin, DENSITY_INVOCATIONS);
    device->density_offset_features.fragmentDensityMapOffset = VK_TRUE;
    device->density_offset_properties.fragmentDensityOffsetGranularity = square(OFFSET_GRANULARITY);
    device->layered_density = builtin->density_layers != 0;
    device->max_density_layers = builtin->density_layers;
    if (!has(builtin, DENSITY_MAP_2))
        return;
    device->density2_features.fragmentDensityMapDeferred = VK_TRUE;
    device->density2_properties.subsampledLoads = VK_TRUE;
    device->density2_properties.maxSubsampledArrayLayers = SUBSAMPLED_LAYERS;
    device->density2_properties.maxDescriptorSetSubsampledSamplers = SUBSAMPLED_SAMPLERS;
}

void vrs_apply_known_choices(VrsRateDevice *device, VkDriverId driver) {
    if (driver == VK_DRIVER_ID_NVIDIA_PROPRIETARY)
        device->choices = (VrsRateChoices){
            .input_clamp = VRS_INPUT_CLAMP_FIRST_RESULT, .supersamples_at_center = true, .forces_dynamic_none = true};
    /* "Fragment Area Filter" leaves the window to the driver, and no query tells it. A tiling GPU reads one texel, at
     * the centre of each bin. Turnip's bins are up to 2032 pixels a side. */
    enum { HALF_A_BIN = 1024 };
    const VkExtent2D texel = device->density_properties.minFragmentDensityTexelSize;
    if (device->density_features.fragmentDensityMap)
        device->choices.density_filter_radius =
            VRS_MIN(HALF_A_BIN / VRS_MAX(VRS_MIN(texel.width, texel.height), 1) + 1, VRS_LARGEST_FILTER_RADIUS);
}

static void describe(const Builtin *builtin, VrsProfile *profile) {
    enum { BITS = 8 }; /* which each of these devices reports for all three */
    *profile = (VrsProfile){.device = {.subpixel_bits = BITS, .sub_texel_bits = BITS, .mipmap_bits = BITS}};
    snprintf(profile->name, sizeof profile->name, "%s", builtin->name);
    snprintf(profile->description, sizeof profile->description, "%s", builtin->description);
    VrsRateDevice *device = &profile->device;
    profile->vendor_id = builtin->vendor_id;
    profile->device_id = builtin->device_id;
    device->mesh_shader = device->mesh_shader_rates = has(builtin, MESH_SHADERS);
    device->multiview_mesh_shader = has(builtin, MESH_MULTIVIEW);
    if (builtin->max_side)
        describe_rates(builtin, device);
    if (has(builtin, ENUMS))
        describe_enums(device);
    if (builtin->density_version)
        describe_density(builtin, device);
    if (builtin->driver)
        vrs_apply_known_choices(device, builtin->driver);
}

bool vrs_find_builtin_profile(const char *name, VrsProfile *profile) {
    for (size_t i = 0; i < VRS_COUNT(builtins); i++)
        if (strcmp(name, builtins[i].name) == 0) {
            describe(&builtins[i], profile);
            return true;
        }
    return false;
}

const char *vrs_profile_builtin_name(uint32_t index) {
    return index < VRS_COUNT(builtins) ? builtins[index].name : NULL;
}

VrsSuggestion vrs_suggest_builtin_profile(const char *name) {
    VrsSuggestion suggestion = {.given = name};
    for (size_t i = 0; i < VRS_COUNT(builtins); i++)
        vrs_suggestion_offer(&suggestion, builtins[i].name);
    return suggestion;
}
