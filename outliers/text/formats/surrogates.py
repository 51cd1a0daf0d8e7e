"""Java and JavaScript write an emoji in XML as two references, which XML forbids."""

import re

_NUMBER = rb"[xX]0{0,4}[dD][89a-fA-F][0-9a-fA-F]{2}|5[5-7][0-9]{3}"
_REFERENCES = re.compile(rb"&#(?:%s);(?:&#(?:%s);){0,99}" % (_NUMBER, _NUMBER))


def with_whole_characters(xml: bytes) -> bytes:
    """Turn `&#55357;&#56832;` into `&#128512;`, and a half without its partner into U+FFFD."""
    return _REFERENCES.sub(_joined, xml)


def _joined(found: re.Match[bytes]) -> bytes:
    numbers = re.findall(rb"#(x?)(\w+)", found[0].lower())
    halves = "".join(chr(int(digits, 16 if is_hex else 10)) for is_hex, digits in numbers)
    text = halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text.encode("ascii", "xmlcharrefreplace")
