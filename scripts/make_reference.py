#!/usr/bin/env python3
"""Write tests/support/reference.json: small inputs, and what scikit-learn makes of them.

NumPy and SciPy stand in where scikit-learn has no such method. Every entry is a matrix.
Needs `pip install scikit-learn`.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import sklearn  # type: ignore[import-untyped]
from numpy.typing import NDArray
from scipy import linalg  # type: ignore[import-untyped]
from sklearn import (
    cross_decomposition,
    decomposition,
    linear_model,
    metrics,
    neighbors,
    pipeline,
    preprocessing,
)

Matrix = NDArray[np.float64]
OUTPUT = Path(__file__).resolve().parent.parent / "tests/support/reference.json"
PAIRS = 30
CONVERGED = {"tol": 1e-30, "max_iter": 100_000}


def inputs() -> tuple[Matrix, Matrix, Matrix]:
    """Paired rows of 6 and 4 dimensions, and new source rows. All are exact in f32."""
    rng = np.random.default_rng(0)
    source = rng.normal(size=(PAIRS + 4, 6)) @ rng.normal(size=(6, 6)) / 2 + rng.normal(size=6)
    target = np.tanh(source[:PAIRS] @ rng.normal(size=(6, 4)) / 3) + rng.normal(size=(PAIRS, 4)) / 4
    source, target = np.round(source * 64) / 64, np.round(target * 64) / 64
    return source[:PAIRS], target, source[PAIRS:]


def with_constant_column(rows: Matrix) -> Matrix:
    changed = rows.copy()
    changed[:, 2] = 0.7
    return changed


def regressions(x: Matrix, y: Matrix, new: Matrix) -> dict[str, Any]:
    models = {
        "linear": linear_model.LinearRegression(),
        "ridge": linear_model.Ridge(alpha=2.5),
        "lasso": linear_model.Lasso(alpha=6 / (2 * PAIRS), tol=1e-14, max_iter=100_000),
        "plsr": cross_decomposition.PLSRegression(3, **CONVERGED),
        "plsr_unscaled": cross_decomposition.PLSRegression(3, scale=False, **CONVERGED),
        "pcr": pipeline.make_pipeline(decomposition.PCA(3), linear_model.LinearRegression()),
    }
    for weights in ("uniform", "distance"):
        for metric in ("cosine", "euclidean"):
            model = neighbors.KNeighborsRegressor(4, weights=weights, metric=metric)
            models[f"knn_{weights}_{metric}"] = model
    found = {name: model.fit(x, y).predict(new) for name, model in models.items()}
    linear, plsr = linear_model.LinearRegression, models["plsr"]
    few = cross_decomposition.PLSRegression(3, **CONVERGED).fit(x[:4], y[:4])
    return found | {
        "linear_few": linear().fit(x[:4], y[:4]).predict(new),
        "linear_constant": linear().fit(with_constant_column(x), y).predict(new),
        "lasso_sparsity": np.mean(models["lasso"].coef_ == 0),
        "pcr_variance": models["pcr"][0].explained_variance_ratio_,
        "plsr_few": few.predict(new),
        "plsr_variance": (plsr.x_scores_**2).sum(0)
        * (plsr.x_loadings_**2).sum(0)
        / (PAIRS - 1)
        / 6,
        "plsr-x-weights": plsr.x_weights_,
        "plsr-x-loadings": plsr.x_loadings_,
        "plsr-x-rotations": plsr.x_rotations_,
        "plsr-y-loadings": plsr.y_loadings_,
    }


def bases(x: Matrix, y: Matrix, new: Matrix) -> dict[str, Any]:
    pca = decomposition.PCA(3).fit(x)
    spread = np.sqrt(pca.transform(x).var(0).sum())

    def polynomial(rows: Matrix) -> Any:
        products = preprocessing.PolynomialFeatures((2, 3), include_bias=False)
        return np.hstack([rows, products.fit_transform(pca.transform(rows) / spread)])

    def radial(rows: Matrix) -> Any:
        return np.hstack([rows, metrics.pairwise.rbf_kernel(rows, x, gamma=1 / x.var(0).sum())])

    return {
        expand.__name__: linear_model.Ridge(alpha=0.5).fit(expand(x), y).predict(expand(new))
        for expand in (polynomial, radial)
    }


def alignments(x: Matrix, y: Matrix, new: Matrix) -> dict[str, Any]:
    """Where both sides move, the inner products of new sources with the first targets."""
    cca = cross_decomposition.CCA(4, **CONVERGED).fit(x, y)
    x_scores, y_scores = cca.transform(x, y)
    # scikit-learn does not scale its variates; lexmap gives them a variance of one.
    variates = cca.transform(new) / x_scores.std(0, ddof=1)
    # VecMap's steps: whiten, rotate, re-weight, undo each side's own whitening.
    x_root, y_root = linalg.sqrtm(x.T @ x), linalg.sqrtm(y.T @ y)
    x_white, y_white = linalg.inv(x_root), linalg.inv(y_root)
    left, values, right = linalg.svd((x @ x_white).T @ y @ y_white, full_matrices=False)
    source = (x_white @ left * np.sqrt(values)) @ left.T @ x_root @ left
    target = (y_white @ right.T * np.sqrt(values)) @ right @ y_root @ right.T
    return {
        "cca": variates @ (y_scores / y_scores.std(0, ddof=1))[:5].T,
        "cca_correlations": [
            np.corrcoef(a, b)[0, 1] for a, b in zip(x_scores.T, y_scores.T, strict=True)
        ],
        "whitened": (new @ source) @ (y[:5] @ target).T,
        "procrustes": new[:, :4] @ linalg.orthogonal_procrustes(x[:, :4], y)[0],
        "procrustes_narrowing": new @ linalg.polar(x.T @ y)[0],
    }


def normalizations(x: Matrix, new: Matrix) -> dict[str, Any]:
    unit, center = preprocessing.Normalizer, preprocessing.StandardScaler(with_std=False)
    steps = {
        "unit": unit(),
        "center": center,
        "zscore": preprocessing.StandardScaler(),
        "minmax": preprocessing.MinMaxScaler(),
        "pca": decomposition.PCA(3),
        "pca_share": decomposition.PCA(0.9),
        "chain": pipeline.make_pipeline(unit(), center, unit()),
    }
    x = with_constant_column(x)
    found = {name: step.fit(x).transform(new) for name, step in steps.items()}
    return found | {"pca_variance": steps["pca"].explained_variance_ratio_}


def main() -> None:
    x, y, new = inputs()
    entries = {"x": x, "y": y, "new": new}
    entries |= regressions(x, y, new) | bases(x, y, new) | alignments(x, y, new)
    entries |= normalizations(x, new)
    lines = [f'"made_with": "scikit-learn {sklearn.__version__}"']
    for name, values in entries.items():
        lines.append(f'"{name}": {json.dumps(np.atleast_2d(values).round(8).tolist())}')
    OUTPUT.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
