"""Tell from its markup what a page with almost no text is."""

from selectolax.lexbor import LexborHTMLParser

from outliers.text.content import Problem
from outliers.text.main_text import MainText
from outliers.text.markup import html_text, parse_html
from outliers.text.walls import BOT_CHECK, LOG_IN, NEEDS_SCRIPTS, PARKED, wall_problem

_A_LABEL = 50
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
_APP_ROOTS = (
    "#root,#app,#__next,#__nuxt,#___gatsby,#react-root,#app-root,#svelte,#q-app,app-root,"
    "[ng-view],[ui-view],[data-reactroot]"
)
_PROGRAMS = "script:not([type]),script[type*=script i],script[type=module]"


def shell_problem(html: str, title: str, main: MainText) -> Problem | None:
    tree = parse_html(html)
    if tree.css_first(_CHALLENGES):
        return BOT_CHECK
    if tree.css_first(_PARKING):
        return PARKED
    # Forms and buttons are no part of the main text, but they are most of a wall.
    for run in (main.own if main.size else title, main.raw_text, html_text(html)):
        if problem := wall_problem(title, run):
            return problem
    if main.size > _A_LABEL:
        return None
    if tree.css_first(_PASSWORD_FIELD) and main.size < _A_LABEL // 2:
        return LOG_IN
    if tree.css_first(_CAPTCHAS) and not tree.css_first("textarea,input[type=email i]"):
        return BOT_CHECK
    if _is_drawn_by_scripts(tree, main):
        return NEEDS_SCRIPTS
    return None if main.raw_text else _pointer_problem(tree)


def _is_drawn_by_scripts(tree: LexborHTMLParser, main: MainText) -> bool:
    if not tree.css_first(_PROGRAMS):
        return False
    if any("javascript" in html_text(node.text()).lower() for node in tree.tags("noscript")[:5]):
        return True
    root = tree.css_first(_APP_ROOTS)
    if root and not html_text(root.html or "").strip():
        return True
    # A page that is one picture has no text either, whatever script counts its visitors.
    return not main.raw_text and not tree.css_first(
        "body img,video,frame,meta[http-equiv=refresh i]"
    )


def _pointer_problem(tree: LexborHTMLParser) -> Problem | None:
    if tree.css_first("meta[http-equiv=refresh i]"):
        return Problem("empty", "a page that only forwards to another")
    if tree.css_first("frame,iframe"):
        return Problem("empty", "a page that only frames others; give their addresses instead")
    return None
