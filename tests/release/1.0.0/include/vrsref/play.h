/* Playing a scene, on the reference or on any other Vulkan device. */
#ifndef VRSREF_PLAY_H
#define VRSREF_PLAY_H

#include <vrsref/picture.h>
#include <vrsref/scene.h>

/* One Vulkan device and the scene's objects on it. Use it from one thread at a time. */
typedef struct VrsPlayer VrsPlayer;

/* Start from VRS_PLAYER_OPTIONS(), which takes designated initialisers in C. Zero is the default of each member. */
typedef struct VrsPlayerOptions {
    size_t size;
    /* Play on a device of the system's Vulkan loader, a hardware one if there is any, and not on the reference. */
    bool use_gpu;
    /* With `use_gpu`: a part of the name of the device to take. */
    const char *device_name;
    /* What the reference stands in for. The default is the scene's own profile, else VRSREF_PROFILE. */
    const struct VrsProfile *profile;
    /* Every draw asks for this fragment size, and primitive rates, rate attachments and density maps are left out.
     * With 1x1, a device without any shading-rate extension can play the scene. */
    VkExtent2D forced_rate;
} VrsPlayerOptions;
#define VRS_PLAYER_OPTIONS(...)                                                                                        \
    { .size = sizeof(VrsPlayerOptions), __VA_ARGS__ }

typedef struct VrsPlayOptions {
    size_t size;
    /* Overrides and extra outputs, from <vrsref/driver.h>. Only the reference heeds them. */
    const struct VrsPassControls *controls;
    /* Leaves out this many draws at the end of the pass. */
    uint32_t skipped_draws;
    /* On the reference, each byte of the texels that the scene gives no value starts as this. Playing with two
     * values shows what depends on them. */
    uint8_t undefined_byte;
    /* Plays the earlier passes anew, with these controls. */
    const struct VrsPassControls *earlier_controls;
} VrsPlayOptions;
#define VRS_PLAY_OPTIONS(...)                                                                                          \
    { .size = sizeof(VrsPlayOptions), __VA_ARGS__ }

/* Opens the device. `options` may be NULL, and so may `scene`, to do no more than ask about the device. The scene
 * and the profile must outlive the player. */
VRS_API VrsPlayer *vrs_player_create(const VrsScene *scene, const VrsPlayerOptions *options, VrsError *error);

/* Accepts NULL. */
VRS_API void vrs_player_destroy(VrsPlayer *player);

VRS_API const char *vrs_player_device_name(const VrsPlayer *player);

/* Reads off the profile of the player's device. The caller frees it. */
VRS_API struct VrsProfile *vrs_player_read_profile(const VrsPlayer *player, VrsError *error);

/* Checks a pass against the device, and creates its resources and pipelines. Playing does this by itself; call it
 * first to keep it out of a timing. It frees the buffers and images that belong to another pass alone. A pass that
 * fails leaves the player fit for others. */
VRS_API bool vrs_player_prepare(VrsPlayer *player, uint32_t pass, VrsError *error);

/* Records a pass, submits it and waits. Passes may be played in any order and any number of times: the player first
 * restores the inputs, and plays the earlier passes that they depend on. `options` may be NULL. */
VRS_API bool vrs_player_play(VrsPlayer *player, uint32_t pass, const VrsPlayOptions *options, VrsError *error);

/* A target of the pass that was played last, with all its layers and samples. The picture lasts until that target is
 * read again, or that of the same number in another pass. */
VRS_API const VrsPicture *vrs_player_read(VrsPlayer *player, uint32_t target, VrsError *error);

#endif
