"""Path patterns (RClus, section 3.2) and surface patterns (ReHession)."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from math import log

import numpy as np

from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Candidate, Mention, Vote
from ..label_model.matrix import LabelMatrix
from ..schema import SLOT, RelationType, Schema
from ..text.disjunctions import expand_phrases
from ..text.lexicon import Lexicon
from ..text.parse import SUBJECTS, VERBS, Parse
from ..text.word_list import WordList
from .aspect import find_aspectual_verbs, skip_aspectual_verbs
from .base import collect_votes
from .coordination import vote_reciprocal
from .voice import VoiceConstraints

TOKEN = re.compile(r"\{head\}|\{tail\}|['’]s\b|\w+|\S")
MODIFIERS = frozenset({"compound", "amod", "nmod", "prt", "npadvmod"})
CANONICAL_TOKENS = {"–": "-", "—": "-", "--": "-", "-lrb-": "(", "-rrb-": ")"}
WEAK_TRIGGER = "structure:weak trigger"
MAX_GAP = 14
"""The most tokens between two mentions that a surface pattern can cover."""
MAX_GLOSS_LENGTH = 30
"""The most tokens that are skipped at the start of a parenthesis after a mention."""
type Key = tuple[str, ...]


def get_triggers(relation: RelationType, lexicon: Lexicon) -> list[str]:
    """A relation's triggers; if it has neither those nor a path limit, the content words of its phrases."""
    if relation.triggers or relation.max_path:
        return list(relation.triggers)
    words = re.findall(r"\w{3,}", SLOT.sub(" ", " ".join(relation.phrase)).lower())
    return [word for word in dict.fromkeys(words) if word not in lexicon.stop_words | lexicon.prepositions]


class TriggerMatcher:
    """Finds the tokens at which each label's triggers apply."""

    def __init__(self, triggers: Mapping[str, Sequence[str]], lexicon: Lexicon) -> None:
        self._phrases = WordList((word, label) for label, words in triggers.items() for word in words)
        self._stems: dict[str, set[str]] = {}
        for label, words in triggers.items():
            for word in words:
                self._stems.setdefault(lexicon.stem(word.lower()), set()).add(label)

    def __call__(self, parse: Parse) -> dict[int, set[str]]:
        """Return the labels that each token triggers, itself or through its modifiers and close conjuncts."""
        if not self._stems:
            return {}
        own = {i: set(self._stems[stem]) for i, stem in enumerate(parse.stems) if stem in self._stems}
        for start, end, labels in self._phrases.find_matches(parse):
            own.setdefault(parse.find_root(start, end), set()).update(labels)
        triggered = {token: set(labels) for token, labels in own.items()}
        for token, found in own.items():
            head = parse.heads[token]
            neighbors = [
                c for c in parse.children.get(token, ()) if parse.deps[c] == "conj" and c - token <= 4
            ]
            if parse.deps[token] in MODIFIERS or (parse.deps[token] == "conj" and token - head <= 4):
                neighbors.append(head)
            for neighbor in neighbors:
                # Verbs share their arguments only if they are adjacent: "born and raised in".
                if parse.pos[token] not in VERBS or abs(neighbor - token) <= 2:
                    triggered.setdefault(neighbor, set()).update(found)
        return triggered


class PathPatterns:
    """High recall: the two types, and a trigger on the path or a limit on its length.

    A match that has only a function word such as "of", though its relation has other triggers, is much less
    precise. It also gets a negative vote, `WEAK_TRIGGER`.
    """

    def __init__(self, schema: Schema, lexicon: Lexicon) -> None:
        triggers = {label: get_triggers(relation, lexicon) for label, relation in schema.relations.items()}
        function_words = lexicon.stop_words | lexicon.prepositions
        strong = {
            label: [word for word in words if word.lower() not in function_words] or words
            for label, words in triggers.items()
        }
        weak = {
            label: [word for word in words if word not in strong[label]] for label, words in triggers.items()
        }
        self._match_strong, self._match_weak = TriggerMatcher(strong, lexicon), TriggerMatcher(weak, lexicon)
        self._voice = VoiceConstraints(schema, lexicon)
        self._limits = {label: r.max_path for label, r in schema.relations.items() if r.max_path}
        self._symmetric = frozenset(label for label, r in schema.relations.items() if r.symmetric)
        self._untriggered = frozenset(label for label, words in triggers.items() if not words)

    def __call__(self, document: AnalyzedDoc) -> Iterator[Vote]:
        strong_labels, weak_labels = self._match_strong(document.parse), self._match_weak(document.parse)
        yield from vote_reciprocal(document, strong_labels, self._symmetric)
        for i, candidate in enumerate(document.candidates):
            strong = found = self._untriggered
            for token in candidate.inner_tokens:
                if token in strong_labels and not strong_labels[token].isdisjoint(candidate.labels):
                    labels = strong_labels[token].difference(
                        self._voice.find_violations(document.parse, token, candidate)
                    )
                    strong, found = strong | labels, found | labels
                if token in weak_labels and not weak_labels[token].isdisjoint(candidate.labels):
                    found = found | weak_labels[token]
            if found and not found.isdisjoint(candidate.labels):
                length = len(candidate.inner_tokens) + 1
                value = _compute_path_value(max(length, 4))
                for label in candidate.labels:
                    if label in found and length <= self._limits.get(label, length):
                        yield Vote(i, label, value, f"path:{label}")
                        if label not in strong:
                            yield Vote(i, label, -value, WEAK_TRIGGER)


