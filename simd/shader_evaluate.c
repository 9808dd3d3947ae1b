/* The machine's arithmetic on single values: for constants, and for work that is the same in every lane. */
#include "simd/shader.h"
#include "simd/shader_arithmetic.h"

#define EVALUATOR(name, ...)                                                                                           \
    static uint32_t evaluate_##name(uint32_t a, uint32_t b, uint32_t c) {                                              \
        return vrs_op_##name(vi_splat((int32_t)a), vi_splat((int32_t)b), vi_splat((int32_t)c))[0];                     \
    }
VRS_OPS(EVALUATOR)

#define INFO(name, shape, cost, expression) {evaluate_##name, VRS_SHAPE_##shape, cost},
const VrsOpInfo vrs_op_info[VRS_OP_COUNT] = {VRS_OPS(INFO)};
