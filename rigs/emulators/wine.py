"""Runs programs for Windows in Wine, with build/wine as the Windows that they see."""

import fcntl
import os
import subprocess
from functools import cache

from rigs import ROOT

PREFIX = ROOT / "build/wine"
SETTINGS = {
    "WINEPREFIX": str(PREFIX),
    "WINEDEBUG": "-all",
    # No .NET, browser, menu entries in the user's desktop, or debugger that waits after a crash.
    "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
}


@cache
def session() -> subprocess.Popen[bytes]:
    """An idle shell that keeps Wine's services running until this process ends.

    Otherwise most programs would start them anew, and they would hold its pipes open.
    """
    PREFIX.mkdir(parents=True, exist_ok=True)
    settings, pipe = os.environ | SETTINGS, subprocess.PIPE
    with (PREFIX / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shell = subprocess.Popen(
            ["wine", "cmd"], stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=settings
        )
        # Two programs that create the prefix at once can fail, so none starts before the greeting.
        if shell.stdout is None or not shell.stdout.read(1):
            raise RuntimeError(f"Wine did not start in {PREFIX}")
    return shell


def environment() -> dict[str, str]:
    """For a command that starts with `wine`."""
    session()
    return os.environ | SETTINGS
