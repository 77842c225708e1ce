"""Normalization of entity names, so that spelling variants of one name compare equal."""

import re
import unicodedata
from functools import lru_cache

from .dates import parse_date
from .lexicon import get_lexicon

_ABBREVIATIONS = (
    "inc corp ltd co llc llp lp plc pty pvt gmbh ag kg kgaa se sa sarl spa srl nv bv ab asa oy oyj"
)
LEGAL_FORMS = {form: form for form in _ABBREVIATIONS.split()}
LEGAL_FORMS |= {"incorporated": "inc", "corporation": "corp", "limited": "ltd"}
"""Each spelling of a company's legal form, mapped to its abbreviation."""
_HOMOGRAPHS = frozenset({"Spa", "Se", "Sa", "Ab", "kg"})
"""Spellings that are ordinary words, unlike "SpA" or "SE"."""
_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_LATIN_DIACRITICS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_DELETED = re.compile(r"['’‘ʼ`\xad\u200b]|\.(?!\d)|(?<=\d),(?=\d{3})")
_SEPARATORS = re.compile(r"[,;:!?“”\"()_]|(?<=\w)[-‐‑–—](?=\w)")
_POSSESSIVE = re.compile(r"(?<=\S) ?['’][sS]$|(?<=s) ?['’]$")
_SAINT = re.compile(r"(?:St\.?|Saint) \w+['’]s?")
_NEXT_WORD = re.compile(r"\s+[\"“]?([\w$-]+)")
_FUNCTION_WORDS = "but is was are were has had have will would said says also when where which that a an the"
_NON_NOMINAL_WORDS = get_lexicon("en").prepositions.union(_FUNCTION_WORDS.split())


@lru_cache(maxsize=2**16)
def normalize_name(name: str) -> str:
    """Return a key that ignores case, diacritics, spacing, punctuation, a leading "the" and the legal form.

    An unambiguous date gives its ISO 8601 form.
    """
    return parse_date(name) or " ".join(split_legal_form(name)[0])


def tokenize_name(name: str) -> tuple[str, ...]:
    """Return the normalized words of `name`, without a leading "the". The result is never empty."""
    text = name.lower()
    if not name.isascii():
        text = unicodedata.normalize("NFKD", name).casefold().translate(_LETTERS)
        text = _LATIN_DIACRITICS.sub("", text)
    if not text.replace(" ", "").isalnum():
        text = _SEPARATORS.sub(" ", _DELETED.sub("", text)).replace("&", " and ")
    words = tuple(text.split()) or (name,)
    return words[1:] if words[0] == "the" and len(words) > 1 else words


def split_legal_form(name: str) -> tuple[tuple[str, ...], str]:
    """Return the normalized words of `name`, and its abbreviated legal form: (("acme",), "co ltd")."""
    words = tokenize_name(name)
    end = len(words)
    while end > 1 and words[end - 1] in LEGAL_FORMS:
        end -= 1
    if end == len(words) or name.rsplit(None, 1)[-1] in _HOMOGRAPHS:
        return words, ""
    legal_form = " ".join(LEGAL_FORMS[word] for word in words[end:])
    return words[: end - (end > 1 and words[end - 1] == "and")], legal_form


def strip_possessive(text: str, start: int, end: int, *, is_person: bool) -> str:
    """Return `text[start:end]` without a possessive ending, unless the ending is part of the name.

    It is part of a saint's name ("St. John's"), and of any other non-person name that no noun phrase
    follows ("Macy's was founded").
    """
    name = text[start:end]
    if ("'" not in name and "’" not in name) or not (ending := _POSSESSIVE.search(name)):
        return name
    if not is_person:
        word = match[1] if (match := _NEXT_WORD.match(text, end)) else ""
        is_verb = word.islower() and word.endswith("ed")
        if not word or is_verb or word in _NON_NOMINAL_WORDS or _SAINT.fullmatch(name):
            return name
    return name[: ending.start()]
