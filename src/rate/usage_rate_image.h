/* The rules of a fragment shading rate attachment. */
#pragma once
#include "rate/validator.h"

/* What a subpass or dynamic rendering says of it. */
void vrs_validate_rate_reference(const VrsValidator *validator, bool is_dynamic, VkImageLayout layout, VkExtent2D texel,
                                 VrsUsageSite site);
void vrs_validate_rate_image(const VrsValidator *validator, const VrsPassFacts *pass, VkImageView view,
                             VkExtent2D texel, VrsUsageSite site);
