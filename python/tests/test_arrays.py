"""The estimator and the search, against scikit-learn and NumPy."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lexmap import Mapper, NotFittedError, top_k


@pytest.fixture
def rows(spaces):
    return spaces[0][1], 3 * spaces[1][1] + 1


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (Mapper(normalize=[]), LinearRegression()),
        (Mapper(normalize=["zscore"]), LinearRegression()),
        (Mapper("ridge", lambda_=50, normalize=[]), Ridge(50)),
        (Mapper("plsr", components=8, normalize=[]), PLSRegression(8)),
    ],
)
def test_predictions_agree_with_scikit_learn(rows, ours, theirs):
    x, y = rows
    expected = theirs.fit(x, y).predict(x)
    assert_allclose(ours.fit(x, y).predict(x), expected, atol=1e-3)
    pooled = r2_score(y, expected, multioutput="variance_weighted")
    assert ours.score(x, y) == pytest.approx(pooled, abs=1e-5)


@pytest.mark.parametrize("method", ["procrustes", "cca", "whitened", "knn"])
def test_a_pickled_mapper_maps_both_sides(rows, method):
    x, y = rows
    fitted = Mapper(method, normalize=["zscore"]).fit(x, y)
    copy = pickle.loads(pickle.dumps(fitted))
    assert_array_equal(copy.transform(x), fitted.transform(x))
    assert_array_equal(copy.transform(y, "target"), fitted.transform(y, "target"))
    assert copy.score(x, y) > 0.7


def test_it_works_inside_scikit_learn(rows):
    mapper = Mapper("plsr", components=2)
    assert clone(mapper).get_params() == mapper.get_params()
    assert repr(mapper) == "Mapper(method='plsr', components=2)"
    search = GridSearchCV(Mapper("plsr"), {"components": np.array([2, 8])}, cv=2).fit(*rows)
    assert search.best_params_ == {"components": 8}
    assert make_pipeline(StandardScaler(), Mapper(normalize=[])).fit(*rows).score(*rows) > 0.99


def test_misuse_is_explained(rows):
    x, y = rows
    with pytest.raises(NotFittedError):
        Mapper().predict(x)
    for message, call in {
        "components": lambda: Mapper("plsr", componets=2).fit(x, y),
        "cannot be paired": lambda: Mapper().fit(x, y[1:]),
        "no vectors": lambda: Mapper().fit(x[:0], y[:0]),
        "NaN": lambda: Mapper().fit(x * np.nan, y),
        "each row": lambda: Mapper().fit(x[0], y[0]),
        "3 dimensions": lambda: Mapper().fit(x, y).transform(x[:, :3]),
        "dimensions": lambda: top_k(x[:, :3], y),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
    assert Mapper().fit(x, y).transform(x[:0]).shape == (0, 8)


def test_top_k_equals_a_sort(rows):
    queries, targets = (np.asfortranarray(side, np.float64) for side in rows)
    queries = queries[:20]
    lengths = np.outer(np.linalg.norm(queries, axis=1), np.linalg.norm(targets, axis=1))
    for metric, scores in {
        "cosine": queries @ targets.T / lengths,
        "euclidean": -np.linalg.norm(queries[:, None] - targets, axis=2),
    }.items():
        found, best = top_k(queries, targets, 3, metric)
        assert_array_equal(found, np.argsort(-scores)[:, :3])
        assert_allclose(best, np.take_along_axis(scores, found, 1), atol=1e-4)


def test_top_k_marks_empty_places():
    found, scores = top_k([[1, 0], [0, 0]], [[0, 0], [2, 0]], k=5)
    assert found.tolist() == [[1, -1], [-1, -1]]
    assert scores.tolist() == [[1, -np.inf], [-np.inf, -np.inf]]
