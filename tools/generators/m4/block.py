"""Straight-line Thumb code over values, for which this finds registers and places the loads.

On the Cortex-M4 a load takes two cycles, or one if it follows another. So a value is loaded when it
is first needed, and then as early as free registers allow it to join a run of loads. When registers
run out, the value whose next use is farthest gives way (Belady, 1966).
"""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count

Address = tuple[str, int]  # a base register and an offset


@dataclass(eq=False)
class Value:
    home: Address | None = None  # where memory holds it
    recipe: str | None = None  # or an instruction that makes it, with {0} for the register


Operand = Value | str | int


@dataclass
class Step:
    """In `text`, {0}, {1} and so on are the outputs and then the inputs."""

    text: str
    outputs: Sequence[Value] = ()
    inputs: Sequence[Value] = ()
    tied: bool = False  # the first inputs are the outputs' registers, and are used up
    reads: Address | None = None
    writes: Address | None = None


def may_alias(a: Address | None, b: Address | None) -> bool:
    """Arrays overlap only entirely, and never with the frame."""
    return a is not None and b is not None and a[1] == b[1] and (a[0] == "sp") == (b[0] == "sp")


def load_step(value: Value, address: Address, kind: str = "ldr") -> Step:
    return Step(f"{kind} {{0}}, [{address[0]}, #{address[1]}]", [value], reads=address)


def store_step(value: Value, address: Address, kind: str = "str") -> Step:
    return Step(f"{kind} {{0}}, [{address[0]}, #{address[1]}]", (), [value], writes=address)


@dataclass
class Block:
    steps: list[Step] = field(default_factory=list)

    def emit(
        self, mnemonic: str, outputs: Sequence[Value], *operands: Operand, tied: bool = False
    ) -> None:
        inputs = [operand for operand in operands if isinstance(operand, Value)]
        numbers = count(len(outputs))
        texts = [
            f"{{{next(numbers)}}}" if isinstance(x, Value) else f"#{x}" if isinstance(x, int) else x
            for x in operands
        ]
        texts = [f"{{{n}}}" for n in range(len(outputs))] + texts[len(outputs) * tied :]
        self.steps.append(Step(f"{mnemonic} {', '.join(texts)}", outputs, inputs, tied))

    def __call__(self, mnemonic: str, *operands: Operand) -> Value:
        result = Value()
        self.emit(mnemonic, [result], *operands)
        return result

    def pair(self, mnemonic: str, *operands: Operand) -> tuple[Value, Value]:
        """A long product. Given four operands, it accumulates into the first two."""
        low, high = Value(), Value()
        self.emit(mnemonic, [low, high], *operands, tied=len(operands) == 4)
        return low, high

    def load(self, base: str, offset: int) -> Value:
        return Value(home=(base, offset))

    def load_now(self, kind: str, base: str, offset: int) -> Value:
        value = Value()
        self.steps.append(load_step(value, (base, offset), kind))
        return value

    def do(self, text: str, *inputs: Value) -> None:
        """Instructions with no result, which keep their order and stay together."""
        self.steps.append(Step(text, (), inputs))

    def load_through(self, pointer: Value, offset: int) -> Value:
        value = Value()
        self.steps.append(Step(f"ldr {{0}}, [{{1}}, #{offset}]", [value], [pointer]))
        return value

    def store(self, value: Value, base: str, offset: int, kind: str = "str") -> None:
        self.steps.append(store_step(value, (base, offset), kind))

    def prune(self) -> None:
        """Drops the steps whose results are never used."""
        needed: set[Value] = set()
        kept = []
        for step in reversed(self.steps):
            if not step.outputs or needed.intersection(step.outputs):
                kept.append(step)
                needed.update(step.inputs)
        self.steps = kept[::-1]

    def code(self, registers: Sequence[str], frame: int) -> tuple[list[str], int]:
        """The instructions, and how far their spills take a frame that starts with that size."""
        spiller = Spiller(self.steps, len(registers), frame)
        return assign(gather_loads(spiller.steps, len(registers)), registers), spiller.frame


