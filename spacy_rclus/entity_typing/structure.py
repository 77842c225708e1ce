"""The labeling functions that vote against a phrase because of its grammar or its boundaries."""

from collections.abc import Mapping

import numpy as np

from ..label_model.matrix import LabelMatrix
from ..text.lexicon.type_descriptions import find_class_words
from ..text.parse import Parse
from .table import PhraseTable

MAX_ADJECTIVE_SHARE, MAX_DETERMINER_SHARE = 0.6, 0.25
"""A usage counts against a phrase only while fewer than this share of the type's names have it."""
MIN_PROPER_SHARE = 0.2
"""A type of common nouns has up to this share of capitalized names, from headings and sentence starts."""
BOUNDARY_MARGIN = 0.5
"""By how much the log odds of a phrase must exceed those of a name inside it."""
COHESION_WEIGHT = 8
"""The log odds that a phrase gains in that comparison if its parts occur only together."""


def label_class_words(
    table: PhraseTable, descriptions: Mapping[str, str], log_odds: np.ndarray
) -> LabelMatrix:
    """Vote against a phrase that only repeats the description: "rivers" is no name of a river.

    As far as a type has proper names, which are those with positive `log_odds`, vote against "wide river" too.
    """
    is_class_word, is_common = np.zeros_like(table.label_mask), np.zeros_like(table.label_mask)
    for column, name in enumerate(table.types):
        words = find_class_words(descriptions[name])
        for document, start, end, row in table.first_occurrences:
            parse = table.parses[document]
            matches = [parse.words[i] in words or parse.lemmas[i] in words for i in range(start, end)]
            is_class_word[row, column] = all(matches)
            is_common[row, column] = any(matches) and parse.shapes[end - 1].islower()
    is_name = (log_odds > 0) & ~is_class_word
    proper_shares = table.is_proper @ is_name.astype(float) / np.maximum(is_name.sum(axis=0), 1)
    values = is_common * np.minimum(MIN_PROPER_SHARE - proper_shares, 0) / (1 - MIN_PROPER_SHARE)
    class_words = LabelMatrix.from_array(table.label_mask, "structure:class word", -1, is_class_word)
    return class_words + LabelMatrix.from_array(table.label_mask, "structure:common noun", values, values < 0)


def label_usage(table: PhraseTable, log_odds: np.ndarray) -> LabelMatrix:
    """Vote against a phrase that is used unlike the names of a type, which are those with positive `log_odds`."""
    reliability = table.counts / (table.counts + 2)
    name_counts = table.counts[:, None] * (log_odds > 0)
    matrices = []
    for function, predicate, scale, max_share in (
        ("structure:adjective", _is_adjective, 1, MAX_ADJECTIVE_SHARE),
        ("structure:determiner", _has_determiner, reliability, MAX_DETERMINER_SHARE),
    ):
        shares = table.compute_shares(predicate)
        typical_shares = shares @ name_counts / np.maximum(name_counts.sum(axis=0), 1)
        values = np.outer(shares * scale, np.minimum(typical_shares / max_share - 1, 0))
        matrices.append(LabelMatrix.from_array(table.label_mask, function, values, values < 0))
    return LabelMatrix.concatenate(matrices)


def _is_adjective(parse: Parse, _: int, end: int) -> bool:
    return parse.pos[end - 1] in ("ADJ", "ADV", "VERB") and parse.deps[end - 1] in ("amod", "acomp", "advmod")


def _has_determiner(parse: Parse, start: int, end: int) -> bool:
    return start > 0 and parse.deps[start - 1] == "det" and parse.heads[start - 1] == end - 1


def label_boundaries(table: PhraseTable, log_odds: np.ndarray, is_exempt: np.ndarray) -> LabelMatrix:
    """Vote against a phrase whose `log_odds` come from a shorter name inside it.

    The NLI model accepts "severe frost" and "frost damage" as it does "frost". A further word belongs to the
    name only if it raises the log odds, or if the phrase is a collocation.
    """
    is_name = (log_odds > 0) & (log_odds == log_odds.max(axis=1, keepdims=True))
    has_modifier, has_other_head = np.zeros_like(is_name), np.zeros_like(is_name)
    rows = np.flatnonzero((table.word_counts > 1) & (log_odds > 0).any(axis=1))
    for row in rows[np.argsort(table.word_counts[rows], kind="stable")].tolist():
        document, start, end, _ = table.first_occurrences[row]
        candidates = table.candidates[document]
        parts = {
            (i, j): candidates[i, j]
            for i in range(start, end)
            for j in range(i + 1, end + 1)
            if (i, j) in candidates and (i, j) != (start, end)
        }
        prefix = next((part for (i, _), part in parts.items() if i == start), None)
        suffix = next((part for (_, j), part in parts.items() if j == end), None)
        limit = log_odds[row] - BOUNDARY_MARGIN
        if prefix is not None and suffix is not None:
            cohesion = (table.counts[row] - 1) / np.sqrt(table.counts[prefix] * table.counts[suffix])
            limit += COHESION_WEIGHT * cohesion
        inner = [part for (_, j), part in parts.items() if j < end]
        has_other_head[row] = (is_name[inner] & (log_odds[inner] > limit)).any(axis=0)
        if suffix is not None:
            is_rejected = has_modifier[suffix] | has_other_head[suffix]
            has_modifier[row] = is_name[suffix] & (is_rejected | (log_odds[suffix] > limit))
            has_other_head[row] &= ~is_name[suffix]
        has_modifier[row] &= ~is_exempt[row]
        has_other_head[row] &= ~is_exempt[row]
    modifiers = LabelMatrix.from_array(table.label_mask, "boundary:modifier", -1, has_modifier)
    return modifiers + LabelMatrix.from_array(table.label_mask, "boundary:other head", -1, has_other_head)
