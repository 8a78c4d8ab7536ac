"""Keccak-f1600 on one, four and eight states with AVX-512, wholly in registers.

Each row is written over the five words that it is made from, in the arrangement that returns
every word to its first register after four rounds (the "in-place" evaluation of Bertoni et al.,
Keccak implementation overview). Chi runs one row behind rho, which hides the rotations' latency.
"""

from .keccak import RHO, ROUND_CONSTANTS, Position, index, row_sources
from .text import Assembly

Placement = dict[Position, int]  # which register holds each word

HOME: Placement = {(x, y): index((x, y)) for x in range(5) for y in range(5)}
SCRATCH = list(range(25, 32))
STATES = ["rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11"]
BLOCKS = [range(first, first + 4) for first in range(0, 24, 4)]
XOR3, CHI = 0x96, 0xD2  # truth tables of a ^ b ^ c and a ^ (~b & c)


class Permutation:
    """The 24 rounds, on registers of one width."""

    def __init__(self, asm: Assembly, lanes: int) -> None:
        self.asm = asm
        self.lanes = lanes
        self.prefix = {1: "xmm", 4: "ymm", 8: "zmm"}[lanes]

    def op(self, mnemonic: str, registers: list[int], *rest: object) -> None:
        self.asm(mnemonic, *(f"{self.prefix}{n}" for n in registers), *rest)

    def theta(self, place: Placement) -> tuple[list[int], list[int]]:
        """Returns the registers of D, and the two that stay free."""
        parity, free = SCRATCH[:5], SCRATCH[5:]
        for x in range(5):
            self.op("vmovdqa64", [parity[x], place[x, 0]])
            self.op("vpternlogq", [parity[x], place[x, 1], place[x, 2]], XOR3)
        for x in range(5):
            self.op("vpternlogq", [parity[x], place[x, 3], place[x, 4]], XOR3)
        effect = [0] * 5
        # In this order each D after the first uses up a parity, and so frees a register.
        for x in (0, 2, 4, 1, 3):
            effect[x] = free.pop()
            self.op("vprolq", [effect[x], parity[(x + 1) % 5]], 1)
            self.op("vpxorq", [effect[x], effect[x], parity[(x - 1) % 5]])
            if x != 0:
                free.append(parity[(x - 1) % 5])
        return effect, [n for n in SCRATCH if n not in effect]

    def rho_pi(self, place: Placement, y: int, effect: list[int], spare: int) -> list[int]:
        """Moves row y's words, each to the register of the source in its new column."""
        sources = row_sources(y)
        row = [place[source] for source in sorted(sources)]
        # The moves are none or one cycle of five; spare breaks the cycle.
        x = 0
        for step in range(5):
            old = sources[x]
            mixed = spare if step == 0 and old[0] != x else row[x]
            self.op("vpxorq", [mixed, place[old], effect[old[0]]])
            if mixed != spare and RHO[old]:
                self.op("vprolq", [mixed, mixed], RHO[old])
            x = old[0] if old[0] != x else x + 1
        if sources[0][0] != 0:
            self.op("vprolq", [row[0], spare], RHO[sources[0]])
        return row

    def chi(self, row: list[int], free: list[int]) -> None:
        for copy, register in zip(free, row[:2], strict=True):
            self.op("vmovdqa64", [copy, register])
        inputs = row + free
        for x in range(5):
            self.op("vpternlogq", inputs[x : x + 3], CHI)

    def round(self, place: Placement, number: int) -> Placement:
        effect, free = self.theta(place)
        rows: list[list[int]] = []
        for y in range(6):
            if y < 5:
                rows.append(self.rho_pi(place, y, effect, free[0]))
            if y > 0:
                self.chi(rows[y - 1], free)
            if y == 1:
                constant = f"qword ptr [rax+{8 * number}]{{1to{max(self.lanes, 2)}}}"
                self.op("vpxorq", [rows[0][0], rows[0][0]], constant)
        return {(x, y): rows[y][x] for x, y in place}

    def emit(self) -> None:
        loop = f".Lfour_rounds_x{self.lanes}"
        self.asm("lea", "rax", "[rip+.Lround_constants]")
        self.asm("mov", "ecx", 6)
        self.asm(".p2align", 5)
        self.asm.label(loop)
        place = HOME
        for number in range(4):
            place = self.round(place, number)
        assert place == HOME
        self.asm("add", "rax", 32)
        self.asm("dec", "ecx")
        self.asm("jnz", loop)


