"""The workloads, as scenes that any Vulkan driver can play."""
import json
import math
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

import assets

Json = dict[str, Any]

FULL_HD = (1920, 1080)
EYE_DISTANCE = 10.0
DEPTH_TESTED = {
    "pRasterizationState": {"cullMode": "BACK"},
    "pDepthStencilState": {"depthTestEnable": True, "depthWriteEnable": True, "depthCompareOp": "LESS"},
}


def frame_uniforms() -> Json:
    """The Frame block of shaders/frame.glsl: a camera on the z axis, and four lights."""
    focal, near, far = 2.2, 1.0, 50.0
    depth = far / (far - near)
    view_projection = [[focal * 9 / 16, 0, 0, 0], [0, -focal, 0, 0], [0, 0, -depth, -1],
                       [0, 0, depth * (EYE_DISTANCE - near), EYE_DISTANCE]]
    lights = [[-5, 3, 5, 1, 90, 70, 50, 0], [5, 3, 5, 1, 50, 70, 90, 0],
              [-5, -3, 4, 1, 30, 60, 30, 0], [5, -3, 4, 1, 60, 30, 50, 0]]
    return {"float32": [view_projection, [0, 0, EYE_DISTANCE, 1], lights]}


def vertex_input(*buffers: tuple[str, list[int]]) -> Json:
    """For buffers that are each an input rate and the component counts of interleaved float attributes."""
    formats = {2: "R32G32_SFLOAT", 3: "R32G32B32_SFLOAT", 4: "R32G32B32A32_SFLOAT"}
    bindings: list[Json] = []
    attributes: list[Json] = []
    for binding, (rate, counts) in enumerate(buffers):
        bindings.append({"binding": binding, "stride": 4 * sum(counts), "inputRate": rate})
        for i, count in enumerate(counts):
            attributes.append({"location": len(attributes), "binding": binding, "format": formats[count],
                               "offset": 4 * sum(counts[:i])})
    return {"pVertexInputState": {"pVertexBindingDescriptions": bindings, "pVertexAttributeDescriptions": attributes}}


