"""Holds the headers and libraries to what a program built with release 1.0.0 relies on.

test_interface.py BUILD_DIR COMPILER [FLAG...]
"""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"
BUILD, COMPILER = sys.argv[1], sys.argv[2:]
# Options carry their size, and the rest are only reached through a pointer that the library gives.
MAY_GROW = {"VrsPlayerOptions", "VrsPlayOptions", "VrsDiffOptions", "VrsExplainOptions", "VrsCheckOptions", "VrsPicture",
            "VrsVerdict", "VrsTargetVerdict", "VrsWrongRegion", "VrsFragmentRecord", "VrsWarning"}


def statements(line):
    kind, name, rest = line.split(" ", 2)
    if kind == "constant":
        yield f'_Static_assert({name} == {rest}, "{name}");'
    elif kind == "function":
        yield f"__typeof__({rest}) {name}; void *address_of_{name} = (void *){name};"
    else:
        size, *members = rest.split()
        yield f'_Static_assert(sizeof({name}) {">=" if name in MAY_GROW else "=="} {size}, "{name}");'
        for member, offset, size in (member.split(":") for member in members):
            yield (f"_Static_assert(offsetof({name}, {member}) == {offset} && sizeof(({name} *)0)->{member} == {size}, "
                   f'"{name}.{member}");')


def build(lines):
    source = [f"#include <vrsref/{header.name}>" for header in (INCLUDE / "vrsref").glob("*.h")]
    source += [statement for line in lines for statement in statements(line)] + ["int main(void) { return 0; }"]
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run([*COMPILER, f"-I{INCLUDE}", "-xc", "-", f"-L{BUILD}", "-lvrsref", "-lvrsref_driver",
                               "-Wl,--allow-shlib-undefined", "-o", f"{folder}/program"],
                              input="\n".join(source), text=True, capture_output=True)


class Interface(unittest.TestCase):
    def test_nothing_has_moved_or_gone(self):
        result = build((HERE / "interface.txt").read_text().splitlines()[1:])
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_each_kind_of_break_would_show(self):
        for line in ("constant VRS_PIXEL_WRONG 1", "struct VrsRate 1", "struct VrsPicture 8 format:0:4",
                     "function vrs_version int (void)", "function vrs_gone int (void)"):
            self.assertNotEqual(build([line]).returncode, 0, line)


unittest.main(argv=sys.argv[:1])
