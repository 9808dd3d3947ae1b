#include "base/capture_settings.h"

#include "base/error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value ? value : "";
}

static bool is_on(const char *name) {
    return *variable(name) && strcmp(variable(name), "0") != 0;
}

static bool take_number(const char **text, uint32_t *number) {
    if (!isdigit((unsigned char)**text))
        return false;
    char *end;
    const unsigned long long value = strtoull(*text, &end, 10);
    *text = end;
    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

static bool take_range(const char **text, VrsFrameRange *range) {
    if (!take_number(text, &range->first))
        return false;
    range->last = range->first;
    if (**text != '-')
        return true;
    ++*text;
    return take_number(text, &range->last) && range->first <= range->last;
}

static bool parse_frames(const char *text, VrsCaptureSettings *settings) {
    for (settings->frame_range_count = 0; settings->frame_range_count < VRS_MAX_FRAME_RANGES; text++) {
        if (!take_range(&text, &settings->frames[settings->frame_range_count++]))
            return false;
        if (*text != ',')
            return !*text;
    }
    return false;
}

static bool parse_count(const char *text, uint32_t *count) {
    return take_number(&text, count) && !*text && *count;
}

static bool copy_text(char *destination, size_t size, const char *name, VrsError *error) {
    const size_t length = strlen(variable(name));
    if (length >= size)
        return vrs_fail(error, "%s is longer than %zu bytes", name, size - 1);
    memcpy(destination, variable(name), length + 1);
    return true;
}

bool vrs_read_capture_settings(VrsCaptureSettings *settings, VrsError *error) {
    const char *frames = variable(VRS_CAPTURE_FRAMES), *count = variable(VRS_CAPTURE_COUNT);
    *settings = (VrsCaptureSettings){.all_passes = is_on(VRS_CAPTURE_ALL_PASSES) || is_on(VRS_CAPTURE_WHOLE_FRAMES),
                                     .whole_frames = is_on(VRS_CAPTURE_WHOLE_FRAMES),
                                     .count = UINT32_MAX,
                                     .frames = {{0, UINT32_MAX}},
                                     .frame_range_count = 1};
    if (*frames && !parse_frames(frames, settings))
        return vrs_fail(error, "frames \"%s\": expected up to %d numbers or rising ranges, as in 0,10-12", frames,
                        VRS_MAX_FRAME_RANGES);
    if (*count && !parse_count(count, &settings->count))
        return vrs_fail(error, "count \"%s\": expected a number above 0", count);
    if (settings->whole_frames && (*count || *variable(VRS_CAPTURE_LABEL)))
        return vrs_fail(error, "whole frames are chosen only by their numbers, not by a %s",
                        *count ? "count" : "label");
    return copy_text(settings->label, sizeof settings->label, VRS_CAPTURE_LABEL, error) &&
           copy_text(settings->folder, sizeof settings->folder, VRS_CAPTURE_FOLDER, error);
}

bool vrs_frames_are_chosen(const VrsCaptureSettings *settings, uint32_t first, uint32_t last) {
    for (uint32_t i = 0; i < settings->frame_range_count; i++)
        if (settings->frames[i].first <= last && first <= settings->frames[i].last)
            return true;
    return false;
}
