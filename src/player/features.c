/* Which extensions and features a player enables. */
#include "base/chain.h"
#include "base/error.h"
#include "base/util.h"
#include "player/device.h"
#include "profile/device.h"
#include "scene/feature_names.h"

#include <stdlib.h>
#include <string.h>

/* A device enables shading rates or density maps, never both. */
typedef enum Family { ANY, RATES, DENSITY } Family;

typedef struct Extension {
    const char *name; /* NULL for what Vulkan 1.3 has */
    Family family;
    VkStructureType features;
    size_t features_size;
    VkStructureType chained; /* a struct of it that a scene may chain to a pipeline or sampler */
    const char *on_request; /* it is enabled only for a scene that names this feature, as older layers do not know it */
} Extension;

#define FEATURES(type, structure) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##structure, sizeof(VkPhysicalDevice##type)
#define PIPELINE_STATE(name) .chained = VK_STRUCTURE_TYPE_PIPELINE_##name##_CREATE_INFO_EXT

static const Extension extensions[] = {
    {NULL, ANY, FEATURES(Features2, FEATURES_2)},
    {NULL, ANY, FEATURES(Vulkan11Features, VULKAN_1_1_FEATURES)},
    {NULL, ANY, FEATURES(Vulkan12Features, VULKAN_1_2_FEATURES)},
    {NULL, ANY, FEATURES(Vulkan13Features, VULKAN_1_3_FEATURES)},
    {"VK_KHR_fragment_shading_rate", RATES,
     FEATURES(FragmentShadingRateFeaturesKHR, FRAGMENT_SHADING_RATE_FEATURES_KHR)},
    {"VK_NV_fragment_shading_rate_enums", RATES,
     FEATURES(FragmentShadingRateEnumsFeaturesNV, FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV)},
    {"VK_EXT_fragment_density_map", DENSITY,
     FEATURES(FragmentDensityMapFeaturesEXT, FRAGMENT_DENSITY_MAP_FEATURES_EXT)},
    {"VK_EXT_fragment_density_map2", DENSITY,
     FEATURES(FragmentDensityMap2FeaturesEXT, FRAGMENT_DENSITY_MAP_2_FEATURES_EXT)},
    {"VK_EXT_fragment_density_map_offset", DENSITY,
     FEATURES(FragmentDensityMapOffsetFeaturesQCOM, FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM)},
    {"VK_QCOM_fragment_density_map_offset", DENSITY,
     FEATURES(FragmentDensityMapOffsetFeaturesQCOM, FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM)},
    {"VK_VALVE_fragment_density_map_layered", DENSITY,
     FEATURES(FragmentDensityMapLayeredFeaturesVALVE, FRAGMENT_DENSITY_MAP_LAYERED_FEATURES_VALVE),
     .on_request = "fragmentDensityMapLayered"},
    {"VK_EXT_color_write_enable", ANY, FEATURES(ColorWriteEnableFeaturesEXT, COLOR_WRITE_ENABLE_FEATURES_EXT),
     PIPELINE_STATE(COLOR_WRITE)},
    {"VK_EXT_conditional_rendering", ANY,
     FEATURES(ConditionalRenderingFeaturesEXT, CONDITIONAL_RENDERING_FEATURES_EXT)},
    {"VK_EXT_conservative_rasterization", PIPELINE_STATE(RASTERIZATION_CONSERVATIVE_STATE)},
    {"VK_EXT_custom_border_color", ANY, FEATURES(CustomBorderColorFeaturesEXT, CUSTOM_BORDER_COLOR_FEATURES_EXT),
     VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT},
    {"VK_EXT_depth_clip_control", ANY, FEATURES(DepthClipControlFeaturesEXT, DEPTH_CLIP_CONTROL_FEATURES_EXT),
     PIPELINE_STATE(VIEWPORT_DEPTH_CLIP_CONTROL)},
    {"VK_EXT_depth_clip_enable", ANY, FEATURES(DepthClipEnableFeaturesEXT, DEPTH_CLIP_ENABLE_FEATURES_EXT),
     PIPELINE_STATE(RASTERIZATION_DEPTH_CLIP_STATE)},
    {"VK_EXT_extended_dynamic_state2", ANY,
     FEATURES(ExtendedDynamicState2FeaturesEXT, EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT)},
    {"VK_EXT_extended_dynamic_state3", ANY,
     FEATURES(ExtendedDynamicState3FeaturesEXT, EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT)},
    {"VK_EXT_fragment_shader_interlock", ANY,
     FEATURES(FragmentShaderInterlockFeaturesEXT, FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT)},
    {"VK_EXT_index_type_uint8", ANY, FEATURES(IndexTypeUint8FeaturesEXT, INDEX_TYPE_UINT8_FEATURES_EXT)},
    {"VK_EXT_line_rasterization", ANY, FEATURES(LineRasterizationFeaturesEXT, LINE_RASTERIZATION_FEATURES_EXT),
     PIPELINE_STATE(RASTERIZATION_LINE_STATE)},
    {"VK_EXT_load_store_op_none"},
    {"VK_EXT_mesh_shader", ANY, FEATURES(MeshShaderFeaturesEXT, MESH_SHADER_FEATURES_EXT)},
    {"VK_EXT_mutable_descriptor_type", ANY,
     FEATURES(MutableDescriptorTypeFeaturesEXT, MUTABLE_DESCRIPTOR_TYPE_FEATURES_EXT),
     VK_STRUCTURE_TYPE_MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT},
    {"VK_EXT_pipeline_robustness", ANY, FEATURES(PipelineRobustnessFeaturesEXT, PIPELINE_ROBUSTNESS_FEATURES_EXT),
     PIPELINE_STATE(ROBUSTNESS)},
    {"VK_EXT_post_depth_coverage"},
    {"VK_EXT_primitive_topology_list_restart", ANY,
     FEATURES(PrimitiveTopologyListRestartFeaturesEXT, PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT)},
    {"VK_EXT_provoking_vertex", ANY, FEATURES(ProvokingVertexFeaturesEXT, PROVOKING_VERTEX_FEATURES_EXT),
     PIPELINE_STATE(RASTERIZATION_PROVOKING_VERTEX_STATE)},
    {"VK_EXT_robustness2", ANY, FEATURES(Robustness2FeaturesEXT, ROBUSTNESS_2_FEATURES_EXT)},
    {"VK_EXT_sample_locations", PIPELINE_STATE(SAMPLE_LOCATIONS_STATE)},
    {"VK_EXT_shader_atomic_float", ANY, FEATURES(ShaderAtomicFloatFeaturesEXT, SHADER_ATOMIC_FLOAT_FEATURES_EXT)},
    {"VK_EXT_shader_stencil_export"},
    {"VK_EXT_shader_viewport_index_layer"},
    {"VK_EXT_transform_feedback", ANY, FEATURES(TransformFeedbackFeaturesEXT, TRANSFORM_FEEDBACK_FEATURES_EXT),
     PIPELINE_STATE(RASTERIZATION_STATE_STREAM)},
    {"VK_EXT_vertex_attribute_divisor", ANY,
     FEATURES(VertexAttributeDivisorFeaturesEXT, VERTEX_ATTRIBUTE_DIVISOR_FEATURES_EXT),
     PIPELINE_STATE(VERTEX_INPUT_DIVISOR_STATE)},
    {"VK_EXT_vertex_input_dynamic_state", ANY,
     FEATURES(VertexInputDynamicStateFeaturesEXT, VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT)},
    {"VK_KHR_dynamic_rendering_local_read", ANY,
     FEATURES(DynamicRenderingLocalReadFeatures, DYNAMIC_RENDERING_LOCAL_READ_FEATURES),
     .on_request = "dynamicRenderingLocalRead"},
    {"VK_KHR_maintenance5", ANY, FEATURES(Maintenance5FeaturesKHR, MAINTENANCE_5_FEATURES_KHR),
     .on_request = "maintenance5"},
    {"VK_KHR_maintenance7", ANY, FEATURES(Maintenance7FeaturesKHR, MAINTENANCE_7_FEATURES_KHR),
     .on_request = "maintenance7"},
    {"VK_KHR_push_descriptor"},
    {"VK_KHR_shader_expect_assume", ANY, FEATURES(ShaderExpectAssumeFeatures, SHADER_EXPECT_ASSUME_FEATURES),
     .on_request = "shaderExpectAssume"},
    {"VK_KHR_shader_float_controls2", ANY, FEATURES(ShaderFloatControls2Features, SHADER_FLOAT_CONTROLS_2_FEATURES),
     .on_request = "shaderFloatControls2"},
    {"VK_KHR_shader_subgroup_rotate", ANY, FEATURES(ShaderSubgroupRotateFeatures, SHADER_SUBGROUP_ROTATE_FEATURES),
     .on_request = "shaderSubgroupRotate"},
};
_Static_assert(VRS_COUNT(extensions) <= VRS_MAX_PLAYER_EXTENSIONS, "each may be enabled");

