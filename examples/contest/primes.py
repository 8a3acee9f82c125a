"""PRIMES: how many primes there are up to n."""

from math import isqrt


def count_primes(limit: int) -> int:
    is_prime = bytearray([0, 0]) + bytearray([1]) * (limit - 1)
    for number in range(2, isqrt(limit) + 1):
        if is_prime[number]:
            multiples = range(number * number, limit + 1, number)
            is_prime[multiples.start :: number] = bytes(len(multiples))
    return sum(is_prime)


print(count_primes(int(input())))
