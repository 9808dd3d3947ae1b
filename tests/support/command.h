/* Running the built `vrsref`, or any other program, from a test. */
#pragma once

#define TEST_VRSREF "'" VRS_BUILD_DIR "/vrsref'"
/* Put before a command, it leaves the Vulkan loader no other driver. Lavapipe leaks when it is unloaded. */
#define TEST_LAVAPIPE                                                                                                  \
    "ASAN_OPTIONS=detect_leaks=0 VK_ICD_FILENAMES=$(echo /usr/share/vulkan/icd.d/lvp_icd*.json | tr ' ' :)"
/* Put before a command, it adds the validation layer. One older than VK_KHR_maintenance6 takes the struct of that
 * extension's properties for an unknown one. */
#define TEST_VALIDATED                                                                                                 \
    "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation VK_LAYER_MESSAGE_ID_FILTER=VUID-VkPhysicalDeviceProperties2-pNext-pNext "
/* Put before vkcube. Debian 12's signals a semaphore again while a presentation may still wait for it. */
#define TEST_VKCUBE_FAULT "env VK_LAYER_MESSAGE_ID_FILTER=VUID-vkQueueSubmit-pSignalSemaphores-00067 "
/* Put before a command, it provides an X server. One that resets when its last client leaves drops the next client. */
#define TEST_XVFB "xvfb-run -a -s '-screen 0 1280x1024x24 -noreset' "

typedef struct TestRun {
    int status;         /* the exit status; 128 plus its number for a signal */
    const char *output; /* standard output and standard error together; lasts until the next run */
} TestRun;

/* The formatted text is a command line for the shell. */
__attribute__((format(printf, 1, 2))) TestRun test_run(const char *format, ...);

/* Fails the test, showing the output, unless the status is this one and the output contains `part`. */
void test_expect(TestRun run, int status, const char *part);

/* Goes before a program of the system's that is to load our driver or layer, which may need the sanitizer's runtime. */
#ifdef __SANITIZE_ADDRESS__
#define TEST_SYSTEM_PROGRAM                                                                                            \
    "env LD_PRELOAD=\"$(cc -print-file-name=libasan.so) libstdc++.so.6\" ASAN_OPTIONS=detect_leaks=0 "
#else
#define TEST_SYSTEM_PROGRAM ""
#endif
