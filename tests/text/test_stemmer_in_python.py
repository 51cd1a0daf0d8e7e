import subprocess
import sys

from outliers.text.words.analyzer import Analyzer

TEXTS = {"en": "managed relational ponies", "de": "Häuser bauende Kinder", "ru": "красивые книги"}


def test_stems_are_the_same_without_the_compiled_stemmer():
    code = (
        "import sys; sys.modules['Stemmer'] = None;"
        "from outliers.text.words.analyzer import Analyzer;"
        f"print(ascii([Analyzer.of(code).terms(text) for code, text in {TEXTS!a}.items()]))"
    )
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    stems = [Analyzer.of(code).terms(text) for code, text in TEXTS.items()]
    assert printed.strip() == ascii(stems) and stems[0] == ["manag", "relat", "poni"]
