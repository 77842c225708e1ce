"""What a relation's phrases imply about its statements."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..data.types import Modality
from ..schema import SLOT, RelationType
from ..text.lexicon import get_lexicon
from ..text.lexicon.temporal import get_temporal_lexicon


class PhraseAnalysis(NamedTuple):
    stems: frozenset[str]
    """The content words of the phrases and triggers."""
    main_stems: frozenset[str]
    """The words of the first phrase. They are not cues: "{head} resigned from {tail}" is never ended."""
    is_state: bool
    """False if the first phrase is in the past tense, and its verb is not a known state verb."""
    is_ending: bool
    """Whether the first phrase is itself an ending, so that its synonyms are events too: "{head} left {tail}"."""
    modalities: frozenset[Modality]
    """The modalities of the phrases, whose statements are facts: "{head} plans to acquire {tail}"."""


def analyze_phrases(relation: RelationType, language: str) -> PhraseAnalysis:
    return _analyze_phrases(relation.phrase, relation.triggers, language)


@lru_cache(maxsize=1024)
def _analyze_phrases(phrases: tuple[str, ...], triggers: tuple[str, ...], language: str) -> PhraseAnalysis:
    lexicon = get_lexicon(language)
    words = set(_split_words(" ".join(phrases + triggers))) - lexicon.stop_words - lexicon.prepositions
    main_words = _split_words(phrases[0])
    return PhraseAnalysis(
        frozenset(map(lexicon.stem_lemma, words)),
        frozenset(map(lexicon.stem_lemma, main_words)),
        _is_state(main_words, language),
        _is_ending(main_words, language),
        frozenset(_detect_phrase_modality(_split_words(phrase), language) for phrase in phrases),
    )


def _split_words(phrase: str) -> list[str]:
    return re.findall(r"\w+", SLOT.sub(" ", phrase).lower())


def _is_state(words: list[str], language: str) -> bool:
    lexicon, temporal = get_lexicon(language), get_temporal_lexicon(language)
    for word in words:
        if word in temporal.present_copulas or word in temporal.state_participles:
            return True
        is_regular_past = temporal.past_suffix is not None and word.endswith(temporal.past_suffix)
        if is_regular_past or word in lexicon.irregular_verbs or word in temporal.irregular_events:
            return lexicon.stem_lemma(word) in map(lexicon.stem, temporal.state_verbs)
    return True


def _is_ending(words: list[str], language: str) -> bool:
    lexicon, temporal = get_lexicon(language), get_temporal_lexicon(language)
    verbs = temporal.departure_verbs | temporal.removal_verbs | temporal.cessation_verbs
    lemmas = [temporal.irregular_events.get(word, word) for word in words]
    stems = {lexicon.stem(verb.split()[0]) for verb in verbs}
    return not _is_state(words, language) and not stems.isdisjoint(map(lexicon.stem_lemma, lemmas))


def _detect_phrase_modality(words: list[str], language: str) -> Modality:
    lexicon = get_lexicon(language)
    stems = set(map(lexicon.stem_lemma, words))
    control_stems = {lexicon.stem_lemma(word) for word, following in pairwise(words) if following == "to"}
    determiners = lexicon.mentions.articles | {ending.lstrip("'’") for ending in lexicon.possessive}
    modifiers = {word for previous, word in pairwise(words) if previous in determiners}
    if stems.intersection(map(lexicon.stem, lexicon.allegation_predicates | lexicon.allegation_modifiers)):
        return "alleged"
    plan_predicates = lexicon.plan_predicates | lexicon.commitment_predicates
    if (
        lexicon.future_modals.intersection(words)
        or control_stems.intersection(map(lexicon.stem, plan_predicates))
        or modifiers & (lexicon.plan_modifiers | lexicon.succession_modifiers)
    ):
        return "planned"
    nonfactual_predicates = lexicon.nonfactual_predicates | lexicon.intention_predicates
    if (
        lexicon.modals.intersection(words)
        or control_stems.intersection(map(lexicon.stem, nonfactual_predicates))
        or modifiers & lexicon.possibility_modifiers
    ):
        return "hypothetical"
    return "fact"
