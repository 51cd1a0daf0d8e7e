"""changedetection.io's watches, from the files of its backup or of its data folder."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import Any

from outliers.phrases import shortened
from outliers.watching.durations import duration_text
from outliers.watching.importing import selectors
from outliers.watching.importing.jobs import Job, mapping_of, text_of, texts_of
from outliers.watching.records import DAY, HOUR, WEEK
from outliers.watching.variables import escaped

SETTINGS_FILES = ("changedetection.json", "url-watches.json")
FILE_NAME = re.compile(
    r"(?:changedetection|url-watches)\.json|[^/]+/(?:(?:watch|tag|restock_diff)\.json|headers\.txt)"
    r"|headers(?:-[^/]*)?\.txt"
)
"""The files that say how pages are watched. The rest are snapshots."""

_UNITS = {"weeks": WEEK, "days": DAY, "hours": HOUR, "minutes": 60, "seconds": 1}
_SLASHED = re.compile(r"/(.+)/([a-z]*)", re.IGNORECASE)
_ACROSS_LINES = re.compile(r"\\n|^\(\?\w*s")
_TEMPLATE = re.compile(r"\{[{%]")
_TAKEN = re.compile(
    r"url|title|tags?|paused|headers|method|body|fetch_backend|processor|restock_settings"
    r"|include_filters|css_filter|subtractive_selectors|ignore_text|extract_(?:text|lines_containing)"
    r"|trigger_text|text_should_not_be_present|filter_text_\w+|(?:time|minutes)_between_check\w*"
    r"|notification_(?:urls|muted)|in_stock_only|follow_price_changes|track_ldjson_price_data"
    # What we do anyway.
    r"|sort_text_alphabetically|trim_text_whitespace|strip_ignored_lines|webdriver_delay"
    r"|filter_failure_notification_send|extract_title_as_title|use_page_title_in_list"
    # What it noted at its own visits, and the details of options that are listed by another key.
    r"|uuid|(?:last|previous|has|newest|history|consecutive|remote|date|_)\w*|check_count|fetch_time"
    r"|viewed|page_title|content[-_]type|restock|\w+_(?:count|cache|mode|logic|format|profile)"
    r"|\w+_last_\w+"
)
_WHY_NOT = {
    "browser_steps": "a rendered page is loaded, but not clicked or filled in",
    "webdriver_js_execute_code": "your own scripts are not run",
    "conditions": "give --appears, --disappears or --price-below to `watch edit`",
    "proxy": "give --proxy to `watch run`",
    "time_schedule_limit": "visits go on at all hours",
    "check_unique_lines": "a line that comes back alerts again",
    "remove_duplicate_lines": "a repeated line counts",
    "ignore_status_codes": "an error status is an outage",
    "notification_title": "alerts have their own wording",
    "notification_body": "alerts have their own wording",
    "notification_screenshot": "no screenshots are taken",
    "link_to_open": "alerts show the watch's name and its own URL",
}


def changedetection_jobs(files: Mapping[str, Any]) -> tuple[list[Job], list[str]]:
    """Take parsed JSON, or text, by file name. Return the jobs, and the settings left out."""
    index = next((mapping_of(files[name]) for name in SETTINGS_FILES if name in files), {})
    settings = mapping_of(index.get("settings"))
    application = mapping_of(settings.get("application"))
    # Newer releases keep each watch and each tag in a folder of its own.
    watches = _in_folders(files, "watch.json") or mapping_of(index.get("watching"))
    tags = mapping_of(application.get("tags")) | _in_folders(files, "tag.json")
    jobs: list[Job] = []
    for uuid, watch in sorted(watches.items(), key=lambda pair: _created(pair[1])):
        jobs += _Watch(uuid, mapping_of(watch), settings, tags, files).jobs(len(jobs) + 1)
    requests = mapping_of(settings.get("requests"))
    left_out = [
        f"the setting {key}: {_WHY_NOT[key]}"
        for key in ("proxy", "time_schedule_limit")
        if _is_set(key, requests.get(key))
    ]
    return jobs, left_out


def _in_folders(files: Mapping[str, Any], name: str) -> dict[str, Any]:
    return {path.partition("/")[0]: one for path, one in files.items() if path.endswith(f"/{name}")}


def _created(watch: Any) -> float:
    return _number(mapping_of(watch).get("date_created"))


def _number(value: Any) -> float:
    return float(text_of(value)) if re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", text_of(value)) else 0


def _is_set(key: str, value: Any) -> bool:
    if key == "time_schedule_limit":
        return bool(mapping_of(value).get("enabled"))
    if key in ("browser_steps", "conditions") and isinstance(value, list):
        # Its forms save their empty rows.
        chosen = (
            mapping_of(one).get("operation") or mapping_of(one).get("operator") for one in value
        )
        return any(one not in (None, "", "None", "Choose one", "Goto site") for one in chosen)
    return bool(value)


class _Watch:
    """One watch, with what its tags and the settings add to it."""

    def __init__(
        self,
        uuid: str,
        keys: dict[str, Any],
        settings: dict[str, Any],
        tags: dict[str, Any],
        files: Mapping[str, Any],
    ) -> None:
        self._uuid, self._keys, self._settings, self._files = uuid, keys, settings, files
        self._application = mapping_of(settings.get("application"))
        self._url = text_of(keys.get("url")).strip()
        self._tags = [
            mapping_of(tag)
            for key, tag in tags.items()
            if key in texts_of(keys.get("tags")) or self._matches(mapping_of(tag))
        ]

    def jobs(self, number: int) -> list[Job]:
        keys, url = self._keys, self._url.removeprefix("source:")
        name = text_of(keys.get("title")) or text_of(keys.get("page_title"))
        job = Job(f"{number} {shortened(name or re.sub('//[^/]*@', '//', url), 70)}".rstrip())
        if not url or _TEMPLATE.search(url):
            job.left_out.append(
                "its URL is a template" if url else "it has no URL that can be read"
            )
            return [job]
        backend = text_of(keys.get("fetch_backend"))
        backend = (
            text_of(self._application.get("fetch_backend"))
            if backend in ("", "system")
            else backend
        )
        job.url = url
        job.options = {
            "name": name,
            "tags": [*(text_of(tag.get("title")) for tag in self._tags), text_of(keys.get("tag"))],
            "paused": bool(keys.get("paused") or self._application.get("all_paused")),
            "render": None if backend in ("", "html_requests") else "always",
            **dict.fromkeys(("every", "min_interval", "max_interval"), self._interval()),
        }
        if url != self._url:
            job.left_out.append("source: the page's text is watched, and not its markup")
        self._take_notifications(job)
        self._take_request(job)
        self._take_text_rules(job)
        self._take_processor(job)
        for key, value in keys.items():
            if not _TAKEN.fullmatch(key) and _is_set(key, value):
                job.left_out.append(f"{key}: {_WHY_NOT.get(key, 'there is no such option')}")
        return self._with_selectors(job)

    def _matches(self, tag: dict[str, Any]) -> bool:
        pattern, url = text_of(tag.get("url_match_pattern")).strip().lower(), self._url.lower()
        return bool(pattern) and (pattern in url or fnmatchcase(url, pattern))

    def _rules(self, key: str) -> list[str]:
        owners = (self._keys, *self._tags)
        found = [text for owner in owners for text in texts_of(owner.get(key))]
        return list(dict.fromkeys(found + texts_of(self._application.get(f"global_{key}"))))

    def _take_notifications(self, job: Job) -> None:
        for url in map(str.strip, self._notification_urls()):
            if url.startswith("#"):
                continue
            if _TEMPLATE.search(url):
                job.left_out.append("notification_urls: one is a template")
            elif re.match(r"posts?://.*[?&]\+", url):  # We would send the header in the query.
                job.left_out.append("notification_urls: one sets a header")
            else:  # Its post:// and posts:// are plain webhooks.
                job.add("notify", escaped(re.sub("^post(s?)://", r"http\1://", url)))

    def _notification_urls(self) -> list[str]:
        if self._keys.get("notification_muted") or self._application.get("all_muted"):
            return []
        # A tag's URLs stand in for the watch's, join them, replace them, or are switched off.
        by_mode: dict[str, list[str]] = defaultdict(list)
        for tag in (tag for tag in self._tags if not tag.get("notification_muted")):
            mode = text_of(tag.get("notification_group_mode")) or "fallback"
            if not (mode == "fallback" and by_mode[mode]):
                by_mode[mode] += texts_of(tag.get("notification_urls"))
        own = texts_of(self._keys.get("notification_urls")) or by_mode["fallback"]
        urls = (by_mode["replace"] or own) + by_mode["add"]
        return urls or texts_of(self._application.get("notification_urls"))

    def _interval(self) -> str | None:
        def seconds(owner: dict[str, Any]) -> float:
            parts = mapping_of(owner.get("time_between_check"))
            older = 60 * _number(owner.get("minutes_between_check"))
            return sum(size * _number(parts.get(unit)) for unit, size in _UNITS.items()) or older

        own = 0 if self._keys.get("time_between_check_use_default") else seconds(self._keys)
        chosen = own or seconds(mapping_of(self._settings.get("requests")))
        return duration_text(chosen) if chosen else None

    def _take_request(self, job: Job) -> None:
        titles = (re.sub(r"[\W_]", "", text_of(tag.get("title"))).lower() for tag in self._tags)
        names = ("headers.txt", f"{self._uuid}/headers.txt", *(f"headers-{t}.txt" for t in titles))
        lines = (line for name in names for line in text_of(self._files.get(name)).splitlines())
        pairs = (line.strip().partition(":") for line in lines)
        headers = mapping_of(self._settings.get("headers")) | mapping_of(self._keys.get("headers"))
        headers |= {name: value for name, colon, value in pairs if colon and name[:1] != "#"}
        job.options["headers"] = {}
        for name, value in headers.items():
            if _TEMPLATE.search(text_of(value)):
                job.left_out.append(f"the header {name}: it is a template")
            else:
                job.options["headers"][name] = escaped(text_of(value))
        body = text_of(self._keys.get("body"))
        if re.search(r"\{%|\{\{\s*\w", body):
            job.left_out.append("body: its template is sent as it is written")
        job.options |= {"data": escaped(body), "method": text_of(self._keys.get("method"))}

    def _take_text_rules(self, job: Job) -> None:
        for rule in self._rules("ignore_text"):
            if _ACROSS_LINES.search(_regex(rule)):
                job.left_out.append("ignore_text: a pattern is tried on each line alone")
            job.add("ignore", selectors.whole_lines(_regex(rule)) if _regex(rule) else rule.strip())
        for key, option, difference in (
            ("extract_lines_containing", "keep", ""),
            ("extract_text", "keep", "the lines that match are watched whole"),
            ("trigger_text", "appears", "it alerts when the text appears, not while it stays"),
            ("text_should_not_be_present", "disappears", "it alerts when the text goes, not after"),
        ):
            rules = self._rules(key)
            if any(_ACROSS_LINES.search(_regex(rule)) for rule in rules):
                job.left_out.append(f"{key}: it looks across lines")
            elif rules:
                job.add(option, *(f"/{_regex(one)}/" if _regex(one) else one for one in rules))
                job.left_out += [f"{key}: {difference}"] * bool(difference)
        kinds = [self._keys.get(f"filter_text_{one}", True) for one in ("added", "removed")]
        if kinds == [True, False]:
            job.options["only_additions"] = True
        elif not kinds[0]:
            job.left_out.append("filter_text_added: an added line alerts too")
        if not self._keys.get("filter_text_replaced", True):
            job.left_out.append("filter_text_replaced: a line that gains a word alerts too")

    def _take_processor(self, job: Job) -> None:
        processor = text_of(self._keys.get("processor")) or "text_json_diff"
        if processor not in ("text_json_diff", "restock_diff"):
            job.left_out.append(f"the processor {processor}: the page's text is watched instead")
        if processor != "restock_diff":
            return
        own = mapping_of(self._files.get(f"{self._uuid}/restock_diff.json")).get("restock_diff")
        candidates = [
            *(
                tag.get("processor_config_restock_diff") or tag.get("restock_settings")
                for tag in self._tags
                if tag.get("overrides_watch")
            ),
            own or self._keys.get("restock_settings"),
        ]
        limits = mapping_of(candidates[0])
        job.options["price_below"] = _number(limits.get("price_change_min")) or None
        if share := _number(limits.get("price_change_threshold_percent")):
            # With a bound too, it wants both; we would alert on either.
            job.options["price_drop"] = None if job.options["price_below"] else f"{share:g}%"
            job.left_out.append("price_change_threshold_percent: only a fall in price alerts")
        if limits.get("price_change_max"):
            job.left_out.append("price_change_max: there is no upper bound")
        if not (job.options["price_below"] or share):
            job.left_out.append("restock_diff: besides price and stock, the page's text alerts too")

    def _with_selectors(self, job: Job) -> list[Job]:
        """No JSON path is the union of others, so each of several gets a watch of its own."""
        job.add("ignore_selectors", *map(_markup_selector, self._rules("subtractive_selectors")))
        markup, chosen = [], []
        for rule in self._rules("include_filters") or texts_of(self._keys.get("css_filter")):
            kind, _, query = rule.strip().partition(":")
            if kind not in ("json", "jq", "jqraw"):
                markup.append(_markup_selector(rule))
            elif path := _json_path(query) if kind == "json" else selectors.path_from_jq(query):
                chosen.append(path)
            else:
                job.left_out.append(f"the filter {shortened(rule, 60)}: no JSON path says the same")
                return [job]
        if markup:
            chosen += [union] if (union := selectors.union_of(markup)) else markup
        return [
            replace(job, options={**job.options, "selector": one}, left_out=[*job.left_out])
            for one in chosen or [""]
        ]


def _regex(rule: str) -> str:
    """Return the expression in `/pattern/flags`, which without flags ignores letter case."""
    found = _SLASHED.fullmatch(rule.strip())
    return f"(?{found[2].lower() or 'i'}){found[1]}" if found else ""


def _markup_selector(rule: str) -> str:
    kind, _, rest = rule.strip().partition(":")
    return selectors.as_xpath(rest.strip()) if kind in ("xpath", "xpath1") else rule.strip()


def _json_path(query: str) -> str:
    """jsonpath-ng needs no `$`, and takes `=` and `&` in a filter."""
    query = query.strip()
    path = query if query.startswith("$") else "$" + "." * (query[:1] not in ".[") + query
    if "[?" not in path:
        return path
    operators = r"""("[^"]*"|'[^']*')|(?<![=!<>&])([=&])(?![=&~])"""
    return re.sub(operators, lambda found: found[1] or found[2] * 2, path)
