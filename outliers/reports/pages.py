"""HTML reports: each is one file that works offline."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from outliers.files import PathLike, write_text
from outliers.phrases import counted
from outliers.reports.data import to_json


def web_link(url: str | None) -> str | None:
    """Return the URL if a report may link to it: `javascript:` and its kin stay text."""
    return url if url and re.match(r"https?://", url, re.IGNORECASE) else None


def script_data(value: Any) -> Markup:
    """Return JSON for a script element. With no "<", nothing can end it or open a comment."""
    return Markup(to_json(value).replace("<", "\\u003c"))


def write_page(path: PathLike, template: str, **values: Any) -> None:
    environment = Environment(
        loader=PackageLoader("outliers.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(web_link=web_link, counted=counted)
    write_text(path, environment.get_template(template).render(values))
