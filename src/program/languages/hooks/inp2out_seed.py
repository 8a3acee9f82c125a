"""For a generator: the seed of the run stands in for the clock, and for the system's randomness."""

import builtins
import os


def install(first: int) -> None:
    import itertools
    import random

    ticks = itertools.count(first)
    entropy = random.Random(first)
    seed = random.Random.seed

    def urandom(size: int) -> bytes:
        return bytes(entropy.getrandbits(8) for _ in range(size))

    def repeatable_seed(self: random.Random, a: "int | None" = None, version: int = 2) -> None:
        seed(self, next(ticks) if a is None else a, version)

    vars(builtins)["inp2out_clock"] = lambda: next(ticks)
    # NumPy and `secrets` draw from these.
    vars(os)["urandom"] = vars(random)["_urandom"] = urandom
    setattr(random.Random, "seed", repeatable_seed)  # noqa: B010
    vars(random)["seed"] = vars(random)["_inst"].seed
    random.seed()


if "INP2OUT_SEED" in os.environ:
    install(int(os.environ["INP2OUT_SEED"]))
