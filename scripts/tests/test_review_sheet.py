"""Answers review sheets in Chromium and Firefox. LEXMAP names the binary for the last test."""

import json
import os
import random
import subprocess
from pathlib import Path

import pytest
from review_page import (
    CLOCK,
    ENTRIES,
    EXAMPLES,
    PHONE,
    answers,
    build,
    click,
    download,
    entry,
    example,
    focused,
    pace,
    press,
    rows,
    value,
    write,
)

ROOT = Path(__file__).resolve().parents[2]
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/debug/lexmap")).resolve()
AWKWARD = ["</script>", "<!--", "<img src=x onerror=alert(1)>", "\"'&amp", "/*SCRIPT*/"]
YES, NO, DROP, BLANK = ("yes", ""), ("no", ""), ("drop", ""), ("", "")
GAPS = [entry("owl", "", aim="gaps"), entry("owl", "", aim="further"), entry("Oslo", ""), *ENTRIES]


@pytest.fixture
def sheet(visit, tmp_path):
    def open_sheet(entries=ENTRIES, device=None, prelude="", **fields):
        return visit(build(tmp_path, entries, **fields), prelude=CLOCK + prelude, **device or {})

    return open_sheet


def test_a_review_by_keyboard_downloads_these_bytes(sheet):
    page = sheet([*ENTRIES, entry("a\tb", "c\r\nd", aim="proof")])
    assert page.text("#hint") == "Related words: april, june"
    press(page, "y 2 Enter")
    assert page.text("#count") == "2 of 5 done"
    assert page.text("#status") == "house → kissa: no, it is talo"
    assert page.text("#spoken") == "ice_cream → jäätelö"
    write(page, "a", "jätski")
    write(page, "c", ' yö;  "ilta" ')
    write(page, "m", "a slip")
    press(page, "x")
    assert (focused(page), page.text("#tally")) == ("summary", "2 yes, 2 no, 1 dropped, 0 skipped")
    expected = (
        "source\ttarget\tverdict\tcorrection\taim\tcomment\n"
        "march\tmarssi\tyes\t\tmeasure\t\n"
        "house\tkissa\tno\ttalo\tmeasure\t\n"
        "ice_cream\tjäätelö\tyes\tjätski\tmeasure\t\n"
        'night\tpäivä\tno\työ;  "ilta"\tmeasure\t\n'
        "a b\tc d\tdrop\t\tproof\ta slip\n"
    )
    assert page.download(lambda: press(page, "d")) == ("round-1.reviewed.tsv", expected.encode())
    press(page, "t")
    quoted = expected.replace('yö;  "ilta"', '"yö;  ""ilta"""')
    assert (focused(page), value(page, "#text")) == ("text", quoted.replace("\t", ";"))


def test_a_review_by_touch_picks_several_and_comments(sheet):
    page = sheet(device=PHONE)
    click(page, "pick-1 pick-2 pick-1 pick-0")
    assert page.texts("[aria-pressed=true] bdi") == ["marssia", "marssi"]
    click(page, "submit no pick-1 pick-2 submit remark")
    page.type("not sure")
    click(page, "skip drop")
    assert answers(page) == [("yes", "marssia"), ("no", "koti, talo"), BLANK, DROP]
    assert [row[5] for row in rows(page)] == ["", "", "not sure", ""]


def test_keys_pick_several_and_letters_then_join_them(sheet):
    page = sheet()
    press(page, "1 0 Enter 1 2 m a j a Enter")
    assert answers(page)[:2] == [("yes", "maaliskuu"), ("no", "koti, talo, maja")]


def test_an_entry_without_a_proposal_asks_for_one(sheet):
    page = sheet(GAPS)
    assert [page.visible(f"#{name}") for name in ["yes", "no", "add"]] == [False] * 3
    press(page, "Enter")
    write(page, "", "sy")
    assert page.text("#prompt") == "Same word. Another translation?"
    write(page, "Escape m", "no more")
    press(page, "Escape y s Escape x l")
    assert page.text("#tally") == "0 yes, 0 no, 1 translated, 1 dropped, 1 skipped"
    assert rows(page)[:3] == [
        ["owl", "", "", "sy", "gaps", ""],
        ["owl", "", "", "", "further", "no more"],
        ["Oslo", "", "drop", "", "measure", ""],
    ]


