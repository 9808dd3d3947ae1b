#include "changes/effects.h"

#include "base/array.h"
#include "base/text.h"
#include "player/frame.h"
#include "player/player.h"
#include "player/stores.h"

#include <stdlib.h>
#include <string.h>

/* Neighbouring words that differ. */
typedef struct Run {
    VrsChangedBytes *changed;
    size_t first, end;
} Run;

typedef struct Search {
    VrsStepPair *pair;
    VrsPlayer *player;
    uint32_t step;
    Run *runs;
    size_t count, capacity;
} Search;

/* What a pass or a dispatch made is no cause, but the result of one. */
static bool is_computed(const VrsStepPair *pair, const VrsChangedBytes *changed, size_t at) {
    const uint32_t writer = changed->buffer ? vrs_buffer_writer(changed->buffer, changed->offset + at) : VRS_NO_STEP;
    return writer != VRS_NO_STEP && vrs_step(pair->scenes[VRS_NEW], writer)->kind != VRS_STEP_TRANSFER;
}

static bool list_runs(Search *search) {
    for (VrsChangedBytes *changed = search->pair->changed; changed; changed = changed->next)
        for (size_t at = 0; at < changed->size; at += VRS_WORD) {
            const size_t end = VRS_MIN(at + VRS_WORD, changed->size);
            if (memcmp(changed->bytes[VRS_NEW] + at, changed->bytes[VRS_OLD] + at, end - at) == 0 ||
                is_computed(search->pair, changed, at))
                continue;
            Run *last = search->count ? &search->runs[search->count - 1] : NULL;
            if (last && last->changed == changed && last->end == at)
                last->end = end;
            else if (VRS_RESERVE(&search->runs, &search->capacity, search->count + 1))
                search->runs[search->count++] = (Run){changed, at, end};
            else
                return false;
        }
    return true;
}

/* Into the player's own copies of the step's buffers and commands. */
static void put(const Search *search, const Run *run, int side) {
    const VrsChangedBytes *changed = run->changed;
    const VrsScene *scene = search->pair->scenes[VRS_NEW];
    if (changed->buffer) {
        const VrsLiveObject *live = &search->player->objects[changed->buffer->index];
        uint8_t *const copies[] = {live->allocation.bytes, live->initial.bytes};
        for (size_t i = 0; i < VRS_COUNT(copies); i++)
            if (copies[i])
                memcpy(copies[i] + changed->offset + run->first, changed->bytes[side] + run->first,
                       run->end - run->first);
        return;
    }
    void *const *arguments = search->player->passes[scene->steps[search->step]].arguments;
    for (size_t at = run->first; arguments && at < run->end; at += VRS_WORD) {
        const VrsCommand *command = changed->pushes[at / VRS_WORD];
        const VrsCmdPushConstants *push = command ? arguments[command - vrs_step(scene, search->step)->commands] : NULL;
        if (push)
            memcpy((uint8_t *)push->pValues + (at - push->offset), changed->bytes[side] + at, VRS_WORD);
    }
}

static bool write_store(FILE *out, VrsPlayer *player, const VrsSceneStore *store) {
    void *bytes = malloc(store->captured.size + 1);
    const bool ok = bytes && vrs_player_read_store(player, store, bytes, &(VrsError){0});
    if (ok)
        fwrite(bytes, 1, store->captured.size, out);
    free(bytes);
    return ok;
}

/* All its results in a row. Without bytes if it cannot be played. */
static VrsText play(const Search *search) {
    const VrsScenePass *step = search->pair->steps[VRS_NEW];
    VrsError ignored;
    VrsText results;
    if (!vrs_text_begin(&results, NULL))
        return results;
    bool ok = vrs_player_play_step(search->player, search->step, NULL, &ignored);
    for (uint32_t i = 0; ok && i < step->target_count; i++) {
        const VrsPicture *picture = step->targets[i].captured ? vrs_player_read(search->player, i, &ignored) : NULL;
        ok = !step->targets[i].captured || (picture && fwrite(picture->texels, picture->size, 1, results.stream));
    }
    for (uint32_t i = 0; ok && i < step->store_count; i++)
        ok = !vrs_player_has_object(search->player, step->stores[i].object) ||
             write_store(results.stream, search->player, &step->stores[i]);
    results.bytes = vrs_text_finish_if(&results, ok, NULL);
    return results;
}

typedef struct Group {
    const Run *first, *end;
} Group;

static bool is_harmless(const Search *search, Group group, const VrsText *expected) {
    for (const Run *run = group.first; run < group.end; run++)
        put(search, run, VRS_OLD);
    const VrsText results = play(search);
    const bool is_same =
        results.bytes && results.size == expected->size && memcmp(results.bytes, expected->bytes, results.size) == 0;
    free(results.bytes);
    for (const Run *run = group.first; run < group.end; run++)
        put(search, run, VRS_NEW);
    return is_same;
}

/* Between two inputs, if it has several. */
static const Run *find_middle(Group group) {
    const Run *middle = group.first + (group.end - group.first) / 2, *before = middle, *after = middle;
    while (before > group.first && before[-1].changed == middle->changed)
        before--;
    while (after < group.end && after->changed == middle->changed)
        after++;
    return before > group.first ? before : after < group.end ? after : middle;
}

/* Breadth first, so that whole inputs are ruled out before the plays are spent on the words of one. */
static void search_groups(const Search *search, const VrsText *expected, Group *queue, uint32_t *plays) {
    size_t length = 0;
    queue[length++] = (Group){search->runs, search->runs + search->count};
    for (size_t i = 0; i < length && (i == 0 || *plays); i++) {
        const Group group = queue[i];
        *plays -= i > 0;
        if (is_harmless(search, group, expected)) {
            for (const Run *run = group.first; run < group.end; run++)
                memcpy(run->changed->bytes[VRS_OLD] + run->first, run->changed->bytes[VRS_NEW] + run->first,
                       run->end - run->first);
        } else if (group.end - group.first > 1) {
            queue[length++] = (Group){group.first, find_middle(group)};
            queue[length++] = (Group){find_middle(group), group.end};
        }
    }
}

void vrs_drop_harmless_words(VrsStepPair *pair, VrsPlayer *player, uint32_t step, uint32_t *plays) {
    Search search = {pair, player, step};
    Group *queue = calloc(2 * (size_t)*plays + 3, sizeof *queue);
    if (!queue || !list_runs(&search)) {
        vrs_pair_lacks_memory(pair);
    } else if (search.count) {
        const VrsText expected = play(&search);
        if (expected.bytes)
            search_groups(&search, &expected, queue, plays);
        free(expected.bytes);
    }
    free(queue);
    free(search.runs);
}
