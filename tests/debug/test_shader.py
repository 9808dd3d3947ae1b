"""`explain --shader`, on shaders whose values can be worked out by hand."""

import json
import unittest

from scenes import WithScenes

# shaders/lit.frag at 5,4: each line, and what it leaves in one variable.
LIT = [(15, "lights[1].at", [8.5, 0.5]), (16, "sum", [0]), (17, "count", [0]),
       (18, "i", [0]), (19, "light.power", [26]), (10, "count", [1]), (11, "way", [-5, -1]), (12, "return", [1]),
       (19, "part", [1]), (20, "sum", [1]),
       (18, "i", [1]), (19, "light.power", [50]), (10, "count", [2]), (11, "way", [3, -4]), (12, "return", [2]),
       (19, "part", [2]), (20, "sum", [3]),
       (18, "condition", [False]), (22, "slope", [10]), (23, "condition", [False]), (25, "condition", [True]),
       (26, "sum", [7]), (27, "slope", [17]), (29, "unused", ["nan"]),
       (30, "color", [3, 17, 2, 4 * (4.5 + 5.5 + 6.5 + 7.5)])]


def values(line):
    return {value["name"]: value for value in line["values"]}


class Shader(WithScenes):
    def explain(self, scene, pixel="5,4"):
        report = json.loads(self.output("explain", scene, "--pixel", pixel, "--shader", "--json"))
        self.assertTrue(report["shader"]["asDrawn"])
        return report["shader"]

    def last_values(self, shader):
        return {name: value for line in shader["lines"] for name, value in values(line).items()}

    def check_lit(self, module):
        lines = self.explain(self.scene(module))["lines"]
        self.assertEqual([line["line"] for line in lines], [number for number, _, _ in LIT])
        source = (self.folder / "lit.frag").read_text().splitlines()
        for line, (number, name, value) in zip(lines, LIT):
            self.assertEqual((line["file"], line["text"]), ("lit.frag", source[number - 1].strip()))
            self.assertEqual(line["function"], "falloff" if number < 13 else "main")
            self.assertEqual(values(line)[name]["value"], value, (number, name))
        return lines

    def test_lines_by_op_line_with_bounds_for_each_turn(self):
        lines = self.check_lit("lit.frag")
        for part, exact in zip((values(line)["part"] for line in lines if "part" in values(line)), (1, 2)):
            self.assertTrue(0.99 * exact < part["lowest"][0] < exact < part["highest"][0] < 1.01 * exact)
        self.assertEqual([value["undefined"] for line in lines for value in line["values"]].count(True), 1)
        self.assertTrue(values(lines[-2])["unused"]["undefined"])

    def test_lines_by_debug_info(self):
        self.check_lit(self.compile("lit.frag", "-gVS"))

    def test_hlsl(self):
        shader = self.explain(self.scene(self.compile("lit.hlsl", "-D", "-e", "main", "-gVS")))
        lines = [line for line in shader["lines"] if line["line"] != 9]
        self.assertEqual([line["line"] for line in lines], [10, 11, *[12, 13, 6, 7, 13] * 2, 12, 14, 15])
        self.assertEqual(lines[4]["text"], "float2 way = light.at - place;")
        found = self.last_values(shader)
        self.assertEqual([found[name]["value"] for name in ("way", "sum", "slope", "light.power")], [[-5, -1], [2], [3], [26]])

    def test_without_lines_it_lists_instructions(self):
        lines = self.explain(self.scene(self.compile("lit.frag", "-g0")))["lines"]
        self.assertEqual({line["file"] for line in lines}, {None})
        self.assertEqual([line["values"][0]["value"] for line in lines if "OpDot" in line["text"]], [[26], [25]])

    def test_the_quad_of_a_coarse_fragment_has_its_helpers(self):
        rate = {"pNext": {"VkPipelineFragmentShadingRateStateCreateInfoKHR": {"fragmentSize": [4, 2]}}}
        scissor = {"cmd": "vkCmdSetScissor", "pScissors": [[[4, 0], [9, 9]]]}
        scene = self.scene(self.fragment("", "color = vec4(dFdy(uv), 0, 0);"), rate, [scissor])
        shader = self.explain(scene, "5,7")
        derivative = shader["lines"][0]["values"][0]
        self.assertEqual([corner["value"] for corner in derivative["quad"]], [[2, 5], [6, 5], [2, 7], [6, 7]])
        self.assertEqual((derivative["value"], shader["quadIndex"]), ([0, 2], 3))
        self.assertIn("(2, 7)  bottom left (a helper)\n        (6, 7)  bottom right (this one)\n",
                      self.output("explain", scene, "--pixel", "5,7", "--shader"))

    def test_an_input_that_the_compiler_drops_has_its_value(self):
        shader = self.explain(self.scene(self.fragment("", "float idle = uv.y + gl_FragCoord.z; color = vec4(1);")))
        self.assertEqual(self.last_values(shader)["idle"]["value"], [4.75])

    def test_a_discard_ends_the_list(self):
        shader = self.explain(self.scene(self.fragment("", "if (uv.x > 5)\ndiscard;\ncolor = vec4(1);")))
        self.assertEqual(([line["line"] for line in shader["lines"]], shader["discarded"]), ([4, 5], True))

    def test_the_evaluator_leaves_memory_to_the_drawn_shader(self):
        module = self.fragment("layout(binding = 0) buffer Counts { uint counts[]; };",
                               "uint before = atomicAdd(counts[int(uv.x) + 32 * int(uv.y)], 5); color = vec4(before + 1);")
        storage = {"descriptorType": "STORAGE_BUFFER"}
        scene = self.scene(
            module, {"layout": {"pSetLayouts": ["l"]}}, [{"cmd": "vkCmdBindDescriptorSets", "pDescriptorSets": ["d"]}],
            buffers={"b": {"size": 4096}}, descriptorSetLayouts={"l": {"pBindings": [storage]}},
            descriptorSets={"d": {"layout": "l", "writes": [{**storage, "pBufferInfo": [{"buffer": "b"}]}]}})
        self.assertEqual(self.last_values(self.explain(scene))["color"]["value"], [1] * 4)

    def test_names_and_text_send_no_escape_codes(self):
        module = self.folder / self.compile(self.fragment("", "float QQQQ = uv.x; color = vec4(QQQQ);"), "-g")
        module.write_bytes(module.read_bytes().replace(b"QQQQ", b"\x1b[2J").replace(b"own.", b"\x1b[1m"))
        scene = self.scene(module.name)
        for text in (self.output("explain", scene, "--pixel", "5,4", "--shader"),
                     self.output("step", scene, "--pixel", "5,4", input="f\nn\nlocals\nlist\nwhere\nbreak 99\n")):
            self.assertIn("\\x1b[2J = 5.5", text)
            self.assertNotIn("\x1b", text)


if __name__ == "__main__":
    unittest.main()
