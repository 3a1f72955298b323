"""Runs the manual's `sh` blocks, page by page, and checks its links. LEXMAP names the binary."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/debug/lexmap")).resolve()
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(page):
    """Blocks that build or install are left to CI's other steps."""
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.M)
    blocks = [block.replace("cargo run --release --", "lexmap") for block in blocks]
    blocks = [block.replace("cargo test\n", "") for block in blocks]
    return "".join(block for block in blocks if not re.search(r"^(cargo|pip) ", block, re.M))


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda p: p.name)
def test_the_commands_run(page, tmp_path):
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    (tmp_path / "data").symlink_to(ROOT / "data")
    path = f"{LEXMAP.parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "LEXMAP_CACHE": str(tmp_path / "cache")}
    call = ["bash", "-euxo", "pipefail", "-c", commands(page)]
    done = subprocess.run(
        call, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
