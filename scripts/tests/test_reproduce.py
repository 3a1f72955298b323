"""The script that rewrites the tables of docs/results.md."""

import runpy
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[1] / "reproduce.py"
replace_section = runpy.run_path(str(SCRIPT))["replace_section"]


def test_an_empty_section_is_filled_and_the_next_is_kept(tmp_path):
    page = tmp_path / "results.md"
    page.write_text("<!-- a -->\n<!-- end -->\ntext\n<!-- b -->\nold\n<!-- end -->\n")
    replace_section(page, "a", "new")
    assert (
        page.read_text() == "<!-- a -->\nnew\n<!-- end -->\ntext\n<!-- b -->\nold\n<!-- end -->\n"
    )
