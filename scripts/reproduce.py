#!/usr/bin/env python3
"""Regenerate every figure in the docs: the tables of docs/results.md and the report's screenshot.

VECTORS is a folder made by `build_vectors.py full`, with LANG.labse.npy from `encode_words.py` for
en, de, ru and fi. DICTIONARIES holds the public benchmarks as muse.en-{de,es,ru}.{train,test}.txt,
muse.en-{de,fi}.full.txt and xling.en-{de,fi}.{train-5k,train-1k,train-500,test}.tsv.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/results.md"
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/release/lexmap")).resolve()

LANGUAGES = {"de": "German", "ru": "Russian", "fi": "Finnish"}
SIZES = {"500": 500, "1k": 1000, "5k": 5000}
BANDS = [(1_000, 5_000), (20_000, 30_000)]
SURE = 0.6

# A row's label, its target language and seeds, and its settings.
Row = tuple[str, str, dict[str, Any]]
AUTO = {"mapping": "auto"}
WHITENED = {"mapping": "whitened", "retrieval": "csls"}
METHODS: list[Row] = [
    ("`linear`", "de 5k", {"mapping": "linear"}),
    ("`ridge`, λ = 1", "de 5k", {"mapping": "ridge"}),
    ("`plsr`, 200 components", "de 5k", {"mapping": "plsr"}),
    ("`procrustes`", "de 5k", {"mapping": "procrustes"}),
    ("`whitened`", "de 5k", {"mapping": "whitened"}),
    ("`whitened` + CSLS", "de 5k", WHITENED),
    ("`rcsls` + CSLS", "de 5k", {"mapping": "rcsls", "retrieval": "csls"}),
    ("`contrastive`", "de 5k", {"mapping": "contrastive"}),
    ("`contrastive` + CSLS", "de 5k", {"mapping": "contrastive", "retrieval": "csls"}),
    ("`whitened` + CSLS, 1,000 seeds", "de 1k", WHITENED),
    ("… with self-learning", "de 1k", {**WHITENED, "self_learning.rounds": 3}),
]
STARTS: list[Row] = [
    ("5,000 seeds", "5k", AUTO),
    ("1,000 seeds", "1k", AUTO),
    ("`bootstrap: auto`", "auto", AUTO),
    ("`bootstrap: unsupervised`", "unsupervised", AUTO),
]
RECIPES: list[Row] = [
    *(
        (f"{name}, {label}", f"{language} {data}", settings)
        for language, name in LANGUAGES.items()
        for label, data, settings in STARTS
    ),
    ("Russian, `bootstrap: identical`", "ru identical", AUTO),
    ("German, 1,000 seeds, `rerank.spelling: false`", "de 1k", {**AUTO, "rerank.spelling": False}),
    ("German, MUSE", "de muse", AUTO),
    ("Spanish, MUSE (19,896 target words)", "es muse", AUTO),
]
EVIDENCE: list[Row] = [(name, f"{code} 5k labse", AUTO) for code, name in LANGUAGES.items()]


def pairs(path: Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in path.read_text(encoding="utf-8").lower().splitlines():
        word, translation = line.split()
        found.setdefault(word, []).append(translation)
    return found


def config(data: str, options: argparse.Namespace, folder: str) -> dict[str, Any]:
    """XLING has no Russian here, so Russian's seeds are the first words of MUSE's."""
    language, seeds, *evidence = data.split()
    muse = seeds == "muse" or language == "ru"
    pattern = f"muse.en-{language}.%s.txt" if muse else f"xling.en-{language}.%s.tsv"
    test = str(options.dictionaries / (pattern % "test"))
    # Published figures count the few test words that are training words too.
    dictionary: dict[str, Any] = {"test": test, "drop_overlap": False}
    if seeds not in (*SIZES, "muse"):
        dictionary["bootstrap"] = seeds
    elif muse:
        words = list(pairs(options.dictionaries / (pattern % "train")).items())[: SIZES.get(seeds)]
        lines = (f"{word}\t{answer}\n" for word, answers in words for answer in answers)
        dictionary["train"] = str(Path(folder, "train.tsv"))
        Path(dictionary["train"]).write_text("".join(lines), encoding="utf-8")
    else:
        dictionary["train"] = str(options.dictionaries / (pattern % f"train-{seeds}"))

    def sides(suffix: str) -> dict[str, str]:
        names = {"source": "en", "target": language}
        return {side: str(options.vectors / f"{name}.{suffix}") for side, name in names.items()}

    rerank = {"rerank": {"evidence": [sides("labse.npy")]}} if evidence else {}
    return {**sides("vec"), "dictionary": dictionary, **rerank}


def run(row: Row, options: argparse.Namespace, folder: str) -> tuple[dict[str, Any], list[str]]:
    """Saves the row's run as `out` in the folder. Returns its results, and its time and memory."""
    label, data, settings = row
    Path(folder, "run.yaml").write_text(json.dumps(config(data, options, folder)), encoding="utf-8")
    call = [str(LEXMAP), "run", "run.yaml", "--out", "out", "--json", "--quiet"]
    call += [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
    started = time.perf_counter()
    with subprocess.Popen(call, cwd=folder, stdout=subprocess.PIPE) as process:
        output = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.exit(f"lexmap failed on: {label}")
    return json.loads(output), [f"{seconds:.1f} s", f"{usage.ru_maxrss / 2**20:.2f} GiB"]


def line(cells: list[str]) -> str:
    text = f"| {' | '.join(cells)} |"
    print(text, file=sys.stderr, flush=True)
    return text


def measure(row: Row, options: argparse.Namespace, with_confidence: bool) -> str:
    with tempfile.TemporaryDirectory() as folder:
        results, cost = run(row, options, folder)
    test = results["test"]
    cells = [row[0], *(f"{100 * test['precision_at'][k]:.2f}" for k in ("1", "5", "10"))]
    if with_confidence:
        cut = test["confidence"]["cuts"][0]
        cells.insert(1, "yes" if results["calibration"]["spelling"] else "no")
        cells.append(f"{test['confidence']['expected_calibration_error']:.3f}")
        cells.append(f"{cut['kept'] / test['covered']:.0%} at {cut['precision'] or 0:.1%}")
        cells.append(f"{cut['kept_in_hindsight']:.0%}")
    return line(cells + cost)


def heading(header: list[str]) -> list[str]:
    return [f"| {' | '.join(header)} |", "| --- " * len(header) + "|"]


def table(rows: list[Row], options: argparse.Namespace, with_confidence: bool) -> str:
    header = ["P@1", "P@5", "P@10"]
    if with_confidence:
        cuts = ["kept by a cut for 80%", "kept in hindsight"]
        header = ["spelling", *header, "calibration error", *cuts]
    lines = heading(["", *header, "time", "memory"])
    return "\n".join(lines + [measure(row, options, with_confidence) for row in rows])


def bands(language: str, options: argparse.Namespace) -> Iterator[str]:
    """Sets stated beside real precision, whether or not a word's answer has a vector."""
    judge = "train" if language == "ru" else "full"
    answers = pairs(options.dictionaries / f"muse.en-{language}.{judge}.txt")
    with (options.vectors / "en.vec").open(encoding="utf-8") as lines:
        english = [text.partition(" ")[0] for text in islice(lines, 1, BANDS[-1][1] + 1)]
    small = {**AUTO, "source.max_words": len(english), "target.max_words": len(english)}
    with tempfile.TemporaryDirectory() as folder:
        run((language, f"{language} 500", small), options, folder)
        seeds = pairs(Path(config(f"{language} 500", options, folder)["dictionary"]["train"]))
        for first, last in BANDS:
            words = [w for w in english[first:last] if w not in answers.get(w, [w]) + list(seeds)]
            if len(words) < 100:
                continue
            Path(folder, "words.txt").write_text("\n".join(words), encoding="utf-8")
            call = [str(LEXMAP), "induce", "out", "--list", "words.txt", "-o", "found.tsv", "-q"]
            subprocess.run(call, cwd=folder, check=True, stdout=subprocess.DEVNULL)
            with Path(folder, "found.tsv").open(encoding="utf-8") as rows:
                found = [
                    (float(row["confidence"]), row["target"] in answers[row["source"]])
                    for row in csv.DictReader(rows, delimiter="\t")
                ]
            sure = [entry for entry in found if entry[0] >= SURE]
            means = [f"{100 * fmean(part):.0f}" for some in (found, sure) for part in zip(*some)]
            ranks = f"{first:,} to {last:,}"
            yield line([LANGUAGES[language], ranks, f"{len(found):,}", *means, f"{len(sure):,}"])


def bands_table(options: argparse.Namespace) -> str:
    header = ["target", "English ranks", "words", "mean confidence, %", "P@1"]
    sure = [f"mean confidence where it is {SURE} or more, %", "P@1 there", "words there"]
    lines = heading(header + sure)
    return "\n".join(lines + [row for language in LANGUAGES for row in bands(language, options)])


def script(name: str, *arguments: object) -> str:
    call = [sys.executable, str(ROOT / "scripts" / name), *map(str, arguments)]
    environment = {**os.environ, "LEXMAP": str(LEXMAP)}
    return subprocess.check_output(call, env=environment, text=True).strip()


def replace_section(page: Path, name: str, text: str) -> None:
    before, mark, rest = page.read_text(encoding="utf-8").partition(f"<!-- {name} -->\n")
    page.write_text(f"{before}{mark}{text}\n{rest[rest.index('<!-- end -->') :]}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vectors", type=lambda path: Path(path).resolve())
    parser.add_argument("dictionaries", type=lambda path: Path(path).resolve())
    sections = ["auto", "evidence", "bands", "methods", "speed", "screenshot"]
    parser.add_argument("--only", nargs="+", choices=sections)
    options = parser.parse_args()
    if "LEXMAP" not in os.environ:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    xling = config("de 5k", options, "")["dictionary"]
    benchmark = [options.vectors, xling["train"], xling["test"]]
    tables: dict[str, Callable[[], str]] = {
        "auto": lambda: table(RECIPES, options, with_confidence=True),
        "evidence": lambda: table(EVIDENCE, options, with_confidence=True),
        "bands": lambda: bands_table(options),
        "methods": lambda: table(METHODS, options, with_confidence=False),
        "speed": lambda: script("benchmark.py", *benchmark),
    }
    for name in options.only or [*tables, "screenshot"]:
        if name == "screenshot":
            script("screenshot_report.py")
        else:
            replace_section(PAGE, name, tables[name]())


if __name__ == "__main__":
    main()
