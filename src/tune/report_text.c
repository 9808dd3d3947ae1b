#include "compare/report.h"
#include "tune/report.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_DRAWS_IN_TEXT = 8 };

/* Names come last in each row, as they can have any width. */
#define SAVING_HEADING "invocations      at 1x1   saved  work saved"

static void write_saving(FILE *out, VrsSaving saving) {
    fprintf(out, "%11" PRIu64 " %11" PRIu64 " %6.1f%% %10.1f%%  ", saving.invocations, saving.invocations_at_1x1,
            100 * vrs_invocations_saved(saving), 100 * vrs_work_saved(saving));
}

static void write_label(FILE *out, VrsEscape *escape, const char *label) {
    if (!label || !*label)
        return;
    fputs(" (", out);
    escape(out, label);
    fputc(')', out);
}

void vrs_write_tuning_notes(FILE *out, VrsEscape *escape, const VrsTuning *tuning) {
    const VrsTunedFrame *frame = &tuning->frame;
    if (!vrs_saving_of(tuning, tuning->lead).invocations_at_1x1)
        fputs("Note: this frame shades nothing in a pass with rates.\n", out);
    VrsError lost;
    if (vrs_find_lost_picture(frame->scene, &frame->steps, &lost) != VRS_NO_STEP) {
        fputs("Note: ", out);
        escape(out, lost.message);
        fputc('\n', out);
    }
    for (uint32_t step = frame->steps.first_linked; step <= frame->steps.last; step++) {
        const char *problem = tuning->at_1x1.stand_ins[step - frame->steps.first_linked];
        if (!problem)
            continue;
        fputs("Note: ", out);
        escape(out, vrs_step_title(frame->scene, step).text);
        fputs(" stands in with its stored result, which no rate changes: ", out);
        escape(out, problem);
        fputc('\n', out);
    }
}

void vrs_write_candidate_table(FILE *out, VrsEscape *escape, const VrsTuning *tuning) {
    fputs(SAVING_HEADING "    FLIP     PSNR\n", out);
    for (uint32_t i = 0; i < tuning->row_count; i++) {
        const VrsCandidate *candidate = tuning->rows[i];
        if (candidate->refusal) {
            fprintf(out, "%62s", "");
        } else {
            write_saving(out, vrs_saving_of(tuning, candidate));
            fprintf(out, "%.4f  %4.1f dB  ", candidate->difference.flip, candidate->difference.psnr);
        }
        escape(out, candidate->name);
        if (candidate->refusal) {
            fputs(" cannot be played:\n    ", out);
            escape(out, candidate->refusal);
        }
        fputc('\n', out);
    }
}

static bool write_gainless_draws(FILE *out, VrsEscape *escape, const VrsTuning *tuning, const VrsCandidate *candidate,
                                 size_t most) {
    size_t count;
    VrsGainlessDraw *draws = vrs_gainless_draws(&tuning->frame, candidate, &tuning->at_1x1, &count);
    if (!draws)
        return false;
    const double work = (double)vrs_saving_of(tuning, candidate).work;
    if (count)
        fputs("\nDraws that gain nothing, with their share of the work that is left:\n", out);
    for (const VrsGainlessDraw *draw = draws; draw < draws + count && draw < draws + most; draw++) {
        fprintf(out, "%6.1f%%  pass %u, draw %u", 100 * (double)draw->saving.work / work, draw->pass, draw->draw);
        write_label(out, escape, draw->label);
        fputs(": ", out);
        escape(out, draw->message);
        fputc('\n', out);
    }
    if (count > most)
        fprintf(out, "         and %zu more, which --json lists\n", count - most);
    free(draws);
    return true;
}

