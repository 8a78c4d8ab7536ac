"""Sizes, failure probability and security of encryption in the style of ML-KEM."""

import math
import operator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ._errors import InvalidParameters
from ._law import LOG2_FLOOR, MOST_POINTS, Law
from ._primes import for_c
from ._ring import Modulus
from ._samplers import CentredBinomial, DiscreteGaussian, Distribution, Ternary

SEED_BYTES, MAX_N, MAX_DIMENSION = 32, 2**17, 2**20

# The model of lattice reduction holds only from this block size up.
LEAST_BLOCK = 50

# Noise that can be guessed with this probability costs an attacker only 0.03 bits for each sample,
# so it is treated as known.
LIKELY = 0.98

# Sieving in dimension b costs 2^(c b). These are the classical c (Becker, Ducas, Gama and
# Laarhoven) and the quantum c (Laarhoven).
CLASSICAL_SIEVE, QUANTUM_SIEVE = math.log2(3 / 2) / 2, math.log2(13 / 9) / 2


@dataclass(frozen=True)
class Estimate:
    public_key_bytes: int  # including a 32-byte seed for the matrix
    private_key_bytes: int  # with each coefficient at the full width of q
    ciphertext_bytes: int
    log2_failure: float  # that any of a message's n bits is wrong; -400 means that or less
    noise_deviation: float  # in one coefficient at decryption, which fails if noise reaches q / 4
    block_size: int  # of BKZ in the primal attack; 50 means that or less
    classical_bits: float  # the cost of the attack, in the core-SVP model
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
        # The errors are multiples of 2^-bits rounded to integers, and so nearly uniform.
        width = modulus.q / 2**bits
        errors = np.linspace(-width / 2, width / 2, 16 * MOST_POINTS + 1)
        return Law.of(np.floor(errors + 0.5), np.full(len(errors), 1 / len(errors)))
    x = np.arange(modulus.q)
    exact = modulus.centre(modulus.decompress(modulus.compress(x, bits), bits) - x)
    return Law.of(exact.astype(np.float64), np.full(modulus.q, 1 / modulus.q))


@dataclass(frozen=True)
class _Samples:
    """Equations in the secret, all with noise of one variance."""

    count: int
    variance: float


def _hiding_variance(error: Law | None, modulus: Modulus, bits: int | None, most: float) -> float:
    """The variance of the noise that counts towards security.

    With no error term, that is the rounding error. With one, rounding may only raise the variance
    as far as `most`.
    Rounding that drops less than a bit counts for nothing, since it leaves most values exact.
    """
    rounding = (
        0 if bits is None or 2 << bits > modulus.q else _rounding_error(modulus, bits).variance
    )
    if error is None:
        return rounding
    return max(error.variance, min(error.variance + rounding, most))


