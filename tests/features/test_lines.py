"""Stippled and smooth lines: what the reference draws, by "Line Stipple" and "Smooth Lines", and what the diff allows.
Usage: test_lines.py BUILD_DIR"""

import json
import math
import struct
import unittest

from test_features import COARSE, LAVAPIPE, VRSREF, WithScenes, bind, command, draw, into, topology

SIDE = 64
PIXELS = [(x, y) for y in range(SIDE) for x in range(SIDE)]
PLACE = f"layout(location = 0) in vec2 at; void main() {{ gl_Position = vec4(at / {SIDE / 2} - 1, 0.5, 1); }}"
WHITE = "layout(location = 0) out vec4 color; void main() { color = vec4(1); }"
OVER = {"blendEnable": True, "srcColorBlendFactor": "SRC_ALPHA", "dstColorBlendFactor": "ONE_MINUS_SRC_ALPHA",
        "srcAlphaBlendFactor": "ONE", "dstAlphaBlendFactor": "ONE_MINUS_SRC_ALPHA"}
SMOOTH = "RECTANGULAR_SMOOTH"
PATTERN = 0b0001_0110_0011_1101
ZIGZAG = [(3.3, 5.2), (40.6, 9.1), (58.2, 44.7), (21.4, 59.3), (9.8, 20.4), (44.1, 35.9)]


def is_on(counter, factor=1, pattern=PATTERN):
    return pattern >> math.floor(counter / factor) % 16 & 1


class WithLines(WithScenes):
    def lines(self, mode, points, stipple=None, width=1, kind="LINE_STRIP", format_="R32G32B32A32_SFLOAT", samples=1,
              geometry=None, draws=None, buffers=None, polygon_mode="FILL", **state):
        """Writes a scene of white lines through points in pixels. `stipple` is a factor and a pattern."""
        line = {"lineRasterizationMode": mode}
        if stipple:
            line.update(stippledLineEnable=True, lineStippleFactor=stipple[0], lineStipplePattern=stipple[1])
        sources = {"vert": PLACE, "geom": geometry, "frag": WHITE}
        pipeline = {
            "pStages": [self.stage(stage, source) for stage, source in sources.items() if source], **topology(kind),
            "pRasterizationState": {"lineWidth": width, "polygonMode": polygon_mode,
                                    "pNext": {"VkPipelineRasterizationLineStateCreateInfo": line}},
            "pVertexInputState": {"pVertexBindingDescriptions": [[0, 8]],
                                  "pVertexAttributeDescriptions": [[0, 0, "R32G32_SFLOAT"]]}, **state}
        commands = [bind(pipeline), command("BindVertexBuffers", pBuffers=["points"]), *(draws or [draw(len(points))])]
        self.write([into("color", commands=commands)],
                   images={"color": {"format": format_, "extent": [SIDE, SIDE], "samples": samples}},
                   buffers={"points": {"data": {"float32": points}}, **(buffers or {})})

    def render(self, *options, scene=None, **driver):
        raw = self.folder / "out.raw"
        self.run_command("render", scene or self.folder, "-o", raw, "--quiet", *options, **driver)
        return raw

    def alphas(self, *options, **more):
        """Of the first sample of each pixel that has any."""
        values = struct.unpack_from(f"{4 * SIDE * SIDE}f", self.render(*options, **more).read_bytes())
        return {pixel: alpha for pixel, alpha in zip(PIXELS, values[3::4]) if alpha}

    def drawn(self, *options, **more):
        return set(self.alphas(*options, **more))

    def assert_replays(self):
        capture = self.folder / "capture.vrs"
        self.run_command("capture", "-o", capture, "--all-passes", "--",
                         VRSREF, "render", self.folder, "--device", "gpu", "--quiet")
        self.assertEqual(self.alphas(scene=capture), self.alphas())
        return json.loads(self.run_command("diff", capture, "--json"))["passes"][0]


