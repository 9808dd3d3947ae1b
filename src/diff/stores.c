#include "diff/stores.h"

#include "base/array.h"
#include "base/error.h"
#include "base/util.h"
#include "diff/freedoms.h"
#include "diff/gaps.h"
#include "diff/store_log.h"
#include "diff/store_part.h"
#include "player/stores.h"
#include "rate/rules.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    IMPRECISE_VARIANTS = 16,
    MARGIN_STEPS = 2, /* for errors of arithmetic: a bounds program stores nothing, so stores have no bounds */
};

typedef struct Stores {
    VrsComparison *comparison;
    const VrsStoreSource *source;
    VrsArena arena;
    VrsStorePart *parts;
    size_t count, capacity;
} Stores;

static bool add_part(Stores *stores, const VrsSceneStore *where) {
    if (!vrs_player_has_object(stores->comparison->player, where->object))
        return true;
    if (!VRS_RESERVE(&stores->parts, &stores->capacity, stores->count + 1))
        return vrs_fail_memory(stores->comparison->error);
    return vrs_store_part_init(&stores->parts[stores->count++], where, &stores->arena, stores->comparison->error);
}

/* Of a live device, all that a shader could change is read. */
static bool add_written_objects(Stores *stores, const VrsObject *objects) {
    bool ok = true;
    for (const VrsObject *object = objects; ok && object; object = object->next) {
        if (object->type == VK_OBJECT_TYPE_BUFFER && object->is_written)
            ok = add_part(stores, &(VrsSceneStore){object, .captured.size = object->buffer->size});
        if (object->type != VK_OBJECT_TYPE_IMAGE || !(object->image->info.usage & VK_IMAGE_USAGE_STORAGE_BIT))
            continue;
        const VkImageCreateInfo *info = &object->image->info;
        const VkImageAspectFlags aspects = vrs_format_block(info->format)->aspects;
        for (uint32_t level = 0; ok && level < info->mipLevels; level++) {
            VrsSceneStore where = {object, .subresource = {aspects & -aspects, level, 0, info->arrayLayers}};
            where.captured.size = vrs_image_part_bytes(info, &where.subresource);
            ok = add_part(stores, &where);
        }
    }
    return ok;
}

static bool list_parts(Stores *stores) {
    const VrsScene *scene = stores->source->scene;
    const VrsScenePass *pass = &scene->passes[stores->comparison->pass];
    if (stores->source->gpu)
        return add_written_objects(stores, pass->objects) && add_written_objects(stores, scene->objects);
    for (uint32_t i = 0; i < pass->store_count; i++)
        if (!add_part(stores, &pass->stores[i]))
            return false;
    return true;
}

/* Reads `base`, and `kinds` by the marks of the log. Keeps only the parts that are stored to. */
static bool read_base(Stores *stores, const VrsStoreLog *log) {
    VrsComparison *comparison = stores->comparison;
    for (VrsStorePart *part = stores->parts; part < stores->parts + stores->count; part++)
        if (!vrs_player_read_store(comparison->player, &part->where, part->base, comparison->error))
            return false;
    vrs_store_log_mark(log);
    bool ok = true;
    for (VrsStorePart *part = stores->parts; ok && part < stores->parts + stores->count; part++)
        ok = vrs_player_read_store(comparison->player, &part->where, part->kinds, comparison->error);
    vrs_store_log_mark(log); /* which takes the marks off */
    size_t kept = 0;
    uint64_t found = 0;
    for (VrsStorePart *part = stores->parts; ok && part < stores->parts + stores->count; part++) {
        const uint64_t before = found;
        for (size_t i = 0; i < part->where.captured.size; i++)
            found += (part->kinds[i] ^= part->base[i]) != VRS_UNTOUCHED;
        if (found > before)
            stores->parts[kept++] = *part;
    }
    stores->count = kept;
    return ok &&
           (found >= log->touched_bytes ||
            vrs_fail(comparison->error, "the capture lacks what a buffer or image held after the pass stored to it"));
}

static bool find_stores(Stores *stores) {
    VrsComparison *comparison = stores->comparison;
    VrsStoreLog log = VRS_STORE_LOG_INIT;
    const VrsStoreObserver observer = {vrs_store_log_add, &log};
    vrs_want_all(comparison, true);
    const bool ok = vrs_render_variant(comparison, &(VrsVariant){.choices.stores = &observer}) &&
                    (!log.out_of_memory || vrs_fail_memory(comparison->error)) && list_parts(stores) &&
                    read_base(stores, &log);
    vrs_store_log_finish(&log);
    return ok;
}

static float margin_of(const VrsComparison *comparison) {
    return MARGIN_STEPS + comparison->widening;
}

static bool read_actual(Stores *stores) {
    const VrsStoreSource *source = stores->source;
    VrsComparison *comparison = stores->comparison;
    for (VrsStorePart *part = stores->parts; part < stores->parts + stores->count; part++) {
        if (!(source->gpu ? vrs_player_read_store(source->gpu, &part->where, part->actual, comparison->error)
                          : vrs_scene_read_data(source->scene, &part->where.captured, part->actual, comparison->error)))
            return false;
        vrs_store_part_class(part, comparison->is_exact ? -1 : margin_of(comparison), comparison->has_earlier_passes);
    }
    return true;
}

