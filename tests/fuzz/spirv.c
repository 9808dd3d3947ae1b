/* Compiles any bytes as SPIR-V, for the stage of their first entry point: to a program, to a bounds program and for
 * the debugger. Runs each program that results, interpreted and as machine code. The header's word for the generator,
 * which the compiler ignores, chooses the instruction set, the kind of bounds and the specialization constants. */
#include "base/stages.h"
#include "base/util.h"
#include "image/texture.h"
#include "mutate.h"
#include "shader/compile.h"
#include "shader/inspect/recording.h"
#include "shader/jit/jit.h"
#include "shader/run/program.h"
#include "shader/spirv/module.h"

#include <stdlib.h>

enum { SETS = 4, BINDINGS = 32, CONSTANTS = 8, BUFFER_WORDS = 64, IMAGE_SIZE = 4 };
enum { SHORT_BUDGET = 2000, MOST_ROWS = 1 << 14, MOST_EMITTED_WORDS = 1 << 20 };

/* Descriptor n has a buffer, a sampler and an image of kind n, whatever the shader takes it for. */
static const struct {
    VkImageViewType type;
    VkFormat format;
    uint32_t levels, layers;
    VkSampleCountFlagBits samples;
} kinds[] = {
    {VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R8G8B8A8_UNORM, 3, 1, 1},
    {VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_FORMAT_R16G16B16A16_SFLOAT, 2, 3, 1},
    {VK_IMAGE_VIEW_TYPE_CUBE, VK_FORMAT_D32_SFLOAT, 2, VRS_CUBE_FACES, 1},
    {VK_IMAGE_VIEW_TYPE_3D, VK_FORMAT_R8G8B8A8_SRGB, 2, 1, 1},
    {VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R32_UINT, 1, 1, 1},
    {VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_R8G8B8A8_UNORM, 1, 1, 4},
    {VK_IMAGE_VIEW_TYPE_2D, VK_FORMAT_BC7_UNORM_BLOCK, 3, 1, 1},
};
enum { KINDS = VRS_COUNT(kinds) };

static VrsImage images[KINDS];
static VrsTexture textures[KINDS];
static VrsSampler samplers[KINDS];
static uint32_t buffer[BUFFER_WORDS];
static VrsDescriptor descriptors[KINDS + 1]; /* the last was never written */
static VrsLayoutBinding layout[SETS * BINDINGS];

static void make_descriptor(uint32_t n) {
    const bool is_volume = kinds[n].type == VK_IMAGE_VIEW_TYPE_3D;
    const VkImageCreateInfo image = {.imageType = is_volume ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
                                     .format = kinds[n].format,
                                     .extent = {IMAGE_SIZE, IMAGE_SIZE, is_volume ? IMAGE_SIZE : 1},
                                     .mipLevels = kinds[n].levels,
                                     .arrayLayers = kinds[n].layers,
                                     .samples = kinds[n].samples};
    if (!vrs_image_init(&images[n], &image) || !(images[n].data = malloc(images[n].size)))
        abort();
    const VkImageAspectFlags aspect =
        image.format == VK_FORMAT_D32_SFLOAT ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageViewCreateInfo view = {.viewType = kinds[n].type,
                                        .format = image.format,
                                        .subresourceRange = {aspect, 0, image.mipLevels, 0, image.arrayLayers}};
    vrs_texture_from_image(&textures[n], &images[n], &view);
    vrs_sampler_init(&samplers[n], &(VkSamplerCreateInfo){.magFilter = n < 4,
                                                          .minFilter = n < 4,
                                                          .mipmapMode = n % 2,
                                                          .addressModeU = n % 5,
                                                          .anisotropyEnable = n == 1,
                                                          .maxAnisotropy = 4,
                                                          .compareEnable = aspect == VK_IMAGE_ASPECT_DEPTH_BIT,
                                                          .maxLod = VK_LOD_CLAMP_NONE});
    descriptors[n] = (VrsDescriptor){(uint8_t *)buffer + n % 2, n % 2 ? 7 : sizeof buffer, &textures[n], &samplers[n]};
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    for (uint32_t n = 0; n < KINDS; n++)
        make_descriptor(n);
    for (uint32_t n = 0; n < VRS_COUNT(layout); n++)
        layout[n] = (VrsLayoutBinding){n / BINDINGS, n % BINDINGS, .first = n % VRS_COUNT(descriptors), .count = 2};
    return 0;
}

/* ---- Running. Each piece of memory has exactly the size that the interface asks for. ---- */

static void *fill(void *memory, size_t bytes) {
    uint32_t *words = memory;
    for (uint32_t n = 0; n < bytes / sizeof *words; n++)
        words[n] = n % 3 ? n % VRS_LANES : n * 0x9e3779b9u;
    return memory;
}

static void interpolate(VrsBatch *batch, const VrsVariable *input, VrsSampling where, const VrsRow *const arguments[2],
                        VrsRow *result) {
    fill_row(result, input->slot + (arguments[0] ? arguments[0]->u[0] : 0));
}