class Stipple(WithLines):
    CORNER = [(2.5, 3.5), (39.5, 3.5), (39.5, 50.5)]
    PATH = [(x, 3) for x in range(2, 39)] + [(39, y) for y in range(3, 50)]

    def along_path(self, factor):
        return {pixel for n, pixel in enumerate(self.PATH) if is_on(n, factor)}

    def test_a_bresenham_strip_counts_its_fragments(self):
        last = {"VkPipelineRasterizationProvokingVertexStateCreateInfoEXT": {"provokingVertexMode": "LAST_VERTEX"}}
        self.lines("BRESENHAM", self.CORNER, (3, PATTERN), pNext=COARSE)
        self.assertEqual(self.drawn(), self.along_path(3))
        self.assertEqual(self.assert_replays()["measuredPixels"], len(self.along_path(3)))
        scene = json.loads((self.folder / "scene.json").read_text())
        scene["passes"][0]["commands"][0]["pipeline"]["pRasterizationState"]["pNext"].update(last)
        (self.folder / "scene.json").write_text(json.dumps(scene))
        self.assertEqual(self.drawn(), self.along_path(3))

    def test_a_diagonal_counts_pixels_and_a_wide_line_columns(self):
        self.lines("BRESENHAM", [(50.5, 40.5), (20.5, 10.5)], (1, PATTERN), width=3)
        self.assertEqual(self.drawn(), {(50 - n, 40 - n + aside) for n in range(30) for aside in (-1, 0, 1) if is_on(n)})

    def test_the_state_may_be_dynamic(self):
        self.lines("DEFAULT", self.CORNER,
                   pDynamicState={"pDynamicStates": ["LINE_STIPPLE", "LINE_STIPPLE_ENABLE", "LINE_RASTERIZATION_MODE"]},
                   draws=[command("SetLineStippleEXT", lineStippleFactor=2, lineStipplePattern=PATTERN),
                          command("SetLineStippleEnableEXT", stippledLineEnable=True),
                          command("SetLineRasterizationModeEXT", lineRasterizationMode="BRESENHAM"), draw(3)])
        self.assertEqual(self.drawn(), self.along_path(2))
        self.assert_replays()

    def test_rectangles_carry_their_remainder(self):
        self.lines("RECTANGULAR", [(1, 8), (20.75, 8), (60, 8)], (2, PATTERN), width=2)
        self.assertEqual(self.drawn(), {(x, y) for x in range(1, 60) for y in (7, 8) if is_on(x - 0.5, 2)})

    def test_each_segment_of_a_list_and_each_strip_starts_anew(self):
        points = [(0, 1.5), (21, 1.5), (0, 5.5), (21, 5.5)]
        expected = {(x, y) for x in range(21) for y in (1, 5) if is_on(x)}
        self.lines("RECTANGULAR", points, (1, PATTERN), kind="LINE_LIST")
        self.assertEqual(self.drawn(), expected)
        self.lines("RECTANGULAR", points, (1, PATTERN), **topology("LINE_STRIP", primitiveRestartEnable=True),
                   buffers={"indices": {"data": {"uint16": [0, 1, 0xffff, 2, 3]}}},
                   draws=[command("BindIndexBuffer", buffer="indices", indexType="UINT16"),
                          command("DrawIndexed", indexCount=5)])
        self.assertEqual(self.drawn(), expected)
        halves = """layout(lines) in; layout(line_strip, max_vertices = 3) out;
            void main() {
                for (int n = 0; n < 3; n++) {
                    gl_Position = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, n / 2.0);
                    EmitVertex();
                }
            }"""
        self.lines("RECTANGULAR", points, (1, PATTERN), kind="LINE_LIST", geometry=halves)
        self.assertEqual(self.drawn(), expected)

    def test_the_counter_outlasts_a_chunk(self):
        points = [(1 + n % 2, 1.5) for n in range(9004)] + [(2, 9.5), (62, 9.5)]
        self.lines("RECTANGULAR", points, (1, PATTERN))
        self.assertEqual({x for x, y in self.drawn() if y == 9 and x > 2},
                         {x for x in range(3, 62) if is_on(9003 + 8 + x - 1.5)})


class PolygonMode(WithLines):
    def test_clipping_makes_no_points(self):
        self.lines("DEFAULT", [(-20, -9), (40.5, 9.5), (-30, 90)], kind="TRIANGLE_LIST", polygon_mode="POINT")
        self.assertEqual(self.drawn(), {(40, 9)})


class Smooth(WithLines):
    def test_alpha_is_the_covered_area_of_each_pixel(self):
        across, down = {4: 0.75, 9: 0.5, **dict.fromkeys(range(5, 9), 1)}, {6: 0.75, 7: 1, 8: 0.25}
        expected = {(x, y): across[x] * down[y] for x in across for y in down}
        for state in {}, {"pNext": COARSE}, {"samples": 4}:
            self.lines(SMOOTH, [(4.25, 7.25), (9.5, 7.25)], width=2, **state)
            self.assertEqual(self.alphas(), expected, state)
        self.lines(SMOOTH, [(4.25, 7.25), (9.5, 7.25)], width=2, pNext=COARSE)
        self.assertEqual(self.assert_replays()["measuredPixels"], len(expected))
        fragment, = json.loads(self.run_command("explain", self.folder, "--pixel", "9,8", "--json"))["fragments"]
        self.assertEqual(fragment["lineCoverage"], 0.125)
        self.assertIn("covers 0.125 of the pixel", self.run_command("explain", self.folder, "--pixel", "9,8"))

    def test_the_areas_add_up_to_the_dashes(self):
        for stipple, length in (None, 50), ((2, PATTERN), sum(is_on(n, 2) for n in range(50))):
            self.lines(SMOOTH, [(10.25, 9.5), (40.25, 49.5)], stipple, width=2.5)
            self.assertAlmostEqual(sum(self.alphas().values()), 2.5 * length, places=3)