bool vrs_has_extension(const VrsEnabled *enabled, const char *name) {
    for (uint32_t i = 0; i < enabled->extension_count; i++)
        if (strcmp(enabled->extensions[i], name) == 0)
            return true;
    return false;
}

const char *vrs_missing_extension(const VrsEnabled *enabled, VkStructureType chained) {
    for (const Extension *extension = extensions; extension < extensions + VRS_COUNT(extensions); extension++)
        if (extension->chained == chained && !vrs_has_extension(enabled, extension->name))
            return extension->name;
    return NULL;
}

static const VrsSceneFeature *stated_feature(const VrsScene *scene, const char *name) {
    for (uint32_t i = 0; scene && i < scene->feature_count; i++)
        if (strcmp(scene->features[i].name, name) == 0)
            return &scene->features[i];
    return NULL;
}

static bool is_requested(const VrsScene *scene, const char *feature) {
    /* Layered density maps build on maintenance5. */
    return stated_feature(scene, feature) ||
           (strcmp(feature, "maintenance5") == 0 && stated_feature(scene, "fragmentDensityMapLayered"));
}

static Family family_of(const VrsScene *scene) {
    const VrsSceneFeature *density = stated_feature(scene, "fragmentDensityMap");
    if (density)
        return density->enabled ? DENSITY : RATES;
    for (uint32_t i = 0; scene && i < scene->pass_count; i++)
        if (scene->passes[i].density_view)
            return DENSITY;
    return RATES;
}

