"""The Snakemake workflow, on this machine."""

import json
import subprocess
import sys
from pathlib import Path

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
