"""Remakes docs/report.png: the top of the report of configs/auto.yaml.

Needs playwright, chromium on PATH, and the binary that LEXMAP names (else target/debug/lexmap).
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
WIDTH = 1160
MARGIN = 20


def run_demo(folder: Path) -> Path:
    lexmap = os.environ.get("LEXMAP", ROOT / "target/debug/lexmap")
    command = [lexmap, "run", ROOT / "configs/auto.yaml", "--out", folder, "--quiet"]
    subprocess.run(command, check=True)
    return folder / "report.html"


def capture(report: Path, output: Path, dark: bool) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(
            viewport={"width": WIDTH, "height": 800}, color_scheme="dark" if dark else "light"
        )
        page.goto(report.as_uri())
        bottom = page.evaluate("document.getElementById('trust').getBoundingClientRect().bottom")
        page.set_viewport_size({"width": WIDTH, "height": round(bottom) + MARGIN})
        page.screenshot(path=output)
        browser.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", nargs="?", type=Path, default=ROOT / "docs/report.png")
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        capture(run_demo(Path(scratch) / "run"), arguments.output, arguments.dark)


if __name__ == "__main__":
    main()