static bool render(Stores *stores, VrsVariant variant) {
    VrsComparison *comparison = stores->comparison;
    bool ok = vrs_render_variant(comparison, &variant);
    for (VrsStorePart *part = stores->parts; ok && part < stores->parts + stores->count; part++)
        ok = vrs_player_read_store(comparison->player, &part->where, part->variant, comparison->error);
    return ok;
}

static bool has_wrong(const Stores *stores) {
    for (const VrsStorePart *part = stores->parts; part < stores->parts + stores->count; part++)
        if (memchr(part->classes, VRS_PIXEL_WRONG, part->units))
            return true;
    return false;
}

static bool try_variant(Stores *stores, VrsVariant variant, VrsPixelClass freedom) {
    if (freedom != VRS_PIXEL_UNDEFINED && !has_wrong(stores))
        return true;
    if (!render(stores, variant))
        return false;
    for (VrsStorePart *part = stores->parts; part < stores->parts + stores->count; part++)
        vrs_store_part_add_variant(part, freedom, margin_of(stores->comparison));
    return true;
}

static VrsRate other_rate(const VrsVariant *variant, const VrsDecisions *decisions, const VrsRateSlot *slot,
                          const VrsRateQuery *query, VrsRate decided) {
    return vrs_slot_alternative(slot, *(const uint32_t *)variant->argument);
}

static bool try_other_rates(Stores *stores) {
    const VrsDecisions *decisions = &stores->comparison->decisions;
    const VrsPixelClass freedom = vrs_has_density_map(decisions) ? VRS_PIXEL_OTHER_DENSITY_AREA : VRS_PIXEL_OTHER_RATE;
    uint32_t most = 0;
    for (uint32_t slot = 0; slot < decisions->slot_count; slot++)
        if (vrs_slot_is_used(decisions, slot))
            most = VRS_MAX(most, (uint32_t)__builtin_popcount(decisions->slots[slot].legal));
    for (uint32_t number = 1; number < most; number++)
        if (!try_variant(stores, (VrsVariant){.rate = other_rate, .argument = &number}, freedom))
            return false;
    return true;
}

static bool try_freedoms(Stores *stores) {
    static const VrsStoreObserver quads = {.splits_subgroups = true};
    const VrsVariant undefined = {.choices = {.poison = 1, .stores = &quads}, .rate = vrs_upset_undefined_rate};
    bool ok = try_variant(stores, undefined, VRS_PIXEL_UNDEFINED) && try_other_rates(stores) &&
              try_variant(stores, (VrsVariant){.choices.lod_bias = VRS_LOWEST_LOD_BIAS}, VRS_PIXEL_LOD_RANGE) &&
              try_variant(stores, (VrsVariant){.choices.lod_bias = VRS_HIGHEST_LOD_BIAS}, VRS_PIXEL_LOD_RANGE);
    for (uint32_t i = 0; ok && i < IMPRECISE_VARIANTS; i++)
        ok = try_variant(stores, (VrsVariant){.choices = vrs_imprecise_choices(stores->comparison, i)}, VRS_PIXEL_TIE);
    return ok;
}

/* Whether the reference stores to some unit, and its value there is not left open. */
static bool has_evidence(const Stores *stores) {
    for (const VrsStorePart *part = stores->parts; part < stores->parts + stores->count; part++)
        for (size_t unit = 0; unit < part->units; unit++)
            if (part->classes[unit] != VRS_PIXEL_UNDEFINED && vrs_unit_is_touched(part, unit))
                return true;
    return false;
}

static VrsTargetVerdict describe_part(const VrsStorePart *part) {
    const VrsSceneStore *where = &part->where;
    VrsTargetVerdict target = {part->scale.name, VRS_STORES_TARGET, .width = part->units, .height = 1, .layers = 1};
    if (where->object->type == VK_OBJECT_TYPE_IMAGE) {
        const VkExtent3D extent = vrs_level_extent(&where->object->image->info, where->subresource.mipLevel);
        target.aspect = where->subresource.aspectMask;
        target.width = extent.width;
        target.height = extent.height;
        target.layers = part->units / extent.width / extent.height;
    }
    for (size_t unit = 0; unit < part->units; unit++)
        target.counts[part->classes[unit]]++;
    return target;
}

