#include "base/planes.h"
#include "base/util.h"
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

/* Worked out from the manual: 2x2 texels of three bytes, with all three differences. */
START_TEST(a_file_decodes_as_the_manual_says) {
    const uint8_t file[] = {'V',
                            'R',
                            'S',
                            'P',
                            2,
                            0,
                            0,
                            0,
                            3,
                            1,
                            7,
                            0,
                            /* the planes */ 0x76,
                            0x7f,
                            0x81,
                            0x80,
                            0x94,
                            0x82,
                            0x83,
                            0x7b,
                            0x8a,
                            0x81,
                            0x7d,
                            0x86};
    const uint8_t expected[] = {10, 20, 30, 11, 22, 33, 14, 23, 30, 10, 20, 34};
    uint8_t texels[sizeof expected];
    ck_assert(vrs_decode_planes(file, sizeof texels, texels));
    ck_assert_mem_eq(texels, expected, sizeof texels);
}

START_TEST(words_are_little_endian_and_biased) {
    const uint8_t file[] = {'V', 'R', 'S', 'P', 2, 0, 0, 0, 4, 4, 1, 0, 0x81, 0x7e, 0x22, 0x20, 0x8b, 0x88, 0x04, 0x00};
    uint32_t texels[2];
    ck_assert(vrs_decode_planes(file, sizeof texels, texels));
    ck_assert(texels[0] == 0x04030201 && texels[1] == 0x040301ff);
}

START_TEST(a_wrong_header_is_refused) {
    static const uint8_t changes[][2] = {{0, 'v'}, {4, 0}, {4, 3}, {7, 128}, {8, 0},  {8, 3},
                                         {9, 0},   {9, 3}, {9, 8}, {10, 4},  {10, 8}, {11, 1}};
    uint8_t file[VRS_PLANES_HEADER_BYTES + 16] = {'V', 'R', 'S', 'P', 2, 0, 0, 0, 4, 2, 3, 0}, texels[16];
    ck_assert(vrs_decode_planes(file, sizeof texels, texels));
    file[changes[_i][0]] = changes[_i][1];
    ck_assert(!vrs_decode_planes(file, sizeof texels, texels));
}

/* Noise that a word shares with the words to its left, above it or beside it favours each variant in turn. */
START_TEST(any_texels_come_back) {
    static const uint32_t sizes[] = {1, 2, 3, 4, 6, 8, 12, 16, 32};
    uint64_t seed = 1;
    uint32_t seen_differences = 0, seen_words = 0;
    for (int round = 0; round < 300; round++) {
        const VrsRows rows = {1 + test_random(&seed) % 150, sizes[round % VRS_COUNT(sizes)]};
        const size_t row_bytes = (size_t)rows.width * rows.texel_bytes, size = row_bytes * (1 + round % 23);
        const size_t distances[] = {1, 2, rows.texel_bytes, row_bytes}, distance = distances[test_random(&seed) % 4];
        uint8_t *texels = malloc(size), *file = malloc(VRS_PLANES_HEADER_BYTES + size), *back = malloc(size);
        for (size_t i = 0; i < size; i++)
            texels[i] = i < distance ? test_random(&seed) : texels[i - distance] + test_random(&seed) % 3;
        vrs_encode_planes(texels, size, rows, file);
        ck_assert(vrs_decode_planes(file, size, back));
        ck_assert_mem_eq(back, texels, size);
        seen_words |= file[9];
        seen_differences |= file[10];
        free(texels);
        free(file);
        free(back);
    }
    ck_assert(seen_words == 7 && seen_differences == 7);
}

START_TEST(a_smooth_surface_leaves_planes_of_nearly_one_byte) {
    enum { SIZE = 128, COUNT = SIZE * SIZE };
    static uint16_t depths[SIZE][SIZE];
    static uint8_t file[VRS_PLANES_HEADER_BYTES + sizeof depths];
    for (int y = 0; y < SIZE; y++)
        for (int x = 0; x < SIZE; x++)
            depths[y][x] = x * x + 2 * y * y + 37 * x;
    vrs_encode_planes(depths, sizeof depths, (VrsRows){SIZE, sizeof **depths}, file);
    uint32_t changes = 0;
    for (size_t i = VRS_PLANES_HEADER_BYTES + 1; i < sizeof file; i++)
        changes += file[i] != file[i - 1];
    ck_assert_uint_lt(changes, COUNT / 16);
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, a_file_decodes_as_the_manual_says);
    tcase_add_test(tests, words_are_little_endian_and_biased);
    tcase_add_loop_test(tests, a_wrong_header_is_refused, 0, 12);
    tcase_add_test(tests, any_texels_come_back);
    tcase_add_test(tests, a_smooth_surface_leaves_planes_of_nearly_one_byte);
}
