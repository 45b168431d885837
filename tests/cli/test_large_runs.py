import gc
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from cli_support import java, put

from lance_cli.commands import analysis
from lance_cli.java.declarations import Unit
from lance_cli.main import main
from lance_cli.suggest import Suggester
from lance_cli.workspace import cores, habit_cache

# Each process prints a line when it is at work; the main one then waits to be stopped.
WAITING = """
import os, sys, time
from lance_cli.workspace import cores

def work(job):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(60 if job == os.getpid() else 0.5)
    return bytes(1_000_000)

if __name__ == "__main__":
    cores.usable_cores = lambda: 2
    try:
        cores.spread(work, [os.getpid(), 0, 0], lambda done, total: None)
    except KeyboardInterrupt:
        sys.exit(130)
"""


@pytest.fixture
def many_batches(repository, monkeypatch):
    for number in range(12):
        put(f"shop/Store{number}.java", java("remove", f"drop{number}", name=f"Store{number}"))
    monkeypatch.setattr(analysis, "_BATCH_BYTES", 1500)
    monkeypatch.setattr(cores, "usable_cores", lambda: 1)


def test_the_result_is_the_same_on_one_core_or_several(many_batches, suggest, monkeypatch):
    put("shop/Broken.java", "class Broken { void f( }")
    put("shop/Old.java", java("remove", name="Old").replace("e) {", 'e) { log.warn("No {}", file, e);'))
    put("selectors.py", "open('imported', 'w')")
    alone = suggest(".", "--explain")
    assert len(alone.records) >= 24 and "Broken.java:1" in alone.err
    shutil.rmtree(".git/lance")
    monkeypatch.setattr(habit_cache, "_WORTH_WORKERS", 1)
    monkeypatch.setattr(habit_cache, "_FILES_PER_JOB", 3)
    monkeypatch.setattr(cores, "usable_cores", lambda: 2)
    # Small jobs would all be done before a worker is up, so this process holds back until its feeder ends.
    spread, taken_here = cores.spread, []

    def report_late(done, total):
        taken_here.append(done)
        while threading.active_count() > threads:
            time.sleep(0.02)

    threads = threading.active_count()
    monkeypatch.setattr(cores, "spread", lambda work, jobs, on_done: spread(work, jobs, report_late))
    assert suggest(".", "--explain") == alone
    assert set(taken_here) == {1} and not Path("imported").exists()


def test_a_second_run_over_many_batches_suggests_nothing(many_batches, suggest):
    for number in range(12):
        quiet = "    void keep(Path file) { try { send(); } catch (IOException e) { failed = true; } }\n}\n"
        put(f"shop/Store{number}.java", java("remove", name=f"Store{number}").removesuffix("}\n") + quiet)
    for threshold in (0.9, 0.5, 0.1):
        suggest(".", "--write", "--threshold", threshold)
        assert suggest(".", "--threshold", threshold).records == []
    assert "log." in Path("shop/Store11.java").read_text()


def test_a_batch_leaves_no_syntax_tree_behind(many_batches, suggest):
    assert suggest(".", "--always").records
    gc.collect()
    assert not [one.path for one in gc.get_objects() if type(one) is Unit and "Store11" in one.path]


def test_a_bug_in_one_file_spares_the_others(monkeypatch, capsys, tmp_path):
    put("A.java", java("keep"))
    put("B.java", java("crash"))
    proper = Suggester._suggestion
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(
        Suggester,
        "_suggestion",
        lambda self, one: 1 / (one.request.method.name != "crash") and proper(self, one),
    )
    assert main(["suggest", ".", "--format", "concise"]) == 2
    out, err = capsys.readouterr()
    assert out.startswith("A.java:") and err.startswith("lance: B.java: internal error")


@pytest.mark.parametrize(("stop", "status"), [("interrupt", 130), ("kill", -signal.SIGKILL)])
def test_workers_end_in_silence_with_the_run(stop, status):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen([sys.executable, put("waiting.py", WAITING)], **options) as run:
        assert run.stdout.readline() != run.stdout.readline()
        os.killpg(run.pid, signal.SIGINT) if stop == "interrupt" else run.kill()
        # The pipes close only once every process has ended.
        assert (run.communicate(timeout=30)[1], run.returncode) == (b"", status)
