/* Shader modules. Under a forced rate, built-ins of an extension that is not enabled become private variables. */
#include "player/player.h"
#include "scene/non_semantic.h"

#include "base/spirv_words.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS_ADDED = 32 };

typedef struct Feature {
    SpvCapability capability;
    const char *extension;
    const char *name;
    SpvBuiltIn built_ins[2];
} Feature;

static const Feature rates = {SpvCapabilityFragmentShadingRateKHR,
                              "SPV_KHR_fragment_shading_rate",
                              "a shading-rate feature",
                              {SpvBuiltInShadingRateKHR, SpvBuiltInPrimitiveShadingRateKHR}};
static const Feature density = {SpvCapabilityFragmentDensityEXT,
                                "SPV_EXT_fragment_invocation_density",
                                "the feature fragmentDensityMap",
                                {SpvBuiltInFragSizeEXT, SpvBuiltInFragInvocationCountEXT}};

/* The id that is decorated so, or 0. */
static uint32_t find_built_in(const VrsSpirvWords *module, SpvBuiltIn built_in) {
    VRS_EACH_INSTRUCTION(at, module) {
        const uint32_t *decoration = at + (vrs_spirv_op(at) == SpvOpMemberDecorate ? 3 : 2);
        if ((vrs_spirv_op(at) == SpvOpDecorate || vrs_spirv_op(at) == SpvOpMemberDecorate) &&
            decoration[0] == SpvDecorationBuiltIn && decoration[1] == built_in)
            return at[1];
    }
    return 0;
}

static uint32_t *append(VrsSpirvWords *module, SpvOp op, const uint32_t *operands, uint32_t count) {
    uint32_t *instruction = module->words + module->count;
    *instruction = (count + 1) << SpvWordCountShift | op;
    memcpy(instruction + 1, operands, count * sizeof *operands);
    module->count += count + 1;
    return instruction;
}

#define EMIT(module, op, ...) append(module, op, (uint32_t[]){__VA_ARGS__}, VRS_COUNT(((uint32_t[]){__VA_ARGS__})))

static uint32_t new_id(VrsSpirvWords *module) {
    return module->words[VRS_SPIRV_BOUND_WORD]++;
}

/* Returns the type of a pointer to one of the variable's components. */
static uint32_t declare_private(const VrsSpirvWords *source, VrsSpirvWords *target, const uint32_t *variable,
                                VkExtent2D value) {
    const uint32_t type = vrs_spirv_find(source, SpvOpTypePointer, 1, variable[1])[3];
    const uint32_t *vector = vrs_spirv_find(source, SpvOpTypeVector, 1, type);
    const uint32_t *array = vrs_spirv_find(source, SpvOpTypeArray, 1, type); /* of a mesh shader's rates */
    const uint32_t scalar = vector ? vector[2] : array ? array[2] : type;
    const uint32_t pointer = new_id(target), scalar_pointer = new_id(target), x = new_id(target), y = new_id(target);
    const uint32_t initial = vector ? new_id(target) : x;
    EMIT(target, SpvOpTypePointer, pointer, SpvStorageClassPrivate, type);
    EMIT(target, SpvOpTypePointer, scalar_pointer, SpvStorageClassPrivate, scalar);
    EMIT(target, SpvOpConstant, scalar, x, value.width);
    EMIT(target, SpvOpConstant, scalar, y, value.height);
    if (vector)
        EMIT(target, SpvOpConstantComposite, type, initial, x, y);
    if (array)
        EMIT(target, SpvOpVariable, pointer, variable[2], SpvStorageClassPrivate);
    else
        EMIT(target, SpvOpVariable, pointer, variable[2], SpvStorageClassPrivate, initial);
    return scalar_pointer;
}

static void leave_interface(VrsSpirvWords *module, uint32_t *entry_point, uint32_t id) {
    uint32_t *end = module->words + module->count;
    uint32_t *item = entry_point + 3 + strlen((const char *)(entry_point + 3)) / sizeof *item + 1;
    for (; item < end; item++) {
        if (*item == id) {
            *item = *--end;
            *entry_point -= 1u << SpvWordCountShift;
            module->count--;
        }
    }
}

