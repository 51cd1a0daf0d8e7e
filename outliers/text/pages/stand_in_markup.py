"""Tell from its markup what a page with almost no text is."""

import re

from selectolax.lexbor import LexborHTMLParser

from outliers.text.pages.main_text import MainText
from outliers.text.pages.markup import html_text, parse_html
from outliers.text.pages.problems import Problem
from outliers.text.pages.stand_ins import stand_in_by_text

_MAX_LABEL = 50
"""Characters in a site's name or a "Loading" line. More than this is a short real page."""

# Only what the vendors' blocking pages hold: their sensor scripts are on ordinary pages too.
_CHALLENGES = (
    "#challenge-form,#challenge-running,#challenge-error-text,#cf-challenge-running,#px-captcha,"
    "#sec-if-cpt-container,#anubis_challenge,iframe[src*='captcha-delivery.com'],"
    "script[src*='captcha-delivery.com'],iframe[src*=_Incapsula_Resource],script[src*='/chl_page/']"
)
_PASSWORD_FIELD = "input[type=password i]:not([hidden] *,[style*=none] *,.modal *,dialog *)"
_CAPTCHAS = ".g-recaptcha,.h-captcha,.cf-turnstile,script[src*='awswaf.com']"
_PARKING_HOSTS = ("sedoparking.com", "parkingcrew.net", "parking-lander", "bodis.com")
_PARKING = ",".join(
    ["html[data-adblockkey]"]
    + [f"{tag}[src*='{host}']" for tag in ("script", "iframe", "frame") for host in _PARKING_HOSTS]
)
APP_ROOTS = (
    "#root,#app,#__next,#__nuxt,#___gatsby,#react-root,#app-root,#svelte,#q-app,app-root,"
    "[ng-view],[ui-view],[data-reactroot]"
)
_PROMPT_FORWARD = re.compile(r"\s*\d\s*[;,]\s*\S")
PROGRAMS = "script:not([type]),script[type*=script i],script[type=module]"


def stand_in_by_markup(html: str, title: str, main: MainText) -> Problem | None:
    tree = parse_html(html)
    if tree.css_first(_CHALLENGES):
        return Problem.named("bot-challenge")
    if tree.css_first(_PARKING):
        return Problem.named("parked")
    # Forms and buttons are no part of the main text, but they are most of a wall.
    for raw_text in (main.own if main.size else title, main.raw_text, html_text(html)):
        if problem := stand_in_by_text(title, raw_text):
            return problem
    if _forwards(tree, main):
        return Problem.named("forwards")
    if main.size > _MAX_LABEL:
        return None
    if tree.css_first(_PASSWORD_FIELD) and main.size < _MAX_LABEL // 2:
        return Problem.named("log-in")
    if tree.css_first(_CAPTCHAS) and not tree.css_first("textarea,input[type=email i]"):
        return Problem.named("bot-challenge")
    if _is_drawn_by_scripts(tree, main):
        return Problem.named("needs-javascript")
    return Problem.named("frames") if not main.raw_text and tree.css_first("frame,iframe") else None


def _is_drawn_by_scripts(tree: LexborHTMLParser, main: MainText) -> bool:
    if not tree.css_first(PROGRAMS):
        return False
    if any("javascript" in html_text(node.text()).lower() for node in tree.tags("noscript")[:5]):
        return True
    root = tree.css_first(APP_ROOTS)
    if root and not html_text(root.html or "").strip():
        return True
    # A page that is one picture has no text either, whatever script counts its visitors.
    return not main.raw_text and not tree.css_first("body img,video,frame")


def _forwards(tree: LexborHTMLParser, main: MainText) -> bool:
    """A page with text of its own must leave within ten seconds, or it means to be read."""
    refresh = tree.css_first("meta[http-equiv=refresh i]:not(noscript *)")
    if refresh is None:
        return False
    return not main.raw_text or bool(_PROMPT_FORWARD.match(refresh.attributes.get("content") or ""))
