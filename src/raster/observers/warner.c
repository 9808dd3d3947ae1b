#include "raster/observers/warner.h"

#include "base/error.h"
#include "base/text.h"
#include "raster/observers/warnings.h"

#include <stdio.h>
#include <string.h>

typedef struct Warner {
    VrsObserver observer;
    VrsWarner rules;
    VrsPrintedWarnings *printed;
} Warner;

/* What is said of a whole pass has counts in it, which change from frame to frame; so its id alone marks a repeat. */
static void print_once(VrsPrintedWarnings *printed, const VrsWarning *warning) {
    const char *key = warning->draw ? warning->cause : warning->id;
    const size_t used = strlen(printed->keys);
    if (strstr(printed->keys, key) || used + strlen(key) >= sizeof printed->keys)
        return;
    memcpy(printed->keys + used, key, strlen(key) + 1);
    char draw[VK_MAX_DESCRIPTION_SIZE] = "";
    if (warning->draw)
        snprintf(draw, sizeof draw, warning->label ? ", draw %u \"%.200s\"" : ", draw %u", warning->draw,
                 warning->label);
    VrsError line;
    vrs_fail(&line, "pass %u%s: %s: %s. Cure: %s.", warning->pass, draw, warning->id, warning->cause, warning->cure);
    vrs_print_message("vrsref: warning: ", line.message);
}

static void deliver(void *user, const VrsWarning *warning) {
    const Warner *warner = user;
    const VrsTrace *trace = warner->rules.pass->controls.trace;
    if (trace && trace->warning)
        trace->warning(trace->user, warning);
    if (warner->printed->enabled)
        print_once(warner->printed, warning);
}

static bool drops_primitive_rate(const VrsJob *job) {
    if (!job->draw.stages[VRS_STAGE_VERTEX] || job->plan->query.has_primitive)
        return false;
    const VrsInterface *stage = vrs_stage_of(job, VRS_STAGE_VERTEX);
    bool writes = false;
    for (uint32_t n = 0; n < stage->output_count; n++)
        writes |= stage->outputs[n].slot == VRS_SLOT_PRIMITIVE_SHADING_RATE;
    return writes;
}

static void warn_about_draws(VrsObserver *observer, const VrsChunk *chunks, uint32_t count) {
    for (const VrsChunk *chunk = chunks, *end = chunks + count; chunk < end;) {
        const VrsJob *job = chunk->job;
        VrsValueSet values = 0;
        uint32_t mesh_faults = 0;
        for (; chunk < end && chunk->job == job; chunk++) {
            values |= chunk->primitive_rates;
            mesh_faults |= chunk->mesh_faults;
        }
        if (job->plan)
            vrs_warn_about_draw(&((const Warner *)observer)->rules,
                                &(VrsDrawFacts){job->number, job->draw.label, job->plan->query, values, mesh_faults,
                                                drops_primitive_rate(job)});
    }
}

VrsObserver *vrs_warning_observer(VrsSubpass *subpass, VrsPrintedWarnings *printed) {
    Warner *warner = VRS_POOL_NEW(&subpass->memory, Warner, 1);
    if (!warner)
        return NULL;
    *warner = (Warner){{.after_chunks = warn_about_draws}, {&subpass->info, deliver, warner}, printed};
    vrs_warn_about_pass(&warner->rules);
    return &warner->observer;
}
