"""Each ring's kernels: which transforms and products it has, and the ranges between them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from .. import ring16, ring32
from ..catalog import RINGS, RISCV
from ..trinomial import Trinomial, exponent
from .arithmetic import Bounded, alu_for, modular
from .function import Function, only_if, source_file, with_vectors
from .ntt import Plan, Radix3, transform
from .ops import Value
from .products import Narrow, Wide, block_bound, dot_16, dot_32, multiply_blocks, reduced_bound

# Saber's sums are at most EXACT_BOUND, so this prime, 2^25 - 2^12 + 1, holds them with their signs.
EXACT = ring32.Ring(q=33550337, root=8433925)
EXACT_BOUND, EXACT_LAYERS = 256 * 4096 * 12, 8


class Kernels:
    """The functions of one ring, for scalars of one width or for vectors."""

    def __init__(self, ring: str, is_vector: bool, xlen: int = 64) -> None:
        self.prefix = f"gezi_{ring}_{'rvv' if is_vector else 'rv'}"
        self.is_vector, self.xlen, self.texts = is_vector, xlen, list[str]()

    def function(self, name: str, count: int, group: int = 1) -> tuple[Function, list[Value]]:
        f = Function(f"{self.prefix}_{name}", self.xlen, group)
        return f, f.arguments(count)

    def transform(self, name: str, plan: Plan) -> int:
        f, [start] = self.function(name, 1)
        bound = transform(plan, modular(f, plan.q, plan.size, self.is_vector), start)
        self.texts.append(f.text())
        return bound

    def choose_by_last_argument(self, name: str, count: int, choices: tuple[int, ...]) -> None:
        f, [*_, chosen] = self.function(name, count)
        for choice in choices[:-1]:
            with f.scope(), f.if_zero(f.held("addi", chosen, -choice)):
                f.cut(f"tail {f.name}_{choice}")
        f.cut(f"tail {f.name}_{choices[-1]}")
        self.texts.append(f.text())

    def factor(self, q: int, scale: int) -> int:
        f, [out, source] = self.function("factor", 2, group=2)
        mod = modular(f, q, 2, self.is_vector)
        words, step = [f.held("li", word) for word in mod.words(scale)], 2 * mod.alu.lanes
        offsets = range(0, 64 if self.is_vector else 16, step)
        with f.loop(512 // offsets.stop, (out, offsets.stop), (source, offsets.stop)):
            for at in offsets:
                product = mod.times(Bounded(mod.alu.load(2, source, at), 2**15 - 1), words)
                mod.alu.store(product.value, 2, out, at)
        self.texts.append(f.text())
        return product.bound + 1  # -2^15 is one beyond the bound that it was given


def negacyclic_16(ring: ring16.Ring, kernels: Kernels) -> None:
    q, is_complete, top = ring.q, ring.is_complete, 2**ring.bits - 1
    plan = Plan(q, 2, 256, 7 + is_complete, ring.zeta, max(q, ring16.MIN_INPUT_BOUND), ring16.LIMIT)
    transformed = kernels.transform("ntt", replace(plan, out_bound=top) if is_complete else plan)
    factor = kernels.factor(q, ring16.R * pow(1 + is_complete, -1, q))
    f, arguments = kernels.function("dot", 5, group=2)
    p = Narrow(alu_for(f, kernels.is_vector), q)
    if is_complete:
        constants = [ring.zeta(255 - i) for i in range(128)]
    else:
        constants = [(-1) ** i * ring.zeta(64 + i // 2) for i in range(128)]
    dot_16(p, arguments, constants, is_complete)
    kernels.texts.append(f.text())
    term = max(ring16.MAX_DOT_LENGTH * top, transformed) * factor
    dot = p.bound([term, max(term, p.bound([term, term]) * (q // 2)), ring16.LIMIT * (q // 2)])
    assert dot <= ring16.LIMIT
    kernels.transform("inverse", Plan(q, 2, 256, 7, ring.inverse_twiddle, dot, q - 1, True))


def trinomial(ring: Trinomial, kernels: Kernels) -> None:
    """Results stay within the ranges of the portable kernels for keys, which take them."""
    q, rho = ring.q, pow(ring.root, 128, ring.q)
    roots = [pow(ring.cube_root or ring.root, exponent(128 + j), q) for j in range(128)]
    radix_3 = Radix3(rho, roots.__getitem__) if ring.cube_root else None
    gammas = [root * rho**k for root in roots for k in range(3 if radix_3 else 1)]
    for parts in ring.parts:
        plan = Plan(q, 2, 256 * parts, 7, ring.zeta, q - 1, ring.reduced_bound)
        plan = replace(plan, is_trinomial=True, radix_3=radix_3)
        kernels.transform(f"ntt_{parts}", plan)
        f, [a, b] = kernels.function(f"multiply_{parts}", 2)
        p, degree = Narrow(alu_for(f, kernels.is_vector), q), plan.n // len(gammas)
        multiply_blocks(p, [a, a, b], degree, gammas)
        kernels.texts.append(f.text())
        product = max(block_bound(p, degree, ring.reduced_bound**2), ring.reduced_bound)
        assert ring.bits > 12 or product == ring.reduced_bound
        plan = replace(plan, twiddle=ring.inverse_twiddle, in_bound=product, out_bound=q - 1)
        kernels.transform(f"inverse_{parts}", replace(plan, is_inverse=True))
    for name, count in ("ntt", 2), ("inverse", 2), ("multiply", 3):
        kernels.choose_by_last_argument(name, count, ring.parts)


def negacyclic_32(ring: ring32.Ring, kernels: Kernels) -> None:
    q = ring.q
    transformed = kernels.transform("ntt", Plan(q, 4, 256, 8, ring.zeta, q, ring32.LIMIT))
    f, arguments = kernels.function("dot", 6, group=2)
    p = Wide(alu_for(f, kernels.is_vector), q)
    dot_32(p, arguments)
    kernels.texts.append(f.text())
    p.bound([max(transformed**2, q << 32)] + [q * transformed] * ring32.MAX_DOT_LENGTH)
    plan = Plan(q, 4, 256, 8, ring.inverse_zeta, reduced_bound(q), q - 1, True, is_canonical=True)
    kernels.transform("inverse", plan)


def exact(layers: int, kernels: Kernels) -> None:
    """Saber's ring. A result that is nearer to 0 than q - EXACT_BOUND can only be the true one."""
    q, zeta = EXACT.q, EXACT.zeta
    transformed = kernels.transform("ntt_32", Plan(q, 4, 256, layers, zeta, 4096, ring32.LIMIT))
    gammas = [(-1) ** i * zeta((1 << layers - 1) + i // 2) for i in range(1 << layers)]

    def multiply(name: str, adds: bool) -> None:
        f, pointers = kernels.function(name, 3)
        p = Wide(alu_for(f, kernels.is_vector), q)

        def finish(value: Value, at: int, stride: Value | None) -> Value:
            return p.reduced(
                p.alu("add", value, *p.load(pointers[0], at, stride)) if adds else value
            )

        multiply_blocks(p, pointers, 256 >> layers, gammas, finish)
        kernels.texts.append(f.text())
        assert block_bound(p, 256 >> layers, transformed**2) + reduced_bound(q) < 2**30

    multiply("multiply", adds=False)
    multiply("multiply_add", adds=True)

    def twiddle(k: int) -> int:
        return EXACT.inverse_zeta(k) << (8 - layers if k < 2 else 0)

    plan = Plan(q, 4, 256, layers, twiddle, reduced_bound(q), q - EXACT_BOUND - 1, True)
    kernels.transform("inverse_32", plan)


def source(name: str, add_kernels: Callable[[Kernels], None], size: int) -> str:
    """One scalar text serves both widths for coefficients of two bytes."""

    def texts(is_vector: bool, xlen: int = 64) -> list[str]:
        add_kernels(kernels := Kernels(name, is_vector, xlen))
        return kernels.texts

    scalars = (
        texts(False)
        if size == 2
        else [only_if(f"__riscv_xlen == {xlen}", *texts(False, xlen)) for xlen in (32, 64)]
    )
    return source_file(__name__, *scalars, with_vectors(*texts(True)))


def ring_source(name: str) -> str:
    ring = RINGS[name]
    if isinstance(ring, Trinomial):
        return source(name, partial(trinomial, ring), 2)
    if isinstance(ring, ring16.Ring):
        return source(name, partial(negacyclic_16, ring), 2)
    return source(name, partial(negacyclic_32, ring), 4)


SOURCES: dict[str, Callable[[], str]] = {
    **{name: partial(ring_source, name) for name in RINGS if name not in RISCV.skipped_rings},
    "q33550337": partial(source, "q33550337", partial(exact, EXACT_LAYERS), 4),
}
