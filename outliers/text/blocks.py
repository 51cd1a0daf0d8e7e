"""Where one block of text ends and the next begins.

Readers give *raw text*: as they found it, with a `BREAK` between blocks. Ranking needs only its
words, so it is split and tidied only when somebody asks for the blocks.
"""

BLOCK_TAGS = frozenset(
    """address article aside blockquote body br button caption center dd details dialog dir div dl
    dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main
    listing menu nav ol optgroup option p plaintext pre search section select summary table td
    textarea th title tr ul xmp
    """.split()  # noqa: SIM905
)
BREAK = "\x1e"
"""Python counts it as white space."""
_LINE_ENDS = "\n\r\v\f\x1c\x1d\x85\u2028\u2029"


def lines_as_blocks(text: str) -> str:
    """Splitting would take gigabytes for a large file of short lines."""
    for end in _LINE_ENDS:
        text = text.replace(end, BREAK)
    return text


def split_blocks(raw_text: str) -> tuple[str, ...]:
    """Collapse the white space in each block, and drop the empty ones."""
    return tuple(
        [
            # Every kind of white space but the plain one is unprintable.
            piece if "  " not in piece and piece.isprintable() else " ".join(piece.split())
            for piece in map(str.strip, raw_text.split(BREAK))
            if piece
        ]
    )


def visible_length(raw_text: str) -> int:
    """Count the characters that are neither white space nor control codes."""
    import numpy as np

    # Latin-1 has those in the first 33 places of either half.
    return int(
        np.count_nonzero(np.frombuffer(raw_text.encode("latin-1", "replace"), np.uint8) & 127 > 32)
    )


def shows_at_most(raw_text: str, length: int) -> bool:
    """Compare `visible_length` with a limit. The start of a long text mostly settles it."""
    if len(raw_text) <= length:
        return True
    start = raw_text[: length * 3 // 2]
    return visible_length(start) <= length and visible_length(raw_text) <= length
