#!/usr/bin/env python3
"""Builds word2vec text files from the vector tables in spaCy's model packages.

  build_vectors.py full FOLDER [LANG...]   LANG.vec: lower case, most frequent first
  build_vectors.py demo FOLDER             data/en.vec.gz and data/de.vec.gz, cut from those

Building needs: pip install 'spacy==3.8.*' wordfreq==3.1.1 msgpack
A model is taken from --models, from the installed packages, or else from conda-forge.
data/README.md gives the sources and licences.
"""

import argparse
import gzip
import importlib.util
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

DATA = Path(__file__).resolve().parent.parent / "data"
FULL_WORDS = 200_000
DEMO_WORDS = 5_000
# One fewer than at full size, which keeps the two demo files under 8 MB together.
DEMO_DECIMALS = 3


class Model(NamedTuple):
    name: str
    version: str
    in_frequency_order: bool
    # A table of hashed n-grams has no words, so they come from this list of wordfreq's.
    word_list: str | None = None


MODELS = {
    "en": Model("en_core_web_lg", "3.8.0", in_frequency_order=False),
    "de": Model("de_core_news_lg", "3.8.0", in_frequency_order=True),
    "ru": Model("ru_core_news_lg", "3.4.0", in_frequency_order=False),
    "es": Model("es_core_news_md", "3.8.0", in_frequency_order=True),
    "fi": Model("fi_core_news_lg", "3.8.0", in_frequency_order=True, word_list="fi"),
    "hr": Model("hr_core_news_lg", "3.8.0", in_frequency_order=True, word_list="sh"),
}

ORDINARY = {"en": re.compile("[a-z]{2,}"), "de": re.compile("[a-zäöüß]{2,}")}
# Web text ranks these highly, and the demo prints neighbours unasked. The patterns cover the
# words that are frequent enough for the demo, not either language as a whole.
OBSCENE = {
    "en": re.compile(
        ".*(fuck|shit|porn).*|ass(hole)?|bitch|butt|cock|crap|damn|dick|idiot|lmao|piss.*|pussy"
        "|rape|sexy|sucks?|wtf"
    ),
    "de": re.compile(
        ".*(fick|porn).*|(sex|erot|geil|nackt).*|amateur|anal|arsch|bbw|brüste|lesben|milf|muschi"
        "|pussy|schwanz|seitensprung|sperma|swinger|teen|titten|xxx"
    ),
}


class BuildError(Exception):
    """A failure that the user can mend."""


def find_model(model: Model, folder: Path) -> Path | None:
    """Returns the folder with the model's meta.json and vocab, at any depth under `folder`."""
    found: dict[str, Path] = {}
    for table in sorted(folder.glob("**/vocab/vectors")):
        root = table.parent.parent
        if (root / "meta.json").is_file():
            meta = json.loads((root / "meta.json").read_text(encoding="utf-8"))
            if f"{meta.get('lang')}_{meta.get('name')}" == model.name:
                found[meta.get("version")] = root
    if model.version in found:
        return found[model.version]
    for version, root in found.items():
        log(f"warning: using {model.name} {version}; its vectors may differ from {model.version}")
        return root
    return None


def find_installed_model(model: Model) -> Path | None:
    # Importing the package is not needed, and would tie its version to spaCy's.
    spec = importlib.util.find_spec(model.name)
    return find_model(model, Path(spec.origin).parent) if spec and spec.origin else None


def fetch_model(model: Model, prefix: Path) -> Path:
    tool = shutil.which("micromamba") or shutil.which("conda")
    if tool is None:
        raise BuildError(
            f"{model.name} is not installed; run `python -m spacy download {model.name}`, "
            "pass --models, or install micromamba or conda"
        )
    package = f"spacy-model-{model.name}={model.version}"
    log(f"fetching {package} from conda-forge")
    command = [tool, "create", "--yes", "--quiet", "--prefix", str(prefix), "--no-deps"]
    command += ["--override-channels", "--channel", "conda-forge", package]
    if Path(tool).stem.lower() == "conda":
        # conda refuses to unpack a Python package where there is no Python.
        command.append("python")
    status = subprocess.run(command, stdout=sys.stderr, check=False).returncode
    root = find_model(model, prefix) if status == 0 else None
    if root is None:
        raise BuildError(f"{Path(tool).name} could not fetch {package}")
    return root


@contextmanager
def model_folder(model: Model, given: Path | None, scratch: Path) -> Iterator[Path]:
    root = (find_model(model, given) if given else None) or find_installed_model(model)
    if root is not None:
        yield root
        return
    # A model is about 600 MB, too much for a temporary folder that lives in memory.
    with tempfile.TemporaryDirectory(prefix=".model-", dir=scratch) as temporary:
        yield fetch_model(model, Path(temporary).resolve() / "env")


def stored_words(vocab: Path) -> list[tuple[str, int]]:
    """Returns each token with its row in the table, in row order. Tokens may share a row."""
    import msgpack
    from spacy.strings import hash_string
    from spacy.symbols import IDS

    strings = json.loads((vocab / "strings.json").read_text(encoding="utf-8"))
    text = {IDS.get(string) or hash_string(string): string for string in strings}
    rows = msgpack.unpackb((vocab / "key2row").read_bytes(), strict_map_key=False)
    entries = [(text[key], row) for key, row in rows.items() if key in text]
    return sorted(entries, key=lambda entry: entry[1])


def by_frequency(entries: list[tuple[str, int]], lang: str) -> list[tuple[str, int]]:
    """Sorts by wordfreq's rank, a lower-case spelling before its capitalised forms."""
    import wordfreq

    ranks = {word: rank for rank, word in enumerate(wordfreq.iter_wordlist(lang, "large"))}

    def key(entry: tuple[str, int]) -> tuple[int, bool]:
        lower = entry[0].lower()
        return ranks.get(lower, len(ranks)), entry[0] != lower

    return sorted(entries, key=key)


