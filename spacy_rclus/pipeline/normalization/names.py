"""Finding the names in lower-case text, to restore its letter case."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Token
from spacy.vocab import Vocab

from ...text.lexicon.layout import LayoutLexicon, get_layout_lexicon
from ...text.offsets import Offsets
from .chunking import apply_components

TAGGING_ANNOTATIONS = frozenset({"doc.tensor", "doc._.trf_data", "token.tag", "token.pos", "doc.ents"})
"""Only the components that assign one of these are run."""
NUMERIC_LABELS = frozenset({"DATE", "TIME", "CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT"})
MIN_NAME_SIMILARITY = 0.2
"""The cosine between a name's vector and the direction from common words to names."""


def find_names(nlp: Language, components: Sequence[str], texts: list[str]) -> Iterator[list[Offsets]]:
    """For each of `texts`, yield the offsets of the words that are names by their tag, entity type or vector."""
    taggers = [c for c in components if not TAGGING_ANNOTATIONS.isdisjoint(nlp.get_pipe_meta(c).assigns)]
    docs = list(apply_components(nlp, taggers, map(nlp.tokenizer, texts)))
    words = {token.text for doc in docs for token in doc if token.is_alpha and not token.is_stop}
    names = _select_names_by_vector(nlp.vocab, words, get_layout_lexicon(str(nlp.lang)))
    for doc in docs:
        yield [(t.idx, t.idx + len(t)) for t in doc if t.text in names or _is_tagged_as_name(t)]


def _is_tagged_as_name(token: Token) -> bool:
    is_entity = bool(token.ent_type) and token.ent_type_ not in NUMERIC_LABELS
    return is_entity or token.pos_ == "PROPN" or token.tag_.startswith("NNP")


def _select_names_by_vector(vocab: Vocab, words: Collection[str], lexicon: LayoutLexicon) -> set[str]:
    """Return the `words` that have no vector, or one that resembles those of the lexicon's example names."""
    if not (vocab.vectors.n_keys and lexicon.example_names):
        return set()

    def compute_unit_mean(examples: Iterable[str]) -> Any:
        vectors = [_scale_to_unit_length(vocab.get_vector(word)) for word in sorted(examples)]
        return sum(vectors) / len(vectors)

    direction = compute_unit_mean(lexicon.example_names) - compute_unit_mean(lexicon.example_common_words)
    direction = _scale_to_unit_length(direction)
    return {
        word
        for word in words
        if not vocab.has_vector(word)
        or _scale_to_unit_length(vocab.get_vector(word)) @ direction > MIN_NAME_SIMILARITY
    }


def _scale_to_unit_length(vector: Any) -> Any:
    return vector / max(float(vector @ vector) ** 0.5, 1e-9)
