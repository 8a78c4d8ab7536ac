"""RISC-V's machine code. Its known answers run in tests/schemes, through the `driver` fixture."""

import json
import re
import subprocess

import numpy as np
import pytest
from support import oracles
from support.builds import FLAGS, ROOT, Emulated, build, plant, run
from support.driver import Driver
from support.riscv import Riscv, link
from support.targets import RISCV, RISCV_CORNERS
from support.traces import leaks_in
from support.traces_qemu import RiscvTracer

from bench.embedded import riscv
from bench.report import report
from rigs.emulators.riscv import Machine, Processor

from generators.catalog import RINGS  # isort: skip
from generators.riscv.arithmetic import Plantard  # isort: skip
from generators.riscv.function import Function  # isort: skip

pytestmark = pytest.mark.deep

KERNELS = ROOT / "src/generated/riscv"
FIRST_SUM = "    begin gezi_poly16_rvv_add, 0\n"


def planted(folder, code):
    return plant(
        folder, "rv64imbv", "generated/riscv/fields_rv.S", FIRST_SUM, f"{FIRST_SUM}{code}\n"
    )[0]


@pytest.mark.parametrize("target", RISCV, ids=str)
def test_kernels_match_portable_c_and_keep_aligned(target):
    target.run("kernels")


@pytest.mark.parametrize(
    ("code", "verdict"), [("mv a2, a1", "FAILED"), ("lw t0, 2(a1)", "a misaligned access")]
)
def test_a_planted_fault_is_caught(tmp_path, code, verdict):
    program = link("rv64imbv", "kernels", tmp_path / "faulty", planted(tmp_path, code))
    succeeded, output = Riscv("rv64imbv").attempt(program)
    assert not succeeded and verdict in output


def interrupted(text):
    return re.sub(r"(?m)^ +(?!begin|end|tables|each_saved)[a-z\\].*\n", r"\g<0>interrupt\n", text)


def survives_interrupts(folder, preset, code=""):
    macros = interrupted((ROOT / "src/arch/riscv/macros.inc").read_text())
    macros = macros.replace("\\name:\n", "\\name:\nwatch_saved_registers\n")
    macros += (ROOT / "tests/c/bare/riscv_interrupts.inc").read_text()
    (folder / "macros.inc").write_text(macros)
    for path in KERNELS.glob("*.S"):
        text = path.read_text().replace(FIRST_SUM, FIRST_SUM + code).replace("arch/riscv/", "")
        (folder / path.name).write_text(interrupted(text))
    target = Riscv(preset)
    extensions = ["-D__riscv_zbb"] * target.processor.has("b")
    extensions += ["-D__riscv_zve64x", "-D__riscv_v_min_vlen=128"] * target.processor.has("v")
    program = link(preset, "kernels", folder / "kernels", *extensions, *folder.glob("*.S"))
    return target.attempt(program, watches=False)[0]


@pytest.mark.parametrize("preset", ["rv32im", "rv32imv", "rv32imbv", "rv64im", "rv64imbv"])
def test_saved_registers_survive_an_interrupt_at_each_instruction(tmp_path, preset):
    assert survives_interrupts(tmp_path, preset)


@pytest.mark.parametrize(
    "code",
    ["li gp, 1\n li gp, 0", "sd a1, -8(sp)\n ld a1, -8(sp)", "addi s11, s11, 1"],
    ids=["borrows gp", "stores below sp", "changes s11"],
)
def test_a_planted_breach_of_the_convention_is_caught(tmp_path, code):
    assert not survives_interrupts(tmp_path, "rv64imbv", f" {code}\n")


@pytest.mark.parametrize("preset", RISCV_CORNERS)
def test_secrets_steer_nothing_and_leave_no_trace(tmp_path, preset):
    assert leaks_in(RiscvTracer(tmp_path, preset), all_sets=preset.endswith("small")) == []


@pytest.mark.parametrize(
    ("preset", "frame"), [("rv32imac-small", 31 * 4), ("rv64imbv", 31 * 8 + 32 * 16)]
)
def test_the_wipe_reaches_below_a_trap_frame(tmp_path, preset, frame):
    assert RiscvTracer(tmp_path, preset).interrupt_allowance() >= frame


