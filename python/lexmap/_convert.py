"""Puts arguments in the forms that the native module takes."""

import inspect
import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Matrix: TypeAlias = NDArray[np.float32]
StrPath: TypeAlias = str | os.PathLike[str]
Side: TypeAlias = Literal["source", "target"]

_BATCH_ROWS = 8192


@runtime_checkable
class KeyedVectors(Protocol):
    """What is used of gensim's class."""

    @property
    def index_to_key(self) -> Sequence[Any]: ...

    @property
    def vectors(self) -> ArrayLike: ...


Space: TypeAlias = KeyedVectors | tuple[Iterable[str], ArrayLike]


class LexmapWarning(UserWarning):
    """Something to know about the data or the fit, which did not stop the work."""


def warn(message: str) -> None:
    """Called by the native module. Points at the first caller outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, LexmapWarning, stacklevel=level)


def matrix(vectors: ArrayLike, name: str) -> Matrix:
    array = np.require(vectors, np.float32, ["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])
    if array.ndim != 2:
        raise ValueError(f"`{name}` must have a vector in each row, but its shape is {array.shape}")
    return array


def in_batches(apply: Callable[[Matrix], Matrix], vectors: ArrayLike, name: str) -> Matrix:
    """Maps a few megabytes at a time, so that an array on disk is never copied whole."""
    array = np.asarray(vectors)
    if array.ndim != 2 or len(array) <= _BATCH_ROWS:
        return apply(matrix(array, name))
    width = apply(matrix(array[:0], name)).shape[1]
    mapped = np.empty((len(array), width), np.float32)
    for start in range(0, len(array), _BATCH_ROWS):
        rows = slice(start, start + _BATCH_ROWS)
        mapped[rows] = apply(matrix(array[rows], name))
    return mapped


def is_space(value: object) -> bool:
    return isinstance(value, KeyedVectors | tuple)


def space(value: Space, name: str) -> tuple[list[str], Matrix]:
    if isinstance(value, KeyedVectors):
        value = value.index_to_key, value.vectors
    if not isinstance(value, tuple) or len(value) != 2:
        kind = type(value).__name__
        raise TypeError(f"`{name}` must be a path, KeyedVectors or (words, vectors), not {kind}")
    return [str(word) for word in value[0]], matrix(value[1], name)


def at_least_one(number: int, name: str) -> int:
    if number < 1:
        raise ValueError(f"`{name}` must be at least 1")
    return number


def yaml(settings: object) -> str:
    """JSON is YAML, but for the escapes that it splits rare characters into."""
    return json.dumps(settings, default=_plain, ensure_ascii=False)


def _plain(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a config cannot hold a {type(value).__name__}")
