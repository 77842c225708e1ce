"""The words that date a statement, end it, or link a qualifier to it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property

from .words import Words, split_words


@dataclass(frozen=True)
class TemporalLexicon:
    """Verbs and nouns are lemmas, except where a docstring says otherwise."""

    months: dict[str, int] = field(default_factory=dict)
    weekdays: dict[str, int] = field(default_factory=dict)
    """Monday is 0."""
    relative_days: dict[str, int] = field(default_factory=dict)
    """From a word such as "yesterday" to its offset in days."""
    units: dict[str, str] = field(default_factory=dict)
    """From a word form to a keyword of `relativedelta`."""
    seasons: Words = frozenset()
    numbers: dict[str, int] = field(default_factory=dict)
    deictic_offsets: dict[str, int] = field(default_factory=dict)
    """Offsets from the record's date: "last year", "two years ago"."""
    anaphoric_offsets: dict[str, int] = field(default_factory=dict)
    """Offsets from the previous date in the text: "the following year", "two years later"."""
    date_modifiers: Words = frozenset()
    """These can be between a preposition and its date: "since the end of 2019"."""
    range_separators: Words = frozenset()
    range_pairs: frozenset[tuple[str, str]] = frozenset()
    """A separator that makes a range only after its preposition: "between 2009 and 2015"."""
    open_ends: Words = frozenset()
    """These replace the end of a range: "2009-present"."""
    start_markers: Words = frozenset()
    end_markers: Words = frozenset()
    since_markers: Words = frozenset()
    """Start markers that imply that the state continues. They can also introduce an event or a clause."""
    until_markers: Words = frozenset()
    """End markers that can also introduce an event or a clause: "until his death in 1987"."""
    effective_markers: Words = frozenset()
    """These introduce the date of a change, which can be later than the tense of its verb."""
    bound_markers: Words = frozenset()
    """The date after one of these is only a bound: "before 2010"."""
    sequence_markers: Words = frozenset()
    """These introduce another event: "after the merger"."""
    precedence_markers: Words = frozenset()
    """A past state with one of these has ended: "before joining Beta"."""
    duration_markers: Words = frozenset()
    """A past state with one of these and a unit has ended: "for ten years"."""
    repetition_cues: Words = frozenset()
    simultaneous_markers: Words = frozenset()
    former_cues: Words = frozenset()
    """Modifiers of a noun or of a state verb."""
    ended_phrases: frozenset[tuple[str, ...]] = frozenset()
    """Word forms before any verb or noun."""
    negative_polarity_cues: Words = frozenset()
    """With a negation, these mark an ended state: "is not a member anymore"."""
    current_cues: Words = frozenset()
    state_verbs: Words = frozenset()
    state_participles: Words = frozenset()
    """Word forms whose passive is a state: "was based in"."""
    change_participles: Words = frozenset()
    """With a date, these state participles are events: "was married in 1975"."""
    irregular_events: dict[str, str] = field(default_factory=dict)
    """From a past form that `Lexicon.irregular_verbs` omits to the lemma of its event verb."""
    continuation_verbs: Words = frozenset()
    aspectual_verbs: Words = frozenset()
    """These take a verb, and state only its phase: "began to", "used to"."""
    succession_verbs: Words = frozenset()
    """Their subject takes the role of their object."""
    cessation_verbs: Words = frozenset()
    """These end the state in their complement or subject: "stopped supplying", "the alliance ended"."""
    departure_verbs: Words = frozenset()
    """These end the state of their subject. A phrasal verb has a space before its particle."""
    resignation_verbs: Words = frozenset()
    """The departure verbs that imply an office."""
    removal_verbs: Words = frozenset()
    """These end the state of their object."""
    departure_nouns: Words = frozenset()
    position_nouns: Words = frozenset()
    """These stand for any state as the object of a cessation verb: "lost her job at Acme"."""
    divestment_verbs: Words = frozenset()
    """These end the state between two organizations, as subject and object."""
    motion_verbs: Words = frozenset()
    """These end the state in the object of `source_prepositions`."""
    source_prepositions: Words = frozenset()
    goal_prepositions: Words = frozenset()
    """After a verb that ends a state, these introduce the next one: "left Acme for Beta"."""
    light_verbs: Words = frozenset()
    """Their modifiers apply to the event noun that is their subject or object: "the sale closed in May"."""
    announcement_verbs: Words = frozenset()
    amount_words: Words = frozenset()
    """Word forms that link an amount to an event: "for a total of", "valued at"."""
    approximators: Words = frozenset()
    rate_markers: frozenset[tuple[str, ...]] = frozenset()
    attribute_prepositions: Words = frozenset()
    """After a noun, these introduce its attribute: "a firm with $5 million"."""
    qualifier_prepositions: dict[str, str] = field(default_factory=dict)
    """From a word in a qualifier's name to the preposition that introduces its value."""
    past_suffix: str | None = None
    present_copulas: Words = frozenset()
    convert_to_past: Callable[[str], str] = str
    """Puts a relation's phrase in the past tense."""

    @cached_property
    def relative_date_words(self) -> Words:
        """Each relative date has one of these."""
        return self.seasons.union(self.months, self.weekdays, self.relative_days, self.units)


def _enumerate_words(words: Iterable[str], start: int) -> dict[str, int]:
    return {word: index for index, word in enumerate(words, start)}


