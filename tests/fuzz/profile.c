/* Any text is refused, or gives a profile that can decide rates and that survives being written and read again. */
#include "mutate.h"
#include "profile/json.h"

#include <stdlib.h>
#include <string.h>

static void decide_some_rates(const VrsRateDevice *device) {
    for (uint32_t code = 0; code < VRS_RATE_CODE_COUNT; code++) {
        const VrsRateQuery query = {
            .size_state = {.fragmentSize = {2, 4}, .combinerOps[1] = VK_FRAGMENT_SHADING_RATE_COMBINER_OP_MUL_KHR},
            .has_attachment = true,
            .supersample_rates = true,
            .attachment = code,
            .samples = 1u << code % 5};
        VrsRateDecision decision;
        vrs_rate_decide(device, &query, &decision);
        if (!(vrs_rate_legal(device, &query) >> vrs_rate_code(decision.rate) & 1))
            abort();
    }
    if (vrs_density_region_size(device, (VkExtent2D){1920, 1080}, (VkExtent2D){7, 64}).width == 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    VrsError error;
    VrsProfile *profile = vrs_profile_parse((const char *)data, size, "input", &error);
    if (!profile)
        return 0;
    const VrsRateDevice *device = vrs_profile_rate_device(profile);
    decide_some_rates(device);
    char *text = vrs_profile_to_json(profile, &error);
    VrsProfile *again = text ? vrs_profile_parse(text, strlen(text), "output", &error) : NULL;
    char *text_again = again ? vrs_profile_to_json(again, &error) : NULL;
    if (!text_again || strcmp(text, text_again) != 0)
        abort();
    free(text_again);
    free(text);
    vrs_profile_free(again);
    vrs_profile_free(profile);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    return rand_r(&seed) % 2 ? mutate_json_text(data, size, capacity, &seed) : LLVMFuzzerMutate(data, size, capacity);
}
