/* The fragments that a question is about. */
#pragma once
#include "debug/follow/follow.h"
#include "debug/question.h"

/* Start from the question. */
typedef struct VrsSubject {
    VrsPixelQuestion question; /* once a pixel has been followed back, about its surface */
    VrsPixelPath path;         /* if it has. Its `fragments` serve in either case. */
    bool is_followed;
} VrsSubject;

/* Is told of each pass that has the pixel, just after it was played: its fragments are those from `first` on. Or it is
 * told the `problem` for which a pass was not captured. */
typedef bool VrsPassTaker(void *user, uint32_t pass, size_t first, const char *problem, VrsError *error);

/* `take` may be NULL. */
bool vrs_trace_subject(VrsSubject *subject, VrsPlayer *player, const VrsScene *scene, VrsPassTaker *take, void *user,
                       VrsError *error);

void vrs_free_subject(VrsSubject *subject);

/* The one that the question chooses. */
const VrsFragmentRecord *vrs_chosen_fragment(const VrsSubject *subject, VrsError *error);
