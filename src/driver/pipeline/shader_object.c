/* VK_EXT_shader_object. Linking asks for nothing here, as stages are always compiled apart. */
#include "base/error.h"
#include "driver/instance/limits.h"
#include "driver/pipeline/pipeline.h"

/* A binary is the shader's source: this, then the map entries, the code, the constants and the entry point's name. */
typedef struct BinaryHeader {
    uint64_t checksum; /* of all that follows it */
    char uuid[VK_UUID_SIZE];
    uint32_t entry_count, code_bytes, data_bytes, name_bytes;
} BinaryHeader;

static uint64_t binary_size(const BinaryHeader *header) {
    return sizeof *header + header->entry_count * sizeof(VkSpecializationMapEntry) + header->code_bytes +
           header->data_bytes + header->name_bytes;
}

/* FNV-1a. */
static uint64_t checksum_of(const void *binary, size_t size) {
    uint64_t hash = 0xcbf29ce484222325;
    for (size_t i = sizeof hash; i < size; i++)
        hash = (hash ^ ((const uint8_t *)binary)[i]) * 0x100000001b3;
    return hash;
}

static char *append(char *to, const void *bytes, size_t size) {
    return size ? (char *)memcpy(to, bytes, size) + size : to;
}

VkResult vkGetShaderBinaryDataEXT(VkDevice device, VkShaderEXT shader, size_t *size, void *data) {
    const VrsProgramInfo *info = vrs_shader_info(shader->shader);
    const VkSpecializationInfo *constants = info->specialization;
    BinaryHeader header = {.uuid = VRS_SHADER_BINARY_UUID,
                           constants->mapEntryCount,
                           info->code_bytes,
                           constants->dataSize,
                           strlen(info->entry_point) + 1};
    if (data && *size < binary_size(&header)) {
        *size = 0;
        return VK_INCOMPLETE;
    }
    *size = binary_size(&header);
    if (!data)
        return VK_SUCCESS;
    char *at = append(data, &header, sizeof header);
    at = append(at, constants->pMapEntries, header.entry_count * sizeof *constants->pMapEntries);
    at = append(at, info->code, header.code_bytes);
    at = append(at, constants->pData, header.data_bytes);
    append(at, info->entry_point, header.name_bytes);
    header.checksum = checksum_of(data, *size);
    append(data, &header, sizeof header);
    return VK_SUCCESS;
}

/* Turns `info` into that of the SPIR-V which the binary holds. Vulkan aligns a binary to 16 bytes. */
static bool unpack_binary(VkShaderCreateInfoEXT *info, VkSpecializationInfo *constants) {
    const BinaryHeader *header = info->pCode;
    if (info->codeSize < sizeof *header || memcmp(header->uuid, VRS_SHADER_BINARY_UUID, VK_UUID_SIZE) != 0 ||
        binary_size(header) > info->codeSize || header->checksum != checksum_of(header, binary_size(header)))
        return false;
    const VkSpecializationMapEntry *entries = (const VkSpecializationMapEntry *)(header + 1);
    const char *code = (const char *)(entries + header->entry_count), *data = code + header->code_bytes;
    *constants = (VkSpecializationInfo){header->entry_count, entries, header->data_bytes, data};
    info->pCode = code;
    info->codeSize = header->code_bytes;
    info->pSpecializationInfo = constants;
    info->pName = data + header->data_bytes;
    return header->name_bytes && !info->pName[header->name_bytes - 1];
}

static VkResult take_shader(VkDevice device, const VkShaderCreateInfoEXT *info, VrsShader **shader) {
    if (vrs_shader_index(info->stage) == VRS_PIPELINE_SHADERS)
        return vrs_report(device->instance, VK_ERROR_INITIALIZATION_FAILED,
                          "vkCreateShadersEXT: shader stage 0x%x is not supported", info->stage);
    const VkPipelineLayoutCreateInfo sets = {.setLayoutCount = info->setLayoutCount, info->pSetLayouts};
    VkPipelineLayout layout;
    const VkResult result = vkCreatePipelineLayout(device, &sets, NULL, &layout);
    if (result != VK_SUCCESS)
        return result;
    const VkShaderModuleCreateInfo code = {VRS_TYPE(SHADER_MODULE_CREATE_INFO), info->pNext, 0, info->codeSize,
                                           info->pCode};
    const VkPipelineShaderStageCreateInfo stage = {
        .pNext = &code, .stage = info->stage, .pName = info->pName, info->pSpecializationInfo};
    VrsError error = {0};
    *shader = vrs_shader_take(device, layout, &stage, 0, &error);
    vkDestroyPipelineLayout(device, layout, NULL);
    if (*shader || error.out_of_memory)
        return vrs_allocated(*shader);
    return vrs_report(device->instance, VK_ERROR_INITIALIZATION_FAILED, "vkCreateShadersEXT: %s", error.message);
}

static VkResult create_shader(VkDevice device, VkShaderCreateInfoEXT info, VkShaderEXT *out) {
    VkSpecializationInfo constants;
    if (info.codeType == VK_SHADER_CODE_TYPE_BINARY_EXT && !unpack_binary(&info, &constants))
        return VK_INCOMPATIBLE_SHADER_BINARY_EXT;
    VkShaderEXT object = vrs_object_create(sizeof *object);
    const VkResult result = object ? take_shader(device, &info, &object->shader) : VK_ERROR_OUT_OF_HOST_MEMORY;
    if (result != VK_SUCCESS) {
        vrs_object_destroy(object);
        return result;
    }
    object->flags = vrs_shader_object_flags(info.flags);
    *out = object;
    return VK_SUCCESS;
}

VkResult vkCreateShadersEXT(VkDevice device, uint32_t count, const VkShaderCreateInfoEXT *infos,
                            const VkAllocationCallbacks *allocator, VkShaderEXT *out) {
    memset(out, 0, count * sizeof *out);
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = create_shader(device, infos[i], &out[i]);
    return result;
}

void vkDestroyShaderEXT(VkDevice device, VkShaderEXT shader, const VkAllocationCallbacks *allocator) {
    vrs_shader_release(device, shader ? shader->shader : NULL);
    vrs_object_destroy(shader);
}
