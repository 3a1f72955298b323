"""Answers review sheets in headless Chromium. LEXMAP names the binary for the last test."""

import json
import os
import random
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, BrowserContext, Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/debug/lexmap")).resolve()
PARTS = ROOT / "crates/dictionary/src/review"
AWKWARD = ["</script>", "<!--", "<img src=x onerror=alert(1)>", "\"'&amp;", "/*SCRIPT*/"]
YES, NO, BLANK = ("yes", ""), ("no", ""), ("", "")


def entry(source: str, target: str, **fields: list[str]) -> dict[str, Any]:
    plain = {"others": [], "neighbors": [], "extra": ["measure", "1"]}
    return {"source": source, "target": target, **plain, **fields}


ENTRIES = [
    entry("march", "marssi", others=["maaliskuu", "marssia"], neighbors=["april", "june"]),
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
        "columns": ["source", "target", "verdict", "correction", "aim", "draw"],
        "entries": entries,
        **fields,
    }
    html = (PARTS / "sheet.html").read_text(encoding="utf-8")
    html = html.replace("/*STYLE*/", (PARTS / "sheet.css").read_text(encoding="utf-8"), 1)
    html = html.replace("/*SCRIPT*/", (PARTS / "sheet.js").read_text(encoding="utf-8"), 1)
    html = html.replace("/*DATA*/", json.dumps(data).replace("<", "\\u003c"), 1)
    (folder / "sheet.html").write_text(html, encoding="utf-8")
    return (folder / "sheet.html").as_uri()


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def context(browser: Browser, request: pytest.FixtureRequest) -> Iterator[BrowserContext]:
    """Fails its test on any request for more than the sheet, console message or error."""
    context = browser.new_context(**getattr(request, "param", {}))
    requests: list[str] = []
    faults: list[object] = []
    context.on("request", lambda request: requests.append(request.url))
    context.on("console", lambda message: faults.append(message.text))
    context.on("weberror", lambda error: faults.append(error.error))
    yield context
    context.close()
    assert faults == []
    assert all(url.startswith("file:") and url.endswith("/sheet.html") for url in requests)


@pytest.fixture
def page(context: BrowserContext, tmp_path: Path) -> Page:
    return visit(context, build(tmp_path))


def visit(context: BrowserContext, address: str) -> Page:
    page = context.new_page()
    page.goto(address)
    return page


def press(page: Page, keys: str) -> None:
    for key in keys.split():
        page.keyboard.press(key)


def write(page: Page, key: str, text: str) -> None:
    press(page, key)
    page.keyboard.type(text)
    press(page, "Enter")


def download(page: Page) -> bytes:
    with page.expect_download() as saving:
        press(page, "d")
    assert saving.value.suggested_filename.endswith(".reviewed.tsv")
    return saving.value.path().read_bytes()


def answers(page: Page) -> list[tuple[str, ...]]:
    return [tuple(line.split("\t")[2:4]) for line in download(page).decode().splitlines()[1:]]


def test_a_review_by_keyboard_downloads_these_bytes(page: Page) -> None:
    expect(page.locator("#hint")).to_have_text("Related words: april, june")
    press(page, "y 2")
    expect(page.locator("#count")).to_have_text("2 of 4 done")
    expect(page.get_by_role("status")).to_have_text("house → kissa: no, it is talo")
    expect(page.locator("#spoken")).to_have_text("ice_cream → jäätelö")
    write(page, "a", "jätski")
    write(page, "c", ' yö;  "sydänyö", ilta ')
    expect(page.locator("#summary")).to_be_focused()
    expected = (
        "source\ttarget\tverdict\tcorrection\taim\tdraw\n"
        "march\tmarssi\tyes\t\tmeasure\t1\n"
        "house\tkissa\tno\ttalo\tmeasure\t1\n"
        "ice_cream\tjäätelö\tyes\tjätski\tmeasure\t1\n"
        'night\tpäivä\tno\työ;  "sydänyö", ilta\tmeasure\t1\n'
    )
    assert download(page) == expected.encode()
    expect(page.get_by_role("status")).to_contain_text("round-1.reviewed.tsv")
    press(page, "t")
    expect(page.locator("#text")).to_be_focused()
    assert page.input_value("#text") == expected


def test_tabs_and_line_ends_become_spaces(context: BrowserContext, tmp_path: Path) -> None:
    page = visit(context, build(tmp_path, [entry("a\tb", "c\r\nd", extra=["e\nf", "g\rh"])]))
    assert download(page).endswith(b"draw\na b\tc d\t\t\te f\tg h\n")


def test_typing_the_proposed_translation_accepts_it(page: Page) -> None:
    write(page, "c", " marssi ")
    write(page, "c", "talo, kissa")
    write(page, "a", "ja\u0308a\u0308telo\u0308")
    write(page, "c", "  ")
    press(page, "Escape")
    assert answers(page) == [YES, ("yes", "talo, kissa"), YES, BLANK]


