/* The door of this folder: the program's calls that submit to queues or wait for them. */
#pragma once
#include "capture/device/device.h"

extern const VrsHook vrs_submission_hooks[];
