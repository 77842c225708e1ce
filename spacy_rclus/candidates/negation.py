"""The cues that negate a candidate's statement."""

from ..data.types import Candidate
from ..text.parse import SUBJECTS, VERBS, Parse


def has_negation(parse: Parse, candidate: Candidate, scope: list[int], governors: list[int]) -> bool:
    """`scope` has the tokens whose negation applies to `candidate`, and `governors` those that embed its path."""
    return (
        (any(_is_negated(parse, token) for token in scope) and not _is_correction(parse, candidate))
        or any(_is_rejected_claim(parse, candidate, token) for token in candidate.inner_tokens)
        or _has_rejection_phrase(parse, candidate, governors)
    )


def _is_negated(parse: Parse, token: int) -> bool:
    lexicon, words = parse.lexicon, parse.words
    children = parse.children.get(token, [])
    for child in children:
        if not lexicon.negations:
            if parse.deps[child] in ("neg", "ng") or "Neg" in parse.doc[child].morph.get("Polarity", None):
                return True
        elif words[child] in lexicon.negations:
            if child > token and parse.pos[token] not in VERBS:
                continue  # In "Oslo, not Rome", the parser attaches "not" to the asserted alternative.
            is_cancelled = words[child + 1 : child + 2] and words[child + 1] in lexicon.negation_exceptions
            if not is_cancelled and not any(words[other] == "until" for other in children):
                return True
        elif words[child] in lexicon.denial_cues and parse.deps[child] == "advmod":
            return True
    if parse.deps[token] in ("conj", "appos"):
        start = min([token, *(child for child in children if parse.deps[child] == "compound")])
        return (
            start > 0
            and any(words[t] in ("nor", "not") for t in range(max(start - 2, 0), start))
            and (words[start - 1] not in lexicon.negation_exceptions)
        )
    return False


def _is_correction(parse: Parse, candidate: Candidate) -> bool:
    """Whether an argument is the asserted alternative, as Rome is in "not in Oslo but in Rome"."""
    start = max(candidate.head.start, candidate.tail.start)
    if "but" not in parse.words[max(start - 4, 0) : start]:
        return False
    conjunction = start - 1 - parse.words[max(start - 4, 0) : start][::-1].index("but")
    return any(parse.deps[t] == "conj" and t > conjunction for t in candidate.path) and not any(
        parse.pos[t] in VERBS or _is_negated(parse, t) for t in candidate.path if t > conjunction
    )


def _is_rejected_claim(parse: Parse, candidate: Candidate, clause: int) -> bool:
    """Whether the token `clause` heads a clause that is called false: "the claim that A founded B is a myth"."""
    lexicon, heads = parse.lexicon, parse.heads
    if parse.pos[clause] not in VERBS or parse.deps[clause] not in ("acl", "relcl", "ccomp", "csubj"):
        return False
    predicate = heads[clause]
    if parse.pos[predicate] not in VERBS:
        if parse.words[predicate + 1 : predicate + 2] != ["that"] or predicate + 1 in candidate.path:
            return False
        if parse.has_lemma(predicate, lexicon.falsehood_nouns):
            return True
        if parse.deps[predicate] == "dobj":
            verb = heads[predicate]
            return parse.has_lemma(verb, lexicon.claim_rejection_verbs) and not _is_negated(parse, verb)
        if parse.deps[predicate] not in SUBJECTS:
            return False
        predicate = heads[predicate]
        predicate = parse.find_child(predicate, {"xcomp"}) or predicate  # "Turned out to be false".
    elif parse.pos[predicate] != "AUX" or any(
        parse.deps[c] in SUBJECTS and parse.words[c] != "it" for c in parse.children[predicate]
    ):
        return False
    complements = [c for c in parse.children[predicate] if parse.deps[c] in ("attr", "acomp", "oprd")]
    if _is_negated(parse, predicate):
        return any(parse.words[c] == "true" for c in complements)
    cues = lexicon.denial_cues | lexicon.falsehood_nouns
    return any(parse.has_lemma(token, cues) for token in (predicate, *complements))


def _has_rejection_phrase(parse: Parse, candidate: Candidate, governors: list[int]) -> bool:
    """Whether a phrase such as "instead of" or "ruled out" directly precedes a word that the path depends on."""
    tokens = [candidate.head.start, candidate.tail.start, *candidate.inner_tokens, *governors]
    phrases = parse.lexicon.rejection_phrases
    for token in tokens:
        if token > 1 and tuple(parse.lemmas[token - 2 : token]) in phrases:
            return True
        if tuple(parse.lemmas[token : token + 2]) in phrases and token + 1 in candidate.inner_tokens:
            return True
    return False
