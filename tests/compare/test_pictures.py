"""`vrsref diff` on pictures and folders of frames: test_pictures.py VRSREF"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from pictures import BLACK, GRAY, RED, WHITE, save

VRSREF = str(Path(sys.argv[1]).resolve())


class Pictures(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        save("old.png")

    def diff(self, status, *arguments):
        run = subprocess.run([VRSREF, "diff", *arguments], capture_output=True, text=True)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        self.assertNotRegex(run.stderr, "Sanitizer|runtime error")  # which also exit with 1
        return run

    def pairs(self, status, *arguments):
        return json.loads(self.diff(status, *arguments, "--json").stdout)["pairs"]

    def pair(self, status, *options):
        return self.pairs(status, "new.png", "--against", "old.png", *options)[0]

    def causes(self, status, *options):
        pairs = self.pairs(status, "new", "--against", "old", *options)
        return {Path(pair["file"]).name: pair["cause"] for pair in pairs}

    def refuses(self, message, *arguments):
        self.assertIn(message, self.diff(2, *arguments).stderr)

    def test_pixels_count_and_not_the_file(self):
        save("new.png", level=0)
        self.assertEqual([self.pair(0)[key] for key in ("cause", "flip", "psnr")], ["equal", 0, None])
        save("new.png", ground=tuple(257 * value for value in GRAY), depth=16)
        self.pair(0)

    def test_the_least_change_fails(self):
        save("new.png", [(63, 39, 1, 1, (90, 90, 91, 255))])
        self.assertEqual(self.pair(1)["regions"], [{"x": 63, "y": 39, "width": 1, "height": 1, "pixels": 1}])
        self.assertEqual(self.pair(0, "--tolerance", "1")["cause"], "within-limits")
        save("new.png", ground=(257 * 90 + 1, 257 * 90, 257 * 90, 65535), depth=16)
        self.assertEqual(self.pair(1)["changedPixels"], 64 * 40)

    def test_regions_come_largest_first(self):
        save("new.png", [(1, 2, 3, 4, RED), (30, 20, 20, 10, RED), (51, 31, 2, 2, RED)])
        regions = [list(region.values()) for region in self.pair(1)["regions"]]
        self.assertEqual(regions, [[30, 20, 23, 13, 204], [1, 2, 3, 4, 12]])

    def test_a_limit_on_flip_does_not_excuse_alpha(self):
        save("new.png", [(8, 8, 8, 8, RED)])
        flip = self.pair(1)["flip"]
        self.pair(0, "--max-error", str(flip * 1.01))
        self.pair(1, "--max-error", str(flip * 0.99))
        save("new.png", [(8, 8, 8, 8, (90, 90, 90, 0))])
        self.assertEqual(self.pair(1, "--max-error", "1")["flip"], 0)

    def test_a_mask_hides_its_pixels_and_no_others(self):
        save("new.png", [(8, 8, 8, 8, RED)])
        save("mask.png", [(8, 8, 8, 8, WHITE)], ground=BLACK)
        self.assertEqual([self.pair(0, "--mask", "mask.png")[key] for key in ("flip", "comparedPixels")], [0, 64 * 39])
        save("mask.png", [(8, 8, 8, 7, RED)], ground=(255, 255, 255, 0))
        self.assertEqual(self.pair(1, "--mask", "mask.png")["changedPixels"], 8)
        self.refuses("hides every pixel", "new.png", "--against", "old.png", "--mask", "old.png")
        save("mask.png", size=(8, 8))
        self.refuses("the mask is 8x8", "new.png", "--against", "old.png", "--mask", "mask.png")

    def test_folders_and_accepting(self):
        for name in "new/same", "old/same", "old/changed", "old/resized", "old/gone", "new/added":
            save(name + ".png")
        save("new/changed.png", ground=RED)
        save("new/resized.png", size=(8, 8))
        save("old/mask.png", ground=BLACK)
        causes = {"same.png": "equal", "changed.png": "changed", "resized.png": "resized", "gone.png": "missing"}
        self.assertEqual(self.causes(1, "--mask", "old/mask.png"), causes | {"added.png": "no-golden"})
        os.remove("old/mask.png")
        accepted = list(self.causes(1, "--accept").values())
        self.assertEqual(accepted, ["accepted", "accepted", "missing", "accepted", "equal"])
        os.remove("old/gone.png")
        self.assertEqual(set(self.causes(0).values()), {"equal"})
        self.assertEqual(len(self.pairs(0, "new/same.png", "new/added.png", "--against", "old")), 2)

    def test_goldens_are_made_only_on_request(self):
        save("new/a.png")
        self.refuses("--accept makes it", "new", "--against", "old")
        self.refuses("none.png: cannot open", "new/a.png", "--against", "none.png")
        self.assertEqual(self.causes(0, "--accept"), {"a.png": "accepted"})
        self.assertEqual(Path("old/a.png").read_bytes(), Path("new/a.png").read_bytes())

    def test_no_input_is_replaced(self):
        save("new.png", ground=RED)
        Path("broken.png").write_bytes(Path("new.png").read_bytes()[:60])
        Path("scene.json").write_text("{}")
        os.symlink("old.png", "page.html")
        os.symlink("scene.json", "link.png")
        before = {path: path.read_bytes() for path in Path().iterdir()}
        self.refuses("not a valid PNG", "broken.png", "--against", "old.png", "--accept")
        self.refuses("would replace the input", "new.png", "--against", "old.png", "--report", "page.html")
        self.refuses("would replace the mask", "new.png", "--against", "old.png", "--mask", "./old.png", "--accept")
        self.refuses("not a folder of goldens", "new.png", "--against", "scene.json", "--accept")
        self.refuses("leads to another file", "new.png", "--against", "link.png", "--accept")
        self.refuses("would share the golden", "new.png", "./new.png", "--against", "goldens", "--accept")
        self.assertEqual({path: path.read_bytes() for path in Path().iterdir()}, before)

    def test_bad_arguments(self):
        os.mkdir("empty")
        self.refuses("give --against", "old.png")
        self.refuses("neither a scene.json nor any .png", "empty", "--against", "empty")
        self.refuses("--profile is for judging a scene", "old.png", "--against", "old.png", "--profile", "nvidia")
        self.refuses("a number from 0 to 1", "old.png", "--against", "old.png", "--max-error", "nan")
        self.refuses("are for two pictures", "scene.json", "--mask", "old.png")

    def test_names_stay_text(self):
        name = "<b a=\"'&>\x1b.png"
        save("new/" + name, ground=RED)
        save("old/" + name)
        self.assertEqual(self.causes(1, "--report", "r.html", "--junit", "r.xml"), {name: "changed"})
        case = ElementTree.parse("r.xml").find("testsuite/testcase")
        self.assertEqual((case.get("name"), case[0].tag), ("new/" + name.replace("\x1b", "\ufffd"), "failure"))
        page = Path("r.html").read_text()
        self.assertTrue("&lt;b a=&quot;" in page and "<b a" not in page and page.count("<img") == 4)
        self.assertNotIn("\x1b", self.diff(1, "new", "--against", "old").stdout)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