@dataclass
class Scene:
    """One pass with one pipeline. Its files go to `folder`, where the compiled shaders are."""

    folder: Path
    extent: tuple[int, int] = FULL_HD

    def __post_init__(self) -> None:
        self.buffers: Json = {"frame": {"data": frame_uniforms()}}
        self.images: Json = {"color": {"format": "R8G8B8A8_UNORM", "extent": self.extent}}
        self.writes: list[Json] = [{"descriptorType": "UNIFORM_BUFFER", "pBufferInfo": [{"buffer": "frame"}]}]
        self.pipeline: Json = {"layout": "main"}
        self.rendering: Json = {"pColorAttachments": [{"imageView": "color", "loadOp": "CLEAR"}]}
        self.commands: list[Json] = []
        self.command("vkCmdBindPipeline", pipeline="main")
        self.command("vkCmdBindDescriptorSets", pDescriptorSets=["main"])

    def asset(self, make: Callable[..., bytes], *arguments: int) -> str:
        """The name of a file with what `make` returns, which is kept until assets.py changes."""
        path = self.folder / ("-".join([make.__name__, *map(str, arguments)]) + ".bin")
        if not path.exists() or path.stat().st_mtime < Path(assets.__file__).stat().st_mtime:
            partial = path.with_suffix(".part")
            partial.write_bytes(make(*arguments))
            partial.replace(path)
        return path.name

    def command(self, name: str, **parameters: Any) -> None:
        self.commands.append({"cmd": name, **parameters})

    def shaders(self, vertex: str, fragment: str) -> None:
        self.pipeline["pStages"] = [{"module": f"{vertex}.vert.spv"}, {"module": f"{fragment}.frag.spv"}]

    def mesh(self, indices: str, *vertices: str) -> None:
        self.buffers |= {name: {"file": name} for name in (indices, *vertices)}
        self.command("vkCmdBindIndexBuffer", buffer=indices, indexType="UINT32")
        self.command("vkCmdBindVertexBuffers", pBuffers=vertices, pOffsets=[0] * len(vertices))

    def texture(self, file: str, size: int, mipmaps: bool) -> None:
        self.images[file] = {"format": "R8G8B8A8_UNORM", "extent": [size, size], "file": file,
                             "generateMipmaps": mipmaps}
        sampler = {"magFilter": "LINEAR", "minFilter": "LINEAR", "mipmapMode": "LINEAR" if mipmaps else "NEAREST"}
        self.writes.append({"dstBinding": len(self.writes), "descriptorType": "COMBINED_IMAGE_SAMPLER",
                            "pImageInfo": [{"sampler": sampler, "imageView": file}]})

    def depth_tested(self, samples: int = 1) -> None:
        self.pipeline |= DEPTH_TESTED
        self.images["depth"] = {"format": "D32_SFLOAT", "extent": self.extent, "samples": samples}
        self.rendering["pDepthAttachment"] = {"imageView": "depth", "loadOp": "CLEAR", "storeOp": "DONT_CARE",
                                              "clearValue": {"depthStencil": {"depth": 1}}}

    def map_size(self, texel_size: int) -> tuple[int, int]:
        return math.ceil(self.extent[0] / texel_size), math.ceil(self.extent[1] / texel_size)

    def with_changing_rates(self) -> "Scene":
        size = self.map_size(8)
        self.images["rates"] = {"format": "R8_UINT", "extent": size, "file": self.asset(assets.changing_rates, *size)}
        self.rendering["pNext"] = {"VkRenderingFragmentShadingRateAttachmentInfoKHR": {
            "imageView": "rates", "shadingRateAttachmentTexelSize": [8, 8]}}
        self.pipeline["pNext"] = {"VkPipelineFragmentShadingRateStateCreateInfoKHR": {
            "combinerOps": ["KEEP", "REPLACE"]}}
        return self

    def with_density_map(self) -> "Scene":
        size = self.map_size(32)
        self.images["map"] = {"format": "R8G8_UNORM", "extent": size,
                              "file": self.asset(assets.foveated_density, *size)}
        self.rendering["pNext"] = {"VkRenderingFragmentDensityMapAttachmentInfoEXT": {"imageView": "map"}}
        return self

    def save(self, name: str) -> Path:
        bindings = [{"binding": i, "descriptorType": write["descriptorType"]} for i, write in enumerate(self.writes)]
        path = self.folder / f"{name}.json"
        path.write_text(json.dumps({
            "version": 1, "buffers": self.buffers, "images": self.images,
            "descriptorSetLayouts": {"main": {"pBindings": bindings}},
            "descriptorSets": {"main": {"layout": "main", "writes": self.writes}},
            "pipelineLayouts": {"main": {"pSetLayouts": ["main"],
                                         "pPushConstantRanges": [{"stageFlags": "VERTEX", "size": 80}]}},
            "pipelines": {"main": self.pipeline},
            "passes": [{"name": name, "rendering": self.rendering, "commands": self.commands}],
        }))
        return path


def full_screen(scene: Scene, shader: str) -> Scene:
    scene.shaders("screen", shader)
    scene.command("vkCmdDraw", vertexCount=3)
    return scene


def lighting(folder: Path, pixel_factor: float = 1) -> Scene:
    width, height = (round(side * math.sqrt(pixel_factor)) for side in FULL_HD)
    return full_screen(Scene(folder, (width, height)), "lighting")


def loops(folder: Path) -> Scene:
    return full_screen(Scene(folder), "march")


