"""Words that carry no topic."""

from functools import cache

from outliers.text.words.frequencies import word_frequencies
from outliers.text.words.splitting import split_words

STOP_LIST = "function-words-1"

# Published English lists drop words such as "computer" and "research", so this one holds
# closed word classes only.
_ENGLISH = """
    a an the this that these those some any each every either neither no all both few many much
    more most less least other others another such same own several
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves one
    anybody anyone anything everybody everyone everything nobody none nothing somebody someone
    something who whom whose which what whatever whichever whoever when whenever where wherever
    why how
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would ought
    about above across after against along among around as at before behind below beside besides
    between beyond by despite down during except for from in inside into near of off on onto out
    outside over per since through throughout till to toward towards under until up upon via
    with within without
    and but or nor so yet if unless because although though while whereas whether than then
    therefore thus hence however otherwise
    not yes also too very just only even still again already almost always never ever often
    quite rather here there now once else etc
    b c d e f g h j k l m n o p q r s t u v w x y z
"""
_STUBS = "aren couldn didn doesn don hadn hasn haven isn mustn shouldn wasn weren wouldn ll re ve"
CONTRACTION_STUBS = frozenset(_STUBS.split())
_TOO_COMMON_FOR_A_TOPIC = 1.5e-3


@cache
def stop_words(language: str) -> frozenset[str]:
    if language == "en":
        return CONTRACTION_STUBS.union(_ENGLISH.split())
    from stop_words import safe_get_stop_words

    # The commonest words fill the gaps in the published lists, and stand in where there is none.
    commonest = word_frequencies(language, _TOO_COMMON_FOR_A_TOPIC)
    return frozenset(split_words(" ".join(safe_get_stop_words(language)))).union(commonest)