def test_typing_the_proposed_translation_accepts_it(sheet):
    page = sheet()
    write(page, "c", " marssi ")
    write(page, "n", "talo, kissa")
    write(page, "a", "jäätelö")
    write(page, "n", "  ")
    assert answers(page) == [YES, ("yes", "talo, kissa"), YES, NO]


def test_skipped_entries_come_round_again(sheet):
    page = sheet()
    press(page, "s y s x r s")
    assert page.text("#source") == "ice_cream"
    press(page, "y")
    assert answers(page) == [BLANK, YES, YES, DROP]


def test_a_double_tap_acts_once(sheet):
    page = sheet([entry(f"s{n}", f"t{n}", others=["a", "b"]) for n in range(20)], PHONE)

    def double_tap(selector):
        x, y = page.centre(selector)
        page.point(x, y)
        pace(page, 120)
        page.point(x + 3, y - 3)
        pace(page)

    for name in ["yes", "pick-1", "submit", "no", "submit", "skip", "drop", "yes", "undo", "list"]:
        double_tap(f"#{name}")
    double_tap("#row-6")
    assert (page.text("#source"), page.visible("#yes")) == ("s6", True)
    assert page.text("#count") == "5 of 20 done"
    assert answers(page)[:6] == [YES, ("no", "a"), NO, BLANK, DROP, BLANK]


def test_typed_words_give_no_verdict(sheet):
    page = sheet()
    press(page, "n s y k s y")
    assert (value(page, "#field"), page.text("#count")) == ("syksy", "0 of 4 done")
    press(page, "Escape")
    click(page, "no")
    press(page, "y s Escape y")
    pace(page, 120)
    page.type("ysux")
    pace(page, 600)
    page.type("essu")
    assert page.text("#count") == "1 of 4 done"


def test_space_or_a_doubled_enter_gives_no_verdict(sheet):
    page = sheet()
    for name in ["yes", "yes", "undo", "pick-1"]:
        page.click(f"#{name}")
        press(page, "Space" if name == "pick-1" else "Space Enter")
    assert page.text("#count") == "1 of 4 done"
    press(page, "Escape")
    page.evaluate("() => document.getElementById('yes').focus()")
    press(page, "Enter")
    pace(page, 120)
    press(page, "Enter Enter")
    assert answers(page) == [YES, YES, BLANK, BLANK]


def test_only_a_plain_key_press_is_a_shortcut(sheet):
    page = sheet()

    def send(**event):
        script = "e => document.body.dispatchEvent(new KeyboardEvent('keydown', e))"
        page.evaluate(script, {"bubbles": True, **event})

    for flag in ["repeat", "isComposing", "ctrlKey", "metaKey", "altKey"]:
        send(key="y", code="KeyY", **{flag: True})
    press(page, "3 r c y n 1 Backspace")
    send(key="Escape", isComposing=True)
    assert value(page, "#field") == "yn"
    press(page, "Escape")
    # These are the Russian, French and German layouts.
    for key, code in [("т", "KeyN"), ("é", "Digit2"), ("y", "KeyZ")]:
        send(key=key, code=code)
        press(page, "Enter")
    assert answers(page) == [NO, ("no", "talo"), YES, BLANK]


def test_a_reopened_entry_keeps_its_verdict_and_words(sheet):
    page = sheet()
    write(page, "a", "kulkue")
    press(page, "l ArrowDown Enter")
    assert page.text("#earlier") == "Your answer: yes, also kulkue"
    press(page, "s Enter n Escape Escape")
    assert (focused(page), answers(page)[0]) == ("row-0", ("yes", "kulkue"))
    press(page, "l Enter n Enter")
    assert page.text("#status").endswith("no, it is kulkue (was: yes, also kulkue)")
    press(page, "Enter x")
    assert rows(page)[0][2:] == ["drop", "", "measure", "[not saved: kulkue]"]
    click(page, "row-0 clear")
    assert answers(page)[0] == BLANK
    page.reload()
    press(page, "u u u")
    assert answers(page)[0] == ("yes", "kulkue")


