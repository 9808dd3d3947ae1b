/* The freedoms that the specification leaves a driver, each as the variants that show how far it goes. */
#pragma once
#include "diff/doubts.h"
#include "diff/structure.h"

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
