"""Map one word-embedding space onto another.

`run` carries out a config and saves a folder, which `load` opens to translate words. `Mapper` fits
the same methods to NumPy arrays, and `top_k` is the exact search.
"""

from ._convert import LexmapWarning, Space
from ._estimator import Mapper, NotFittedError
from ._lexmap import __version__
from ._run import Results, run
from ._saved import Induced, MeasuredPrecision, Pair, Run, Translation, load
from ._search import top_k

__all__ = [
    "Induced",
    "LexmapWarning",
    "Mapper",
    "MeasuredPrecision",
    "NotFittedError",
    "Pair",
    "Results",
    "Run",
    "Space",
    "Translation",
    "__version__",
    "load",
    "run",
    "top_k",
]
