"""Walk one site, breadth first.

`Crawl` fetches each page as the walk reaches it. A watched site repeats the same walk over the
links that its pages had when they were last read, so each page can be visited at its own pace.
"""

from outliers.sources.crawling.frontier import CrawlPlace, Frontier, is_wanted, links_within
from outliers.sources.crawling.marks import final_address, links_without_tracking, without_tracking
from outliers.sources.crawling.walk import Crawl
from outliers.sources.http.addresses import site_of

__all__ = [
    "Crawl",
    "CrawlPlace",
    "Frontier",
    "final_address",
    "is_wanted",
    "links_within",
    "links_without_tracking",
    "site_of",
    "without_tracking",
]
