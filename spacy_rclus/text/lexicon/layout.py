"""The words that text normalization requires of a language."""

import re
from dataclasses import dataclass, field
from functools import cache

from . import get_lexicon
from .words import Words, split_words

_NO_MATCH = re.compile(r"\A(?!)")


@dataclass(frozen=True)
class LayoutLexicon:
    continuation_words: Words = frozenset()
    """In lower case, the words that do not end a sentence: "of", "the", "Mr."."""
    sentence_openers: Words = frozenset()
    """As written, the words that are capitalized only at the start of a sentence."""
    conjunctions: Words = frozenset()
    final_separator: str = ", "
    """Precedes the last item of a list."""
    participle_suffixes: tuple[str, ...] = ()
    compound_prefixes: Words = frozenset()
    compound_suffixes: Words = frozenset()
    """A hyphen after such a prefix or before such a suffix is kept when lines are joined."""
    name_connectors: Words = frozenset()
    """Lower-case words inside names and titles."""
    abbreviations: Words = frozenset()
    acronyms: Words = frozenset()
    capitalized_word: re.Pattern[str] = _NO_MATCH
    """Matches the lower-case form of a word that is always capitalized: a month, a weekday or a nationality."""
    ambiguous_months: Words = frozenset()
    """These are months only beside a number."""
    name_endings: Words = frozenset()
    """After a name, these are a part of it: "Bank", "River"."""
    given_names: Words = frozenset()
    example_names: Words = frozenset()
    example_common_words: Words = frozenset()
    """The mean vectors of these two sets distinguish other names from other common words."""
    editorial_note: str = ""
    """A pattern for the content of bracketed notes: "citation needed"."""
    abbreviation_before_clause: re.Pattern[str] = _NO_MATCH
    """The end of an abbreviation and a space, if a name and a finite verb follow."""
    sentence_boundary: re.Pattern[str] = _NO_MATCH
    finite_verb: re.Pattern[str] = _NO_MATCH
    subordinator: re.Pattern[str] = _NO_MATCH
    """After one of these, a further finite verb may belong to the same sentence."""
    cell_templates: dict[str, str] = field(default_factory=dict)
    """From a column's header to the sentence that states a cell, with {subject}, {header} and {value}.

    It starts with the subject or the value.
    """
    header_templates: tuple[tuple[str, str], ...] = ((".*", "{subject}, {header}: {value}"),)
    """The same for other headers, by the first pattern that matches "header:number" or "header:name"."""
    title_template: str = ""
    """The sentence for an organization in a row that also has a {title}."""
    adjunct_headers: dict[str, str] = field(default_factory=dict)
    """From the header of a cell that qualifies another cell to the preposition that attaches it."""
    name_headers: Words = frozenset()
    """The subject's column, wherever it is."""
    subject_headers: Words = frozenset()
    role_headers: Words = frozenset()
    title_headers: Words = frozenset()
    organization_headers: Words = frozenset()
    empty_cells: Words = frozenset()


@cache
def get_layout_lexicon(language: str) -> LayoutLexicon:
    return _build_english_lexicon() if language == "en" else LayoutLexicon()


