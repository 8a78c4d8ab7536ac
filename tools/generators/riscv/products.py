"""Products of transformed elements. Sums are kept wide, and each is divided by R once."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import reduce

from ..layout import centred
from .arithmetic import Scalars, montgomery_bound
from .function import ZERO, Function
from .ops import At, Value


class Products(ABC):
    """A unit is the coefficients of one 32-bit word."""

    size: int

    def __init__(self, alu: Scalars, q: int) -> None:
        self.alu, self.f, self.q, self.whole = alu, alu.f, q, 2 ** (8 * self.size)

    @abstractmethod
    def load(self, pointer: Value, offset: int, stride: Value | None = None) -> list[Value]: ...
    @abstractmethod
    def store(
        self, unit: list[Value], pointer: Value, offset: int, stride: Value | None
    ) -> None: ...
    @abstractmethod
    def product(self, a: Value, b: Value) -> Value: ...
    @abstractmethod
    def divided(self, total: Value) -> Value: ...
    @abstractmethod
    def bound(self, terms: list[int]) -> int: ...

    def constants(self, values: list[int]) -> Value:
        """A pointer to them, times R, in 32 bits each."""
        label = self.f.label()
        self.f.table(4, (centred(value * self.whole, self.q) for value in values), label)
        return self.f.held("lla", label)


class Narrow(Products):
    """For 16-bit coefficients, in 32-bit lanes."""

    size = 2

    def __init__(self, alu: Scalars, q: int) -> None:
        super().__init__(alu, q)
        self.held_q = alu.high_factor(q)
        self.inverse = self.f.held("li", centred(pow(q, -1, self.whole), self.whole) << 16)
        self.low_half = self.f.held("li", 0xFFFF) if alu.kind == "v" else None

    def load(self, pointer: Value, offset: int, stride: Value | None = None) -> list[Value]:
        alu = self.alu
        if alu.kind == "x":
            return [alu.load(2, pointer, offset + at) for at in (0, 2)]
        both = alu.load(4, pointer, offset, stride)
        return [alu("sra", alu("sll", both, 16), 16), alu("sra", both, 16)]

    def store(self, unit: list[Value], pointer: Value, offset: int, stride: Value | None) -> None:
        alu = self.alu
        if self.low_half:
            both = alu("add", alu("and", unit[0], self.low_half), alu("sll", unit[1], 16))
            alu.store(both, 4, pointer, offset, stride)
        else:
            for at, value in zip((0, 2), unit, strict=True):
                alu.store(value, 2, pointer, offset + at)

    def product(self, a: Value, b: Value) -> Value:
        return self.alu("mul", a, b)

    def divided(self, total: Value) -> Value:
        alu = self.alu
        cancelling = alu("mulh", alu("mul", total, self.inverse), self.held_q)
        return alu("sub", alu("sra", total, 16), cancelling)

    def bound(self, terms: list[int]) -> int:
        assert sum(terms) < 2**31
        return montgomery_bound(sum(terms), self.q, self.whole)


class Wide(Products):
    """For 32-bit coefficients. Only RV64's scalars hold a whole product, so others divide each."""

    size = 4

    def __init__(self, alu: Scalars, q: int) -> None:
        super().__init__(alu, q)
        self.is_whole = alu.kind == "x" and self.f.xlen == 64
        self.held_q = self.f.held("li", q)
        self.inverse = self.f.held("li", centred(pow(q, -1, self.whole), self.whole))
        self.shift = (q - 1).bit_length()
        self.half = self.f.held("li", 1 << self.shift - 1)

    def load(self, pointer: Value, offset: int, stride: Value | None = None) -> list[Value]:
        return [self.alu.load(4, pointer, offset, stride)]

    def store(self, unit: list[Value], pointer: Value, offset: int, stride: Value | None) -> None:
        self.alu.store(unit[0], 4, pointer, offset, stride)

    def product(self, a: Value, b: Value) -> Value:
        alu = self.alu
        if self.is_whole:
            return self.f("mul", a, b)
        multiple = alu("mul", alu("mul", a, b), self.inverse)
        return alu("sub", alu("mulh", a, b), alu("mulh", multiple, self.held_q))

    def divided(self, total: Value) -> Value:
        alu = self.alu
        if not self.is_whole:
            return total
        cancelling = self.f("mul", alu("mul", total, self.inverse), self.held_q)
        return alu("sra", alu("sub", total, cancelling), 32)

    def bound(self, terms: list[int]) -> int:
        bound = sum(montgomery_bound(term, self.q, self.whole) for term in terms)
        assert bound < 2**30
        return bound

    def reduced(self, a: Value) -> Value:
        """For q just below a power of two."""
        alu = self.alu
        nearest = alu("sra", alu("add", a, self.half), self.shift)
        return alu("sub", a, alu("mul", nearest, self.held_q))


