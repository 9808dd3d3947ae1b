/* Work on a thread of its own, so that the window goes on answering. */
#pragma once
#include <SDL.h>
#include <stdbool.h>

typedef struct Progress {
    char text[200];
    uint32_t done, total; /* both 0 where the work cannot tell */
} Progress;

typedef struct Work {
    void (*function)(void *user);
    void *user;
    SDL_Thread *thread;
    SDL_atomic_t has_ended;
    SDL_mutex *mutex; /* guards `progress` */
    Progress progress;
} Work;

/* Without the means for a thread, the function has run when this returns. */
void work_start(Work *work, void (*function)(void *user), void *user);
/* True if it has ended in that time. It must not be waited for again then. */
bool work_wait(Work *work, uint32_t milliseconds);
Progress work_progress(Work *work);

/* For the function to call. */
__attribute__((format(printf, 4, 5))) void work_report(Work *work, uint32_t done, uint32_t total, const char *format,
                                                       ...);