def emit_one(asm: Assembly) -> None:
    for n in range(25):
        asm("vmovq", f"xmm{n}", f"qword ptr [rdi+{8 * n}]")
    Permutation(asm, 1).emit()
    # Whole vectors, so that the next block's loads are forwarded from these stores.
    for n in range(0, 24, 4):
        asm("vpunpcklqdq", f"xmm{n}", f"xmm{n}", f"xmm{n + 1}")
        asm("vpunpcklqdq", f"xmm{n + 2}", f"xmm{n + 2}", f"xmm{n + 3}")
        asm("vinserti64x2", f"ymm{n}", f"ymm{n}", f"xmm{n + 2}", 1)
        asm("vmovdqu64", f"ymmword ptr [rdi+{8 * n}]", f"ymm{n}")
    asm("vmovq", "qword ptr [rdi+192]", "xmm24")


class Transposer:
    """Moves four or eight states between memory and the lanes of registers 0 to 24.

    Four words of four states make a 4 x 4 block; with eight states a register holds two blocks.
    """

    def __init__(self, code: Permutation) -> None:
        self.asm, self.op, self.lanes = code.asm, code.op, code.lanes
        # The pairs of states, in the order in which the shuffles leave them.
        self.pairs = [0, 4, 2, 6] if self.lanes == 8 else [0, 2]

    def at(self, size: str, state: int, word: int) -> str:
        return f"{size} ptr [{STATES[state]}+{8 * word}]"

    def load_pointers(self) -> None:
        for lane in range(self.lanes):
            self.asm("mov", STATES[lane], f"qword ptr [rdi+{8 * lane}]")

    def unpack(self, block: range) -> None:
        for n, mnemonic in enumerate(("vpunpcklqdq", "vpunpckhqdq") * 2):
            self.op(mnemonic, [SCRATCH[n], block[n & 2], block[(n & 2) + 1]])

    def deal(self, block: range) -> None:
        choices = (0x88, 0xDD) if self.lanes == 8 else (0, 3)
        for n, register in enumerate(block):
            self.op("vshufi64x2", [register, SCRATCH[n & 1], SCRATCH[n & 1] + 2], choices[n >> 1])

    def gather(self) -> None:
        self.load_pointers()
        for block in BLOCKS:
            for n, register in enumerate(block):
                self.asm("vmovdqu64", f"ymm{register}", self.at("ymmword", n, block[0]))
                if self.lanes == 8:
                    self.op("vinserti64x4", [register] * 2, self.at("ymmword", n + 4, block[0]), 1)
            self.unpack(block)
            self.deal(block)
        for n, state in enumerate(self.pairs):
            pair = f"xmm{24 + n}"
            self.asm("vmovq", pair, self.at("qword", state, 24))
            self.asm("vmovhps", pair, pair, self.at("qword", state + 1, 24))
            if n:
                self.op("vinserti64x2", [24, 24], pair, n)

    def scatter(self) -> None:
        self.load_pointers()
        for block in BLOCKS:
            self.unpack(block)
            if self.lanes == 4:
                self.deal(block)
            for n, register in enumerate(block):
                if self.lanes == 8:
                    self.op("vmovdqa64", [register], f"zmmword ptr [rip+.Lzip+{32 * (n & 2)}]")
                    self.op("vpermi2q", [register, SCRATCH[n & 1], SCRATCH[n & 1] + 2])
                    self.asm(
                        "vextracti64x4", self.at("ymmword", n + 4, block[0]), f"zmm{register}", 1
                    )
                self.asm("vmovdqu64", self.at("ymmword", n, block[0]), f"ymm{register}")
        for n, state in enumerate(self.pairs):
            pair = f"xmm{24 + n}"
            if n:
                self.asm("vextracti64x2", pair, f"{'z' if self.lanes == 8 else 'y'}mm24", n)
            self.asm("vmovq", self.at("qword", state, 24), pair)
            self.asm("vmovhps", self.at("qword", state + 1, 24), pair)


def source_file() -> str:
    asm = Assembly(__name__)
    for lanes in (1, 4, 8):
        name = f"gezi_keccak_avx512_x{lanes}"
        asm.begin(name)
        if lanes == 1:
            emit_one(asm)
        else:
            code = Permutation(asm, lanes)
            Transposer(code).gather()
            code.emit()
            Transposer(code).scatter()
        asm("vzeroupper")
        asm.end(name)
    asm.table(".Lround_constants", ".quad", ROUND_CONSTANTS)
    asm.table(".Lzip", ".quad", [n + offset for n in range(0, 8, 2) for offset in (0, 1, 8, 9)])
    return asm.text()
