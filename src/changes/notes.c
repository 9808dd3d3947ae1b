#include "changes/notes.h"

#include "base/array.h"
#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A capture calls the others "image 3" and the like, by their order in the step. */
static bool has_own_name(const VrsObject *object) {
    char kind[8], rest;
    return object && object->name &&
           !(sscanf(object->name, "%7[a-z] %*[0-9]%c", kind, &rest) == 1 &&
             (!strcmp(kind, "image") || !strcmp(kind, "buffer") || !strcmp(kind, "shader")));
}

VrsSubject vrs_subject(const char *kind, const VrsObject *object, const char *format, ...) {
    VrsSubject subject = {kind};
    va_list args;
    va_start(args, format);
    vsnprintf(subject.what, sizeof subject.what, format, args);
    va_end(args);
    const size_t used = strlen(subject.what);
    if (has_own_name(object))
        snprintf(subject.what + used, sizeof subject.what - used, " (%s)", object->name);
    return subject;
}

void vrs_pair_lacks_memory(VrsStepPair *pair) {
    pair->has_failed = pair->has_failed || !vrs_fail_memory(pair->error);
}

void vrs_note(VrsStepPair *pair, const VrsSubject *subject, uint32_t writer, const char *format, ...) {
    char message[400];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    json_t *note = json_pack("{ss so so}", "kind", subject->kind, "what", vrs_json_text(subject->what), "message",
                             vrs_json_text(message));
    if (pair->draw)
        vrs_json_put(&note, "draw", json_integer(pair->draw));
    if (pair->draw && pair->label && *pair->label)
        vrs_json_put(&note, "label", vrs_json_text(pair->label));
    if (writer != VRS_NO_STEP)
        vrs_json_put(&note, "writer", json_integer(writer));
    if (json_array_append_new(pair->notes, note) != 0)
        vrs_pair_lacks_memory(pair);
}

bool vrs_is_first_sight(VrsStepPair *pair, const void *ours, const void *theirs, uint64_t our_detail,
                        uint64_t their_detail) {
    char key[80];
    snprintf(key, sizeof key, "%p %p %" PRIx64 " %" PRIx64, ours, theirs, our_detail, their_detail);
    if (pair->has_failed || json_object_get(pair->seen, key))
        return false;
    if (json_object_set_new(pair->seen, key, json_null()) != 0)
        vrs_pair_lacks_memory(pair);
    return true;
}

const uint8_t *vrs_load_data(VrsStepPair *pair, int side, const VrsData *data) {
    for (size_t i = pair->loaded_count; i-- > 0;)
        if (pair->loaded[i].data == data)
            return pair->has_failed ? NULL : pair->loaded[i].bytes;
    uint8_t *bytes = pair->has_failed ? NULL : vrs_arena_alloc(&pair->arena, data->size + 1, 1);
    if (!bytes || !VRS_RESERVE(&pair->loaded, &pair->loaded_capacity, pair->loaded_count + 1)) {
        vrs_pair_lacks_memory(pair);
        return NULL;
    }
    pair->loaded[pair->loaded_count++] = (VrsLoadedData){data, bytes};
    pair->has_failed = !vrs_scene_read_data(pair->scenes[side], data, bytes, pair->error);
    return pair->has_failed ? NULL : bytes;
}

void vrs_step_pair_finish(VrsStepPair *pair) {
    vrs_arena_free(&pair->arena);
    free(pair->loaded);
    json_decref(pair->seen);
}
