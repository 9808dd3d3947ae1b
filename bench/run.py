#!/usr/bin/env python3
"""Times vrsref beside other CPU Vulkan drivers. README.md explains each table."""
import argparse
import os
import platform
import shlex
import statistics
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable, Optional, Union

import engine
import timing
import workloads
from tables import (CLOSE_ENOUGH, MAX_DIFFERING_SHARE, differing_share, print_heading, print_row, print_speedups,
                    print_times)
from timing import Driver, Failure, Job, Result

SOURCE = Path(__file__).resolve().parent.parent
FOVEATED = SOURCE / "examples/foveated/scene.json"
CAPTURES = sorted([*SOURCE.glob("tests/diff/nvidia/*.vrs"), *SOURCE.glob("tests/godot/*.vrs")])
SYSTEM_PEERS = {
    "lavapipe": Path(f"/usr/share/vulkan/icd.d/lvp_icd.{platform.machine()}.json"),
    "swiftshader": Path("/usr/lib/chromium/vk_swiftshader_icd.json"),
}
WORKLOADS = [*workloads.SIX, "loops", "density", "captured", "foveated", "foveated-rates"]
COARSE_WORKLOADS = ("density", "foveated-rates")  # the peers can only draw these at 1x1


@dataclass
class Bench:
    build: Path
    peers: dict[str, Path]
    names: list[str]
    threads: int
    frames: int
    isa: Optional[str]
    cpu_time: bool
    godot: engine.Setup
    captures: list[Path]

    @property
    def folder(self) -> Path:
        return self.build / "bench"

    @property
    def six(self) -> list[str]:
        return [name for name in self.names if name in workloads.SIX]

    @property
    def driver(self) -> Driver:
        return Driver(self.build / "vrsref_icd.json", self.threads, self.isa)

    def vrsref(self, *arguments: Union[str, Path]) -> list[str]:
        return [str(self.build / "vrsref"), *map(str, arguments)]

    def job(self, scene: Path, fragment_size: int = 0) -> Job:
        return Job(self.driver.icd, self.threads, self.isa, self.build / "bench_play", scene, fragment_size)

    def capture(self, job: Job, name: str) -> Path:
        path = self.folder / f"{name}.vrs"
        timing.run_command(self.vrsref("capture", "-o", path, "--all-passes", "--", *job.command()), job)
        return path

    def workload(self, name: str) -> Job:
        if name.startswith("foveated"):
            return self.job(FOVEATED, 0 if name in COARSE_WORKLOADS else 1)
        if name == "captured":
            return self.job(self.capture(self.workload("overdraw"), name), 1)
        if name == "density":
            return self.job(workloads.overdraw(self.folder).with_density_map().save(name))
        return self.job((workloads.SIX | {"loops": workloads.loops})[name](self.folder).save(name))

    def on_peers(self, job: Job) -> list[Job]:
        return [replace(job, icd=icd, fragment_size=1) for icd in self.peers.values()]

    def median(self, result: Result) -> float:
        return statistics.median(result.cpu_ms if self.cpu_time else result.wall_ms)

    def medians(self, jobs: list[Job]) -> list[float]:
        return [self.median(result) for result in timing.interleave(jobs, self.frames)]


def print_against_peers(title: str, bench: Bench, names: list[str], measure: Callable[[str], list[float]]) -> None:
    """With several peers, a last column has whichever of them is the fastest on each workload."""
    has_fastest = len(bench.peers) > 1
    print_heading(title, ["workload", "vrsref", *bench.peers] + ["fastest peer"] * has_fastest)
    ratios = {}
    for name in names:
        times = measure(name)
        if has_fastest:
            times.append(min(times[1:]))
        ratios[name] = [time / times[0] for time in times[1:]]
        print_times(name, times, ratios[name])
    if bench.six and bench.peers:
        means = map(statistics.geometric_mean, zip(*(ratios[name] for name in bench.six)))
        print_row([f"geomean of {len(bench.six)}", "", *(f"{mean:.2f}x" for mean in means)])


def peers_table(bench: Bench) -> None:
    details = {}
    shares: dict[str, float] = {}

    def measure(name: str) -> list[float]:
        job = bench.workload(name)
        ours, *theirs = timing.interleave([job, *bench.on_peers(job)], bench.frames)
        at_1x1 = timing.interleave([replace(job, fragment_size=1)], 0)[0] if name in COARSE_WORKLOADS else ours
        details[name] = [f"{ours.peak_mib:.0f}"]
        for peer, result in zip(bench.peers, theirs):
            share = shares[f"{name} on {peer}"] = differing_share(at_1x1.texels, result.texels)
            details[name].append(f"{result.peak_mib:.0f}, {share:.3%}")
        return [bench.median(result) for result in (ours, *theirs)]

    print_against_peers("Frame time in ms, and how many times as fast vrsref is", bench, bench.names, measure)
    print_heading(f"Peak memory in MiB, and components that differ from vrsref's by over {CLOSE_ENOUGH}/255",
                  ["workload", "vrsref", *bench.peers])
    for name, cells in details.items():
        print_row([name, *cells])
    disagreeing = [label for label, share in shares.items() if share > MAX_DIFFERING_SHARE]
    if disagreeing:
        raise Failure(f"the pictures do not agree: {', '.join(disagreeing)}")