class Spiller:
    """Adds the loads and spills that make `capacity` registers enough. A load is a new value."""

    def __init__(self, steps: list[Step], capacity: int, frame: int) -> None:
        self.capacity, self.frame, self.first_spill = capacity, frame, frame
        self.steps: list[Step] = []
        self.held: dict[Value, Value] = {}
        self.uses: dict[Value, deque[int]] = defaultdict(deque)
        for time, step in enumerate(steps):
            for value in dict.fromkeys(step.inputs):
                self.uses[value].append(time)
        self.homes = {value: value.home for value in self.uses if value.home}
        for step in steps:
            self.place(step)

    def make_room(self, keeping: Sequence[Value]) -> None:
        if len(self.held) < self.capacity:
            return
        value = max((v for v in self.held if v not in keeping), key=lambda v: self.uses[v][0])
        copy = self.held.pop(value)
        if value not in self.homes and not value.recipe:
            # Straight after its last use, so that loads can take the register early.
            at = len(self.steps)
            while copy not in (*self.steps[at - 1].inputs, *self.steps[at - 1].outputs):
                at -= 1
            busy = {step.reads for step in self.steps[at:]} | set(self.homes.values())
            busy |= {step.writes for step in self.steps[at:]}
            slot = next(n for n in count(self.first_spill, 4) if ("sp", n) not in busy)
            self.frame, self.homes[value] = max(self.frame, slot + 4), ("sp", slot)
            self.steps.insert(at, store_step(copy, self.homes[value]))

    def fetch(self, value: Value, keeping: Sequence[Value]) -> None:
        if value not in self.held:
            self.make_room(keeping)
            copy = self.held[value] = Value()
            recipe = value.recipe
            self.steps.append(
                Step(recipe, [copy]) if recipe else load_step(copy, self.homes[value])
            )

    def place(self, step: Step) -> None:
        for value in [v for v, home in self.homes.items() if may_alias(home, step.writes)]:
            self.fetch(value, step.inputs)
            del self.homes[value]
        for value in step.inputs:
            self.fetch(value, step.inputs)
        inputs = [self.held[value] for value in step.inputs]
        for value in dict.fromkeys(step.inputs):
            self.uses[value].popleft()
            if not self.uses[value]:
                del self.held[value]
                self.homes.pop(value, None)
        assert not (step.tied and self.held.keys() & step.inputs[: len(step.outputs)])
        for value in step.outputs:
            self.make_room(step.outputs)
            self.held[value] = value
        for value in step.outputs:
            if not self.uses[value]:
                del self.held[value]
        if step.writes and step.text.startswith("str ") and step.inputs[0] in self.held:
            self.homes.setdefault(step.inputs[0], step.writes)
        self.steps.append(Step(step.text, step.outputs, inputs, step.tied, step.reads, step.writes))


def last_uses(steps: list[Step]) -> dict[Value, int]:
    return {v: time for time, step in enumerate(steps) for v in (*step.outputs, *step.inputs)}


def gather_loads(steps: list[Step], capacity: int) -> list[Step]:
    """Moves each load back to the last run of loads, if a register is free all the way."""
    last = last_uses(steps)
    result: list[Step] = []
    taken: list[int] = []  # how many registers each step leaves in use
    live: set[Value] = set()
    for time, step in enumerate(steps):
        live = {value for value in live if last[value] > time} | set(step.outputs)
        at = len(result)
        while step.reads and at and not result[at - 1].reads:
            if taken[at - 1] >= capacity or may_alias(step.reads, result[at - 1].writes):
                break
            at -= 1
        if at < len(result) and at and result[at - 1].reads and taken[at - 1] < capacity:
            taken[at:] = [n + 1 for n in taken[at - 1 :]]
            result.insert(at, step)
        else:
            taken.append(len(live))
            result.append(step)
    return result


def assign(steps: list[Step], registers: Sequence[str]) -> list[str]:
    """Prefers low registers and results in place, which have the short encodings."""
    last = last_uses(steps)
    where: dict[Value, str] = {}
    lines = []
    for time, step in enumerate(steps):
        inputs = [where[value] for value in step.inputs]
        where = {value: name for value, name in where.items() if last[value] > time}
        for value in step.outputs:
            where[value] = next(r for r in (*inputs, *registers) if r not in where.values())
        outputs = [where[value] for value in step.outputs]
        assert not step.tied or outputs == inputs[: len(outputs)]
        lines += step.text.format(*outputs, *inputs).split("; ")
    return lines
