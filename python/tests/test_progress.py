"""Progress bars, and sweeps."""

import os
import sys
import threading
import time
from pathlib import Path

import pytest

import lexmap


@pytest.fixture
def slow(config):
    """The source comes through a pipe that stalls, so the call lasts long enough to show."""
    text = Path("en.vec").read_text()
    rows = text.splitlines(keepends=True)[1:]
    # The reader must have more than it looks ahead at before it starts its task.
    padding = [row.replace("en", f"x{copy}-", 1) for copy in range(20) for row in rows]
    os.mkfifo("slow.vec")

    def feed():
        with open("slow.vec", "w") as pipe:
            pipe.writelines([*rows, *padding])
            pipe.flush()
            time.sleep(1)

    feeder = threading.Thread(target=feed)
    feeder.start()
    yield {**config, "source": "slow.vec"}
    feeder.join()
    lexmap.show_progress(None)


@pytest.mark.parametrize("has_tqdm", [True, False])
@pytest.mark.parametrize("place", ["notebook", "log", "notebook, but turned off"])
def test_progress_shows_where_someone_watches(slow, capsys, monkeypatch, has_tqdm, place):
    if not has_tqdm:
        monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    if "notebook" in place:
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    if "off" in place:
        lexmap.show_progress(False)
    lexmap.run(slow)
    assert ("reading slow.vec" in capsys.readouterr().err) == (place == "notebook")


def test_a_sweep_gives_its_table_and_warns_of_a_failed_cell(config):
    config["sweep"] = {"target": ["de.vec", "absent.vec"], "seed": range(2)}
    with pytest.warns(lexmap.LexmapWarning, match="absent.vec"):
        table = lexmap.sweep(config, "study", overrides={"dictionary.size": 50})
    assert [(row["runs"], row["seed_words"]) for row in table["rows"]] == [(2, 50), (0, None)]
    assert "P@1" in str(table)
    cell = table.folder / table["rows"][0]["folders"][0]
    assert lexmap.load(cell).translate("en250")[0].candidates[0].target == "de250"
