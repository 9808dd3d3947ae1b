/* A session on a driver that has more than the reference. */
#pragma once
#include "mock_layer.h"
#include "session.h"

/* As start_session. The validation layer, if any, is beneath the mocks. */
Gpu *start_mock_session(Gpu wanted, const VrsHook *mocks, bool is_validated);

/* A function as the program gets it, through the capture layer. */
#define FUNCTION(gpu, name) ((PFN_vk##name)vk.GetDeviceProcAddr((gpu)->device, "vk" #name))

/* The steps of a whole frame that were declined must be those of these commands, in order. */
#define EXPECT_DECLINED(scene, ...) expect_declined(scene, (const char *const[]){__VA_ARGS__, NULL})
void expect_declined(const VrsScene *scene, const char *const *names);
