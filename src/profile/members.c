#include "profile/members.h"

#include "base/error.h"
#include "base/json.h"
#include "base/suggest.h"
#include "base/util.h"

#include <string.h>

enum { LARGEST_SIDE = 1 << 16 };

/* clang-format off */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): offsetof takes no parentheses around a member. */
#define MEMBER(group, name, type) {#name, VRS_MEMBER_##type, offsetof(VrsRateDevice, group.name)}
#define RENAMED(name, member, type) {name, VRS_MEMBER_##type, offsetof(VrsRateDevice, member)}
/* clang-format on */

static const VrsProfileMember features[] = {
    MEMBER(rate_features, pipelineFragmentShadingRate, BOOL32),
    MEMBER(rate_features, primitiveFragmentShadingRate, BOOL32),
    MEMBER(rate_features, attachmentFragmentShadingRate, BOOL32),
    MEMBER(enum_features, fragmentShadingRateEnums, BOOL32),
    MEMBER(enum_features, supersampleFragmentShadingRates, BOOL32),
    MEMBER(enum_features, noInvocationFragmentShadingRates, BOOL32),
    RENAMED("meshShader", mesh_shader, BOOL32),
    RENAMED("multiviewMeshShader", multiview_mesh_shader, BOOL32),
    RENAMED("primitiveFragmentShadingRateMeshShader", mesh_shader_rates, BOOL32),
    MEMBER(density_features, fragmentDensityMap, BOOL32),
    MEMBER(density_features, fragmentDensityMapDynamic, BOOL32),
    MEMBER(density_features, fragmentDensityMapNonSubsampledImages, BOOL32),
    MEMBER(density2_features, fragmentDensityMapDeferred, BOOL32),
    MEMBER(density_offset_features, fragmentDensityMapOffset, BOOL32),
    RENAMED("fragmentDensityMapLayered", layered_density, BOOL32),
    {0},
};

static const VrsProfileMember properties[] = {
    MEMBER(rate_properties, minFragmentShadingRateAttachmentTexelSize, EXTENT),
    MEMBER(rate_properties, maxFragmentShadingRateAttachmentTexelSize, EXTENT),
    MEMBER(rate_properties, maxFragmentShadingRateAttachmentTexelSizeAspectRatio, NUMBER),
    MEMBER(rate_properties, primitiveFragmentShadingRateWithMultipleViewports, BOOL32),
    MEMBER(rate_properties, layeredShadingRateAttachments, BOOL32),
    MEMBER(rate_properties, fragmentShadingRateNonTrivialCombinerOps, BOOL32),
    MEMBER(rate_properties, maxFragmentSize, EXTENT),
    MEMBER(rate_properties, maxFragmentSizeAspectRatio, NUMBER),
    MEMBER(rate_properties, maxFragmentShadingRateCoverageSamples, NUMBER),
    MEMBER(rate_properties, maxFragmentShadingRateRasterizationSamples, SAMPLE_COUNT),
    MEMBER(rate_properties, fragmentShadingRateWithShaderDepthStencilWrites, BOOL32),
    MEMBER(rate_properties, fragmentShadingRateWithSampleMask, BOOL32),
    MEMBER(rate_properties, fragmentShadingRateWithShaderSampleMask, BOOL32),
    MEMBER(rate_properties, fragmentShadingRateWithConservativeRasterization, BOOL32),
    MEMBER(rate_properties, fragmentShadingRateWithFragmentShaderInterlock, BOOL32),
    MEMBER(rate_properties, fragmentShadingRateWithCustomSampleLocations, BOOL32),
    MEMBER(rate_properties, fragmentShadingRateStrictMultiplyCombiner, BOOL32),
    RENAMED("fragmentShadingRateClampCombinerInputs", clamps_combiner_inputs, BOOL32),
    RENAMED("robustFragmentShadingRateAttachmentAccess", robust_rate_attachment, BOOL32),
    MEMBER(enum_properties, maxFragmentShadingRateInvocationCount, SAMPLE_COUNT),
    RENAMED("fragmentDensityMapSpecVersion", density_version, NUMBER),
    MEMBER(density_properties, minFragmentDensityTexelSize, EXTENT),
    MEMBER(density_properties, maxFragmentDensityTexelSize, EXTENT),
    MEMBER(density_properties, fragmentDensityInvocations, BOOL32),
    MEMBER(density2_properties, subsampledLoads, BOOL32),
    MEMBER(density2_properties, subsampledCoarseReconstructionEarlyAccess, BOOL32),
    MEMBER(density2_properties, maxSubsampledArrayLayers, NUMBER),
    MEMBER(density2_properties, maxDescriptorSetSubsampledSamplers, NUMBER),
    MEMBER(density_offset_properties, fragmentDensityOffsetGranularity, EXTENT),
    RENAMED("maxFragmentDensityMapLayers", max_density_layers, NUMBER),
    RENAMED("subPixelPrecisionBits", subpixel_bits, NUMBER),
    RENAMED("subTexelPrecisionBits", sub_texel_bits, NUMBER),
    RENAMED("mipmapPrecisionBits", mipmap_bits, NUMBER),
    {0},
};

static const VrsProfileMember choices[] = {
    RENAMED("inputClamp", choices.input_clamp, INPUT_CLAMP),
    RENAMED("transposes", choices.transposes, BOOL),
    RENAMED("prefersTall", choices.prefers_tall, BOOL),
    RENAMED("supersamplesAtCenter", choices.supersamples_at_center, BOOL),
    RENAMED("forcesDynamicNone", choices.forces_dynamic_none, BOOL),
    RENAMED("densityFilterRadius", choices.density_filter_radius, NUMBER),
    {0},
};

