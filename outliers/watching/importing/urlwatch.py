"""urlwatch's jobs, from `urls.yaml`, with the defaults and reporters of `urlwatch.yaml`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlencode

from outliers.phrases import shortened
from outliers.watching.importing.jobs import Job, mapping_of, text_of, texts_of
from outliers.watching.importing.urlwatch_filters import take_diff_filters, take_filters
from outliers.watching.variables import escaped

_KINDS = {"url": "url", "navigate": "browser", "command": "shell"}
_TAKEN = {
    *("kind", "url", "navigate", "name", "tags", "enabled", "filter", "diff_filter", "headers"),
    *("cookies", "useragent", "method", "data", "wait_for"),
    "wait_until",  # We wait until the page has settled, which covers each of its values.
}
_OUTAGE = "an outage alerts once, at the second failed visit in a row"
_WHY_NOT = {
    "max_tries": _OUTAGE,
    "ignore_connection_errors": _OUTAGE,
    "ignore_http_error_codes": _OUTAGE,
    "ignore_timeout_errors": _OUTAGE,
    "ignore_too_many_redirects": _OUTAGE,
    "ignore_incomplete_reads": _OUTAGE,
    "timeout": "give --timeout to `watch run`",
    "http_proxy": "give --proxy to `watch run`",
    "https_proxy": "give --proxy to `watch run`",
    "ssl_no_verify": "certificates are always checked; name your own in SSL_CERT_FILE",
    "encoding": "the page's own declaration, or else its bytes, decide",
    "ignore_cached": "every tenth visit is unconditional",
    "compared_versions": "a page is compared with its last version alone",
    "treat_new_as_changed": "a first version never alerts",
    "user_visible_url": "alerts show the watch's name and its own URL",
    "diff_tool": "commands are never run; `watch diff` compares word by word",
    "browser": "pages are rendered with Chromium",
}
# Values that ask for what we do anyway.
_AS_WE_DO = {
    "max_tries": "2",
    "compared_versions": "1",
    "browser": "chrom.*",
    "diff_tool": r"wdiff|diff(?: (?:-[uwb]+|--unified|--ignore-(?:all-space|space-change)))*",
}


def urlwatch_jobs(documents: Sequence[Any], config: Any) -> tuple[list[Job], list[str]]:
    """Return the jobs, and what of the configuration does not carry over."""
    config = mapping_of(config)
    defaults = mapping_of(config.get("job_defaults"))
    notify: list[str] = []
    left_out = []
    for name, settings in mapping_of(config.get("report")).items():
        if mapping_of(settings).get("enabled") and name != "stdout":
            urls = list(_reporter_urls(name, mapping_of(settings)))
            notify += map(escaped, urls)
            left_out += [] if urls else [f"the reporter {name}: give --notify to `watch run`"]
    jobs = []
    for number, document in enumerate(documents, 1):
        keys = {key: value for key, value in mapping_of(document).items() if value is not None}
        kind = text_of(keys.get("kind")) or next((_KINDS[k] for k in _KINDS if k in keys), "")
        job = _job(
            number, kind, mapping_of(defaults.get("all")) | mapping_of(defaults.get(kind)) | keys
        )
        job.options["notify"] = notify
        jobs.append(job)
    return jobs, left_out


def _job(number: int, kind: str, keys: dict[str, Any]) -> Job:
    name = text_of(keys.get("name"))
    url = text_of(keys.get("navigate" if kind == "browser" else "url"))
    known_as = name or re.sub("//[^/]*@", "//", url) or text_of(keys.get("command")).strip()
    job = Job(f"{number} {shortened(' '.join(known_as.split()), 70)}".rstrip())
    if kind not in ("url", "browser") or not url:
        job.left_out.append(_why_no_watch(kind))
        return job
    job.url = url
    job.options = {
        "name": name,
        "tags": texts_of(keys.get("tags")),
        "paused": not keys.get("enabled", True),
        "render": "always" if kind == "browser" else None,
        "wait_for": text_of(keys.get("wait_for")).removeprefix("css="),
    }
    _take_request(job, keys)
    take_filters(job, keys.get("filter"))
    take_diff_filters(job, keys.get("diff_filter"))
    for key, value in keys.items():
        is_usual = value is False or re.fullmatch(_AS_WE_DO.get(key, "(?!)"), text_of(value))
        if key not in _TAKEN and not is_usual:
            job.left_out.append(f"{key}: {_WHY_NOT.get(key, 'there is no such option')}")
    return job


def _why_no_watch(kind: str) -> str:
    if kind == "shell":
        return "a shell job: commands are never run"
    if kind in ("", "url", "browser"):
        return "it has no url, navigate or command"
    return f"a job of the kind {shortened(kind, 40)}, which only its hooks.py knows"


def _take_request(job: Job, keys: dict[str, Any]) -> None:
    headers = {name: text_of(value) for name, value in mapping_of(keys.get("headers")).items()}
    names = {name.lower() for name in headers}
    cookies = [f"{k}={text_of(value)}" for k, value in mapping_of(keys.get("cookies")).items()]
    for key in ("headers", "cookies"):
        if keys.get(key) and not isinstance(keys[key], dict):
            job.left_out.append(f"{key}: it is not a mapping of names to values")
    if cookies:
        given = [headers.pop(name) for name in list(headers) if name.lower() == "cookie"]
        headers["Cookie"] = "; ".join([*given, *cookies])
    if agent := text_of(keys.get("useragent")):
        headers["User-Agent"] = agent
    data = keys.get("data")
    if isinstance(data, dict):
        fields = mapping_of(data).items()
        data = urlencode([(k, text_of(one)) for k, v in fields for one in _members(v)])
    elif data is not None and not isinstance(data, str | int | float):
        job.left_out.append("data: it is neither text nor a mapping")
    if re.match(r"\s*[\[{]", text_of(data)) and "content-type" not in names:
        headers["Content-Type"] = "application/x-www-form-urlencoded"  # urlwatch calls it so.
    job.options |= {
        "headers": {name: escaped(value) for name, value in headers.items()},
        "data": escaped(text_of(data)),
        "method": text_of(keys.get("method")) or ("GET" if data is None else "POST"),
    }


def _members(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _reporter_urls(name: str, settings: dict[str, Any]) -> Iterator[str]:
    if name in ("slack", "mattermost", "discord"):
        yield from texts_of(settings.get("webhook_url"))
    elif name == "telegram":
        bot = f"https://api.telegram.org/bot{text_of(settings.get('bot_token'))}"
        for chat in texts_of(settings.get("chat_id")):
            yield f"{bot}/sendMessage?{urlencode({'chat_id': chat})}"
    elif name == "pushover":
        keys = {"token": "app", "user": "user", "device": "device"}
        query = {key: value for key, own in keys.items() if (value := text_of(settings.get(own)))}
        yield f"https://api.pushover.net/1/messages.json?{urlencode(query)}"
