#!/usr/bin/env python3
"""Runs inp2out and its alternatives side by side, verifies their answers, and prints the ratios."""

import argparse
import os
import platform
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import described
import grading
import interpreted
import job
import many_tests
import scaling
import solvers
import testlib
from harness import PROJECT, Bench, Missing

PARTS: dict[str, Callable[[Bench], None]] = {
    "job": job.one_problem,
    "archive": job.archive,
    "class": grading.a_class,
    "loops": grading.endless_loops,
    "sandbox": grading.sandbox,
    "testlib": testlib.against_bapctools,
    "description": described.against_testlib,
    "a+b": many_tests.a_plus_b,
    "python": interpreted.python,
    "java": interpreted.java,
    "solvers": solvers.against_baselines,
    "growth": scaling.problems,
    "memory": scaling.memory,
}


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    return next((line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baselines", nargs="?", type=Path, help="a folder with robot.cpp, checkers.cpp and bishop.cpp")
    parser.add_argument(
        "--workloads", type=Path, help="a script that writes DIR/<type>/<shape>.INP, given DIR and a seed"
    )
    parser.add_argument("--testlib", type=Path, help="a folder with testlib.h")
    parser.add_argument("--problems", type=int, default=40, help="how many the archive has")
    parser.add_argument("--binary", type=Path, help="default: the result of `cargo build --release`")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    if not options.binary:
        subprocess.run(["cargo", "build", "--release", "--locked"], cwd=PROJECT, check=True)
    binary = (options.binary or PROJECT / "target/release/inp2out").resolve()
    baselines = options.baselines.resolve() if options.baselines else None
    beside = baselines.parent / "workloads.py" if baselines else None
    workloads = options.workloads.resolve() if options.workloads else beside if beside and beside.exists() else None
    # A baseline may recurse over a whole grid.
    hard = resource.getrlimit(resource.RLIMIT_STACK)[1]
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 30 if hard < 0 else min(hard, 1 << 30), hard))

    print(f"On {processor()}, with {os.cpu_count()} cores; medians of {options.rounds} rounds.\n")
    print("| Work | inp2out | Against | Its figure | Ratio |\n|---|--:|---|--:|--:|")
    # Inside the project, its config.toml would decide where the answers go.
    with tempfile.TemporaryDirectory(prefix="bench-") as folder:
        bench = Bench(
            binary, Path(folder), baselines, workloads, options.testlib, options.problems, options.rounds, options.seed
        )
        for name in options.only:
            try:
                PARTS[name](bench)
            except Missing as lack:
                bench.skip(name, lack)


if __name__ == "__main__":
    main()
