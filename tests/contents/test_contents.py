"""`info` and `extract`: test_contents.py VRSREF"""

import json
import struct
import subprocess
import sys
import tempfile
import unittest
import zipfile
from collections import Counter
from pathlib import Path

from readers import read_exr, read_png

VRSREF = sys.argv.pop(1)
CAPTURE = Path(__file__).parent.parent / "godot/mobile.vrs"
MAIN = 2
HOSTILE = "../\x1b[2J<a>"


def run(*arguments):
    return subprocess.run([VRSREF, *map(str, arguments)], capture_output=True, text=True)


class WithFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.out = self.folder / "out"

    def extract(self, *arguments):
        done = run("extract", *arguments, "-o", self.out)
        self.assertEqual(done.returncode, 0, done.stderr)


class Scenes(WithFolder):
    def scene(self, **images):
        path = self.folder / "scene.json"
        path.write_text(json.dumps({"version": 1, "images": images, "passes": [{"name": HOSTILE}]}))
        return path

    def image(self, kind, values, **members):
        self.extract(self.scene(x={"data": {kind: values}, **members}))
        return sorted((self.out / "shared").iterdir())

    def test_half_floats_keep_their_range(self):
        rows = [[[x + y / 32, -65504, 2 ** -24, 0.5] for x in range(70)] for y in range(20)]
        halves = list(b"".join(struct.pack("<4e", *texel) for row in rows for texel in row))
        [path] = self.image("uint8", halves, format="R16G16B16A16_SFLOAT", extent=[70, 20])
        planes = read_exr(path)
        for c, name in enumerate("RGBA"):
            self.assertEqual(planes[name], [[struct.unpack("e", struct.pack("e", texel[c]))[0] for texel in row] for row in rows])

    def test_unsigned_integers_keep_every_bit(self):
        [path] = self.image("uint32", [0xffffffff, 0x01000001], format="R32_UINT", extent=[2, 1])
        self.assertEqual(read_exr(path), {"Y": [[0xffffffff, 0x01000001]]})

    def test_each_sample_is_a_file_with_the_layers_below_each_other(self):
        paths = self.image("int16", [-1, -2, -3, -4], format="R16_SINT", extent=[1, 1], arrayLayers=2, samples=2)
        self.assertEqual([(path.name, read_exr(path)["Y"]) for path in paths],
                         [("input-x-sample-0.exr", [[-1], [-3]]), ("input-x-sample-1.exr", [[-2], [-4]])])

    def test_srgb_stays_encoded_and_one_texel_fills_the_image(self):
        [path] = self.image("uint8", [1, 100, 200, 7], format="B8G8R8A8_SRGB", extent=[2, 3])
        self.assertEqual(read_png(path), [[(200, 100, 1, 7)] * 2] * 3)

    def test_blocks_are_decoded(self):
        red_above_blue = [0xf800, 0x001f, 0x5500, 0x5555]
        [path] = self.image("uint16", red_above_blue + [0x07e0, 0, 0, 0], format="BC1_RGB_UNORM_BLOCK", extent=[5, 2])
        red, green, blue = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)
        self.assertEqual(read_png(path), [[red] * 4 + [green], [blue] * 4 + [green]])

    def test_names_reach_neither_a_path_nor_the_terminal(self):
        image = {"format": "R8_UNORM", "extent": [1, 1]}
        scene = self.scene(**{HOSTILE: image | {"data": {"uint8": 1}}, HOSTILE + "!": image | {"data": {"uint8": 2}}})
        self.extract(scene)
        self.assertEqual({str(path.relative_to(self.out)) for path in self.out.rglob("*")},
                         {"pass-000-2J-a", "shared", "shared/input-2J-a.png", "shared/input-2J-a~2.png"})
        self.assertNotIn("\x1b", run("info", scene).stdout)
        self.assertEqual(json.loads(run("info", scene, "--json").stdout)["steps"][0]["name"], HOSTILE)

    def test_a_folder_with_files_is_left_alone(self):
        scene = self.scene()
        done = run("extract", scene, "-o", self.folder)
        self.assertEqual((done.returncode, list(self.folder.iterdir())), (2, [scene]))
        self.assertIn("is not empty", done.stderr)

    def test_a_choice_of_nothing_is_an_error(self):
        for option, cause in (("--pass", "no pass 1"), ("--frame", "no frame 1"), ("--step", "--whole-frames")):
            done = run("info", self.scene(), option, 1)
            self.assertEqual(done.returncode, 2)
            self.assertIn(cause, done.stderr)


class Capture(WithFolder):
    def setUp(self):
        super().setUp()
        self.archive = zipfile.ZipFile(CAPTURE)
        self.addCleanup(self.archive.close)
        self.passes = [json.loads(self.archive.read(name)) for name in sorted(self.archive.namelist())
                       if name.startswith("passes/") and name.endswith(".json")]
        self.rates = next(self.archive.read(image["contents"][0]["file"]) for image in self.passes[MAIN]["images"].values()
                          if "FRAGMENT_SHADING_RATE_ATTACHMENT" in image["usage"] and "contents" in image)

    def test_info_agrees_with_the_zip(self):
        info = json.loads(run("info", CAPTURE, "--json").stdout)
        self.assertEqual([len(step["draws"]) for step in info["steps"]],
                         [sum(command["cmd"].startswith("vkCmdDraw") for command in each["commands"])
                          for each in self.passes])
        files = [file for file in self.archive.infolist() if file.filename.startswith("data/")]
        self.assertEqual(sum(info["storedBytes"].values()), sum(file.compress_size for file in files))
        self.assertEqual({shader["file"] for shader in info["shaders"]},
                         {file.filename for file in files if file.filename.endswith(".spv")})
        main = info["steps"][MAIN]
        self.assertEqual(main["texelsByRate"],
                         Counter(f"{1 << (code >> 2)}x{1 << (code & 3)}" for code in self.rates))
        self.assertEqual(set(main["measuredPixelsByRate"]), set(main["texelsByRate"]))
        self.assertIn("draw 1", run("info", CAPTURE, "--pass", MAIN).stdout)

    def test_extract_gives_the_shaders_and_a_colour_for_each_rate(self):
        self.extract(CAPTURE, "--pass", MAIN)
        [folder] = self.out.iterdir()
        self.assertEqual({path.read_bytes() for path in folder.glob("*.spv")},
                         {self.archive.read(shader["file"]) for shader in self.passes[MAIN]["shaders"].values()})
        picture, columns = read_png(folder / "rates-asked.png"), 10
        pairs = {(code, picture[i // columns * 8][i % columns * 8]) for i, code in enumerate(self.rates)}
        self.assertEqual([len(pairs), len({color for _, color in pairs})], [len(set(self.rates))] * 2)


unittest.main()
