#include "work.h"

#include <stdio.h>

static int run(void *user) {
    Work *work = user;
    work->function(work->user);
    SDL_AtomicSet(&work->has_ended, true);
    return 0;
}

void work_start(Work *work, void (*function)(void *user), void *user) {
    *work = (Work){function, user, .mutex = SDL_CreateMutex()};
    work->thread = work->mutex ? SDL_CreateThread(run, "vrsref-view", work) : NULL;
    if (!work->thread)
        run(work);
}

bool work_wait(Work *work, uint32_t milliseconds) {
    enum { PAUSE_MILLISECONDS = 2 };
    for (uint32_t waited = 0; !SDL_AtomicGet(&work->has_ended); waited += PAUSE_MILLISECONDS) {
        if (waited >= milliseconds)
            return false;
        SDL_Delay(PAUSE_MILLISECONDS);
    }
    SDL_WaitThread(work->thread, NULL);
    SDL_DestroyMutex(work->mutex);
    *work = (Work){0};
    return true;
}

Progress work_progress(Work *work) {
    SDL_LockMutex(work->mutex);
    const Progress progress = work->progress;
    SDL_UnlockMutex(work->mutex);
    return progress;
}

void work_report(Work *work, uint32_t done, uint32_t total, const char *format, ...) {
    Progress progress = {.done = done, .total = total};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(progress.text, sizeof progress.text, format, arguments);
    va_end(arguments);
    SDL_LockMutex(work->mutex);
    work->progress = progress;
    SDL_UnlockMutex(work->mutex);
}
