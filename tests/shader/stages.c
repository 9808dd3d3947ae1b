/* The graphics stages: their interfaces, quads, discarding and emitting. */
#include "base/util.h"
#include "harness.h"
#include "image/texture.h"

#include <stdio.h>
#include <stdlib.h>

#define ALL_LANES UINT64_MAX
#define EACH_LANE for (uint32_t lane = 0; lane < VRS_LANES; lane++)

static TestShader *fragment_shader(const char *text, bool optimise) {
    char source[2048];
    snprintf(source, sizeof source,
             "#version 450\n#extension GL_EXT_demote_to_helper_invocation : require\n"
             "layout(location = 0) in float v; layout(location = 0) out vec4 color;\n%s",
             text);
    TestShader *shader = test_shader(VK_SHADER_STAGE_FRAGMENT_BIT, source, optimise);
    EACH_LANE {
        test_input(shader, 0, 0)->f[lane] = (float)lane;
    }
    return shader;
}

START_TEST(the_interface_lists_what_is_used) {
    TestShader *shader =
        fragment_shader("layout(location = 1, component = 2) centroid noperspective in vec2 pair;"
                        "layout(location = 2) in Block { flat int unused; sample mat2 m; };"
                        "layout(location = 0, index = 1) out vec4 second;"
                        "void main() { color.y = v + pair.y; second.x = m[1].x; gl_SampleMask[0] = 5; }",
                        _i);
    const VrsInterface *interface = shader->interface;
    ck_assert_uint_eq(interface->traits,
                      VRS_SHADER_READS_SAMPLE_INPUT | VRS_SHADER_HAS_SAMPLE_INPUT | VRS_SHADER_HAS_SAMPLE_MASK);
    ck_assert_uint_eq(interface->input_count, 3);
    ck_assert_uint_eq(interface->output_count, 3);
    for (const VrsVariable *input = interface->inputs; input < interface->inputs + 3; input++) {
        ck_assert_uint_eq(input->interpolation, input->slot == 7 ? VRS_NO_PERSPECTIVE : VRS_PERSPECTIVE);
        ck_assert_uint_eq(input->sampling, input->slot == 7 ? VRS_AT_CENTROID
                                           : input->slot    ? VRS_AT_SAMPLE
                                                            : VRS_AT_CENTER);
    }
    test_input(shader, 7, 0)->f[9] = 100;
    test_input(shader, 16, 0)->f[9] = 3;
    ck_assert(test_run(shader, ALL_LANES));
    ck_assert_float_eq(test_output(shader, 1)->f[9], 109);
    ck_assert_float_eq(test_output(shader, VRS_SLOT_SECOND_COLOR)->f[9], 3);
    ck_assert_uint_eq(test_output(shader, VRS_SLOT_SAMPLE_MASK)->u[9], 5);
    test_shader_free(shader);
}
END_TEST

START_TEST(derivatives_span_the_quad_even_after_a_discard) {
    TestShader *shader = fragment_shader("void main() { if (int(v) % 8 == 1) discard; float s = v * v;"
                                         "color = vec4(dFdxFine(s), dFdyFine(s), dFdxCoarse(s), fwidth(s)); }",
                                         _i);
    ck_assert(test_run(shader, ALL_LANES));
    ck_assert_uint_eq(shader->batch.discarded, 0x0202020202020202);
    ck_assert_uint_eq(shader->interface->traits, VRS_SHADER_DISCARDS | VRS_SHADER_USES_QUADS);
    EACH_LANE {
        uint32_t corner = lane & ~3u;
        uint32_t expected[] = {2 * (lane & ~1u) + 1, 4 * (lane & ~2u) + 4, 2 * corner + 1, 6 * corner + 5};
        for (uint32_t n = 0; lane % 8 != 1 && n < 4; n++)
            ck_assert_float_eq(test_output(shader, n)->f[lane], expected[n]);
    }
    test_shader_free(shader);
}
END_TEST

/* The derivative is undefined, but it must not depend on whether other quads made the inner branches run. */
START_TEST(a_quad_does_not_depend_on_its_batch) {
    float alone = 0;
    for (int crowded = 0; crowded < 2; crowded++) {
        TestShader *shader =
            fragment_shader("void main() { if (v != 1) { float x = 7;"
                            "if (v > 8) x = exp(sin(v)) + cos(v); else if (v < 0.5) x = log(sin(v) + 3);"
                            "else x = cos(sin(v)); color.x = dFdxFine(x); } }",
                            false);
        test_input(shader, 0, 0)->f[2] = test_input(shader, 0, 0)->f[3] = 0;
        ck_assert(test_run(shader, crowded ? ALL_LANES : 0xf));
        alone = crowded ? alone : test_output(shader, 0)->f[0];
        ck_assert_float_eq(test_output(shader, 0)->f[0], alone);
        test_shader_free(shader);
    }
}
END_TEST

