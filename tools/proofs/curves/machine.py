"""Runs a function of LLVM IR on ranges, along every path that the ranges allow.

The rule that makes this a proof: each state that reaches a block is either run from there, or is
contained in a state that is. A loop ends when one more round gives nothing outside the state that
the round began with. That state is the loop's invariant, and holds for any number of rounds.
"""

import re
from dataclasses import dataclass
from functools import reduce
from math import gcd

from proofs import ProofError, require

from . import ranges
from .ir import BINARY, Instruction, Module, Operand
from .memory import Memory, Merge, Variable
from .ranges import (
    ANY,
    MASK,
    ZERO,
    Lanes,
    Pointer,
    either,
    is_within,
    known,
    pick,
    signed,
    unsigned,
    widened,
)

# These have no side effects, and nothing needs to be known of their results.
OPAQUE = re.compile(r"llvm\.(abs|ctlz|cttz|x86\.avx\w+\.psllv)\..*")
BLEND = '"vpblendmq $2, $1, $0{$3}"'
SHIFTS = {"pslli": "shl", "psrli": "lshr", "psrai": "ashr"}


@dataclass
class State:
    registers: dict[str, Lanes]
    memory: Memory

    def copy(self) -> "State":
        return State(dict(self.registers), Memory({k: v.copy() for k, v in self.memory.items()}))

    def merged(self, other: "State", merge: Merge = either, in_memory: Merge = either) -> "State":
        registers = {
            name: tuple(map(merge, lanes, other.registers[name]))
            for name, lanes in self.registers.items()
            if name in other.registers
        }
        memory = {name: v.merged(other.memory[name], in_memory) for name, v in self.memory.items()}
        return State(registers, Memory(memory))

    def __getitem__(self, operand: Operand) -> Lanes:
        return self.registers[operand] if isinstance(operand, str) else operand


@dataclass
class Loop:
    products: int
    rounds: int = 0
    words: int = 0
    invariant: State | None = None


