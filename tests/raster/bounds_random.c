/* The reference is one legal device, so whatever it draws lies inside its bounds. Those are the same in every manner.
 */
#include "bounded.h"
#include "random_pass.h"
#include "suites.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { SETS = 4, PASSES_PER_SET = 40 };

static void expect_samples_inside(uint64_t seed, const Canvas *plain, const Canvas *bounded, uint32_t index) {
    const VrsSurface *drawn = bounded_surface(plain, index);
    const VkRect2D area = plain->pass.area;
    char what[64];
    snprintf(what, sizeof what, "attachment %u of pass %" PRIu64, index, seed);
    ck_assert_uint_eq(bounded->bounds->of[index].given,
                      area.extent.width * area.extent.height * drawn->samples * drawn->layers);
    EACH_SPOT (plain, at) {
        if (at.sample >= drawn->samples || at.x - area.offset.x >= area.extent.width ||
            at.y - area.offset.y >= area.extent.height)
            continue;
        const uint8_t *texel = vrs_surface_texel(drawn, at.x, at.y, at.layer, at.sample);
        const size_t offset = (size_t)(texel - drawn->data);
        if (!memcmp(texel, bounded->bounds->of[index].low.data + offset, drawn->texel_bytes) &&
            !memcmp(texel, bounded->bounds->of[index].high.data + offset, drawn->texel_bytes))
            continue;
        for (int n = 0; n < 4; n++)
            if (vrs_format(drawn->format)->layout.fields[n].coding != VRS_CODING_ABSENT)
                expect_inside(at, what, value_at(drawn, at, n), bounds_at(bounded, index, at, n));
    }
}

static void expect_same_bounds(uint64_t seed, const Canvas *a, const Canvas *b, uint32_t index) {
    const VrsSurface *ends[] = {&a->bounds->of[index].low, &a->bounds->of[index].high, &b->bounds->of[index].low,
                                &b->bounds->of[index].high};
    for (int n = 0; n < 2; n++)
        if (memcmp(ends[n]->data, ends[n + 2]->data, ends[n]->layers * ends[n]->layer_pitch) != 0)
            ck_abort_msg("the bounds of attachment %u of pass %" PRIu64 " change with the manner", index, seed);
}

static void check_pass(uint64_t seed) {
    const VrsIsa best = vrs_isa_best();
    const VrsIsa other = vrs_isa_available(seed % VRS_ISA_COUNT) ? seed % VRS_ISA_COUNT : VRS_ISA_SCALAR;
    Canvas *plain = draw_random_pass(seed, (Manner){best});
    Canvas *bounded = draw_random_pass(seed, (Manner){best, .with_bounds = true});
    Canvas *again = draw_random_pass(seed, (Manner){other, 1 + seed % 3, .flushed = seed % 5 < 2, .with_bounds = true});
    for (uint32_t index = 0; index < BOUNDED_COUNT; index++)
        if (bounded_surface(plain, index)->data) {
            expect_samples_inside(seed, plain, bounded, index);
            expect_same_bounds(seed, bounded, again, index);
        }
    canvas_close(plain);
    canvas_close(bounded);
    canvas_close(again);
}

START_TEST(random_passes_lie_inside_their_bounds) {
    for (uint64_t seed = (uint64_t)_i * PASSES_PER_SET; seed < (uint64_t)(_i + 1) * PASSES_PER_SET; seed++)
        check_pass(seed);
}

/* Logic on SNORM's lowest code, a NaN in a resolve of unsigned floats, and a depth plane that overflows. */
START_TEST(rare_passes_do_too) {
    check_pass((uint64_t[]){617, 1187, 1239}[_i]);
}

void add_random_bounds_tests(TCase *tests) {
    tcase_add_loop_test(tests, random_passes_lie_inside_their_bounds, 0, SETS);
    tcase_add_loop_test(tests, rare_passes_do_too, 0, 3);
}
