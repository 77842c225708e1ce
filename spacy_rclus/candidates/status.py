"""The cues of a statement's temporal status, other than its dates."""

from collections.abc import Iterator

from ..text.parse import SUBJECTS
from .predication import Predication

PRESENT_TAGS = frozenset({"VBZ", "VBP"})
MAX_PREMODIFIER_COUNT = 8
OBJECTS = frozenset({"dobj", "nsubjpass"})


def find_ending_event(statement: Predication) -> int | None:
    """Return the token whose event ends the relation: "resigned as", "stopped supplying", "her departure"."""
    if statement.phrases.is_ending:
        return None
    for verb in statement.verbs:
        if _ends_path(statement, verb):
            return verb
    for noun in statement.nouns:
        if statement.is_cue(noun, statement.lexicon.departure_nouns) and statement.phrases.is_state:
            return noun
    governor = statement.governor
    return governor if governor is not None and _ends_noun_phrase(statement, governor) else None


def _ends_path(statement: Predication, verb: int) -> bool:
    parse, lexicon = statement.parse, statement.lexicon
    children = [token for token in statement.candidate.path if parse.heads[token] == verb != token]
    deps, words = {parse.deps[c] for c in children}, {parse.words[c] for c in children}
    if statement.is_cue(verb, lexicon.motion_verbs):
        return not words.isdisjoint(lexicon.source_prepositions)
    if "advcl" in deps or any(
        parse.words[c] in lexicon.goal_prepositions and parse.deps[c] != "agent" for c in children
    ):
        return False
    if statement.is_cue(verb, lexicon.cessation_verbs) and (
        "xcomp" in deps or any(_is_state_noun(statement, noun) for noun in statement.nouns)
    ):
        return True
    if statement.is_cue(verb, lexicon.departure_verbs):
        return "xcomp" not in deps
    if statement.is_cue(verb, lexicon.removal_verbs):
        # "Tom replaced Ada as CEO" starts the state of Tom.
        return not deps.isdisjoint(OBJECTS)
    if statement.is_cue(verb, lexicon.divestment_verbs):
        is_organization_pair = all("ORG" in m.labels for m in (statement.first, statement.last))
        is_transitive = not deps.isdisjoint(OBJECTS) and not deps.isdisjoint({"nsubj", "agent"})
        return (
            is_transitive
            and is_organization_pair
            and statement.phrases.is_state
            and not is_present_tense(statement, verb)
        )
    return False


def _ends_noun_phrase(statement: Predication, verb: int) -> bool:
    """Whether `verb`, outside the path, ends the relation: "Acme CEO Ada resigned", "sold its stake in Beta"."""
    parse, lexicon, root = statement.parse, statement.lexicon, statement.root
    if not statement.phrases.is_state or statement.is_event_noun:
        return False
    is_object = parse.deps[root] in OBJECTS
    if is_object and statement.is_cue(verb, lexicon.divestment_verbs):
        return all("ORG" in m.labels for m in (statement.first, statement.last))
    if root in statement.nouns and statement.is_cue(verb, lexicon.cessation_verbs | lexicon.departure_verbs):
        is_apposition = any(parse.deps[token] == "appos" for token in statement.candidate.path)
        is_intransitive = not parse.find_child(verb, {"dobj", "xcomp"})
        if not is_apposition and (
            is_object or (is_intransitive and statement.is_cue(verb, lexicon.cessation_verbs))
        ):
            return _is_state_noun(statement, root)
    words = {parse.words[token] for token in statement.predicates}
    if not words & parse.lexicon.roles_and_ranks - parse.lexicon.relatives.keys():
        return False
    cues = lexicon.removal_verbs if is_object else lexicon.resignation_verbs
    return statement.is_cue(verb, cues) and not _has_complement(statement, verb)


def _is_state_noun(statement: Predication, noun: int) -> bool:
    """Whether `noun` is a word of the relation, or a general one such as "job"."""
    return statement.is_trigger(noun) or statement.parse.has_lemma(noun, statement.lexicon.position_nouns)


def _has_complement(statement: Predication, verb: int) -> bool:
    """Whether `verb` names another state that it ends: "resigned from the board of Beta"."""
    parse = statement.parse
    return any(
        parse.words[child] in ("as", *statement.lexicon.source_prepositions)
        or (parse.deps[child] == "dobj" and child != statement.root and parse.pos[child] != "PRON")
        for child in parse.children.get(verb, ())
    )


def find_later_departure(statement: Predication) -> int | None:
    """Return "left" in "joined Acme in 2001 and left in 2008"."""
    parse = statement.parse
    if not statement.verbs or not statement.phrases.is_state:
        return None
    verb = parse.find_child(statement.verbs[0], {"conj"})
    if verb is None or not statement.is_cue(verb, statement.lexicon.departure_verbs):
        return None
    # Only a change of state implies the object: "lived in Oslo and retired in 2008" does not end the residence.
    if is_state_verb(statement, statement.verbs[0]) or _has_complement(statement, verb):
        return None
    return verb if not parse.find_child(verb, SUBJECTS) and is_past_tense(statement, verb) else None


def has_former_cue(statement: Predication) -> bool:
    """Whether a modifier states that the relation has ended: "former", "no longer", "used to"."""
    parse, lexicon, verbs = statement.parse, statement.lexicon, statement.verbs
    if any(_has_adverbial(statement, token, lexicon.ended_phrases) for token in (*verbs, *statement.nouns)):
        return True
    if verbs and tuple(parse.words[verbs[0] : verbs[0] + 2]) in lexicon.ended_phrases:
        return parse.find_child(verbs[0], {"nsubjpass", "auxpass"}) is None and len(verbs) > 1
    modifiers = list(_iter_modifiers(statement))
    if any(parse.words[token] in lexicon.current_cues for token in modifiers):
        return False
    if any(statement.is_cue(token, lexicon.former_cues) for token in modifiers):
        return True
    return bool(verbs) and _is_bounded_past(statement, verbs[0])


