"""Primes and roots, for public numbers below 2^64."""

import operator

from . import _native
from ._errors import InvalidParameters

MAX_PRIMES = 65536


def for_c(number: int, bits: int = 64) -> int:
    """The integer if it fits in that many bits, or else 0, which C rejects with a fitting error."""
    number = operator.index(number)
    return number if 0 <= number < 1 << bits else 0


def _below_limit(number: int) -> int:
    if operator.index(number) >= 2**64:
        raise InvalidParameters("the number must be below 2^64")
    return for_c(number)


def is_prime(number: int) -> bool:
    """Whether the number is prime. The test is exact, not probabilistic."""
    return bool(_native.is_prime(_below_limit(number)))


def ntt_primes(bits: int, n: int, count: int = 1) -> list[int]:
    """The largest primes of that many bits, up to 62, that give Ring(n, q) a full transform."""
    if not 0 <= operator.index(count) <= MAX_PRIMES:
        raise InvalidParameters(f"count must be from 0 to {MAX_PRIMES}")
    return _native.ntt_primes(int(count), for_c(bits, 32), for_c(n, 32))


def primitive_root(q: int) -> int:
    """The least generator of the multiplicative group modulo a prime."""
    return root_of_unity(operator.index(q) - 1, q)


def root_of_unity(order: int, q: int) -> int:
    """primitive_root(q) to the power (q - 1) / order."""
    return _native.root_of_unity(for_c(order), _below_limit(q))
