"""Runs download_pair.py against a local server that misbehaves on request."""

import hashlib
import os
import random
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parent.parent / "download_pair.py"
ENGLISH = "/ft/vectors-wiki/wiki.en.vec"
SIZE = 200_000
HALF = f"bytes={SIZE // 2}-"
DATE = "Tue, 02 May 2017 12:00:00 GMT"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append((self.path, self.headers["Range"], self.headers["If-Range"]))
        fault = server.faults.pop(0) if self.path == ENGLISH and server.faults else None
        if isinstance(fault, int) or self.path not in server.files:
            self.send_error(fault or 404)
            return

        body = server.files[self.path]
        headers = server.validators(body)
        current = self.headers["If-Range"] in headers.values() or server.ignores_if_range
        status = 200
        if self.headers["Range"] and current and not server.ignores_range:
            start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
            start -= fault == "wrong offset"
            status = 206 if start < len(body) else 416
            span = f"{start}-{len(body) - 1}" if status == 206 else "*"
            headers["Content-Range"] = f"bytes {span}/{len(body)}"
            body = body[start:]

        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "drop" else body)

    def log_message(self, *_):
        pass


class Mirror(HTTPServer):
    def __init__(self, out):
        super().__init__(("127.0.0.1", 0), Handler)
        self.out = out
        self.files = {
            "/muse/en-de.0-5000.txt": b"dog hund\n",
            "/muse/en-de.5000-6500.txt": b"cat katze\n",
            ENGLISH: random.Random(0).randbytes(SIZE),
            "/ft/vectors-wiki/wiki.de.vec": b"wiki de",
            "/ft/vectors-crawl/cc.en.300.vec.gz": b"crawl en",
            "/ft/vectors-crawl/cc.de.300.vec.gz": b"crawl de",
        }
        self.requests = []
        self.faults = []  # One for each request of the English vectors.
        self.ignores_range = False
        self.ignores_if_range = False
        self.validators = lambda body: {"ETag": f'"{hashlib.sha256(body).hexdigest()}"'}

    def run(self, *options, pair=("en", "de")):
        base = f"http://127.0.0.1:{self.server_port}"
        command = [sys.executable, SCRIPT, *pair, "--out", self.out, "--retry-wait", "0"]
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
    with Mirror(tmp_path / "out") as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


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


def test_an_unknown_pair_fails_before_any_vectors_are_fetched(mirror):
    result = mirror.run(pair=("en", "xx"))
    assert result.returncode == 1
    assert "en-xx.0-5000.txt: HTTP 404" in result.stderr
    assert len(mirror.requests) == 1


def test_rejects_a_malformed_language_code(mirror):
    assert mirror.run(pair=("en", "../de")).returncode == 2
    assert mirror.requests == []
