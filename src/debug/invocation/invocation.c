#include "debug/invocation/invocation.h"

#include "base/error.h"
#include "debug/replay.h"
#include "diff/lookup_limits.h"
#include "raster/bounds_request.h"

#include <vrsref/profile.h>

typedef struct Finder {
    VrsInvocation *invocation;
    const VrsFragmentRecord *record;
    const VrsProgramInfo *shader;
    VrsError *error;
    bool failed;
    /* The fragments that fit the request count from 1. */
    uint32_t seen, recorded;
    bool is_settled; /* the recorded one drew what the record says */
} Finder;

static const VrsVariable *begin(void *user, const VrsProgramInfo *shader, uint32_t *input_count) {
    Finder *f = user;
    VrsRecording **recording = &f->invocation->recording;
    f->shader = shader;
    f->failed |= !*recording && !(*recording = vrs_recording_create(shader, f->error));
    if (f->failed)
        return NULL;
    *input_count = (*recording)->input_count;
    return (*recording)->inputs;
}

static void record_invocation(void *user, const VrsShaderRun *run) {
    Finder *f = user;
    if (f->failed || f->is_settled)
        return;
    f->recorded = ++f->seen;
    f->failed = !vrs_record_invocation(f->invocation->recording, run, f->error);
}

static void record_drawn(void *user, const VrsShaderRun *run) {
    Finder *f = user;
    if (f->failed || f->is_settled)
        return;
    vrs_record_drawn(f->invocation->recording, run);
    f->is_settled = vrs_drew_record(run, f->record);
}

static void record_bounds(void *user, const VrsShaderRun *run) {
    Finder *f = user;
    if (++f->seen == f->recorded)
        f->failed = !vrs_record_bounds(f->invocation->recording, f->shader, run, f->error);
}

static void ignore_tile(void *user, const VrsTileBounds *bounds) {}

/* All else is worth showing without them. */
static bool find_bounds(Finder *f, VrsPlayer *player, const VrsScene *scene, VrsError *error) {
    const VrsBoundsRequest request = {.take = ignore_tile,
                                      .subpixel_bits = f->record->device->subpixel_bits,
                                      .lookups = vrs_lookup_bounds_create(vrs_lookup_limits(scene, f->record->device))};
    if (!request.lookups)
        return vrs_fail_memory(error);
    f->error = &f->invocation->no_bounds;
    f->seen = 0;
    vrs_inspect_fragment(player, f->record, (VrsInspection){f, .begin = begin, .bounded = record_bounds}, &request,
                         false, f->error);
    vrs_lookup_bounds_destroy(request.lookups);
    return !f->error->out_of_memory || vrs_fail_memory(error);
}

bool vrs_find_invocation(VrsInvocation *invocation, VrsPlayer *player, const VrsScene *scene,
                         const VrsFragmentRecord *record, VrsError *error) {
    Finder f = {invocation, record, .error = error};
    const VrsInspection inspection = {&f, .begin = begin, .filled = record_invocation, .shaded = record_drawn};
    /* The pixel's own cell is enough, unless the shader reads what others have stored. */
    for (int whole = 0; whole < 2 && !f.is_settled; whole++) {
        f.seen = 0;
        if (!vrs_inspect_fragment(player, record, inspection, NULL, whole, error) || f.failed)
            return false;
    }
    if (!f.recorded)
        return vrs_fail(error, "the fragment's shader did not run when the pass was played again");
    return find_bounds(&f, player, scene, error) &&
           vrs_read_sources(&invocation->sources, invocation->recording, error);
}

void vrs_free_invocation(VrsInvocation *invocation) {
    vrs_free_sources(&invocation->sources);
    vrs_recording_destroy(invocation->recording);
    *invocation = (VrsInvocation){0};
}
