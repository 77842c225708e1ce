"""The spans that may be names of a described type."""

from collections.abc import Iterator
from itertools import pairwise
from operator import and_

from ..mentions.values import VALUE_LABELS
from ..text.parse import NOUNS, Parse

type TokenRange = tuple[int, int]

MAX_WORD_COUNT = 4
"""The maximum length of a candidate, unless it is a capitalized name or an entity of the base pipeline."""
MAX_TITLE_LENGTH = 10
QUOTES = frozenset('"“”«»„')
OPEN_CLASSES = NOUNS | {"ADJ", "ADV", "VERB", "NUM", "X", "INTJ"}
NOMINAL_DEPS = frozenset({"compound", "nmod", "pobj", "dobj", "obj", "nsubj", "nsubjpass", "appos"})
"""A tagger mistakes many unknown names for other parts of speech, which the parser still attaches as nouns."""
HYPHENS = frozenset("-‐‑–")


def split_words(parse: Parse) -> list[TokenRange]:
    """Return the words of `parse`, with the tokens of a hyphenated word joined: "5-FU", "COVID-19".

    A suffix that makes a modifier of a name is a word of its own: "Oslo", "-", "based".
    """
    words: list[TokenRange] = []
    for i in range(len(parse.words)):
        is_hyphenated = (
            i > 1
            and parse.words[i - 1] in HYPHENS
            and parse.ends[i - 2] + 1 == parse.starts[i]
            and parse.words[i - 2][-1].isalnum()
            and parse.words[i][0].isalnum()
        )
        if is_hyphenated and not _is_suffix(parse, i):
            words[-2:] = [(words[-2][0], i + 1)]
        else:
            words.append((i, i + 1))
    return words


def _is_suffix(parse: Parse, i: int) -> bool:
    is_adjective = parse.pos[i] == "ADJ" and parse.pos[i - 2] in NOUNS
    return len(parse.words[i - 2]) > 1 and (is_adjective or _is_inflected_verb(parse, i))


def find_candidates(parse: Parse) -> list[TokenRange]:
    """Return content words, each noun with its preceding modifiers, and capitalized names, in text order.

    A capitalized name is not split, except as the base pipeline's entities split it, and takes no modifier.
    """
    is_capitalized = [shape[:2] == "Xx" and pos == "PROPN" for shape, pos in zip(parse.shapes, parse.pos)]
    is_inner_boundary = [False, *map(and_, is_capitalized, is_capitalized[1:]), False]
    candidates = {
        (start, end)
        for start, end in _find_phrases(parse)
        if not (is_inner_boundary[start] or is_inner_boundary[end])
        and not (is_capitalized[end - 1] and parse.shapes[start].islower())
    }
    candidates.update(_find_capitalized_names(parse))
    for entity in parse.doc.ents:
        start, end = entity.start, entity.end
        start += end - start > 1 and parse.words[start] in parse.lexicon.definite
        end -= end - start > 1 and parse.words[end - 1] in parse.lexicon.possessive
        if "X" in parse.shapes[start] and entity.label_ not in VALUE_LABELS:
            candidates.add((start, end))
    return sorted(candidates)


def _find_capitalized_names(parse: Parse) -> Iterator[TokenRange]:
    """Yield runs of capitalized words, those that connectors join ("Treaty of Rome"), and quoted titles."""
    words, sentence_ids, connectors = parse.words, parse.sentence_ids, parse.lexicon.mentions.connectors
    runs: list[list[int]] = []
    for i in [i for i, shape in enumerate(parse.shapes) if shape[0] == "X"]:
        if i and words[i - 1] in QUOTES:
            window = range(i + 1, min(i + MAX_TITLE_LENGTH + 1, len(words)))
            if end := next((j for j in window if words[j] in QUOTES), None):
                yield i, end - (words[end - 1] in ",.")
        is_first = not i or sentence_ids[i - 1] != sentence_ids[i]
        if is_first and parse.pos[i] not in OPEN_CLASSES:
            continue
        if runs and runs[-1][1] == i and not is_first:
            runs[-1][1] += 1
        else:
            runs.append([i, i + 1])
    starts: list[int] = []
    for (_, previous_end), (start, end) in pairwise([[0, 0], *runs]):
        is_joined = 0 < start - previous_end <= 2 and connectors.issuperset(words[previous_end:start])
        starts = [*starts[-2:], start] if is_joined else [start]
        yield from ((first, end) for first in starts if 1 < end - first <= MAX_TITLE_LENGTH)


def _find_phrases(parse: Parse) -> Iterator[TokenRange]:
    modifier_starts: list[int] = []
    for start, end in split_words(parse):
        last, shape = end - 1, "".join(parse.shapes[start:end])
        if modifier_starts and parse.sentence_ids[modifier_starts[-1]] != parse.sentence_ids[start]:
            modifier_starts = []
        if parse.words[last] in parse.lexicon.possessive and parse.pos[last] == "PART":
            continue
        phrases = [(first, end) for first in modifier_starts[1 - MAX_WORD_COUNT :]]
        if "x" not in shape.lower():
            # A number can end a name: "Apollo 11".
            yield from phrases if "d" in shape and "X" in parse.shapes[start - 1] else ()
            modifier_starts = []
            continue
        pos, is_nominal = parse.pos[last], parse.deps[last] in NOMINAL_DEPS
        is_content = pos in OPEN_CLASSES and (is_nominal or not _is_inflected_verb(parse, last))
        is_symbol = shape.count("X") > 1 or (shape == "X" and pos != "PRON" and bool(phrases))
        is_noun = end - start > 1 or pos in NOUNS or is_symbol or (is_content and is_nominal)
        if is_noun or is_content:
            yield start, end
        if is_noun:
            yield from phrases
        # A quantifier such as "most" or "several" is tagged as an adjective, and is no part of a name.
        is_modifier = is_noun or pos == "X" or (pos == "ADJ" and not parse.doc[last].is_stop)
        modifier_starts = [*modifier_starts[-MAX_WORD_COUNT:], start] if is_modifier else []


def _is_inflected_verb(parse: Parse, i: int) -> bool:
    return (
        parse.pos[i] == "VERB"
        and parse.lexicon.stem_lemma(parse.words[i]) != parse.words[i] != parse.lemmas[i]
    )
