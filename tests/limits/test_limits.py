"""The limits of docs/scenes.md, at their values and just past them, under a cap on memory and time.

test_limits.py BUILD_DIR C_FLAGS. Those that take seconds to reach are tried only if VRSREF_TEST_EVERYTHING is set.
"""

import json
import os
import resource
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

BUILD, C_FLAGS = Path(sys.argv.pop(1)).resolve(), sys.argv.pop(1)
IS_SANITIZED = "-fsanitize" in C_FLAGS  # which reserves terabytes of addresses
EVERYTHING = bool(os.environ.get("VRSREF_TEST_EVERYTHING"))
LAVAPIPE = ":".join(map(str, Path("/usr/share/vulkan/icd.d").glob("lvp_icd*.json")))
MIB, GIB = 1 << 20, 1 << 30
VERTICES, GROUPS = 1 << 30, 1 << 26
RGBA = "R8G8B8A8_UNORM"

MESH = "#extension GL_EXT_mesh_shader : require\n"
SHADERS = {
    "a.vert": "void main() { gl_Position = vec4(0); }",
    "a.comp": "layout(binding = 0) buffer B { uint x; }; void main() { x = 65536; }",
    "a.task": MESH + "void main() { EmitMeshTasksEXT(2, 2, 2); }",
    "a.mesh": MESH + "layout(triangles, max_vertices = 3, max_primitives = 1) out; void main() { SetMeshOutputsEXT(0, 0); }",
    "a.tesc": "layout(vertices = 1) out; void main() { gl_TessLevelOuter = float[](8, 8, 0, 0); }",
    "a.tese": "layout(isolines) in; void main() { gl_Position = vec4(0); }",
}


def command(name, **arguments):
    return {"cmd": "vkCmd" + name, **arguments}


def bind(*files, **state):
    return command("BindPipeline", pipeline={"pStages": [{"module": file} for file in files], **state})


def words(*values):
    return {"data": {"uint32": values}}


def scene(*commands, color=(), rendering=(), before=(), **objects):
    return {"version": 1, "images": {"color": {"format": RGBA, "extent": [1, 1], **dict(color)}}, **objects,
            "passes": [*before, {"rendering": {"pColorAttachments": [{"imageView": "color"}], **dict(rendering)},
                                 "commands": commands}]}


def computing(*commands, **objects):
    layout = {"pBindings": [{"descriptorType": "STORAGE_BUFFER"}]}
    write = {"descriptorType": "STORAGE_BUFFER", "pBufferInfo": [{"buffer": "stored"}]}
    start = [command("BindPipeline", pipeline={"stage": {"module": "a.comp"}, "layout": {"pSetLayouts": ["set"]}}),
             command("BindDescriptorSets", pDescriptorSets=[{"layout": "set", "writes": [write]}])]
    return scene(before=[{"commands": start + list(commands)}], descriptorSetLayouts={"set": layout},
                 buffers={"stored": words(1, 1, 1)}, **objects)


def with_set(bindings):
    return scene(command("BindDescriptorSets", layout={"pSetLayouts": ["set"]}, pDescriptorSets=[{"layout": "set"}]),
                 descriptorSetLayouts={"set": {"pBindings": bindings}})


def with_layout(**layout):
    return scene(command("PushConstants", layout={"pPushConstantRanges": [{"size": 4}], **layout}, pValues={"uint32": 0}))


def with_render_pass(attachments=1, subpasses=1):
    described = {"pAttachments": [{"format": RGBA}] * attachments, "pSubpasses": [{"pColorAttachments": [{}]}] * subpasses}
    begin = {"renderPass": "it", "framebuffer": {"renderPass": "it", "pAttachments": ["color"] * attachments}}
    return scene(renderPasses={"it": described}) | {
        "passes": [{"renderPassBegin": begin, "commands": [command("NextSubpass")] * (subpasses - 1)}]}


def with_png(width):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, 1, 8, 0, 0, 0, 0)) +
                              chunk(b"IDAT", zlib.compress(bytes(1 + width))) + chunk(b"IEND", b""))
    return scene(color={"file": "a.png", "extent": [16384, 1]})


def sparse(name, size):
    with open(name, "wb") as file:
        file.truncate(size)
    return name


def with_includes(count):
    Path("empty.glsl").write_text("\n")
    Path("b.vert").write_text("#version 450\n#extension GL_GOOGLE_include_directive : require\n" +
                              '#include "empty.glsl"\n' * count + SHADERS["a.vert"])
    return scene(bind("b.vert"))


def with_description(text):
    return '{"description": ' + text + "," + json.dumps(scene())[1:]


def count_containers(text):
    return text.count("[") + text.count("{")


