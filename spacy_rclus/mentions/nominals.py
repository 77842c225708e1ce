"""Definite noun phrases that can refer to a name: "the company", "the Swedish band"."""

from collections.abc import Container, Iterator

from ..data.types import Mention
from ..text.parse import Parse

MAX_NOMINAL_LENGTH = 7
_DESCRIPTIVE_DEPS = frozenset({"compound", "attr", "appos", "nmod", "amod", "oprd"})
_RESTRICTIVE_DEPS = frozenset({"relcl", "acl"})


def find_nominals(parse: Parse, mentions: list[Mention], nouns: Container[str]) -> Iterator[Mention]:
    """Yield the phrases whose head is in `nouns`. Those without labels get them if they are resolved."""
    words, heads, lexicon = parse.words, parse.heads, parse.lexicon
    determiners = [i for i in parse.find_words(lexicon.definite) if words[heads[i]] in nouns]
    if not determiners:
        return
    covered_tokens = {i for mention in mentions for i in range(mention.start, mention.end)}
    for start in determiners:
        noun = heads[start]
        if not 0 < noun - start < MAX_NOMINAL_LENGTH or noun in covered_tokens:
            continue
        if parse.deps[noun] in _DESCRIPTIVE_DEPS or _introduces_entity(parse, start, noun):
            continue
        is_plain = noun == start + 1 and words[noun] in lexicon.nouns
        labels = (lexicon.nouns[words[noun]],) if is_plain else ()
        first = start if covered_tokens.isdisjoint(range(start, noun)) else noun
        yield Mention(first, noun + 1, noun, labels, "noun", 0)


def _introduces_entity(parse: Parse, start: int, noun: int) -> bool:
    """Whether the phrase identifies its own referent: "the parent company", "the king of Spain"."""
    words = parse.words
    if not parse.lexicon.mentions.contrastive_modifiers.isdisjoint(words[start:noun]):
        return True
    if any(
        parse.pos[i] == "PROPN" and parse.heads[i] == noun and parse.deps[i] == "compound"
        for i in range(start, noun)
    ):
        return True
    if any(word.endswith("est") for word in words[start + 1 : noun]) or words[noun + 1 : noun + 2] == ["of"]:
        return True
    return any(
        (parse.deps[child] == "appos" and parse.pos[child] == "PROPN")
        or (parse.deps[child] in _RESTRICTIVE_DEPS and "," not in words[noun + 1 : noun + 2])
        for child in parse.children[noun]
    )