@pytest.mark.parametrize("source", ["base/backend.c", "generated/riscv/fields_rv.S"])
def test_vectors_that_may_be_too_short_do_not_compile(source):
    def attempt(extensions):
        flags = f"-march=rv32im_{extensions}", "-mabi=ilp32", "--specs=picolibc.specs"
        command = "riscv64-unknown-elf-gcc", *FLAGS, *flags, "-DGEZI_RISCV=1", "-E"
        return subprocess.run([*command, ROOT / "src" / source], capture_output=True, text=True)

    assert attempt("zve64x_zvl128b").returncode == 0
    refusal = attempt("zve64x")
    assert refusal.returncode != 0 and "add _zvl128b" in refusal.stderr


LOAD = "vsetivli zero, 8, e16, m1, ta, ma; vle16.v v1, (a2);"
LEAKS = {
    "a secret branch in gezi_poly16_rvv_add": "lw t0, (a2); andi t0, t0, 1; beqz t0, 9f; nop; 9:",
    "a secret address in gezi_poly16_rvv_add": LOAD + "vand.vi v1, v1, 6; vluxei16.v v2, (a2), v1",
    "a secret on the stack": "ld t0, (a2); sd t0, -2000(sp)",
}


@pytest.mark.parametrize("leak", LEAKS)
def test_a_planted_leak_is_caught(tmp_path, leak):
    tracer = RiscvTracer(tmp_path, "rv64imbv", planted(tmp_path, LEAKS[leak]))
    [found] = tracer.differences(next(tracer.cases()), ["encaps"])
    assert leak in found


def test_vector_registers_that_are_not_wiped_are_caught(tmp_path):
    tracer = RiscvTracer(
        tmp_path,
        "rv64imbv",
        plant(tmp_path, "rv64imbv", "base/wipe_registers.c", "n,0,8,", "n,")[0],
    )
    [found] = tracer.differences(next(tracer.cases()), ["encaps"])
    assert "a secret in a register" in found


def divisions(path):
    listing = run("riscv64-unknown-elf-objdump", "--disassemble", "--reloc", path)
    assert "\tret" in listing
    return re.findall(r"\tv?(?:div|rem)[uw.]*\t.*|__u?(?:div|mod)\w*", listing)


@pytest.mark.parametrize("preset", RISCV_CORNERS)
def test_the_library_holds_no_division(tmp_path, preset):
    assert divisions(build(preset) / "libgezi.a") == []
    assert divisions(plant(tmp_path, preset, "arch/portable/poly16.c", "- b->c[i]", "/ b->c[i]")[0])


