"""Timing, verifying and printing."""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
# Does its work once, with its answers going to the given new folder, and returns the seconds taken.
Contender = Callable[[Path], float]


class Missing(Exception):
    """Something that a row needs is not installed."""


def require(tool: str) -> str:
    path = shutil.which(tool)
    if not path:
        raise Missing(f"`{tool}` is not installed")
    return path


def seconds(*command: object, cwd: Path | None = None, **variables: str) -> float:
    words, environment = [str(word) for word in command], os.environ | variables
    start = time.perf_counter()
    subprocess.run(words, cwd=cwd, env=environment, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def answers_in(folder: Path) -> dict[str, bytes]:
    return {path.stem: path.read_bytes() for path in folder.rglob("*.OUT")}


def duration(value: float) -> str:
    return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.{0 if value >= 0.1 else 1 if value >= 0.01 else 2}f} ms"


@dataclass
class Bench:
    binary: Path
    folder: Path
    baselines: Path | None
    workloads: Path | None
    rounds: int
    seed: int
    numbers: Iterator[int] = field(default_factory=itertools.count)

    def new_folder(self) -> Path:
        """Nothing is reused or deleted on the way: ext4 makes files slowly just after a mass delete."""
        folder = self.folder / str(next(self.numbers))
        folder.mkdir()
        return folder

    def build(self, source: Path) -> Path:
        program = self.folder / source.stem
        if not program.exists():
            seconds(require("g++"), "-O2", "-w", source, "-o", program)
        return program

    def baseline(self, kind: str) -> Path:
        if not self.baselines or not (self.baselines / f"{kind}.cpp").exists():
            raise Missing(f"no folder of baselines has {kind}.cpp")
        return self.build(self.baselines / f"{kind}.cpp")

    def ours(self, tests: Path, *flags: object, **variables: str) -> Contender:
        return lambda out: seconds(self.binary, "run", tests, "-q", "--name", "p", *flags, cwd=out, **variables)

    def race(self, *contenders: Contender) -> list[tuple[float, Path]]:
        """Takes them in turn, so that a slow spell hits all. Gives each one's median, and its last folder."""
        laps = []
        for _ in range(self.rounds):
            lap = []
            for contender in contenders:
                out = self.new_folder()
                os.sync()
                lap.append((contender(out), out))
            laps.append(lap)
        return [(statistics.median(time for time, _ in own), own[-1][1]) for own in zip(*laps)]

    def verify(self, kind: str, tests: Path, out: Path) -> None:
        """Holds the answers that `ours` left in `out` to the type's checker."""
        command = [str(self.binary), "check", str(tests), "-t", kind, "--name", "p", "--json", "-q"]
        events = subprocess.run(command, cwd=out, check=True, capture_output=True).stdout.splitlines()
        assert json.loads(events[-1])["total"] > 0

    def row(self, work: str, ours: float, against: str, theirs: float) -> None:
        self.line(work, duration(ours), against, duration(theirs), theirs / ours)

    def line(self, work: str, ours: str, against: str = "", theirs: str = "", ratio: float | None = None) -> None:
        shown = "" if ratio is None else f"{ratio:.{0 if ratio >= 20 else 1 if ratio >= 5 else 2}f}×"
        print(f"| {work} | {ours} | {against} | {theirs} | {shown} |", flush=True)

    def skip(self, work: str, lack: Missing) -> None:
        self.line(work, "", f"SKIPPED: {lack}")
