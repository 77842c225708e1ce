"""The modality of a candidate: factual, negated, hypothetical, planned, alleged or interrogative."""

from ..data.types import Candidate, Modality
from ..text.parse import NOUNS, SUBJECTS, VERBS, Parse
from .negation import has_negation
from .unrealized import classify_event, classify_role

COMPLEMENT_DEPS = frozenset({"ccomp", "xcomp", "pcomp", "csubj", "acomp"})
OBJECT_DEPS = frozenset({"dobj", "obj", "prep", "acl"})
PRECEDENCE: tuple[Modality, ...] = ("hypothetical", "alleged", "planned")
"""A statement with the cues of several modalities has the first: "may plan to buy" is hypothetical."""


def detect_modality(parse: Parse, candidate: Candidate) -> Modality:
    """Classify `candidate` by the cues on its dependency path and on the predicates that embed it."""
    lexicon = parse.lexicon
    path_tokens = [candidate.head.root, *candidate.inner_tokens, candidate.tail.root]
    governors = _find_governors(parse, candidate)
    # A cue on an argument alone, as in "no Acme founder Ada", modifies the clause unless the path enters it.
    has_clause = any(parse.pos[token] in VERBS for token in candidate.inner_tokens)
    scope = path_tokens + governors if has_clause else candidate.inner_tokens + governors
    if has_negation(parse, candidate, scope, governors):
        return "negated"
    embedding_predicates = [*governors, *_find_embedding_tokens(parse, candidate)]
    if any(parse.has_lemma(token, lexicon.denial_cues) for token in embedding_predicates):
        return "negated"
    if has_clause and _is_interrogative(parse, scope):
        return "question"
    modalities = {_classify_clause(parse, token) for token in scope if parse.pos[token] in VERBS}
    modalities.update(classify_event(parse, token) for token in candidate.inner_tokens)
    modalities.update(
        classify_role(parse, m.root) for m in (candidate.head, candidate.tail) if m.kind == "word"
    )
    modalities.update(_classify_predicate(parse, token) for token in embedding_predicates)
    if has_clause and _is_attributed_to_accuser(parse, candidate, governors):
        modalities.add("alleged")
    return next((modality for modality in PRECEDENCE if modality in modalities), "fact")


def _classify_clause(parse: Parse, verb: int) -> Modality:
    """A conjoined infinitive shares the auxiliary of the first verb: "will leave Acme and join Beta"."""
    while (modality := _classify_verb(parse, verb)) is None:
        is_conjunct = parse.deps[verb] == "conj" and parse.doc[verb].tag_ == "VB"
        if not is_conjunct or parse.find_child(verb, SUBJECTS | {"aux"}) is not None:
            return "fact"
        verb = parse.heads[verb]
    return modality


def _classify_verb(parse: Parse, verb: int) -> Modality | None:
    """Return the modality that the auxiliaries, adverbs and conjunction of `verb` mark, if any."""
    lexicon, head = parse.lexicon, parse.heads[verb]
    cues = {parse.words[c] for c in parse.children.get(verb, ()) if parse.pos[c] not in NOUNS}
    has_subject = parse.find_child(verb, SUBJECTS) is not None
    if cues & lexicon.conditional_cues or (has_subject and _is_inverted_condition(parse, verb)):
        return "hypothetical"
    if cues & lexicon.allegation_modifiers:
        return "alleged"
    if cues & lexicon.future_modals:
        return "planned"
    if cues & lexicon.modals and not cues & lexicon.future_in_past_cues:
        is_reported = cues & lexicon.reported_future_modals and parse.has_lemma(head, lexicon.speech_verbs)
        return "planned" if is_reported and "have" not in cues else "hypothetical"
    if parse.words[verb].endswith("ing") and not cues.isdisjoint(("is", "are")):
        return "planned" if parse.has_lemma(verb, lexicon.scheduled_verbs) else "fact"
    return None


