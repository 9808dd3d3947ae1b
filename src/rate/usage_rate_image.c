#include "rate/usage_rate_image.h"

#include "base/pass_area.h"
#include "rate/usage_lists.h"

#define REFERENCE(is_dynamic, in_render_pass, in_rendering)                                                            \
    VRS_EITHER(is_dynamic, "VkFragmentShadingRateAttachmentInfoKHR-pFragmentShadingRateAttachment-" in_render_pass,    \
               "VkRenderingFragmentShadingRateAttachmentInfoKHR-imageView-" in_rendering)
#define EITHER(in_render_pass, in_rendering) VRS_EITHER(pass->is_dynamic, in_render_pass, in_rendering)

void vrs_validate_rate_reference(const VrsValidator *validator, bool is_dynamic, VkImageLayout layout, VkExtent2D texel,
                                 VrsUsageSite site) {
    const VrsRule feature[] = {
        {validator->enabled.attachment_rate, "VkImageViewCreateInfo-attachmentFragmentShadingRate-12386",
         "a rate attachment needs the feature attachmentFragmentShadingRate"},
    };
    if (!VRS_REQUIRE(validator, feature, site, "it is not enabled on %s", validator->device_name))
        return;
    const VkPhysicalDeviceFragmentShadingRatePropertiesKHR *limits = &validator->device->rate_properties;
    const VkExtent2D least = limits->minFragmentShadingRateAttachmentTexelSize,
                     most = limits->maxFragmentShadingRateAttachmentTexelSize;
    const uint64_t ratio = limits->maxFragmentShadingRateAttachmentTexelSizeAspectRatio;
    const VrsRule sizes[] = {
        {vrs_is_power_of_two(texel.width), REFERENCE(is_dynamic, "04525", "06149"), "the width must be a power of two"},
        {texel.width <= most.width, REFERENCE(is_dynamic, "04526", "06150"), "the width is too large"},
        {texel.width >= least.width, REFERENCE(is_dynamic, "04527", "06151"), "the width is too small"},
        {vrs_is_power_of_two(texel.height), REFERENCE(is_dynamic, "04528", "06152"),
         "the height must be a power of two"},
        {texel.height <= most.height, REFERENCE(is_dynamic, "04529", "06153"), "the height is too large"},
        {texel.height >= least.height, REFERENCE(is_dynamic, "04530", "06154"), "the height is too small"},
        {texel.width <= texel.height * ratio, REFERENCE(is_dynamic, "04531", "06155"),
         "the texel is too wide for its height"},
        {texel.height <= texel.width * ratio, REFERENCE(is_dynamic, "04532", "06156"),
         "the texel is too tall for its width"},
    };
    VRS_REQUIRE(validator, sizes, (VrsUsageSite){site.list, site.index, site.chained, "shadingRateAttachmentTexelSize"},
                "the rate image's texel is %ux%u, and %s takes %ux%u to %ux%u with an aspect ratio up to %u",
                texel.width, texel.height, validator->device_name, least.width, least.height, most.width, most.height,
                (uint32_t)ratio);
    const VrsRule layouts[] = {
        {layout == VK_IMAGE_LAYOUT_GENERAL || layout == VK_IMAGE_LAYOUT_FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL_KHR,
         REFERENCE(is_dynamic, "04524", "06147"),
         "a rate image's layout must be GENERAL or FRAGMENT_SHADING_RATE_ATTACHMENT_OPTIMAL"},
    };
    VRS_REQUIRE(validator, layouts, site, NULL);
}

static void validate_coverage(const VrsValidator *validator, const VrsPassFacts *pass, const VrsViewFacts *image,
                              VkExtent2D texel, VrsUsageSite site) {
    const VkExtent2D needed = vrs_texels_for(pass->extent, texel);
    const bool may_be_small =
        validator->enabled.maintenance7 && validator->device->robust_rate_attachment && image->first_level == 0;
    const VrsRule rules[] = {
        {may_be_small || image->extent.width >= needed.width,
         EITHER("VkFramebufferCreateInfo-flags-04539", "VkRenderingInfo-pNext-06119"), "the rate image is too narrow"},
        {may_be_small || image->extent.height >= needed.height,
         EITHER("VkFramebufferCreateInfo-flags-04540", "VkRenderingInfo-pNext-06121"),
         "the rate image is not tall enough"},
        {image->layers == 1 || image->layers >= pass->layers,
         pass->view_mask ? EITHER("VkFramebufferCreateInfo-flags-04537", "VkRenderingInfo-imageView-06124")
                         : EITHER("VkFramebufferCreateInfo-flags-04538", "VkRenderingInfo-imageView-06123"),
         "the rate image needs one layer, or one for each that is drawn"},
    };
    VRS_REQUIRE(validator, rules, site, "it is %ux%ux%u, and the pass needs %ux%ux%u", image->extent.width,
                image->extent.height, image->layers, needed.width, needed.height, pass->layers);
}

void vrs_validate_rate_image(const VrsValidator *validator, const VrsPassFacts *pass, VkImageView view,
                             VkExtent2D texel, VrsUsageSite site) {
    if (!validator->enabled.attachment_rate) /* its reference has said so */
        return;
    const VrsViewFacts image = validator->describe(validator->user, view);
    const VrsRule rules[] = {
        {image.image_usage & VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
         EITHER("VkFramebufferCreateInfo-flags-04548",
                "VkRenderingFragmentShadingRateAttachmentInfoKHR-imageView-06148"),
         "a rate image's usage must include FRAGMENT_SHADING_RATE_ATTACHMENT"},
        {!vrs_is_drawn_into(pass, view),
         EITHER("VkRenderPassCreateInfo2-pAttachments-04585", "VkRenderingInfo-imageView-06125"),
         "the rate image must not also be a colour, depth or stencil attachment"},
        {image.format_features & VK_FORMAT_FEATURE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR,
         "VkImageViewCreateInfo-usage-04550", "a rate image needs a format for shading rates, such as R8_UINT"},
        {image.image_type == VK_IMAGE_TYPE_2D, "VkImageCreateInfo-imageType-02082", "a rate image must be 2D"},
        {image.samples == 1, "VkImageCreateInfo-samples-02083", "a rate image has one sample"},
        {image.type == VK_IMAGE_VIEW_TYPE_2D || image.type == VK_IMAGE_VIEW_TYPE_2D_ARRAY,
         "VkImageViewCreateInfo-image-02086", "a rate image's view must be 2D or 2D_ARRAY"},
        {image.layers == 1 || validator->device->rate_properties.layeredShadingRateAttachments,
         "VkImageViewCreateInfo-usage-04551",
         "without layeredShadingRateAttachments, a rate image's view has one layer"},
    };
    VRS_REQUIRE(validator, rules, site, NULL);
    if (vrs_is_power_of_two(texel.width) && vrs_is_power_of_two(texel.height))
        validate_coverage(validator, pass, &image, texel, site);
    const VrsRule swizzle[] = {
        {!pass->is_dynamic || vrs_is_unswizzled(image.components), "VkRenderingInfo-imageView-09485",
         "a rate image's view must have the identity swizzle"},
    };
    VRS_TOLERATE(validator, swizzle, site, NULL);
}
