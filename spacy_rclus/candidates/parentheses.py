"""Paths into a parenthesis of dates, which the parser attaches at random: "Ada Berg (1901 in Oslo - 1980)"."""

from typing import NamedTuple

from ..data.types import Mention
from ..text.parse import Parse

MAX_PARENTHESIS_LENGTH = 40
DASHES = frozenset({"-", "–", "—", "--"})


class Parenthetical(NamedTuple):
    """A date or a location in the parenthesis that follows `owner`."""

    owner: Mention
    inner_tokens: list[int]
    """The latest verb before it, or else the dash before it, or else the opening bracket."""


def find_parentheticals(parse: Parse, mentions: list[Mention]) -> dict[int, Parenthetical]:
    """Return, by their start, the mentions in each parenthesis after a person that has a range or a dated event."""
    words, parentheticals = parse.words, {}
    if "(" not in words:
        return {}
    for i, owner in enumerate(mentions):
        opening = owner.end
        if owner.kind != "name" or owner.labels[0] != parse.lexicon.person or opening == len(words):
            continue
        if not words[opening].startswith("("):
            continue
        closing = _find_closing_bracket(words, opening)
        # The first of two parentheses has a pronunciation or a native spelling.
        if words[closing + 1 : closing + 2] == ["("]:
            opening, closing = closing + 1, _find_closing_bracket(words, closing + 1)
        inner_mentions = [
            m for m in mentions[i + 1 : i + MAX_PARENTHESIS_LENGTH] if opening < m.start < closing
        ]
        dates = [mention for mention in inner_mentions if mention.labels[0] == "DATE"]
        has_connector = any(words[t] in DASHES or parse.pos[t] == "VERB" for t in range(opening, closing))
        if not dates or not has_connector:
            continue
        connector, previous_end = opening, opening
        for mention in inner_mentions:
            for token in range(previous_end, mention.start):
                is_range = words[token] in DASHES and dates[0].end <= token <= dates[-1].start
                connector = token if is_range or parse.pos[token] == "VERB" else connector
            previous_end = mention.end
            if mention.labels[0] in ("DATE", "GPE", "LOC"):
                parentheticals[mention.start] = Parenthetical(owner, [connector])
    return parentheticals


def _find_closing_bracket(words: list[str], opening: int) -> int:
    """Return `opening` if there is none."""
    content = words[opening : opening + MAX_PARENTHESIS_LENGTH]
    return opening + (content.index(")") if ")" in content else 0)
