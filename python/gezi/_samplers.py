"""Distributions over the integers, and the stream that they draw from."""

import math
import operator
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Literal, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._buffers import Buffer
from ._errors import InvalidParameters
from ._law import Law
from ._primes import for_c
from ._ring import Shape


class Sampler:
    """A stream of randomness, from a seed or the system, that successive calls draw from.

    An integer seed stands for its decimal digits. For secrets, give 32 random bytes or no seed.
    Without one, every call draws fresh entropy, so a forked child repeats nothing. Threads may
    share a Sampler.
    """

    def __init__(self, seed: Buffer | int | None = None) -> None:
        if isinstance(seed, int | np.integer):
            seed = b"%d" % seed
        self._stream = _native.Sampler(seed)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a copy of a Sampler would repeat its samples")


Seed = Sampler | Buffer | int | None


def stream_of(seed: Seed) -> _native.Sampler:
    return (seed if isinstance(seed, Sampler) else Sampler(seed))._stream


class Distribution(ABC):
    """Sampling is constant time, and a seed gives the same samples on every back end."""

    def sample(self, shape: Shape, seed: Seed = None) -> NDArray[np.int64]:
        """An array of samples. seed is a Sampler, the seed of a new one, or None for entropy."""
        out = np.empty(shape, np.int64)
        self._fill(stream_of(seed), out)
        return out

    @abstractmethod
    def _fill(self, stream: _native.Sampler, out: NDArray[np.int64]) -> None: ...

    @abstractmethod
    def _law(self) -> Law: ...


@dataclass(frozen=True)
class Uniform(Distribution):
    """Exactly uniform in [0, q)."""

    q: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "q", _native.make_mod(for_c(self.q)).q)

    def _fill(self, stream: _native.Sampler, out: NDArray[np.int64]) -> None:
        stream.uniform(out, self.q)

    def _law(self) -> Law:
        return Law.uniform(0, self.q)


@dataclass(frozen=True)
class Ternary(Distribution):
    """Uniform in {-1, 0, 1}."""

    def _fill(self, stream: _native.Sampler, out: NDArray[np.int64]) -> None:
        stream.ternary(out)

    def _law(self) -> Law:
        return Law.uniform(-1, 3)


@dataclass(frozen=True)
class CentredBinomial(Distribution):
    """The number of ones in eta random bits, minus the number in another eta."""

    eta: int

    def __post_init__(self) -> None:
        if not 1 <= operator.index(self.eta) <= 32:
            raise InvalidParameters("eta must be from 1 to 32")
        object.__setattr__(self, "eta", int(self.eta))

    def _fill(self, stream: _native.Sampler, out: NDArray[np.int64]) -> None:
        stream.binomial(out, self.eta)

    def _law(self) -> Law:
        coins = 2 * self.eta
        return Law(np.array([math.comb(coins, k) / 2**coins for k in range(coins + 1)]), -self.eta)


@dataclass(frozen=True)
class DiscreteGaussian(Distribution):
    """x has probability proportional to exp(-x^2 / (2 sigma^2)), for sigma from 0.5 to 2^20.

    A sample is within statistical distance 2^-103 of an exact one.
    """

    sigma: float
    method: Literal["table", "knuth-yao"] = "table"
    _tables: _native.Gaussian = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        if self.method not in ("table", "knuth-yao"):
            raise InvalidParameters(f"method must be 'table' or 'knuth-yao', not {self.method!r}")
        tables = _native.Gaussian(float(self.sigma), self.method == "knuth-yao")
        object.__setattr__(self, "_tables", tables)

    def __reduce__(self) -> tuple[type["DiscreteGaussian"], tuple[float, str]]:
        return DiscreteGaussian, (self.sigma, self.method)

    def _fill(self, stream: _native.Sampler, out: NDArray[np.int64]) -> None:
        stream.gaussian(out, self._tables)

    def _law(self) -> Law:
        return Law.gaussian(float(self.sigma))
