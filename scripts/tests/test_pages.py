"""Reads each kind of page on a phone, a wide screen and paper, in both browsers."""

import gzip
import re
import shlex
import subprocess

import pytest
from runs import LEXMAP, ROOT, awkward, demo, lexmap

KINDS = ["words", "plain", "long", "text", "items", "sweep", "wide sweep", "item sweep", "book"]
# A4 less the margins that browsers leave by default.
PAPER = 718

# What sticks out of its card or of the window, and text that a box hides.
CLIPPED = """() => [...document.querySelectorAll("table, td, th, p, pre, li, dd, svg text")]
  .filter((element) => {
    const box = element.getBoundingClientRect();
    const room = (element.closest(".card") ?? document.documentElement).getBoundingClientRect();
    const overflows = element.matches("td, th") && element.scrollWidth > element.clientWidth + 1;
    return box.width && (overflows || box.left < room.left || box.right > room.right + 1);
  })
  .map((element) => element.outerHTML.slice(0, 200))"""

# The pairs of a plot's labels that cover each other. Words among a crowd of dots may.
COLLIDING = """() => [...document.querySelectorAll("figure:not([id^=spaces])")].flatMap((svg) => {
  const labels = [...svg.querySelectorAll("text")].map((t) => [t, t.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 5;
  return labels.flatMap(([a, box], place) => labels.slice(0, place)
    .filter(([, other]) => meet(box, other)).map(([b]) => [a.textContent, b.textContent]));
})"""


def items(folder, count):
    """The first 100 of each vector's numbers stand in for another model."""
    with gzip.open(ROOT / "data/en.vec.gz", "rt", encoding="utf-8") as file:
        rows = [line.split() for line in file][1 : count + 1]
    for name, width in [("old", 101), ("new", 301)]:
        (folder / f"{name}.vec").write_text("".join(" ".join(r[:width]) + "\n" for r in rows))
    return {"source": "old.vec", "target": "new.vec", "dictionary": {"shared": "ids"}}


@pytest.fixture(scope="session")
def pages(tmp_path_factory):
    at = {kind: tmp_path_factory.mktemp("page") for kind in KINDS}
    story = {"source": str(ROOT / "data/text/es.txt"), "target": str(ROOT / "data/text/en.txt")}
    steps = ["unit", "center"] * 4
    many = {
        "normalize": [[*steps, "unit"], [*steps, "center"]],
        "dictionary.size": [100, 9000],
        "mapping.method": ["procrustes", "linear"],
        "seed": [0, 5],
    }
    small = {"source": {"path": str(ROOT / "data/en.vec.gz"), "max_words": 800}}
    wrong = [("=1+1", "Donaudampfschiff" * 6), ("Rindfleisch" * 9, "w1"), ("</script>", "w2")]
    cutoffs = {"evaluation": {"k": [1, 2, 3, 4, 5, 10, 20, 30]}}
    lambdas = {"mapping.lambda": [1.0001e-5, 1.0002e-5, 1.0009e-5]}
    runs = {
        "words": ("run", demo(confidence=True)),
        "plain": ("run", demo(**small)),
        "long": ("run", awkward(at["long"], wrong) | cutoffs),
        "text": ("run", {"corpus": story}),
        "items": ("run", items(at["items"], 100) | {"mapping": "knn"}),
        "sweep": ("sweep", demo(**small, mapping="ridge", sweep=lambdas)),
        "wide sweep": ("sweep", demo(**small, **cutoffs, sweep=many)),
        "item sweep": (
            "sweep",
            items(at["item sweep"], 1000) | {"sweep": {"mapping": ["knn", "procrustes"]}},
        ),
    }
    found = {kind: lexmap(run[0], at[kind], run[1]) / "report.html" for kind, run in runs.items()}
    found["book"] = at["book"] / "book.html"
    book = [LEXMAP, "induce", found["text"].parent, "--entries", "-o", found["book"]]
    subprocess.run(book, check=True, capture_output=True)
    return found


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dark", [False, True], ids=["light", "dark"])
def test_nothing_is_clipped_or_covered(visit, pages, kind, dark):
    page = visit(pages[kind].as_uri(), dark=dark)
    for width in [390, PAPER, 920, 1920]:
        page.resize(width, 900)
        assert page.evaluate("() => document.documentElement.scrollWidth") <= width
        assert (page.evaluate(CLIPPED), page.evaluate(COLLIDING)) == ([], []), width
    colour = page.evaluate("() => getComputedStyle(document.body).color")
    assert (int(re.findall(r"\d+", colour)[0]) > 128) == dark


