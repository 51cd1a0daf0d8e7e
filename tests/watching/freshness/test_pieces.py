import random

from outliers.text.content import Body
from outliers.watching.freshness import pieces
from outliers.watching.freshness.authored import markdown_blocks
from outliers.watching.freshness.pieces import PieceReader, markdown_pieces

PARTS = [
    "A paragraph that was wrapped in\n2024. It has a [link][Here] and [another one].",
    "# Heading",
    "Underlined\n----------",
    "- one\n- two\n  - inner\n\n  more of two",
    "1. first\n2. second\n\n   ```\n   code\n\n   # more\n   ```",
    "```sh\n# comment\n\n- dash\n\n*star*\n```",
    "````\n```\n\n# inner\n```\n````",
    "~~~\n\n1. tilde\n~~~",
    "<!-- hidden\n\n# also hidden\n-->",
    "<script>\n\nlet x\n</script>",
    "<table>\n\n<tr><td>a</td><td>b</td></tr>\n\n</table>",
    "| a | b |\n|---|---|\n| c | d |",
    "> quoted\n> - item",
    "[here]: https://example.org/a 'Title'\n[another  one]:\n  <https://example.org/b>",
]


def words_and_links(blocks):
    return [(block.text, block.links) for block in blocks]


def test_the_pieces_read_as_the_whole_does():
    for seed in range(60):
        chance = random.Random(seed)
        text = "\n\n".join(chance.choices(PARTS, k=6)) + chance.choice(["", "\n", "\n\n```\n\n# x"])
        text = text.replace("\n", chance.choice(["\n", "\r\n"]))
        apart = [block for piece in markdown_pieces(text) for block in markdown_blocks(piece)]
        assert words_and_links(apart) == words_and_links(markdown_blocks(text)), text


def test_only_what_changed_is_parsed_again(monkeypatch):
    old = "- [one]\n- two\n- three\n\n[one]: /a\n"
    known = PieceReader().read(Body(old, "", "a.md"), {})[1]
    parsed = []
    monkeypatch.setattr(pieces, "markdown_blocks", lambda piece: parsed.append(piece) or [])
    PieceReader().read(Body("- new\n" + old.replace("/a", "/b"), "", "a.md"), known)
    assert [piece.split()[-1] for piece in parsed] == ["new", "[one]", "/b"]


def test_an_accent_is_the_same_however_it_is_encoded():
    (one,), (other,) = (PieceReader().read(Body(t, "", "a.md"), {})[0] for t in ("é", "e\u0301"))
    assert one.words == other.words
