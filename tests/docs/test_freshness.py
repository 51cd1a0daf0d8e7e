import random
from pathlib import Path

from tests.sources.repositories import commit, git, save
from tests.watching.freshness.texts import day, html, paragraphs, with_typo


def test_the_examples(manual, cli, serve, monkeypatch):
    chance = random.Random(0)
    git("init", "-b", "main")
    install, upgrade = paragraphs(chance), paragraphs(random.Random(1), 5)
    commit("docs/install.md", install + upgrade)
    commit("docs/index.md", paragraphs(chance), number=10)
    commit("docs/news.md", paragraphs(chance), number=20)
    commit("docs/news.md", paragraphs(chance), number=220)
    save("docs/upgrade.md", "\n\n".join(upgrade))
    commit("docs/install.md", install, author="Bo", number=290)
    commit("docs/install.md", with_typo(install, chance), number=300)
    site = serve({})
    for text in install, paragraphs(chance), paragraphs(chance):
        site.pages["/"] = html(text)
        cli("watch", "add", site.url())
        cli("watch", "run", "--now")
    monkeypatch.setattr("time.time", day(545).timestamp)

    manual.run("docs/freshness.md")

    assert "<loc>https://example.org/news.html</loc>" in Path("sitemap.xml").read_text()
    assert "docs/news.md" in Path("freshness.html").read_text(encoding="utf-8")
    assert cli("freshness", site.url(), "--format", "json").json["pages"][0]["versions"] == 2
