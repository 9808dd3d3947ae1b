"""Runs a program of release 1.0.0, on that release's files, with this build's libraries: test_program.py BUILD_DIR"""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
SOURCE, BUILD = HERE.parents[1], Path(sys.argv.pop(1)).resolve()


def output(*command):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("VRSREF_")}
    return subprocess.check_output(command, env=environment, text=True)


class Program(unittest.TestCase):
    maxDiff = None

    def test_it_prints_what_it_did(self):
        with tempfile.TemporaryDirectory() as folder:
            self.assertEqual(output(BUILD / "tests/program_of_1_0_0", SOURCE, folder),
                             (HERE / "1.0.0/expected.txt").read_text())

    def test_one_that_was_linked_then_finds_each_function(self):
        """It asks for them by these sonames and this version."""
        exported = output("nm", "--dynamic", "--defined-only", "--format=just-symbols", BUILD / "libvrsref.so.1",
                          BUILD / "libvrsref_driver.so.1").split()
        names = [line.split()[1] for line in (HERE / "interface.txt").read_text().splitlines() if line.startswith("function")]
        wanted = {name if name == "vrs_get_instance_proc_addr" else name + "@@VRSREF_1" for name in names}
        self.assertEqual(wanted - set(exported), set())
        self.assertEqual({name for name in exported if name.endswith("@@VRSREF_1")} - wanted, set())

    def test_the_version_is_the_same_where_it_is_written_out(self):
        version = output(BUILD / "vrsref", "--version").split()[1]
        self.assertEqual(json.loads((SOURCE / "tools/vscode/extension/package.json").read_text())["version"], version)
        self.assertIn(f"to {version}\n", (SOURCE / "docs/upgrading.md").read_text().splitlines(keepends=True)[0])


unittest.main()
