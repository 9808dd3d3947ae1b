"""`explain --frame`, on whole frames whose paths can be worked out by hand."""

import json
import os
import shutil
import unittest

from scenes import BUILD, DRAW, HERE, VRSREF, WithScenes, bind, run

COLOR = {"aspectMask": "COLOR"}


class Frame(WithScenes):
    def capture(self, scene):
        self.captured = self.folder / "frame.vrs"
        environment = {**os.environ, "VK_DRIVER_FILES": str(BUILD / "vrsref_icd.json"), "ASAN_OPTIONS": "detect_leaks=0"}
        self.output("capture", "--whole-frames", "--no-measure", "-o", self.captured, "--",
                    VRSREF, "render", scene, "--device", "gpu", "--quiet", env=environment)

    def follow(self, pixel, *options):
        self.report = json.loads(self.output("explain", self.captured, "--frame", 0, "--pixel", pixel, "--json", *options))
        self.assertIsNone(self.report["obstacle"])
        return [(hop["kind"], *hop["texel"], hop.get("label")) for hop in self.report["path"]]

    def test_through_tone_mapping_and_glow(self):
        self.capture(HERE.parent.parent / "examples/glow")
        self.assertEqual(self.follow("64,60"), [("draw", 64, 60, "tone map"), ("draw", 64, 60, "flame")])
        self.assertEqual([round(read["share"], 2) for read in self.report["path"][0]["reads"]], [0.8, 0.2])
        self.assertEqual(self.report["surface"], {"pass": 0, "draw": 2, "label": "flame", "rate": "4x4", "pixel": [64, 60],
                                                  "layer": 0, "fragment": 2})
        self.assertEqual(self.follow("10,60")[-1], ("draw", 10, 60, "wall"))

        # The wall shows here, but the glow has brought the flame's NaN from row 100, through workgroup memory.
        screen, glow, flame = self.follow("62,104", "--shader")
        self.assertEqual((glow, flame[2:], flame[1] // 4), (("dispatch", 15, 25, None), (100, "flame"), 15))
        self.assertEqual([line["line"] for line in self.report["shader"]["lines"] if line["values"][0]["undefined"]][0], 8)
        self.assertIn("flame.frag:12", self.output("step", self.captured, "--frame", 0, "--pixel", "62,104", input="finish\n"))
        self.assertIn(b"outside the frame of 128x128", run("explain", self.captured, "--frame", 0, "--pixel", "128,0").stderr)

    def test_through_a_table_a_blit_a_copy_a_resolve_and_blending(self):
        def image(size, **more):
            return {"format": "R8G8B8A8_UNORM", "extent": [size, size], **more}

        def solid(name, color, **state):
            shutil.copy(self.folder / self.fragment("", f"color = vec4({color});"), self.folder / f"{name}.frag")
            return {"pStages": [{"module": "cover.vert"}, {"module": f"{name}.frag"}], "pMultisampleState": {"rasterizationSamples": 4}, **state}

        def draw(name, left, width):
            return [bind(name), {"cmd": "vkCmdSetScissor", "pScissors": [[[left, 0], [width, 32]]]}, {**DRAW, "label": name}]

        def transfer(command, source, target, **region):
            region = {"srcSubresource": COLOR, "dstSubresource": COLOR, **region}
            return {"commands": [{"cmd": command, "srcImage": source, "dstImage": target, "pRegions": [region]}]}

        over = {"pColorBlendState": {"pAttachments": [{"blendEnable": True, "srcColorBlendFactor": "SRC_ALPHA",
                                                       "dstColorBlendFactor": "ONE_MINUS_SRC_ALPHA"}]}}
        pipelines = {"ground": solid("ground", "0.5"), "mist": solid("mist", "1, 1, 1, 0.25", **over),
                     "smoke": solid("smoke", "0, 0, 0, 0.75", **over)}
        pipelines["sliver"] = solid("sliver", "1", pMultisampleState={"rasterizationSamples": 4, "pSampleMask": 1})
        module = self.fragment("layout(binding = 0) uniform sampler2D image; layout(binding = 1) uniform sampler2D table;",
                               "color = texture(table, texelFetch(image, ivec2(uv), 0).xy);")
        pipelines["grade"] = {"pStages": [{"module": "cover.vert"}, {"module": module}], "layout": {"pSetLayouts": ["l"]}}
        bindings = [{"binding": n, "descriptorType": "COMBINED_IMAGE_SAMPLER"} for n in range(2)]
        writes = [{"dstBinding": n, "descriptorType": "COMBINED_IMAGE_SAMPLER", "pImageInfo": [{"sampler": "s", "imageView": name}]}
                  for n, name in enumerate(("mirrored", "table"))]
        self.capture(self.write({
            "images": {"samples": image(32, samples=4), "resolved": image(32), "part": image(16), "mirrored": image(32),
                       "table": image(1, data={"uint8": [1, 2, 3, 4]}), "screen": image(32)},
            "samplers": {"s": {}}, "descriptorSetLayouts": {"l": {"pBindings": bindings}},
            "descriptorSets": {"d": {"layout": "l", "writes": writes}}, "pipelines": pipelines,
            "passes": [
                {"rendering": {"pColorAttachments": [{"imageView": "samples", "loadOp": "CLEAR", "resolveMode": "AVERAGE",
                                                      "resolveImageView": "resolved"}]},
                 "commands": draw("ground", 0, 16) + draw("sliver", 0, 16) + draw("mist", 0, 8) + draw("smoke", 12, 2)},
                transfer("vkCmdCopyImage", "resolved", "part", srcOffset=[4, 8, 0], extent=[16, 16]),
                transfer("vkCmdBlitImage", "part", "mirrored", srcOffsets=[[0, 0, 0], [16, 16, 1]], dstOffsets=[[32, 0, 0], [0, 32, 1]]),
                {"rendering": {"pColorAttachments": [{"imageView": "screen", "loadOp": "DONT_CARE"}]},
                 "commands": [bind("grade"), {"cmd": "vkCmdBindDescriptorSets", "pDescriptorSets": ["d"]}, DRAW]}]}))
        self.assertEqual(self.follow("29,7"), [("draw", 29, 7, "pass 1"), ("blit", 29, 7, None), ("copy", 1, 3, None),
                                               ("resolve", 5, 11, None), ("blend", 5, 11, "mist"), ("draw", 5, 11, "ground")])
        self.assertEqual(self.follow("14,0")[-2:], [("resolve", 12, 8, None), ("draw", 12, 8, "smoke")])
        self.assertEqual((self.follow("0,0")[-1], self.report["surface"]), (("clear", 19, 8, None), None))
        self.assertIn(b"no draw made pixel 0,0", run("step", self.captured, "--frame", 0, "--pixel", "0,0").stderr)


if __name__ == "__main__":
    unittest.main()
