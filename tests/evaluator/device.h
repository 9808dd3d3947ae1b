/* The results of some legal device, for the evaluator's Surroundings.revise. */
#pragma once
#include "precision.h"
#include "shader/eval/evaluator.h"

/* `value` is the evaluator's own. */
uint32_t device_revise(const Device *device, const LiteralUnit *unit, const Group *group, Invocation *self,
                       const Node *call, uint32_t value);
/* What stands for an undefined value. */
uint32_t device_any_value(const Device *device, double key);

static inline float as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
