"""Runs a Godot project on a Vulkan driver, and measures it."""
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from timing import Driver, Failure

TIMER = Path(__file__).resolve().parent / "timer.gd"
METHODS = {"forward_plus": "Forward+", "mobile": "Mobile"}


@dataclass(frozen=True)
class Project:
    name: str
    command: tuple[str, ...]  # starts Godot in it
    arguments: tuple[str, ...]  # for its scripts


@dataclass(frozen=True)
class Run:
    first_ms: float  # from the start of the process
    frame_ms: float  # the median of the steady frames, if there were any
    peak_mib: float
    picture: bytes  # the last frame
    log: str


def play(project: Project, method: str, size: str, driver: Driver, settings: dict[str, str], *options: str) -> Run:
    """`options` are those of timer.gd."""
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder, "picture.rgb")
        timer = {"BENCH_TIMER": " ".join(options), "BENCH_PICTURE": str(picture)}
        command = [*project.command, "--audio-driver", "Dummy", "--fixed-fps", "30", "--disable-vsync",
                   "--rendering-method", method, "--resolution", size, "--script", str(TIMER), "--", *project.arguments]
        start = time.time()
        try:
            log = subprocess.run(command, env=driver.environment() | settings | timer, preexec_fn=driver.confine,
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
                                 check=False).stdout
        except OSError as error:
            raise Failure(f"cannot start {command[0]}: {error.strerror}; name Godot with --godot") from error
        # Without Vulkan, Godot goes on with OpenGL.
        if not picture.exists() or not re.search(r"^Vulkan .* Using Device", log, re.MULTILINE):
            raise Failure(f"{driver.icd} did not draw {project.name}:\n{log}")

        def reported(name: str) -> list[float]:
            return [float(value) for value in re.findall(rf"^timer: {name} (\S+)", log, re.MULTILINE)]

        return Run(1000 * (reported("first")[0] - start), statistics.median(reported("frame") or [0]),
                   reported("peak")[0] / 1024, picture.read_bytes(), log)
