"""An index of one document's entities by their full and short names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from ..data.types import Mention
from ..text.lexicon import get_lexicon
from ..text.names import split_legal_form
from ..text.parse import SUBJECTS, Parse
from .boundaries import MAX_NAME_LENGTH
from .descriptions import get_kinship_term

MAX_AMBIGUOUS_MATCHES = 20
"""The number of most recent matches of a name that are compared, which keeps resolution linear."""
MAX_GIVEN_NAME_DISTANCE = 5
"""The distance in sentences up to which a given name can match an entity that has never been a subject."""
_GENERATION = re.compile(r"jr|sr|[ivx]+")


class Name(NamedTuple):
    words: tuple[str, ...]
    """Normalized, and without `suffix`."""
    suffix: str
    """A legal form, or a generation such as "jr"."""
    gender: str
    """The subject pronoun that a title or the given name suggests, or ""."""


@lru_cache(maxsize=2**16)
def parse_name(text: str, language: str, is_person: bool) -> Name:
    """Split a name into its parts. Those of a person exclude titles and post-nominal letters."""
    words, suffix = split_legal_form(text)
    if not is_person:
        return Name(words, suffix, "")
    lexicon, gender = get_lexicon(language), ""
    while len(words) > 1 and words[0] in lexicon.titles:
        gender, words = gender or lexicon.titles[words[0]], words[1:]
    while len(words) > 2 and words[-1] in lexicon.honours:
        words = words[:-1]
    if len(words) > 1 and _GENERATION.fullmatch(words[-1]):
        words, suffix = words[:-1], words[-1]
    return Name(words, suffix, gender or (lexicon.given_names.get(words[0], "") if len(words) > 1 else ""))


@dataclass(slots=True, eq=False)
class Entity:
    """What the mentions so far tell about one referent."""

    labels: tuple[str, ...]
    """Those of its first mention, until `assign_labels` has compared all its names."""
    name: Name | None = None
    kb_id: str = ""
    gender: str = ""
    kinship_term: str = ""
    """The term that introduced it, as in "her son Tom"."""
    descriptors: list[str] = field(default_factory=list)
    prominence: float = 0
    """The sum of the weights of its names so far: 1 for a subject, less for another."""
    sentence_id: int = -1
    """The sentence of its latest name."""


class EntityIndex:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self._by_words: defaultdict[tuple[str, ...], list[tuple[Entity, Name]]] = defaultdict(list)
        self._by_person_word: defaultdict[str, list[tuple[Entity, Name]]] = defaultdict(list)
        self._by_short_name: defaultdict[tuple[str, ...], list[tuple[Entity, Name]]] = defaultdict(list)
        self._registered: set[tuple[Entity, Name]] = set()

    def register(self, entity: Entity, name: Name, labels: tuple[str, ...]) -> None:
        """Index `entity` under `name`, and under the short forms that a name with `labels` can have."""
        entry, words, lexicon = (entity, name), name.words, self.parse.lexicon
        if entry in self._registered:
            return
        self._registered.add(entry)
        is_full = len(words) > 1 or name.suffix
        # A bare surname is looked up anew at each mention, since relatives share it.
        if is_full or labels[0] != lexicon.person or entity.name == name:
            self._by_words[words].append(entry)
        if is_full and lexicon.person in labels:
            # In "Olaf of Narvik", Narvik is not a surname.
            for word in set(words[: words.index("of") if "of" in words else MAX_NAME_LENGTH]):
                self._by_person_word[word].append(entry)
        if len(words) > 1 and labels[0] != lexicon.person:
            acronyms = {
                "".join([word[0] for word in words if word not in lexicon.mentions.connectors]),
                "".join([word[0] for word in words]),
            }
            short_names: set[tuple[str, ...]] = {
                (acronym + ending,) for acronym in acronyms for ending in ("", name.suffix[:1])
            }
            if labels[0] == "ORG":
                lengths = range(1, min(len(words), 4))
                short_names.update(part for n in lengths for part in (words[:n], words[-n:]))
            for short_name in short_names:
                self._by_short_name[short_name].append(entry)

    def find_entity(self, mention: Mention, name: Name) -> Entity | None:
        """Return the entity that has the same name as `mention`, or a fuller form of it."""
        words = name.words
        is_bare_person = len(words) == 1 and mention.labels[0] == self.parse.lexicon.person
        entity = None
        if not is_bare_person and words in self._by_words:
            entity = self._find_namesake(mention, name)
        if entity is None and not is_bare_person and words in self._by_short_name:
            entity = self._find_organization(mention, name)
        if entity is None and words[-1] in self._by_person_word:
            entity = self._find_person(mention, name)
        if entity is None and is_bare_person:
            entity = self._find_namesake(mention, name) or self._find_organization(mention, name)
        return entity

    def _find_namesake(self, mention: Mention, name: Name) -> Entity | None:
        """A person and a company may share a name, and so may two companies with different legal forms."""
        sentence_id, label = self.parse.sentence_ids[mention.start], mention.labels[0]
        matches = []
        for entity, known in self._by_words.get(name.words, [])[-MAX_AMBIGUOUS_MATCHES:]:
            if entity.sentence_id == sentence_id:
                is_match = known.suffix == name.suffix and label == entity.labels[0]
                is_match = is_match and not get_kinship_term(self.parse, mention.start, mention.root)
            else:
                suffix = known.suffix or (entity.name or known).suffix
                is_match = (name.suffix in ("", suffix) or not suffix) and _have_common_label(entity, mention)
            if is_match:
                matches.append((label == entity.labels[0], entity.prominence, entity))
        return max(matches, key=lambda match: match[:2])[2] if matches else None

    def _find_organization(self, mention: Mention, name: Name) -> Entity | None:
        parse, words = self.parse, name.words
        is_verb_subject = parse.deps[mention.root] in SUBJECTS
        is_subject = is_verb_subject or parse.deps[mention.root] == "poss"
        is_definite = not parse.lexicon.definite.isdisjoint(
            parse.words[max(mention.start - 1, 0) : mention.start + 1]
        )
        is_acronym = len(words) == 1 and parse.shapes[mention.end - 1].replace(".", "").startswith("XX")
        matches = []
        for entity, known in self._by_short_name.get(words, [])[-MAX_AMBIGUOUS_MATCHES:]:
            is_prefix = known.words[: len(words)] == words
            if not is_prefix and known.words[-len(words) :] != words:
                is_match = is_acronym and len(words[0]) > 1
            elif entity.sentence_id == parse.sentence_ids[mention.start] or "ORG" not in mention.labels:
                is_match = False  # "Acme Records belongs to Acme" has two entities.
            elif name.suffix:
                is_match = False
            elif is_prefix and parse.lexicon.mentions.designators.issuperset(known.words[len(words) :]):
                is_match = is_subject or mention.labels[0] == "ORG"
            elif is_prefix:
                is_match = is_subject and (
                    mention.labels[0] != "GPE" or (entity.prominence >= 1 and is_verb_subject)
                )
            else:
                is_match = (
                    is_definite and known.words[-len(words) - 1] not in parse.lexicon.mentions.connectors
                )
            if is_match:
                matches.append(entity)
        return _select_best_match(matches)

    def _find_person(self, mention: Mention, name: Name) -> Entity | None:
        parse, person = self.parse, self.parse.lexicon.person
        if person not in mention.labels and not _may_be_surname(parse, mention):
            return None
        kinship_term = get_kinship_term(parse, mention.start, mention.root)
        gender = infer_gender(parse, mention, name)
        matches = []
        for entity, known in self._by_person_word[name.words[-1]][-MAX_AMBIGUOUS_MATCHES:]:
            if not _is_name_variant(name, known) or (gender and entity.gender not in ("", gender)):
                continue
            distance = parse.sentence_ids[mention.start] - entity.sentence_id
            is_prominent, is_surname = entity.prominence >= 1, name.words[-1] == known.words[-1]
            if entity.labels[0] != person:
                is_subject = is_prominent and parse.deps[mention.root] in SUBJECTS
                is_match = is_surname and distance > 0 and (is_subject or mention.labels[0] == person)
            elif len(name.words) > 1:
                # "Carl Ernest Berg was born to Ernest Berg."
                is_own_parent = is_prominent and _is_relative_complement(parse, mention)
                is_match = (distance != 0 or known.words[0][0] == name.words[0][0]) and not (
                    is_own_parent or kinship_term
                )
            elif kinship_term:
                # "His son John" matches neither the antecedent of "his" nor "his father John".
                is_match = entity.kinship_term == kinship_term or not (
                    is_prominent or entity.kinship_term or not distance
                )
            else:
                is_given_name = name.words[0] == known.words[0] and distance <= MAX_GIVEN_NAME_DISTANCE
                is_match = (
                    is_surname
                    or (distance and (is_prominent or is_given_name))
                    or is_given_name
                    and is_prominent
                )
            if is_match:
                matches.append(entity)
        return _select_best_match(matches)


def infer_gender(parse: Parse, mention: Mention, name: Name) -> str:
    """Return the subject pronoun that a kinship term, a title or the given name suggests, or ""."""
    lexicon = parse.lexicon
    return (
        lexicon.relatives.get(get_kinship_term(parse, mention.start, mention.root))
        or lexicon.titles.get(parse.words[max(mention.start - 1, 0)].rstrip("."))
        or name.gender
    )


def _may_be_surname(parse: Parse, mention: Mention) -> bool:
    """Whether nothing but its label keeps a one-word name from being a person's."""
    lexicon, before = parse.lexicon, parse.words[max(mention.start - 1, 0)]
    is_word = mention.end - mention.start == 1 and mention.kind == "name"
    is_impersonal = before in lexicon.definite or parse.deps[mention.root] not in (
        *SUBJECTS,
        "poss",
        "compound",
        "amod",
    )
    return is_word and mention.labels[0] in lexicon.confusable_labels and not is_impersonal


