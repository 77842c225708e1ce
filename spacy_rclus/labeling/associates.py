"""Negative labeling functions for a person who is described through another: "Ada's lawyer", "her son-in-law"."""

from ..data.document import AnalyzedDoc
from ..data.types import Mention
from ..schema import Schema
from ..text.parse import SUBJECTS, Parse
from .attachment import find_governing_verb
from .definitions import DefinitionIndex, Entries

IN_LAW = ("-in-law", "inlaw")
"""The suffix, without spaces."""


def find_described_people(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """The statement is about an argument's associate or relative: "a friend of Ada founded Acme".

    A relation whose definition uses the noun is exempt.
    """
    parse = document.parse
    words, lexicon = parse.words, parse.lexicon
    if lexicon.associates.isdisjoint(parse.lemmas) and lexicon.relatives.keys().isdisjoint(words):
        return
    # By entity and then by noun or verb, so that a candidate is not compared with each noun of a long sentence.
    nouns: dict[tuple[int, int], dict[int, list[int]]] = {}
    for mention in document.mentions:
        if (
            mention.labels[0] in (lexicon.person, "ORG")
            and (noun := _find_person_noun(parse, mention.root)) >= 0
        ):
            verb = parse.heads[noun] if parse.deps[noun] in SUBJECTS else find_governing_verb(parse, noun)
            for token in {noun, verb}:
                nouns.setdefault(document.get_local_id(mention), {}).setdefault(token, []).append(noun)
    entities = {entity for _, entity in nouns}
    for i, candidate in enumerate(document.candidates if nouns else ()):
        for possessor, other in (candidate[:2], candidate[1::-1]):
            if possessor.entity not in entities or not (
                by_token := nouns.get(document.get_local_id(possessor))
            ):
                continue
            if other.root in by_token.get(other.root, ()) and possessor.labels[0] == lexicon.person:
                yield i, candidate.labels
            for verb in by_token.keys() & candidate.inner_tokens:
                for noun in by_token[verb]:
                    if noun != verb and _is_about_noun(
                        parse, noun, verb, possessor, other, candidate.inner_tokens
                    ):
                        yield i, set(candidate.labels) - index.get_labels(words[noun])


def _is_about_noun(
    parse: Parse, noun: int, verb: int, possessor: Mention, other: Mention, inner_tokens: list[int]
) -> bool:
    """Whether `verb`, which is on the path, relates `other` to the token `noun`, and not to its `possessor`."""
    is_subject, is_person = parse.deps[noun] in SUBJECTS, possessor.labels[0] == parse.lexicon.person
    is_copular = parse.pos[verb] != "VERB" or parse.has_lemma(verb, parse.lexicon.linking_verbs)
    if is_copular and (other.labels[0] == parse.lexicon.person or not is_person):
        return False  # `other` is the referent of the noun: "her son is Tom".
    if not is_subject:
        is_modifier = possessor.kind == "name" and _find_person_noun(parse, possessor.root) == noun
        return is_person and is_modifier and noun in inner_tokens
    lineage = parse.get_lineage(other.root)
    if verb not in lineage or other.start < noun:
        return False
    return all(parse.find_child(token, SUBJECTS) is None for token in lineage[lineage.index(verb) + 1 :])


def _find_person_noun(parse: Parse, token: int) -> int:
    """Return the index of the noun in "Ada's lawyer", "a friend of Ada" or "an aide to Ada", or -1."""
    noun = parse.heads[token]
    if parse.deps[token] == "pobj" and parse.words[noun] in ("of", "for", "to"):
        noun = parse.heads[noun]
    elif parse.deps[token] != "poss":
        return -1
    is_person = parse.words[noun] in parse.lexicon.relatives or parse.lemmas[noun] in parse.lexicon.associates
    # "Ada and her husband moved" is also about Ada.
    return noun if is_person and parse.find_child(noun, {"conj"}) is None else -1


def find_indirect_relatives(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """A son-in-law or a godson is neither a son nor a spouse. A relation that uses the whole term is exempt."""
    parse = document.parse
    words, lexicon = parse.words, parse.lexicon
    excluded: dict[int, frozenset[str]] = {}
    for token in parse.find_words({*lexicon.indirect_relatives, *lexicon.relatives}):
        if (word := words[token]) in lexicon.indirect_relatives:
            base, marker = lexicon.indirect_relatives[word], word
        elif "".join(words[token + 1 : token + 5]).startswith(IN_LAW):
            base, marker = word, "law"
        else:
            continue
        excluded[token] = index.collect_labels([base, *lexicon.spouse_terms]) - index.get_labels(marker)
    for i, (_, _, path, _, _) in enumerate(document.candidates if excluded else ()):
        for token, labels in excluded.items():
            # The term must describe one argument by the other: not so in "her son-in-law Tom married Eva".
            if (token in path or parse.heads[token] in path) and _is_linked_by(parse, token, path):
                yield i, labels


def _is_linked_by(parse: Parse, term: int, path: list[int]) -> bool:
    """Whether `path` includes the possessor or the "of" complement of the kinship term at index `term`."""
    return any(
        (parse.deps[token] == "poss" and 0 < term - token <= 4)
        or (parse.words[token] == "of" and 0 < token - term <= 5)
        for token in path
    )
