#!/usr/bin/env python3
"""Trains the built-in re-ranker on data/training-words.tsv, and writes its weights.

  python scripts/build_vectors.py full VECTORS en de ru fi hr
  python scripts/train_reranker.py VECTORS

Each scenario below learns a map from some of the words and lists the candidates of the others. The
re-ranker guides self-learning too, so there are three stages. Each trains on all the examples so
far, and its weights are built into the lexmap that runs the next stage's scenarios.
It needs NumPy and cargo, and about half an hour on two cores.
"""

import argparse
import json
import random
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from reranker_network import Lists, Network, Settings, train

ROOT = Path(__file__).resolve().parent.parent
WORDS = ROOT / "data" / "training-words.tsv"
WEIGHTS = ROOT / "crates/learn/src/rerank/built_in.json"
# What a translation other than a word's first is worth.
SYNONYM = 0.5
# The shortlist has this many candidates before any are added.
RETRIEVED = 24
# These spelling features are zero where frequency is off.
BY_FREQUENCY = ["loan_rank", "rank_over_kin"]
FIRST = Settings(hidden=32)
FINAL = Settings(epochs=5, decay=4e-4)


class Scenario(NamedTuple):
    source: str
    target: str
    # With none, the map starts from identical words.
    seeds: int
    # The seeds are drawn from this many of the table's most frequent words.
    among: int
    max_words: int = 200_000
    mapping: str = "contrastive"
    rounds: int = 3
    guided_rounds: int = 1
    source_words: int | None = None

    @property
    def name(self) -> str:
        return "-".join(str(part) for part in self if part is not None)

    def file(self, folder: Path) -> Path:
        return folder / f"{self.name}.safetensors"


UNGUIDED = [
    Scenario("en", "de", 400, 600, mapping="whitened", guided_rounds=0),
    Scenario("en", "fi", 500, 1200, mapping="whitened", guided_rounds=0),
    Scenario("en", "ru", 500, 900, guided_rounds=0),
    Scenario("en", "hr", 400, 1900, mapping="whitened", guided_rounds=0),
    Scenario("fi", "de", 400, 1500, 50_000, "whitened", guided_rounds=0),
    Scenario("ru", "en", 400, 1900, 30_000, "whitened", guided_rounds=0),
    Scenario("en", "fi", 700, 1900, 30_000, "whitened", rounds=0),
    Scenario("en", "de", 700, 1900, mapping="procrustes", rounds=0),
    Scenario("de", "en", 700, 1900, 20_000, "ridge", rounds=0),
]
GUIDED = [
    Scenario("en", "de", 600, 1900),
    Scenario("en", "de", 60, 400, 30_000, rounds=6),
    Scenario("en", "fi", 700, 1900),
    Scenario("en", "fi", 300, 400, 30_000),
    Scenario("en", "ru", 600, 1900),
    Scenario("en", "hr", 500, 800),
    Scenario("de", "fi", 500, 1000),
    Scenario("de", "ru", 400, 1900, 50_000),
    Scenario("fi", "en", 500, 1900),
    Scenario("hr", "de", 400, 1200),
    Scenario("ru", "hr", 400, 1900),
    Scenario("en", "fi", 0, 0, 100_000, rounds=4),
]
# Small target vocabularies show what it is like when the answer is not there.
CUT_OFF = [
    Scenario("en", "fi", 300, 500, 12_000, source_words=30_000),
    Scenario("en", "fi", 400, 700, 20_000, source_words=20_000),
    Scenario("en", "de", 300, 500, 10_000, source_words=30_000),
    Scenario("en", "ru", 400, 600, 15_000, source_words=20_000),
    Scenario("en", "hr", 300, 500, 12_000, source_words=40_000),
    Scenario("de", "fi", 400, 600, 20_000, source_words=40_000),
    Scenario("ru", "de", 300, 500, 15_000, source_words=50_000),
]


def dictionary(source: str, target: str) -> dict[str, list[str]]:
    """Returns each source word's translations, best first, in order of English frequency."""
    header, *rows = (line.split("\t") for line in WORDS.read_text(encoding="utf-8").splitlines())
    found: dict[str, list[str]] = {}
    for row in rows:
        word, listed = row[header.index(source)].split(",")[0], row[header.index(target)]
        if word and listed:
            known = found.setdefault(word, [])
            known.extend(answer for answer in listed.split(",") if answer not in known)
    return found


