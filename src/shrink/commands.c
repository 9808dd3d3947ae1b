/* State that is set again before any draw uses it. Without its commands, their pipelines and resources can go too. */
#include "shrink/cut.h"

#include <string.h>

static bool only_sets_state(VrsCommandId id) {
    const char *name = vrs_command_types[id].arguments->name;
    return strncmp(name, "vkCmdSet", strlen("vkCmdSet")) == 0 || strncmp(name, "vkCmdBind", strlen("vkCmdBind")) == 0 ||
           strncmp(name, "vkCmdPush", strlen("vkCmdPush")) == 0;
}

/* Whether the argument says which part of the state is set. */
static bool is_address(VrsCommandId id, const char *name) {
    return strncmp(name, "first", strlen("first")) == 0 || strcmp(name, "faceMask") == 0 ||
           strcmp(name, "pipelineBindPoint") == 0 ||
           (id == VRS_CMD_PUSH_CONSTANTS && (strcmp(name, "offset") == 0 || strcmp(name, "stageFlags") == 0));
}

/* Pushed descriptors add to the earlier ones. */
static bool replaces(const VrsCommand *later, const VrsCommand *earlier) {
    if (later->id != earlier->id || later->id == VRS_CMD_PUSH_DESCRIPTOR_SET_KHR)
        return false;
    const VrsStructType *type = vrs_command_types[later->id].arguments;
    for (const VrsMember *member = type->members; member < type->members + type->member_count; member++) {
        const char *now = (const char *)later->arguments + member->offset;
        const char *before = (const char *)earlier->arguments + member->offset;
        if (is_address(later->id, member->name) && vrs_element_load(member, now) != vrs_element_load(member, before))
            return false;
        if (member->is_count && vrs_element_load(member, now) < vrs_element_load(member, before))
            return false;
        /* Strides that are left out stay as they were. */
        if (member->shape == VRS_SHAPE_ARRAY && !*(void *const *)now && *(void *const *)before)
            return false;
    }
    return true;
}

static bool uses_state(VrsCommandId id) {
    return vrs_command_draws(id) || id == VRS_CMD_BEGIN_TRANSFORM_FEEDBACK_EXT;
}

static bool is_dead(const VrsScenePass *pass, uint32_t index) {
    if (!only_sets_state(pass->commands[index].id))
        return false;
    for (const VrsCommand *later = &pass->commands[index + 1]; later < pass->commands + pass->command_count; later++)
        if (uses_state(later->id) || replaces(later, &pass->commands[index]))
            return !uses_state(later->id);
    return true;
}

void vrs_drop_dead_commands(VrsScenePass *pass) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pass->command_count; i++)
        if (!is_dead(pass, i))
            pass->commands[kept++] = pass->commands[i];
    pass->command_count = kept;
}
