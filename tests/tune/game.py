"""A small game for the tests here: a scene that `vrsref render` plays while it is captured.

Its first pass paints 64x64 pixels with a rate image of 4x4 texels, flat above and striped below. Its second copies that
to the screen. Each test program takes: BUILD_DIR GLSLANG
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD, GLSLANG = Path(sys.argv[1]).resolve(), sys.argv[2]
SHADERS = {
    "all.vert": "layout(location = 0) in vec2 at; void main() { gl_Position = vec4(at / 32 - 1, 0, 1); }",
    "all.frag": """
        layout(constant_id = 0) const int KIND = 0;
        layout(push_constant) uniform Push { float padding, red; };
        layout(binding = 0) uniform sampler2D image;
        layout(binding = 1) uniform Block { float unused[2], green; };
        layout(location = 0) out vec4 color;
        void main() {
            const vec2 at = gl_FragCoord.xy;
            const float stripes = at.y < 32 ? 0.5 : 0.5 + sin(at.x * 1.3) * sin(at.y * 0.9) / 2;
            color = KIND == 0 ? vec4(red, stripes, green * texture(image, vec2(0)).b, 1)
                              : texelFetch(image, ivec2(at.x, KIND == 1 ? at.y : 64 - at.y), 0);
        }""",
    "depth.frag": "layout(location = 0) out vec4 color; void main() { color = vec4(1); gl_FragDepth = 0; }",
}
LEFT_HALF_2X2 = [5, 5, 0, 0] * 4
SCREEN = [0, 0, 128, 0, 0, 128]


def pipeline(fragment="all.frag", kind=0, has_rates=True):
    constant = {"pMapEntries": [{"size": 4}], "pData": {"uint32": [kind]}}
    rates = {"VkPipelineFragmentShadingRateStateCreateInfoKHR": {"combinerOps": ["KEEP", "REPLACE"]}}
    return {
        "layout": "all",
        "pStages": [
            {"module": "all.vert.spv", "stage": "VERTEX"},
            {"module": f"{fragment}.spv", "stage": "FRAGMENT", "pSpecializationInfo": constant},
        ],
        "pVertexInputState": {
            "pVertexBindingDescriptions": [{"stride": 8}],
            "pVertexAttributeDescriptions": [{"format": "R32G32_SFLOAT"}],
        },
        "pNext": rates if has_rates else {},
    }


def draw(name="paint", count=3, first=0, label="ground"):
    return [
        {"cmd": "vkCmdBindPipeline", "pipeline": name},
        {"cmd": "vkCmdDraw", "vertexCount": count, "firstVertex": first, "label": label},
    ]


def scene(rates=LEFT_HALF_2X2, upside_down=False, push=(0, 0.25), block=(0, 0, 0.5), blue=200):
    def descriptors(image):
        sampled = {"descriptorType": "COMBINED_IMAGE_SAMPLER", "pImageInfo": [{"imageView": image, "sampler": {}}]}
        uniform = {"dstBinding": 1, "descriptorType": "UNIFORM_BUFFER", "pBufferInfo": [{"buffer": "block"}]}
        return {"layout": "all", "writes": [sampled, uniform]}

    def one_pass(name, target, extensions):
        binds = [
            {"cmd": "vkCmdBindDescriptorSets", "layout": "all", "pDescriptorSets": [name]},
            {"cmd": "vkCmdPushConstants", "layout": "all", "pValues": {"float32": list(push)}},
            {"cmd": "vkCmdBindVertexBuffers", "pBuffers": ["vertices"], "pOffsets": [0]},
        ]
        rendering = {"pColorAttachments": [{"imageView": target, "loadOp": "CLEAR"}], "pNext": extensions}
        return {"name": name, "rendering": rendering, "commands": binds + draw(name)}

    attachment = {"imageView": "rates", "shadingRateAttachmentTexelSize": [16, 16]}
    bindings = [{"descriptorType": "COMBINED_IMAGE_SAMPLER"}, {"binding": 1, "descriptorType": "UNIFORM_BUFFER"}]
    return {
        "version": 1,
        "images": {
            "color": {"format": "R8G8B8A8_UNORM", "extent": [64, 64]},
            "screen": {"format": "R8G8B8A8_UNORM", "extent": [64, 64]},
            "tint": {"format": "R8G8B8A8_UNORM", "extent": [1, 1], "data": {"uint8": [0, 0, blue, 0]}},
            "rates": {"format": "R8_UINT", "extent": [4, 4], "data": {"uint8": rates}},
        },
        "buffers": {
            "vertices": {"data": {"float32": list(SCREEN)}},
            "block": {"data": {"float32": [[value, 0, 0, 0] for value in block]}},
        },
        "descriptorSetLayouts": {"all": {"pBindings": bindings}},
        "pipelineLayouts": {"all": {"pSetLayouts": ["all"], "pPushConstantRanges": [{"size": 8}]}},
        "descriptorSets": {"paint": descriptors("tint"), "show": descriptors("color")},
        "pipelines": {"paint": pipeline(), "show": pipeline(kind=1 + upside_down, has_rates=False)},
        "passes": [
            one_pass("paint", "color", {"VkRenderingFragmentShadingRateAttachmentInfoKHR": attachment}),
            one_pass("show", "screen", {}),
        ],
    }


def vrsref(status, *arguments):
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith(("VRSREF_", "VK_")) or name == "VRSREF_SHADER_CACHE"}
    environment |= {"VK_DRIVER_FILES": str(BUILD / "vrsref_icd.json"), "OMP_NUM_THREADS": "1"}
    run = subprocess.run([BUILD / "vrsref", *map(str, arguments)], env=environment, capture_output=True, text=True)
    assert run.returncode == status, f"{arguments}: status {run.returncode}\n{run.stdout}{run.stderr}"
    assert not re.search("Sanitizer|runtime error", run.stderr), run.stderr  # which also exit with 1
    return run


def as_json(status, *arguments):
    return json.loads(vrsref(status, *arguments, "--json").stdout)


def capture(name, description, option="--whole-frames"):
    Path(f"{name}.json").write_text(json.dumps(description))
    game = [BUILD / "vrsref", "render", f"{name}.json", "--device", "gpu", "--quiet"]
    vrsref(0, "capture", option, "--no-measure", "-o", f"{name}.vrs", "--", *game)
    return f"{name}.vrs"


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name, text in SHADERS.items():
            Path(name).write_text("#version 450\n" + text)
            subprocess.run([GLSLANG, "--quiet", "-V", name, "-o", name + ".spv"], check=True)
        capture("game", scene())
        unittest.main(argv=sys.argv[:1])
