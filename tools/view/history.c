#include "history.h"
#include "base/array.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <vrsref/explain.h>

enum { MOST_FRAGMENTS = 10000 }; /* bounds the memory that their texts take */

typedef struct Tracing {
    History *history;
    const FrameChoice *choice;
    VrsError *error;
    bool failed;
} Tracing;

void history_clear(History *history) {
    for (size_t n = 0; n < history->count; n++)
        free(history->fragments[n].explanation);
    free(history->fragments);
    *history = (History){0};
}

static bool append(History *history, const VrsFragmentRecord *record, VrsError *error) {
    if (history->count == MOST_FRAGMENTS)
        return vrs_fail(error, "more than %d fragments cover the pixel", MOST_FRAGMENTS);
    if (!VRS_RESERVE(&history->fragments, &history->capacity, history->count + 1))
        return vrs_fail_memory(error);
    Fragment fragment = {.explanation = vrs_explain_fragment(record, VRS_REPORT_TEXT, error),
                         .draw = record->draw,
                         .rate = record->rate,
                         .rectangle = record->rectangle,
                         .samples = record->sample_count,
                         .shaded = record->shaded,
                         .position = {record->position[0], record->position[1]}};
    if (!fragment.explanation)
        return false;
    memcpy(fragment.coverage, record->coverage, sizeof fragment.coverage);
    for (uint32_t sample = 0; sample < record->sample_count; sample++)
        fragment.wrote |= record->samples[sample].fate == VRS_FATE_WRITTEN;
    history->fragments[history->count++] = fragment;
    return true;
}

static void take_record(void *user, const VrsFragmentRecord *traced) {
    Tracing *tracing = user;
    if (tracing->failed || traced->layer != tracing->choice->layer)
        return;
    VrsFragmentRecord record = *traced;
    record.pass = tracing->choice->pass; /* the scene's number, not the queue's */
    tracing->failed = !append(tracing->history, &record, tracing->error);
}

bool history_trace(History *history, VrsPlayer *player, const FrameChoice *choice, SDL_Point pixel, VrsError *error) {
    history_clear(history);
    Tracing tracing = {history, choice, error};
    const VrsTrace trace = {sizeof trace, {{pixel.x, pixel.y}, {1, 1}}, take_record, .user = &tracing};
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .trace = &trace};
    const VrsPlayOptions options = VRS_PLAY_OPTIONS(.controls = &controls);
    if (vrs_player_play(player, choice->pass, &options, error) && !tracing.failed)
        return true;
    history_clear(history);
    return false;
}

size_t history_latest(const History *history, uint32_t draws) {
    size_t latest = 0;
    for (size_t n = 1; n < history->count && history->fragments[n].draw <= draws; n++)
        if (history->fragments[n].wrote || !history->fragments[latest].wrote)
            latest = n;
    return latest;
}
