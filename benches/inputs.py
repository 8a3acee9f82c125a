"""Makes the tests."""

import random
import sys
from collections.abc import Iterable
from pathlib import Path

from harness import Bench, seconds

FULL_SIZE = {"robot": 1500, "checkers": 500, "bishop": 200_000}
# For when no script of workloads is given.
OWN_SHAPES = {
    "robot": ["open", "pillars", "noise", "snake", "doorway"],
    "checkers": ["full", "stray", "walk", "kings"],
    "bishop": ["random"],
}


def generated(bench: Bench, kind: str, shape: str) -> bytes:
    folder = bench.new_folder()
    flags = ["--count", 1, "--size", FULL_SIZE[kind], "--shape", shape, "--seed", bench.seed]
    bench.ours(folder, "gen", "p", "-t", kind, *flags)
    return (folder / "p/Test01/p.INP").read_bytes()


def full_size(bench: Bench, kind: str) -> dict[str, bytes]:
    if not bench.workloads:
        return {shape: generated(bench, kind, shape) for shape in OWN_SHAPES[kind]}
    folder = bench.folder / "workloads"
    if not folder.exists():
        seconds(sys.executable, bench.workloads, folder, bench.seed)
    return {path.stem: path.read_bytes() for path in sorted((folder / kind).iterdir())}


def folder_of(bench: Bench, texts: Iterable[bytes]) -> Path:
    folder = bench.new_folder()
    for number, text in enumerate(texts):
        (folder / f"{number}.INP").write_bytes(text)
    return folder


def robot(chance: random.Random, side: int, percent_walls: int) -> bytes:
    """The edges are free, so that the answer takes a search."""
    cells = bytes(ord("#" if byte * 100 < percent_walls * 256 else ".") for byte in range(256))
    edge = b"." * side + b"\n"
    rows = (b"." + chance.randbytes(side - 2).translate(cells) + b".\n" for _ in range(side - 2))
    return b"%d %d\n" % (side, side) + edge + b"".join(rows) + edge


def tiny_robots(bench: Bench, count: int) -> list[bytes]:
    chance = random.Random(bench.seed)
    return [robot(chance, chance.randint(3, 8), 20) for _ in range(count)]
