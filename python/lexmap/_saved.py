"""Putting a saved run to work."""

import errno
import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from numpy.typing import ArrayLike

from . import _convert, _lexmap
from ._convert import Matrix, Side, Space, StrPath, at_least_one


class Example(NamedTuple):
    """A sentence and its translation. `marks` has the start and the end of the word in each."""

    source: str
    target: str
    marks: list[tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Pair:
    """A word and one candidate. `confidence` is the estimated probability that it is right.

    `cosine` and `score` are NaN for a seed or a correction that lacks a vector. `origin` is `seed`,
    `review` or `induced`. In a book, `target` is empty for a headword that has no translation.
    """

    source: str
    rank: int
    target: str
    cosine: float
    score: float
    confidence: float | None
    origin: str
    pos: str = ""
    gender: str = ""
    sense: str = ""
    target_gender: str = ""
    comment: str = ""
    examples: list[Example] = field(default_factory=list, hash=False)


class MeasuredPrecision(NamedTuple):
    """The share of `reviewed` pairs that were accepted, with its 95% interval."""

    estimate: float
    low: float
    high: float
    reviewed: int


class MeasuredPart(NamedTuple):
    """The precision of those `pairs` that a sample could have been drawn from.

    `words` are the places of the first and the last of their words in the vocabulary, from 1.
    """

    pairs: int
    words: tuple[int, int]
    precision: MeasuredPrecision


class Translation(NamedTuple):
    """What became of a word: `status` is `ok`, `subwords`, `below_threshold` or `unknown`.

    For an unknown word, `suggestions` are known words that are spelled nearly the same.
    """

    source: str
    status: str
    candidates: list[Pair]
    suggestions: list[str]


class Induced(list[Pair]):
    """The kept pairs, by source word and then by rank."""

    words: int
    """How many words were looked up."""
    unknown: list[str]
    """The listed words that have no vector."""
    left_out: list[str]
    """The words that the filters leave without any translation."""
    estimated_precision: float | None
    """The share of the induced pairs that is expected to be right."""
    basis: str | None
    """What that estimate rests on."""
    measured_precision: MeasuredPrecision | None
    """The precision of the induced pairs, from the verdicts on a random sample of them."""
    measured_part: MeasuredPart | None
    """What stands in its place if the sample was drawn from only a part of them."""


class Run:
    """A run's folder, opened by `load`. Vectors are read when first needed, and kept."""

    def __init__(self, native: _lexmap.Run) -> None:
        self._native = native

    def __repr__(self) -> str:
        return repr(self._native)

    def translate(
        self,
        words: str | Iterable[str],
        k: int = 5,
        *,
        threshold: float | None = None,
        reverse: bool = False,
        confidence: bool = True,
        map_only: bool = False,
        examples: int = 0,
    ) -> list[Translation]:
        """One result for each word, known or not, with up to `k` candidates, best first.

        Args:
            threshold: Keep only candidates whose cosine is above this.
            reverse: Translate target words into the source language.
            confidence: If the run has none, the first call calibrates it, for about five fits.
            map_only: Ignore the seeds and the verdicts, which otherwise come first.
            examples: The most sentences for each candidate, from the run's translated text.
        """
        switches = (reverse, confidence, map_only, examples)
        found = self._native.translate(_listed(words), at_least_one(k, "k"), threshold, switches)
        return [
            Translation(word, status, [_pair(pair) for pair in pairs], suggestions)
            for word, status, pairs, suggestions in found
        ]

    def induce(
        self,
        words: int | str | Iterable[str] | None = None,
        k: int = 1,
        *,
        threshold: float | None = None,
        precision: float | None = None,
        mutual: bool = False,
        one_to_one: bool = False,
        confidence: bool = False,
        reverse: bool = False,
        best: int | None = None,
        min_confidence: float | None = None,
        targets: Iterable[str] | None = None,
        exclude: Iterable[str] = (),
        letters_only: bool = False,
        with_known: bool = False,
        entries: bool = False,
        examples: int | None = None,
        output: StrPath | None = None,
        force: bool = False,
    ) -> Induced:
        """A dictionary for the words outside the seed: all, the first `words`, or those listed.

        Args:
            threshold: Keep only pairs whose cosine is above this.
            precision: Keep as many pairs as are expected to have this share of right ones.
            mutual: Keep a pair only if it is among the `k` best in both directions.
            one_to_one: Use each source and each target word once.
            confidence: Calibrate confidence if the run has none. `precision` does too.
            reverse: Translate target words into the source language.
            best: Keep only this many of the most confident induced pairs.
            min_confidence: Keep only induced pairs that have at least this confidence.
            targets: The only translations that the model may propose.
            exclude: Words to leave out, on either side.
            letters_only: Propose no word that has a digit or a symbol.
            with_known: Give the seeds and the accepted pairs too.
            entries: Give the book: all pairs in alphabetical order, and blanks for listed words.
            examples: The most sentences for each pair. A book from a text has one by default.
            output: Also write the pairs to this file, in the format that its extension names.
            force: Replace that file even if it may hold a person's work.
        """
        found = self._native.induce(
            {
                **_choice(words, targets, exclude, letters_only),
                "k": at_least_one(k, "k"),
                "threshold": threshold,
                "precision": precision,
                "mutual": mutual,
                "one_to_one": one_to_one,
                "confidence": confidence,
                "reverse": reverse,
                "best": None if best is None else at_least_one(best, "best"),
                "min_confidence": min_confidence,
                "with_known": with_known,
                "entries": entries,
                "examples": examples,
                "output": output,
                "force": force,
            }
        )
        induced = Induced(_pair(pair) for pair in found[0])
        induced.words, induced.unknown, induced.estimated_precision, induced.basis = found[1:5]
        induced.measured_precision = None if found[5] is None else MeasuredPrecision(*found[5])
        induced.left_out, part = found[6:]
        induced.measured_part = (
            None if part is None else MeasuredPart(part[0], part[1], MeasuredPrecision(*part[2]))
        )
        return induced

    def review(
        self,
        sheet: StrPath,
        n: int = 200,
        words: int | str | Iterable[str] | None = None,
        *,
        aim: Literal["measure", "gaps", "proof"] = "measure",
        k: int = 1,
        threshold: float | None = None,
        precision: float | None = None,
        mutual: bool = False,
        one_to_one: bool = False,
        best: int | None = None,
        min_confidence: float | None = None,
        targets: Iterable[str] | None = None,
        exclude: Iterable[str] = (),
        letters_only: bool = False,
        seed: int = 0,
        force: bool = False,
    ) -> int:
        """Writes up to `n` entries for a speaker to judge, and returns how many there are.

        Args:
            sheet: A `.tsv`, `.csv`, `.xlsx` or `.html` file.
            words: What to choose among, as for `induce`. So are the filters.
            aim: `measure` draws a random sample, `gaps` the commonest words that the filters leave
                out, and `proof` the pairs that they keep, the least sure first.
            k: The most translations of each word to ask about.
            seed: Another seed draws another sample.
            force: Replace the file even if it may hold a person's work.
        """
        choice = _choice(words, targets, exclude, letters_only)
        return self._native.review(
            sheet,
            {
                **choice,
                "n": at_least_one(n, "n"),
                "aim": aim,
                "k": at_least_one(k, "k"),
                "threshold": threshold,
                "precision": precision,
                "mutual": mutual,
                "one_to_one": one_to_one,
                "best": None if best is None else at_least_one(best, "best"),
                "min_confidence": min_confidence,
                "seed": seed,
                "force": force,
            },
        )

    def add_reviews(self, *sheets: StrPath) -> None:
        """Applies sheets, edited books or folders of them. Of two verdicts the later holds."""
        for sheet in sheets:
            self._native.add_reviews(sheet)

    def transform(self, vectors: ArrayLike, side: Side = "source") -> Matrix:
        """Normalises and maps one side's raw vectors, a row each, into the shared space."""
        return _convert.in_batches(
            lambda rows: self._native.transform(rows, side), vectors, "vectors"
        )


def load(
    run: StrPath,
    *,
    source: StrPath | Space | None = None,
    target: StrPath | Space | None = None,
    languages: tuple[str, str] | None = None,
) -> Run:
    """Opens a run's folder.

    Args:
        source: The source vectors, if their file has moved or they were given in memory.
        target: The same for the target.
        languages: For a run with `sources`, the language to translate from and the one into.
    """
    if not os.path.exists(run):
        raise FileNotFoundError(errno.ENOENT, "there is no such run", os.fspath(run))
    return Run(_lexmap.Run(run, languages, _place(source, "source"), _place(target, "target")))


def convert(
    dictionary: StrPath,
    output: StrPath,
    *,
    languages: tuple[str, str] | None = None,
    force: bool = False,
) -> int:
    """Writes a dictionary as a book in another format, and returns its number of headwords.

    Args:
        output: Its extension names the format.
        languages: Codes such as `("en", "es")`, for a dictionary that does not name its own.
        force: Replace the file even if it may hold a person's work.
    """
    return _lexmap.convert(dictionary, output, languages, force)


def _pair(fields: "_lexmap._Pair") -> Pair:
    pos, gender, sense, target_gender, comment = fields[7]
    examples = [Example(*example) for example in fields[8]]
    return Pair(*fields[:7], pos, gender, sense, target_gender, comment, examples)


def _listed(words: str | Iterable[str]) -> list[str]:
    return [words] if isinstance(words, str) else list(words)


def _choice(
    words: int | str | Iterable[str] | None,
    targets: Iterable[str] | None,
    exclude: Iterable[str],
    letters_only: bool,
) -> dict[str, object]:
    """The settings that say which words a dictionary or a sheet is made for."""
    count, listed = None, None
    if isinstance(words, Iterable):
        listed = _listed(words)
    elif words is not None:
        count = at_least_one(words, "words")
    return {
        "words": count,
        "list": listed,
        "targets": None if targets is None else _listed(targets),
        "exclude": _listed(exclude),
        "letters_only": letters_only,
    }


def _place(given: StrPath | Space | None, side: Side) -> StrPath | tuple[list[str], Matrix] | None:
    if given is None or isinstance(given, str | os.PathLike):
        return given
    return _convert.space(given, side)
