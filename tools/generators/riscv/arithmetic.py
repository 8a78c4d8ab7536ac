"""Arithmetic modulo q on values that carry their bounds, in scalar registers or in vectors."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from ..layout import centred
from .function import Function
from .ops import At, Value

WIDTH_LETTERS = {1: "bu", 2: "h", 4: "w", 8: "d"}


@dataclass(frozen=True)
class Bounded:
    value: Value
    bound: int  # of its magnitude


class Scalars:
    """One lane of 32 bits, which RV64 keeps sign-extended."""

    kind, bits, lanes = "x", 32, 1

    def __init__(self, f: Function) -> None:
        self.f = f

    def __call__(self, name: str, a: Value, b: Value | int) -> Value:
        return self.f(name + "i" * isinstance(b, int) + "w" * (name == "mul"), a, b)

    def zero(self) -> Value:
        return self.f("li", 0)

    def high_factor(self, value: int) -> Value:
        """For mulh to give the top half of a 64-bit product at either width."""
        return self.f.held("li", f"{value} << (8 * WORD - 32)")

    def add_product(self, total: Value, a: Value, b: Value) -> None:
        self.f.into(total, "add", total, self("mul", a, b))

    def load(self, size: int, pointer: Value, offset: int, stride: Value | None = None) -> Value:
        return self.f(f"l{WIDTH_LETTERS[size]}", At(pointer, offset))

    def store(
        self, value: Value, size: int, pointer: Value, offset: int, stride: Value | None = None
    ) -> None:
        self.f.do(f"s{WIDTH_LETTERS[size]}", value, At(pointer, offset))

    def raised_if_negative(self, a: Value, q: Value) -> Value:
        return self("add", a, self("and", self("sra", a, 31), q))


class Vectors(Scalars):
    """As many lanes as there are at VLEN 128. A stride parts them in memory."""

    kind = "v"

    def __init__(self, f: Function, bits: int) -> None:
        self.f, self.bits, self.lanes = f, bits, 128 * f.vector_group // bits
        f.set_shape(bits)

    def __call__(self, name: str, a: Value, b: Value | int) -> Value:
        return self.f(f"v{name}.v{'i' if isinstance(b, int) else b.kind}", a, b)

    def zero(self) -> Value:
        return self.f("vmv.v.i", 0)

    def high_factor(self, value: int) -> Value:
        return self.f.held("li", value)

    def add_product(self, total: Value, a: Value, b: Value) -> None:
        self.f.into(total, f"vmacc.v{b.kind}", b, a)

    def load(self, size: int, pointer: Value, offset: int, stride: Value | None = None) -> Value:
        if stride:
            return self.f(f"vlse{8 * size}.v", self.f.offset(pointer, offset), stride)
        return self.f(f"vle{8 * size}.v", self.f.offset(pointer, offset))

    def store(
        self, value: Value, size: int, pointer: Value, offset: int, stride: Value | None = None
    ) -> None:
        if stride:
            self.f.do(f"vsse{8 * size}.v", value, self.f.offset(pointer, offset), stride)
        else:
            self.f.do(f"vse{8 * size}.v", value, self.f.offset(pointer, offset))

    def raised_if_negative(self, a: Value, q: Value) -> Value:
        return self("minu", a, self("add", a, q))


class Modular(ABC):
    """Products with constants. A constant is kept as some words of a table."""

    alu: Scalars
    word_size: int
    limit: int  # of any value

    @abstractmethod
    def words(self, constant: int) -> list[int]: ...
    @abstractmethod
    def times(self, a: Bounded, words: list[Value]) -> Bounded: ...


class Plantard(Modular):
    """Huang et al., "Improved Plantard arithmetic" (Zhang's thesis, section 5.2.2), in three steps.

    With W = 2^bits and b = -z W modulo q, a constant z is kept as w = b / q modulo W. The offset is
    d = W / 2q. Let p + d be a w + d, wrapped to a signed word. Then p q = a b + k W for an integer
    k, which is a z modulo q, and the high word of (p + d) q is k + floor((a b + d q) / W). That is
    k whenever 0 <= a b + d q < W, and so whenever |a b| <= d q. Adding d to the whole word saves
    the thesis's shift.
    """

    def __init__(self, f: Function, q: int, bits: int) -> None:
        self.f, self.alu, self.q, self.bits, self.word_size = f, Scalars(f), q, bits, bits // 8
        self.offset = (2**bits - 1) // (2 * q)
        self.limit = min(self.offset * q // (q // 2), 2 ** (bits - 1) - 1)
        self.held_q = self.alu.high_factor(q) if bits == 32 else f.held("li", q)
        self.held_offset = f.held("li", self.offset)

    def words(self, constant: int) -> list[int]:
        whole = 2**self.bits
        return [centred(centred(-constant * whole, self.q) * pow(self.q, -1, whole), whole)]

    def times(self, a: Bounded, words: list[Value]) -> Bounded:
        assert a.bound <= self.limit
        f, narrow = self.f, "w" * (self.bits == 32)
        wrapped = f(f"add{narrow}", f(f"mul{narrow}", a.value, words[0]), self.held_offset)
        return Bounded(f("mulh", wrapped, self.held_q), self.q // 2 + 1)


class Montgomery(Modular):
    """Signed, with a second word for each constant (Seiler, "Faster AVX2 optimized NTT")."""

    def __init__(self, alu: Scalars, q: int) -> None:
        self.alu, self.q, self.whole, self.word_size = alu, q, 2**alu.bits, alu.bits // 8
        self.limit, self.held_q = self.whole // 2 - 1, alu.f.held("li", q)

    def words(self, constant: int) -> list[int]:
        scaled = centred(constant * self.whole, self.q)
        return [scaled, centred(scaled * pow(self.q, -1, self.whole), self.whole)]

    def times(self, a: Bounded, words: list[Value]) -> Bounded:
        assert a.bound <= self.limit
        alu, multiple = self.alu, self.alu("mul", a.value, words[1])
        product = alu("sub", alu("mulh", a.value, words[0]), alu("mulh", multiple, self.held_q))
        return Bounded(product, montgomery_bound(a.bound * (self.q // 2), self.q, self.whole))


def montgomery_bound(magnitude: int, q: int, whole: int) -> int:
    return (magnitude + q * whole // 2) // whole


def modular(f: Function, q: int, size: int, is_vector: bool) -> Modular:
    """Plantard's method needs a multiplier of twice the size of a coefficient."""
    if is_vector:
        return Montgomery(Vectors(f, 8 * size), q)
    return Plantard(f, q, 16 * size) if 16 * size <= f.xlen else Montgomery(Scalars(f), q)


def alu_for(f: Function, is_vector: bool) -> Scalars:
    return Vectors(f, 32) if is_vector else Scalars(f)
