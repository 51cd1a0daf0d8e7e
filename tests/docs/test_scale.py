from pathlib import Path

from distributed import LocalCluster

from tests.jobs.test_cluster import LOOPBACK
from tests.topics import documents_on, write_jsonl


def test_the_page(manual):
    Path("shards").mkdir()
    write_jsonl("shards/0.jsonl", documents_on("cooking", 10))
    write_jsonl("shards/1.jsonl", documents_on("cooking", 9, seed=1) + documents_on("finance", 1))
    with LocalCluster(n_workers=1, processes=False, **LOOPBACK) as cluster:
        manual.run("docs/scale.md", replace={"tcp://10.0.0.1:8786": cluster.scheduler_address})
    ranking = Path("ranking.jsonl").read_text()
    assert ranking.count("\n") == 20
    assert Path("same.jsonl").read_text() == ranking
