"""Putting a saved run to work."""

import errno
import os
from collections.abc import Iterable
from typing import NamedTuple

from numpy.typing import ArrayLike

from . import _convert, _lexmap
from ._convert import Matrix, Side, Space, StrPath, at_least_one


class Pair(NamedTuple):
    """A word and one candidate. `confidence` is the estimated probability that it is right."""

    source: str
    rank: int
    target: str
    cosine: float
    score: float
    confidence: float | None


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
    """The share of the pairs that is expected to be right."""
    basis: str | None
    """What that estimate rests on."""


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
    ) -> list[Translation]:
        """One result for each word, known or not, with up to `k` candidates, best first.

        Args:
            threshold: Keep only candidates whose cosine is above this.
            reverse: Translate target words into the source language.
            confidence: If the run has none, the first call calibrates it, for about five fits.
        """
        listed = [words] if isinstance(words, str) else list(words)
        found = self._native.translate(listed, at_least_one(k, "k"), threshold, reverse, confidence)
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
    ) -> Induced:
        """A dictionary for the words outside the seed: all, the first `words`, or those listed.

        Args:
            threshold: Keep only pairs whose cosine is above this.
            precision: Keep as many pairs as are expected to have this share of right ones.
            mutual: Keep a pair only if it is among the `k` best in both directions.
            one_to_one: Use each source and each target word once.
            confidence: Calibrate confidence if the run has none. `precision` does too.
            reverse: Translate target words into the source language.
        """
        count, listed = None, None
        if isinstance(words, Iterable):
            listed = [words] if isinstance(words, str) else list(words)
        elif words is not None:
            count = at_least_one(words, "words")
        found = self._native.induce(
            {
                "words": count,
                "list": listed,
                "k": at_least_one(k, "k"),
                "threshold": threshold,
                "precision": precision,
                "mutual": mutual,
                "one_to_one": one_to_one,
                "confidence": confidence,
                "reverse": reverse,
            }
        )
        induced = Induced(Pair(*pair) for pair in found[0])
        induced.words, induced.unknown, induced.estimated_precision, induced.basis = found[1:]
        return induced

    def transform(self, vectors: ArrayLike, side: Side = "source") -> Matrix:
        """Normalises and maps one side's raw vectors, a row each, into the shared space."""
        return self._native.transform(_convert.matrix(vectors, "vectors"), side)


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


def _place(given: StrPath | Space | None, side: Side) -> StrPath | tuple[list[str], Matrix] | None:
    if given is None or isinstance(given, str | os.PathLike):
        return given
    return _convert.space(given, side)
