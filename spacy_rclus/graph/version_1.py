"""The facts of a record that has only "relations", as in the output of 0.1.0.

Its entity ids link mentions within a sentence, and it has no parse. So short names and pronouns are linked across
sentences here, by spelling, gender and salience.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass
from typing import Any

from ..corpus import Record
from ..data.details import NO_DETAILS
from ..text.lexicon import get_lexicon
from ..text.names import strip_possessive
from ..text.offsets import Offsets
from .facts import DocumentEntity, DocumentFact
from .names import VALUE_CATEGORIES, Name, generate_acronyms, get_category, parse_name, parse_person_name

MAX_COMPARED_ENTITIES = 12
"""The number of most recent entities that a mention is compared with, which keeps linking linear."""
SALIENCE_DECAY = 0.6
"""The factor by which an entity's salience is multiplied after each sentence."""
_LEXICON = get_lexicon("en")
_ANAPHORS = (
    {word: form for word, (_, form) in _LEXICON.pronouns.items()}
    | {f"{article} {noun}": "company" for article in _LEXICON.definite for noun in _LEXICON.nouns}
    | dict.fromkeys([*_LEXICON.relative_pronouns, *_LEXICON.mentions.plural_pronouns], "other")
)
"""From the text of an anaphor to its subject pronoun, or else its class."""
_CATEGORIES = {"he": "PERSON", "she": "PERSON", "it": "ORG", "company": "ORG"}
_SENTENCE_END = re.compile(
    r"[.!?\n](?:(?<=\n)|(?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!Mrs\.)[\"”')]*\s+(?=[^\sa-z\d(]))"
)


@dataclass(slots=True, eq=False)
class _Entity:
    name: Name
    label: str
    kb_id: str = ""
    aliases: tuple[str, ...] = ()
    gender: str = ""
    salience: float = 0
    """As of `sentence_index`, the sentence of its latest mention."""
    sentence_index: int = -1

    def add_name(self, name: Name) -> None:
        """Keep the fullest form of the first name as `name`, and the other distinctive names as `aliases`."""
        if len(name.words) > len(self.name.words) and self.name.words[-1] in name.words:
            name, self.name = self.name, name
        is_distinctive = len(parse_person_name(name).words) > 1 or name.text.isupper()
        if is_distinctive and name.key != self.name.key and name.text not in self.aliases:
            self.aliases += (name.text,)


def build_facts(record: Record, relations: list[Record]) -> list[DocumentFact | None]:
    """Return a fact for each of the record's `relations`, or None if it has an unresolved pronoun."""
    linker = _MentionLinker(record)
    entities, starts = linker.link_mentions(), [*linker.sentence_starts, len(record["text"])]
    keys = [(tuple(r["head"]), r["label"], tuple(r["tail"])) for r in relations]
    key_set = set(keys)
    facts: list[DocumentFact | None] = []
    for relation, (head, label, tail) in zip(relations, keys):
        if head not in entities or tail not in entities:
            facts.append(None)
            continue
        score = 1.0 if relation.get("score") is None else float(relation["score"])
        sentence = relation.get("sentence") or (
            starts[bisect_right(starts, min(head + tail)) - 1],
            starts[bisect_right(starts, max(head + tail) - 1)],
        )
        evidence = {"head": head, "tail": tail, "score": score, "sentence": sentence}
        is_symmetric = (tail, label, head) in key_set
        facts.append(
            DocumentFact(
                entities[head], label, entities[tail], score, is_symmetric, False, NO_DETAILS, [evidence]
            )
        )
    return facts


def _collect_mentions(record: Record) -> dict[Offsets, Record]:
    """Return the spans, mentions and arguments by their offsets. An argument's type overrides the label."""
    mentions: dict[Any, Record] = {}
    for span in (*(record.get("spans") or ()), *(record.get("mentions") or ())):
        offsets = span["start"], span["end"]
        mentions[offsets] = mentions[offsets] | span if offsets in mentions else span.copy()
    for relation in record["relations"]:
        for role, type_key, id_key in ("head", "head_type", "head_id"), ("tail", "tail_type", "tail_id"):
            if "is_argument" not in (mention := mentions.setdefault(tuple(relation[role]), {})):
                if not 0 <= relation[role][0] < relation[role][1] <= len(record["text"]):
                    raise ValueError(f"{relation[role]} in {len(record['text'])} characters")
                mention["is_argument"] = True
                mention["label"] = relation.get(type_key) or mention.get("label", "")
                if relation.get(id_key):
                    mention["kb_id"] = relation[id_key]
    return mentions


