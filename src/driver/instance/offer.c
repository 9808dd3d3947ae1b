/* The dependencies are those of the specification's "Feature Requirements" for a Vulkan 1.4 device. An extension that
 * needs another one or its core version therefore stays when that other one is hidden. */
#include "driver/instance/offer.h"

#include "base/error.h"
#include "base/suggest.h"

#include <stdio.h>

/* Between a feature and its extension. Naming the extension hides the feature in every case. */
typedef enum Tie {
    NO_EXTENSION,
    OPTIONAL,
    ONE_OF,     /* the extension needs at least one of the features that are tied like this */
    REQUIRED,   /* the extension needs it */
    STANDS_FOR, /* it also needs the extension */
} Tie;

typedef struct Feature {
    const char *name;
    size_t offset;
    Tie tie;
    VrsExtension extension;
} Feature;

#define AT(member) offsetof(VrsFeatures, member)

static const Feature FEATURES[] = {
/* NOLINTBEGIN(bugprone-macro-parentheses): a member designator takes none */
#define CORE(group, name) {#name, AT(group.name)},
#define FEATURE(group, name, tie, extension) {#name, AT(group.name), tie, VRS_##extension},
/* NOLINTEND(bugprone-macro-parentheses) */
#include "driver/instance/feature_list.h"
};

/* In both tables, the first of a pair needs the second. */
static const size_t FEATURE_NEEDS[][2] = {
    {AT(v11.multiviewGeometryShader), AT(v11.multiview)},
    {AT(v11.multiviewGeometryShader), AT(v10.features.geometryShader)},
    {AT(v11.multiviewTessellationShader), AT(v11.multiview)},
    {AT(v11.multiviewTessellationShader), AT(v10.features.tessellationShader)},
    {AT(mesh.multiviewMeshShader), AT(v11.multiview)},
    {AT(mesh.primitiveFragmentShadingRateMeshShader), AT(rate.primitiveFragmentShadingRate)},
    {AT(v11.uniformAndStorageBuffer16BitAccess), AT(v11.storageBuffer16BitAccess)},
    {AT(v12.uniformAndStorageBuffer8BitAccess), AT(v12.storageBuffer8BitAccess)},
    {AT(v12.bufferDeviceAddressCaptureReplay), AT(v12.bufferDeviceAddress)},
    {AT(v12.vulkanMemoryModelDeviceScope), AT(v12.vulkanMemoryModel)},
    {AT(v12.descriptorIndexing), AT(v10.features.shaderSampledImageArrayDynamicIndexing)},
    {AT(v12.descriptorIndexing), AT(v10.features.shaderStorageBufferArrayDynamicIndexing)},
    {AT(v13.descriptorBindingInlineUniformBlockUpdateAfterBind), AT(v13.inlineUniformBlock)},
    {AT(dynamic_state3.extendedDynamicState3TessellationDomainOrigin), AT(v10.features.tessellationShader)},
    {AT(dynamic_state3.extendedDynamicState3DepthClampEnable), AT(v10.features.depthClamp)},
    {AT(dynamic_state3.extendedDynamicState3PolygonMode), AT(v10.features.fillModeNonSolid)},
    {AT(dynamic_state3.extendedDynamicState3AlphaToOneEnable), AT(v10.features.alphaToOne)},
    {AT(dynamic_state3.extendedDynamicState3LogicOpEnable), AT(v10.features.logicOp)},
    {AT(dynamic_state3.extendedDynamicState3DepthClipEnable), AT(depth_clip.depthClipEnable)},
    {AT(dynamic_state3.extendedDynamicState3DepthClipNegativeOneToOne), AT(clip_control.depthClipControl)},
    {AT(v14.stippledRectangularLines), AT(v14.rectangularLines)},
    {AT(v14.stippledBresenhamLines), AT(v14.bresenhamLines)},
    {AT(v14.stippledSmoothLines), AT(v14.smoothLines)},
    {AT(dynamic_state3.extendedDynamicState3RasterizationStream), AT(feedback.geometryStreams)},
    {AT(shader_object.shaderObject), AT(v13.dynamicRendering)},
    {AT(descriptor_buffer.descriptorBuffer), AT(v12.bufferDeviceAddress)},
    {AT(v11.variablePointers), AT(v11.variablePointersStorageBuffer)},
    {AT(v14.shaderSubgroupRotateClustered), AT(v14.shaderSubgroupRotate)},
    {AT(v14.vertexAttributeInstanceRateZeroDivisor), AT(v14.vertexAttributeInstanceRateDivisor)},
    {AT(robustness2.robustBufferAccess2), AT(v10.features.robustBufferAccess)},
    {AT(list_restart.primitiveTopologyPatchListRestart), AT(v10.features.tessellationShader)},
    {AT(feedback.geometryStreams), AT(v10.features.geometryShader)},
    {AT(provoking_vertex.transformFeedbackPreservesProvokingVertex), AT(feedback.transformFeedback)},
};

