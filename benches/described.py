"""Validating and generating from a description, against testlib programs."""

import shutil
from pathlib import Path

import testlib
from harness import Bench, Missing, require, seconds, write

MILLION = 1_000_000
INPUTS = 10
VALIDATOR = testlib.VALIDATOR.replace("100000,", f"{MILLION},").replace("return 42;", "")
SOLUTION = '#include <cstdio>\nint main() { puts("0"); }\n'
DESCRIPTION = 'input_format = "n\\na[n]"\nconstraints = ["1 <= n <= 1e7", "0 <= a <= 1e9"]\n'
PROBLEM = '[[problem]]\ndir = "tests"\n'
GENERATE = 'for seed in $(seq "$2"); do "$0" "$1" "$seed" > "$seed.INP" || exit 1; done'
VALIDATE = 'for input in tests/*/*.INP; do "$0" < "$input" || exit 1; done'


def generate_and_validate(bench: Bench, solution: Path, size: int, count: int) -> tuple[float, float, Path]:
    """The seconds of `gen` and of `check`, per input, and the folder that has the tests."""
    place = bench.new_folder()
    # Each group differs, so each starts with the first shape, which is random numbers.
    groups = "".join(f'[[problem.tests]]\nconstraints = ["n = {size}", "a >= {low}"]\n' for low in range(count))
    write(place / "config.toml", f'{PROBLEM}solution = "{solution}"\n{DESCRIPTION}{groups}')
    generating = bench.expect(place, "gen", "-j1", created=count)
    assert all(len(path.read_bytes().split()) == size + 1 for path in place.glob("tests/*/*.INP"))

    archive = bench.new_folder()
    shutil.copytree(place / "tests", archive / "tests")
    write(archive / "config.toml", PROBLEM + DESCRIPTION)
    validating = bench.expect(archive, "check", "-j1", unverified=count)
    return generating / count, validating / count, archive


def against_testlib(bench: Bench) -> None:
    if not bench.testlib or not (bench.testlib / "testlib.h").exists():
        raise Missing("no folder of --testlib has testlib.h")
    sources = bench.new_folder()
    write(sources / "testlib.h", (bench.testlib / "testlib.h").read_bytes())
    for name, text in [("numbers", testlib.GENERATOR), ("legal", VALIDATOR), ("zero", SOLUTION)]:
        write(sources / f"{name}.cpp", text)
    generator, validator, solution = (bench.build(sources / f"{name}.cpp") for name in ["numbers", "legal", "zero"])
    programs = f'solution = "{solution}"\ngenerator = "{generator}"\nvalidator = "{validator}"\n'
    shell = require("sh")

    def lap() -> dict[str, float]:
        times = {}
        times["gen"], times["check"], archive = generate_and_validate(bench, solution, MILLION, INPUTS)
        times["validator"] = seconds(shell, "-c", VALIDATE, validator, cwd=archive) / INPUTS
        times["generator"] = seconds(shell, "-c", GENERATE, generator, MILLION, INPUTS, cwd=bench.new_folder()) / INPUTS
        place = bench.new_folder()
        write(place / "config.toml", f'{PROBLEM}{programs}[[problem.tests]]\ncount = {INPUTS}\nargs = ["{MILLION}"]\n')
        times["programs"] = bench.expect(place, "gen", "-j1", created=INPUTS) / INPUTS
        times["gen 1"], times["check 1"], _ = generate_and_validate(bench, solution, MILLION, 1)
        times["gen 10"], times["check 10"], _ = generate_and_validate(bench, solution, 10 * MILLION, 1)
        return times

    times = bench.medians(lap)
    bench.row("**Validating a million numbers** by a description", times["check"], "testlib", times["validator"])
    bench.row("One such input", times["check 1"], "ten times the input", times["check 10"])
    bench.row("**`gen` of a million numbers** from a description", times["gen"], "testlib, alone", times["generator"])
    bench.row("The same", times["gen"], "`gen` with testlib", times["programs"])
    bench.row("One such input", times["gen 1"], "ten times the input", times["gen 10"])
