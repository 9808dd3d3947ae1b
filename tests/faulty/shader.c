/* A shader that is told the same rate whatever it gets. */
#include "faulty.h"

#include "base/spirv_words.h"

#include <stdlib.h>
#include <string.h>

enum { CONSTANT_WORDS = 4 };

static uint32_t find_rate_variable(const VrsSpirvWords *module) {
    VRS_EACH_INSTRUCTION(at, module) {
        if (vrs_spirv_op(at) == SpvOpDecorate && at[2] == SpvDecorationBuiltIn && at[3] == SpvBuiltInShadingRateKHR)
            return at[1];
    }
    return 0;
}

uint32_t *report_fixed_rate(VkShaderModuleCreateInfo *info, uint32_t rate) {
    const VrsSpirvWords module = {(uint32_t *)info->pCode, info->codeSize / sizeof *info->pCode};
    const uint32_t variable = find_rate_variable(&module), constant = module.words[VRS_SPIRV_BOUND_WORD];
    uint32_t *words = malloc(info->codeSize + CONSTANT_WORDS * sizeof *words), *end = words + VRS_SPIRV_HEADER_WORDS;
    if (!words)
        abort();
    memcpy(words, module.words, VRS_SPIRV_HEADER_WORDS * sizeof *words);
    words[VRS_SPIRV_BOUND_WORD]++;
    VRS_EACH_INSTRUCTION(at, &module) {
        uint32_t *copy = memcpy(end, at, vrs_spirv_length(at) * sizeof *at);
        end += vrs_spirv_length(at);
        if (vrs_spirv_op(at) == SpvOpLoad && at[3] == variable) {
            copy[0] += SpvOpCopyObject - SpvOpLoad;
            copy[3] = constant;
        } else if (vrs_spirv_op(at) == SpvOpVariable && at[2] == variable) {
            *end++ = CONSTANT_WORDS << SpvWordCountShift | SpvOpConstant;
            *end++ = vrs_spirv_find(&module, SpvOpTypePointer, 1, at[1])[3];
            *end++ = constant;
            *end++ = rate;
        }
    }
    info->pCode = words;
    info->codeSize = (size_t)(end - words) * sizeof *words;
    return words;
}
