"""Antecedents within a sentence, chosen by syntax."""

from ..data.types import Mention
from ..text.parse import SUBJECTS, VERBS, Parse
from .descriptions import get_kinship_term
from .entity_index import Entity

MAX_ANTECEDENT_DISTANCE = 12
"""In mentions."""
MAX_ANCESTORS = 16


class SentenceResolver:
    """`mentions` are those of one sentence. The `entity` of each is its index in `entities`."""

    def __init__(self, parse: Parse, mentions: list[Mention], entities: list[Entity | None]) -> None:
        self.parse, self.mentions, self.entities = parse, mentions, entities
        self.pronoun_by_entity: dict[Entity | None, str] = {}
        """The subject form of the pronouns so far."""

    def _get_preceding_mentions(self, i: int) -> list[Mention]:
        return self.mentions[max(i - MAX_ANTECEDENT_DISTANCE, 0) : i]

    def _get_lineage(self, token: int) -> list[int]:
        """Return the nearest ancestors of `token`, and itself last. The limit keeps a run-on sentence linear."""
        lineage = [token]
        while (head := self.parse.heads[token]) != token and len(lineage) < MAX_ANCESTORS:
            lineage.append(token := head)
        return lineage[::-1]

    def find_relative_antecedent(self, i: int) -> Mention | None:
        """Return the mention that a relative pronoun's clause modifies, as Ada in "Ada is a poet who ..."."""
        parse, root = self.parse, self.mentions[i].root
        compatible_labels = parse.lexicon.relative_pronouns[parse.words[root]]
        clauses = [t for t in self._get_lineage(root)[-4:] if parse.deps[t] == "relcl"]
        preceding = [m for m in self._get_preceding_mentions(i) if not compatible_labels.isdisjoint(m.labels)]
        if "PERSON" in compatible_labels:
            preceding = [m for m in preceding if m.labels[0] != "NORP"]
        if clauses:
            # The parser often attaches the clause to a phrase inside the noun's own: "a poet from Oslo who".
            for token in self._get_lineage(clauses[-1])[-2::-1]:
                if parse.pos[token] in VERBS:
                    break
                if (
                    parse.deps[token] == "attr"
                    and "PERSON" in compatible_labels
                    and parse.words[root - 1] == ","
                ):
                    # In "Ada was a pupil of Tom Berg, a poet, who", the clause is not about Ada.
                    following = [m for m in preceding if m.start > token and m.labels[0] == "PERSON"]
                    if following:
                        return following[-1]
                described = (
                    parse.find_child(parse.heads[token], SUBJECTS) if parse.deps[token] == "attr" else token
                )
                for mention in preceding:
                    if any(t is not None and mention.start <= t < mention.end for t in (token, described)):
                        return mention
                if (
                    parse.pos[token] == "NOUN"
                    and "PERSON" not in compatible_labels
                    and parse.deps[token] != "appos"
                ):
                    break
        adjacent = preceding and root - preceding[-1].end <= 2 and parse.words[root - 1] == ","
        return preceding[-1] if adjacent else None

    def find_antecedent(self, i: int, form: str) -> Mention | None:
        """Prefer an earlier pronoun of the same kind, then a subject or its possessor, then the nearest name."""
        parse, mention = self.parse, self.mentions[i]
        label, word = mention.labels[0], parse.words[mention.start]
        ancestors = self._get_lineage(mention.root)
        clause = ancestors[-3:]
        excluded_entities = self.find_excluded_entities(i)

        def is_compatible(other: Mention) -> bool:
            if label not in other.labels or self.entities[other.entity] in excluded_entities:
                return False
            if label == "PERSON" and self._is_name_suffix(other):
                return False
            if parse.deps[mention.root] == "poss" and self._is_predicated_of(
                parse.heads[mention.root], other.root
            ):
                return False
            # A bare "it" can be anything, so it does not override the NER label.
            may_be_mistyped = parse.deps[other.root] in SUBJECTS and (word, other.labels[0]) != (
                "it",
                "PERSON",
            )
            if other.labels[0] != label and not may_be_mistyped:
                return False
            entity = self.entities[other.entity]
            known_form = self.pronoun_by_entity.get(entity) or (
                entity and label == "PERSON" and entity.gender
            )
            return not known_form or known_form == form

        preceding = [other for other in self._get_preceding_mentions(i) if is_compatible(other)]
        if preceding and (conjunct := self._find_conjoined_antecedent(mention, preceding)):
            return conjunct
        # A name that has the label only as an alternative is the fallback.
        preceding = [other for other in preceding if other.labels[0] == label] or preceding
        for other in preceding[::-1]:
            if other.kind == "pronoun" and self.entities[other.entity] in self.pronoun_by_entity:
                return other
        if form in ("I", "we") and mention.kind == "pronoun":
            return None
        for other in preceding:
            if parse.deps[other.root] in SUBJECTS or self._is_subject_appositive(other):
                return other
        for other in preceding:
            if parse.deps[other.root] == "poss" and parse.deps[parse.heads[other.root]] in SUBJECTS:
                return other
        if parse.deps[mention.root] in SUBJECTS and len(ancestors) == 2:
            return None
        for other in self.mentions[i + 1 : i + MAX_ANTECEDENT_DISTANCE]:
            is_main_subject = parse.deps[other.root] in SUBJECTS and len(self._get_lineage(other.root)) == 2
            if is_main_subject and (other.kind == "pronoun" or parse.deps[clause[0]] != "appos"):
                fronted = not any(parse.deps[t] in SUBJECTS for t in ancestors)
                if fronted and other.kind == "name" and is_compatible(other):
                    return other
                if other.kind == "pronoun":
                    return None
        return preceding[-1] if preceding else None

    def find_excluded_entities(self, i: int) -> set[Entity | None]:
        """Return the entities that are the subject of an object pronoun's verb (binding principle B)."""
        parse, root = self.parse, self.mentions[i].root
        if parse.words[root] not in parse.lexicon.object_pronouns or parse.deps[root] == "poss":
            return set()
        ancestors = self._get_lineage(root)
        verbs = [t for t in ancestors[::-1] if parse.pos[t] in VERBS]
        for verb in verbs:
            subject = parse.find_child(verb, SUBJECTS)
            if subject is None and parse.deps[verb] in ("xcomp", "ccomp"):
                subject = parse.find_child(parse.heads[verb], {"dobj"})
            if subject is not None and subject != ancestors[-1]:
                roots = (subject, parse.find_child(subject, {"appos"}))
                return {
                    self.entities[other.entity]
                    for other in self._get_preceding_mentions(i)
                    if other.root in roots
                }
        return set()

    def _find_conjoined_antecedent(self, pronoun: Mention, preceding: list[Mention]) -> Mention | None:
        """Return the name conjoined with a possessive: "the son of Tom Berg, a cook, and his wife Ada"."""
        parse, name = self.parse, preceding[-1]
        possessed_words = parse.words[pronoun.end : pronoun.end + 3]
        if parse.deps[pronoun.root] != "poss" or parse.words[pronoun.start - 1] != "and":
            return None
        if name.kind != "name" or parse.deps[parse.heads[pronoun.root]] in SUBJECTS:
            return None
        between = range(name.end, pronoun.start - 1)
        if not parse.lexicon.spouse_terms.isdisjoint(possessed_words):
            is_described = all(parse.pos[t] not in VERBS or parse.deps[t] in ("acl", "amod") for t in between)
            return name if is_described else None
        is_relative = any(word in parse.lexicon.relatives for word in possessed_words)
        is_adjacent = all(parse.words[t] == ")" for t in between)
        return (
            name
            if is_relative and is_adjacent and not get_kinship_term(parse, name.start, name.root)
            else None
        )

    def _is_name_suffix(self, mention: Mention) -> bool:
        """Whether a name is the suffix of another, as in "Olaf of Narvik"."""
        parse, start = self.parse, mention.start
        follows_of = mention.kind == "name" and start > 1 and parse.words[start - 1] == "of"
        return (
            follows_of
            and parse.pos[start - 2] == "PROPN"
            and parse.words[start - 2] not in parse.lexicon.roles_and_ranks
        )

    def _is_subject_appositive(self, mention: Mention) -> bool:
        parse = self.parse
        return parse.deps[mention.root] == "appos" and parse.deps[parse.heads[mention.root]] in SUBJECTS

    def _is_predicated_of(self, noun: int, other: int) -> bool:
        """Whether a noun describes another token, as in "Ada, his wife" or "Ada was his wife"."""
        heads, deps = self.parse.heads, self.parse.deps
        apposed = (deps[noun] == "appos" and heads[noun] == other) or (
            deps[other] == "appos" and heads[other] == noun
        )
        return apposed or (heads[noun] == heads[other] and "attr" in (deps[noun], deps[other]))
