"""The NLI queries of an entry: a premise from the text, and hypotheses from the schema's phrases."""

import re

from ..candidates.attributes import read_time
from ..candidates.predication import Predication
from ..data.document import AnalyzedDoc
from ..data.types import Candidate
from ..schema import SLOT, RelationType
from ..text.disjunctions import expand_phrases
from ..text.lexicon.words import split_words

CONTEXT_TOKENS = 6
"""The context in a premise, on each side of the mentions and their path."""
PLACEHOLDERS = {"head": "X", "tail": "Y"}
MIN_COMPETING_LABELS = 4
PLAIN_WORDS = re.compile(r"[A-Z]?[a-z ]+")
STANDARD_LABELS = split_words(
    """PERSON PER ORG GPE LOC FAC NORP PRODUCT EVENT LAW LANGUAGE MISC DATE TIME PERCENT MONEY QUANTITY
    ORDINAL CARDINAL"""
) | {"WORK_OF_ART"}
"""The entity labels of spaCy's trained pipelines."""


def build_queries(
    document: AnalyzedDoc, candidate: Candidate, relation: RelationType
) -> list[tuple[str, str]]:
    """Return a query for each phrase that `_select_phrases` selects. An entry takes the highest of their scores."""
    if _needs_placeholders(document, candidate):
        names, premise = PLACEHOLDERS, _build_premise(document, candidate, PLACEHOLDERS)
    else:
        names = {"head": document.get_name(candidate.head), "tail": document.get_name(candidate.tail)}
        premise = _build_premise(document, candidate, {})
    phrases = _select_phrases(document, premise, relation)
    statement = Predication(document, candidate, relation)
    if read_time(statement)[2] == "ended":  # "The former CEO" contradicts "is the CEO".
        phrases = [statement.lexicon.convert_to_past(phrase) for phrase in phrases]
    hypotheses = (SLOT.sub(lambda slot: names[slot[1]], phrase).rstrip(".") + "." for phrase in phrases)
    return [(premise, " ".join(hypothesis.split())) for hypothesis in dict.fromkeys(hypotheses)]


def _needs_placeholders(document: AnalyzedDoc, candidate: Candidate) -> bool:
    """Whether several relations compete for a pair of common nouns or technical terms.

    The NLI model accepts most hypotheses that repeat such words from the premise, whatever their relation.
    Placeholders separate the relations, but the model then misses implicit statements, so they have a cost.
    """
    if len(candidate.labels) < MIN_COMPETING_LABELS:
        return False
    parse, arguments = document.parse, (candidate.head, candidate.tail)
    if any(m.kind == "pronoun" or m.labels[0] in STANDARD_LABELS for m in arguments):
        return False
    return not all(parse.pos[m.root] == "PROPN" and parse.shapes[m.root].startswith("Xx") for m in arguments)


def _build_premise(document: AnalyzedDoc, candidate: Candidate, placeholders: dict[str, str]) -> str:
    """Return the part of the sentence that has all mentions of the two entities, and the path between them.

    The mentions of each role in `placeholders` are replaced, except pronouns. If both arguments are plain words,
    whose meaning the NLI model knows, they follow in parentheses: "the X (pump)".
    """
    parse, ids = document.parse, document.parse.sentence_ids
    mentions = sorted(
        (mention.start, mention.end, role)
        for role, argument in (("head", candidate.head), ("tail", candidate.tail))
        for mention in document.get_local_mentions(argument)
        if not placeholders or mention.kind != "pronoun"
    )
    first = min(*candidate.path, mentions[0][0])
    last = max(*candidate.path, *(end - 1 for _, end, _ in mentions))
    start = next(i for i in range(max(first - CONTEXT_TOKENS, 0), first + 1) if ids[i] == ids[first])
    end = next(
        i for i in range(min(last + CONTEXT_TOKENS, len(ids) - 1), last - 1, -1) if ids[i] == ids[last]
    )
    has_glosses = all(PLAIN_WORDS.fullmatch(document.get_text(m)) for m in (candidate.head, candidate.tail))
    parts, offset = [], parse.starts[start]
    for mention_start, mention_end, role in mentions if placeholders else ():
        parts.append(parse.text[offset : parse.starts[mention_start]] or " ")
        parts.append(placeholders[role] + f" ({parse.get_text(mention_start, mention_end)})" * has_glosses)
        offset = max(offset, parse.ends[mention_end - 1])
    return " ".join("".join([*parts, parse.text[offset : parse.ends[end]]]).split())


def _select_phrases(document: AnalyzedDoc, premise: str, relation: RelationType) -> list[str]:
    """Return the relation's first phrase, and the one that shares the most words with `premise`.

    The NLI model scores "A or B" poorly. Such a phrase is replaced by its alternatives that share words with
    `premise`, or else by all of them.
    """
    lexicon = document.parse.lexicon
    stems = {lexicon.stem(word) for word in re.findall(r"\w+", premise.lower())}

    def count_overlap(phrase: str) -> int:
        words = set(re.findall(r"\w+", SLOT.sub("", phrase).lower()))
        return sum(lexicon.stem(word) in stems for word in words - lexicon.stop_words - lexicon.prepositions)

    alternatives = expand_phrases(relation.phrase[:1], lexicon.language)
    closest = max(expand_phrases(relation.phrase, lexicon.language), key=count_overlap)
    return [*(list(filter(count_overlap, alternatives)) or alternatives), closest]
