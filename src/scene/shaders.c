/* GLSL and SPIR-V files to validated SPIR-V. */
#include "base/error.h"
#include "base/stages.h"
#include "base/util.h"
#include "scene/bounds.h"
#include "scene/built_in_groups.h"
#include "scene/files.h"
#include "scene/model.h"
#include "scene/non_semantic.h"
#include "scene/shader_cache.h"

#include <shaderc/shaderc.h>
#include <spirv-tools/libspirv.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SPIRV_HEADER_WORDS = 5 };

/* An #include, with room for the reason why it failed. */
typedef struct Included {
    shaderc_include_result result;
    char *name, *text;
    VrsError error;
} Included;

typedef struct Includer {
    VrsSceneFiles *files;
    uint32_t count;
} Includer;

static const char *skip_byte_order_mark(const char *text, size_t *size) {
    static const char mark[] = "\xef\xbb\xbf";
    const size_t length = strncmp(text, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    *size -= length;
    return text + length;
}

static char *load_glsl(VrsSceneFiles *files, const char *name, size_t *size, VrsError *error) {
    char *text = vrs_files_load(files, name, VRS_LIMIT_SHADER_BYTES, size, error);
    if (!text || strlen(text) == *size)
        return text;
    vrs_fail(error, "%s: is not UTF-8 text; save it as that", name);
    free(text);
    return NULL;
}

static bool load_included(Includer *includer, const char *requested, const char *requester, Included *included) {
    if (++includer->count > VRS_LIMIT_INCLUDES)
        return vrs_fail(&included->error, "the shader includes more than %d files", VRS_LIMIT_INCLUDES);
    const int folder_length = requested[0] == '/' ? 0 : (int)(basename(requester) - requester);
    if (asprintf(&included->name, "%.*s%s", folder_length, requester, requested) < 0) {
        included->name = NULL;
        return vrs_fail_memory(&included->error);
    }
    size_t size = 0;
    if (!(included->text = load_glsl(includer->files, included->name, &size, &included->error)))
        return false;
    const char *text = skip_byte_order_mark(included->text, &size);
    included->result = (shaderc_include_result){included->name, strlen(included->name), text, size, included};
    return true;
}

/* shaderc takes an empty name as failure, and the content as its reason. */
static shaderc_include_result *open_include(void *includer, const char *requested, int type, const char *requester,
                                            size_t depth) {
    static shaderc_include_result no_memory = {"", 0, "out of memory", sizeof "out of memory" - 1};
    Included *included = calloc(1, sizeof *included);
    if (!included)
        return &no_memory;
    if (!load_included(includer, requested, requester, included))
        included->result =
            (shaderc_include_result){"", 0, included->error.message, strlen(included->error.message), included};
    return &included->result;
}

static void close_include(void *includer, shaderc_include_result *result) {
    Included *included = result->user_data;
    if (!included)
        return;
    free(included->name);
    free(included->text);
    free(included);
}

static shaderc_shader_kind kind_of(VkShaderStageFlagBits stage) {
    switch (stage) {
    case VK_SHADER_STAGE_VERTEX_BIT: return shaderc_vertex_shader;
    case VK_SHADER_STAGE_GEOMETRY_BIT: return shaderc_geometry_shader;
    case VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT: return shaderc_tess_control_shader;
    case VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT: return shaderc_tess_evaluation_shader;
    case VK_SHADER_STAGE_TASK_BIT_EXT: return shaderc_task_shader;
    case VK_SHADER_STAGE_MESH_BIT_EXT: return shaderc_mesh_shader;
    case VK_SHADER_STAGE_FRAGMENT_BIT: return shaderc_fragment_shader;
    default: return shaderc_compute_shader;
    }
}

/* Kept until the scene closes, as a new compiler builds glslang's tables again, which takes longer than compiling. */
static shaderc_compiler_t shared_compiler(const VrsScene *scene) {
    shaderc_compiler_t *slot = scene->compiler;
    shaderc_compiler_t kept = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (kept)
        return kept;
    shaderc_compiler_t made = shaderc_compiler_initialize();
    if (__atomic_compare_exchange_n(slot, &kept, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
        return made;
    shaderc_compiler_release(made);
    return kept;
}

static shaderc_compilation_result_t run_compiler(const VrsScene *scene, const VrsSceneShader *shader, const char *text,
                                                 size_t size, Includer *includer) {
    shaderc_compiler_t compiler = shared_compiler(scene);
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    shaderc_compilation_result_t result = NULL;
    if (compiler && options) {
        shaderc_compile_options_set_target_env(options, shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
        shaderc_compile_options_set_generate_debug_info(options); /* for the source lines in reports */
        shaderc_compile_options_set_include_callbacks(options, open_include, close_include, includer);
        text = skip_byte_order_mark(text, &size);
        result =
            shaderc_compile_into_spv(compiler, text, size, kind_of(shader->stage), shader->code.file, "main", options);
    }
    shaderc_compile_options_release(options);
    return result;
}

static void *take_words(shaderc_compilation_result_t result, size_t *size, VrsError *error) {
    void *words = NULL;
    if (result && shaderc_result_get_compilation_status(result) != shaderc_compilation_status_success) {
        const char *log = shaderc_result_get_error_message(result);
        vrs_fail(error, "the GLSL does not compile:\n%.*s", (int)(strlen(log) - vrs_name_ends_with(log, "\n")), log);
    } else if (result && (words = malloc(*size = shaderc_result_get_length(result)))) {
        memcpy(words, shaderc_result_get_bytes(result), *size);
    } else {
        vrs_fail_memory(error);
    }
    shaderc_result_release(result);
    return words;
}

static void *compile(const VrsScene *scene, const VrsSceneShader *shader, size_t *size, VrsError *error) {
    size_t length = 0;
    char *text = load_glsl(scene->files, shader->code.file, &length, error);
    if (!text)
        return NULL;
    const VrsCacheEntry entry = vrs_shader_cache_entry(shader, text, length);
    void *words = vrs_shader_cache_read(&entry, size);
    if (!words) {
        Includer includer = {scene->files};
        words = take_words(run_compiler(scene, shader, text, length, &includer), size, error);
        if (words && !includer.count) /* an entry's name does not depend on included files */
            vrs_shader_cache_write(&entry, words, *size);
    }
    free(text);
    return words;
}

/* SPIR-V allows derivatives of 32-bit floats only, but glslang writes them on halves, Godot ships them, and Vulkan
 * gives their precision. The validator is shown a negation, which has the same operands. */
static void hide_half_derivatives(uint32_t *words, size_t count) {
    uint32_t halves[4], half_count = 0; /* the scalar type and its vectors */
    for (size_t next = SPIRV_HEADER_WORDS, length; next < count; next += length) {
        uint32_t *at = words + next;
        const SpvOp op = *at & SpvOpCodeMask;
        length = *at >> SpvWordCountShift;
        if (!length || length > count - next)
            return;
        if (length < 3)
            continue;
        bool of_half = op == SpvOpTypeFloat && at[2] == 16;
        for (uint32_t n = 0; n < half_count; n++)
            of_half |= at[op == SpvOpTypeVector ? 2 : 1] == halves[n];
        if (of_half && (op == SpvOpTypeFloat || op == SpvOpTypeVector) && half_count < VRS_COUNT(halves))
            halves[half_count++] = at[1];
        else if (of_half && op >= SpvOpDPdx && op <= SpvOpFwidthCoarse)
            *at = (*at & ~SpvOpCodeMask) | SpvOpFNegate;
    }
}

/* SPV_KHR_float_controls2 is newer than the validator may be. Returns the count of the words that are left without it.
 */
static size_t hide_fast_math(uint32_t *words, size_t count) {
    enum { FP_FAST_MATH_DEFAULT = 6028, FLOAT_CONTROLS_2 = 6029 };
    size_t kept = SPIRV_HEADER_WORDS;
    for (size_t next = kept, length; next < count; next += length) {
        const uint32_t *at = words + next, op = *at & SpvOpCodeMask;
        length = *at >> SpvWordCountShift;
        if (!length || length > count - next)
            length = count - next;
        else if ((op == SpvOpCapability && length > 1 && at[1] == FLOAT_CONTROLS_2) ||
                 (op == SpvOpExecutionModeId && length > 2 && at[2] == FP_FAST_MATH_DEFAULT) ||
                 (op == SpvOpDecorate && length > 2 && at[2] == SpvDecorationFPFastMathMode))
            continue;
        memmove(words + kept, at, length * sizeof *words);
        kept += length;
    }
    return kept;
}

static bool validate(const uint32_t *words, size_t size, const char *name, VrsError *error) {
    if (size < SPIRV_HEADER_WORDS * sizeof *words || size % sizeof *words || words[0] != SpvMagicNumber)
        return vrs_fail(error, "%s: is not SPIR-V, and GLSL must end in " VRS_GLSL_ENDINGS, name);
    uint32_t *stripped = malloc(size);
    if (!stripped)
        return vrs_fail_memory(error);
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_validator_options options = spvValidatorOptionsCreate();
    /* What the features of Vulkan 1.3 may allow; the driver knows which of them are on. */
    spvValidatorOptionsSetScalarBlockLayout(options, true);
    spvValidatorOptionsSetAllowLocalSizeId(options, true);
    spv_diagnostic diagnostic = NULL;
    const size_t semantic = vrs_strip_non_semantic(memcpy(stripped, words, size), size / sizeof *words);
    spv_const_binary_t binary = {stripped, hide_fast_math(stripped, semantic)};
    hide_half_derivatives(stripped, binary.wordCount);
    const bool is_valid = spvValidateWithOptions(context, options, &binary, &diagnostic) == SPV_SUCCESS;
    if (!is_valid)
        vrs_fail(error, "%s: invalid SPIR-V: %s", name, diagnostic ? diagnostic->error : "no reason given");
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    free(stripped);
    return is_valid;
}

static void *load(const VrsScene *scene, const VrsSceneShader *shader, size_t *size, VrsError *error) {
    if (shader->is_glsl)
        return compile(scene, shader, size, error);
    if (shader->code.file)
        return vrs_files_load(scene->files, shader->code.file, VRS_LIMIT_SHADER_BYTES, size, error);
    void *words = malloc(*size = shader->code.size);
    if (!words)
        vrs_fail_memory(error);
    return words ? memcpy(words, shader->code.bytes, *size) : NULL;
}

uint32_t *vrs_scene_read_shader(const VrsScene *scene, const VrsObject *object, size_t *word_count, VrsError *error) {
    const VrsSceneShader *shader = object->shader;
    size_t size = 0;
    VrsSpirvWords module = {load(scene, shader, &size, error)};
    module.count = size / sizeof *module.words;
    const bool is_read = module.words && (vrs_ungroup_built_ins(&module) || vrs_fail_memory(error));
    *word_count = module.count;
    size = module.count * sizeof *module.words + size % sizeof *module.words;
    if (is_read &&
        validate(module.words, size, shader->code.file ? shader->code.file : "as changed to report its rate", error))
        return module.words;
    free(module.words);
    vrs_blame(error, shader->code.place);
    return NULL;
}
