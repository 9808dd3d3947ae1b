/* A plan's table of final rates. The functions of src/rate fill it. */
#pragma once
#include "raster/plan/plan.h"

enum { VRS_RECENT_RATE_TABLES = 32 };

/* A table takes up to 256 decisions, and most pipelines ask the same as some other. All zero is empty. */
typedef struct VrsRateTables {
    VrsRateDevice device;
    uint32_t made;
    struct {
        VrsRateQuery query;
        VrsFinalRate rates[VRS_RATE_CODE_COUNT][VRS_RATE_CODE_COUNT];
    } recent[VRS_RECENT_RATE_TABLES];
} VrsRateTables;

void vrs_plan_rates(VrsPlan *plan, const VrsPassInfo *pass, VrsRateTables *tables);

VrsFinalRate vrs_final_rate(VrsRate rate, uint32_t samples, uint32_t built_in);

/* How many values of each source the table holds. */
static inline uint32_t vrs_table_values(bool has_source) {
    return has_source ? VRS_RATE_CODE_COUNT : 1;
}
