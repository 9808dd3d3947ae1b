"""The tables of a real engine: Godot's demos, and a project of our own, in both its Vulkan renderers."""
import re
import statistics
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator, Optional

import godot
from godot import METHODS, Project, Run
from tables import MAX_DIFFERING_SHARE, differing_share, print_heading, print_row, print_speedups, print_times
from timing import Driver, Failure

OWN_FOLDER = Path(__file__).resolve().parent.parent / "tests/godot/project"
OWN = {"own": (), "own-effects": ("--effects",)}
DEMOS = ["variable_rate_shading", "platformer", "decals", "antialiasing", "particles", "lights_and_shadows"]
HELD_OUT = DEMOS[-2:]  # vrsref is never profiled on these
PROJECTS = [*DEMOS, *OWN]


@dataclass(frozen=True)
class Setup:
    godot: list[str]
    demos: Optional[Path]
    names: list[str]
    size: str
    frames: int

    def projects(self) -> Iterator[Project]:
        for name in self.names:
            folder = self.demos / name if self.demos and name in DEMOS else OWN_FOLDER
            yield Project(name, (*self.godot, "--path", str(folder)), OWN.get(name, ()))

    def steady(self, project: Project, method: str, driver: Driver, *options: str) -> Run:
        return godot.play(project, method, self.size, driver, {}, f"--frames={self.frames}", *options)

    def first(self, project: Project, method: str, driver: Driver, **settings: str) -> Run:
        return godot.play(project, method, self.size, driver, settings)


def print_means(ratios: dict[str, list[float]], blanks: int) -> None:
    for title, names in (("the demos", DEMOS), ("those held out", HELD_OUT)):
        if set(names) <= set(ratios):
            means = map(statistics.geometric_mean, zip(*(ratios[name] for name in names)))
            print_row([f"geomean of {title}", *[""] * blanks, *(f"{mean:.2f}x" for mean in means)])


def print_against_peers(title: str, peers: list[str], times: dict[str, list[float]]) -> None:
    print_heading(f"{title} in ms, and how many times as fast vrsref is", ["project", "vrsref", *peers])
    ratios = {name: [time / row[0] for time in row[1:]] for name, row in times.items()}
    for name, row in times.items():
        print_times(name, row, ratios[name])
    print_means(ratios, 1)


def scalar_share(log: str) -> float:
    counts = re.findall(r"^vrsref: lanes: .*: (\d+) vector, (\d+) scalar", log, re.MULTILINE)
    if not counts:
        raise Failure(f"vrsref did not count its lanes:\n{log}")
    vector, scalar = (sum(map(int, column)) for column in zip(*counts))
    return scalar / (vector + scalar)


def peers_table(setup: Setup, ours: Driver, peers: dict[str, Path]) -> None:
    drivers = [ours, *(replace(ours, icd=icd) for icd in peers.values())]
    disagreeing = []
    for method, title in METHODS.items():
        runs, shares = {}, {}
        for project in setup.projects():
            # This run also fills Godot's own cache of SPIR-V.
            counted = godot.play(project, method, setup.size, ours, {"VRSREF_DUMP": "lanes"}, "--frames=1", "--hasty")
            shares[project.name] = scalar_share(counted.log)
            runs[project.name] = [setup.steady(project, method, driver) for driver in drivers]
        print_against_peers(f"{title}: a frame", list(peers), {n: [r.frame_ms for r in row] for n, row in runs.items()})
        print_against_peers(f"{title}: process start to first frame", list(peers),
                            {n: [r.first_ms for r in row] for n, row in runs.items()})
        print_heading(f"{title}: peak memory in MiB, with the lanes on a scalar path or the components that differ",
                      ["project", "vrsref", *peers])
        for name, (mine, *theirs) in runs.items():
            differing = [differing_share(mine.picture, run.picture) for run in theirs]
            print_row([name, *(f"{run.peak_mib:.0f}, {share:.3%}"
                               for run, share in zip(runs[name], [shares[name], *differing]))])
            disagreeing += [f"{name}, {title}, on {peer}" for peer, share in zip(peers, differing)
                            if share > MAX_DIFFERING_SHARE]
    if disagreeing:
        raise Failure(f"the pictures do not agree: {'; '.join(disagreeing)}")


def cached_table(setup: Setup, ours: Driver, peers: dict[str, Path]) -> None:
    def second_start_ms(project: Project, method: str, icd: Path) -> float:
        with tempfile.TemporaryDirectory() as cache:
            starts = [setup.first(project, method, replace(ours, icd=icd), MESA_SHADER_CACHE_DISABLE="false",
                                  MESA_SHADER_CACHE_DIR=cache) for _ in range(2)]
        return starts[1].first_ms

    for method, title in METHODS.items():
        print_against_peers(f"{title}: process start to first frame, with Mesa's shader cache filled,", list(peers), {
            project.name: [second_start_ms(project, method, icd) for icd in (ours.icd, *peers.values())]
            for project in setup.projects()})


def threads_table(setup: Setup, ours: Driver) -> None:
    counts = sorted({min(2, max(1, ours.threads - 1)), ours.threads})
    for method, title in METHODS.items():
        print_heading(f"{title}: frame time in ms by thread count, and the speed-up", ["project", *map(str, counts)])
        ratios = {}
        for project in setup.projects():
            times = [setup.steady(project, method, replace(ours, threads=count)).frame_ms for count in counts]
            ratios[project.name] = [times[0] / time for time in times[1:]]
            print_speedups(project.name, times)
        print_means(ratios, 1)


def bytes_table(setup: Setup, ours: Driver, isas: list[str]) -> None:
    """Each instruction set with and without machine code, and between them 1, 2 and 7 threads."""
    ways = [(isa, code) for isa in isas for code in (("never", "always", "hot") if "avx" in isa else ("never",))]
    print_heading("Whether each way of running gives the same bytes, with the project's rates", ["project", *METHODS.values()])
    differing = []
    for project in setup.projects():
        cells = []
        for method, title in METHODS.items():
            pictures = {godot.play(project, method, setup.size, replace(ours, isa=isa, threads=(2, 7, 1)[i % 3]),
                                   {"VRSREF_JIT": code}, "--frames=1", "--hasty", "--rates").picture
                        for i, (isa, code) in enumerate(ways)}
            cells.append(f"{len(ways)} ways: " + ("the same" if len(pictures) == 1 else "DIFFERENT"))
            differing += [f"{project.name}, {title}"] * (len(pictures) > 1)
        print_row([project.name, *cells])
    if differing:
        raise Failure(f"the pictures are not identical: {'; '.join(differing)}")
