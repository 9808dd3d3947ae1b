"""Holds the manual against the product: test_manual.py BUILD_DIR COMPILER VULKAN_INCLUDE_DIR C_FLAGS

In each page, an `sh` block must succeed, a `console` block must print what it shows, where `...` stands for any text, a
whole scene or profile must load, a whole C program must run, and a link must lead somewhere. The reference stands in
for the GPU, and a script that plays a scene for the user's `./game`.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD, COMPILER, VULKAN_INCLUDES, C_FLAGS = Path(sys.argv[1]).resolve(), *sys.argv[2:5]
PAGES = [SOURCE / "README.md", SOURCE / "examples/README.md", *sorted(SOURCE.glob("docs/*.md"))]

# Building, installing, timing and long runs of the tests take minutes, the viewer waits for a user, and Debian 12
# has no Godot 4.
NOT_RUN = re.compile(r"^(git|cd|cmake|ctest|tools/|bench/|\.ci/|build/tests/|(build/)?vrsref view|.* -- godot )")
SYSTEM_PROGRAM = re.compile(r"\b(vkcube|vulkaninfo)\b")
# Such a program can load our driver only with the sanitizer's runtime.
PRELOAD = f'env LD_PRELOAD="$({COMPILER} -print-file-name=libasan.so) libstdc++.so.6" '
GAME = "#!/bin/sh\nexec vrsref render examples/triangle --device gpu --quiet\n"
FAULTY = "VK_INSTANCE_LAYERS=VK_LAYER_VRSREF_faulty VK_ADD_LAYER_PATH=build/tests/vrsref_faulty_layer.json"
# What a page's text says has happened before its blocks of one kind.
PRELUDES = {
    ("README.md", "sh"): "mkdir frames; vrsref render examples/triangle -o frames/frame-0000.png; "
    "vrsref capture --whole-frames -o frame.vrs -- vrsref render tests/diff/scenes/yard.json --device gpu",
    ("debugging.md", "console"): f"{FAULTY} VRSREF_FAULT=swap-axes VRSREF_PROFILE=nvidia "
    "vrsref capture -o frame.vrs -- vrsref render examples/foveated --device gpu",
    ("diff.md", "console"): f"{FAULTY} VRSREF_FAULT=ignore-attachment vrsref capture -o run.vrs -- "
    f"vrsref render {shlex.quote(str(SOURCE))}/tests/diff/scenes/yard.json --device gpu",
    ("tuning.md", "console"): f"sed -i s,examples/triangle,{shlex.quote(str(SOURCE))}/tests/diff/scenes/yard.json, game",
    ("diff.md", "sh"): "vrsref capture -o level1.vrs -- ./game; vrsref diff level1.vrs --against goldens --accept",
}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text(), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def enter_new_folder(self):
        self.folder = Path(tempfile.mkdtemp(prefix="manual-", dir=BUILD / "tests"))
        self.addCleanup(shutil.rmtree, self.folder)
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "examples").symlink_to(SOURCE / "examples")
        (self.folder / "tests").symlink_to(SOURCE / "tests")
        (self.folder / "game").write_text(GAME)
        (self.folder / "game").chmod(0o755)

    def run_script(self, script, must_succeed=True):
        environment = {name: value for name, value in os.environ.items()
                       if not name.startswith(("VRSREF_", "VK_")) or name == "VRSREF_SHADER_CACHE"}
        environment |= {
            "PATH": f"{BUILD}:{os.environ['PATH']}",
            "VK_DRIVER_FILES": str(BUILD / "vrsref_icd.json"),
            "ASAN_OPTIONS": "detect_leaks=0",
            "INDEX": "1",
            "TOTAL": "1",
        }
        if "sanitize=address" in C_FLAGS:
            script = SYSTEM_PROGRAM.sub(lambda program: PRELOAD + program[0], script)
        run = subprocess.run(["sh", "-ec", script], cwd=self.folder, env=environment, capture_output=True, text=True)
        self.assertFalse(must_succeed and run.returncode, f"{script}\n{run.stdout}{run.stderr}")
        return run.stdout + run.stderr

    def each(self, language):
        found = [(page, blocks(page, language)) for page in PAGES if blocks(page, language)]
        self.assertTrue(found)
        for page, its_blocks in found:
            self.enter_new_folder()
            self.run_script(PRELUDES.get((page.name, language), ""))
            yield page, its_blocks

    def test_commands_succeed(self):
        for page, scripts in self.each("sh"):
            for script in scripts:
                with self.subTest(page=page.name):
                    self.run_script("\n".join(line for line in script.splitlines() if not NOT_RUN.match(line)))

    def test_commands_print_what_is_shown(self):
        for page, sessions in self.each("console"):
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(sessions), re.M):
                with self.subTest(page=page.name, command=command):
                    printed = self.run_script(command, must_succeed=False)
                    pattern = ".*".join(re.escape(part) for part in re.split(r"\s*\.\.\.\s*", shown))
                    self.assertTrue(re.fullmatch(pattern, printed, re.S), f"it prints:\n{printed}")

    def test_scenes_and_profiles_load(self):
        for page, texts in self.each("json"):
            shutil.copytree(SOURCE / "examples/triangle", self.folder, dirs_exist_ok=True)
            for text in texts:
                (self.folder / "shown.json").write_text(text)
                with self.subTest(page=page.name):
                    if '"version"' in text:
                        self.run_script("vrsref check shown.json")
                    if '"profileVersion"' in text:
                        self.run_script("vrsref profile shown.json")

    def test_programs_run(self):
        flags = shlex.join([f"-I{SOURCE}/include", f"-I{VULKAN_INCLUDES}", f"-L{BUILD}", f"-Wl,-rpath,{BUILD}"])
        for page, texts in self.each("c"):
            for text in texts:
                if "int main(" in text:
                    (self.folder / "shown.c").write_text(text)
                    with self.subTest(page=page.name):
                        self.run_script(f"{COMPILER} {C_FLAGS} -Wall -Werror shown.c {flags} -lvrsref && ./a.out")

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists() and (not anchor or anchor in anchors(target)))

    def test_every_option_is_described(self):
        self.enter_new_folder()
        manual = "".join(page.read_text() for page in PAGES)
        commands = re.findall(r"^  (\w+) ", self.run_script("vrsref --help"), re.M)
        self.assertIn("render", commands)
        for command in commands:
            for option in re.findall(r"^ {6}(--[\w-]+)", self.run_script(f"vrsref {command} --help"), re.M):
                self.assertTrue(option in manual, f"vrsref {command} {option}")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
