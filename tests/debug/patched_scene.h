/* Small scenes, each written as its differences from one that draws a triangle over a 32x32 float target.
 * The JSON here uses ' for its quotes. */
#pragma once

/* Patches are merged into the scene member by member. The scene's one pipeline is under 'pipeline', its one pass under
 * 'pass', and that pass's colour attachment under 'target'. Returns the file's path, which lasts until the next call.
 */
const char *write_patched_scene(const char *name, const char *const patches[]);
#define PATCHED_SCENE(name, ...) write_patched_scene(name, (const char *const[]){__VA_ARGS__, NULL})

#define PIPELINE(members) "{'pipeline': {" members "}}"
#define SHADERS(vertex, fragment)                                                                                      \
    PIPELINE("'pStages': [{'module': '" vertex ".vert'}, {'module': '" fragment ".frag'}]")
#define RATE(size, first, second)                                                                                      \
    PIPELINE("'pNext': {'VkPipelineFragmentShadingRateStateCreateInfoKHR': {'fragmentSize': [" size                    \
             "], 'combinerOps': ['" first "', '" second "']}}")
#define SIZE(size) RATE(size, "KEEP", "KEEP")
#define SAMPLES(count)                                                                                                 \
    "{'images': {'color': {'samples': " count "}}, 'pipeline': {'pMultisampleState': {'rasterizationSamples': " count  \
    "}}}"
#define COMMANDS(list) "{'pass': {'commands': [{'cmd': 'vkCmdBindPipeline', 'pipeline': 'p'}, " list "]}}"
#define DRAW(instance) "{'cmd': 'vkCmdDraw', 'vertexCount': 3, 'firstInstance': " instance "}"
#define DEPTH_TEST                                                                                                        \
    "{'images': {'depth': {'format': 'D32_SFLOAT', 'extent': [32, 32]}},"                                                 \
    " 'pipeline': {'pDepthStencilState': {'depthTestEnable': true, 'depthWriteEnable': true, 'depthCompareOp': 'LESS'}}," \
    " 'pass': {'rendering': {'pDepthAttachment': {'imageView': 'depth', 'loadOp': 'CLEAR', 'clearValue': {'depthStencil': {'depth': 1}}}}}}"
#define BLENDING                                                                                                       \
    PIPELINE("'pColorBlendState': {'pAttachments': [{'blendEnable': true, 'srcColorBlendFactor': 'SRC_ALPHA',"         \
             " 'dstColorBlendFactor': 'ONE', 'srcAlphaBlendFactor': 'ONE'}]}")
/* Four texels of 16x16 pixels. */
#define RATE_IMAGE(bytes)                                                                                              \
    "{'images': {'rates': {'format': 'R8_UINT', 'extent': [2, 2], 'data': {'uint8': [" bytes "]}}},"                   \
    " 'pass': {'rendering': {'pNext': {'VkRenderingFragmentShadingRateAttachmentInfoKHR':"                             \
    " {'imageView': 'rates', 'shadingRateAttachmentTexelSize': [16, 16]}}}}}"
#define DENSITY_MAP(extent, bytes)                                                                                     \
    "{'images': {'density': {'format': 'R8G8_UNORM', 'extent': [" extent "], 'data': {'uint8': [" bytes "]}}},"        \
    " 'pass': {'rendering': {'pNext': {'VkRenderingFragmentDensityMapAttachmentInfoEXT': {'imageView': 'density'}}}}}"
