"""Vector kernels between polynomials and bytes. They touch bytes only as bytes, and none beyond."""

from collections.abc import Callable, Iterator

from .arithmetic import Vectors
from .function import Function, source_file, with_vectors
from .ops import At, Value

MAX_PACKED_BITS = 13


class Unpacker:
    """It gives eight fields at a time, of up to 25 bits, sign-extended in 32-bit lanes."""

    def __init__(self, f: Function, source: Value, bits: Value) -> None:
        self.f, self.source, self.bits, self.v = f, source, bits, (v := Vectors(f, 32))
        starts = v("mul", f("vid.v"), bits)
        self.spare, self.all_bytes = f.held("sub", f("li", 32), bits), f.held("li", 32)
        firsts = v("mul", v("srl", starts, 3), f("li", 0x01010101))
        self.indices = f.held("vadd.vx", firsts, f("li", 0x03020100))
        self.above = f.held("vrsub.vx", v("and", starts, 7), self.spare)

    def next(self) -> Value:
        f = self.f
        f.set_shape(8, self.bits)
        packed = f("vle8.v", At(self.source))
        f.into(self.source, "add", self.source, self.bits)
        f.set_shape(8, self.all_bytes)
        spread = f("vrgather.vv", packed, self.indices)
        f.set_shape(32)
        return self.v("sra", self.v("sll", spread, self.above), self.spare)


def narrowed(f: Function, wide: Value, shift: Value | int) -> Value:
    f.set_shape(16, 8, group=1)
    return f("vnsrl.wi" if isinstance(shift, int) else "vnsrl.wx", wide, shift)


def unpack(size: int) -> str:
    f = Function(f"gezi_rvv_unpack_{8 * size}", vector_group=2)
    out, source, bits, mask, factor, addend, shift = f.arguments(7)
    fields = Unpacker(f, source, bits)
    v, largest = fields.v, f.held("vmv.v.i", 0)
    with f.loop(32, (out, 8 * size)):
        field = v("and", fields.next(), mask)
        f.into(largest, "vmaxu.vv", largest, field)
        value = v("add", v("mul", field, factor), addend)
        v.store(narrowed(f, value, shift) if size == 2 else value, size, out, 0)
    f.set_shape(32)
    f.into(out, "vmv.x.s", f("vredmaxu.vs", largest, largest))
    return f.text()


def uniform() -> str:
    """What lies beyond the accepted candidates is stored too, and overwritten by the next."""
    f = Function("gezi_rvv_uniform_vartime", vector_group=2)
    missing, out, source, end, bits, q = f.arguments(6)
    fields, done = Unpacker(f, source, bits), f.label()
    mask = f.held("addi", f("sll", f("li", 1), bits), -1)
    with f.until(source, end):
        candidates = fields.v("and", narrowed(f, fields.next(), 0), mask)
        accepted = f("vmsltu.vx", candidates, q)
        count, kept = f("vcpop.m", accepted), f("vcompress.vm", candidates, accepted)
        f.set_shape(16, missing, group=1)
        f.do("vse16.v", kept, At(out))
        f.into(out, "add", out, f("slli", count, 1))
        f.into(missing, "sub", missing, count)
        f.cut(f"blez {missing}, {done}")
    f.cut(f"{done}:")
    return f.text()


