/* A small Vulkan client for the driver's tests. It links the driver directly. With the variable TEST_VALIDATE it goes
 * through the loader and the validation layer instead, and any message of that layer fails the test. With
 * TEST_LOADER it goes through the loader alone. */
#pragma once
#include "base/util.h"
#include "support/test.h"

#include <setjmp.h>
#include <stdbool.h>
#include <string.h>
#include <vrsref/driver.h>

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_##name

typedef struct Vulkan {
#define CORE(level, name) PFN_vk##name name;
#define PROMOTED(level, name, suffix, extension) CORE(level, name)
#define EXTENDED(level, name, extension) CORE(level, name)
#define WINDOW(level, name, extension)
#define ALIAS(name, function, extension)
#define CORE_1_4(name)
#include "driver/object/entry_point_list.h"
#undef CORE
} Vulkan;

extern Vulkan vk;

/* A device has rates unless it has a density map. */
typedef enum GpuFeature {
    GPU_DENSITY = 1 << 0,
    GPU_DYNAMIC_MAP = 1 << 1,
    GPU_DEFERRED_MAP = 1 << 2,
    GPU_NON_SUBSAMPLED = 1 << 3,
    GPU_MAP_OFFSET = 1 << 4,
    GPU_ALL_DENSITY = (1 << 5) - 1,
    GPU_MESH = 1 << 8,    /* mesh shaders and their rates, without any of the above */
    GPU_MODERN = 1 << 12, /* libraries, shader objects, all dynamic state, mutable descriptors and descriptor buffers */
    GPU_COMPUTE_QUEUE = 1 << 13,    /* one of the second family too */
    GPU_CORE_PUSH = 1 << 14,        /* without VK_KHR_push_descriptor */
    GPU_FEEDBACK_BUFFERS = 1 << 20, /* buffers serve transform feedback, whose extension the test names */
} GpuFeature;

typedef void GpuDestroy(VkDevice device, void *handle, const VkAllocationCallbacks *allocator);

typedef struct Gpu {
    uint32_t features;                /* GpuFeature bits */
    const struct VrsProfile *profile; /* NULL for the default */
    const char *extension;            /* one more for the device, or NULL */
    void *extension_features;         /* its struct, or NULL */
    uint32_t api_version;             /* 0 for 1.3 */
    jmp_buf *escape;                  /* if set, where a failed call goes instead of failing the test */
    bool has_rate_attachments;
    const char *second_extension;

    VkInstance instance;
    VkPhysicalDevice physical;
    VkDevice device;
    VkQueue queue;
    VkCommandBuffer commands; /* is recording */
    VkSurfaceKHR surface;     /* closed with the rest, if a test makes one */
    VkDebugUtilsMessengerEXT messenger;
    VkResult failure;
    char message[1024]; /* the driver's last */
    uint32_t owned_count;
    struct {
        GpuDestroy *destroy;
        void *handle;
    } owned[128];
} Gpu;

bool gpu_validates(void);
/* Whether the validation layer that the loader finds knows Vulkan 1.4. */
bool gpu_has_current_validation(void);
/* For a program of tests that an older layer cannot validate: ends it with the status that ctest takes as skipped. */
void gpu_skip_old_validation(void);
void gpu_open_instance(Gpu *gpu);
void gpu_open(Gpu *gpu);
/* Destroys all that the functions here made. */
void gpu_close(Gpu *gpu);

void gpu_check(Gpu *gpu, VkResult result);
/* Checks the result of a creation, and returns the handle. */
void *gpu_own(Gpu *gpu, VkResult result, GpuDestroy *destroy, void *const *handle);

