"""Tell a site's home page by its address."""

import re

_LANGUAGES = "en de fr es it pt nl pl ru tr zh ja ko sv da nb no fi cs sk hu ro bg el uk ar he id"
_LOCALE = rf"({_LANGUAGES.replace(' ', '|')})([-_][a-z]{{2}})?"
_HOME = re.compile(
    rf"(https?://)?[^/?#]+/*({_LOCALE}(/|\b))?((index|home|default)(\.\w+)?/?)?(#.*)?", re.I
)


def is_home_page(url: str) -> bool:
    """True of `/`, `/home`, `/index.php` and `/en-us/`; not of `/tv/` or `/?p=12`."""
    return _HOME.fullmatch(url) is not None