class Judging(WithLines):
    BLENDED = {"format_": "R8G8B8A8_UNORM", "pColorBlendState": {"pAttachments": [OVER]}}

    def judge(self, scene, picture, passes):
        """Holds the picture of one scene against another. Both are arguments of lines()."""
        self.lines(*picture, **self.BLENDED)
        raw = self.render()
        self.lines(*scene, **self.BLENDED)
        report = self.run_command("diff", self.folder, "--against", raw, "--json", status=int(not passes))
        target = json.loads(report)["passes"][0]["targets"][0]
        self.assertTrue(target["freedoms"]["line"] if passes else target["wrong"])

    def test_lavapipe_passes(self):
        for mode, stipple, width in (("BRESENHAM", (2, PATTERN), 1), ("RECTANGULAR", (3, PATTERN), 3),
                                     (SMOOTH, None, 1), (SMOOTH, (4, PATTERN), 5)):
            with self.subTest(mode=mode, stipple=stipple):
                self.lines(mode, ZIGZAG, stipple, width, **self.BLENDED)
                self.run_command("diff", self.folder, "--device", "gpu", driver=LAVAPIPE)

    def test_the_phase_is_free_only_after_clipping(self):
        for mode in "RECTANGULAR", "BRESENHAM":
            for start, passes in (-9, True), (1, False):
                points = [(start, 20.5), (63, 20.5)]
                self.judge((mode, points, (1, 0x00ff)), (mode, points, (1, 0xff00)), passes)

    def test_a_wide_line_need_not_be_clipped(self):
        """The picture has the same line under a larger viewport, and so with its ends past the sides."""
        points = [(5, 50), (60, 72)]
        larger = {"pViewportState": {"pViewports": [[0, 0, 2 * SIDE, 2 * SIDE, 0, 1]], "pScissors": [[[0, 0], [SIDE, SIDE]]]}}
        for mode in SMOOTH, "RECTANGULAR":
            self.lines(mode, [(x / 2, y / 2) for x, y in points], None, 12, **self.BLENDED, **larger)
            raw = self.render()
            self.lines(mode, points, None, 12, **self.BLENDED)
            report = json.loads(self.run_command("diff", self.folder, "--against", raw, "--json"))
            self.assertGreater(report["passes"][0]["targets"][0]["allowed"], 20)

    def test_a_remainder_need_not_carry_over(self):
        strip, rounded_up = [(1, 8.5), (9.25, 8.5), (60, 8.5)], [(0.25, 8.5), (60, 8.5)]
        self.judge(("RECTANGULAR", strip, (1, 0x3600)), ("RECTANGULAR", rounded_up, (1, 0x3600)), True)
        self.judge(("RECTANGULAR", [strip[0], strip[2]], (1, 0x3600)), ("RECTANGULAR", rounded_up, (1, 0x3600)), False)

    def test_a_fine_stipple_may_not_be_left_out(self):
        points = [(1, 8.5), (60, 8.5)]
        self.judge(("RECTANGULAR", points, (1, 0x5555)), ("RECTANGULAR", points), False)

    def test_a_smooth_line_may_fade_otherwise(self):
        self.judge((SMOOTH, ZIGZAG, None, 1), (SMOOTH, ZIGZAG, None, 2.5), True)
        self.judge((SMOOTH, ZIGZAG, None, 1), ("RECTANGULAR", ZIGZAG), True)

    def test_a_smooth_line_may_not_swell_or_thin_or_vanish(self):
        self.judge((SMOOTH, ZIGZAG, None, 1), (SMOOTH, ZIGZAG, None, 6), False)
        self.judge((SMOOTH, ZIGZAG, None, 8), (SMOOTH, ZIGZAG, None, 2), False)
        self.judge((SMOOTH, ZIGZAG, None, 1), (SMOOTH, ZIGZAG, (1, 0), 1), False)


if __name__ == "__main__":
    unittest.main()
