/* The report for a terminal, and the phrases that the other formats take from it. */
#include "diff/report.h"
#include "diff/verdict.h"

#include <inttypes.h>

enum { MOST_CAUSES_LISTED = 4 };

const char *vrs_outcome_name(VrsItemOutcome outcome) {
    static const char *const names[] = {"passed", "failed", "not-judged", "nothing-to-compare"};
    return names[outcome];
}

bool vrs_is_of_stores(const VrsVerdict *verdict) {
    return verdict->target_count && verdict->targets[0]->target == VRS_STORES_TARGET;
}

const char *vrs_target_units(const VrsTargetVerdict *target) {
    return target->target != VRS_STORES_TARGET ? "pixels" : target->aspect ? "texels" : "words";
}

uint64_t vrs_allowed_pixels(const VrsTargetVerdict *target) {
    uint64_t count = 0;
    for (int i = VRS_PIXEL_PRECISION; i < VRS_PIXEL_CLASS_LIMIT; i++)
        count += target->counts[i];
    return count;
}

void vrs_write_pass_name(FILE *out, VrsEscape *escape, const VrsVerdict *verdict) {
    fprintf(out, "pass %u", verdict->pass);
    if (*verdict->name) {
        fputs(" (", out);
        escape(out, verdict->name);
        fputc(')', out);
    }
}

/* Rounded down, so that 100% means all. Written without a decimal sign, which the locale would choose. */
static unsigned percent(uint64_t part, uint64_t whole) {
    return (unsigned)(100 * part / whole);
}

void vrs_write_revealing(FILE *out, uint64_t coarse_pixels, uint64_t revealing_pixels) {
    if (!coarse_pixels)
        fputs("nothing is shaded coarsely", out);
    else if (!revealing_pixels)
        fputs("0% of the coarse area could reveal a wrong rate, so this proves nothing about rates", out);
    else
        fprintf(out, "%u%% of the coarse area could reveal a wrong rate", percent(revealing_pixels, coarse_pixels));
}

void vrs_write_rate_evidence(FILE *out, VrsEscape *escape, const VrsVerdict *verdict) {
    if (verdict->measured_pixels) {
        fprintf(out, "the device's rate was measured in %" PRIu64 " pixels, and is ", verdict->measured_pixels);
        if (verdict->wrong_rate_pixels)
            fprintf(out, "wrong in %" PRIu64, verdict->wrong_rate_pixels);
        else
            fputs("legal in all", out);
        return;
    }
    vrs_write_revealing(out, verdict->coarse_pixels, verdict->revealing_pixels);
    if (verdict->not_measured) {
        fputs("; the rates are not measured: ", out);
        escape(out, verdict->not_measured);
    }
}

void vrs_write_sharpness(FILE *out, const VrsVerdict *verdict) {
    fprintf(out, "the bounds are sharp in %u%% of the drawn pixels%s",
            percent(verdict->sharp_pixels, verdict->surveyed_pixels),
            vrs_is_hardly_judged(verdict) ? ", so values were hardly judged" : "");
}

void vrs_write_totals(FILE *out, const VrsReportTotals *totals) {
    fprintf(out, "%u passed, %u failed, %u not judged", totals->outcomes[VRS_ITEM_PASSED],
            totals->outcomes[VRS_ITEM_FAILED], totals->outcomes[VRS_ITEM_NOT_JUDGED]);
    if (totals->outcomes[VRS_ITEM_EMPTY])
        fprintf(out, ", %u with nothing to compare", totals->outcomes[VRS_ITEM_EMPTY]);
}

