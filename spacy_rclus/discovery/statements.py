"""The typed dependency paths of a document that assert something of one mention about another.

Most shortest paths between two mentions state no relation, as that between the two objects of "born in Oslo in
1950". So the search starts at each possible tail, ascends to its predicate, and takes that predicate's subjects.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..candidates.modality import detect_modality
from ..data.document import AnalyzedDoc
from ..data.types import Candidate, Mention
from ..mentions.values import VALUE_LABELS
from ..review.sentences import Excerpt, extract_sentence
from ..text.lexicon import phrasing
from ..text.parse import NOUNS, SUBJECTS, VERBS
from .predicates import (
    Predicate,
    build_copular_predicate,
    build_nominal_predicate,
    build_verbal_predicate,
)

PLACE_LABELS = frozenset({"GPE", "LOC"})
IGNORED_LABELS = frozenset({"CARDINAL", "ORDINAL"})
MAX_LIST_LENGTH = 10
"""The most conjuncts or appositions that the search follows, which keeps its time linear."""
WORD = re.compile(r"[^\W\d_]+(?:[-'’][^\W\d_]+)*")


class Statement(NamedTuple):
    document: AnalyzedDoc
    candidate: Candidate
    predicate: Predicate

    @property
    def sentence(self) -> Excerpt:
        return extract_sentence(self.document, self.candidate)


def find_statements(document: AnalyzedDoc) -> Iterator[Statement]:
    """Yield the asserted statements between `document.mentions`. A value is only ever a tail."""
    parse, search = document.parse, _PredicateSearch(document)
    for mention in document.mentions:
        if not _is_argument(mention):
            continue
        for subject, predicate in dict.fromkeys(search.find_predicates(mention)):
            head, tail = (mention, subject) if predicate.is_inverted else (subject, mention)
            if not _is_argument(subject) or head.entity == tail.entity:
                continue
            has_value_as_head = head.labels[0] in VALUE_LABELS or subject.labels[0] in VALUE_LABELS
            if has_value_as_head or not all(map(WORD.fullmatch, predicate.words)):
                continue
            path, inner_tokens = parse.find_path(head.root, tail.root)
            candidate = Candidate(head, tail, path, inner_tokens, ())
            if detect_modality(parse, candidate) == "fact":
                yield Statement(document, candidate, predicate)


def _is_argument(mention: Mention) -> bool:
    return bool(mention.labels) and mention.labels[0] not in IGNORED_LABELS


class _PredicateSearch:
    """Reads the dependency labels of spaCy's English pipelines."""

    def __init__(self, document: AnalyzedDoc) -> None:
        self.parse = document.parse
        # A word-list mention, such as a job title, may also be a predicate.
        self._mentions = {
            token: m for m in document.mentions if m.kind != "word" for token in range(m.start, m.end)
        }

    def find_predicates(self, mention: Mention) -> Iterator[tuple[Mention, Predicate]]:
        """Yield each predicate whose object is `mention`, with each of its subjects."""
        parse, token = self.parse, self._find_first_list_item(mention.root)
        dep, governor, preposition = parse.deps[token], parse.heads[token], ""
        if dep == "pobj":
            preposition, governor = parse.words[governor], parse.heads[governor]
        elif dep in ("poss", "compound", "nmod", "amod"):
            if governor in self._mentions or parse.pos[governor] not in NOUNS:
                return
            if mention.labels[0] in VALUE_LABELS:
                return
            if dep == "amod":
                predicate = build_copular_predicate("", is_verbatim=parse.deps[governor] == "attr")
                yield from self._attach_predicate(self._find_referents(governor), predicate)
                return
            preposition = phrasing.GENITIVE_PREPOSITION
        elif dep not in ("dobj", "npadvmod"):
            return
        if governor in self._mentions or parse.lemmas[governor] in phrasing.COPULAR_VERBS:
            if preposition in phrasing.PREDICATIVE_PREPOSITIONS and mention.labels[0] not in VALUE_LABELS:
                yield from self._find_copular_predicates(mention, governor, preposition)
        elif parse.pos[governor] in VERBS:
            yield from self._find_verbal_predicates(mention, token, governor, preposition)
        elif preposition and parse.pos[governor] in (*NOUNS, "ADJ"):
            yield from self._find_nominal_predicates(governor, preposition)

    def _find_copular_predicates(
        self, mention: Mention, governor: int, preposition: str
    ) -> Iterator[tuple[Mention, Predicate]]:
        if governor in self._mentions:
            # After an object, the phrase more often belongs to the verb: "fined Acme in Malta".
            if mention.labels[0] in PLACE_LABELS and self.parse.deps[governor] != "dobj":
                yield self._mentions[governor], build_copular_predicate(preposition, is_verbatim=False)
        elif self.parse.find_child(governor, {"attr", "acomp"}) is None:
            predicate = build_copular_predicate(preposition, is_verbatim=True)
            yield from self._attach_predicate(self._find_subjects(governor), predicate)

    def _find_verbal_predicates(
        self, mention: Mention, token: int, verb: int, preposition: str
    ) -> Iterator[tuple[Mention, Predicate]]:
        parse = self.parse
        is_value = mention.labels[0] in VALUE_LABELS
        if is_value and parse.lemmas[verb] in phrasing.REPORTING_VERBS:
            return
        # Without its complement, the verb would not form a sentence: "became in", "founded in".
        if parse.find_child(verb, {"ccomp", "xcomp", "oprd", "attr", "acomp"}) is not None:
            return
        noun = None if parse.deps[token] == "dobj" else parse.find_child(verb, {"dobj"})
        if noun is not None and (noun in self._mentions or parse.pos[noun] != "NOUN" or not preposition):
            return
        if parse.deps[token] == "npadvmod":
            if mention.labels[0] != "DATE":
                return
            preposition = phrasing.DEFAULT_PREPOSITION
        yield from self._attach_predicate(
            self._find_subjects(verb), build_verbal_predicate(parse, verb, noun, preposition)
        )

    def _find_nominal_predicates(self, token: int, preposition: str) -> Iterator[tuple[Mention, Predicate]]:
        parse = self.parse
        # In "the founder and CEO of Acme", the preposition attaches to either noun and applies to both.
        first = self._find_first_list_item(token, ("conj",))
        for noun in self._list_conjuncts(first):
            is_shared = parse.pos[noun] in NOUNS and parse.find_child(noun, {"prep", "poss"}) is None
            if noun == token or (is_shared and noun not in self._mentions and abs(noun - token) <= 3):
                predicate = build_nominal_predicate(parse, noun, preposition)
                yield from self._attach_predicate(self._find_referents(noun), predicate)
        verb = parse.heads[token]
        if parse.deps[token] == "dobj" and parse.pos[token] == "NOUN" and parse.pos[verb] in VERBS:
            predicate = build_verbal_predicate(parse, verb, token, preposition, is_noun_on_path=True)
            yield from self._attach_predicate(self._find_subjects(verb), predicate)

    @staticmethod
    def _attach_predicate(
        subjects: Iterator[Mention], predicate: Predicate
    ) -> Iterator[tuple[Mention, Predicate]]:
        return ((subject, predicate) for subject in subjects)

    def _find_subjects(self, verb: int, *, follows_nouns: bool = True) -> Iterator[Mention]:
        """Yield the subjects of `verb`, which may be those of a governing verb, or the noun that it modifies."""
        parse = self.parse
        for _ in range(MAX_LIST_LENGTH):
            subject = parse.find_child(verb, SUBJECTS)
            is_relative = subject is not None and parse.words[subject] in parse.lexicon.relative_pronouns
            if parse.deps[verb] in ("acl", "relcl") and (subject is None or is_relative):
                subject = parse.heads[verb]
            if subject is not None:
                for token in self._list_conjuncts(subject):
                    if token in self._mentions:
                        yield self._mentions[token]
                    elif follows_nouns:
                        yield from self._find_referents(token)
                return
            if parse.deps[verb] not in ("conj", "xcomp", "advcl", "acomp"):
                return
            if parse.deps[verb] == "xcomp" and parse.find_child(parse.heads[verb], {"dobj"}) is not None:
                return
            verb = parse.heads[verb]

    def _find_referents(self, noun: int) -> Iterator[Mention]:
        """Yield the mentions that `noun` describes: in an apposition, as a title, or through a copula."""
        parse = self.parse
        first = self._find_first_list_item(noun, ("conj",))
        dep, governor = parse.deps[first], parse.heads[first]
        tokens = [parse.find_child(noun, {"appos"})]
        if dep == "appos" or (
            dep in ("compound", "nmod") and parse.words[noun] in parse.lexicon.roles_and_ranks
        ):
            tokens.append(governor)
        elif dep in SUBJECTS and parse.lemmas[governor] in phrasing.COPULAR_VERBS:
            tokens.append(parse.find_child(governor, {"attr"}))
        elif dep in ("attr", "acomp", "oprd"):
            yield from self._find_subjects(governor, follows_nouns=False)
        elif dep == "pobj" and parse.words[governor] == phrasing.ROLE_PREPOSITION:
            verb = parse.heads[governor]
            if parse.pos[verb] in VERBS and parse.find_child(verb, {"dobj"}) is None:
                yield from self._find_subjects(verb, follows_nouns=False)
        yield from (self._mentions[token] for token in tokens if token in self._mentions)

    def _find_first_list_item(self, token: int, deps: tuple[str, ...] = ("conj", "appos")) -> int:
        """Return the conjunct, or the noun in apposition, that attaches `token` to the sentence."""
        for _ in range(MAX_LIST_LENGTH):
            if self.parse.deps[token] not in deps:
                break
            token = self.parse.heads[token]
        return token

    def _list_conjuncts(self, token: int) -> list[int]:
        tokens = [token]
        while len(tokens) < MAX_LIST_LENGTH and (conjunct := self.parse.find_child(tokens[-1], {"conj"})):
            tokens.append(conjunct)
        return tokens