def test_half_typed_words_survive_download_reload_and_undo(sheet):
    page = sheet()
    write(page, "y m", "hm")
    press(page, "n t a")
    assert b"house\tkissa\t\t\tmeasure\thm [not saved: ta]\n" in download(page)[1]
    assert page.text("#status").startswith("Your words for house still need Save.")
    page.reload()
    press(page, "l")
    click(page, "undo yes")
    assert (value(page, "#field"), value(page, "#comment")) == ("tal", "hm")
    press(page, "o Enter u")
    assert page.text("#earlier") == "Not saved: talo"
    press(page, "n Enter")
    assert rows(page)[1][2:] == ["no", "talo", "measure", "hm"]


def test_an_idle_tab_erases_nothing(sheet):
    deaf = "addEventListener('storage', e => window.asleep && e.stopImmediatePropagation())"
    page, idle = sheet(prelude=deaf), sheet(prelude=deaf)
    press(page, "1 Enter")
    idle.wait("() => document.getElementById('source').textContent === 'house'")
    idle.evaluate("() => { window.asleep = true }")
    press(page, "2 Enter")
    idle.wait(
        "() => Object.values(localStorage).some(v => /talo/.test(v)) && localStorage.length === 2"
    )
    press(idle, "y")
    assert idle.text("#earlier") == "Your answer: no, it is talo"
    press(idle, "y")
    page.wait("() => Object.values(localStorage).some(v => /yes/.test(v))")
    press(page, "u")
    assert answers(page) == answers(idle) == [("no", "maaliskuu"), ("yes", "talo"), BLANK, BLANK]


def test_a_second_speaker_starts_afresh(sheet):
    press(sheet(), "y y y y")
    page = sheet()
    page.wait("() => document.getElementById('heading').textContent.startsWith('Finished')")
    click(page, "afresh drop")
    page.reload()
    assert download(page)[0] == "round-1.speaker-2.reviewed.tsv"
    assert answers(page) == [DROP, BLANK, BLANK, BLANK]
    assert page.texts("option") == ["Speaker 1: 4 done", "Speaker 2: 1 done"]
    page.evaluate("() => document.getElementById('speaker').focus()")
    press(page, "ArrowUp")
    assert answers(page) == [YES] * 4
    assert sheet(id="ffff").text("#count") == "0 of 4 done"


def test_the_list_has_numbers_and_search_and_is_one_tab_stop(sheet):
    page = sheet([*ENTRIES, *(entry(f"s{n}", f"t{n}") for n in range(200))])
    write(page, "m", "odd")
    press(page, "y 2 Enter l")
    for query, numbers in [("JAATE", ["3"]), ("talo", ["2"]), ("odd", ["1"]), ("204", ["204"])]:
        page.type(query)
        assert page.texts("#rows button > :first-child") == numbers
        press(page, "Escape")
    press(page, "Tab End ArrowUp")
    assert focused(page) == "row-202"
    press(page, "Shift+Tab")
    write(page, "", "ice c")
    assert page.text("#source") == "ice_cream"


@pytest.mark.parametrize(
    "fault",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })",
        "Storage.prototype.setItem = () => { throw new Error('full') }",
    ],
    ids=["denied", "full"],
)
def test_without_storage_it_warns(sheet, fault):
    page = sheet(prelude=fault)
    may_leave = "() => dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert page.visible("#warning") and page.evaluate(may_leave)
    press(page, "y x y u")
    assert not page.evaluate(may_leave)
    assert download(page)[1].count(b"\tyes\t") == 1
    assert page.evaluate(may_leave)


LAYOUT = """() => {
    const all = selector => [...document.querySelectorAll(selector)].filter(n => n.offsetParent);
    const isInView = node => {
        const { x, bottom, width } = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(x + width / 2, bottom - 2));
    };
    const spills = node => node.clientWidth && node.scrollWidth > node.clientWidth + 1;
    const mayBreak = style => style.overflowWrap !== "normal" || style.wordBreak !== "normal";
    return [
        ...all("main, main :not(input, textarea, small, #spoken, #spoken *)")
            .filter(n => spills(n) || mayBreak(getComputedStyle(n))),
        ...all("button, input").filter(n => Math.min(n.offsetWidth, n.offsetHeight) < 44),
        ...all("form button, #undo").filter(n => !isInView(n)),
    ].map(node => node.outerHTML);
}"""


