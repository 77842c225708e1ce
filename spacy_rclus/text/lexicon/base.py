"""The word classes that the rules require of a language."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from .mentions import MentionLexicon
from .words import Words


@dataclass(frozen=True)
class Lexicon:
    language: str = "xx"
    stem: Callable[[str], str] = str
    irregular_verbs: dict[str, str] = field(default_factory=dict)
    """From a verb form that `stem` cannot reduce to its lemma: "bought" to "buy"."""
    stop_words: Words = frozenset()
    """Ignored when a pattern is matched."""
    prepositions: Words = frozenset()
    pronouns: dict[str, tuple[str, str]] = field(default_factory=dict)
    """From a pronoun to its entity label and its subject form."""
    object_pronouns: Words = frozenset()
    relative_pronouns: dict[str, Words] = field(default_factory=dict)
    """From a relative pronoun to the labels that it can refer to."""
    definite: Words = frozenset()
    possessive: Words = frozenset()
    nouns: dict[str, str] = field(default_factory=dict)
    """From an anaphoric noun ("the company") to its label."""
    mentions: MentionLexicon = field(default_factory=MentionLexicon)
    name_cues: dict[str, str] = field(default_factory=dict)
    """From a word that indicates a name's label ("Inc") to that label."""
    person: str = "PER"
    """The label of people in the language's usual pipelines."""
    glosses: dict[str, str] = field(default_factory=dict)
    """Natural-language names for entity labels that are not words themselves."""
    no_relation: str = "- - -"
    """The prompt's label words for a pair with no relation."""
    name_labels: tuple[str, ...] = ()
    """The possible labels of a name that the NER component missed."""
    confusable_labels: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """From an NER label to the labels that it is often predicted in place of."""
    roles: Words = frozenset()
    """Often capitalised, but not names."""
    roles_and_ranks: Words = frozenset()
    """`roles`, and further words that are not names by themselves."""
    titles: dict[str, str] = field(default_factory=dict)
    """From a title before a name to the subject pronoun that it suggests, if any."""
    relatives: dict[str, str] = field(default_factory=dict)
    """The same for a word of kinship."""
    given_names: dict[str, str] = field(default_factory=dict)
    """The same for a common given name."""
    spouse_terms: Words = frozenset()
    indirect_relatives: dict[str, str] = field(default_factory=dict)
    """From a term such as "godson" to the kinship term that it contains."""
    associates: Words = frozenset()
    """Nouns for a person, whose possessor is another person: "Ada's lawyer"."""
    offices: Words = frozenset()
    """Job titles whose possessor is an organization."""
    title_prefixes: Words = frozenset()
    title_suffixes: Words = frozenset()
    """The tokens of each are joined by spaces."""
    possessive_brands: Words = frozenset()
    """A possessive after one of these is part of the organization's name."""
    equity_nouns: Words = frozenset()
    """These take "in" and an organization."""
    transparent_nouns: Words = frozenset()
    """A statement about one of these also applies to its modifier: "a fraud charge", "a Quaker family"."""
    organization_units: Words = frozenset()
    event_verbs: Words = frozenset()
    """Verbs of brief events, whose location implies nothing about the participants."""
    linking_verbs: Words = frozenset()
    """Transitive verbs that identify their subject with their object."""
    oblique_prepositions: Words = frozenset()
    """Prepositions whose object does not share the role of the subject, as that of "with" may."""
    alignment_cues: Words = frozenset()
    reciprocal_pronouns: frozenset[tuple[str, str]] = frozenset()
    distributive_cues: Words = frozenset()
    honours: Words = frozenset()
    """Post-nominal letters, such as OBE."""
    generational_suffixes: Words = frozenset()
    """These end a person's name: "Jr"."""
    particles: Words = frozenset()
    """Lower-case words inside a person's name."""
    locatives: Words = frozenset()
    """Prepositions that seldom take a person."""
    alias_cues: Words = frozenset()
    birth_name_cues: Words = frozenset()
    """A name directly after one of these is a person's: "born Ann Berg"."""
    date_pattern: re.Pattern[str] | None = None
    """A date with a four-digit year, in lower case."""
    period_patterns: dict[str, re.Pattern[str]] = field(default_factory=dict)
    """From a label to the pattern of DATE spans that are relabelled with it."""
    negations: Words = frozenset()
    negation_exceptions: Words = frozenset()
    """After a negation, these cancel it: "not only", "no longer"."""
    denial_cues: Words = frozenset()
    falsehood_nouns: Words = frozenset()
    rejection_phrases: frozenset[tuple[str, str]] = frozenset()
    """Pairs of lemmas that negate the phrase after them: "instead of", "rule out"."""
    claim_rejection_verbs: Words = frozenset()
    """These are denial cues only if their object has a "that" clause."""
    modals: Words = frozenset()
    future_in_past_cues: Words = frozenset()
    """With a modal, these mark the future in the past: "would later marry"."""
    conditional_cues: Words = frozenset()
    nonfactual_predicates: Words = frozenset()
    intention_predicates: Words = frozenset()
    """These are nonfactual only with an infinitive: "offered to buy"."""
    future_modals: Words = frozenset()
    reported_future_modals: Words = frozenset()
    """These mark a plan in reported speech: "said that it would buy"."""
    speech_verbs: Words = frozenset()
    plan_predicates: Words = frozenset()
    """With an infinitive or a clause, these mark a plan: "agreed to buy"."""
    plan_modifiers: Words = frozenset()
    """Word forms that mark their noun as planned: "the proposed merger", "the incoming CEO"."""
    commitment_predicates: Words = frozenset()
    """These mark a plan only with an infinitive: "engaged to marry"."""
    decision_verbs: Words = frozenset()
    """In the present or present perfect, these mark their infinitive as planned: "has decided to join"."""
    succession_modifiers: Words = frozenset()
    """Word forms that mark a role as planned, except in a narrative of the past: "the next CEO"."""
    selection_verbs: Words = frozenset()
    """With a succession modifier, these mark a role as planned in any tense: "was named the next CEO"."""
    possibility_modifiers: Words = frozenset()
    """Word forms that mark a role as hypothetical: "a potential CEO"."""
    schedule_phrases: frozenset[tuple[str, ...]] = frozenset()
    """Word forms that mark the infinitive after them as planned: "is to", "on track to"."""
    completion_verbs: Words = frozenset()
    scheduled_verbs: Words = frozenset()
    """Their present progressive is a plan: "is buying"."""
    allegation_predicates: Words = frozenset()
    allegation_modifiers: Words = frozenset()
    """Word forms."""
    allegation_sources: Words = frozenset()
    """What these state is alleged: "the lawsuit says", "according to prosecutors"."""
    hearsay_participles: Words = frozenset()
    """Word forms whose passive marks the infinitive after it as alleged: "is said to own"."""
    attribution_markers: Words = frozenset()
    event_nouns: Words = frozenset()
    """Nominalizations that `unrealized_cues` apply to."""
    unrealized_cues: Words = frozenset()
    """As the verb or the modifier of an event noun, these imply that the event has not occurred."""

    def stem_lemma(self, word: str) -> str:
        """Return the stem of `word` or, for an irregular verb form, of its lemma."""
        return self.stem(self.irregular_verbs.get(word, word))
