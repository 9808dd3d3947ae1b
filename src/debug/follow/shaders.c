#include "debug/follow/shaders.h"

#include "base/error.h"
#include "debug/follow/attachments.h"
#include "debug/follow/memory.h"
#include "player/frame.h"
#include "raster/choices.h"
#include "shader/compile.h"
#include "shader/inspect/weights.h"
#include "shader/stores.h"

#include <math.h>
#include <stdlib.h>
#include <vrsref/driver.h>

typedef struct Weigher {
    const VrsWalk *walk;
    VrsStepImages images;
    Unit *unit;
    VrsTexelWeights weights;
    VrsError *error;
    bool failed;

    const VrsFragmentRecord *record; /* NULL for a dispatch */
    uint32_t location;

    const uint8_t *texel;
    uint32_t workgroup[3];
    bool is_found; /* that fragment, or the workgroup that stores to that texel */
} Weigher;

/* ---- Choosing ---- */

static bool is_finite(const VrsFormat *format, const uint8_t *texel) {
    VkClearColorValue value;
    vrs_format_decode_one(format, texel, &value);
    return vrs_format_is_integer(format) ||
           (isfinite(value.float32[0]) && isfinite(value.float32[1]) && isfinite(value.float32[2]));
}

/* The greater is followed, whatever the weights are. 0 cannot be followed. */
static uint32_t rank_of(const Weigher *w, const VrsWeighedTexel *weighed, VrsTexel texel) {
    const VrsScene *scene = w->walk->scene;
    const VrsScenePass *own = vrs_step(scene, w->walk->step);
    const bool is_own = w->record && vrs_is_drawn_before(own, w->record->subpass, texel);
    const uint32_t step = is_own ? w->walk->step : vrs_texel_writer(texel);
    const VrsScenePass *writer = step == VRS_NO_STEP ? NULL : vrs_step(scene, step);
    if (!writer || !(fabsf(weighed->direct) + fabsf(weighed->indirect) > 0) ||
        (writer->kind == VRS_STEP_TRANSFER && writer->command_count &&
         writer->commands->id == VRS_CMD_COPY_BUFFER_TO_IMAGE))
        return 0;
    /* Depth, exposure and motion steer a colour, and are not its source. Nor is TAA's history, while the frame has one.
     */
    const VrsFormat *format = vrs_format(texel.image->image->info.format);
    const bool is_color =
        format && format->aspects == VK_IMAGE_ASPECT_COLOR_BIT && format->layout.fields[2].coding != VRS_CODING_ABSENT;
    const bool traits[] = {is_color && !is_finite(format, weighed->address), is_color, writer->frame == own->frame,
                           weighed->direct != 0};
    uint32_t rank = 1;
    for (size_t n = 0; n < sizeof traits; n++)
        rank = 2 * rank + traits[n];
    return rank;
}

static float weight_of(const VrsWeighedTexel *weighed, bool is_direct) {
    return fabsf(is_direct ? weighed->direct : weighed->indirect);
}

static void list_images(VrsReads *reads, const Weigher *w, bool is_direct) {
    float total = 0;
    for (size_t n = 0; n < w->weights.count; n++)
        total += weight_of(&w->weights.texels[n], is_direct);
    for (const struct VrsStepImage *image = w->images.items; image < w->images.items + w->images.count; image++) {
        struct VrsHopRead read = {image->object};
        for (const VrsWeighedTexel *texel = w->weights.texels; texel < w->weights.texels + w->weights.count; texel++)
            if ((uintptr_t)texel->address - (uintptr_t)image->storage.data < image->storage.size)
                read.share += weight_of(texel, is_direct) / total;
        if (read.image == reads->heaviest.image)
            reads->images[0] = read;
        for (size_t n = 1; n < VRS_HOP_READS && read.image != reads->heaviest.image; n++) {
            const struct VrsHopRead lighter = read.share > reads->images[n].share ? reads->images[n] : read;
            reads->images[n] = read.share > reads->images[n].share ? read : reads->images[n];
            read = lighter;
        }
    }
}

static void choose(VrsReads *reads, const Weigher *w) {
    const VrsWeighedTexel *best = NULL;
    uint32_t best_rank = 0;
    for (size_t n = 0; n < w->weights.count; n++) {
        const VrsWeighedTexel *weighed = &w->weights.texels[n];
        const VrsTexel texel = vrs_texel_at_address(&w->images, weighed->address);
        const uint32_t rank = texel.image ? rank_of(w, weighed, texel) : 0;
        const bool is_direct = weighed->direct != 0;
        if (!rank || rank < best_rank ||
            (rank == best_rank && weight_of(weighed, is_direct) <= weight_of(best, is_direct)))
            continue;
        best = weighed;
        best_rank = rank;
        reads->heaviest = texel;
    }
    if (best)
        list_images(reads, w, best->direct != 0);
}