def _compute_path_value(length: int) -> float:
    """1 for a length of 4, decaying towards 0: on a long path, a trigger is more often about something else."""
    return log((length + 2) / (length - 2)) / log(3)


class SurfacePatterns:
    """The schema's phrases and patterns, matched on the words between two mentions or along their path."""

    def __init__(self, schema: Schema, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._by_gap: dict[Key, list[tuple[Key, Key, str]]] = {}
        self._by_path: dict[Key, list[str]] = {}
        for label, relation in schema.relations.items():
            patterns = *relation.phrase, *relation.patterns
            for pattern in dict.fromkeys([*patterns, *expand_phrases(patterns, lexicon.language)]):
                tokens = TOKEN.findall(pattern.lower().rstrip("."))
                self._add_pattern(tokens, label)
                if relation.symmetric:
                    swap = {"{head}": "{tail}", "{tail}": "{head}"}
                    self._add_pattern([swap.get(token, token) for token in tokens], label)
        self._stems = {stem for key in (*self._by_gap, *self._by_path) for stem in key}
        irregular = [*lexicon.irregular_verbs, *CANONICAL_TOKENS]
        self._known_words = {
            ",",
            *lexicon.stop_words,
            *(w for w in irregular if self._stem_word(w) in self._stems),
        }
        """The words that a pattern may cover although their plain stem is not in `_stems`."""

    def _add_pattern(self, tokens: list[str], label: str) -> None:
        first, last = (i for i, token in enumerate(tokens) if SLOT.fullmatch(token))
        before, between, after = (
            self._build_key(part) for part in (tokens[:first], tokens[first + 1 : last], tokens[last + 1 :])
        )
        self._by_gap.setdefault((tokens[first], *between), []).append((before, after, label))
        if any(word.isalpha() for word in before + between + after):
            self._by_path.setdefault((*before, tokens[first], *between, tokens[last], *after), []).append(
                label
            )

    def _build_key(self, words: Sequence[str]) -> Key:
        """Stems without stop words. Commas and possessives count only where there is nothing else."""
        key = tuple([self._stem_word(word) for word in words if self._is_significant(word)])
        if key or not words:
            return key
        return ("'s",) if words[0] in self.lexicon.possessive else tuple(w for w in words if not w.isspace())

    def _is_significant(self, word: str) -> bool:
        return word not in self.lexicon.stop_words and word != "," and not word.isspace()

    def _stem_word(self, word: str) -> str:
        return self.lexicon.stem_lemma(CANONICAL_TOKENS.get(word, word))

    def _mark_unknown_tokens(self, parse: Parse) -> np.ndarray:
        """Return whether each token is significant, and in no pattern."""
        is_known = parse.get_column("IS_SPACE") > 0
        for known, forms in (self._stems, parse.stems), (self._known_words, parse.words):
            is_known |= np.frombuffer(bytes(map(known.__contains__, forms)), dtype=bool)
        return ~is_known

    def __call__(self, document: AnalyzedDoc) -> Iterator[Vote]:
        words = document.parse.words
        others = {m.start: m.end for m in document.mentions if m.kind != "pronoun"}
        # Most pairs are ruled out by a word that is in no pattern, which is faster to test than their key.
        is_unknown = self._mark_unknown_tokens(document.parse)
        known_tokens = set(np.flatnonzero(~is_unknown).tolist())
        is_unknown[[i for start, end in others.items() for i in range(start, end)]] = False
        unknown_counts = [0, *is_unknown.cumsum().tolist()]
        participles = document.parse.fronted_participles
        gloss_ends = _find_gloss_ends(words, others.values()) if "(" in words else {}
        aspectual_verbs = find_aspectual_verbs(document.parse)
        for i, candidate in enumerate(document.candidates):
            head, tail, _, inner_tokens, allowed = candidate
            labels: list[str] = []
            if 0 < len(inner_tokens) <= 4:
                if known_tokens.issuperset(inner_tokens):
                    labels += self._match_by_path(words, candidate)
                if not participles.isdisjoint(inner_tokens):
                    labels += self._match_participle(document.parse, candidate)
            first, second, slot = (
                (head, tail, "{head}") if head.start <= tail.start else (tail, head, "{tail}")
            )
            start = first.end
            if start in gloss_ends and gloss_ends[start] <= second.start:
                start = gloss_ends[start]
            if unknown_counts[start] == unknown_counts[second.start] and 0 <= second.start - start <= MAX_GAP:
                labels += self._match_by_gap(words, first, start, second, slot, others)
            if len(inner_tokens) <= 6 and not aspectual_verbs.keys().isdisjoint(inner_tokens):
                tokens, start = skip_aspectual_verbs(document.parse, candidate, aspectual_verbs)
                if known_tokens.issuperset(tokens):
                    labels += self._match_by_path(words, candidate._replace(inner_tokens=tokens))
                is_subject = document.parse.deps[first.root] in SUBJECTS and first.end <= start < second.start
                if is_subject and unknown_counts[start] == unknown_counts[second.start]:
                    labels += self._match_by_gap(words, first, start, second, slot, others)
            if labels:
                for label in dict.fromkeys(labels):
                    if label in allowed:
                        yield Vote(i, label, 1, f"surface:{label}")

    def _match_by_path(self, words: list[str], candidate: Candidate) -> Sequence[str]:
        slots = (candidate.head.root, "{head}"), (candidate.tail.root, "{tail}")
        ordered = sorted([*slots, *((token, words[token]) for token in candidate.inner_tokens)])
        if self.lexicon.roles.issuperset(word for _, word in ordered[1:-1]):
            # Each role of "Acme founder and CEO Ada" is matched separately.
            keys = (self._build_key([ordered[0][1], word, ordered[-1][1]]) for _, word in ordered[1:-1])
            if "and" in words[ordered[1][0] : ordered[-2][0]]:
                return [label for key in keys for label in self._by_path.get(key, ())]
        return self._by_path.get(self._build_key([word for _, word in ordered]), ())

    def _match_participle(self, parse: Parse, candidate: Candidate) -> Sequence[str]:
        """Match "Born to Tom, Ada left" as "Ada was born to Tom"."""
        head, tail, _, tokens, _ = candidate
        slots = "{head}", "{tail}"
        if head.start < tail.start:
            head, tokens, slots = tail, tokens[::-1], slots[::-1]
        if parse.deps[head.root] not in SUBJECTS or tokens[0] != parse.heads[head.root]:
            return ()
        words = [parse.words[token] for token in tokens[1:]]
        return self._by_path.get(self._build_key([slots[0], *words, slots[1]]), ())

    def _match_by_gap(
        self, words: list[str], first: Mention, start: int, second: Mention, slot: str, others: dict[int, int]
    ) -> Iterator[str]:
        """Match the words from `start` to `second`. A parenthesis that opens between `first` and `start` counts."""
        opening = ["("] if start > first.end and words[first.end] == "(" else []
        between = opening + words[start : second.start]
        if words[first.end - 1] in self.lexicon.possessive:
            between = ["'s", *between]
        found = self._by_gap.get((slot, *self._build_key(between)))
        if found is None and len(between) > 2:
            masked = opening + _mask_mentions(words, start, second.start, others)
            found = self._by_gap.get((slot, *self._build_key(masked)))
        for before, after, label in found or ():
            left = self._build_key(words[max(first.start - 2 * len(before) - 1, 0) : first.start])
            right = self._build_key(words[second.end : second.end + 2 * len(after) + 1])
            if (not before or left[-len(before) :] == before) and right[: len(after)] == after:
                yield label


def _find_gloss_ends(words: list[str], mention_ends: Iterable[int]) -> dict[int, int]:
    """Map the end of each mention to the index after its gloss, such as a pronunciation or a native spelling.

    The gloss is "gloss;" in "Ada (gloss; 1815-1852)", and "(gloss)" in "Ada (gloss) (1815-1852)".
    """
    gloss_ends = {}
    for start in mention_ends:
        if words[start : start + 1] == ["("]:
            for i in range(start + 1, min(start + MAX_GLOSS_LENGTH, len(words) - 1)):
                if words[i] == ";":
                    gloss_ends[start] = i + 1
                elif words[i] == ")":
                    if words[i + 1] == "(":
                        gloss_ends[start] = i + 2
                    break
    return gloss_ends


def _mask_mentions(words: list[str], start: int, end: int, mentions: dict[int, int]) -> list[str]:
    """The words of a range, with a star for each mention."""
    starred = []
    while start < end:
        starred.append("*" if start in mentions else words[start])
        start = mentions.get(start, start + 1)
    return starred


class Patterns:
    """The labeling function of both kinds of pattern."""

    def __init__(self, schema: Schema, lexicon: Lexicon) -> None:
        self.schema = schema
        self.path, self.surface = PathPatterns(schema, lexicon), SurfacePatterns(schema, lexicon)

    def __call__(self, table: CandidateTable) -> LabelMatrix:
        return collect_votes(table, lambda document: chain(self.surface(document), self.path(document)))
