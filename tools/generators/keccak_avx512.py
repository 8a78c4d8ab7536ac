"""Keccak-f1600 on one, four and eight states with AVX-512, wholly in registers.

Several states take a lane each. A row is then written over the five words that it is made from, in
the arrangement that returns every word to its first register after four rounds (the "in-place"
evaluation of Bertoni et al., Keccak implementation overview). A round has 90 arithmetic
instructions, or 100 in the form for Zen 5. One state instead fills two lanes with two of its
rows, and its round has 77.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from .keccak import RHO, ROUND_CONSTANTS, Position, index, row_sources
from .text import Assembly

Placement = dict[Position, int]  # which register holds each word

HOME: Placement = {(x, y): index((x, y)) for x in range(5) for y in range(5)}
SCRATCH = list(range(25, 32))
STATES = ["rax", "rcx", "rdx", "rsi", "r8", "r9", "r10", "r11"]
BLOCKS = [range(first, first + 4) for first in range(0, 24, 4)]
XOR3, CHI = 0x96, 0xD2  # truth tables of a ^ b ^ c and a ^ (~b & c)


class Vectors:
    """Instructions on registers of one width."""

    FORM = "avx512"  # in the names of its functions and labels

    def __init__(self, asm: Assembly, lanes: int) -> None:
        self.asm = asm
        self.lanes = lanes
        self.prefix = {2: "xmm", 4: "ymm", 8: "zmm"}[lanes]

    def op(self, mnemonic: str, registers: list[int], *rest: object) -> None:
        self.asm(mnemonic, *(f"{self.prefix}{n}" for n in registers), *rest)

    def iota(self, register: int, number: int) -> None:
        self.op("vpxorq", [register, register], f"qword ptr [rax+{8 * number}]{{1to{self.lanes}}}")

    def chi_with_copies(self, row: list[int], copies: list[int]) -> None:
        """With its first two words copied, no word of the row waits for another."""
        for copy, register in zip(copies, row[:2], strict=True):
            self.op("vmovdqa64", [copy, register])
        for x in range(5):
            self.op("vpternlogq", (row + copies)[x : x + 3], CHI)

    @contextmanager
    def loop(self, rounds: int) -> Iterator[None]:
        """Repeats a body of that many rounds, with rax at their constants."""
        label = f".Lrounds_{self.FORM}_{self.prefix}"
        self.asm("lea", "rax", "[rip+.Lround_constants]")
        self.asm("mov", "ecx", 24 // rounds)
        self.asm(".p2align", 5)
        self.asm.label(label)
        yield
        self.asm("add", "rax", 8 * rounds)
        self.asm("dec", "ecx")
        self.asm("jnz", label)


class Permutation(Vectors):
    """The 24 rounds, with a state in each lane."""

    PARITY = tuple(SCRATCH[:5])
    SPARE = SCRATCH[5]
    # Where each column finds the next one's rotated parity. All five would need ten registers
    # with the parities, so two columns take theta early, and then three share six registers.
    EARLY = 2
    ROTATED = (SPARE, SCRATCH[6], SCRATCH[6], PARITY[4], PARITY[0])

    def theta(self, place: Placement, x: int, y: int) -> None:
        self.op("vpternlogq", [place[x, y], self.PARITY[x - 1], self.ROTATED[x]], XOR3)

    def rotate_parities(self, columns: range) -> None:
        for x in columns:
            self.op("vprolq", [self.ROTATED[x], self.PARITY[(x + 1) % 5]], 1)

    def sum_columns(self, place: Placement) -> None:
        for x, parity in enumerate(self.PARITY):
            self.op("vmovdqa64", [parity, place[x, 0]])
            self.op("vpternlogq", [parity, place[x, 1], place[x, 2]], XOR3)
        for x, parity in enumerate(self.PARITY):
            self.op("vpternlogq", [parity, place[x, 3], place[x, 4]], XOR3)

    def start_theta(self, place: Placement) -> None:
        self.sum_columns(place)
        self.rotate_parities(range(self.EARLY))
        for x in range(self.EARLY):
            for y in range(5):
                self.theta(place, x, y)
        self.rotate_parities(range(self.EARLY, 5))

    def finish_theta(self, place: Placement, y: int) -> None:
        """For the words that will form row y."""
        for source in sorted(row_sources(y))[self.EARLY :]:
            self.theta(place, *source)

    def rho_pi(self, place: Placement, y: int) -> list[int]:
        """Moves row y's words, each to the register of the source in its new column."""
        sources = row_sources(y)
        row = [place[source] for source in sorted(sources)]
        if y == 0:
            for x in range(1, 5):
                self.op("vprolq", [row[x], row[x]], RHO[x, x])
            return row
        # The moves form one cycle, which the spare register breaks.
        x = 0
        for _ in range(5):
            self.op("vprolq", [row[x] if x else self.SPARE, place[sources[x]]], RHO[sources[x]])
            x = sources[x][0]
        self.op("vmovdqa64", [row[0], self.SPARE])
        return row

    def chi(self, row: list[int]) -> None:
        """One copy is enough: in a ^ (~b & c), b may be new, since it changes only where c is 0."""
        self.op("vmovdqa64", [self.SPARE, row[0]])
        inputs = [*row, self.SPARE, row[1]]
        for x in (0, 2, 4, 1, 3):
            self.op("vpternlogq", inputs[x : x + 3], CHI)

    def round(self, place: Placement, number: int) -> Placement:
        """Chi runs one row behind rho, which hides the rotations' latency."""
        self.start_theta(place)
        rows: list[list[int]] = []
        for y in range(6):
            if y < 5:
                self.finish_theta(place, y)
                rows.append(self.rho_pi(place, y))
            if y > 0:
                self.chi(rows[y - 1])
            if y == 1:
                self.iota(rows[0][0], number)
        return {(x, y): rows[y][x] for x, y in place}

    def emit(self) -> None:
        place = HOME
        with self.loop(4):
            for number in range(4):
                place = self.round(place, number)
        assert place == HOME


