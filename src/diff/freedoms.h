/* The freedoms that the specification leaves a driver, each as the variants that show how far it goes. */
#pragma once
#include "diff/doubts.h"
#include "diff/structure.h"

/* "Scale Factor Operation" bounds the length of a derivative (u, v) by max(u, v) and sqrt(2) * (u + v). That is from
 * half a level below the exact level of detail to one level above. */
#define VRS_LOWEST_LOD_BIAS (-0.5f)
#define VRS_HIGHEST_LOD_BIAS 1.0f

typedef struct VrsEvidence {
    VrsTrial *trial;
    VrsDoubts doubts;
    VrsSuspicions *suspicions;
    bool in_earlier_passes; /* is where freedoms are being tried */
} VrsEvidence;

/* Wants the cells in which there is evidence left, and returns whether there are any. */
bool vrs_want_evidence(const VrsEvidence *evidence);

/* Drops the evidence that a freedom or undefined contents explain, and classes those pixels. */
bool vrs_try_freedoms(VrsEvidence *evidence);
