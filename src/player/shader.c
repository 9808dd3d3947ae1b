/* Shader modules. Under a forced rate, built-ins of an extension that is not enabled become private variables. */
#include "player/player.h"
#include "scene/non_semantic.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION_WORD = 1, BOUND_WORD = 3, HEADER_WORDS = 5, MOST_WORDS_ADDED = 32 };
/* From this version on, an entry point lists its private variables too. */
enum { SPIRV_1_4 = 0x10400 };

/* It has passed the validator, so its instructions are whole. */
typedef struct Module {
    uint32_t *words;
    size_t count;
} Module;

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

static uint32_t length_of(const uint32_t *instruction) {
    return *instruction >> SpvWordCountShift;
}

static SpvOp op_of(const uint32_t *instruction) {
    return (SpvOp)(*instruction & SpvOpCodeMask);
}

#define FOR_EACH_INSTRUCTION(at, module)                                                                               \
    for (const uint32_t *(at) = (module)->words + HEADER_WORDS; (at) < (module)->words + (module)->count;              \
         (at) += length_of(at))

/* The first instruction of that kind whose word `index` is `value`. */
static const uint32_t *find(const Module *module, SpvOp op, uint32_t index, uint32_t value) {
    FOR_EACH_INSTRUCTION(at, module) {
        if (op_of(at) == op && at[index] == value)
            return at;
    }
    return NULL;
}

/* The id that is decorated so, or 0. */
static uint32_t find_built_in(const Module *module, SpvBuiltIn built_in) {
    FOR_EACH_INSTRUCTION(at, module) {
        const uint32_t *decoration = at + (op_of(at) == SpvOpMemberDecorate ? 3 : 2);
        if ((op_of(at) == SpvOpDecorate || op_of(at) == SpvOpMemberDecorate) && decoration[0] == SpvDecorationBuiltIn &&
            decoration[1] == built_in)
            return at[1];
    }
    return 0;
}

static uint32_t *append(Module *module, SpvOp op, const uint32_t *operands, uint32_t count) {
    uint32_t *instruction = module->words + module->count;
    *instruction = (count + 1) << SpvWordCountShift | op;
    memcpy(instruction + 1, operands, count * sizeof *operands);
    module->count += count + 1;
    return instruction;
}

#define EMIT(module, op, ...) append(module, op, (uint32_t[]){__VA_ARGS__}, VRS_COUNT(((uint32_t[]){__VA_ARGS__})))

static uint32_t new_id(Module *module) {
    return module->words[BOUND_WORD]++;
}

/* Returns the type of a pointer to one of the variable's components. */
static uint32_t declare_private(const Module *source, Module *target, const uint32_t *variable, VkExtent2D value) {
    const uint32_t type = find(source, SpvOpTypePointer, 1, variable[1])[3];
    const uint32_t *vector = find(source, SpvOpTypeVector, 1, type);
    const uint32_t scalar = vector ? vector[2] : type;
    const uint32_t pointer = new_id(target), scalar_pointer = new_id(target), x = new_id(target), y = new_id(target);
    const uint32_t initial = vector ? new_id(target) : x;
    EMIT(target, SpvOpTypePointer, pointer, SpvStorageClassPrivate, type);
    EMIT(target, SpvOpTypePointer, scalar_pointer, SpvStorageClassPrivate, scalar);
    EMIT(target, SpvOpConstant, scalar, x, value.width);
    EMIT(target, SpvOpConstant, scalar, y, value.height);
    if (vector)
        EMIT(target, SpvOpConstantComposite, type, initial, x, y);
    EMIT(target, SpvOpVariable, pointer, variable[2], SpvStorageClassPrivate, initial);
    return scalar_pointer;
}

static void leave_interface(Module *module, uint32_t *entry_point, uint32_t id) {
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

static void copy_with_private(const Module *source, Module *target, uint32_t id, VkExtent2D value) {
    uint32_t scalar_pointer = 0;
    FOR_EACH_INSTRUCTION(at, source) {
        const SpvOp op = op_of(at);
        if (op == SpvOpVariable && at[2] == id) {
            scalar_pointer = declare_private(source, target, at, value);
        } else if (op != SpvOpDecorate || at[1] != id) {
            uint32_t *copy = append(target, op, at + 1, length_of(at) - 1);
            if ((op == SpvOpAccessChain || op == SpvOpInBoundsAccessChain) && at[3] == id)
                copy[1] = scalar_pointer;
            if (op == SpvOpEntryPoint && source->words[VERSION_WORD] < SPIRV_1_4)
                leave_interface(target, copy, id);
        }
    }
}

static bool make_private(Module *module, uint32_t id, VkExtent2D value, VrsError *error) {
    if (!find(module, SpvOpVariable, 2, id))
        return vrs_fail(error, "has a shading-rate built-in inside a block, which a forced rate cannot take out");
    Module target = {malloc((module->count + MOST_WORDS_ADDED) * sizeof *target.words), HEADER_WORDS};
    if (!target.words)
        return vrs_fail_memory(error);
    memcpy(target.words, module->words, HEADER_WORDS * sizeof *target.words);
    copy_with_private(module, &target, id, value);
    free(module->words);
    *module = target;
    return true;
}

static void remove_declarations(Module *module, const Feature *feature) {
    size_t kept = HEADER_WORDS;
    for (size_t next = HEADER_WORDS, length; next < module->count; next += length) {
        const uint32_t *at = module->words + next;
        length = length_of(at);
        if ((op_of(at) == SpvOpCapability && at[1] == feature->capability) ||
            (op_of(at) == SpvOpExtension && strcmp((const char *)(at + 1), feature->extension) == 0))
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

static bool adapt(const VrsPlayer *player, Module *module, const Feature *feature, bool is_enabled, VrsError *error) {
    if (is_enabled || !find(module, SpvOpCapability, 1, feature->capability))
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

static bool create_module(VrsPlayer *player, Module *module, VrsLiveObject *live, VrsError *error) {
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
    Module module;
    if (!(module.words = vrs_scene_read_shader(player->scene, object, &module.count, error)))
        return false;
    if (!player->device.is_reference)
        module.count = vrs_strip_non_semantic(module.words, module.count);
    const bool is_created = create_module(player, &module, &player->objects[object->index], error);
    free(module.words);
    return is_created || vrs_blame(error, object->place);
}
