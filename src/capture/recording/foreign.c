/* Commands whose arguments the layer cannot copy, chiefly those newer than its headers. It passes them on, and notes
 * that its copy of the command buffer lacks them.
 *
 * Their types are unknown, so a stand-in takes and passes on every register and enough of the stack to hold any
 * command's arguments. That is sound where the caller clears the stack, as on x86-64 and AArch64. */
#include "capture/recording/recording.h"

#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define EIGHT(X, name) X(name##0) X(name##1) X(name##2) X(name##3) X(name##4) X(name##5) X(name##6) X(name##7)
#define WORD(name) , uintptr_t name
#define REAL(name) , double name
#define PASS(name) , name
#define PARAMETERS VkCommandBuffer commands EIGHT(WORD, a) EIGHT(WORD, b) EIGHT(WORD, c) EIGHT(REAL, f)
#define ARGUMENTS commands EIGHT(PASS, a) EIGHT(PASS, b) EIGHT(PASS, c) EIGHT(PASS, f)

/* In octal. */
#define ROW(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define BLOCK(X, n) ROW(X, n##0) ROW(X, n##1) ROW(X, n##2) ROW(X, n##3) ROW(X, n##4) ROW(X, n##5) ROW(X, n##6) ROW(X, n##7)
#define SLOTS(X) BLOCK(X, 00) BLOCK(X, 01)
/* clang-format on */

typedef uintptr_t AnyCommand(PARAMETERS);

__attribute__((noinline)) static AnyCommand *note_call(VkCommandBuffer commands, size_t slot) {
    VrsRecording *recording = vrs_recording(commands);
    vrs_spoil(recording, recording->device->foreign[slot].flaw);
    return (AnyCommand *)recording->device->foreign[slot].next;
}

#define DEFINE(slot)                                                                                                   \
    static uintptr_t stand_in_##slot(PARAMETERS) {                                                                     \
        return note_call(commands, slot)(ARGUMENTS);                                                                   \
    }
SLOTS(DEFINE)

#define LIST(slot) stand_in_##slot,
static AnyCommand *const stand_ins[] = {SLOTS(LIST)};
_Static_assert(VRS_COUNT(stand_ins) == VRS_FOREIGN_SLOTS, "one stand-in per slot");

/* Takes over `flaw`, by which slots are told apart. */
static PFN_vkVoidFunction claim_slot(VrsLayerDevice *device, char *flaw, PFN_vkVoidFunction next) {
    size_t slot = 0;
    while (slot < VRS_FOREIGN_SLOTS && device->foreign[slot].flaw && strcmp(device->foreign[slot].flaw, flaw) != 0)
        slot++;
    if (slot < VRS_FOREIGN_SLOTS && !device->foreign[slot].flaw) {
        device->foreign[slot].flaw = flaw;
        device->foreign[slot].next = next;
    } else {
        free(flaw);
    }
    return slot < VRS_FOREIGN_SLOTS ? (PFN_vkVoidFunction)stand_ins[slot] : NULL;
}

PFN_vkVoidFunction vrs_foreign_hook(VrsLayerDevice *device, const char *name, PFN_vkVoidFunction next) {
    PFN_vkVoidFunction hook = NULL;
    char *flaw;
    pthread_mutex_lock(&device->lock);
    if (asprintf(&flaw, "this build of the layer cannot copy %s", name) >= 0)
        hook = claim_slot(device, flaw, next);
    pthread_mutex_unlock(&device->lock);
    if (!hook)
        device->has_unseen_calls = true;
    return hook;
}
