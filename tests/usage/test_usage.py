"""Each case of cases.c breaks one rule, which both a live run and `check` of its capture must name."""

import functools
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
BUILD = Path(sys.argv.pop(1)).resolve()
VRSREF, PROGRAM = BUILD / "vrsref", BUILD / "tests/usage_program"
PROFILES = subprocess.check_output([PROGRAM], text=True).split()


class Outcome(NamedTuple):
    rule: str
    is_drawn: bool
    messages: str


def on_device(number: int, *command: str | Path, check: str = "") -> str:
    profile = str(HERE / "strict.json") if PROFILES[number] == "strict" else PROFILES[number]
    environment = os.environ | {
        "VK_DRIVER_FILES": str(BUILD / "vrsref_icd.json"),
        "VRSREF_PROFILE": profile,
        "VRSREF_CHECK": check,
        "ASAN_OPTIONS": "detect_leaks=0",  # the program leaves its objects to the end of the process
    }
    done = subprocess.run([*command, PROGRAM, str(number)], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stderr


@functools.cache
def live(number: int) -> list[Outcome]:
    found = re.findall(r"(.*?)^case (\w+) (\w+)$", on_device(number, check="1"), re.S | re.M)
    return [Outcome(rule, result == "drawn", messages) for messages, rule, result in found]


def found_in_capture(number: int) -> set[tuple[str, str]]:
    """Pairs of a pass's name and a rule that it breaks."""
    with tempfile.TemporaryDirectory() as folder:
        capture = Path(folder) / "cases.vrs"
        on_device(number, VRSREF, "capture", "--all-passes", "--no-measure", "-o", capture, "--")
        done = subprocess.run([VRSREF, "check", capture, "--json"], capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    findings = json.loads(done.stdout)["findings"]
    return {(each["passName"], each["cause"][-6:-1]) for each in findings if each["id"] == "invalid-usage"}


def numbers_in(text: str) -> set[str]:
    ranges = re.findall(r"\b(\d{5})(?: to (\d{5}))?\b", text)
    return {f"{n:05}" for first, last in ranges for n in range(int(first), int(last or first) + 1)}


class Usage(unittest.TestCase):
    def test_a_live_run_names_each_rule(self) -> None:
        for number in range(len(PROFILES)):
            for case in live(number):
                with self.subTest(device=number, rule=case.rule):
                    if case.rule == "valid":
                        self.assertTrue(case.is_drawn)
                        self.assertNotIn("VUID", case.messages)
                    else:
                        self.assertRegex(case.messages, f"VUID.*{case.rule}")

    def test_a_live_run_is_silent_unless_asked(self) -> None:
        self.assertNotIn("VUID", on_device(0))

    def test_check_of_the_capture_names_each_rule(self) -> None:
        for number in range(len(PROFILES)):
            found = found_in_capture(number)
            self.assertEqual([rule for name, rule in found if name == "valid"], [])
            for case in live(number):
                if case.is_drawn and case.rule != "valid":
                    with self.subTest(device=number, rule=case.rule):
                        self.assertIn((case.rule, case.rule), found)

    def test_what_the_driver_refuses_has_a_scene_instead(self) -> None:
        refused = {case.rule for number in range(len(PROFILES)) for case in live(number) if not case.is_drawn}
        self.assertEqual(refused - numbers_in((HERE.parent / "player/rules.c").read_text()), set())

    def test_the_manual_lists_the_rules_that_have_cases(self) -> None:
        page = (HERE.parent.parent / "docs/valid-usage.md").read_text()
        listed = numbers_in(page.split("## Checked\n")[1].split("\n## ")[0])
        self.assertEqual(listed, {case.rule for number in range(len(PROFILES)) for case in live(number)} - {"valid"})


if __name__ == "__main__":
    unittest.main()
