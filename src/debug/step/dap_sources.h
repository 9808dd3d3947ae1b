/* The protocol's Source objects. One has a path if the editor can open the file, and else a number. */
#pragma once
#include "debug/step/debugger.h"

#include <jansson.h>

/* Files are sought beside `scene_path` and from the working directory. */
json_t *vrs_encode_source(const VrsDebugger *debugger, const char *scene_path, const VrsSource *source);
/* NULL if it is none of the fragment's. */
const VrsSource *vrs_decode_source(const VrsDebugger *debugger, const json_t *json);
/* The body of the response to "source". */
json_t *vrs_encode_source_text(const VrsSource *source, VrsError *error);
