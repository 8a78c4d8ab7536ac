"""Draws docs/speed.svg from the benchmark's rows, as docs/performance.md records them."""

from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).resolve().parent.parent / "docs"
CASES = [
    *(f"ML-KEM-768 {operation}" for operation in ("keygen", "encaps", "decaps")),
    *(f"ML-DSA-65 {operation}" for operation in ("keygen", "sign", "verify")),
    *("X25519 keygen", "X25519 derive", "Ed25519 sign", "Ed25519 verify"),
    *("SM2 sign", "SM2 verify", "SHA3-256 1 MiB", "Ring 14 bits, n = 256 product"),
]
RATIO_COLUMNS = {"AVX-512": 3, "AVX2": 5}


def leads(column: int) -> list[float]:
    """For each case, Gezi's speed as a multiple of the best peer's on the same algorithm."""
    lines = (DOCS / "performance.md").read_text().splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in lines if line[:1] == "|"]
    return [
        min(float(row[column]) for row in rows if row[0] == case and "P-256" not in row[1])
        for case in CASES
    ]


def main() -> None:
    plt.rc("svg", fonttype="none", hashsalt="gezi")
    figure, axes = plt.subplots(figsize=(7, 4.6), layout="constrained")
    for place, (label, column) in enumerate(RATIO_COLUMNS.items()):
        heights = [i + 0.4 * place - 0.2 for i in range(len(CASES))]
        bars = axes.barh(heights, leads(column), 0.4, label=label)
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=7)
    axes.set_yticks(range(len(CASES)), CASES)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_xlabel("Times as fast as the best peer, on Zen 4")
    axes.invert_yaxis()
    axes.legend()
    figure.savefig(DOCS / "speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
