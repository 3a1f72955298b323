#!/usr/bin/env python3
"""Time lexmap beside faiss, scikit-learn, gensim and finalfusion, and print a Markdown table.

Every program gets the same data, all cores and a process of its own. The exit status is 1 if any
answers disagree. Needs cargo and `pip install faiss-cpu scikit-learn gensim`; `scaling` needs
5 GB of temporary disk and 7 GB of memory.
"""

import argparse
import csv
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Answer = dict[str, Any]
ROOT = Path(__file__).resolve().parent.parent
SIDES = ("source", "target")
# Settings that would hold a peer back, or choose lexmap's kernel.
UNSET = ("OPENBLAS_CORETYPE", "LEXMAP_KERNEL")
# scikit-learn and gensim search slowly, so they get this many queries.
FEW_QUERIES = 1000
# Each method's settings, which `fit_with_scikit_learn` mirrors.
METHODS: dict[str, Answer] = {
    "plsr": {"components": 200},
    "linear": {},
    "ridge": {"lambda": 1.0},
    "lasso": {"lambda": 0.1},
    "pcr": {"components": 200},
}


# Workers. Each runs in a child process, in the scratch folder, and returns what JSON can hold.


def unit(rows: Matrix) -> Matrix:
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30)
    return rows


def read_lines(path: str | Path) -> list[str]:
    return Path(path).read_text(encoding="utf-8").removesuffix("\n").split("\n")


def save_space(name: str, rows: Matrix) -> None:
    np.save(f"{name}.npy", rows)
    Path(f"{name}.vocab").write_text("".join(f"w{row}\n" for row in range(len(rows))))


def prepare(train: str, test: str, queries: int) -> Answer:
    """Writes the usable pairs, and both spaces as `whitened` maps them, computed in NumPy."""
    rows = [{word: row for row, word in enumerate(read_lines(f"{s}.vocab"))} for s in SIDES]
    pairs = {}
    for name, path in (("train", train), ("test", test)):
        usable = {}
        for words in (line.split() for line in read_lines(path)):
            words = [w if w in known else w.lower() for w, known in zip(words, rows)]
            if len(words) == 2 and words[0] in rows[0] and words[1] in rows[1]:
                usable["\t".join(words) + "\n"] = (rows[0][words[0]], rows[1][words[1]])
        Path(f"{name}.tsv").write_text("".join(usable), encoding="utf-8")
        pairs[name] = np.array(list(usable.values()))
    spaces = [unit(np.load(f"{side}.npy")) for side in SIDES]
    spaces = [unit(space - space.mean(0, dtype=np.float64).astype(np.float32)) for space in spaces]
    seeds = [space[ends].astype(np.float64) for space, ends in zip(spaces, pairs["train"].T)]
    np.savez("seeds.npz", x=seeds[0], y=seeds[1])
    factors = [np.linalg.svd(side, full_matrices=False) for side in seeds]
    left, weights, right = np.linalg.svd(factors[0].U.T @ factors[1].U, full_matrices=False)
    for side, space, (_, values, axes), turn in zip(SIDES, spaces, factors, (left, right.T)):
        matrix = (axes.T / values) @ (turn * np.sqrt(weights)) @ (turn.T * values) @ turn
        save_space(f"mapped-{side}", unit(space @ matrix.astype(np.float32)))
    mapped = np.load("mapped-source.npy", mmap_mode="r")
    save_space("queries", mapped[:queries])
    rng = np.random.default_rng(0)
    for name, count in (("even-queries", len(mapped[:queries])), ("even", len(spaces[1]))):
        save_space(name, rng.standard_normal((count, mapped.shape[1]), np.float32))
    return {
        "sources": len(spaces[0]),
        "targets": len(spaces[1]),
        "queries": len(mapped[:queries]),
        "dimension": mapped.shape[1],
        "pairs": len(seeds[0]),
    }


def read_with_gensim(path: str) -> Answer:
    reader = importlib.import_module("gensim.models").KeyedVectors
    start = time.perf_counter()
    space = reader.load_word2vec_format(path)
    seconds = time.perf_counter() - start
    return {"seconds": seconds, "words": len(space), "sum": space.vectors[:, 0].sum(dtype=float)}


def faiss_scores(queries: Matrix, targets: Matrix, k: int) -> Any:
    faiss = importlib.import_module("faiss")
    return faiss.knn(queries, targets, k, faiss.METRIC_INNER_PRODUCT)


