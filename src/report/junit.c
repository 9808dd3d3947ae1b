#include "report/junit.h"

void vrs_junit_begin(FILE *out, uint32_t tests, uint32_t failures, uint32_t errors, uint32_t skipped) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    for (int level = 0; level < 2; level++)
        fprintf(out, "<testsuite%s name=\"vrsref diff\" tests=\"%u\" failures=\"%u\" errors=\"%u\" skipped=\"%u\">\n",
                level ? "" : "s", tests, failures, errors, skipped);
}

void vrs_junit_end(FILE *out) {
    fputs("</testsuite>\n</testsuites>\n", out);
}
