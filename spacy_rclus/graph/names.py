"""The parts of a name that entity linking compares: category, legal form, titles and generation."""

import re
from functools import lru_cache
from typing import NamedTuple

from ..text.dates import parse_date
from ..text.lexicon import get_lexicon
from ..text.names import LEGAL_FORMS, split_legal_form, tokenize_name

VALUE_CATEGORIES = frozenset({"DATE", "TIME", "CARDINAL", "ORDINAL", "QUANTITY", "MONEY", "PERCENT"})
_LEXICON = get_lexicon("en")
_CATEGORIES = {
    label: category
    for category, labels in {
        "PERSON": "PER PEOP",
        "ORG": "ORGANIZATION ORGANISATION",
        "PLACE": "GPE LOC FAC LOCATION CITY STATE_OR_PROVINCE COUNTRY",
        "": "ENTITY",
    }.items()
    for label in labels.split()
}
_GENERATION = re.compile(r"jr|sr|[ivx]+")


@lru_cache(maxsize=1024)
def get_category(label: str) -> str:
    """Map equivalent entity labels, such as GPE and LOC, to one string. An untyped mention gives ""."""
    return _CATEGORIES.get(label.upper(), label.upper())


class Name(NamedTuple):
    text: str
    """The display form, without a leading "the"."""
    words: tuple[str, ...]
    key: str
    """Equal for spelling variants. It includes the legal form."""
    base_key: str
    """`key` without the legal form."""

    def has_other_legal_form(self, other: Name) -> bool:
        """Whether the names differ only in their legal forms, like "Acme Ltd" and "Acme AG"."""
        return self.base_key == other.base_key and len({self.key, other.key, self.base_key}) == 3


@lru_cache(maxsize=2**16)
def parse_name(text: str) -> Name:
    text = " ".join(text.split()).removeprefix("the ") or text
    words = tokenize_name(text)
    key = base_key = " ".join(words) if "".join(words).isalpha() else parse_date(text) or " ".join(words)
    if words[-1] in LEGAL_FORMS:
        base_words, legal_form = split_legal_form(text)
        base_key = " ".join(base_words)
        key = f"{base_key} {legal_form}".rstrip()
    return Name(text, words, key, base_key)


def is_bare_name(name: Name) -> bool:
    """Whether a person's `name` is only a given name or only a surname, after any titles."""
    return (len(name.words) == 1 or name.words[0] in _LEXICON.titles) and parse_person_name(name).is_bare


class PersonName(NamedTuple):
    words: tuple[str, ...]
    """Without titles and the generation."""
    generation: str
    """A suffix such as "jr" or "iii"."""
    gender: str
    """The subject pronoun that a title or the given name suggests, or ""."""

    @property
    def is_bare(self) -> bool:
        """Whether this is only a given name or only a surname."""
        return len(self.words) == 1 and not self.generation


@lru_cache(maxsize=2**16)
def parse_person_name(name: Name) -> PersonName:
    words, gender, generation = name.words, "", ""
    while len(words) > 1 and words[0] in _LEXICON.titles:
        gender, words = gender or _LEXICON.titles[words[0]], words[1:]
    if len(words) > 1 and _GENERATION.fullmatch(words[-1]):
        generation, words = words[-1], words[:-1]
    return PersonName(words, generation, gender or _LEXICON.given_names.get(words[0], ""))


def generate_acronyms(name: Name) -> set[str]:
    """Return the initials of `name`, with and without its function words."""
    content_initials = [word[0] for word in name.words if word not in _LEXICON.mentions.connectors]
    return {"".join(content_initials), "".join([word[0] for word in name.words])}
