"""A model of the XuanTie C908's cycles, from table 5.1 of Zhang's thesis. VLEN is 128.

Two instructions issue in a cycle, in order, once their operands are ready and their unit is free.
There are no caches, and every branch is predicted. Where the table is silent, the model assumes:

- one unit for loads and stores, one multiplier, one for branches, and one for all vector work;
- that a taken branch is the last instruction of its cycle;
- that a register group costs as much as its members, and vsetvli one cycle of the vector unit;
- that each element of a strided or indexed access costs as much as a whole plain access;
- that vcompress is like vrgather, vmin and vmax like vadd, and the rest like vector logic.
"""

import re
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

VLEN = 128


class Shape(NamedTuple):
    bits: int = 8  # of an element
    group: int = 1


class Timing(NamedTuple):
    unit: str | None  # None for the two ALUs
    latency: int
    tenths: int  # of a cycle, until the unit is free


def vector_timing(name: str, shape: Shape) -> Timing:
    if name.startswith("vset"):
        return Timing("vector", 1, 10)
    if access := re.match(r"v([ls])(s|ux)?ei?(\d+|x)", name):
        latency, tenths = (3, 20) if access[1] == "l" else (1, 23)
        elements = VLEN * shape.group // shape.bits
        times = (
            elements if access[2] else max(1, elements * int(access[3].replace("x", "64")) // VLEN)
        )
    else:
        times = shape.group * (2 if re.match("vw|vnsr", name) else 1)
        if re.match("vw?(add|r?sub|min|max)", name):
            latency, tenths = 4, 10
        elif re.match("vw?(mul|macc)", name):
            latency, tenths = 4 + (shape.bits > 16), 10
        else:
            latency, tenths = (5, 40) if re.match("vrgather|vcompress", name) else (4, 20)
    return Timing("vector", latency + (times - 1) * tenths // 10, times * tenths)


@cache
def timing(name: str, xlen: int, shape: Shape) -> Timing:
    assert not re.match("div|rem|vdiv|vrem|f[^e]", name), f"the table has no {name}"
    if name.startswith("v"):
        return vector_timing(name, shape)
    if re.fullmatch("l[bhwdx]u?", name):
        return Timing("memory", 3, 10)
    if re.fullmatch("s[bhwdx]", name):
        return Timing("memory", 1, 10)
    if name.startswith("mul"):
        is_wide = xlen == 64 and name != "mulw"
        return Timing("multiplier", 3 + is_wide, 20 if is_wide else 10)
    is_branch = re.fullmatch("b(eq|ne|[lg][te])[uz]?|j|jr|jalr?|ret", name)
    return Timing("branch" if is_branch else None, 1, 10)


def shape_set_by(operands: str) -> Shape:
    bits, group = re.findall(r"\be(\d+), ?m(f?\d)", operands)[0]
    return Shape(int(bits), 1 if "f" in group else int(group))


@dataclass
class Pipeline:
    cycle: int = 0
    issued: int = 0  # in that cycle
    ready: dict[Hashable, int] = field(default_factory=dict)  # the cycle of each register
    free: dict[str | None, int] = field(default_factory=dict)  # the tenth of each unit

    def earliest(self, cost: Timing, reads: Iterable[Hashable]) -> int:
        cycle = max(self.cycle + (self.issued == 2), self.free.get(cost.unit, 0) // 10)
        for register in reads:
            cycle = max(cycle, self.ready.get(register, 0))
        return cycle

    def issue(self, cost: Timing, reads: Iterable[Hashable], writes: Iterable[Hashable]) -> None:
        cycle = self.earliest(cost, reads)
        self.issued = self.issued + 1 if cycle == self.cycle else 1
        self.cycle = cycle
        if cost.unit:
            self.free[cost.unit] = max(self.free.get(cost.unit, 0), 10 * cycle) + cost.tenths
        for register in writes:
            self.ready[register] = cycle + cost.latency

    def take_branch(self) -> None:
        self.issued = 2
