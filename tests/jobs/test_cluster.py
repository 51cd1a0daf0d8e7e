"""A real Dask scheduler, with workers in processes of their own."""

import subprocess
import sys
from pathlib import Path

import pytest

from outliers import Document
from outliers.runtime import cluster
from tests.sources.samples import write_parquet, write_warc
from tests.topics import documents_on, write_jsonl

DOCUMENTS = documents_on("cooking", 90) + documents_on("finance", 4)
LOOPBACK = {"dashboard_address": None, "host": "127.0.0.1", "protocol": "tcp://"}


@pytest.fixture
def dask(tmp_path):
    """A scheduler here, and two workers that stand in another folder."""
    from distributed import Client, LocalCluster

    with LocalCluster(n_workers=0, **LOOPBACK) as scheduler, Client(scheduler) as client:
        address = scheduler.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--nthreads", "1", "--host", "127.0.0.1", "--no-dashboard"]
        workers = [
            subprocess.Popen(command, stderr=subprocess.DEVNULL, cwd=tmp_path.parent)
            for _ in range(2)
        ]
        try:
            client.wait_for_workers(2, timeout=120)
            yield address, workers, client
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def as_jsonl(stem, documents):
    write_jsonl(f"{stem}.jsonl", documents)


def as_parquet(stem, documents):
    write_parquet(f"{stem}.parquet", [{"id": each.id, "text": each.text} for each in documents])


def as_warc(stem, documents):
    pages = [(f"http://a.test/{each.id}", "200 OK", {}, each.text.encode()) for each in documents]
    write_warc(f"{stem}.warc.gz", pages)


def test_a_cluster_gives_the_same_ranking_also_when_a_worker_dies(dask, cli, monkeypatch):
    address, workers, client = dask
    Path("shards").mkdir()
    copy = Document("copy", DOCUMENTS[0].text)
    for part, write in enumerate([as_jsonl, as_parquet, as_warc] * 2):
        write(f"shards/{part}", [*DOCUMENTS[part::6], copy])
    command = ["rank", "shards", "--dict", "recipes", "--format", "json"]
    expected = cli(*command).json
    assert len(expected["documents"]) == 100
    assert cli(*command, "--cluster", address, "--report", "report.html").json == expected

    with monkeypatch.context() as patch:
        patch.setattr(cluster, "_RELEASE", "0.0")
        assert "every worker need" in cli(*command, "--cluster", address).err

    calls, real_map = [], cluster.ClusterBatches.map

    def map_and_kill(batches, *arguments, **options):
        calls.append(len([keys for keys in client.has_what().values() if keys]))
        if len(calls) == 3:
            workers[0].kill()
        return real_map(batches, *arguments, **options)

    monkeypatch.setattr(cluster.ClusterBatches, "map", map_and_kill)
    assert cli(*command, "--cluster", address).json == expected
    assert calls[2] == 2, "both workers held batches when one died"


def test_a_cluster_gives_the_same_ranking_by_group_and_by_embeddings(dask, cli):
    Path("shards").mkdir()
    dump = Document("dump", "3.14159 " * 9)
    for part in range(2):
        rows = [*DOCUMENTS[part::2], dump]
        write_jsonl(f"shards/{part}.jsonl", rows, label=part, vector=[part, 1])
    command = ["rank", "shards", "--by", "label", "--embedding-column", "vector", "--format", "csv"]
    expected = cli(*command).out
    assert "a number dump" in expected
    assert cli(*command, "--cluster", dask[0]).out == expected


def test_an_absent_scheduler_is_named(cli, serve, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    site = serve({})
    site.server_close()
    source = write_jsonl("corpus.jsonl", DOCUMENTS)
    outcome = cli("rank", source, "--cluster", f"tcp://127.0.0.1:{site.server_port}")
    assert outcome.code == 2
    assert "cannot reach a Dask scheduler" in outcome.err


def test_a_scheduler_that_goes_away_midway_is_named(cli, monkeypatch):
    from distributed import LocalCluster

    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 2)
    source, real_map = write_jsonl("corpus.jsonl", DOCUMENTS), cluster.ClusterBatches.map
    with LocalCluster(n_workers=1, processes=False, **LOOPBACK) as scheduler:

        def close_and_map(*arguments, **options):
            scheduler.close()
            return real_map(*arguments, **options)

        monkeypatch.setattr(cluster.ClusterBatches, "map", close_and_map)
        outcome = cli("rank", source, "--cluster", scheduler.scheduler_address)
    assert outcome.code == 2
    assert "lost the Dask scheduler" in outcome.err
