/* The rules of a fragment density map. */
#pragma once
#include "rate/validator.h"

void vrs_validate_density_layout(const VrsValidator *validator, bool is_dynamic, VkImageLayout layout,
                                 VrsUsageSite site);
/* That of a render pass object, which has one. */
void vrs_validate_density_reference(const VrsValidator *validator, const VkAttachmentDescription2 *attachment,
                                    const VkAttachmentReference *reference, uint32_t roles);
void vrs_validate_density_map(const VrsValidator *validator, const VrsPassFacts *pass, VkImageView view,
                              VrsUsageSite site);
