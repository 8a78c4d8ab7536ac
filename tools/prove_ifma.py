"""Proves that the IFMA field kernels never overflow and give the right residue.

It reads the C that ships. Each word gets an exact interval, and an exact polynomial in the input
limbs and in one unknown for each quotient that an instruction takes. The unknowns must cancel.
"""

import ast
import re
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

P = 2**255 - 19
SOURCES = sorted((Path(__file__).resolve().parent.parent / "src/arch/avx512").glob("fe25519_x*.h"))

# The ranges of a limb, as arch/avx512/ifma.h states them.
TIGHT = (0, 2**51 + 2**18)
PRODUCT = (0, 2**59)
LOOSE = (-8 * PRODUCT[1], 8 * PRODUCT[1])

Polynomial = dict[tuple[str, ...], int]


class ProofError(Exception):
    pass


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise ProofError(failure)


def combine(*terms: tuple[int, Polynomial]) -> Polynomial:
    total: Counter[tuple[str, ...]] = Counter()
    for factor, polynomial in terms:
        total.update({monomial: factor * c for monomial, c in polynomial.items()})
    return dict(total)


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    return combine(
        *((c * d, {tuple(sorted(m + n)): 1}) for m, c in a.items() for n, d in b.items())
    )


@dataclass(frozen=True)
class Word:
    low: int
    high: int
    value: Polynomial

    def __add__(self, other: "Word") -> "Word":
        return Word(
            self.low + other.low, self.high + other.high, combine((1, self.value), (1, other.value))
        )

    def __mul__(self, other: "Word") -> "Word":
        require(
            all(0 <= w.low and w.high < 2**52 for w in (self, other)), "a factor exceeds 52 bits"
        )
        return Word(self.low * other.low, self.high * other.high, times(self.value, other.value))

    def split(self, bits: int) -> tuple["Word", "Word"]:
        """The quotient by 2^bits and the remainder. Equal values get the same unknown."""
        require(self.low >= 0, "a negative word is shifted")
        if self.high < 2**bits:
            return Word(0, 0, {}), self
        quotient: Polynomial = {(f"{sorted(self.value.items())} >> {bits}",): 1}
        remainder = combine((1, self.value), (-(2**bits), quotient))
        return Word(0, self.high >> bits, quotient), Word(0, 2**bits - 1, remainder)


def evaluate(node: ast.expr, words: dict[str, Word]) -> Word:
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return Word(node.value, node.value, {(): node.value})
    if not isinstance(node, ast.Call):
        return words[ast.unparse(node)]
    match ast.unparse(node.func), [evaluate(operand, words) for operand in node.args]:
        case "constant", [value]:
            result = value
        case "add", [a, b]:
            result = a + b
        case "madd_low", [total, a, b]:
            result = total + (a * b).split(52)[1]
        case "madd_high", [total, a, b]:
            result = total + (a * b).split(52)[0]
        case "shift_left", [a, bits]:
            result = Word(a.low << bits.low, a.high << bits.low, combine((2**bits.low, a.value)))
        case "shift_right", [a, bits]:
            result = a.split(bits.low)[0]
        case "low_bits", [a, bits]:
            result = a.split(bits.low)[1]
        case _:
            raise ProofError(f"unknown operation in {ast.unparse(node)}")
    require(result.low >= 0 and result.high < 2**64, f"{ast.unparse(node)} overflows")
    return result


def element(limbs: list[Word]) -> Polynomial:
    return combine(*((2 ** (51 * i), limb.value) for i, limb in enumerate(limbs)))


def prove_function(name: str, body: str) -> None:
    given, promised = (LOOSE, TIGHT) if name == "fe_tighten" else (TIGHT, PRODUCT)
    inputs = {x: [Word(*given, {(f"{x}{i}",): 1}) for i in range(5)] for x in "ab"}
    words = {f"{x}.limb[{i}]": limb for x in inputs for i, limb in enumerate(inputs[x])}
    *steps, last = body.strip().splitlines()
    for step in steps:
        target, expression = step.strip().removeprefix("const word ").removesuffix(";").split(" = ")
        words[target] = evaluate(ast.parse(expression, mode="eval").body, words)
    limbs = [words[limb] for limb in re.findall(r"\bt\d+", last)]
    require(
        all(promised[0] <= w.low and w.high <= promised[1] for w in limbs),
        f"{name} leaves its range",
    )
    a, b = element(inputs["a"]), element(inputs["b"])
    expected = {"fe_mul": times(a, b), "fe_square": times(a, a), "fe_tighten": a}[name]
    error = combine((1, element(limbs)), (-1, expected))
    require(all(c % P == 0 for c in error.values()), f"{name} gives a wrong residue")


def prove(source: str) -> list[str]:
    """Returns the names of the functions, all of which are then proved."""
    functions = re.findall(r"^GEZI_INLINE \w+ (\w+)\(.*?\)\n\{\n(.*?)^\}", source, re.M | re.S)
    for name, body in functions:
        prove_function(name, body)
    return [name for name, _ in functions]


if __name__ == "__main__":
    try:
        for path in SOURCES:
            print(f"{path.name}: proved {', '.join(prove(path.read_text()))}")
    except ProofError as error:
        sys.exit(f"{path.name}: {error}")
