#include "shader/ir/spirv_name.h"

#include <stdio.h>
#include <string.h>

SpirvName vrs_spirv_name(const char *family, uint32_t value) {
    /* Entries of the form " Op128=IAdd". */
    static const char names[] =
#include "spirv_names.inc"
        ;
    SpirvName name;
    snprintf(name.text, sizeof name.text, " %s%u=", family, value);
    const char *found = strstr(names, name.text);
    if (found) {
        found += strlen(name.text);
        snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(found, " "), found);
    } else {
        snprintf(name.text, sizeof name.text, "%u", value);
    }
    return name;
}
