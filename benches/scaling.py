"""Threads, memory, growth and start-up."""

import random
import subprocess
from pathlib import Path

import inputs
from harness import PROJECT, Bench, Contender, Missing, answers_in, require, seconds


def threads(bench: Bench) -> None:
    large = [*inputs.full_size(bench, "robot").values()]
    tests = inputs.folder_of(bench, inputs.tiny_robots(bench, 2000) + (large * 200)[:200])
    (two, out), (one, serial_out) = bench.race(*(bench.ours(tests, "-t", "robot", jobs) for jobs in ["-j2", "-j1"]))
    assert answers_in(out) == answers_in(serial_out)
    bench.row("200 large and 2,000 tiny tests, `-j2`", two, "`-j1`", one)


def memory(bench: Bench) -> None:
    def peak(work: str, kind: str, tests: Path, jobs: str = "-j1") -> None:
        out = bench.new_folder()
        seconds(require("time"), "-f%M", "-o", out / "peak", bench.binary, "run", tests, "-t", kind, jobs, cwd=out)
        bench.line(f"Peak memory: {work}", f"{int((out / 'peak').read_text()) / 1024:.1f} MiB")

    for kind in ["robot", "checkers"]:
        peak(f"every full-size `{kind}` shape", kind, inputs.folder_of(bench, inputs.full_size(bench, kind).values()))
    for cases in [200_000, 20_000_000]:
        tests = inputs.folder_of(bench, [inputs.bishop(random.Random(bench.seed), cases)])
        peak(f"`bishop`, {cases:,} cases", "bishop", tests)
    tests = inputs.folder_of(bench, inputs.tiny_robots(bench, 100_000), "Test{}/ROBOT.INP")
    peak("100,000 tests, `-j2`", "robot", tests, "-j2")


def growth(bench: Bench) -> None:
    chance = random.Random(bench.seed)
    sizes = [
        ("robot", "4,800²", inputs.robot(chance, 1500, 2), inputs.robot(chance, 4800, 2)),
        ("checkers", "1,580²", inputs.checkers(500), inputs.checkers(1580)),
        ("bishop", "2,000,000 cases", inputs.bishop(chance, 200_000), inputs.bishop(chance, 2_000_000)),
    ]
    for kind, size, *texts in sizes:
        contenders = [bench.ours(inputs.folder_of(bench, [text] * 10), "-t", kind, "-j1") for text in texts]
        (small, _), (large, out) = bench.race(*contenders)
        assert len(answers_in(out)) == 10
        bench.row(f"A tenth of `{kind}` {size}", small / 10, "the whole", large / 10)
    for layout, pattern in [("one folder", "{}.INP"), ("a folder each", "Test{}/ROBOT.INP")]:
        folders = [inputs.folder_of(bench, inputs.tiny_robots(bench, count), pattern) for count in [10_000, 100_000]]
        runs = [run for tests in folders for run in first_and_again(bench.ours(tests, "-t", "robot", "-j2"))]
        small, small_again, large, large_again = (time for time, _ in bench.race(*runs))
        bench.row(f"10,000 tests in {layout}", small, "100,000", large)
        bench.row("The same, run again", small_again, "100,000", large_again)


def first_and_again(contender: Contender) -> list[Contender]:
    used = []

    def first(out: Path) -> float:
        used.append(out)
        return contender(out)

    return [first, lambda _: contender(used[-1])]


def start_up(bench: Bench) -> None:
    times = 300
    builds = {"": bench.binary}
    if static := next(PROJECT.glob("target/*-linux-*/release/inp2out"), None):
        builds[", static build"] = static
    for kind, text in [("robot", b"4 2\n....\n....\n"), ("checkers", inputs.checkers(8)), ("bishop", b"1\nA 1 C 1\n")]:
        test = inputs.folder_of(bench, [text]) / "0.INP"
        try:
            commands = [[str(bench.baseline(kind))], *([str(path), "solve", kind] for path in builds.values())]
        except Missing as lack:
            bench.skip(f"`solve {kind}`", lack)
            continue
        lengths = {len(subprocess.check_output(command, input=text).split()) for command in commands}
        assert len(lengths) == 1

        def repeated(command: list[str], test: Path = test) -> Contender:
            loop = f'for ((turn = 0; turn < {times}; turn++)); do "$@" <"$0"; done'
            return lambda _: seconds("bash", "-ec", loop, test, *command) / times

        (theirs, _), *ours = bench.race(*map(repeated, commands))
        for build, (time, _) in zip(builds, ours):
            bench.row(f"`solve {kind}` on a tiny input{build}", time, "baseline", theirs)