static void run_batch(const VrsProgram *program, VrsBatch *batch) {
    const VrsInterface *interface = &program->interface;
    const VrsWorkgroups workgroups = {{1}, {VRS_LANES + 1, 1, 1}, interface->workgroups_per_run};
    if (interface->stage == VK_SHADER_STAGE_COMPUTE_BIT)
        vrs_program_run_workgroup(program, batch->uniforms, batch->rows, workgroups.id, workgroups.span,
                                  workgroups.count);
    else if (interface->workgroup_invocations)
        vrs_program_run_mesh_stage(program, batch, &workgroups);
    else
        vrs_program_run(program, batch);
}

static void run(const VrsProgram *program, size_t emitted_words, size_t record_parts) {
    const VrsInterface *interface = &program->interface;
    for (uint32_t n = 0; n < KINDS; n++)
        fill(images[n].data, images[n].size);
    const VrsAddressRange range = {0, sizeof buffer, fill(buffer, sizeof buffer)};
    const VrsBindings bindings = {{{{descriptors}, VRS_COUNT(descriptors)}}, &range, 1};
    void *uniforms = malloc(interface->uniform_bytes);
    VrsBatch batch = {aligned_alloc(_Alignof(VrsRow), interface->row_count * sizeof(VrsRow)),
                      uniforms,
                      UINT64_MAX,
                      1,
                      .emitted = malloc(emitted_words * sizeof(uint32_t)),
                      .interpolate = interpolate};
    for (VrsDirection direction = VRS_INPUTS; direction <= VRS_OUTPUTS; direction++) {
        const size_t bytes = interface->records[direction].words * record_parts * sizeof(uint32_t);
        batch.records[direction].data = fill(malloc(bytes), bytes);
        batch.records[direction].bytes = bytes;
    }
    vrs_program_bind(program, &bindings, batch.rows, uniforms);
    fill(batch.rows, interface->row_count * sizeof(VrsRow));
    run_batch(program, &batch);
    free(batch.rows);
    free(uniforms);
    free(batch.emitted);
    free(batch.records[VRS_INPUTS].data);
    free(batch.records[VRS_OUTPUTS].data);
}

static bool compile_and_run(const VrsProgramInfo *info) {
    VrsError error = {0};
    VrsProgram *program = vrs_program_create(info, &error);
    if (!program) {
        if (!error.message[0])
            abort();
        return false;
    }
    const VrsInterface *interface = &program->interface;
    const size_t vertices = interface->stage == VK_SHADER_STAGE_GEOMETRY_BIT ? interface->geometry.max_vertices : 0;
    const size_t emitted_words = VRS_LANES * vertices * (interface->output_count + 1);
    const size_t record_parts = info->bounds == VRS_BOUNDS_NONE ? 1 : VRS_RECORD_PARTS;
    program->loop_budget = SHORT_BUDGET;
    if (interface->row_count <= MOST_ROWS && emitted_words <= MOST_EMITTED_WORDS) {
        run(program, emitted_words, record_parts);
        if (vrs_jit_generate(program))
            run(program, emitted_words, record_parts);
    }
    vrs_program_destroy(program);
    return true;
}

/* ---- The fuzzer ---- */

static VkShaderStageFlagBits find_stage(const uint32_t *words, size_t count) {
    size_t at = HEADER_WORDS;
    while (at + 1 < count && opcode_of(words + at) != SpvOpEntryPoint)
        at += VRS_MAX(length_of(words + at), 1);
    for (VkShaderStageFlagBits stage = 1; at + 1 < count && stage <= VK_SHADER_STAGE_MESH_BIT_EXT; stage <<= 1)
        if (vrs_stage_names(stage).model == words[at + 1])
            return stage;
    return VK_SHADER_STAGE_VERTEX_BIT;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint32_t *words = (const uint32_t *)data, choices = size >= HEADER_WORDS * sizeof *words ? words[2] : 0;
    uint32_t values[CONSTANTS];
    VkSpecializationMapEntry entries[CONSTANTS];
    for (uint32_t n = 0; n < CONSTANTS; n++) {
        values[n] = choices >> 4 * n;
        entries[n] = (VkSpecializationMapEntry){n, n * sizeof *values, sizeof *values};
    }
    const VkSpecializationInfo specialization = {CONSTANTS, entries, sizeof values, values};
    VrsProgramInfo info = {words,
                           size,
                           find_stage(words, size / sizeof *words),
                           "main",
                           choices % 4 ? NULL : &specialization,
                           layout,
                           VRS_COUNT(layout),
                           choices % 7 ? vrs_isa_best() : VRS_ISA_SCALAR};
    vrs_program_looks_supported(&info);
    if (!compile_and_run(&info) || info.stage == VK_SHADER_STAGE_COMPUTE_BIT)
        return 0;
    if (info.stage == VK_SHADER_STAGE_FRAGMENT_BIT)
        vrs_recording_destroy(vrs_recording_create(&info, &(VrsError){0}));
    info.bounds = choices % 3 ? VRS_BOUNDS : VRS_BOUNDS_WITH_WIDENERS;
    compile_and_run(&info);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    return mutate_spirv(data, size, capacity, &seed);
}
