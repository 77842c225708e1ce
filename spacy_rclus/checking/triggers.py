"""Finding unused triggers, and suggesting new ones from the corpus's dependency paths."""

from collections import Counter, defaultdict

from ..data.document import AnalyzedDoc
from ..labeling.patterns import TriggerMatcher, get_triggers
from ..pipeline.analysis import Analyzer
from ..text.lexicon import Lexicon
from .matches import Matches

CONTENT_POS = frozenset({"NOUN", "VERB", "ADJ"})
MAX_INNER_TOKENS = 3
MIN_COUNT = 2
MAX_SUGGESTIONS = 5


class TriggerCounter:
    """Counts, Doc by Doc, the words on the paths of each relation's pairs."""

    def __init__(self, analyzer: Analyzer, lexicon: Lexicon) -> None:
        self.analyzer, self.lexicon = analyzer, lexicon
        relations = analyzer.schema.relations
        self.triggers = {label: get_triggers(relation, lexicon) for label, relation in relations.items()}
        # With each trigger as its own label, the matcher reports which of them match.
        self._matcher = TriggerMatcher({w: [w] for words in self.triggers.values() for w in words}, lexicon)
        self._matched: dict[str, set[str]] = defaultdict(set)
        self._unmatched_counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._lemma_counts: Counter[str] = Counter()

    def add_document(self, document: AnalyzedDoc, matches: Matches) -> None:
        """The words on the paths of `matches` are not suggested."""
        parse = document.parse
        triggered = self._matcher(parse)
        self._lemma_counts.update(lemma for lemma, pos in zip(parse.lemmas, parse.pos) if pos in CONTENT_POS)
        unmatched = set()
        for candidate in document.candidates:
            matched = {word for token in candidate.inner_tokens for word in triggered.get(token, ())}
            for label in candidate.labels:
                self._matched[label] |= matched
            head, tail = candidate.head, candidate.tail
            content = [token for token in candidate.inner_tokens if parse.pos[token] in CONTENT_POS]
            # A word indicates the relation only if it is the path's single content word.
            is_sole_content_word = len(content) == 1 and len(candidate.inner_tokens) <= MAX_INNER_TOKENS
            if is_sole_content_word and frozenset(map(document.get_local_id, (head, tail))) not in matches:
                labels = self.analyzer.signatures.get_labels(head.labels[:1], tail.labels[:1])
                unmatched |= {(label, content[0]) for label in labels}
        for label, token in unmatched:
            self._unmatched_counts[label][parse.lemmas[token]] += 1

    def list_unused_triggers(self, label: str) -> list[str]:
        return [word for word in self.triggers[label] if word not in self._matched[label]]

    def suggest_triggers(self, label: str) -> dict[str, int]:
        """Return words that are frequent on the paths of `label`'s candidates, and rare elsewhere."""
        if not self.triggers[label]:
            return {}
        stem, counts = self.lexicon.stem, self._unmatched_counts[label]
        known = {stem(word.lower()) for word in (*self.triggers[label], *self.lexicon.stop_words)}
        words = [
            w for w, count in counts.items() if count >= MIN_COUNT and w.isalpha() and stem(w) not in known
        ]
        words.sort(key=lambda word: (-(counts[word] ** 2) / self._lemma_counts[word], word))
        return {word: counts[word] for word in words[:MAX_SUGGESTIONS]}
