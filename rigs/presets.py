"""Builds the library alone, without its tests, with a preset of CMakePresets.json."""

import os
import subprocess
from functools import cache
from pathlib import Path

from rigs import ROOT


@cache
def library(preset: str) -> Path:
    folder = ROOT / "build" / preset
    compile_it = ["--build", folder, "--target", "gezi_static", "--parallel", str(os.cpu_count())]
    for arguments in ["--preset", preset, "--no-warn-unused-cli"], compile_it:
        subprocess.check_call(["cmake", *arguments], cwd=ROOT, stdout=subprocess.DEVNULL)
    return folder / "libgezi.a"
