/* Questions about an open scene. */
#include "scene/model.h"

#include "base/assert.h"
#include "base/chain.h"
#include "base/error.h"
#include "base/planes.h"
#include "base/suggest.h"
#include "base/util.h"
#include "profile/device.h"
#include "scene/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct VrsProfile *vrs_scene_profile(const VrsScene *scene) {
    return scene->profile;
}

uint32_t vrs_scene_pass_count(const VrsScene *scene) {
    return scene->pass_count;
}

const char *vrs_scene_pass_name(const VrsScene *scene, uint32_t pass) {
    return scene->passes[pass].name;
}

const char *vrs_scene_pass_problem(const VrsScene *scene, uint32_t pass) {
    return scene->passes[pass].problem;
}

uint32_t vrs_scene_draw_count(const VrsScene *scene, uint32_t pass) {
    return scene->passes[pass].draw_count;
}

uint32_t vrs_scene_target_count(const VrsScene *scene, uint32_t pass) {
    return scene->passes[pass].target_count;
}

VkExtent3D vrs_scene_pass_extent(const VrsScene *scene, uint32_t pass) {
    const VkRect2D area = scene->passes[pass].render_area;
    return (VkExtent3D){area.offset.x + area.extent.width, area.offset.y + area.extent.height,
                        scene->passes[pass].layers};
}

static bool read_planes(const VrsScene *scene, const VrsData *data, void *destination, VrsError *error) {
    const uint64_t size = VRS_PLANES_HEADER_BYTES + data->size;
    void *file = malloc(size);
    const bool is_read = (file || vrs_fail_memory(error)) &&
                         vrs_files_read(scene->files, data->file, file, size, error) &&
                         (vrs_decode_planes(file, data->size, destination) ||
                          vrs_fail(error, "%s%s: the header is damaged", vrs_files_prefix(scene->files), data->file));
    free(file);
    return is_read;
}

bool vrs_scene_read_data(const VrsScene *scene, const VrsData *data, void *destination, VrsError *error) {
    VRS_ASSERT(!data->file != !data->bytes || !data->size);
    if (data->is_planes)
        return read_planes(scene, data, destination, error) || vrs_blame(error, data->place);
    if (data->file)
        return vrs_files_read(scene->files, data->file, destination, data->size, error) ||
               vrs_blame(error, data->place);
    memcpy(destination, data->bytes, data->size);
    return true;
}

const char *vrs_given_pass_name(const VrsScene *scene, uint32_t pass) {
    VRS_ASSERT(pass < scene->pass_count + scene->other_count);
    const char *name = scene->passes[pass].name;
    char number[sizeof "pass 4294967295"];
    snprintf(number, sizeof number, "pass %u", pass);
    return *name && strcmp(name, number) != 0 ? name : NULL;
}

const char *vrs_view_name(const VrsObject *view) {
    const VrsObject *image = view ? VRS_OBJECT(view->view->image) : NULL;
    return !image ? NULL : image->name ? image->name : view->name;
}

bool vrs_pass_has_results(const VrsScenePass *pass) {
    for (uint32_t i = 0; i < pass->target_count; i++)
        if (pass->targets[i].captured)
            return true;
    return pass->stores;
}

bool vrs_loads_foreign_depth(const VrsScene *scene, const VrsScenePass *pass) {
    if (!scene->profile || !vrs_profile_is_of_other_driver(scene->profile) || !vrs_pass_has_results(pass))
        return false;
    for (const VrsSceneTarget *target = pass->targets; target < pass->targets + pass->target_count; target++)
        if (target->aspect == VK_IMAGE_ASPECT_DEPTH_BIT && target->load_op == VK_ATTACHMENT_LOAD_OP_LOAD)
            return true;
    return false;
}

VkExtent3D vrs_view_extent(const VrsObject *view) {
    VRS_ASSERT(view->type == VK_OBJECT_TYPE_IMAGE_VIEW);
    VRS_ASSERT(view->view->subresourceRange.baseMipLevel < vrs_view_image(view)->info.mipLevels);
    return vrs_level_extent(&vrs_view_image(view)->info, view->view->subresourceRange.baseMipLevel);
}

uint64_t vrs_image_part_bytes(const VkImageCreateInfo *image, const VkImageSubresourceLayers *subresource) {
    VRS_ASSERT(__builtin_popcount(subresource->aspectMask) == 1 && subresource->mipLevel < image->mipLevels);
    return vrs_format_plane_bytes(vrs_format_block(image->format), (VkImageAspectFlagBits)subresource->aspectMask,
                                  vrs_level_extent(image, subresource->mipLevel)) *
           subresource->layerCount * image->samples;
}

uint64_t vrs_image_bytes(const VkImageCreateInfo *image) {
    uint64_t bytes = 0;
    for (VkImageAspectFlags left = vrs_format_block(image->format)->aspects; left; left &= left - 1)
        for (uint32_t level = 0; level < image->mipLevels; level++)
            bytes +=
                vrs_image_part_bytes(image, &(VkImageSubresourceLayers){left & -left, level, 0, image->arrayLayers});
    return bytes;
}

bool vrs_has_undefined_texels(const VrsSceneImage *image) {
    uint64_t defined = 0;
    for (uint32_t i = 0; i < image->part_count; i++)
        defined += vrs_image_part_bytes(&image->info, &image->parts[i].subresource);
    return defined < vrs_image_bytes(&image->info);
}