@pytest.mark.parametrize("kind", KINDS[:-1])
def test_paper_is_light_and_has_every_figure(visit, pages, kind, tmp_path):
    page = visit(pages[kind].as_uri())
    page.click("#theme")
    cells = " ".join(page.texts("td:not(.text), td.links"))
    (tmp_path / "page.pdf").write_bytes(page.pdf())
    printed = subprocess.check_output(["pdftotext", "-raw", tmp_path / "page.pdf", "-"], text=True)
    figures = r"\d[\d,]*\.\d+%?|seed \d|open|warning"
    on_paper = re.findall(figures, " ".join(printed.split()))
    on_screen = re.findall(figures, cells)
    assert [one for one in set(on_screen) if on_paper.count(one) < on_screen.count(one)] == []
    grey = subprocess.check_output(["pdftoppm", "-gray", "-l", "1", tmp_path / "page.pdf"])
    assert sum(pixel < 64 for pixel in grey) > 1000, "the text is dark"
    assert sum(pixel > 224 for pixel in grey) > 0.9 * len(grey), "the paper is white"


@pytest.mark.parametrize(
    ("kind", "answer", "command"),
    [
        ("words", "The cut for 90% precision is a confidence of 0.", "induce . --entries"),
        ("plain", "The run has no confidence", "--set confidence=true"),
        ("text", "nothing was measured", "review ."),
        ("items", "The map does harm", "run config.yaml"),
        ("sweep", "The best setting is mapping.lambda=", "compare cells/"),
        ("item sweep", "The best setting is mapping=procrustes, with overlap@10", "apply cells/"),
    ],
)
def test_a_page_opens_with_its_answer_and_a_command_that_works(visit, pages, kind, answer, command):
    page = visit(pages[kind].as_uri(), width=390, height=700)
    assert answer in page.text("#answer p") and command in page.text("#answer pre")
    assert page.evaluate("() => document.querySelector('#answer').offsetTop") < 250
    words = shlex.split(page.text("#answer pre").replace("INPUT OUTPUT", "../old.vec ../out.vec"))
    before = pages[kind].read_bytes()
    done = subprocess.run([LEXMAP, *words[1:]], cwd=pages[kind].parent, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert (pages[kind].read_bytes() != before) == (kind == "plain")
    pages[kind].write_bytes(before)


def test_a_sweep_names_its_seeds_and_its_settings_in_full(visit, pages):
    page = visit(pages["wide sweep"].as_uri())
    assert page.texts("#sweep tbody tr:first-child .links > a") == ["seed 0", "seed 5"]
    assert "…" not in page.text("#precision-at-1")
    page = visit(page.evaluate("() => document.querySelector('.links a + a').href"))
    assert "dictionary.size=100" in page.text("#cell") and "seed=5" in page.text("#cell")
    back = page.evaluate("() => document.querySelector('#cell a').href")
    assert back == pages["wide sweep"].as_uri()


def test_overlap_alone_decides_among_shared_items(visit, pages):
    page = visit(pages["item sweep"].as_uri())
    assert page.texts("#sweep th") == ["mapping", "overlap@10", "no map@10", "r²", "Reports"]
    assert page.texts("#sweep .best") == page.texts("#sweep tr:last-child td:nth-child(2)")