def _is_bounded_past(statement: Predication, verb: int) -> bool:
    """Match "worked for Acme before joining Beta" and "worked for Acme for ten years"."""
    parse, lexicon = statement.parse, statement.lexicon

    def is_bound(token: int) -> bool:
        if parse.words[token] in lexicon.duration_markers:
            return any(parse.words[child] in lexicon.units for child in parse.children.get(token, ()))
        return parse.words[token] in lexicon.precedence_markers

    if not any(map(is_bound, parse.children.get(verb, ()))) or parse.find_child(verb, {"aux"}) is not None:
        return False
    return statement.phrases.is_state and is_state_verb(statement, verb) and is_past_tense(statement, verb)


def _has_adverbial(statement: Predication, token: int, phrases: frozenset[tuple[str, ...]]) -> bool:
    """Whether one of `phrases` is an adverbial of `token`."""
    parse = statement.parse
    return any(
        tuple(parse.words[start : start + 2]) in phrases and parse.pos[child] != "VERB"
        for child in parse.children.get(token, ())
        for start in (child - 1, child)
    )


def has_current_cue(statement: Predication) -> bool:
    """Whether a state is in the present tense, or has a modifier such as "current"."""
    verbs, words = statement.verbs, statement.parse.words
    if verbs and is_past_tense(statement, verbs[0]):
        return False
    if verbs and statement.phrases.is_state and is_present_tense(statement, verbs[0]):
        return True
    return any(words[token] in statement.lexicon.current_cues for token in _iter_modifiers(statement))


def _iter_modifiers(statement: Predication) -> Iterator[int]:
    """Yield the adverbs of a state verb, and the modifiers of the nouns that name the relation."""
    parse, verbs = statement.parse, statement.verbs
    if verbs and (is_state_verb(statement, verbs[-1]) or _is_defining_verb(statement, verbs[-1])):
        adverbs = (c for verb in verbs for c in parse.children.get(verb, ()) if parse.deps[c] == "advmod")
        yield from (
            adverb for adverb in adverbs if parse.words[adverb] not in parse.lexicon.future_in_past_cues
        )
    nouns = [c for noun in statement.nouns for c in statement.list_conjuncts(noun) if statement.is_trigger(c)]
    if not verbs or parse.pos[verbs[-1]] == "AUX":
        titles = [m.root for m in (statement.first, statement.last) if m.kind == "word"]
        nouns = titles or nouns or statement.nouns
    elif statement.is_trigger(verbs[-1]):  # "Acme hired former CEO Ada".
        return
    for noun in nouns:
        yield from _iter_premodifiers(statement, noun)


def _iter_premodifiers(statement: Predication, noun: int) -> Iterator[int]:
    """Yield the tokens before `noun` in its phrase. The parser often attaches "former" to a later name."""
    parse = statement.parse
    for token in range(noun - 1, max(noun - MAX_PREMODIFIER_COUNT, 0) - 1, -1):
        pos, dep = parse.pos[token], parse.deps[token]
        if dep == "det" or pos == "PRON":
            if token and parse.deps[token - 1] == "advmod" and not statement.verbs:  # "formerly the CEO".
                yield token - 1
            return
        is_boundary = pos in ("ADP", "AUX", "SCONJ") or parse.words[token] in (",", ";", ":", "(", ".")
        if is_boundary or dep == "case" or (pos == "VERB" and dep not in ("amod", "compound")):
            return
        # A modifier extends over "former chairman and CEO", but not over "former CEO and founder".
        if dep == "cc" and not statement.phrases.is_state:
            return
        yield token


def _is_defining_verb(statement: Predication, verb: int) -> bool:
    """Whether `verb` is the verb of a state's first phrase."""
    stem = statement.parse.lexicon.stem_lemma(statement.parse.words[verb])
    return statement.phrases.is_state and stem in statement.phrases.main_stems


def is_state_verb(statement: Predication, verb: int) -> bool:
    parse, lexicon = statement.parse, statement.lexicon
    if parse.words[verb] in lexicon.state_participles:
        return parse.find_child(verb, {"dobj"}) is None
    return parse.has_lemma(verb, lexicon.state_verbs)


def is_present_tense(statement: Predication, verb: int) -> bool:
    """The present perfect counts only with a copula: "has been", but not "has worked"."""
    parse, finite = statement.parse, _find_finite_verb(statement, verb)
    if parse.doc[finite].tag_ not in PRESENT_TAGS:
        return False
    is_perfect = parse.deps[finite] == "aux" and parse.doc[verb].tag_ == "VBN"
    return not is_perfect or parse.pos[verb] == "AUX"


def is_past_tense(statement: Predication, verb: int) -> bool:
    return statement.parse.doc[_find_finite_verb(statement, verb)].tag_ == "VBD"


def _find_finite_verb(statement: Predication, verb: int) -> int:
    parse = statement.parse
    if (auxiliary := parse.find_child(verb, {"aux", "auxpass"})) is not None:
        return auxiliary
    is_participle = parse.doc[verb].tag_ in ("VBN", "VBG")
    if parse.deps[verb] == "conj" and is_participle and parse.find_child(verb, SUBJECTS) is None:
        return parse.find_child(parse.heads[verb], {"aux", "auxpass"}) or parse.heads[verb]
    return verb
