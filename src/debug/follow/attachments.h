/* A pass's attachments by subpass, whether it is a render pass or dynamic rendering. */
#pragma once
#include "debug/follow/follow.h"

/* An attachment's index is that of a colour, or one of these. */
enum { VRS_DEPTH_ATTACHMENT = VRS_TRACE_MAX_COLORS, VRS_NO_ATTACHMENT };

uint32_t vrs_subpass_count(const VrsScenePass *pass);
/* That of the attachment, or of the one that it is resolved to. NULL if there is none. */
const VrsObject *vrs_attachment_view(const VrsScenePass *pass, uint32_t subpass, uint32_t index, bool is_resolve);
/* `view` may be NULL. */
bool vrs_view_shows(const VrsObject *view, VrsTexel texel);
uint32_t vrs_find_attachment(const VrsScenePass *pass, uint32_t subpass, VrsTexel texel, bool is_resolve);
/* Whether an earlier subpass draws or resolves to it. */
bool vrs_is_drawn_before(const VrsScenePass *pass, uint32_t subpass, VrsTexel texel);