def _classify_predicate(parse: Parse, token: int) -> Modality:
    """Return the modality that `token` gives to the clause in its complement."""
    lexicon = parse.lexicon
    if parse.has_lemma(token, lexicon.nonfactual_predicates):
        return "planned" if parse.has_lemma(token, lexicon.plan_predicates) else "hypothetical"
    return "fact"


def _is_attributed_to_accuser(parse: Parse, candidate: Candidate, governors: list[int]) -> bool:
    """Match "the lawsuit alleges that", "is accused of owning" and "according to the complaint"."""
    lexicon, heads = parse.lexicon, parse.heads
    verbs = [token for token in (*candidate.inner_tokens, *governors) if parse.pos[token] in VERBS]
    for verb in verbs:
        while parse.deps[verb] == "conj" and parse.find_child(verb, SUBJECTS) is None:
            verb = heads[verb]
        predicate = heads[heads[verb]] if parse.deps[verb] == "pcomp" else heads[verb]
        if (
            parse.deps[verb] in COMPLEMENT_DEPS
            or (parse.deps[verb] == "acl" and parse.find_child(verb, {"mark"}))
        ) and _is_accusation(parse, predicate):
            return True
        for child in parse.children.get(verb, ()):
            if parse.deps[child] == "parataxis" and _is_accusation(parse, child):
                return True
            if parse.words[child] in lexicon.attribution_markers and any(
                parse.has_lemma(token, lexicon.allegation_sources)
                for token in range(child + 1, min(child + 7, len(heads)))
                if child in parse.get_lineage(token)
            ):
                return True
    return False


def _is_accusation(parse: Parse, predicate: int) -> bool:
    lexicon = parse.lexicon
    if parse.has_lemma(predicate, lexicon.allegation_predicates):
        return True
    if any(parse.words[child] in lexicon.allegation_modifiers for child in parse.children.get(predicate, ())):
        return True
    if (subject := parse.find_child(predicate, {"nsubj"})) is None:
        return False
    return parse.has_lemma(predicate, lexicon.speech_verbs) and parse.has_lemma(
        subject, lexicon.allegation_sources
    )


def _find_governors(parse: Parse, candidate: Candidate) -> list[int]:
    """Return the ancestors that take the path as a complement: "denied" in "She denied that A founded B"."""
    on_path = set(candidate.path)
    path_root = next(t for t in candidate.path if parse.heads[t] == t or parse.heads[t] not in on_path)
    governors: list[int] = []
    if parse.pos[path_root] not in VERBS:
        return governors
    while parse.deps[path_root] in COMPLEMENT_DEPS or (
        parse.deps[path_root] == "acl" and parse.find_child(path_root, {"mark"})
    ):
        # The parser also uses "ccomp" for a first clause that a comma or semicolon joins to the next.
        if path_root < parse.heads[path_root] and parse.deps[path_root] == "ccomp":
            break
        governors.append(path_root := parse.heads[path_root])
        if parse.deps[path_root] in ("dobj", "obj"):
            governors.append(path_root := parse.heads[path_root])
        if (adjective := parse.find_child(path_root, {"acomp"})) is not None:
            governors.append(adjective)
    return governors


def _find_embedding_tokens(parse: Parse, candidate: Candidate) -> set[int]:
    """Return the inner tokens from which the dependency path continues into a complement."""
    inner_tokens, deps = set(candidate.inner_tokens), parse.deps
    return inner_tokens.intersection(
        parse.heads[token]
        for token in candidate.path
        if deps[token] in COMPLEMENT_DEPS or (deps[token] in OBJECT_DEPS and token in inner_tokens)
    )


def _is_interrogative(parse: Parse, scope: list[int]) -> bool:
    """Whether the sentence is a question, and the scope includes its main clause."""
    roots = [token for token in scope if parse.heads[token] == token]
    return any(parse.words[child] == "?" for root in roots for child in parse.children.get(root, ()))


def _is_inverted_condition(parse: Parse, verb: int) -> bool:
    """Whether `verb` heads an inverted conditional, as in "Had Ada founded Acme, ..."."""
    first = parse.children[verb][0]
    return parse.deps[verb] == "advcl" and first < verb and parse.deps[first] in ("aux", "auxpass")
