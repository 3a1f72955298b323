"""Runs whose reports the browser tests open. LEXMAP names the binary to test."""

import json
import os
import random
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/debug/lexmap")).resolve()
AWKWARD = ["</script>", "<img src=x onerror=alert(1)>", "=1+1", "שלום", "\"'&amp;{{1}}", "a\x01b"]


def lexmap(command: str, folder: Path, config: dict[str, Any]) -> Path:
    (folder / "config.yaml").write_text(json.dumps(config), encoding="utf-8")
    call = [str(LEXMAP), command, "config.yaml", "--out", "out"]
    done = subprocess.run(call, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return folder / "out"


def demo(**settings: Any) -> dict[str, Any]:
    return {
        "source": str(ROOT / "data/en.vec.gz"),
        "target": str(ROOT / "data/de.vec.gz"),
        "dictionary": {"path": str(ROOT / "data/en-de.tsv"), "split": {"test": 0.2}},
        "mapping": {"method": "procrustes"},
        **settings,
    }


def awkward(folder: Path, test: list[tuple[str, str]]) -> dict[str, Any]:
    """Two copies of one space, so that each word's first candidate is the word itself."""
    rng = random.Random(0)
    plain = [f"w{number}" for number in range(40)]
    rows = [" ".join([w, *(f"{rng.gauss(0, 1):.4f}" for _ in range(8))]) for w in AWKWARD + plain]
    (folder / "space.vec").write_text("\n".join([f"{len(rows)} 8", *rows, ""]), encoding="utf-8")
    for name, pairs in [("train", [(word, word) for word in plain]), ("test", test)]:
        lines = [json.dumps({"source": source, "target": target}) for source, target in pairs]
        (folder / f"{name}.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return {
        "source": {"path": "space.vec", "name": AWKWARD[0]},
        "target": {"path": "space.vec", "name": AWKWARD[1]},
        "dictionary": {"train": "train.jsonl", "test": "test.jsonl"},
        "mapping": {"method": "procrustes"},
    }
