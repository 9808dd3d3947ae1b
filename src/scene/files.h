/* The files of a scene, in a folder or a zip. No name leads outside it. Reading is safe from several threads. */
#pragma once
#include "base/arena.h"

#include <vrsref/base.h>

typedef struct VrsSceneFiles VrsSceneFiles;

VrsSceneFiles *vrs_files_open(const char *path, VrsError *error);
void vrs_files_close(VrsSceneFiles *files);

/* Called once the scene has asked for each of its files, on one thread. `vrs_files_include` then knows them, under any
 * name. */
void vrs_files_settle(VrsSceneFiles *files);
bool vrs_files_include(const VrsSceneFiles *files, const char *path);

/* The name of the scene's JSON file. */
const char *vrs_files_main(const VrsSceneFiles *files);

/* What to put before a name to show it to the user. */
const char *vrs_files_prefix(const VrsSceneFiles *files);

bool vrs_files_size(VrsSceneFiles *files, const char *name, uint64_t *size, VrsError *error);
/* What it takes in the zip, or on disk. */
bool vrs_files_packed_size(VrsSceneFiles *files, const char *name, uint64_t *size, VrsError *error);

/* Fails unless the file has exactly `size` bytes. */
bool vrs_files_read(VrsSceneFiles *files, const char *name, void *bytes, uint64_t size, VrsError *error);

/* A zero byte follows the `size` bytes. The caller frees the result. */
char *vrs_files_load(VrsSceneFiles *files, const char *name, uint64_t limit, size_t *size, VrsError *error);

/* The sorted names of the .json files in a folder, each with the folder before it. */
const char **vrs_files_list_json(VrsSceneFiles *files, const char *folder, VrsArena *arena, uint32_t *count,
                                 VrsError *error);

/* Case is ignored. */
bool vrs_name_ends_with(const char *name, const char *suffix);