@pytest.mark.parametrize("device", [PHONE, {}], ids=["phone", "desktop"])
def test_buttons_stay_in_place_and_words_whole(sheet, device):
    long = "lentokonesuihkuturbiinimoottoriapumekaanikko" * 2
    lengthy = [example(f"a *{long}* b" + " more" * 60, f"*{long}*")] * 2
    wordy = entry(
        long, long, others=[long + end for end in "abcd"], neighbors=[long] * 5, examples=lengthy
    )
    shrunk = entry("difficulties", "Schwierigkeitsgraden")
    page = sheet([ENTRIES[0], shrunk, wordy, GAPS[0]], device)
    assert page.evaluate("() => stage.scrollHeight === stage.clientHeight")
    places, targets = set(), []
    for button in ["yes", "yes", "pick-1 submit", "skip"]:
        assert page.evaluate(LAYOUT) == []
        places.add((*page.centre("#skip"), *page.centre("#drop")))
        targets.append(page.text("#target"))
        click(page, button)
    assert page.evaluate(LAYOUT) == []
    assert len(places) == 1
    assert ["\u00ad" in target for target in targets] == [False, False, True, False]
    assert answers(page)[2] == ("no", long + "a")


def test_examples_are_marked_and_run_in_their_direction(sheet):
    examples = [example("אמר *שלום* לכולם", "قال *سلام* للجميع"), *EXAMPLES]
    words = [entry("שלום", "سلام", others=["مرحبا"], neighbors=["תודה"], examples=examples)]
    page = sheet(words, languages=["he", "new"])
    assert page.texts("#pair small") == ["Hebrew", "new"]
    assert page.texts("#examples mark") == ["שלום", "سلام", "march", "marssi"]
    assert page.text("#examples li:first-child [lang=he]") == "אמר שלום לכולם"
    page.type("cأهلا")
    direction = "s => getComputedStyle(document.querySelector(s)).direction"
    for selector in [".word", "#target", "#neighbors bdi", "#others bdi", "#examples p", "#field"]:
        assert page.evaluate(direction, selector) == "rtl"


def test_words_stay_text(sheet):
    examples = [{"source": AWKWARD[:3], "target": AWKWARD[2:]}]
    words = [entry(w, w, others=AWKWARD[:4], neighbors=AWKWARD, examples=examples) for w in AWKWARD]
    page = sheet(words, name=AWKWARD[0], languages=AWKWARD[1:3])
    for word in AWKWARD:
        assert page.texts(".word, #neighbors bdi") == [word, *AWKWARD, word]
        assert page.texts("#examples p") == ["".join(AWKWARD[:3]), "".join(AWKWARD[2:])]
        press(page, "1 Enter")
    assert page.texts("#rows button > :nth-child(2)") == AWKWARD
    assert (len(page.texts("img")), len(page.texts("script"))) == (0, 2)
    assert answers(page) == [YES] + [("no", "</script>")] * 4


def test_the_page_follows_the_device_and_prints(sheet):
    page = sheet(device={"dark": True})
    colour = page.evaluate("() => getComputedStyle(document.body).backgroundColor")
    assert colour == "rgb(15, 18, 24)"
    page.resize(390, 700)
    assert page.evaluate("() => document.documentElement.scrollWidth") == 390
    assert page.screenshot().startswith(b"\x89PNG") and page.pdf().startswith(b"%PDF")


def test_the_page_forbids_the_network_and_says_to_leave_a_preview(tmp_path):
    build(tmp_path)
    html = (tmp_path / "sheet.html").read_text(encoding="utf-8")
    assert "\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline';" in html
    before_main = html[html.index("<noscript>") : html.index("<main hidden>")]
    assert "Please open this file in a web browser." in before_main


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


def test_end_to_end_answers_reach_translate(visit, tmp_path: Path) -> None:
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

    page = visit((tmp_path / "sheet.html").as_uri(), prelude=CLOCK)
    proposed = {}
    for _ in listed:
        source = page.text("#source")
        proposed[source] = page.text("#target")
        if source == "שלום":
            write(page, "c", "ספר")
        else:
            press(page, {"</script>": "y", "كتاب": "n Enter", "plain": "s"}[source])
    assert sorted(proposed) == sorted(listed)
    (tmp_path / "answers.tsv").write_bytes(download(page)[1])

    assert translate("</script>")[0] == (proposed["</script>"], "review")
    assert translate("שלום")[0] == ("ספר", "review")
    for word in ["שלום", "كتاب"]:
        assert proposed[word] not in dict(translate(word))
    assert "review" not in dict(translate("plain")).values()
