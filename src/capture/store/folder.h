/* The folder that a capture is written to, which is a valid scene at every moment:
 *
 *   scene.json, profile.json   written before the first pass
 *   passes/NUMBER.json         at first a pass with only a `problem`, then replaced as a whole
 *   steps/NUMBER.json          of whole frames: the same for each other step, and for a pass only its number
 *   data/HASH.bin, .spv, ...   named for their contents, and so stored once
 *
 * Several devices and processes may share the folder. */
#pragma once
#include "base/planes.h"
#include "base/step_kind.h"
#include "capture/device/device.h"

typedef struct VrsStore VrsStore;

VrsStore *vrs_store_create(VrsLayerDevice *device);
void vrs_store_destroy(VrsStore *store); /* accepts NULL */

/* Which pass or other step it is. */
typedef struct VrsPassTitle {
    VrsStepKind kind;
    uint32_t number; /* among the passes */
    uint32_t step;   /* among the steps of whole frames */
    uint32_t frame;
    bool uses_rates;
    const char *name; /* may be NULL */
} VrsPassTitle;

/* Gives the pass the next number, and lists it as unfinished. False if it is not to be captured: the count is
 * reached, or the reason has been told. Needs the device's lock. */
bool vrs_store_reserve(VrsStore *store, VrsPassTitle *title);

/* What tells a buffer or image from all others in the folder, once a step is reserved. Needs the device's lock. */
uint64_t vrs_store_resource(const VrsStore *store, uint64_t serial);

/* The rest may be called from any thread. */

/* A new object with the pass's name and frame. */
json_t *vrs_new_pass_json(const VrsPassTitle *title);
bool vrs_store_pass(const VrsStore *store, const VrsPassTitle *title, json_t *pass, VrsError *error);
/* Lists a pass that the layer declines. */
void vrs_store_problem(const VrsStore *store, const VrsPassTitle *title, const char *problem);
/* Lists one that it meant to capture, and that something else has kept from it. */
void vrs_store_loss(const VrsStore *store, const VrsPassTitle *title, const char *problem);

typedef struct VrsDataName {
    char text[48]; /* relative to the folder */
} VrsDataName;

bool vrs_store_data(const VrsStore *store, const void *bytes, size_t size, const char *extension, VrsDataName *name,
                    VrsError *error);

/* The same for texels, which are filtered unless they are few. */
bool vrs_store_texels(const VrsStore *store, const void *bytes, size_t size, VrsRows rows, VrsDataName *name,
                      VrsError *error);
/* Whether those are stored already. If so, `name` is their file. */
bool vrs_store_has_texels(const VrsStore *store, const void *bytes, size_t size, VrsDataName *name);
