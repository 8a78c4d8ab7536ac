"""Instructions on values that have no registers yet."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(eq=False)
class Value:
    """Written once, unless it was given its place from the start."""

    kind: str  # "x", "v", or "slot" for a word of the frame
    place: str | None = None

    def __str__(self) -> str:
        assert self.place
        return self.place


@dataclass(frozen=True)
class At:
    base: Value
    offset: int | None = None

    def __str__(self) -> str:
        return f"{'' if self.offset is None else self.offset}({self.base})"


Operand = Value | At | int | str

# Every vector instruction reads it, and vsetvli writes it.
SHAPE = Value("shape", "vtype")


def values_in(operands: list[Operand]) -> Iterator[Value]:
    for operand in operands:
        if isinstance(operand, At | Value):
            yield operand.base if isinstance(operand, At) else operand


@dataclass(eq=False)
class Op:
    name: str
    result: Value | None
    operands: list[Operand] = field(default_factory=list)

    @cached_property
    def reads(self) -> list[Value]:
        implied = [SHAPE] * (self.name[0] == "v") + [self.result] * ("macc" in self.name)
        return list(dict.fromkeys([*values_in(self.operands), *filter(None, implied)]))

    @cached_property
    def writes(self) -> list[Value]:
        return [SHAPE] if self.name.startswith("vset") else [self.result] if self.result else []

    @cached_property
    def address(self) -> At | None:
        return next((operand for operand in self.operands if isinstance(operand, At)), None)

    @property
    def is_store(self) -> bool:
        return self.address is not None and self.result is None

    @property
    def may_overwrite_operands(self) -> bool:
        return not self.name.startswith(("vrgather", "vcompress", "vzext"))

    def __str__(self) -> str:
        listed = [self.result, *self.operands] if self.result else self.operands
        if self.name == "sx":  # whose result is a slot
            listed = listed[::-1]
        return f"{self.name} {', '.join(map(str, listed))}"