def _build_english_lexicon() -> LayoutLexicon:
    prepositions = "of in on at by to for from with as into"
    titles = "mr mrs ms dr prof st mt gen sen rep gov rev lt col capt sgt"
    organizations = "company employer organization organisation firm institution affiliation"
    names = "name full_name person employee"
    predicates = {
        "works for": f"{organizations} workplace",
        "plays for": "team club",
        "is": "title job_title position role occupation profession job",
        "was born in": "born birthplace birth_place place_of_birth birth_year year_of_birth",
        "was born on": "birth_date birthdate birthday date_of_birth dob",
        "died in": "died place_of_death death_place year_of_death",
        "died on": "date_of_death death_date",
        "died of": "cause_of_death",
        "lives in": "residence place_of_residence home",
        "is a citizen of": "citizenship",
        "is married to": "spouse married",
        "studied at": "education alma_mater university college school",
        "is headquartered in": "headquarters hq head_office",
        "is based in": "location based city",
        "was founded in": "year_founded founding_year founding_date date_founded",
        "was founded by": "founder founders",
        "is a subsidiary of": "parent_company",
        "is owned by": "owner",
        "acquired": "target acquisition acquisitions acquired_company",
        "was acquired by": "acquirer buyer",
    }
    ending = f"(?:{'|'.join(prepositions.split())})"
    finite_verb = (
        r"(?:is|was|are|were|has|had|[a-z]{2,}ed(?! by)|works|lives|owns|runs|leads|makes|employs|serves|became"
        r"|began|bought|grew|left|met|ran|took|went|won|wrote)\b"
    )
    # These continue a name after "U.S.", or are a title after "Corp.".
    continuations = """Air Army Navy Naval Marine Marines Coast Military Senate House Congress Supreme District
        Department Government Embassy Treasury Federal National Virgin Open Census Postal State Securities Food
        President Vice Chairman Chief CEO Senator Secretary Attorney Ambassador Board Common Class"""
    return LayoutLexicon(
        continuation_words=split_words(
            f"""{prepositions} a an the and or but nor than that whose his their its our is are was were has
            have had include includes including between under near {". ".join(titles.split())}."""
        ),
        sentence_openers=split_words(
            "The He She It They We His Her Its Their Our This These In On At After When Born"
        ),
        conjunctions=split_words("and or"),
        final_separator=" and ",
        participle_suffixes=("ed",),
        compound_prefixes=split_words(
            """co ex non vice self anti half well long short high low full left right all two three four five
            first second third twenty thirty forty fifty"""
        ),
        compound_suffixes=split_words(
            "based born owned led run backed known elect old year term like free wide"
        ),
        name_connectors=split_words("of the and for in at on to a an de da di du del van von der"),
        abbreviations=split_words(f"{titles} jr sr inc corp ltd co bros vs no"),
        acronyms=split_words(
            """ceo cfo coo cto cio usa uk eu un uae ussr u.s u.k llc llp ag mba ii iii iv tv dvd nfl nba fbi cia
            nasa nato ibm mit ucla"""
        ),
        capitalized_word=re.compile(
            r"i|(?:jan|febr)uary|april|ju(?:ne|ly)|august|(?:sept|nov|dec)ember|october|(?:mon|tues|wednes|thurs|fri"
            r"|satur|sun)day|(?:americ|germ|itali|russi|indi|canadi|australi|kore|mexic|europe|afric|christi)ans?"
            r"|(?:brit|engl|ir|scott|span|swed|dan|finn|turk|jew)ish|(?:chin|japan|portugu)ese|french|dutch|catholic"
        ),
        ambiguous_months=split_words("march may"),
        name_endings=split_words(
            """inc corp corporation ltd co group holdings bank systems technologies industries partners records
            airlines airways motors university college school institute academy party association society council
            foundation club league museum hospital county district province river island islands city"""
        ),
        given_names=frozenset(get_lexicon("en").given_names),
        example_names=split_words(
            """smith garcia muller tanaka patel thomas maria ahmed london texas brazil kenya tokyo bavaria toronto
            toyota google boeing nestle samsung reuters harvard chrysler verizon barclays italian canadian arabic"""
        ),
        example_common_words=split_words(
            """house idea worker teacher market process village music device patient agreement result team season
            large early useful public said build received working often service leader water share product"""
        ),
        editorial_note=(
            r"(?:\w{2,15}\s+){1,3}(?:needed|required)|(?:\w{1,15}\s){0,3}\w{1,15}\?|(?:note|nb|fn|n)\s+\d{1,3}"
            r"|edit|update|sic|vague|dubious\W{0,3}(?:discuss)?|dead\slink|failed\sverification"
        ),
        abbreviation_before_clause=re.compile(
            r"\. (?:(?<=the U\.[SKN]\. )|(?<=U\.S\.A\. |, D\.C\. )|(?<= Inc\. | Ltd\. )|(?<= Corp\. )|(?<= Co\. ))"
            rf"(?!(?:{'|'.join(continuations.split())})\b)(?=(?:[A-Z][\w&'’-]{{0,30}} ){{1,4}}{finite_verb})"
        ),
        sentence_boundary=re.compile(r"(?<=[a-z\d)]{3})[.!?][\"”]? (?=[A-Z])"),
        finite_verb=re.compile(rf"(?<=\w ){finite_verb}"),
        subordinator=re.compile(
            r"\b(?:that|which|who|whose|where|when|while|after|before|because|although|if|since|as|said|says"
            r"|announced|reported|and|but)\b|[;:(]",
            re.IGNORECASE,
        ),
        cell_templates={
            header: f"{{subject}} {predicate} {{value}}"
            for predicate, headers in predicates.items()
            for header in split_words(headers)
        },
        header_templates=(
            (r"(?:employees|members|staff|workers):number", "{subject} has {value} {header}"),
            (r"joined:number", "{subject} {header} in {value}"),
            (r"\w+[^e]ed:number", "{subject} was {header} in {value}"),
            (
                r"(?:founded|established|based|located|headquartered):name",
                "{subject} was {header} in {value}",
            ),
            (r"\w+[^e]ed:name", "{subject} {header} {value}"),
            (
                rf"(?:\w+[^s]s|worked|studied|lived|died|played|invested) {ending}:.*",
                "{subject} {header} {value}",
            ),
            (rf".* {ending}:.*", "{subject} is {header} {value}"),
            (r"(?:owns|makes|produces|treats|causes|supplies|employs):.*", "{subject} {header} {value}"),
            (r"(?:nationality|religion):name|.*:number", "{subject}'s {header} is {value}"),
            (r".*", "{value} is the {header} of {subject}"),
        ),
        title_template="{subject} is {title} of {value}",
        adjunct_headers={"year": "in", "date": "on", "since": "since", "price": "for", "deal value": "for"},
        name_headers=split_words(names),
        subject_headers=split_words(f"{names} {organizations}"),
        role_headers=split_words("founder ceo cfo chairman chair president director owner"),
        title_headers=split_words("title job_title position role"),
        organization_headers=split_words(organizations),
        empty_cells=split_words("n/a na none unknown null nan tbd"),
    )
