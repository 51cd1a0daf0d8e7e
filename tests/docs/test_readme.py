import shutil
from pathlib import Path

from tests.topics import RECRUITERS, SAMPLE


def test_the_output_is_real(manual, serve):
    shutil.copytree(SAMPLE.parent, "corpora")
    site = serve({f"/{page.name}": page.read_bytes() for page in sorted(SAMPLE.iterdir())})
    Path("urls.txt").write_text("\n".join(map(site.url, site.pages)))
    names = manual.run("README.md", replace={"http://127.0.0.1:8000": site.url("")})
    assert {one.id.rpartition("/")[2] for one in names["ranking"].flagged} == RECRUITERS