START_TEST(helpers_and_discarded_lanes_have_no_effects) {
    TestShader *shader = fragment_shader("layout(binding = 0) buffer B { uint seen[64]; };"
                                         "void main() { int n = int(v); if (n == 5) demote; if (n == 6) discard;"
                                         "color.x = float(helperInvocationEXT()); seen[n] = 1;"
                                         "while (n == 6) atomicAdd(seen[0], 1); }",
                                         _i);
    uint32_t seen[VRS_LANES] = {0};
    test_set_buffer(shader, 0, seen, sizeof seen);
    shader->batch.helpers = 1 << 2;
    ck_assert(test_run(shader, 0xff));
    ck_assert_uint_eq(shader->batch.discarded, 1 << 5 | 1 << 6);
    EACH_LANE {
        ck_assert_uint_eq(seen[lane], lane < 8 && lane != 2 && lane != 5 && lane != 6);
        if (lane < 6)
            ck_assert_float_eq(test_output(shader, 0)->f[lane], lane == 2 || lane == 5);
    }
    test_shader_free(shader);
}
END_TEST

static void interpolate_by_offset(VrsBatch *batch, const VrsVariable *input, VrsSampling where,
                                  const VrsRow *const arguments[2], VrsRow *result) {
    ck_assert_int_eq(where, VRS_AT_OFFSET);
    EACH_LANE {
        result->f[lane] = 1000 * (float)input->slot + arguments[0]->f[lane] + arguments[1]->f[lane];
    }
}

START_TEST(interpolation_functions_ask_the_rasterizer) {
    TestShader *shader =
        fragment_shader("layout(location = 1) in float pair[2];"
                        "void main() { color.x = interpolateAtOffset(pair[int(v) % 2], vec2(v, 0.25)); }",
                        _i);
    shader->batch.interpolate = interpolate_by_offset;
    ck_assert_uint_eq(shader->interface->traits, VRS_SHADER_INTERPOLATES);
    ck_assert(test_run(shader, ALL_LANES));
    EACH_LANE {
        ck_assert_float_eq(test_output(shader, 0)->f[lane], (lane % 2 ? 8000 : 4000) + lane + 0.25f);
    }
    test_shader_free(shader);
}
END_TEST

/* Layer l of level m of an 8x8 array image holds 10 * m + l, plus x / 8 in the first level. */
static void fill_levels(VrsImage *image) {
    for (uint32_t level = 0; level < image->levels; level++) {
        const VrsImageLevel *layout = &image->planes[0].levels[level];
        for (uint32_t n = 0, size = 8 >> level; n < size * size * image->layers; n++) {
            uint32_t x = n % size, y = n / size % size, layer = n / size / size;
            ((float *)image->data)[layout->first + layer * layout->layer_pitch + y * layout->row_pitch + x] =
                (float)(10 * level + layer) + (level ? 0 : (float)x / 8);
        }
    }
}

START_TEST(image_operands_reach_the_lookup) {
    TestShader *shader = fragment_shader(
        "layout(binding = 0) uniform texture2DArray image; layout(binding = 1) uniform sampler nearest;"
        "layout(location = 1) out vec4 more;\n#define S sampler2DArray(image, nearest)\n"
        "void main() { vec3 p = vec3(v / 2, 0, 1); const ivec2 offsets[] = {{1, 0}, {2, 0}, {3, 0}, {4, 0}};"
        "color = vec4(texture(S, vec3(v / 4, 0, 1)).x, texture(S, vec3(v / 4, 0, 1), -1).x, textureLod(S, p, 2).x,"
        "textureGrad(S, p, vec2(0, 1), vec2(0)).x);"
        "more = vec4(texelFetchOffset(S, ivec3(1, 0, 1), 0, ivec2(2, 0)).x, dot(textureSize(S, 1), vec3(1, 10, 100)),"
        "textureQueryLevels(S), textureGatherOffsets(S, vec3(0.1, 0.1, 0), offsets).z); }",
        _i);
    VrsImage image;
    ck_assert(vrs_image_init(&image, &(VkImageCreateInfo){.imageType = VK_IMAGE_TYPE_2D,
                                                          .format = VK_FORMAT_R32_SFLOAT,
                                                          .extent = {8, 8, 1},
                                                          .mipLevels = 4,
                                                          .arrayLayers = 2,
                                                          .samples = 1}));
    image.data = calloc(1, image.size);
    fill_levels(&image);
    VrsTexture texture;
    VrsSampler sampler;
    vrs_texture_from_image(&texture, &image,
                           &(VkImageViewCreateInfo){.viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                                    .format = image.format,
                                                    .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 4, 0, 2}});
    vrs_sampler_init(&sampler, &(VkSamplerCreateInfo){.maxLod = VK_LOD_CLAMP_NONE});
    shader->descriptors[0][0].texture = &texture;
    shader->descriptors[1][0].sampler = &sampler;
    ck_assert(test_run(shader, ALL_LANES));
    const float expected[] = {21, 11, 21, 31, 1 + 3.0f / 8, 244, 4, 3.0f / 8};
    for (uint32_t n = 0; n < VRS_COUNT(expected); n++)
        ck_assert_float_eq(test_output(shader, n)->f[0], expected[n]);
    free(image.data);
    test_shader_free(shader);
}
END_TEST

