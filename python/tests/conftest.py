"""Two small languages: the second is the first turned, with a little noise."""

from pathlib import Path

import numpy as np
import pytest

WORDS, DIMENSION, SEEDS = 300, 8, 200


@pytest.fixture
def spaces():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(WORDS, DIMENSION))
    turn, _ = np.linalg.qr(rng.normal(size=(DIMENSION, DIMENSION)))
    y = x @ turn + rng.normal(scale=0.02, size=x.shape)
    sides = {"en": x, "de": y}
    return [([f"{n}{i}" for i in range(WORDS)], v.astype(np.float32)) for n, v in sides.items()]


@pytest.fixture
def config(spaces, tmp_path, monkeypatch):
    """Writes the languages into a scratch working folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEXMAP_CACHE", str(tmp_path / "cache"))
    for name, (words, vectors) in zip(["en.vec", "de.vec"], spaces, strict=True):
        rows = [" ".join([w, *map(str, v)]) for w, v in zip(words, vectors, strict=True)]
        Path(name).write_text("\n".join([f"{WORDS} {DIMENSION}", *rows, ""]))
    for name, rows in [("train.tsv", range(SEEDS)), ("test.tsv", range(SEEDS, WORDS))]:
        Path(name).write_text("".join(f"en{i}\tde{i}\n" for i in rows))
    return {
        "source": "en.vec",
        "target": "de.vec",
        "dictionary": {"train": "train.tsv", "test": "test.tsv"},
        "mapping": {"method": "procrustes"},
    }
