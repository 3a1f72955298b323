"""Builds review pages without the binary, and answers them."""

import json
from pathlib import Path
from typing import Any

from browsers import Page

PARTS = Path(__file__).resolve().parents[2] / "crates/dictionary/src/review"
SCRIPTS = ["sheet-store.js", "sheet-draw.js", "sheet-input.js", "sheet.js"]
PHONE = {"width": 360, "height": 640, "touch": True}
# Each key or tap comes `pace` milliseconds after the last, however busy the machine is.
CLOCK = """
    let now = 0;
    window.pace = 2000;
    for (const type of ["keydown", "pointerdown"]) {
        addEventListener(type, () => { now += window.pace }, true);
    }
    Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
"""


def entry(source: str, target: str, **fields: Any) -> dict[str, Any]:
    plain = {"others": [], "neighbors": [], "aim": "measure", "examples": []}
    return {"source": source, "target": target, **plain, **fields}


def example(source: str, target: str) -> dict[str, list[str]]:
    """The marked word of each sentence stands between asterisks."""
    return {"source": source.split("*"), "target": target.split("*")}


EXAMPLES = [
    example(
        "The long *march* to the coast took the soldiers eleven days.",
        "Pitkä *marssi* rannikolle vei sotilailta yksitoista päivää.",
    ),
    example(
        "The band played a *march* as the guests were leaving the hall.",
        "Orkesterin *marssi* soi, kun vieraat olivat lähdössä salista.",
    ),
]
ENTRIES = [
    entry(
        "march",
        "marssi",
        others=["maaliskuu", "marssia"],
        neighbors=["april", "june"],
        examples=EXAMPLES,
    ),
    entry("house", "kissa", others=["koti", "talo"]),
    entry("ice_cream", "jäätelö"),
    entry("night", "päivä"),
]


def build(folder: Path, entries: list[dict[str, Any]] = ENTRIES, **fields: Any) -> str:
    """Fills in the markers as lexmap does, and returns the sheet's address."""
    data = {
        "id": "0a1b",
        "name": "round-1",
        "languages": ["en", "fi"],
        "columns": ["source", "target", "verdict", "correction", "aim", "comment"],
        "entries": entries,
        **fields,
    }
    html = (PARTS / "sheet.html").read_text(encoding="utf-8")
    for marker, names in [("/*STYLE*/", ["sheet.css"]), ("/*SCRIPT*/", SCRIPTS)]:
        text = "".join((PARTS / name).read_text(encoding="utf-8") for name in names)
        html = html.replace(marker, text, 1)
    html = html.replace("/*DATA*/", json.dumps(data).replace("<", "\\u003c"), 1)
    (folder / "sheet.html").write_text(html, encoding="utf-8")
    return (folder / "sheet.html").as_uri()


def pace(page: Page, milliseconds: int = 2000) -> None:
    page.evaluate("time => { window.pace = time }", milliseconds)


def press(page: Page, keys: str) -> None:
    page.press(*keys.split())


def click(page: Page, ids: str) -> None:
    for name in ids.split():
        page.click(f"#{name}")


def write(page: Page, key: str, text: str) -> None:
    page.press(*key.split(), *text, "Enter")


def value(page: Page, selector: str) -> str:
    return page.evaluate("s => document.querySelector(s).value", selector)


def focused(page: Page) -> str:
    return page.evaluate("() => document.activeElement.id")


def download(page: Page) -> tuple[str, bytes]:
    return page.download(lambda: page.click("#download"))


def rows(page: Page) -> list[list[str]]:
    """The rows that Copy offers. It is quicker than a download, and has the same cells."""
    script = "() => { document.getElementById('copy').click() }"
    page.evaluate(script)
    return [line.split(";") for line in value(page, "#text").splitlines()[1:]]


def answers(page: Page) -> list[tuple[str, ...]]:
    return [tuple(row[2:4]) for row in rows(page)]
