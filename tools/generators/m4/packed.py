"""Arithmetic on two 16-bit coefficients in a word. Each result carries a bound on its magnitude.

Products with constants are Plantard's, in the signed form of Huang et al., "Improved Plantard
arithmetic for lattice-based cryptography". Montgomery's and Barrett's follow Alkim, Bilgin, Cenk
and Gérard, "Cortex-M4 optimizations for {R,M}LWE schemes".
"""

from dataclasses import dataclass

from ..layout import centred
from .block import Block, Operand, Value
from .source import Function

LIMIT = 2**15 - 1
Q, ROUNDER = "r12", "lr"  # q and another 16-bit constant; and 2^15
CONSTANTS = f"{Q} {ROUNDER}"


@dataclass(frozen=True)
class Pair:
    value: Value
    bound: int


def halves(low: int, high: int) -> int:
    return low % 2**16 | high % 2**16 << 16


def immediate(number: int) -> Value:
    high, low = divmod(number % 2**32, 2**16)
    return Value(recipe=f"movw {{0}}, #{low}" + f"; movt {{0}}, #{high}" * (high != 0))


def fraction(factor: int, q: int) -> int:
    """factor / q modulo 1, in 32 bits: Plantard's form of a constant."""
    return (2 * centred(factor, q) * 2**32 + q) // (2 * q)


def set_constants(f: Function, q: int) -> None:
    f.constant(Q, halves(q, -pow(q, -1, 2**16)))
    f.constant(ROUNDER, 2**15)


class Packed:
    def __init__(self, q: int, block: Block) -> None:
        self.q, self.half, self.block = q, q // 2, block
        self.one = self.immediate(1)

    def immediate(self, factor: int) -> Value:
        return immediate(fraction(factor, self.q))

    def join(self, low: Value, high: Value) -> Value:
        """Of two results that are in the top halves of their words."""
        return self.block("pkhtb", high, low, "asr #16")

    def half_times(self, a: Value, half: str, factor: Operand) -> Value:
        """The centred product of the half "b" or "t" with a fraction, in the top half."""
        return self.block("smlabb", self.block(f"smulw{half}", factor, a), Q, ROUNDER)

    def times(self, a: Pair, factor: Operand) -> Pair:
        return Pair(self.join(*(self.half_times(a.value, h, factor) for h in "bt")), self.half)

    def reduced(self, a: Pair) -> Pair:
        return self.times(a, self.one)

    def within(self, a: Pair, limit: int) -> Pair:
        return a if a.bound <= limit else self.reduced(a)

    def plantard(self, wide: Value, bound: int, q_inverse: Operand) -> Value:
        """-wide / 2^32, centred, in the top half."""
        assert bound < 2**16 * (2**15 - self.q)
        return self.block("smlatb", self.block("mul", wide, q_inverse), Q, ROUNDER)

    def montgomery(self, wide: Value) -> Value:
        """wide / 2^16, in the top half."""
        return self.block("smlabb", self.block("smulbt", wide, Q), Q, wide)

    def make_addable(self, a: Pair, b: Pair) -> tuple[Pair, Pair]:
        while a.bound + b.bound > LIMIT:
            a, b = (self.reduced(a), b) if a.bound >= b.bound else (a, self.reduced(b))
        return a, b

    def add(self, a: Pair, b: Pair, mnemonic: str = "sadd16") -> Pair:
        assert a.bound + b.bound <= LIMIT
        return Pair(self.block(mnemonic, a.value, b.value), a.bound + b.bound)

    def sub(self, a: Pair, b: Pair) -> Pair:
        return self.add(a, b, "ssub16")