/* One region for all that is wrong in a part, whose `variant` is as at 1x1. */
static VrsWrongRegion describe_wrong(const VrsStorePart *part, const VrsTargetVerdict *target,
                                     char message[VRS_MESSAGE_SIZE]) {
    const size_t first = (const uint8_t *)memchr(part->classes, VRS_PIXEL_WRONG, part->units) - part->classes;
    uint32_t low[2] = {UINT32_MAX, UINT32_MAX}, high[2] = {0};
    size_t as_at_1x1 = 0;
    for (size_t unit = first; unit < part->units; unit++) {
        const uint32_t at[2] = {unit % target->width, unit / target->width % target->height};
        for (int axis = 0; axis < 2 && part->classes[unit] == VRS_PIXEL_WRONG; axis++) {
            low[axis] = VRS_MIN(low[axis], at[axis]);
            high[axis] = VRS_MAX(high[axis], at[axis]);
        }
        as_at_1x1 += part->classes[unit] == VRS_PIXEL_WRONG && vrs_units_equal(part, part->actual, part->variant, unit);
    }
    const bool is_ignored = 2 * as_at_1x1 > target->counts[VRS_PIXEL_WRONG];
    const VrsWrongRegion region = {
        {{(int32_t)low[0], (int32_t)low[1]}, {high[0] - low[0] + 1, high[1] - low[1] + 1}},
        .layer = first / target->width / target->height,
        .pixels = target->counts[VRS_PIXEL_WRONG],
        .worst = {(int32_t)(first % target->width), (int32_t)(first / target->width % target->height)},
        .cause = is_ignored ? "rates-ignored" : "unknown"};
    const char *ending = is_ignored ? ": the rates look ignored" : "";
    if (target->aspect) {
        snprintf(message, VRS_MESSAGE_SIZE, "stored a wrong value at texel %d,%d of level %u, layer %u%s",
                 region.worst.x, region.worst.y, part->where.subresource.mipLevel,
                 part->where.subresource.baseArrayLayer + region.layer, ending);
        return region;
    }
    uint32_t actual, required;
    memcpy(&actual, part->actual + first * sizeof actual, sizeof actual);
    memcpy(&required, part->base + first * sizeof required, sizeof required);
    snprintf(message, VRS_MESSAGE_SIZE, "left 0x%08x at byte %zu where 0x%08x is required%s", actual,
             (size_t)part->where.offset + first * sizeof actual, required, ending);
    return region;
}

static int compare_regions(const void *first, const void *second) {
    const VrsWrongRegion *a = *(const VrsWrongRegion *const *)first, *b = *(const VrsWrongRegion *const *)second;
    return a->pixels != b->pixels ? (a->pixels < b->pixels) - (a->pixels > b->pixels) : (int)(a->target - b->target);
}

static bool conclude(const Stores *stores, VrsFullVerdict *full) {
    VrsArena *arena = &full->arena;
    VrsVerdict verdict = full->public;
    const VrsTargetVerdict **targets = vrs_arena_alloc(arena, stores->count, sizeof *targets);
    const VrsWrongRegion **regions = vrs_arena_alloc(arena, stores->count, sizeof *regions);
    bool ok = targets && regions;
    for (const VrsStorePart *part = stores->parts; ok && part < stores->parts + stores->count; part++) {
        VrsTargetVerdict target = describe_part(part);
        ok = (target.name = vrs_arena_string(arena, target.name)) &&
             (target.classes = vrs_arena_copy(arena, part->classes, part->units)) &&
             (targets[verdict.target_count++] = vrs_arena_copy(arena, &target, sizeof target));
        if (!ok || !target.counts[VRS_PIXEL_WRONG])
            continue;
        char message[VRS_MESSAGE_SIZE];
        VrsWrongRegion region = describe_wrong(part, &target, message);
        region.target = verdict.target_count - 1;
        verdict.wrong_pixels += region.pixels;
        ok = (region.message = vrs_arena_string(arena, message)) &&
             (regions[verdict.region_count++] = vrs_arena_copy(arena, &region, sizeof region));
    }
    if (!ok)
        return vrs_fail_memory(stores->comparison->error);
    qsort(regions, verdict.region_count, sizeof *regions, compare_regions);
    verdict.outcome = verdict.region_count ? VRS_OUTCOME_FAILED : VRS_OUTCOME_PASSED;
    verdict.targets = targets;
    verdict.regions = regions;
    full->public = verdict;
    return true;
}

static bool judge(Stores *stores, VrsFullVerdict *verdict) {
    VrsComparison *comparison = stores->comparison;
    comparison->extent = vrs_scene_pass_extent(stores->source->scene, comparison->pass);
    if (!vrs_comparison_start(comparison, stores->source->device) || !find_stores(stores))
        return false;
    if (!stores->count)
        return vrs_find_nothing(verdict, comparison->error, "it keeps no attachment, and stores to no buffer or image");
    if (!read_actual(stores) || (!comparison->is_exact && !try_freedoms(stores)))
        return false;
    if (has_wrong(stores))
        return vrs_check_buffers(&stores->source->scene->passes[comparison->pass], comparison->error) &&
               render(stores, (VrsVariant){.rate = vrs_uniform_rate, .argument = &VRS_RATE_1X1}) &&
               conclude(stores, verdict);
    return has_evidence(stores) ? conclude(stores, verdict)
                                : vrs_find_nothing(verdict, comparison->error,
                                                   "it keeps no attachment, and all that it stores is undefined or "
                                                   "depends on the order of invocations");
}

bool vrs_judge_stores(VrsComparison *comparison, const VrsStoreSource *source, VrsFullVerdict *verdict) {
    Stores stores = {comparison, source};
    const bool ok = judge(&stores, verdict);
    free(stores.parts);
    vrs_arena_free(&stores.arena);
    return ok;
}
