"""Names that one sentence introduces as aliases: "Acme Corp (AC)", "Ada Berg, known as Ada Lund"."""

from collections.abc import Reversible

from ..data.types import Mention
from ..text.parse import Parse

LOCATION_LABELS = frozenset({"GPE", "LOC", "FAC"})
MAX_CUE_LENGTH = 6
"""The most tokens between a name and its alias."""


def find_aliased_name(parse: Parse, preceding: Reversible[Mention], alias: Mention) -> Mention | None:
    """Return the latest of the `preceding` names that shares a label with `alias`, if it has that alias."""
    for name in reversed(preceding):
        if (
            alias.start - name.end > MAX_CUE_LENGTH
            or parse.sentence_ids[name.start] != parse.sentence_ids[alias.start]
        ):
            break
        if name.end <= alias.start and not set(name.labels).isdisjoint(alias.labels):
            return name if _is_alias(parse, name, alias) else None
    return None


def _is_alias(parse: Parse, name: Mention, alias: Mention) -> bool:
    """Whether the text introduces `alias` as another name of the preceding `name`."""
    if not (between := parse.words[name.end : alias.start]):
        return False
    if between[0] == "(" and between[-1] == ":":
        # A ticker, or the name in another script.
        is_ticker = not parse.lexicon.mentions.exchanges.isdisjoint(between)
        return alias.kind == "name" and (is_ticker or not parse.words[alias.start].isascii())
    if not LOCATION_LABELS.isdisjoint((alias.labels[0], name.labels[0])):
        return False
    if between == ["("] and parse.words[alias.end : alias.end + 1] in ([")"], [","], [";"]):
        is_acronym = alias.end - alias.start == 1 and parse.shapes[alias.start].startswith("XX")
        is_comparable = alias.end - alias.start == 1 and not (
            alias.kind == "name" and (alias.labels[0] == "NORP" or name.labels[0] == parse.lexicon.person)
        )
        return name.labels[0] == alias.labels[0] or is_comparable or (is_acronym and len(name.labels) > 1)
    cues = [word for word in between if word in parse.lexicon.alias_cues]
    introduces = cues and between[-1] in (*cues, "as") and (cues != ["or"] or between[0] in ",(")
    return bool(introduces) and (alias.kind == "given" or _introduces_alias(parse, name, alias))


def _introduces_alias(parse: Parse, name: Mention, alias: Mention) -> bool:
    """Whether a cue introduces an alias, unlike "was named Bishop", "Ada called Tom", "a son called Tom"."""
    cue = alias.start - 1
    if "NORP" in (name.labels[0], alias.labels[0]) and parse.words[cue] != "as":
        return False
    if parse.words[cue] == "named" and parse.pos[cue - 1] == "AUX":
        return name.labels[0] != "PERSON"
    if parse.words[cue] not in ("named", "called"):
        return True
    is_verb_subject = parse.deps[name.root] == "nsubj" and parse.heads[name.root] == cue == name.end
    return not is_verb_subject and parse.pos[cue - 1] != "NOUN"
