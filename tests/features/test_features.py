"""Features beyond Vulkan 1.3, through scenes. Each is held against values from the specification, and most are also
played on lavapipe, and captured and diffed. Usage: test_features.py BUILD_DIR"""

import ctypes
import json
import math
import os
import struct
import subprocess
import sys
import tempfile
import unittest
from fractions import Fraction
from pathlib import Path
from unittest import mock

BUILD = Path(sys.argv.pop(1)).resolve()
VRSREF = BUILD / "vrsref"
REFERENCE = str(BUILD / "vrsref_icd.json")
LAVAPIPE = ":".join(map(str, Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")))
SIZE = 16
COVER = "void main() { gl_Position = vec4(4 * (gl_VertexIndex & 1) - 1, 2 * (gl_VertexIndex & 2) - 1, 0, 1); }"
COLOR = "layout(location = 0) out uint color;"
COARSE = {"VkPipelineFragmentShadingRateStateCreateInfoKHR": {"fragmentSize": [2, 2]}}
WORDS = {"pBindings": [{"descriptorType": "STORAGE_BUFFER"}]}


def current_validation():
    """The variable that adds the validation layer, if the loader's knows Vulkan 1.4."""
    name, layout = "VK_LAYER_KHRONOS_validation", struct.Struct("256sII256s")  # VkLayerProperties
    count, layers = ctypes.c_uint32(64), ctypes.create_string_buffer(64 * layout.size)
    ctypes.CDLL("libvulkan.so.1").vkEnumerateInstanceLayerProperties(ctypes.byref(count), layers)
    versions = [layer[1] for layer in layout.iter_unpack(layers) if layer[0].startswith(name.encode())]
    return {"VK_INSTANCE_LAYERS": name} if versions and versions[0] >= 1 << 22 | 4 << 12 else {}


VALIDATED = current_validation()


def command(name, **arguments):
    return {"cmd": "vkCmd" + name, **arguments}


def bind(pipeline):
    return command("BindPipeline", pipeline=pipeline)


def draw(count=3, **arguments):
    return command("Draw", vertexCount=count, **arguments)


def bind_words(buffer):
    write = {"descriptorType": "STORAGE_BUFFER", "pBufferInfo": [{"buffer": buffer}]}
    return command("BindDescriptorSets", pDescriptorSets=[{"layout": "words", "writes": [write]}])


def into(*images, commands):
    attachments = [{"imageView": image, "loadOp": "CLEAR"} for image in images]
    return {"rendering": {"pColorAttachments": attachments}, "commands": commands}


def topology(name, **more):
    return {"pInputAssemblyState": {"topology": name, **more}}


class WithScenes(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.shader_count = 0

    def run_command(self, *arguments, driver=REFERENCE, status=0):
        environment = {**os.environ, **VALIDATED, "VK_ICD_FILENAMES": driver, "ASAN_OPTIONS": "detect_leaks=0"}
        done = subprocess.run([VRSREF, *map(str, arguments)], capture_output=True, text=True, timeout=120,
                              env=environment)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        self.assertNotIn("Validation", done.stdout + done.stderr)
        return done.stderr if status == 2 else done.stdout

    def stage(self, kind, source):
        self.shader_count += 1
        name = f"{self.shader_count}.{kind}"
        (self.folder / name).write_text(f"#version 460\n{source}\n")
        return {"module": name}

    def pipeline(self, fragment, vertex=COVER, geometry=None, **state):
        sources = {"vert": vertex, "geom": geometry, "frag": COLOR + fragment}
        return {"pStages": [self.stage(kind, source) for kind, source in sources.items() if source], **state}

    def write(self, passes, images=None, **objects):
        images = {name: {"format": "R32_UINT", "extent": [SIZE, SIZE]} for name in ("color", "other")} | (images or {})
        scene = {"version": 1, "images": images, "descriptorSetLayouts": {"words": WORDS}, "passes": passes, **objects}
        (self.folder / "scene.json").write_text(json.dumps(scene))

    def texels(self, *options, scene=None, driver=REFERENCE):
        raw = self.folder / "out.raw"
        self.run_command("render", scene or self.folder, "-o", raw, "--quiet", *options, driver=driver)
        return list(struct.unpack(f"{SIZE * SIZE}I", raw.read_bytes()))

    def on_lavapipe(self):
        return self.texels("--device", "gpu", "--force-rate", "1x1", driver=LAVAPIPE)

    def assert_captured(self, expected, *options):
        """The capture replays to the same texels, also as a linked frame. Gives the diff's report."""
        capture = self.folder / "capture.vrs"
        self.run_command("capture", "--whole-frames", "-o", capture, "--",
                         VRSREF, "render", self.folder, "--device", "gpu", "--quiet")
        self.assertEqual(self.texels(*options, scene=capture), expected)
        self.assertEqual(self.texels("--frame", 0, *options, scene=capture), expected)
        return json.loads(self.run_command("diff", capture, "--json"))

    def words_pass(self, buffer):
        """Shows a buffer's first words as texels."""
        pipeline = self.pipeline(
            "layout(binding = 0) readonly buffer B { uint words[]; }; void main() {"
            f"int n = int(gl_FragCoord.y) * {SIZE} + int(gl_FragCoord.x); color = n < words.length() ? words[n] : 0; }}",
            layout={"pSetLayouts": ["words"]})
        return into("color", commands=[bind(pipeline), bind_words(buffer), draw()])


class ConditionalRendering(WithScenes):
    @staticmethod
    def when(word, flags, *commands):
        begin = {"buffer": "conditions", "offset": 4 * word, "flags": flags}
        return [command("BeginConditionalRenderingEXT", pConditionalRenderingBegin=begin), *commands,
                command("EndConditionalRenderingEXT")]

    def write(self, passes, **objects):
        super().write(passes, buffers={"conditions": {"data": {"uint32": [0, 256]}}, "sum": {"size": 4}}, **objects)

    def test_draws_and_clears_follow_the_condition(self):
        row = self.pipeline("layout(location = 0) flat in int row;"
                            "void main() { if (int(gl_FragCoord.y) != row) discard; color = 1; }",
                            "layout(location = 0) out int row;" + COVER[:-1] + "row = gl_InstanceIndex; }")
        cases = [(0, 0), (1, 0), (0, "INVERTED"), (1, "INVERTED")]
        commands = [bind(row)]
        for n, (word, flags) in enumerate(cases):
            clear = command("ClearAttachments",
                            pAttachments=[{"aspectMask": "COLOR", "clearValue": {"color": {"uint32": [2, 0, 0, 0]}}}],
                            pRects=[{"rect": [[0, 4 + n], [SIZE, 1]]}])
            commands += self.when(word, flags, draw(firstInstance=n), clear)
        self.write([into("color", commands=[*commands, draw(firstInstance=8)])])
        expected = [value for value in [0, 1, 1, 0, 0, 2, 2, 0, 1] + [0] * 7 for _ in range(SIZE)]
        self.assertEqual(self.texels(), expected)
        self.assertEqual(self.on_lavapipe(), expected)
        self.assert_captured(expected)

    def test_dispatches_follow_the_condition(self):
        add = {"stage": self.stage("comp", "layout(binding = 0) buffer B { uint sum; }; void main() { atomicAdd(sum, 1); }"),
               "layout": {"pSetLayouts": ["words"]}}
        commands = [bind(add), bind_words("sum"), *self.when(0, 0, command("Dispatch", groupCountX=10)),
                    *self.when(1, 0, command("Dispatch", groupCountX=3))]
        self.write([{"commands": commands}, self.words_pass("sum")])
        expected = [3] + [0] * (SIZE * SIZE - 1)
        self.assertEqual(self.texels(), expected)
        self.assert_captured(expected)

    def test_a_discarded_draw_keeps_its_number(self):
        coarse = self.pipeline("void main() { color = 1; }", pNext=COARSE)
        self.write([into("color", commands=[bind(coarse), *self.when(0, 0, draw()), draw()])])
        self.assertRegex(self.run_command("explain", self.folder, "--pixel", "3,3"), r"(?i)draw 2\b")
        self.assert_captured([1] * SIZE * SIZE)

    def test_an_end_needs_a_beginning(self):
        self.write([into("color", commands=[command("EndConditionalRenderingEXT")])])
        self.assertIn("ends what has not begun", self.run_command("render", self.folder, status=2))


class TransformFeedback(WithScenes):
    NUMBERS = ("layout(location = 0, xfb_buffer = 0, xfb_offset = 4, xfb_stride = 8) out uint number;"
               "void main() { number = 100 * gl_InstanceIndex + gl_VertexIndex; gl_Position = vec4(0); gl_PointSize = 1; }")
    COUNTER = {"pCounterBuffers": ["counter"]}
    UNWRITTEN = 7777

    def record(self, pipeline, commands, buffers=("out",), words=64):
        bound = command("BindTransformFeedbackBuffersEXT", pBuffers=[*buffers])
        self.objects = {"buffers": {"counter": {"size": 4}, **{
            name: {"data": {"uint32": [self.UNWRITTEN] * words}} for name in buffers}}}
        return into("other", commands=[bind(pipeline), bound, *commands])

    def numbers(self, name):
        return self.pipeline("void main() { color = 1; }", self.NUMBERS, **topology(name))

    def expect(self, recording, buffer, words, size=64):
        self.write([recording, self.words_pass(buffer)], **self.objects)
        expected = words + [self.UNWRITTEN] * (size - len(words)) + [0] * (SIZE * SIZE - size)
        self.assertEqual(self.texels(), expected)
        return expected

    def strided(self, numbers):
        return [word for number in numbers for word in (self.UNWRITTEN, number)]

    def test_strips_become_lists_and_a_counter_resumes(self):
        commands = [command("BeginTransformFeedbackEXT"), draw(4, instanceCount=2),
                    command("EndTransformFeedbackEXT", **self.COUNTER), draw(firstInstance=5),
                    command("BeginTransformFeedbackEXT", **self.COUNTER), draw(firstVertex=9),
                    command("EndTransformFeedbackEXT")]
        numbers = [0, 1, 2, 1, 3, 2, 100, 101, 102, 101, 103, 102, 9, 10, 11]
        self.assert_captured(self.expect(self.record(self.numbers("TRIANGLE_STRIP"), commands), "out",
                                         self.strided(numbers)))

    def test_a_primitive_that_does_not_fit_is_left_out(self):
        commands = [command("BeginTransformFeedbackEXT"), draw(9), command("EndTransformFeedbackEXT")]
        recording = self.record(self.numbers("TRIANGLE_LIST"), commands, words=16)
        expected = self.expect(recording, "out", self.strided(range(6)), size=16)
        self.assertEqual(self.on_lavapipe(), expected)

    def test_order_holds_over_many_vertices(self):
        count = 30000
        recording = self.record(self.numbers("POINT_LIST"), [command("BeginTransformFeedbackEXT"), draw(count)],
                                words=2 * count)
        wrong = self.pipeline("layout(binding = 0) readonly buffer B { uvec2 pairs[]; }; void main() { color = 1;"
                              "for (uint n = 0; n < pairs.length(); n++) color += uint(pairs[n].y != n); }",
                              layout={"pSetLayouts": ["words"]})
        self.write([recording, into("color", commands=[bind(wrong), bind_words("out"), draw()])], **self.objects)
        self.assertEqual(self.texels(), [1] * SIZE * SIZE)

    def test_streams_of_a_geometry_shader_go_to_their_buffers(self):
        geometry = """layout(points) in; layout(points, max_vertices = 3) out;
            layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 4) out uint first;
            layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0, xfb_stride = 4) out uint second;
            void main() {
                second = 10 * gl_PrimitiveIDIn; EmitStreamVertex(1);
                first = gl_PrimitiveIDIn; gl_Position = vec4(0); gl_PointSize = 1; EmitStreamVertex(0);
                second = 10 * gl_PrimitiveIDIn + 1; EmitStreamVertex(1);
            }"""
        pipeline = self.pipeline("void main() { color = 1; }", "void main() {}", geometry, **topology("POINT_LIST"))
        commands = [command("BeginTransformFeedbackEXT"), draw(), command("EndTransformFeedbackEXT")]
        recording = self.record(pipeline, commands, buffers=("a", "b"))
        self.expect(recording, "a", [0, 1, 2])
        self.expect(recording, "b", [0, 1, 10, 11, 20, 21])

    def test_tessellated_primitives_are_recorded(self):
        pipeline = self.pipeline("void main() { color = 1; }", "void main() {}", **topology("PATCH_LIST"),
                                 pTessellationState={"patchControlPoints": 1})
        pipeline["pStages"] += [
            self.stage("tesc", "layout(vertices = 1) out; void main() {"
                               "gl_TessLevelOuter[0] = 1; gl_TessLevelOuter[1] = 1 + gl_PrimitiveID; }"),
            self.stage("tese", "layout(isolines) in; layout(location = 0, xfb_offset = 0) out uint patch_number;"
                               "void main() { patch_number = gl_PrimitiveID; gl_Position = vec4(0); }")]
        commands = [command("BeginTransformFeedbackEXT"), draw(), command("EndTransformFeedbackEXT")]
        self.expect(self.record(pipeline, commands), "out", [0] * 2 + [1] * 4 + [2] * 6)

    def test_a_counter_gives_a_draw_its_vertices(self):
        recording = self.record(self.numbers("POINT_LIST"), [command("BeginTransformFeedbackEXT"), draw(7),
                                                             command("EndTransformFeedbackEXT", **self.COUNTER)])
        dots = self.pipeline("void main() { color = 1; }", "void main() { gl_PointSize = 1;"
                             f"gl_Position = vec4(vec2(gl_VertexIndex + 0.5, 0.5) * 2 / {SIZE} - 1, 0, 1); }}",
                             **topology("POINT_LIST"))
        counted = command("DrawIndirectByteCountEXT", counterBuffer="counter", counterOffset=12, vertexStride=8)
        self.write([recording, into("color", commands=[bind(dots), counted])], **self.objects)
        expected = [1] * ((7 * 8 - 12) // 8) + [0] * (SIZE * SIZE - 5)
        self.assertEqual(self.texels(), expected)
        self.assert_captured(expected)


class LocalRead(WithScenes):
    def write_pass(self, features):
        """The first draw's outputs change places. The second reads attachment 1, and writes only attachment 0."""
        def maps(locations):
            return {"pColorAttachmentLocations": locations}

        swapped, second = maps([1, 0]), maps([0, "VK_ATTACHMENT_UNUSED"])
        indices = {"pColorAttachmentInputIndices": ["VK_ATTACHMENT_UNUSED", 0]}
        inputs = {"pBindings": [{"descriptorType": "INPUT_ATTACHMENT", "stageFlags": "FRAGMENT"}]}
        rendering = {"VkPipelineRenderingCreateInfo": {"pColorAttachmentFormats": ["R32_UINT"] * 2}}
        fill = self.pipeline("layout(location = 1) out uint more; void main() { color = uint(gl_FragCoord.x); more = 99; }",
                             pNext={"VkRenderingAttachmentLocationInfo": swapped, **rendering, **COARSE})
        read = self.pipeline("layout(binding = 0, input_attachment_index = 0) uniform usubpassInput before;"
                             "layout(location = 1) out uint more; void main() {"
                             "if (gl_FragCoord.y > 8) discard; color = 1000 + subpassLoad(before).x; more = 5; }",
                             pNext={"VkRenderingAttachmentLocationInfo": second, **rendering,
                                    "VkRenderingInputAttachmentIndexInfo": indices},
                             layout={"pSetLayouts": [inputs]})
        barrier = {"srcStageMask": "COLOR_ATTACHMENT_OUTPUT", "srcAccessMask": "COLOR_ATTACHMENT_WRITE",
                   "dstStageMask": "FRAGMENT_SHADER", "dstAccessMask": "INPUT_ATTACHMENT_READ"}
        write = {"descriptorType": "INPUT_ATTACHMENT", "pImageInfo": [{"imageView": "other"}]}
        self.write([into("color", "other", commands=[
            bind(fill), command("SetRenderingAttachmentLocations", pLocationInfo=swapped), draw(),
            command("PipelineBarrier2", pDependencyInfo={"dependencyFlags": "BY_REGION", "pMemoryBarriers": [barrier]}),
            bind(read), command("SetRenderingAttachmentLocations", pLocationInfo=second),
            command("SetRenderingInputAttachmentIndices", pInputAttachmentIndexInfo=indices),
            command("BindDescriptorSets", pDescriptorSets=[{"layout": inputs, "writes": [write]}]), draw(),
        ])], features=features)

    # One output goes to no attachment on purpose, which is valid and earns a warning.
    @mock.patch.dict(os.environ, VK_LAYER_MESSAGE_ID_FILTER="Undefined-Value-ShaderOutputNotConsumed-DynamicRendering")
    def test_outputs_follow_their_locations_and_are_read_back(self):
        self.write_pass({"dynamicRenderingLocalRead": True})
        centres = [x | 1 for _ in range(SIZE) for x in range(SIZE)]
        expected = [1000 + centre for centre in centres[:8 * SIZE]] + [99] * 8 * SIZE
        self.assertEqual(self.texels("--image", "color"), expected)
        self.assertEqual(self.texels("--image", "other"), centres)
        self.assert_captured(self.texels())

    def test_the_feature_must_be_named(self):
        self.write_pass({})
        self.assertIn("lack dynamicRenderingLocalRead", self.run_command("render", self.folder, status=2))


class Geometry(WithScenes):
    def test_byte_indices_restart_and_divisors_repeat(self):
        vertex = ("layout(location = 0) in uint by_three; layout(location = 1) in uint by_none;"
                  "layout(location = 0) out uint value; void main() { value = by_three + by_none; gl_PointSize = 1;"
                  f"gl_Position = vec4((vec2(gl_VertexIndex, gl_InstanceIndex) + 0.5) * 2 / {SIZE} - 1, 0, 1); }}")
        divisors = {"VkPipelineVertexInputDivisorStateCreateInfo": {"pVertexBindingDivisors": [[0, 3], [1, 0]]}}
        pipeline = self.pipeline(
            "layout(location = 0) flat in uint value; void main() { color = value; }", vertex,
            **topology("POINT_LIST", primitiveRestartEnable=True),
            pVertexInputState={"pVertexBindingDescriptions": [[0, 4, "INSTANCE"], [1, 4, "INSTANCE"]],
                               "pVertexAttributeDescriptions": [[0, 0, "R32_UINT"], [1, 1, "R32_UINT"]],
                               "pNext": divisors})
        self.write([into("color", commands=[
            bind(pipeline), command("BindVertexBuffers", pBuffers=["ones", "hundreds"]),
            command("BindIndexBuffer", buffer="indices", offset=1, indexType="UINT8"),
            command("DrawIndexed", indexCount=3, instanceCount=7, firstInstance=2, vertexOffset=1)])],
            buffers={"indices": {"data": {"uint8": [0, 2, 255, 4]}}, "ones": {"data": {"uint32": [*range(16)]}},
                     "hundreds": {"data": {"uint32": [*range(0, 1600, 100)]}}})
        expected = [202 + (y - 2) // 3 if x in (3, 5) and 2 <= y < 9 else 0 for y in range(SIZE) for x in range(SIZE)]
        self.assertEqual(self.texels(), expected)
        self.assert_captured(expected)

    def test_depth_clipping_is_apart_from_clamping(self):
        slope = COVER[:-1] + "gl_Position.z = gl_Position.x * 2; }"
        for clamps, clips in ((False, False), (True, True)):
            clip = {"VkPipelineRasterizationDepthClipStateCreateInfoEXT": {"depthClipEnable": clips}}
            pipeline = self.pipeline("void main() { color = 1; }", slope,
                                     pRasterizationState={"depthClampEnable": clamps, "pNext": clip})
            self.write([into("color", commands=[bind(pipeline), draw()])])
            expected = [int(not clips or 8 <= x < 12) for x in range(SIZE)] * SIZE
            self.assertEqual(self.texels(), expected)
            pipeline["pRasterizationState"].pop("pNext")
            pipeline["pDynamicState"] = {"pDynamicStates": ["DEPTH_CLIP_ENABLE"]}
            self.write([into("color", commands=[bind(pipeline), command("SetDepthClipEnableEXT", depthClipEnable=clips),
                                                draw()])])
            self.assertEqual(self.texels(), expected)
        self.assert_captured(expected)

    def test_depth_may_start_at_minus_one(self):
        """z is 2x, so the view volume holds columns 4 to 11, whose depths run from 1/4 to 3/4."""
        slope = COVER[:-1] + "gl_Position.z = gl_Position.x * 2; }"
        viewport = {"pViewports": [[0, 0, SIZE, SIZE, 0.25, 0.75]], "pScissors": [[[0, 0], [SIZE, SIZE]]]}
        control = {"VkPipelineViewportDepthClipControlCreateInfoEXT": {"negativeOneToOne": True}}
        pipeline = self.pipeline("void main() { color = uint(round(gl_FragCoord.z * 32)); }", slope,
                                 pViewportState={**viewport, "pNext": control})
        self.write([into("color", commands=[bind(pipeline), draw()])])
        expected = [2 * x + 1 if 4 <= x < 12 else 0 for x in range(SIZE)] * SIZE
        self.assertEqual(self.texels(), expected)
        self.assertEqual(self.on_lavapipe(), expected)
        pipeline.update(pViewportState=viewport, pDynamicState={"pDynamicStates": ["DEPTH_CLIP_NEGATIVE_ONE_TO_ONE"]})
        self.write([into("color", commands=[
            bind(pipeline), command("SetDepthClipNegativeOneToOneEXT", negativeOneToOne=True), draw()])])
        self.assertEqual(self.texels(), expected)
        self.assert_captured(expected)

    @staticmethod
    def leaves_diamond(start, end, x, y):
        """The diamond-exit rule, for a line in general position."""
        def distance(t):
            return sum(abs(a + (b - a) * t - c - Fraction(1, 2)) for a, b, c in zip(start, end, (x, y)))

        turns = [(c + Fraction(1, 2) - a) / (b - a) for a, b, c in zip(start, end, (x, y))]
        nearest = min(distance(min(max(t, 0), 1)) for t in turns)
        return nearest < Fraction(1, 2) <= distance(1)

    def test_bresenham_lines_follow_the_diamond_exit_rule(self):
        ends = [(37, 21, 233, 90), (215, 229, 19, 180), (67, 245, 122, 13), (170, 11, 245, 198), (11, 139, 99, 59)]
        lines = {"VkPipelineRasterizationLineStateCreateInfo": {"lineRasterizationMode": "BRESENHAM"}}
        pipeline = self.pipeline(
            "void main() { color = 1; }",
            f"layout(location = 0) in vec2 at; void main() {{ gl_Position = vec4(at / {8 * SIZE} - 1, 0, 1); }}",
            **topology("LINE_LIST"), pRasterizationState={"pNext": lines},
            pVertexInputState={"pVertexBindingDescriptions": [[0, 8]],
                               "pVertexAttributeDescriptions": [[0, 0, "R32G32_SFLOAT"]]})
        for line in ends:
            self.write([into("color", commands=[bind(pipeline), command("BindVertexBuffers", pBuffers=["ends"]), draw(2)])],
                       buffers={"ends": {"data": {"float32": line}}})
            x0, y0, x1, y1 = (Fraction(value, 16) for value in line)
            expected = [int(self.leaves_diamond((x0, y0), (x1, y1), x, y)) for y in range(SIZE) for x in range(SIZE)]
            self.assertEqual(self.texels(), expected, line)
        self.assert_captured(expected)


class RateFormats(WithScenes):
    CODES = [0, 5, 10, 4]
    EXPECTED = [x // width * 2 * width + width for y in range(SIZE) for x in range(SIZE)
                for width in [(1, 2, 4, 2)[y // 8 * 2 + x // 8]]]

    def at_rates(self):
        """Shows twice the centre of each fragment."""
        pipeline = self.pipeline("void main() { color = uint(gl_FragCoord.x * 2); }", pNext={
            "VkPipelineFragmentShadingRateStateCreateInfoKHR": {"combinerOps": ["KEEP", "REPLACE"]}})
        drawn = into("color", commands=[bind(pipeline), draw()])
        drawn["rendering"]["pNext"] = {"VkRenderingFragmentShadingRateAttachmentInfoKHR": {
            "imageView": "rates", "shadingRateAttachmentTexelSize": [8, 8]}}
        return drawn

    def test_a_rate_is_the_first_component(self):
        for name, kind, others in (("R16_UINT", "uint16", []), ("R8G8B8_UINT", "uint8", [10, 10]),
                                   ("R32G32B32A32_UINT", "uint32", [5, 5, 5]), ("R64_UINT", "uint32", [0]),
                                   ("R64G64B64_UINT", "uint32", [0] + [9] * 4),
                                   ("R64G64B64A64_UINT", "uint32", [0] + [9] * 6)):
            rates = {"format": name, "extent": [2, 2], "data": {kind: [[code, *others] for code in self.CODES]}}
            self.write([self.at_rates()], images={"rates": rates})
            self.assertEqual(self.texels(), self.EXPECTED, name)
        self.assert_captured(self.EXPECTED)
        self.assertIn("4x4", self.run_command("explain", self.folder / "capture.vrs", "--pixel", "2,10"))
        self.run_command("extract", self.folder / "capture.vrs", "-o", self.folder / "parts")

    def test_three_components_are_drawn_to(self):
        fragment = ("layout(location = 0) out uvec3 color; void main() { ivec2 at = ivec2(gl_FragCoord.xy);"
                    f"color = uvec3(uint[]{tuple(self.CODES)}[at.y * 2 + at.x], 9, 9); }}")
        pipeline = {"pStages": [self.stage("vert", COVER), self.stage("frag", fragment)]}
        for name in "R8G8B8_UINT", "R16G16B16_UINT", "R32G32B32_UINT":
            self.write([into("rates", commands=[bind(pipeline), draw()]), self.at_rates()],
                       images={"rates": {"format": name, "extent": [2, 2]}})
            self.assertEqual(self.texels(), self.EXPECTED, name)
        self.assert_captured(self.EXPECTED)


class DecorationGroups(WithScenes):
    def grouped(self, kind, source):
        """A stage whose BuiltIn decorations each come through a group."""
        decorate, member_decorate, group, group_decorate, group_member_decorate, built_in = 71, 72, 73, 74, 75, 11
        name = self.stage(kind, "#extension GL_EXT_fragment_shading_rate : require\n" + source)["module"]
        module = self.folder / f"{name}.spv"
        # Without names: the validation layer never ends on a module with both groups and OpMemberName.
        subprocess.run(["glslangValidator", "--target-env", "vulkan1.3", "--quiet", "-g0", "-o", module, self.folder / name],
                       check=True)
        words = struct.unpack(f"{module.stat().st_size // 4}I", module.read_bytes())
        result, at = list(words[:5]), 5
        while at < len(words):
            op, instruction = words[at] & 0xffff, words[at:at + (words[at] >> 16)]
            at += len(instruction)
            if (op, len(instruction), instruction[-2:-1]) not in ((decorate, 4, (built_in,)),
                                                                  (member_decorate, 5, (built_in,))):
                result += instruction
                continue
            new, target = result[3], instruction[1:-2]
            result[3] += 1
            result += [4 << 16 | decorate, new, *instruction[-2:], 2 << 16 | group, new,
                       2 + len(target) << 16 | (group_decorate if op == decorate else group_member_decorate), new, *target]
        module.write_bytes(struct.pack(f"{len(result)}I", *result))
        return {"module": module.name, "stage": {"vert": "VERTEX", "mesh": "MESH", "frag": "FRAGMENT"}[kind]}

    def test_a_rate_that_is_decorated_so_is_measured(self):
        fragment = self.grouped("frag", COLOR + "void main() { color = gl_ShadingRateEXT + 16 * int(gl_FragCoord.x); }")
        mesh = """#extension GL_EXT_mesh_shader : require
            layout(triangles, max_vertices = 3, max_primitives = 1) out;
            void main() {
                SetMeshOutputsEXT(3, 1);
                for (int n = 0; n < 3; n++)
                    gl_MeshVerticesEXT[n].gl_Position = vec4(4 * (n & 1) - 1, 2 * (n & 2) - 1, 0, 1);
                gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
                gl_MeshPrimitivesEXT[0].gl_PrimitiveShadingRateEXT = 5;
            }"""
        for first, drawing in ((self.grouped("vert", COVER[:-1] + "gl_PrimitiveShadingRateEXT = 5; }"), draw()),
                               (self.grouped("mesh", mesh), command("DrawMeshTasksEXT", groupCountX=1, groupCountY=1,
                                                                    groupCountZ=1))):
            pipeline = {"pStages": [first, fragment], "pNext": {
                "VkPipelineFragmentShadingRateStateCreateInfoKHR": {"combinerOps": ["REPLACE", "KEEP"]}}}
            self.write([into("color", commands=[bind(pipeline), drawing])])
            verdict, = self.assert_captured([5 + 16 * (x | 1) for x in range(SIZE)] * SIZE)["passes"]
            self.assertEqual((verdict["measuredPixels"], verdict["wrongRatePixels"]), (SIZE * SIZE, 0))

    def test_a_forced_rate_finds_it_too(self):
        stages = [self.grouped("vert", COVER[:-1] + "gl_PrimitiveShadingRateEXT = 5; }"),
                  self.grouped("frag", COLOR + "void main() { color = gl_ShadingRateEXT + 7; }")]
        self.write([into("color", commands=[bind({"pStages": stages}), draw()])])
        self.assertEqual(self.on_lavapipe(), [7] * SIZE * SIZE)


class SignedZeros(WithScenes):
    def test_they_are_kept_on_request(self):
        source = """#extension GL_EXT_spirv_intrinsics : require
            layout(binding = 0) buffer B { float zero, minus_zero, results[]; };
            spirv_execution_mode(capabilities = [4466], 4461, 32); // SignedZeroInfNanPreserve
            void main() {
                results[0] = min(zero, minus_zero); results[1] = min(minus_zero, zero);
                results[2] = max(zero, minus_zero); results[3] = max(minus_zero, zero);
                results[4] = minus_zero + 0.0; results[5] = max(minus_zero, -1.0);
            }"""
        compute = {"stage": self.stage("comp", source), "layout": {"pSetLayouts": ["words"]}}
        minus = 1 << 31
        self.write([{"commands": [bind(compute), bind_words("zeros"), command("Dispatch")]}, self.words_pass("zeros")],
                   buffers={"zeros": {"data": {"uint32": [0, minus] + [1] * 6}}})
        self.assertEqual(self.texels()[2:8], [minus, minus, 0, 0, 0, minus])


class DeviceIndex(WithScenes):
    def test_a_flag_makes_it_the_view_index(self):
        pipeline = self.pipeline("void main() { color = 5 + gl_ViewIndex; }")
        shader = self.folder / pipeline["pStages"][1]["module"]
        shader.write_text(shader.read_text().replace("\n", "\n#extension GL_EXT_multiview : require\n", 1))
        for flags, expected in (0, 6), ("VIEW_INDEX_FROM_DEVICE_INDEX", 5):
            second_view = into("color", commands=[bind(pipeline | {"flags": flags}), draw()])
            second_view["rendering"]["viewMask"] = 2
            self.write([second_view], images={"color": {"format": "R32_UINT", "extent": [SIZE, SIZE], "arrayLayers": 2}})
            raw = self.folder / "out.raw"
            self.run_command("render", self.folder, "-o", raw, "--quiet")
            self.assertEqual(raw.read_bytes()[4 * SIZE * SIZE:], struct.pack("I", expected) * SIZE * SIZE)


class Doubles(WithScenes):
    def test_results_have_the_bits_of_ieee_754(self):
        a, b = 1 / 3, -1e10 / 7
        cases = {
            "a + b": a + b, "a * b": a * b, "b / a": b / a, "sqrt(a)": math.sqrt(a), "abs(b)": -b,
            "floor(b)": math.floor(b), "fract(b)": b - math.floor(b), "min(a, b)": b, "ldexp(a, 700)": a * 2.0**700,
            "fma(a, 3.0lf, -1.0lf)": Fraction(a) * 3 - 1, "double(int(b))": int(b), "a < b ? a : -a": -a,
            "double(float(a))": struct.unpack("f", struct.pack("f", a))[0], "dot(dvec2(a, 0), dvec2(4, b))": 4 * a,
            "(dmat2(a, 0, 0, b) * dvec2(1, 2)).y": 2 * b, "double(0xfffffffbu + uint(a))": 2**32 - 5,
        }
        body = "".join(f"{{ precise double x = {text}; results[{n}] = x; }}" for n, text in enumerate(cases))
        compute = {"stage": self.stage("comp", "layout(binding = 0) buffer B { double a, b, results[]; };"
                                               f"void main() {{ {body} }}"), "layout": {"pSetLayouts": ["words"]}}

        def words(values):
            return [*struct.unpack(f"{2 * len(values)}I", struct.pack(f"{len(values)}d", *values))]

        self.write([{"commands": [bind(compute), bind_words("numbers"), command("Dispatch")]}, self.words_pass("numbers")],
                   buffers={"numbers": {"size": 4 * SIZE * SIZE, "data": {"uint32": words([a, b])}}})
        expected = words([a, b, *map(float, cases.values())])
        self.assertEqual(self.texels()[:len(expected)], expected)

    def shade_doubles(self, body):
        pipeline = {"pStages": [self.stage("vert", COVER), self.stage(
            "frag", "layout(binding = 0) readonly buffer B { double third, tiny, huge; };"
                    "layout(location = 0) out float color; void main() { double x = gl_FragCoord.x, y = int(gl_FragCoord.y);"
                    f"{body} }}")], "layout": {"pSetLayouts": ["words"]}}
        numbers = struct.unpack("6I", struct.pack("3d", 1 / 3, 1e-30, 1e30))
        self.write([into("color", commands=[bind(pipeline), bind_words("numbers"), draw()])],
                   images={"color": {"format": "R32_SFLOAT", "extent": [SIZE, SIZE]}},
                   buffers={"numbers": {"data": {"uint32": numbers}}})

    def judge_values(self, value, status=0):
        raw = self.folder / "device.raw"
        raw.write_bytes(struct.pack(f"{SIZE * SIZE}f", *(value(x + 0.5, y) for y in range(SIZE) for x in range(SIZE))))
        report = self.run_command("diff", self.folder, "--against", raw, "--json", status=status)
        return json.loads(report)["passes"][0]["targets"][0]

    def test_bounds_are_those_of_floats(self):
        """Doubles keep the x that floats lose in adding 2^26, where their step is 8."""
        self.shade_doubles("double d = (x * 0.25 + 67108864.0lf) - 67108864.0lf;"
                           "if (y > 7) d = -sqrt(abs(x * third - 9)) / (y + 1); color = float(d);")

        def lower(x, y):
            return -math.sqrt(9 - x / 3) / (y + 1)

        target = self.judge_values(lambda x, y: lower(x, y) if y > 7 else 0)
        self.assertEqual((target["freedoms"]["precision"] >= SIZE * 8, target["undefined"]), (True, 0))
        self.assertEqual(self.judge_values(lambda x, y: lower(x, y) * 1.001 if y > 7 else 64, 1)["wrong"], SIZE * SIZE)

    def test_what_has_no_bounds_fails_no_device(self):
        self.shade_doubles("double sum = 0; for (int n = 0; n < y; n++) sum += third;"
                           "color = y < 4 ? float(x) : y < 8 ? float(sum) : float(unpackDouble2x32(x * third).x);")
        target = self.judge_values(lambda x, y: x if y < 4 else -100 * x * y)
        self.assertEqual((target["matching"], target["allowed"]), (4 * SIZE, 12 * SIZE))

    def test_bounds_hold_what_underflows_as_a_float(self):
        self.shade_doubles("color = float((((x * tiny) * tiny) * huge) * huge);")
        self.assertEqual(self.judge_values(lambda x, y: 0)["wrong"], 0)
        self.assertEqual(self.judge_values(lambda x, y: x * 1.0001)["wrong"], 0)

    def test_an_attribute_of_three_takes_two_locations(self):
        values = [1 / 3, -2.5, 1e300, math.pi]
        pipeline = self.pipeline(
            "layout(location = 0) flat in dvec4 v;"
            "void main() { int n = int(gl_FragCoord.x) % 8; color = unpackDouble2x32(v[n / 2])[n % 2]; }",
            "layout(location = 0) in dvec3 a; layout(location = 2) in double b; layout(location = 0) out dvec4 v;" +
            COVER[:-1] + "v = dvec4(a, b); }",
            pVertexInputState={"pVertexBindingDescriptions": [[0, 32]],
                               "pVertexAttributeDescriptions": [[0, 0, "R64G64B64_SFLOAT"], [2, 0, "R64_SFLOAT", 24]]})
        words = [*struct.unpack("8I", struct.pack("4d", *values))]
        self.write([into("color", commands=[bind(pipeline), command("BindVertexBuffers", pBuffers=["v"]), draw()])],
                   buffers={"v": {"data": {"uint32": words * 3}}})
        self.assertEqual(self.texels(), words * 2 * SIZE)
        self.assert_captured(words * 2 * SIZE)

    def test_a_flat_input_keeps_every_bit(self):
        pipeline = self.pipeline("layout(location = 0) flat in dvec3 v; layout(location = 2) flat in uint after;"
                                 "void main() { color = uint((v.z - 1) * 4503599627370496.0lf) + after; }",
                                 "layout(location = 0) out dvec3 v; layout(location = 2) out uint after;" + COVER[:-1] +
                                 "v = dvec3(1, 2, 1 + ldexp(double(gl_InstanceIndex), -52)); after = 100; }")
        self.write([into("color", commands=[bind(pipeline), draw(firstInstance=7)])])
        self.assertEqual(self.texels(), [107] * SIZE * SIZE)
        self.assertEqual(self.on_lavapipe(), [107] * SIZE * SIZE)
        self.assert_captured([107] * SIZE * SIZE)


if __name__ == "__main__":
    unittest.main()
