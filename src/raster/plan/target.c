#include "raster/plan/target.h"

#include "base/util.h"

enum { ALPHA = 3 };

bool vrs_is_four_bytes(const VrsFormat *format) {
    return format->bytes == 4 && format->numeric == VRS_NUMERIC_UNORM && !format->srgb &&
           format->component_bits[ALPHA][0] == 0xff000000;
}

static VrsBlendFactor factor_of(VkBlendFactor factor, uint32_t component) {
    /* From SRC_COLOR on, VkBlendFactor lists each operand and then one minus it. */
    static const struct {
        uint8_t operand;
        bool of_alpha;
    } pairs[] = {{VRS_OPERAND_SOURCE, false},        {VRS_OPERAND_DESTINATION, false}, {VRS_OPERAND_SOURCE, true},
                 {VRS_OPERAND_DESTINATION, true},    {VRS_OPERAND_CONSTANT, false},    {VRS_OPERAND_CONSTANT, true},
                 {VRS_OPERAND_SECOND_SOURCE, false}, {VRS_OPERAND_SECOND_SOURCE, true}};
    if (factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE)
        return component == ALPHA ? (VrsBlendFactor){VRS_OPERAND_ZERO, true}
                                  : (VrsBlendFactor){VRS_OPERAND_SATURATED_ALPHA, false};
    const uint32_t index = factor - VK_BLEND_FACTOR_SRC_COLOR - (factor > VK_BLEND_FACTOR_SRC_ALPHA_SATURATE);
    if (index / 2 >= VRS_COUNT(pairs))
        return (VrsBlendFactor){VRS_OPERAND_ZERO, factor == VK_BLEND_FACTOR_ONE};
    return (VrsBlendFactor){pairs[index / 2].operand + (pairs[index / 2].of_alpha ? ALPHA : component), index % 2};
}

static VrsBlend blend_of(const VrsBlendState *state, const VkPipelineColorBlendAttachmentState *attachment,
                         const VrsFormat *format) {
    VrsBlend blend = {.clamps = format->numeric != VRS_NUMERIC_FLOAT,
                      .lowest = format->numeric == VRS_NUMERIC_SNORM ? -1 : 0};
    for (uint32_t n = 0; n < 4; n++) {
        blend.constants[n] = state->constants[n];
        blend.components[n].source =
            factor_of(n == ALPHA ? attachment->srcAlphaBlendFactor : attachment->srcColorBlendFactor, n);
        blend.components[n].destination =
            factor_of(n == ALPHA ? attachment->dstAlphaBlendFactor : attachment->dstColorBlendFactor, n);
        blend.components[n].op = (VrsBlendOp)(n == ALPHA ? attachment->alphaBlendOp : attachment->colorBlendOp);
        blend.uses_second_source |= blend.components[n].source.operand / 4 == VRS_OPERAND_SECOND_SOURCE / 4 ||
                                    blend.components[n].destination.operand / 4 == VRS_OPERAND_SECOND_SOURCE / 4;
    }
    return blend;
}

static bool as_line_in_alpha(VrsBlendFactor factor, float line[2]) {
    const bool of_alpha = factor.operand == VRS_OPERAND_SOURCE + ALPHA;
    line[0] = factor.inverted;
    line[1] = !of_alpha ? 0 : factor.inverted ? -1 : 1;
    return of_alpha || factor.operand == VRS_OPERAND_ZERO;
}

static bool as_byte_blend(VrsTarget *target) {
    bool fits = vrs_is_four_bytes(target->format);
    for (uint32_t n = 0; fits && n < 4; n++) {
        fits = target->blend.components[n].op == VRS_BLEND_ADD &&
               as_line_in_alpha(target->blend.components[n].source, target->bytes.source[n == ALPHA]) &&
               as_line_in_alpha(target->blend.components[n].destination, target->bytes.destination[n == ALPHA]);
    }
    target->bytes.write_bits = target->write_bits[0];
    return fits;
}

void vrs_plan_target(VrsTarget *target, const VrsBlendState *state, uint32_t index, VkFormat attachment_format) {
    const VkPipelineColorBlendAttachmentState *attachment = &state->attachments[index];
    const VrsFormat *format = vrs_format(attachment_format);
    *target = (VrsTarget){.format = format, .logic_op = VK_LOGIC_OP_COPY};
    uint32_t written = 0, kept = 0;
    for (uint32_t n = 0; n < 4; n++)
        for (uint32_t word = 0; word < 4; word++) {
            const uint32_t bits = format->component_bits[n][word], wanted = -(attachment->colorWriteMask >> n & 1);
            target->write_bits[word] |= bits & wanted;
            written |= bits & wanted;
            kept |= bits & ~wanted;
        }
    if (!written || state->is_unwritten[index])
        return;

    const bool integer = format->numeric == VRS_NUMERIC_UINT || format->numeric == VRS_NUMERIC_SINT;
    if (state->logic_op_enable && format->numeric != VRS_NUMERIC_FLOAT && !format->srgb)
        target->logic_op = state->logic_op;
    if (attachment->blendEnable && !integer && !state->logic_op_enable) {
        target->blend = blend_of(state, attachment, format);
        target->kind = as_byte_blend(target) ? VRS_TARGET_BYTE_BLENDED : VRS_TARGET_BLENDED;
    } else {
        target->kind = kept || target->logic_op != VK_LOGIC_OP_COPY ? VRS_TARGET_MERGED : VRS_TARGET_REPLACED;
    }
}