bool vrs_write_candidate_details(FILE *out, VrsEscape *escape, const VrsTuning *tuning, const VrsCandidate *candidate,
                                 size_t most_draws) {
    const VrsTunedFrame *frame = &tuning->frame;
    fputs(SAVING_HEADING "\n", out);
    for (uint32_t step = frame->steps.first; step <= frame->steps.last; step++) {
        if (!vrs_uses_rates(frame, step))
            continue;
        write_saving(out, vrs_step_saving(frame, candidate, &tuning->at_1x1, step));
        fprintf(out, "pass %u", frame->scene->steps[step]);
        write_label(out, escape, vrs_given_pass_name(frame->scene, frame->scene->steps[step]));
        fputc('\n', out);
    }
    write_saving(out, vrs_saving_of(tuning, candidate));
    fputs("the passes with rates\n", out);
    write_saving(out, vrs_frame_saving(frame, candidate, &tuning->at_1x1, VRS_ALL_PASSES));
    fputs("all passes\n\nThe picture against 1x1: ", out);
    vrs_write_quality(out, candidate->difference.flip, candidate->difference.psnr);
    fputc('\n', out);
    return write_gainless_draws(out, escape, tuning, candidate, most_draws);
}

static void write_limits(FILE *out, VrsEscape *escape, const VrsTuning *tuning, const VrsCandidate *candidate) {
    const VrsTuneOptions *options = tuning->frame.options;
    const uint32_t misses = vrs_misses(tuning, candidate);
    fputs(misses ? "FAILED " : "PASSED ", out);
    escape(out, candidate->name);
    fputc('\n', out);
    if (misses & VRS_MISSES_ERROR)
        fprintf(out, "  its FLIP of %.4g is above %g\n", candidate->difference.flip, options->max_error);
    if (misses & VRS_MISSES_SAVING)
        fprintf(out, "  it saves %.4g%% of the invocations, which is less than %g%%\n",
                100 * vrs_invocations_saved(vrs_saving_of(tuning, candidate)), 100 * options->min_saving);
    if (misses & VRS_MISSES_TILE_ERROR)
        fprintf(out, "  a tile's FLIP is above %g even at 1x1, so other rates cause it\n", options->tile_error);
}

void vrs_write_tuning_outcome(FILE *out, VrsEscape *escape, const VrsTuning *tuning) {
    const VrsProposal *proposal = &tuning->proposal;
    if (tuning->frame.options->proposes)
        fprintf(out,
                "The proposal is %ux%u, in %s's encoding, for tiles of %ux%u. Its worst tile has a FLIP of %.4f.\n",
                proposal->image.width, proposal->image.height,
                proposal->image.encoding == VRS_RATE_ENCODING_GODOT ? "Godot" : "Vulkan", proposal->tile.width,
                proposal->tile.height, proposal->worst_tile);
    for (uint32_t i = 0; i < tuning->row_count; i++)
        if (vrs_is_held_to_limits(tuning, tuning->rows[i]))
            write_limits(out, escape, tuning, tuning->rows[i]);
    if (tuning->blocking_step != VRS_NO_STEP)
        fprintf(
            out,
            "NOT JUDGED: step %u cannot be played, which may hide the error. --allow-skipped judges all the same.\n",
            tuning->blocking_step);
}

bool vrs_write_tuning_text(FILE *out, const VrsTuning *tuning) {
    const VrsRgba *picture = &tuning->at_1x1.picture.rgba;
    vrs_write_plain(out, tuning->frame.options->path);
    fprintf(out, ", frame %u, %ux%u: ", tuning->frame.steps.frame, picture->width, picture->height);
    vrs_write_plain(out, tuning->lead->name);
    fputc('\n', out);
    vrs_write_tuning_notes(out, vrs_write_plain, tuning);
    fputc('\n', out);
    if (!vrs_write_candidate_details(out, vrs_write_plain, tuning, tuning->lead, MOST_DRAWS_IN_TEXT))
        return false;
    if (tuning->row_count > 1) {
        fputc('\n', out);
        vrs_write_candidate_table(out, vrs_write_plain, tuning);
    }
    if (tuning->has_limits || tuning->frame.options->proposes)
        fputc('\n', out);
    vrs_write_tuning_outcome(out, vrs_write_plain, tuning);
    return true;
}