def test_undo_goes_back_several_steps(page: Page) -> None:
    press(page, "y 1 s n u Backspace u")
    expect(page.locator("#source")).to_have_text("house")
    page.reload()
    expect(page.locator("#source")).to_have_text("house")
    assert answers(page) == [YES, BLANK, BLANK, BLANK]


def test_skipped_entries_come_round_again(page: Page) -> None:
    press(page, "s y s n")
    expect(page.locator("#tally")).to_have_text("1 yes, 1 no, 2 skipped")
    press(page, "r s")
    expect(page.locator("#source")).to_have_text("ice_cream")
    press(page, "y")
    expect(page.locator("#summary")).to_be_visible()
    assert answers(page) == [BLANK, YES, YES, NO]


def test_an_answer_can_be_changed_from_the_list(page: Page) -> None:
    press(page, "y 1 l")
    page.press("#row-1", "Enter")
    expect(page.locator("#earlier")).to_have_text("Your answer: no, it is koti")
    press(page, "y")
    expect(page.locator("#row-1")).to_be_focused()
    press(page, "Shift+Tab Enter s")
    assert answers(page) == [BLANK, YES, BLANK, BLANK]
    press(page, "u Escape Escape")
    expect(page.locator("#source")).to_have_text("ice_cream")
    assert answers(page) == [YES, YES, BLANK, BLANK]


def test_only_a_plain_key_press_is_a_shortcut(page: Page) -> None:
    def send(**event: Any) -> None:
        page.dispatch_event("body", "keydown", event)

    for flag in ["repeat", "isComposing", "ctrlKey", "metaKey", "altKey"]:
        send(key="y", code="KeyY", **{flag: True})
    press(page, "3 r c y n 1 Backspace")
    send(key="Escape", isComposing=True)
    expect(page.locator("#field")).to_have_value("yn")
    press(page, "Escape")
    expect(page.locator("#count")).to_have_text("0 of 4 done")

    # These are the Russian, French and German layouts.
    send(key="т", code="KeyN")
    send(key="é", code="Digit2")
    send(key="y", code="KeyZ")
    assert answers(page) == [NO, ("no", "talo"), YES, BLANK]


def test_a_held_enter_answers_once(page: Page) -> None:
    page.focus("#yes")
    for _ in range(3):
        page.keyboard.down("Enter")
    expect(page.locator("#count")).to_have_text("1 of 4 done")


def test_answers_outlive_the_tab(context: BrowserContext, page: Page, tmp_path: Path) -> None:
    press(page, "y s")
    write(page, "c", "jätski")
    page.close()
    page = visit(context, build(tmp_path))
    expect(page.locator("#source")).to_have_text("night")
    assert answers(page) == [YES, BLANK, ("no", "jätski"), BLANK]
    page.goto(build(tmp_path, id="ffff"))
    expect(page.locator("#count")).to_have_text("0 of 4 done")


def test_two_tabs_keep_each_others_answers(context: BrowserContext, page: Page) -> None:
    other = visit(context, page.url)
    press(page, "y n")
    expect(other.locator("#count")).to_have_text("2 of 4 done")
    press(other, "s y l")
    other.click("#row-1")
    press(other, "2")
    expect(page.locator("#earlier")).to_have_text("Your answer: yes")
    page.wait_for_function("() => Object.values(localStorage).join().includes('talo')")
    press(page, "u")
    assert answers(page) == answers(other) == [YES, ("no", "talo"), YES, BLANK]


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
    ids=["denied", "full"],
)
def test_without_storage_it_warns(context: BrowserContext, tmp_path: Path, fault: str) -> None:
    context.add_init_script(fault)
    page = visit(context, build(tmp_path))
    may_leave = "dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    expect(page.get_by_role("alert")).to_contain_text("not saving your answers")
    assert page.evaluate(may_leave)
    press(page, "y n")
    assert not page.evaluate(may_leave)
    assert answers(page) == [YES, NO, BLANK, BLANK]
    assert page.evaluate(may_leave)


@pytest.mark.parametrize("context", [{"java_script_enabled": False}], indirect=True)
def test_a_preview_says_to_open_a_browser(page: Page) -> None:
    assert page.inner_text("body").startswith("Please open this file in a web browser.")
    assert not page.is_visible("main")


PHONE = {"viewport": {"width": 360, "height": 700}, "is_mobile": True, "has_touch": True}


