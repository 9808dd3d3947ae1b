/* What the steps of whole frames have written so far, from which each later step's inputs get their links.
 *
 * The layer cannot see what the host writes, nor what goes through aliased memory. So it keeps what each step left, and
 * links an input only where that is still there. */
#pragma once
#include "capture/store/pending.h"

typedef struct VrsHistory VrsHistory;

VrsHistory *vrs_history_create(void);
void vrs_history_destroy(VrsHistory *history); /* accepts NULL */

/* Once the files are stored: adds `links` to the step's buffers and images, and notes its results. From any thread. */
bool vrs_link_step(VrsHistory *history, const VrsPassTitle *title, const VrsPendingFile *files, VrsError *error);
