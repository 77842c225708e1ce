"""The possible entity labels of a name, from NER and from its context."""

from collections import Counter

from ..text.parse import SUBJECTS, Parse
from .boundaries import LabeledSpan
from .descriptions import find_descriptors
from .person_names import has_life_dates
from .values import get_period_label

MAX_LIST_GAP = 3
"""The most tokens between two names of a list."""


def assign_labels(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Give each name the labels that it may have, the most probable first. A certain label has no alternative."""
    labeled: list[LabeledSpan] = []
    lists: list[list[int]] = []
    has_context: set[int] = set()
    words, previous_end = parse.words, -MAX_LIST_GAP - 1
    for i, (start, end, labels, kind) in enumerate(names):
        if labels[0] == "DATE":
            labels = (get_period_label(parse, start, end) or "DATE",)
        elif labels[0] in parse.lexicon.confusable_labels:
            root = parse.find_root(start, end)
            if contextual := _infer_labels(parse, start, end, root, labels):
                has_context.add(i)
            labels = contextual or _add_alternative_labels(parse, start, end, root, labels)
            is_adjacent = start - previous_end <= MAX_LIST_GAP and parse.deps[root] == "conj"
            if not (is_adjacent and {",", "and"}.issuperset(words[previous_end:start])):
                lists.append([])
            lists[-1].append(i)
            previous_end = end
        labeled.append((start, end, labels, kind))
    for items in lists:
        if len(items) > 1:
            _share_label(labeled, items, has_context)
    return labeled


def _share_label(names: list[LabeledSpan], items: list[int], has_context: set[int]) -> None:
    """Give the `items` of a list the label that the first one's context implies, or that most of them have."""
    label, count = Counter(names[i][2][0] for i in items).most_common(1)[0]
    if items[0] in has_context:
        label = names[items[0]][2][0]
    elif count < 2 or 2 * count <= len(items):
        return
    for i in items:
        start, end, labels, kind = names[i]
        if i not in has_context and label in ("PERSON", "ORG"):
            names[i] = start, end, tuple(dict.fromkeys((label, *labels))), kind


def _infer_labels(parse: Parse, start: int, end: int, root: int, labels: tuple[str, ...]) -> tuple[str, ...]:
    """Return the labels that the name's own words or its context imply, or () if they imply none."""
    words, lexicon, dep = parse.words, parse.lexicon, parse.deps[root]
    before = words[start - 1].rstrip(".") if start else ""
    if before in lexicon.birth_name_cues:
        return (lexicon.person,)
    final_label = None
    if end - start > 1:
        for word in words[start:end]:
            if cue_label := lexicon.name_cues.get(word.rstrip(".")):
                return (cue_label,)
        last = words[end - 1].rstrip(".")
        final_label = lexicon.mentions.final_cues.get(last)
        if final_label == "ORG" or not lexicon.mentions.club_affixes.isdisjoint(
            (words[start].rstrip("."), last)
        ):
            return ("ORG",)
    if before in lexicon.mentions.honorifics:
        return (lexicon.person,)
    if dep == "amod" and labels[0] == "NORP":
        return ()
    for noun in find_descriptors(parse, start, end, root):
        if label := lexicon.mentions.descriptors.get(noun):
            return labels[:1] if label == "GPE" and labels[0] == "LOC" else (label,)
    if has_life_dates(parse, start, end):
        return (lexicon.person,)
    head = parse.heads[root]
    frame = (words[parse.heads[head]], words[head]) if dep == "pobj" else (words[head], dep)
    label = lexicon.mentions.argument_labels.get(frame)
    if (
        label is None
        and before == "in"
        and start > 1
        and parse.shapes[start - 2] == "dddd"
        and end - start == 1
    ):
        label = "GPE"  # "4 May 1901 in Narvik"
    if (
        final_label
        and label in (None, "GPE")
        and labels[0] != "GPE"
        and words[start] not in lexicon.given_names
    ):
        return (final_label,)
    if label is None or (label == "ORG" and labels[0] == "PERSON" and words[start] in lexicon.given_names):
        return ()
    if label == "GPE" and labels[0] in ("LOC", "FAC"):
        return ()
    if label == "PERSON" and _is_impersonal(parse, start, end, root):
        return ()
    return tuple(dict.fromkeys((label, labels[0])))


def _add_alternative_labels(
    parse: Parse, start: int, end: int, root: int, labels: tuple[str, ...]
) -> tuple[str, ...]:
    """Add the labels that a name may have if NER mislabelled it."""
    alternatives, dep = parse.lexicon.confusable_labels[labels[0]], parse.deps[root]
    if dep == "amod" or (labels[0] == "PERSON" and parse.words[start] in parse.lexicon.given_names):
        return labels
    if _is_organization(parse, root, is_surname=labels[0] == "PERSON" and end - start == 1):
        return tuple(dict.fromkeys(("ORG", *labels)))
    if (
        end - start == 2
        and dep == "nsubj"
        and labels[0] != "PERSON"
        and not _is_impersonal(parse, start, end, root)
    ):
        # A building seldom acts, and few other names begin with a given name.
        is_agent = labels[0] == "FAC" and parse.pos[parse.heads[root]] == "VERB"
        if is_agent or parse.words[start] in parse.lexicon.given_names:
            return tuple(dict.fromkeys(("PERSON", *labels, "ORG")))
    # A subject is seldom a place, and a full name labelled PERSON is seldom anything else.
    if dep in SUBJECTS or dep in ("poss", "ROOT"):
        alternatives = tuple(label for label in alternatives if label != "GPE")
    elif labels[0] == "GPE":
        is_locative = (
            parse.words[max(start - 1, 0)] in (",", "in", "(") and parse.pos[parse.heads[root]] != "NOUN"
        )
        alternatives = () if is_locative else alternatives
    elif labels[0] == "PERSON" and end - start > 1 and dep not in ("pobj", "dobj", "conj"):
        alternatives = ()
    labels = tuple(dict.fromkeys(labels + alternatives))
    if "PERSON" in labels[1:] and _is_impersonal(parse, start, end, root):
        labels = tuple(label for label in labels if label != "PERSON")
    return labels


def _is_organization(parse: Parse, root: int, *, is_surname: bool) -> bool:
    """Whether the context requires an organization: "a stake in Norvik", "Norvik's chairman"."""
    words, head = parse.words, parse.heads[root]
    if parse.deps[root] == "poss":
        return is_surname and words[head] in parse.lexicon.offices
    return words[head] == "in" and words[parse.heads[head]] in parse.lexicon.equity_nouns


def _is_impersonal(parse: Parse, start: int, end: int, root: int) -> bool:
    """Whether the context rules out a person: "the Norvik", "NRK", "in Norvik", "mayor of Norvik"."""
    words, lexicon = parse.words, parse.lexicon
    if not lexicon.titles.keys().isdisjoint(words[start : min(start + 2, end)]):
        return False
    if words[start] in lexicon.definite or (end - start == 1 and parse.shapes[start].startswith("XXX")):
        return True
    if start and words[start - 1] in lexicon.definite and start <= parse.heads[start - 1] < end:
        return parse.deps[start - 1] == "det"
    if parse.deps[root] != "pobj":
        return False
    preposition = parse.heads[root]
    governor = parse.heads[preposition]
    if words[preposition] == "of" and words[governor] not in lexicon.relatives:
        return words[governor] in lexicon.roles_and_ranks or parse.pos[governor] == "PROPN"
    return words[preposition] in lexicon.locatives
