/* Each texel of a tile goes to its own place in memory, and comes back from there. */
#include "simd/output.h"
#include "suites.h"

#include <string.h>

enum { SAMPLES = 2, SAMPLE = 1, MOST_BYTES = 16, ROW_PITCH = VRS_TILE_SIZE * MOST_BYTES + 12, UNTOUCHED = 0xee };
enum { ROWS = VRS_TILE_CELLS * SAMPLES * MOST_BYTES / 4, WINDOWS = 12 };
static const uint32_t TEXEL_SIZES[] = {1, 2, 3, 4, 6, 8, 12, MOST_BYTES};

static VrsRow rows[ROWS];
static uint8_t image[VRS_TILE_SIZE][ROW_PITCH], stored[VRS_TILE_SIZE][ROW_PITCH];

static uint8_t byte_in_tile(const VrsPlanes *planes, uint32_t x, uint32_t y, uint32_t byte) {
    return (uint8_t)(vrs_cell_rows(planes, vrs_cell_at(x, y), SAMPLE)[byte / 4].u[vrs_lane_at(x, y)] >> byte % 4 * 8);
}

static void move_there_and_back(const VrsOutputKernels *kernels, VrsTileWindow window) {
    const uint32_t bytes = window.texel_bytes;
    const VrsPlanes planes = {memset(rows, UNTOUCHED, sizeof rows), SAMPLES, (bytes + 3) / 4};
    memset(stored, UNTOUCHED, sizeof stored);
    window.data = &image[window.y][window.x * bytes];
    kernels->load_tile(&planes, SAMPLE, &window);
    window.data = &stored[window.y][window.x * bytes];
    kernels->store_tile(&planes, SAMPLE, &window);
    for (uint32_t y = 0; y < VRS_TILE_SIZE; y++)
        for (uint32_t at = 0; at < VRS_TILE_SIZE * bytes; at++) {
            const bool inside = at / bytes - window.x < window.width && y - window.y < window.height;
            const uint8_t expected = inside ? image[y][at] : UNTOUCHED;
            if (byte_in_tile(&planes, at / bytes, y, at % bytes) != expected || stored[y][at] != expected)
                ck_abort_msg("texel %u,%u of %u bytes", at / bytes, y, bytes);
        }
}

START_TEST(a_window_moves_its_texels_and_no_others) {
    uint64_t seed = (uint64_t)_i;
    for (uint32_t y = 0; y < VRS_TILE_SIZE; y++)
        for (uint32_t at = 0; at < ROW_PITCH; at++)
            image[y][at] = (uint8_t)test_random(&seed);
    VrsTileWindow window = {0, 0, VRS_TILE_SIZE, VRS_TILE_SIZE, NULL, ROW_PITCH, TEXEL_SIZES[_i]};
    for (int n = 0; n < WINDOWS; n++) {
        for (VrsIsa isa = VRS_ISA_SCALAR; isa < VRS_ISA_COUNT; isa++)
            if (vrs_isa_available(isa))
                move_there_and_back(vrs_output_kernels(isa), window);
        window.x = test_random(&seed) % VRS_TILE_SIZE;
        window.y = test_random(&seed) % VRS_TILE_SIZE;
        window.width = 1 + test_random(&seed) % (VRS_TILE_SIZE - window.x);
        window.height = 1 + test_random(&seed) % (VRS_TILE_SIZE - window.y);
    }
}

/* Every other row is filled already, but for one byte. */
static void fill_and_compare(const VrsOutputKernels *kernels, VrsTileWindow window, bool mostly_filled,
                             uint64_t *seed) {
    const uint8_t *texel = (const uint8_t *)"sixteen letters.";
    const uint32_t bytes = window.texel_bytes;
    for (uint32_t y = 0; y < VRS_TILE_SIZE; y++) {
        for (uint32_t at = 0; at < ROW_PITCH; at++)
            image[y][at] = y % 2 ? texel[at % bytes] : UNTOUCHED;
        image[y][test_random(seed) % (VRS_TILE_SIZE * bytes)] = UNTOUCHED;
    }
    memcpy(stored, image, sizeof stored);
    window.data = &stored[window.y][window.x * bytes];
    kernels->fill_window(&window, texel, mostly_filled);
    for (uint32_t y = 0; y < VRS_TILE_SIZE; y++)
        for (uint32_t at = 0; at < ROW_PITCH; at++) {
            const bool inside = at / bytes - window.x < window.width && y - window.y < window.height;
            if (stored[y][at] != (inside ? texel[at % bytes] : image[y][at]))
                ck_abort_msg("texel %u,%u of %u bytes", at / bytes, y, bytes);
        }
}

START_TEST(a_window_is_filled_and_nothing_else) {
    uint64_t seed = (uint64_t)_i;
    for (VrsIsa isa = VRS_ISA_SCALAR; isa < VRS_ISA_COUNT; isa++)
        for (uint32_t bytes = 1; vrs_isa_available(isa) && bytes <= MOST_BYTES; bytes *= 2)
            fill_and_compare(vrs_output_kernels(isa),
                             (VrsTileWindow){3, 5, 59 + 16 / bytes, 20, NULL, ROW_PITCH, bytes}, _i, &seed);
}

void add_tile_memory_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_window_is_filled_and_nothing_else, 0, 2);
    tcase_add_loop_test(tests, a_window_moves_its_texels_and_no_others, 0, sizeof TEXEL_SIZES / sizeof *TEXEL_SIZES);
}
