/* Watching what shaders store to buffers and images, to find out how much of it is the same in every legal order. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* What an invocation has seen, before it stores, that another driver may show it differently. */
typedef enum VrsOrderSeen {
    VRS_SEEN_SCAN = 1 << 0,   /* a subgroup's reduction or scan, which takes in whichever invocations share it */
    VRS_SEEN_ATOMIC = 1 << 1, /* the value that an atomic operation returned */
} VrsOrderSeen;

typedef struct VrsShaderStore {
    uint8_t *address;
    const void *value; /* the operand */
    uint32_t size;
    uint32_t op;   /* SpvOpStore, or the SpvOp of an atomic operation */
    uint32_t seen; /* VrsOrderSeen bits */
} VrsShaderStore;

typedef struct VrsStoreObserver {
    /* Called from any thread, for each invocation's store. May be NULL. */
    void (*stored)(void *user, const VrsShaderStore *store);
    void *user;
    bool splits_subgroups; /* a ballot shows only the invocation's own quad, as in a subgroup that has no other */
} VrsStoreObserver;
