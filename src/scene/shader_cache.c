#include "scene/shader_cache.h"

#include "base/environment.h"
#include "base/file.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

static const char VARIABLE[] = "VRSREF_SHADER_CACHE";

/* The file's name tells the stage, and is part of the module's debug information. */
VrsCacheEntry vrs_shader_cache_entry(const VrsSceneShader *shader, const char *text, size_t size) {
    VrsCacheEntry entry = {""};
    const char *folder = vrs_variable(VARIABLE), *name = shader->code.file;
    if (!folder)
        return entry;
    const XXH128_hash_t hash = XXH3_128bits_withSeed(text, size, XXH3_64bits(name, strlen(name)));
    if (snprintf(entry.path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64 ".spv", folder, hash.high64, hash.low64) >=
        PATH_MAX)
        entry.path[0] = '\0';
    return entry;
}

void *vrs_shader_cache_read(const VrsCacheEntry *entry, size_t *size) {
    return entry->path[0] ? vrs_read_file(entry->path, VRS_LIMIT_SHADER_BYTES, size, &(VrsError){0}) : NULL;
}

void vrs_shader_cache_write(const VrsCacheEntry *entry, const void *words, size_t size) {
    VrsError ignored;
    if (entry->path[0] && vrs_make_folders(vrs_variable(VARIABLE), &ignored))
        vrs_write_file(entry->path, words, size, &ignored);
}
