"""Two spaces over the same items, in files from NumPy, pyarrow, pandas and safetensors."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from safetensors.numpy import save_file

import lexmap

ITEMS, WIDTH = 600, 12
IDS = [f"doc-{row}" for row in range(ITEMS)]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def call(line, status=0):
    done = subprocess.run(
        [sys.executable, "-m", "lexmap", *line.split()], capture_output=True, text=True, check=False
    )
    assert done.returncode == status, done.stderr
    return done.stdout + done.stderr


def table(vectors, kind=None, **columns):
    return pa.table({**columns, "embedding": pa.array(list(vectors), kind)})


@pytest.fixture
def old(tmp_path, monkeypatch):
    """The new model bends the old one's space, and is narrower."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LEXMAP_CACHE", str(tmp_path / "cache"))
    rng = np.random.default_rng(0)
    old = unit(rng.normal(size=(ITEMS, WIDTH))).astype(np.float32)
    np.save("old.npy", old)
    np.save("new.npy", unit(np.sin(old @ rng.normal(size=(WIDTH, 8))) + 0.5).astype(np.float32))
    return old


def train(source="old.npy", target="new.npy", shared="rows", **more):
    config = {"source": source, "target": target, "dictionary": {"shared": shared}}
    return lexmap.run({**config, "mapping": "ridge", **more}, "run")


def cosines(a, b):
    found = unit(a) @ unit(b).T
    np.fill_diagonal(found, -np.inf)
    return found


def test_the_scores_are_those_that_the_exported_vectors_earn(old):
    results = train(mapping="auto")
    assert results["recipe"]["mapping"]["method"] == "kernel_ridge"
    call("apply run old.npy mapped.npy")
    held = pd.read_csv("run/translations.tsv", sep="\t")["source"].unique()
    mapped, new, test = np.load("mapped.npy")[held], np.load("new.npy")[held], results["test"]
    true, found = (np.argsort(-cosines(new, stored))[:, :10] for stored in (new, mapped))
    overlap = np.mean([len(set(a) & set(b)) for a, b in zip(true, found)]) / 10
    assert (len(held), test["neighbor_overlap_at"]["10"]) == (120, pytest.approx(overlap, abs=2e-3))

    curve = [
        (point["pairs"], point["neighbor_overlap_at"]["10"]) for point in test["learning_curve"]
    ]
    assert [pairs for pairs, _ in curve] == [30, 60, 120, 240, 480]
    assert curve[0][1] < curve[-1][1] > test["source_overlap_at"]["10"]
    half = test["cosine_thresholds"][1]
    passed = (cosines(old[held], old[held]) > 0.5).sum()
    assert (cosines(new, mapped) > half["cosine"]).sum() == pytest.approx(passed, abs=2)
    report = Path("run/report.html").read_text()
    assert "Learning curve" in report
    assert "Where it goes wrong" not in report
    assert_array_equal(lexmap.load("run").transform(old), np.load("mapped.npy"))
    assert lexmap.run("run/config.yaml", "again") == results


def test_unrelated_spaces_score_chance_whatever_their_ids_and_order_give_away(old):
    noise = np.random.default_rng(1).normal(size=(ITEMS, 8))
    for shared in ("ids", "rows"):
        with pytest.warns(lexmap.LexmapWarning, match="probably failed"):
            results = train((IDS, old), (IDS, noise), shared, mapping="auto", confidence=True)
        assert results["test"]["precision_at"]["1"] < 0.03
    with pytest.raises(ValueError, match="gives the answer away"):
        train(rerank=True)


