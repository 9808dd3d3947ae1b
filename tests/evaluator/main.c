/* compare_shaders [--programs COUNT] [--first SEED] [--rounds COUNT] [FILE.spv...]
 *
 * Compares the vector back end with the plain evaluator on random programs and on the given modules, which must be
 * valid. Each is run on `--rounds` sets of data. It fails unless each has a round that ends, and all those are equal.
 */
#include "base/util.h"
#include "compare.h"
#include "random_program.h"
#include "support/test.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { OPTIMISED_EVERY = 4, TRIES_PER_ROUND = 8 };

static struct {
    uint64_t programs, first, rounds;
    char **files;
    int file_count;
} wanted = {.rounds = 2};

typedef struct Tally {
    uint64_t vertex, geometry, fragment, compute, failed;
    uint64_t rounds, dropped_rounds, instructions, evaluated;
} Tally;

/* A round is dropped if its data makes a loop too long, or its constants make the module invalid. */
static bool compare_module(const char *name, TestSpirv spirv, uint64_t seed, Tally *tally) {
    const size_t words = spirv.bytes / sizeof *spirv.words;
    Round round = {.words = calloc(words, 1)};
    ck_assert_ptr_nonnull(round.words);
    Outcome outcome = OUTCOME_EQUAL;
    uint64_t ended = 0;
    for (uint64_t n = 0; ended < wanted.rounds && n < wanted.rounds * TRIES_PER_ROUND && outcome != OUTCOME_DIFFERENT;
         n++) {
        round.seed = test_random(&seed);
        round.specializes = n % 4;
        round.has_extremes = n % 4 == 1;
        outcome = compare_round(spirv, &round);
        ended += outcome == OUTCOME_EQUAL;
        tally->dropped_rounds += outcome == OUTCOME_REFUSED || outcome == OUTCOME_TOO_LONG;
    }
    for (size_t n = 0; n < words; n++) {
        tally->instructions += !!(round.words[n] & WORD_TRANSLATED);
        tally->evaluated += !!(round.words[n] & WORD_EVALUATED);
    }
    free(round.words);
    tally->rounds += ended;
    tally->vertex += round.stage == VK_SHADER_STAGE_VERTEX_BIT;
    tally->geometry += round.stage == VK_SHADER_STAGE_GEOMETRY_BIT;
    tally->fragment += round.stage == VK_SHADER_STAGE_FRAGMENT_BIT;
    tally->compute += round.stage == VK_SHADER_STAGE_COMPUTE_BIT;
    if (ended && outcome != OUTCOME_DIFFERENT)
        return true;
    printf("%s: %s\n", name, round.why.message);
    tally->failed++;
    return false;
}

static void report(const char *what, const Tally *tally) {
    printf("%s: %lu vertex, %lu geometry, %lu fragment and %lu compute; %lu failed; %lu rounds equal, %lu dropped; "
           "%lu of %lu instructions evaluated\n",
           what, tally->vertex, tally->geometry, tally->fragment, tally->compute, tally->failed, tally->rounds,
           tally->dropped_rounds, tally->evaluated, tally->instructions);
    fflush(stdout);
    ck_assert_uint_eq(tally->failed, 0);
    ck_assert_uint_gt(tally->evaluated, 0);
}

/* A single program is printed too, to look into a failure. */
START_TEST(random_programs_agree) {
    Tally tally = {0};
    for (uint64_t seed = wanted.first; seed < wanted.first + wanted.programs; seed++) {
        VkShaderStageFlagBits stage;
        char name[64], *source = random_program(seed, &stage);
        if (wanted.programs == 1) {
            fputs(source, stdout);
            fflush(stdout);
        }
        snprintf(name, sizeof name, "--programs 1 --first %lu", seed);
        TestSpirv spirv = test_compile_glsl(stage, source, seed % OPTIMISED_EVERY == 0);
        compare_module(name, spirv, seed, &tally);
        free(spirv.words);
        free(source);
    }
    report("random programs", &tally);
}

static TestSpirv read_module(const char *path) {
    FILE *file = fopen(path, "rb");
    struct stat status;
    ck_assert_msg(file && fstat(fileno(file), &status) == 0, "%s: %m", path);
    TestSpirv spirv = {malloc(status.st_size + 1), status.st_size};
    ck_assert_msg(spirv.words && fread(spirv.words, 1, spirv.bytes, file) == spirv.bytes && spirv.bytes > 20 &&
                      spirv.words[0] == 0x07230203,
                  "%s: is not SPIR-V", path);
    fclose(file);
    return spirv;
}

START_TEST(modules_agree) {
    Tally tally = {0};
    for (int n = 0; n < wanted.file_count; n++) {
        TestSpirv spirv = read_module(wanted.files[n]);
        compare_module(wanted.files[n], spirv, wanted.first + spirv.bytes, &tally);
        free(spirv.words);
    }
    report("modules", &tally);
}

static bool read_options(int argc, char **argv) {
    static const struct option options[] = {
        {"programs", required_argument}, {"first", required_argument}, {"rounds", required_argument}, {0}};
    uint64_t *const values[] = {&wanted.programs, &wanted.first, &wanted.rounds};
    for (int result, index; (result = getopt_long(argc, argv, "", options, &index)) != -1;) {
        char *end;
        if (result != 0)
            return false;
        *values[index] = strtoull(optarg, &end, 10);
        if (*end || end == optarg)
            return false;
    }
    wanted.files = argv + optind;
    wanted.file_count = argc - optind;
    return wanted.rounds && (wanted.programs || wanted.file_count);
}

int main(int argc, char **argv) {
    if (!read_options(argc, argv)) {
        fputs("usage: compare_shaders [--programs COUNT] [--first SEED] [--rounds COUNT] [FILE.spv...]\n", stderr);
        return 2;
    }
    Suite *suite = suite_create("compare_shaders");
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, 0);
    if (wanted.programs)
        tcase_add_test(tests, random_programs_agree);
    if (wanted.file_count)
        tcase_add_test(tests, modules_agree);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
