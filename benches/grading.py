"""A class of 40 on 3 problems of 20 tests, a class whose programs loop, and what the sandbox adds to a test."""

import json
from pathlib import Path

from harness import Bench, duration, require, seconds, write
from job import SIZES, answer, make_tests, source

STUDENTS, PROBLEMS = 40, ["A", "B", "C"]
# Given a source such as Class/7/A.cpp, it prints that path once for each test that it passes.
LOOP = """g++ -O2 "$0" -o "${0%.cpp}"; name=${0##*/}
for test in Tasks/${name%.cpp}/*.INP; do "${0%.cpp}" <"$test" | cmp -s - "${test%.INP}.OUT" && echo "$0"; done; true"""
TINY_TESTS = 2000
A_PLUS_B = '#include <stdio.h>\nint main() { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", a + b); }\n'
LOOPING_STUDENTS, LOOPING_TESTS, ENDLESS = 3, 10, 4
LOOPING = """#include <cstdio>
int main() {
    int a, b;
    scanf("%d %d", &a, &b);
    for (volatile unsigned turn = STUDENT; a < ENDLESS; turn = turn + 1) {}
    printf("%d\\n", a + b);
}
"""
# One process for each test, so that both cores are busy to the end. It prints the program, the test and the verdict.
WITH_TIMEOUT = """ls Class/*/SUM.cpp | xargs -P2 -I{} g++ -O2 {} -o {}.exe
for program in Class/*/*.exe; do for test in SUM/*.INP; do echo "$program $test"; done; done | xargs -P2 -n2 bash -c '
if ! said=$(timeout 1 "$0" <"$1"); then verdict=time-limit
elif [ "$said" = "$(<"${1%.INP}.OUT")" ]; then verdict=ok; else verdict=wrong-answer; fi
echo "$0 $1 $verdict"' >verdicts"""


def is_right(student: int, problem: int) -> bool:
    return (student + problem) % 4 > 0


def hand_in(place: Path, student: int, problem: int, is_right: bool) -> None:
    """No two sources are alike, or one build would serve both."""
    sum_of_problem = f"({problem + (not is_right)} + {student} - {student})"
    write(place / f"Class/{student}/{PROBLEMS[problem]}.cpp", source(sum_of_problem) + f"int {PROBLEMS[problem]};\n")


def a_class(bench: Bench) -> None:
    require("g++")
    tests = make_tests(bench.seed, SIZES)
    pairs = [(student, problem) for student in range(STUDENTS) for problem in range(len(PROBLEMS))]
    right = {(str(student), PROBLEMS[problem]) for student, problem in pairs if is_right(student, problem)}

    def grade(place: Path, expected: set[tuple[str, str]]) -> float:
        taken, output = bench.ours(place, "grade", "Class", "Tasks", "--sheet", "a.xlsx", "-j2", "--json")
        scores = json.loads(output.splitlines()[-1])["scores"]
        marks = {(score["contestant"], score["problem"]): score["score"] for score in scores}
        assert marks == {pair: len(tests) * (pair in expected) for pair in marks} and len(marks) == len(pairs)
        return taken

    def lap() -> dict[str, float]:
        place = bench.new_folder()
        for problem, title in enumerate(PROBLEMS):
            for name, text in tests.items():
                write(place / f"Tasks/{title}/{name}.INP", text)
                write(place / f"Tasks/{title}/{name}.OUT", answer(text, problem))
        for student, problem in pairs:
            hand_in(place, student, problem, is_right(student, problem))
        times = {"empty": grade(place, right)}
        hand_in(place, 0, 0, is_right=True)
        mended = right | {("0", "A")}
        times["changed"] = grade(place, mended)
        each = 'ls Class/*/*.cpp | xargs -P2 -n1 bash -c "$0" >passed'
        times["xargs"] = seconds("bash", "-ec", each, LOOP, cwd=place)
        passed = [f"Class/{student}/{title}.cpp" for student, title in mended for _ in tests]
        assert sorted((place / "passed").read_text().split()) == sorted(passed)
        return times

    times = bench.medians(lap)
    work = f"**`grade` of {STUDENTS} students on {len(PROBLEMS)} problems**, with an empty cache"
    bench.row(work, times["empty"], "`xargs -P2` over `g++ -O2` and a shell loop", times["xargs"])
    bench.row("After one source changes", times["changed"], "the same", times["xargs"])


def endless_loops(bench: Bench) -> None:
    require("g++")
    require("timeout")
    expected = {
        (str(student), f"SUM/{test}.INP"): "time-limit" if test < ENDLESS else "ok"
        for student in range(LOOPING_STUDENTS)
        for test in range(LOOPING_TESTS)
    }

    def lap() -> dict[str, float]:
        place = bench.new_folder()
        for test in range(LOOPING_TESTS):
            write(place / f"SUM/{test}.INP", f"{test} 1\n")
            write(place / f"SUM/{test}.OUT", f"{test + 1}\n")
        for student in range(LOOPING_STUDENTS):
            text = LOOPING.replace("STUDENT", str(student)).replace("ENDLESS", str(ENDLESS))
            write(place / f"Class/{student}/SUM.cpp", text)
        ours, output = bench.ours(place, "grade", "Class", "SUM", "--time-limit", "1", "-j2", "--json")
        tests = [event for event in map(json.loads, output.splitlines()) if event["event"] == "test"]
        assert {(test["contestant"], test["input"]): test["status"] for test in tests} == expected
        theirs = seconds("bash", "-ec", WITH_TIMEOUT, cwd=place)
        lines = map(str.split, (place / "verdicts").read_text().splitlines())
        assert {(Path(program).parent.name, test): verdict for program, test, verdict in lines} == expected
        return {"ours": ours, "xargs": theirs}

    times = bench.medians(lap)
    work = "**`grade` where four tests in ten loop for ever**"
    bench.row(work, times["ours"], "`xargs -P2` with `timeout 1`", times["xargs"])


def sandbox(bench: Bench) -> None:
    require("gcc")
    place = bench.new_folder()
    write(place / "Class/0/SUM.c", A_PLUS_B)
    for number in range(TINY_TESTS):
        write(place / f"SUM/{number}.INP", f"{number} 1\n")
        write(place / f"SUM/{number}.OUT", f"{number + 1}\n")

    def lap() -> dict[str, float]:
        command = ["grade", "Class", "SUM", "-j1", "--no-cache"]
        return {flag: bench.expect(place, *command, flag, ok=TINY_TESTS) for flag in ["--sandbox", "--no-sandbox"]}

    inside, outside = (time / TINY_TESTS for time in bench.medians(lap).values())
    bench.line("**A test of A+B in the sandbox**", duration(inside), "`--no-sandbox`", duration(outside))
