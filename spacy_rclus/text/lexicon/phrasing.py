"""The English words and inflections that turn a dependency path into a phrase of a schema."""

import re

COPULA, PASSIVE_AUXILIARY, PERFECT_AUXILIARY = "is", "was", "has"
GENITIVE_PREPOSITION, AGENT_PREPOSITION, ROLE_PREPOSITION = "of", "by", "as"
DEFINITE_ARTICLE, DEFAULT_PREPOSITION, DISJUNCTION = "the", "in", "or"
INDEFINITE_ARTICLES = frozenset({"a", "an"})
AUXILIARIES = frozenset({"is", "was", "are", "were", "has", "had", "have"})
NAME_STOP_WORDS = frozenset({"is", "was", "has", "a", "an", "the"})
"""Omitted from the name of a relation."""
COPULAR_VERBS = frozenset({"be", "become", "remain"})
GENERIC_VERBS = frozenset({"have", "make", "take", "give", "get", "do"})
"""Too frequent to be triggers."""
LIGHT_VERBS = GENERIC_VERBS | {"hold", "receive", "earn", "obtain", "complete"}
"""The object of one of these has most of the predicate's meaning: "received a degree from"."""
REPORTING_VERBS = frozenset(["say", "tell", "report", "announce", "add", "note", "state", "write"])
"""With a date, these only locate an utterance."""
NEUTRAL_PREPOSITIONS = frozenset({"in", "on", "at", "near", "around"})
"""These are interchangeable: "born in", "born on" and "born at" are one predicate."""
DIRECTIONAL_PREPOSITIONS = frozenset({"to", "into", "from"})
"""A verb's trigger includes one of these, so that "moved to" does not match "moved from"."""
PREDICATIVE_PREPOSITIONS = frozenset({"in", "from"})
"""These relate two names without another word: "Acme in Oslo", "Ada is from Oslo"."""
OPPOSITES = [
    tuple(re.compile(rf"\b(?:{words})\b") for words in pair)
    for pair in (
        ("buy|buyer|purchase|acquire|acquisition", "sell|seller|sale"),
        ("to|into|until", "from|since"),
        ("before", "after"),
        ("with|for", "without|against"),
        ("open|start|begin", "close|end|finish|stop"),
        (r"up\w*", r"down\w*"),
        (r"over\w*", r"under\w*"),
        ("increase|activate|agonist", "decrease|inactivate|deactivate|antagonist"),
        ("import", "export"),
        ("father|mother|parent", "son|daughter|child"),
    )
]
"""Lemmas with opposite meanings, whose contexts and embeddings are nearly the same."""


def are_opposite(first: str, second: str) -> bool:
    """Whether two texts of lemmas contain a pair of `OPPOSITES`."""
    return any(a.search(first) and b.search(second) for pair in OPPOSITES for a, b in (pair, pair[::-1]))


def inflect_third_person(verb: str) -> str:
    """Return the third person singular of the base form `verb`."""
    if verb == "have":
        return PERFECT_AUXILIARY
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if re.search(r"(?:[sxzo]|[cs]h)$", verb) else "s")


def get_indefinite_article(noun: str) -> str:
    return "an" if re.match(r"[aeio]|u(?!ni|s[eu]|ti)|heir|hono|hour", noun.lower()) else "a"
