/* A scenario is valid Vulkan with assertions on its results. Each runs directly, under the validation layer, and with
 * each of the driver's allocations failing in turn. */
#pragma once
#include "gpu.h"

typedef struct Scenario {
    void (*run)(Gpu *gpu);
    uint32_t features;  /* GpuFeature bits */
    bool cannot_unwind; /* a failed call would leave a thread or a queue waiting */
    bool not_validated; /* the 1.3.239 layer itself crashes on density map offsets */
} Scenario;

/* Each list ends with a zeroed item. */
extern const Scenario DESCRIPTOR_SCENARIOS[], DRAW_SCENARIOS[], PASS_SCENARIOS[], QUERY_SCENARIOS[], SYNC_SCENARIOS[],
    DENSITY_SCENARIOS[], PRESENT_SCENARIOS[], STAGE_SCENARIOS[];

/* Counts through all of them, and gives NULL after the last. */
static inline const Scenario *scenario_at(int index) {
    const Scenario *lists[] = {DESCRIPTOR_SCENARIOS, DRAW_SCENARIOS,    PASS_SCENARIOS,    QUERY_SCENARIOS,
                               SYNC_SCENARIOS,       DENSITY_SCENARIOS, PRESENT_SCENARIOS, STAGE_SCENARIOS};
    for (size_t i = 0; i < VRS_COUNT(lists); i++)
        for (const Scenario *scenario = lists[i]; scenario->run; scenario++)
            if (index-- == 0)
                return scenario;
    return NULL;
}

/* Writes the push constant. */
#define CONSTANT_SHADER                                                                                                \
    "layout(push_constant) uniform P { uint value; }; layout(location = 0) out uint color; void main() { color = value; }"
#define ONE_SHADER "layout(location = 0) out uint color; void main() { color = 1; }"