class Machine:
    def __init__(self, module: Module, memory: Memory) -> None:
        self.module, self.memory = module, memory
        self.products = 0  # a subclass counts them, as a hint for `repeat`
        self.called: set[str] = set()
        self.results: dict[tuple[object, ...], Lanes] = {}  # of functions that touch no memory

    def call(self, name: str, arguments: list[Lanes]) -> Lanes:
        self.called.add(name)
        try:
            if name not in self.module.pure:
                return self.run(name, arguments)
            key = name, *arguments
            if key not in self.results:
                self.results[key] = self.run(name, arguments)
            return self.results[key]
        except ProofError as error:
            raise ProofError(f"{name}: {error}") from None

    def run(self, name: str, arguments: list[Lanes]) -> Lanes:
        if name not in self.module.texts:
            return self.intrinsic(name, arguments)
        function, outer = self.module.function(name), set(self.memory)
        registers = {}
        for (register, size), argument in zip(function.parameters, arguments, strict=True):
            registers[register] = self.allocate(name + register, size) if size else argument
            if size:
                self.copy(registers[register][0], argument[0], size)
        end = self.explore(name, function.blocks, State(registers, self.memory))
        self.memory = Memory({k: v for k, v in end.memory.items() if k in outer})
        return end["result"]

    def explore(self, name: str, blocks: dict[str, list[Instruction]], start: State) -> State:
        """Follows every path through a function, and gives a state that contains all its ends."""
        order = {label: place for place, label in enumerate(blocks)}
        waiting = {next(iter(blocks)): start}
        loops: dict[str, Loop] = {}
        ends = []
        while waiting:
            state = waiting.pop(label := min(waiting, key=order.__getitem__))
            *steps, last = blocks[label]
            self.memory = state.memory
            for step in steps:
                if step.name != "phi":
                    operands = [state[operand] for operand in step.operands]
                    state.registers[step.result] = self.execute(name, step, operands)
            state.memory = self.memory
            if last.name == "ret":
                result = state[last.operands[0]] if last.operands else ()
                ends.append(State({"result": result}, state.memory))
                continue
            for target, arriving in successors(last, state):
                enter(blocks[target], label, arriving)
                if order[target] > order[label]:
                    loops[target] = Loop(self.products)
                elif again := self.repeat(loops[target], arriving):
                    arriving = again
                else:
                    continue
                waiting[target] = (
                    arriving.merged(waiting[target]) if target in waiting else arriving
                )
        require(bool(ends), "it never returns")
        return reduce(State.merged, ends)

    def repeat(self, loop: Loop, state: State) -> State | None:
        """The state for a loop's next round, or None if an earlier round has covered it.

        The first rounds run one by one, which keeps indices exact while a loop fills a table or
        goes over limbs and digits. How many do so affects only whether the proof succeeds.
        """
        loop.rounds += 1
        if loop.invariant:
            # Counters are in registers. The limbs in memory get a few rounds to settle.
            wider = loop.invariant.merged(state, widened, widened if loop.rounds > 8 else either)
            if wider == loop.invariant:
                return None
            loop.invariant = wider
            return wider.copy()
        works_in_place = False
        if self.products > loop.products:
            words = sum(len(variable.words) for variable in state.memory.values())
            works_in_place, loop.words = words == loop.words, words
        if works_in_place or loop.rounds > 64:
            loop.invariant = state.copy()
        return state

    def allocate(self, name: str, size: int) -> Lanes:
        require(name not in self.memory, "a variable is made twice")
        self.memory[name] = Variable(size)
        return (Pointer(name, 0),)

    def copy(self, target: object, source: object, length: int) -> None:
        self.memory.write(target, length, self.memory.read(source, length // 8))

    def compute(self, name: str, bits: int, a: object, b: object) -> object:
        return ranges.compute(name, bits, a, b)

    def convert(self, name: str, bits: int, new_bits: int, a: object) -> object:
        if name == "trunc":
            return ranges.as_range(a)
        return unsigned(a, bits) if name == "zext" else signed(a, bits)

    def execute(self, function: str, step: Instruction, operands: list[Lanes]) -> Lanes:
        kind = step.types[0]
        match step.name, operands:
            case "getelementptr", [[base], *indices]:
                return (address(step, base, indices),)
            case name, [a, b] if name in BINARY:
                return tuple(self.compute(name, kind.bits, *x) for x in zip(a, b, strict=True))
            case "icmp", [a, b]:
                pairs = zip(a, b, strict=True)
                return tuple(ranges.compare(step.words[0], kind.bits, *x) for x in pairs)
            case "call", [a] if step.words[:2] == ["asm", '""']:
                require(re.match(r'"=[rvx],0,~', step.words[2]) is not None, "unknown assembly")
                return a
            case "call", [a, b, choice] if step.words[:2] == ["asm", BLEND]:
                require(step.words[2].startswith('"=v,v,v,^Yk,~'), "unknown assembly")
                lanes = zip(ranges.regroup(choice, 8, 1), a, b, strict=True)
                return tuple(pick((no, yes), condition) for condition, no, yes in lanes)
            case "call", _:
                return self.call(step.words[0], operands)
            case "load", [[pointer]] if kind.lanes:
                return (
                    self.memory.read(pointer, kind.lanes)
                    if kind.bits == 64
                    else (ANY,) * kind.lanes
                )
            case "store", [a, [pointer]]:
                self.memory.write(pointer, kind.size, a if kind.bits == 64 else ())
                return ()
            case "alloca", []:
                return self.allocate(function + step.result, kind.size)
            case "trunc" | "zext" | "sext", [a]:
                return tuple(self.convert(step.name, kind.bits, step.types[1].bits, x) for x in a)
            case "bitcast", [a]:
                return ranges.regroup(a, kind.bits, step.types[1].bits)
            case "select", [conditions, a, b]:
                lanes = zip(conditions * (len(a) // len(conditions)), b, a, strict=True)
                return tuple(pick((no, yes), condition) for condition, no, yes in lanes)
            case "choose", [masks, a, b]:
                lanes = zip(masks, a, b, strict=True)
                return tuple(either(x, y) if is_within(m, MASK) else ANY for m, x, y in lanes)
            case "shufflevector", [a, b, places]:
                return tuple(ANY if at == ANY else pick(a + b, at) for at in places)
            case "extractelement", [a, [place]]:
                return (pick(a, place),)
            case "insertelement", [a, [new], [place]]:
                if (at := known(place)) is None:
                    return tuple(either(old, new) for old in a)
                return tuple(new if i == at % len(a) else old for i, old in enumerate(a))
        raise ProofError(f"unknown instruction {step.name}")

    def intrinsic(self, name: str, operands: list[Lanes]) -> Lanes:
        match name.split("."), operands:
            case ["llvm", "memcpy", *_], [[target], [source], [size], _] if length := known(size):
                self.copy(target, source, length)
                return ()
            case ["llvm", "memset", *_], [[target], [byte], [size], _] if length := known(size):
                self.memory.write(target, length, (ZERO if byte == ZERO else ANY,) * (length // 8))
                return ()
            case ["llvm", "prefetch", *_], _:
                return ()
            case ["llvm", "x86", _, shift, "q", *_], [a, [count]] if shift in SHIFTS:
                return tuple(self.compute(SHIFTS[shift], 64, x, count) for x in a)
            case ["llvm", "x86", _, "permvar", "di", _], [a, places]:
                return tuple(pick(a, at) for at in places)
            case ["llvm", "x86", _, "vpermi2var", "q", _], [a, places, b]:
                return tuple(pick(a + b, at) for at in places)
            case ["llvm", "x86", _, "vpmadd52l" | "vpmadd52h" as half, *_], [totals, a, b]:
                parts = (self.half_product(half[-1] == "h", *x) for x in zip(a, b, strict=True))
                return tuple(self.compute("add", 64, *x) for x in zip(totals, parts, strict=True))
            case ["llvm", "fshr", _], [high, low, counts]:
                return tuple(map(self.funnel_shift, high, low, counts))
            case _, [a, *_] if OPAQUE.fullmatch(name):
                return (ANY,) * len(a)
        raise ProofError("unknown function")

    def funnel_shift(self, high: object, low: object, count: object) -> object:
        return ANY

    def half_product(self, is_high: bool, a: object, b: object) -> object:
        require(
            all(is_within(x, ranges.Range(0, 2**52 - 1)) for x in (a, b)),
            "a factor exceeds 52 bits",
        )
        product = ranges.compute("mul", 128, a, b)
        return (
            ranges.compute("lshr", 128, product, ranges.exactly(52))
            if is_high
            else unsigned(product, 52)
        )


def successors(branch: Instruction, state: State) -> list[tuple[str, State]]:
    require(branch.name == "br", f"unknown instruction {branch.name}")
    if not branch.operands:
        return [(branch.words[0], state)]
    if_true, if_false = branch.words
    if (condition := known(state[branch.operands[0]][0])) is None:
        return [(if_true, state.copy()), (if_false, state)]
    return [(if_true if condition % 2 else if_false, state)]


def enter(block: list[Instruction], source: str, state: State) -> None:
    phis = [step for step in block if step.name == "phi"]
    state.registers |= {phi.result: state[phi.operands[phi.words.index(source)]] for phi in phis}


def address(step: Instruction, base: object, indices: list[Lanes]) -> object:
    if not isinstance(base, Pointer):
        return ANY
    variable, offset, stride = base
    kind = step.types[0]
    for depth, ((index,), index_type) in enumerate(zip(indices, step.types[2:], strict=True)):
        low, high = signed(index, index_type.bits)
        if depth != 0 and kind.members:
            start, kind = kind.members[low]
            offset += start
            continue
        if depth != 0:
            if not kind.element:
                raise ProofError("an index into something that is no array")
            kind = kind.element
        if low == high:
            offset += low * kind.size
        else:
            stride = gcd(stride, kind.size)
    return Pointer(variable, offset, stride)