static void copy_with_private(const VrsSpirvWords *source, VrsSpirvWords *target, uint32_t id, VkExtent2D value) {
    uint32_t scalar_pointer = 0;
    VRS_EACH_INSTRUCTION(at, source) {
        const SpvOp op = vrs_spirv_op(at);
        if (op == SpvOpVariable && at[2] == id) {
            scalar_pointer = declare_private(source, target, at, value);
        } else if (op != SpvOpDecorate || at[1] != id) {
            uint32_t *copy = append(target, op, at + 1, vrs_spirv_length(at) - 1);
            if (vrs_spirv_is_chain(at) && at[3] == id)
                copy[1] = scalar_pointer;
            if (op == SpvOpEntryPoint && source->words[VRS_SPIRV_VERSION_WORD] < VRS_SPIRV_1_4)
                leave_interface(target, copy, id);
        }
    }
}

/* The variable that is an array of the block, if the block's last member is a mesh shader's rate; else 0. */
static uint32_t primitives_ending_in_rate(const VrsSpirvWords *module, uint32_t block, uint32_t *member) {
    const uint32_t *type = vrs_spirv_find(module, SpvOpTypeStruct, 1, block),
                   *array = vrs_spirv_find(module, SpvOpTypeArray, 2, block);
    const uint32_t *pointer = array ? vrs_spirv_find(module, SpvOpTypePointer, 3, array[1]) : NULL;
    const uint32_t *variable = pointer ? vrs_spirv_find(module, SpvOpVariable, 1, pointer[1]) : NULL;
    if (!type || !variable)
        return 0;
    *member = vrs_spirv_length(type) - 3;
    bool is_last = false;
    VRS_EACH_INSTRUCTION(at, module) {
        is_last |= vrs_spirv_op(at) == SpvOpMemberDecorate && at[1] == block && at[2] == *member &&
                   at[3] == SpvDecorationBuiltIn && at[4] == SpvBuiltInPrimitiveShadingRateKHR;
        if (vrs_spirv_is_chain(at) && at[3] == variable[2] && vrs_spirv_length(at) < 6)
            return 0; /* it points to a whole block */
    }
    return is_last && *member ? variable[2] : 0;
}

static bool selects_member(const VrsSpirvWords *module, const uint32_t *at, uint32_t variable, uint32_t member) {
    const uint32_t *index =
        vrs_spirv_is_chain(at) && at[3] == variable ? vrs_spirv_find(module, SpvOpConstant, 2, at[5]) : NULL;
    return index && index[3] == member;
}

/* GLSL has a mesh shader's rate at the end of a block. It can only be stored to, so it goes with its stores. */
static bool remove_member(VrsSpirvWords *module, uint32_t block, VrsError *error) {
    uint32_t member = 0;
    const uint32_t variable = primitives_ending_in_rate(module, block, &member);
    if (!variable)
        return vrs_fail(error, "has a shading-rate built-in inside a block, which a forced rate cannot take out");
    VrsSpirvWords target = {malloc(module->count * sizeof *target.words), VRS_SPIRV_HEADER_WORDS};
    bool *is_gone = calloc(module->words[VRS_SPIRV_BOUND_WORD], sizeof *is_gone);
    if (!target.words || !is_gone) {
        free(target.words);
        free(is_gone);
        return vrs_fail_memory(error);
    }
    memcpy(target.words, module->words, VRS_SPIRV_HEADER_WORDS * sizeof *target.words);
    VRS_EACH_INSTRUCTION(at, module) {
        const SpvOp op = vrs_spirv_op(at);
        const bool describes =
            (op == SpvOpMemberDecorate || op == SpvOpMemberName) && at[1] == block && at[2] == member;
        if (selects_member(module, at, variable, member))
            is_gone[at[2]] = true;
        else if (!describes && (op != SpvOpStore || !is_gone[at[1]]))
            append(&target, op, at + 1, vrs_spirv_length(at) - 1 - (op == SpvOpTypeStruct && at[1] == block));
    }
    free(is_gone);
    free(module->words);
    *module = target;
    return true;
}

