"""Steps of SLH-DSA's chains over SHAKE256, in the lanes of AVX2 and AVX-512.

A function takes the one block that F hashes, word by word with a chain in each lane, and a number
of steps. Each step replaces the block's value by the hash, and raises its hash address. The middle
rounds are those of the permutation. The first reads only the words that are not zero, and the last
computes only the words of the value.
"""

from dataclasses import dataclass

from . import keccak_avx2 as avx2
from .keccak import RHO, ROUND_CONSTANTS, index, row_sources
from .keccak_avx512 import CHI, HOME, SCRATCH, XOR3, Permutation, Placement, Zen5Permutation
from .text import Assembly

LAST_OF_RATE = 16
NEXT_ADDRESS = 1 << 56  # the hash address is big-endian, and stays below 256


@dataclass(frozen=True)
class Block:
    """PK.seed, the four words of ADRS, the value and the padding, as numbers of words."""

    n: int

    @property
    def hash_address(self) -> int:
        return self.n // 8 + 3

    @property
    def value(self) -> range:
        return range(self.n // 8 + 4, self.n // 4 + 4)

    @property
    def nonzero(self) -> list[int]:
        """The value is last, because it is the last to be ready."""
        return [LAST_OF_RATE, self.value.stop, *range(self.value.stop)]

    def column(self, x: int) -> list[int]:
        return [number for number in self.nonzero if number % 5 == x]

    @property
    def last_row(self) -> range:
        """The words of row 0 that the last chi reads."""
        return range(min(len(self.value) + 2, 5))


class Avx512Step(Permutation):
    def __init__(self, middle: Permutation, block: Block) -> None:
        """The middle rounds are those of the permutation given."""
        super().__init__(middle.asm, middle.lanes)
        self.middle, self.block = middle, block

    def word(self, number: int) -> str:
        return f"zmmword ptr [rdi+{64 * number}]"

    def first_round(self) -> Placement:
        """Leaves each word where a whole round would."""
        place = Permutation(Assembly(__name__), self.lanes).round(HOME, 0)
        effects = self.PARITY
        for x in range(5):
            first, *others = self.block.column(x)
            self.op("vmovdqa64", [x], self.word(first))
            for number in others:
                self.op("vpxorq", [x, x], self.word(number))
        for x, effect in enumerate(effects):
            self.op("vprolq", [effect, (x + 1) % 5], 1)
            self.op("vpxorq", [effect, effect, (x - 1) % 5])
        for y in range(5):
            row = [place[x, y] for x in range(5)]
            for register, source in zip(row, row_sources(y), strict=True):
                value = effects[source[0]]
                if index(source) in self.block.nonzero:
                    self.op("vpxorq", [register, value], self.word(index(source)))
                    value = register
                if RHO[source]:
                    self.op("vprolq", [register, value], RHO[source])
            self.chi(row)
        self.iota(place[0, 0], 0)
        return place

    def last_round(self, place: Placement, number: int) -> None:
        row = [place[x, x] for x in range(5)]
        self.sum_columns(place)
        for x in self.block.last_row:
            self.op("vprolq", [self.SPARE, self.PARITY[(x + 1) % 5]], 1)
            self.op("vpternlogq", [row[x], self.PARITY[x - 1], self.SPARE], XOR3)
            if x:
                self.op("vprolq", [row[x], row[x]], RHO[x, x])
        for x, target in enumerate(self.block.value):
            self.op("vmovdqa64", [self.SPARE, row[x]])
            self.op("vpternlogq", [self.SPARE, row[(x + 1) % 5], row[(x + 2) % 5]], CHI)
            if x == 0:
                self.iota(self.SPARE, number)
            self.asm("vmovdqa64", self.word(target), f"zmm{self.SPARE}")

    def emit(self) -> None:
        asm, middle, address = self.asm, self.middle, self.word(self.block.hash_address)
        name = f"{middle.FORM}_{self.block.n}"
        asm.label(f".Lstep_{name}")
        asm("lea", "rax", "[rip+.Lround_constants]")
        asm("mov", "ecx", 6)
        start = self.first_round()
        self.op("vpbroadcastq", SCRATCH[:1], "qword ptr [rip+.Lnext_address]")
        self.op("vpaddq", SCRATCH[:1] * 2, address)
        asm("vmovdqa64", address, f"zmm{SCRATCH[0]}")
        asm.comment("Rounds 1 to 22: five times four, and then two.")
        asm.label(f".Lrounds_{name}")
        halfway = middle.round(middle.round(start, 1), 2)
        asm("dec", "ecx")
        asm("jz", f".Llast_{name}")
        end = middle.round(middle.round(halfway, 3), 4)
        assert end == start
        asm("add", "rax", 8 * 4)
        asm("jmp", f".Lrounds_{name}")
        asm.label(f".Llast_{name}")
        self.last_round(halfway, 3)
        asm("dec", "rsi")
        asm("jnz", f".Lstep_{name}")


def emit_avx2_last_round(asm: Assembly, block: Block, source: str, constant: str) -> None:
    parities, row = avx2.ODD_C, avx2.B
    for x in block.last_row:
        avx2.emit_rotation(asm, row[x], parities[(x + 1) % 5], 1)
        asm("vpxor", row[x], row[x], parities[x - 1])
        asm("vpxor", row[x], row[x], avx2.word(source, index((x, x))))
        avx2.emit_rotation(asm, row[x], row[x], RHO[x, x])
    for x, target in enumerate(block.value):
        asm("vpandn", avx2.SPARE, row[(x + 1) % 5], row[(x + 2) % 5])
        asm("vpxor", avx2.SPARE, avx2.SPARE, row[x])
        if x == 0:
            asm("vpxor", avx2.SPARE, avx2.SPARE, constant)
        asm("vmovdqa", avx2.word("rdi", target), avx2.SPARE)


def emit_avx2_steps(asm: Assembly, block: Block) -> None:
    copies, address = avx2.COPIES, avx2.word("rdi", block.hash_address)
    zeros = frozenset(range(25)).difference(block.nonzero)
    asm("sub", "rdi", -128)
    asm.label(f".Lstep{block.n}")
    for x, parity in enumerate(avx2.C):
        first, *others = block.column(x)
        asm("vmovdqa", parity, avx2.word("rdi", first))
        for number in others:
            asm("vpxor", parity, parity, avx2.word("rdi", number))
    asm("lea", avx2.CONSTANT, "[rip+.Lround_constants]")
    avx2.emit_round(asm, ["rdi", copies[1]], avx2.C, avx2.ODD_C, 0, zeros)
    asm("vpbroadcastq", avx2.SPARE, "qword ptr [rip+.Lnext_address]")
    asm("vpaddq", avx2.SPARE, avx2.SPARE, address)
    asm("vmovdqa", address, avx2.SPARE)
    asm("mov", "r8d", 11)
    asm(".p2align", 5)
    asm.label(f".Lrounds{block.n}")
    avx2.emit_round(asm, copies[::-1], avx2.ODD_C, avx2.C, 32)
    avx2.emit_round(asm, copies, avx2.C, avx2.ODD_C, 64)
    asm("add", avx2.CONSTANT, 64)
    asm("dec", "r8d")
    asm("jnz", f".Lrounds{block.n}")
    emit_avx2_last_round(asm, block, copies[1], f"ymmword ptr [{avx2.CONSTANT}+32]")
    asm("dec", "rsi")
    asm("jnz", f".Lstep{block.n}")


BLOCKS = [Block(n) for n in (16, 24, 32)]


def avx2_source() -> str:
    asm = Assembly(__name__)
    for block in BLOCKS:
        with avx2.function_with_copies(asm, f"gezi_keccak_avx2_steps{block.n}"):
            emit_avx2_steps(asm, block)
    avx2.emit_tables(asm)
    asm.table(".Lnext_address", ".quad", [NEXT_ADDRESS])
    return asm.text()


def avx512_source() -> str:
    asm = Assembly(__name__)
    for middle in Permutation(asm, 8), Zen5Permutation(asm, 8):
        for block in BLOCKS:
            with asm.function(f"gezi_keccak_{middle.FORM}_steps{block.n}"):
                Avx512Step(middle, block).emit()
                asm("vzeroupper")
    asm.table(".Lround_constants", ".quad", ROUND_CONSTANTS)
    asm.table(".Lnext_address", ".quad", [NEXT_ADDRESS])
    return asm.text()
