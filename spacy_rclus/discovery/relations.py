"""From statements to named relations."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, count, islice
from statistics import median_high
from typing import NamedTuple
from unicodedata import normalize

from ..models.settings import ClusterSettings
from ..schema import RelationType
from ..text.lexicon import phrasing
from .clustering import cluster_paths
from .paths import TypedPath, count_sentences, get_primary_types, group_statements
from .predicates import Predicate
from .statements import Statement

MAX_PHRASES = 5
MAX_EXAMPLES = 3
MAX_EXAMPLE_LENGTH = 400
MIN_VARIANT_SENTENCES, MIN_VARIANT_SHARE = 2, 1 / 3
"""A path adds a phrase and a trigger if it has this many sentences, or this share of the most frequent path's."""
DEFAULT_ENCODER = ClusterSettings().encoder


class DiscoveredRelation(NamedTuple):
    name: str
    definition: RelationType
    sentence_count: int
    statements: list[Statement]
    """All members. The first ones are the best examples."""


def discover_relations(
    statements: Iterable[Statement],
    max_relations: int,
    *,
    encoder: str | None = DEFAULT_ENCODER,
    reserved_names: Collection[str] = (),
) -> list[DiscoveredRelation]:
    """Return the most frequent relations, by descending sentence count. No name is in `reserved_names`.

    If `encoder` is None, each path is a relation.
    """
    typed_paths = group_statements(statements)
    clusters = cluster_paths(typed_paths, encoder) if encoder else [[path] for path in typed_paths]
    counted = [(count_sentences(s for path in paths for s in path.statements), paths) for paths in clusters]
    counted = sorted(counted, key=lambda item: -item[0])[:max_relations]
    names = _assign_names([paths for _, paths in counted], reserved_names)
    relations = []
    for name, (sentence_count, paths) in zip(names, counted):
        members = _rank_statements(paths)
        relations.append(DiscoveredRelation(name, _define_relation(paths, members), sentence_count, members))
    return relations


def _assign_names(clusters: Sequence[Sequence[TypedPath]], reserved_names: Collection[str]) -> list[str]:
    """Name each relation after its predicate. Where names collide, add the types that differ, or else a number."""
    stems, paths = list(map(_build_name_stem, clusters)), [cluster[0] for cluster in clusters]
    names: list[str] = []
    for stem, path in zip(stems, paths):
        homonyms = [other.types for other_stem, other in zip(stems, paths) if other_stem == stem]
        heads = {head for head, tail in homonyms if tail == path.types[1]}
        has_tail = (
            len({tail for _, tail in homonyms}) > 1 or stem in reserved_names or not path.predicate.trigger
        )
        parts = [path.types[0]] * (len(heads) > 1) + [stem] + [path.types[1]] * has_tail
        base = re.sub(r"\W+", "_", normalize("NFC", " ".join(parts)).lower())
        options = chain([base], (f"{base}_{number}" for number in count(2)))
        names.append(next(name for name in options if name not in names and name not in reserved_names))
    return names


def _list_variants(paths: Sequence[TypedPath]) -> list[Predicate]:
    """Return the most frequent wording of each trigger."""
    variants: dict[str | None, Predicate] = {}
    min_count = min(MIN_VARIANT_SENTENCES, MIN_VARIANT_SHARE * count_sentences(paths[0].statements))
    for path in paths:
        if count_sentences(path.statements) >= min_count:
            variants.setdefault(path.predicate.trigger, path.predicate)
    return list(variants.values())


def _build_name_stem(paths: Sequence[TypedPath]) -> str:
    predicate, *others = _list_variants(paths)
    words = list(predicate.active_words)
    if predicate.form == "copular":
        return " ".join(words)
    # Kinship terms have similar embeddings, but either alone would misname the other: "wife", "husband".
    relatives = paths[0].statements[0].document.parse.lexicon.relatives
    if predicate.trigger in relatives and (
        terms := [str(p.trigger) for p in others if p.trigger in relatives]
    ):
        words[-1:-1] = phrasing.DISJUNCTION, terms[0]
    return " ".join([word for word in words if word not in phrasing.NAME_STOP_WORDS] or words)


def _rank_statements(paths: Sequence[TypedPath]) -> list[Statement]:
    """Order by the likelihood of being correct: named arguments, finite verbs, short sentences."""

    def compute_rank(item: tuple[int, Statement]) -> tuple[int, ...]:
        path_index, statement = item
        head, tail, *_ = statement.candidate
        anaphor_count = sum(mention.kind in ("pronoun", "noun") for mention in (head, tail))
        is_retyped = get_primary_types(statement) != paths[0].types
        is_fragment = not statement.predicate.is_verbatim
        return is_retyped, anaphor_count, is_fragment, path_index, len(statement.sentence.text)

    items = ((index, statement) for index, path in enumerate(paths) for statement in path.statements)
    return [statement for _, statement in sorted(items, key=compute_rank)]


def _define_relation(paths: Sequence[TypedPath], members: Sequence[Statement]) -> RelationType:
    predicates = _list_variants(paths)
    # The trigger "in" of "{head} is in {tail}" is on many paths, so only the phrase can add that wording.
    is_copular = predicates[0].form == "copular"
    triggers = [p.trigger for p in predicates if p.trigger and (is_copular or p.form != "copular")]
    typical = [s.candidate for s in members if get_primary_types(s) == paths[0].types]
    return RelationType(
        head=_list_labels(candidate.head.labels[0] for candidate in typical),
        tail=_list_labels(candidate.tail.labels[0] for candidate in typical),
        phrase=tuple(predicate.phrase for predicate in predicates[:MAX_PHRASES]),
        triggers=tuple(triggers),
        max_path=median_high(len(c.inner_tokens) + 1 for c in typical) if is_copular else None,
        examples=tuple(islice(_mark_examples(members), MAX_EXAMPLES)),
    )


def _list_labels(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(label for label, _ in Counter(labels).most_common())


def iter_distinct_statements(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Yield the first statement of each sentence."""
    sentences = set()
    for statement in statements:
        if (text := statement.sentence.text) not in sentences:
            sentences.add(text)
            yield statement


def _mark_examples(statements: Iterable[Statement]) -> Iterator[str]:
    """Yield sentences as "{head: Ada} founded {tail: Acme}.". The syntax has no escape for a brace."""
    for statement in iter_distinct_statements(statements):
        text, head, tail = statement.sentence
        (first, first_role), (second, second_role) = sorted([(head, "head"), (tail, "tail")])
        if len(text) > MAX_EXAMPLE_LENGTH or first[1] > second[0] or re.search("[{}]", text):
            continue
        marked = (
            f"{text[: first[0]]}{{{first_role}: {text[slice(*first)]}}}{text[first[1] : second[0]]}"
            f"{{{second_role}: {text[slice(*second)]}}}{text[second[1] :]}"
        )
        yield normalize("NFC", " ".join(marked.split()))
