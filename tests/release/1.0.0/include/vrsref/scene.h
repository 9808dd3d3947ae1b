/* Scenes and captures, which are one format: docs/scenes.md. */
#ifndef VRSREF_SCENE_H
#define VRSREF_SCENE_H

#include <vrsref/base.h>
#include <vulkan/vulkan_core.h>

/* Read-only, so any number of threads and players may share one. What it returns lasts until it is closed. */
typedef struct VrsScene VrsScene;

/* `path` is a JSON file, a folder with a scene.json, or a zip of such a folder. Shaders and raw data are read when
 * a player needs them, so the files must stay. */
VRS_API VrsScene *vrs_scene_open(const char *path, VrsError *error);

/* Accepts NULL. Its players must be destroyed first. */
VRS_API void vrs_scene_close(VrsScene *scene);

/* The profile of the device that it was captured on or written for, or NULL if it names none. */
VRS_API const struct VrsProfile *vrs_scene_profile(const VrsScene *scene);

/* At least 1. Below, `pass` is less than this. */
VRS_API uint32_t vrs_scene_pass_count(const VrsScene *scene);

/* Empty where it has none. */
VRS_API const char *vrs_scene_pass_name(const VrsScene *scene, uint32_t pass);

/* Why the pass could not be captured or read, or NULL if it can be played. */
VRS_API const char *vrs_scene_pass_problem(const VrsScene *scene, uint32_t pass);

/* The number of draw commands. */
VRS_API uint32_t vrs_scene_draw_count(const VrsScene *scene, uint32_t pass);

/* The number of pictures that the pass makes: one per aspect of each attachment that it writes. */
VRS_API uint32_t vrs_scene_target_count(const VrsScene *scene, uint32_t pass);

/* The size that its pixel records need: the end of its render area, and its layers. Zero if it does not draw. */
VRS_API VkExtent3D vrs_scene_pass_extent(const VrsScene *scene, uint32_t pass);

/* Finds the picture that a user means by `image`: the last target that writes the image or view of that name, with
 * ":stencil" after it for that aspect. For NULL, it is the first colour target of the last pass that has one, or its
 * resolve. `*pass` limits the search to one pass, unless it is VRS_ANY_PASS. */
#define VRS_ANY_PASS UINT32_MAX
VRS_API bool vrs_scene_find_target(const VrsScene *scene, const char *image, uint32_t *pass, uint32_t *target,
                                   VrsError *error);

#endif