/* As one word of a POSIX shell. */
static void write_word(FILE *out, VrsEscape *escape, const char *word) {
    if (*word && !word[strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./")]) {
        fputs(word, out);
        return;
    }
    escape(out, "'");
    while (*word) {
        char character[5] = {0};
        const size_t length = vrs_character_length((const uint8_t *)word);
        memcpy(character, word, length ? length : 1);
        escape(out, *word == '\'' ? "'\\''" : character);
        word += length ? length : 1;
    }
    escape(out, "'");
}

static void write_command(FILE *out, VrsEscape *escape, const char *command, const VrsReportItem *item,
                          const VrsWrongRegion *region) {
    const char *profile = vrs_full_verdict(item->verdict)->profile_argument;
    fprintf(out, "vrsref %s %s", command, *item->path == '-' ? "./" : "");
    write_word(out, escape, item->path);
    if (profile) {
        fputs(" --profile ", out);
        write_word(out, escape, profile);
    }
    fprintf(out, " --pass %u", item->verdict->pass);
    if (region && region->layer)
        fprintf(out, " --layer %u", region->layer);
    if (region)
        fprintf(out, " --pixel %d,%d", region->worst.x, region->worst.y);
}

void vrs_write_explain_command(FILE *out, VrsEscape *escape, const VrsReportItem *item, const VrsWrongRegion *region) {
    write_command(out, escape, "explain", item, region);
}

void vrs_write_worst_place(FILE *out, VrsEscape *escape, const VrsVerdict *verdict, const VrsWrongRegion *region) {
    fputs("worst in ", out);
    escape(out, verdict->targets[region->target]->name);
    if (region->draw)
        fprintf(out, ", under draw %u", region->draw);
    if (region->label) {
        fputs(" (", out);
        escape(out, region->label);
        fputc(')', out);
    }
}

static void write_target(FILE *out, VrsEscape *escape, const VrsTargetVerdict *target) {
    const uint64_t *counts = target->counts;
    fputs("  ", out);
    escape(out, target->name);
    if (target->target == VRS_STORES_TARGET)
        fprintf(out, ", in %s", vrs_target_units(target));
    else if (target->aspect == VK_IMAGE_ASPECT_STENCIL_BIT)
        fputs(":stencil", out);
    fprintf(out, ": %" PRIu64 " matching, %" PRIu64 " allowed", counts[VRS_PIXEL_MATCHING], vrs_allowed_pixels(target));
    const char *separator = " (";
    for (int i = VRS_PIXEL_PRECISION; i < VRS_PIXEL_CLASS_LIMIT; i++)
        if (counts[i]) {
            fprintf(out, "%s%s %" PRIu64, separator, vrs_pixel_class_name(i), counts[i]);
            separator = ", ";
        }
    fprintf(out, "%s, %" PRIu64 " undefined, %" PRIu64 " wrong\n", *separator == ',' ? ")" : "",
            counts[VRS_PIXEL_UNDEFINED], counts[VRS_PIXEL_WRONG]);
}

static uint32_t regions_with_cause(const VrsVerdict *verdict, uint32_t end, const char *cause) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < end; i++)
        count += strcmp(verdict->regions[i]->cause, cause) == 0;
    return count;
}

/* The largest region of each cause. */
static void write_causes(FILE *out, VrsEscape *escape, const VrsReportItem *item) {
    const VrsVerdict *verdict = item->verdict;
    for (uint32_t i = 0, listed = 0; i < verdict->region_count && listed < MOST_CAUSES_LISTED; i++) {
        const VrsWrongRegion *region = verdict->regions[i];
        if (regions_with_cause(verdict, i, region->cause))
            continue;
        listed++;
        fputs("  ", out);
        escape(out, region->message);
        fprintf(out, "\n    %" PRIu64 " pixels within %ux%u at %d,%d", region->pixels, region->area.extent.width,
                region->area.extent.height, region->area.offset.x, region->area.offset.y);
        const uint32_t others = regions_with_cause(verdict, verdict->region_count, region->cause) - 1;
        if (others)
            fprintf(out, ", and %s%u more region%s", verdict->region_count == VRS_MAX_REGIONS ? "at least " : "",
                    others, others > 1 ? "s" : "");
        fputs("\n    ", out);
        vrs_write_worst_place(out, escape, verdict, region);
        fputs("\n    ", out);
        vrs_write_explain_command(out, escape, item, region);
        fputc('\n', out);
        if (i == 0 && vrs_full_verdict(verdict)->is_of_capture) {
            fputs("    ", out);
            write_command(out, escape, "shrink", item, region);
            fputs(" -o small.vrs\n", out);
        }
    }
}

