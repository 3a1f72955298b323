#!/usr/bin/env python3
"""Regenerate every figure in the docs: the tables of docs/results.md and the report's screenshot.

VECTORS is a folder made by `build_vectors.py full`. DICTIONARIES holds the public benchmarks as
xling.en-de.{train-5k,train-1k,test}.tsv and muse.en-{de,es,ru}.{train,test}.txt.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs/results.md"
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/release/lexmap")).resolve()

# A row's label, its dictionaries, and its settings.
Row = tuple[str, str, dict[str, Any]]
AUTO = {"mapping": "auto"}
WHITENED = {"mapping": "whitened", "retrieval": "csls"}
METHODS: list[Row] = [
    ("`linear`", "5k", {"mapping": "linear"}),
    ("`ridge`, λ = 1", "5k", {"mapping": "ridge"}),
    ("`plsr`, 200 components", "5k", {"mapping": "plsr"}),
    ("`procrustes`", "5k", {"mapping": "procrustes"}),
    ("`whitened`", "5k", {"mapping": "whitened"}),
    ("`whitened` + CSLS", "5k", WHITENED),
    ("`rcsls` + CSLS", "5k", {"mapping": "rcsls", "retrieval": "csls"}),
    ("`contrastive`", "5k", {"mapping": "contrastive"}),
    ("`contrastive` + CSLS", "5k", {"mapping": "contrastive", "retrieval": "csls"}),
    ("… re-ranked without spelling", "5k", {"mapping": "contrastive", "rerank.spelling": False}),
    ("`whitened` + CSLS, 1,000 seeds", "1k", WHITENED),
    ("… with self-learning", "1k", {**WHITENED, "self_learning.rounds": 3}),
]
SMALL = {"source.max_words": 20_000, "target.max_words": 20_000}
RECIPES: list[Row] = [
    ("XLING, 5,000 seeds", "5k", AUTO),
    ("XLING, 1,000 seeds", "1k", AUTO),
    ("MUSE English–German", "de", AUTO),
    ("MUSE English–Russian", "ru", AUTO),
    ("MUSE English–Spanish (19,896 target words)", "es", AUTO),
    ("XLING, `bootstrap: identical`", "identical", AUTO),
    ("XLING, `bootstrap: unsupervised`, 20,000 words", "unsupervised", {**AUTO, **SMALL}),
    ("… with `whitened` + CSLS for `auto`", "unsupervised", {**WHITENED, **SMALL}),
]


def config(data: str, options: argparse.Namespace) -> dict[str, Any]:
    def file(name: str) -> str:
        return str(options.dictionaries / name)

    language, dictionary = "de", {"test": file("xling.en-de.test.tsv")}
    if data in ("5k", "1k"):
        dictionary["train"] = file(f"xling.en-de.train-{data}.tsv")
    elif data in ("identical", "unsupervised"):
        dictionary["bootstrap"] = data
    else:
        language = data
        dictionary = {part: file(f"muse.en-{data}.{part}.txt") for part in ("train", "test")}
    source, target = (str(options.vectors / f"{name}.vec") for name in ("en", language))
    return {"source": source, "target": target, "dictionary": dictionary}


def measure(row: Row, options: argparse.Namespace, with_confidence: bool) -> str:
    label, data, settings = row
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "run.yaml").write_text(json.dumps(config(data, options)), encoding="utf-8")
        call = [str(LEXMAP), "run", "run.yaml", "--out", "out", "--json", "--quiet"]
        call += [f"--set={key}={json.dumps(value)}" for key, value in settings.items()]
        started = time.perf_counter()
        with subprocess.Popen(call, cwd=folder, stdout=subprocess.PIPE) as process:
            output = process.stdout.read() if process.stdout else b""
            _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        sys.exit(f"lexmap failed on: {label}")
    test = json.loads(output)["test"]
    cells = [label, *(f"{100 * test['precision_at'][k]:.2f}" for k in ("1", "5", "10"))]
    if with_confidence and "confidence" in test:
        cut = test["confidence"]["cuts"][0]
        cells.append(f"{test['confidence']['expected_calibration_error']:.3f}")
        cells.append(f"{cut['kept'] / test['covered']:.0%} at {cut['precision'] or 0:.1%}")
        cells.append(f"{cut['kept_in_hindsight']:.0%}")
    elif with_confidence:
        cells += [""] * 3
    cells += [f"{seconds:.1f} s", f"{usage.ru_maxrss / 2**20:.2f} GiB"]
    line = f"| {' | '.join(cells)} |"
    print(line, file=sys.stderr, flush=True)
    return line


def table(rows: list[Row], options: argparse.Namespace, with_confidence: bool) -> str:
    confidence = ["calibration error", "kept by a cut for 80%", "kept in hindsight"]
    header = ["", "P@1", "P@5", "P@10", *(confidence if with_confidence else []), "time", "memory"]
    lines = [f"| {' | '.join(header)} |", "| --- " * len(header) + "|"]
    return "\n".join(lines + [measure(row, options, with_confidence) for row in rows])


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
    parser.add_argument("--only", nargs="+", choices=["auto", "methods", "speed", "screenshot"])
    options = parser.parse_args()
    if "LEXMAP" not in os.environ:
        subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    xling = config("5k", options)["dictionary"]
    tables: dict[str, Callable[[], str]] = {
        "auto": lambda: table(RECIPES, options, with_confidence=True),
        "methods": lambda: table(METHODS, options, with_confidence=False),
        "speed": lambda: script("benchmark.py", options.vectors, xling["train"], xling["test"]),
    }
    for name in options.only or [*tables, "screenshot"]:
        if name == "screenshot":
            script("screenshot_report.py")
        else:
            replace_section(PAGE, name, tables[name]())


if __name__ == "__main__":
    main()
