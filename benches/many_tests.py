"""Thousands of tiny tests, where the time goes to processes and files."""

import random
from pathlib import Path

import inputs
from harness import Bench, Contender, Missing, answers_in, require, seconds
from solvers import shell_loop

A_PLUS_B = "#include <iostream>\nint main() { long long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n"
# Stands in for the compiler, and notes when it ran.
TIMED_COMPILER = """#!/bin/bash
start=$EPOCHREALTIME
g++ "$@" || exit
[[ $1 == --version ]] || echo "$start $EPOCHREALTIME" >>"$COMPILE_LOG"
"""


def xargs(program: Path, tests: Path) -> Contender:
    line = """ls | xargs -P2 -n1 sh -c '"$0" <"$2" >"$1/${2%.INP}.OUT"' "$0" "$1" """
    return lambda out: seconds("sh", "-c", line, program, out, cwd=tests)


def gnu_parallel(program: Path, tests: Path) -> Contender:
    line = """ls | "$2" -j2 "${0@Q} <{} >${1@Q}/{.}.OUT" """
    tool = require("parallel")
    return lambda out: seconds("bash", "-c", line, program, out, tool, cwd=tests)


def oj(program: Path, tests: Path) -> Contender:
    tool = require("oj")
    python = Path(tool).read_text().splitlines()[0].removeprefix("#!")
    without_update_check = (
        "import logging, onlinejudge_command.update_checking as check; check.run = lambda: True; "
        "logging.disable(); from onlinejudge_command.main import main; main()"
    )

    def contender(out: Path) -> float:
        # It writes only beside the inputs.
        for test in tests.iterdir():
            (out / f"{test.stem}.in").hardlink_to(test)
        taken = seconds(python, "-c", without_update_check, "generate-output", "-j2", "-c", program, "-d", out)
        for answer in list(out.glob("*.out")):
            answer.rename(answer.with_suffix(".OUT"))
        return taken

    return contender


def words_in(folder: Path) -> dict[str, list[bytes]]:
    return {name: answer.split() for name, answer in answers_in(folder).items()}


def tiny_tests(bench: Bench) -> None:
    baseline, tests = bench.baseline("robot"), inputs.folder_of(bench, inputs.tiny_robots(bench, 10_000))
    (ours, our_out), (theirs, their_out), (copying, _) = bench.race(
        bench.ours(tests, "-t", "robot", "-j2"), xargs(baseline, tests), lambda out: seconds("cp", "-r", tests, out)
    )
    assert words_in(our_out) == words_in(their_out)
    bench.row("**10,000 tiny `robot` tests**, `-j2`", ours, "`xargs -P2`", theirs)
    bench.row("The same", ours, "`cp -r`", copying)


def own_program(bench: Bench) -> None:
    chance = random.Random(bench.seed)
    pairs = [(chance.randrange(10**9), chance.randrange(10**9)) for _ in range(2000)]
    tests = inputs.folder_of(bench, (b"%d %d\n" % pair for pair in pairs))
    source, compiler = bench.folder / "sum.cpp", bench.folder / "timed-compiler"
    source.write_text(A_PLUS_B)
    compiler.write_text(TIMED_COMPILER)
    compiler.chmod(0o755)
    program, done = bench.build(source), []

    def ours(out: Path) -> float:
        log = out / "compiling"
        log.write_text("")
        taken = bench.ours(tests, "-s", source, "-j2", CXX=str(compiler), COMPILE_LOG=str(log), LC_ALL="C")(out)
        done.append(out)
        return taken - sum(float(end) - float(start) for start, end in map(str.split, log.read_text().splitlines()))

    others = {}
    for name, make in [
        ("`xargs -P2`", xargs),
        ("a bash loop", shell_loop),
        ("GNU parallel", gnu_parallel),
        ("`oj`", oj),
    ]:
        try:
            others[name] = make(program, tests)
        except Missing as lack:
            bench.skip(name, lack)
    (first, our_out), (again, _), *theirs = bench.race(ours, lambda _: ours(done[-1]), *others.values())
    for out in [our_out, *(out for _, out in theirs)]:
        assert answers_in(out) == {str(number): b"%d\n" % sum(pair) for number, pair in enumerate(pairs)}
    for index, (name, (time, _)) in enumerate(zip(others, theirs)):
        bench.row("The same" if index else "**2,000 tests of A+B in C++**, `-j2`", first, name, time)
    bench.row("**Again, with nothing changed**", again, "the first run", first)
