/* What the parts of the player share. */
#pragma once
#include "base/assert.h"
#include "base/chain.h"
#include "base/error.h"
#include "base/util.h"
#include "player/device.h"
#include "player/paint.h"
#include "scene/bounds.h"

/* A buffer or an image's memory. A buffer is mapped. */
typedef struct VrsAllocation {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize size;
    void *bytes;
} VrsAllocation;

/* An object of the scene on the device. It is made when a pass first needs it. */
typedef struct VrsLiveObject {
    uint64_t handle;
    VrsAllocation allocation;
    VrsAllocation initial; /* a resource's contents, while they may be needed again */
    VkDescriptorPool pool;
    bool writes_primitive_rate, writes_viewport_index; /* of a shader */
    bool is_borrowed;                                  /* a resource that the steps of whole frames share */
} VrsLiveObject;

/* A pass with the device's handles in it. */
typedef struct VrsLivePass {
    VrsArena arena;
    VkRenderPassBeginInfo *render_pass;
    VkRenderingInfo *rendering;
    void **arguments; /* by command; NULL for one that is left out. NULL itself until the pass is prepared. */
    bool is_spent;    /* it has been played since its own resources were last restored */
} VrsLivePass;

typedef struct VrsTargetCopy {
    VrsPicture picture;
    VrsAllocation allocation;
    size_t capacity;
    struct VrsReadback *readback; /* instead, where the device cannot simply copy the image */
} VrsTargetCopy;

struct VrsPlayer {
    const VrsScene *scene;
    VrsPlayerDevice device;
    VrsProfile *profile;    /* as the device reports it */
    VkExtent2D forced_rate; /* zero if none */
    VrsLiveObject *objects; /* by VrsObject.index */
    VrsLivePass *passes;
    uint32_t prepared, played; /* the passes that were last, or VRS_ANY_PASS */
    uint32_t position;         /* the shared resources hold what the passes before this one left */
    bool is_off_course;        /* except that the last of those failed, or was played in part or with overrides */
    bool had_earlier_controls; /* in the last play, so that the shared resources may be anything */
    bool has_own_depth;        /* the depths that the next pass loads were drawn by this player */
    uint8_t undefined_byte;
    VrsTargetCopy copies[2 * VRS_LIMIT_ATTACHMENTS];
    struct VrsReader *reader;
    VrsPainter painter;
    /* If set, hears of every broken rule. A refusal names only the first, and none that is tolerated. */
    void (*note_breach)(void *user, const char *text, const VrsPlace *place, bool is_tolerated);
    void *breach_user;
};

/* For the owner of a scene that has changed the arguments of a pass's commands. */
static inline void vrs_forget_commands(VrsPlayer *player, uint32_t pass) {
    vrs_arena_free(&player->passes[pass].arena);
    player->passes[pass].arguments = NULL;
}

/* player.c */
void vrs_release_pass(VrsPlayer *player, uint32_t index);
/* A pass or other step of a scene without shared objects. */
bool vrs_prepare_alone(VrsPlayer *player, uint32_t index, VrsError *error);
bool vrs_play_alone(VrsPlayer *player, uint32_t index, const VrsPlayOptions *given, VrsError *error);

/* memory.c */
bool vrs_allocate_buffer(VrsPlayerDevice *device, VkDeviceSize size, VkDeviceAddress address, VrsAllocation *allocation,
                         VrsError *error);
bool vrs_allocate_for_image(VrsPlayerDevice *device, VkImage image, VrsAllocation *allocation, VrsError *error);
void vrs_free_allocation(VrsPlayerDevice *device, VrsAllocation *allocation);

/* resources.c */
bool vrs_create_buffer(VrsPlayer *player, const VrsObject *object, VrsError *error);
bool vrs_create_image(VrsPlayer *player, const VrsObject *object, VrsError *error);
/* For whole frames: these start as zeros, and the image can be given parts at any time. The caller destroys `live` even
 * if they fail. */
bool vrs_create_blank_buffer(VrsPlayer *player, VkDeviceSize size, VkDeviceAddress address, VrsLiveObject *live,
                             VrsError *error);
bool vrs_create_blank_image(VrsPlayer *player, const VkImageCreateInfo *info, VrsLiveObject *live, VrsError *error);
bool vrs_upload_part(VrsPlayer *player, const VkImageCreateInfo *info, const VrsLiveObject *live,
                     const VrsImagePart *part, VrsError *error);
/* For the owner of a scene that has changed the contents of a buffer or image. */
bool vrs_reload_resource(VrsPlayer *player, const VrsObject *object, VrsError *error);
/* Gives the listed buffers and images their first contents again, where those still matter. */
bool vrs_restore_resources(VrsPlayer *player, const VrsObject *objects, bool undefined_too, VrsError *error);
/* Fills with the undefined byte, unless that is zero, the images that the pass reads in an undefined way. */
bool vrs_overwrite_undefined_reads(VrsPlayer *player, const VrsScenePass *pass, VrsError *error);
/* The create info as this player uses it. */
VkImageCreateInfo vrs_played_image_info(const VrsPlayer *player, const VrsSceneImage *image);
/* Beyond Vulkan, the reference copies between buffers and multisampled or subsampled images. */
bool vrs_allows_copies(const VrsPlayer *player, const VkImageCreateInfo *info);

/* objects.c */
bool vrs_realize(VrsPlayer *player, const VrsObject *object, VrsError *error);
/* Puts the device's handles and the GENERAL layout into a deep copy, and creates the objects that it names. */
bool vrs_translate(VrsPlayer *player, const VrsStructType *type, void *copy, VrsError *error);
void vrs_destroy_live_object(VrsPlayerDevice *device, VkObjectType type, VrsLiveObject *live);
void vrs_destroy_objects(VrsPlayer *player, const VrsObject *objects);

/* adapt.c: changes to deep copies, for a forced rate and for a device without the extensions. */
bool vrs_adapt_info(const VrsPlayer *player, VrsArena *arena, const VrsStructType *type, void *copy);
bool vrs_drops_command(const VrsPlayer *player, VrsCommandId id);

/* shader.c */
bool vrs_create_shader(VrsPlayer *player, const VrsObject *object, VrsError *error);

/* rules.c: the valid usage of the extensions. None applies under a forced rate. */
bool vrs_check_pass_usage(const VrsPlayer *player, const VrsScenePass *pass, VrsError *error);
bool vrs_check_object_usage(const VrsPlayer *player, const VrsObject *object, VrsError *error);
/* These two need the shaders to exist. */
bool vrs_check_primitive_rate(const VrsPlayer *player, const VrsObject *pipeline, VrsError *error);
void vrs_note_viewport_counts(const VrsPlayer *player, const VrsScenePass *pass);

/* record.c */
bool vrs_prepare_pass(VrsPlayer *player, uint32_t index, VrsError *error);
bool vrs_run_pass(VrsPlayer *player, uint32_t index, const VrsPlayOptions *options, VrsError *error);

/* read.c */
void vrs_free_target_copies(VrsPlayer *player);

static inline bool vrs_forces_rate(const VrsPlayer *player) {
    return player->forced_rate.width != 0;
}

static inline VkFormatProperties vrs_device_format(const VrsPlayer *player, VkFormat format) {
    VkFormatProperties properties;
    player->device.GetPhysicalDeviceFormatProperties(player->device.physical, format, &properties);
    return properties;
}
