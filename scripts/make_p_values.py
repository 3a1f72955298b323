#!/usr/bin/env python3
"""Writes crates/evaluation/p-values.json with SciPy and statsmodels."""

import json
from pathlib import Path

import numpy as np
from scipy.stats import binomtest, ttest_rel  # type: ignore[import-untyped]
from statsmodels.stats.multitest import multipletests

FIXTURE = Path(__file__).resolve().parent.parent / "crates/evaluation/p-values.json"
COUNTS = [(1, 0), (0, 6), (5, 5), (7, 8), (12, 3), (140, 101), (400, 90), (10_150, 9_850)]
FAMILIES = [[0.01, 0.04, 0.03, 0.005], [0.2, 0.2, 0.9, 1e-9, 0.012], [0.03]]


def main() -> None:
    rng = np.random.default_rng(0)
    t_tests = []
    for words, worst_rank in [(3, 4), (25, 8), (60, 2), (200, 4)]:
        before = (1 / rng.integers(1, 7, words)).round(2)
        after = (1 / rng.integers(1, worst_rank + 1, words)).round(2)
        gains = (after - before).round(2).tolist()
        t_tests.append({"gains": gains, "p": ttest_rel(after, before).pvalue})
    fixture = {
        "mcnemar": [{"won": a, "lost": b, "p": binomtest(a, a + b).pvalue} for a, b in COUNTS],
        "paired_t": t_tests,
        "holm": [{"p": p, "adjusted": list(multipletests(p, method="holm")[1])} for p in FAMILIES],
    }
    FIXTURE.write_text(json.dumps(fixture) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
