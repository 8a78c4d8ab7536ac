"""The samplers against their definition and exact arithmetic, and the encryption built on them."""

import random
from functools import cache

import gezi
import mpmath
import numpy as np
import pytest
from support import toolkit
from support.toolkit import Stream, packed, product, real, signed, wide

METHODS = ["table", "knuth-yao"]
SIGMAS = [0.5, 0.7, 3.2, 19.6, 37, 37.01, 53, 300.5, 12345.6, 2**20]


@cache
def script_cases():
    calls = [("uniform", q, 70) for q in (2, 3, 3329, 2**32, 2**32 + 1, 2**62)] + [
        ("ternary", 0, 999)
    ]
    calls += [("binomial", eta, 45) for eta in (1, 2, 3, 11, 16, 17, 32)] + [("uniform", 5, 0)]
    calls += [(method, sigma, 21) for method in METHODS for sigma in SIGMAS] + [("table", 3.2, 700)]
    cases = []
    for seed in b"", bytes(range(32)), bytes(123), bytes(range(250)) * 2:
        request, replies, stream = ["sample_script", seed], ["OK"], Stream(seed)
        for kind, parameter, count in calls if len(seed) == 32 else calls[:8]:
            request += [kind, real(parameter) if kind in METHODS else wide(parameter), count]
            replies.append(signed(stream.sample(kind, parameter, count)))
        cases.append((request, replies))
    return cases


def test_streams_follow_their_definition(driver):
    driver.check(script_cases())


@cache
def kernel_case(sigma):
    """Fractions on both sides of each tail, and those whose walks go deepest."""
    source, masses = random.Random(1), toolkit.exact_masses(sigma)
    tails = toolkit.exact_tails(sigma)[1:]
    fractions = [max(0, tail - step) for tail in tails[:: -1 - len(tails) // 50] for step in (0, 1)]
    fractions += [2**126 - 1 - source.getrandbits(bits) for bits in range(0, 126, 4)]
    groups = [[u >> 63 << 1 | i & 1 for i in range(8)] + [u % 2**63 << 1] for u in fractions]
    drawn = [[x for nine in groups for x in toolkit.narrow_group(m, sigma, nine)] for m in METHODS]
    limbs = [mass >> 63 for mass in masses], [mass % 2**63 for mass in masses]
    request = ("gaussian_kernels", real(sigma), np.array(groups, "<u8").tobytes())
    return request, ("OK", *map(signed, (*limbs, *drawn)))


def test_gaussian_tables_are_exact(driver):
    driver.check(map(kernel_case, SIGMAS))


def test_sums_stay_above_the_smoothing_parameter():
    for sigma in np.geomspace(37.001, 2**20, 2000):
        weights = toolkit.term_weights(sigma)
        assert 2 * np.sqrt(65) < sigma / np.linalg.norm(weights) <= 37 and len(weights) <= 7
    assert len(toolkit.exact_masses(37)) <= 512


def chance_of_a_worse_fit(counts, probabilities):
    expected = probabilities / probabilities.sum() * counts.sum()
    statistic = ((counts - expected) ** 2 / expected).sum()
    return mpmath.gammainc((len(counts) - 1) / 2, statistic / 2, regularized=True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("sigma", [0.5, 3.2, 37, 40, 1000, 2**20])
def test_gaussians_fit_and_a_slightly_wrong_sigma_does_not(method, sigma):
    samples = gezi.DiscreteGaussian(sigma, method).sample(500_000, seed=1)
    width = max(1, round(sigma / 4))
    reach = round(3.5 * sigma / width)

    def bin_of(values):
        return np.clip((values + width // 2) // width, -reach, reach) + reach

    def fit(claimed):
        x = np.arange(-round(7 * sigma), round(7 * sigma) + 1, max(1, width // 4096))
        law = np.bincount(bin_of(x), np.exp(-0.5 * (x / claimed) ** 2))
        return chance_of_a_worse_fit(np.bincount(bin_of(samples)), law)

    assert fit(sigma) > 1e-3 and max(fit(sigma * 1.015), fit(sigma / 1.015)) < 1e-9
    if sigma >= 1000:  # A sum that was not smooth would show in the low bits.
        assert chance_of_a_worse_fit(np.bincount(samples % 512), np.ones(512)) > 1e-3


def test_rlwe_is_the_textbook_scheme(driver):
    cases = []
    for n, q, sigma, length in (
        (2, 1021, 1, 3),
        (128, 1073479681, 1.3, 40),
        (256, 2**14, 2.5, 32),
        (8, 2**62, 999, 0),
    ):
        stream, message = Stream(b"seed"), random.Random(n).randbytes(length)

        def noise(stream=stream, n=n, sigma=sigma):
            return stream.sample("table", sigma, n)

        def pack(*terms, q=q):
            return packed(
                [sum(column) % q for column in zip(*terms, strict=True)], (q - 1).bit_length()
            )

        g, s, e = stream.sample("uniform", q, n), noise(), noise()
        t = [x + y for x, y in zip(product(g, s, q), e, strict=True)]
        ciphertext, bits = wide(length), int.from_bytes(message, "little")
        for first in range(0, 8 * length, n):
            r, e1, e2 = noise(), noise(), noise()
            encoded = [q // 2 * (bits >> first + i & 1) for i in range(n)]
            ciphertext += pack(product(g, r, q), e1) + pack(product(t, r, q), e2, encoded)
        request = ("rlwe_exchange", n, wide(q), real(sigma), b"seed", message)
        cases.append((request, ("OK", pack(g) + pack(t), pack(s), ciphertext, message)))
    driver.check(cases)
