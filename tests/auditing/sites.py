"""Small model-written sites, and spam that no weight was fitted on."""

import random
from html import escape

from outliers import Document, audit
from tests.prose import PROSE

CASINO = (
    "New players at this casino get a bonus on their first three deposits, and fifty spins on the "
    "slot of the week. Winnings are paid out within a day."
)
LOAN = (
    "Short of cash until the end of the month? A payday loan from one of our lenders can be "
    "approved in minutes, even if your credit is poor."
)
LINKS = (
    '<a href="https://rx-night.example/">order cialis cheap</a> '
    '<a href="https://fortune-wheel.example/">real money slots</a>'
)
SENTENCES = {
    "casino": [
        "The casino pays its jackpot winners within a day, and charges nothing for a withdrawal.",
        "Every new player gets a welcome bonus and free spins on the latest slots.",
        "Our live dealers run blackjack, roulette and baccarat tables all night.",
        "Wagering requirements say how often a bonus must be played before a payout.",
        "Progressive slots add a part of every bet to a jackpot that keeps growing.",
        "Poker tournaments start each hour, with buy-ins for every bankroll.",
        "Gambling should stay fun, so set a deposit limit before you play.",
        "VIP players earn cashback on their weekly wagers and higher table stakes.",
    ],
    "loans": [
        "A personal loan is repaid in equal monthly installments at a fixed interest rate.",
        "The APR includes the lender's fees, so use it to compare loans.",
        "Borrowers with bad credit may qualify with a guarantor or with collateral.",
        "A payday loan is costly, and a cash advance on a credit card is hardly better.",
        "Debt consolidation replaces several repayments with one cheaper loan.",
        "Lenders run a credit check before they approve an application to borrow.",
        "You may refinance a loan when rates fall, if the lender allows early repayment.",
        "Approved funds are deposited in the borrower's account the next day.",
    ],
    "japanese": [
        "人気ブランドの財布を激安で通販しています。",
        "当店の商品はすべて送料無料でお届けします。",
        "新作の腕時計が入荷しました、数量限定です。",
        "お客様の満足度が高く、品質には自信があります。",
        "ご注文から三日以内に発送いたします。",
        "バッグや靴など幅広い品揃えをご覧ください。",
    ],
    "german": [
        "Im Frühjahr säen wir die Bohnen direkt in das Beet und halten die Erde feucht.",
        "Die Rosen werden geschnitten, sobald die Forsythien blühen.",
        "Kompost verbessert den Boden und hält das Wasser an den Wurzeln.",
        "Tomaten brauchen einen sonnigen Platz und ein Dach gegen den Regen.",
        "Im Herbst pflanzen wir die Zwiebeln der Tulpen und decken sie mit Laub ab.",
        "Schnecken sammelt man am besten abends nach dem Gießen ein.",
    ],
}


def paragraphs_on(subject, seed):
    return random.Random(seed).sample(SENTENCES[subject], 5)


def page(title, paragraphs, *, menu="", language="en"):
    body = "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
    return (
        f'<html lang="{language}"><head><title>{escape(title)} | Fernside</title></head><body>'
        f"<nav>{menu}</nav><main><h1>{escape(title)}</h1>{body}</main>"
        "<footer><p>Fernside is written and kept by volunteers.</p></footer></body></html>"
    )


class Site:
    """A home page that links to every page, and a menu of the first few."""

    def __init__(self, texts=None, labels=("One", "Two", "Three")):
        texts = texts or [document.text.split("\n") for document in PROSE["gardening"]]
        paths = ["/", *(f"/notes/{number}" for number in range(1, len(texts)))]
        items = zip(paths, ("Home", *labels), strict=False)
        self.menu = "".join(f'<li><a href="{path}">{label}</a></li>' for path, label in items)
        self.pages = {}
        for path, paragraphs in zip(paths, texts, strict=True):
            self.add(path, " ".join(paragraphs[0].split()[:5]), paragraphs, linked=False)
        self.insert("/", "".join(f'<a href="{path}"></a>' for path in paths))

    def add(self, path, title, paragraphs, *, linked=True, language="en"):
        self.pages[path] = page(title, paragraphs, menu=self.menu, language=language)
        if linked:
            self.insert("/", f'<a href="{path}"></a>')

    def insert(self, path, html, before="</main>"):
        assert before in self.pages[path]
        self.pages[path] = self.pages[path].replace(before, html + before, 1)

    def documents(self):
        return [
            Document.from_html(html, id=path, url=f"https://fernside.example{path}")
            for path, html in self.pages.items()
        ]

    def findings(self, level="problem", **options):
        return [one for one in audit(self.documents(), **options).findings if one.level == level]

    def problems(self, **options):
        return sorted((one.id, one.kind) for one in self.findings(**options))