static const VrsExtension EXTENSION_NEEDS[][2] = {
    {VRS_EXT_headless_surface, VRS_KHR_surface},
    {VRS_KHR_get_surface_capabilities2, VRS_KHR_surface},
    {VRS_KHR_wayland_surface, VRS_KHR_surface},
    {VRS_KHR_xcb_surface, VRS_KHR_surface},
    {VRS_KHR_xlib_surface, VRS_KHR_surface},
    {VRS_KHR_swapchain, VRS_KHR_surface},
    {VRS_KHR_swapchain_mutable_format, VRS_KHR_swapchain},
    {VRS_KHR_device_group, VRS_KHR_device_group_creation},
    {VRS_KHR_spirv_1_4, VRS_KHR_shader_float_controls},
    {VRS_EXT_graphics_pipeline_library, VRS_KHR_pipeline_library},
    {VRS_EXT_primitives_generated_query, VRS_EXT_transform_feedback},
    {VRS_NV_fragment_shading_rate_enums, VRS_KHR_fragment_shading_rate},
    {VRS_EXT_fragment_density_map2, VRS_EXT_fragment_density_map},
    {VRS_EXT_fragment_density_map_offset, VRS_EXT_fragment_density_map},
    {VRS_QCOM_fragment_density_map_offset, VRS_EXT_fragment_density_map},
    {VRS_VALVE_fragment_density_map_layered, VRS_EXT_fragment_density_map},
    {VRS_VALVE_fragment_density_map_layered, VRS_KHR_maintenance5},
};

#define EACH_FEATURE(at) for (const Feature *(at) = FEATURES; (at) < FEATURES + VRS_COUNT(FEATURES); (at)++)

static VkBool32 *feature_at(VrsFeatures *features, size_t offset) {
    return (VkBool32 *)((char *)features + offset);
}

static bool *extension_in(VrsOffer *offer, VrsExtension extension) {
    const bool is_of_instance = extension <= VRS_LAST_INSTANCE_EXTENSION;
    return &(is_of_instance ? &offer->instance_extensions : &offer->device_extensions)->has[extension];
}

const char *vrs_feature_name(size_t offset) {
    EACH_FEATURE(feature) {
        if (feature->offset == offset)
            return feature->name;
    }
    return NULL;
}

static void offer_everything(VrsOffer *offer) {
    memset(offer, 0, sizeof *offer);
    for (VrsExtension extension = 0; extension < VRS_EXTENSION_COUNT; extension++)
        *extension_in(offer, extension) = true;
    EACH_FEATURE(feature) {
        *feature_at(&offer->features, feature->offset) = VK_TRUE;
    }
}

static bool hide(VrsOffer *offer, const char *name, VrsError *error) {
    VrsSuggestion suggestion = {.given = name};
    bool is_known = false;
    for (VrsExtension extension = 0; extension < VRS_EXTENSION_COUNT; extension++) {
        vrs_suggestion_offer(&suggestion, vrs_extension_name(extension));
        if (strcmp(vrs_extension_name(extension), name) == 0) {
            *extension_in(offer, extension) = false;
            is_known = true;
        }
    }
    EACH_FEATURE(feature) {
        vrs_suggestion_offer(&suggestion, feature->name);
        if (strcmp(feature->name, name) == 0 ||
            (feature->tie != NO_EXTENSION && strcmp(vrs_extension_name(feature->extension), name) == 0)) {
            *feature_at(&offer->features, feature->offset) = VK_FALSE;
            is_known = true;
        }
    }
    return is_known ||
           vrs_fail(error, "--without or VRSREF_WITHOUT: the reference offers no extension or feature \"%s\"%s", name,
                    suggestion.hint);
}

static bool has_one_of(VrsOffer *offer, VrsExtension extension) {
    EACH_FEATURE(feature) {
        if (feature->tie == ONE_OF && feature->extension == extension && *feature_at(&offer->features, feature->offset))
            return true;
    }
    return false;
}

