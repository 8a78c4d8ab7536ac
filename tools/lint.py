"""Runs the formatters and linters over all code."""

import argparse
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = [
    "bench",
    "cli",
    "examples",
    "include",
    "provider",
    "python",
    "rigs",
    "rtl",
    "src",
    "tests",
]
IPP = "ipp-crypto-include==2026.2.0"
CORTEX_M4 = [
    "--target=thumbv7em-none-eabihf",
    "-mcpu=cortex-m4",
    "-DGEZI_CORTEX_M4=1",
    "-Iinclude/gezi",
]
RISCV = ["--target=riscv32-unknown-elf", "-march=rv32im_zbb_zve64x_zvl128b", "-DGEZI_RISCV=1"]
AARCH64 = ["--target=aarch64-linux-gnu", "-march=armv8.2-a+crypto+sha3+sm4", "-DGEZI_AARCH64=1"]
SHALLOW = [
    f"--extra-arg={a}" for a in ("-Xclang", "-analyzer-config", "-Xclang", "max-nodes=10000")
]
RISCV_LINUX = ["--target=riscv64-linux-gnu", "-DGEZI_RISCV=1"]


def run(*command: str | Path) -> bool:
    result = subprocess.run(
        command, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    if result.returncode != 0:
        print(result.stdout)
    return result.returncode == 0


def python(*arguments: str | Path) -> bool:
    return run(sys.executable, *arguments)


def sources(*suffixes: str) -> list[Path]:
    return sorted(
        path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in suffixes
    )


def clang_tidy(*options: str) -> bool:
    peer_headers = ROOT / "build/peers/headers"
    if not run("cmake", "--preset", "clang"):
        return False
    if not peer_headers.exists():
        python(
            "-m", "pip", "install", "--no-deps", "--ignore-installed", "--prefix", peer_headers, IPP
        )
    databases = {
        entry["file"]: folder
        for folder in ("build/python", "build/clang")
        for entry in json.loads((ROOT / folder / "compile_commands.json").read_text())
    }
    # For the benchmark, the fuzzers and the bare-metal runtime, which those builds leave out.
    plain = [
        "--",
        "-Wall",
        "-Wextra",
        "-Iinclude",
        "-Isrc",
        "-D_GNU_SOURCE",
        '-DPEER_FOLDER=""',
        *(f"-isystem{peer_headers}/{part}" for part in ("include", "include/aggregator")),
    ]

    verilator = subprocess.check_output(["verilator", "--getenv", "VERILATOR_ROOT"], text=True)
    top = "-y", "rtl", "rtl/gezi_zq.sv", "rigs/rtl/rtl_top.sv", "--top-module", "rtl_top"
    run("verilator", "--cc", "--prefix", "Vtop", "--Mdir", "build/rtl-headers", *top)
    plain += ["-isystembuild/rtl-headers", f"-isystem{verilator.strip()}/include"]
    libc = subprocess.check_output(["arm-none-eabi-gcc", "-print-file-name=libc.a"], text=True)
    newlib = Path(libc.strip()).parent.parent / "include"

    def check(path: Path) -> bool:
        flags = ["-p", databases[str(path)]] if str(path) in databases else plain
        if {"cortex_m4", "firmware"} & {path.stem, path.parent.name}:
            flags = [*plain, *CORTEX_M4, f"-isystem{newlib}"]
        if "riscv" in (path.stem, path.parent.name) or path.stem == "kernels_exact":
            flags = [*plain, *RISCV, f"-isystem{newlib}"]
        if path.parent.name == "aarch64" or path.stem == "cpu_aarch64":
            flags = [*plain, *AARCH64]
        if path.stem == "cpu_riscv":
            flags = [*plain, *RISCV_LINUX]
        if path.parent.name == "fuzz":
            flags = [*plain, "-DGEZI_X86_BACKENDS=1"]
        if path.stem == "entropy_windows":
            flags = [*plain, "--target=x86_64-w64-mingw32"]
        return run("clang-tidy-19", "--quiet", *options, path, *flags)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(check, sources(".c", ".cpp"))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", action="store_true", help="rewrite the files instead")
    parser.add_argument("--shallow", action="store_true", help="follow fewer paths in a function")
    arguments = parser.parse_args()
    c_files = sources(".c", ".h", ".cpp")
    if arguments.format:
        sys.exit(not (run("clang-format-19", "-i", *c_files) and python("-m", "ruff", "format")))
    verdicts = {
        "generated sources": python("tools/generate.py", "--check"),
        "clang-format": run("clang-format-19", "--dry-run", "--Werror", *c_files),
        "ruff format": python("-m", "ruff", "format", "--check"),
        "ruff": python("-m", "ruff", "check"),
        "mypy": python("-m", "mypy"),
        "clang-tidy": clang_tidy(*SHALLOW * arguments.shallow),
    }
    for name, passed in verdicts.items():
        print(f"{name}: {'passed' if passed else 'FAILED'}")
    sys.exit(not all(verdicts.values()))


if __name__ == "__main__":
    main()
