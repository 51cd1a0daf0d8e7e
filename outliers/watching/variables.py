"""`${NAME}` in a watch's secrets, which stands for an environment variable when it is used."""

import os
import re

from outliers.errors import OutliersError

_REFERENCE = re.compile(r"\$(\$?)\{([A-Za-z_]\w*)\}", re.ASCII)


def variables_in(text: str) -> list[str]:
    return [name for escaped, name in _REFERENCE.findall(text) if not escaped]


def unset_variables(text: str) -> list[str]:
    return [name for name in variables_in(text) if not os.environ.get(name)]


def expanded(text: str) -> str:
    """Raise `OutliersError` if a variable is not set. `$${NAME}` is the text `${NAME}`."""
    if missing := unset_variables(text):
        raise OutliersError(f"the environment variable {missing[0]} is not set")
    return _REFERENCE.sub(lambda found: found[0][1:] if found[1] else os.environ[found[2]], text)


def escaped(text: str) -> str:
    """Return a text that names no variable, and expands to the given one."""
    return _REFERENCE.sub(lambda found: "$" + found[0], text)
