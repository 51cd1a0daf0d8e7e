"""Worker processes on this machine."""

import multiprocessing
import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest

from outliers import Document, rank
from outliers.runtime import local_batches
from tests.topics import documents_on, write_jsonl

DOCUMENTS = documents_on("cooking", 90) + documents_on("finance", 4)


SCRIPT = """
import multiprocessing, sys, threading
from outliers import Document, rank
from outliers.runtime import local_batches
from tests.topics import documents_on, write_jsonl

class Own: ...

print("started")
multiprocessing.set_start_method(sys.argv[1])
if sys.argv[1] != "fork":  # Beside a thread, Linux starts workers as macOS and Windows do.
    threading.Thread(target=threading.Event().wait, daemon=True).start()
local_batches._BATCH_DOCUMENTS = 5
fields = {"own": Own(), "lock": threading.Lock(), "found_on": "home"}
documents = [Document(d.id, d.text, fields=fields) for d in documents_on("cooking", 20)]
documents.append(Document("blank", "", fields=fields))
ranking = rank(documents, jobs=2)
print(ranking == rank(documents), ranking.skipped[0].reason)
print(sys.modules["__main__"].Own is Own)
"""

WAITING_SCRIPT = """
import os, sys, threading, types
from outliers.runtime import workers

start, task = sys.argv[1:]
if start == "spawn":
    threading.Thread(target=threading.Event().wait, daemon=True).start()
if start == "darwin":
    workers.sys = types.SimpleNamespace(platform=start, modules=sys.modules)
pool = workers.start_pool(2)
for future in [pool.submit(os.getpid) for _ in range(4)]:
    future.result()
pool.submit(exec, "print('ready', flush=True)\\n" + task)
threading.Event().wait()
"""
TASKS = {"idle": "", "busy": "while True: pass", "holding the GIL": "sum(range(10**15))"}


class Fatal(str):
    """Ends the process that receives it, as a parser that crashes would."""

    def __reduce__(self):
        return os._exit, (1,)


@pytest.mark.parametrize("platform", [sys.platform, "darwin"])
def test_workers_give_the_command_the_same_ranking(cli, monkeypatch, platform):
    monkeypatch.setattr(
        "outliers.runtime.workers.sys", SimpleNamespace(platform=platform, modules=sys.modules)
    )
    monkeypatch.setattr(local_batches, "_BATCH_DOCUMENTS", 10)
    command = ["rank", write_jsonl("corpus.jsonl", DOCUMENTS), "--format", "json", "--jobs"]
    assert cli(*command, "2").json == cli(*command, "1").json


@pytest.mark.parametrize(
    ("how", "start_method"),
    [
        (["script.py"], "fork"),
        (["script.py"], "spawn"),
        (["-m", "script"], "forkserver"),
        (["-c", SCRIPT], "forkserver"),
        (["-"], "spawn"),
    ],
    ids=["fork", "script", "module", "notebook", "stdin"],
)
def test_a_program_needs_no_main_guard(how, start_method):
    Path("script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, *how, start_method],
        input=SCRIPT,
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
    )
    assert done.stderr == ""
    assert done.stdout.splitlines() == ["started", "True no text; linked from home", "True"]


def test_a_process_that_may_have_no_children_works_alone(monkeypatch):
    monkeypatch.setattr(local_batches, "_BATCH_DOCUMENTS", 10)
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    assert len(rank(DOCUMENTS, jobs=2)) == len(DOCUMENTS)


def test_a_page_that_kills_its_worker_is_skipped_alone(monkeypatch):
    monkeypatch.setattr(local_batches, "_BATCH_DOCUMENTS", 2)
    ranking = rank([Document("fatal", Fatal("text")), *DOCUMENTS[:5]], jobs=2)
    assert [(skip.id, skip.kind) for skip in ranking.skipped] == [("fatal", "unreadable")]
    assert len(ranking) == 5


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a worker that holds the GIL")
@pytest.mark.parametrize(
    ("start", "task", "ending"),
    [
        ("fork", "idle", "SIGTERM"),
        ("fork", "holding the GIL", "SIGKILL"),
        ("spawn", "idle", "SIGKILL"),
        ("spawn", "holding the GIL", "SIGTERM"),
        ("darwin", "busy", "SIGKILL"),
    ],
)
def test_no_process_outlives_a_killed_parent(start, task, ending):
    with subprocess.Popen(
        [sys.executable, "-c", WAITING_SCRIPT, start, TASKS[task]],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
        start_new_session=True,
    ) as parent:
        try:
            assert parent.stdout.readline() == b"ready\n"
            parent.send_signal(signal.Signals[ending])
            # The pipes stay open for as long as a worker or the resource tracker lives.
            parent.communicate(timeout=10)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(parent.pid, signal.SIGKILL)
