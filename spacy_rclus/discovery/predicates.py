"""The predicate of a dependency path, and its wording as a grammatical phrase."""

from typing import Literal, NamedTuple

from ..text.lexicon import phrasing
from ..text.parse import SUBJECTS, Parse

FINITE_TAGS = frozenset({"VBD", "VBZ"})


class Predicate(NamedTuple):
    """What a path asserts. Paths that differ only in tense, voice or word order have the same `key`."""

    form: Literal["verbal", "nominal", "copular"]
    key: tuple[str, ...]
    words: tuple[str, ...]
    """The words between the two arguments in the phrase, such as ("was", "born", "in")."""
    trigger: str | None
    is_inverted: bool = False
    """Whether the phrase starts with the tail, as a passive with an agent does."""
    is_verbatim: bool = True
    """False if the text has no finite verb, so that the phrase's tense is a default."""

    @property
    def active_words(self) -> tuple[str, ...]:
        """The words from head to tail: "founded" for "was founded by"."""
        return self.words[1:-1] if self.is_inverted else self.words

    @property
    def phrase(self) -> str:
        first, second = ("{tail}", "{head}") if self.is_inverted else ("{head}", "{tail}")
        return " ".join((first, *self.words, second))


def build_verbal_predicate(
    parse: Parse, verb: int, noun: int | None, preposition: str, *, is_noun_on_path: bool = False
) -> Predicate:
    """Return the predicate of `verb`, its object `noun` and a preposition: "received a degree from"."""
    word, lemma, tag = parse.words[verb], parse.lemmas[verb], parse.doc[verb].tag_
    is_passive = _is_passive_verb(parse, verb)
    auxiliary = parse.find_child(verb, {"auxpass"})
    if is_passive:
        is_present = auxiliary is not None and parse.doc[auxiliary].tag_ in ("VBZ", "VBP")
        words = [phrasing.COPULA if is_present else phrasing.PASSIVE_AUXILIARY, word]
    elif tag in FINITE_TAGS:
        words = [word]
    elif tag == "VBN":
        words = [phrasing.PERFECT_AUXILIARY, word]
    else:
        words = [phrasing.inflect_third_person(lemma)]
    has_agent = is_passive and noun is None and preposition == phrasing.AGENT_PREPOSITION
    # Without an agent, an irregular participle may be a word of its own: "born" is more precise than "bear".
    is_irregular = parse.lexicon.stem(word) != parse.lexicon.stem(lemma)
    key, trigger = [lemma], word if is_passive and is_irregular and not has_agent else lemma
    if (particle := parse.find_child(verb, {"prt"})) is not None:
        words.append(parse.words[particle])
        key.append(parse.words[particle])
        trigger = f"{trigger} {parse.words[particle]}"
    if noun is not None:
        words += _build_noun_phrase(parse, noun, preposition)
        key.append(parse.lemmas[noun])
        if lemma in phrasing.LIGHT_VERBS:
            del key[0]
            if is_noun_on_path or lemma in phrasing.GENERIC_VERBS:
                trigger = parse.lemmas[noun]
    elif preposition in phrasing.DIRECTIONAL_PREPOSITIONS:
        trigger = f"{trigger} {preposition}"
    if not has_agent:
        key += _get_preposition_key(preposition)
    is_verbatim = auxiliary is not None if is_passive else tag in FINITE_TAGS
    return Predicate("verbal", tuple(key), (*words, *preposition.split()), trigger, has_agent, is_verbatim)


def build_nominal_predicate(parse: Parse, token: int, preposition: str) -> Predicate:
    """Return the predicate of a noun or an adjective: "is the son of", "is active in"."""
    if parse.pos[token] == "ADJ":
        lemma, words = parse.words[token], [parse.words[token]]
    else:
        lemma, words = parse.lemmas[token], _build_noun_phrase(parse, token, preposition, is_singular=True)
    key = (*_find_title_modifiers(parse, token), lemma, *_get_preposition_key(preposition))
    return Predicate("nominal", key, (phrasing.COPULA, *words, preposition), lemma)


def build_copular_predicate(preposition: str, *, is_verbatim: bool) -> Predicate:
    """Return "is", or "is" and a preposition."""
    words = (phrasing.COPULA, *preposition.split())
    return Predicate("copular", words, words, preposition or None, is_verbatim=is_verbatim)


def _is_passive_verb(parse: Parse, verb: int) -> bool:
    """Whether `verb` is a past participle without the perfect's auxiliary, its own or an earlier conjunct's."""
    if parse.doc[verb].tag_ != "VBN":
        return parse.find_child(verb, {"agent", "auxpass"}) is not None and parse.doc[verb].tag_ == "VBD"
    if parse.find_child(verb, {"dobj"}) is not None:
        return False
    if parse.find_child(verb, {"auxpass", "agent"}) is not None:
        return True
    if parse.deps[verb] == "conj" and parse.find_child(verb, SUBJECTS) is None:
        verb = parse.heads[verb]
    return parse.find_child(verb, {"aux"}) is None or parse.find_child(verb, {"auxpass"}) is not None


def _get_preposition_key(preposition: str) -> list[str]:
    return (
        [phrasing.DEFAULT_PREPOSITION]
        if preposition in phrasing.NEUTRAL_PREPOSITIONS
        else preposition.split()
    )


def _find_title_modifiers(parse: Parse, noun: int) -> list[str]:
    """Return the words before `noun` that form one job title with it, as in "vice president"."""
    start, roles = noun, parse.lexicon.roles
    while start and parse.words[start - 1] in roles and parse.deps[start - 1] in ("compound", "amod"):
        start -= 1
    return parse.words[start:noun] if parse.words[noun] in roles else []


def _build_noun_phrase(parse: Parse, noun: int, preposition: str, *, is_singular: bool = False) -> list[str]:
    """Return `noun` with an article, and without modifiers other than those of a job title."""
    token = parse.doc[noun]
    is_plural = token.tag_ in ("NNS", "NNPS")
    word = token.text if token.is_upper else parse.lemmas[noun] if is_singular else parse.words[noun]
    words = [*_find_title_modifiers(parse, noun), word]
    determiner = parse.find_child(noun, {"det", "poss"})
    if not is_singular and (is_plural or determiner is None):
        return words
    if (
        determiner is None
        and parse.deps[noun] == "attr"
        and not is_plural
        and word.lower() not in parse.lexicon.roles
    ):
        return words  # "is part of"
    is_definite = determiner is None or parse.words[determiner] not in phrasing.INDEFINITE_ARTICLES
    if preposition == phrasing.GENITIVE_PREPOSITION and is_definite and not is_plural:
        return [phrasing.DEFINITE_ARTICLE, *words]
    return [phrasing.get_indefinite_article(words[0]), *words]
