/* The changes that make a program's shaders report their rates. Nothing is taken out of a shader, so discards, exports,
 * sample masks, sample inputs and interlocks bear on the rate as before. */
#pragma once
#include "base/spirv_words.h"

#include <vrsref/base.h>
#include <vulkan/vulkan_core.h>

typedef struct VrsReportLayout {
    bool has_density_map;
    uint32_t color_location;     /* of the report */
    uint32_t primitive_location; /* of the flat value that carries the primitive rate to the fragment shader */
} VrsReportLayout;

typedef enum VrsForwardedRate { VRS_NO_FORWARDED_RATE, VRS_RATE_PER_VERTEX, VRS_RATE_PER_PRIMITIVE } VrsForwardedRate;

/* In both, the caller frees the words of `edited`. */

/* For the last stage before rasterization. Leaves `edited` alone if the shader writes no primitive rate. */
bool vrs_forward_primitive_rate(const VrsSpirvWords *source, const VkPipelineShaderStageCreateInfo *stage,
                                const VrsReportLayout *layout, VrsSpirvWords *edited, VrsError *error);

bool vrs_add_report(const VrsSpirvWords *source, const VkPipelineShaderStageCreateInfo *stage,
                    const VrsReportLayout *layout, VrsForwardedRate forwarded, VrsSpirvWords *edited, VrsError *error);