def spending(vertices):
    """Too few for a triangle, so this counts without taking time."""
    return [bind("a.vert"), command("Draw", vertexCount=1, instanceCount=vertices)]


CLEAR, RECT = {"aspectMask": "COLOR"}, {"rect": [[0, 0], [1, 1]]}
SAMPLER = {"descriptorType": "SAMPLER"}

# The limit, what the refusal names, and a scene with a given count.
SIZES = [
    (16384, "images.color", lambda n: scene(color={"extent": [n, 1]})),
    (16384, "a.png", with_png),
    (2048, "images.color.arrayLayers", lambda n: scene(color={"arrayLayers": n})),
    (2048, "images.deep", lambda n: scene() | {"images": scene()["images"] | {
        "deep": {"format": RGBA, "imageType": "3D", "extent": [1, 1, n]}}}),
    (64, "renderPasses.it", lambda n: with_render_pass(attachments=n)),
    (64, "renderPasses.it", lambda n: with_render_pass(subpasses=n)),
    (8, "rendering", lambda n: scene(rendering={"pColorAttachments": [{"imageView": "color"}] * n})),
    (16, "commands[0]", lambda n: scene(command("SetViewport", pViewports=[[0, 0, 1, 1]] * n))),
    (32, "commands[0]", lambda n: scene(command("BindVertexBuffers", pBuffers=["b"] * n), buffers={"b": words(0)})),
    (4, "commands[0]", lambda n: scene(command("BindTransformFeedbackBuffersEXT", pBuffers=["b"] * n),
                                       buffers={"b": words(0)})),
    (32, "commands[0]", lambda n: scene(command("SetPatchControlPointsEXT", patchControlPoints=n))),
    (256, "pPushConstantRanges[0]", lambda n: with_layout(pPushConstantRanges=[{"size": (n + 3) & ~3}])),
    (8, "layout", lambda n: with_layout(pSetLayouts=[{}] * n)),
    (1024, "descriptorSetLayouts.set", lambda n: with_set([SAMPLER | {"binding": i} for i in range(n)])),
    (65535, "pBindings[0]", lambda n: with_set([SAMPLER | {"binding": n}])),
    (4194304, "descriptorSetLayouts.set", lambda n: with_set([SAMPLER | {"descriptorCount": n}])),
]
SLOW_SIZES = [
    (256, "b.vert", with_includes),
    (64 * MIB, "scene.json", lambda n: json.dumps(scene()).ljust(n)),
    (4194304, "scene.json", lambda n: with_description(json.dumps([{}] * (n - count_containers(with_description("[]")))))),
    (1048576, "commands", lambda n: scene(*[command("SetLineWidth")] * n)),
    (65536, "passes", lambda n: scene(before=[{}] * (n - 1))),
]

# Scenes with a given number of vertices, some of which are counted only when the pass is about to play.
BUFFERED_VERTICES = [
    lambda n: scene(bind("a.vert"), command("DrawIndirect", buffer=words(1, n - 64, 0, 0), drawCount=1)),
    lambda n: scene(*spending(n - 2 * 65), command("DrawIndirectCount", buffer=words(*[1, 1, 0, 0] * 3), stride=16,
                                                   countBuffer=words(2), maxDrawCount=3)),
    lambda n: scene(*spending(n - 10), command("DrawIndirectByteCountEXT", counterBuffer=words(48), counterOffset=8,
                                               vertexStride=4)),
    lambda n: scene(*spending(n - 64 - 6 * 256), bind("a.mesh"),
                    command("DrawMeshTasksIndirectEXT", buffer=words(1, 2, 3), drawCount=1)),
]
COMPUTED_VERTICES = [
    lambda n: scene(*spending(n - 9 * 256), bind("a.task", "a.mesh"), command("DrawMeshTasksEXT")),
    lambda n: scene(*spending(n - 1 - 8 * 8), bind("a.vert", "a.tesc", "a.tese", pTessellationState={"patchControlPoints": 1}),
                    command("Draw", vertexCount=1)),
]


