"""The usual job: 20 tests and a source with bits/stdc++.h, where the compiler takes nearly all the time."""

import random
from pathlib import Path

from harness import Bench, answers_in, duration, require, seconds, write

# In numbers, of ten bytes each.
SIZES = [200] * 18 + [100_000] * 2
SOURCE = """#include <bits/stdc++.h>
using namespace std;
int main() {
    ios::sync_with_stdio(false);
    int n;
    cin >> n;
    vector<long long> a(n);
    for (auto &x : a) cin >> x;
    sort(a.begin(), a.end());
    cout << a[n / 2] + %s << '\\n';
}
"""
# Each of these needs a header that is not precompiled.
MORE_HEADERS = """void unused(map<int, int> &, set<int> &, priority_queue<int> &, unordered_map<int, int> &, mt19937 &,
    chrono::seconds &) { setprecision(1); }
"""
# Both start in a problem's folder.
COMPILE = "g++ -O2 p.cpp -o p"
SOLVE = COMPILE + '; for test in tests/*.INP; do ./p <"$test" >"${test%.INP}.OUT"; done'
CHECK = COMPILE + '; for test in tests/*.INP; do ./p <"$test" | cmp - "${test%.INP}.OUT"; done'
LOOP = "`g++ -O2` and a shell loop"


def source(version: int | str) -> str:
    """Each version has its own answers, so that a stale build shows."""
    return SOURCE % version


def answer(test: bytes, version: int) -> bytes:
    numbers = sorted(map(int, test.split()[1:]))
    return b"%d\n" % (numbers[len(numbers) // 2] + version)


def make_tests(seed: int, sizes: list[int]) -> dict[str, bytes]:
    chance = random.Random(seed)
    lines = (b" ".join(b"%d" % chance.randrange(10**9) for _ in range(size)) for size in sizes)
    return {str(number): b"%d\n%s\n" % test for number, test in enumerate(zip(sizes, lines), 1)}


def lay_out(place: Path, tests: dict[str, bytes], version: int | str) -> Path:
    write(place / "p.cpp", source(version))
    for name, text in tests.items():
        write(place / f"tests/{name}.INP", text)
    return place


def one_problem(bench: Bench) -> None:
    require("g++")
    more = make_tests(bench.seed, [*SIZES, SIZES[0]])
    tests = dict(list(more.items())[: len(SIZES)])
    flags = ["tests", "-s", "p.cpp", "-j2"]

    def verify(folder: Path, tests: dict[str, bytes], version: int) -> None:
        assert answers_in(folder) == {name: answer(text, version) for name, text in tests.items()}

    def lap() -> dict[str, float]:
        ours, theirs, broken = (lay_out(bench.new_folder(), tests, version) for version in (0, 0, "missing"))
        times = {"loop": seconds("bash", "-ec", SOLVE, cwd=theirs)}
        verify(theirs, tests, 0)
        times["empty"] = bench.expect(ours, "run", *flags, created=20)
        verify(ours / "out", tests, 0)
        reviewed = lay_out(bench.new_folder(), tests, 0)
        times["review"], patch = bench.ours(reviewed, "run", *flags, "--diff", code=1)
        assert patch.count(b"new file mode") == 20
        times["review"] += bench.expect(reviewed, "run", *flags, created=20)
        verify(reviewed / "out", tests, 0)
        for version in range(1, 5):
            write(ours / "p.cpp", source(version))
            times[f"edit {version}"] = bench.expect(ours, "run", *flags, updated=20)
            verify(ours / "out", tests, version)
        times["slowest edit"] = max(times[f"edit {version}"] for version in range(1, 5))
        for place in (ours, theirs):
            write(place / "p.cpp", source(5) + MORE_HEADERS)
        times["more"] = bench.expect(ours, "run", *flags, updated=20)
        verify(ours / "out", tests, 5)
        times["loop with more"] = seconds("bash", "-ec", SOLVE, cwd=theirs)
        verify(theirs, tests, 5)
        write(ours / "p.cpp", source(version))
        bench.expect(ours, "run", *flags, updated=20)

        for command in ["check", "judge"]:
            bench.expect(ours, command, *flags, ok=20)
        write(ours / "tests/21.INP", more["21"])
        times["run"] = bench.expect(ours, "run", *flags, unchanged=20, created=1)
        verify(ours / "out", more, version)
        for command in ["check", "judge"]:
            times[command] = bench.expect(ours, command, *flags, ok=21)

        times["g++ error"] = seconds(*COMPILE.split(), cwd=broken, code=1)
        times["empty error"] = bench.expect(broken, "run", *flags, code=1, compile_error=20)
        write(ours / "p.cpp", source("missing"))
        times["later error"] = bench.expect(ours, "run", *flags, code=1, compile_error=21)
        return times

    times = bench.medians(lap)
    bench.row("**`run` of the job**, with an empty cache", times["empty"], LOOP, times["loop"])
    bench.row("After an edit of the source: the slowest of four", times["slowest edit"], "the same", times["loop"])
    bench.row("The fourth", times["edit 4"], "the same", times["loop"])
    bench.row("An edit that needs seven more headers", times["more"], "the same", times["loop with more"])
    for command in ["run", "check", "judge"]:
        bench.row(f"`{command}`, with one test added", times[command], "the same", times["loop"])
    both, one = times["review"], times["empty"]
    bench.line("**`--diff` and the run after it**", duration(both), "one `run`", duration(one), both / one)
    bench.row("**A compile error**, with an empty cache", times["empty error"], "`g++ -O2`", times["g++ error"])
    bench.row("After a later edit", times["later error"], "the same", times["g++ error"])


def archive(bench: Bench) -> None:
    require("g++")
    tests, count = make_tests(bench.seed, SIZES), bench.problems
    medians = {name: int(answer(text, 0)) for name, text in tests.items()}
    table = '[[problem]]\ndir = "p{0}/tests"\nsolution = "p{0}/p.cpp"\n'

    def lap() -> dict[str, float]:
        place = bench.new_folder()
        write(place / "config.toml", "".join(map(table.format, range(count))))
        for version in range(count):
            lay_out(place / f"p{version}", tests, version)
            for name, median in medians.items():
                write(place / f"p{version}/tests/{name}.OUT", f"{median + version}\n")
        times = {turn: bench.expect(place, "check", "-j2", ok=20 * count) for turn in ["empty", "again"]}
        each = """ls -d p* | xargs -P2 -n1 bash -ec 'cd "$1"; eval "$0"' "$0" """
        return times | {"xargs": seconds("bash", "-ec", each, CHECK, cwd=place)}

    times = bench.medians(lap)
    work = f"**`check` of {count} such problems**, with an empty cache"
    bench.row(work, times["empty"], "`xargs -P2` over that loop", times["xargs"])
    bench.row("Again", times["again"], "the same", times["xargs"])