def _convert_to_past(phrase: str) -> str:
    """Give "{head} was a unit of {tail}" or "{head} used to supply {tail}"."""
    past_forms = {"is": "was", "are": "were", "has": "had", "was": "was", "were": "were"}
    if auxiliary := re.search(rf"\b(?:{'|'.join(past_forms)})\b", phrase):
        return phrase[: auxiliary.start()] + past_forms[auxiliary[0]] + phrase[auxiliary.end() :]
    if not (verb := re.match(r"(\{\w+\}) (\w+s) (.*)", phrase)):
        return phrase
    lemma = re.sub(r"(?:(?<=ch|sh|ss)|(?<=[xo]))es$|s$", "", re.sub(r"(?<=\w\w)ies$", "y", verb[2]))
    return f"{verb[1]} used to {lemma} {verb[3]}"


@cache
def get_temporal_lexicon(language: str) -> TemporalLexicon:
    if language != "en":
        return TemporalLexicon()
    months = "january february march april may june july august september october november december"
    weekdays = "monday tuesday wednesday thursday friday saturday sunday"
    numbers = "one two three four five six seven eight nine ten eleven twelve"
    seasons = "spring summer autumn fall winter"
    resignations = "resign retire quit step_down step_aside stand_down"
    month_numbers = _enumerate_words(months.split(), 1)
    return TemporalLexicon(
        months=month_numbers | {f"{name[:n]}.": i for name, i in month_numbers.items() for n in (3, 4)},
        weekdays=_enumerate_words(weekdays.split(), 0),
        relative_days={"yesterday": -1, "today": 0, "tomorrow": 1},
        units={unit + s: f"{unit}s" for unit in ("year", "month", "week", "day") for s in ("", "s")},
        seasons=split_words(seasons),
        numbers=_enumerate_words(numbers.split(), 1) | {"a": 1},
        deictic_offsets={"last": -1, "this": 0, "next": 1, "ago": -1},
        anaphoric_offsets={
            **dict.fromkeys(("previous", "earlier"), -1),
            **dict.fromkeys(("that", "same"), 0),
            **dict.fromkeys(("following", "next", "later"), 1),
        },
        date_modifiers=split_words(
            f"""the of early earlier late later mid - end beginning start middle fiscal year about around
            approximately first second third fourth quarter half q1 q2 q3 q4 {seasons} {weekdays} ,"""
        ),
        range_separators=split_words("- – — -- to until till through"),
        range_pairs=frozenset({("between", "and")}),
        open_ends=split_words("present now date today"),
        start_markers=split_words("from since starting beginning"),
        end_markers=split_words("to until till through"),
        since_markers=split_words("since"),
        until_markers=split_words("until till"),
        effective_markers=split_words("effective effect starting beginning from"),
        bound_markers=split_words("before after by prior for than"),
        sequence_markers=split_words("before after following prior despite amid"),
        precedence_markers=split_words("before prior until till"),
        duration_markers=split_words("for"),
        repetition_cues=split_words("again then later another further a"),
        simultaneous_markers=split_words("when"),
        former_cues=split_words("former formerly previous previously ex onetime erstwhile once then retired"),
        ended_phrases=frozenset({("no", "longer"), ("used", "to"), ("until", "recently")}),
        negative_polarity_cues=split_words("anymore longer since"),
        current_cues=split_words("current currently now still presently incumbent outgoing"),
        state_verbs=split_words(
            """be have work serve live reside stay remain continue study attend teach play own hold belong lead
            run head chair manage coach employ operate control represent supply sponsor advise make use sit"""
        ),
        state_participles=split_words("based located headquartered situated married affiliated educated"),
        change_participles=split_words("married made"),
        irregular_events={"born": "bear", "left": "leave", "found": "find", "saw": "see"}
        | {verb: verb for verb in ("quit", "set", "put", "hit", "beat", "cut", "split", "shut")},
        continuation_verbs=split_words("remain continue stay"),
        aspectual_verbs=split_words("begin start continue keep resume cease stop quit use"),
        succession_verbs=split_words("replace succeed"),
        cessation_verbs=split_words(
            """cease stop quit end terminate discontinue sever cut cancel expire lapse dissolve relinquish
            renounce lose give_up break_off"""
        ),
        departure_verbs=split_words(
            f"{resignations} leave depart exit withdraw graduate divorce separate vacate drop_out break_up"
        ),
        resignation_verbs=split_words(resignations),
        removal_verbs=split_words(
            "fire dismiss sack oust remove replace succeed expel depose terminate lay_off force_out"
        ),
        departure_nouns=split_words("resignation retirement departure dismissal ouster removal divorce"),
        position_nouns=split_words(
            "job post position role seat membership tenure term employment contract tie relationship"
        ),
        divestment_verbs=split_words("sell divest offload dispose spin_off spin_out sell_off"),
        motion_verbs=split_words("move relocate transfer emigrate switch defect"),
        source_prepositions=split_words("from"),
        goal_prepositions=split_words("to for in into by"),
        light_verbs=split_words(
            """be announce complete close finalize finalise consummate conclude occur happen begin start make
            cost value total"""
        ),
        announcement_verbs=split_words("announce"),
        amount_words=split_words(
            """price total sum value valued valuing worth consideration cost amount fee payment deal transaction
            totaling totalling"""
        ),
        approximators=split_words("about approximately around roughly some an estimated"),
        rate_markers=frozenset({("per",), ("a", "share"), ("each",), ("apiece",), ("/",)}),
        attribute_prepositions=split_words("with"),
        qualifier_prepositions={
            **dict.fromkeys(("from", "source", "origin", "seller", "old"), "from"),
            **dict.fromkeys(("to", "destination", "target", "recipient", "buyer", "new"), "to"),
            "price": "for",
            "role": "as",
        },
        past_suffix="ed",
        present_copulas=split_words("is are"),
        convert_to_past=_convert_to_past,
    )
