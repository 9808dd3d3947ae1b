#pragma once
#include "schema/read.h"

/* vrs_read_element for anything but a struct. */
bool vrs_read_scalar(VrsJsonReader *reader, const VrsMember *member, const json_t *json, const VrsPlace *place,
                     void *element);
