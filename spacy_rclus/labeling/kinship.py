"""Distinguishing statements about a person from statements about the person's relatives."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

import numpy as np

from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Mention
from ..text.lexicon import get_lexicon
from ..text.parse import Parse


def find_kinship_entries(table: CandidateTable) -> np.ndarray:
    """Return a mask of the entries whose path leads through a relative of one of the mentions.

    In "her mother died in 1924" she did not die, and "her father's brother" is not her sibling. A relation
    whose definition uses the kinship term is about the relative, and is exempt.
    """
    entries = np.zeros(table.label_mask.shape, dtype=bool)
    definitions = [(*r.triggers, *r.phrase, *r.patterns) for r in table.schema.relations.values()]

    @cache
    def find_undefined_labels(stem: str, language: str) -> np.ndarray:
        return np.array([stem not in _get_stems(texts, language) for texts in definitions])

    for offset, document in zip(table.row_offsets.tolist(), table.documents):
        for i, stems, ends_at_person in _find_kinship_paths(document):
            for stem in stems:
                is_undefined = find_undefined_labels(stem, document.parse.doc.lang_)
                # Between two people, a term that the schema lacks may still express one of its relations.
                if not (ends_at_person and is_undefined.all()):
                    entries[offset + i] |= is_undefined
    return entries


def _find_kinship_paths(document: AnalyzedDoc) -> Iterator[tuple[int, list[str], bool]]:
    """Yield each such candidate's index, its kinship terms, and whether its other argument is a person."""
    parse, lexicon = document.parse, document.parse.lexicon
    terms = {i: lexicon.stem(parse.words[i]) for i in parse.find_words(lexicon.relatives.keys())}
    possessed = {
        m.root: noun for m in document.mentions if terms and (noun := _find_possessed(parse, m)) in terms
    }
    for i, (head, tail, path, inner_tokens, _) in enumerate(document.candidates if possessed else ()):
        if head.root not in possessed and tail.root not in possessed:
            continue
        for possessor, other in ((head, tail), (tail, head)):
            if possessed.get(possessor.root) in path and possessor.labels[0] == lexicon.person:
                yield i, [terms[t] for t in inner_tokens if t in terms], other.labels[0] == lexicon.person


@lru_cache(maxsize=1024)
def _get_stems(texts: tuple[str, ...], language: str) -> set[str]:
    return set(map(get_lexicon(language).stem, re.findall(r"\w+", " ".join(texts).lower())))


def _find_possessed(parse: Parse, mention: Mention) -> int | None:
    """Return the index of the noun in "Ada's son" or "son of Ada"."""
    head = parse.heads[mention.root]
    if parse.deps[mention.root] == "poss":
        return head
    return parse.heads[head] if parse.words[head] == "of" else None
