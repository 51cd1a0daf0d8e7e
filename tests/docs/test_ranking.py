import shutil
from pathlib import Path

from tests.topics import SAMPLE, documents_on

COOKING, STRANGERS = documents_on("cooking", 20), documents_on("finance", 2)


def test_the_examples(manual, serve):
    shutil.copytree(SAMPLE.parent, "corpora")
    pages = {f"/{page.id}": f"<p>{page.text}</p>" for page in COOKING[1:] + STRANGERS}
    links = "".join(f'<a href="{path}"></a>' for path in pages)
    site = serve(pages | {"/": f"<p>{COOKING[0].text}</p>{links}"})

    names = manual.run("docs/ranking.md", replace={"https://example.org/": site.url()})

    reviewed = sorted(Path("reviewed.txt").read_text().split())
    assert reviewed == [site.url(f"/{page.id}") for page in STRANGERS]
    assert len(names["ranking"].flagged) == 4
