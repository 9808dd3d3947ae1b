/* A scenario is valid Vulkan with assertions on its results. Each runs directly, under the validation layer, and with
 * each of the driver's allocations failing in turn. */
#pragma once
#include "gpu.h"

typedef struct Scenario {
    void (*run)(Gpu *gpu);
    uint32_t features;  /* GpuFeature bits */
    bool cannot_unwind; /* a failed call would leave a thread or a queue waiting */
    bool not_validated; /* by the 1.3.239 layer, which itself crashes on density map offsets */
    bool is_invalid;    /* Vulkan defines the result, but a rule of valid usage forbids it */
} Scenario;

/* That layer also lacks shader objects. */
static inline bool can_validate(const Scenario *scenario) {
    if (scenario->is_invalid)
        return false;
    return !(scenario->not_validated || scenario->features & GPU_MODERN) || gpu_has_current_validation();
}

/* Each list ends with a zeroed item. */
extern const Scenario DESCRIPTOR_SCENARIOS[], DRAW_SCENARIOS[], PASS_SCENARIOS[], QUERY_SCENARIOS[], SYNC_SCENARIOS[],
    DENSITY_SCENARIOS[], PRESENT_SCENARIOS[], STAGE_SCENARIOS[], LIBRARY_SCENARIOS[], DESCRIPTOR_BUFFER_SCENARIOS[];

/* Counts through all of them, and gives NULL after the last. */
static inline const Scenario *scenario_at(int index) {
    const Scenario *lists[] = {
        DESCRIPTOR_SCENARIOS, DRAW_SCENARIOS,    PASS_SCENARIOS,  QUERY_SCENARIOS,   SYNC_SCENARIOS,
        DENSITY_SCENARIOS,    PRESENT_SCENARIOS, STAGE_SCENARIOS, LIBRARY_SCENARIOS, DESCRIPTOR_BUFFER_SCENARIOS};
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
