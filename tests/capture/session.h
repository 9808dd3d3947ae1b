/* A test program on the reference, under the capture layer, with the validation layer beneath that. */
#pragma once
#include "driver/scenario.h"
#include "replay.h"

/* Sets the environment up for gpu_open. Set VRSREF_CAPTURE_ variables first to choose other than all passes. */
void prepare_session(bool is_validated);
/* That, with validation, and gpu_open. `features` are GpuFeature bits. */
Gpu *start_session(uint32_t features);
/* Closes the device. NULL if nothing was captured. The capture lasts until the test ends. */
const VrsScene *finish_session(Gpu *gpu);
/* What is on disk now. The caller closes it. */
VrsScene *peek_at_session(void);
const char *session_folder(void);
/* The test case's teardown. */
void clean_up_session(void);

/* Each pass must have filled its first target with the matching word, and must replay exactly. */
#define EXPECT_PASSES(scene, ...)                                                                                      \
    expect_passes(scene, (uint32_t[]){__VA_ARGS__}, VRS_COUNT(((uint32_t[]){__VA_ARGS__})))
void expect_passes(const VrsScene *scene, const uint32_t *words, uint32_t count);
void expect_problem(const VrsScene *scene, uint32_t pass, const char *part);

/* A pipeline that writes its push constant, and the commands to cover the target with it. */
typedef struct Painter {
    Layout layout;
    VkPipeline pipeline;
} Painter;
Painter make_painter(Gpu *gpu, PipelineInfo info);
void paint(VkCommandBuffer commands, Painter painter, uint32_t word);
void paint_pass(VkCommandBuffer commands, const Image *target, Painter painter, uint32_t word);

void change_layout(VkCommandBuffer commands, const Image *image, VkImageLayout from, VkImageLayout to);
void submit_to(Gpu *gpu, VkQueue queue, uint32_t count, const VkCommandBuffer *buffers);

void add_address_tests(TCase *tests);
void add_attachment_tests(TCase *tests);
void add_choice_tests(TCase *tests);
void add_harm_tests(TCase *tests);
void add_input_tests(TCase *tests);
void add_limit_tests(TCase *tests);
void add_modern_tests(TCase *tests);
void add_multi_draw_tests(TCase *tests);
void add_other_work_tests(TCase *tests);
void add_size_tests(TCase *tests);
void add_submission_tests(TCase *tests);
