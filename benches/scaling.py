"""Growth and memory."""

from functools import partial
from pathlib import Path

import inputs
from harness import Bench, answers_in, require, timed, write

MAZE, ANSWER = b"4 2\n....\n....\n", b"2\n"
LAYOUTS = {"of one name": "contest{}/MAZE/Test01/MAZE", "in one folder": "BAI{}"}


def problems(bench: Bench) -> None:
    def lap(pattern: str) -> dict[str, float]:
        times = {}
        for count in [100, 1000]:
            place = bench.new_folder()
            for number in range(count):
                write(place / f"{pattern.format(number)}.INP", MAZE)
                write(place / f"{pattern.format(number)}.OUT", ANSWER)
            times[f"init {count}"] = bench.ours(place, "init")[0]
            assert (place / "config.toml").read_text().count("[[problem]]") == count
            times[f"check {count}"] = bench.expect(place, "check", "-j2", ok=count)
            times[f"run {count}"] = bench.expect(place, "run", "-j2", created=count)
            assert [path.read_bytes() for path in (place / "out").rglob("*.OUT")] == [ANSWER] * count
        return times

    for layout, pattern in LAYOUTS.items():
        times = bench.medians(partial(lap, pattern))
        works = {"init": f"**100 problems {layout}**: `init`", "check": "`check`", "run": "`run`"}
        for command, work in works.items():
            bench.row(work, times[f"{command} 100"], "1,000 problems", times[f"{command} 1000"])


def memory(bench: Bench) -> None:
    def peak(work: str, tests: Path, count: int) -> None:
        out = bench.new_folder()
        command = [require("time"), "-f%M", "-o", out / "peak", bench.binary, "run", tests, "-t", "robot", "-j2"]
        timed(*command, cwd=out, INP2OUT_CACHE_DIR=f"{out}.cache")
        assert len(answers_in(out)) == count
        bench.line(work, f"{int((out / 'peak').read_text()) / 1024:.1f} MiB")

    large = inputs.full_size(bench, "robot").values()
    peak("**Peak memory**: full-size `robot` tests", inputs.folder_of(bench, large), len(large))
    peak("100,000 tiny tests", inputs.folder_of(bench, inputs.tiny_robots(bench, 100_000)), 100_000)
