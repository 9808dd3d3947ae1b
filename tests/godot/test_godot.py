"""A real engine on a real GPU gets a true verdict: test_godot.py VRSREF"""

import json
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

VRSREF = sys.argv.pop(1)
TEXEL, COLUMNS = 16, 10  # of the rate image


def run(*arguments):
    done = subprocess.run([VRSREF, *map(str, arguments), "--json"], capture_output=True, text=True)
    return done.returncode, json.loads(done.stdout)


def swap_axes(code):
    return (code & 3) << 2 | code >> 2


class Renderer:
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.capture = Path(__file__).with_name(self.file)
        with zipfile.ZipFile(self.capture) as archive:
            archive.extractall(self.folder)
        self.pass_file = self.folder / f"passes/{self.main_pass:08}.json"
        self.document = json.loads(self.pass_file.read_text())

    def edit_rates(self, edit):
        [image] = [image for image in self.document["images"].values()
                   if "FRAGMENT_SHADING_RATE_ATTACHMENT" in image["usage"] and image.get("contents")]
        rates = self.folder / image["contents"][0]["file"]
        rates.write_bytes(bytes(edit(list(rates.read_bytes()))))

    def forget_measurement(self):
        del self.document["measured"]
        self.pass_file.write_text(json.dumps(self.document))

    def judge(self, status):
        found, report = run("diff", self.folder, "--pass", self.main_pass)
        self.assertEqual(found, status, report)
        return report["passes"][0]

    def test_every_pass_passes(self):
        status, report = run("diff", self.capture)
        self.assertEqual((status, report["passed"]), (0, self.passes), report)
        main = report["passes"][self.main_pass]
        self.assertGreater(main["coarsePixels"], 5000)
        self.assertGreaterEqual(main["measuredPixels"], main["coarsePixels"])

    def test_the_picture_alone_passes(self):
        self.forget_measurement()
        self.assertEqual(self.judge(0)["measuredPixels"], 0)

    def test_swapped_axes_fail_with_and_without_the_measurement(self):
        self.edit_rates(lambda codes: map(swap_axes, codes))
        self.assertEqual(self.judge(1)["regions"][0]["cause"], "axes-swapped")
        self.forget_measurement()
        self.assertEqual(self.judge(1)["regions"][0]["cause"], "axes-swapped")

    def test_one_wrong_texel_fails(self):
        x, y = 4, 4

        def change(codes):
            codes[y * COLUMNS + x] = 0 if codes[y * COLUMNS + x] else 5
            return codes

        self.edit_rates(change)
        [region] = self.judge(1)["regions"]
        self.assertEqual((region["cause"], region["x"], region["y"], region["pixels"]),
                         ("wrong-texel", x * TEXEL, y * TEXEL, TEXEL * TEXEL))

    def test_explain_finds_the_fragments_that_the_gpu_drew(self):
        for pixel in "20,90", "77,70", "141,83":
            _, report = run("explain", self.capture, "--pass", self.main_pass, "--pixel", pixel)
            written = {(fragment["draw"], fragment["rate"]) for fragment in report["fragments"]
                       if any(sample["fate"] == "written" for sample in fragment["samples"])}
            measured = {(fragment["draw"], fragment["reported"]) for fragment in report["measured"]}
            self.assertTrue(measured and measured <= written, (pixel, measured, written))


class ForwardPlus(Renderer, unittest.TestCase):
    file, passes, main_pass = "forward-plus.vrs", 9, 4


class Mobile(Renderer, unittest.TestCase):
    file, passes, main_pass = "mobile.vrs", 4, 2


unittest.main()
