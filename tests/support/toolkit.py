"""Independent answers for the ring toolkit: FLINT's polynomials, and models of the samplers."""

import hashlib
import itertools
import struct
from functools import cache

import flint
import mpmath
import numpy as np

PRECISION = 126


def wide(number):
    return (number % 2**64).to_bytes(8, "little")


def real(number):
    return struct.pack("<d", number)


def word_len(q):
    return 2 if q <= 2**14 else 4 if q <= 2**30 else 8


def words(q, values):
    return np.array(values, f"<u{word_len(q)}").tobytes()


def signed(values):
    return np.array(values, "<i8").tobytes()


def packed(values, bits):
    number = sum(value << bits * i for i, value in enumerate(values))
    return number.to_bytes((len(values) * bits + 7) // 8, "little")


def coefficients(polynomial, n):
    found = [int(c) for c in polynomial.coeffs()]
    return found + [0] * (n - len(found))


def product(a, b, q):
    n = len(a)
    full = coefficients(flint.nmod_poly(list(a), q) * flint.nmod_poly(list(b), q), 2 * n)
    return [(low - high) % q for low, high in zip(full[:n], full[n:], strict=True)]


def prime_near(start, modulus, direction=-1):
    """The nearest prime to start, in that direction, that is 1 + modulus modulo 2 * modulus.

    So modulus divides q - 1, and twice the modulus does not.
    """
    q = start - (start - 1 - modulus) % (2 * modulus) + (2 * modulus if direction > 0 else 0)
    while not flint.fmpz(q).is_prime():
        q += direction * 2 * modulus
    return q


def least_root(order, q):
    one = next(
        r for g in itertools.count(2) if pow(r := pow(g, (q - 1) // order, q), order // 2, q) != 1
    )
    return min(pow(one, k, q) for k in range(1, order, 2))


def transform(a, block, q):
    size = len(a) // block
    root, out = least_root(2 * size, q), []
    polynomial = flint.nmod_poly(list(a), q)
    for i in range(size):
        gamma = pow(root, 2 * int(f"{i + size:b}"[:0:-1], 2) + 1, q)
        out += coefficients(
            polynomial % flint.nmod_poly([-gamma % q] + [0] * (block - 1) + [1], q), block
        )
    return out


def term_weights(sigma):
    for shift in itertools.count():
        weights = [2**e for e in range(0, shift, 3)] + [2**shift]
        if sigma**2 <= 37**2 * sum(w * w for w in weights):
            return weights


@cache
def exact_tails(sigma):
    """floor(2^126 P(|x| >= m)) of the narrow terms, from m = 0 up to the first that is zero."""
    with mpmath.workprec(400):
        variance = mpmath.mpf(sigma) ** 2 / sum(w * w for w in term_weights(sigma))
        masses = [mpmath.exp(-(m**2) / (2 * variance)) * (2 if m else 1) for m in range(800)]
        sums = list(itertools.accumulate(reversed(masses)))[::-1]
        tails = [int(mpmath.floor(s / sums[0] * 2**PRECISION)) for s in sums]
    return tails[: tails.index(0) + 1]


def exact_masses(sigma):
    return [a - b for a, b in itertools.pairwise(exact_tails(sigma))]


@cache
def leaves(sigma):
    masses = exact_masses(sigma)
    return [[m for m, mass in enumerate(masses) if mass >> bit & 1] for bit in range(PRECISION)]


def magnitude(method, sigma, fraction):
    if method == "table":
        return sum(fraction < tail for tail in exact_tails(sigma)[1:])
    node = 0
    for bit in reversed(range(PRECISION)):
        node, level = 2 * node + (fraction >> bit & 1), leaves(sigma)[bit]
        if node < len(level):
            return level[node]
        node -= len(level)
    raise AssertionError("the masses sum to less than 1")


def narrow_group(method, sigma, nine):
    return [
        (-1) ** (own & 1) * magnitude(method, sigma, own >> 1 << 63 | nine[8] >> 1)
        for own in nine[:8]
    ]


class Stream:
    def __init__(self, seed, rounds=200):
        outputs = [
            hashlib.shake_256(b"Gezi sampler" + bytes([i]) + seed).digest(136 * rounds)
            for i in range(8)
        ]
        blocks = np.frombuffer(b"".join(outputs), "<u8").reshape(8, rounds, 17)
        self.words = iter(blocks.swapaxes(0, 1).ravel().tolist())

    def fields(self, bits):
        for word in self.words:
            yield from (word >> shift & 2**bits - 1 for shift in range(0, 65 - bits, bits))

    def sample(self, kind, parameter, count):
        if kind == "uniform":
            samples = (f for f in self.fields((parameter - 1).bit_length()) if f < parameter)
        elif kind == "ternary":
            samples = (f - 1 for f in self.fields(2) if f < 3)
        elif kind == "binomial":
            samples = (
                f.bit_count() - 2 * (f >> parameter).bit_count() for f in self.fields(2 * parameter)
            )
        else:
            groups = (list(itertools.islice(self.words, 9)) for _ in itertools.count())
            narrow = (x for nine in groups for x in narrow_group(kind, parameter, nine))
            weights = term_weights(parameter)
            samples = (sum(w * next(narrow) for w in weights) for _ in itertools.count())
        return list(itertools.islice(samples, count))
