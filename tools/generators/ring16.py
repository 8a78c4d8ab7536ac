"""Constants and twiddle tables for 16-bit rings with a seven-layer NTT, and their ranges."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from .layout import centred, inner_twiddles, mirrored
from .text import c_array, c_enum, c_header

R = 1 << 16
LIMIT = (1 << 15) - 1
MAX_DOT_LENGTH = 4


@dataclass(frozen=True)
class Ring:
    q: int
    root: int  # of order 256

    @property
    def bits(self) -> int:
        return self.q.bit_length()

    @property
    def barrett(self) -> int:
        return round(2**15 / self.q)

    def montgomery(self, value: int) -> int:
        return centred(value * R, self.q)

    def zeta(self, k: int) -> int:
        """Entry k of the table in FIPS 203, Appendix A."""
        return pow(self.root, int(f"{k:07b}"[::-1], 2), self.q)

    def reduction_bound(self, magnitude: int) -> int:
        """The largest Montgomery reduction of a value up to that magnitude."""
        assert magnitude < 2**31 - self.q * 2**15
        return (magnitude + self.q * 2**15) // R

    def product_bound(self, magnitude: int) -> int:
        """The largest Montgomery product with a centred constant."""
        assert magnitude <= LIMIT
        return self.reduction_bound(magnitude * (self.q // 2))

    @cached_property
    def reduced_bound(self) -> int:
        inputs = range(-LIMIT - 1, LIMIT + 1)
        bound = max(abs(a - ((a * self.barrett + 2**14) >> 15) * self.q) for a in inputs)
        assert bound < self.q
        return bound

    def dot_bound(self) -> int:
        """The largest result of dot. Checks on the way that the transform needs no reduction."""
        transformed = self.q - 1
        for _ in range(7):
            transformed += self.product_bound(transformed)
        products = max(MAX_DOT_LENGTH * (2**self.bits - 1), transformed) * self.product_bound(
            transformed
        )
        # The portable kernel reduces the x^2 terms first; the vector ones have them in the factor.
        folded = self.reduction_bound(products) * (self.q // 2)
        result = self.reduction_bound(products + max(products, folded))
        assert result + transformed <= LIMIT, "an addend must fit"
        return max(result, self.reduced_bound)

    def inverse_reductions(self) -> int:
        """Bit n is set if layer n of the inverse must reduce its sums, for the next to fit."""
        bound, layers = self.dot_bound(), 0
        for layer in range(6):
            differences, sums = self.product_bound(2 * bound), 2 * bound
            if 2 * sums > LIMIT:
                layers |= 1 << layer
                sums = self.reduced_bound
            bound = max(differences, sums)
        assert self.product_bound(2 * bound) < self.q
        return layers

    def constants(self) -> str:
        scale = pow(128, -1, self.q)
        reciprocal = -(-(2**26) // self.q)
        assert all(a * reciprocal >> 26 == a // self.q for a in range(2 * self.q))
        values = [
            ("Q", self.q, "the modulus"),
            ("BITS", self.bits, "of a packed residue"),
            ("Q_INVERSE", centred(pow(self.q, -1, R), R), "modulo R = 2^16"),
            ("R_SQUARED", self.montgomery(R), "modulo q"),
            ("BARRETT", self.barrett, "2^15 / q, rounded"),
            ("REDUCED_BOUND", self.reduced_bound, "the most that Barrett reduction leaves"),
            ("RECIPROCAL_UP", reciprocal, "2^26 / q, rounded up; exact for dividends below 2q"),
            ("INVERSE_SCALE", self.montgomery(scale), "R / 128"),
            ("LAST_ZETA", self.montgomery(scale * self.zeta(1)), "zeta[1] R / 128"),
            ("INVERSE_REDUCTIONS", hex(self.inverse_reductions()), "bit n: layer n reduces sums"),
        ]
        return c_header(__name__, [c_enum("RING", values)])

    def portable_tables(self) -> str:
        zetas = [self.montgomery(self.zeta(k)) for k in range(128)]
        comment = "The twiddles of FIPS 203, Appendix A, times R and centred."
        return c_header(__name__, [c_array(comment, "int16_t ring_zetas[128]", zetas)])


@dataclass(frozen=True)
class VectorTables:
    """The tables of arch/x86/ring16.h. A unit is two coefficients, which the NTT never parts."""

    ring: Ring
    units: int  # in a register

    def row(self, values: list[int]) -> list[int]:
        """One constant for each lane, times R; then the same times 1 / q modulo R."""
        factors = [self.ring.montgomery(value) for value in values]
        return factors + [centred(factor * pow(self.ring.q, -1, R), R) for factor in factors]

    def twiddles(self, twiddle: Callable[[int], int]) -> list[list[int]]:
        outer = [[k] * self.units for k in range(128 // self.units)]
        rows = [
            [twiddle(k) for k in row for _ in range(2)]
            for row in outer + inner_twiddles(128, self.units)
        ]
        return [self.row(row) for row in rows]

    def inverse_twiddle(self, k: int) -> int:
        scale = pow(128, -1, self.ring.q)
        if k < 2:
            return scale * self.ring.zeta(k)
        return self.ring.zeta(mirrored(k))

    def text(self) -> str:
        gammas = [
            value * R
            for unit in range(128)
            for value in (1, (-1) ** unit * self.ring.zeta(64 + unit // 2))
        ]
        lanes = 2 * self.units
        tables = [
            (
                "zetas",
                "Twiddles across registers, then within them.",
                self.twiddles(self.ring.zeta),
            ),
            (
                "inverse_zetas",
                "The same for the inverse. Rows 0 and 1 also divide by 128.",
                self.twiddles(self.inverse_twiddle),
            ),
            (
                "gammas",
                "R and gamma R, for the pair that is taken modulo x^2 - gamma.",
                [self.row(gammas[n : n + lanes]) for n in range(0, 256, lanes)],
            ),
        ]
        return c_header(
            __name__,
            [
                c_array(comment, f"_Alignas(64) int16_t ring_{name}[][{2 * lanes}]", rows)
                for name, comment, rows in tables
            ],
        )


Q3329 = Ring(q=3329, root=17)
