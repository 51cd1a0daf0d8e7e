import random

from outliers import Document, rank
from tests.topics import text_on


def manual(product, count, length=50):
    """Pages in one jargon, which differ from another product's only by the name."""
    draw = random.Random(product)
    pages = []
    for number in range(count):
        words = text_on("astronomy", draw, draw.randint(length // 2, length)).split()
        words.insert(draw.randrange(len(words)), product)
        pages.append(Document(f"{product}-{number}", " ".join(words)))
    return pages


def test_a_page_that_never_names_the_subject_ranks_high():
    ranking = rank(manual("skyatlas", 40) + manual("starchart", 1))
    finding = next(each for each in ranking if each.id == "starchart-0")
    assert finding.rank <= 8
    assert "lacks skyatlas" in finding.reason


def test_an_e_mail_address_on_most_pages_is_no_keyword():
    pages = manual("skyatlas", 40)
    signed = [Document(p.id, p.text.replace(" the ", " a@b.org ", 1)) for p in pages[1:]]
    unsigned = next(f for f in rank([pages[0], *signed]) if f.id == pages[0].id)
    assert unsigned.rank > 3