def cold_table(bench: Bench) -> None:
    def measure(name: str) -> list[float]:
        job = bench.workload(name)
        rounds = [[timing.cold_start_ms(each) for each in (job, *bench.on_peers(job))] for _ in range(bench.frames)]
        return [statistics.median(times) for times in zip(*rounds)]

    print_against_peers("Process start to first frame in ms, and how many times as fast vrsref is", bench, bench.six,
                        measure)


def rates_table(bench: Bench) -> None:
    print_heading("Frame time in ms by rate, and the speed-up", ["workload", "1x1", "2x2", "4x4", "changing"])
    for name in bench.six:
        job = bench.workload(name)
        changing = workloads.SIX[name](bench.folder).with_changing_rates().save(f"{name}-changing")
        print_speedups(name, bench.medians([replace(job, fragment_size=size) for size in (1, 2, 4)] +
                                           [bench.job(changing)]))


def instruction_sets() -> list[str]:
    flags = Path("/proc/cpuinfo").read_text().split()
    return ["scalar"] + [isa for isa, flag in (("avx2", "avx2"), ("avx512", "avx512vl"), ("neon", "asimd"))
                         if flag in flags]


def isa_table(bench: Bench) -> None:
    isas = instruction_sets()
    print_heading("Frame time in ms by instruction set, and the speed-up", ["workload", *isas])
    for name in bench.names:
        job = bench.workload(name)
        results = timing.interleave([replace(job, isa=isa) for isa in isas], bench.frames)
        print_speedups(name, [bench.median(result) for result in results])
        require_same_bytes(name, results)


def threads_table(bench: Bench) -> None:
    counts = sorted({1 << power for power in range(bench.threads.bit_length())} | {bench.threads})
    print_heading("Frame time in ms by thread count, and the speed-up", ["workload", *map(str, counts)])
    for name in bench.names:
        job = bench.workload(name)
        results = timing.interleave([replace(job, threads=count) for count in counts], bench.frames)
        print_speedups(name, [bench.median(result) for result in results])
        require_same_bytes(name, results)


def require_same_bytes(name: str, results: list[Result]) -> None:
    if any(result.texels != results[0].texels for result in results):
        raise Failure(f"the pictures of {name} are not identical")


def size_table(bench: Bench) -> None:
    print_heading("Ten times the work", ["of", "once, ms", "tenfold, ms", "once, MiB", "tenfold, MiB"])
    for name, make in workloads.TENFOLD.items():
        jobs = [bench.job(make(bench.folder, factor).save(f"{name}-times-{factor}")) for factor in (1, 10)]
        results = timing.interleave(jobs, bench.frames)
        once, tenfold = map(bench.median, results)
        print_row([name, f"{once:.1f}", f"{tenfold:.1f} ({tenfold / once:.2f}x)",
                   *(f"{result.peak_mib:.0f}" for result in results)])


def tools_table(bench: Bench) -> None:
    ours = bench.job(FOVEATED)
    commands = {
        "render": bench.vrsref("render", FOVEATED, "-o", bench.folder / "foveated.png"),
        "explain": bench.vrsref("explain", FOVEATED, "--pixel", "400,800"),
        "diff, vrsref": bench.vrsref("diff", bench.capture(ours, "foveated")),
    }
    for peer, job in zip(bench.peers, bench.on_peers(ours)):
        commands[f"diff, {peer}"] = bench.vrsref("diff", bench.capture(job, f"foveated-{peer}"))
    print_heading("Whole commands on the foveated example; diff judges each driver's capture", ["command", "ms"])
    for name, command in commands.items():
        print_row([name, f"{timing.command_ms(command, ours, bench.frames):.0f}"])


def diff_table(bench: Bench) -> None:
    print_heading("Processor time in ms: of the pass that takes longest to draw, and of whole commands",
                  ["capture", "drawing", "judging", "render", "diff"])
    job = bench.job(FOVEATED)
    for capture in bench.captures:
        lines = timing.run_command([str(bench.build / "bench_judge"), str(capture)], job).splitlines()
        if not lines:
            raise Failure(f"no pass of {capture} passes")
        drawing, judging = max(tuple(map(float, line.split()[1:])) for line in lines)
        drawn = timing.processor_ms(bench.vrsref("render", "--quiet", capture), job, bench.frames)
        judged = timing.processor_ms(bench.vrsref("diff", capture), job, bench.frames)
        print_row([capture.stem, f"{drawing:.1f}", f"{judging:.0f} ({judging / drawing:.1f}x)",
                   f"{drawn:.0f}", f"{judged:.0f} ({judged / drawn:.1f}x)"])


