"""Files as people have them: no command replaces one, misreads one, or lets its names reach the terminal as codes."""
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zipfile
import zlib
from pathlib import Path

VRSREF = os.path.abspath(sys.argv.pop(1))


def png(width, height, depth, color_type, rows):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0)) +
            chunk(b"IDAT", zlib.compress(b"".join(b"\0" + row for row in rows))) + chunk(b"IEND", b""))


class Inputs(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        Path("a.vert").write_text("#version 450\nvoid main() {\n"
                                  "gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }")
        Path("a.frag").write_text("#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(1, 0, 0, .2); }")
        Path("rates.png").write_bytes(png(2, 1, 8, 0, [bytes([5, 10])]))
        self.write_scene()

    def write_scene(self, name="main", **color):
        rate_state = {"VkPipelineFragmentShadingRateStateCreateInfoKHR": {"combinerOps": ["KEEP", "REPLACE"]}}
        rate_image = {"VkRenderingFragmentShadingRateAttachmentInfoKHR":
                      {"imageView": "rates", "shadingRateAttachmentTexelSize": [16, 16]}}
        Path("scene.json").write_text(json.dumps({
            "version": 1,
            "images": {name: {"format": "R8G8B8A8_UNORM", "extent": [32, 16], **color},
                       "rates": {"format": "R8_UINT", "file": "rates.png"}},
            "pipelines": {name: {"pStages": [{"module": "a.vert"}, {"module": "a.frag"}], "pNext": rate_state}},
            "passes": [{"name": name,
                        "rendering": {"pColorAttachments": [{"imageView": name, "loadOp": "CLEAR"}], "pNext": rate_image},
                        "commands": [{"cmd": "vkCmdBindPipeline", "pipeline": name},
                                     {"cmd": "vkCmdDraw", "vertexCount": 3, "label": name}]}]}))

    def vrsref(self, *arguments, status=0, **options):
        run = subprocess.run([VRSREF, *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                             **{"input": "", **options})
        if status is not None:
            self.assertEqual(run.returncode, status, run.stdout)
        return run.stdout

    def capture(self, *options):
        self.vrsref("run", "--", VRSREF, "capture", *options, "-o", "c.vrs", "--", VRSREF, "render", "scene.json", "-q",
                    "--device", "gpu")

    def test_the_shader_cache_follows_edits(self):
        def texel():
            self.vrsref("render", "scene.json", "-o", "image.raw", env=os.environ | {"VRSREF_SHADER_CACHE": "cache"})
            return [*Path("image.raw").read_bytes()[:4]]

        self.assertEqual(texel(), [255, 0, 0, 51])
        red, = (entry for entry in Path("cache").iterdir() if b"a.frag" in entry.read_bytes())
        text = Path("a.frag").read_text()
        Path("a.frag").write_text(text.replace("1, 0, 0", "0, 1, 0"))
        self.assertEqual(texel(), [0, 255, 0, 51])
        green, = (entry for entry in Path("cache").iterdir() if b"0, 1, 0" in entry.read_bytes())
        shutil.copy(red, green)
        self.assertEqual(texel(), [255, 0, 0, 51], "the entry is what is drawn with")
        for kept in (100, 0):
            green.write_bytes(red.read_bytes()[:kept])
            self.assertEqual(texel(), [0, 255, 0, 51], "one that is cut short is made anew")
        Path("a.frag").write_text(text.replace("1, 0, 0", '\n#include "color"\n'))
        for color in ([0, 0, 1], [1, 1, 0]):
            Path("color").write_text(", ".join(map(str, color)) + "\n")
            self.assertEqual(texel(), [255 * channel for channel in color] + [51])

    def test_the_diff_tells_two_layers_of_an_image_apart(self):
        self.write_scene(arrayLayers=2)
        scene = json.loads(Path("scene.json").read_text())
        scene["passes"][0]["rendering"]["pColorAttachments"] = [
            {"imageView": {"image": "main", "subresourceRange": {"baseArrayLayer": layer, "layerCount": 1}}, "loadOp": "CLEAR"}
            for layer in (1, 0)]
        scene["passes"][0]["commands"] = []
        Path("scene.json").write_text(json.dumps(scene))
        self.capture()
        self.assertRegex(self.vrsref("diff", "c.vrs"), r"  (.+), layer 1: 512 matching.*\n  \1, layer 0: 512 matching")

    def test_no_output_replaces_an_input(self):
        os.symlink("rates.png", "link.png")
        shutil.copy("rates.png", "other.png")
        self.capture()
        before = {file: file.read_bytes() for file in Path().iterdir()}
        for command in ("render scene.json -o new.png --rate-map rates.png", "render scene.json -o link.png",
                        "diff scene.json --against rates.png --accept", "tune scene.json --propose ./rates.png",
                        "render c.vrs --rate-image other.png -o other.png", "shrink c.vrs --pixel 0,0 -o ./c.vrs",
                        "capture -o c.vrs -- cat c.vrs"):
            with self.subTest(command):
                self.assertIn("would replace", self.vrsref(*command.split(), status=2))
                self.assertEqual({file: file.read_bytes() for file in Path().iterdir()}, before)

    def test_a_capture_opens_under_any_name_and_from_any_zipper(self):
        self.capture("--whole-frames")
        shutil.copy("c.vrs", "c.vrs (1)")
        self.assertIn("1 passed", self.vrsref("diff", "c.vrs (1)"))
        self.assertIn("1 passed", self.vrsref("diff", "c.vrs", "--against", "c.vrs (1)"))
        for folder in ("", "My capture\\"):
            with zipfile.ZipFile("c.vrs") as old, zipfile.ZipFile("again.zip", "w") as new:
                for name in old.namelist():
                    new.writestr(folder + name.replace("/", "\\"), old.read(name))
            self.assertIn("1 passed", self.vrsref("diff", "again.zip"))

    def test_a_raw_golden_that_starts_like_a_zip_is_no_capture(self):
        Path("a.frag").write_text("#version 450\nlayout(location = 0) out vec4 c;\n"
                                  "void main() { c = vec4(80, 75, 3, 4) / 255; }")
        self.vrsref("render", "scene.json", "-o", "golden.raw")
        self.assertEqual(Path("golden.raw").read_bytes()[:4], b"PK\3\4")
        self.assertIn("1 passed", self.vrsref("diff", "scene.json", "--against", "golden.raw", "--exact"))

    def test_rates_are_read_from_16_bits_as_they_are_or_widened(self):
        for scale in (1, 256, 257):
            Path("rates.png").write_bytes(png(2, 1, 16, 0, [struct.pack(">HH", 5 * scale, 10 * scale)]))
            rates = json.loads(self.vrsref("render", "scene.json", "--json"))["rates"]
            self.assertEqual([(row["rate"], row["invocations"]) for row in rates], [("2x2", 64), ("4x4", 16)])

    def test_a_golden_that_lost_its_alpha_is_told_apart(self):
        self.vrsref("render", "scene.json", "-o", "new.png")
        Path("golden.png").write_bytes(png(32, 16, 8, 2, [b"\xff\0\0" * 32] * 16))
        self.assertIn("image editor", self.vrsref("diff", "new.png", "--against", "golden.png", status=1))
        self.assertIn("image editor", self.vrsref("diff", "scene.json", "--against", "golden.png", "--exact", status=1))
        Path("golden.png").write_bytes(png(32, 16, 8, 6, [b"\xff\0\0\x40" * 32] * 16))
        self.assertNotIn("image editor", self.vrsref("diff", "new.png", "--against", "golden.png", status=1))

    def test_an_image_that_is_too_large_is_named_with_the_limit(self):
        Path("rates.png").write_bytes(png(1024, 1024, 8, 0, [bytes(1024)] * 1024))
        self.write_scene("huge", format="R16G16B16A16_SFLOAT", extent=[16384, 16384])
        self.assertRegex(self.vrsref("render", "scene.json", status=2), "huge.*maxMemoryAllocationSize")

    def test_a_nan_from_python_gets_its_spelling(self):
        self.write_scene(data={"float32": float("nan")})
        self.assertIn('a scene writes "nan"', self.vrsref("render", "scene.json", status=2))

    def test_names_send_no_codes_to_the_terminal(self):
        self.write_scene("a\x1b[2J\x9b2Jz")
        self.capture("--whole-frames")
        for command in ("render @", "info @ --pass 0", "check @", "explain @ --pixel 0,0 --shader", "step @ --pixel 0,0",
                        "diff @ --against rates.png", "diff @", "tune @", "render @ --pass none", "render @ --image none",
                        "render @ --frame 0", "explain @ --frame 0 --pixel 0,0", "shrink @ --pixel 0,0 -o small.vrs"):
            for scene in ("scene.json", "c.vrs"):
                with self.subTest(command=command, scene=scene):
                    output = self.vrsref(*command.replace("@", scene).split(), status=None)
                    self.assertNotRegex(output, "[\x1b\x9b]")

    def test_nor_do_they_in_the_warnings_of_a_live_program(self):
        self.write_scene("a\x1b[2Jz")
        Path("a.frag").write_text("#version 450\nlayout(location = 0) out vec4 c;\nvoid main() { c = vec4(gl_SampleID); }")
        output = self.vrsref("run", "--", VRSREF, "render", "scene.json", "-q", "--device", "gpu",
                             env=os.environ | {"VRSREF_CHECK": "1"})
        self.assertIn('draw 1 "a\\x1b[2Jz": forced-1x1', output)
        self.assertIn("unknown\\x1b", self.vrsref("render", "scene.json", "--device", "gpu", status=2, env=os.environ | {
            "VK_DRIVER_FILES": str(Path(VRSREF).with_name("vrsref_icd.json")), "VRSREF_ISA": "unknown\x1b"}))

    def test_the_name_of_a_profile_stays_text(self):
        name = "\x1b[2Jzz" + "\xe9" * 124  # the device's name has no room for it, and ends within a character
        Path("p.json").write_text(json.dumps(json.loads(self.vrsref("profile", "reference", "--json")) | {"name": name}))
        self.assertNotIn("\x1b", self.vrsref("profile", "p.json"))
        for command in ("render scene.json", "explain scene.json --pixel 0,0"):
            arguments = *command.split(), "--profile", "p.json"
            self.assertNotIn("\x1b", self.vrsref(*arguments, errors="replace"))
            self.assertIn(name[:5], json.loads(self.vrsref(*arguments, "--json"))["device"])

    def test_threads_that_cannot_start_are_no_failed_comparison(self):
        Path("rates.png").write_bytes(png(8, 8, 8, 0, [bytes(8)] * 8))
        self.write_scene(extent=[128, 128])
        output = self.vrsref("render", "scene.json", status=2,
                             env=os.environ | {"OMP_NUM_THREADS": "2", "OMP_STACKSIZE": "1000000G"})
        self.assertIn("OMP_NUM_THREADS", output)


unittest.main()
