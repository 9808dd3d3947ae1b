/* Bytes that the device is copying for a pass, and how they become its files. */
#pragma once
#include "capture/store/folder.h"
#include "capture/store/reach.h"

typedef struct VrsPendingData {
    VrsCopy *copy;
    size_t offset, size;             /* within the copy; a size of 0 takes it all */
    VrsRows rows;                    /* zero for a buffer */
    VkImageSubresourceLayers layers; /* of an image */
    struct VrsLayerRun *runs;        /* once an image's contents are stored, for the passes that share them */
    uint64_t resource;               /* see vrs_store_resource */
    VkDeviceSize resource_size;      /* in bytes, or an image's in subresources */
    VkDeviceSize start;              /* of the copy in its buffer or image, likewise */
    VrsReach reach;                  /* of a buffer's contents */
    bool may_change;                 /* within the pass, as shaders may store to the buffer */
} VrsPendingData;

/* An object of a pass's JSON that has yet to get its `file`. */
typedef struct VrsPendingFile {
    struct VrsPendingFile *next;
    json_t *json;
    VrsPendingData *data;
    json_t *owner; /* the buffer or image whose `contents` have `json`; NULL for a result */
} VrsPendingFile;

/* Once the copy is made. `arena` lasts as long as the data. */
bool vrs_store_file(const VrsStore *store, const VrsPendingFile *file, VrsArena *arena, VrsError *error);
