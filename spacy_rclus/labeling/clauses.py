"""Negative labeling functions for a path that leaves the clause or the phrase that states the relation."""

from ..candidates.modality import detect_modality
from ..data.document import AnalyzedDoc
from ..schema import Schema
from ..text.parse import SUBJECTS
from .definitions import DefinitionIndex, Entries


def find_relative_clause_exits(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """A relative pronoun's path leads through its antecedent into another clause.

    In "Acme, which was founded in Oslo, hired Ada", the trigger between "which" and Ada does not relate them.
    """
    parse = document.parse
    clauses = {
        m.root: verb
        for m in document.mentions
        if parse.words[m.root] in parse.lexicon.relative_pronouns
        and parse.deps[m.root] in SUBJECTS
        and parse.deps[verb := parse.heads[m.root]] == "relcl"
        and parse.deps[parse.heads[verb]] in SUBJECTS
    }
    for i, (head, tail, path, inner_tokens, _) in enumerate(document.candidates if clauses else ()):
        clause = clauses.get(head.root, clauses.get(tail.root))
        if clause is not None and parse.heads[parse.heads[clause]] in path:
            others = index.collect_labels(parse.words[token] for token in inner_tokens if token != clause)
            yield i, index.get_labels(parse.words[clause]) - others


def find_subject_exits(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """The trigger is a subject with its own complement: "Ada's marriage to Tom surprised Eva"."""
    parse = document.parse
    words, heads = parse.words, parse.heads
    subjects = {
        m.root: subject
        for m in document.mentions
        if parse.deps[m.root] == "dobj"
        and (subject := parse.find_child(heads[m.root], SUBJECTS)) is not None
        and parse.pos[subject] == "NOUN"
        and parse.find_child(subject, {"prep"}) is not None
        and not parse.has_lemma(heads[m.root], parse.lexicon.linking_verbs)
    }
    for i, (head, tail, _, inner_tokens, _) in enumerate(document.candidates if subjects else ()):
        for mention, other in ((head, tail), (tail, head)):
            subject = subjects.get(mention.root, -1)
            if subject in inner_tokens and parse.deps[other.root] in ("poss", "pobj"):
                yield i, index.get_labels(words[subject]) - index.get_labels(words[heads[subject]])


def find_superseded_negations(document: AnalyzedDoc, schema: Schema, index: DefinitionIndex) -> Entries:
    """A later clause asserts what an earlier one negates: "did not join Acme then, but was hired by it later".

    The decoder keeps one candidate for two entities and a label, which must be the asserted one.
    """
    parse = document.parse
    ids = parse.sentence_ids
    sentences = {ids[i] for i in parse.find_words({"but"})}
    sentences &= {ids[i] for i in parse.find_words(parse.lexicon.negations)}
    by_pair: dict[tuple[tuple[int, int], ...], list[int]] = {}
    for i, (head, tail, _, _, _) in enumerate(document.candidates if sentences else ()):
        if ids[head.start] in sentences:
            by_pair.setdefault((document.get_local_id(head), document.get_local_id(tail)), []).append(i)
    for indices in by_pair.values():
        if len(indices) < 2:
            continue
        modalities = {i: detect_modality(parse, document.candidates[i]) for i in indices}
        asserted = index.collect_labels(
            parse.words[token]
            for i in indices
            if modalities[i] == "fact"
            for token in document.candidates[i].inner_tokens
            if parse.deps[token] == "conj" and parse.pos[token] == "VERB"
        )
        yield from ((i, asserted) for i in indices if modalities[i] == "negated")
