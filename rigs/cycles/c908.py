"""Estimates a XuanTie C908's cycles from a trace of the executed code.

The model of the pipeline is the one with which tools/generators/riscv schedules the kernels.
"""

import re
import sys
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from rigs import ROOT

sys.path.append(str(ROOT / "tools"))
from generators.riscv.c908 import Pipeline, Shape, shape_set_by, timing

REGISTER = re.compile(r"\b(?:[astv]\d+|ra|sp|gp|tp)\b")
WRITES_NOTHING = re.compile(r"s[bhwd]$|vs(s|ux)?ei?\d|b(eq|ne|[lg][te])|jr?$|ret")


@dataclass(frozen=True)
class State:
    """The pipeline's state between two basic blocks. Times are relative to the current cycle."""

    issued: int = 0
    ready: frozenset[tuple[Hashable, int]] = frozenset()
    free: frozenset[tuple[str | None, int]] = frozenset()
    shape: Shape = field(default_factory=Shape)
    following: int | None = None  # the next address, if no branch is taken


def registers(name: str, operands: str) -> tuple[list[str], list[str]]:
    """The registers that an instruction reads, and those that it writes."""
    if name[0] in "bj":
        operands = re.sub(r"\w+ <.*", "", operands)
    named = REGISTER.findall(operands.partition("#")[0])
    if WRITES_NOTHING.match(name) or operands.startswith("zero"):
        return named + ["ra"] * (name == "ret"), []
    if name in ("jal", "jalr"):
        return named, ["ra"]
    return named["macc" not in name :], named[:1]


class Model:
    def __init__(self, listing: str, xlen: int) -> None:
        lines = re.findall(r"(?m)^ *([0-9a-f]+):\t(\S+)\t?(.*)", listing)
        self.code = {int(address, 16): (name, operands) for address, name, operands in lines}
        self.xlen, self.states, self.numbers = xlen, [State()], {State(): 0}
        self.steps: dict[tuple[int, int], tuple[int, int, int]] = {}

    def step(self, state: State, address: int, size: int) -> tuple[int, int, int]:
        """Runs one block. Returns the next state's number, its instructions and its cycles."""
        pipeline, shape = (
            Pipeline(0, state.issued, dict(state.ready), dict(state.free)),
            state.shape,
        )
        if state.following not in (None, address):
            pipeline.take_branch()
        block = [self.code[at] for at in range(address, address + size, 2) if at in self.code]
        for name, operands in block:
            shape = shape_set_by(operands) if name.startswith("vset") else shape
            pipeline.issue(timing(name, self.xlen, shape), *registers(name, operands))
        now = pipeline.cycle
        after = State(
            pipeline.issued,
            frozenset((name, at - now) for name, at in pipeline.ready.items() if at > now),
            frozenset((unit, at - 10 * now) for unit, at in pipeline.free.items() if at > 10 * now),
            shape,
            address + size,
        )
        if after not in self.numbers:
            self.numbers[after] = len(self.states)
            self.states.append(after)
        return self.numbers[after], len(block), now

    def blocks(self, events: list[int]) -> Iterator[tuple[int, int, int, int]]:
        """Yields a block's address, its number of runs, and the instructions and cycles of one run.

        A block's cycles depend on the state in which it is entered, so it appears once for each
        state.
        """
        state, steps, keys = 0, self.steps, []
        for event in events:
            keys.append(key := (state, event))
            if key not in steps:
                steps[key] = self.step(self.states[state], *divmod(event, 2**32))
            state = steps[key][0]
        for key, times in Counter(keys).items():
            yield key[1] >> 32, times, *steps[key][1:]
