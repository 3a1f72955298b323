"""Runs `lexmap download` against a local server."""

import gzip
import os
import random
import subprocess
from pathlib import Path

import pytest
from mirror import ENGLISH, SIZE, Mirror

ROOT = Path(__file__).resolve().parents[2]
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/debug/lexmap")).resolve()
HALF = f"bytes={SIZE // 2}-"
DATE = "Tue, 02 May 2017 12:00:00 GMT"


class Session(Mirror):
    def __init__(self, out):
        super().__init__()
        self.out = out

    def run(self, *options, pair=("en", "de")):
        base = self.url
        command = [LEXMAP, "download", *pair, "--out", self.out, "--retry-wait", "0"]
        if not any(option.startswith("--max-words") for option in options):
            command.append("--max-words=all")
        command += ["--vectors-url", f"{base}/ft", "--dictionaries-url", f"{base}/muse/", *options]
        environment = {**os.environ, "no_proxy": "127.0.0.1"}
        return subprocess.run(
            command, env=environment, capture_output=True, text=True, timeout=60, check=False
        )

    def fail_halfway(self):
        self.faults = ["drop"]
        result = self.run("--retries", "0")
        assert result.returncode == 1
        assert f"received {SIZE // 2} of {SIZE} bytes" in result.stderr
        assert not (self.out / "wiki.en.vec").exists()

    def assert_completes(self, *options):
        result = self.run(*options)
        assert result.returncode == 0, result.stderr
        assert (self.out / "wiki.en.vec").read_bytes() == self.files[ENGLISH]
        assert not list(self.out.glob("*.part*"))
        return result

    def ranges(self):
        return [span for path, span, _ in self.requests if path == ENGLISH]


@pytest.fixture
def mirror(tmp_path):
    with Session(tmp_path / "out") as server:
        yield server


def vectors(words):
    rng = random.Random(0)
    rows = [f"w{word} {rng.random():.6f} {rng.random():.6f} \n" for word in range(words)]
    return f"{words} 2\n{''.join(rows)}".encode()


def test_downloads_a_pair_and_writes_its_config(mirror):
    result = mirror.assert_completes()
    config = mirror.out / "en-de.wiki.yaml"
    assert result.stdout == f"lexmap run {config}\n"
    assert "CC BY-NC" in result.stderr
    assert (mirror.out / "en-de.5000-6500.txt").read_bytes() == b"cat katze\n"
    assert config.read_text().splitlines()[2:] == [
        "source: { path: wiki.en.vec, max_words: 200000, lowercase: true }",
        "target: { path: wiki.de.vec, max_words: 200000, lowercase: true }",
        "dictionary:",
        "  train: en-de.0-5000.txt",
        "  test: en-de.5000-6500.txt",
        "mapping: { method: auto }",
        "output: runs/en-de.wiki",
    ]


def test_crawl_vectors_stay_gzipped(mirror):
    assert mirror.run("--corpus", "crawl").returncode == 0
    assert (mirror.out / "cc.de.300.vec.gz").read_bytes() == b"crawl de"
    config = (mirror.out / "en-de.crawl.yaml").read_text()
    assert "path: cc.en.300.vec.gz" in config
    assert config.count("lowercase: true") == 2


def test_a_second_run_fetches_nothing_and_keeps_an_edited_config(mirror):
    mirror.assert_completes()
    config = mirror.out / "en-de.wiki.yaml"
    config.write_text("edited")
    mirror.requests.clear()
    mirror.assert_completes()
    assert mirror.requests == []
    assert config.read_text() == "edited"


def test_resumes_a_connection_dropped_halfway(mirror):
    mirror.faults = ["drop"]
    mirror.assert_completes()
    assert mirror.ranges() == [None, HALF]


def test_resumes_in_a_later_run(mirror):
    mirror.fail_halfway()
    mirror.assert_completes()
    assert mirror.ranges() == [None, HALF]


def test_attempts_that_gain_bytes_do_not_use_up_retries(mirror):
    mirror.faults = ["drop"] * 4
    mirror.assert_completes("--retries", "1")


@pytest.mark.parametrize("ignores_if_range", [False, True])
def test_starts_again_when_the_file_has_changed(mirror, ignores_if_range):
    mirror.fail_halfway()
    mirror.files[ENGLISH] = random.Random(1).randbytes(SIZE)
    mirror.ignores_if_range = ignores_if_range
    mirror.assert_completes()


def test_starts_again_when_the_server_ignores_range(mirror):
    mirror.ignores_range = True
    mirror.faults = ["drop"]
    mirror.assert_completes()
    assert mirror.ranges() == [None, HALF]


