"""Negative labeling functions for an argument that attaches to another word than the relation's predicate."""

from ..data.document import AnalyzedDoc
from ..data.types import Mention
from ..mentions.aliases import LOCATION_LABELS
from ..schema import Schema
from ..text.parse import SUBJECTS, Parse
from .definitions import DefinitionIndex, Entries

NOUN_MODIFIERS = frozenset({"compound", "poss", "amod", "nmod"})


def find_noun_modifiers(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """An argument only modifies the object: "bought Acme's patents", "died at a cancer clinic"."""
    parse = document.parse
    words, lexicon = parse.words, parse.lexicon
    nouns = {m.root: chain for m in document.mentions if (chain := _find_modified_nouns(parse, m))}
    if not nouns or not lexicon.transparent_nouns:
        return
    roots = {mention.root for mention in document.mentions}
    for i, (head, tail, _, inner_tokens, labels) in enumerate(document.candidates):
        for mention in (head, tail):
            if not (chain := nouns.get(mention.root, [])) or (noun := chain[-1]) not in inner_tokens:
                continue
            if noun in roots or (verb := find_governing_verb(parse, noun)) not in inner_tokens:
                continue
            if parse.has_lemma(noun, lexicon.transparent_nouns) or words[noun] in lexicon.nouns:
                continue
            excluded = set(labels) - index.collect_labels(words[token] for token in chain)
            if mention.kind != "word":
                excluded &= index.get_labels(words[verb])
                if parse.has_lemma(noun, lexicon.organization_units):
                    # To join a unit is to join its organization, but to buy a unit is not to buy it.
                    excluded = {label for label in excluded if _has_equal_types(schema, label)}
            yield i, excluded


def _has_equal_types(schema: Schema, label: str) -> bool:
    relation = schema.relations[label]
    return schema.entity_labels(relation.head) == schema.entity_labels(relation.tail)


def _find_modified_nouns(parse: Parse, mention: Mention) -> list[int]:
    """Return the common nouns from `mention` up to an object, or an empty list if there is no such chain."""
    token, chain = mention.root, []
    while parse.deps[token] in NOUN_MODIFIERS and mention.kind != "pronoun":
        chain.append(token := parse.heads[token])
    is_object = parse.deps[token] == "dobj" or (parse.deps[token] == "pobj" and mention.kind == "word")
    return chain if is_object and parse.pos[token] == "NOUN" else []


def find_governing_verb(parse: Parse, token: int) -> int:
    """Return the lexical verb of which `token` is an object, directly or through prepositions, or -1."""
    while parse.deps[token] in ("pobj", "prep", "agent", "dobj"):
        token = parse.heads[token]
        if parse.pos[token] == "VERB":
            return token
    return -1


def find_other_events(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """A date or location modifies one verb, and another clause has the relation's verb.

    In "Ada, who was born in Oslo, founded Acme in 1990", 1990 is not a date of birth. A location is excluded
    only from functional relations.
    """
    parse = document.parse
    words, heads, sentence_ids = parse.words, parse.heads, parse.sentence_ids
    adjuncts = [
        (m, verb)
        for m in document.mentions
        if m.labels[0] in ("DATE", *LOCATION_LABELS)
        and parse.deps[m.root] == "pobj"
        and (verb := find_governing_verb(parse, m.root)) >= 0
        and parse.deps[verb] != "acl"
    ]
    if not adjuncts:
        return
    verbs: dict[int, list[int]] = {}
    simultaneous = {heads[token] for token in parse.find_words({"when"})}
    for token in [token for token, pos in enumerate(parse.pos) if pos == "VERB"]:
        # A "when" clause has the same date as the clause that it modifies.
        if token not in simultaneous:
            verbs.setdefault(sentence_ids[token], []).append(token)
    excluded: dict[int, frozenset[str]] = {}
    for mention, verb in adjuncts:
        # Adjacent verbs share their adjuncts: "born and raised in". So do a verb and its complement.
        others = [
            other
            for other in verbs.get(sentence_ids[verb], ())
            if abs(other - verb) > 2 and (heads[other] != verb or parse.deps[other] != "xcomp")
        ]
        if labels := index.collect_labels(words[other] for other in others):
            lineage = parse.get_lineage(mention.root)
            own_tokens = [*lineage[lineage.index(verb) :], *range(max(verb - 2, 0), verb + 3)]
            own_tokens += [c for c in parse.children[verb] if parse.deps[c] in ("dobj", *SUBJECTS)]
            labels -= index.collect_labels(words[token] for token in own_tokens if token < len(words))
            if mention.labels[0] != "DATE":
                labels = frozenset(label for label in labels if schema.relations[label].functional)
            if labels:
                excluded[mention.root] = labels
    for i, candidate in enumerate(document.candidates if excluded else ()):
        if candidate.tail.root in excluded:
            yield i, excluded[candidate.tail.root]


def find_event_locations(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """The location of a brief event is not an attribute of its participants: "Ada sued Acme in Oslo"."""
    parse = document.parse
    event_verbs = parse.lexicon.event_verbs
    if event_verbs.isdisjoint(parse.lemmas):
        return
    verbs = {
        m.root: verb
        for m in document.mentions
        if m.labels[0] in LOCATION_LABELS
        and parse.words[parse.heads[m.root]] == "in"
        and (verb := find_governing_verb(parse, m.root)) >= 0
        and parse.lemmas[verb] in event_verbs
        # "At" introduces a venue, which is in the location: "met at Acme in Oslo".
        and "at" not in parse.words[verb : m.start]
    }
    for i, (head, tail, _, inner_tokens, labels) in enumerate(document.candidates if verbs else ()):
        if tail.root in verbs and verbs[tail.root] in parse.get_lineage(head.root):
            words = [*event_verbs, *(parse.words[token] for token in inner_tokens)]
            yield i, set(labels) - index.collect_labels(words)


def find_oblique_pairs(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """Neither argument is the subject that the patterns require: Oslo and Tom in "born in Oslo to Tom"."""
    parse = document.parse
    prepositions: dict[int, int] = {}
    for mention in document.mentions:
        token = mention.root
        while parse.deps[token] in ("conj", "appos"):
            token = parse.heads[token]
        preposition = parse.heads[token]
        if parse.deps[token] == "pobj" and parse.words[preposition] in parse.lexicon.oblique_prepositions:
            prepositions[mention.root] = preposition
    for i, (head, tail, _, _, labels) in enumerate(document.candidates if len(prepositions) > 1 else ()):
        if head.root in prepositions and tail.root in prepositions:
            first, second = prepositions[head.root], prepositions[tail.root]
            verb = parse.heads[first]
            if first != second and verb == parse.heads[second] and parse.pos[verb] == "VERB":
                yield i, [label for label in labels if index.has_subject(label, parse.words[verb])]