class _MentionLinker:
    def __init__(self, record: Record) -> None:
        self.text: str = record["text"]
        self.sentence_starts = [0, *(match.end() for match in _SENTENCE_END.finditer(self.text))]
        self._mentions = _collect_mentions(record)
        self._by_id: dict[int | None, _Entity] = {}
        self._by_name: dict[tuple[str, str], _Entity] = {}
        self._recent: dict[str, list[_Entity]] = {"PERSON": [], "ORG": []}
        self._sentence_index = self._subject_sentence_index = -1

    def link_mentions(self) -> dict[Any, DocumentEntity]:
        """Return the entity of each argument that has one, by its offsets."""
        arguments: list[tuple[Offsets, _Entity | None, int | None]] = []
        for offsets in sorted(self._mentions):
            mention, (start, end) = self._mentions[offsets], offsets
            kind, entity_id = mention.get("kind"), mention.get("entity")
            is_argument = "is_argument" in mention
            category, text = get_category(mention["label"]), self.text[start:end]
            if not is_argument and category in VALUE_CATEGORIES:
                continue
            self._sentence_index = bisect_right(self.sentence_starts, start) - 1
            # "US" and "WHO" are names.
            form = "" if kind == "word" or text[1:].isupper() else _ANAPHORS.get(text.lower(), "")
            if not form and kind not in ("pronoun", "noun"):
                entity: _Entity | None = self._link_name(mention, category, start, end)
            else:
                entity = self._by_id.get(entity_id) or self._find_antecedent(form)
                if entity and _CATEGORIES.get(form) == "PERSON":
                    entity.gender = entity.gender or form
            if entity and entity_id is not None:
                self._by_id[entity_id] = entity
            if entity and kind != "word":
                self._update_salience(entity)
            if is_argument:
                arguments.append((offsets, entity, entity_id))
        # A pronoun may precede the name that has its entity id.
        return {
            offsets: (linked.name.text, linked.label, linked.kb_id, linked.aliases)
            for offsets, entity, entity_id in arguments
            if (linked := self._by_id.get(entity_id) or entity)
        }

    def _link_name(self, mention: Record, category: str, start: int, end: int) -> _Entity:
        name = parse_name(strip_possessive(self.text, start, end, is_person=category == "PERSON"))
        # spaCy's entity linker writes NIL for no link.
        kb_id = "" if mention.get("kb_id") in (None, "NIL") else str(mention["kb_id"])
        entity = self._by_name.get((category, name.key)) or self._by_id.get(mention.get("entity"))
        if entity is None and category in self._recent:
            entity = self._find_full_name(name, category, start)
        if (
            entity is None
            or get_category(entity.label) != category
            or (kb_id and entity.kb_id not in ("", kb_id))
        ):
            gender = parse_person_name(name).gender if category == "PERSON" else ""
            entity = self._by_name[category, name.key] = _Entity(name, mention["label"], kb_id, (), gender)
        elif name is not entity.name:
            entity.add_name(name)
        entity.kb_id = entity.kb_id or kb_id
        return entity

    def _find_full_name(self, name: Name, category: str, start: int) -> _Entity | None:
        """Return the entity that `name` is short for: "Berg" for "Ada Berg", "NS" for "Norvik Systems"."""
        entities, words = self._recent[category], name.words
        if category == "ORG" and name.text.isupper():
            matches = [entity for entity in entities if name.key in generate_acronyms(entity.name)]
        elif matches := [entity for entity in entities if words[-1] in entity.name.words]:
            previous_words = self.text[max(start - 20, 0) : start].lower().replace(".", " ").split() or [""]
            if category == "PERSON":
                matches = [e for e in matches if self._is_short_person_name(name, e, previous_words[-1])]
            else:
                is_definite = "the" in (previous_words[-1], self.text[start : start + 3].lower())
                # Within one sentence they are two entities: "Acme Records belongs to Acme".
                matches = [
                    e
                    for e in matches
                    if e.sentence_index != self._sentence_index
                    and (e.name.words[:-1] == words or (is_definite and e.name.words[-len(words) :] == words))
                ]
        return self._select_most_salient(matches, min_ratio=2)

    def _is_short_person_name(self, name: Name, entity: _Entity, previous_word: str) -> bool:
        short, full = parse_person_name(name), parse_person_name(entity.name)
        gender = short.gender or _LEXICON.titles.get(previous_word)
        # Relatives share names: "his son Tom", "Carl Ernest Berg was born to Ernest Berg".
        if previous_word in _LEXICON.relatives or (
            len(short.words) > 1 and entity.sentence_index == self._sentence_index
        ):
            return False
        return (
            (short.generation == full.generation or short.is_bare)
            and set(short.words) <= set(full.words)
            and (short.words[-1] == full.words[-1] or short.words == full.words[:1])
            and (not gender or entity.gender in ("", gender))
        )

    def _find_antecedent(self, form: str) -> _Entity | None:
        entities = [e for e in self._recent.get(_CATEGORIES.get(form, ""), ()) if e.gender in ("", form)]
        if form == "it":  # It does not constrain its antecedent, so that must be a recent subject.
            entities = [entity for entity in entities if self._compute_salience(entity) >= SALIENCE_DECAY]
        return self._select_most_salient(entities, min_ratio=1.2)

    def _select_most_salient(self, entities: list[_Entity], *, min_ratio: float) -> _Entity | None:
        """Return the only entity, or one with `min_ratio` times the salience of every other."""
        if len(entities) < 2:
            return entities[0] if entities else None
        second, first = sorted(entities, key=self._compute_salience)[-2:]
        return first if self._compute_salience(first) >= min_ratio * self._compute_salience(second) else None

    def _compute_salience(self, entity: _Entity) -> float:
        return entity.salience * SALIENCE_DECAY ** (self._sentence_index - entity.sentence_index)

    def _update_salience(self, entity: _Entity) -> None:
        """The first person or organization of a sentence is taken as its subject."""
        if (recent := self._recent.get(get_category(entity.label))) is None:
            return
        is_subject = self._subject_sentence_index != self._sentence_index
        entity.salience = self._compute_salience(entity) + (1 if is_subject else 0.2)
        entity.sentence_index = self._subject_sentence_index = self._sentence_index
        if entity in recent:
            recent.remove(entity)
        recent.append(entity)
        del recent[:-MAX_COMPARED_ENTITIES]
