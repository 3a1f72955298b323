"""Runs `lexmap download` against a local server."""

import gzip
import os
import subprocess
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from mirror import ENGLISH, SIZE, Mirror, vectors
from tunnel import Tunnel

ROOT = Path(__file__).resolve().parents[2]
LEXMAP = Path(os.environ.get("LEXMAP", ROOT / "target/debug/lexmap")).resolve()
HALF = f"bytes={SIZE // 2}-"
DATE = "Tue, 02 May 2017 12:00:00 GMT"


class Session(Mirror):
    def __init__(self, out):
        super().__init__()
        self.out = out
        self.variables = {}

    def run(self, *options, pair=("en", "de")):
        base = self.url
        command = [LEXMAP, "download", *pair, "--out", self.out, "--retry-wait", "0"]
        if not any(option.startswith("--max-words") for option in options):
            command.append("--max-words=all")
        command += ["--vectors-url", f"{base}/ft", "--dictionaries-url", f"{base}/muse/", *options]
        own = {key: value for key, value in os.environ.items() if "proxy" not in key.lower()}
        environment = own | self.variables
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
    assert (mirror.out / "cc.de.300.vec.gz").read_bytes() == mirror.files[
        "/ft/vectors-crawl/cc.de.300.vec.gz"
    ]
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
    mirror.files[ENGLISH] = vectors(8000, seed=1)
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


PAGE = b"<!doctype html>\n<html>\n" + b"<p>Please sign in</p>\n" * 20
PACKED = gzip.compress(vectors(100))
CRAWL = "/ft/vectors-crawl/cc.en.300.vec.gz"


@pytest.mark.parametrize("words", ["all", "90", "200000"])
@pytest.mark.parametrize(
    ("path", "body", "reason"),
    [
        (ENGLISH, PAGE, "other than word vectors"),
        (ENGLISH, b"", "other than word vectors"),
        (ENGLISH, PACKED, "other than word vectors"),
        (ENGLISH, vectors(100)[:1000], "breaks off after 44 of 100 words"),
        (ENGLISH, b"100 2\nword 1 2\n", "breaks off after 1 of 100 words"),
        (ENGLISH, vectors(100).replace(b"w7 ", b""), "line 9 lacks its 2 numbers"),
        (CRAWL, PACKED[:500], "breaks off"),
        (CRAWL, PAGE, "cannot be unpacked"),
        ("/muse/en-de.0-5000.txt", PAGE, "other than a list of word pairs"),
        ("/muse/en-de.0-5000.txt", b"", "other than a list of word pairs"),
    ],
    ids=range(10),
)
def test_only_a_whole_file_of_the_right_kind_is_kept(mirror, path, body, reason, words):
    mirror.files[path] = body
    result = mirror.run(f"--max-words={words}", "--corpus", "crawl" if path == CRAWL else "wiki")
    assert (result.returncode, reason in result.stderr) == (1, True), result.stderr
    assert not list(mirror.out.glob(f"{Path(path).name}*"))


def test_a_wrong_checksum_is_found(mirror):
    mirror.files[CRAWL] = PACKED[:-8] + bytes(4) + PACKED[-4:]
    assert "cannot be unpacked" in mirror.run("--corpus", "crawl").stderr


def test_resumes_a_reply_that_had_no_length_and_was_cut(mirror):
    mirror.gives_length, mirror.faults = False, ["drop"]
    mirror.assert_completes()
    assert mirror.ranges() == [None, HALF]


@pytest.mark.parametrize("old", [PAGE, vectors(8000)[:5000]], ids=["page", "half"])
def test_a_flawed_file_is_not_already_there_and_is_not_lost(mirror, old):
    mirror.out.mkdir()
    (mirror.out / "wiki.en.vec").write_bytes(old)
    assert "wiki.en.vec.old-1" in mirror.assert_completes().stderr
    assert (mirror.out / "wiki.en.vec.old-1").read_bytes() == old


def test_asks_for_the_bytes_as_they_are(mirror):
    mirror.assert_completes(f"--vectors-url={mirror.url}/moved/ft")
    assert mirror.encodings == {"identity"}


def test_waits_as_long_as_the_server_asks_or_stops(mirror):
    mirror.faults = [{"Retry-After": "1"}, {"Retry-After": DATE}]
    notes = mirror.assert_completes().stderr
    assert "trying again in 1 s" in notes and "trying again in 0 s" in notes
    mirror.faults = [{"Retry-After": formatdate(time.time() + 7200, usegmt=True)}]
    (mirror.out / "wiki.en.vec").unlink()
    assert "asks for a wait of 7" in mirror.run().stderr


def test_tls_needs_a_trusted_certificate(tmp_path):
    mirror = Session(tmp_path / "out")
    certificate = mirror.secure(tmp_path)
    with mirror, Tunnel() as tunnel:
        result = mirror.run()
        assert "SSL_CERT_FILE" in result.stderr and "trying again" not in result.stderr
        assert mirror.requests == []
        mirror.variables = {"SSL_CERT_FILE": certificate, "HTTPS_PROXY": tunnel.address}
        mirror.faults = ["drop"]
        mirror.assert_completes()
        assert (mirror.ranges(), len(tunnel.ports)) == ([None, HALF], len(mirror.requests))


@pytest.mark.parametrize(
    ("variables", "is_used"),
    [
        ({"http_proxy": "http://{}"}, True),
        ({"ALL_PROXY": "socks5://{}"}, True),
        ({"all_proxy": "socks5h://{}", "http_proxy": ""}, True),
        ({"HTTP_PROXY": "{}", "no_proxy": "localhost,.0.0.1"}, True),
        ({"https_proxy": "http://{}"}, False),
        ({"http_proxy": "http://{}", "no_proxy": "localhost, 127.0.0.1"}, False),
    ],
)
def test_the_proxy_is_the_one_for_the_address(mirror, variables, is_used):
    with Tunnel() as tunnel:
        mirror.variables = {key: value.format(tunnel.address) for key, value in variables.items()}
        mirror.assert_completes()
        assert len(tunnel.ports) == (len(mirror.requests) if is_used else 0)


def test_a_redirect_gets_its_own_proxy(mirror, tmp_path):
    secure = Session(None)
    certificate = secure.secure(tmp_path)
    with secure, Tunnel() as tunnel:
        mirror.moved_to = secure.url
        mirror.variables = {"SSL_CERT_FILE": certificate, "https_proxy": tunnel.address}
        mirror.assert_completes(f"--vectors-url={mirror.url}/moved/ft")
        assert tunnel.ports == [secure.server_port] * 2


def test_a_proxy_that_cannot_be_used_is_never_bypassed(mirror):
    with Tunnel() as closed:
        pass
    for address in ["ftp://user:secret@127.0.0.1", "no address", f"socks5://{closed.address}"]:
        mirror.variables = {"ALL_PROXY": address}
        result = mirror.run("--retries=0")
        assert (result.returncode, mirror.requests) == (1, [])
        assert "proxy" in result.stderr and "secret" not in result.stderr


def test_rejects_a_malformed_language_code(mirror):
    assert mirror.run(pair=("en", "../de")).returncode == 2
    assert mirror.requests == []