class Zen5Permutation(Permutation):
    """Zen 5 runs four vector instructions in a cycle, but only two that read three registers.

    So theta is mostly plain XORs here. That frees a register, with which chi has no chain.
    """

    FORM = "zen5"
    PARITY = (SCRATCH[5], SCRATCH[1], SCRATCH[6], SCRATCH[3], SCRATCH[4])
    COPIES = SCRATCH[5:]
    # Theta's effect on each column, in an order in which each finds its register free.
    EFFECT = ((0, SCRATCH[0]), (2, SCRATCH[2]), (4, PARITY[1]), (1, PARITY[3]), (3, PARITY[4]))

    def start_theta(self, place: Placement) -> None:
        for x, parity in enumerate(self.PARITY):
            self.op("vpxorq", [parity, place[x, 0], place[x, 1]])
        for x, parity in enumerate(self.PARITY):
            self.op("vpxorq", [parity, parity, place[x, 2]])
        for x, parity in enumerate(self.PARITY):
            self.op("vpternlogq", [parity, place[x, 3], place[x, 4]], XOR3)
        for x, effect in self.EFFECT:
            self.op("vprolq", [effect, self.PARITY[(x + 1) % 5]], 1)
            self.op("vpxorq", [effect, effect, self.PARITY[x - 1]])

    def finish_theta(self, place: Placement, y: int) -> None:
        for source in row_sources(y):
            self.op("vpxorq", [place[source], place[source], dict(self.EFFECT)[source[0]]])

    def chi(self, row: list[int]) -> None:
        self.chi_with_copies(row, self.COPIES)


