#include "raster/bounds/colors.h"

#include "raster/bounds/fragments.h"
#include "raster/bounds/lines.h"
#include "raster/bounds/merge.h"
#include "raster/bounds/planes.h"

#include <string.h>

enum { ALPHA = 3 };

/* "Fragment Output Interface": a value that the format cannot represent is undefined. The ends come as signed. */
static void take_integers(VrsField field, uint32_t slot, VrsRangeRow *range, VrsRow *origins) {
    const bool is_signed = field.coding == VRS_CODING_SINT;
    const uint32_t mask = UINT32_MAX >> (32 - field.bits), least = is_signed ? ~(mask >> 1) : 0;
    for (uint32_t lane = 0; lane < VRS_LANES; lane++) {
        const uint32_t low = range->low.u[lane] - least, high = range->high.u[lane] - least;
        if (!origins->u[lane] && (low > mask || high > mask))
            origins->u[lane] =
                (low > mask && high > mask && low <= high ? VRS_ORIGIN_UNDEFINED : 0) | VRS_TAG_UNREPRESENTABLE | slot;
        if (origins->u[lane] || low > high) {
            range->low.u[lane] = least;
            range->high.u[lane] = least + mask;
        }
    }
}

static void note_origins(VrsColorRanges *color, uint32_t source, const VrsRow *origins) {
    if (!color->has_origins)
        color->undefined = color->origins[0] = color->origins[1] = (VrsRow){0};
    color->has_origins = true;
    VRS_EACH_BIT(lane, color->sources[source].undefined) {
        const VrsSampleOrigin own = vrs_sample_origin(color->thread, origins->u[lane], 0);
        VrsSampleOrigin kept = vrs_load_origin(color->origins->u + lane);
        if (!color->undefined.u[lane] || own.is_undefined > kept.is_undefined)
            kept = own;
        color->undefined.u[lane] |= 1u << source;
        kept.components = color->undefined.u[lane] & 15;
        vrs_store_origin(color->origins->u + lane, kept);
    }
}

static void take_source(VrsColorRanges *color, uint32_t source, uint32_t slot) {
    static const VrsRow ZERO, ONE = {.f = {[0 ... VRS_LANES - 1] = 1}};
    const VrsBoundsThread *thread = color->thread;
    const VrsFormat *format = color->target->format;
    const bool is_integer = vrs_format_is_integer(format);
    const bool is_one = source % 4 == ALPHA && !is_integer && vrs_fragment_output(thread, slot, VRS_PART_LOW) &&
                        thread->batch->job->plan->state.output.multisample.alpha_to_one;
    const VrsRow *low = is_one ? &ONE : vrs_fragment_output(thread, slot, VRS_PART_LOW);
    const VrsRow *high = is_one ? &ONE : vrs_fragment_output(thread, slot, VRS_PART_HIGH);
    const VrsRow *given = is_one ? NULL : vrs_fragment_output(thread, slot, VRS_PART_ORIGIN);
    VrsRangeRow *range = &color->sources[source];
    VrsRow origins = given ? *given : ZERO;
    if (!low) {
        vrs_fill_lanes(&origins, 0, VRS_LANES, VRS_ORIGIN_UNDEFINED | VRS_TAG_MISSING_OUTPUT | slot);
        low = high = &ZERO;
    }
    if (is_integer) {
        range->low = *low;
        range->high = *high;
        take_integers(format->layout.fields[source], slot, range, &origins);
    }
    range->undefined =
        thread->pass->kernels->nonzero(&origins, UINT32_MAX) & thread->batch->live & ~thread->shader.discarded;
    if (!is_integer)
        thread->pass->kernels->take(low, high, range);
    if (range->undefined)
        note_origins(color, source, &origins);
}

