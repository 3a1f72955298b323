"""Opens real reports in headless Chromium."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest
from playwright.sync_api import Browser, Locator, Page, sync_playwright
from runs import AWKWARD, awkward, demo, lexmap

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """Fails its test on any request for more than the report, console message, error or dialog."""
    page = browser.new_page()
    requests: list[str] = []
    faults: list[object] = []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: faults.append(dialog.message))
    page.on("dialog", lambda dialog: dialog.dismiss())
    yield page
    page.close()
    assert faults == []
    assert all(url.startswith("file:") and url.endswith("/report.html") for url in requests)


@pytest.fixture(scope="module")
def run(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return lexmap("run", tmp_path_factory.mktemp("run"), demo(confidence=True))


def visit(page: Page, folder: Path) -> None:
    page.goto((folder / "report.html").as_uri())


def scores(run: Path) -> Any:
    return json.loads((run / "results.json").read_text(encoding="utf-8"))["test"]


def column(page: Page, table: str, place: int) -> list[str]:
    return page.locator(f"#{table} tbody tr:visible td:nth-child({place})").all_text_contents()


def save(page: Page, figure: Locator) -> ElementTree.Element:
    with page.expect_download() as saving:
        figure.get_by_text("Save SVG").click()
    assert saving.value.suggested_filename == f"{figure.get_attribute('id')}.svg"
    text = saving.value.path().read_text(encoding="utf-8")
    assert "var(" not in text
    return ElementTree.fromstring(text)


def texts(svg: ElementTree.Element) -> list[str]:
    return [(element.text or "").strip() for element in svg.iter(f"{SVG}text")]


def test_the_slider_agrees_with_the_results(page: Page, run: Path) -> None:
    visit(page, run)
    stops = json.loads(page.locator("#by-cosine").get_attribute("data-stops") or "")
    thresholds = [float(stop["threshold"]) for stop in stops]
    places = set()
    for row in scores(run)["thresholds"][:3]:
        page.locator("#cosine").fill(str(thresholds.index(row["threshold"])))
        figures = f"({row['coverage']:.1%}), P@1 {row['precision_at']['1']:.1%}"
        assert page.inner_text("#by-cosine output") == f"keeps {row['kept']} {figures}"
        places.add(page.locator(".marker").first.get_attribute("transform"))
    assert len(places) > 1
    page.locator("#confidence").press("End")
    assert page.inner_text("#by-confidence output") == "keeps 0 (0.0%), P@1 –"


def test_errors_can_be_searched_sorted_and_paged(page: Page, run: Path) -> None:
    visit(page, run)
    test = scores(run)
    errors = test["words"] - round(test["covered"] * test["precision_at"]["1"])
    assert page.inner_text("#shown") == f"Showing 15 of {errors}"
    page.click("#more")
    assert len(column(page, "errors", 1)) == min(60, errors)

    hidden = column(page, "errors", 1)[-1]
    page.fill("#search", hidden.upper())
    assert hidden in column(page, "errors", 1)
    page.fill("#search", "no such word")
    assert column(page, "errors", 1) == []

    page.fill("#search", "")
    page.locator("#errors").get_by_role("button", name="Cosine").click()
    cosines = [float(cell) for cell in column(page, "errors", 5)]
    assert len(cosines) == 15 and cosines == sorted(cosines, reverse=True)


def test_every_plot_saves_in_the_colours_on_show(page: Page, run: Path) -> None:
    visit(page, run)
    figures = page.locator("figure").all()
    assert len(figures) == 5
    assert all(texts(save(page, figure)) for figure in figures)

    def background() -> str:
        return save(page, figures[0]).findall(f"{SVG}rect")[0].attrib["fill"]

    assert background() == "rgb(255, 255, 255)"
    page.emulate_media(color_scheme="dark")
    assert background() == "rgb(24, 28, 37)"
    page.click("#theme")
    assert background() == "rgb(255, 255, 255)"


def test_the_search_finds_any_error_and_only_words(page: Page, tmp_path: Path) -> None:
    unknown = [(f"x{number}", "w1") for number in range(6000)]
    visit(page, lexmap("run", tmp_path, awkward(tmp_path, [("=1+1", "w2"), *unknown])))
    page.fill("#search", "x5999")
    assert column(page, "errors", 1) == ["x5999"]
    page.fill("#search", "x59")
    assert column(page, "errors", 1)[:2] == ["x59", "x590"]
    page.fill("#search", "our")
    assert page.inner_text("#shown") == "No error has this word"
    page.fill("#search", "=1+1")
    rows = (tmp_path / "out/translations.tsv").read_text().splitlines()
    ranked = [row.split("\t")[2] for row in rows if "=1+1" in row.split("\t")[0]]
    rivals = ranked.index("w2") if "w2" in ranked else len(ranked)
    assert page.locator("#errors td:nth-child(2) bdi").count() == rivals > 1


def test_words_stay_text_in_tables(page: Page, tmp_path: Path) -> None:
    wrong = list(zip(AWKWARD, AWKWARD[1:] + AWKWARD[:1], strict=True))
    visit(page, lexmap("run", tmp_path, awkward(tmp_path, wrong)))
    assert page.inner_text("h1") == f"{AWKWARD[0]} → {AWKWARD[1]}"
    for place in (1, 2, 3):
        words = page.locator(f"#errors td:nth-child({place}) > bdi").all_text_contents()
        assert sorted(words) == sorted(AWKWARD)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 1)
    hebrew = page.locator("#errors bdi", has_text="שלום").first
    assert hebrew.evaluate("word => getComputedStyle(word).direction") == "rtl"
    page.fill("#search", "</script>")
    assert column(page, "errors", 1)[0] == "</script>"


@pytest.mark.parametrize("word", AWKWARD)
def test_words_stay_text_in_plots(page: Page, tmp_path: Path, word: str) -> None:
    test = [(each, each) for each in [word, *AWKWARD]]
    visit(page, lexmap("run", tmp_path, awkward(tmp_path, test)))
    labels = texts(save(page, page.locator("#spaces-after")))
    assert labels[:2] == [word.replace("\x01", "\ufffd")] * 2
    assert labels[-2:] == AWKWARD[:2]
    assert page.locator("img").count() == 0


def test_a_run_without_a_test_dictionary_says_so(page: Page, tmp_path: Path) -> None:
    config = awkward(tmp_path, [])
    del config["dictionary"]["test"]
    visit(page, lexmap("run", tmp_path, config))
    assert "no test dictionary" in page.inner_text("#unscored")


def test_a_sweep_sorts_and_links_to_its_runs(page: Page, tmp_path: Path) -> None:
    config = demo(mapping={"method": "pcr"}, sweep={"mapping.components": [20, 5, 100]})
    visit(page, lexmap("sweep", tmp_path, config))
    table = page.locator("#sweep")
    table.get_by_role("button", name="mapping.components").click()
    assert column(page, "sweep", 1) == ["5", "20", "100"]
    table.get_by_role("button", name="P@1", exact=True).click()
    assert column(page, "sweep", 1) == ["100", "20", "5"]
    assert "mapping.components" in texts(save(page, page.locator("figure").first))

    top = table.locator("tbody tr").first
    best = top.locator(".best").first.inner_text()
    top.get_by_role("link").click()
    assert page.locator(".tile strong").first.inner_text() == best
