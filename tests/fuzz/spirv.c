/* Compiles any bytes as SPIR-V for each stage, and runs what is accepted, interpreted and as machine code.
 * Seed it with .spv files. */
#include "base/util.h"
#include "shader/jit/jit.h"
#include "shader/run/program.h"

#include <stdlib.h>
#include <string.h>

enum { BINDINGS = 4, BUFFER_WORDS = 64, SHORT_BUDGET = 2000, MOST_ROWS = 4096 };

static void interpolate(VrsBatch *batch, const VrsVariable *input, VrsSampling where, const VrsRow *const arguments[2],
                        VrsRow *result) {
    fill_row(result, input->slot + (arguments[0] ? arguments[0]->u[0] : 0));
}

static void run(const VrsProgram *program, VrsRow *rows, void *uniforms, uint32_t *emitted) {
    uint32_t words[BUFFER_WORDS];
    for (uint32_t n = 0; n < BUFFER_WORDS; n++)
        words[n] = n * n * n;
    const VrsDescriptor descriptors[] = {{(uint8_t *)words, sizeof words}, {(uint8_t *)words + 1, 7}, {0}};
    const VrsAddressRange range = {0, sizeof words, (uint8_t *)words};
    const VrsBindings bindings = {{{{descriptors}, VRS_COUNT(descriptors)}}, &range, 1};
    vrs_program_bind(program, &bindings, rows, uniforms);
    for (uint32_t n = 0; n < program->interface.row_count * VRS_LANES; n++)
        rows[n / VRS_LANES].u[n % VRS_LANES] = n % 3 ? n % VRS_LANES : n * 0x9e3779b9u;
    if (program->interface.stage == VK_SHADER_STAGE_COMPUTE_BIT)
        vrs_program_run_workgroup(program, uniforms, rows, (uint32_t[]){1, 0, 0}, 1, (uint32_t[]){2, 1, 1});
    else
        vrs_program_run(program,
                        &(VrsBatch){rows, uniforms, UINT64_MAX, 1, .emitted = emitted, .interpolate = interpolate});
}

/* Each piece of memory has exactly the size that the interface asks for. */
static void run_in_exact_memory(VrsProgram *program) {
    const VrsInterface *interface = &program->interface;
    program->loop_budget = SHORT_BUDGET;
    VrsRow *rows = aligned_alloc(_Alignof(VrsRow), interface->row_count * sizeof *rows);
    void *uniforms = malloc(interface->uniform_bytes);
    size_t vertices = interface->stage == VK_SHADER_STAGE_GEOMETRY_BIT ? interface->geometry.max_vertices : 0;
    uint32_t *emitted = calloc(1 + VRS_LANES * vertices * (interface->output_count + 1), sizeof *emitted);
    if (rows && uniforms && emitted)
        run(program, rows, uniforms, emitted);
    free(rows);
    free(uniforms);
    free(emitted);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const VkShaderStageFlagBits stages[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_GEOMETRY_BIT,
                                                   VK_SHADER_STAGE_FRAGMENT_BIT, VK_SHADER_STAGE_COMPUTE_BIT};
    VrsLayoutBinding layout[BINDINGS];
    for (uint32_t n = 0; n < BINDINGS; n++)
        layout[n] = (VrsLayoutBinding){.binding = n, .first = n / 2, .count = 2};
    for (size_t n = 0; n < VRS_COUNT(stages); n++) {
        VrsProgramInfo info = {(const uint32_t *)data, size, stages[n], "main", NULL, layout, BINDINGS, vrs_isa_best()};
        VrsError error;
        VrsProgram *program = vrs_program_create(&info, &error);
        if (program && program->interface.row_count <= MOST_ROWS) {
            run_in_exact_memory(program);
            if (vrs_jit_generate(program))
                run_in_exact_memory(program);
        }
        vrs_program_destroy(program);
    }
    return 0;
}

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

/* Mostly puts one word in the place of another, as a change of length would garble all that follows. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
    uint32_t *words = (uint32_t *)data, count = size / sizeof *words;
    if (!count || seed % 8 == 0)
        return LLVMFuzzerMutate(data, size, max_size);
    uint32_t *word = &words[rand_r(&seed) % count], other = words[rand_r(&seed) % count];
    if (*word >> 16 && other >> 16)
        *word =
            (*word & ~(uint32_t)UINT16_MAX) | (uint16_t)(rand_r(&seed) % 2 ? other : *word + rand_r(&seed) % 33 - 16);
    else
        *word = rand_r(&seed) % 2 ? other : *word + rand_r(&seed) % 9 - 4;
    return size;
}
