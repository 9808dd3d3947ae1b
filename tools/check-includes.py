#!/usr/bin/env python3
"""Fails if an include goes against the order of docs/architecture.md, or if includes form a circle.

Usage: check-includes.py [SOURCE_FOLDER]

The order is that of the paths in the first column of the page's tables under "Folders". A path is a folder, without
its subfolders, or one file. As no include may lead to a later path, folders cannot form a circle. Within a folder,
x.c and x.h count as one module, and modules must form no circle either.
"""

import graphlib
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

PAGE = "docs/architecture.md"
CHECKED_FOLDERS = ["include", "simd", "src", "tools"]
INCLUDE_PATHS = ["src", ".", "include"]
INCLUDE = re.compile(r'\s*#\s*include\s*(?:"([^"]+)"|<(vrsref/[^>]+)>)')


@dataclass(frozen=True)
class Include:
    source: Path
    line: int
    target: Path

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: includes {self.target}"


def read_order() -> list[Path]:
    section = re.search(r"^## Folders\n(.*?)(?=^## |\Z)", Path(PAGE).read_text(), re.M | re.S)
    cells = re.findall(r"^\|([^|]*)\|", section[1] if section else "", re.M)
    return [Path(path) for cell in cells for path in re.findall(r"`([^`]+)`", cell)]


def read_includes(source: Path) -> Iterator[Include]:
    """Leaves out what is not in the tree: system headers and generated ones."""
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if match := INCLUDE.match(line):
            places = (Path(os.path.normpath(Path(folder, match[1] or match[2])))
                      for folder in [str(source.parent), *INCLUDE_PATHS])
            if target := next((place for place in places if place.is_file()), None):
                yield Include(source, number, target)


def check_page(order: list[Path], entries: dict[Path, Path]) -> Iterator[str]:
    for path in sorted(set(order)):
        if not path.exists():
            yield f"{PAGE}: {path} does not exist"
        if order.count(path) > 1:
            yield f"{PAGE}: {path} is listed more than once"
    for folder in sorted(set(entries.values()) - set(order)):
        yield f'{PAGE}: {folder}/ has no row under "Folders"'


def check_order(order: list[Path], entries: dict[Path, Path], includes: list[Include]) -> Iterator[str]:
    for include in includes:
        user, used = entries[include.source], entries.get(include.target)
        if used is None:
            yield f"{include}, which is outside the product"
        elif user in order and used in order and order.index(used) > order.index(user):
            yield f"{include}, but {PAGE} puts {used} after {user}"


def check_circles(entries: dict[Path, Path], includes: list[Include]) -> Iterator[str]:
    links: dict[Path, dict[Path, Include]] = {}
    for include in includes:
        user, used = include.source.with_suffix(""), include.target.with_suffix("")
        is_own_header = user == used and include.source != include.target
        if entries[include.source] == entries.get(include.target) and not is_own_header:
            links.setdefault(user, {}).setdefault(used, include)
    while True:
        try:
            graphlib.TopologicalSorter(links).prepare()
            return
        except graphlib.CycleError as error:
            circle = error.args[1][::-1]
            steps = [links[user].pop(used) for user, used in zip(circle, circle[1:])]
            yield "\n  ".join(["a circle of includes:", *map(str, steps)])


def main() -> int:
    os.chdir(sys.argv[1] if len(sys.argv) > 1 else Path(__file__).resolve().parents[1])
    order = read_order()
    files = sorted(file for folder in CHECKED_FOLDERS for file in Path(folder).rglob("*.[ch]"))
    entries = {file: file if file in order else file.parent for file in files}
    includes = [include for file in files for include in read_includes(file)]
    problems = [*check_page(order, entries), *check_order(order, entries, includes), *check_circles(entries, includes)]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main())
