"""Putting a saved run to work."""

import errno
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from numpy.typing import ArrayLike

from . import _convert, _lexmap
from ._convert import Matrix, Side, Space, StrPath, at_least_one


@dataclass(frozen=True, slots=True)
class Pair:
    """A word and one candidate. `confidence` is the estimated probability that it is right.

    `cosine` and `score` are NaN for a seed or a correction that lacks a vector. `origin` is `seed`,
    `review` or `induced`.
    """

    source: str
    rank: int
    target: str
    cosine: float
    score: float
    confidence: float | None
    origin: str


class MeasuredPrecision(NamedTuple):
    """The share of `reviewed` pairs that were accepted, with its 95% interval."""

    estimate: float
    low: float
    high: float
    reviewed: int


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
    estimated_precision: float | None
    """The share of the induced pairs that is expected to be right."""
    basis: str | None
    """What that estimate rests on."""
    measured_precision: MeasuredPrecision | None
    """The precision of the induced pairs, from the verdicts on a random sample of them."""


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
    ) -> list[Translation]:
        """One result for each word, known or not, with up to `k` candidates, best first.

        Args:
            threshold: Keep only candidates whose cosine is above this.
            reverse: Translate target words into the source language.
            confidence: If the run has none, the first call calibrates it, for about five fits.
            map_only: Ignore the seeds and the verdicts, which otherwise come first.
        """
        switches = (reverse, confidence, map_only)
        found = self._native.translate(_listed(words), at_least_one(k, "k"), threshold, switches)
        return [
            Translation(word, status, [Pair(*pair) for pair in pairs], suggestions)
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
        output: StrPath | None = None,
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
            output: Also write the pairs to this file, in the format that its extension names.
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
                "output": output,
            }
        )
        induced = Induced(Pair(*pair) for pair in found[0])
        induced.words, induced.unknown, induced.estimated_precision, induced.basis = found[1:5]
        induced.measured_precision = None if found[5] is None else MeasuredPrecision(*found[5])
        return induced

    def review(
        self,
        sheet: StrPath,
        n: int = 200,
        words: int | str | Iterable[str] | None = None,
        *,
        aim: Literal["measure", "learn"] = "measure",
        targets: Iterable[str] | None = None,
        exclude: Iterable[str] = (),
        letters_only: bool = False,
        seed: int = 0,
    ) -> int:
        """Writes up to `n` entries for a speaker to judge, and returns how many there are.

        Args:
            sheet: A `.tsv`, `.csv`, `.xlsx` or `.html` file.
            words: What to choose among, as for `induce`. So are the three filters.
            aim: `measure` draws a random sample, and `learn` the least certain frequent words.
            seed: Another seed draws another sample.
        """
        choice = _choice(words, targets, exclude, letters_only)
        return self._native.review(
            sheet, {**choice, "n": at_least_one(n, "n"), "aim": aim, "seed": seed}
        )

    def add_reviews(self, *sheets: StrPath) -> None:
        """Applies the verdicts of these sheets from now on. Of conflicting ones the later holds."""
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
