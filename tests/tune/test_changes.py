"""`vrsref diff` on two captures."""

import unittest
from pathlib import Path
from xml.etree import ElementTree

from game import LEFT_HALF_2X2, as_json, capture, draw, main, pipeline, scene, vrsref


def compare(status, game, *options):
    (pair,) = as_json(status, "diff", capture("new", game), "--against", "game.vrs", *options)["pairs"]
    return pair


def inputs_of(pair, name):
    (step,) = [step for step in pair["steps"] if step["kind"] == "pass" and name in step["title"]]
    return {(each["kind"], each["what"].split(" (")[0]): each["message"] for each in step["inputs"]}


class Changes(unittest.TestCase):
    def test_words_that_nothing_reads_are_no_change(self):
        pair = compare(0, scene(push=(7, 0.25), block=(8, 9, 0.5)))
        self.assertEqual((pair["cause"], pair["steps"]), ("equal", []))

    def test_constants_are_told_from_such_words(self):
        game = scene(push=(7, 0.25), block=(8, 9, 0.75))
        expected = {("constant", "set 0, binding 1"): "byte 32 has 0.75, and had 0.5"}
        self.assertEqual(inputs_of(compare(1, game), "paint"), expected)
        game = scene(push=(0, 1), block=(8, 9, 0.5))
        expected = {("constant", "the push constants"): "byte 4 has 1, and had 0.25"}
        self.assertEqual(inputs_of(compare(1, game), "paint"), expected)

    def test_each_kind_of_input_is_named(self):
        game = scene(rates=LEFT_HALF_2X2[:-1] + [10], blue=100)
        game["buffers"]["vertices"]["data"]["float32"][2] = 100
        game["pipelines"]["paint"]["pRasterizationState"] = {"frontFace": "CLOCKWISE"}
        game["pipelines"]["show"] = pipeline(kind=2, has_rates=False)
        pair = compare(1, game)
        expected = {
            ("rate-image", "the rate image"): "1 of 16 texels changed, within 1x1 at 3,3",
            ("texture", "set 0, binding 0"): "1 of 1 texels changed, within 1x1 at 0,0",
            ("state", "the pipeline"): 'pRasterizationState.frontFace is "CLOCKWISE", and was the default',
            ("geometry", "the vertices of binding 0"): "byte 8 has 100, and had 128",
        }
        self.assertEqual(inputs_of(pair, "paint"), expected)
        constant = "constant", "specialization constant 0 of the fragment shader"
        self.assertEqual(inputs_of(pair, "show")[constant], "byte 0 has 2, and had 1")

    def test_a_shader_is_named_with_its_draw(self):
        game = scene()
        game["pipelines"]["paint"] = pipeline("depth.frag")
        game["passes"][0]["commands"][-1]["label"] = "<b a=\"'&>"
        reports = "--report", "r.html", "--junit", "r.xml"
        text = vrsref(1, "diff", capture("new", game), "--against", "game.vrs", *reports).stdout
        step = r'first to differ: step \d+ \(pass 0, "paint"\)'
        self.assertRegex(text, step + r"\n +result: .*\n +shader: the fragment shader.*, in draw 1")
        self.assertIn("(<b a=\"'&>)", ElementTree.parse("r.xml").find(".//failure").text)
        self.assertNotIn("<b a", Path("r.html").read_text())

    def test_added_draws_and_steps_leave_the_others_paired(self):
        game = scene()
        game["buffers"]["vertices"]["data"]["float32"] += [0, 0, 9, 0, 0, 9]
        game["pipelines"]["white"] = pipeline("depth.frag")
        game["passes"][0]["commands"] += draw("white", first=3)
        game["images"]["spare"] = {"format": "R8_UNORM", "extent": [8, 8]}
        game["passes"].insert(0, {"rendering": {"pColorAttachments": [{"imageView": "spare", "loadOp": "CLEAR"}]}})
        pair = compare(1, game)
        self.assertEqual(inputs_of(pair, "paint"), {("command", "vkCmdDraw"): "only the new capture has it"})
        self.assertEqual(["oldStep" in step for step in pair["steps"] if step["kind"] == "pass"], [False, True, True])

    def test_a_hidden_change_fails_unless_a_limit_is_given(self):
        game = scene()
        game["images"]["spare"] = {"format": "R8_UNORM", "extent": [8, 8]}
        game["passes"].insert(0, {"rendering": {"pColorAttachments": [{"imageView": "spare", "loadOp": "CLEAR"}]}})
        self.assertEqual(compare(1, game)["cause"], "step-changed")
        vrsref(0, "diff", "new.vrs", "--against", "game.vrs", "--max-error", 0)

    def test_a_slice_of_a_volume_is_compared_alone(self):
        for name, red in ("old", 0), ("new", 1):
            volume = {"imageType": "3D", "flags": "2D_ARRAY_COMPATIBLE", "format": "R8_UNORM", "extent": [8, 8, 64]}
            view = {"image": "volume", "viewType": "2D", "subresourceRange": {"baseArrayLayer": 3, "layerCount": 1}}
            clear = {"imageView": "slice", "loadOp": "CLEAR", "clearValue": {"color": {"float32": [red, 0, 0, 1]}}}
            game = {"version": 1, "images": {"volume": volume}, "imageViews": {"slice": view}}
            capture(name, game | {"passes": [{"rendering": {"pColorAttachments": [clear]}}]})
        report = vrsref(1, "diff", "new.vrs", "--against", "old.vrs").stdout
        self.assertIn("64 of 64 texels of level 0, layer 3 changed, within 8x8 at 0,0", report)

    def test_refusals(self):
        passes = capture("passes", scene(), "--all-passes")
        self.assertRegex(vrsref(2, "diff", "game.vrs", "--against", passes).stderr, "passes.vrs: .*--whole-frames")
        self.assertIn("only pictures", vrsref(2, "diff", passes, "--against", "game.vrs", "--accept").stderr)


if __name__ == "__main__":
    main()
