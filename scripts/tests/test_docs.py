"""Runs the manual's code, page by page, and checks its links. LEXMAP names the binary."""

import gzip
import os
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import yaml
from mirror import Mirror

ROOT = Path(__file__).resolve().parents[2]
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/debug/lexmap")).resolve()
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.M)


def commands(page):
    script = "".join(blocks(page, "sh"))
    return script.replace("cargo run --", "lexmap").replace("cargo test\n", "")


PLAIN_PAGES = [page for page in PAGES if commands(page) and "tutorial-" not in page.name]


@pytest.fixture(scope="module")
def mirror():
    """Serves the demo data under the names of the public files."""
    texts = {c: gzip.decompress((ROOT / f"data/{c}.vec.gz").read_bytes()) for c in ("en", "de")}
    pairs = [line.split("\t") for line in (ROOT / "data/en-de.tsv").read_text("utf-8").splitlines()]
    tested = set(sorted({word for word, _ in pairs})[::5])
    parts = {"0-5000": False, "5000-6500": True}
    parts = {span: [p for p in pairs if (p[0] in tested) == held] for span, held in parts.items()}
    with Mirror() as server:
        for span, part in parts.items():
            server.files[f"/muse/en-de.{span}.txt"] = "".join(
                f"{a} {b}\n" for a, b in part
            ).encode()
        for code, text in texts.items():
            server.files[f"/ft/vectors-wiki/wiki.{code}.vec"] = text
        server.files["/ft/vectors-aligned/wiki.de.align.vec"] = texts["de"]
        server.files["/ft/vectors-aligned/wiki.en.align.vec"] = aligned(texts, parts["0-5000"])
        yield server


def aligned(texts, pairs):
    """English in German's space, by NumPy's least squares, as a system from outside."""
    rows = {code: [row.split() for row in text.splitlines()[1:]] for code, text in texts.items()}
    en, de = ({row[0].decode(): np.array(row[1:], float) for row in rows[code]} for code in rows)
    x, y = zip(*((en[a], de[b]) for a, b in pairs if a in en and b in de))
    mapped = np.array(list(en.values())) @ np.linalg.lstsq(x, y)[0]
    lines = (" ".join([word, *map(str, row)]) for word, row in zip(en, mapped.round(4).tolist()))
    return "\n".join([f"{len(en)} {mapped.shape[1]}", *lines, ""]).encode()


@pytest.fixture
def run(tmp_path, mirror):
    """Runs a program in a folder with the repository's configs and data, and gives its output."""
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    (tmp_path / "data").symlink_to(ROOT / "data")
    path = f"{LEXMAP.parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "LEXMAP_CACHE": str(tmp_path / "cache")}
    environment["LEXMAP_VECTORS_URL"] = f"{mirror.url}/ft"
    environment["LEXMAP_DICTIONARIES_URL"] = f"{mirror.url}/muse"
    environment["no_proxy"] = "127.0.0.1"

    def run(*call):
        done = subprocess.run(
            call, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("page", PLAIN_PAGES, ids=lambda page: page.name)
def test_the_commands_run(page, run):
    assert run("bash", "-euxo", "pipefail", "-c", commands(page))


def test_the_paper_tutorial_ends_in_a_table_with_outside_systems(run, tmp_path):
    run("bash", "-euxo", "pipefail", "-c", commands(ROOT / "docs/tutorial-paper.md"))
    table = (tmp_path / "downloads/table.tex").read_text(encoding="utf-8")
    rows = [line.split(" & ") for line in table.splitlines() if " & " in line]
    systems = ["Procrustes", "Whitened", "fastText aligned", "Copying"]
    assert ([row[0] for row in rows[1:]], rows[0][1:3]) == (systems, ["en-de", "de-en"])
    assert "\\ddagger" in rows[-1][1]


def test_the_corpus_tutorial_finds_the_words_of_a_cipher(run, tmp_path):
    rng, words = random.Random(0), range(300)
    verses = [rng.choices(words, [1 / (10 + word) for word in words], k=8) for _ in range(3000)]
    for code in ("en", "sw"):
        text = "".join(" ".join(f"{code}{word}" for word in verse) + "\n" for verse in verses)
        for name in (f"{code}.txt", f"verses.{code}"):
            (tmp_path / name).write_text(text, encoding="utf-8")
    page = ROOT / "docs/tutorial-corpus.md"
    run(sys.executable, "-c", "".join(blocks(page, "python")))
    assert "en7\tsw7\t1.0" in (tmp_path / "aligned.tsv").read_text(encoding="utf-8")
    run("bash", "-euxo", "pipefail", "-c", commands(page))
    assert (tmp_path / "runs/en-sw/report.html").exists()


@pytest.mark.parametrize(
    "study", sorted((ROOT / "configs/studies").iterdir()), ids=lambda p: p.name
)
def test_a_study_is_valid_and_its_first_cell_runs(study, run, tmp_path):
    first = yaml.safe_load(study.read_text(encoding="utf-8"))["sweep"]["pair"][0]
    files = {first["source"]: "en.vec.gz", first["target"]: "de.vec.gz"}
    files |= dict.fromkeys(first["dictionary"].values(), "en-de.tsv")
    for path, demo in files.items():
        link = (tmp_path / "configs/studies" / path).resolve()
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(ROOT / "data" / demo)
    run("lexmap", "sweep", f"configs/studies/{study.name}", "--shard=1/1000")
    assert len(list(tmp_path.glob("runs/*/cells/*/results.json"))) == 1


def test_the_python_page_runs(run):
    assert "P@1" in run(sys.executable, "-c", "".join(blocks(ROOT / "docs/python.md", "python")))


def test_the_library_example_translates(run):
    assert "water: wasser" in run(LEXMAP.parent / "examples/translate", "water")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