def test_an_ordinary_dictionary_of_the_same_items_never_gives_the_answer_away(old):
    noise = np.random.default_rng(1).normal(size=old.shape)
    Path("pairs.tsv").write_text("".join(f"{name}\t{name}\n" for name in IDS))
    with pytest.raises(ValueError, match="shared: ids"):
        train((IDS, old), (IDS, noise), dictionary="pairs.tsv", mapping="auto")
    names = [f"n{row * 7919 % 1009}" for row in range(ITEMS)]
    Path("pairs.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in zip(IDS, names)))
    with pytest.warns(lexmap.LexmapWarning):
        results = train((IDS, old), (names, noise), dictionary="pairs.tsv", mapping="auto")
    assert results["test"]["precision_at"]["1"] < 0.05


def test_ids_pair_shards_in_any_order_and_rows_need_equal_counts(old):
    by_rows, new = train(), np.load("new.npy")
    Path("old").mkdir()
    for part, rows in [(2, slice(0, 250)), (10, slice(250, None))]:
        pq.write_table(
            table(old[rows], id=IDS[rows]), f"old/part-{part}.parquet", row_group_size=99
        )
    pd.DataFrame({"text": "x", "doc_id": IDS, "v": list(new.astype(float))})[::-1].to_parquet(
        "new.pq"
    )
    by_ids = train("old", "new.pq", "ids")
    assert by_ids["test"]["neighbor_overlap_at"] == by_rows["test"]["neighbor_overlap_at"]
    assert lexmap.load(by_ids).translate("doc-7")[0].candidates
    assert train("old")["test"] == by_rows["test"]
    np.savetxt("bare.txt", old)
    assert train("bare.txt")["test"] == by_rows["test"]
    np.save("short.npy", new[:500])
    with pytest.raises(ValueError, match="600 rows and .* 500"):
        train(target="short.npy")


@pytest.mark.parametrize(
    ("kind", "codec"),
    [
        (pa.list_(pa.float32()), "snappy"),
        (pa.list_(pa.float32(), WIDTH), "zstd"),
        (pa.large_list(pa.float64()), "gzip"),
        (pa.list_(pa.float16()), "lz4"),
    ],
)
def test_apply_carries_the_other_columns_and_every_row(old, kind, codec):
    run, stored = lexmap.load(train()), old.astype(kind.value_type.to_pandas_dtype())
    given = table(stored, kind, id=[row // 2 for row in range(ITEMS)])
    given = given.append_column("tags", pa.array([None, [{"a": 1, "b": "x"}], []] * 200))
    given = given.append_column("took", pa.array(range(ITEMS), pa.duration("s")))
    pq.write_table(given, "in.parquet", compression=codec, row_group_size=256)
    call("apply run in.parquet out.parquet")
    written = pq.read_table("out.parquet")
    assert written.column_names == given.column_names
    assert written.drop(["embedding"]) == pq.read_table("in.parquet").drop(["embedding"])
    assert written["embedding"].type.value_type == kind.value_type
    tolerance = 1e-3 if kind.value_type == pa.float16() else 1e-6
    mapped = np.stack(pd.read_parquet("out.parquet")["embedding"])
    assert_allclose(mapped, run.transform(stored), atol=tolerance)
    call("apply run in.parquet out.npy")
    assert Path("out.vocab").read_text().split()[:4] == ["0", "0", "1", "1"]
    assert_allclose(np.load("out.npy"), mapped, atol=tolerance)


def test_a_folder_is_mapped_shard_by_shard_or_into_one_file(old):
    expected = lexmap.load(train()).transform(old)
    Path("old/year=1").mkdir(parents=True)
    pq.write_table(table(old[:100], id=IDS[:100]), "old/a.parquet")
    pq.write_table(table(old[100:], id=IDS[100:]), "old/year=1/b.parquet")
    Path("old/_SUCCESS").touch()
    assert json.loads(call("apply run old mapped --json"))["words"] == ITEMS
    assert len(pd.read_parquet("mapped/year=1/b.parquet")) == 500
    pd.DataFrame({"sales": [1]}).to_parquet("all.parquet")
    assert "--force" in call("apply run old all.parquet", 1)
    call("apply run old all.parquet --force")
    call("apply run old all.parquet")
    assert_allclose(np.stack(pd.read_parquet("all.parquet")["embedding"]), expected, atol=1e-6)
    assert pq.read_table("all.parquet")["year"].to_pylist() == [None] * 100 + [1] * 500
    assert "outside it" in call("apply run old old/mapped", 1)

    snakefile = Path(__file__).resolve().parents[2] / "workflow/Snakefile"
    settings = ["run=run", "vectors=old", "out=by jobs", "threads=1"]
    subprocess.run(
        ["snakemake", "-s", snakefile, "--cores", "2", "--config", *settings], check=True
    )
    assert Path("by jobs/a.parquet").read_bytes() == Path("mapped/a.parquet").read_bytes()
    assert Path("by jobs/year=1/b.parquet").exists()
    Path("old/_delta_log").mkdir()
    assert "Delta" in call("apply run old other", 1) and "Delta" in call("inspect old", 1)


def test_an_empty_shard_gets_the_type_of_the_others(old):
    train()
    Path("old").mkdir()
    whole = table(old, pa.list_(pa.float32(), WIDTH), id=IDS)
    pq.write_table(whole, "old/a.parquet")
    pq.write_table(whole[:0], "old/b.parquet")
    call("apply run old mapped")
    kinds = {pq.read_schema(shard).field("embedding").type for shard in Path("mapped").iterdir()}
    assert [kind.list_size for kind in kinds] == [8]


def test_a_real_id_is_preferred_to_a_leftover_index_and_a_checksum_is_verified(old):
    frame = pd.DataFrame({"doc_id": IDS, "v": list(old)}).sample(frac=1, random_state=0)
    frame.to_parquet("in.parquet", compression=None, write_page_checksum=True)
    assert 'ids from "doc_id"' in call("inspect in.parquet")
    damaged = Path("in.parquet").read_bytes().replace(b"doc-123", b"doc-12x", 1)
    Path("in.parquet").write_bytes(damaged)
    assert call("convert in.parquet out.vec", 1).startswith("error:")


@pytest.mark.parametrize(
    ("third", "fault"),
    [
        (None, "row 3: its vector is null"),
        ([], "row 3: its vector is null"),
        ([1.0, None], "row 3: its vector is null"),
        ([1.0], "row 3: its vector has 1 numbers"),
        ([1.0, np.nan], "row 3: the vector of this row holds NaN"),
    ],
)
def test_a_bad_vector_is_named_by_its_row_and_leaves_no_output(old, third, fault):
    vectors = [[1.0, 2.0], [3.0, 4.0], third, [5.0, 6.0]]
    pq.write_table(table(vectors, id=list("abcd")), "bad.parquet", row_group_size=2)
    assert fault in call("convert bad.parquet out.npy", 1)
    assert not list(Path().glob("out.*"))


def test_a_choice_of_columns_or_tensors_is_asked_for(old):
    pq.write_table(table(old, id=IDS, other=list(2 * old)), "two.parquet")
    assert '`vector_column` to one of "other", "embedding"' in call("inspect two.parquet", 1)
    call("convert two.parquet one.parquet --vector-column other")
    frame = pd.read_parquet("one.parquet")
    assert list(frame["id"]) == IDS
    assert_array_equal(np.stack(frame["embedding"]), 2 * old)
    Path("cut.parquet").write_bytes(Path("one.parquet").read_bytes()[:-20])
    assert "truncated" in call("inspect cut.parquet", 1)

    save_file({"head": old[:9], "wte": old.astype(np.float16), "b": old[0]}, "model.safetensors")
    Path("vocab.txt").write_text("\n".join(IDS))
    assert "such as wte [600, 12], head [9, 12]" in call("inspect model.safetensors", 1)
    call("convert model.safetensors table.npy --tensor wte")
    assert_array_equal(np.load("table.npy"), old.astype(np.float16))


def test_a_file_of_many_batches_keeps_its_rows_and_words_in_step(old):
    run, many = lexmap.load(train()), np.tile(old, (250, 1))
    np.save("many.npy", many)
    words = "".join(f"identifier-{row % 100_000}\n" for row in range(len(many)))
    Path("ids.txt").write_text(words)
    call("apply run many.npy out.vec --words ids.txt")
    assert Path("out.vec").read_text().startswith("150000 8\nidentifier-0 ")
    assert "repeated words" in call("convert out.vec distinct.npy")
    assert_array_equal(np.load("distinct.npy"), run.transform(many)[:100_000])
    assert words.startswith(Path("distinct.vocab").read_text())


def test_the_estimator_has_auto_too(old):
    new = np.load("new.npy")
    scores = [
        lexmap.Mapper(method, normalize=[]).fit(old[:500], new[:500]).score(old[500:], new[500:])
        for method in ("linear", "auto")
    ]
    assert scores[1] > scores[0]
