#include "raster/shading/queries.h"

void vrs_count_samples(const VrsJob *job, const VrsCellMasks *masks) {
    uint64_t count = 0;
    for (uint32_t sample = 0; sample < job->plan->samples; sample++)
        count += (uint64_t)__builtin_popcountll(masks->samples[sample]);
    vrs_count(&job->draw.counters->samples_passed, count);
}

void vrs_count_batch(const VrsFragments *batch) {
    const VrsPlan *plan = batch->job->plan;
    VrsCounters *counters = batch->job->draw.counters;
    VRS_ASSERT(counters && plan->path == VRS_PATH_ORDERED);
    vrs_count(&counters->fragment_invocations, (uint64_t)__builtin_popcountll(batch->live));
    if (plan->linkage.fragment_traits & VRS_SHADER_EARLY_FRAGMENT_TESTS)
        return;
    uint64_t count = 0;
    for (uint32_t n = 0; n < batch->write_count; n++)
        for (uint32_t sample = 0; sample < plan->samples; sample++)
            count += (uint64_t)__builtin_popcount(batch->writes[n].samples[sample]);
    vrs_count(&counters->samples_passed, count);
}
