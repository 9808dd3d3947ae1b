"""`vrsref tune`."""

import json
import unittest
import zipfile
from pathlib import Path

from game import as_json, capture, draw, main, pipeline, scene, vrsref

PIXELS = 64 * 64


def drawn(name, description, *options):
    """What the game itself draws."""
    Path(f"{name}.json").write_text(json.dumps(description))
    vrsref(0, "render", f"{name}.json", "-o", f"{name}.png", *options)
    return f"{name}.png"


def quality(description):
    """Of the game's own picture, against the same at 1x1."""
    pictures = drawn("with", description), "--against", drawn("without", description, "--force-rate", "1x1")
    pair = as_json(1, "diff", *pictures)["pairs"][0]
    return pair["flip"], pair["psnr"]


def with_rate_file(description, name):
    description["images"]["rates"] = {"format": description["images"]["rates"]["format"], "file": name}
    return description


def by_kind(result, kind):
    return [candidate for candidate in result["candidates"] if candidate["kind"] == kind]


class Tune(unittest.TestCase):
    def test_savings_and_error_are_those_of_the_game(self):
        result = as_json(0, "tune", "game.vrs")
        self.assertEqual((result["invocations"], result["invocationsAt1x1"]), (PIXELS // 8 + PIXELS // 2, PIXELS))
        self.assertEqual((result["saving"], result["workSaving"]), (3 / 8, 3 / 8))
        self.assertEqual([(each["pass"], each["name"]) for each in result["passes"]], [(0, "paint")])
        self.assertEqual(result["allPasses"]["saving"], 3 / 16)
        self.assertEqual((result["flip"], result["psnr"]), quality(scene()))
        self.assertNotEqual(as_json(0, "tune", "game.vrs", "--ppd", 20)["flip"], result["flip"])

        vrsref(0, "tune", "game.vrs", "--min-saving", "37.5%", "--max-error", result["flip"])
        self.assertIn("less than 38%", vrsref(1, "tune", "game.vrs", "--min-saving", 0.38).stdout)
        self.assertIn("is above", vrsref(1, "tune", "game.vrs", "--max-error", result["flip"] * 0.999).stdout)

    def test_draws_that_gain_nothing(self):
        game = scene()
        specks = [[x, y, x + 1.2, y, x, y + 1.2] for x in range(0, 32, 4) for y in range(0, 32, 4)]
        game["buffers"]["vertices"]["data"]["float32"] += [[32, 0, 64, 0, 32, 32], *specks]
        game["buffers"]["two draws"] = {"data": {"uint32": [3, 1, 0, 0] * 2}}
        game["pipelines"]["depth"] = pipeline("depth.frag")
        label = "<b a=\"'&>\x1b"
        game["passes"][0]["commands"] += [
            {"cmd": "vkCmdDrawIndirect", "buffer": "two draws", "drawCount": 2, "stride": 16},
            *draw(first=3, label="right"),
            *draw(count=3 * len(specks), first=6, label=label),
            *draw("depth", label="depth"),
        ]
        Path("strict.json").write_text(
            '{"profileVersion": 1, "base": "nvidia", "name": "<i>",'
            ' "properties": {"fragmentShadingRateWithShaderDepthStencilWrites": false}}'
        )
        result = as_json(0, "tune", capture("draws", game), "--profile", "strict.json", "--report", "r.html")
        reasons = {each["draw"]: (each["label"], each["reason"]) for each in result["drawsWithoutGain"]}
        self.assertEqual(reasons, {4: ("right", "full-rate"), 5: (label, "tiny-triangles"), 6: ("depth", "forced-1x1")})
        self.assertEqual(len(by_kind(result, "captured")[0]["drawsWithoutGain"]), 2)
        self.assertEqual(result["invocationsAt1x1"], 4 * PIXELS + 31 * 32 // 2 + len(specks))
        page = Path("r.html").read_text()
        self.assertTrue("&lt;b a=&quot;" in page and "<b a" not in page and "&lt;i&gt;" in page and "\x1b" not in page)
        self.assertEqual((page.count("<img"), page.count("<circle")), (8, 2))

    def test_a_proposal_holds_when_the_game_draws_with_it(self):
        for game in scene(), scene(upside_down=True):
            result = as_json(0, "tune", capture("turned", game), "--propose", "p.png", "--tile-error", 0.04)
            (proposal,) = by_kind(result, "proposed")
            self.assertEqual(proposal["invocations"], PIXELS // 2 // 16 + PIXELS // 2)  # 4x4 where it is flat
            self.assertLessEqual(proposal["worstTile"], 0.04)
            self.assertEqual((proposal["flip"], proposal["psnr"]), (0, None))
            with_proposal = drawn("proposed", with_rate_file(game, "p.png"))
            vrsref(0, "diff", with_proposal, "--against", drawn("plain", game, "--force-rate", "1x1"))

    def test_a_proposal_beats_the_captured_density_map(self):
        game = scene()
        left_half = {"uint8": [[127] * 4, [255] * 4] * 4}
        game["images"]["rates"] = {"format": "R8G8_UNORM", "extent": [4, 4], "data": left_half}
        game["pipelines"]["paint"] = pipeline(has_rates=False)
        attachment = {"VkRenderingFragmentDensityMapAttachmentInfoEXT": {"imageView": "rates"}}
        game["passes"][0]["rendering"]["pNext"] = attachment
        result = as_json(0, "tune", capture("density", game), "--propose", "d.png")
        (proposal,) = by_kind(result, "proposed")
        self.assertTrue(0 < proposal["flip"] <= result["flip"] and proposal["saving"] > result["saving"] == 3 / 8)
        self.assertEqual((proposal["flip"], proposal["psnr"]), quality(with_rate_file(game, "d.png")))

    def test_candidates_stand_side_by_side(self):
        vrsref(0, "tune", "game.vrs", "--propose", "coarse.png", "--tile-error", 1)
        vrsref(0, "tune", "game.vrs", "--propose", "fine.png", "--max-error", 0, "--profile", "nvidia")
        images = "--rate-image", "coarse.png", "--rate-image", "fine.png"
        profiles = "--profile", "nvidia", "--profile", "amd-rdna3"
        result = as_json(1, "tune", "game.vrs", *images, *profiles, "--max-error", 0)
        rows = [(each["name"], each["invocations"], each["passed"]) for each in by_kind(result, "given")]
        expected = [("nvidia", 16), ("amd-rdna3", 4)]
        self.assertEqual(rows[0::2], [(f"coarse.png on {name}", PIXELS // area, False) for name, area in expected])
        half = PIXELS // 2
        self.assertEqual(rows[1::2], [(f"fine.png on {name}", half // area + half, True) for name, area in expected])
        self.assertEqual(result["invocations"], PIXELS // 16)
        self.assertIn("quest-3 cannot be played", vrsref(2, "tune", "game.vrs", "--profile", "quest-3").stdout)
        refusal = vrsref(2, "tune", "game.vrs", *images, "--propose", "./fine.png").stderr
        self.assertIn("would replace the input", refusal)

    def test_a_step_that_stands_in_passes_no_limit(self):
        zipfile.ZipFile("game.vrs").extractall("damaged")
        file = sorted(Path("damaged/passes").iterdir())[1]
        step = json.loads(file.read_text())
        step["pipelines"][next(iter(step["pipelines"]))]["pStages"][1]["pName"] = "absent"
        file.write_text(json.dumps(step))
        result = as_json(0, "tune", "damaged")
        self.assertEqual((len(result["standIns"]), result["flip"]), (1, 0))
        self.assertIn("NOT JUDGED", vrsref(2, "tune", "damaged", "--max-error", 0.5).stdout)
        vrsref(0, "tune", "damaged", "--max-error", 0.5, "--allow-skipped")

    def test_an_earlier_pass_does_not_pass_for_the_lost_picture(self):
        zipfile.ZipFile("game.vrs").extractall("lost")
        sorted(Path("lost/passes").iterdir())[1].write_text('{"problem": "the device was lost", "lost": true}')
        words = 'the picture is that of step 2 (pass 0, "paint"), as the capture lacks step 3 (pass 1)'
        self.assertIn(words, vrsref(2, "tune", "lost", "--max-error", 0.5).stdout)
        self.assertIn(words, as_json(0, "tune", "lost", "--max-error", 0.5, "--allow-skipped")["pictureProblem"])
        self.assertIn(words, vrsref(0, "render", "lost", "--frame", 0).stderr)
        self.assertEqual(vrsref(0, "render", "lost", "--frame", 0, "--pass", 0).stderr.count("warning"), 0)
        self.assertIn(words, vrsref(0, "explain", "lost", "--frame", 0, "--pixel", "0,0").stdout)
        self.assertIn(words, as_json(0, "explain", "lost", "--frame", 0, "--pixel", "0,0")["pictureProblem"])
        self.assertIn("step 3 (pass 1) gets no files", vrsref(0, "extract", "lost", "-o", "extracted").stderr)
        for other in "lost", "game.vrs":
            self.assertIn("lacks the picture", vrsref(2, "diff", "lost", "--against", other).stdout)

    def test_bad_arguments(self):
        for message, *arguments in [
            ("--whole-frames", "game.json"),
            ("no frame 7", "game.vrs", "--frame", 7),
            ("from 0 to 1", "game.vrs", "--min-saving", 40),
            ("needs --propose", "game.vrs", "--tile-error", 0.1),
            ("both name", "game.vrs", "--propose", "a.png", "--error-map", "a.png"),
            ("absent.png", "game.vrs", "--rate-image", "absent.png"),
            ("vulkan or godot", "game.vrs", "--propose", "a.png", "--rate-encoding", "unity"),
        ]:
            self.assertIn(message, vrsref(2, "tune", *arguments).stderr)
        self.assertFalse(Path("a.png").exists())


if __name__ == "__main__":
    main()
