/* The memory of generated code. It is written first and made executable afterwards, and holds no data of the shader. */
#include "shader/jit/x86/code.h"

#include "shader/jit/x86/generate.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef struct Code {
    MachineCode base;
    uint8_t *text;
    size_t text_bytes;
    void *pool;
    uint32_t offsets[]; /* in the text, by instruction */
} Code;

static void run(const MachineCode *base, VrsMachine *machine, uint32_t first) {
    const Code *code = (const Code *)base;
    ((Entry *)(void *)code->text)(machine, code->text + code->offsets[first], code->pool);
}

static bool map_text(Code *code, const Assembler *a) {
    void *text = mmap(NULL, a->size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (text == MAP_FAILED)
        return false;
    code->text = memcpy(text, a->bytes, a->size);
    code->text_bytes = a->size;
    return mprotect(text, a->size, PROT_READ | PROT_EXEC) == 0;
}

const MachineCode *vrs_x86_create(const VrsProgram *program) {
    Code *code = calloc(1, sizeof *code + program->instruction_count * sizeof *code->offsets);
    if (!code)
        return NULL;
    code->base.run = run;
    code->pool = vrs_x86_make_pool(program);
    Assembler a = {0};
    const bool made = code->pool && vrs_x86_generate(&a, program, code->offsets) && map_text(code, &a);
    free(a.bytes);
    if (made)
        return &code->base;
    vrs_x86_destroy(&code->base);
    return NULL;
}

void vrs_x86_destroy(const MachineCode *base) {
    Code *code = (Code *)base;
    if (!code)
        return;
    if (code->text)
        munmap(code->text, code->text_bytes);
    free(code->pool);
    free(code);
}
