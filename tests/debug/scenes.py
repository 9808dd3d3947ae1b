"""What the tests of `explain` and `step` share. Each takes BUILD_DIR GLSLANG."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD, GLSLANG = Path(sys.argv.pop(1)), sys.argv.pop(1)
VRSREF = BUILD / "vrsref"
HERE = Path(__file__).resolve().parent
DRAW = {"cmd": "vkCmdDraw", "vertexCount": 3}


def bind(pipeline):
    return {"cmd": "vkCmdBindPipeline", "pipeline": pipeline}


def run(*arguments, **options):
    return subprocess.run([VRSREF, *map(str, arguments)], capture_output=True, timeout=60, **options)


class WithScenes(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()
        shutil.copytree(HERE / "shaders", self.folder, dirs_exist_ok=True)

    def compile(self, source, *options):
        command = [GLSLANG, "--target-env", "vulkan1.1", "-S", "frag", *options, source, "-o", "shader.spv"]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True)
        return "shader.spv"

    def fragment(self, declarations, body):
        head = "#version 450\nlayout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;"
        (self.folder / "own.frag").write_text(f"{head} {declarations}\nvoid main() {{\n{body}\n}}\n")
        return "own.frag"

    def write(self, scene):
        (self.folder / "scene.json").write_text(json.dumps({"version": 1, **scene}))
        return self.folder / "scene.json"

    def scene(self, module, pipeline=None, commands=(), **objects):
        """One triangle over 32x32 pixels. Its input at location 0 is FragCoord.xy."""
        stages = [{"module": "cover.vert"}, {"stage": "FRAGMENT", "module": module}]
        return self.write({
            "images": {"color": {"format": "R32G32B32A32_SFLOAT", "extent": [32, 32]}},
            "pipelines": {"p": {"pStages": stages, **(pipeline or {})}},
            "passes": [{"rendering": {"pColorAttachments": [{"imageView": "color", "loadOp": "CLEAR"}]},
                        "commands": [bind("p"), *commands, DRAW]}],
            **objects,
        })

    def output(self, *arguments, **options):
        done = run(*arguments, text=True, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout
