#include "support/command.h"

#include "support/test.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { SIGNAL_STATUS = 128 };

TestRun test_run(const char *format, ...) {
    static char *output;
    static size_t capacity;
    char *line, *merged;
    va_list args;
    va_start(args, format);
    ck_assert_int_ge(vasprintf(&line, format, args), 0);
    va_end(args);
    ck_assert_int_ge(asprintf(&merged, "exec 2>&1; %s", line), 0);
    FILE *pipe = popen(merged, "r");
    ck_assert_ptr_nonnull(pipe);
    free(merged);
    free(line);
    const bool printed = getdelim(&output, &capacity, '\0', pipe) > 0;
    const int status = pclose(pipe);
    return (TestRun){WIFEXITED(status) ? WEXITSTATUS(status) : SIGNAL_STATUS + WTERMSIG(status), printed ? output : ""};
}

void test_expect(TestRun run, int status, const char *part) {
    ck_assert_msg(run.status == status && strstr(run.output, part),
                  "expected status %d and \"%s\", but got status %d and:\n%.3000s", status, part, run.status,
                  run.output);
}
