/* Which bytes of memory a pass's shaders store to, and whether each ends the same in every order of invocations. */
#pragma once
#include "shader/stores.h"

#include <pthread.h>
#include <stddef.h>

/* Of one byte. */
typedef enum VrsStoreKind {
    VRS_UNTOUCHED,
    VRS_STORED, /* always with the same value */
    /* Each of these is changed only by atomic operations that commute. */
    VRS_ADDED,
    VRS_ANDED,
    VRS_ORED,
    VRS_XORED,
    VRS_SIGNED_MIN,
    VRS_UNSIGNED_MIN,
    VRS_SIGNED_MAX,
    VRS_UNSIGNED_MAX,
    VRS_UNORDERED, /* its value may depend on the order, or on which invocations share a subgroup */
    VRS_SCATTERED, /* and so may its place: the store came after an atomic operation's result */
} VrsStoreKind;

typedef struct VrsStoreLog {
    pthread_mutex_t lock;
    void *pages; /* a tree of <search.h> */
    struct VrsLogPage *first, *latest;
    uint64_t touched_bytes;
    bool out_of_memory;
} VrsStoreLog;

#define VRS_STORE_LOG_INIT                                                                                             \
    { PTHREAD_MUTEX_INITIALIZER }

/* A VrsStoreObserver's `stored`, whose `user` is the log. */
void vrs_store_log_add(void *user, const VrsShaderStore *store);

/* Changes each byte that was stored to, by an exclusive or with its kind. Reading a buffer or image before and after
 * this gives the kinds in the layout of what is read, whichever the driver keeps. The memory must still be alive. */
void vrs_store_log_mark(const VrsStoreLog *log);

void vrs_store_log_finish(VrsStoreLog *log);
