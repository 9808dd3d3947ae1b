#include "base/options.h"
#include "support/test.h"

#include <string.h>

typedef struct Older {
    size_t size;
    uint64_t first;
} Older;

typedef struct Newer {
    size_t size;
    uint64_t first, second;
} Newer;

START_TEST(what_an_older_caller_lacks_is_zero) {
    Newer taken = {1, 1, 1};
    ck_assert(vrs_take_options(&taken, sizeof taken, &(Older){sizeof(Older), 7}, NULL));
    ck_assert(taken.first == 7 && taken.second == 0);
    ck_assert(vrs_take_options(&taken, sizeof taken, NULL, NULL) && taken.first == 0);
}

START_TEST(no_option_is_silently_ignored) {
    Older taken;
    VrsError error;
    ck_assert(vrs_take_options(&taken, sizeof taken, &(Newer){sizeof(Newer), 7, 0}, &error) && taken.first == 7);
    ck_assert(!vrs_take_options(&taken, sizeof taken, &(Newer){sizeof(Newer), 7, 1}, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "newer"));
    ck_assert(!vrs_take_options(&taken, sizeof taken, &(Older){.first = 7}, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "\"size\" is 0"));
}

void vrs_add_tests(TCase *tests) {
    tcase_add_test(tests, what_an_older_caller_lacks_is_zero);
    tcase_add_test(tests, no_option_is_silently_ignored);
}
