"""Emulators, cycle models and TLS servers, which the tests and the benchmarks share."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
