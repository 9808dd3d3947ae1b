/* Shader modules, and the shaders that pipelines share. */
#include "driver/pipeline/shader.h"

#include "base/environment.h"
#include "base/error.h"
#include "base/stages.h"
#include "driver/descriptor/descriptor.h"
#include "shader/compile.h"

/* Compiling less code than this costs about as much as looking at it. */
enum { SMALL_MODULE_BYTES = 4096 };

/* A module's code, which its shaders may outlive. */
typedef struct Code {
    atomic_uint users;
    size_t bytes;
    uint32_t words[];
} Code;

struct VkShaderModule_T {
    VrsObject object;
    Code *code;
};

struct VrsShader {
    /* The device's lock guards these two. */
    VrsShader *next;
    uint32_t users;

    Code *code;
    VrsArena arena; /* for all else that `info` points to */
    VrsProgramInfo info;
    pthread_mutex_t compiling;
    VrsProgram *_Atomic program;
};

static Code *copy_code(const uint32_t *words, size_t bytes) {
    Code *code = malloc(sizeof *code + bytes);
    if (!code)
        return NULL;
    *code = (Code){1, bytes};
    memcpy(code->words, words, bytes);
    return code;
}

static void release_code(Code *code) {
    if (code && --code->users == 0)
        free(code);
}

VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *out) {
    VkShaderModule module = vrs_object_create(sizeof *module);
    if (module && (module->code = copy_code(info->pCode, info->codeSize))) {
        *out = module;
        return VK_SUCCESS;
    }
    vrs_object_destroy(module);
    *out = NULL;
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

void vkDestroyShaderModule(VkDevice device, VkShaderModule module, const VkAllocationCallbacks *allocator) {
    release_code(module ? module->code : NULL);
    vrs_object_destroy(module);
}

static bool same_bytes(const void *a, size_t a_size, const void *b, size_t b_size) {
    return a_size == b_size && (a == b || !a_size || memcmp(a, b, a_size) == 0);
}

static bool same_source(const VrsProgramInfo *a, const VrsProgramInfo *b) {
    const VkSpecializationInfo *x = a->specialization, *y = b->specialization;
    return a->stage == b->stage && a->view_is_device == b->view_is_device &&
           strcmp(a->entry_point, b->entry_point) == 0 && same_bytes(x->pData, x->dataSize, y->pData, y->dataSize) &&
           same_bytes(x->pMapEntries, x->mapEntryCount * sizeof *x->pMapEntries, y->pMapEntries,
                      y->mapEntryCount * sizeof *y->pMapEntries) &&
           same_bytes(a->bindings, a->binding_count * sizeof *a->bindings, b->bindings,
                      b->binding_count * sizeof *b->bindings) &&
           same_bytes(a->code, a->code_bytes, b->code, b->code_bytes);
}

/* Modules are told apart well enough by their size, so their code is not hashed. */
static VrsShader **list_of(VkDevice device, const VrsProgramInfo *info) {
    const uint32_t fnv_prime = 16777619;
    uint32_t hash = (uint32_t)(info->code_bytes / sizeof *info->code);
    for (size_t n = 0; n < info->specialization->dataSize; n++)
        hash = (hash ^ ((const uint8_t *)info->specialization->pData)[n]) * fnv_prime;
    return &device->shaders[(hash ^ hash >> 16) % VRS_SHADER_LISTS];
}

static void destroy(VrsShader *shader) {
    vrs_program_destroy(shader->program);
    pthread_mutex_destroy(&shader->compiling);
    vrs_arena_free(&shader->arena);
    release_code(shader->code);
    free(shader);
}

/* NULL when memory runs out. */
static VrsShader *create(const VrsProgramInfo *info, VkShaderModule module) {
    VrsShader *shader = malloc(sizeof *shader);
    if (!shader)
        return NULL;
    *shader = (VrsShader){.users = 1, .info = *info, .compiling = PTHREAD_MUTEX_INITIALIZER};
    shader->code = module ? module->code : copy_code(info->code, info->code_bytes);
    if (module)
        module->code->users++;
    VrsArena *arena = &shader->arena;
    VkSpecializationInfo constants = *info->specialization;
    constants.pMapEntries =
        vrs_arena_copy(arena, constants.pMapEntries, constants.mapEntryCount * sizeof *constants.pMapEntries);
    constants.pData = vrs_arena_copy(arena, constants.pData, constants.dataSize);
    VrsProgramInfo *own = &shader->info;
    own->specialization = vrs_arena_copy(arena, &constants, sizeof constants);
    own->entry_point = vrs_arena_string(arena, info->entry_point);
    own->bindings = vrs_arena_copy(arena, info->bindings, info->binding_count * sizeof *info->bindings);
    if (shader->code && constants.pMapEntries && constants.pData && own->specialization && own->entry_point &&
        own->bindings) {
        own->code = shader->code->words;
        return shader;
    }
    destroy(shader);
    return NULL;
}

static VrsShader *find(VkDevice device, VrsShader *const *list, const VrsProgramInfo *info) {
    pthread_mutex_lock(&device->lock);
    VrsShader *shader = *list;
    while (shader && !same_source(&shader->info, info))
        shader = shader->next;
    if (shader)
        shader->users++;
    pthread_mutex_unlock(&device->lock);
    return shader;
}

/* Tools, and whoever is looking for mistakes, get every error from the call that creates the pipeline. */
static bool may_compile_later(VkDevice device, const VrsProgramInfo *info) {
    return !device->instance->has_settings && !vrs_switched_on("VRSREF_CHECK") &&
           info->code_bytes >= SMALL_MODULE_BYTES && vrs_program_looks_supported(info);
}

VrsShader *vrs_shader_take(VkDevice device, VkPipelineLayout layout, const VkPipelineShaderStageCreateInfo *stage,
                           VkPipelineCreateFlags flags, VrsError *error) {
    const VkShaderModuleCreateInfo *chained = VRS_FIND(stage, SHADER_MODULE_CREATE_INFO);
    if (!stage->module && !chained) {
        vrs_fail(error, "the %s shader has neither a module nor chained code", vrs_shader_stage_name(stage->stage));
        return NULL;
    }
    static const VkSpecializationInfo no_constants;
    const VrsProgramInfo info = {stage->module ? stage->module->code->words : chained->pCode,
                                 stage->module ? stage->module->code->bytes : chained->codeSize,
                                 stage->stage,
                                 stage->pName,
                                 stage->pSpecializationInfo ? stage->pSpecializationInfo : &no_constants,
                                 layout ? layout->bindings : NULL,
                                 layout ? layout->binding_count : 0,
                                 device->isa,
                                 flags & VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT};
    VrsShader **list = list_of(device, &info), *shader = find(device, list, &info);
    if (shader)
        return shader;
    if (!(shader = create(&info, stage->module))) {
        vrs_fail_memory(error);
        return NULL;
    }
    if (!may_compile_later(device, &info) && !vrs_shader_program(shader, error)) {
        destroy(shader);
        return NULL;
    }
    /* Another thread may have added its like meanwhile. Both then serve. */
    pthread_mutex_lock(&device->lock);
    shader->next = *list;
    *list = shader;
    pthread_mutex_unlock(&device->lock);
    return shader;
}

VrsShader *vrs_shader_retain(VkDevice device, VrsShader *shader) {
    pthread_mutex_lock(&device->lock);
    shader->users++;
    pthread_mutex_unlock(&device->lock);
    return shader;
}

void vrs_shader_release(VkDevice device, VrsShader *shader) {
    if (!shader)
        return;
    VrsShader **link = list_of(device, &shader->info);
    pthread_mutex_lock(&device->lock);
    const bool unused = --shader->users == 0;
    while (unused && *link != shader)
        link = &(*link)->next;
    if (unused)
        *link = shader->next;
    pthread_mutex_unlock(&device->lock);
    if (unused)
        destroy(shader);
}

const VrsProgramInfo *vrs_shader_info(const VrsShader *shader) {
    return &shader->info;
}

bool vrs_shader_is_compiled(const VrsShader *shader) {
    return shader->program;
}

const VrsProgram *vrs_shader_program(VrsShader *shader, VrsError *error) {
    if (shader->program)
        return shader->program;
    pthread_mutex_lock(&shader->compiling);
    if (!shader->program)
        shader->program = vrs_program_create(&shader->info, error);
    const VrsProgram *program = shader->program;
    pthread_mutex_unlock(&shader->compiling);
    if (!program)
        vrs_fail_at(error, "%s shader", vrs_shader_stage_name(shader->info.stage));
    return program;
}

const char *vrs_shader_stage_name(VkShaderStageFlagBits stage) {
    return vrs_stage_names(stage).name;
}