def plantard_is_right(mod, constant, factors):
    """Models the three instructions of Plantard's multiplication, and checks residue and range."""
    whole = 2**mod.bits
    wrapped = (factors * mod.words(constant)[0] + mod.offset + whole // 2) % whole - whole // 2
    result = wrapped * mod.q >> mod.bits
    return (
        np.all((result - factors * constant) % mod.q == 0) and abs(result).max() <= mod.q // 2 + 1
    )


@pytest.mark.parametrize(
    ("ring", "bits"), [(RINGS["q3329"], 32), (RINGS["q7681_8layer"], 32), (RINGS["q8380417"], 64)]
)
def test_plantard_holds_to_its_limit_and_no_further(ring, bits):
    """Its proof is in the generator. The worst constants are those kept as b = ±(q - 1) / 2."""
    mod = Plantard(Function("any"), ring.q, bits)
    worst = [sign * (ring.q // 2) * pow(2**bits, -1, ring.q) % ring.q for sign in (1, -1)]
    ends = [sign * (mod.limit - n) for sign in (1, -1) for n in range(1000)]
    factors = np.arange(-mod.limit, mod.limit + 1) if bits == 32 else np.array(ends, object)
    assert all(
        plantard_is_right(mod, z, factors) for z in [*worst, *map(ring.zeta, range(0, 128, 16))]
    )
    assert not plantard_is_right(mod, worst[0], np.array([-mod.limit - 2, mod.limit + 2], object))


# Cycles on RV64 for each repeat of a sequence, from the thesis's table 5.1.
WORDS = "vsetivli zero, 4, e32, m1, ta, ma"
TIMINGS = {
    "add a2, a2, a3": 1,
    "add a2, a4, a4; xor a3, a4, a4": 1,
    "rori a2, a4, 3; andn a3, a4, a4; slli a5, a4, 1; or a6, a4, a4": 2,
    "ld a0, (a0)": 3,
    "lw a2, (a0); lh a3, (a0)": 2,
    "sd a2, 8(a0); add a3, a4, a4": 1,
    "mulw a2, a2, a3": 3,
    "mulw a2, a4, a3": 1,
    "mul a2, a2, a3": 4,
    "mulh a2, a4, a3": 2,
    "vadd.vv v1, v1, v2": 4,
    "vadd.vv v1, v2, v2": 1,
    "vxor.vv v1, v2, v2": 2,
    "vmul.vv v1, v1, v2": 5,
    "vmulh.vx v1, v2, a2": 1,
    "vrgather.vv v1, v2, v3": 4,
    "vle32.v v1, (a0)": 2,
    "vse32.v v1, (a1)": 2.3,
}


def test_the_model_gives_known_timings(tmp_path):
    functions = (
        f"f{n}_{count}: {WORDS}; .rept {count}; {body}; .endr; ret"
        for n, body in enumerate(TIMINGS)
        for count in (20, 120)
    )
    opening = '.option arch, +zbb, +zve64x; .section .timings, "axR"; .type f0_20, @function'
    (tmp_path / "timings.s").write_text("\n".join([opening, *functions, ""]))
    processor = Processor("rv64imbv")
    machine = Machine(processor.link_idle(tmp_path / "timings", tmp_path / "timings.s"), processor)
    itself = machine.place(machine.free.to_bytes(64, "little"))

    def cost(name):
        return machine.cost(machine.call(name, itself, itself + 32))

    more = [
        cost(f"f{n}_120").cycles.total() - cost(f"f{n}_20").cycles.total()
        for n in range(len(TIMINGS))
    ]
    assert {body: cycles / 100 for body, cycles in zip(TIMINGS, more, strict=True)} == TIMINGS
    assert cost("f1_20").instructions == 42


def test_stack_keeps_its_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(riscv, "library", lambda preset: build(preset) / "libgezi.a")
    report(riscv.rows([riscv.SMALL]), tmp_path / "rows.json")
    limited = [row for row in json.loads((tmp_path / "rows.json").read_text()) if row["limit"]]
    assert len(limited) == 9 and [row for row in limited if row["value"] > row["limit"]] == []


@pytest.mark.wide
@pytest.mark.parametrize(
    ("preset", "probe", "cap", "backend", "keccak"),
    [
        ("rv64im", None, "", "riscv", "rv_x1"),
        ("rv64imb", "zbb", "", "riscv", "zbb_x1"),
        ("rv64imb", "zbb vectors", "", "riscv", "zbb_x1"),
        ("rv64im", "allowed", "", "riscv", "rv_x1"),
        ("rv64imv", "vectors allowed", "", "rvv", "rv_x1"),
        ("rv64imbv", "zbb vectors allowed", "", "rvv", "zbb_x1"),
        ("rv64imb", "zbb vectors allowed", "riscv", "riscv", "zbb_x1"),
        ("rv64im", "zbb vectors allowed", "portable", "portable", "portable_permute"),
    ],
)
def test_linux_chooses_at_run_time(tmp_path, preset, probe, cap, backend, keccak):
    """The processor has no more than what should be used, and QEMU lists the functions that ran."""
    qemu = [*Processor(preset).qemu(), "-E", f"GEZI_BACKEND={cap}", "-L", "/usr/riscv64-linux-gnu"]
    qemu += ["-d", "in_asm", "-D", tmp_path / "log"]
    if probe is not None:
        source, shim = ROOT / "tests/c/bare/riscv_probe.c", tmp_path / "probe.so"
        run("riscv64-linux-gnu-gcc", "-shared", "-fPIC", source, "-o", shim)
        qemu += ["-E", f"LD_PRELOAD={shim}", "-E", f"TEST_PROBE={probe}"]
    keys = {name: oracles.keygen(name) for name in ("ML-KEM-768", "Saber", "CTRU-768")}
    Driver(Emulated("rv64-linux", backend, wrapper=tuple(qemu))).check(
        (("kem_keygen", name, seed), ("OK", pk, sk)) for name, (seed, pk, sk) in keys.items()
    )
    ran = re.findall(r"IN: gezi_keccak_(\w+_x1|portable_permute)", (tmp_path / "log").read_text())
    assert set(ran) == {keccak}