def _have_common_label(entity: Entity, mention: Mention) -> bool:
    return entity.labels[0] in mention.labels or mention.labels[0] in entity.labels


def _is_relative_complement(parse: Parse, mention: Mention) -> bool:
    """Whether `mention` follows "son of" or "born to"."""
    before = parse.words[max(mention.start - 2, 0) : mention.start]
    return len(before) == 2 and (
        before[0] in parse.lexicon.relatives or before[0] in parse.lexicon.birth_name_cues
    )


def _is_name_variant(name: Name, full_name: Name) -> bool:
    """Whether `name` is part of `full_name`, or equal to it except for middle names and initials."""
    if name.suffix not in ("", full_name.suffix):
        return False
    if len(name.words) == 1:
        return True
    if name.words[-1] != full_name.words[-1]:
        return name.words == full_name.words[: len(name.words)]
    shorter, longer = sorted((name.words[:-1], full_name.words[:-1]), key=len)
    remaining = iter(longer)
    return bool(shorter) and all(
        any(word in (other, other[0]) or other == word[0] for other in remaining) for word in shorter
    )


def _select_best_match(matches: Iterable[Entity]) -> Entity | None:
    """Return the only entity, or one with over twice the `prominence` of every other, or None."""
    entities = sorted(dict.fromkeys(matches), key=lambda entity: -entity.prominence)
    if len(entities) > 1 and entities[0].prominence <= 2 * entities[1].prominence + 0.5:
        return None
    return entities[0] if entities else None
