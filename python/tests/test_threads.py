"""The GIL, Ctrl-C and forks. Each scene has its own process, so that a hang fails the test."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs named pipes and signals")

PATIENCE = 300


def play(scene, config, **environment):
    script = f"import lexmap, os, signal, threading\nconfig = {config!r}\n{scene}"
    call = [sys.executable, "-c", script]
    subprocess.run(call, check=True, timeout=PATIENCE, env=os.environ | environment)


@pytest.fixture
def piped(config):
    """Opening the pipe for writing blocks until lexmap is at work and reads it."""
    os.mkfifo("pipe")
    return {**config, "source": "pipe"}


FEED = """
def feed():
    with open("pipe", "w") as pipe:
        {}
        pipe.write(open("en.vec").read())
threading.Thread(target=feed, daemon=True).start()
"""


@pytest.mark.parametrize("threads", ["1", "3"])
def test_other_python_threads_run_meanwhile(piped, threads):
    scene = FEED.format("pass") + "assert lexmap.run(config)['test']['covered'] == 100"
    play(scene, piped, RAYON_NUM_THREADS=threads)


def test_ctrl_c_stops_a_fit_that_would_not_end(piped):
    endless = {**piped, "mapping": {"method": "contrastive", "steps": 10**9}}
    scene = """
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    lexmap.run(config, out="stopped")
except KeyboardInterrupt:
    assert not os.path.exists("stopped/results.json")
    assert lexmap.top_k([[1, 0]], [[0, 1], [1, 0]], 1)[0] == 1
else:
    raise SystemExit("it was not stopped")
"""
    play(FEED.format("os.kill(os.getpid(), signal.SIGINT)") + scene, endless)


def test_ctrl_c_ends_the_command(piped):
    Path("config.yaml").write_text(json.dumps(piped))
    with (
        subprocess.Popen(
            [sys.executable, "-m", "lexmap", "run", "config.yaml"],
            # A shell's background jobs inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as command,
        open("pipe", "w"),
    ):
        command.send_signal(signal.SIGINT)
        assert command.wait(PATIENCE) == -signal.SIGINT


def test_a_forked_child_can_work(config):
    scene = """
lexmap.run(config)
if os.fork() == 0:
    os._exit(lexmap.run(config, out="child")["test"]["covered"])
assert os.waitstatus_to_exitcode(os.wait()[1]) == 100
"""
    play(scene, config)
