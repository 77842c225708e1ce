"""The clause or noun phrase that states a relation, and the phrases that modify it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from operator import attrgetter
from typing import Protocol, Self

from ..data.document import AnalyzedDoc
from ..data.types import Candidate, Mention
from ..schema import RelationType
from ..text.lexicon.temporal import get_temporal_lexicon
from ..text.parse import NOUNS, SUBJECTS, VERBS
from .phrases import analyze_phrases

MAX_MODIFIER_DISTANCE = 40
"""The most tokens between a statement and its date or qualifier. It bounds the cost in a very long sentence."""
CLAUSE_DEPS = frozenset({"advcl", "relcl", "acl", "ccomp", "conj", "parataxis"})
REPETITION_TAGS = frozenset({"ADP", "NUM", "SYM", "PUNCT", "SPACE"})
PARENTHETICAL_DEPS = frozenset({"appos", "relcl", "acl"})


class TokenRange(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


class Predication:
    """The part of a candidate's path that expresses `relation`.

    The path of "Founded by Ada in 1990, Acme went public in 2000" has two clauses, and only one is the statement.
    """

    def __init__(self, document: AnalyzedDoc, candidate: Candidate, relation: RelationType) -> None:
        self.document, self.candidate = document, candidate
        self.parse = parse = document.parse
        self.lexicon = get_temporal_lexicon(parse.doc.lang_)
        self.phrases = analyze_phrases(relation, parse.doc.lang_)
        self.first, self.last = sorted((candidate.head, candidate.tail))
        self.root = min(candidate.path, key=parse.depths.__getitem__)
        """The highest token of the path."""
        if not candidate.inner_tokens and self.is_trigger(verb := parse.heads[self.root]):
            self.candidate = self.extend_path(verb)  # "Ada and Tom married".
        self.tokens = self._select_clause()
        self.verbs = [t for t in self.tokens if parse.pos[t] in VERBS or self._is_fragment_verb(t)]
        """From the outermost to the innermost: "ceased", "be"."""
        self.nouns = [token for token in self.tokens if parse.pos[token] in NOUNS and token not in self.verbs]

    def _is_fragment_verb(self, token: int) -> bool:
        """Whether `token` opens a sentence without a subject. The tagger takes "Joined Acme" for a name."""
        ids = self.parse.sentence_ids
        return (
            ids[self.first.start] < ids[token]
            and self.parse.words[token] in self.parse.lexicon.mentions.fragment_verbs
            and (ids[token - 1] < ids[token] or self.parse.words[token - 1].isspace())
        )

    def extend_path(self, verb: int) -> Candidate:
        """Return the candidate with `verb`, the head of `root`, on its path."""
        path, inner_tokens = self.candidate.path, self.candidate.inner_tokens
        return self.candidate._replace(path=[*path, verb], inner_tokens=[*inner_tokens, verb])

    def _select_clause(self) -> list[int]:
        """Return the inner tokens of the deepest clause, preferring one with a word of the relation."""
        parse, on_path = self.parse, set(self.candidate.path)
        clauses: dict[int, list[int]] = {}
        for token in sorted(self.candidate.inner_tokens, key=parse.depths.__getitem__):
            root = token
            while root != parse.heads[root] in on_path and not self._starts_clause(root):
                root = parse.heads[root]
            clauses.setdefault(root, []).append(token)
        if len(clauses) < 2:
            return next(iter(clauses.values()), [])
        return max(reversed(clauses.values()), key=lambda tokens: any(map(self.is_trigger, tokens)))

    def _starts_clause(self, token: int) -> bool:
        parse = self.parse
        if parse.pos[token] not in VERBS:
            # The parser takes "native" in "A native of Oslo, Ada left" for an adverbial or a second subject.
            is_first_subject = parse.deps[token] in SUBJECTS and any(
                parse.deps[c] in SUBJECTS and c > token for c in parse.children[parse.heads[token]]
            )
            return parse.deps[token] in ("appos", "npadvmod", "dep", "advcl") or is_first_subject
        if parse.deps[token] == "pcomp":
            return parse.words[parse.heads[token]] in self.lexicon.sequence_markers
        is_purpose = parse.deps[token] == "advcl" and parse.words[token - 1] == "to"
        is_adjacent = parse.deps[token] == "conj" and token == parse.heads[token] + 2  # "bought and merged".
        return parse.deps[token] in CLAUSE_DEPS and not is_purpose and not is_adjacent

    def is_trigger(self, token: int) -> bool:
        """Whether the relation's phrases or triggers have this word."""
        return self.parse.lexicon.stem_lemma(self.parse.words[token]) in self.phrases.stems

    def is_cue(self, token: int, lemmas: frozenset[str]) -> bool:
        """Whether `token`, alone or with its particle, is in `lemmas` and not in the relation's first phrase."""
        parse = self.parse
        following = parse.words[token + 1] if token + 1 < len(parse.words) else ""
        is_listed = parse.has_lemma(token, lemmas) or f"{parse.lemmas[token]} {following}" in lemmas
        return is_listed and parse.lexicon.stem_lemma(parse.words[token]) not in self.phrases.main_stems

    @cached_property
    def governor(self) -> int | None:
        """For a noun phrase, the verb of which it is the subject or the object."""
        parse, root = self.parse, self.root
        if self.verbs:
            return None
        is_argument = parse.deps[root] in SUBJECTS or parse.deps[root] == "dobj"
        return parse.heads[root] if is_argument and parse.pos[parse.heads[root]] in VERBS else None

    @cached_property
    def is_event_noun(self) -> bool:
        """Whether the statement is a nominalized event: "Acme's purchase of Beta"."""
        parse, root = self.parse, self.root
        if self.verbs or not self.nouns:
            return False
        words = {parse.words[noun] for noun in self.nouns}
        if words & parse.lexicon.event_nouns or words & self.lexicon.departure_nouns:
            return True
        is_apposition = any(parse.deps[token] == "appos" for token in self.candidate.path if token != root)
        return not self.phrases.is_state and root in self.nouns and not is_apposition

    @cached_property
    def predicates(self) -> frozenset[int]:
        """The tokens whose modifiers apply to the statement."""
        parse, tokens = self.parse, set(self.tokens)
        if self.governor is not None and self.is_event_noun:
            if parse.has_lemma(self.governor, self.lexicon.light_verbs):
                tokens.add(self.governor)
        elif not self.verbs:
            tokens.update(m.root for m in (self.first, self.last) if m.kind == "word")
        elif self._is_fragment_verb(verb := self.verbs[0]) and parse.heads[verb] == self.last.root:
            tokens.add(self.last.root)  # "Married Tom Berg in 1980", parsed as a noun phrase.
        return frozenset(tokens)

    @cached_property
    def window(self) -> tuple[int, int]:
        """The range of tokens in which modifiers are searched for."""
        ids = self.parse.sentence_ids
        start = max(bisect_left(ids, ids[self.first.start]), self.first.start - MAX_MODIFIER_DISTANCE)
        return start, min(bisect_right(ids, ids[self.last.start]), self.last.end + MAX_MODIFIER_DISTANCE)

    @cached_property
    def mentions(self) -> list[Mention]:
        """The mentions near the statement."""
        mentions = self.document.mentions
        start, end = (bisect_left(mentions, index, key=attrgetter("start")) for index in self.window)
        return mentions[start:end]

    def iter_repetitions(self) -> Iterator[Self]:
        """Yield the statement for each further conjunct that has only dates and amounts: "and again in 2021"."""
        parse, lexicon, end = self.parse, self.lexicon, self.window[1]
        conjunctions = [i for i in range(self.last.end, end) if parse.deps[i] == "cc"]
        for start, stop in zip(conjunctions, [*conjunctions[1:], end]):
            tags = {
                parse.pos[i]
                for i in range(start + 1, stop)
                if parse.words[i] not in lexicon.months
                and parse.words[i] not in lexicon.repetition_cues
                and parse.words[i] not in lexicon.date_modifiers
            }
            if not REPETITION_TAGS >= tags >= {"ADP", "NUM"}:
                return
            repetition = copy(self)
            repetition.window = start + 1, stop
            yield repetition

    def overlaps_argument(self, value: TokenRange) -> bool:
        return any(value.start < m.end and m.start < value.end for m in (self.first, self.last))

    def find_inner_tokens(self, value: TokenRange, predicates: frozenset[int]) -> list[int] | None:
        """Return the tokens from `value` up to one of `predicates`, or None if it modifies something else."""
        parse = self.parse
        token, phrase_start = parse.find_root(value.start, value.end), value.start
        inner_tokens: list[int] = []
        while (head := parse.heads[token]) != token:
            if head in predicates:
                return inner_tokens
            if parse.pos[token] == "ADP":
                phrase_start = min(phrase_start, token)
            if not self._is_boundary(head):
                inner_tokens.append(token := head)
            elif (outer_noun := self._find_parenthetical_head(head, phrase_start)) is not None:
                if outer_noun in predicates:
                    return inner_tokens
                token = outer_noun
            else:
                break
        return None

    def _is_boundary(self, token: int) -> bool:
        """Whether `token` is the head of another clause or of an apposition, which has its own modifiers."""
        parse, lexicon = self.parse, self.lexicon
        if parse.pos[token] not in VERBS:
            return parse.deps[token] == "appos" and parse.pos[token] == "NOUN"
        marker = parse.find_child(token, {"mark"})
        if marker is not None and parse.words[marker] in lexicon.since_markers | lexicon.until_markers:
            return False
        return parse.words[token] not in lexicon.amount_words | lexicon.effective_markers

    def _find_parenthetical_head(self, token: int, phrase_start: int) -> int | None:
        """If a comma closes the parenthetical around `token` before `phrase_start`, return its head noun.

        In "bought Beta, which makes tools, for $5 million", the parser often attaches the price to "makes".
        """
        parse = self.parse
        if phrase_start < token or parse.words[phrase_start - 1] not in (",", ")"):
            return None
        while parse.deps[token] == "conj":
            token = parse.heads[token]
        return parse.heads[token] if parse.deps[token] in PARENTHETICAL_DEPS else None

    def select_aligned[T: TokenRange](self, values: Sequence[T]) -> list[T]:
        """Return those of `values`, which are in text order, that are in the arguments' conjunct, nearest first.

        In "bought Beta in 2019 and Gamma in 2022", both dates modify the verb.
        """
        parse, last = self.parse, self.last
        if len(values) > 1 and not parse.lexicon.alignment_cues.isdisjoint(parse.words[slice(*self.window)]):
            for argument in (last, self.first):
                if len(conjuncts := self.list_conjuncts(argument.root)) == len(values):
                    return [values[conjuncts.index(argument.root)]]
        by_rank: dict[int, list[T]] = {}
        for value in values:
            if (rank := self._rank_value(value)) is not None:
                by_rank.setdefault(rank, []).append(value)
        best = by_rank[min(by_rank)] if by_rank else []
        return sorted(best, key=lambda value: abs(value.start - last.end))

    def list_conjuncts(self, token: int) -> list[int]:
        """Return the tokens that are coordinated with `token`, and itself, in text order."""
        parse = self.parse
        while parse.deps[token] == "conj":
            token = parse.heads[token]
        conjuncts = [token]
        for conjunct in conjuncts:
            conjuncts += [c for c in parse.children.get(conjunct, ()) if parse.deps[c] == "conj"]
        return sorted(conjuncts)

    def _rank_value(self, value: TokenRange) -> int | None:
        """0 in the last argument's conjunct, 1 before the statement, 2 if shared, None in an earlier conjunct."""
        parse, last = self.parse, self.last
        if value.start < min([self.first.start, *self.verbs]):
            return 1
        others = [m for m in self.mentions if m.labels[0] in last.labels and not self.overlaps_argument(m)]
        between = range(last.end, value.start) if value.start >= last.end else range(value.end, last.start)
        item_starts = {m.start for m in (*others, last)}
        if not any(
            parse.deps[i] == "cc" or (parse.words[i] in (",", ";") and i + 1 in item_starts) for i in between
        ):
            return 0
        start = max([self.first.end, *(verb for verb in self.verbs if verb < value.start)])
        is_after_item = value.start < last.start and any(start <= m.start < value.start for m in others)
        return None if is_after_item else 2
