"""The decoder of arch/simd/e8.tmpl.h, with a block in each half of a word.

A packed sum sets a flag for each half that is not negative, by which the next sel chooses.
"""

from dataclasses import dataclass

from .block import Block, Value
from .source import Source

ZERO, ONES, HALF = Value(recipe="mov {0}, #0"), Value(recipe="mov {0}, #-1"), "r3"


@dataclass
class Candidate:
    cost: Value
    k: list[Value]  # masks


def magnitude(block: Block, a: Value) -> Value:
    return block("sel", block("ssub16", ZERO, a), a)


def least_of(block: Block, a: Value, b: Value) -> Value:
    block("ssub16", a, b)
    return block("sel", b, a)


def best_in_coset(block: Block, extra: list[Value], coset: bool) -> Candidate:
    k, margins, costs = [], [], []
    for even, odd in zip(extra[::2], extra[1::2], strict=True):
        gain = block("ssub16" if coset else "sadd16", odd, even)
        k.append(block("sel", ZERO, ONES))
        costs.append(block("sel", even, odd) if coset else block("sel", ZERO, gain))
        margins.append(magnitude(block, gain))
    cost, parity, least = costs[0], k[0], margins[0]
    for p in 1, 2, 3:
        cost, parity = block("sadd16", cost, costs[p]), block("eor", parity, k[p])
        least = least_of(block, least, margins[p])
    cost = block("sadd16", cost, block("and", least, parity))
    for p in range(3):
        block("ssub16", least, margins[p])
        k[p] = block("eor", k[p], block("sel", parity, ZERO))
        parity = block("sel", ZERO, parity)
    return Candidate(cost, [k[0], k[1], block("eor", k[3], parity)])


def two_blocks() -> Block:
    """Each half of r2 is 2^bits - 1, of lr 2^(bits - 1), and of r3 2^(bits - 2)."""
    block, extra = Block(), []
    for at in range(0, 16, 4):
        a, b = block.load("r1", at), block.load("r1", at + 16)
        for pair in block("pkhbt", a, b, "lsl #16"), block("pkhtb", b, a, "asr #16"):
            # With h = 2^(bits - 1), the distance from 0 is h - |(x mod 2h) - h|.
            from_half = block("ssub16", block("and", pair, "r2"), "lr")
            extra.append(block("ssub16", magnitude(block, from_half), HALF))
    even, odd = (best_in_coset(block, extra, coset) for coset in (False, True))
    block("ssub16", odd.cost, even.cost)
    k0, k1, k3 = (block("sel", a, b) for a, b in zip(even.k, odd.k, strict=True))
    bits = block("sel", ZERO, ONES), k0, block("eor", k0, k1), k3
    nibbles, *others = (block("and", bit, f"#{0x10001 << n:#x}") for n, bit in enumerate(bits))
    for other in others:
        nibbles = block("orr", nibbles, other)
    block.store(block("orr", nibbles, nibbles, "lsr #12"), "r0", 0, "strb")
    return block


def source_file() -> str:
    source = Source(__name__)
    with source.function("gezi_e8_m4_decode", "See kernels/e8.h.", f"r0 r1 r2 {HALF} lr") as f:
        f("mov lr, #0x10001", "lsl r3, lr, r2", "sub r2, r3, lr", "lsr lr, r3, #1", "lsrs r3, #2")
        with f.repeat("r0", 16, 0):
            f.run(two_blocks())
            f.advance(r0=1, r1=32)
    return source.text()
