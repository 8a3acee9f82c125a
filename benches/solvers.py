"""The built-in solvers on full-size inputs, against a process per file and against only moving the bytes."""

import shutil
import subprocess
import time
from pathlib import Path
from statistics import geometric_mean

import inputs
from harness import Bench, Missing, answers_in, duration, seconds

OUR_COPIES = 20
THEIR_COPIES = 5
LOOP = 'for file in *.INP; do "$0" <"$file" >"$1/${file%.INP}.OUT"; done'
# These may be the worst shape, but are no part of the mean.
HARD_SHAPES = {"robot": ["spiral", "maze", "comb", "diagonal"]}


def floor(tests: Path, answers: Path, copies: Path) -> float:
    """The seconds of one `cat` of the inputs and one `cp` of the answers, with no shell."""
    commands = [["cat", *map(str, tests.glob("*.INP"))], ["cp", *map(str, answers.rglob("*.OUT")), str(copies)]]
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def compare(bench: Bench, kind: str, text: bytes) -> dict[str, float]:
    """The seconds per file of `run`, of `check`, of the floor and of the baseline."""
    our_tests, their_tests = (inputs.folder_of(bench, [text] * copies) for copies in [OUR_COPIES, THEIR_COPIES])
    # `checkers` has many right answers, all of one length. A baseline may leave out the last line end.
    gist = (lambda answer: len(answer.split())) if kind == "checkers" else bytes.split

    def lap() -> dict[str, float]:
        ours, theirs, copies = bench.new_folder(), bench.new_folder(), bench.new_folder()
        times = {
            "run": bench.ours(ours, "run", our_tests, "-t", kind, "-j1")[0] / OUR_COPIES,
            "floor": floor(our_tests, ours, copies) / OUR_COPIES,
            "check": bench.expect(ours, "check", our_tests, "-t", kind, "-j1", ok=OUR_COPIES) / OUR_COPIES,
            "baseline": seconds("bash", "-ec", LOOP, bench.baseline(kind), theirs, cwd=their_tests) / THEIR_COPIES,
        }
        assert answers_in(copies) == answers_in(ours), kind
        (our_answer,), (their_answer,) = ({*answers_in(place).values()} for place in [ours, theirs])
        assert gist(our_answer) == gist(their_answer), kind
        # Otherwise each round stores its answers in fresh memory, which a virtual machine is slow to give.
        for place in [ours, theirs, copies]:
            shutil.rmtree(place)
        return times

    times = bench.medians(lap)
    shutil.rmtree(our_tests)
    shutil.rmtree(their_tests)
    return times


def against_baselines(bench: Bench) -> None:
    for kind in inputs.FULL_SIZE:
        try:
            bench.baseline(kind)
        except Missing as lack:
            bench.skip(f"`{kind}`", lack)
            continue
        times = {shape: compare(bench, kind, text) for shape, text in inputs.full_size(bench, kind).items()}
        mean = {side: geometric_mean(shape[side] for shape in times.values()) for side in next(iter(times.values()))}
        bench.row(f"**Built-in `{kind}`**, per file", mean["run"], "its baseline", mean["baseline"])
        for shape in HARD_SHAPES.get(kind, []):
            times[shape] = compare(bench, kind, inputs.generated(bench, kind, shape))
        if len(times) > 1:
            shape, worst = min(times.items(), key=lambda item: item[1]["baseline"] / item[1]["run"])
            bench.row(f"Its worst shape, {shape}", worst["run"], "the same", worst["baseline"])
        over(bench, "Its time over the floor", mean["run"], "`cat` and `cp`", mean["floor"])
        over(bench, "The time of `check` over that of `run`", mean["check"], "`run`", mean["run"])


def over(bench: Bench, work: str, ours: float, against: str, theirs: float) -> None:
    """A row whose ratio is our time over the other, so that less is better."""
    bench.line(work, duration(ours), against, duration(theirs), ours / theirs)
