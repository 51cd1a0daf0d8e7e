"""Date every page of a source, and relate the pages to each other."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import NamedTuple

from outliers.errors import OutliersError
from outliers.files import PathLike, read_text
from outliers.jobs.histories import Trail
from outliers.jobs.page_names import DatedPageNames, address_of, stem_of
from outliers.text.document import Skipped
from outliers.watching.freshness.authored import claims_in, hyperlinks_in
from outliers.watching.freshness.claims import Claim
from outliers.watching.freshness.dating import Stage
from outliers.watching.freshness.effort import EffortWeights
from outliers.watching.freshness.formulas import Formula
from outliers.watching.freshness.link_files import check_factors, parse_links
from outliers.watching.freshness.metrics import Metric
from outliers.watching.freshness.propagation import FACTORS, LinkGraph, derived_links
from outliers.watching.freshness.syntactic import NodeCounts


@dataclass(frozen=True, kw_only=True)
class Settings:
    now: datetime
    older_than: timedelta | None = None
    metric: Metric = "syntactic"
    formula: Formula = "bounded"
    weights: EffortWeights = field(default_factory=EffortWeights)
    margin: timedelta = timedelta(days=90)
    """How much newer than the content a claimed date must be to count as overstated."""
    copy: datetime | None = None
    tolerance: timedelta = timedelta()
    base_url: str | None = None
    sitemap_claims: Mapping[str, list[Claim]] = field(default_factory=dict)
    """By the stem of each address."""
    links_file: PathLike | None = None
    derive_links: bool = False
    factors: Mapping[str, float] = field(default_factory=dict)
    with_stages: bool = False
    """Work out the freshness after each version, which takes many more comparisons."""


class DatedVersion(NamedTuple):
    time: datetime
    author: str
    share: float
    nodes: NodeCounts
    effort: float
    """Seconds."""


class CopyCheck(NamedTuple):
    good_enough: bool
    lag: timedelta | None
    """None if the copy is older than the history."""


@dataclass(frozen=True)
class DatedPage:
    id: str
    place: str
    """Its path on the site."""
    url: str | None
    last_modified: datetime
    effective: datetime
    incremental: datetime
    age: timedelta
    """Since the effective date."""
    too_old: bool
    versions: list[DatedVersion]
    written_elsewhere: dict[str, float]
    """The shares of its text that were written in other files, largest first."""
    claim: Claim | None
    """The newest date that it claims."""
    overstated: bool
    gone: bool
    stages: list[Stage]
    hyperlinks: set[str]
    copy: CopyCheck | None
    up_to_date: datetime | None = None

    @property
    def effort(self) -> float:
        return sum(version.effort for version in self.versions)


@dataclass(frozen=True)
class Survey:
    pages: list[DatedPage]
    """Stalest first."""
    skipped: list[Skipped]
    older_than: timedelta | None

    @property
    def listed(self) -> list[DatedPage]:
        """The pages that are too old, if there is a limit, or else all."""
        return [page for page in self.pages if page.too_old or not self.older_than]

    def effort_by_author(self) -> list[tuple[str, float]]:
        seconds: dict[str, float] = defaultdict(float)
        for version in (one for page in self.pages for one in page.versions if one.author):
            seconds[version.author] += version.effort
        return sorted(seconds.items(), key=lambda item: (-item[1], item[0]))


def survey(trails: Iterable[Trail], settings: Settings) -> Survey:
    links_text = read_text(settings.links_file) if settings.links_file else None
    if links_text is not None:  # Most faults in the file show before the long part.
        parse_links(links_text, str(settings.links_file), str)
    pages, skipped = [], []
    for trail in trails:
        if trail.trouble:
            skipped.append(Skipped(trail.id, trail.trouble.kind, trail.trouble.reason))
        else:
            pages.append(_dated(trail, settings))
    if not pages:
        cause = f"{skipped[0].id}: {skipped[0].reason}" if skipped else "the source holds no pages"
        raise OutliersError(f"there is no version to date; {cause}")
    if links_text is not None or settings.derive_links:
        pages = _with_up_to_dateness(pages, links_text, settings)
    pages.sort(key=lambda page: (page.effective, page.id))
    return Survey(pages, skipped, settings.older_than)


def _dated(trail: Trail, settings: Settings) -> DatedPage:
    dating = trail.dating(settings.metric, settings.formula)
    versions = [DatedVersion(*one, settings.weights.seconds(one.nodes)) for one in dating.credits()]
    place = trail.place or trail.id
    url, effective = address_of(place, settings.base_url), dating.effective()
    claims = [*trail.claims, *settings.sitemap_claims.get(stem_of(url or ""), ())]
    newest = max([*claims, *(claims_in(trail.latest) if trail.latest else ())], default=None)
    needs_stages = settings.with_stages or settings.links_file or settings.derive_links
    hyperlinks: set[str] = set()
    if settings.derive_links and trail.latest:
        hyperlinks = hyperlinks_in(trail.latest, DatedPageNames.base_of(trail.id), effective)
    age = max(settings.now - effective, timedelta())
    return DatedPage(
        id=trail.id,
        place=place,
        url=url,
        last_modified=dating.last_modified,
        effective=effective,
        incremental=dating.incremental(),
        age=age,
        too_old=settings.older_than is not None and age > settings.older_than and not trail.gone,
        versions=versions,
        written_elsewhere=dating.written_elsewhere(),
        claim=newest,
        overstated=newest is not None and newest.time - effective > settings.margin,
        gone=trail.gone,
        stages=dating.stages() if needs_stages else [],
        hyperlinks=hyperlinks,
        copy=_checked(dating.lag(settings.copy), settings) if settings.copy else None,
    )


def _checked(lag: timedelta | None, settings: Settings) -> CopyCheck:
    return CopyCheck(lag is not None and lag <= settings.tolerance, lag)


def _with_up_to_dateness(
    pages: list[DatedPage], links_text: str | None, settings: Settings
) -> list[DatedPage]:
    names = DatedPageNames({page.id: (page.url, page.place) for page in pages})
    links = derived_links(
        {page.id: set(filter(None, map(names.linked, page.hyperlinks))) for page in pages}
    )
    factors = dict(FACTORS)
    if links_text is not None:
        own_links, own_factors = parse_links(links_text, str(settings.links_file), names.typed)
        links += own_links
        factors |= own_factors
    if unused := settings.factors.keys() - factors.keys() - {link.type for link in links}:
        raise OutliersError(f"no link has the type {min(unused)!r}, which --factor names")
    factors |= settings.factors
    check_factors(links, factors)
    dates = LinkGraph(links, factors).up_to_dateness({page.id: page.stages for page in pages})
    return [replace(page, up_to_date=dates[page.id]) for page in pages]
