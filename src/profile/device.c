#include "profile/device.h"

#include "base/error.h"
#include "base/util.h"
#include "profile/driver_info.h"
#include "profile/profile.h"

#include <stdlib.h>
#include <string.h>

bool vrs_list_extensions(const VrsPhysicalDevice *device, VrsExtensionList *extensions, VrsError *error) {
    VkResult result = device->enumerate_extensions(device->handle, NULL, &extensions->count, NULL);
    if (result == VK_SUCCESS) {
        extensions->list = calloc((size_t)extensions->count + 1, sizeof *extensions->list);
        result = extensions->list
                     ? device->enumerate_extensions(device->handle, NULL, &extensions->count, extensions->list)
                     : VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY)
        return vrs_fail_memory(error);
    return result >= 0 || vrs_fail(error, "the driver cannot list its extensions (VkResult %d)", result);
}

uint32_t vrs_extension_version(const VrsExtensionList *extensions, const char *name) {
    for (uint32_t i = 0; extensions->list && i < extensions->count; i++)
        if (strcmp(extensions->list[i].extensionName, name) == 0)
            return extensions->list[i].specVersion;
    return 0;
}

/* Each struct is queried on its own, which leaves no pointer behind in the profile. */
static void get_features(const VrsPhysicalDevice *device, VkStructureType type, void *features) {
    VkBaseOutStructure *header = features;
    header->sType = type;
    device->get_features(device->handle,
                         &(VkPhysicalDeviceFeatures2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, features});
    header->sType = 0;
}

static void get_properties(const VrsPhysicalDevice *device, VkStructureType type, void *properties) {
    VkBaseOutStructure *header = properties;
    header->sType = type;
    device->get_properties(device->handle,
                           &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, properties});
    header->sType = 0;
}

#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name

static void read_rate_list(const VrsPhysicalDevice *device, VrsRateDevice *out) {
    VkPhysicalDeviceFragmentShadingRateKHR rates[VRS_RATE_CODE_COUNT];
    uint32_t count = VRS_COUNT(rates);
    for (uint32_t i = 0; i < count; i++)
        rates[i] = (VkPhysicalDeviceFragmentShadingRateKHR){TYPE(FRAGMENT_SHADING_RATE_KHR)};
    if (!device->get_rates || device->get_rates(device->handle, &count, rates) < 0) {
        vrs_derive_rates(out);
        return;
    }
    vrs_list_rate(out, (VkExtent2D){1, 1}, ~0u);
    for (uint32_t i = 0; i < count; i++)
        vrs_list_rate(out, rates[i].fragmentSize, rates[i].sampleCounts);
}

static void read_rates(const VrsPhysicalDevice *device, const VrsExtensionList *extensions, VrsRateDevice *out) {
    if (!vrs_extension_version(extensions, VK_KHR_FRAGMENT_SHADING_RATE_EXTENSION_NAME))
        return;
    get_features(device, TYPE(FRAGMENT_SHADING_RATE_FEATURES_KHR), &out->rate_features);
    get_properties(device, TYPE(FRAGMENT_SHADING_RATE_PROPERTIES_KHR), &out->rate_properties);
    read_rate_list(device, out);
    if (vrs_extension_version(extensions, VK_NV_FRAGMENT_SHADING_RATE_ENUMS_EXTENSION_NAME)) {
        get_features(device, TYPE(FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV), &out->enum_features);
        get_properties(device, TYPE(FRAGMENT_SHADING_RATE_ENUMS_PROPERTIES_NV), &out->enum_properties);
    }
    if (vrs_extension_version(extensions, VK_KHR_MAINTENANCE_6_EXTENSION_NAME)) {
        VkPhysicalDeviceMaintenance6PropertiesKHR maintenance = {0};
        get_properties(device, TYPE(MAINTENANCE_6_PROPERTIES_KHR), &maintenance);
        out->clamps_combiner_inputs = maintenance.fragmentShadingRateClampCombinerInputs;
    }
    if (vrs_extension_version(extensions, VK_KHR_MAINTENANCE_7_EXTENSION_NAME)) {
        VkPhysicalDeviceMaintenance7PropertiesKHR maintenance = {0};
        get_properties(device, TYPE(MAINTENANCE_7_PROPERTIES_KHR), &maintenance);
        out->robust_rate_attachment = maintenance.robustFragmentShadingRateAttachmentAccess;
    }
}

