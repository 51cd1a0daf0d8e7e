"""The dictionary as an absolute standard, sections and floods, and reasons."""

import random
import re

import pytest

from outliers import Dictionary, Document, load, rank
from outliers.ranking.methods import sampled
from tests.prose import PROSE
from tests.topics import SAMPLE, flagged_ids, ids_of

GARDEN, STARS, SHOP, BLOG = (
    PROSE[name] for name in ("gardening", "astronomy", "shop", "shop_blog")
)
TYPED = "soil compost seeds plants garden mulch pruning roots weeds flowers watering seedlings"


def reason_of(page, others, **options):
    return next(f.reason for f in rank([*others, page], **options) if f.id == page.id)


def doorways(count):
    """Pages from one pattern, with too many blanks filled to be copies of each other."""
    draw = random.Random(0)
    blanks = re.findall(r"[a-z]{6,}", " ".join(page.text for page in PROSE["car_posts"]))
    words = PROSE["car_posts"][0].text.split()
    return [
        Document(
            f"doorway-{number}",
            " ".join(draw.choice(blanks) if place % 7 == 6 else w for place, w in enumerate(words)),
        )
        for number in range(count)
    ]


@pytest.mark.parametrize("guide", ["resumes", "recipes", "built", "typed"])
def test_a_collection_that_does_not_match_is_flagged_whole(guide):
    own = {"built": Dictionary.build(PROSE["cooking_posts"]), "typed": Dictionary(TYPED.split())}
    ranking = rank(STARS, dictionary=own.get(guide, guide))
    assert flagged_ids(ranking) == ids_of(STARS)
    assert ranking.remarks[0].startswith("No page matches the dictionary")
    assert len({re.search("lacks [^;]*", finding.reason)[0] for finding in ranking}) > 1


def test_a_collection_that_matches_a_typed_list_is_left_alone():
    assert rank(GARDEN, dictionary=Dictionary(TYPED.split())).flagged == ()


def test_a_blog_beside_a_shop_belongs_and_is_named():
    ranking = rank(SHOP + GARDEN)
    assert ranking.flagged == ()
    assert re.fullmatch(
        r"Found 2 topics that belong: .+ \(2\d pages\); .+ \(2\d pages\)\.", ranking.remarks[0]
    )
    assert "soil" in ranking.remarks[0]


def test_a_sites_own_folder_speaks_for_a_section():
    def blog_score(folder):
        pages = [Document(p.id, p.text, url=f"https://a.example/shop/{p.id}") for p in SHOP + BLOG]
        pages += [
            Document(p.id, p.text, url=f"https://a.example/{folder}/{p.id}") for p in STARS[:5]
        ]
        return sum(f.score for f in rank(pages) if f.id.startswith("astronomy"))

    assert blog_score("blog") < blog_score("shop")


@pytest.mark.parametrize("sample_size", [800, 50])
def test_doorway_pages_do_not_vouch_for_each_other(sample_size, monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLE_SIZE", sample_size)
    ranking = rank(GARDEN + doorways(46))
    assert not any(finding.duplicate_of for finding in ranking)
    assert flagged_ids(ranking) == ids_of(doorways(46))
    assert re.search(r"made from one pattern.*\((46|about \d\d) pages\)", ranking.remarks[0])


def test_a_reason_names_the_kind():
    advert = reason_of(PROSE["job_adverts"][1], load(SAMPLE), dictionary="resumes")
    assert re.match(r"reads like a job advert \(\w+(, \w+)+\), not a resume; lacks ", advert)
    assert reason_of(PROSE["spam"][0], SHOP).startswith("reads like pharmacy spam (")
    assert reason_of(STARS[1], GARDEN).startswith("is about astronomy and space (")


def test_a_genre_is_not_named_by_small_words_alone():
    text = "I think I know what it is but I do not know if I did it, so what do I do with my kite?"
    reason = reason_of(Document("note", text), load(SAMPLE), dictionary="resumes")
    assert reason.startswith("does not read like a resume")


def test_spam_is_not_named_where_it_is_the_subject():
    casinos = [Document(p.id, f"{p.text} {PROSE['spam'][1].text}") for p in SHOP]
    assert not any("gambling" in finding.reason for finding in rank(casinos, top=5))


@pytest.mark.parametrize("method", ["adaptive", "ngram"])
def test_no_page_lacks_a_word_of_its_title_or_its_template(method):
    def lacks(**more):
        return set(
            re.search("lacks ([^;]*)", reason_of(method=method, top=1, **more))[1].split(", ")
        )

    word = min(lacks(page=STARS[0], others=GARDEN))
    titled = Document(STARS[0].id, STARS[0].text, title=f"{word}.contrib.measure")
    assert word not in lacks(page=titled, others=GARDEN)
    menu = f"Welcome to our pages on {word} and on very much else besides that. "
    framed = [Document(page.id, menu + page.text) for page in [STARS[0], *GARDEN]]
    assert word not in lacks(page=framed[0], others=framed[1:])
