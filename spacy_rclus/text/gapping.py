"""Coordination that omits its verb: "bought Beta in 2019 and Gamma in 2022". The parser seldom attaches it well."""

from itertools import pairwise
from typing import NamedTuple

MAX_GAPPING_LENGTH = 60
"""The most tokens between the verb and the last conjunction."""
AMOUNT_TAGS = ("SYM", "NUM")
type Arc = tuple[int, int, str]
"""A token, its new head and its new dependency label."""


class Gapping(NamedTuple):
    verb: int
    boundaries: list[int]
    """The first object, and the separator before each later one."""
    arcs: list[Arc]
    """These make each later object a conjunct of the first, and attach its modifier to the verb."""


def find_gappings(words: list[str], pos: list[str], heads: list[int], deps: list[str]) -> list[Gapping]:
    return [
        gapping
        for i in [i for i, dep in enumerate(deps[:-1]) if dep == "cc" and i > 1]
        if _starts_conjunct(words, pos, i) and (gapping := _match_gapping(words, pos, heads, deps, i))
    ]


def _starts_conjunct(words: list[str], pos: list[str], separator: int) -> bool:
    """Whether an amount follows `separator`, or a name does and a number precedes it."""
    previous = separator - 1 - (words[separator - 1] == ",")
    return pos[separator + 1] == "SYM" or (pos[separator + 1] == "PROPN" and pos[previous] == "NUM")


def _match_gapping(
    words: list[str], pos: list[str], heads: list[int], deps: list[str], conjunction: int
) -> Gapping | None:
    earlier = range(conjunction, max(conjunction - MAX_GAPPING_LENGTH, -1), -1)
    verb = next((i for i in earlier if pos[i] in ("VERB", "AUX") or words[i] == "."), conjunction)
    first_object = next((i for i in range(verb, conjunction) if heads[i] == verb and deps[i] == "dobj"), None)
    tags = AMOUNT_TAGS if pos[conjunction + 1] == "SYM" else ("PROPN",)
    if first_object is None or pos[first_object] not in tags:
        return None
    commas = [
        i for i in range(first_object, conjunction) if words[i] == "," and _starts_conjunct(words, pos, i)
    ]
    separators = [*commas, conjunction]
    prepositions = {words[i] for i in range(first_object, separators[0]) if pos[i] == "ADP"}
    arcs: list[Arc] = []
    for separator in separators:
        end = next((i for i in range(separator + 1, len(words)) if pos[i] not in tags), len(words) - 1)
        if pos[end] != "ADP" or words[end] not in prepositions or deps[end - 1].startswith("nsubj"):
            return None
        arcs += [(i, end - 1, "compound") for i in range(separator + 1, end - 1)]
        arcs += [
            (end - 1, first_object, "conj"),
            (end, verb, "prep"),
            (separator, first_object, deps[separator]),
        ]
    # In "in 2019 and Gamma", the parser may take the year for a modifier of the name.
    for start, end in pairwise([first_object, *separators]):
        preposition = max(i for i in range(start, end) if words[i] in prepositions)
        for i in range(preposition + 1, end):
            if heads[i] > end:
                arcs += [(i, preposition, "pobj"), (preposition, verb, "prep")]
    moved, ancestor = {token for token, _, _ in arcs}, verb
    while ancestor not in moved and heads[ancestor] != ancestor:
        ancestor = heads[ancestor]
    is_tree = ancestor not in moved and all(heads[token] != token for token in moved)
    return Gapping(verb, [first_object, *separators], arcs) if is_tree else None