def overdraw(folder: Path, samples: int = 1) -> Scene:
    cells, spheres, texture_size = 24, 200, 1024
    scene = Scene(folder)
    scene.shaders("spheres", "spheres")
    scene.depth_tested(samples)
    scene.pipeline |= vertex_input(("VERTEX", [3, 3, 2]), ("INSTANCE", [4]))
    for seed in (1, 2):
        scene.texture(scene.asset(assets.checks, texture_size, seed), texture_size, mipmaps=True)
    scene.mesh(scene.asset(assets.grid_indices, cells, cells), scene.asset(assets.sphere, cells),
               scene.asset(assets.placements, spheres))
    scene.command("vkCmdDrawIndexed", indexCount=6 * cells * cells, instanceCount=spheres)
    return scene


def msaa(folder: Path) -> Scene:
    scene = overdraw(folder, samples=4)
    scene.images["samples"] = scene.images["color"] | {"samples": 4}
    scene.rendering["pColorAttachments"][0] |= {"imageView": "samples", "storeOp": "DONT_CARE",
                                                "resolveMode": "AVERAGE", "resolveImageView": "color"}
    return scene


def triangles(folder: Path, count: int = 2_000_000, repeats: int = 1) -> Scene:
    cells = round(math.sqrt(count / 2))
    scene = Scene(folder)
    scene.shaders("terrain", "lambert")
    scene.depth_tested()
    scene.pipeline |= vertex_input(("VERTEX", [3, 3]))
    scene.mesh(scene.asset(assets.grid_indices, cells, cells), scene.asset(assets.terrain, cells))
    scene.command("vkCmdDrawIndexed", indexCount=6 * cells * cells, instanceCount=repeats)
    return scene


def sprites(folder: Path) -> Scene:
    count, texture_size = 1500, 256
    scene = Scene(folder)
    scene.shaders("sprite", "sprite")
    scene.pipeline |= vertex_input(("VERTEX", [2, 2, 4]))
    scene.pipeline["pColorBlendState"] = {"pAttachments": [{
        "blendEnable": True, "srcColorBlendFactor": "SRC_ALPHA", "dstColorBlendFactor": "ONE_MINUS_SRC_ALPHA",
        "srcAlphaBlendFactor": "ONE", "dstAlphaBlendFactor": "ONE_MINUS_SRC_ALPHA"}]}
    scene.texture(scene.asset(assets.puff, texture_size), texture_size, mipmaps=False)
    scene.mesh(scene.asset(assets.quad_indices, count), scene.asset(assets.sprites, count))
    scene.command("vkCmdDrawIndexed", indexCount=6 * count)
    return scene


def draws(folder: Path, count: int = 5000) -> Scene:
    scene = Scene(folder)
    scene.shaders("cube", "lambert")
    scene.depth_tested()
    scene.pipeline |= vertex_input(("VERTEX", [3, 3]))
    scene.mesh(scene.asset(assets.quad_indices, 6), scene.asset(assets.cube))
    uniform = random.Random(4).uniform
    for _ in range(count):
        size, angle = uniform(0.07, 0.15), uniform(0, 2 * math.pi)
        sin, cos = size * math.sin(angle), size * math.cos(angle)
        model = [[cos, 0, -sin, 0], [0, size, 0, 0], [sin, 0, cos, 0],
                 [uniform(-9, 9), uniform(-5, 5), uniform(-4, 0), 1]]
        color = [uniform(0.2, 1) for _ in range(4)]
        scene.command("vkCmdPushConstants", stageFlags="VERTEX", pValues={"float32": [model, color]})
        scene.command("vkCmdDrawIndexed", indexCount=36)
    return scene


# The workloads that the geometric means are taken over.
SIX: dict[str, Callable[[Path], Scene]] = {
    "lighting": lighting, "overdraw": overdraw, "msaa": msaa, "triangles": triangles, "sprites": sprites,
    "draws": draws,
}

# Each kind of size, at one and at ten times.
TENFOLD: dict[str, Callable[[Path, int], Scene]] = {
    "triangles": lambda folder, factor: triangles(folder, 200_000 * factor),
    "draws": lambda folder, factor: draws(folder, 5000 * factor),
    "pixels": lighting,
    "long-pass": lambda folder, factor: triangles(folder, repeats=factor),
}
