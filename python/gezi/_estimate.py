"""Sizes, failure probability and security of encryption in the style of ML-KEM."""

import math
import operator
from dataclasses import dataclass

import numpy as np

from ._errors import InvalidParameters
from ._law import LOG2_FLOOR, MOST_POINTS, Law
from ._primes import for_c
from ._ring import Modulus
from ._samplers import CentredBinomial, DiscreteGaussian, Distribution, Ternary

SEED_BYTES, MAX_N, MAX_DIMENSION = 32, 2**17, 2**20

# The model of lattice reduction holds only from this block size up.
LEAST_BLOCK = 50

# log2 of the cost of sieving in dimension b, over b (Becker, Ducas, Gama and Laarhoven; Laarhoven).
CLASSICAL_SIEVE, QUANTUM_SIEVE = math.log2(3 / 2) / 2, math.log2(13 / 9) / 2


@dataclass(frozen=True)
class Estimate:
    public_key_bytes: int  # with a seed of 32 bytes for the matrix
    private_key_bytes: int  # with all the bits of each coefficient
    ciphertext_bytes: int
    log2_failure: float  # for any of a message's n bits; -400 means that or less
    noise_deviation: float  # of a coefficient at decryption, which fails from q / 4
    block_size: int  # of BKZ in the primal attack; 50 means that or less
    classical_bits: float  # core-SVP
    quantum_bits: float

    def __str__(self) -> str:
        at_floor = "at most " * (self.log2_failure <= LOG2_FLOOR)
        verdict = ": INSECURE" * (self.classical_bits < 80)
        return (
            f"public key {self.public_key_bytes} B, private key {self.private_key_bytes} B, "
            f"ciphertext {self.ciphertext_bytes} B\n"
            f"failure {at_floor}2^{self.log2_failure:.1f}\n"
            f"core-SVP {'at most ' * (self.block_size <= LEAST_BLOCK)}"
            f"{self.classical_bits:.1f} bits, "
            f"{self.quantum_bits:.1f} quantum (block size {self.block_size}){verdict}"
        )


def _rounding_error(modulus: Modulus, bits: int | None) -> Law:
    if bits is None:
        return Law.uniform(0, 1)
    if modulus.q > 128 * MOST_POINTS:
        modulus.compress(0, bits)  # checks bits
        # The errors are multiples of 2^-bits, rounded to integers: all but uniform.
        width = modulus.q / 2**bits
        errors = np.linspace(-width / 2, width / 2, 16 * MOST_POINTS + 1)
        return Law.of(np.floor(errors + 0.5), np.full(len(errors), 1 / len(errors)))
    x = np.arange(modulus.q)
    exact = modulus.centre(modulus.decompress(modulus.compress(x, bits), bits) - x)
    return Law.of(exact.astype(np.float64), np.full(modulus.q, 1 / modulus.q))


def _block_size(q: int, dimension: int, samples: int, secret: Law, error: Law) -> int:
    """The least b with which BKZ finds the planted vector.

    That needs deviation sqrt(b) <= delta^(2b - d - 1) volume^(1/d) (Alkim, Ducas, Poppelmann and
    Schwabe, "Post-quantum key exchange: a new hope"), with the secret scaled to the error's size.
    """
    used = np.unique(np.linspace(1, samples, min(samples, 4096)).round())
    d = dimension + used
    log_deviation = math.log(error.variance) / 2
    log_volume = used * math.log(q) + dimension * (log_deviation - math.log(secret.variance) / 2)

    def succeeds(b: int) -> bool:
        log_delta = math.log((math.pi * b) ** (1 / b) * b / (2 * math.pi * math.e)) / (2 * b - 2)
        margin = (2 * b - d - 1) * log_delta + log_volume / d - log_deviation - math.log(b) / 2
        return bool((margin[d >= b] >= 0).any())

    low, high = LEAST_BLOCK, max(LEAST_BLOCK, dimension + samples)
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if succeeds(middle) else (middle + 1, high)
    return low


def estimate(
    n: int,
    q: int,
    *,
    secret: Distribution,
    rank: int = 1,
    error: Distribution | None = None,
    ciphertext_error: Distribution | None = None,
    key_bits: int | None = None,
    u_bits: int | None = None,
    v_bits: int | None = None,
) -> Estimate:
    """For the public key t = A s + e, and the ciphertext u = A^T r + e1, v = t r + e2 + (q / 2) m.

    A has rank by rank elements of Z_q[x]/(x^n + 1). s and r follow `secret`; e follows `error`, by
    default the same; and e1 and e2 follow `ciphertext_error`, by default `error`. t, u and v are
    compressed to the given bits.

    The failure probability takes rounding errors as independent. The security is that of the primal
    attack alone, on the key or the ciphertext: other attacks can be cheaper, above all on very
    small secrets and errors.
    """
    modulus, n, rank = Modulus(q), for_c(n), operator.index(rank)
    q, dimension = modulus.q, n * rank
    if not 2 <= n <= MAX_N or n & (n - 1):
        raise InvalidParameters("n must be a power of two from 2 to 2^17")
    if not 1 <= dimension <= MAX_DIMENSION:
        raise InvalidParameters("rank must be at least 1, and n times rank at most 2^20")
    given = secret, error or secret, ciphertext_error or error or secret
    if not all(isinstance(noise, CentredBinomial | DiscreteGaussian | Ternary) for noise in given):
        raise TypeError("noise must be a CentredBinomial, a DiscreteGaussian or a Ternary")
    s, e, e1 = (noise._law() for noise in given)
    e += _rounding_error(modulus, key_bits)
    e2 = e1 + _rounding_error(modulus, v_bits)
    e1 += _rounding_error(modulus, u_bits)
    noise = (s * e + s * e1).summed(dimension) + e2
    block = min(
        _block_size(q, dimension, dimension, s, e), _block_size(q, dimension, dimension + n, s, e1)
    )

    def packed(count: int, bits: int | None) -> int:
        return (count * int(bits or (q - 1).bit_length()) + 7) // 8

    log2_tail = noise.log2_tail(q / 4)
    return Estimate(
        SEED_BYTES + packed(dimension, key_bits),
        packed(dimension, None),
        packed(dimension, u_bits) + packed(n, v_bits),
        log2_tail if log2_tail <= LOG2_FLOOR else min(0.0, log2_tail + math.log2(n)),
        math.sqrt(noise.variance),
        block,
        CLASSICAL_SIEVE * block,
        QUANTUM_SIEVE * block,
    )