def run(scenario: Scenario, lexmap: Path, vectors: Path, folder: Path) -> Path:
    """Returns the file with the scenario's examples, and makes it if it is not there."""
    out = scenario.file(folder)
    if out.exists():
        return out
    words = dictionary(scenario.source, scenario.target)
    seeds = set(random.Random(scenario.name).sample(list(words)[: scenario.among], scenario.seeds))
    for part, chosen in (("train", True), ("test", False)):
        # Some scenarios give each seed one translation, as many word lists do.
        most = 1 if chosen and scenario.seeds % 200 else None
        pairs = [f"{w}\t{t}\n" for w in words if (w in seeds) == chosen for t in words[w][:most]]
        (folder / f"{part}.tsv").write_text("".join(pairs), encoding="utf-8")
    rounds = {"rounds": scenario.rounds, "guided_rounds": scenario.guided_rounds, "spelling": 0.3}
    start = {"train": "train.tsv"} if seeds else {"bootstrap": "identical"}
    source, target = (str(vectors / f"{name}.vec") for name in (scenario.source, scenario.target))
    config = {
        "source": {"path": source, "max_words": scenario.source_words},
        "target": {"path": target, "max_words": scenario.max_words},
        "dictionary": {"test": "test.tsv", **start},
        "mapping": scenario.mapping,
        "self_learning": rounds if scenario.rounds else None,
        "rerank": {},
    }
    (folder / "config.yaml").write_text(json.dumps(config), encoding="utf-8")
    print(scenario.name, flush=True)
    subprocess.run([lexmap, "--quiet", "examples", folder / "config.yaml", out], check=True)
    return out


class Examples(NamedTuple):
    names: list[str]
    lists: Lists
    words: list[dict[str, Any]]
    # The names of the features that each setting of the switches leaves.
    settings: list[list[str]]


def read(path: Path, part: str, answers: dict[str, list[str]]) -> Examples:
    """Reads one part of what `lexmap examples` wrote, and marks the right candidates."""
    content = path.read_bytes()
    start = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:start])
    values = json.loads(header["__metadata__"]["lexmap"])
    first, last = (start + offset for offset in header[part]["data_offsets"])
    features = np.frombuffer(content[first:last], "<f4").reshape(header[part]["shape"])
    words = [word for word in values[part] if word["candidates"]]
    worth = []
    for word in words:
        right = answers.get(word["word"], [""])
        worth += [1 if c == right[0] else SYNONYM * (c in right) for c in word["candidates"]]
    sizes = np.array([len(word["candidates"]) for word in words], dtype=np.int64)
    lists = Lists(features, np.array(worth, dtype=np.float32), sizes)
    return Examples(values["features"], lists, words, values["settings"])


def examples(scenario: Scenario, path: Path) -> list[Examples]:
    answers = dictionary(scenario.source, scenario.target)
    return [read(path, part, answers) for part in ("finished", "guiding")]


def stored(names: list[str], network: Network) -> dict[str, Any]:
    matrices = {
        name: [[float(f"{value:.4g}") for value in row] for row in matrix]
        for name, matrix in vars(network).items()
    }
    return {"features": names, **matrices}


def weights(found: list[Examples], settings: Settings) -> str:
    """Trains a network for each setting of `rerank.spelling` and `rerank.frequency`."""
    names, lists = found[0].names, Lists.joined([part.lists for part in found])
    networks = []
    for wanted in found[0].settings:
        features = lists.features[:, [names.index(name) for name in wanted]]
        if wanted != names:
            # The lists have additions that such a run lacks, so their places must tell nothing.
            place = wanted.index("place")
            features[:, place] = features[:, place].clip(max=np.log1p(RETRIEVED))
        if "rank" not in wanted:
            features[:, [wanted.index(name) for name in BY_FREQUENCY if name in wanted]] = 0
        network = train(Lists(np.ascontiguousarray(features), lists.worth, lists.sizes), settings)
        networks.append(json.dumps(stored(wanted, network), separators=(",", ":")))
    rarest = int(np.percentile([word["row"] for part in found for word in part.words], 99))
    return f'{{"rarest_row":{rarest},"networks":[\n' + ",\n".join(networks) + "\n]}\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("vectors", type=Path, help="a folder from build_vectors.py")
    parser.add_argument("--keep", type=Path, help="keep the examples here, and reuse those there")
    arguments = parser.parse_args()
    lexmap, vectors = ROOT / "target" / "release" / "lexmap", arguments.vectors.resolve()
    found: list[Examples] = []
    with tempfile.TemporaryDirectory() as temporary:
        folder = (arguments.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for scenarios, settings in ((UNGUIDED, FIRST), (GUIDED, FINAL), (CUT_OFF, FINAL)):
            if not all(scenario.file(folder).exists() for scenario in scenarios):
                subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
            for scenario in scenarios:
                found += examples(scenario, run(scenario, lexmap, vectors, folder))
            WEIGHTS.write_text(weights(found, settings), encoding="utf-8")


if __name__ == "__main__":
    main()
