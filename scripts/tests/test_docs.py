"""Runs the manual's code, page by page, and checks its links. LEXMAP names the binary."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/debug/lexmap")).resolve()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    text = page.read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.M)


def commands(page):
    script = "".join(blocks(page, "sh"))
    return script.replace("cargo run --release --", "lexmap").replace("cargo test\n", "")


@pytest.fixture
def run(tmp_path):
    """Runs a program in a folder with the repository's configs and data, and gives its output."""
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    (tmp_path / "data").symlink_to(ROOT / "data")
    path = f"{LEXMAP.parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "LEXMAP_CACHE": str(tmp_path / "cache")}

    def run(*call):
        done = subprocess.run(
            call, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.name)
def test_the_commands_run(page, run):
    assert run("bash", "-euxo", "pipefail", "-c", commands(page))


def test_the_python_page_runs(run):
    assert "P@1" in run(sys.executable, "-c", "".join(blocks(ROOT / "docs/python.md", "python")))


def test_the_library_example_translates(run):
    assert "water: wasser" in run(LEXMAP.parent / "examples/translate", "water")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
