"""The constants and table of the SM2 curve (GB/T 32918.5), and its field in IFMA lanes."""

from .curve25519 import Point, number
from .ifma25519 import Function
from .text import banner, c_header

P = 2**256 - 2**224 - 2**96 + 2**64 - 1
N = 0xFFFFFFFEFFFFFFFFFFFFFFFFFFFFFFFF7203DF6B21C6052B53BBF40939D54123
B = 0x28E9FA9E9D9F5E344D5A9E4BCF6509A7F39789F515AB8F92DDBCBD414D940E93
G = (
    0x32C4AE2C1F1981195F9904466A39C9948FE30BBFF2660BE1715A4589334C74C7,
    0xBC3736A2F4F6779C59BDCEE36B692153D0A9877CC62A474002DF32E52139F0A0,
)
R = 2**256
WINDOW = 7
LIMBS = range(5)


def add(a: Point, b: Point) -> Point:
    rise, run = (3 * a[0] ** 2 - 3, 2 * a[1]) if a == b else (b[1] - a[1], b[0] - a[0])
    slope = rise * pow(run, -1, P)
    x = (slope * slope - a[0] - b[0]) % P
    return x, (slope * (a[0] - x) - a[1]) % P


def constants() -> str:
    assert (G[1] ** 2 - G[0] ** 3 + 3 * G[0] - B) % P == 0
    values = {
        "P": P,
        "N": N,
        "B": B,
        "GX": G[0],
        "GY": G[1],
        "R_SQUARED_MOD_P": R * R % P,
        "R_SQUARED_MOD_N": R * R % N,
    }
    values |= {
        f"{name}_TIMES_R": value * R % P
        for name, value in [("ONE", 1), ("B", B), ("GX", G[0]), ("GY", G[1])]
    }
    lines = [f"#define SM2_{name} \\\n    {number(value)}\n" for name, value in values.items()]
    lines += [
        f"#define SM2_{name}_INVERSE {pow(m, -1, 2**64):#x} /* modulo 2^64 */\n"
        for name, m in (("P", P), ("N", N))
    ]
    return c_header(__name__, ["".join(lines)])


def table() -> str:
    lines, first = [], G
    for _ in range(256 // WINDOW + 1):
        point = first
        for _ in range(2 ** (WINDOW - 1)):
            lines.append(f"    {{{number(point[0] * R % P)},\n     {number(point[1] * R % P)}}},\n")
            last, point = point, add(point, first)
        first = add(last, last)
    opening = '/* clang-format off */\n#include "kernels/sm2.h"\n\n#if !GEZI_SMALL\n'
    opening += "GEZI_ALIGNED const gezi_sm2_affine gezi_sm2_comb[] = {\n"
    return banner(__name__) + opening + "".join(lines) + "};\n#endif\n"


def product(signature: str, squaring: bool) -> str:
    """Montgomery reduction by 2^260. p is -1 modulo a limb, and p + 1 has only two limbs to add."""
    code = Function(signature)
    z = ["constant(0)"] * 10

    def accumulate(i: int, j: int) -> None:
        factors = f"a.limb[{i}]", f"{'a' if squaring else 'b'}.limb[{j}]"
        z[i + j] = code.let("madd_low", z[i + j], *factors)
        z[i + j + 1] = code.let("madd_high", z[i + j + 1], *factors)

    for i in LIMBS:
        for j in LIMBS[i + 1 if squaring else 0 :]:
            accumulate(i, j)
    if squaring:
        z[1:9] = [code.let("add", column, column) for column in z[1:9]]
        for i in LIMBS:
            accumulate(i, i)
    lower, upper = f"constant({2**44 - 2**12:#x})", f"constant({2**48 - 2**16:#x})"
    for i in LIMBS:
        multiple = code.let("low_bits", z[i], 52)
        z[i + 1] = code.let("add", z[i + 1], code.let("shift_signed", z[i], 52))
        for offset, half in enumerate(("madd_low", "madd_high")):
            z[i + 1 + offset] = code.let(
                "subtract", z[i + 1 + offset], code.let(half, "constant(0)", multiple, lower)
            )
            z[i + 4 + offset] = code.let(half, z[i + 4 + offset], multiple, upper)
    return code.returning("fe_loose", z[5:])


def carry() -> str:
    """Takes off one p less than the top limb suggests, which leaves about p to 2p."""
    code = Function("fe fe_tighten(fe_loose a)")
    z = [f"a.limb[{i}]" for i in LIMBS]
    excess = code.let("subtract", code.let("shift_signed", z[4], 48), "constant(1)")
    z[0] = code.let("add", z[0], excess)
    z[1] = code.let(
        "add", z[1], code.let("subtract", *(code.let("shift_left", excess, n) for n in (44, 12)))
    )
    z[4] = code.let("add", code.let("low_bits", z[4], 48), f"constant({2**48:#x})")
    z[4] = code.let("add", z[4], code.let("shift_left", excess, 16))
    for i in range(4):
        z[i + 1] = code.let("add", z[i + 1], code.let("shift_signed", z[i], 52))
        z[i] = code.let("low_bits", z[i], 52)
    return code.returning("fe", z)


def ifma_field() -> str:
    products = [
        product("fe_loose fe_mul(fe a, fe b)", False),
        product("fe_loose fe_square(fe a)", True),
    ]
    return c_header(__name__, [*products, carry()])
