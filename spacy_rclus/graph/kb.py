"""Comparison of facts with a knowledge base (KB)."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from ..text.dates import are_dates_compatible, find_possible_dates, warn_of_ambiguous_dates
from ..text.names import normalize_name
from .addresses import are_qualifiers_compatible, find_address, find_qualifiers, split_address
from .facts import Evidence, Fact, Node
from .names import Name, get_category, parse_name, parse_person_name


def set_status(
    facts: Sequence[Fact], rows: Iterable[tuple[str, str, str]], functional_labels: set[str]
) -> None:
    """Set each fact's `status` and `conflicts` from (head, relation, tail) `rows` of names or `kb_id`s."""
    rows_by_head: defaultdict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    kb_tails = []
    for head, label, tail in rows:
        kb_tails.append(tail)
        for key in _get_text_keys(head):
            rows_by_head[key, label].append((head, tail))
    warn_of_ambiguous_dates(kb_tails, "The knowledge base")

    @cache
    def index_tails(node: Node, label: str) -> dict[str, dict[str, None]]:
        """Return the KB's tails for the head `node` by blocking key, and all of them under ""."""
        index: dict[str, dict[str, None]] = {}
        for key in _get_node_keys(node):
            for head, tail in rows_by_head.get((key, label), ()):
                if _matches_name(node, head):
                    for tail_key in {""}.union(*map(_get_text_keys, (tail, *split_address(tail)))):
                        index.setdefault(tail_key, {})[tail] = None
        return index

    for fact in facts:
        fact.status = "new"
        conflicts: dict[str, None] = {}
        for head_node, tail_node in [(fact.head, fact.tail), (fact.tail, fact.head)][: 1 + fact.symmetric]:
            if tails := index_tails(head_node, fact.relation):
                evidence = (
                    fact.evidence if head_node is fact.head else [e.swap_arguments() for e in fact.evidence]
                )
                candidates = (tail for key in _get_node_keys(tail_node) for tail in tails.get(key, ()))
                if any(_matches_tail(tail_node, tail, evidence) for tail in candidates):
                    fact.status = "known"
                elif fact.relation in functional_labels:
                    is_consistent = any(_is_consistent_tail(tail_node, tail, evidence) for tail in tails[""])
                    conflicts |= {} if is_consistent else tails[""]
        if conflicts and fact.status == "new":
            fact.status, fact.conflicts = "conflicting", tuple(conflicts)


def _get_blocking_key(name: Name, *, is_person: bool) -> str:
    """Return a key that all matching names share: a date's year, or a person's first and last words."""
    if name.key[:4].isdigit() and find_possible_dates(name.text):
        return name.key[:4]
    if not is_person:
        return name.base_key
    words = parse_person_name(name if name.key == name.base_key else parse_name(name.base_key)).words
    return f"{words[0]} {words[-1]}"


def _get_text_keys(text: str) -> set[str]:
    """Return the blocking keys of a name in the KB, whose type is unknown."""
    return {_get_blocking_key(parse_name(text), is_person=is_person) for is_person in (False, True)}


def _get_names(node: Node) -> list[Name]:
    return [parse_name(name) for name in (node.kb_id, node.name, *node.aliases) if name]


def _get_node_keys(node: Node) -> dict[str, None]:
    names, category = _get_names(node), get_category(node.type)
    if category == "PLACE":
        names.append(parse_name(split_address(node.name)[0]))
    return dict.fromkeys(_get_blocking_key(name, is_person=category == "PERSON") for name in names)


def _matches_name(node: Node, text: str) -> bool:
    """Whether `text` names `node`. One side may omit a legal form or a person's middle names."""
    other, names = parse_name(text), _get_names(node)
    if any(name.key == other.key for name in names):
        return True
    if get_category(node.type) != "PERSON":
        variants = [name for name in names if name.base_key == other.base_key]
        return bool(variants) and not any(map(other.has_other_legal_form, variants))
    for name in names:
        first, second = parse_person_name(name), parse_person_name(other)
        shorter, longer = sorted((first.words, second.words), key=len)
        is_variant = len(shorter) > 1 and shorter in (longer, (longer[0], longer[-1]))
        if is_variant and first.generation == second.generation:
            return True
    return False


def _matches_tail(node: Node, tail: str, evidence: Sequence[Evidence]) -> bool:
    """Whether the KB's `tail` is `node`, allowing for a date's precision and a place's qualifiers."""
    if get_category(node.type) == "PLACE":
        name, *qualifiers = split_address(node.name)
        parts = split_address(tail)
        keys = list(map(normalize_name, parts))
        if (key := normalize_name(name)) in keys:
            qualifiers += (qualifier for item in evidence for qualifier in find_qualifiers(item))
            return are_qualifiers_compatible(qualifiers, parts[keys.index(key) + 1 :])
    dates, kb_dates = find_possible_dates(node.name), find_possible_dates(tail)
    return _matches_name(node, tail) or (
        len(dates) == len(kb_dates) == 1 and are_dates_compatible(*dates, *kb_dates)
    )


def _is_consistent_tail(node: Node, tail: str, evidence: Sequence[Evidence]) -> bool:
    """Whether a `tail` that does not match `node` is still consistent with it."""
    dates, kb_dates = find_possible_dates(node.name), find_possible_dates(tail)
    if kb_dates:
        # A relative or ambiguous date is no evidence of a conflict.
        return not dates or any(are_dates_compatible(first, second) for first in dates for second in kb_dates)
    if get_category(node.type) != "PLACE":
        return False
    # Norway is consistent with Bergen if a sentence says "Bergen, Norway".
    name, *kb_qualifiers = split_address(tail)
    for item in evidence:
        parts = find_address(item)
        for index, part in enumerate(parts):
            if normalize_name(part) == normalize_name(name):
                return are_qualifiers_compatible(parts[index + 1 :], kb_qualifiers)
    return False
