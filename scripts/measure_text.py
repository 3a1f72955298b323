#!/usr/bin/env python3
"""Measures dictionaries from translated texts, beside the word aligner eflomal.

Each folder has a text and its English translation, as `XX.txt.gz` and `en.txt.gz`, and the pairs
`train.tsv` and `test.tsv`. With --made-up, it times made-up texts of growing size instead.
It needs NumPy and eflomal, and LEXMAP names the binary.
"""

import argparse
import gzip
import importlib
import json
import os
import re
import resource
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np

LEXMAP = os.environ.get("LEXMAP", "lexmap")


def run(config: dict[str, Any], scratch: Path) -> tuple[dict[str, Any], resource.struct_rusage]:
    """The run's results, and what it has used."""
    (scratch / "config.yaml").write_text(json.dumps({**config, "output": "run"}, default=str))
    process = subprocess.Popen(
        [LEXMAP, "run", "--quiet", scratch / "config.yaml"], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit("lexmap failed")
    return json.loads((scratch / "run/results.json").read_text("utf-8")), usage


def eflomal(texts: list[Path], test: Path, scratch: Path) -> tuple[float, float]:
    """The P@1 of each word's most linked translation, and the aligner's CPU seconds."""
    sides = []
    for path in texts:
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            sides.append([re.findall(r"\w+(?:['’]\w+)*", line.lower()) for line in lines])
    files = [scratch / "forward", scratch / "backward"]
    before = os.times()
    importlib.import_module("eflomal").Aligner().align(
        *([" ".join(words) + "\n" for words in side] for side in sides),
        links_filename_fwd=str(files[0]),
        links_filename_rev=str(files[1]),
    )
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    links: dict[str, Counter[str]] = defaultdict(Counter)
    for file in files:
        for source, target, line in zip(*sides, file.read_text().splitlines(), strict=True):
            for link in line.split():
                first, second = map(int, link.split("-"))
                links[source[first]][target[second]] += 1
    answers = defaultdict(set)
    for line in test.read_text("utf-8").splitlines():
        word, answer = line.split("\t")
        answers[word].add(answer)
    right = sum(best in own for w, own in answers.items() for best, _ in links[w].most_common(1))
    return 100 * right / len(answers), seconds


def measure(folder: Path, english: Path, scratch: Path) -> dict[str, float]:
    texts = sorted(folder.glob("*.txt.gz"), key=lambda path: path.name == "en.txt.gz")
    test, train = folder / "test.tsv", folder / "train.tsv"
    figures = dict(zip(["eflomal", "eflomal's CPU seconds"], eflomal(texts, test, scratch)))
    configs: dict[str, dict[str, Any]] = {
        "the text alone": {"dictionary": {"test": test}},
        "with seeds": {"dictionary": {"test": test, "train": train}},
        "with seeds and vectors": {"dictionary": {"test": test, "train": train}, "target": english},
    }
    for name, config in configs.items():
        results, usage = run({"corpus": dict(zip(["source", "target"], texts)), **config}, scratch)
        scores = results["test"]
        # A word without an answer counts as wrong, as it does for eflomal.
        figures[name] = 100 * scores["precision_at"]["1"] * scores["coverage"]
        figures[f"{name}, calibration error"] = scores["confidence"]["expected_calibration_error"]
        figures[f"{name}, CPU seconds"] = usage.ru_utime + usage.ru_stime
    return figures


def make_up(count: int, scratch: Path) -> None:
    """Sentences of about 20 words, from a million words with Zipf's frequencies."""
    rng, size = np.random.default_rng(0), 1_000_000
    shares = np.cumsum((np.arange(size) + 2.7) ** -1.15)
    letters = rng.integers(ord("a"), ord("z") + 1, (2, size, 10), dtype=np.uint8)
    length = [min(10, 2 + int(np.log(3 + word) / 1.6)) for word in range(size)]
    spelled = [[row.tobytes()[:n].decode() for row, n in zip(own, length)] for own in letters]
    with (scratch / "a").open("w") as source, (scratch / "b").open("w") as target:
        for words in rng.integers(5, 36, count):
            line = np.searchsorted(shares, rng.random(words) * shares[-1])
            moved = line[np.argsort(np.arange(words) + rng.normal(0, 1.5, words))]
            print(*(spelled[0][word] for word in line), file=source)
            print(*(spelled[1][word] for word in moved[rng.random(words) > 0.1]), file=target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*")
    parser.add_argument("--english", type=Path, help="English vectors")
    parser.add_argument("--made-up", type=int, nargs="+", default=[], metavar="SENTENCES")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for count in arguments.made_up:
            make_up(count, scratch)
            _, usage = run({"corpus": {"source": "a", "target": "b"}}, scratch)
            seconds, memory = usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20
            print(f"{count} sentences: {seconds:.0f} CPU seconds, {memory:.2f} GiB", flush=True)
        folders = [folder.resolve() for folder in arguments.folders]
        columns = [measure(folder, arguments.english.resolve(), scratch) for folder in folders]
    for figure in columns[0] if columns else []:
        values = [column[figure] for column in columns]
        digits = 3 if "error" in figure else 1
        print(figure, *(f"{value:.{digits}f}" for value in [*values, np.mean(values)]), sep=" | ")


if __name__ == "__main__":
    main()