class OneState(Vectors):
    """One state in 15 registers, five for each pair of rows. Row 0 is paired with itself.

    Pi makes column x from row x. So both words of a new register come from the same lane of two
    old ones, and one shuffle joins them.
    """

    PAIRS = (1, 2), (3, 4), (0, 0)
    WORDS = tuple(list(range(first, first + 5)) for first in (0, 5, 10))
    TEMPORARY = tuple(list(range(first, first + 5)) for first in (15, 20))

    def __init__(self, asm: Assembly) -> None:
        super().__init__(asm, 2)
        self.offsets: list[int] = []  # of rho, in the order of their use

    def locate(self, y: int) -> tuple[int, int]:
        """The pair and the lane of a row."""
        return next((i, pair.index(y)) for i, pair in enumerate(self.PAIRS) if y in pair)

    def load(self) -> None:
        for (low, high), registers in zip(self.PAIRS, self.WORDS, strict=True):
            for x, register in enumerate(registers):
                self.op("vmovddup", [register], f"qword ptr [rdi+{8 * index((x, low))}]")
                if high != low:
                    self.op("vmovhps", [register] * 2, f"qword ptr [rdi+{8 * index((x, high))}]")
        self.asm("lea", "rdx", "[rip+.Lrho]")

    def theta(self) -> None:
        parity, other = self.TEMPORARY
        for x, (first, second, doubled) in enumerate(zip(*self.WORDS, strict=True)):
            self.op("vpxorq", [parity[x], first, second])
            self.op("vpshufd", [other[x], parity[x]], 0x4E)
            self.op("vpternlogq", [parity[x], other[x], doubled], XOR3)
            self.op("vprolq", [other[x], parity[x]], 1)
        for x in range(5):
            for registers in self.WORDS:
                self.op("vpternlogq", [registers[x], parity[x - 1], other[(x + 1) % 5]], XOR3)

    def rotate(self, target: int, source: int, words: list[Position]) -> None:
        self.op("vprolvq", [target, source], f"xmmword ptr [rdx+{8 * len(self.offsets)}]")
        self.offsets += [RHO[word] for word in words]

    def rho_pi(self) -> None:
        for i, rotated in enumerate(self.TEMPORARY):
            for x in range(5):
                self.rotate(rotated[x], self.WORDS[i][x], [(x, y) for y in self.PAIRS[i]])
        for pair, registers in zip(self.PAIRS, self.WORDS, strict=True):
            for x, register in enumerate(registers):
                words = [row_sources(y)[x] for y in pair]
                if x != 0:
                    i, lane = self.locate(x)
                    sources = [self.TEMPORARY[i][column] for column, _ in words]
                    self.op("vpunpckhqdq" if lane else "vpunpcklqdq", [register, *sources])
                elif pair != (0, 0):
                    # Row 0's words are paired first, so that two share a rotation.
                    sources = [self.WORDS[-1][column] for column, _ in words]
                    self.op("vpunpcklqdq", [register, *sources])
                    self.rotate(register, register, words)

    def chi(self) -> None:
        """Two copies, because here the latency of chi counts for more than a move."""
        for row in self.WORDS:
            self.chi_with_copies(row, self.TEMPORARY[0][:2])

    def store(self) -> None:
        """In whole vectors, so that the next block's loads are forwarded from these stores."""
        places = [self.locate(y) for y in range(5)]
        words = [(self.WORDS[i][x], lane) for i, lane in places for x in range(5)]
        low, high = self.TEMPORARY[0][:2]
        for block in BLOCKS:
            for target, n in (low, block[0]), (high, block[2]):
                (first, first_lane), (second, second_lane) = words[n : n + 2]
                self.op("vshufpd", [target, first, second], first_lane + 2 * second_lane)
            self.asm("vinserti64x2", f"ymm{low}", f"ymm{low}", f"xmm{high}", 1)
            self.asm("vmovdqu64", f"ymmword ptr [rdi+{8 * block[0]}]", f"ymm{low}")
        self.asm("vmovhps", "qword ptr [rdi+192]", f"xmm{words[24][0]}")

    def emit(self) -> None:
        self.load()
        with self.loop(1):
            self.theta()
            self.rho_pi()
            self.chi()
            self.iota(self.WORDS[-1][0], 0)
        self.store()


class Transposer:
    """Moves four or eight states between memory and the lanes of registers 0 to 24.

    Four words of four states make a 4 x 4 block; with eight states a register holds two blocks.
    """

    def __init__(self, code: Vectors) -> None:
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


def emit_in_first_lane(code: Permutation) -> None:
    """One state with a register for each word. It is stored in whole vectors, as by OneState."""
    asm = code.asm
    for word in range(25):
        asm("vmovq", f"xmm{word}", f"qword ptr [rdi+{8 * word}]")
    code.emit()
    for low, second, high, fourth in BLOCKS:
        code.op("vpunpcklqdq", [low, low, second])
        code.op("vpunpcklqdq", [high, high, fourth])
        asm("vinserti64x2", f"ymm{low}", f"ymm{low}", f"xmm{high}", 1)
        asm("vmovdqu64", f"ymmword ptr [rdi+{8 * low}]", f"ymm{low}")
    asm("vmovq", "qword ptr [rdi+192]", "xmm24")


def source_file() -> str:
    asm = Assembly(__name__)
    one_state = OneState(asm)
    with asm.function("gezi_keccak_avx512_x1"):
        one_state.emit()
        asm("vzeroupper")
    with asm.function("gezi_keccak_zen5_x1"):
        emit_in_first_lane(Zen5Permutation(asm, 2))
        asm("vzeroupper")
    for code in Permutation(asm, 4), Permutation(asm, 8), Zen5Permutation(asm, 8):
        with asm.function(f"gezi_keccak_{code.FORM}_x{code.lanes}"):
            Transposer(code).gather()
            code.emit()
            Transposer(code).scatter()
            asm("vzeroupper")
    asm.table(".Lround_constants", ".quad", ROUND_CONSTANTS)
    asm.table(".Lrho", ".quad", one_state.offsets)
    asm.table(".Lzip", ".quad", [n + offset for n in range(0, 8, 2) for offset in (0, 1, 8, 9)])
    return asm.text()
