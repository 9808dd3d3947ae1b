/* Grouping events by their lines. */
#include "shader/inspect/recorder.h"

static const SourceLine *line_of(const Recorder *r, const VrsEvent *event) {
    const SourceLine *line = vrs_unit_source_line(r->unit, &(Node){.origin = event->word});
    return line && line->line ? line : NULL;
}

/* Variables are all declared before the first statement, and arguments belong to their call. */
static bool may_begin_visit(const Recorder *r, const VrsEvent *event) {
    return opcode_of(r->unit->ir.code + event->word) != SpvOpVariable && event->kind != VRS_EVENT_ARGUMENT;
}

static bool has_lines(const Recorder *r) {
    for (uint32_t n = 0; n < r->recording.event_count; n++)
        if (may_begin_visit(r, &r->recording.events[n]) && line_of(r, &r->recording.events[n]))
            return true;
    return false;
}

/* By word, from 1. */
static const uint32_t *count_instructions(Recorder *r) {
    const Module *module = r->unit->module;
    uint32_t *numbers = JOB_NEW(&r->job, uint32_t, module->end - r->unit->ir.code), count = 0;
    for (const uint32_t *at = module->first; at < module->end; at += length_of(at))
        numbers[at - r->unit->ir.code] = ++count;
    return numbers;
}

void vrs_find_visits(Recorder *r) {
    VrsRecording *recording = &r->recording;
    const uint32_t *numbers = has_lines(r) ? NULL : count_instructions(r);
    /* By word: the last visit that executed it, from 1. A loop on one line makes a visit for each turn. */
    uint32_t *executed_in = JOB_NEW(&r->job, uint32_t, r->unit->module->end - r->unit->ir.code);
    for (uint32_t n = 0; n < recording->event_count; n++) {
        const VrsEvent *event = &recording->events[n];
        const SourceLine *line = line_of(r, event);
        if (may_begin_visit(r, event) && (numbers || line)) {
            const VrsVisit *last = recording->visit_count ? &recording->visits[recording->visit_count - 1] : NULL;
            const VrsVisit next = {numbers ? NULL : vrs_source_file(&r->symbols, line->file),
                                   numbers ? numbers[event->word] : line->line, event->call, n};
            if (!last || last->file != next.file || last->line != next.line || last->call != next.call ||
                executed_in[event->word] == recording->visit_count) {
                RESERVE(r, recording->visits, visit_capacity, recording->visit_count + 1);
                recording->visits[recording->visit_count++] = next;
            }
            executed_in[event->word] = recording->visit_count;
        }
        if (recording->visit_count)
            recording->visits[recording->visit_count - 1].end = n + 1;
    }
    recording->files = r->symbols.files;
}
