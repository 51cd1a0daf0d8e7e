"""The ranking methods: what each one reads, and which module scores for it.

The modules load on first use, so that `--help` and the first fetches do not wait for SciPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from outliers.text.content import Extract

if TYPE_CHECKING:
    from outliers.ranking.scorers import Fit, Training
    from outliers.ranking.scores import Scores, Task
    from outliers.text.words.analyzer import Engine


class Method:
    """Unless it overrides `score`, a method is fitted on a sample and then scores every page."""

    module: str
    extract: Extract = "main"
    stemmer: "Engine" = "pystemmer"
    title_repeats = 0
    """How many more times the words of the title and meta tags count."""
    verbatim = False
    """Whether templates stay, and only exact copies count once."""
    uses_encoder = False
    scores_new_texts = True
    cleans = False
    """Whether it flags junk and can judge by group. The paper's methods stay as printed."""
    judges_queries = False
    """Whether `filter` has a model of relevance for it. Otherwise it ranks the results."""

    def prepare(self) -> None:
        """Load what the method will probably need."""
        import_module(f"{__name__}.{self.module}")

    def fit(self, training: "Training") -> "Fit":
        return import_module(f"{__name__}.{self.module}").fit(training)

    def score(self, task: "Task") -> "Scores":
        return import_module(f"{__name__}.sampled").score(task, self.fit)


class Adaptive(Method):
    module = "adaptive.fitting"
    cleans = True
    judges_queries = True

    def prepare(self) -> None:
        import_module(f"{__name__}.{self.module}").prepare()


class Semantic(Adaptive):
    uses_encoder = True


class Ngram(Method):
    module = "ngram"
    title_repeats = 2


class Paper(Method):
    module = "paper"
    extract = "all"
    stemmer = "nltk"
    verbatim = True
    scores_new_texts = False

    def score(self, task: "Task") -> "Scores":
        return import_module(f"{__name__}.{self.module}").score(task)


METHODS = {"adaptive": Adaptive(), "paper": Paper(), "ngram": Ngram(), "semantic": Semantic()}
