/* Mesh and tessellated draws in scenes, captures and the tools. */
#include "helpers.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#define AS_VERTICES                                                                                                    \
    "s/\\{\"module\": \"meshlets.task\"\\}, //; s/meshlets.mesh/meshlets.vert/; s/meshlets.frag/vertices.frag/; "      \
    "s/DrawMeshTasksEXT.*2/Draw\", \"vertexCount\": 1536/"

static void derive_vertices(void) {
    derive("meshlets.frag", "vertices.frag", "s/perprimitiveEXT //; /#extension/d");
    derive("meshlets.json", "vertices.json", AS_VERTICES);
}

START_TEST(meshlets_look_like_the_same_triangles_from_a_vertex_shader) {
    derive_vertices();
    render("vertices.json");
    test_expect(test_run(TEST_VRSREF " render meshlets.json -o mesh.png && cmp image.png mesh.png"), 0, "");
}

START_TEST(a_forced_rate_takes_the_rate_out_of_a_mesh_shader) {
    derive_vertices();
    render("vertices.json --force-rate 1x1");
    test_expect(
        test_run("echo '{\"profileVersion\": 1, \"features\": {\"meshShader\": true}}' > plain.json && " TEST_VRSREF
                 " render meshlets.json --profile plain.json --force-rate 1x1 -o mesh.png && cmp image.png mesh.png"),
        0, "");
}

/* The payloads come to 512 MiB. Only the last tasks' meshes have primitives. */
START_TEST(memory_does_not_grow_with_a_draw) {
    render("meshlets.json");
    derive("meshlets.json", "meshlets.json", "s/\"groupCountX\": 2/&, \"groupCountY\": 16384/");
    derive(
        "meshlets.task", "meshlets.task",
        "s/meshlets\\[8\\]/meshlets[4096]/; "
        "s/Emit.*/bool last = gl_WorkGroupID.y == 16383; payload.meshlets[4095] = uint(last); count = last ? count : 1; &/");
    derive("meshlets.mesh", "meshlets.mesh",
           "s/meshlets\\[8\\]/meshlets[4096]/; s/SetMesh.*/if (payload.meshlets[4095] == 0) return; &/");
    test_expect(
        test_run("OMP_NUM_THREADS=3 " TEST_VRSREF " render meshlets.json -o large.png && cmp image.png large.png"), 0,
        "");
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_CHILDREN, &usage), 0);
    ck_assert_int_lt(usage.ru_maxrss >> 10, 400);
}

static const char *const scenes[] = {"meshlets", "hills"};

START_TEST(no_instruction_set_or_thread_count_changes_a_byte) {
    test_expect(test_run("OMP_NUM_THREADS=3 VRSREF_JIT=always " TEST_VRSREF " render %s.json -o image.png && "
                         "OMP_NUM_THREADS=1 VRSREF_ISA=scalar " TEST_VRSREF
                         " render %s.json -o scalar.png && cmp image.png scalar.png",
                         scenes[_i], scenes[_i]),
                0, "");
}

/* A faulty device shows that the rates were measured, and the primitive's value with them. */
START_TEST(primitive_rates_are_captured_and_measured) {
    capture_faulty("none", scenes[_i], "");
    VrsVerdict *verdict = judge("faulty.vrs", NULL);
    ck_assert_uint_gt(verdict->measured_pixels, 128 * 128 / 2);
    expect_passed(verdict, VRS_PIXEL_MATCHING, 128 * 128);
    capture_faulty("ignore-primitive", scenes[_i], "");
    expect_failed(judge("faulty.vrs", NULL), "primitive-ignored", "measured 1x1");
    test_expect(test_run("command=$(" TEST_VRSREF
                         " diff faulty.vrs | sed -n 's/^ *vrsref shrink/shrink/p' | head -1); " TEST_VRSREF
                         " $command"),
                0, "primitive-ignored");
    expect_failed(judge("small.vrs", NULL), "primitive-ignored", "");
}

START_TEST(bounds_do_not_excuse_another_colour) {
    char scene[32];
    snprintf(scene, sizeof scene, "%s.json", scenes[_i]);
    test_expect(test_run("mkdir kept && cp %s.* kept", scenes[_i]), 0, "");
    derive(_i ? "hills.tesc" : "meshlets.mesh", _i ? "hills.tesc" : "meshlets.mesh",
           "s/(tint|tint\\[i\\]) = /&0.02 + /");
    render(scene);
    test_expect(test_run("cp kept/* ."), 0, "");
    VrsVerdict *verdict = judge_image(scene);
    ck_assert_uint_gt(verdict->targets[0]->counts[VRS_PIXEL_WRONG], 128 * 128 / 4);
    vrs_verdict_free(verdict);
}

START_TEST(an_undefined_output_is_traced_to_its_stage) {
    derive("hills.tesc", "hills.tesc", "s/tint = 0.25/tint = sqrt(corner[0].x - 2.0)/");
    derive("meshlets.mesh", "meshlets.mesh", "s/tint\\[i\\] = /&sqrt(-1.0 - i) * /");
    test_expect(test_run(TEST_VRSREF " explain %s.json --pixel 40,40", scenes[_i]), 0,
                _i ? "Sqrt at hills.tesc" : "Sqrt at meshlets.mesh");
}