static void take_sources(VrsColorRanges *color, uint32_t index) {
    const VrsTarget *target = color->target;
    const bool blends = target->kind == VRS_TARGET_BLENDED || target->kind == VRS_TARGET_BYTE_BLENDED;
    color->has_origins = false;
    color->source_count = blends && target->blend.uses_second_source ? VRS_BLEND_SOURCES : 4;
    for (uint32_t n = 0; n < color->source_count; n++) {
        if (!blends && !vrs_has_field(target->format, n)) {
            memset(&color->sources[n], 0, sizeof *color->sources);
            continue;
        }
        take_source(color, n,
                    n < 4 ? vrs_color_slot(color->thread->batch->job->plan, index) + n : VRS_SLOT_SECOND_COLOR + n - 4);
        if (n == ALPHA && vrs_fades(color->thread->batch->job->plan, index, target->format))
            vrs_fade_alpha_range(color->thread, &color->sources[n]);
        if (!blends && !vrs_format_is_integer(target->format))
            color->thread->pass->kernels->convert(target->format->layout.fields[n], &color->sources[n]);
    }
}

static void tell_wideners(const VrsBoundsThread *thread, uint32_t index) {
    const VrsBoundsRequest *request = &thread->pass->request;
    const VrsTile *tile = thread->tile;
    const uint32_t x = (uint32_t)(request->pixel.x - tile->x), y = (uint32_t)(request->pixel.y - tile->y);
    if (x >= VRS_TILE_SIZE || y >= VRS_TILE_SIZE || (uint32_t)request->pixel.z != tile->layer)
        return;
    const uint32_t block = vrs_cell_at(x, y) * VRS_CELL_BLOCKS + vrs_lane_at(x, y) / VRS_BLOCK_LANES;
    const uint32_t pixel = vrs_lane_at(x, y) % VRS_BLOCK_LANES;
    for (const VrsBlockWrite *write = thread->possible; write < thread->possible + thread->batch->write_count; write++)
        for (uint32_t sample = 0; write->block == block && sample < thread->batch->job->plan->samples; sample++) {
            if (!(write->samples[sample] >> pixel & 1))
                continue;
            VrsSampleOrigin wideners[4];
            for (uint32_t n = 0; n < 4; n++) {
                const VrsRow *row =
                    vrs_fragment_output(thread, vrs_color_slot(thread->batch->job->plan, index) + n, VRS_PART_WIDENER);
                wideners[n] =
                    vrs_sample_origin(thread, row ? row->u[write->first_lane + write->lanes[pixel]] : 0, 1u << n);
            }
            request->widened(request->user, thread->pass->attachments[index]->name.attachment, sample, wideners);
        }
}

uint32_t vrs_unshaded_targets(const VrsSubpass *subpass, const VrsPlan *plan) {
    uint32_t targets = 0;
    for (uint32_t index = 0; index < VRS_MAX_COLOR_ATTACHMENTS; index++)
        if (subpass->attachments[index] && !plan->targets[index].format &&
            plan->state.output.blend.attachments[index].colorWriteMask)
            targets |= 1u << index;
    return targets;
}

static bool is_all_sure(const VrsBoundsThread *thread) {
    const size_t bytes = thread->batch->job->plan->samples * sizeof *thread->sure->samples;
    for (uint32_t n = 0; n < thread->batch->write_count; n++)
        if (memcmp(thread->possible[n].samples, thread->sure[n].samples, bytes) != 0)
            return false;
    return true;
}

void vrs_write_color_ranges(VrsBoundsThread *thread) {
    const VrsSubpass *subpass = thread->pass->subpass;
    const VrsPlan *plan = thread->batch->job->plan;
    const uint32_t unshaded = vrs_unshaded_targets(subpass, plan);
    VRS_EACH_BIT(index, (plan->written | unshaded) & ((1u << VRS_MAX_COLOR_ATTACHMENTS) - 1)) {
        VrsTarget own;
        VrsColorRanges color;
        color.thread = thread;
        color.may_be_skipped = unshaded >> index & 1;
        color.target = color.may_be_skipped ? &own : &plan->targets[index];
        color.ranges = thread->ranges[index];
        if (color.may_be_skipped)
            vrs_plan_target(&own, &plan->state.output.blend, (uint32_t)index,
                            subpass->attachments[index]->surface.format);
        if (color.target->kind == VRS_TARGET_UNTOUCHED)
            continue;
        take_sources(&color, (uint32_t)index);
        if (color.has_origins && !vrs_make_origins(thread->pass, color.ranges))
            return;
        if (color.target->kind == VRS_TARGET_REPLACED && is_all_sure(thread))
            vrs_replace_colors(&color);
        else
            vrs_combine_colors(&color);
        if (thread->pass->request.widened)
            tell_wideners(thread, (uint32_t)index);
    }
}