static bool finish(VrsReads *reads, Weigher *w, bool ok) {
    if (ok && !w->failed)
        choose(reads, w);
    free(w->weights.texels);
    free(w->images.items);
    vrs_unit_destroy(w->unit);
    return ok && !w->failed;
}

/* ---- A fragment ---- */

static const VrsVariable *translate(void *user, const VrsProgramInfo *shader, uint32_t *input_count) {
    static const VrsVariable no_further_inputs[1];
    Weigher *w = user;
    w->failed = !(w->unit = vrs_unit_create(shader, w->error));
    return w->failed ? NULL : no_further_inputs;
}

static void weigh_fragment(void *user, const VrsShaderRun *run) {
    Weigher *w = user;
    w->failed =
        w->failed || (!w->is_found && !vrs_weigh_texels(&w->weights, w->unit, run, w->location, NULL, w->error));
}

static void check_fragment(void *user, const VrsShaderRun *run) {
    Weigher *w = user;
    w->is_found |= vrs_drew_record(run, w->record);
}

bool vrs_weigh_fragment(VrsReads *reads, const VrsWalk *walk, const VrsFragmentRecord *record, uint32_t location,
                        VrsError *error) {
    Weigher w = {walk, .error = error, .record = record, .location = location};
    const VrsInspection inspection = {&w, .begin = translate, .filled = weigh_fragment, .shaded = check_fragment};
    return finish(reads, &w,
                  vrs_find_step_images(&w.images, walk, error) &&
                      vrs_inspect_fragment(walk->player, record, inspection, NULL, false, error));
}

/* ---- A dispatch ---- */

static void note_store(void *user, const VrsShaderStore *store) {
    Weigher *w = user;
    w->is_found |= (uintptr_t)w->texel - (uintptr_t)store->address < store->size;
}

/* Only running the workgroups shows which of them stores to the texel. */
static void find_workgroup(void *user, const VrsDispatch *dispatch) {
    Weigher *w = user;
    const VrsInterface *interface = vrs_program_interface(dispatch->program);
    VrsRow *rows = aligned_alloc(
        sizeof(VrsRow), (interface->row_count + interface->uniform_bytes / sizeof(VrsRow) + 1) * sizeof(VrsRow));
    if ((w->failed = !rows && !vrs_fail_memory(w->error)))
        return;
    const VrsStoreObserver observer = {note_store, w};
    VrsBindings bindings = *dispatch->bindings;
    bindings.stores = &observer;
    vrs_program_bind(dispatch->program, &bindings, rows, rows + interface->row_count);
    const uint32_t *count = dispatch->count;
    for (uint64_t n = 0; n < (uint64_t)count[0] * count[1] * count[2] && !w->is_found && !w->failed; n++) {
        const uint64_t id[] = {n % count[0], n / count[0] % count[1], n / count[0] / count[1]};
        for (int axis = 0; axis < 3; axis++)
            w->workgroup[axis] = dispatch->base[axis] + (uint32_t)id[axis];
        if (!vrs_program_run_workgroup(dispatch->program, rows + interface->row_count, rows, w->workgroup, 1, count))
            w->failed = !vrs_fail(w->error, "a compute shader ran past the loop budget: it may never end");
    }
    free(rows);
}

static void weigh_workgroup(void *user, const VrsDispatch *dispatch) {
    Weigher *w = user;
    VrsShaderRun run = {dispatch->bindings};
    memcpy(run.workgroup, w->workgroup, sizeof run.workgroup);
    memcpy(run.workgroup_count, dispatch->count, sizeof run.workgroup_count);
    w->failed = !(w->unit = vrs_unit_create(dispatch->shader, w->error)) ||
                !vrs_weigh_texels(&w->weights, w->unit, &run, 0, w->texel, w->error);
}

/* Each play starts from the stored inputs. */
static bool play_dispatch(Weigher *w, void (*instead)(void *user, const VrsDispatch *dispatch)) {
    const VrsChoices choices = {.inspection = &(VrsInspection){w, .dispatch = instead}};
    const VrsPassControls controls = {VRS_STRUCTURE_TYPE_PASS_CONTROLS, .choices = &choices};
    return vrs_player_play_step(w->walk->player, w->walk->step,
                                &(VrsPlayOptions)VRS_PLAY_OPTIONS(.controls = &controls), w->error) &&
           !w->failed;
}

bool vrs_weigh_dispatch(VrsReads *reads, const VrsWalk *walk, VrsError *error) {
    Weigher w = {walk, .error = error};
    bool ok = vrs_find_step_images(&w.images, walk, error);
    w.texel = vrs_texel_address(&w.images, walk->texel);
    ok = ok && (!w.texel || play_dispatch(&w, find_workgroup)) && (!w.is_found || play_dispatch(&w, weigh_workgroup));
    reads->is_written = w.is_found;
    return finish(reads, &w, ok);
}