static void write_wrong_stores(FILE *out, VrsEscape *escape, const VrsVerdict *verdict) {
    for (uint32_t i = 0; i < verdict->region_count; i++) {
        fputs("  ", out);
        escape(out, verdict->targets[verdict->regions[i]->target]->name);
        fputs(": ", out);
        escape(out, verdict->regions[i]->message);
        fputc('\n', out);
    }
}

static void write_notes(FILE *out, VrsEscape *escape, const VrsFullVerdict *verdict) {
    for (uint32_t i = 0; i < verdict->note_count; i++) {
        fputs("  note: ", out);
        escape(out, verdict->notes[i]);
        fputc('\n', out);
    }
}

VrsWrongRegion vrs_source_region(const VrsVerdict *verdict, uint32_t source) {
    const VkOffset3D pixel = vrs_full_verdict(verdict)->survey.sources[source].pixel;
    return (VrsWrongRegion){.layer = pixel.z, .worst = {pixel.x, pixel.y}};
}

void vrs_write_undefined(FILE *out, VrsEscape *escape, const VrsReportItem *item) {
    const VrsSurvey *survey = &vrs_full_verdict(item->verdict)->survey;
    for (uint32_t i = 0; i < survey->source_count; i++) {
        const VrsWrongRegion region = vrs_source_region(item->verdict, i);
        fputs("  an undefined value comes from ", out);
        escape(out, survey->sources[i].where.text);
        fputs("\n    ", out);
        vrs_write_explain_command(out, escape, item, &region);
        fputc('\n', out);
    }
}

void vrs_write_details(FILE *out, VrsEscape *escape, const VrsReportItem *item) {
    if (item->problem) {
        fputs("  ", out);
        escape(out, item->problem);
        fputc('\n', out);
        return;
    }
    const VrsVerdict *verdict = item->verdict;
    if (vrs_is_of_stores(verdict))
        write_wrong_stores(out, escape, verdict);
    else
        write_causes(out, escape, item);
    vrs_write_undefined(out, escape, item);
    write_notes(out, escape, vrs_full_verdict(verdict));
    for (uint32_t i = 0; i < verdict->target_count; i++)
        write_target(out, escape, verdict->targets[i]);
    if (vrs_is_of_stores(verdict))
        return;
    if (verdict->surveyed_pixels) {
        fputs("  ", out);
        vrs_write_sharpness(out, verdict);
        fputc('\n', out);
    }
    fputs("  ", out);
    vrs_write_rate_evidence(out, escape, verdict);
    fputc('\n', out);
}

static bool write_item(FILE *out, const VrsReportItem *item) {
    static const char *const words[] = {"PASSED", "FAILED", "NOT JUDGED", "NOTHING TO COMPARE"};
    fprintf(out, "%s ", words[vrs_item_outcome(item)]);
    vrs_write_plain(out, item->path);
    if (item->verdict) {
        fputs(", ", out);
        vrs_write_pass_name(out, vrs_write_plain, item->verdict);
    }
    fputc('\n', out);
    vrs_write_details(out, vrs_write_plain, item);
    return true;
}

static void write_end(FILE *out, const VrsReportTotals *totals) {
    vrs_write_totals(out, totals);
    if (totals->items > 1 && totals->coarse_pixels) {
        fputs("; ", out);
        vrs_write_revealing(out, totals->coarse_pixels, totals->revealing_pixels);
    }
    fputc('\n', out);
}

const VrsReportWriter vrs_text_writer = {.item = write_item, .end = write_end, .brief = true};
