"""Measures how well verdicts place a precision cut, with a large dictionary as the reviewer.

    python scripts/measure_reviews.py RUN DICTIONARY WORDS

WORDS lists the source words to make entries for, one a line. DICTIONARY must know them all: it has
a word and a translation on each line, and accepts exactly those pairs.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any

LEXMAP = os.environ.get("LEXMAP", "lexmap")
WANTED = (0.7, 0.8)


def lexmap(*arguments: object) -> str:
    call = [LEXMAP, *map(str, arguments), "--quiet"]
    return subprocess.run(call, capture_output=True, text=True, check=True).stdout


def answered(sheet: str, right: set[tuple[str, ...]]) -> str:
    """The sheet with a verdict in every row."""
    header, *rows = (line.split("\t") for line in sheet.splitlines())
    for row in rows:
        row[2] = "yes" if tuple(word.removeprefix("'") for word in row[:2]) in right else "no"
    return "".join("\t".join(row) + "\n" for row in [header, *rows])


def outcome(induced: dict[str, Any], right: set[tuple[str, ...]]) -> tuple[float, int, bool]:
    """The real precision of the induced pairs, their number, and whether the interval holds it."""
    pairs = [pair for pair in induced["pairs"] if pair["origin"] == "induced"]
    real = sum((pair["source"], pair["target"]) in right for pair in pairs) / max(len(pairs), 1)
    interval = induced["measured_precision"]
    return real, len(pairs), interval is not None and interval["low"] <= real <= interval["high"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("run", "dictionary", "words"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--verdicts", type=int, default=200)
    options = parser.parse_args()
    lines = options.dictionary.read_text(encoding="utf-8").splitlines()
    right = {tuple(line.split()) for line in lines}
    choice = (options.run, "--list", options.words)

    outcomes: dict[float, list[tuple[float, int, bool]]] = {wanted: [] for wanted in WANTED}
    with tempfile.TemporaryDirectory() as folder:
        sheet = Path(folder) / "sheet.tsv"
        for seed in range(options.draws):
            blank = lexmap("review", *choice, "-n", options.verdicts, "--seed", seed, "-o", "-")
            sheet.write_text(answered(blank, right), encoding="utf-8")
            for wanted, found in outcomes.items():
                text = lexmap(
                    "induce", *choice, "--reviews", sheet, "--precision", wanted, "--json"
                )
                found.append(outcome(json.loads(text), right))

    print("wanted\tmedian miss\tlargest miss\tmedian kept\tintervals that hold")
    for wanted, found in outcomes.items():
        misses = [100 * abs(real - wanted) for real, _, _ in found]
        kept = statistics.median(count for _, count, _ in found)
        held = f"{sum(holds for _, _, holds in found)} of {len(found)}"
        print(f"{wanted}\t{statistics.median(misses):.1f}\t{max(misses):.1f}\t{kept:.0f}\t{held}")


if __name__ == "__main__":
    main()
