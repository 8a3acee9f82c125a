"""Making and judging the job's tests with testlib programs, against BAPCtools."""

import re
from pathlib import Path

import job
from harness import Bench, Missing, require, timed, write

GENERATOR = """#include "testlib.h"
int main(int argc, char *argv[]) {
    registerGen(argc, argv, 1);
    int n = atoi(argv[1]);
    printf("%d\\n", n);
    for (int i = 1; i <= n; i++) printf("%d%c", rnd.next(1000000000), i < n ? ' ' : '\\n');
}
"""
VALIDATOR = """#include "testlib.h"
int main() {
    registerValidation();
    int n = inf.readInt(1, 100000, "n");
    inf.readEoln();
    inf.readInts(n, 0, 1000000000, "a");
    inf.readEoln();
    inf.readEof();
    return 42;
}
"""
CHECKER = """#include "testlib.h"
int main(int argc, char *argv[]) {
    registerTestlibCmd(argc, argv);
    long long expected = ans.readLong(), found = ouf.readLong();
    quitf(expected == found ? _ok : _wa, "expected %lld, found %lld", expected, found);
}
"""
# BAPCtools calls a checker as Kattis does.
KATTIS_CHECKER = "#define OK_EXIT_CODE 42\n" + "".join(
    f"#define {verdict}_EXIT_CODE 43\n" for verdict in ["WA", "PE", "DIRT", "UNEXPECTED_EOF"]
)
KATTIS_CHECKER += CHECKER.replace(
    "registerTestlibCmd(argc, argv);",
    'char in[] = "/dev/stdin", *files[] = {argv[0], argv[1], in, argv[2]}; registerTestlibCmd(4, files);',
)
# It exits with 1 for its warnings on bits/stdc++.h and testlib.h, so its results are verified instead.
BAPCTOOLS = '{ "$0" generate -j2 --no-bar; "$0" run -G -aa -j2 --no-bar; } 2>&1 || true'
CONFIG = """[[problem]]
dir = "tests"
solution = "p.cpp"
generator = "generator.cpp"
validator = "validator.cpp"
checker = "checker.cpp"
"""
PROBLEM_YAML = """problem_format_version: 2025-09
type: pass-fail
name:
  en: Median
uuid: 7f0c1c1e-5d0b-4c57-9a35-0c6d1f6e2b41
credits: inp2out
license: public domain
limits:
  time_limit: 1.0
"""


def our_problem(place: Path, header: bytes) -> None:
    groups = (
        f'[[problem.tests]]\ncount = {job.SIZES.count(size)}\nargs = ["{size}"]\n' for size in sorted({*job.SIZES})
    )
    write(place / "config.toml", CONFIG + "".join(groups))
    write(place / "testlib.h", header)
    for name, text in [("p", job.source(0)), ("generator", GENERATOR), ("validator", VALIDATOR), ("checker", CHECKER)]:
        write(place / f"{name}.cpp", text)


def their_problem(place: Path, header: bytes) -> None:
    plan = "".join(f"      - '': generator {size} {{seed:{number}}}\n" for number, size in enumerate(job.SIZES))
    start = "version: 2025-12\nsolution: /submissions/accepted/p.cpp\ndata:\n  secret:\n    data:\n"
    write(place / "generators/generators.yaml", start + plan)
    write(place / "problem.yaml", PROBLEM_YAML)
    write(place / "statement/problem.en.tex", "\\problemname{Median}\n")
    write(place / "submissions/accepted/p.cpp", job.source(0))
    programs = {"generators/generator": GENERATOR, "input_validators/a": VALIDATOR, "output_validator": KATTIS_CHECKER}
    for folder, text in programs.items():
        write(place / folder / "main.cpp", text)
        write(place / folder / "testlib.h", header)


def verify(folder: Path, input_suffix: str, answer_suffix: str) -> None:
    tests = {path: path.read_bytes() for path in folder.rglob(f"*{input_suffix}")}
    assert sorted(int(text.split()[0]) for text in {*tests.values()}) == job.SIZES
    assert all(path.with_suffix(answer_suffix).read_bytes() == job.answer(text, 0) for path, text in tests.items())


def against_bapctools(bench: Bench) -> None:
    if not bench.testlib or not (bench.testlib / "testlib.h").exists():
        raise Missing("no folder of --testlib has testlib.h")
    header, bt = (bench.testlib / "testlib.h").read_bytes(), require("bt")

    def lap() -> dict[str, float]:
        ours, theirs, their_cache = bench.new_folder(), bench.new_folder() / "median", bench.new_folder()
        our_problem(ours, header)
        their_problem(theirs, header)
        times = {}
        for turn, status in [("empty", "created"), ("again", "unchanged")]:
            times[turn] = bench.expect(ours, "gen", "-j2", code=0, **{status: 20})
            times[turn] += bench.expect(ours, "judge", "-j2", ok=20)
            times[f"bt {turn}"], said = timed("sh", "-c", BAPCTOOLS, bt, cwd=theirs, TMPDIR=str(their_cache))
            assert re.search(rb"accepted/p.cpp: +AC ", said), said.decode()
            verify(ours / "tests", ".INP", ".OUT")
            verify(theirs / "data", ".in", ".ans")
        return times

    times = bench.medians(lap)
    bench.row("**`gen` and `judge` with testlib**, with an empty cache", times["empty"], "BAPCtools", times["bt empty"])
    bench.row("Again", times["again"], "BAPCtools, again", times["bt again"])
