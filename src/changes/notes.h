/* One step in two captures, and the list of what differs in it. The entries are JSON, as docs/goldens.md has them. */
#pragma once
#include "base/json.h"
#include "changes/align.h"
#include "scene/steps.h"

typedef struct VrsLoadedData {
    const VrsData *data;
    uint8_t *bytes;
} VrsLoadedData;

typedef struct VrsStepPair {
    const VrsScene *scenes[VRS_SIDES];
    const VrsScenePass *steps[VRS_SIDES];
    json_t *notes;
    json_t *seen; /* what has been compared already, by a key of its kind */
    /* The draw whose inputs are being compared, from 1; or 0. */
    uint32_t draw;
    const char *label;
    struct VrsChangedBytes *changed, *last_changed; /* see words.h */
    VrsArena arena;
    VrsLoadedData *loaded;
    size_t loaded_count, loaded_capacity;
    /* The first failure stays in `error`. The work may go on after it, and is thrown away. */
    bool has_failed;
    VrsError *error;
} VrsStepPair;

/* What is being compared. */
typedef struct VrsSubject {
    const char *kind; /* "shader", "constant", "texture", "state", "rate-image" and so on */
    char what[240];
} VrsSubject;

/* `object` may be NULL. If the program has named it, that follows. */
__attribute__((format(printf, 3, 4))) VrsSubject vrs_subject(const char *kind, const VrsObject *object,
                                                             const char *format, ...);

/* `writer` is the step of the new capture that made the input, or VRS_NO_STEP. */
__attribute__((format(printf, 4, 5))) void vrs_note(VrsStepPair *pair, const VrsSubject *subject, uint32_t writer,
                                                    const char *format, ...);

/* True the first time that it is asked about these, so that a difference is noted for the first draw that has it. */
bool vrs_is_first_sight(VrsStepPair *pair, const void *ours, const void *theirs, uint64_t our_detail,
                        uint64_t their_detail);

/* They last as long as the pair. NULL after a failure. */
const uint8_t *vrs_load_data(VrsStepPair *pair, int side, const VrsData *data);

void vrs_pair_lacks_memory(VrsStepPair *pair);
void vrs_step_pair_finish(VrsStepPair *pair);