def test_starts_again_when_the_reply_begins_at_the_wrong_byte(mirror):
    mirror.faults = ["drop", "wrong offset"]
    mirror.assert_completes()
    assert mirror.ranges() == [None, HALF, None]


def test_resumes_by_date_when_the_etag_is_weak(mirror):
    mirror.validators = lambda _: {"ETag": 'W/"1"', "Last-Modified": DATE}
    mirror.faults = ["drop"]
    mirror.assert_completes()
    assert (ENGLISH, HALF, DATE) in mirror.requests


def test_does_not_resume_without_a_validator(mirror):
    mirror.validators = lambda _: {}
    mirror.faults = ["drop"]
    mirror.assert_completes()
    assert mirror.ranges() == [None, None]


@pytest.mark.parametrize(("extra", "requests"), [(b"", 2), (b"junk", 3)])
def test_a_part_file_of_full_length_is_kept_and_a_longer_one_is_not(mirror, extra, requests):
    mirror.fail_halfway()
    (mirror.out / "wiki.en.vec.part").write_bytes(mirror.files[ENGLISH] + extra)
    mirror.assert_completes()
    assert len(mirror.ranges()) == requests


def test_retries_a_busy_server(mirror):
    mirror.faults = [503, 429]
    mirror.assert_completes()


@pytest.mark.parametrize("fault", [503, "drop"])
def test_gives_up_when_attempts_gain_nothing(mirror, fault):
    mirror.ignores_range = True
    mirror.faults = [fault] * 10
    result = mirror.run("--retries", "2")
    assert result.returncode == 1
    assert len(mirror.ranges()) == 3
    assert not list(mirror.out.glob("*.yaml"))


def test_an_unknown_language_fails_before_any_vectors_are_fetched(mirror):
    result = mirror.run(pair=("en", "xx"))
    assert result.returncode == 1
    assert "wiki.xx.vec" in result.stderr
    assert "404" in result.stderr
    assert (mirror.ranges(), list(mirror.out.iterdir())) == ([], [])


def test_a_pair_without_a_dictionary_gets_a_bootstrap(mirror):
    result = mirror.run(pair=("de", "en"))
    assert (result.returncode, "MUSE has no dictionary" in result.stderr) == (0, True)
    assert "dictionary:\n  bootstrap: auto\n" in (mirror.out / "de-en.wiki.yaml").read_text()


def test_resumes_through_a_redirect(mirror):
    mirror.faults = ["drop"]
    mirror.assert_completes(f"--vectors-url={mirror.url}/moved/ft")
    assert mirror.ranges() == [None, HALF]


@pytest.mark.parametrize(
    ("corpus", "path"), [("wiki", ENGLISH), ("crawl", "/ft/vectors-crawl/cc.en.300.vec.gz")]
)
def test_keeps_the_first_words_and_fetches_more_when_asked(mirror, corpus, path):
    pack, unpack = (gzip.compress, gzip.decompress) if corpus == "crawl" else (bytes, bytes)
    mirror.files[path] = pack(vectors(20_000))
    for asked, kept, requests in [(50, 50, 1), (20, 50, 0), (9000, 9000, 1), (30_000, 20_000, 1)]:
        mirror.requests.clear()
        result = mirror.run("--corpus", corpus, "--max-words", str(asked))
        assert result.returncode == 0, result.stderr
        assert unpack((mirror.out / Path(path).name).read_bytes()) == vectors(kept)
        assert [request[0] for request in mirror.requests].count(path) == requests
        assert not list(mirror.out.glob("*.part*"))
    assert "max_words: 50," in (mirror.out / f"en-de.{corpus}.yaml").read_text()


def test_hangs_up_once_it_has_enough_words(mirror):
    mirror.files[ENGLISH] = vectors(10) + bytes(50_000_000)
    assert mirror.run("--max-words=10").returncode == 0
    assert ENGLISH not in mirror.sent_whole


def test_counts_words_across_a_cut_connection_and_a_later_run(mirror):
    mirror.files[ENGLISH], mirror.faults = vectors(1000), ["drop"]
    assert mirror.run("--max-words=800", "--retries=0").returncode == 1
    assert mirror.run("--max-words=800").returncode == 0
    assert (mirror.out / "wiki.en.vec").read_bytes() == vectors(800)
    assert mirror.ranges()[1].startswith("bytes=")


def test_a_sign_in_page_is_not_taken_for_vectors(mirror):
    mirror.files[ENGLISH] = b"<html>\n" * 20
    assert "other than word vectors" in mirror.run("--max-words=5").stderr
    assert not list(mirror.out.glob("wiki.*"))


def test_rejects_a_malformed_language_code(mirror):
    assert mirror.run(pair=("en", "../de")).returncode == 2
    assert mirror.requests == []