static void read_density(const VrsPhysicalDevice *device, const VrsExtensionList *extensions, VrsRateDevice *out) {
    out->density_version = vrs_extension_version(extensions, VK_EXT_FRAGMENT_DENSITY_MAP_EXTENSION_NAME);
    if (!out->density_version)
        return;
    get_features(device, TYPE(FRAGMENT_DENSITY_MAP_FEATURES_EXT), &out->density_features);
    get_properties(device, TYPE(FRAGMENT_DENSITY_MAP_PROPERTIES_EXT), &out->density_properties);
    if (vrs_extension_version(extensions, VK_EXT_FRAGMENT_DENSITY_MAP_2_EXTENSION_NAME)) {
        get_features(device, TYPE(FRAGMENT_DENSITY_MAP_2_FEATURES_EXT), &out->density2_features);
        get_properties(device, TYPE(FRAGMENT_DENSITY_MAP_2_PROPERTIES_EXT), &out->density2_properties);
    }
    if (vrs_extension_version(extensions, VK_EXT_FRAGMENT_DENSITY_MAP_OFFSET_EXTENSION_NAME) ||
        vrs_extension_version(extensions, VK_QCOM_FRAGMENT_DENSITY_MAP_OFFSET_EXTENSION_NAME)) {
        get_features(device, TYPE(FRAGMENT_DENSITY_MAP_OFFSET_FEATURES_QCOM), &out->density_offset_features);
        get_properties(device, TYPE(FRAGMENT_DENSITY_MAP_OFFSET_PROPERTIES_QCOM), &out->density_offset_properties);
    }
    if (vrs_extension_version(extensions, VK_VALVE_FRAGMENT_DENSITY_MAP_LAYERED_EXTENSION_NAME)) {
        VkPhysicalDeviceFragmentDensityMapLayeredFeaturesVALVE features = {0};
        VkPhysicalDeviceFragmentDensityMapLayeredPropertiesVALVE properties = {0};
        get_features(device, TYPE(FRAGMENT_DENSITY_MAP_LAYERED_FEATURES_VALVE), &features);
        get_properties(device, TYPE(FRAGMENT_DENSITY_MAP_LAYERED_PROPERTIES_VALVE), &properties);
        out->layered_density = features.fragmentDensityMapLayered;
        out->max_density_layers = properties.maxFragmentDensityMapLayers;
    }
}

static void read_mesh(const VrsPhysicalDevice *device, const VrsExtensionList *extensions, VrsRateDevice *out) {
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh = {0};
    if (vrs_extension_version(extensions, VK_EXT_MESH_SHADER_EXTENSION_NAME))
        get_features(device, TYPE(MESH_SHADER_FEATURES_EXT), &mesh);
    out->mesh_shader = mesh.meshShader;
    out->multiview_mesh_shader = mesh.multiviewMeshShader;
    out->mesh_shader_rates = mesh.primitiveFragmentShadingRateMeshShader;
}

#define READ_OFF "Read off"

bool vrs_profile_is_of_other_driver(const VrsProfile *profile) {
    static const char own[] = READ_OFF " " VRS_DRIVER_NAME " ";
    return strncmp(profile->description, READ_OFF, strlen(READ_OFF)) == 0 &&
           strncmp(profile->description, own, strlen(own)) != 0;
}

/* The reference calls itself "vrsref (NAME)" after its profile. */
static const char *own_profile_name(char *device_name) {
    const size_t prefix = strlen(VRS_DRIVER_NAME " ("), length = strlen(device_name);
    if (length <= prefix || device_name[length - 1] != ')')
        return device_name;
    device_name[length - 1] = '\0';
    return device_name + prefix;
}

static void read_identity(const VrsPhysicalDevice *device, const VrsExtensionList *extensions, VrsProfile *profile) {
    VkPhysicalDeviceProperties2 core = {TYPE(PROPERTIES_2)};
    device->get_properties(device->handle, &core);
    profile->vendor_id = core.properties.vendorID;
    profile->device_id = core.properties.deviceID;
    profile->device.subpixel_bits = core.properties.limits.subPixelPrecisionBits;
    profile->device.sub_texel_bits = core.properties.limits.subTexelPrecisionBits;
    profile->device.mipmap_bits = core.properties.limits.mipmapPrecisionBits;

    VkPhysicalDeviceDriverProperties driver = {0};
    if (core.properties.apiVersion >= VK_API_VERSION_1_2 ||
        vrs_extension_version(extensions, VK_KHR_DRIVER_PROPERTIES_EXTENSION_NAME))
        get_properties(device, TYPE(DRIVER_PROPERTIES), &driver);
    const bool is_reference = strcmp(driver.driverName, VRS_DRIVER_NAME) == 0;
    char *name = core.properties.deviceName;
    vrs_name_after_device(profile, is_reference ? own_profile_name(name) : name, READ_OFF, driver.driverName,
                          driver.driverInfo);
    if (is_reference)
        vrs_read_driver_info(driver.driverInfo, &profile->device.choices);
    else
        vrs_apply_known_choices(&profile->device, driver.driverID);
}

VrsProfile *vrs_profile_from_device(const VrsPhysicalDevice *device, VrsError *error) {
    VrsExtensionList extensions = {0};
    VrsProfile profile = {0};
    const bool listed = vrs_list_extensions(device, &extensions, error);
    if (listed) {
        read_rates(device, &extensions, &profile.device);
        read_density(device, &extensions, &profile.device);
        read_mesh(device, &extensions, &profile.device);
        read_identity(device, &extensions, &profile);
    }
    free(extensions.list);
    return listed ? vrs_profile_copy(&profile, error) : NULL;
}
