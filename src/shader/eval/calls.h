/* The families of calls. Each gives the value of `node` in the invocation `self`, and has its effects. */
#pragma once
#include "shader/eval/evaluator.h"

uint32_t vrs_evaluate_memory(const Group *group, Invocation *self, const Node *node);
uint32_t vrs_evaluate_image(const Group *group, Invocation *self, const Node *node);
uint32_t vrs_evaluate_bound_lookup(const Group *group, Invocation *self, const Node *node);
uint32_t vrs_evaluate_between(const Group *group, const Invocation *self, const Node *node);
uint32_t vrs_evaluate_stage(const Group *group, Invocation *self, const Node *node);

/* The atomic `node` on `word`, which may be NULL. Returns what was there. */
uint32_t vrs_evaluate_atomic(const Invocation *self, const Node *node, void *word, uint32_t value, uint32_t comparator);
/* All zero if it does not exist. */
VrsDescriptor vrs_evaluate_descriptor(const Group *group, uint32_t descriptor);

static inline bool has_effects(const Invocation *invocation) {
    return is_active(invocation) && !invocation->helper;
}

/* NULL if the group does not have it. */
static inline const Invocation *invocation_at(const Group *group, uint32_t index) {
    uint32_t n = index - group->invocations[0].index;
    return n < group->count ? &group->invocations[n] : NULL;
}

static inline uint32_t truth(bool condition) {
    return condition ? ALL_ONES : 0;
}

static inline bool is_true(uint32_t boolean) {
    return boolean >> 31;
}
