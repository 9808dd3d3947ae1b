#include "support/test.h"

#include <string.h>

enum { SECONDS_BEFORE_A_TEST_COUNTS_AS_HUNG = 300 };

int main(int argc, char **argv) {
    Suite *suite = suite_create(basename(argv[0]));
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, SECONDS_BEFORE_A_TEST_COUNTS_AS_HUNG);
    vrs_add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
