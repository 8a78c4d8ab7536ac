"""Transforms in two passes over memory: four outer layers, and the rest (Zhang's thesis, 5.3).

Values keep the standard's order. A reduction stands only where a bound calls for one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from .arithmetic import Bounded, Modular, Scalars
from .ops import Value

OUTER_LAYERS = 4
Constant = Callable[[int], int]  # of a block's number


@dataclass(frozen=True)
class Radix3:
    rho: int  # a cube root of 1
    root: Constant  # of each block's gamma


@dataclass(frozen=True)
class Plan:
    q: int
    size: int  # of a coefficient
    n: int
    layers: int
    twiddle: Callable[[int], int]  # of a node of the tree. An inverse's 0 and 1 also scale
    in_bound: int
    out_bound: int
    is_inverse: bool = False
    is_trinomial: bool = False
    is_canonical: bool = False  # whether the results must be in [0, q)
    radix_3: Radix3 | None = None


class Network:
    """The work on one column of a pass. Its constants make up a row of the pass's table."""

    def __init__(self, plan: Plan, mod: Modular, table: Value, owners: list[int]) -> None:
        """Each lane's block is that far after the first. A lone owner has all the lanes."""
        self.plan, self.mod, self.alu, self.table, self.owners = plan, mod, mod.alu, table, owners
        self.row: list[tuple[Constant, int, int]] = []
        self.fixed = cache(lambda value: self.fetch(lambda _: value, [0]))

    def fetch(self, constant: Constant, owners: list[int]) -> list[Value]:
        size, words = self.mod.word_size, []
        source = self.alu if len(owners) > 1 else Scalars(self.alu.f)
        for word in range(len(self.mod.words(1))):
            words.append(source.load(size, self.table, size * len(self.row)))
            self.row += [(constant, owner, word) for owner in owners]
        return words

    def varying(self, constant: Constant) -> list[Value]:
        return self.fetch(constant, self.owners)

    def row_of(self, first: int) -> list[int]:
        return [self.mod.words(constant(first + lane))[word] for constant, lane, word in self.row]

    def within(self, a: Bounded, bound: int) -> Bounded:
        while a.bound > bound:
            before, a = a.bound, self.mod.times(a, self.fixed(1))
            assert a.bound < before
        return a

    def addable(self, a: Bounded, b: Bounded) -> tuple[Bounded, Bounded]:
        while a.bound + b.bound > self.mod.limit:
            top = max(a.bound, b.bound) - 1
            a, b = (self.within(a, top), b) if a.bound > top else (a, self.within(b, top))
        return a, b

    def combine(self, name: str, a: Bounded, b: Bounded) -> Bounded:
        a, b = self.addable(a, b)
        return Bounded(self.alu(name, a.value, b.value), a.bound + b.bound)

    def butterfly(self, x: Bounded, y: Bounded, z: list[Value], is_root: bool) -> list[Bounded]:
        x, product = self.addable(x, self.mod.times(y, z))
        low, high = self.combine("add", x, product), self.combine("sub", x, product)
        return [low, self.combine("add", high, y) if is_root and self.plan.is_trinomial else high]

    def inverse(self, x: Bounded, y: Bounded, z: list[Value], is_root: bool) -> list[Bounded]:
        times, plan, (x, y) = self.mod.times, self.plan, self.addable(x, y)
        high, low = times(self.combine("sub", y, x), z), self.combine("add", x, y)
        if is_root:
            low = times(low, self.fixed(plan.twiddle(0)))
        if is_root and plan.is_trinomial:
            low = self.combine("add", low, times(high, self.fixed(plan.q // 2)))
        return [low, high]

    def tree(self, values: list[Bounded], top: int, depth: int = 0, path: int = 0) -> list[Bounded]:
        """Depth first, which keeps few values live. Block b starts at node top + b."""
        half = len(values) // 2

        def layer(values: list[Bounded]) -> list[Bounded]:
            z = self.varying(lambda block: self.plan.twiddle(((top + block) << depth) + path))
            step = self.inverse if self.plan.is_inverse else self.butterfly
            pairs = [step(values[i], values[half + i], z, top << depth == 1) for i in range(half)]
            return [pair[side] for side in (0, 1) for pair in pairs]

        def below(values: list[Bounded]) -> list[Bounded]:
            low = self.tree(values[:half], top, depth + 1, 2 * path)
            return low + self.tree(values[half:], top, depth + 1, 2 * path + 1)

        if half == 0:
            return values
        return layer(below(values)) if self.plan.is_inverse else below(layer(values))

    def thirds(self, values: list[Bounded], radix: Radix3) -> list[Bounded]:
        """As radix_3 of arch/simd/trinomial_blocks.tmpl.h."""
        q, times, (u, v, y) = self.plan.q, self.mod.times, values
        plus, minus = partial(self.combine, "add"), partial(self.combine, "sub")

        def scaled(a: Bounded, power: int, divisor: int = 1) -> Bounded:
            scale = pow(divisor, -1, q)
            return times(a, self.varying(lambda block: pow(radix.root(block), power, q) * scale))

        if not self.plan.is_inverse:
            v, y = scaled(v, 1), scaled(y, 2)
        turned = times(minus(v, y), self.fixed(radix.rho))
        total = plus(u, plus(v, y))
        first, second = plus(minus(u, y), turned), minus(minus(u, v), turned)
        if not self.plan.is_inverse:
            return [total, first, second]
        return [
            times(total, self.fixed(pow(3, -1, q))),
            scaled(second, -1, 3),
            scaled(first, -2, 3),
        ]


@dataclass(frozen=True)
class Pass:
    """In each block, `count` coefficients that lie `spacing` apart make a column."""

    count: int
    spacing: int
    work: Callable[[Network, list[Bounded]], list[Bounded]]


def sweep(plan: Plan, mod: Modular, start: Value, each: Pass, bound: int, is_last: bool) -> int:
    """Returns the bound of what it stores."""
    alu, f, size = mod.alu, mod.alu.f, plan.size
    block_len, gap = size * each.count * each.spacing, size * each.spacing
    # Where a column is narrower than a register, the lanes go to several blocks, by words.
    unit = size * alu.lanes if each.spacing % alu.lanes == 0 else min(gap, 4)
    together = size * alu.lanes // unit
    owners = [lane * size // unit for lane in range(alu.lanes if together > 1 else 1)]
    blocks, moved = size * plan.n // block_len, unit if together > 1 else size
    # A low bound between the passes of an inverse spares reductions in the second.
    handover = (
        2 * plan.q if plan.is_inverse and mod.limit < 2 ** (8 * size) else 2 ** (8 * size - 1) - 1
    )
    with f.scope():
        pointer, table = f.held("mv", start), f.held("lla", label := f.label())
        stride = f.held("li", block_len) if together > 1 else None
        q = f.held("li", plan.q) if is_last and plan.is_canonical else None
        network = Network(plan, mod, table, owners)

        def shape(bytes_each: int) -> None:
            if moved != size:
                f.set_shape(8 * bytes_each)

        with f.loop(blocks // together, (pointer, block_len * together - gap), span=size * plan.n):
            with f.loop(gap // unit, (pointer, unit)):
                shape(moved)
                loaded = [alu.load(moved, pointer, gap * i, stride) for i in range(each.count)]
                shape(size)
                results = each.work(network, [Bounded(value, bound) for value in loaded])
                results = [
                    network.within(a, plan.out_bound if is_last else handover) for a in results
                ]
                values = [alu.raised_if_negative(a.value, q) if q else a.value for a in results]
                shape(moved)
                for i, value in enumerate(values):
                    alu.store(value, moved, pointer, gap * i, stride)
                if alu.kind == "x":
                    f.shorten_lives()
            f.into(table, "addi", table, mod.word_size * len(network.row))
        shape(size)
    rows = (network.row_of(first) for first in range(0, blocks, together))
    f.table(mod.word_size, (word for row in rows for word in row), label)
    return max(result.bound for result in results)


def transform(plan: Plan, mod: Modular, start: Value) -> int:
    """Returns the bound of the results."""
    outer, inner = 1 << OUTER_LAYERS, 1 << plan.layers - OUTER_LAYERS
    passes = [
        Pass(outer, plan.n // outer, partial(Network.tree, top=1)),
        Pass(inner, plan.n >> plan.layers, partial(Network.tree, top=outer)),
    ]
    if plan.radix_3:
        passes.append(Pass(3, 2, partial(Network.thirds, radix=plan.radix_3)))
    bound = plan.in_bound
    if plan.is_inverse:
        passes.reverse()
    for each in passes:
        bound = sweep(plan, mod, start, each, bound, is_last=each is passes[-1])
    return bound
