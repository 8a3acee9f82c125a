"""Timing, verifying and printing."""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
# Does all the work of a part once, verifies it, and gives the seconds that each piece took.
Lap = Callable[[], dict[str, float]]


class Missing(Exception):
    """Something that a row needs is not installed."""


def require(tool: str) -> str:
    path = shutil.which(tool)
    if not path:
        raise Missing(f"`{tool}` is not installed")
    return path


def timed(*command: object, cwd: Path | None = None, code: int = 0, **variables: str) -> tuple[float, bytes]:
    """The seconds that a command takes, and its standard output. It must exit with `code`."""
    words, environment = [str(word) for word in command], os.environ | variables
    start = time.perf_counter()
    done = subprocess.run(words, cwd=cwd, env=environment, check=False, stdin=subprocess.DEVNULL, capture_output=True)
    taken = time.perf_counter() - start
    if done.returncode != code:
        said = (done.stdout[-2000:] + done.stderr[-2000:]).decode(errors="replace")
        raise RuntimeError(f"{words} exited with {done.returncode}:\n{said}")
    return taken, done.stdout


def seconds(*command: object, cwd: Path | None = None, code: int = 0) -> float:
    return timed(*command, cwd=cwd, code=code)[0]


def write(path: Path, text: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)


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
    testlib: Path | None
    problems: int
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

    def ours(self, place: Path, *arguments: object, code: int = 0) -> tuple[float, bytes]:
        """Runs inp2out in `place`, with a cache that no other place shares."""
        return timed(self.binary, *arguments, cwd=place, code=code, INP2OUT_CACHE_DIR=f"{place}.cache")

    def expect(self, place: Path, *arguments: object, code: int = 0, **statuses: int) -> float:
        """Times a command, which must give so many tests each status."""
        taken, output = self.ours(place, *arguments, "--json", code=code)
        events = map(json.loads, output.splitlines())
        found = Counter(event["status"].replace("-", "_") for event in events if event["event"] == "test")
        assert found == Counter(statuses), (arguments, found)
        return taken

    def medians(self, lap: Lap) -> dict[str, float]:
        """A lap takes all sides in turn, so that a slow spell hits all."""
        laps = []
        for _ in range(self.rounds):
            os.sync()
            laps.append(lap())
        return {name: statistics.median(times[name] for times in laps) for name in laps[0]}

    def row(self, work: str, ours: float, against: str, theirs: float) -> None:
        self.line(work, duration(ours), against, duration(theirs), theirs / ours)

    def line(self, work: str, ours: str, against: str = "", theirs: str = "", ratio: float | None = None) -> None:
        shown = "" if ratio is None else f"{ratio:.{0 if ratio >= 20 else 1 if ratio >= 5 else 2}f}×"
        print(f"| {work} | {ours} | {against} | {theirs} | {shown} |", flush=True)

    def skip(self, work: str, lack: Missing) -> None:
        self.line(work, "", f"SKIPPED: {lack}")
