/* check_bounds [--programs COUNT] [--first SEED] [--devices COUNT] [--with[out] FREEDOM]... [--stop]
 *
 * Checks on random programs that bounds contain what legal devices give. For each program that escapes, it prints the
 * freedoms that this needs and one invocation's steps; with --stop, it ends at the first. precision.h lists the
 * freedoms. */
#include "base/util.h"
#include "contain.h"
#include "random_program.h"
#include "support/test.h"

#include <getopt.h>
#include <stdlib.h>

enum { OPTIMISED_EVERY = 7, WILD_EVERY = 10, PROGRAMS_OF_A_SAMPLE = 250 };

#define FREEDOM_NAME(name, text) text,
static const char *const freedom_names[] = {FREEDOMS(FREEDOM_NAME)};

static struct {
    uint64_t programs, first, devices;
    uint32_t freedoms;
    bool stops;
} wanted = {.programs = PROGRAMS_OF_A_SAMPLE, .devices = LEANS, .freedoms = COVERED_FREEDOMS};

typedef struct Findings {
    Census tame, wild;
    uint64_t programs, escapes;
    uint32_t idle;
} Findings;

/* Of the wild programs, those for compute shaders are passed over. */
static char *make_program(uint64_t seed, VkShaderStageFlagBits *stage) {
    if (seed % WILD_EVERY)
        return random_tame_program(seed, stage);
    for (;; seed++) {
        char *source = random_program(seed, stage);
        if (*stage != VK_SHADER_STAGE_COMPUTE_BIT)
            return source;
        free(source);
    }
}

static void print_escape(const Containment *escape, const char *source) {
    printf("== --programs 1 --first %lu escapes with:", escape->seed);
    for (Freedom freedom = 0; freedom < FREEDOM_COUNT; freedom++)
        if (escape->needed >> freedom & 1)
            printf(" %s", freedom_names[freedom]);
    printf("\n%s%s\n", strstr(source, "void main"), escape->account);
    fflush(stdout);
}

static void check_programs(Findings *findings, double excess, bool stops) {
    for (uint64_t seed = wanted.first; seed < wanted.first + wanted.programs && !(stops && findings->escapes); seed++) {
        VkShaderStageFlagBits stage;
        char *source = make_program(seed, &stage);
        if (wanted.programs == 1) {
            fputs(source, stdout);
            fflush(stdout);
        }
        TestSpirv spirv = test_compile_glsl(stage, source, seed % OPTIMISED_EVERY == 0);
        Containment containment = {seed,
                                   wanted.freedoms,
                                   wanted.devices,
                                   excess,
                                   seed % WILD_EVERY ? &findings->tame : &findings->wild,
                                   findings->idle};
        const bool escapes = !check_containment(spirv, &containment);
        if (escapes && excess == 1)
            print_escape(&containment, source);
        findings->escapes += escapes;
        findings->idle = containment.idle;
        findings->programs++;
        free(containment.account);
        free(spirv.words);
        free(source);
    }
}

static double percent(uint64_t part, uint64_t whole) {
    return 100.0 * (double)part / (double)VRS_MAX(whole, 1);
}

static void print_census(const char *what, const Census *census) {
    printf(
        "%s: %lu bounds, %.1f%% finite, %.1f%% narrow; %lu results held to them; results fill half of %.1f%% of the %lu "
        "that are inexact; %lu discards, %lu unsure\n",
        what, census->bounds, percent(census->finite, census->bounds), percent(census->narrow, census->bounds),
        census->results, percent(census->filled, census->inexact), census->inexact, census->discards,
        census->unsure_discards);
}

/* Bounds that said nothing would contain everything, so most must be narrow. And each freedom must be seen to act. */
START_TEST(bounds_contain_legal_results) {
    Findings findings = {.idle = wanted.freedoms};
    check_programs(&findings, 1, wanted.stops);
    print_census("tame", &findings.tame);
    print_census("wild", &findings.wild);
    printf("%lu of %lu programs escape\n", findings.escapes, findings.programs);
    fflush(stdout);
    ck_assert_uint_eq(findings.escapes, 0);
    if (wanted.programs < PROGRAMS_OF_A_SAMPLE)
        return;
    ck_assert_uint_gt(2 * findings.tame.narrow, findings.tame.bounds);
    ck_assert_msg(!findings.idle, "the freedom %s changed no result", freedom_names[__builtin_ctz(findings.idle)]);
}

START_TEST(twice_the_allowed_error_escapes) {
    Findings findings = {0};
    check_programs(&findings, 2, true);
    ck_assert_uint_gt(findings.escapes, 0);
}

static bool set_freedom(const char *name, bool is_given) {
    for (Freedom freedom = 0; freedom < FREEDOM_COUNT; freedom++) {
        if (strcmp(name, freedom_names[freedom]) == 0) {
            wanted.freedoms = (wanted.freedoms & ~(1u << freedom)) | (uint32_t)is_given << freedom;
            return true;
        }
    }
    return false;
}

static bool read_count(uint64_t *count) {
    char *end;
    *count = strtoull(optarg, &end, 10);
    return !*end && end != optarg;
}

static bool read_option(int option) {
    switch (option) {
    case 'p': return read_count(&wanted.programs);
    case 'f': return read_count(&wanted.first);
    case 'd': return read_count(&wanted.devices);
    case '+':
    case '-': return set_freedom(optarg, option == '+');
    case 's': return wanted.stops = true;
    default: return false;
    }
}

static bool read_options(int argc, char **argv) {
    static const struct option options[] = {{"programs", required_argument, NULL, 'p'},
                                            {"first", required_argument, NULL, 'f'},
                                            {"devices", required_argument, NULL, 'd'},
                                            {"with", required_argument, NULL, '+'},
                                            {"without", required_argument, NULL, '-'},
                                            {"stop", no_argument, NULL, 's'},
                                            {0}};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        if (!read_option(option))
            return false;
    return optind == argc && wanted.programs && wanted.devices;
}

int main(int argc, char **argv) {
    if (!read_options(argc, argv)) {
        fputs(
            "usage: check_bounds [--programs COUNT] [--first SEED] [--devices COUNT] [--with[out] FREEDOM]... [--stop]\n",
            stderr);
        return 2;
    }
    Suite *suite = suite_create("check_bounds");
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, 0);
    tcase_add_test(tests, bounds_contain_legal_results);
    if (wanted.programs >= PROGRAMS_OF_A_SAMPLE && wanted.freedoms >> FREE_ERRORS & 1)
        tcase_add_test(tests, twice_the_allowed_error_escapes);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