@pytest.mark.parametrize("context", [PHONE], indirect=True)
def test_a_phone_keeps_the_buttons_in_place(context: BrowserContext, tmp_path: Path) -> None:
    long = "lentokonesuihkuturbiinimoottoriapumekaanikko" * 2
    wordy = entry(long, long, others=[long] * 4, neighbors=[long] * 5)
    page = visit(context, build(tmp_path, [ENTRIES[0], wordy, ENTRIES[2]]))

    def check_layout() -> None:
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        sides = "all => all.flatMap(one => [one.offsetWidth, one.offsetHeight])"
        assert min(page.locator("button:visible, input:visible").evaluate_all(sides)) >= 44

    place = page.locator("#yes").bounding_box()
    for _ in range(2):
        check_layout()
        page.tap("#yes")
        assert page.locator("#yes").bounding_box() == place
    page.tap("#correct")
    check_layout()
    expect(page.locator("#field")).to_have_css("font-size", "16px")
    page.fill("#field", long)
    page.tap("#submit")
    expect(page.locator("#summary")).to_be_visible()
    check_layout()


def test_right_to_left_words_run_right_to_left(context: BrowserContext, tmp_path: Path) -> None:
    words = [entry("שלום", "سلام", others=["مرحبا"], neighbors=["תודה"])]
    page = visit(context, build(tmp_path, words, languages=["he", "new"]))
    expect(page.locator("#pair small")).to_have_text(["Hebrew", "new"])
    for selector in ["#source", "#target", "#neighbors bdi", "#others bdi"]:
        expect(page.locator(selector)).to_have_css("direction", "rtl")
    press(page, "c")
    page.keyboard.type("أهلا")
    expect(page.locator("#field")).to_have_css("direction", "rtl")
    press(page, "Enter")
    assert answers(page) == [("no", "أهلا")]


def test_words_stay_text(context: BrowserContext, tmp_path: Path) -> None:
    words = [entry(word, word, others=AWKWARD[:4], neighbors=AWKWARD) for word in AWKWARD]
    page = visit(context, build(tmp_path, words, name=AWKWARD[0], languages=AWKWARD[1:3]))
    for word in AWKWARD:
        expect(page.locator(".word")).to_have_text([word, word])
        expect(page.locator("#neighbors bdi")).to_have_text(AWKWARD)
        press(page, "1")
    expect(page.locator("#rows button > :first-child")).to_have_text(AWKWARD)
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)
    assert answers(page) == [YES] + [("no", "</script>")] * 4


def test_the_policy_forbids_the_network(page: Page) -> None:
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content") or ""
    assert policy.startswith("default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-")


def lexmap(folder: Path, *arguments: str) -> str:
    done = subprocess.run(
        [LEXMAP, *arguments],
        cwd=folder,
        env={**os.environ, "LEXMAP_CACHE": str(folder / "cache")},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_end_to_end_answers_reach_translate(context: BrowserContext, tmp_path: Path) -> None:
    def save(name: str, lines: list[str]) -> None:
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")

    def translate(word: str) -> list[tuple[str, str]]:
        output = lexmap(tmp_path, "translate", "run", word, "--reviews", "answers.tsv")
        header, *rows = (line.split("\t") for line in output.splitlines())
        return [(row[header.index("target")], row[header.index("origin")]) for row in rows]

    listed = ["</script>", "שלום", "كتاب", "plain"]
    sources = [f"s{number}" for number in range(300)] + listed
    targets = [f"t{number}" for number in range(300)] + ["<!--", "سلام", "ספר", "tavallinen"]
    rng = random.Random(0)
    vectors = [[rng.gauss(0, 1) for _ in range(8)] for _ in sources]
    for name, words, noise in [("source.vec", sources, 0), ("target.vec", targets, 0.05)]:
        rows = [
            " ".join([word, *(f"{value + rng.gauss(0, noise):.4f}" for value in vector)])
            for word, vector in zip(words, vectors)
        ]
        save(name, [f"{len(rows)} 8", *rows])
    save("seeds.tsv", [f"s{number}\tt{number}" for number in range(100)])
    save("words.txt", listed)
    config = {
        "source": "source.vec",
        "target": "target.vec",
        "dictionary": {"train": "seeds.tsv"},
        "mapping": {"method": "procrustes"},
    }
    save("config.yaml", [json.dumps(config)])
    lexmap(tmp_path, "run", "config.yaml", "--out", "run")
    lexmap(tmp_path, "review", "run", "--list", "words.txt", "-o", "sheet.html")

    page = visit(context, (tmp_path / "sheet.html").as_uri())
    proposed = {}
    for _ in listed:
        source = page.inner_text("#source")
        proposed[source] = page.inner_text("#target")
        if source == "שלום":
            write(page, "c", "ספר")
        else:
            press(page, {"</script>": "y", "كتاب": "n", "plain": "s"}[source])
    assert sorted(proposed) == sorted(listed)
    (tmp_path / "answers.tsv").write_bytes(download(page))

    assert translate("</script>")[0] == (proposed["</script>"], "review")
    assert translate("שלום")[0] == ("ספר", "review")
    for word in ["שלום", "كتاب"]:
        assert proposed[word] not in dict(translate(word))
    assert "review" not in dict(translate("plain")).values()
