#include "debug/step/debugger.h"

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"
#include "debug/fragment.h"

#include <stdlib.h>
#include <string.h>

static uint32_t count_lines(VrsText *text) {
    uint32_t count = 0;
    fflush(text->stream);
    for (size_t n = 0; n < text->size; n++)
        count += text->bytes[n] == '\n';
    return count;
}

/* Gives the number of lines up to the end of the decision, and up to the result. */
static bool write_report(VrsDebugger *d, uint32_t ends[2], VrsError *error) {
    VrsText text;
    if (!vrs_text_begin(&text, error))
        return false;
    vrs_print_decided(text.stream, d->record, &(VrsMeasuredPixel){0});
    ends[0] = count_lines(&text);
    vrs_print_shaded(text.stream, d->record);
    ends[1] = count_lines(&text);
    vrs_print_outcome(text.stream, d->record);
    if (d->invocation.recording)
        vrs_print_agreement(text.stream, d->invocation.recording);
    d->report.name = "fragment.txt";
    return (d->report_text = vrs_text_finish(&text, error)) &&
           (vrs_split_source(&d->report, d->report_text) || vrs_fail_memory(error));
}

static void add_shader_stops(VrsDebugger *d) {
    const VrsRecording *recording = d->invocation.recording;
    for (uint32_t n = 0; n < recording->visit_count; n++) {
        const VrsVisit *visit = &recording->visits[n];
        VrsStop *stop = &d->stops[d->stop_count++];
        *stop = (VrsStop){vrs_source_of(&d->invocation.sources, visit), visit->line, visit, visit->first,
                          recording->calls[visit->call].depth};
        const VrsStop *before = stop - 1;
        while (before->depth > stop->depth)
            before--;
        stop->resumes = before != stop - 1 && before->source == stop->source && before->line == stop->line;
    }
}

static bool list_stops(VrsDebugger *d, VrsError *error) {
    const VrsRecording *recording = d->invocation.recording;
    uint32_t ends[2];
    if (!write_report(d, ends, error))
        return false;
    if (!(d->stops = calloc(ends[0] + (recording ? recording->visit_count : 0) + 1, sizeof *d->stops)))
        return vrs_fail_memory(error);
    for (uint32_t line = 1; line <= ends[0]; line++)
        d->stops[d->stop_count++] = (VrsStop){&d->report, line};
    if (recording)
        add_shader_stops(d);
    d->stops[d->stop_count++] = (VrsStop){&d->report, ends[1] + 1, .time = recording ? recording->event_count : 0};
    return true;
}

VrsDebugger *vrs_debugger_open(const char *path, const VrsProfile *profile, const VrsPixelQuestion *question,
                               VrsError *error) {
    VrsDebugger *d = calloc(1, sizeof *d);
    if (!d) {
        vrs_fail_memory(error);
        return NULL;
    }
    d->subject.question = *question;
    if ((d->scene = vrs_scene_open(path, error)) &&
        (d->player = vrs_player_create(d->scene, &(VrsPlayerOptions)VRS_PLAYER_OPTIONS(.profile = profile), error)) &&
        vrs_trace_subject(&d->subject, d->player, d->scene, NULL, NULL, error) &&
        (d->record = vrs_chosen_fragment(&d->subject, error)) &&
        (!d->record->shaded || vrs_find_invocation(&d->invocation, d->player, d->scene, d->record, error)) &&
        list_stops(d, error))
        return d;
    vrs_debugger_close(d);
    return NULL;
}

void vrs_debugger_close(VrsDebugger *d) {
    if (!d)
        return;
    free(d->breakpoints);
    free(d->stops);
    free(d->report.lines);
    free(d->report_text);
    vrs_free_invocation(&d->invocation);
    vrs_free_subject(&d->subject);
    vrs_player_destroy(d->player);
    vrs_scene_close(d->scene);
    free(d);
}

/* ---- Moving ---- */

static bool is_at(const VrsStop *stop, VrsBreakpoint place) {
    return stop->source == place.source && stop->line == place.line && !stop->resumes;
}

bool vrs_debugger_move(VrsDebugger *d, VrsMove move, bool backwards) {
    const VrsStop *from = &d->stops[d->at];
    while (backwards ? d->at > 0 : d->at + 1 < d->stop_count) {
        const VrsStop *stop = &d->stops[backwards ? --d->at : ++d->at];
        for (size_t n = 0; n < d->breakpoint_count; n++)
            if (is_at(stop, d->breakpoints[n]))
                return true;
        const bool has_left = stop->depth < from->depth || !stop->visit != !from->visit;
        if (move == VRS_MOVE_INTO || (move != VRS_MOVE_ON && has_left) ||
            (move == VRS_MOVE_OVER && stop->depth == from->depth && !stop->resumes))
            break;
    }
    return false;
}

const VrsStop *vrs_calling_stop(const VrsDebugger *d, const VrsStop *stop) {
    for (const VrsStop *earlier = stop; stop->depth && earlier->visit; earlier--)
        if (earlier->depth < stop->depth)
            return earlier;
    return NULL;
}

const char *vrs_stop_function(const VrsDebugger *d, const VrsStop *stop) {
    return stop->visit                            ? d->invocation.recording->calls[stop->visit->call].function
           : stop == &d->stops[d->stop_count - 1] ? "the result"
                                                  : "the rate decision";
}

/* ---- Breakpoints ---- */

static bool is_separator(char c) {
    return c == '/' || c == '\\';
}

static uint32_t count_equal_parts(const char *a, const char *b) {
    const char *x = a + strlen(a), *y = b + strlen(b);
    for (uint32_t parts = 0;; x--, y--) {
        const bool ends_part = (x == a || is_separator(x[-1])) && (y == b || is_separator(y[-1]));
        parts += ends_part;
        if (x == a || y == b || (!ends_part && x[-1] != y[-1]))
            return parts;
    }
}

const VrsSource *vrs_debugger_find_source(const VrsDebugger *d, const char *path) {
    const VrsSources *sources = &d->invocation.sources;
    const VrsSource *best = NULL;
    for (uint32_t n = 0, most = 0; n <= sources->count; n++) {
        const VrsSource *source = n < sources->count ? &sources->items[n] : &d->report;
        const uint32_t parts = count_equal_parts(source->name, path);
        best = parts > most ? source : best;
        most = parts > most ? parts : most;
    }
    return best;
}

bool vrs_add_breakpoint(VrsDebugger *d, VrsBreakpoint breakpoint) {
    if (!VRS_RESERVE(&d->breakpoints, &d->breakpoint_capacity, d->breakpoint_count + 1))
        return false;
    d->breakpoints[d->breakpoint_count++] = breakpoint;
    return true;
}

void vrs_remove_breakpoints(VrsDebugger *d, VrsBreakpoint which) {
    size_t kept = 0;
    for (size_t n = 0; n < d->breakpoint_count; n++)
        if ((which.source && d->breakpoints[n].source != which.source) ||
            (which.line && d->breakpoints[n].line != which.line))
            d->breakpoints[kept++] = d->breakpoints[n];
    d->breakpoint_count = kept;
}

bool vrs_comes_to(const VrsDebugger *d, VrsBreakpoint place) {
    for (uint32_t n = 0; n < d->stop_count; n++)
        if (is_at(&d->stops[n], place))
            return true;
    return false;
}
