/* When programs get machine code, and what they do without. tests/evaluator/ judges what the code computes. */
#include "base/util.h"
#include "harness.h"
#include "shader/jit/jit.h"
#include "shader/run/program.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

enum { HOT_RUNS = 4000, THREADS = 4 };

static const char SUM[] = "#version 450\nlayout(location = 0) flat in int x; layout(location = 0) out int y;"
                          "void main() { y = 0; for (int n = 0; n <= x % 4; n++) y += 3 * x; }";

static TestShader *interpreted_shader(const char *source, VrsIsa isa) {
    TestSpirv spirv = test_compile_glsl(VK_SHADER_STAGE_FRAGMENT_BIT, source, false);
    VrsProgramInfo info = test_program_info(VK_SHADER_STAGE_FRAGMENT_BIT, spirv, isa);
    TestShader *shader = test_shader_from_info(&info);
    free(spirv.words);
    return shader;
}

static bool has_code(const TestShader *shader) {
    return shader->program->tier->code;
}

/* Returns the shader if each run is right. The threads share only its program. */
static void *run_sums(void *shared) {
    const TestShader *shader = shared;
    const VrsInterface *interface = shader->interface;
    VrsBatch batch = {aligned_alloc(sizeof(VrsRow), interface->row_count * sizeof(VrsRow)), shader->uniforms,
                      UINT64_MAX};
    bool right = batch.rows;
    for (uint32_t run = 0; right && run < HOT_RUNS; run++) {
        for (uint32_t lane = 0; lane < VRS_LANES; lane++)
            batch.rows[interface->inputs[0].row].u[lane] = run + lane;
        right = vrs_program_run(shader->program, &batch);
        for (uint32_t lane = 0, x = run; lane < VRS_LANES; lane++, x++)
            right &= batch.rows[interface->outputs[0].row].u[lane] == (x % 4 + 1) * 3 * x;
    }
    free(batch.rows);
    return right ? shared : NULL;
}

static const struct {
    const char *setting;
    bool at_first, when_hot;
} modes[] = {{"", false, true}, {"hot", false, true}, {"never", false, false}, {"always", true, true}};

START_TEST(code_comes_when_the_variable_says_while_threads_run_the_program) {
    setenv("VRSREF_JIT", modes[_i].setting, true);
    const bool possible = vrs_jit_supports(vrs_isa_best());
    TestShader *shader = interpreted_shader(SUM, vrs_isa_best());
    ck_assert(test_run(shader, UINT64_MAX));
    ck_assert(has_code(shader) == (possible && modes[_i].at_first));
    pthread_t threads[THREADS];
    for (uint32_t n = 0; n < THREADS; n++)
        ck_assert_int_eq(pthread_create(&threads[n], NULL, run_sums, shader), 0);
    for (uint32_t n = 0; n < THREADS; n++) {
        void *right;
        ck_assert(pthread_join(threads[n], &right) == 0 && right);
    }
    ck_assert(has_code(shader) == (possible && modes[_i].when_hot));
    test_shader_free(shader);
}
END_TEST

#if defined(__x86_64__)

/* From now on, this process gets no memory that has all of `protection`. */
static void refuse_memory(uint32_t protection) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mmap, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_mprotect, 0, 4),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
        BPF_STMT(BPF_ALU | BPF_AND | BPF_K, protection),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, protection, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ck_assert_int_eq(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){VRS_COUNT(rules), rules}), 0);
    ck_assert_ptr_eq(mmap(NULL, 1, (int)protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), MAP_FAILED);
}

START_TEST(code_is_never_writable_and_the_interpreter_runs_where_it_is_refused) {
    unsetenv("VRSREF_JIT");
    TestShader *shader = interpreted_shader(SUM, vrs_isa_best());
    refuse_memory(_i ? PROT_EXEC : PROT_EXEC | PROT_WRITE);
    ck_assert(test_run(shader, UINT64_MAX) && run_sums(shader));
    ck_assert(has_code(shader) == (!_i && vrs_jit_supports(vrs_isa_best())));
    test_shader_free(shader);
}
END_TEST

#endif

START_TEST(the_budget_ends_a_loop_in_the_same_turn) {
    unsetenv("VRSREF_JIT");
    uint32_t turns[2] = {0};
    TestShader *shader = interpreted_shader("#version 450\nlayout(binding = 0) buffer B { uint turns; };"
                                            "void main() { while (gl_FragCoord.x != 0.125) atomicAdd(turns, 1); }",
                                            vrs_isa_best());
    shader->program->loop_budget = 1000;
    for (uint32_t n = 0; n < VRS_COUNT(turns); n++) {
        ck_assert(has_code(shader) == (n && vrs_jit_supports(vrs_isa_best())));
        test_set_buffer(shader, 0, &turns[n], sizeof *turns);
        ck_assert(!test_run(shader, 1));
        vrs_jit_generate(shader->program);
    }
    ck_assert(turns[0] > 1 && turns[1] == turns[0]);
    test_shader_free(shader);
}
END_TEST

void add_machine_code_tests(TCase *tests) {
    tcase_add_loop_test(tests, code_comes_when_the_variable_says_while_threads_run_the_program, 0, VRS_COUNT(modes));
#if defined(__x86_64__)
    tcase_add_loop_test(tests, code_is_never_writable_and_the_interpreter_runs_where_it_is_refused, 0, 2);
#endif
    tcase_add_test(tests, the_budget_ends_a_loop_in_the_same_turn);
}
