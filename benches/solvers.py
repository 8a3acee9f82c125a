"""The built-in solvers on full-size inputs, against a process per file."""

from statistics import geometric_mean

import inputs
from harness import Bench, Missing, answers_in, seconds

OUR_COPIES = 20
THEIR_COPIES = 5
LOOP = 'for file in *.INP; do "$0" <"$file" >"$1/${file%.INP}.OUT"; done'
# These may be the worst shape, but are no part of the mean.
HARD_SHAPES = {"robot": ["spiral", "maze", "comb", "diagonal"]}


def compare(bench: Bench, kind: str, text: bytes) -> tuple[float, float]:
    """The seconds per file of inp2out, and of the baseline."""
    our_tests, their_tests = (inputs.folder_of(bench, [text] * copies) for copies in [OUR_COPIES, THEIR_COPIES])
    # `checkers` has many right answers, all of one length. A baseline may leave out the last line end.
    gist = (lambda answer: len(answer.split())) if kind == "checkers" else bytes.split

    def lap() -> dict[str, float]:
        ours, theirs = bench.new_folder(), bench.new_folder()
        times = {
            "ours": bench.ours(ours, "run", our_tests, "-t", kind, "-j1")[0] / OUR_COPIES,
            "theirs": seconds("bash", "-ec", LOOP, bench.baseline(kind), theirs, cwd=their_tests) / THEIR_COPIES,
        }
        bench.expect(ours, "check", our_tests, "-t", kind, ok=OUR_COPIES)
        (our_answer,), (their_answer,) = ({*answers_in(place).values()} for place in [ours, theirs])
        assert gist(our_answer) == gist(their_answer), kind
        return times

    times = bench.medians(lap)
    return times["ours"], times["theirs"]


def against_baselines(bench: Bench) -> None:
    for kind in inputs.FULL_SIZE:
        try:
            bench.baseline(kind)
        except Missing as lack:
            bench.skip(f"`{kind}`", lack)
            continue
        times = {shape: compare(bench, kind, text) for shape, text in inputs.full_size(bench, kind).items()}
        ours, theirs = map(geometric_mean, zip(*times.values()))
        bench.row(f"**Built-in `{kind}`**, per file", ours, "its baseline", theirs)
        for shape in HARD_SHAPES.get(kind, []):
            times[shape] = compare(bench, kind, inputs.generated(bench, kind, shape))
        if len(times) > 1:
            shape, (ours, theirs) = min(times.items(), key=lambda item: item[1][1] / item[1][0])
            bench.row(f"Its worst shape, {shape}", ours, "the same", theirs)