def layer_table(bench: Bench) -> None:
    capture = tuple(bench.vrsref("capture", "-o", bench.folder / "idle.vrs"))
    launchers = {"alone again": (), "any frame chosen": (*capture, "--"),
                 "a later one chosen": (*capture, "--frames", "1000", "--")}
    for driver, icd in ({"vrsref": bench.driver.icd} | bench.peers).items():
        print_heading(f"Frame time on {driver}, and its ratio under a layer that captures nothing",
                      ["workload", "alone, ms", *launchers])
        for name in bench.six:
            job = replace(bench.workload(name), icd=icd)
            rounds = timing.take_turns([job, *(replace(job, launcher=one) for one in launchers.values())], bench.frames)
            ratios = zip(*([time / alone for time in others] for alone, *others in rounds))
            print_row([name, f"{statistics.median(times[0] for times in rounds):.2f}",
                       *(f"{statistics.median(column):.3f}x" for column in ratios)])


TABLES = {"peers": peers_table, "cold": cold_table, "rates": rates_table, "isa": isa_table, "threads": threads_table,
          "size": size_table, "tools": tools_table, "diff": diff_table, "layer": layer_table}
ENGINE_TABLES: dict[str, Callable[[Bench], None]] = {
    "engine": lambda bench: engine.peers_table(bench.godot, bench.driver, bench.peers),
    "engine-cached": lambda bench: engine.cached_table(bench.godot, bench.driver, bench.peers),
    "engine-threads": lambda bench: engine.threads_table(bench.godot, bench.driver),
    "engine-bytes": lambda bench: engine.bytes_table(bench.godot, bench.driver,
                                                     [bench.isa] if bench.isa else instruction_sets()),
}


def parse_peer(text: str) -> tuple[str, Path]:
    name, _, icd = text.partition("=")
    if not Path(icd).is_file():
        raise argparse.ArgumentTypeError(f"'{text}' is not a name, '=' and a driver's manifest")
    return name, Path(icd).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", default="peers", choices=[*TABLES, *ENGINE_TABLES, "all"])
    parser.add_argument("-w", "--workload", action="append", choices=WORKLOADS, help="only this one; may be repeated")
    parser.add_argument("--build", type=Path, default=SOURCE / "build", help="the build folder")
    parser.add_argument("--peer", action="append", type=parse_peer, default=[], metavar="NAME=ICD.json",
                        help="a further driver to compare with")
    parser.add_argument("--no-system-peers", action="store_true", help="leave out the installed drivers")
    parser.add_argument("--threads", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--frames", type=int, default=7, help="how many to take each median of")
    parser.add_argument("--isa", help="the instruction set of vrsref")
    parser.add_argument("--cpu-time", action="store_true", help="give frame times as CPU time, for a busy machine")
    parser.add_argument("--godot", default="godot", metavar="COMMAND", help="starts Godot 4.6, for the engine's tables")
    parser.add_argument("--demos", type=Path, metavar="FOLDER", help="holds Godot's demos: 3d/ of godot-demo-projects")
    parser.add_argument("-p", "--project", action="append", choices=engine.PROJECTS, help="only this; may be repeated")
    parser.add_argument("--capture", action="append", type=Path, help="for the diff's table; may be repeated")
    parser.add_argument("--size", default="1280x720", help="of Godot's window")
    arguments = parser.parse_args()
    if arguments.threads < 1 or arguments.frames < 1:
        parser.error("--threads and --frames must be at least 1")
    if not (arguments.build / "bench_play").exists():
        parser.error(f"{arguments.build} has no bench_play: build the project first")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    cache = arguments.build / "CMakeCache.txt"
    if cache.exists() and "VRSREF_ASSERTIONS:BOOL=ON" in cache.read_text():
        print(f"bench: {arguments.build} has assertions; build it with -DVRSREF_ASSERTIONS=OFF", file=sys.stderr)
        return 2
    peers = {name: icd for name, icd in SYSTEM_PEERS.items() if icd.exists() and not arguments.no_system_peers}
    names = arguments.project or (engine.PROJECTS if arguments.demos else list(engine.OWN))
    if not arguments.demos and not set(names) <= set(engine.OWN):
        print("bench: say where the demos are, with --demos", file=sys.stderr)
        return 2
    godot = engine.Setup(shlex.split(arguments.godot), arguments.demos, names, arguments.size, arguments.frames)
    bench = Bench(arguments.build.resolve(), peers | dict(arguments.peer), arguments.workload or WORKLOADS,
                  arguments.threads, arguments.frames, arguments.isa, arguments.cpu_time, godot,
                  arguments.capture or CAPTURES)
    print(f"Threads: {bench.threads}. Medians of {bench.frames}." + " Frame times are CPU time." * bench.cpu_time)
    status = 0
    for name in TABLES if arguments.table == "all" else [arguments.table]:
        try:
            (TABLES | ENGINE_TABLES)[name](bench)
        except Failure as failure:
            print(f"bench: {failure}", file=sys.stderr)
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
