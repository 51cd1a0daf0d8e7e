"""Judge the kinds that reasons name, against the pools' classes."""

from functools import cache
from pathlib import Path

from ranking_data import Task, read_pool

from outliers import Ranking
from outliers.ranking.kinds import bundled_kinds

# The kinds that are true of every text of a pool, or of a class. Model-labelled. A text may truly
# be of another kind too, such as business news on cars, so the measure errs on the strict side.
TRUE_KINDS = {
    "bbc": "news",
    "bbc:business": "business finance",
    "bbc:entertainment": "film music stage literature celebrity art",
    "bbc:politics": "politics",
    "bbc:sport": "sport",
    "bbc:tech": "hardware programming security video-games",
    "complaints": "finance forum law",
    "complaints:mortgage": "real-estate",
    "dbpedia": "encyclopedia",
    "dbpedia:album": "music",
    "dbpedia:animal": "wildlife biology",
    "dbpedia:athlete": "sport",
    "dbpedia:building": "history religion",
    "dbpedia:company": "business finance",
    "dbpedia:film": "film",
    "legal_pages": "legal-terms law",
    "legal_pages:cookies": "privacy",
    "legal_pages:privacy": "privacy",
    "legal_pages:terms": "terms licence",
    "newsgroups": "forum",
    "newsgroups:alt.atheism": "religion philosophy",
    "newsgroups:comp.os.ms-windows.misc": "hardware programming",
    "newsgroups:comp.sys.mac.hardware": "hardware",
    "newsgroups:misc.forsale": "product",
    "newsgroups:rec.motorcycles": "cars",
    "newsgroups:rec.sport.hockey": "sport",
    "newsgroups:sci.electronics": "engineering hardware",
    "newsgroups:sci.space": "astronomy",
    "newsgroups:talk.politics.guns": "politics crime law military",
    "newsgroups:talk.politics.misc": "politics law",
    "recipes": "cooking advice",
    "recipes:Cocktail": "drinks",
    "reddit": "forum",
    "reddit:AskCulinary": "cooking",
    "reddit:AskHistorians": "history military",
    "reddit:Fitness": "fitness",
    "reddit:buildapc": "hardware",
    "reddit:learnprogramming": "programming",
    "reddit:legaladvice": "law crime",
    "resumes": "work",
    "resumes-2": "work",
    "resumes-2:advert": "job-advert",
    "resumes-2:resume": "resume programming",
    "resumes:job": "job-advert",
    "resumes:resume": "resume",
    "webkb": "education programming",
    "webkb:faculty": "resume",
    "webkb:staff": "resume",
    "webkb:student": "resume",
}


def judge_kinds(data: Path, task: Task, ranking: Ranking) -> list[bool | None]:
    """For each flagged outlier of an English pool: is its named kind true? None if it has none."""
    kinds, verdicts = bundled_kinds(), []
    for finding in ranking.flagged:
        if finding.id in task.outliers and (true := true_kinds(data).get(finding.id)):
            names = zip(kinds.keys, kinds.names, strict=True)
            named = {
                key
                for key, name in names
                if any(f"{verb} {name} (" in finding.reason for verb in ("is about", "reads like"))
            }
            verdicts.append(bool(named & true) if named else None)
    return verdicts


@cache
def true_kinds(data: Path) -> dict[str, set[str]]:
    return {
        document.id: set(
            f"{TRUE_KINDS.get(pool, '')} {TRUE_KINDS.get(f'{pool}:{label}', '')}".split()
        )
        for pool in {name.partition(":")[0] for name in TRUE_KINDS}
        for label, documents in read_pool(data, pool)[1].items()
        for document in documents
    }
