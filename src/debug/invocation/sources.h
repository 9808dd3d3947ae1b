/* The text that a recording's lines refer to. */
#pragma once
#include "base/arena.h"
#include "shader/inspect/recording.h"

typedef struct VrsSource {
    const char *name;
    const VrsSourceFile *file; /* NULL for a text that vrsref made */
    const char **lines;        /* from line 1; some may be NULL */
    size_t line_count, capacity;
} VrsSource;

/* One for each of the module's files, or else one that lists its instructions. */
typedef struct VrsSources {
    VrsArena arena;
    VrsSource *items;
    uint32_t count;
} VrsSources;

bool vrs_read_sources(VrsSources *sources, const VrsRecording *recording, VrsError *error);
void vrs_free_sources(VrsSources *sources);

/* Cuts `text` into the lines of a source that has none yet. The caller frees `lines`. False when memory runs out. */
bool vrs_split_source(VrsSource *source, char *text);

const VrsSource *vrs_source_of(const VrsSources *sources, const VrsVisit *visit);

/* Empty where the text is not known. */
static inline const char *vrs_source_line(const VrsSource *source, uint32_t line) {
    return line - 1 < source->line_count && source->lines[line - 1] ? source->lines[line - 1] : "";
}
