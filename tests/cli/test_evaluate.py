import csv
import io
import random
from pathlib import Path

import pytest
from sklearn import metrics

from tests.topics import documents_on, write_jsonl

PAGES = Path(__file__).parents[2] / "corpora" / "resumes"
LABELS = PAGES.with_name("resumes-labels.csv")
ROWS = list(csv.DictReader(LABELS.read_text(encoding="utf-8").splitlines()))
OUTLIERS = [row["id"] for row in ROWS if row["outlier"] == "1"]


@pytest.mark.parametrize("method", ["adaptive", "paper"])
def test_the_figures_are_those_of_ranks_own_output(cli, method):
    options = ["--dict", "resumes", "--method", method, "--top", 6, "--format", "json"]
    documents = cli("rank", PAGES, *options).json["documents"]
    truth = [Path(document["id"]).name in OUTLIERS for document in documents]
    scores = [document["score"] for document in documents]

    figures = cli("evaluate", PAGES, "--labels", LABELS, *options).json["methods"][method]
    found = sum(truth[:6])
    counts = [figures[key] for key in ("tp", "fp", "fn", "tn")]
    assert counts == [found, 6 - found, 4 - found, 24 + found]
    assert figures["precision_at_n"] == sum(truth[:4]) / 4
    assert figures["auroc"] == pytest.approx(metrics.roc_auc_score(truth, scores))
    assert figures["seconds"] > 0


def test_methods_stand_side_by_side_and_each_page_is_fetched_once(cli, serve):
    site = serve({f"/{page.name}": page.read_bytes() for page in PAGES.iterdir()})
    urls = "\n".join(map(site.url, site.pages))
    methods = ["--method", "Paper, adaptive", "--method", "ngram"]
    run = cli("evaluate", "-", "--labels", LABELS, "--no-cache", *methods, stdin=urls)
    assert run.out.splitlines()[0].split() == ["measure", "paper", "adaptive", "ngram"]
    assert "34 labelled documents, with n = 4 outliers" in run.out
    assert sorted(request.path for request in site.requests) == sorted([*site.pages, "/robots.txt"])


@pytest.mark.parametrize("naming", [[], ["--id-column", "Article No"]])
def test_a_table_may_hold_its_own_labels_and_be_judged_by_group(cli, naming):
    rows = [
        [topic, one.text, 0] for topic in ("cooking", "sailing") for one in documents_on(topic, 20)
    ]
    rows[0][::2] = "sailing", 1
    with Path("rows.csv").open("w", newline="", encoding="utf-8") as file:
        numbered = ([f"A{number}", *row] for number, row in enumerate(rows))
        csv.writer(file).writerows([["Article No", "topic", "text", "outlier"], *numbered])
    Path("copy.csv").write_bytes(Path("rows.csv").read_bytes())
    labels = "copy.csv" if naming else "./rows.csv"
    run = cli(
        "evaluate", "rows.csv", "--labels", labels, "--by", "topic", "--format", "jsonl", *naming
    )
    assert [run.json[key] for key in ("tp", "fp", "fn", "tn")] == [1, 0, 0, 39]
    assert ("--id-column 'Article No'" in run.err) == (not naming)


def test_a_skipped_outlier_is_ranked_last_and_missed(cli):
    Path("blank.html").write_text("")
    Path("odd.txt").write_text("blank.html\n")
    run = cli("evaluate", PAGES, "blank.html", "--labels", "odd.txt", "--format", "csv")
    [figures] = csv.DictReader(io.StringIO(run.out))
    assert (figures["tp"], figures["fn"], figures["auroc"]) == ("0", "1", "0.0")
    assert "1 skipped document counted as ranked last: blank.html (empty)" in run.err
    run = cli("evaluate", PAGES, "blank.html", "--labels", "odd.txt", "--format", "json")
    [skip] = run.json["methods"]["adaptive"]["skipped"]
    assert list(skip) == ["id", "kind", "reason"]


