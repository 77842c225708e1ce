"""The direction that a pattern gives its trigger: a transitive verb, its nominalization or a relational noun."""

import re
from collections.abc import Iterator

from ..data.types import Candidate
from ..schema import Schema
from ..text.disjunctions import expand_phrases
from ..text.lexicon import Lexicon
from ..text.parse import Parse

VERBAL_PATTERN = re.compile(r"\{(head|tail)\} (\w+)(?: (?:over|up|out|off))? \{(?:head|tail)\}\.?")
NOMINAL_PATTERN = re.compile(r"\{(head|tail)\}['’]s (\w+) of \{(?:head|tail)\}\.?")
RELATIONAL_PATTERN = re.compile(r"\{(head|tail)\} (?:is|was) (?:an?|the) (\w+) of \{(?:head|tail)\}\.?")
PATTERN_FORMS = ("VERB", VERBAL_PATTERN), ("NOUN", NOMINAL_PATTERN), ("NOUN", RELATIONAL_PATTERN)
VERB_ROLES = {"nsubj": "agent", "agent": "agent", "dobj": "patient", "nsubjpass": "patient"}
"""By the dependency label of the verb's child."""
NOUN_ROLES = {"by": "agent", "of": "patient"}
"""By the preposition of a nominalization."""


class VoiceConstraints:
    """From "{tail} acquired {head}": wherever "acquire" is the trigger, the tail is its agent.

    From "{head} is the son of {tail}": the tail is the complement or the possessor of "son", which counts as its
    patient. This applies to English, and to directed relations whose types allow both directions.
    """

    def __init__(self, schema: Schema, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._agent_slots: dict[tuple[str, str], dict[str, set[str]]] = {}
        self._relational_nouns: set[tuple[str, str]] = set()
        for label, relation in schema.relations.items():
            if relation.symmetric or not schema.entity_labels(relation.head) & schema.entity_labels(
                relation.tail
            ):
                continue
            for pattern in expand_phrases((*relation.phrase, *relation.patterns), lexicon.language):
                for pos, form in PATTERN_FORMS:
                    if match := form.fullmatch(pattern.lower()):
                        key = pos, lexicon.stem_lemma(match[2])
                        self._agent_slots.setdefault(key, {}).setdefault(label, set()).add(match[1])
                        if form is RELATIONAL_PATTERN:
                            self._relational_nouns.add(key)

    def find_violations(self, parse: Parse, trigger: int, candidate: Candidate) -> Iterator[str]:
        """Yield the labels for which an argument of `candidate` has the wrong role under the token `trigger`."""
        key = parse.pos[trigger], self._lexicon.stem_lemma(parse.words[trigger])
        if key in self._agent_slots:
            head_role, tail_role = (
                _find_role(parse, trigger, m.root, is_relational=key in self._relational_nouns)
                for m in (candidate.head, candidate.tail)
            )
            roles = {"head": (head_role, tail_role), "tail": (tail_role, head_role)}
            for label, slots in self._agent_slots[key].items():
                if not any(
                    roles[s][0] in ("agent", None) and roles[s][1] in ("patient", None) for s in slots
                ):
                    yield label


def _find_role(parse: Parse, trigger: int, token: int, *, is_relational: bool) -> str | None:
    """Return "agent", "patient" or "oblique": the role of the child of `trigger` that dominates `token`."""
    if is_relational and parse.sentence_ids[token] < parse.sentence_ids[trigger]:
        return "patient"  # The implicit possessor of "Subsidiaries include ...".
    while parse.heads[token] not in (trigger, token):
        token = parse.heads[token]
    if parse.heads[token] != trigger:
        return None
    if parse.pos[trigger] == "NOUN":
        if is_relational:
            return "patient" if parse.deps[token] == "poss" or parse.words[token] == "of" else None
        return NOUN_ROLES.get(parse.words[token])
    if parse.deps[token] == "prep" and any(
        VERB_ROLES.get(parse.deps[child]) == "patient" for child in parse.children[trigger]
    ):
        return "agent" if parse.words[token] == "by" else "oblique"
    return VERB_ROLES.get(parse.deps[token])