START_TEST(geometry_shaders_emit_strips_up_to_their_limit) {
    TestShader *shader = test_shader(
        VK_SHADER_STAGE_GEOMETRY_BIT,
        "#version 450\nlayout(lines, invocations = 2) in; layout(line_strip, max_vertices = 3) out;"
        "layout(location = 0) flat in int count[];"
        "void main() { for (int i = 0; i < count[1]; i++) { gl_Layer = 10 * i + int(gl_in[i % 2].gl_Position.y);"
        "EmitVertex(); if (i == 1) EndPrimitive(); } }",
        _i);
    ck_assert_mem_eq(&shader->interface->geometry, ((uint32_t[]){2, 3, 2, 2, 0}), sizeof shader->interface->geometry);
    ck_assert_uint_eq(shader->interface->output_count, 1);
    uint32_t emitted[VRS_LANES][3][2];
    shader->batch.emitted = emitted[0][0];
    EACH_LANE {
        test_input(shader, 0, 1)->u[lane] = lane % 6;
        test_input(shader, VRS_SLOT_POSITION + 1, 0)->f[lane] = 1;
        test_input(shader, VRS_SLOT_POSITION + 1, 1)->f[lane] = 2;
    }
    ck_assert(test_run(shader, ALL_LANES));
    EACH_LANE {
        ck_assert_uint_eq(shader->batch.emitted_count[lane], VRS_MIN(lane % 6, 3));
        ck_assert_mem_eq(emitted[lane], ((uint32_t[]){1, 1, 0, 12, 1, 21}), VRS_MIN(lane % 6, 3) * sizeof **emitted);
    }
    test_shader_free(shader);
}
END_TEST

/* The second shader also uses the products on their own, which must not stop them from being fused. */
START_TEST(position_is_invariant_between_shaders) {
    VrsRow positions[2];
    for (int other = 0; other < 2; other++) {
        char source[512];
        snprintf(source, sizeof source,
                 "#version 450\nlayout(location = 0) in vec2 p; layout(location = 0) out vec2 extra;"
                 "layout(push_constant) uniform P { vec4 k; };"
                 "void main() { %s gl_Position.x = (p.x * k.x + p.y * k.y) / k.z + k.w * k.x; }",
                 other ? "extra = vec2(p.y * k.y, k.x * p.x) + k.w * k.x;" : "");
        TestShader *shader = test_shader(VK_SHADER_STAGE_VERTEX_BIT, source, false);
        uint64_t seed = 3;
        for (uint32_t n = 0; n < 4; n++)
            ((float *)shader->bindings.push_constants)[n] = test_random_between(&seed, 1, 2);
        for (uint32_t n = 0; n < 2 * VRS_LANES; n++)
            test_input(shader, n % 2, 0)->f[n / 2] = test_random_between(&seed, -1, 1);
        ck_assert(test_run(shader, ALL_LANES));
        positions[other] = *test_output(shader, VRS_SLOT_POSITION);
        test_shader_free(shader);
    }
    ck_assert_mem_eq(&positions[0], &positions[1], sizeof *positions);
}
END_TEST

START_TEST(a_neighbour_that_returned_from_a_loop_counts_as_zero) {
    TestShader *shader = test_shader(VK_SHADER_STAGE_FRAGMENT_BIT,
                                     "#version 450\nlayout(location = 0) in float x; layout(location = 0) out float y;"
                                     "void main() { float v = x; while (v < 9) { if (v < 0) return; v *= 2; }"
                                     "  y = dFdxFine(v); }",
                                     false);
    memcpy(test_input(shader, 0, 0)->f, (float[]){-1, 3, 5, 7}, 4 * sizeof(float));
    ck_assert(test_run(shader, 0xf));
    ck_assert_float_eq(test_output(shader, 0)->f[1], 12 - 0);
    ck_assert_float_eq(test_output(shader, 0)->f[3], 14 - 10);
    test_shader_free(shader);
}

void add_stage_tests(TCase *tests) {
    tcase_add_test(tests, a_neighbour_that_returned_from_a_loop_counts_as_zero);
    tcase_add_loop_test(tests, the_interface_lists_what_is_used, 0, 2);
    tcase_add_loop_test(tests, derivatives_span_the_quad_even_after_a_discard, 0, 2);
    tcase_add_test(tests, a_quad_does_not_depend_on_its_batch);
    tcase_add_loop_test(tests, helpers_and_discarded_lanes_have_no_effects, 0, 2);
    tcase_add_loop_test(tests, interpolation_functions_ask_the_rasterizer, 0, 2);
    tcase_add_loop_test(tests, image_operands_reach_the_lookup, 0, 2);
    tcase_add_loop_test(tests, geometry_shaders_emit_strips_up_to_their_limit, 0, 2);
    tcase_add_test(tests, position_is_invariant_between_shaders);
}
