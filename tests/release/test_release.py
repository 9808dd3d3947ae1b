"""Holds the build to the bytes that users keep in their goldens: test_release.py BUILD_DIR C_FLAGS

digests.txt names the scenes. The small ones are played on every instruction set of this machine. The benchmarks are
played on the best one, and not under a sanitizer, unless VRSREF_TEST_EVERYTHING is set.
"""

import os
import subprocess
import sys
import unittest
from collections import defaultdict
from fnmatch import fnmatchcase
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD, C_FLAGS = Path(sys.argv[1]).resolve(), sys.argv[2]
EVERYTHING = bool(os.environ.get("VRSREF_TEST_EVERYTHING"))

sys.path.insert(0, str(SOURCE / "bench"))
import workloads  # noqa: E402

BENCHMARKS = workloads.SIX | {
    "loops": workloads.loops,
    "density": lambda folder: workloads.overdraw(folder).with_density_map(),
    "changing-rates": lambda folder: workloads.overdraw(folder).with_changing_rates(),
}


def pinned():
    scenes = defaultdict(list)
    for line in Path(__file__).with_name("digests.txt").read_text().splitlines():
        if not line.startswith("#"):
            scene, digest = line.split(maxsplit=1)
            scenes[scene].append(digest)
    return scenes


def play(scene, isa):
    environment = {name: value for name, value in os.environ.items()
                   if not name.startswith("VRSREF_") or name == "VRSREF_SHADER_CACHE"}
    return subprocess.run([BUILD / "tests/print_digests", scene], env=environment | {"VRSREF_ISA": isa},
                          capture_output=True, text=True)


def instruction_sets():
    """Those that the driver accepts here, the best one last."""
    return [isa for isa in ("scalar", "neon", "avx2", "avx512") if not play(SOURCE / "examples/triangle", isa).returncode]


class Release(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.isas = instruction_sets()

    def check(self, name, scene, isas):
        self.assertIn("scalar", self.isas)
        for isa in isas:
            with self.subTest(scene=name, isa=isa):
                run = play(scene, isa)
                self.assertEqual(run.returncode, 0, run.stderr)
                digests, patterns = run.stdout.splitlines(), pinned()[name]
                self.assertEqual(len(digests), len(patterns))
                for digest, pattern in zip(digests, patterns):
                    self.assertTrue(fnmatchcase(digest, pattern), f"{digest} is not {pattern}")

    def test_scenes_and_captures(self):
        names = [name for name in pinned() if name not in BENCHMARKS]
        self.assertTrue(names)
        for name in names:
            self.check(name, SOURCE / name, self.isas)

    @unittest.skipIf("-fsanitize" in C_FLAGS and not EVERYTHING, "too slow under a sanitizer")
    def test_benchmarks(self):
        for name, make in BENCHMARKS.items():
            self.check(name, make(BUILD / "bench").save(name), self.isas if EVERYTHING else self.isas[-1:])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
