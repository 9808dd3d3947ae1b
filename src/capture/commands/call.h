/* A recorded command. */
#pragma once
#include "capture/objects/objects.h"

#include <string.h>

/* The outline has just the calls that decide whether a pass is chosen or that change a layout or a descriptor, and of
 * each run of draws between them the first. Most submissions need no more. */
typedef enum VrsCallList { VRS_ALL_CALLS, VRS_OUTLINE, VRS_CALL_LIST_COUNT } VrsCallList;

typedef struct VrsCall {
    VrsCallId id;
    uint32_t size;                       /* on its tape */
    _Alignas(uint64_t) char arguments[]; /* the VrsCmd struct of that id */
} VrsCall;

#define VRS_ARGUMENTS(call, Name) ((const VrsCmd##Name *)(call)->arguments)

/* One that the program did not record, with a shallow copy of the arguments. NULL when memory runs out. */
static inline const VrsCall *vrs_make_call(VrsArena *arena, VrsCallId id, const void *arguments, size_t size) {
    VrsCall *call = vrs_arena_alloc(arena, 1, sizeof *call + size);
    if (call) {
        call->id = id;
        memcpy(call->arguments, arguments, size);
    }
    return call;
}

/* Either of the commands that end dynamic rendering. */
typedef struct VrsCmdEndRendering {
    uint32_t offset_count;
    const VkOffset2D *density_offsets;
} VrsCmdEndRendering;
