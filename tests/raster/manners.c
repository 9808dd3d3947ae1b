/* A random pass gives the same bytes however it is run. */
#include "random_pass.h"
#include "support/test.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { SETS = 8, PASSES_PER_SET = 50 };

/* Fewer are asked for where they are slow: under an emulator, or the race check. */
static uint64_t passes_per_set(void) {
    const char *given = getenv("TEST_PASSES");
    return given ? strtoull(given, NULL, 10) : PASSES_PER_SET;
}

static void expect_digest(uint64_t seed, Manner manner, uint64_t digest, const char *how) {
    if (render_random_pass(seed, manner) != digest)
        ck_abort_msg("pass %" PRIu64 " changes with %s", seed, how);
}

START_TEST(a_pass_gives_the_same_bytes_in_every_manner) {
    const VrsIsa best = vrs_isa_best();
    uint64_t all = 0;
    const uint64_t first = (uint64_t)_i * PASSES_PER_SET;
    for (uint64_t seed = first; seed < first + passes_per_set(); seed++) {
        const uint64_t digest = render_random_pass(seed, (Manner){VRS_ISA_SCALAR});
        for (VrsIsa isa = VRS_ISA_SCALAR + 1; isa < VRS_ISA_COUNT; isa++)
            if (vrs_isa_available(isa))
                expect_digest(seed, (Manner){isa}, digest, vrs_isa_name(isa));
        expect_digest(seed, (Manner){best, .queried = seed % 3, .with_statistics = seed % 3 != 1}, digest,
                      "the ordered path");
        expect_digest(seed, (Manner){best, .threads = 2 + seed % 3, .flushed = seed % 5 < 2}, digest,
                      "threads and flushes");
        all ^= digest;
    }
    /* tools/test-neon.sh compares these between processors. */
    if (getenv("TEST_DIGESTS"))
        printf("digest %d: %016" PRIx64 "\n", _i, all);
    fflush(stdout);
}

/* Under a query, each primitive's part of a cell is a batch by itself. */
START_TEST(sharing_a_batch_changes_no_subgroup) {
    for (uint64_t seed = 0; seed < passes_per_set(); seed++) {
        const Manner shared = {vrs_isa_best(), .fragment = FRAGMENT_SUBGROUPS};
        Manner alone = shared;
        alone.queried = true;
        expect_digest(seed, shared, render_random_pass(seed, alone), "shared batches");
    }
}

void vrs_add_tests(TCase *tests) {
    tcase_add_unchecked_fixture(tests, compile_shaders, NULL);
    tcase_add_test(tests, sharing_a_batch_changes_no_subgroup);
    tcase_add_loop_test(tests, a_pass_gives_the_same_bytes_in_every_manner, 0, SETS);
}
