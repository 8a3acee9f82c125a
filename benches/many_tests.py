"""Thousands of tiny tests, where the time goes to processes and files."""

import random

import inputs
from harness import Bench, answers_in, require, seconds, write

A_PLUS_B = "#include <iostream>\nint main() { long long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }\n"
XARGS = """g++ -O2 "$0" -o "$1/sum"; ls | xargs -P2 -n1 sh -c '"$0/sum" <"$1" >"$0/${1%.INP}.OUT"' "$1" """


def a_plus_b(bench: Bench) -> None:
    require("g++")
    chance = random.Random(bench.seed)
    pairs = [(chance.randrange(10**9), chance.randrange(10**9)) for _ in range(2000)]
    tests, source = inputs.folder_of(bench, (b"%d %d\n" % pair for pair in pairs)), bench.folder / "sum.cpp"
    write(source, A_PLUS_B)

    def lap() -> dict[str, float]:
        ours, theirs = bench.new_folder(), bench.new_folder()
        times = {turn: bench.ours(ours, "run", tests, "-s", source, "-j2")[0] for turn in ["empty", "again"]}
        times["xargs"] = seconds("sh", "-ec", XARGS, source, theirs, cwd=tests)
        for place in [ours, theirs]:
            assert answers_in(place) == {str(number): b"%d\n" % sum(pair) for number, pair in enumerate(pairs)}
        return times

    times = bench.medians(lap)
    against = "`g++ -O2` and `xargs -P2`"
    bench.row("**2,000 tests of A+B**, with an empty cache", times["empty"], against, times["xargs"])
    bench.row("Again", times["again"], "the same", times["xargs"])
