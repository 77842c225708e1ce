"""Antecedents in earlier sentences, chosen by how recent and how prominent their mentions are."""

from collections.abc import Callable

from ..data.types import Mention
from ..text.parse import SUBJECTS, Parse
from .entity_index import Entity

SALIENCE_DECAY = 0.5
"""The factor by which an entity's salience is multiplied after each sentence."""
TOPIC_BONUS = 0.45
"""Added to the salience of the compatible entity with the highest total weight, if that is a subject's or more."""
MIN_SALIENCE = 0.1
MIN_SALIENCE_RATIO = 1.2
"""The minimum ratio between the salience of an antecedent and that of the next candidate."""
MAX_RECENT_ENTITIES = 24
MAX_TOPICS = 4
SUBJECT_WEIGHT = 1


def compute_weight(parse: Parse, mention: Mention) -> float:
    """Return how much `mention` adds to its entity's salience, by its grammatical role."""
    deps, heads, root, ids = parse.deps, parse.heads, mention.root, parse.sentence_ids
    dep, head = deps[root], heads[root]
    if dep in SUBJECTS:
        is_main = heads[head] == head or deps[head] == "conj"
        return SUBJECT_WEIGHT if is_main or not mention.start or ids[mention.start - 1] != ids[root] else 0.5
    if dep in ("poss", "appos") and deps[head] in SUBJECTS:
        return 0.7
    if not mention.start or ids[mention.start - 1] != ids[root]:
        return 0.2 if dep in ("amod", "compound") else SUBJECT_WEIGHT
    return 0.5 if mention.kind == "pronoun" else 0.2


class Salience:
    def __init__(self) -> None:
        self._recent: dict[Entity, tuple[float, int]] = {}
        """The salience of each entity, and the sentence at which it was computed. The latest is last."""
        self._totals: dict[Entity, float] = {}
        self._topics: list[Entity] = []
        self.subject: tuple[Entity, int] | None = None
        """The latest subject of a main clause, and its sentence."""

    def update(self, entity: Entity, sentence_id: int, weight: float) -> None:
        recent = self._recent
        salience, updated = recent.pop(entity, (0, sentence_id))
        recent[entity] = salience * SALIENCE_DECAY ** (sentence_id - updated) + weight, sentence_id
        if len(recent) > MAX_RECENT_ENTITIES:
            del recent[next(iter(recent))]
        total = self._totals[entity] = self._totals.get(entity, 0) + weight
        if weight >= SUBJECT_WEIGHT and (self.subject is None or self.subject[1] != sentence_id):
            self.subject = entity, sentence_id
        if total >= SUBJECT_WEIGHT and entity not in self._topics:
            self._topics = sorted([*self._topics, entity], key=lambda e: -self._totals[e])[:MAX_TOPICS]

    def find_antecedent(self, sentence_id: int, is_compatible: Callable[[Entity], bool]) -> Entity | None:
        """Return the most salient compatible entity, or None if another is nearly as salient."""
        scores = {
            entity: salience * SALIENCE_DECAY ** (sentence_id - updated)
            for entity, (salience, updated) in self._recent.items()
            if is_compatible(entity)
        }
        topics = sorted(filter(is_compatible, self._topics), key=lambda entity: -self._totals[entity])
        if topics and (len(topics) == 1 or self._totals[topics[0]] > self._totals[topics[1]]):
            scores[topics[0]] = scores.get(topics[0], 0) + TOPIC_BONUS
        second, first = sorted([0, 0, *scores.values()])[-2:]
        is_clear = first >= max(MIN_SALIENCE, MIN_SALIENCE_RATIO * second)
        return max(scores, key=scores.__getitem__) if is_clear else None
