/* A profile as a JSON value, for files that hold one inside. */
#pragma once
#include <jansson.h>
#include <vrsref/profile.h>

/* Takes a profile of our own format, or the output of `vulkaninfo --json`. */
VrsProfile *vrs_profile_decode(const json_t *json, VrsError *error);

/* The same from text. Errors start with `name`. */
VrsProfile *vrs_profile_parse(const char *text, size_t size, const char *name, VrsError *error);

/* A new reference, or NULL when memory runs out. */
json_t *vrs_profile_encode(const VrsProfile *profile);
