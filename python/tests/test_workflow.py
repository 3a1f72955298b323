"""The Snakemake workflow, on this machine."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import lexmap

SNAKEFILE = Path(__file__).resolve().parents[2] / "workflow/Snakefile"

# Stands in for lexmap. The three shards wait for one another, which shows that they run at once.
# The first try of shard 2 is killed as it announces its second cell.
WRAPPER = """
import os, subprocess, sys, time
from pathlib import Path

command = [sys.executable, "-m", "lexmap", *sys.argv[1:]]
if "--shard" in command:
    shard = command[command.index("--shard") + 1][0]
    Path(f"started-{shard}").touch()
    while len(list(Path().glob("started-*"))) < 3:
        time.sleep(0.05)
    if shard == "2" and not Path("killed").exists():
        job = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        next(line for line in job.stderr if line.startswith("[2/"))
        job.kill()
        job.wait()
        Path("killed").touch()
        os.kill(os.getpid(), 9)
os.execv(sys.executable, command)
"""


def test_shards_survive_a_kill_and_merge_into_the_table_of_one_sweep(config):
    sweep = {"mapping.method": ["linear", "procrustes", "knn"], "seed": [0, 1, 2]}
    config["dictionary"]["size"] = 30
    Path("study.yaml").write_text(json.dumps({**config, "sweep": sweep}))
    Path("wrapper").write_text(f"#!{sys.executable}{WRAPPER}")
    Path("wrapper").chmod(0o755)

    settings = ["sweep=study.yaml", "out=in parts", "shards=3", "threads=1", "lexmap=./wrapper"]
    snakemake = [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "--cores", "3"]
    subprocess.run([*snakemake, "--config", *settings], check=True, timeout=600)
    whole = [sys.executable, "-m", "lexmap", "sweep", "study.yaml", "--out", "whole"]
    subprocess.run(whole, check=True)

    assert Path("killed").exists()
    assert "0 run, 9 up to date" in Path("in parts.jobs/merge.log").read_text()
    assert Path("in parts/sweep.csv").read_text() == Path("whole/sweep.csv").read_text()


def snakemake(*settings):
    Path("own").write_text(f'#!/bin/sh\nexec {sys.executable} -m lexmap "$@"')
    Path("own").chmod(0o755)
    command = [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "--cores", "1", "--config"]
    command += ["lexmap=./own", "retries=0", *settings]
    return subprocess.run(command, capture_output=True, text=True, timeout=600, check=False)


def test_a_deleted_sweep_is_run_again_by_its_shards(config):
    Path("study.yaml").write_text(json.dumps({**config, "sweep": {"seed": [0, 1]}}))
    assert "begin the path with ./" in str(snakemake("sweep=study.yaml", "out=1.10"))
    for _ in range(2):
        assert snakemake("sweep=study.yaml", "out=./1.10", "shards=1").returncode == 0
        assert "0 run, 2 up to date" in Path("1.10.jobs/merge.log").read_text()
        shutil.rmtree("1.10")


def test_shards_are_mapped_with_no_flags_and_in_a_folder_named_as_a_shard(config):
    lexmap.run({**config, "output": "run"})
    Path("old/2024.parquet").mkdir(parents=True)
    convert = [sys.executable, "-m", "lexmap", "convert", config["source"]]
    subprocess.run([*convert, "old/2024.parquet/part-0.parquet"], check=True)
    done = snakemake("run=run", "vectors=old", "out=new", "flags=")
    assert done.returncode == 0, done.stderr
    assert Path("new/2024.parquet/part-0.parquet").read_bytes().startswith(b"PAR1")
