/* The rules are those of the specification's section "Queue Family Ownership Transfer". */
#include "capture/commands/ownership.h"

/* An owner is a family with these, or ANY_OWNER. The acquire may be submitted before the release that it waits for. */
enum { OUTSIDE = 1 << 28, AWAITS_RELEASE = 1 << 29, AWAITS_ACQUIRE = 1 << 30 };
#define ANY_OWNER VRS_NO_STEP

static bool is_outside(uint32_t family) {
    return family == VK_QUEUE_FAMILY_EXTERNAL || family == VK_QUEUE_FAMILY_FOREIGN_EXT;
}

static uint32_t next_owner(uint32_t owner, VrsHandover handover, bool is_shared) {
    const uint32_t source = handover.source, destination = handover.destination;
    const bool transfers = source != destination;
    if (transfers && is_outside(destination))
        return OUTSIDE | AWAITS_ACQUIRE;
    if (is_shared)
        return ANY_OWNER;
    if (!transfers || is_outside(source) || source == VK_QUEUE_FAMILY_IGNORED || destination == VK_QUEUE_FAMILY_IGNORED)
        return handover.queue;
    const bool releases = handover.queue == source;
    if (owner == (destination | (releases ? AWAITS_RELEASE : AWAITS_ACQUIRE)))
        return destination;
    return destination | (releases ? AWAITS_ACQUIRE : AWAITS_RELEASE);
}

void vrs_follow_owner(const VrsLayerDevice *device, VrsTracked *resource, uint64_t first, uint64_t end,
                      VrsHandover handover) {
    VrsResource *detail = vrs_resource(resource);
    const VrsWrite now = vrs_next_write(&detail->owners, first, end);
    const uint32_t owner = next_owner(now.step, handover, detail->is_concurrent || !device->has_several_families);
    if ((now.step != owner || now.end != end) && !vrs_note_write(&detail->owners, (VrsWrite){first, end, owner}))
        detail->unreadable = VRS_OUT_OF_MEMORY;
}

bool vrs_may_copy(const VrsTracked *resource, uint32_t family, bool is_certain, uint64_t first, uint64_t *end) {
    const VrsWrite run = vrs_next_write(&vrs_resource(resource)->owners, first, *end);
    *end = run.end;
    if (run.step == ANY_OWNER || (run.step & ~AWAITS_RELEASE) == family)
        return true;
    return is_certain && (resource->type == VK_OBJECT_TYPE_IMAGE || !(run.step & AWAITS_ACQUIRE));
}
