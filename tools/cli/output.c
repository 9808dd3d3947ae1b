/* What all commands print alike. */
#include "base/file.h"
#include "base/text.h"
#include "cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

__attribute__((format(printf, 2, 0))) static void say(const char *prefix, const char *format, va_list args) {
    fflush(stdout);
    char *message;
    const bool is_made = vasprintf(&message, format, args) >= 0;
    fputs(prefix, stderr);
    /* A compiler's message has lines of its own. */
    for (char *rest = is_made ? message : NULL; rest; fputc('\n', stderr))
        vrs_print_escaped(stderr, strsep(&rest, "\n"));
    if (is_made)
        free(message);
    else
        fputs("out of memory\n", stderr);
}

CliStatus cli_error(const char *format, ...) {
    va_list args;
    va_start(args, format);
    say("vrsref: ", format, args);
    va_end(args);
    return CLI_ERROR;
}

void cli_say(const char *format, ...) {
    va_list args;
    va_start(args, format);
    say("", format, args);
    va_end(args);
}

CliStatus cli_print_report(char *report, const VrsError *error) {
    if (!report)
        return cli_error("%s", error->message);
    const size_t length = strlen(report);
    printf("%s%s", report, length && report[length - 1] != '\n' ? "\n" : "");
    free(report);
    return CLI_SUCCESS;
}

bool cli_save_picture(const VrsPicture *picture, const char *path, VrsError *error) {
    return (cli_has_extension(path, CLI_RAW_EXTENSIONS) ? vrs_picture_save_raw : vrs_picture_save_png)(picture, path,
                                                                                                       error);
}

bool cli_save_report(const char *path, char *report, VrsError *error) {
    const bool ok = report && vrs_write_file(path, report, strlen(report), error);
    free(report);
    return ok || !cli_error("%s", error->message);
}

void cli_complain(const CliArguments *arguments, const char *message) {
    struct stat out, errors;
    if (cli_format(arguments) != VRS_REPORT_TEXT || fstat(STDOUT_FILENO, &out) || fstat(STDERR_FILENO, &errors) ||
        out.st_dev != errors.st_dev || out.st_ino != errors.st_ino)
        cli_error("%s", message);
}

double cli_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void cli_progress(CliProgress *progress, const char *format, ...) {
    const double now = cli_seconds();
    if (!progress->last)
        progress->last = now;
    if (now < progress->last + 1)
        return;
    progress->last = now;
    va_list args;
    va_start(args, format);
    say("", format, args);
    va_end(args);
}

VrsProfile *cli_open_profile(const char *name_or_path) {
    VrsError error;
    VrsProfile *profile = vrs_profile_open(name_or_path, &error);
    if (!profile)
        cli_error("%s", error.message);
    else if (vrs_profile_caveat(profile))
        cli_error("note: %s", vrs_profile_caveat(profile));
    return profile;
}

bool cli_given_profile(const CliArguments *arguments, VrsProfile **profile) {
    const char *name = cli_value(arguments, "profile");
    *profile = name ? cli_open_profile(name) : NULL;
    return !name || *profile;
}
