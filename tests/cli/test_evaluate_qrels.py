import json
from pathlib import Path

import pytest

from outliers.sources.qrels import read_qrels

TEXTS = {
    "car": "The new sedan has a quiet engine and leather seats.",
    "tax": "File your tax return before the deadline in April.",
    "cat": "The jaguar is a big cat that hunts in the rainforest.",
    "cub": "A jaguar cub stays with the mother cat in the rainforest for two years.",
}
RUN = ["run.txt", "--documents", "texts.jsonl", "--queries", "topics.tsv"]


@pytest.fixture(autouse=True)
def search_files(private_folders):
    rows = [json.dumps({"id": id, "text": text}) for id, text in TEXTS.items()]
    lines = [f"{qid} Q0 {id} {at} {9 - at} run" for qid in (1, 2) for at, id in enumerate(TEXTS, 1)]
    Path("texts.jsonl").write_text("\n".join(rows))
    Path("run.txt").write_text("\n".join(lines))
    Path("topics.tsv").write_text("1\tjaguar cat\n2\ttax return\n")


@pytest.mark.parametrize(
    "qrels",
    [
        "001 0 cat 1\r\n001\t0\tcub\t1\r\n\r\n001 0 car -2\r\n3 0 car 1\r\n",
        "qid iter docno rel\n1 0 cat 1\n1 0 cub 1\n1 0 car 0\n3 0 car 1\n",
        "query-id\tcorpus-id\tscore\n1\tcat\t1\n1\tcub\t1\n1\tcar\t0\n3\tcar\t1\n",
    ],
)
def test_filter_is_measured_beside_the_engines_order(cli, qrels):
    Path("qrels").write_text(qrels, newline="")
    run = cli("evaluate", *RUN, "--qrels", "qrels", "--top", 3, "--format", "json")
    engine, ours = run.json["methods"]["engine"], run.json["methods"]["adaptive"]
    assert (engine["fp"], engine["r_precision"]) == (2, 0)
    assert engine["average_precision"] == pytest.approx((1 / 3 + 2 / 4) / 2)
    assert [ours[key] for key in ("tp", "fp", "tn", "fn", "ndcg_at_10")] == [2, 1, 1, 0, 1]
    assert (run.json["unjudged_topics"], run.json["unsearched_topics"]) == (["2"], ["3"])
    assert "1 unjudged result counted as not relevant" in run.err


def test_a_saved_reply_is_judged_by_url_and_a_repeat_earns_nothing(cli):
    hits = [{"url": f"https://x.org/{id}", "content": TEXTS[id]} for id in ("cat", "cat", "tax")]
    reply = json.dumps({"query": "jaguar", "results": hits})
    Path("qrels").write_text("7 0 https://x.org/cat 1\n")
    run = cli("evaluate", "-", "--qrels", "qrels", "--format", "json", stdin=reply)
    assert (run.json["relevant"], run.json["methods"]["engine"]["average_precision"]) == (1, 1)


@pytest.mark.parametrize(
    ("qrels", "cause"),
    [
        ("", "holds no judgements"),
        ("1 Q0 cat 1 8 run\n", "line 1: a judgement is `qid iter docno rel`"),
        ("1 0 cat high\n", "relevance is a whole number, not 'high'"),
        ("1 0 cat 1\n1 0 cat 0\n", "line 2: topic 1 grades cat twice"),
        ("9 0 cat 1\n", "judges topic 9, but the results are for 1 and 2"),
        ("1 0 dog 1\n", "judges none of the results"),
    ],
)
def test_bad_qrels_get_one_line(cli, qrels, cause):
    Path("qrels").write_text(qrels)
    run = cli("evaluate", *RUN, "--qrels", "qrels")
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert cause in run.err


def test_the_report_has_both_curves_for_the_engine_and_the_method(cli):
    Path("qrels").write_text("1 0 cat 1\n2 0 tax 2\n")
    assert cli("evaluate", *RUN, "--qrels", "qrels", "--report", "report.html").code == 0
    assert Path("report.html").read_text(encoding="utf-8").count("preserveAspectRatio") == 4


@pytest.mark.parametrize("cut", [[], ["--top", 1], ["--threshold", 0.01], ["--sensitivity", 500]])
def test_a_cut_off_keeps_what_it_keeps_in_filter(cli, cut):
    Path("qrels").write_text("1 0 cat 1\n2 0 tax 1\n")
    kept = cli("filter", *RUN, *cut).out.splitlines()
    ours = cli("evaluate", *RUN, *cut, "--qrels", "qrels", "--format", "json").json["methods"]
    assert ours["adaptive"]["tp"] + ours["adaptive"]["fp"] == len(kept)


@pytest.mark.parametrize("option", ["--mixed", "--crawl", "--experiments", "--confidence=99"])
def test_an_option_that_filter_lacks_is_refused(cli, option):
    run = cli("evaluate", *RUN, "--qrels", "qrels", option)
    assert run.code == 2 and f"takes no {option.partition('=')[0]}" in run.err


@pytest.mark.parametrize("method", ["adaptive", "paper"])
def test_the_best_threshold_gives_the_f1_that_it_promises(cli, method):
    Path("qrels").write_text("1 0 cat 1\n2 0 tax 1\n2 0 car 1\n")
    run = ["evaluate", *RUN, "--qrels", "qrels", "--method", method]
    methods = cli(*run, "--top", 1, "--format", "json").json["methods"]
    threshold, f1 = methods[method]["best_threshold"], methods[method]["best_f1"]
    assert methods["engine"]["best_threshold"] is None
    assert f"--threshold {threshold} would have been best" in cli(*run).out
    assert cli(*run, "--threshold", threshold, "-o", "again.json").code == 0
    assert json.loads(Path("again.json").read_text())["methods"][method]["f1"] == pytest.approx(f1)


def test_no_threshold_is_best_when_nothing_is_relevant(cli):
    Path("qrels").write_text("1 0 cat 0\n")
    run = cli("evaluate", *RUN, "--qrels", "qrels")
    assert run.code == 0 and "would have been best" not in run.out


def test_a_topic_has_one_query(cli):
    Path("topics.tsv").write_text("1\tcat\n01\tdog\n2\ttax\n")
    assert "two different queries" in cli("filter", *RUN).err


def test_grades_stay_within_trec_evals_range():
    Path("qrels").write_text("1 0 a -2\n1 0 b 127\n1 0 c 128\n")
    assert read_qrels("qrels").topics == {"1": {"a": 0, "b": 127, "c": 127}}
