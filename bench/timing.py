"""Runs bench_play on Vulkan drivers, and measures it."""
import math
import os
import resource
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import Optional

WARM_UP_FRAMES = 2
SETTLE_SECONDS = 0.05  # OpenMP's threads spin for up to 20 ms after a frame, which would slow the next job
TURN_MS = 100
STARTS = 8


class Failure(Exception):
    """Something that was to be measured did not run."""


@dataclass(frozen=True)
class Driver:
    icd: Path
    threads: int
    isa: Optional[str]

    def environment(self) -> dict[str, str]:
        settings = {
            "VK_ICD_FILENAMES": str(self.icd), "VK_DRIVER_FILES": str(self.icd), "NODEVICE_SELECT": "1",
            "OMP_NUM_THREADS": str(self.threads), "LP_NUM_THREADS": str(self.threads),
            "MESA_SHADER_CACHE_DISABLE": "true",
        }
        return dict(os.environ) | settings | ({"VRSREF_ISA": self.isa} if self.isa else {})

    def confine(self) -> None:
        """Keeps the calling process to a processor per thread, so that no driver's helper threads get more."""
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:self.threads])


@dataclass(frozen=True)
class Job(Driver):
    """A scene on a driver."""

    player: Path
    scene: Path
    fragment_size: int = 0  # forced, unless 0
    launcher: tuple[str, ...] = ()  # a command that starts the player

    def command(self, *options: str) -> list[str]:
        return [*self.launcher, str(self.player), "-r", str(self.fragment_size), *options, str(self.scene)]


@dataclass
class Result:
    wall_ms: list[float] = field(default_factory=list)
    cpu_ms: list[float] = field(default_factory=list)
    peak_mib: float = 0
    texels: bytes = b""


class Player:
    """A running job, which plays a frame when it is told to."""

    def __init__(self, job: Job, cleanup: ExitStack) -> None:
        self.job = job
        self.result = Result()
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.picture = folder / "picture.raw"
        self.log = cleanup.enter_context(tempfile.TemporaryFile("w+"))
        (folder / "SwiftShader.ini").write_text(f"[Processor]\nThreadCount={job.threads}\n")
        self.process = cleanup.enter_context(subprocess.Popen(
            job.command("-w", "-o", str(self.picture)), cwd=folder, env=job.environment(), preexec_fn=job.confine,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self.log, bufsize=0))

    def failure(self) -> Failure:
        self.log.seek(0)
        return Failure(f"{self.job.icd} did not play {self.job.scene}:\n{self.log.read()}")

    def play_frames(self, count: int) -> list[tuple[float, float]]:
        """With no pause between them."""
        assert self.process.stdin and self.process.stdout
        times = []
        try:
            self.process.stdin.write(b"\n" * count)
            for _ in range(count):
                wall, cpu = map(float, self.process.stdout.readline().split())
                times.append((wall, cpu))
        except (BrokenPipeError, ValueError) as error:
            raise self.failure() from error
        return times

    def play_frame(self) -> tuple[float, float]:
        return self.play_frames(1)[0]

    def finish(self) -> Result:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        self.result.peak_mib = int(status.split("VmHWM:")[1].split()[0]) / 1024
        self.process.communicate()
        if not self.picture.exists():
            raise self.failure()
        self.result.texels = self.picture.read_bytes()
        return self.result


def interleave(jobs: list[Job], frames: int) -> list[Result]:
    """Plays a frame of each job in turn, so that whatever else the machine does weighs on all alike."""
    with ExitStack() as cleanup:
        players = []
        for job in jobs:
            players.append(Player(job, cleanup))
            for _ in range(WARM_UP_FRAMES):
                players[-1].play_frame()
        for _ in range(frames):
            for player in players:
                time.sleep(SETTLE_SECONDS)
                wall, cpu = player.play_frame()
                player.result.wall_ms.append(wall)
                player.result.cpu_ms.append(cpu)
        results = [player.finish() for player in players]
    return results


def take_turns(jobs: list[Job], rounds: int) -> list[list[float]]:
    """Each job's frame time in each round, for differences that are smaller than the machine's drift, or than those
    between two processes. So the jobs start several times, and play many frames in a row, in an order that changes."""
    times: list[list[float]] = []
    for start in range(STARTS):
        with ExitStack() as cleanup:
            order = [(start + i) % len(jobs) for i in range(len(jobs))]
            players = {i: Player(jobs[i], cleanup) for i in order}
            warm = [player.play_frames(WARM_UP_FRAMES)[-1][0] for player in players.values()]
            count = math.ceil(TURN_MS / min(warm))
            for _ in range(rounds):
                times.append([0.0] * len(jobs))
                for i, player in players.items():
                    time.sleep(SETTLE_SECONDS)
                    times[-1][i] = statistics.median(wall for wall, _ in player.play_frames(count))
    return times


def cold_start_ms(job: Job) -> float:
    """From the start of the process to its first picture in host memory."""
    with ExitStack() as cleanup:
        start = time.perf_counter()
        Player(job, cleanup).play_frame()
        end = time.perf_counter()
    return 1000 * (end - start)


def run_command(command: list[str], job: Job) -> str:
    """Runs a command with the job's driver and threads, and returns its output."""
    done = subprocess.run(command, env=job.environment(), preexec_fn=job.confine, capture_output=True, text=True,
                          check=False)
    if done.returncode:
        raise Failure(f"{' '.join(command)} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def processor_ms(command: list[str], job: Job, repeats: int) -> float:
    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        run_command(command, job)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)

    return statistics.median(once() for _ in range(repeats))


def command_ms(command: list[str], job: Job, repeats: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        run_command(command, job)
        return 1000 * (time.perf_counter() - start)

    return statistics.median(once() for _ in range(repeats))
