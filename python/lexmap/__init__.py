"""Map one word-embedding space onto another.

`run` carries out a config and saves a folder, which `load` opens to translate words, and `sweep`
makes many runs. `Mapper` fits the same methods to NumPy arrays, and `top_k` is the exact search.
"""

from typing import TYPE_CHECKING

from ._convert import LexmapWarning, Space
from ._lexmap import __version__
from ._progress import show_progress
from ._run import Results, run, sweep
from ._saved import (
    Example,
    Induced,
    MeasuredPart,
    MeasuredPrecision,
    Pair,
    Run,
    Translation,
    convert,
    load,
)
from ._search import top_k

if TYPE_CHECKING:
    from ._estimator import Mapper, NotFittedError
else:

    def __getattr__(name):
        # The estimator imports scikit-learn, which would add a second to every start.
        if name not in ("Mapper", "NotFittedError"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from . import _estimator

        return getattr(_estimator, name)

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Example",
    "Induced",
    "LexmapWarning",
    "Mapper",
    "MeasuredPart",
    "MeasuredPrecision",
    "NotFittedError",
    "Pair",
    "Results",
    "Run",
    "Space",
    "Translation",
    "__version__",
    "convert",
    "load",
    "run",
    "show_progress",
    "sweep",
    "top_k",
]
