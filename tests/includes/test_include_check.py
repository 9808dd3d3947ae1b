"""Plants faults in a small tree, and holds tools/check-includes.py to finding each."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parents[2] / "tools/check-includes.py"
TREE = {
    "docs/architecture.md": """# Map

## Folders

| folder | job |
| --- | --- |
| `include/vrsref/`, `src/low/` | not `src/absent/` |
| `src/high/high.h` | a door that its subfolders use |
| `src/high/first/` | |
| `src/high/second/` | |
| `src/high/` | |

## Other

| `src/ignored/` | |
""",
    "include/vrsref/api.h": "#include <stdio.h>\n",
    "src/low/a.h": "#include <vrsref/api.h>\n",
    "src/low/a.c": '#include "low/a.h"\n',
    "src/low/b.h": '#include "low/a.h"\n#include "generated.h"\n',
    "src/low/c.h": '#include "b.h"\n',
    "src/high/high.h": '#include "low/c.h"\n',
    "src/high/high.c": '#include "high/high.h"\n#include "high/second/second.h"\n',
    "src/high/first/first.h": '#include "high/high.h"\n',
    "src/high/first/work.c": "",
    "src/high/second/second.h": '#include "high/first/first.h"\n',
}


def check(additions):
    with tempfile.TemporaryDirectory() as folder:
        for name in TREE | additions:
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(TREE.get(name, "") + additions.get(name, ""))
        return subprocess.run([sys.executable, CHECK, folder], capture_output=True, text=True)


class IncludeCheck(unittest.TestCase):
    def expect(self, additions, *parts):
        run = check(additions)
        self.assertEqual(run.returncode, 1)
        for part in parts:
            self.assertIn(part, run.stderr)

    def test_an_ordered_tree_passes(self):
        run = check({})
        self.assertEqual((run.returncode, run.stderr), (0, ""))

    def test_a_circle_of_headers(self):
        self.expect({"src/low/a.h": '#include "low/c.h"\n'}, "a circle", "src/low/a.h:2: includes src/low/c.h",
                    "src/low/c.h:1: includes src/low/b.h", "src/low/b.h:1: includes src/low/a.h")

    def test_a_circle_through_a_source_file(self):
        self.expect({"src/low/a.c": '#  include "b.h"\n'}, "a circle", "src/low/a.c:2: includes src/low/b.h")

    def test_a_circle_of_subfolders(self):
        self.expect({"src/high/first/work.c": '#include "../second/second.h"\n'},
                    "work.c:1: includes src/high/second/second.h", "puts src/high/second after src/high/first")

    def test_a_backward_include(self):
        self.expect({"src/low/new.c": '#include "high/high.h"\n'}, "puts src/high/high.h after src/low")
        self.expect({"include/vrsref/api.h": '#include "low/a.h"\n'}, "puts src/low after include/vrsref")

    def test_an_include_of_the_tests(self):
        self.expect({"src/low/a.c": '#include "tests/t.h"\n', "tests/t.h": ""}, "outside the product")

    def test_a_folder_that_the_page_lacks(self):
        self.expect({"src/high/third/third.c": ""}, "src/high/third/ has no row")
        self.expect({"src/ignored/x.c": ""}, "src/ignored/ has no row")


if __name__ == "__main__":
    unittest.main()
