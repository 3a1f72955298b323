#!/usr/bin/env python3
"""Measure maps between two models, and how fast and how small `apply` is.

LEXMAP names the binary. `overlap` takes a folder with MODEL.documents.npy and MODEL.queries.npy for
two models, whose rows are the same texts. `apply` needs twice its matrix's size in temporary disk.
"""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/release/lexmap")).resolve()
BLOCK, WIDTH = 10_000, 384


def lexmap(*arguments: object) -> tuple[float, float]:
    """Gives the seconds and the most MiB that the command took."""
    started = time.perf_counter()
    with subprocess.Popen([LEXMAP, *map(str, arguments), "-q"], stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"lexmap failed on: {arguments}")
    return time.perf_counter() - started, usage.ru_maxrss / 2**10


def train(old: NDArray[np.float32], new: NDArray[np.float32], method: str) -> float:
    np.save("old.npy", old)
    np.save("new.npy", new)
    pairs = {"shared": "rows", "split": {"test": 0}}
    config = {"source": "old.npy", "target": "new.npy", "dictionary": pairs, "mapping": method}
    Path("map.yaml").write_text(json.dumps(config), encoding="utf-8")
    return lexmap("run", "map.yaml", "--out", "run")[0]


def nearest(queries: NDArray[np.float32], stored: NDArray[np.float32]) -> list[set[int]]:
    scores = queries @ (stored / np.linalg.norm(stored, axis=1, keepdims=True)).T
    return [set(row) for row in np.argpartition(-scores, 10)[:, :10].tolist()]


def overlap(folder: Path) -> None:
    def load(model: str, part: str) -> NDArray[np.float32]:
        return np.asarray(np.load(folder / f"{model}.{part}.npy"), np.float32)

    models = sorted(path.name.split(".")[0] for path in folder.glob("*.documents.npy"))
    for old, new in (models[::-1], models):
        queries = load(new, "queries")
        truth = nearest(queries, load(new, "documents"))
        found = {"no map": nearest(load(old, "queries"), load(old, "documents"))}
        for method in ("procrustes", "ridge", "auto"):
            seconds = train(load(old, "documents")[::5], load(new, "documents")[::5], method)
            lexmap("apply", "run", folder / f"{old}.documents.npy", "mapped.npy")
            choice = json.loads(Path("run/results.json").read_bytes()).get("auto", {})
            name = f"{method} {choice.get('summary', '')} ({seconds:.1f} s)"
            found[name] = nearest(queries, np.load("mapped.npy"))
        for name, sets in found.items():
            share = np.mean([len(a & b) for a, b in zip(truth, sets)]) / 10
            print(f"{old} to {new}, {name}: {share:.3f}", flush=True)


def apply(rows: int) -> None:
    rng = np.random.default_rng(0)
    block = rng.standard_normal((BLOCK, WIDTH), np.float32)
    matrix = rng.standard_normal((WIDTH, WIDTH), np.float32)
    train(block, block @ matrix, "ridge")
    blocks = rows // BLOCK
    with open("stored.npy", "wb") as file:
        header = {"descr": "<f4", "fortran_order": False, "shape": (blocks * BLOCK, WIDTH)}
        np.lib.format.write_array_header_1_0(file, header)
        for _ in range(blocks):
            block.tofile(file)
    os.sync()

    # lexmap waits until its output is on the disk, so the copy does too.
    started = time.perf_counter()
    shutil.copyfile("stored.npy", "out.npy")
    os.sync()
    copying = time.perf_counter() - started
    os.remove("out.npy")
    started, out = time.perf_counter(), np.empty_like(block)
    for _ in range(blocks):
        np.matmul(block, matrix, out=out)
    product = time.perf_counter() - started
    seconds, megabytes = lexmap("apply", "run", "stored.npy", "out.npy")
    print(f"copy {copying:.1f} s, product {product:.1f} s, apply {seconds:.1f} s")
    print(f"{seconds / (copying + product):.2f} × their sum, in {megabytes:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    tasks = parser.add_subparsers(dest="task", required=True)
    tasks.add_parser("overlap").add_argument("folder", type=lambda path: Path(path).resolve())
    tasks.add_parser("apply").add_argument("rows", type=int, nargs="?", default=10_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        if options.task == "overlap":
            overlap(options.folder)
        else:
            apply(options.rows)


if __name__ == "__main__":
    main()
