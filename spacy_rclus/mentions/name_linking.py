"""Linking a document's names: repetitions, short forms, acronyms and aliases."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence

from ..data.types import Mention
from ..text.parse import Parse
from .aliases import MAX_CUE_LENGTH, find_aliased_name
from .descriptions import find_descriptors, get_kinship_term
from .entity_index import Entity, EntityIndex, Name, infer_gender, parse_name
from .salience import compute_weight
from .values import VALUE_LABELS

MAX_DESCRIPTORS = 8
CERTAIN_LABEL_WEIGHT = 3
"""The weight of the label of a name that has no alternative label. That of another name is 1."""


class NameLinker:
    """`author` is the entity with the name `author_name`, if there is one."""

    def __init__(self, parse: Parse, author_name: str | None) -> None:
        self.parse, self.index, self.language = parse, EntityIndex(parse), parse.doc.lang_
        self.entities: dict[Mention, Entity] = {}
        self._by_kb_id: dict[str, Entity] = {}
        self.author = self._create_author(author_name) if author_name else None

    def _create_author(self, text: str) -> Entity:
        lexicon, name = self.parse.lexicon, parse_name(text, self.language, False)
        labels: tuple[str, ...] = "ORG", lexicon.person
        if name.suffix or len(name.words) == 1 or not lexicon.name_cues.keys().isdisjoint(name.words):
            labels = labels[:1]
        elif (person_name := parse_name(text, self.language, True)).gender:
            labels, name = labels[1:], person_name
        author = Entity(labels, name, prominence=1)
        self.index.register(author, name, labels)
        return author

    def link_names(
        self, names: Sequence[Mention], antecedents: Mapping[Mention, Mention], kb_ids: Mapping[Mention, str]
    ) -> dict[Mention, Entity]:
        """Return the entity of each of `names`. `kb_ids`, then `antecedents`, override the comparison of names."""
        parse, entities, ids = self.parse, self.entities, self.parse.sentence_ids
        recent: deque[Mention] = deque(maxlen=MAX_CUE_LENGTH)
        for mention in names:
            start, end, root, labels, kind, _ = mention
            if labels[0] in VALUE_LABELS and kind == "name":
                continue
            is_person = labels[0] == parse.lexicon.person
            name = parse_name(" ".join(parse.words[start:end]), self.language, is_person)
            kb_id = kb_ids.get(mention, "") if kb_ids else ""
            entity = self._by_kb_id.get(kb_id)
            if entity is None:
                antecedent = antecedents.get(mention) if antecedents else None
                antecedent = antecedent or find_aliased_name(parse, recent, mention)
                entity = entities.get(antecedent) if antecedent else self._find_entity(mention, name)
            if entity is None or (kb_id and entity.kb_id not in ("", kb_id)):
                entity = Entity(labels, name, kinship_term=get_kinship_term(parse, start, root))
            if kb_id:
                entity.kb_id, self._by_kb_id[kb_id] = kb_id, entity
            self.index.register(entity, name, labels)
            if is_person and not entity.gender:
                entity.gender = infer_gender(parse, mention, name)
            if len(entity.descriptors) < MAX_DESCRIPTORS:
                entity.descriptors += find_descriptors(parse, start, end, root)
            entity.prominence += compute_weight(parse, mention)
            entity.sentence_id, entities[mention] = ids[start], entity
            if labels[0] != "NORP" or kind == "given":
                recent.append(mention)
        self._assign_labels()
        return entities

    def _find_entity(self, mention: Mention, name: Name) -> Entity | None:
        """Given spans of one sentence stay distinct, as a data set may relate two with the same text."""
        entity = self.index.find_entity(mention, name)
        is_distinct = (
            entity
            and mention.kind == "given"
            and entity.sentence_id == self.parse.sentence_ids[mention.start]
        )
        return None if is_distinct else entity

    def _assign_labels(self) -> None:
        """Give each entity the label with the most weight among its names, and the alternatives of all."""
        names: dict[Entity, list[tuple[str, ...]]] = {}
        for mention, entity in self.entities.items():
            names.setdefault(entity, []).append(mention.labels)
        for entity, options in names.items():
            if len(options) > 1 or entity is self.author:
                weights: Counter[str] = Counter()
                for labels in options:
                    weights[labels[0]] += CERTAIN_LABEL_WEIGHT if len(labels) == 1 else 1
                label = weights.most_common(1)[0][0]
                alternatives = (
                    () if (label,) in options else (other for labels in options for other in labels)
                )
                entity.labels = tuple(dict.fromkeys((label, *alternatives)))
