#include "scene/shader_cache.h"

#include "base/environment.h"
#include "base/file.h"

#include <inttypes.h>
#include <spirv/unified1/spirv.h>
#include <stdio.h>
#include <stdlib.h>
#include <xxhash.h>

static const char VARIABLE[] = "VRSREF_SHADER_CACHE";

/* The file's name tells the stage, and is part of the module's debug information. Another release may give the
 * compiler other options. */
VrsCacheEntry vrs_shader_cache_entry(const VrsSceneShader *shader, const char *text, size_t size) {
    VrsCacheEntry entry = {""};
    const char *folder = vrs_variable(VARIABLE), *name = shader->code.file;
    if (!folder)
        return entry;
    const uint64_t release = XXH3_64bits(VRS_VERSION, sizeof VRS_VERSION);
    const XXH128_hash_t hash = XXH3_128bits_withSeed(text, size, XXH3_64bits_withSeed(name, strlen(name), release));
    if (snprintf(entry.path, PATH_MAX, "%s/%016" PRIx64 "%016" PRIx64 ".spv", folder, hash.high64, hash.low64) >=
        PATH_MAX)
        entry.path[0] = '\0';
    return entry;
}

void *vrs_shader_cache_read(const VrsCacheEntry *entry, size_t *size) {
    uint32_t *words = entry->path[0] ? (void *)vrs_read_file(entry->path, VRS_LIMIT_SHADER_BYTES, size, NULL) : NULL;
    /* A module of glslang's ends with a function, so one that was cut short is compiled again. */
    const uint32_t function_end = 1 << SpvWordCountShift | SpvOpFunctionEnd;
    if (words && *size && *size % sizeof *words == 0 && words[*size / sizeof *words - 1] == function_end)
        return words;
    free(words);
    return NULL;
}

void vrs_shader_cache_write(const VrsCacheEntry *entry, const void *words, size_t size) {
    VrsError ignored;
    if (entry->path[0] && vrs_make_folders(vrs_variable(VARIABLE), &ignored))
        vrs_write_file(entry->path, words, size, &ignored);
}
