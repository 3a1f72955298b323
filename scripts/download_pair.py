#!/usr/bin/env python3
"""Downloads the fastText vectors and MUSE dictionaries of a language pair, and writes a config.

The vectors take several GB. An interrupted download goes on when the command is run again.
"""

import argparse
import json
import re
import sys
import time
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from pathlib import Path
from ssl import SSLError
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

VECTORS_URL = "https://dl.fbaipublicfiles.com/fasttext"
DICTIONARIES_URL = "https://dl.fbaipublicfiles.com/arrival/dictionaries"
VECTOR_PATHS = {"wiki": "vectors-wiki/wiki.{}.vec", "crawl": "vectors-crawl/cc.{}.300.vec.gz"}
LICENCES = (
    "The MUSE dictionaries are licensed CC BY-NC 4.0: non-commercial use only.\n"
    "The fastText vectors are licensed CC BY-SA 3.0."
)
CONFIG = """\
# fastText vectors (CC BY-SA 3.0) and MUSE dictionaries (CC BY-NC 4.0, non-commercial use only).
# The dictionaries are in lower case, and the crawl vectors are not.
source: {{ path: {source}, max_words: 200000, lowercase: true }}
target: {{ path: {target}, max_words: 200000, lowercase: true }}
dictionary:
  train: {train}
  test: {test}
mapping: {{ method: auto }}
output: runs/{name}
"""
CHUNK_BYTES = 1 << 20
TIMEOUT_SECONDS = 60
LONGEST_WAIT_SECONDS = 60
# Not OSError as a whole: a full disk should stop the download at once.
NETWORK_ERRORS = (ConnectionError, HTTPException, SSLError, TimeoutError, URLError)


class DownloadError(Exception):
    """A download that has been given up."""


class TransferError(Exception):
    """A failed attempt that is worth repeating."""


class Partial:
    """The bytes received so far, with a note of which version of which URL they are from."""

    def __init__(self, url: str, destination: Path) -> None:
        self.url = url
        self.data = destination.with_name(destination.name + ".part")
        self.note = destination.with_name(destination.name + ".part.json")

    def size(self) -> int:
        return self.data.stat().st_size if self.data.exists() else 0

    def validator(self) -> str | None:
        """Returns the If-Range value. Without one, resuming could splice two versions."""
        try:
            url, validator = json.loads(self.note.read_text(encoding="utf-8"))
        except (OSError, ValueError, TypeError):
            return None
        return validator if url == self.url and isinstance(validator, str) else None

    def restart(self, validator: str | None) -> None:
        # The old bytes go first, so that the new note never vouches for them.
        self.data.write_bytes(b"")
        self.note.write_text(json.dumps([self.url, validator]), encoding="utf-8")

    def finish(self, destination: Path) -> None:
        self.data.replace(destination)
        self.note.unlink(missing_ok=True)


def validator_of(response: HTTPResponse) -> str | None:
    etag = response.headers.get("ETag")
    # If-Range does not allow a weak ETag.
    return etag if etag and not etag.startswith("W/") else response.headers.get("Last-Modified")


def resumed_length(response: HTTPResponse, partial: Partial) -> int:
    """Returns the whole file's length, once sure that a 206 reply continues `partial`."""
    match = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
    # Some servers honour Range but not If-Range.
    same_version = validator_of(response) in (None, partial.validator())
    if not match or int(match[1]) != partial.size() or not same_version:
        partial.restart(None)
        raise TransferError("the reply does not continue the bytes received")
    return int(match[2])


def receive(response: HTTPResponse, partial: Partial, length: int | None) -> None:
    on_terminal = sys.stderr.isatty()
    of_length = f" of {length / 1e6:,.0f}" if length else ""
    try:
        with partial.data.open("ab") as out:
            while chunk := response.read1(CHUNK_BYTES):
                out.write(chunk)
                if on_terminal:
                    print(f"\r  {out.tell() / 1e6:,.0f}{of_length} MB", end="", file=sys.stderr)
    finally:
        if on_terminal:
            print(file=sys.stderr)
    # http.client takes a connection that closes early for the end of the body.
    if length is not None and (size := partial.size()) != length:
        if size > length:
            partial.restart(None)
        raise TransferError(f"received {size} of {length} bytes")


