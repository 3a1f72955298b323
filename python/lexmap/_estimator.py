"""An estimator for scikit-learn, which works without it too."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _lexmap
from ._convert import Matrix, Side, in_batches, matrix, yaml
from ._sklearn import Estimator, NotFitted

_COMMON = ("method", "normalize", "keep_target", "seed")
_Value = TypeVar("_Value")


class NotFittedError(NotFitted):
    """A `Mapper` was used before `fit`. With scikit-learn installed, this is its error too."""


class _Setting(Generic[_Value]):
    """A method's setting as an attribute. scikit-learn allows no plain one for a `**` argument."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, mapper: "Mapper | None", owner: type | None = None) -> _Value | None:
        return None if mapper is None else mapper._settings.get(self._name)

    def __set__(self, mapper: "Mapper", value: _Value | None) -> None:
        mapper.set_params(**{self._name: value})


class Mapper(Estimator):
    """Learns to map each row of `X` to the same row of `y`.

    The parameters are those of a config. `settings` are the other keys of its `mapping` block, as
    in `Mapper("plsr", components=100)`; write `lambda_` for `lambda`. Each is an attribute, in
    which `None` stands for the method's default. `fit` checks them.
    """

    basis = _Setting[str | Mapping[str, Any]]()
    batch_size = _Setting[int]()
    center = _Setting[bool]()
    components = _Setting[int]()
    epochs = _Setting[int]()
    export = _Setting[bool]()
    gamma = _Setting[float]()
    lambda_ = _Setting[float]()
    landmarks = _Setting[int]()
    learning_rate = _Setting[float]()
    metric = _Setting[str]()
    mine_every = _Setting[int]()
    momentum = _Setting[float]()
    negatives = _Setting[int]()
    neighbors = _Setting[int]()
    reweight = _Setting[float]()
    scale = _Setting[bool]()
    shrinkage = _Setting[float]()
    solver = _Setting[str]()
    steps = _Setting[int]()
    temperature = _Setting[float]()
    tolerance = _Setting[float]()
    vocabulary = _Setting[int]()
    weights = _Setting[str]()

    # Whether `y` was a single number for each row.
    _flat = False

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
        self._settings: dict[str, Any] = settings

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The common parameters, and the method's settings that were given."""
        return {name: getattr(self, name) for name in _COMMON} | self._settings

    def set_params(self, **params: Any) -> Self:
        """Changes parameters for the next fit. `None` puts a method's setting back to default."""
        settings = [name for name, value in vars(Mapper).items() if isinstance(value, _Setting)]
        valid = sorted({*_COMMON, *settings, *self._settings})
        for name in params.keys() - {*valid, "lambda"}:
            raise ValueError(
                f"Invalid parameter {name!r} for {self}. Valid parameters are: {valid}."
            )
        for name, value in params.items():
            if name in _COMMON:
                setattr(self, name, value)
            else:
                # A shallow copy of the estimator may share the old dict.
                self._settings = self._settings | {name: value}
        return self

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fits the normalisation of both sides, and then the map."""
        if y is None:
            raise ValueError("Mapper requires y to be passed, but the target y is None")
        params = self.get_params()
        config = {name: params.pop(name) for name in _COMMON}
        given = {key.rstrip("_"): value for key, value in params.items() if value is not None}
        config["mapping"] = {"method": config.pop("method"), **given}
        source = matrix(_rows(X, "X"), "X")
        self._native = _lexmap.Mapper.fit(yaml(config), source, _targets(y))
        self._flat = np.asarray(y).ndim == 1
        self.n_features_in_: int = source.shape[1]
        vars(self).pop("feature_names_in_", None)
        if (names := _column_names(X)) is not None:
            self.feature_names_in_: NDArray[np.object_] = names
        return self

    def transform(self, X: ArrayLike, side: Side = "source") -> Matrix:
        """Takes either side's vectors into the shared space, where they can be compared."""
        native = self._fitted()
        vectors = self._sources(X) if side == "source" else _rows(X, "X")
        return in_batches(lambda rows: native.transform(rows, side), vectors, "X")

    def fit_transform(self, X: ArrayLike, y: ArrayLike) -> Matrix:
        """`fit`, then `transform` of `X`."""
        return self.fit(X, y).transform(X)

    def predict(self, X: ArrayLike) -> Matrix:
        """Takes source vectors into the coordinates that `y` had before it was normalised."""
        predicted = in_batches(self._fitted().predict, self._sources(X), "X")
        return predicted[:, 0] if self._flat else predicted

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R² of `predict`: 1 - SSE/SSTO, summed over all dimensions and the weighted rows."""
        predicted, expected = _targets(self.predict(X)), _targets(y).astype(np.float64)
        if predicted.shape != expected.shape:
            raise ValueError(f"`y` must have the shape {predicted.shape}, not {expected.shape}")
        weights = (
            np.ones(len(expected)) if sample_weight is None else np.asarray(sample_weight, float)
        )
        if weights.shape != (len(expected),):
            raise ValueError(
                f"`sample_weight` must have one number for each of {len(expected)} rows"
            )
        mean = np.average(expected, axis=0, weights=weights)
        error, total = (
            weights @ np.square(expected - other).sum(axis=1) for other in (predicted, mean)
        )
        return float(1 - error / total) if total else float("nan")

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[np.object_]:
        """Names the dimensions of the shared space `mapper0`, `mapper1` and so on."""
        native = self._fitted()
        width = native.transform(np.zeros((0, self.n_features_in_), np.float32), "source").shape[1]
        return np.array([f"mapper{column}" for column in range(width)], dtype=object)

    def _fitted(self) -> _lexmap.Mapper:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError("this Mapper is not fitted yet; call `fit` first")
        return self._native

    def _sources(self, X: ArrayLike) -> NDArray[Any]:
        rows, names = _rows(X, "X"), _column_names(X)
        if (found := rows.shape[1]) != self.n_features_in_:
            raise ValueError(
                f"the vectors have {found} dimensions: X has {found} features, but Mapper is "
                f"expecting {self.n_features_in_} features as input"
            )
        if names is not None and list(names) != list(getattr(self, "feature_names_in_", names)):
            raise ValueError("the columns of `X` must have the names and order of those in `fit`")
        return rows

    def __repr__(self) -> str:
        defaults = Mapper().get_params()
        given = [(k, repr(v)) for k, v in self.get_params().items()]
        shown = [f"{k}={v}" for k, v in given if v != repr(defaults.get(k))]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_native")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        # scikit-learn tests on one number a row, of which `unit` leaves only the sign.
        tags.regressor_tags.poor_score = "unit" in str(self.normalize)
        return tags


def _rows(vectors: ArrayLike, name: str) -> NDArray[Any]:
    """The messages have the words that scikit-learn's checks look for."""
    if hasattr(vectors, "toarray"):
        raise TypeError(f"`{name}` is sparse; give a dense array, with `toarray()`")
    array = np.asarray(vectors)
    if np.iscomplexobj(array):
        raise ValueError(f"Complex data not supported; give `{name}` as real numbers")
    if array.ndim != 2:
        raise ValueError(f"`{name}` must have a vector in each row. Reshape your data to a matrix")
    if array.shape[1] == 0:
        raise ValueError(f"0 feature(s) (shape={array.shape}) while a minimum of 1 is required.")
    return array


def _targets(y: ArrayLike) -> Matrix:
    is_flat = np.asarray(y).ndim == 1
    return matrix(_rows(np.asarray(y)[:, np.newaxis] if is_flat else y, "y"), "y")


def _column_names(table: object) -> NDArray[np.object_] | None:
    names = list(getattr(table, "columns", []))
    are_text = names and all(isinstance(name, str) for name in names)
    return np.array(names, dtype=object) if are_text else None