VrsPicture vrs_target_picture(const VrsSceneTarget *target) {
    const VkImageViewCreateInfo *view = target->view->view;
    VRS_ASSERT(view->subresourceRange.levelCount == 1 &&
               view->subresourceRange.layerCount != VK_REMAINING_ARRAY_LAYERS);
    const VrsObject *image = VRS_OBJECT(view->image);
    const VkExtent3D extent = vrs_view_extent(target->view);
    const char *name = vrs_view_name(target->view);
    VrsPicture picture = {
        .name = name ? name : "",
        .format = view->format,
        .aspect = target->aspect,
        .width = extent.width,
        .height = extent.height,
        .layers = view->subresourceRange.layerCount,
        .samples = image->image->info.samples,
        .is_opaque = target->is_presented,
        .texel_bytes = vrs_format_plane_bytes(vrs_format_block(view->format), target->aspect, (VkExtent3D){1, 1, 1}),
    };
    picture.size = (size_t)picture.width * picture.height * picture.layers * picture.samples * picture.texel_bytes;
    return picture;
}

const VkFragmentShadingRateAttachmentInfoKHR *vrs_subpass_rate_attachment(const VkSubpassDescription2 *subpass) {
    const VkFragmentShadingRateAttachmentInfoKHR *info = VRS_FIND(subpass, FRAGMENT_SHADING_RATE_ATTACHMENT_INFO_KHR);
    const VkAttachmentReference2 *reference = info ? info->pFragmentShadingRateAttachment : NULL;
    return reference && reference->attachment != VK_ATTACHMENT_UNUSED ? info : NULL;
}

const VkAttachmentReference *vrs_density_reference(const VkRenderPassCreateInfo2 *render_pass) {
    const VkRenderPassFragmentDensityMapCreateInfoEXT *info =
        VRS_FIND(render_pass, RENDER_PASS_FRAGMENT_DENSITY_MAP_CREATE_INFO_EXT);
    const VkAttachmentReference *reference = info ? &info->fragmentDensityMapAttachment : NULL;
    return reference && reference->attachment != VK_ATTACHMENT_UNUSED ? reference : NULL;
}

uint32_t vrs_render_pass_views(const VkRenderPassCreateInfo2 *render_pass) {
    uint32_t views = 0;
    for (uint32_t i = 0; i < render_pass->subpassCount; i++)
        views |= render_pass->pSubpasses[i].viewMask;
    return views;
}

static bool has_name(const VrsSceneTarget *target, const char *name, const char *wanted) {
    if (!name || strncmp(wanted, name, strlen(name)) != 0)
        return false;
    const char *rest = wanted + strlen(name);
    const bool is_stencil = target->aspect == VK_IMAGE_ASPECT_STENCIL_BIT;
    const bool has_depth = vrs_format_block(target->view->view->format)->aspects & VK_IMAGE_ASPECT_DEPTH_BIT;
    return *rest ? is_stencil && strcmp(rest, ":stencil") == 0 : !is_stencil || !has_depth;
}

/* How well a target serves: 0 for not at all. */
static int rank_target(const VrsSceneTarget *target, const char *wanted) {
    if (wanted)
        return has_name(target, target->view->name, wanted) ||
               has_name(target, VRS_OBJECT(target->view->view->image)->name, wanted);
    return target->aspect != VK_IMAGE_ASPECT_COLOR_BIT ? 1 : 2;
}

/* A multisampled colour target gives way to the first resolve of its pass. */
static uint32_t prefer_resolve(const VrsScenePass *pass, uint32_t target) {
    const bool is_multisampled = vrs_view_image(pass->targets[target].view)->info.samples > VK_SAMPLE_COUNT_1_BIT;
    for (uint32_t i = 0; is_multisampled && i < pass->target_count; i++)
        if (pass->targets[i].is_resolve && pass->targets[i].aspect == VK_IMAGE_ASPECT_COLOR_BIT)
            return i;
    return target;
}

bool vrs_scene_find_target(const VrsScene *scene, const char *image, uint32_t *pass, uint32_t *target,
                           VrsError *error) {
    const uint32_t only = *pass;
    if (only != VRS_ANY_PASS && only >= scene->pass_count)
        return vrs_fail(error, "there is no pass %u; the last is %u", only, scene->pass_count - 1);
    VrsSuggestion suggestion = {.given = image ? image : ""};
    int best = 0;
    for (uint32_t p = scene->pass_count; p-- > 0;) {
        for (uint32_t t = 0; (only == VRS_ANY_PASS || only == p) && t < scene->passes[p].target_count; t++) {
            const int rank = rank_target(&scene->passes[p].targets[t], image);
            vrs_suggestion_offer(&suggestion, vrs_target_picture(&scene->passes[p].targets[t]).name);
            if (rank > best) {
                best = rank;
                *pass = p;
                *target = image ? t : prefer_resolve(&scene->passes[p], t);
            }
        }
    }
    if (best)
        return true;
    const char *problem = scene->passes[only == VRS_ANY_PASS ? scene->pass_count - 1 : only].problem;
    if (problem && !image)
        return vrs_fail(error, "the pass cannot be played: %s", problem);
    const char *subject = only == VRS_ANY_PASS ? "no pass draws" : "the pass does not draw";
    return image ? vrs_fail(error, "%s into \"%s\"%s", subject, image, suggestion.hint)
                 : vrs_fail(error, "%s into an attachment", subject);
}