def _exact_share(q: int, key_bits: int | None, dimension: int, s: Law, e2: Law) -> float:
    """The share of v's coefficients from which an attacker can strip the noise e2.

    A compressed t lies within 1/2 of multiples of q / 2^key_bits, and so t r lies near them too. So
    v shows its noise modulo that spacing. Where that leaves one likely value, rounding v gives an
    exact equation modulo 2^key_bits.
    """
    if key_bits is None:
        return 0
    levels = 1 << int(key_bits)
    noise = e2 if q % levels == 0 else e2 + Law.gaussian(math.sqrt(dimension * s.variance / 12))
    _, residues = np.unique(noise.values % (q / levels) // noise.step, return_inverse=True)
    seen = np.bincount(residues, noise.masses)
    likeliest = np.zeros_like(seen)
    np.maximum.at(likeliest, residues, noise.masses)
    return float(seen[likeliest >= LIKELY * seen].sum())


def _block_size(q: int, dimension: int, secret: Law, given: list[_Samples]) -> int:
    """The least b with which BKZ finds the planted vector.

    That needs sqrt(b) <= delta^(2b - d - 1) volume^(1/d) (Alkim, Ducas, Poppelmann and Schwabe,
    "Post-quantum key exchange: a new hope"), once each coordinate is scaled to a deviation of 1.
    The attacker takes the number of samples that works best, the least noisy first.
    """
    # An exact sample gives one coefficient of the secret in terms of the others, and so becomes a
    # sample whose noise is that coefficient.
    exact = sum(samples.count for samples in given if samples.variance == 0)
    if exact >= dimension:
        return LEAST_BLOCK
    noisy = [each for each in (*given, _Samples(exact, secret.variance)) if each.variance != 0]
    noisy.sort(key=lambda samples: samples.variance)
    gains = np.repeat(
        [math.log(q) - math.log(samples.variance) / 2 for samples in noisy],
        [samples.count for samples in noisy],
    )
    used = np.unique(np.linspace(1, len(gains), min(len(gains), 4096)).round().astype(np.intp))
    unknowns = dimension - exact
    d = unknowns + used
    log_volume = np.cumsum(gains)[used - 1] - unknowns * math.log(secret.variance) / 2

    def succeeds(b: int) -> bool:
        log_delta = math.log((math.pi * b) ** (1 / b) * b / (2 * math.pi * math.e)) / (2 * b - 2)
        margin = (2 * b - d - 1) * log_delta + log_volume / d - math.log(b) / 2
        return bool((margin[d >= b] >= 0).any())

    low, high = LEAST_BLOCK, max(LEAST_BLOCK, int(d[-1]))
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if succeeds(middle) else (middle + 1, high)
    return low


def _law_of(noise: object) -> Law:
    if not isinstance(noise, CentredBinomial | DiscreteGaussian | Ternary):
        raise TypeError(
            "noise must be a CentredBinomial, a DiscreteGaussian or a Ternary; an error may be 0"
        )
    return noise._law()


def _error_law(error: object, default: Law | None) -> Law | None:
    """The distribution of an error argument, or None if it is 0 and so there is no error term."""
    if error is None:
        return default
    return None if isinstance(error, int | np.integer) and error == 0 else _law_of(error)


def estimate(
    n: int,
    q: int,
    *,
    secret: Distribution,
    rank: int = 1,
    error: Distribution | Literal[0] | None = None,
    ciphertext_error: Distribution | Literal[0] | None = None,
    key_bits: int | None = None,
    u_bits: int | None = None,
    v_bits: int | None = None,
) -> Estimate:
    """Estimates the sizes, failure probability and security of lattice encryption.

    The public key is t = A s + e. The ciphertext is u = A^T r + e1 and v = t r + e2 + (q / 2) m.

    A has rank by rank elements of Z_q[x]/(x^n + 1). s and r follow `secret`; e follows `error`, by
    default the same; and e1 and e2 follow `ciphertext_error`, by default `error`. t, u and v are
    compressed to the given bits. An error of 0 means learning with rounding, as in Saber.

    The failure probability takes rounding errors as independent. The security is that of the primal
    attack alone, on the key or the ciphertext: other attacks can be cheaper, above all on very
    small secrets and errors. Where there is an error term, rounding earns no security, except that
    it makes up for a `ciphertext_error` narrower than `error`, as ML-KEM-512's designers count it.
    """
    modulus, n, rank = Modulus(q), for_c(n), operator.index(rank)
    q, dimension = modulus.q, n * rank
    if not 2 <= n <= MAX_N or n & (n - 1):
        raise InvalidParameters("n must be a power of two from 2 to 2^17")
    if not 1 <= dimension <= MAX_DIMENSION:
        raise InvalidParameters("rank must be at least 1, and n times rank at most 2^20")
    s = _law_of(secret)
    key_error = _error_law(error, s)
    other_error = _error_law(ciphertext_error, key_error)
    terms = (key_error, key_bits), (other_error, u_bits), (other_error, v_bits)
    e, e1, e2 = ((law or Law.uniform(0, 1)) + _rounding_error(modulus, bits) for law, bits in terms)
    noise = (s * e + s * e1).summed(dimension) + e2
    key_variance = key_error.variance if key_error is not None else 0
    t, u, v = (
        _Samples(count, _hiding_variance(law, modulus, bits, key_variance))
        for count, (law, bits) in zip((dimension, dimension, n), terms, strict=True)
    )
    exact = round(n * _exact_share(q, key_bits, dimension, s, e2))
    of_ciphertext = [u, _Samples(n - exact, v.variance), _Samples(exact, 0)]
    block = min(_block_size(q, dimension, s, [t]), _block_size(q, dimension, s, of_ciphertext))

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
