"""For a generator: the seed of the run stands in for the clock, and for the system's randomness.

Each process that the generator starts gets a seed of its own.
"""

import _thread
import builtins
import itertools
import os
import random
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SEED = "INP2OUT_SEED"
MAIN_THREAD = _thread.get_ident()
real_seed = random.Random.seed


class Source:
    def __init__(self, first: int) -> None:
        self.ticks = itertools.count(first)
        self.fraction = first * 2654435761 % 999983 / 10**6
        self.entropy = random.Random(first)
        self.children = random.Random("children of " + str(first))

    def seed_of_child(self) -> int:
        return self.children.getrandbits(30)


def running_clock(units_per_second: int) -> float:
    """Starts at the seed, and then keeps pace with the real clock."""
    tick = next(source.ticks)
    now = time.perf_counter()
    if not start:
        start.append((tick, now))
        return tick
    passed = (now - start[0][1]) * units_per_second
    return start[0][0] + (passed if units_per_second == 1 else int(passed))


def part_entropy() -> None:
    """Otherwise `urandom` repeats the numbers of `random`, as both start from the same seed."""
    source.entropy.seed(source.entropy.getrandbits(64))


def urandom(size: int) -> bytes:
    return bytes(source.entropy.getrandbits(8) for _ in range(size))


def repeatable_seed(self: random.Random, a: "int | None" = None, version: int = 2) -> None:
    real_seed(self, next(source.ticks) if a is None else a, version)


def offer_seed() -> None:
    # Threads that start programs at once could be offered the same seed. With none, a program draws its own.
    os.environ[SEED] = str(source.seed_of_child()) if _thread.get_ident() == MAIN_THREAD else ""


def offering_seeds(start_program: "Callable[..., object]") -> "Callable[..., object]":
    def start_seeded(*args: object, **kwargs: object) -> object:
        offer_seed()
        try:
            return start_program(*args, **kwargs)
        finally:
            # The next program may be started with a copy of the environment.
            offer_seed()

    return start_seeded


def enter_fork() -> None:
    global source
    source = Source(source.seed_of_child())
    random.seed()
    part_entropy()
    offer_seed()


def leave_fork() -> None:
    source.seed_of_child()


start = []  # type: list[tuple[int, float]]
if SEED in os.environ:
    source = Source(int(os.environ[SEED] or random.getrandbits(30)))
    vars(builtins)["inp2out_clock"] = lambda: next(source.ticks)
    vars(builtins)["inp2out_fraction"] = source.fraction
    vars(builtins)["inp2out_running_clock"] = running_clock
    # NumPy and `secrets` draw from these.
    vars(os)["urandom"] = vars(random)["_urandom"] = urandom
    setattr(random.Random, "seed", repeatable_seed)  # noqa: B010
    vars(random)["seed"] = vars(random)["_inst"].seed
    random.seed()
    offer_seed()
    if sys.platform != "win32" and hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=enter_fork, after_in_parent=leave_fork)
    for module in os, __import__("_winapi" if sys.platform == "win32" else "_posixsubprocess"):
        for name in {"system", "posix_spawn", "fork_exec", "CreateProcess"} & vars(module).keys():
            setattr(module, name, offering_seeds(getattr(module, name)))