class Limits(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        for name, text in SHADERS.items():
            Path(name).write_text("#version 460\n" + text)

    def render(self, described, *options, memory=2 * GIB):
        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
            if not IS_SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
        Path("scene.json").write_text(described if isinstance(described, str) else json.dumps(described))
        environment = os.environ | {"OMP_NUM_THREADS": "2", "LP_NUM_THREADS": "1", "VK_ICD_FILENAMES": LAVAPIPE}
        if options:
            environment["ASAN_OPTIONS"] = "detect_leaks=0"  # lavapipe leaks
        return subprocess.run([BUILD / "vrsref", "render", "scene.json", "--quiet", *options], env=environment,
                              preexec_fn=cap, capture_output=True, text=True)

    def assert_plays(self, described):
        run = self.render(described)
        self.assertEqual(run.returncode, 0, run.stderr)

    def assert_refused(self, described, place, limit, *options, **cap):
        run = self.render(described, *options, **cap)
        self.assertEqual(run.returncode, 2, run.stderr)
        self.assertIn(place, run.stderr)
        self.assertRegex(run.stderr, rf"(?<![\d:]){limit}(?!\d)")

    def assert_limit(self, limit, place, make):
        with self.subTest(limit=limit, place=place):
            self.assert_plays(make(limit))
            self.assert_refused(make(limit + 1), place, limit)

    def test_sizes(self):
        for row in SIZES + SLOW_SIZES * EVERYTHING:
            self.assert_limit(*row)

    def test_what_is_far_too_large_is_refused_before_it_takes_memory(self):
        large = {"format": "R32G32B32A32_SFLOAT", "extent": [16384, 16384]}
        for described, place, limit in [
            (with_description("[" + "{}," * 4194304 + "0]"), "scene.json", 4194304),
            (with_description("[" * 2049 + "]" * 2049), "scene.json:1", "depth"),
            (scene(bind(sparse("large.vert", 16 * MIB + 1))), "large.vert", 16 * MIB),
            (scene(color={"file": sparse("large.png", 256 * MIB + 1)}), "large.png", 256 * MIB),
            (scene(command("ClearAttachments", pAttachments=[CLEAR] * 4097, pRects=[RECT] * 4096)), "commands[0]", 2**24),
            (scene(color={"samples": 32}), "images.color", 16),
            (scene(color=large | {"arrayLayers": 2}), "images.color", 4 * GIB),
            (scene(buffers={"b": {"size": 4 * GIB + 1}}), "buffers.b", 4 * GIB),
            (scene(command("BindVertexBuffers", pBuffers=["b"]), buffers={"b": {"size": 2 * GIB}}), "buffers.b", 2 * GIB - 1),
            (with_layout(pSetLayouts=[{}] * 33), "layout", 32),
            (scene(*spending(VERTICES + 1)), "commands[1]", VERTICES),
            (scene(bind("a.mesh"), command("DrawMeshTasksEXT", groupCountX=4194305)), "commands[1]", 4194304),
            (computing(command("Dispatch", groupCountY=65536)), "commands[2]", 65535),
            (computing(command("Dispatch", groupCountX=8192, groupCountY=8193)), "commands[2]", GROUPS),
        ]:
            with self.subTest(place=place, limit=limit):
                self.assert_refused(described, place, limit, memory=256 * MIB)

    @unittest.skipIf(IS_SANITIZED, "needs the cap")
    def test_what_memory_cannot_hold_is_named(self):
        self.assert_refused(scene(color={"extent": [16384, 16384]}), "images.color", "out of memory", memory=GIB)

    def test_counts_in_buffers(self):
        for make in BUFFERED_VERTICES:
            self.assert_limit(VERTICES, f"commands[{len(make(VERTICES)['passes'][0]['commands']) - 1}]", make)
        self.assert_refused(computing(command("DispatchIndirect", buffer=words(8192, 8193, 1))), "commands[2]", GROUPS)
        self.assert_limit(65535, "commands[1]", lambda n: scene(
            bind("a.mesh"), command("DrawMeshTasksIndirectEXT", buffer=words(0, n, 1), drawCount=1)))

    def test_they_are_limited_on_another_device_too(self):
        self.assert_refused(BUFFERED_VERTICES[0](VERTICES + 1), "commands[1]", VERTICES, "--device", "gpu")

    def test_counts_that_the_pass_computes(self):
        for make in COMPUTED_VERTICES:
            self.assert_limit(VERTICES, "draw 2", make)
        self.assert_refused(computing(command("Dispatch"), command("DispatchIndirect", buffer="stored")), "passes[0]", 65535)

    def test_counts_that_are_overwritten_or_discarded_do_not_count(self):
        wild = {"b": words(65535, 65535, 65535)}
        dispatch = command("DispatchIndirect", buffer="b")
        discarding = command("BeginConditionalRenderingEXT", pConditionalRenderingBegin={"buffer": words(0)})
        for before in command("FillBuffer", dstBuffer="b", size=12, data=1), discarding:
            described = computing(before, dispatch)
            self.assert_plays(described | {"buffers": described["buffers"] | wild})

    def test_a_discarded_indirect_draw_counts_as_an_empty_one(self):
        self.assert_limit(VERTICES, "draw 3", lambda n: scene(
            *spending(n - 2 * 64), command("BeginConditionalRenderingEXT", pConditionalRenderingBegin={"buffer": words(0)}),
            command("DrawIndirect", buffer=words(*[3, 1, 0, 0] * 2), drawCount=2, stride=16)))


unittest.main()
