/* Running a program on the reference, and saving the frames that it presents. Each function prints its own errors. */
#pragma once
#include "keeper.h"

#include <stdint.h>

typedef struct CliRecording {
    const char *output; /* a folder that exists */
    uint32_t limit;     /* the program is stopped after so many frames */
    uint32_t saved;
    bool failed; /* to read or to save one */
} CliRecording;

/* As cli_launch. */
bool cli_record(CliRecording *recording, char *const *argv, CliEnding *ending);

/* Frames that this run has not replaced would pass for its own. They are kept, as they may be someone's goldens. */
bool cli_set_stale_frames_aside(const CliRecording *recording);
