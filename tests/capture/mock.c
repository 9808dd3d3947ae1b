#include "mock.h"

#include "base/capture_settings.h"
#include "scene/steps.h"

#include <stdlib.h>

Gpu *start_mock_session(Gpu wanted, const VrsHook *mocks, bool is_validated) {
    static Gpu gpu;
    prepare_session(is_validated);
    setenv("VK_ADD_LAYER_PATH",
           VRS_BUILD_DIR "/vrsref_capture_layer.json:" VRS_BUILD_DIR "/tests/capture/mock_layer.json", true);
    setenv("VK_INSTANCE_LAYERS", VRS_CAPTURE_LAYER_NAME ":VK_LAYER_VRSREF_mock", true);
    mock_functions(mocks);
    gpu = wanted;
    gpu_open(&gpu);
    return &gpu;
}

void expect_declined(const VrsScene *scene, const char *const *names) {
    for (uint32_t step = 0; step < scene->step_count; step++) {
        const char *problem = vrs_step(scene, step)->problem;
        if (problem)
            ck_assert_msg(*names && strstr(problem, *names++), "step %u: %s", step, problem);
    }
    ck_assert_msg(!*names, "%s was not declined", *names);
}
