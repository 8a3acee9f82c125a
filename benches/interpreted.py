"""A few dozen small tests in Python and in Java, where the time goes to starting the interpreter."""

import random

import inputs
from harness import Bench, answers_in, require, seconds, timed, write

TESTS = 60
PYTHON = "a, b = map(int, input().split())\nprint(a + b)\n"
JAVA = """import java.util.Scanner;

public class Main {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        System.out.println(in.nextLong() + in.nextLong());
    }
}
"""
XARGS = """ls | xargs -P2 -n1 sh -c '{} <"$0" >"$OUT/${{0%.INP}}.OUT"'"""


def compare(bench: Bench, name: str, text: str, loop: str, **variables: str) -> dict[str, float]:
    """`loop` finds the source in `SOURCE`, and puts its files in `OUT`."""
    chance = random.Random(bench.seed)
    pairs = [(chance.randrange(10**9), chance.randrange(10**9)) for _ in range(TESTS)]
    tests = inputs.folder_of(bench, (b"%d %d\n" % pair for pair in pairs))
    source = bench.new_folder() / name
    write(source, text)

    def lap() -> dict[str, float]:
        ours, theirs = bench.new_folder(), bench.new_folder()
        times = {"ours": bench.ours(ours, "run", tests, "-s", source, "-j2")[0]}
        words = [f"{key}={value}" for key, value in variables.items()]
        times["xargs"] = seconds("env", f"SOURCE={source}", f"OUT={theirs}", *words, "sh", "-ec", loop, cwd=tests)
        for place in [ours, theirs]:
            assert answers_in(place) == {str(number): b"%d\n" % sum(pair) for number, pair in enumerate(pairs)}
        return times

    return bench.medians(lap)


def python(bench: Bench) -> None:
    # A shim in front of the interpreter would slow only the loop.
    interpreter = timed(require("python3"), "-c", "import sys; print(sys.executable)")[1].decode().strip()
    times = compare(bench, "sum.py", PYTHON, XARGS.format('"$INTERPRETER" "$SOURCE"'), INTERPRETER=interpreter)
    bench.row(f"**{TESTS} tests in Python**, with an empty cache", times["ours"], "`xargs -P2`", times["xargs"])


def java(bench: Bench) -> None:
    require("javac")
    times = compare(bench, "Main.java", JAVA, 'javac -d "$OUT" "$SOURCE"; ' + XARGS.format('java -cp "$OUT" Main'))
    against = "`javac` and `xargs -P2`"
    bench.row(f"**{TESTS} tests in Java**, with an empty cache", times["ours"], against, times["xargs"])