def test_stray_labels_and_unlabelled_documents_are_reported(cli):
    kept = "".join(f"{row['id']},{row['outlier']}\n" for row in ROWS[1:])
    Path("labels.csv").write_text(f"id,outlier\n{kept}lost.html,1\n")
    run = cli("evaluate", PAGES, "--labels", "labels.csv", "--format", "json")
    assert run.json["unmatched_labels"] == ["lost.html"]
    assert run.json["unlabelled"] == [str(PAGES / ROWS[0]["id"])]
    assert sum(run.json["methods"]["adaptive"][key] for key in ("tp", "fp", "tn", "fn")) == 33
    assert "1 label matched no document: lost.html" in run.err
    assert "1 document had no label" in run.err


def test_experiments_run_the_papers_trials_that_fit_and_repeat_in_any_order(cli):
    options = ["--labels", LABELS, "--dict", "resumes", "--experiments", "--format", "json"]
    run = cli("evaluate", PAGES, *options, "--method", "paper")
    trials = run.json["experiments"]
    assert [(trial["series"], trial["relevant"], trial["outliers"]) for trial in trials] == [
        *(("fewer", 4 * count, count) for count in (1, 2, 3, 4)),
        ("equal", 3, 3),
        ("more", 1, 4),
    ]
    assert "Only 6 of the 30 trials fit" in run.err
    backwards = sorted(PAGES.iterdir(), reverse=True)
    assert cli("evaluate", *backwards, *options, "--method", "paper").json["experiments"] == trials


def test_all_30_trials_find_planted_outliers_and_sum_up_as_the_papers_tables_do(cli):
    chance = random.Random(0)
    topics = ["flour sugar butter oven whisk dough", "hull mast anchor tide harbour sail"]
    rows = [
        f"{number},{' '.join(chance.choices(topics[number % 2].split(), k=40))},{number % 2}"
        for number in range(140)
    ]
    Path("rows.csv").write_text("\n".join(["id,text,outlier", *rows]))
    Path("baking.txt").write_text(topics[0].replace(" ", "\n"))
    run = cli(
        "evaluate", "rows.csv", "--labels", "rows.csv", "--dict", "baking.txt", "--experiments"
    )
    assert [" ".join(line.split()) for line in run.out.splitlines() if " all " in line] == [
        "all 286 84 84 (1.00) 50 (0.60) 19.8 (0.24)",
        "all 208 208 208 (1.00) 114 (0.55) 104.0 (0.50)",
        "all 84 286 286 (1.00) 213 (0.74) 221.8 (0.78)",
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--labels", "missing.csv"], "cannot read missing.csv"),
        (["--labels", "other.txt"], "no label matches a document"),
        (["--labels", LABELS, "--method", "paper,best"], "'best' is not one of"),
        ([], "give --labels FILE"),
        (["--labels", LABELS, "--query", "x"], "go with --qrels"),
        (["--labels", LABELS, "--qrels", "other.txt"], "takes no --labels"),
        (["--labels", "other.txt", "--report", "other.txt"], "would replace other.txt"),
        (["--labels", LABELS, "--model", "x"], "--model goes with --method semantic"),
    ],
)
def test_bad_input_gets_one_line(cli, options, cause):
    Path("other.txt").write_text("elsewhere.html\n")
    run = cli("evaluate", PAGES, *options)
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1)
    assert cause in run.err


def test_a_crawl_does_not_apply_to_the_examples(cli, serve):
    documents = documents_on("cooking", 12) + documents_on("finance", 2)
    pages = {f"/{page.id}": f"<p>{page.text}" for page in documents[1:]}
    links = "".join(f'<a href="{path}"></a>' for path in pages)
    site = serve(pages | {"/": f"<p>{documents[0].text}{links}"})
    Path("odd.txt").write_text("\n".join(site.url(f"/{page.id}") for page in documents[-2:]))
    examples = write_jsonl("examples.jsonl", documents_on("cooking", 10, seed=1))
    options = ("--crawl", "--like", examples, "--labels", "odd.txt", "--format", "json")
    assert cli("evaluate", site.url(), *options).json["methods"]["adaptive"]["tp"] == 2