START_TEST(explain_and_check_know_the_stages) {
    test_expect(test_run(TEST_VRSREF " explain meshlets.json --pixel 50,75"), 0,
                "of mesh workgroup 0,0,0, from task workgroup 1,0,0");
    test_expect(test_run(TEST_VRSREF " explain hills.json --pixel 100,45"), 0, "of patch 3");
    test_expect(test_run(TEST_VRSREF " check hills.json"), 1, "primitive-rate-dropped");
    test_expect(test_run(TEST_VRSREF " check meshlets.json"), 0, "0 findings");
    derive("meshlets.mesh", "meshlets.mesh", "s/\\(VERTICES, /(VERTICES - 1, /");
    test_expect(test_run(TEST_VRSREF " check meshlets.json"), 1, "an index past its vertices");
}

static const struct {
    const char *scene, *edit, *message;
} mistakes[] = {
    {"meshlets", "s/DrawMeshTasksEXT.*2/Draw\", \"vertexCount\": 3/", "needs a pipeline with a vertex shader"},
    {"meshlets", "s/meshlets.task/meshlets.vert/", "cannot go with vertex"},
    {"meshlets", "s/\"groupCountX\": 2/&, \"groupCountY\": 65535, \"groupCountZ\": 33/", "more than 4194304 groups"},
    {"meshlets", "s/nvidia/adreno-7xx/", "does not support the"},
    {"hills", "s/\\{\"module\": \"hills.tesc\"\\}, //", "both a control and an evaluation shader"},
    {"hills", "s/Points\": 4/Points\": 33/", "from 1 to 32"},
};

START_TEST(a_mistake_in_a_scene_is_named) {
    char scene[32];
    snprintf(scene, sizeof scene, "%s.json", mistakes[_i].scene);
    derive(scene, scene, mistakes[_i].edit);
    test_expect(test_run(TEST_VRSREF " render %s -o image.png", scene), 2, mistakes[_i].message);
}

static const struct {
    const char *modes, *origin;
} tessellations[] = {
    {"quads, equal_spacing, cw", "UPPER"},
    {"quads, fractional_odd_spacing, ccw", "LOWER"},
    {"triangles, fractional_even_spacing, cw", "LOWER"},
    {"triangles, fractional_odd_spacing, ccw", "UPPER"},
    {"isolines, fractional_even_spacing, point_mode", "UPPER"},
};

START_TEST(lavapipe_tessellates_alike) {
    const bool has_points = strstr(tessellations[_i].modes, "point_mode");
    test_expect(test_run("sed -i 's/quads.*ccw/%s/' domains.tese && sed -i 's/UPPER/%s/; %s' domains.json",
                         tessellations[_i].modes, tessellations[_i].origin, has_points ? "/domains.geom/d" : ""),
                0, "");
    test_expect(test_run(TEST_LAVAPIPE " " TEST_VRSREF " render domains.json --device gpu -o image.png"), 0, "");
    VrsVerdict *verdict = judge_image("domains.json");
    ck_assert_uint_eq(verdict->targets[0]->counts[VRS_PIXEL_TESSELLATION], 0);
    expect_passed(verdict, VRS_PIXEL_MATCHING, 256 * 256 * 9 / 10);
}

/* Mirroring the domain gives a patch of one level the other diagonal, and the same points. */
START_TEST(other_diagonals_are_allowed_and_other_levels_are_not) {
    derive("domains.json", "domains.json", "s/\"vertexCount\": 36/\"vertexCount\": 1/");
    test_expect(test_run("mkdir kept && cp domains.* kept"), 0, "");
    derive("domains.tese", "domains.tese", "s/ccw/cw/; s/gl_TessCoord.xy/vec2(1.0 - gl_TessCoord.x, gl_TessCoord.y)/");
    render("domains.json");
    expect_passed(judge_image("kept/domains.json"), VRS_PIXEL_TESSELLATION, 500);
    derive("domains.tesc", "domains.tesc", "s/1.0 \\+ gl_PrimitiveID/2.0/");
    render("domains.json");
    expect_failed(judge_image("kept/domains.json"), "unknown", "");
}

void vrs_add_tests(TCase *tests) {
    use_scene_folders(tests);
    tcase_add_test(tests, meshlets_look_like_the_same_triangles_from_a_vertex_shader);
    tcase_add_test(tests, a_forced_rate_takes_the_rate_out_of_a_mesh_shader);
    tcase_add_test(tests, memory_does_not_grow_with_a_draw);
    tcase_add_loop_test(tests, no_instruction_set_or_thread_count_changes_a_byte, 0, 2);
    tcase_add_loop_test(tests, primitive_rates_are_captured_and_measured, 0, 2);
    tcase_add_loop_test(tests, bounds_do_not_excuse_another_colour, 0, 2);
    tcase_add_loop_test(tests, an_undefined_output_is_traced_to_its_stage, 0, 2);
    tcase_add_test(tests, explain_and_check_know_the_stages);
    tcase_add_loop_test(tests, a_mistake_in_a_scene_is_named, 0, sizeof mistakes / sizeof *mistakes);
    tcase_add_loop_test(tests, lavapipe_tessellates_alike, 0, sizeof tessellations / sizeof *tessellations);
    tcase_add_test(tests, other_diagonals_are_allowed_and_other_levels_are_not);
}
