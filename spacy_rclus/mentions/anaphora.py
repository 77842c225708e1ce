"""Resolving pronouns and nominals, in their own sentence and then in the earlier ones."""

from collections.abc import Mapping
from functools import cached_property
from itertools import groupby

from ..data.types import Mention
from ..text.parse import SUBJECTS, Parse
from .entity_index import Entity
from .salience import SUBJECT_WEIGHT, Salience, compute_weight
from .syntax import SentenceResolver
from .values import VALUE_LABELS


class AnaphorResolver:
    """The `entity` of each mention is its index in `mentions` and in `entities`, where the names have theirs.

    `speakers` has the entity that each first-person form refers to.
    """

    def __init__(
        self,
        parse: Parse,
        mentions: list[Mention],
        entities: list[Entity | None],
        speakers: Mapping[str, Entity],
    ) -> None:
        self.parse, self.mentions, self.entities, self.speakers = parse, mentions, entities, speakers
        self.salience = Salience()
        self._opening_subject: tuple[Entity, int] | None = None
        self._filer: Entity | None = None
        if "I" in speakers and speakers.get("we") is speakers["I"] and self._has_narrator():
            self.speakers = {"I": speakers["I"]}

    def _has_narrator(self) -> bool:
        """Whether "I" occurs outside quotations. Then an author whose name may be anyone's is a person."""
        words, pronouns = self.parse.words, self.parse.lexicon.pronouns
        return any(
            pronouns.get(words[m.start], ("", ""))[1] == "I" and m.start not in self._quoted_tokens
            for m in self.mentions
            if m.kind == "pronoun"
        )

    def resolve(self) -> None:
        """Fill `entities`. An anaphor that has labels but no antecedent gets a new entity."""
        parse, entities = self.parse, self.entities
        for sentence_id, group in groupby(
            self.mentions, key=lambda mention: parse.sentence_ids[mention.start]
        ):
            sentence = SentenceResolver(parse, list(group), entities)
            for i, mention in enumerate(sentence.mentions):
                entity = entities[mention.entity]
                if mention.kind in ("pronoun", "noun"):
                    entity = self._resolve_anaphor(sentence, i, entity)
                if entity is None or entity.labels[0] in VALUE_LABELS:
                    continue
                weight = compute_weight(parse, mention)
                if mention.labels and (entity.labels[0] != "NORP" or weight >= SUBJECT_WEIGHT):
                    self.salience.update(entity, sentence_id, weight)
                self._opening_subject = self._opening_subject or self.salience.subject

    def _resolve_anaphor(self, sentence: SentenceResolver, i: int, entity: Entity | None) -> Entity | None:
        """`entity` is the antecedent, if another component or a definition has given one."""
        parse, mention = self.parse, sentence.mentions[i]
        word = parse.words[mention.root]
        form = parse.lexicon.pronouns[word][1] if word in parse.lexicon.pronouns else ""
        if entity is None:
            if mention.kind == "noun":
                entity = self._find_described_entity(sentence, i)
            elif word in parse.lexicon.relative_pronouns:
                if antecedent := sentence.find_relative_antecedent(i):
                    self.entities[mention.entity] = self.entities[antecedent.entity]
                    sentence.mentions[i] = self.mentions[mention.entity] = mention._replace(
                        labels=antecedent.labels
                    )
                return None
            elif form in parse.lexicon.mentions.first_person:
                entity = self._find_speaker(sentence, i, form)
            elif form:
                entity = self._find_referent(sentence, i, form)
            else:
                entity = self._find_collective(sentence, i)
        if entity is None and mention.labels:
            entity = Entity(mention.labels)
        if entity is not None:
            is_gendered = form in ("he", "she")
            if is_gendered and mention.labels:
                entity.gender = entity.gender or form
                if parse.lexicon.person in entity.labels and entity.labels[0] != parse.lexicon.person:
                    entity.labels = tuple(dict.fromkeys((parse.lexicon.person, *entity.labels)))
            elif not mention.labels or mention.labels[0] not in entity.labels:
                sentence.mentions[i] = self.mentions[mention.entity] = mention._replace(
                    labels=entity.labels[:1]
                )
            if form:
                sentence.pronoun_by_entity[entity] = form
        self.entities[mention.entity] = entity
        return entity

    def _find_local_entity(self, sentence: SentenceResolver, i: int, form: str) -> Entity | None:
        antecedent = sentence.find_antecedent(i, form)
        return self.entities[antecedent.entity] if antecedent else None

    def _find_speaker(self, sentence: SentenceResolver, i: int, form: str) -> Entity | None:
        """Inside a quotation, the first person is not the author."""
        if form in self.speakers and sentence.mentions[i].start not in self._quoted_tokens:
            return self.speakers[form]
        return self._find_local_entity(sentence, i, form)

    @cached_property
    def _quoted_tokens(self) -> set[int]:
        """A line break ends a quotation, so one stray mark does not invert the rest of the document."""
        tokens: set[int] = set()
        parse, start = self.parse, None
        for i, word in enumerate(parse.words):
            if word in ('"', "“", "”") or "\n" in word:
                is_opening = word == "“" or (
                    word == '"'
                    and (
                        not i
                        or parse.ends[i - 1] < parse.starts[i]
                        or parse.words[i - 1].isspace()
                        or parse.words[i - 1] == "("
                    )
                )
                if start is not None and not is_opening:
                    tokens.update(range(start, i))
                start = i if is_opening else None
        return tokens

    def _find_referent(self, sentence: SentenceResolver, i: int, form: str) -> Entity | None:
        parse, mention = self.parse, sentence.mentions[i]
        local = self._find_local_entity(sentence, i, form)
        if form == "it":
            return local or self._find_previous_subject(sentence, i)
        # A subject seldom refers to a name that has had no prominent role.
        if local and (parse.deps[mention.root] not in SUBJECTS or local.gender or local.prominence >= 0.5):
            return local
        excluded = sentence.find_excluded_entities(i)
        if parse.deps[mention.root] in SUBJECTS and parse.depths[mention.root] == 1:
            # In "He met Berg", the subject is not Berg (binding principle C).
            following = sentence.mentions[i + 1 : i + 4]
            excluded |= {
                self.entities[m.entity] for m in following if parse.deps[m.root] in ("dobj", "dative")
            }
        label = mention.labels[0]

        def is_compatible(entity: Entity) -> bool:
            has_label = entity.labels[0] == label or (
                label in entity.labels and entity.prominence >= SUBJECT_WEIGHT
            )
            return has_label and entity.gender in ("", form) and entity not in excluded

        return self.salience.find_antecedent(parse.sentence_ids[mention.start], is_compatible) or local

    def _find_previous_subject(self, sentence: SentenceResolver, i: int) -> Entity | None:
        """Since "it" can be anything, accept only the latest subject, in this sentence or the previous one."""
        parse, mention = self.parse, sentence.mentions[i]
        if self.salience.subject is None:
            return None
        entity, sentence_id = self.salience.subject
        distance = parse.sentence_ids[mention.start] - sentence_id
        is_subject = parse.deps[mention.root] in SUBJECTS
        if distance > 1 or not (is_subject or parse.deps[mention.root] == "poss" or distance):
            return None
        if distance and any(
            parse.deps[t] in SUBJECTS and parse.sentence_ids[t] > sentence_id
            for t in range(max(mention.start - 30, 0), mention.start)
        ):
            return None
        is_person = entity.labels[0] == parse.lexicon.person and (entity.gender or len(entity.labels) == 1)
        return None if is_person or (not distance and entity.labels[0] == parse.lexicon.person) else entity

    def _find_collective(self, sentence: SentenceResolver, i: int) -> Entity | None:
        entity = self._find_previous_subject(sentence, i)
        is_collective = entity and not self.parse.lexicon.mentions.collective_nouns.isdisjoint(
            entity.descriptors
        )
        return entity if is_collective else None

    def _get_filer(self, mention: Mention) -> Entity:
        """An undefined "the Company" is one party throughout: the opening subject, unless opposed to it."""
        if self._filer is None:
            opening, sentence_id = self._opening_subject or (None, 0)
            is_opposed = (
                sentence_id == self.parse.sentence_ids[mention.start]
                and self.parse.deps[mention.root] not in SUBJECTS
            )
            self._filer = (
                opening if opening and opening.labels[0] == "ORG" and not is_opposed else Entity(("ORG",))
            )
        return self._filer

    def _find_described_entity(self, sentence: SentenceResolver, i: int) -> Entity | None:
        """Prefer an entity that the noun has described, then one of its type that no other noun has."""
        parse, mention, lexicon = self.parse, sentence.mentions[i], self.parse.lexicon.mentions
        noun, sentence_id = parse.words[mention.root], parse.sentence_ids[mention.start]
        is_general = noun in lexicon.general_nouns
        if is_general and parse.shapes[mention.root][0] == "X":
            return self.speakers.get("we") or self._get_filer(mention)
        if mention.labels and (entity := self._find_local_entity(sentence, i, "it")):
            return entity
        label = lexicon.descriptors.get(noun, noun.upper())
        excluded = {self.entities[m.entity] for m in sentence.mentions[i + 1 : i + 4]}

        def is_described(entity: Entity) -> bool:
            is_named = entity.name is not None and entity.labels[0] == label and noun in entity.name.words
            return (is_named or noun in entity.descriptors) and entity not in excluded

        def has_label(entity: Entity) -> bool:
            if entity.labels[0] != label or entity in excluded:
                return False
            if is_general:
                return entity.prominence >= SUBJECT_WEIGHT or parse.deps[mention.root] in (*SUBJECTS, "poss")
            return entity.prominence >= SUBJECT_WEIGHT and (
                noun in lexicon.collective_nouns or not entity.descriptors
            )

        if is_general:
            found = self.salience.find_antecedent(sentence_id, lambda e: is_described(e) or has_label(e))
            return found or (self.speakers.get("we") if mention.labels else None)
        found = self.salience.find_antecedent(sentence_id, is_described)
        if found is None and label not in (parse.lexicon.person, "WORK_OF_ART"):
            found = self.salience.find_antecedent(sentence_id, has_label)
        return found
