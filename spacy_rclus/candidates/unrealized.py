"""The modality of infinitives, event nouns and roles, which have no auxiliary that marks it."""

from ..data.types import Modality
from ..text.parse import NOUNS, VERBS, Parse
from .status import PRESENT_TAGS

MAX_VERB_DISTANCE = 8
"""The maximum number of dependency arcs from a role to the finite verb of its clause."""


def classify_event(parse: Parse, token: int) -> Modality:
    """Return the modality of an infinitive ("agreed to buy") or of a noun ("the proposed takeover")."""
    if parse.pos[token] in VERBS:
        return _classify_infinitive(parse, token) if _is_infinitive(parse, token) else "fact"
    if parse.pos[token] in NOUNS:
        return _classify_noun(parse, token)
    # The parser may make the suffix of "CEO-designate" the head of its phrase.
    is_suffix = parse.words[token] in parse.lexicon.plan_modifiers and parse.words[token - 1] == "-"
    return "planned" if is_suffix and _is_role(parse, token - 2) else "fact"


def classify_role(parse: Parse, token: int) -> Modality:
    """Return the modality of a job title that is an argument: "the incoming CEO"."""
    return _classify_noun(parse, token) if _is_role(parse, token) else "fact"


def _is_infinitive(parse: Parse, verb: int) -> bool:
    return any(parse.words[c] == "to" and parse.deps[c] == "aux" for c in parse.children.get(verb, ()))


def _is_role(parse: Parse, token: int) -> bool:
    word, lexicon = parse.words[token], parse.lexicon
    return word in lexicon.roles_and_ranks or word in lexicon.mentions.job_titles


def _has_present_tense(parse: Parse, verb: int) -> bool:
    """Includes the present perfect."""
    auxiliary = parse.find_child(verb, {"aux", "auxpass"})
    return parse.doc[verb if auxiliary is None else auxiliary].tag_ in PRESENT_TAGS


def _classify_infinitive(parse: Parse, verb: int) -> Modality:
    lexicon, words, head = parse.lexicon, parse.words, parse.heads[verb]
    if words[head] in lexicon.hearsay_participles and parse.find_child(head, {"nsubj"}) is None:
        return "alleged"
    # A headline ("Acme to buy Beta"), "Acme is to buy Beta", or "Acme is on track to buy Beta".
    is_headline = head == verb or (parse.heads[head] == head == verb - 2 and parse.pos[head] == "PROPN")
    phrases = tuple(words[head : head + 2]), tuple(words[max(verb - 3, 0) : verb])
    if is_headline or not lexicon.schedule_phrases.isdisjoint(phrases):
        return "planned"
    # The parser may attach the infinitive of "entered into an agreement to sell" to the first verb.
    controllers = (head, verb - 2) if verb > 1 and words[verb - 1] == "to" else (head,)
    for predicates in (lexicon.plan_predicates, lexicon.commitment_predicates):
        if any(parse.has_lemma(controller, predicates) for controller in controllers):
            return "planned"
    if parse.has_lemma(head, lexicon.decision_verbs) and _has_present_tense(parse, head):
        return "planned"
    if parse.has_lemma(head, lexicon.selection_verbs) and parse.has_lemma(verb, lexicon.scheduled_verbs):
        return "planned"  # "Was chosen to become".
    return "hypothetical" if parse.has_lemma(head, lexicon.intention_predicates) else "fact"


def _classify_noun(parse: Parse, noun: int) -> Modality:
    lexicon, words, head = parse.lexicon, parse.words, parse.heads[noun]
    cues = [child for child in parse.children.get(noun, ()) if parse.deps[child] == "amod"]
    modifiers = {words[cue] for cue in cues} | _find_hyphenated_modifiers(parse, noun)
    if modifiers & lexicon.allegation_modifiers:
        return "alleged"
    if words[noun] in lexicon.event_nouns:
        if parse.deps[noun] in ("dobj", "nsubjpass"):
            if parse.has_lemma(head, lexicon.completion_verbs):
                return "fact"
            cues += [head, *(child for child in parse.children[head] if parse.deps[child] == "prt")]
        if any(parse.has_lemma(cue, lexicon.unrealized_cues) for cue in cues):
            return "hypothetical"
        if head in cues and parse.has_lemma(head, lexicon.plan_predicates):
            return "planned"
    if modifiers & lexicon.possibility_modifiers and _is_role(parse, noun):
        return "hypothetical"
    is_successor = bool(modifiers & lexicon.succession_modifiers) and _is_future_role(parse, noun)
    return "planned" if is_successor or modifiers & lexicon.plan_modifiers else "fact"


def _find_hyphenated_modifiers(parse: Parse, noun: int) -> set[str]:
    """Return "designate" for "CEO-designate", and "to-be" for "wife-to-be" and "soon-to-be CEO"."""
    words, modifiers = parse.words, set[str]()
    if words[noun + 1 : noun + 2] == ["-"]:
        modifiers |= {"".join(words[noun + 2 : end]) for end in (noun + 3, noun + 5)}
    if noun > 2 and words[noun - 2] == "-":
        modifiers.add("".join(words[noun - 3 : noun]))
    return modifiers


def _is_future_role(parse: Parse, noun: int) -> bool:
    """True in "was named the next CEO" and "is the next CEO". "Became the next CEO" narrates a past succession."""
    token = noun
    for _ in range(MAX_VERB_DISTANCE):
        if token == parse.heads[token]:
            return parse.pos[token] not in VERBS and _is_role(parse, noun)
        token = parse.heads[token]
        if parse.pos[token] in VERBS and not _is_infinitive(parse, token):
            is_selected = parse.has_lemma(token, parse.lexicon.selection_verbs)
            if is_selected and parse.deps[noun] != "nsubj":
                return True
            return _is_role(parse, noun) and _has_present_tense(parse, token)
    return False