/* A feature of a core version does not need the extension that it came from. */
static void follow_tie(VrsOffer *offer, const Feature *feature) {
    VkBool32 *has_feature = feature_at(&offer->features, feature->offset);
    bool *has_extension = extension_in(offer, feature->extension);
    if (feature->tie == REQUIRED || feature->tie == STANDS_FOR)
        *has_extension &= *has_feature;
    if (feature->tie == ONE_OF)
        *has_extension &= has_one_of(offer, feature->extension);
    if (feature->tie == STANDS_FOR || feature->offset >= AT(v14) + sizeof offer->features.v14)
        *has_feature &= *has_extension;
}

static size_t count_offered(VrsOffer *offer) {
    size_t count = 0;
    for (VrsExtension extension = 0; extension < VRS_EXTENSION_COUNT; extension++)
        count += *extension_in(offer, extension);
    EACH_FEATURE(feature) {
        count += *feature_at(&offer->features, feature->offset);
    }
    return count;
}

static void hide_dependents(VrsOffer *offer) {
    size_t before;
    do {
        before = count_offered(offer);
        for (size_t i = 0; i < VRS_COUNT(FEATURE_NEEDS); i++)
            *feature_at(&offer->features, FEATURE_NEEDS[i][0]) &= *feature_at(&offer->features, FEATURE_NEEDS[i][1]);
        for (size_t i = 0; i < VRS_COUNT(EXTENSION_NEEDS); i++)
            *extension_in(offer, EXTENSION_NEEDS[i][0]) &= *extension_in(offer, EXTENSION_NEEDS[i][1]);
        EACH_FEATURE(feature) {
            if (feature->tie != NO_EXTENSION)
                follow_tie(offer, feature);
        }
    } while (count_offered(offer) < before);
}

bool vrs_offer_init(VrsOffer *offer, VrsError *error) {
    static const char separators[] = ", \t\r\n";
    offer_everything(offer);
    const char *list = getenv("VRSREF_WITHOUT");
    if (!list)
        return true;
    while (*(list += strspn(list, separators))) {
        const size_t length = strcspn(list, separators);
        char name[VK_MAX_EXTENSION_NAME_SIZE];
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        list += length;
        if (!hide(offer, name, error)) {
            offer_everything(offer);
            return false;
        }
    }
    hide_dependents(offer);
    return true;
}

void vrs_offer_limit(VrsOffer *offer, const VrsRateDevice *profile) {
    bool *has = offer->device_extensions.has;
    has[VRS_KHR_fragment_shading_rate] &= profile->rate_features.pipelineFragmentShadingRate;
    has[VRS_NV_fragment_shading_rate_enums] &= profile->enum_features.fragmentShadingRateEnums;
    has[VRS_EXT_mesh_shader] &= profile->mesh_shader;
    has[VRS_EXT_fragment_density_map] &= profile->density_features.fragmentDensityMap;
    /* A device may have map2 for its properties alone, and maxSubsampledArrayLayers is then at least 2. */
    has[VRS_EXT_fragment_density_map2] &= profile->density2_properties.maxSubsampledArrayLayers != 0;
    has[VRS_EXT_fragment_density_map_offset] &= profile->density_offset_features.fragmentDensityMapOffset;
    has[VRS_QCOM_fragment_density_map_offset] &= profile->density_offset_features.fragmentDensityMapOffset;
    has[VRS_VALVE_fragment_density_map_layered] &= profile->layered_density;

    VrsFeatures allowed = offer->features;
    allowed.rate = profile->rate_features;
    allowed.enums = profile->enum_features;
    allowed.mesh = (VkPhysicalDeviceMeshShaderFeaturesEXT){0};
    if (profile->mesh_shader) {
        allowed.mesh = offer->features.mesh;
        allowed.mesh.multiviewMeshShader = profile->multiview_mesh_shader;
        allowed.mesh.primitiveFragmentShadingRateMeshShader =
            profile->mesh_shader_rates && profile->rate_features.primitiveFragmentShadingRate;
    }
    allowed.density = profile->density_features;
    allowed.density2 = profile->density2_features;
    allowed.density_offset = profile->density_offset_features;
    allowed.density_layered.fragmentDensityMapLayered = profile->layered_density;
    EACH_FEATURE(feature) {
        *feature_at(&offer->features, feature->offset) &= *feature_at(&allowed, feature->offset);
    }
}
