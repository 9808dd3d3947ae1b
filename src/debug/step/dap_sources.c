#include "debug/step/dap_sources.h"

#include "base/json.h"
#include "base/text.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { REPORT_NUMBER = 1, FIRST_FILE_NUMBER };

/* Whether the file has not been edited since the module took its text. */
static bool has_same_lines(const char *path, const VrsSource *source) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
    char *line = NULL;
    size_t capacity = 0;
    bool same = file;
    for (uint32_t n = 1; same && n <= source->line_count; n++) {
        const bool has_line = getline(&line, &capacity, file) >= 0;
        if (has_line)
            line[strcspn(line, "\r\n")] = 0;
        same = has_line && strcmp(line, vrs_source_line(source, n)) == 0;
    }
    free(line);
    if (file)
        fclose(file);
    return same;
}

static bool find_file(const char *scene_path, const VrsSource *source, char found[PATH_MAX]) {
    char scene[PATH_MAX], beside[2 * PATH_MAX];
    snprintf(scene, sizeof scene, "%s", scene_path);
    snprintf(beside, sizeof beside, "%s/%s", dirname(scene), source->name);
    return source->file && ((realpath(beside, found) && has_same_lines(found, source)) ||
                            (realpath(source->name, found) && has_same_lines(found, source)));
}

json_t *vrs_encode_source(const VrsDebugger *d, const char *scene_path, const VrsSource *source) {
    json_t *json = json_pack("{so}", "name", vrs_json_text(source->name));
    char path[PATH_MAX];
    if (find_file(scene_path, source, path))
        vrs_json_put(&json, "path", vrs_json_text(path));
    else
        vrs_json_put(&json, "sourceReference",
                     json_integer(source == &d->report ? REPORT_NUMBER
                                                       : source - d->invocation.sources.items + FIRST_FILE_NUMBER));
    return json;
}

const VrsSource *vrs_decode_source(const VrsDebugger *d, const json_t *json) {
    const json_int_t number = json_integer_value(json_object_get(json, "sourceReference"));
    if (number == REPORT_NUMBER)
        return &d->report;
    if (number >= FIRST_FILE_NUMBER && number - FIRST_FILE_NUMBER < d->invocation.sources.count)
        return &d->invocation.sources.items[number - FIRST_FILE_NUMBER];
    const char *path = json_string_value(json_object_get(json, "path")),
               *name = json_string_value(json_object_get(json, "name"));
    return path || name ? vrs_debugger_find_source(d, path ? path : name) : NULL;
}

json_t *vrs_encode_source_text(const VrsSource *source, VrsError *error) {
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return NULL;
    for (uint32_t line = 1; line <= source->line_count; line++)
        fprintf(text.stream, "%s\n", vrs_source_line(source, line));
    char *content = vrs_text_finish(&text, error);
    json_t *body = content ? json_pack("{so}", "content", vrs_json_text(content)) : NULL;
    free(content);
    return body;
}
