"""Model-written search results for "jaguar", and the replies that engines would wrap them in."""

QUERY = "jaguar, the big cat of the rainforest"
_CATS = [
    (
        "Jaguar | Species facts",
        "The jaguar is the largest cat in the Americas, a spotted predator.",
    ),
    (
        "Saving the jaguar",
        "This big cat is losing its rainforest habitat, and its prey, to ranches.",
    ),
    ("Jaguars of the Amazon", "Jaguars hunt prey such as caiman in the rainforest and swim well."),
    ("Panthera onca", "A spotted predator whose habitat spans the Amazon; its prey is caiman."),
]
_OTHERS = [
    ("Jaguar cars", "Luxury saloons and sports cars. Find a dealer and book a test drive."),
    ("Used Jaguar XF for sale", "Compare prices of used cars from every dealer, with warranty."),
    ("Jacksonville Jaguars", "Football scores, schedule, roster and tickets for the season."),
    ("Fender Jaguar", "An offset electric guitar with a short scale and two pickups."),
]
RESULTS = [
    {"url": f"https://example.org/{kind}/{number}", "title": title, "content": text}
    for number, pair in enumerate(zip(_OTHERS, _CATS, strict=True))
    for kind, (title, text) in zip(("other", "cat"), pair, strict=True)
]
CATS = {index for index, result in enumerate(RESULTS) if "/cat/" in result["url"]}
CAT_URLS = {RESULTS[index]["url"] for index in CATS}


def _renamed(url, text, title="title"):
    return [{url: r["url"], title: r["title"], text: r["content"]} for r in RESULTS]


REPLIES = {
    "searxng": ({"query": QUERY, "results": RESULTS, "unresponsive_engines": []}, ["results"]),
    "tavily": ({"query": QUERY, "answer": None, "results": RESULTS}, ["results"]),
    "brave": (
        {
            "type": "search",
            "query": {"original": QUERY},
            "web": {"type": "search", "results": _renamed("url", "description")},
        },
        ["web", "results"],
    ),
    "google": (
        {
            "kind": "customsearch#search",
            "url": {"type": "application/json"},
            "queries": {"request": [{"searchTerms": QUERY}]},
            "items": _renamed("link", "snippet"),
        },
        ["items"],
    ),
    "bing": (
        {
            "_type": "SearchResponse",
            "queryContext": {"originalQuery": "jagaur", "alteredQuery": QUERY},
            "webPages": {"value": _renamed("url", "snippet", "name")},
        },
        ["webPages", "value"],
    ),
    "serper": (
        {
            "searchParameters": {"q": QUERY, "type": "search"},
            "organic": _renamed("link", "snippet"),
        },
        ["organic"],
    ),
    "solr": (
        {
            "responseHeader": {"status": 0, "params": {"q": QUERY}},
            "response": {"numFound": 8, "start": 0, "docs": RESULTS},
        },
        ["response", "docs"],
    ),
    "serpapi": (
        {
            "search_metadata": {"status": "Success"},
            "search_parameters": {"q": QUERY},
            "organic_results": _renamed("link", "snippet"),
        },
        ["organic_results"],
    ),
}