def search_with(peer: str, path: str, count: int) -> Answer:
    queries, targets = np.load(path)[:count], np.load("mapped-target.npy")
    library = importlib.import_module({"scikit-learn": "sklearn.neighbors"}.get(peer, peer))
    if peer == "gensim":
        space = library.models.KeyedVectors(targets.shape[1])
        space.add_vectors(read_lines("mapped-target.vocab"), targets)
    start = time.perf_counter()
    if peer == "faiss":
        scores = faiss_scores(queries, targets, 10)[0]
    elif peer == "gensim":
        scores = np.array([[hit[1] for hit in space.similar_by_vector(q, 10)] for q in queries])
    else:
        # Its Euclidean search is the fast one, and on unit vectors it ranks as the cosine does.
        search = library.NearestNeighbors(n_neighbors=10, algorithm="brute").fit(targets)
        scores = 1 - search.kneighbors(queries)[0] ** 2 / 2
    return {"seconds": time.perf_counter() - start, "scores": scores[:100_000].tolist()}


def best_scores_with_faiss(words: list[str]) -> Answer:
    """Each word's best cosine, and its best CSLS among its 100 nearest targets."""
    sources, targets = (np.load(f"mapped-{side}.npy") for side in SIDES)
    rows = {word: row for row, word in enumerate(read_lines("source.vocab"))}
    cosines, nearest = faiss_scores(sources[[rows[word] for word in words]], targets, 100)
    hubness = faiss_scores(targets[nearest.ravel()], sources, 10)[0].mean(1).reshape(nearest.shape)
    csls = (2 * cosines - hubness).max(1) - cosines[:, :10].mean(1)
    return {"cosine": cosines[:, 0].tolist(), "csls": csls.tolist()}


def fit_with_scikit_learn(method: str) -> Answer:
    linear, pls, decomposition, pipeline, metrics = (
        importlib.import_module(f"sklearn.{name}")
        for name in ("linear_model", "cross_decomposition", "decomposition", "pipeline", "metrics")
    )
    x, y = np.load("seeds.npz").values()
    model = {
        "plsr": pls.PLSRegression(200),
        "linear": linear.LinearRegression(),
        "ridge": linear.Ridge(1.0),
        "lasso": linear.Lasso(0.1 / (2 * len(x)), precompute=True),
        "pcr": pipeline.make_pipeline(decomposition.PCA(200), linear.LinearRegression()),
    }[method]
    start = time.perf_counter()
    model.fit(x, y)
    seconds = time.perf_counter() - start
    r2 = metrics.r2_score(y, model.predict(x), multioutput="variance_weighted")
    return {"seconds": seconds, "r2": r2}


def synthesize(words: int) -> Answer:
    """Random vectors, a noisy copy with its dimensions reversed, and pairs between the two."""
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((words, 300), np.float32)
    save_space("synthetic-source", rows)
    for block in np.array_split(rows, 100):
        block[:] = block[:, ::-1] + rng.random(block.shape, np.float32) - 0.5
    save_space("synthetic-target", rows)
    lines = [f"w{row}\tw{row}\n" for row in rng.choice(words, 7000, replace=False)]
    Path("synthetic-train.tsv").write_text("".join(lines[:5000]))
    Path("synthetic-test.tsv").write_text("".join(lines[5000:]))
    return {}


# The parent, which holds no vectors: a child's peak memory starts from its parent's.


@dataclass
class Timing:
    name: str
    seconds: float
    megabytes: float
    answer: Answer

    def scaled(self, factor: float, note: str) -> "Timing":
        name = self.name if factor == 1 else f"{self.name}, {note}"
        return Timing(name, self.seconds * factor, self.megabytes, self.answer)


@dataclass
class Row:
    work: str
    ours: Timing
    peer: Timing
    agree: bool

    def __str__(self) -> str:
        ours, peer = self.ours, self.peer
        return (
            f"| {self.work} | {ours.seconds:.2f} s, {ours.megabytes:,.0f} MiB | {peer.name} "
            f"| {peer.seconds:.2f} s, {peer.megabytes:,.0f} MiB "
            f"| {peer.seconds / ours.seconds:.1f} × | {'yes' if self.agree else 'NO'} |"
        )


def close(first: Any, second: Any, tolerance: float) -> bool:
    count = min(len(first), len(second))
    return count > 0 and np.allclose(first[:count], second[:count], rtol=0, atol=tolerance)