def byte_sources(bits: int, parity: int) -> Iterator[int]:
    """Which byte of an even, or an odd, 64-bit lane goes to each place. Byte 7 is always zero."""
    for place in range(32):
        pair, at = divmod(place, bits)
        at -= parity * (bits // 2)
        yield 8 * (2 * pair + parity) + at if pair < 2 and 0 <= at < 7 else 7


def pack(name: str, count: int, field: Callable[..., Value]) -> str:
    """Sixteen fields at a time merge into pairs, then fours, and then whole bytes."""
    f = Function(f"gezi_rvv_pack_{name}", vector_group=2)
    out, source, bits, *rest = f.arguments(3 + count)
    rows = (byte_sources(n + 1, parity) for n in range(MAX_PACKED_BITS) for parity in (0, 1))
    f.table(1, (index for row in rows for index in row), label := f.label())
    row, length = f("add", f("lla", label), f("slli", bits, 6)), f.held("slli", bits, 1)
    f.set_shape(8, length)
    orders = [f.held("vle8.v", f.offset(row, at)) for at in (-64, -32)]
    v, unit = Vectors(f, 64), f("sll", f("li", 1), bits)
    # An odd width starts every other four in the middle of a byte.
    nibbles = f.held("vsll.vi", v("and", v("and", f("vid.v"), bits), 1), 2)
    mask = f.held("addi", unit, -1)
    pair_factor = f.held("sub", unit, f("li", 1 << 16))
    with f.loop(16, (source, 32)):
        f.set_shape(16)
        fields = v("and", field(v, v.load(2, source, 0), bits, *rest), mask)
        f.set_shape(32)
        pairs = v("add", fields, v("mul", v("srl", fields, 16), pair_factor))
        f.set_shape(64)
        upper = v("srl", pairs, half := f("li", 32))
        lower = v("sub", pairs, v("sll", upper, half))
        fours = v("sll", v("add", lower, v("sll", upper, length)), nibbles)
        f.set_shape(8, length)
        even, odd = (f("vrgather.vv", fours, order) for order in orders)
        f.do("vse8.v", v("add", even, odd), At(out))
        f.into(out, "add", out, length)
    return f.text()


def shifted(v: Vectors, a: Value, _: Value, shift: Value, addend: Value) -> Value:
    return v("srl", v("add", a, addend), shift)


def compressed(v: Vectors, a: Value, bits: Value, q: Value, half_q: Value, factor: Value) -> Value:
    """As compress of arch/portable/reduce16.tmpl.h."""
    estimate = v("mulh", v("add", a, a), factor)
    remainder = v("sub", v("sll", a, bits), v("mul", estimate, q))
    return v("add", estimate, v("srl", v("rsub", remainder, half_q), 15))


def canonical(v: Vectors, a: Value, _: Value, q: Value, reciprocal: Value) -> Value:
    """The quotient by 2^16 / q, rounded, is off by less than 1, which leaves (-q, 2q)."""
    rest = v.raised_if_negative(v("sub", a, v("mul", v("mulh", a, reciprocal), q)), q)
    return v("minu", rest, v("sub", rest, q))


def binomial_2() -> str:
    """A byte becomes a 32-bit lane, and so two coefficients."""
    f = Function("gezi_rvv_binomial_2", vector_group=2)
    out, source = f.arguments(2)
    odd_bits, spread, low_pairs = (f.held("li", n) for n in (0x55, 0x1001, 0x30003))
    with f.loop(16, (out, 32), (source, 8)):
        v = Vectors(f, 32)
        byte = f("vzext.vf4", v.load(1, source, 0))
        sums = v("mul", v("sub", byte, v("and", v("srl", byte, 1), odd_bits)), spread)
        plus, minus = v("and", sums, low_pairs), v("and", v("srl", sums, 2), low_pairs)
        f.set_shape(16)
        v.store(v("sub", plus, minus), 2, out, 0)
    return f.text()


def combine(name: str) -> str:
    f = Function(f"gezi_poly16_rvv_{name}", vector_group=2)
    out, a, b = f.arguments(3)
    v = Vectors(f, 16)
    with f.loop(8, (out, 64), (a, 64), (b, 64)):
        for at in 0, 32:
            v.store(v(name, v.load(2, a, at), v.load(2, b, at)), 2, out, at)
    return f.text()


def source() -> str:
    packers = (
        pack("shifted", 2, shifted),
        pack("compressed", 3, compressed),
        pack("canonical", 2, canonical),
    )
    others = unpack(2), unpack(4), uniform(), binomial_2(), combine("add"), combine("sub")
    return source_file(__name__, with_vectors(*packers, *others))
