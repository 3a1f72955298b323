"""Runs the manual's code, page by page, and checks its links. LEXMAP names the binary."""

import gzip
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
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


PLAIN_PAGES = [page for page in PAGES if commands(page) and "tutorial" not in page.name]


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


def test_the_corpus_tutorial_ends_in_a_book_with_senses_and_a_page_with_sentences(run, tmp_path):
    printed = run("bash", "-euxo", "pipefail", "-c", commands(ROOT / "docs/tutorial-corpus.md"))
    assert "[[bench]]" in printed and "[[otra vez]]" in printed
    book = (tmp_path / "runs/story.html").read_text(encoding="utf-8")
    assert re.search(">banco</b>.*>bank<.*>bench<", book)
    assert '"examples":[{' in (tmp_path / "runs/story-sample.html").read_text(encoding="utf-8")


def edit(path, changes, added):
    """Sets cells of the headwords' rows, deletes those with `None`, and adds a row."""
    book = openpyxl.load_workbook(path)
    sheet = book.active
    columns = [cell.value for cell in sheet[1]]
    for row in reversed(list(sheet.iter_rows(min_row=2))):
        cells = changes.get(row[0].value, {})
        if cells is None:
            sheet.delete_rows(row[0].row)
        for name, text in (cells or {}).items():
            row[columns.index(name)].value = text
    sheet.append([added.get(name) for name in columns])
    book.save(path)


def test_the_dictionary_tutorial_goes_through_two_rounds_of_editing_to_a_book(run, tmp_path):
    steps, folder = blocks(ROOT / "docs/tutorial.md", "sh"), tmp_path / "runs/tutorial"
    listed = (ROOT / "data/tutorial/headwords.txt").read_text(encoding="utf-8").splitlines()
    accepted, deleted, dropped, noted = listed[:4]
    run("bash", "-euxo", "pipefail", "-c", "".join(steps[:2]))
    changes = {"hedgehog": {"target": "der Igel"}, deleted: None, "dog": {"comment": "a pet"}}
    edit(folder / "book-1.xlsx", changes, {"source": "to yawn", "target": "gähnen"})
    run("bash", "-euxo", "pipefail", "-c", "cd runs/tutorial\n" + "".join(steps[2:4]))
    changes = {
        dropped: {"verdict": "drop"},
        noted: {"comment": "check"},
        accepted: {"target": "neu"},
    }
    edit(folder / "book-2.xlsx", changes, {"source": "owl", "target": "die Eule"})
    run("bash", "-euxo", "pipefail", "-c", "cd runs/tutorial\n" + steps[4])

    lift = ElementTree.parse(folder / "book.lift").iter("entry")
    entries = {
        entry.findtext("lexical-unit/form/text"): "|".join(entry.itertext()) for entry in lift
    }
    assert set(listed) - set(entries) == {deleted, dropped}
    texts = {
        "hedgehog": "der Igel",
        "dog": "der Hund|a pet",
        "to yawn": "gähnen",
        "owl": "die Eule",
    }
    texts |= {"bank": "das Ufer|of a river", noted: "check", accepted: "neu|"}
    assert [word for word, text in texts.items() if text not in entries[word]] == []
    assert "die Eule" in (folder / "book.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "study", sorted((ROOT / "configs/studies").iterdir()), ids=lambda p: p.name
)
def test_a_study_is_valid_and_its_first_cell_runs(study, run, tmp_path):
    first = yaml.safe_load(study.read_text(encoding="utf-8"))["sweep"]["pair"][0]
    pairs = (ROOT / "data/en-de.tsv").read_bytes().splitlines(keepends=True)
    files = {
        first["source"]: (ROOT / "data/en.vec.gz").read_bytes(),
        first["target"]: (ROOT / "data/de.vec.gz").read_bytes(),
        first["dictionary"]["train"]: b"".join(pairs[:1500]),
        first["dictionary"]["test"]: b"".join(pairs[1500:]),
    }
    for path, content in files.items():
        file = (tmp_path / "configs/studies" / path).resolve()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)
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
