"""Pages that scripts write."""

from outliers.text.document import document_from


def app(script, body=""):
    """A page whose script writes with `show`."""
    show = "const show = text => document.getElementById('root').innerHTML = text;"
    return f"<!doctype html><div id=root>{body}</div><script>{show}{script}</script>"


def typed(body, content_type="text/javascript", **headers):
    return 200, {"Content-Type": content_type, **headers}, body


def text_of(reply):
    page = document_from(reply.origin, id=reply.url)
    return f"{page.skipped.kind}: {page.skipped.reason}" if page.skipped else page.text
