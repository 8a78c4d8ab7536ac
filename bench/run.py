"""Fetches the peers, times Gezi against them, prints a table and writes build/bench.json."""

import argparse
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import TypedDict

import gezi

from rigs import ROOT

BUILD = ROOT / "build"
PEERS = BUILD / "peers"
RESULTS = BUILD / "bench.json"
# The groups that are timed from Python. The others are parts of the C program in bench/host.
MODULES = {
    "python": "bench.python.keys",
    "numpy": "bench.python.toolkit",
    "pipe": "bench.host.pipe",
    "tls": "bench.tls.handshakes",
}
GROUPS = ["ml-kem", "ml-dsa", "curve25519", "sm2", "research", "hash", "ring", *MODULES]
IPP = ["ipp-crypto-static==2026.2.0", "ipp-crypto-include==2026.2.0"]


class Row(TypedDict):
    case: str
    peer: str
    gezi_ns: float
    peer_ns: float
    target: float | None


def run(*command: str | Path, **environment: str) -> str:
    return subprocess.check_output(command, env=os.environ | environment, cwd=ROOT, text=True)


def build_pqmagic(cpu: str) -> None:
    folder = PEERS / cpu
    source = folder / "pqmagic-1.0.7/pqmagic/PQMagic"
    if not source.exists():
        run(
            sys.executable,
            "-m",
            "pip",
            "download",
            "--no-deps",
            "--no-binary=pqmagic",
            "-d",
            folder,
            "pqmagic==1.0.7",
        )
        with tarfile.open(folder / "pqmagic-1.0.7.tar.gz") as archive:
            archive.extractall(folder)
        lists = source / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace("-march=native", f"-march={cpu}"))
    others = [
        "KYBER",
        "ML_KEM",
        "DILITHIUM",
        "ML_DSA",
        "AIGIS_SIG",
        "SLH_DSA",
        "SPHINCS_A",
        "TEST",
        "BENCH",
    ]
    for layer in "shake", "sm3":
        options = [f"-DUSE_{layer.upper()}=ON", *(f"-DENABLE_{name}=OFF" for name in others)]
        run("cmake", "-S", source, "-B", folder / f"pqmagic-{layer}", *options, CC="clang-19")
        run("cmake", "--build", folder / f"pqmagic-{layer}")


def build(processors: list[str]) -> None:
    if not (PEERS / "ipp/lib/libippcp.a").exists():
        run(sys.executable, "-m", "pip", "install", "--no-deps", "--prefix", PEERS / "ipp", *IPP)
    for cpu in processors:
        run(
            *("cargo", "build", "--release", "--locked", "--quiet"),
            *("--manifest-path", "bench/host/peers/Cargo.toml", "--target-dir", PEERS / cpu),
            CC="clang-19",
            CFLAGS=f"-march={cpu}",
            RUSTFLAGS=f"-C target-cpu={cpu}",
        )
        build_pqmagic(cpu)
    run("cmake", "--preset", "default", f"-DGEZI_PEERS={PEERS}")
    run("cmake", "--build", BUILD, "--parallel", str(os.cpu_count()))


def compare(group: str, backend: str, cpu: str) -> list[Row]:
    environment = {"GEZI_BACKEND": backend}
    # hide_avx512.c takes over SIGSEGV. The TLS group must do without it, because the compiler and
    # the servers that it starts handle that signal themselves.
    if backend != "avx512" and group != "tls" and "avx512f" in Path("/proc/cpuinfo").read_text():
        environment["LD_PRELOAD"] = str(BUILD / "bench/libhide_avx512.so")
        environment["GLIBC_TUNABLES"] = "glibc.cpu.hwcaps=-AVX512F,-AVX512VL"
    if group in MODULES:
        output = run(sys.executable, "-m", MODULES[group], **environment)
    else:
        output = run(BUILD / f"bench/compare-{cpu}", group, **environment)
    rows: list[Row] = [json.loads(line) for line in output.splitlines()]
    for row in rows:
        row["case"] += f" [{backend}]"
        row["target"] = row["target"] or None
    return rows


def show(row: Row) -> None:
    ratio, target = row["peer_ns"] / row["gezi_ns"], row["target"]
    verdict = f"{target:7.2f} {'met' if ratio >= target else 'MISSED'}" if target else ""
    times = f"{row['gezi_ns'] / 1e3:12.2f}{row['peer_ns'] / 1e3:12.2f}"
    print(f"{row['case']:52}{row['peer']:16}{times}{ratio:7.2f}{verdict}", flush=True)


def store(rows: list[Row]) -> None:
    old: list[Row] = json.loads(RESULTS.read_text()) if RESULTS.exists() else []
    merged = {(row["case"], row["peer"]): row for row in old + rows}
    RESULTS.write_text(json.dumps(list(merged.values()), indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}")
    groups = parser.parse_args().groups or GROUPS
    if unknown := set(groups) - set(GROUPS):
        parser.error(f"unknown group {unknown.pop()}; choose from {', '.join(GROUPS)}")
    backends = {"avx2": "x86-64-v3"}
    if gezi.backend() != "avx2":
        backends = {gezi.backend(): "native"} | (backends if gezi.backend() == "avx512" else {})
    build(list(backends.values()))
    print(f"{'case':52}{'peer':16}{'Gezi, us':>12}{'peer, us':>12}{'ratio':>7}{'target':>7}")
    for backend, cpu in backends.items():
        for group in groups:
            rows = compare(group, backend, cpu)
            for row in rows:
                show(row)
            store(rows)


if __name__ == "__main__":
    try:
        main()
    except subprocess.CalledProcessError as error:
        sys.exit(f"bench: {error.cmd[0]} failed")
    except FileNotFoundError as error:
        sys.exit(f"bench: {error.filename} is missing; it needs cargo, clang-19, NTL and FLINT")
