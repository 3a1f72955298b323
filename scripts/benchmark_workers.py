"""The work that benchmark.py gives to child processes: preparing data, and running the peers.

Each worker runs in the scratch folder and returns what JSON can hold. The parent then never holds
vectors, which matters because a child's peak memory starts from its parent's.
"""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Answer = dict[str, Any]
SIDES = ("source", "target")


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


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
