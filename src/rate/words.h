/* The words for the parts of a decision, shared by reports and warnings. */
#pragma once
#include <vrsref/rate.h>

const char *vrs_step_name(VrsRateStepKind kind);

typedef struct VrsConditionWords {
    const char *name;     /* in JSON */
    const char *cause;    /* a clause */
    const char *property; /* that lets a device keep coarse rates; NULL if none can */
    const char *cure;     /* an imperative clause */
} VrsConditionWords;

/* For the lowest bit of `conditions`; NULL if that is no VrsRateCondition. */
const VrsConditionWords *vrs_condition_words(uint32_t conditions);
