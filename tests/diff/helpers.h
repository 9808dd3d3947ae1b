/* Each test runs in a fresh copy of the scenes folder, where it may derive other scenes and render them. */
#pragma once
#include "support/command.h"
#include "support/test.h"

#include <vrsref/diff.h>

#define TEST_FIXTURES VRS_SOURCE_DIR "/tests/diff/nvidia/"

void use_scene_folders(TCase *tests);

/* Copies a file through a sed script, which must change it. The two names may be the same. */
void derive(const char *from, const char *to, const char *script);

/* Renders to image.png. */
void render(const char *arguments);

/* Put before a command, it leaves the Vulkan loader no other driver. */
#define TEST_REFERENCE "VK_DRIVER_FILES='" VRS_BUILD_DIR "/vrsref_icd.json'"

/* Captures all passes of a scene into the folder `capture`. `driver` is TEST_REFERENCE or TEST_LAVAPIPE. */
void capture_on(const char *driver, const char *scene);

/* Changes a pass of that folder by Python statements, in which it is `p`. They use ' for quotes. */
void edit_pass(int pass, const char *statements);

/* Put before a command, with a fault's name as its argument: the loader's only device is the reference with that fault.
 */
#define TEST_FAULTY                                                                                                    \
    "VRSREF_FAULT=%s VK_DRIVER_FILES='" VRS_BUILD_DIR "/vrsref_icd.json' "                                             \
    "VK_ADD_LAYER_PATH='" VRS_BUILD_DIR "/tests/vrsref_faulty_layer.json' VK_INSTANCE_LAYERS=VK_LAYER_VRSREF_faulty "

/* Captures SCENE.json on that device, to faulty.vrs. */
void capture_faulty(const char *fault, const char *scene, const char *options);

/* The verdict on the last pass. */
VrsVerdict *judge(const char *path, const VrsDiffOptions *options);

/* The same against image.png. */
VrsVerdict *judge_image(const char *scene);

/* These free the verdict. The first asks that at least `least` pixels of the first target have that class. */
void expect_passed(VrsVerdict *verdict, VrsPixelClass pixel_class, uint64_t least);
void expect_failed(VrsVerdict *verdict, const char *cause, const char *message_part);
