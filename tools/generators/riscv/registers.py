"""Gives places to the values of straight-line code."""

from collections import defaultdict

from .ops import At, Op, Operand, Value


def spill(ops: list[Op], capacity: int) -> list[Op]:
    """Evicts the integer whose next use is furthest (Belady)."""
    uses = defaultdict[Value, list[int]](list)
    for time, op in reversed(list(enumerate(ops))):
        for value in op.reads:
            uses[value].append(time)
    loaded: dict[Value, Value] = {}  # each value in a register, under its latest name
    slots: dict[Value, Value] = {}
    code: list[Op] = []

    def make_room(spared: list[Value]) -> None:
        if len(loaded) >= capacity:
            victim = max((v for v in loaded if v not in spared), key=lambda v: uses[v][-1])
            if victim not in slots:
                slots[victim] = Value("slot")
                code.append(Op("sx", slots[victim], [loaded[victim]]))
            del loaded[victim]

    def current(operand: Operand) -> Operand:
        if isinstance(operand, At):
            return At(loaded.get(operand.base, operand.base), operand.offset)
        return loaded.get(operand, operand) if isinstance(operand, Value) else operand

    for op in ops:
        for value in op.reads:
            if value in slots and value not in loaded:
                make_room(op.reads)
                loaded[value] = Value("x")
                code.append(Op("lx", loaded[value], [slots[value]]))
        renamed = Op(op.name, op.result, [current(operand) for operand in op.operands])
        for value in op.reads:
            uses[value].pop()
            if not uses[value]:
                loaded.pop(value, None)
        if op.result and op.result.kind == "x" and op.result.place is None:
            make_room(op.reads)
            loaded[op.result] = op.result
        code.append(renamed)
    return code


def allocate(ops: list[Op], places: dict[str, list[str]]) -> None:
    """Each value takes the first place of its kind that is free."""
    ends = {
        value: time + (not op.may_overwrite_operands)
        for time, op in enumerate(ops)
        for value in op.reads
    }
    busy_until = defaultdict[str, int](int)
    for time, op in enumerate(ops):
        if op.result and op.result.place is None:
            op.result.place = next(p for p in places[op.result.kind] if busy_until[p] <= time)
            busy_until[op.result.place] = ends[op.result]
