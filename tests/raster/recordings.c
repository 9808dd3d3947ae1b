/* Coverage, rates and sample masks equal a real GPU's, with no tolerance. nvidia/README.md describes the files. */
#include "base/file.h"
#include "model.h"
#include "suites.h"

#include <stdlib.h>

#define RECORDING(name) VRS_SOURCE_DIR "/tests/raster/nvidia/" name ".u16"
static const char *const PATHS[] = {RECORDING("pipeline-4x4-s1"), RECORDING("pipeline-2x2-s2"),
                                    RECORDING("pipeline-4x4-s4"), RECORDING("pipeline-2x2-s8"),
                                    RECORDING("primitive-s1"),    RECORDING("primitive-s4")};

typedef union Entry {
    struct {
        uint16_t x, y, rate;
    } vertex;
    struct {
        uint16_t tag, rate, mask;
    } sample;
} Entry;

typedef struct Recording {
    uint16_t width, height, samples, rate, combiner, vertex_count;
    Entry entries[];
} Recording;

static void render_recording(Canvas *canvas, const Recording *recording, Shader fragment) {
    Vertex *vertices = canvas_allocate(canvas, recording->vertex_count, sizeof *vertices);
    for (uint32_t n = 0; n < recording->vertex_count; n++) {
        const Entry *entry = &recording->entries[n];
        const uint32_t tag = n / 3 + 1;
        vertices[n] = vertex_at(canvas, (Point){entry->vertex.x * SUBPIXELS / 16, entry->vertex.y * SUBPIXELS / 16}, 0,
                                1, (float)tag);
        vertices[n].rate = entry->vertex.rate;
    }
    canvas->state.pre_raster.rate.size = (VkExtent2D){1u << (recording->rate >> 2), 1u << (recording->rate & 3)};
    canvas->state.pre_raster.rate.combiners[0] = recording->combiner;
    canvas->vertex = VERTEX_ROUTED;
    canvas->fragment = fragment;
    canvas_render(canvas, vertices, recording->vertex_count);
}

START_TEST(each_sample_is_as_on_the_gpu) {
    size_t size;
    Recording *recording = (Recording *)vrs_read_file(PATHS[_i / 2], 1 << 20, &size, NULL);
    VrsProfile *nvidia = vrs_profile_open("nvidia", NULL);
    ck_assert(recording && nvidia);
    const bool masks = _i % 2;
    Canvas *canvas = canvas_open((CanvasInfo){recording->width, recording->height, recording->samples});
    canvas->pass.device = vrs_profile_rate_device(nvidia);
    render_recording(canvas, recording, masks ? FRAGMENT_MASK : FRAGMENT_RATE);
    const Entry *samples = recording->entries + recording->vertex_count;
    EACH_SPOT (canvas, at) {
        const Entry *gpu = &samples[(at.y * recording->width + at.x) * recording->samples + at.sample];
        expect_near(at, "the tag", color_at(canvas, at, 0), gpu->sample.tag, 0);
        expect_near(at, masks ? "the mask" : "the rate", color_at(canvas, at, 1),
                    masks ? gpu->sample.mask : gpu->sample.rate, 0);
    }
    canvas_close(canvas);
    vrs_profile_free(nvidia);
    free(recording);
}

void add_recording_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_sample_is_as_on_the_gpu, 0, 2 * VRS_COUNT(PATHS));
}
