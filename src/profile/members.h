/* The members of a VrsRateDevice that a profile file names, in one table for reading and writing. */
#pragma once
#include <jansson.h>
#include <vrsref/rate.h>

typedef enum VrsMemberType {
    VRS_MEMBER_BOOL32,
    VRS_MEMBER_BOOL,
    VRS_MEMBER_NUMBER,
    VRS_MEMBER_SAMPLE_COUNT,
    VRS_MEMBER_EXTENT,
    VRS_MEMBER_INPUT_CLAMP,
} VrsMemberType;

typedef struct VrsProfileMember {
    const char *name;
    VrsMemberType type;
    size_t offset; /* in VrsRateDevice */
} VrsProfileMember;

typedef struct VrsProfileSection {
    const char *name;
    const VrsProfileMember *members; /* up to one with no name */
} VrsProfileSection;

enum { VRS_SECTION_FEATURES, VRS_SECTION_PROPERTIES, VRS_SECTION_CHOICES, VRS_SECTION_COUNT };
extern const VrsProfileSection vrs_profile_sections[VRS_SECTION_COUNT];

/* Errors start with the member's name. */
bool vrs_read_member(const VrsProfileMember *member, const json_t *value, VrsRateDevice *device, VrsError *error);

/* Sets the members that `object` names. An unknown name is an error. */
bool vrs_read_section(const VrsProfileSection *section, const json_t *object, VrsRateDevice *device, VrsError *error);

/* NULL when memory runs out. */
json_t *vrs_write_section(const VrsProfileSection *section, const VrsRateDevice *device);

/* From 0 to UINT32_MAX, whether JSON holds it as an integer or a real; -1 for anything else. */
int64_t vrs_read_whole_number(const json_t *value);

/* A number, or a name such as VK_SAMPLE_COUNT_4_BIT. Returns 0 for anything else. */
uint32_t vrs_read_sample_count(const json_t *value);