const VrsProfileSection vrs_profile_sections[] = {
    {"features", features}, {"properties", properties}, {"choices", choices}};

static const char *const input_clamp_names[] = {
    [VRS_INPUT_CLAMP_ALL] = "all", [VRS_INPUT_CLAMP_NONE] = "none", [VRS_INPUT_CLAMP_FIRST_RESULT] = "firstResult"};

static const char *const expected_values[] = {
    [VRS_MEMBER_BOOL32] = "true or false",
    [VRS_MEMBER_BOOL] = "true or false",
    [VRS_MEMBER_NUMBER] = "a whole number from 0 to 4294967295",
    [VRS_MEMBER_SAMPLE_COUNT] = "0 or a power of two up to 64",
    [VRS_MEMBER_EXTENT] = "{\"width\": W, \"height\": H}, with sides up to 65536",
    [VRS_MEMBER_INPUT_CLAMP] = "\"all\", \"none\" or \"firstResult\"",
};

int64_t vrs_read_whole_number(const json_t *value) {
    const double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == (uint32_t)number ? (int64_t)number
                                                                                                      : -1;
}

static bool read_number(const json_t *value, uint32_t limit, uint32_t *target) {
    const int64_t number = vrs_read_whole_number(value);
    *target = (uint32_t)number;
    return number >= 0 && number <= limit;
}

uint32_t vrs_read_sample_count(const json_t *value) {
    const char *text = json_string_value(value);
    for (uint32_t count = 1; count <= VK_SAMPLE_COUNT_64_BIT; count *= 2) {
        char name[sizeof "VK_SAMPLE_COUNT_4294967295_BIT"];
        snprintf(name, sizeof name, "VK_SAMPLE_COUNT_%u_BIT", count);
        /* Some versions of vulkaninfo leave the prefix out. */
        if (text ? !strcmp(text, name) || !strcmp(text, name + strlen("VK_")) : vrs_read_whole_number(value) == count)
            return count;
    }
    return 0;
}

static bool read_input_clamp(const json_t *value, VrsInputClamp *clamp) {
    for (*clamp = 0; json_is_string(value) && *clamp < VRS_COUNT(input_clamp_names); ++*clamp)
        if (strcmp(json_string_value(value), input_clamp_names[*clamp]) == 0)
            return true;
    return false;
}

static bool read_value(VrsMemberType type, const json_t *value, void *target) {
    VkExtent2D *extent = target;
    switch (type) {
    case VRS_MEMBER_BOOL32: *(VkBool32 *)target = json_is_true(value); return json_is_boolean(value);
    case VRS_MEMBER_BOOL: *(bool *)target = json_is_true(value); return json_is_boolean(value);
    case VRS_MEMBER_NUMBER: return read_number(value, UINT32_MAX, target);
    case VRS_MEMBER_SAMPLE_COUNT:
        return (*(uint32_t *)target = vrs_read_sample_count(value)) != 0 || vrs_read_whole_number(value) == 0;
    case VRS_MEMBER_EXTENT:
        return read_number(json_object_get(value, "width"), LARGEST_SIDE, &extent->width) &&
               read_number(json_object_get(value, "height"), LARGEST_SIDE, &extent->height);
    default: return read_input_clamp(value, target);
    }
}

bool vrs_read_member(const VrsProfileMember *member, const json_t *value, VrsRateDevice *device, VrsError *error) {
    return read_value(member->type, value, (char *)device + member->offset) ||
           vrs_fail(error, "%s: must be %s", member->name, expected_values[member->type]);
}

static const VrsProfileMember *find_member(const VrsProfileSection *section, const char *name) {
    for (const VrsProfileMember *member = section->members; member->name; member++)
        if (strcmp(member->name, name) == 0)
            return member;
    return NULL;
}

static bool refuse_member(const char *name, VrsError *error) {
    VrsSuggestion suggestion = {.given = name};
    for (const VrsProfileSection *section = vrs_profile_sections; section < vrs_profile_sections + VRS_SECTION_COUNT;
         section++) {
        if (find_member(section, name))
            return vrs_fail(error, "\"%s\" belongs in \"%s\"", name, section->name);
        for (const VrsProfileMember *member = section->members; member->name; member++)
            vrs_suggestion_offer(&suggestion, member->name);
    }
    return vrs_fail(error, "unknown member \"%s\"%s", name, suggestion.hint);
}

bool vrs_read_section(const VrsProfileSection *section, const json_t *object, VrsRateDevice *device, VrsError *error) {
    if (!json_is_object(object))
        return vrs_fail(error, "%s: must be an object", section->name);
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)object, name, value) {
        const VrsProfileMember *member = find_member(section, name);
        if (!(member ? vrs_read_member(member, value, device, error) : refuse_member(name, error)))
            return vrs_fail_at(error, "%s", section->name);
    }
    return true;
}

static json_t *write_value(VrsMemberType type, const void *source) {
    const VkExtent2D *extent = source;
    switch (type) {
    case VRS_MEMBER_BOOL32: return json_boolean(*(const VkBool32 *)source);
    case VRS_MEMBER_BOOL: return json_boolean(*(const bool *)source);
    case VRS_MEMBER_EXTENT:
        return json_pack("{sIsI}", "width", (json_int_t)extent->width, "height", (json_int_t)extent->height);
    case VRS_MEMBER_INPUT_CLAMP: return json_string(input_clamp_names[*(const VrsInputClamp *)source]);
    default: return json_integer(*(const uint32_t *)source);
    }
}

json_t *vrs_write_section(const VrsProfileSection *section, const VrsRateDevice *device) {
    json_t *object = json_object();
    for (const VrsProfileMember *member = section->members; object && member->name; member++)
        vrs_json_put(&object, member->name, write_value(member->type, (const char *)device + member->offset));
    return object;
}
