"""The built-in solvers on full-size inputs, against a process per file."""

from pathlib import Path
from statistics import geometric_mean

import inputs
from harness import Bench, Contender, Missing, answers_in, seconds

COPIES = 20


def shell_loop(program: Path, tests: Path) -> Contender:
    loop = 'for file in *.INP; do "$0" <"$file" >"$1/${file%.INP}.OUT"; done'
    return lambda out: seconds("bash", "-ec", loop, program, out, cwd=tests)


def compare(bench: Bench, kind: str, shape: str, text: bytes) -> tuple[float, float, float]:
    """The seconds per file of inp2out, of its portable path, and of the baseline."""
    tests, flags = inputs.folder_of(bench, [text] * COPIES), ["-t", kind, "-j1"]
    (ours, our_out), (portable, portable_out), (theirs, their_out) = bench.race(
        bench.ours(tests, *flags),
        bench.ours(tests, *flags, INP2OUT_PORTABLE="1"),
        shell_loop(bench.baseline(kind), tests),
    )
    bench.verify(kind, tests, our_out)
    answers, expected = answers_in(our_out), answers_in(their_out)
    assert answers == answers_in(portable_out)
    # `checkers` has many right answers, all of one length. A baseline may leave out the last line end.
    gist = (lambda answer: len(answer.split())) if kind == "checkers" else bytes.split
    assert all(gist(answers[name]) == gist(expected[name]) for name in answers), (kind, shape)
    bench.row(f"`{kind}` {shape}, per file", ours / COPIES, "baseline", theirs / COPIES)
    return ours / COPIES, portable / COPIES, theirs / COPIES


def against_baselines(bench: Bench) -> None:
    for kind in inputs.FULL_SIZE:
        try:
            bench.baseline(kind)
        except Missing as lack:
            bench.skip(f"`{kind}`", lack)
            continue
        times = [compare(bench, kind, shape, text) for shape, text in inputs.full_size(bench, kind).items()]
        ours, portable, theirs = map(geometric_mean, zip(*times))
        bench.row(f"**`{kind}`, geometric mean**", ours, "baseline", theirs)
        bench.row("The same", ours, "its portable path", portable)


def other_shapes(bench: Bench) -> None:
    bench.baseline("robot")
    shapes = {shape: inputs.generated(bench, "robot", shape) for shape in ["spiral", "maze", "comb", "diagonal"]}
    shapes["noise with CRLF"] = inputs.generated(bench, "robot", "noise").replace(b"\n", b"\r\n")
    for shape, text in shapes.items():
        compare(bench, "robot", shape, text)
