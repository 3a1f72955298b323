"""The estimator as scikit-learn and its users expect one to be."""

import copy
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn.exceptions
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_html_repr
from sklearn.utils.estimator_checks import check_estimator

from lexmap import Mapper

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "mapper", [Mapper(), Mapper("ridge", lambda_=0.1, normalize=[]), Mapper("plsr", components=2)]
)
def test_it_passes_the_checks_of_scikit_learn(mapper):
    exceptions = {"check_regressor_multioutput": "predictions are float32, as lexmap computes them"}
    checks = check_estimator(mapper, expected_failed_checks=exceptions)
    assert [check["status"] for check in checks].count("passed") > 50


def test_settings_are_attributes_that_copies_do_not_share(spaces):
    mapper = Mapper("plsr", components=2)
    other = copy.copy(mapper).set_params(components=3, scale=False)
    assert (mapper.components, mapper.scale, other.components) == (2, None, 3)
    mapper.scale = False
    assert clone(mapper).get_params()["scale"] is False
    mapper.components = 8
    assert mapper.fit(spaces[0][1], spaces[1][1]).score(spaces[0][1], spaces[1][1]) > 0.8
    assert "plsr" in estimator_html_repr(mapper)


def test_scores_take_weights_and_work_under_metadata_routing(spaces):
    x, y, weights = spaces[0][1], spaces[1][1], np.arange(len(spaces[0][1]))
    mapper = Mapper("plsr", components=2).fit(x, y)
    expected = r2_score(
        y, mapper.predict(x), sample_weight=weights, multioutput="variance_weighted"
    )
    assert_allclose(mapper.score(x, y, weights), expected, rtol=1e-5)
    with sklearn.config_context(enable_metadata_routing=True):
        assert make_pipeline(mapper).score(x, y) == mapper.score(x, y)
        weighted = make_pipeline(mapper.set_score_request(sample_weight=True))
        assert_allclose(weighted.score(x, y, sample_weight=weights), expected, rtol=1e-5)


def test_a_misspelt_parameter_is_refused_and_changes_nothing():
    mapper = Mapper("plsr")
    with pytest.raises(ValueError, match="Invalid parameter 'componets'"):
        mapper.set_params(seed=1, componets=3)
    assert repr(mapper) == "Mapper(method='plsr')"


def test_every_setting_of_every_method_is_an_attribute():
    schema = json.loads((ROOT / "docs/config.schema.json").read_text())
    methods = schema["definitions"]["Method"]["anyOf"][1]["oneOf"]
    keys = {key for method in methods for key in method["properties"]} - {"method"}
    for name in (key.replace("lambda", "lambda_") for key in keys):
        assert getattr(Mapper(**{name: 7}), name) == 7


def test_it_gives_data_frames_and_scikit_learns_error(spaces):
    x = pd.DataFrame(spaces[0][1], columns=list("abcdefgh"), index=spaces[0][0])
    mapper = Mapper("cca", components=2).set_output(transform="pandas")
    with pytest.raises(sklearn.exceptions.NotFittedError):
        mapper.transform(x)
    mapped = mapper.fit_transform(x, spaces[1][1])
    assert (list(mapped.columns), list(mapped.index)) == (["mapper0", "mapper1"], spaces[0][0])
    with pytest.raises(ValueError, match="names and order"):
        mapper.predict(x[list("hgfedcba")])


def test_a_pickle_of_the_first_release_opens():
    mapper = pickle.loads((ROOT / "tests/fixtures/mapper-1.pickle").read_bytes())
    assert repr(mapper) == "Mapper(method='ridge', normalize=[], lambda_=0.001)"
    assert mapper.lambda_ == 0.001
    assert_allclose(mapper.predict(np.array([[3.0, 4.0]])), [[-4, 3]], atol=0.02)


def test_a_pickle_of_the_second_release_opens():
    mapper = pickle.loads((ROOT / "tests/fixtures/release-0.2/mapper.pickle").read_bytes())
    assert list(mapper.feature_names_in_) == ["x", "y"]
    asked = pd.DataFrame([[3.0, 4.0]], columns=["x", "y"])
    assert_allclose(mapper.predict(asked), [[-4, 3]], atol=0.02)


def test_it_works_without_scikit_learn():
    code = (
        "import sys; sys.modules['sklearn'] = None; import lexmap\n"
        "mapper = lexmap.Mapper(normalize=[]).fit([[0], [1], [2]], [1, 3, 5])\n"
        "print(mapper.predict([[3]]).round())"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[7.]\n"