def attempt(partial: Partial) -> None:
    """Makes one request for the rest of the file, and returns only if `partial` is now whole."""
    offset, validator = partial.size(), partial.validator()
    headers = {"Range": f"bytes={offset}-", "If-Range": validator} if offset and validator else {}
    try:
        response = urlopen(Request(partial.url, headers=headers), timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        error.close()
        status = f"HTTP {error.code} {error.reason}"
        if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and headers:
            # The last run may have stopped between the final byte and the rename.
            if error.headers.get("Content-Range") == f"bytes */{offset}":
                return
            partial.restart(None)
        elif error.code in (HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND):
            # Object stores answer 403 for a file that does not exist.
            raise DownloadError(f"{partial.url}: {status}; check the language codes") from error
        elif error.code < 500 and error.code not in (408, 429):
            raise DownloadError(f"{partial.url}: {status}") from error
        raise TransferError(status) from error

    with response:
        if response.status == HTTPStatus.PARTIAL_CONTENT:
            receive(response, partial, resumed_length(response, partial))
        else:
            # A first request, a file that has changed, or a server that ignores Range.
            partial.restart(validator_of(response))
            receive(response, partial, response.length)


def download(url: str, destination: Path, retries: int, wait: float) -> None:
    if destination.exists():
        log(f"{destination}: already there")
        return
    log(f"{destination}: downloading {url}")
    partial = Partial(url, destination)
    furthest, failures = partial.size(), 0
    while True:
        try:
            attempt(partial)
            break
        except (TransferError, *NETWORK_ERRORS) as error:
            # A long download may drop often; only attempts that gain nothing use up retries.
            if partial.size() > furthest:
                furthest, failures = partial.size(), 0
            if failures >= retries:
                raise DownloadError(f"{url}: {error}; run again to resume") from error
            delay = min(wait * 2**failures, LONGEST_WAIT_SECONDS)
            failures += 1
            log(f"  {error}; trying again in {delay:g} s")
            time.sleep(delay)
    partial.finish(destination)


def download_pair(arguments: argparse.Namespace) -> Path:
    """Downloads whatever is missing and returns the config's path."""
    pair = f"{arguments.source}-{arguments.target}"
    vectors = f"{arguments.vectors_url}/{VECTOR_PATHS[arguments.corpus]}"
    # Dictionaries first: a pair that MUSE lacks should fail before gigabytes are fetched.
    urls = {
        "train": f"{arguments.dictionaries_url}/{pair}.0-5000.txt",
        "test": f"{arguments.dictionaries_url}/{pair}.5000-6500.txt",
        "source": vectors.format(arguments.source),
        "target": vectors.format(arguments.target),
    }
    files = {role: url.rpartition("/")[2] for role, url in urls.items()}
    folder: Path = arguments.out
    folder.mkdir(parents=True, exist_ok=True)
    for role, url in urls.items():
        download(url, folder / files[role], arguments.retries, arguments.retry_wait)

    name = f"{pair}.{arguments.corpus}"
    config = folder / f"{name}.yaml"
    # The user may have edited it.
    if not config.exists():
        config.write_text(CONFIG.format(name=name, **files), encoding="utf-8")
    return config


def log(message: str) -> None:
    print(message, file=sys.stderr)


def language(text: str) -> str:
    if not re.fullmatch("[a-z]{2,3}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a language code such as en")
    return text


def base_url(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s{}]+", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not an http or https URL")
    return text.rstrip("/")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog=LICENCES,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    add = parser.add_argument
    add("source", type=language, help="a language code, such as en")
    add("target", type=language, help="a language code, such as de")
    add("--corpus", choices=VECTOR_PATHS, default="wiki", help="what the vectors were trained on")
    add("--out", type=Path, default=Path("downloads"), help="pairs in one folder share vectors")
    add("--vectors-url", type=base_url, default=VECTORS_URL, help="holds vectors-CORPUS/")
    add("--dictionaries-url", type=base_url, default=DICTIONARIES_URL, help="holds SRC-TGT.*.txt")
    add("--retries", type=int, default=5, help="retries in a row that may gain nothing")
    add("--retry-wait", type=float, default=2, help="seconds before a retry, doubled each time")
    arguments = parser.parse_args()
    if arguments.retries < 0 or not arguments.retry_wait >= 0:
        parser.error("--retries and --retry-wait must be zero or more")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    log(LICENCES)
    try:
        config = download_pair(arguments)
    except (DownloadError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        log("interrupted; run again to resume")
        sys.exit(130)
    print(f"lexmap run {config}")


if __name__ == "__main__":
    main()
