/* Compiled GLSL, kept between commands in the folder that VRSREF_SHADER_CACHE names. A cache that cannot be read or
 * written only saves no time. */
#pragma once
#include "scene/model.h"

#include <limits.h>

typedef struct VrsCacheEntry {
    char path[PATH_MAX]; /* empty if there is no cache */
} VrsCacheEntry;

VrsCacheEntry vrs_shader_cache_entry(const VrsSceneShader *shader, const char *text, size_t size);
/* NULL if the entry is not there. The caller frees the words. */
void *vrs_shader_cache_read(const VrsCacheEntry *entry, size_t *size);
void vrs_shader_cache_write(const VrsCacheEntry *entry, const void *words, size_t size);
