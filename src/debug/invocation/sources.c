#include "debug/invocation/sources.h"

#include "base/array.h"
#include "base/error.h"
#include "base/util.h"

/* Debian 12's header defines this variable in each file that includes it, and the scene's reader has the name. */
#define kDefaultMaxIdBound vrs_unused_id_bound
#include <spirv-tools/libspirv.h>
#include <stdlib.h>
#include <string.h>

enum { LAST_LINE = 1 << 20, MOST_FILES = 4096 };

static char *cut_line(char **rest) {
    char *line = strsep(rest, "\n");
    const size_t length = strlen(line);
    if (length && line[length - 1] == '\r')
        line[length - 1] = 0;
    return line;
}

static bool put_line(VrsSource *source, size_t number, const char *line) {
    if (!source || !number || number > LAST_LINE)
        return true;
    if (!VRS_RESERVE(&source->lines, &source->capacity, number))
        return false;
    source->lines[number - 1] = line;
    source->line_count = VRS_MAX(source->line_count, number);
    return true;
}

bool vrs_split_source(VrsSource *source, char *text) {
    while (text && *text)
        if (!put_line(source, source->line_count + 1, cut_line(&text)))
            return false;
    return true;
}

static VrsSource *find_source(const VrsSources *sources, const char *name, size_t length) {
    for (VrsSource *source = sources->items; source < sources->items + sources->count; source++)
        if (strlen(source->name) == length && memcmp(source->name, name, length) == 0)
            return source;
    return NULL;
}

/* The module counts lines as `#line` says. glslang puts comments before the text, and then `#line 1`. */
static bool place_lines(VrsSources *sources, VrsSource *source) {
    char *rest = vrs_arena_string(&sources->arena, source->file->text);
    if (!rest)
        return false;
    for (size_t number = 1; rest && *rest; number++) {
        char *line = cut_line(&rest), *end;
        if (!put_line(source, number, line))
            return false;
        line += strspn(line, " \t");
        if (strncmp(line, "#line ", strlen("#line ")) != 0)
            continue;
        number = strtoul(line + strlen("#line "), &end, 10) - 1;
        const char *name = strchr(end, '"');
        if (name)
            source = find_source(sources, name + 1, strcspn(name + 1, "\""));
    }
    return true;
}

/* So that each instruction is one line. */
static void flatten_strings(char *text) {
    for (bool is_quoted = false; *text; text++) {
        is_quoted ^= *text == '"';
        text += is_quoted && *text == '\\' && text[1];
        if (is_quoted && *text == '\n')
            *text = ' ';
    }
}

static bool list_instructions(VrsSources *sources, const VrsProgramInfo *shader, VrsError *error) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_text listing = NULL;
    spv_diagnostic problem = NULL;
    spvBinaryToText(context, shader->code, shader->code_bytes / sizeof *shader->code,
                    SPV_BINARY_TO_TEXT_OPTION_NO_HEADER | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES, &listing, &problem);
    char *text = listing ? vrs_arena_string(&sources->arena, listing->str) : NULL;
    if (text)
        flatten_strings(text);
    sources->items[sources->count++].name = "fragment.spvasm";
    const bool ok = problem ? vrs_fail(error, "the shader cannot be listed: %s", problem->error)
                            : (text && vrs_split_source(sources->items, text)) || vrs_fail_memory(error);
    spvDiagnosticDestroy(problem);
    spvTextDestroy(listing);
    spvContextDestroy(context);
    return ok;
}

bool vrs_read_sources(VrsSources *sources, const VrsRecording *recording, VrsError *error) {
    uint32_t count = 0;
    for (const VrsSourceFile *file = recording->files; file; file = file->next)
        count++;
    if (count > MOST_FILES)
        return vrs_fail(error, "the shader names over %d source files", MOST_FILES);
    if (!(sources->items = vrs_arena_alloc(&sources->arena, count + 1, sizeof *sources->items)))
        return vrs_fail_memory(error);
    if (!vrs_has_lines(recording))
        return list_instructions(sources, &recording->shader, error);
    for (const VrsSourceFile *file = recording->files; file; file = file->next)
        sources->items[sources->count++] = (VrsSource){file->name, file};
    for (VrsSource *source = sources->items; source < sources->items + count; source++)
        if (source->file->text && !place_lines(sources, source))
            return vrs_fail_memory(error);
    return true;
}

void vrs_free_sources(VrsSources *sources) {
    for (uint32_t n = 0; n < sources->count; n++)
        free(sources->items[n].lines);
    vrs_arena_free(&sources->arena);
}

const VrsSource *vrs_source_of(const VrsSources *sources, const VrsVisit *visit) {
    const VrsSource *source = sources->items;
    while (source->file != visit->file)
        source++;
    return source;
}