static bool add_extension(VrsEnabled *enabled, const Extension *extension) {
    if (extension->name)
        enabled->extensions[enabled->extension_count++] = extension->name;
    if (!extension->features_size || vrs_find_struct(enabled->features, extension->features))
        return true;
    VkPhysicalDeviceFeatures2 *features = vrs_arena_alloc(&enabled->arena, 1, extension->features_size);
    if (!features)
        return false;
    features->sType = extension->features;
    if (enabled->features) {
        features->pNext = enabled->features->pNext;
        enabled->features->pNext = features;
    } else {
        enabled->features = features;
    }
    return true;
}

static bool choose_extensions(VrsPlayerDevice *device, const VrsScene *scene, Family family, VrsError *error) {
    VrsExtensionList offered = {0};
    bool is_chosen = vrs_list_extensions(
        &(VrsPhysicalDevice){device->physical, device->EnumerateDeviceExtensionProperties}, &offered, error);
    for (const Extension *extension = extensions; is_chosen && extension < extensions + VRS_COUNT(extensions);
         extension++)
        if ((extension->family == ANY || extension->family == family) &&
            (!extension->name || vrs_extension_version(&offered, extension->name)) &&
            (!extension->on_request || is_requested(scene, extension->on_request)))
            is_chosen = add_extension(&device->enabled, extension) || vrs_fail_memory(error);
    free(offered.list);
    return is_chosen;
}

