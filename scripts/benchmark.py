#!/usr/bin/env python3
"""Time lexmap beside faiss, scikit-learn, gensim and finalfusion, and print a Markdown table.

Every program gets the same data, all cores and a process of its own. The exit status is 1 if any
answers disagree. Needs cargo and `pip install faiss-cpu scikit-learn gensim`; `scaling` needs
5 GB of temporary disk and 7 GB of memory.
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
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import benchmark_workers as workers
import numpy as np
from benchmark_workers import SIDES, Answer, read_lines

ROOT = Path(__file__).resolve().parent.parent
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


def median(runs: list[Timing]) -> Timing:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def close(first: Any, second: Any, tolerance: float) -> bool:
    count = min(len(first), len(second))
    return count > 0 and np.allclose(first[:count], second[:count], rtol=0, atol=tolerance)


def build() -> dict[str, str]:
    """The path of each program."""
    command = [
        "cargo",
        "build",
        "--release",
        "--bin=lexmap",
        "--bench=probe",
        "--message-format=json",
    ]
    output = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
    built = [
        message for message in map(json.loads, output.splitlines()) if message.get("executable")
    ]
    return {m["target"]["name"]: m["executable"] for m in built}


class Bench:
    def __init__(self, options: argparse.Namespace, scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.programs = build()
        self.files = [str(options.vectors.resolve() / f"{name}.vec") for name in options.languages]
        self.notes: list[str] = []

    def measure(self, name: str, command: list[str], kernel: str = "") -> Timing:
        """The time is the one that the child reports, or else that of its whole process."""
        environment = {key: value for key, value in os.environ.items() if key not in UNSET}
        environment |= {"LEXMAP_KERNEL": kernel} if kernel else {}
        environment["LEXMAP_CACHE"] = str(self.scratch / "cache" / name)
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
        call = [workers.__file__, worker.__name__, json.dumps(arguments)]
        return self.measure(name, [sys.executable, *call])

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
        return self.python("NumPy", workers.prepare, *paths, self.options.queries).answer

    @cached_property
    def kernels(self) -> list[str]:
        """The 8-bit kernels that this CPU can run."""
        return list(self.probe("peak", "peak").answer)

    def share_of_peak(self, kernel: str, operations: int) -> tuple[float, float]:
        """The peak is taken on both sides of the search, since a shared machine's speed drifts."""
        before = self.probe("peak", "peak").answer[kernel]
        even = self.probe("lexmap", "search", "even-queries.npy", "even.npy", kernel=kernel)
        peak = max(before, self.probe("peak", "peak").answer[kernel])
        return operations / even.seconds / peak, peak

    @cached_property
    def faiss(self) -> Timing:
        return self.python(
            "faiss", workers.search_with, "faiss", "queries.npy", self.sizes["queries"]
        )

    def read(self) -> Iterator[Row]:
        path = self.files[0]
        self.probe("warming the page cache", "read-lexmap", path)
        ours = self.probe("lexmap", "read-lexmap", path)
        finalfusion = self.probe("finalfusion", "read-finalfusion", path)
        for peer in (finalfusion, self.python("gensim", workers.read_with_gensim, path)):
            found = ([timing.answer["words"], timing.answer["sum"]] for timing in (ours, peer))
            agree = close(next(found), next(found), 0.01)
            yield Row(f"read {os.path.getsize(path) / 1e6:.0f} MB of text", ours, peer, agree)

    def search(self) -> Iterator[Row]:
        queries, targets = self.sizes["queries"], self.sizes["targets"]
        operations, few = 2 * queries * targets * self.sizes["dimension"], min(queries, FEW_QUERIES)
        peers = [self.faiss]
        for name in ("scikit-learn", "gensim"):
            timing = self.python(name, workers.search_with, name, "queries.npy", few)
            peers.append(timing.scaled(queries / few, f"extrapolated from {few:,} queries"))
        for kernel in [*self.kernels, "f32"]:
            ours = self.probe("lexmap", "search", "queries.npy", "mapped-target.npy", kernel=kernel)
            for peer in peers:
                agree = close(ours.answer["scores"], peer.answer["scores"], 1e-5)
                yield Row(f"top 10, {queries:,} × {targets:,}, `{kernel}`", ours, peer, agree)
            peers = peers[:1]
            if kernel != "f32":
                share, peak = sorted(self.share_of_peak(kernel, operations) for _ in range(3))[1]
                self.notes.append(
                    f"`{kernel}`: the CPU's peak is {peak / 1e9:,.0f} GOP/s. On random vectors, "
                    f"where every product is needed, the search reaches "
                    f"{share:.0%} of it. On the real ones it skips "
                    f"products, and does the work of {operations / ours.seconds / 1e9:,.0f} GOP/s."
                )

    def whole(self) -> Iterator[Row]:
        sources, targets = self.sizes["sources"], self.sizes["targets"]
        if self.options.full:
            everything = self.python(
                "faiss", workers.search_with, "faiss", "mapped-source.npy", sources
            )
        else:
            count = self.sizes["queries"]
            everything = self.faiss.scaled(sources / count, f"extrapolated from {count:,} queries")
        everything.name = everything.name.replace("faiss", f"faiss, {sources:,} × {targets:,}", 1)
        words = sorted({line.split()[0] for line in read_lines(self.scratch / "test.tsv")})
        words = words[:: max(1, len(words) // 30)]
        expected = self.python("faiss", workers.best_scores_with_faiss, words).answer
        kernel = [*self.kernels, "f32"][0]
        for retrieval in ("csls", "cosine"):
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
            peer = self.python("scikit-learn", workers.fit_with_scikit_learn, method)
            agree = close([ours.answer["train"]["r2"]], [peer.answer["r2"]], 1e-3)
            yield Row(f"fit `{method}`, {pairs:,} pairs", ours, peer, agree)
        self.notes.append("In a fit's row, lexmap's memory is that of a run with both spaces read.")

    def induce(self) -> Iterator[Row]:
        """Later calls find the first one's rankings in the cache."""

        def call(*arguments: str) -> Timing:
            command = [self.programs["lexmap"], *arguments, "--json", "--quiet"]
            return self.measure("lexmap", command)

        config = dict(zip(SIDES, self.files))
        rest = {"dictionary": {"train": "train.tsv"}, "mapping": "auto"}
        (self.scratch / "auto.yaml").write_text(json.dumps(config | rest))
        call("run", "auto.yaml", "--out=auto")
        whole = ["induce", "auto", "--words", str(self.sizes["sources"]), "-o", "induced.tsv"]
        first = call(*whole)
        first.name = "its first call"
        verdicts = [row.split("\t") for row in read_lines(self.scratch / "test.tsv")[:200]]
        sheet = "".join(f"{source}\t{target}\tyes\n" for source, target in verdicts)
        (self.scratch / "sheet.tsv").write_text(f"source\ttarget\tverdict\n{sheet}", "utf-8")
        for flags in ("--precision 0.8 --letters-only", "--reviews sheet.tsv"):
            again = call(*whole, *flags.split())
            yield Row(f"`induce` again, `{flags}`", again, first, again.answer["kept"] > 0)

    def scaling(self) -> Iterator[Row]:
        config = {side: f"synthetic-{side}.npy" for side in SIDES} | {
            "dictionary": {"train": "synthetic-train.tsv", "test": "synthetic-test.tsv"},
            "mapping": {"method": "whitened"},
        }
        words, runs = self.options.scaling_words, []
        for count in (words // 10, words):
            self.python("NumPy", workers.synthesize, count)
            os.sync()
            runs.append(median([self.lexmap(config) for _ in range(3)]))
        small, large = runs
        agree = all(run.answer["test"]["precision_at"]["1"] == 1 for run in runs)
        large.name = f"lexmap, {words:,} words"
        yield Row(f"whole run, {words // 10:,} synthetic words, cosine", small, large, agree)
        self.notes.append(
            f"Ten times the words take {large.seconds / small.seconds:.1f} × the time and "
            f"{large.megabytes / small.megabytes:.1f} × the memory, from `.npy` files. Each is the "
            "median of three runs."
        )


SECTIONS = ("read", "search", "whole", "fit", "induce", "scaling")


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
