"""Running configs, and using the saved runs."""

import dataclasses
import json
import pickle
import subprocess
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors

import lexmap


def keyed(words, vectors):
    space = KeyedVectors(vectors.shape[1])
    space.add_vectors(words, vectors)
    return space


def test_a_dict_a_file_and_the_command_agree(config):
    results = lexmap.run(config, out="a")
    assert results["test"]["precision_at"]["1"] == 1.0
    assert results == json.loads((results.folder / "results.json").read_text())
    assert pickle.loads(pickle.dumps(results)).folder == results.folder

    Path("config.yaml").write_text(json.dumps(config))
    assert lexmap.run(Path("config.yaml"), out="b") == results
    command = Path(sysconfig.get_path("scripts")) / "lexmap"
    done = subprocess.run([command, "run", "config.yaml"], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, str(results))
    assert subprocess.run([command, "--nonsense"], capture_output=True).returncode == 2


def test_overrides_take_numpy_numbers_and_paths(config):
    changes = {"mapping": "plsr", "mapping.components": np.int64(3)}
    results = lexmap.run(config, overrides=changes, source=Path("en.vec"))
    assert results["fit"]["components"] == 3


def test_spaces_in_memory_score_as_their_files_do(config, spaces):
    source, target = keyed(*spaces[0]), spaces[1]
    results = lexmap.run({**config, "source": source, "target": {"path": target}}, out="memory")
    assert results["test"] == lexmap.run(config)["test"]
    assert results == lexmap.run(config, source=source, target=target)

    [found] = lexmap.load(results, source=source, target=target).translate("en250", k=1)
    assert found.candidates[0].target == "de250"
    with pytest.raises(ValueError, match="in-memory"):
        lexmap.load(results).translate("en250")


def test_many_languages_meet_in_the_pivot(config):
    language = {"path": "en.vec", "dictionary": config["dictionary"]}
    results = lexmap.run({"sources": {"a": language, "b": language}, "target": "de.vec"})
    assert [results[name]["test"]["covered"] for name in "ab"] == [100, 100]
    [found] = lexmap.load(results, languages=("a", "b")).translate("en7", confidence=False)
    assert found.candidates[0].target == "en7"


def test_translate_induce_and_transform(config, spaces):
    run = lexmap.load(lexmap.run(config))
    known, unknown = run.translate(["en250", "en250x"], k=2, confidence=False)
    assert [pair.rank for pair in known.candidates] == [1, 2]
    assert (unknown.status, unknown.candidates) == ("unknown", [])
    assert "en250" in unknown.suggestions
    assert run.translate("de9", reverse=True, confidence=False)[0].candidates[0].target == "en9"

    induced = run.induce(10, mutual=True)
    assert [(p.source, p.target) for p in induced] == [
        (f"en{i}", f"de{i}") for i in range(200, 210)
    ]
    with pytest.warns(lexmap.LexmapWarning, match="nothing"):
        assert run.induce(["en1", "nothing"]).unknown == ["nothing"]

    mapped, targets = run.transform(spaces[0][1]), run.transform(spaces[1][1], side="target")
    assert mapped[250] @ targets[250] == pytest.approx(known.candidates[0].cosine, abs=1e-5)


def test_faults_are_ordinary_exceptions(config):
    for call in [
        lambda: lexmap.run("missing.yaml"),
        lambda: lexmap.run({**config, "source": "missing.vec"}),
        lambda: lexmap.load("missing"),
    ]:
        with pytest.raises(FileNotFoundError, match="missing"):
            call()
    with pytest.raises(ValueError, match="normalize"):
        lexmap.run({**config, "normalise": []})
    with pytest.raises(ValueError, match="1 words for 2 vectors"):
        lexmap.run(config, source=(["a"], np.eye(2)))
    with pytest.raises(TypeError, match="KeyedVectors"):
        lexmap.run(config, source=np.eye(2))
    with pytest.raises(ValueError, match="3 dimensions"):
        lexmap.load(lexmap.run(config)).transform(np.eye(3))


def test_warnings_point_at_the_caller(config):
    with pytest.warns(lexmap.LexmapWarning, match="4 pairs") as caught:
        lexmap.run(config, overrides={"dictionary.size": 4})
    assert caught[0].filename == __file__


def test_neither_gensim_nor_scikit_learn_is_imported():
    check = "import lexmap, sys; assert not {'gensim', 'sklearn'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_a_review_comes_back_into_the_dictionary(config):
    run = lexmap.load(lexmap.run(config, out="run"))
    assert run.review("sheet.tsv", n=30, words=50) == 30
    header, first, *rest = Path("sheet.tsv").read_text().splitlines()
    word, rejected = first.split("\t")[:2]
    answers = [line.replace("\t\t\t", "\tyes\t\t", 1) for line in rest]
    corrected = first.replace("\t\t\t", "\tno\tneu\t", 1)
    Path("sheet.tsv").write_text("\n".join([header, corrected, *answers]))
    run.add_reviews("sheet.tsv")

    pair = pickle.loads(pickle.dumps(run.translate(word)[0].candidates[0]))
    assert dataclasses.asdict(pair).items() >= {"target": "neu", "origin": "review"}.items()
    assert run.translate(word, map_only=True)[0].candidates[0].target == rejected
    whole = run.induce(with_known=True, exclude=["en0"], output="all.tsv")
    assert [pair.origin for pair in whole] == ["seed"] * 199 + ["review"] * 30 + ["induced"] * 70
    # The sample came from the first fifty new words, so it does not speak for all.
    assert whole.measured_precision is None and 20 <= whole.measured_part.pairs < 70
    assert whole.measured_part.precision.reviewed == 30
    sampled = run.induce(words=50).measured_precision
    assert (sampled.reviewed, sampled.estimate) == (30, 29 / 30)
    assert len(Path("all.tsv").read_text().splitlines()) == 300
    with pytest.raises(ValueError, match="has been changed since"):
        lexmap.load("run").review("sheet.tsv")
