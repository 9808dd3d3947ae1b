/* What the files that make a VrsRecording share. */
#pragma once
#include "shader/eval/evaluator.h"
#include "shader/inspect/context.h"
#include "shader/inspect/recording.h"

/* What an identifier was last given. */
typedef struct Known {
    VrsValue value;
    VrsReference name, storage; /* of a pointer, or of an image that was loaded through one */
    const VrsDataType *pointee;
} Known;

/* A result, by the hash that vrs_pass_mark() gave its mark. */
typedef struct KeyedValue {
    uint64_t key;
    VrsValue value;
} KeyedValue;

typedef struct Recorder {
    VrsRecording recording; /* first, so that it leads here */
    Job job;                /* for memory, and for failing */
    Unit *unit;
    VrsSymbols symbols;
    Known *known; /* by identifier */
    Context context;
    uint32_t lane;
    KeyedValue *results;
    uint32_t result_count;
    size_t event_capacity, scalar_capacity, call_capacity, visit_capacity, result_capacity;
} Recorder;

/* These fail through the job. */

/* events.c */
void vrs_begin_events(Recorder *r);
void vrs_record_mark(Recorder *r, const Group *group, const Node *mark);
void vrs_recorder_reserve(Recorder *r, void *items, size_t *capacity, size_t count, size_t size);
#define RESERVE(r, items, capacity, count) vrs_recorder_reserve(r, &(items), &(r)->capacity, count, sizeof *(items))

/* visits.c */
void vrs_find_visits(Recorder *r);

static inline const Invocation *lane_of(const Group *group, uint32_t lane) {
    return &group->invocations[lane - group->invocations[0].index];
}

static inline bool is_running(const Invocation *invocation) {
    return is_active(invocation) && !invocation->killed;
}