def from_table(lang: str, vocab: Path) -> dict[str, Any]:
    import numpy as np

    table = np.load(vocab / "vectors", mmap_mode="r")
    entries = stored_words(vocab)
    if not MODELS[lang].in_frequency_order:
        entries = by_frequency(entries, lang)

    # One word a row: words that share a vector would tie in every search.
    words: dict[str, int] = {}
    used_rows: set[int] = set()
    for token, row in entries:
        word = token.lower()
        if word in words or row in used_rows or word.split() != [word] or not table[row].any():
            continue
        words[word] = row
        used_rows.add(row)
        if len(words) == FULL_WORDS:
            break
    return {word: table[row] for word, row in words.items()}


def from_ngrams(word_list: str, vocab: Path) -> dict[str, Any]:
    import wordfreq
    from spacy.vocab import Vocab

    words = [word for word in wordfreq.top_n_list(word_list, FULL_WORDS) if len(word.split()) == 1]
    return dict(zip(words, Vocab().from_disk(vocab).vectors.get_batch(words), strict=True))


def write_full(lang: str, vocab: Path, path: Path) -> None:
    word_list = MODELS[lang].word_list
    words = from_ngrams(word_list, vocab) if word_list else from_table(lang, vocab)
    width = len(next(iter(words.values())))
    numbers = " ".join(["%.4f"] * width)
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="\n") as out:
        out.write(f"{len(words)} {width}\n")
        for word, vector in words.items():
            out.write(f"{word} {numbers % tuple(vector.tolist())}\n")
    log(f"{path}: {len(words)} words")


def build_full(lang: str, folder: Path, models: Path | None) -> Path:
    path = folder / f"{lang}.vec"
    if path.exists():
        log(f"{path}: already there")
        return path
    # Checked first, so that a missing package does not waste a download.
    missing = [m for m in ("spacy", "wordfreq", "msgpack") if not importlib.util.find_spec(m)]
    if missing:
        raise BuildError(f"missing Python packages: {', '.join(missing)}; see --help")
    folder.mkdir(parents=True, exist_ok=True)
    with model_folder(MODELS[lang], models, folder) as root:
        write_full(lang, root / "vocab", path)
    return path


def demo_rows(lang: str, full: Path, seed: set[str]) -> list[str]:
    """Returns the rows of every seed word, filled up with the most frequent ordinary words."""
    missing = set(seed)
    room = DEMO_WORDS - len(seed)
    rows = []
    with full.open(encoding="utf-8", newline="\n") as lines:
        next(lines, None)
        for line in lines:
            word = line.partition(" ")[0]
            if word in missing:
                missing.remove(word)
                rows.append(line)
            elif room > 0 and ORDINARY[lang].fullmatch(word) and not OBSCENE[lang].fullmatch(word):
                room -= 1
                rows.append(line)
            if room <= 0 and not missing:
                break
    if missing:
        raise BuildError(f"{full} lacks {len(missing)} dictionary words, such as {min(missing)!r}")
    return rows


def write_demo(rows: list[str], path: Path) -> None:
    lines = [f"{len(rows)} {len(rows[0].split()) - 1}\n"]
    for row in rows:
        word, *numbers = row.split()
        rounded = (f"{float(number):.{DEMO_DECIMALS}f}" for number in numbers)
        lines.append(f"{word} {' '.join(rounded)}\n")
    # With no name or time in the gzip header, a rebuild gives the same bytes.
    with (
        replacing(path) as partial,
        partial.open("wb") as raw,
        gzip.GzipFile(filename="", mode="wb", fileobj=raw, mtime=0) as out,
    ):
        out.write("".join(lines).encode())
    log(f"{path}: {len(rows)} words")


def build_demo(folder: Path, models: Path | None, out: Path) -> None:
    pairs = [line.split("\t") for line in (DATA / "en-de.tsv").read_text("utf-8").splitlines()]
    out.mkdir(parents=True, exist_ok=True)
    for column, lang in enumerate(("en", "de")):
        seed = {pair[column] for pair in pairs}
        rows = demo_rows(lang, build_full(lang, folder, models), seed)
        write_demo(rows, out / f"{lang}.vec.gz")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a file that becomes `path` once whole, so a cut-off one is never taken as done."""
    partial = path.with_name(path.name + ".part")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def log(message: str) -> None:
    print(message, file=sys.stderr)


def parse_arguments() -> argparse.Namespace:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("folder", type=Path, help="holds LANG.vec; files already there are kept")
    shared.add_argument("--models", type=Path, help="a folder with unpacked spaCy models")
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    full = commands.add_parser("full", parents=[shared], help="build full-size vectors")
    full.add_argument(
        "langs", nargs="*", default=["en", "de"], help=f"of {', '.join(MODELS)} (default: en de)"
    )
    demo = commands.add_parser("demo", parents=[shared], help="cut the demo vectors")
    demo.add_argument("--out", type=Path, default=DATA, help="default: the repository's data/")

    arguments = parser.parse_args()
    for lang in getattr(arguments, "langs", []):
        if lang not in MODELS:
            full.error(f"no vectors for {lang!r}; choose from {', '.join(MODELS)}")
    if arguments.models and not arguments.models.is_dir():
        parser.error(f"--models: {arguments.models} is not a folder")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    try:
        if arguments.command == "demo":
            build_demo(arguments.folder, arguments.models, arguments.out)
        else:
            for lang in arguments.langs:
                build_full(lang, arguments.folder, arguments.models)
    except (BuildError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