static void apply_scene_features(VrsEnabled *enabled, const VrsScene *scene) {
    for (const VrsFeatureName *name = vrs_scene_features; name < vrs_scene_features + VRS_SCENE_FEATURE_COUNT; name++) {
        const VrsSceneFeature *stated = stated_feature(scene, name->name);
        char *features = vrs_find_struct(enabled->features, name->structure);
        if (features && !(stated ? stated->enabled : name->is_on_by_default || is_requested(scene, name->name)))
            *(VkBool32 *)(features + name->offset) = VK_FALSE;
    }
}

static void copy_features(const VrsEnabled *enabled, VkStructureType type, void *copy, size_t size) {
    const void *features = vrs_find_struct(enabled->features, type);
    if (features)
        memcpy(copy, features, size);
}

static void summarise(VrsEnabled *enabled) {
    const VkPhysicalDeviceFeatures2 *head = enabled->features;
    copy_features(enabled, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR, &enabled->rates,
                  sizeof enabled->rates);
    copy_features(enabled, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV, &enabled->enums,
                  sizeof enabled->enums);
    copy_features(enabled, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_FEATURES_EXT, &enabled->density,
                  sizeof enabled->density);
    const VkPhysicalDeviceFragmentDensityMap2FeaturesEXT *map2 =
        VRS_FIND(head, PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_2_FEATURES_EXT);
    const VkPhysicalDeviceFragmentDensityMapOffsetFeaturesQCOM *offsets =
        VRS_FIND(head, PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM);
    const VkPhysicalDeviceRobustness2FeaturesEXT *robustness =
        VRS_FIND(head, PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
    const VkPhysicalDeviceMaintenance7FeaturesKHR *maintenance7 =
        VRS_FIND(head, PHYSICAL_DEVICE_MAINTENANCE_7_FEATURES_KHR);
    VkPhysicalDeviceMeshShaderFeaturesEXT *mesh = VRS_FIND(head, PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT);
    if (mesh) {
        mesh->primitiveFragmentShadingRateMeshShader &= enabled->rates.primitiveFragmentShadingRate;
        enabled->mesh = *mesh;
    }
    const VkPhysicalDeviceFragmentDensityMapLayeredFeaturesVALVE *layered =
        VRS_FIND(head, PHYSICAL_DEVICE_FRAGMENT_DENSITY_MAP_LAYERED_FEATURES_VALVE);
    enabled->layered_density = layered && layered->fragmentDensityMapLayered;
    enabled->maintenance7 = maintenance7 && maintenance7->maintenance7;
    enabled->deferred_density = map2 && map2->fragmentDensityMapDeferred;
    enabled->density_offsets = offsets && offsets->fragmentDensityMapOffset;
    if (robustness && robustness->robustBufferAccess2)
        enabled->features->features.robustBufferAccess = VK_TRUE;
}

bool vrs_choose_features(VrsPlayerDevice *device, const VrsScene *scene, bool forces_rate, VrsError *error) {
    VrsEnabled *enabled = &device->enabled;
    if (!choose_extensions(device, scene, forces_rate ? RATES : family_of(scene), error))
        return false;
    device->GetPhysicalDeviceFeatures2(device->physical, enabled->features);
    VkPhysicalDeviceVulkan11Features *v11 = VRS_FIND(enabled->features, PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
    VkPhysicalDeviceVulkan12Features *v12 = VRS_FIND(enabled->features, PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    v11->protectedMemory = v12->bufferDeviceAddressMultiDevice = VK_FALSE;
    v12->bufferDeviceAddressCaptureReplay &= device->is_reference;
    apply_scene_features(enabled, scene);
    if (forces_rate) {
        VkPhysicalDeviceFragmentShadingRateFeaturesKHR *rates =
            VRS_FIND(enabled->features, PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR);
        if (rates)
            rates->pipelineFragmentShadingRate = VK_TRUE; /* the extension requires it */
    }
    summarise(enabled);
    return true;
}