/* GPU_CREATE(gpu, Fence, TYPE(FENCE_CREATE_INFO), .flags = ...) gives a VkFence. */
#define GPU_CREATE(gpu, Kind, ...) GPU_CREATE_WITH(gpu, Kind, Create##Kind, Vk##Kind##CreateInfo, __VA_ARGS__)
#define GPU_CREATE_WITH(gpu, Kind, Create, Info, ...)                                                                  \
    __extension__({                                                                                                    \
        Vk##Kind created;                                                                                              \
        (Vk##Kind) gpu_own(gpu, vk.Create((gpu)->device, &(Info){__VA_ARGS__}, NULL, &created),                        \
                           (GpuDestroy *)vk.Destroy##Kind, (void *const *)&created);                                   \
    })

/* Fails the test unless the call was refused with a message that has `part`. */
void gpu_expect_refusal(Gpu *gpu, VkResult result, const char *part);

/* Begun, and from a pool of its own. It is secondary if `inheritance` is given. */
VkCommandBuffer gpu_commands(Gpu *gpu, const VkCommandBufferInheritanceInfo *inheritance,
                             VkCommandBufferUsageFlags flags);
void gpu_barrier(VkCommandBuffer commands);
/* Submits the ended gpu->commands, waits, and begins them again. */
void gpu_submit(Gpu *gpu);
/* Ends them first. */
void gpu_run(Gpu *gpu);

typedef struct Buffer {
    VkBuffer handle;
    uint32_t *words;
} Buffer;

enum { BUFFER_WORDS = 4096 };

/* It has every usage. A non-zero `address` is adopted. */
Buffer gpu_buffer(Gpu *gpu, VkDeviceAddress address);
Buffer gpu_buffer_of(Gpu *gpu, VkDeviceSize size, VkDeviceAddress address);

typedef struct ImageInfo {
    VkFormat format;                /* UNDEFINED for R32_UINT */
    uint32_t size, layers, samples; /* zero for TARGET_SIZE, 1 and 1 */
    VkImageUsageFlags usage;        /* zero for a colour and input attachment. Transfers are added. */
    VkImageCreateFlags flags;
    VkImageViewCreateFlags view_flags;
    VkComponentMapping components;
    bool has_no_transfers;
} ImageInfo;

typedef struct Image {
    VkImage handle;
    VkImageView view;
    VkImageCreateInfo info;
} Image;

enum { TARGET_SIZE = 32, TARGET_PIXELS = TARGET_SIZE * TARGET_SIZE };
#define TARGET_AREA                                                                                                    \
    {                                                                                                                  \
        {0, 0}, {                                                                                                      \
            TARGET_SIZE, TARGET_SIZE                                                                                   \
        }                                                                                                              \
    }

/* From the UNDEFINED layout. */
void gpu_make_general(Gpu *gpu, VkImage image, VkImageAspectFlags aspects);
/* Records its transition to the GENERAL layout. */
Image gpu_image(Gpu *gpu, ImageInfo info);
void gpu_clear(Gpu *gpu, const Image *image, VkClearColorValue color);
/* Runs what is recorded, and gives all layers of an R32_UINT image. */
const uint32_t *gpu_read(Gpu *gpu, const Image *image);
#define EXPECT_WORDS(words, ...) expect_words(words, (uint32_t[]){__VA_ARGS__}, VRS_COUNT(((uint32_t[]){__VA_ARGS__})))
void expect_words(const uint32_t *words, const uint32_t *expected, size_t count);
uint32_t count_equal(const uint32_t *words, uint32_t count, uint32_t value);

typedef struct Layout {
    VkDescriptorSetLayout set;
    VkPipelineLayout pipeline; /* with that set, and 128 bytes of push constants for all stages */
} Layout;

Layout gpu_layout(Gpu *gpu, VkDescriptorSetLayoutCreateInfo info);
VkDescriptorSet gpu_set(Gpu *gpu, Layout layout, const void *chain);

VkDeviceAddress gpu_address(Gpu *gpu, Buffer buffer);
/* Where an element of a binding lies in a descriptor buffer that has the set at its start. */
void *gpu_descriptor_place(Gpu *gpu, Buffer descriptors, VkDescriptorSetLayout layout, uint32_t binding,
                           uint32_t element);
void gpu_get_descriptor(Gpu *gpu, VkDescriptorType type, const void *data, void *place);
/* As set 0. */
void gpu_bind_descriptor_buffer(Gpu *gpu, VkPipelineBindPoint point, VkPipelineLayout layout, Buffer descriptors);

/* Shaders are GLSL without the #version line, in strings that live as long as the test. */
VkPipelineShaderStageCreateInfo gpu_stage(Gpu *gpu, VkShaderStageFlagBits stage, const char *source);
/* With the layout's set, if it has one, and its push constants. */
VkShaderCreateInfoEXT gpu_shader_info(VkShaderStageFlagBits stage, const char *source, const Layout *layout);
VkShaderEXT gpu_shader(Gpu *gpu, VkShaderCreateInfoEXT info);
/* Binds those two, and sets all state as gpu_pipeline has it. `vertex` may be NULL as there. */
void gpu_bind_shaders(Gpu *gpu, Layout layout, const char *vertex, const char *fragment);
/* Makes the pipeline and binds it. */
void gpu_bind_compute(Gpu *gpu, Layout layout, const char *source);

typedef struct PipelineInfo {
    const char *vertex; /* NULL for one whose vertices 3n to 3n + 2 cover the target */
    const char *fragment;
    Layout layout;     /* zero for one without descriptors */
    VkRenderPass pass; /* NULL for dynamic rendering to one R32_UINT attachment */
    uint32_t subpass, view_mask, samples;
    VkPipelineCreateFlags flags;
    VkExtent2D rate;
    const VkDynamicState *dynamic;
    uint32_t dynamic_count;
    const VkPipelineVertexInputStateCreateInfo *input;  /* NULL for none */
    const char *task, *mesh;                            /* in place of the vertex shader */
    const char *control, *evaluation;                   /* for patches of three vertices */
    void (*edit)(VkGraphicsPipelineCreateInfo *create); /* may change anything that it points to */
} PipelineInfo;

VkPipeline gpu_pipeline(Gpu *gpu, PipelineInfo info);
VkPipeline gpu_create_pipeline(Gpu *gpu, const VkGraphicsPipelineCreateInfo *create);
/* Binds the pipeline and draws three vertices. */
void gpu_cover(VkCommandBuffer commands, VkPipeline pipeline);
/* Clears to zero. */
void gpu_begin_rendering(VkCommandBuffer commands, const Image *target, VkRenderingFlags flags, const void *chain);
