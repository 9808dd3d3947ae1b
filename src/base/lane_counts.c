#include "base/lane_counts.h"

#include "base/environment.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>

bool vrs_counts_lanes;
static _Atomic uint64_t counts[VRS_WORK_KINDS][VRS_LANE_PATHS];

void vrs_add_lanes(VrsLaneWork work, VrsLanePath path, uint64_t count) {
    atomic_fetch_add_explicit(&counts[work][path], count, memory_order_relaxed);
}

__attribute__((constructor)) static void read_setting(void) {
    const char *wanted = vrs_variable("VRSREF_DUMP");
    vrs_counts_lanes = wanted && strcmp(wanted, "lanes") == 0;
}

__attribute__((destructor)) static void print_counts(void) {
    static const char *const names[VRS_WORK_KINDS] = {"lookups", "image-stores", "loads",    "stores",
                                                      "atomics", "subgroups",    "transfers"};
    for (int work = 0; work < VRS_WORK_KINDS; work++) {
        const uint64_t vector = counts[work][VRS_VECTOR_PATH], scalar = counts[work][VRS_SCALAR_PATH];
        if (vector || scalar)
            fprintf(stderr, "vrsref: lanes: %s: %" PRIu64 " vector, %" PRIu64 " scalar\n", names[work], vector, scalar);
    }
}
