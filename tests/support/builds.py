"""The builds under test, and the ways to run their programs."""

import fcntl
import json
import os
import shlex
import subprocess
import uuid
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
THIS_RUN = os.environ.get("PYTEST_XDIST_TESTRUNUID", uuid.uuid4().hex)

FLAGS = "-O2", "-Wall", "-Wextra", "-Werror", *(f"-I{ROOT / part}" for part in ("src", "include"))

CPU_FLAGS = {
    "portable": "",
    "avx2": "avx2 bmi1 bmi2",
    "avx512bw": "avx512f avx512vl avx512bw avx512dq",
    "avx512": "avx512f avx512vl avx512bw avx512dq avx512vbmi avx512_vbmi2 avx512ifma avx512_vnni",
}


def run(*command, **options):
    """Runs a command that must succeed, and returns its output."""
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{command} failed:\n{result.stdout}\n{result.stderr}"
    return result.stdout


def once(name, make):
    """Calls make(folder) for build/NAME once in each run of the tests, and returns the folder.

    The tests run in several processes. The first to arrive does the work, and the others wait.
    """
    folder = ROOT / "build" / name
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "run").exists() or (folder / "run").read_text() != THIS_RUN:
            make(folder)
            (folder / "run").write_text(THIS_RUN)
    return folder


@cache
def build(name):
    """Builds a preset, and returns its folder. A suffix, as in valgrind-O3, sets the level."""
    preset, _, level = name.partition("-O")
    options = [f"-DGEZI_OPTIMIZE=-O{level}"] if level else []

    def make(folder):
        run("cmake", "--preset", preset, "-B", folder, *options, cwd=ROOT)
        run("cmake", "--build", folder, "--parallel", str(os.cpu_count()))

    return once(name, make)


def archives(preset, name):
    """The archives to link for a C test: its own objects without hosted.c, and the library."""
    return build(preset) / f"tests/c/lib{name}_objects.a", build(preset) / "libgezi.a"


def own_file(folder, name):
    """A path that no other process of this run writes."""
    return folder / f"{os.environ.get('PYTEST_XDIST_WORKER', 'alone')}-{name}"


@cache
def missing_features(backend):
    flags = (CPU_FLAGS | {"adx": "adx"}).get(backend, "")
    return set(flags.split()) - set(Path("/proc/cpuinfo").read_text().split())


def require_cpu(backend):
    if missing := missing_features(backend):
        pytest.skip(f"this processor lacks {', '.join(sorted(missing))}")


@dataclass(frozen=True)
class Target:
    """One way to run the C tests: a preset, a back end and perhaps a wrapper, such as valgrind."""

    preset: str
    backend: str
    half_width: bool = False
    wrapper: tuple[str, ...] = ()
    without_crypto: bool = False  # hides the SHA and AES extensions of x86-64
    amd: bool = False  # takes the kernels for AMD's cores: with AVX-512, those for Zen 5

    def __str__(self):
        variations = ["4-lanes"] * self.half_width + ["no-crypto"] * self.without_crypto
        return "-".join([self.preset, self.backend, *variations, *["amd"] * self.amd])

    def program(self, name):
        require_cpu(self.backend)  # before a build that could not run
        return build(self.preset) / "tests/c" / name

    def environment(self):
        return os.environ

    def attempt(self, program, stdin=b""):
        require_cpu(self.backend)
        environment = self.environment() | {"GEZI_BACKEND": self.backend}
        if self.half_width:
            environment["TEST_HALF_WIDTH"] = "1"
        if self.without_crypto:
            environment["TEST_WITHOUT_CRYPTO"] = "1"
        if self.amd:
            require_cpu("adx")
            environment["TEST_AMD"] = "1"
        command = [*self.wrapper, program]
        result = subprocess.run(command, input=stdin, capture_output=True, env=environment)
        return result.returncode == 0, (result.stdout + result.stderr).decode()

    def run(self, name, stdin=b""):
        """Runs a C test that must pass on this very back end, and returns its output."""
        succeeded, output = self.attempt(self.program(name), stdin)
        assert succeeded and f"PASSED on {self.backend}\n" in output, output[-4000:]
        return output


class Emulated(Target):
    def attempt(self, program, stdin=b"", wrapper=None):
        command = [*(wrapper or self.wrapper), program]
        result = subprocess.run(command, input=stdin, capture_output=True, timeout=900)
        return result.returncode == 0, (result.stdout + result.stderr).decode()


def on_each_backend(preset, **options):
    return [Target(preset, backend, **options) for backend in CPU_FLAGS]


def cases(quick, deep=()):
    """Parameters for pytest. Those in `deep` are marked so, and `make test` leaves them out."""
    return [pytest.param(target, id=str(target)) for target in quick] + [
        pytest.param(target, id=str(target), marks=pytest.mark.deep) for target in deep
    ]


def plant(folder, preset, source, good, bad):
    """Compiles a library source as the preset does, but with the text `good` replaced by `bad`.

    Returns the faulty object, and the compiler with its flags.
    """
    original = ROOT / "src" / source
    assert original.read_text().count(good) == 1
    faulty = folder / original.name
    faulty.write_text(original.read_text().replace(good, bad))
    entries = json.loads((build(preset) / "compile_commands.json").read_text())
    [command] = [
        shlex.split(entry["command"]) for entry in entries if entry["file"] == str(original)
    ]
    flags = command[: command.index("-o")]
    run(*flags, "-w", "-c", faulty, "-o", folder / "faulty.o")
    return folder / "faulty.o", flags


def planted_program(folder, preset, name, *fault):
    """Links a C test with a faulty object from plant(), which replaces the library's."""
    faulty, flags = plant(folder, preset, *fault)
    run(*flags, ROOT / "tests/c/hosted.c", faulty, *archives(preset, name), "-o", folder / name)
    return folder / name