def build() -> dict[str, str]:
    command = [
        "cargo",
        "build",
        "--release",
        "--bin=lexmap",
        "--bench=probe",
        "--message-format=json",
    ]
    output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    messages = map(json.loads, output.splitlines())
    return {m["target"]["name"]: m["executable"] for m in messages if m.get("executable")}


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch, self.programs = options, scratch, build()
        self.files = [str(options.vectors.resolve() / f"{name}.vec") for name in options.languages]
        self.notes: list[str] = []

    def measure(self, name: str, command: list[str], kernel: str = "") -> Timing:
        """The time is the one that the child reports, or else that of its whole process."""
        environment = {key: value for key, value in os.environ.items() if key not in UNSET}
        environment |= {"LEXMAP_KERNEL": kernel} if kernel else {}
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            child = subprocess.Popen(command, cwd=self.scratch, env=environment, stdout=output)
            _, status, usage = os.wait4(child.pid, 0)
            seconds, child.returncode = time.perf_counter() - start, status
            if status:
                sys.exit(f"failed: {' '.join(command)}")
            output.seek(0)
            answer = json.loads(output.read() or "{}")
        megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Timing(name, answer.get("seconds", seconds), megabytes, answer)

    def python(self, name: str, worker: Callable[..., Answer], *arguments: Any) -> Timing:
        script = str(Path(__file__).resolve())
        call = ["--worker", worker.__name__, json.dumps(arguments)]
        return self.measure(name, [sys.executable, script, *call])

    def probe(self, name: str, *arguments: str, kernel: str = "") -> Timing:
        return self.measure(name, [self.programs["probe"], *arguments], kernel)

    def lexmap(self, config: Answer, kernel: str = "") -> Timing:
        (self.scratch / "config.yaml").write_text(json.dumps(config))
        command = [self.programs["lexmap"], "run", "config.yaml", "--out=run", "--json", "--quiet"]
        return self.measure("lexmap", command, kernel)

    @cached_property
    def sizes(self) -> Answer:
        for side, path in zip(SIDES, self.files):
            command = [self.programs["lexmap"], "convert", "--quiet", path, f"{side}.npy"]
            subprocess.run(command, cwd=self.scratch, check=True, stdout=subprocess.DEVNULL)
        paths = (str(path.resolve()) for path in (self.options.train, self.options.test))
        return self.python("NumPy", prepare, *paths, self.options.queries).answer

    @cached_property
    def peaks(self) -> Answer:
        """Operations a second, for each 8-bit kernel that this CPU can run."""
        return self.probe("peak", "peak").answer

    @cached_property
    def faiss(self) -> Timing:
        return self.python("faiss", search_with, "faiss", "queries.npy", self.sizes["queries"])

    def read(self) -> Iterator[Row]:
        path = self.files[0]
        self.probe("warming the page cache", "read-lexmap", path)
        ours = self.probe("lexmap", "read-lexmap", path)
        finalfusion = self.probe("finalfusion", "read-finalfusion", path)
        for peer in (finalfusion, self.python("gensim", read_with_gensim, path)):
            found = ([timing.answer["words"], timing.answer["sum"]] for timing in (ours, peer))
            agree = close(next(found), next(found), 0.01)
            yield Row(f"read {os.path.getsize(path) / 1e6:.0f} MB of text", ours, peer, agree)

    def search(self) -> Iterator[Row]:
        queries, targets = self.sizes["queries"], self.sizes["targets"]
        operations, few = 2 * queries * targets * self.sizes["dimension"], min(queries, FEW_QUERIES)
        peers = [self.faiss]
        for name in ("scikit-learn", "gensim"):
            timing = self.python(name, search_with, name, "queries.npy", few)
            peers.append(timing.scaled(queries / few, f"extrapolated from {few:,} queries"))
        for kernel in [*self.peaks, "f32"]:
            ours = self.probe("lexmap", "search", "queries.npy", "mapped-target.npy", kernel=kernel)
            for peer in peers:
                agree = close(ours.answer["scores"], peer.answer["scores"], 1e-5)
                yield Row(f"top 10, {queries:,} × {targets:,}, `{kernel}`", ours, peer, agree)
            peers = peers[:1]
            if peak := self.peaks.get(kernel):
                even = self.probe("lexmap", "search", "even-queries.npy", "even.npy", kernel=kernel)
                self.notes.append(
                    f"`{kernel}`: the CPU's peak is {peak / 1e9:,.0f} GOP/s. On random vectors, "
                    f"where every product is needed, the search reaches "
                    f"{operations / even.seconds / peak:.0%} of it. On the real ones it skips "
                    f"products, and does the work of {operations / ours.seconds / 1e9:,.0f} GOP/s."
                )

    def whole(self) -> Iterator[Row]:
        sources, targets = self.sizes["sources"], self.sizes["targets"]
        if self.options.full:
            everything = self.python("faiss", search_with, "faiss", "mapped-source.npy", sources)
        else:
            count = self.sizes["queries"]
            everything = self.faiss.scaled(sources / count, f"extrapolated from {count:,} queries")
        everything.name = everything.name.replace("faiss", f"faiss, {sources:,} × {targets:,}", 1)
        words = sorted({line.split()[0] for line in read_lines(self.scratch / "test.tsv")})
        words = words[:: max(1, len(words) // 30)]
        expected = self.python("faiss", best_scores_with_faiss, words).answer
        kernels = [*self.peaks] or ["f32"]
        for retrieval, kernel in [("csls", kernel) for kernel in kernels] + [
            ("cosine", kernels[0])
        ]:
            config = dict(zip(SIDES, self.files)) | {
                "dictionary": {"train": "train.tsv", "test": "test.tsv"},
                "mapping": {"method": "whitened", "shrinkage": 0},
                "retrieval": {"method": retrieval},
            }
            ours = self.lexmap(config, kernel)
            rows = csv.DictReader(
                read_lines(self.scratch / "run/translations.tsv"),
                delimiter="\t",
                quoting=csv.QUOTE_NONE,
            )
            best = {row["source"]: float(row["score"]) for row in rows if row["rank"] == "1"}
            agree = close([best[word] for word in words], expected[retrieval], 1e-4)
            precision = 100 * ours.answer["test"]["precision_at"]["1"]
            work = f"whole run, `whitened` + {retrieval}, `{kernel}`, P@1 {precision:.2f}"
            yield Row(work, ours, everything, agree)

    def fit(self) -> Iterator[Row]:
        pairs = self.sizes["pairs"]
        for method, settings in METHODS.items():
            config = {side: f"{side}.npy" for side in SIDES} | {
                "dictionary": {"train": "train.tsv"},
                "mapping": {"method": method} | settings,
            }
            ours = self.lexmap(config)
            ours.seconds = json.loads((self.scratch / "run/timings.json").read_text())["fit"]
            peer = self.python("scikit-learn", fit_with_scikit_learn, method)
            agree = close([ours.answer["train"]["r2"]], [peer.answer["r2"]], 1e-3)
            yield Row(f"fit `{method}`, {pairs:,} pairs", ours, peer, agree)
        self.notes.append("In a fit's row, lexmap's memory is that of a run with both spaces read.")

    def scaling(self) -> Iterator[Row]:
        config = {side: f"synthetic-{side}.npy" for side in SIDES} | {
            "dictionary": {"train": "synthetic-train.tsv", "test": "synthetic-test.tsv"},
            "mapping": {"method": "whitened"},
        }
        words, runs = self.options.scaling_words, []
        for count in (words // 10, words):
            self.python("NumPy", synthesize, count)
            os.sync()
            repeats = sorted((self.lexmap(config) for _ in range(3)), key=lambda run: run.seconds)
            runs.append(repeats[1])
        small, large = runs
        agree = all(run.answer["test"]["precision_at"]["1"] == 1 for run in runs)
        large.name = f"lexmap, {words:,} words"
        yield Row(f"whole run, {words // 10:,} synthetic words, cosine", small, large, agree)
        self.notes.append(
            f"Ten times the words take {large.seconds / small.seconds:.1f} × the time and "
            f"{large.megabytes / small.megabytes:.1f} × the memory, from `.npy` files. Each is the "
            "median of three runs."
        )


SECTIONS = ("read", "search", "whole", "fit", "scaling")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("vectors", type=Path, help="a folder of word2vec text files, named like en.vec")
    add("train", type=Path, help="a dictionary with two words a line")
    add("test", type=Path, help="another, of other source words")
    add("--languages", nargs=2, default=["en", "de"], metavar=("SOURCE", "TARGET"))
    add("--only", nargs="+", choices=SECTIONS, default=SECTIONS, help="run only these sections")
    add("--full", action="store_true", help="run faiss on every word instead of extrapolating")
    add("--queries", type=int, default=20_000, help="in the `search` section")
    add("--scaling-words", type=int, default=2_000_000, help="a side, in the larger `scaling` run")
    return parser.parse_args()


def main() -> int:
    if sys.argv[1:2] == ["--worker"]:
        print(json.dumps(globals()[sys.argv[2]](*json.loads(sys.argv[3]))))
        return 0
    options, agree = parse_options(), True
    with tempfile.TemporaryDirectory(prefix="lexmap-benchmark-") as scratch:
        bench = Bench(options, Path(scratch))
        print("| work | lexmap | beside | its figures | its time ÷ lexmap's | same answers |")
        print("| --- | --- | --- | --- | --- | --- |", flush=True)
        for section in options.only:
            for row in getattr(bench, section)():
                print(row, flush=True)
                agree &= row.agree
    print("".join(f"\n- {note}" for note in bench.notes))
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
