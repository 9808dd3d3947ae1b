/* The chapter "Tessellation": from a patch's levels to points in its domain, and the primitives between them. */
#pragma once
#include "shader/shader.h"

enum {
    VRS_MAX_TESSELLATION_LEVEL = 64,
    VRS_MAX_TESSELLATED_POINTS = (VRS_MAX_TESSELLATION_LEVEL + 1) * (VRS_MAX_TESSELLATION_LEVEL + 1),
    VRS_MAX_TESSELLATED_PRIMITIVES = 2 * VRS_MAX_TESSELLATION_LEVEL * VRS_MAX_TESSELLATION_LEVEL,
};

typedef enum VrsShortSegments { VRS_SHORT_SPREAD, VRS_SHORT_AT_ENDS, VRS_SHORT_IN_MIDDLE } VrsShortSegments;

/* What the specification leaves to a device. All zero is the reference's choice, which is that of Direct3D's GPUs. */
typedef struct VrsTessellatorChoices {
    bool fine_coordinates; /* in steps of 2^-24, and not of 2^-16 */
    bool other_diagonals;  /* wherever four points can make two triangles in two ways */
    bool backwards;        /* the order of a patch's primitives */
    uint8_t turn;          /* of each primitive's corners, and so of its provoking vertex */
    VrsShortSegments short_segments;
    float level_error; /* a level that is not whole is multiplied by 1 + this */
} VrsTessellatorChoices;

typedef struct VrsTessellator {
    VrsTessellationModes modes; /* with a domain and a spacing */
    bool lower_left;            /* the domain's origin */
    VrsTessellatorChoices choices;
} VrsTessellator;

typedef struct VrsLevels {
    float outer[4], inner[2];
} VrsLevels;

typedef struct VrsTessellation {
    uint32_t point_count, primitive_count;
    float points[VRS_MAX_TESSELLATED_POINTS][2]; /* u and v */
    uint16_t corners[3 * VRS_MAX_TESSELLATED_PRIMITIVES];
} VrsTessellation;

static inline uint32_t vrs_tessellated_corners(const VrsTessellationModes *modes) {
    return modes->points ? 1 : modes->domain == VRS_ISOLINES ? 2 : 3;
}

/* How many primitives vrs_tessellate() gives. 0 if the patch is discarded. */
uint32_t vrs_count_tessellated(const VrsTessellator *tessellator, const VrsLevels *levels);
/* For a patch that is not discarded. */
void vrs_tessellate(const VrsTessellator *tessellator, const VrsLevels *levels, VrsTessellation *out);
