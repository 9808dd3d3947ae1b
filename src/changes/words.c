#include "changes/words.h"

#include "base/util.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_WORDS_SHOWN = 4 };

/* A buffer has no format. What looks like a float of an everyday size is shown as one. */
static void show_word(char *text, size_t room, const uint8_t *bytes, size_t size) {
    union {
        uint32_t bits;
        float real;
    } word = {0};
    memcpy(&word, bytes, VRS_MIN(size, VRS_WORD));
    const size_t used = strlen(text);
    const char *space = used ? " " : "";
    if (fabsf(word.real) > 1e-10f && fabsf(word.real) < 1e10f)
        snprintf(text + used, room - used, "%s%.8g", space, word.real);
    else
        snprintf(text + used, room - used, word.bits >> 16 ? "%s0x%08x" : "%s%u", space, word.bits);
}

typedef struct Words {
    size_t start;
    char text[256]; /* empty if none differs */
} Words;

static Words describe(const uint8_t *const bytes[VRS_SIDES], size_t size, uint64_t first) {
    char values[VRS_SIDES][72] = {""}, rest[48] = "";
    size_t shown = 0, others = 0;
    Words words = {0};
    for (size_t at = 0; at < size; at += VRS_WORD) {
        if (memcmp(bytes[VRS_NEW] + at, bytes[VRS_OLD] + at, VRS_MIN(size - at, VRS_WORD)) == 0)
            continue;
        words.start = shown ? words.start : at;
        if (at != words.start + shown * VRS_WORD || shown == MOST_WORDS_SHOWN) {
            others++;
            continue;
        }
        for (int side = 0; side < VRS_SIDES; side++)
            show_word(values[side], sizeof *values, bytes[side] + at, size - at);
        shown++;
    }
    if (others)
        snprintf(rest, sizeof rest, "; and %zu more word%s", others, others == 1 ? "" : "s");
    if (shown)
        snprintf(words.text, sizeof words.text, "byte %" PRIu64 " has %s, and had %s%s", first + words.start,
                 values[VRS_NEW], values[VRS_OLD], rest);
    return words;
}

void vrs_compare_bytes(VrsStepPair *pair, const VrsSubject *subject, const uint8_t *const bytes[VRS_SIDES], size_t size,
                       uint64_t first) {
    const Words words = describe(bytes, size, first);
    if (*words.text)
        vrs_note(pair, subject, VRS_NO_STEP, "%s", words.text);
}

void vrs_keep_changed_bytes(VrsStepPair *pair, const VrsChangedBytes *changed) {
    if (pair->has_failed || memcmp(changed->bytes[VRS_NEW], changed->bytes[VRS_OLD], changed->size) == 0)
        return;
    VrsArena *arena = &pair->arena;
    VrsChangedBytes copy = *changed;
    copy.draw = pair->draw;
    copy.label = pair->label;
    for (int side = 0; side < VRS_SIDES; side++)
        copy.bytes[side] = vrs_arena_copy(arena, changed->bytes[side], changed->size);
    if (changed->pushes)
        copy.pushes = vrs_arena_copy(arena, changed->pushes, changed->size / VRS_WORD * sizeof(VrsCommand *));
    VrsChangedBytes *kept = vrs_arena_copy(arena, &copy, sizeof copy);
    if (!kept || !copy.bytes[VRS_NEW] || !copy.bytes[VRS_OLD] || (changed->pushes && !copy.pushes)) {
        vrs_pair_lacks_memory(pair);
        return;
    }
    *(pair->last_changed ? &pair->last_changed->next : &pair->changed) = kept;
    pair->last_changed = kept;
}

void vrs_note_changed_bytes(VrsStepPair *pair) {
    for (const VrsChangedBytes *changed = pair->changed; changed; changed = changed->next) {
        const Words words = describe((const uint8_t *const *)changed->bytes, changed->size, 0);
        pair->draw = changed->draw;
        pair->label = changed->label;
        if (*words.text && vrs_is_first_sight(pair, changed->buffer, pair, vrs_mix_text(0, words.text), 0))
            vrs_note(pair, &changed->subject,
                     changed->buffer ? vrs_buffer_writer(changed->buffer, changed->offset + words.start) : VRS_NO_STEP,
                     "%s", words.text);
    }
}