def reduced_bound(q: int) -> int:
    """Of Wide.reduced, for a magnitude below 2^30."""
    shift = (q - 1).bit_length()
    return (1 << shift - 1) + (2**30 >> shift) * ((1 << shift) - q)


def block_product(p: Products, a: list[Value], b: list[Value], gamma: Value, j: int) -> Value:
    """Coefficient j, modulo x^degree - gamma."""

    def total(terms: list[tuple[Value, Value]]) -> Value:
        return p.divided(reduce(lambda x, y: p.alu("add", x, y), (p.product(*t) for t in terms)))

    pairs = [(a[i], b[j - i]) for i in range(len(a))]
    return total(pairs[: j + 1] + ([(total(pairs[j + 1 :]), gamma)] if j + 1 < len(a) else []))


def block_bound(p: Products, degree: int, term: int) -> int:
    return max(
        p.bound(
            [term] * (degree - wrapped) + [p.bound([term] * wrapped) * (p.q // 2)] * (wrapped > 0)
        )
        for wrapped in range(degree)
    )


def multiply_blocks(
    p: Products,
    pointers: list[Value],
    degree: int,
    gammas: list[int],
    finish: Callable[[Value, int, Value | None], Value] = lambda value, *_: value,
) -> None:
    """The pointers are to the result and both factors. A lane has a block."""
    f, alu, (out, a, b), block_len = p.f, p.alu, pointers[:3], degree * p.size
    step = block_len * alu.lanes
    rounds = max(1, 4 // degree)  # in an iteration, to hide latency
    with f.scope():
        table = p.constants(gammas) if degree > 1 else None
        stride = f.held("li", block_len) if alu.lanes > 1 and block_len > 4 else None
        steps = [(pointer, step * rounds) for pointer in dict.fromkeys(pointers)]
        steps += [(table, 4 * alu.lanes * rounds)] if table else []
        with f.loop(len(gammas) // alu.lanes // rounds, *steps):
            for first in range(0, step * rounds, step):
                offsets = range(first, first + block_len, 4)
                x, y = ([c for at in offsets for c in p.load(z, at, stride)] for z in (a, b))
                gamma = alu.load(4, table, first // block_len * 4) if table else x[0]
                for i, at in enumerate(offsets):
                    places = range(4 * i // p.size, 4 * (i + 1) // p.size)
                    unit = [finish(block_product(p, x, y, gamma, j), at, stride) for j in places]
                    p.store(unit, out, at, stride)


def sum_over_terms(
    f: Function,
    length: Value,
    arrays: list[tuple[Value, int]],
    add_term: Callable[[list[Value]], None],
) -> None:
    """Each array is a pointer into its first element, and the length of one."""
    with f.scope():
        pointers, left = [f.held("mv", start) for start, _ in arrays], f.held("mv", length)
        with f.unless_zero(left), f.until(left, ZERO):
            add_term(pointers)
            for pointer, (_, step) in zip(pointers, arrays, strict=True):
                f.into(pointer, "addi", pointer, step)
            f.into(left, "addi", left, -1)


def dot_16(p: Narrow, arguments: list[Value], constants: list[int], is_complete: bool) -> None:
    """The dot of kernels/ring16.h, with one constant for each pair."""
    f, alu, (out, addend, a, b, length) = p.f, p.alu, arguments
    offsets = range(0, 16, 4) if alu.lanes == 1 else range(1)
    step, table = 4 * alu.lanes * len(offsets), p.constants(constants)
    one = f.held("li", centred(p.whole, p.q))
    # The sums for 1, x and x^2. A complete ring has the two plain products, and the odd addend.
    sums = {at: [f.hold(alu.kind) for _ in range(3)] for at in offsets}

    def add_term(pointers: list[Value]) -> None:
        for at, totals in sums.items():
            x, y = (p.load(pointer, at) for pointer in pointers)
            for i, j in [(0, 0), (1, 1)] + [(0, 1), (1, 0)] * (not is_complete):
                alu.add_product(totals[i + j], x[i], y[j])

    with f.loop(512 // step, *((pointer, step) for pointer in (out, a, b, table))):
        for total in (total for totals in sums.values() for total in totals):
            alu.zero()
            f.redirect(total)
        sum_over_terms(f, length, [(a, 512), (b, 512)], add_term)
        for at, (low, middle, high) in sums.items():
            folded = p.divided(alu("sub", high, low) if is_complete else high)
            alu.add_product(middle if is_complete else low, folded, alu.load(4, table, at))
            if is_complete:
                alu("add", low, high)
                f.redirect(low)
        with f.unless_zero(addend):
            for at, totals in sums.items():
                for total, value in zip(totals, p.load(out, at), strict=False):
                    alu.add_product(total, value, one)
        for at, totals in sums.items():
            p.store([p.divided(total) for total in totals[:2]], out, at, None)


def dot_32(p: Wide, arguments: list[Value]) -> None:
    """The dot of kernels/ring32.h. An entry has the low halves of its values, then their tops."""
    f, alu, (out, x, y, a, b, length) = p.f, p.alu, arguments
    count = 8 if alu.lanes == 1 else 16
    sums = {i: f.hold(alu.kind) for i in range(0, count, alu.lanes)}
    tops, done = f.held("addi", a, 512), f.held("li", 0)

    def unsigned(size: int, pointer: Value, i: int) -> Value:
        if alu.kind == "x":
            return f("lhu" if size == 2 else "lbu", At(pointer, size * i))
        return f(f"vzext.vf{4 // size}", alu.load(size, pointer, size * i))

    def add_term(pointers: list[Value]) -> None:
        for i, total in sums.items():
            top = alu("sll", unsigned(1, pointers[1], i), 16)
            entry = alu("add", unsigned(2, pointers[0], i), top)
            alu("add", total, p.product(entry, alu.load(4, pointers[2], 4 * i)))
            f.redirect(total)

    def set_sums(make: Callable[[int, Value], Value]) -> None:
        for i, total in sums.items():
            make(i, total)
            f.redirect(total)

    steps = (out, 4), (a, 2), (tops, 1), (b, 4), (done, 4)
    with f.loop(256 // count, *((pointer, size * count) for pointer, size in steps)):
        set_sums(lambda *_: alu.zero())
        with f.unless_zero(x):
            here = f("add", x, done)
            set_sums(lambda i, _: alu.load(4, here, 4 * i))
            if p.is_whole:
                with f.if_zero(y):
                    set_sums(lambda _, total: alu("sll", total, 32))
            with f.unless_zero(y):
                here = f("add", y, done)
                set_sums(lambda i, total: p.product(total, alu.load(4, here, 4 * i)))
        sum_over_terms(f, length, [(a, 784), (tops, 784), (b, 1024)], add_term)
        for i, total in sums.items():
            alu.store(p.reduced(p.divided(total)), 4, out, 4 * i)
