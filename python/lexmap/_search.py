"""Exact nearest neighbours."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _lexmap
from ._convert import Matrix, at_least_one, matrix


def top_k(
    queries: ArrayLike,
    targets: ArrayLike,
    k: int = 10,
    metric: Literal["cosine", "euclidean"] = "cosine",
) -> tuple[NDArray[np.int64], Matrix]:
    """The rows of `targets` nearest to each query, and their scores, best first.

    The search is exact, and ties go to the earlier row. A score is the cosine, or minus the
    distance. Both arrays have `min(k, len(targets))` columns. A zero vector has no cosine, so it
    leaves places empty: their row is -1 and their score minus infinity.
    """
    queries, targets = matrix(queries, "queries"), matrix(targets, "targets")
    shape = len(queries), min(at_least_one(k, "k"), len(targets))
    rows, scores = _lexmap.top_k(queries, targets, shape[1], metric)
    return (
        np.frombuffer(rows, np.int64).reshape(shape).copy(),
        np.frombuffer(scores, np.float32).reshape(shape).copy(),
    )
