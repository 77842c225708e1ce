"""Verbs that only say when the predicate in their complement holds. Surface patterns skip them.

"Ada resigned as CEO of Acme" and "Ada became CEO of Acme" then match "{tail} is the CEO of {head}".
"""

from typing import NamedTuple

from ..data.types import Candidate
from ..text.lexicon.temporal import get_temporal_lexicon
from ..text.parse import Parse


class Complement(NamedTuple):
    token: int
    excluded_subject: int | None
    """The subject of the verb, if the complement describes its object: "Ada named Tom as CEO"."""


def find_aspectual_verbs(parse: Parse) -> dict[int, Complement]:
    """Return the complement of each such verb, by the verb's index."""
    lexicon, words, verbs = get_temporal_lexicon(parse.doc.lang_), parse.words, {}
    for token in [
        i for i, dep in enumerate(parse.deps) if dep in ("attr", "oprd", "xcomp") or words[i] == "as"
    ]:
        verb = parse.heads[token]
        if parse.pos[verb] != "VERB" or parse.deps[token] not in ("attr", "oprd", "xcomp", "prep"):
            continue
        if parse.deps[token] == "xcomp" and not (
            parse.has_lemma(verb, lexicon.aspectual_verbs)
            or parse.has_lemma(verb, parse.lexicon.plan_predicates)
        ):
            continue
        is_transitive = parse.find_child(verb, {"dobj"}) is not None
        has_other_subject = is_transitive and not parse.has_lemma(verb, lexicon.succession_verbs)
        verbs[verb] = Complement(token, parse.find_child(verb, {"nsubj"}) if has_other_subject else None)
    return verbs


def skip_aspectual_verbs(
    parse: Parse, candidate: Candidate, verbs: dict[int, Complement]
) -> tuple[list[int], int]:
    """Skip each of `verbs` whose complement is on the path of `candidate`, with its "as".

    Return the other inner tokens, and the index at which the last complement starts, or 0.
    """
    skipped: set[int] = set()
    start = 0
    for verb in verbs.keys() & candidate.inner_tokens:
        complement, subject = verbs[verb]
        if complement in candidate.inner_tokens and subject not in candidate.path:
            dep = parse.deps[complement]
            skipped.update((verb, complement) if dep == "prep" else (verb,))
            start = max(start, {"prep": complement + 1, "xcomp": complement}.get(dep, verb + 1))
    return [token for token in candidate.inner_tokens if token not in skipped], start
