"""An estimator in scikit-learn's style, which does not need scikit-learn."""

import importlib
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _lexmap
from ._convert import Matrix, Side, matrix, yaml

_COMMON = ("method", "normalize", "keep_target", "seed")


class NotFittedError(ValueError, AttributeError):
    """A `Mapper` was used before `fit`."""


class Mapper:
    """Learns to map each row of `X` to the same row of `y`.

    The parameters are those of a config. `settings` are the other keys of its `mapping` block, as
    in `Mapper("plsr", components=100)`; write `lambda_` for `lambda`. `fit` checks them.
    """

    def __init__(
        self,
        method: str = "linear",
        *,
        normalize: Sequence[Any] = ("unit", "center", "unit"),
        keep_target: bool = False,
        seed: int = 0,
        **settings: Any,
    ) -> None:
        self.method = method
        self.normalize = normalize
        self.keep_target = keep_target
        self.seed = seed
        self._settings = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The common parameters, and the method's settings that were given."""
        return {name: getattr(self, name) for name in _COMMON} | self._settings

    def set_params(self, **params: Any) -> Self:
        """Changes parameters for the next fit. `None` puts a method's setting back to default."""
        for name, value in params.items():
            if name in _COMMON:
                setattr(self, name, value)
            else:
                self._settings[name] = value
        return self

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fits the normalisation of both sides, and then the map."""
        given = {key.rstrip("_"): v for key, v in self._settings.items() if v is not None}
        config = {
            "mapping": {"method": self.method, **given},
            "normalize": self.normalize,
            "keep_target": self.keep_target,
            "seed": self.seed,
        }
        source = matrix(X, "X")
        self._native = _lexmap.Mapper.fit(yaml(config), source, matrix(y, "y"))
        self.n_features_in_: int = source.shape[1]
        return self

    def transform(self, X: ArrayLike, side: Side = "source") -> Matrix:
        """Takes either side's vectors into the shared space, where they can be compared."""
        return self._fitted().transform(matrix(X, "X"), side)

    def fit_transform(self, X: ArrayLike, y: ArrayLike) -> Matrix:
        """`fit`, then `transform` of `X`."""
        return self.fit(X, y).transform(X)

    def predict(self, X: ArrayLike) -> Matrix:
        """Takes source vectors into the coordinates that `y` had before it was normalised."""
        return self._fitted().predict(matrix(X, "X"))

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R² of `predict`: 1 - SSE/SSTO, summed over all rows and dimensions."""
        predicted, expected = self.predict(X), matrix(y, "y").astype(np.float64)
        if predicted.shape != expected.shape:
            raise ValueError(f"`y` must have the shape {predicted.shape}, not {expected.shape}")
        total = np.square(expected - expected.mean(axis=0)).sum()
        return float(1 - np.square(expected - predicted).sum() / total) if total else float("nan")

    def _fitted(self) -> _lexmap.Mapper:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("this Mapper is not fitted yet; call `fit` first")
        return self._native

    def __repr__(self) -> str:
        defaults = Mapper().get_params()
        given = [(k, repr(v)) for k, v in self.get_params().items()]
        shown = [f"{k}={v}" for k, v in given if v != repr(defaults.get(k))]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_native")

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so it is there to import.
        utils = importlib.import_module("sklearn.utils")
        return utils.Tags(
            estimator_type="regressor",
            target_tags=utils.TargetTags(required=True, multi_output=True, single_output=False),
            transformer_tags=utils.TransformerTags(preserves_dtype=["float32"]),
            regressor_tags=utils.RegressorTags(),
        )
