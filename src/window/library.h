/* A window system's library is opened only when a program makes such a surface, so other programs do not need it. */
#pragma once
#include <dlfcn.h>
#include <stddef.h>

/* The library stays loaded: the program that made the window uses it too. */
static inline void *vrs_find_symbol(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NODELETE);
    if (!handle)
        return NULL;
    void *symbol = dlsym(handle, name);
    dlclose(handle);
    return symbol;
}
