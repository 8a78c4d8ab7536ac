"""Orders straight-line code for the dual-issue pipeline, within a number of registers.

It is list scheduling. An instruction may overtake others only if they still fit in the registers
afterwards, so the order that came in is always a way to finish.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass

from .c908 import Pipeline, Shape, Timing, shape_set_by, timing
from .ops import At, Op, Value


@dataclass(frozen=True)
class Tactic:
    window: int  # how far to look ahead
    feeds_units: bool  # whether the ALUs, of which there are two, wait for the other units
    spare: int = 0  # registers that spilling leaves for overtaking


def timings(ops: list[Op], xlen: int, shape: Shape) -> dict[Op, Timing]:
    costs = {}
    for op in ops:
        if op.name.startswith("vset"):
            shape = shape_set_by(str(op.operands[-1]))
        costs[op] = timing(op.name, xlen, shape)
    return costs


def dependences(ops: list[Op]) -> dict[Op, set[Op]]:
    """Stores keep their order, and follow the loads of their address. A branch stays last."""
    after: dict[Op, set[Op]] = {}
    writer: dict[Value | At | str, Op] = {}
    readers: dict[Value | At | str, list[Op]] = defaultdict(list)
    for op in ops:
        reads: list[Value | At | str] = [*op.reads, *filter(None, [op.address])]
        writes: list[Value | At | str] = [*op.writes]
        if op.is_store and op.address:
            writes += [op.address, "memory"]
        earlier = {writer[each] for each in reads + writes if each in writer}
        earlier.update(reader for each in writes for reader in readers.pop(each, []))
        after[op] = set(after) if op.name == "bne" else earlier
        writer.update(dict.fromkeys(writes, op))
        for each in reads:
            readers[each].append(op)
    return after


class Pressure:
    """How many values of each kind are live, as instructions run."""

    def __init__(self, ops: list[Op]) -> None:
        self.uses = Counter(value for op in ops for value in op.reads if value.place is None)
        self.live = Counter[str]()

    def allows(self, ops: list[Op], capacity: dict[str, int]) -> bool:
        live, used = self.live.copy(), defaultdict[Value, int](int)
        for op in ops:
            before = live["v"]
            for value in op.reads:
                used[value] += 1
                live[value.kind] -= used[value] == self.uses[value]
            if op.result and op.result.place is None:
                kind = op.result.kind
                live[kind] += 1
                if (live[kind] if op.may_overwrite_operands else before + 1) > capacity[kind]:
                    return False
        return True

    def run(self, op: Op) -> None:
        for value in op.reads:
            if value.place is None:
                self.uses[value] -= 1
                self.live[value.kind] -= self.uses[value] == 0
        if op.result and op.result.place is None:
            self.live[op.result.kind] += 1


def schedule(
    costs: dict[Op, Timing], capacity: dict[str, int], tactic: Tactic
) -> tuple[int, list[Op]]:
    """The cycles, and the new order."""
    pending, pipeline, pressure = list(costs), Pipeline(), Pressure(list(costs))
    after, done, order = dependences(pending), set[Op](), []
    assert pressure.allows(pending, capacity), "the code needs more registers than there are"
    while pending:
        ranked = sorted(
            (pipeline.earliest(costs[op], op.reads), tactic.feeds_units and not costs[op].unit, i)
            for i, op in enumerate(pending[: tactic.window])
            if after[op] <= done
        )
        op = pending.pop(
            next(i for *_, i in ranked if pressure.allows([pending[i], *pending[:i]], capacity))
        )
        pipeline.issue(costs[op], op.reads, op.writes)
        pressure.run(op)
        done.add(op)
        order.append(op)
    return pipeline.cycle, order