static bool make_private(VrsSpirvWords *module, uint32_t id, VkExtent2D value, VrsError *error) {
    if (!vrs_spirv_find(module, SpvOpVariable, 2, id))
        return remove_member(module, id, error);
    VrsSpirvWords target = {malloc((module->count + MOST_WORDS_ADDED) * sizeof *target.words), VRS_SPIRV_HEADER_WORDS};
    if (!target.words)
        return vrs_fail_memory(error);
    memcpy(target.words, module->words, VRS_SPIRV_HEADER_WORDS * sizeof *target.words);
    copy_with_private(module, &target, id, value);
    free(module->words);
    *module = target;
    return true;
}

static void remove_declarations(VrsSpirvWords *module, const Feature *feature) {
    size_t kept = VRS_SPIRV_HEADER_WORDS;
    for (size_t next = VRS_SPIRV_HEADER_WORDS, length; next < module->count; next += length) {
        const uint32_t *at = module->words + next;
        length = vrs_spirv_length(at);
        if ((vrs_spirv_op(at) == SpvOpCapability && at[1] == feature->capability) ||
            (vrs_spirv_op(at) == SpvOpExtension && strcmp((const char *)(at + 1), feature->extension) == 0))
            continue;
        memmove(module->words + kept, at, length * sizeof *at);
        kept += length;
    }
    module->count = kept;
}

static VkExtent2D forced_value(SpvBuiltIn built_in, VkExtent2D rate) {
    if (built_in == SpvBuiltInFragSizeEXT)
        return rate;
    /* A device without shading rates is forced to 1x1, whose code is 0. */
    return (VkExtent2D){built_in == SpvBuiltInFragInvocationCountEXT};
}

static bool adapt(const VrsPlayer *player, VrsSpirvWords *module, const Feature *feature, bool is_enabled,
                  VrsError *error) {
    if (is_enabled || !vrs_spirv_find(module, SpvOpCapability, 1, feature->capability))
        return true;
    if (!vrs_forces_rate(player))
        return vrs_fail(error,
                        "the shader needs %s, which is not enabled on %s (VUID-VkShaderModuleCreateInfo-pCode-01091)",
                        feature->name, player->device.properties.deviceName);
    for (size_t i = 0; i < VRS_COUNT(feature->built_ins); i++)
        for (uint32_t id; (id = find_built_in(module, feature->built_ins[i]));)
            if (!make_private(module, id, forced_value(feature->built_ins[i], player->forced_rate), error))
                return false;
    remove_declarations(module, feature);
    return true;
}

static bool create_module(VrsPlayer *player, VrsSpirvWords *module, VrsLiveObject *live, VrsError *error) {
    VrsPlayerDevice *device = &player->device;
    const VkPhysicalDeviceFragmentShadingRateFeaturesKHR *on = &device->enabled.rates;
    const uint32_t primitive_rate = find_built_in(module, SpvBuiltInPrimitiveShadingRateKHR);
    if (!adapt(player, module, &rates,
               on->pipelineFragmentShadingRate || on->primitiveFragmentShadingRate || on->attachmentFragmentShadingRate,
               error) ||
        !adapt(player, module, &density, device->enabled.density.fragmentDensityMap, error))
        return false;
    live->writes_primitive_rate = primitive_rate != 0;
    live->writes_viewport_index = find_built_in(module, SpvBuiltInViewportIndex) != 0;
    const VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = module->count * sizeof *module->words, .pCode = module->words};
    VkShaderModule handle;
    if (!vrs_device_check(device, device->CreateShaderModule(device->handle, &info, NULL, &handle), "load the shader",
                          error))
        return false;
    live->handle = (uint64_t)handle;
    return true;
}

bool vrs_create_shader(VrsPlayer *player, const VrsObject *object, VrsError *error) {
    VrsSpirvWords module;
    if (!(module.words = vrs_scene_read_shader(player->scene, object, &module.count, error)))
        return false;
    if (!player->device.is_reference)
        module.count = vrs_strip_non_semantic(module.words, module.count);
    const bool is_created = create_module(player, &module, &player->objects[object->index], error);
    free(module.words);
    return is_created || vrs_blame(error, object->place);
}
