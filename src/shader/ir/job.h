/* One compilation: its memory, its limits and its way out.
 *
 * Any step may fail, on any word of an untrusted module. So failure is a long jump to vrs_program_create(), and all
 * working memory comes from one arena that is freed there. */
#pragma once
#include "base/arena.h"

#include <setjmp.h>
#include <vrsref/base.h>

typedef struct Job {
    jmp_buf escape;
    VrsError *error;
    VrsArena arena;
    size_t bytes;
    uint64_t steps;
    uint32_t doublings;          /* of the limits on memory, steps and operations */
    bool marks;                  /* translation leaves a NODE_MARK for each instruction */
    const uint32_t *instruction; /* the SPIR-V instruction that a failure is reported at, or NULL */
} Job;

__attribute__((format(printf, 2, 3))) _Noreturn void vrs_job_fail(Job *job, const char *format, ...);

/* Zeroed memory that lasts as long as the job, or as `arena`. */
void *vrs_job_alloc(Job *job, size_t count, size_t size);
void *vrs_job_alloc_in(Job *job, VrsArena *arena, size_t count, size_t size);
#define JOB_NEW(job, Type, count) ((Type *)vrs_job_alloc(job, count, sizeof(Type)))

/* Counts work that allocates nothing, so that no module can keep the compiler busy for long. A step is to take a few
 * nanoseconds at most. */
void vrs_job_spend(Job *job, uint64_t steps);
