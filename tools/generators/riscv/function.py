"""A leaf function, as blocks of straight-line code between loops and branches."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from ..text import banner
from .c908 import Shape, shape_set_by
from .ops import At, Op, Operand, Value
from .registers import allocate, spill
from .schedule import Tactic, schedule, timings

# gp and tp are not here: a signal or interrupt handler needs them.
SCRATCH = [*(f"a{n}" for n in range(8)), *(f"t{n}" for n in range(7))]
SAVED = [*(f"s{n}" for n in range(12)), "ra"]
SLOTS = [f"{n}*WORD(sp)" for n in range(80)]
TACTICS = Tactic(24, True), Tactic(48, True), Tactic(48, False)
ZERO, STACK = Value("x", "zero"), Value("x", "sp")


@dataclass
class Block:
    ops: list[Op]
    places: dict[str, list[str]]  # those that are not held
    shape: Shape
    tactics: Sequence[Tactic]

    def lines(self, xlen: int) -> list[str]:
        fixed = {value.place for op in self.ops for value in op.reads + op.writes}
        places = {kind: [p for p in each if p not in fixed] for kind, each in self.places.items()}
        capacity = {kind: len(each) for kind, each in places.items()}
        tries = (
            schedule(
                timings(spill(self.ops, capacity["x"] - t.spare), xlen, self.shape), capacity, t
            )
            for t in self.tactics
        )
        _, self.ops = min(tries, key=lambda each: each[0])
        allocate(self.ops, places)
        return [str(op) for op in self.ops]


class Function:
    """Calling it adds an instruction, and gives its result."""

    def __init__(self, name: str, xlen: int = 64, vector_group: int = 1) -> None:
        """Code that serves both widths is scheduled for RV64, whose multiplier is the slower."""
        self.name, self.xlen, self.vector_group = name, xlen, vector_group
        self.places = {
            "x": SCRATCH + SAVED,
            "v": [f"v{n}" for n in range(0, 32, vector_group)],
            "slot": SLOTS,
        }
        self.ops: list[Op] = []
        self.parts: list[Block | str] = []
        self.tables: list[str] = []
        self.first_shape = self.shape = Shape()
        self.labels = 0

    def __call__(self, name: str, *operands: Operand) -> Value:
        is_vector = name[0] == "v" and name not in ("vcpop.m", "vmv.x.s")
        return self.into(Value("v" if is_vector else "x"), name, *operands)

    def into(self, result: Value, name: str, *operands: Operand) -> Value:
        self.ops.append(Op(name, result, list(operands)))
        return result

    def redirect(self, home: Value) -> Value:
        """Makes the last instruction write a held place."""
        self.ops[-1].result = home
        return home

    def do(self, name: str, *operands: Operand) -> None:
        self.ops.append(Op(name, None, list(operands)))

    def hold(self, kind: str = "x") -> Value:
        """A place of its own from this block on. The first ones are the arguments."""
        place, *self.places[kind] = self.places[kind]
        return Value(kind, place)

    def release(self, value: Value) -> None:
        """Its place is free from the next block on."""
        self.places[value.kind] = [str(value), *self.places[value.kind]]

    def buffer(self, words: int) -> Value:
        """The address of that many words of the frame."""
        first, *_ = (self.hold("slot") for _ in range(words))
        return self("addi", STACK, str(first).removesuffix("(sp)"))

    def arguments(self, count: int) -> list[Value]:
        return [self.hold() for _ in range(count)]

    def held(self, name: str, *operands: Operand) -> Value:
        return self.into(self.hold("v" if name[0] == "v" else "x"), name, *operands)

    def offset(self, pointer: Value, offset: int) -> At:
        """For vector accesses, which take no offset."""
        return At(self("addi", pointer, offset) if offset else pointer)

    def set_shape(self, bits: int, count: Value | int = 0, group: int = 0) -> None:
        """That many elements, or as many as there are at VLEN 128."""
        group = group or self.vector_group
        count, shape = count or 128 * group // bits, f"e{bits}, m{group}, ta, ma"
        self.do("vsetivli" if isinstance(count, int) else "vsetvli", ZERO, count, shape)
        self.shape = shape_set_by(shape)

    def table(self, size: int, words: Iterable[int], label: str) -> None:
        directive = {1: ".byte", 2: ".half", 4: ".word", 8: ".dword"}[size]
        rows = textwrap.wrap(", ".join(map(str, words)), 88)
        self.tables += [".balign 8", f"{label}:", *(f"{directive} {r.rstrip(',')}" for r in rows)]

    def label(self) -> str:
        self.labels += 1
        return f".L{self.name.removeprefix('gezi_')}.{self.labels}"

    def cut(self, *lines: str, tactics: Sequence[Tactic] = TACTICS) -> None:
        """Ends a block. Only held values live on."""
        self.parts += [Block(self.ops, dict(self.places), self.first_shape, tactics), *lines]
        self.ops, self.first_shape = [], self.shape

    @contextmanager
    def scope(self) -> Iterator[None]:
        """What is held within is free afterwards."""
        places = dict(self.places)
        yield
        self.cut()
        self.places = places

    @contextmanager
    def until(self, pointer: Value, end: Value) -> Iterator[None]:
        start = self.label()
        self.cut(f"{start}:")
        yield
        self.do("bne", pointer, end, start)
        self.cut()

    @contextmanager
    def loop(self, count: int, *steps: tuple[Value, int], span: int = 0) -> Iterator[None]:
        """Pointers advance by their steps. The first counts; give its span if the body moves it."""
        with self.scope():
            pointer, span = steps[0][0], span or count * steps[0][1]
            if count > 1:
                near = -2048 <= span < 2048
                end = self.held(
                    "addi" if near else "add", pointer, span if near else self("li", span)
                )
                self.cut(f"{(start := self.label())}:")
            yield
            for each, step in steps:
                self.into(each, "addi", each, step)
            if count > 1:
                self.do("bne", pointer, end, start)
            self.cut()

    @contextmanager
    def unless_zero(self, value: Value) -> Iterator[None]:
        self.cut(f"beqz {value}, {(end := self.label())}")
        yield
        self.cut(f"{end}:")

    @contextmanager
    def if_zero(self, value: Value) -> Iterator[None]:
        self.cut(f"bnez {value}, {(end := self.label())}")
        yield
        self.cut(f"{end}:")

    def shorten_lives(self) -> None:
        """Moves each load of this block down to its first use, and each store up to its value."""
        waiting = {op.result: op for op in self.ops if op.address and op.result}
        stores = {op.operands[0]: op for op in self.ops if op.is_store}
        ops = []
        for op in (op for op in self.ops if not op.address):
            ops += [waiting.pop(value) for value in op.reads if value in waiting]
            ops += [op, stores.pop(op.result)] if op.result in stores else [op]
        assert not waiting and not stores
        self.ops = ops

    def text(self) -> str:
        self.cut()
        blocks = [part for part in self.parts if isinstance(part, Block)]
        body = [
            line
            for part in self.parts
            for line in ([part] if isinstance(part, str) else part.lines(self.xlen))
        ]
        written = {value.place for block in blocks for op in block.ops for value in op.writes}
        slots = max(
            n + 1 if slot in written or slot not in self.places["slot"] else 0
            for n, slot in enumerate(SLOTS)
        )
        frame = ", ".join([self.name, str(slots), *(name for name in SAVED if name in written)])
        tables = [f"tables {self.name}", *self.tables] if self.tables else []
        return indented([f"begin {frame}", *body, f"end {frame}", *tables])


def indented(lines: Iterable[str]) -> str:
    return "".join(f"{'' if line.endswith(':') else '    '}{line}\n" for line in lines)


def only_if(condition: str, *texts: str) -> str:
    return "\n".join([f"#if {condition}", *texts]) + "#endif\n"


def with_extension(condition: str, name: str, *texts: str) -> str:
    opening = indented([".option push", f".option arch, +{name}"])
    return only_if(condition, opening, *texts, indented([".option pop"]))


def with_vectors(*texts: str) -> str:
    return with_extension("GEZI_RISCV_VECTORS", "zve64x", *texts)


def source_file(module: str, *texts: str) -> str:
    return "\n".join([banner(module) + '#include "arch/riscv/macros.inc"\n', *texts])
