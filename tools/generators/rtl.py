"""The twiddle table of the FPGA cores."""

from .catalog import RINGS
from .text import banner


def twiddles() -> str:
    ring = RINGS["q3329"]
    q = ring.q
    values = [ring.zeta(k) * pow(divisor, -1, q) % q for divisor in (1, 2) for k in range(128)]
    planes = [sum((value >> bit & 1) << k for k, value in enumerate(values)) for bit in range(12)]
    tables = "".join(
        f"  localparam logic [255:0] BIT_{n} = 256'h{plane:064x};\n"
        for n, plane in enumerate(planes)
    )
    bits = "".join(f"  assign twiddle[{n}] = BIT_{n}[{{inverse, index}}];\n" for n in range(12))
    return f"""{banner(__name__)}
// Twiddle `index` of FIPS 203, Appendix A. The inverse's are halved, which scales it by 1 / 128.
module gezi_twiddles (
    input  logic        inverse,
    input  logic [ 6:0] index,
    output logic [11:0] twiddle
);
{tables}
{bits}endmodule
"""
