/* Where a value came from, in words: the instruction and the source line behind a VrsSampleOrigin. */
#pragma once
#include "raster/bounds_request.h"

/* The shaders of a pass's draws, as VrsBoundsRequest.shaders gives them. They last until the player plays again. */
typedef struct VrsDrawShaders {
    const struct VrsProgramInfo **stages; /* by the draw's number less one */
    size_t count, capacity;
    bool out_of_memory;
} VrsDrawShaders;

void vrs_note_shaders(VrsDrawShaders *shaders, uint32_t draw, const struct VrsProgramInfo *stages);

enum { VRS_ORIGIN_NAME_SIZE = 96, VRS_ORIGIN_FILE_SIZE = 200, VRS_ORIGIN_TEXT_SIZE = 400 };

typedef struct VrsOriginText {
    char text[VRS_ORIGIN_TEXT_SIZE];        /* as "Pow at sky.frag:12, in the fragment shader of draw 3" */
    char instruction[VRS_ORIGIN_NAME_SIZE]; /* empty if no instruction is the cause */
    char file[VRS_ORIGIN_FILE_SIZE];        /* empty, and the line 0, if the module does not say */
    uint32_t line;
} VrsOriginText;

VrsOriginText vrs_describe_origin(const VrsDrawShaders *shaders, VrsSampleOrigin origin);
