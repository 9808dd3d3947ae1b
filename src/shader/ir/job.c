#include "shader/ir/job.h"

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_MEBIBYTES = 192, MAX_STEPS = 1 << 27 };

void vrs_job_fail(Job *job, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    vrs_fail(job->error, "%s", cause);
    longjmp(job->escape, 1);
}

void *vrs_job_alloc_in(Job *job, VrsArena *arena, size_t count, size_t size) {
    const size_t limit = (size_t)MAX_MEBIBYTES << 20 << job->doublings;
    if (count > limit || (job->bytes += count * size) > limit)
        vrs_job_fail(job, "the shader is too large: with its calls inlined it needs over %d MiB to compile",
                     MAX_MEBIBYTES << job->doublings);
    void *memory = vrs_arena_alloc(arena, count, size);
    if (!memory) {
        vrs_fail_memory(job->error);
        longjmp(job->escape, 1);
    }
    return memory;
}

void *vrs_job_alloc(Job *job, size_t count, size_t size) {
    return vrs_job_alloc_in(job, &job->arena, count, size);
}

void vrs_job_spend(Job *job, uint64_t steps) {
    job->steps += steps;
    if (job->steps > (uint64_t)MAX_STEPS << job->doublings)
        vrs_job_fail(job, "the shader is too complex: with its calls inlined it takes over %d steps to compile",
                     MAX_STEPS << job->doublings);
}
