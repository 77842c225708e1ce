"""Edits of single characters: character references, invisible and decomposed characters, and spaces."""

import html
import re
import unicodedata
from collections.abc import Iterator

from .edits import Edit

_REFERENCE = re.compile(r"&(?:amp;)?(?:[A-Za-z][A-Za-z0-9]{1,31}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
_REPLACEMENTS = {
    **dict.fromkeys("\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    **dict.fromkeys("\r\v\f\x85\u2028", "\n"),
    "\u2029": "\n\n",
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\x00\xad\u200b\u200e\u200f\u2060\ufeff\u2066\u2067\u2068\u2069", ""),
    **dict.fromkeys("\u202a\u202b\u202c\u202d\u202e", ""),
    **{ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"},
}
_COMBINING = "\u0300-\u036f\u1160-\u11ff\u1ab0-\u1aff\u1dc0-\u1dff\u3099\u309a"
_IRREGULAR = re.compile(f"[{''.join(_REPLACEMENTS)}{_COMBINING}\u200c\u200d]")
_CLUSTER = re.compile(f"[{_COMBINING}]+")
_WRAPPED_SOFT_HYPHEN = re.compile(r"\xad[ \t]*\r?\n[ \t]*")
_SPACES = re.compile(r"[ \t\n]{2,}|\t")


def decode_references(text: str) -> Iterator[Edit]:
    """Replace HTML character references, also those that were escaped twice, such as "&amp;nbsp;"."""
    for match in _REFERENCE.finditer(text):
        decoded = html.unescape(match[0])
        # `unescape` also decodes a known prefix, as in "&copyright;".
        if len(decoded := html.unescape(decoded)) <= 2:
            yield Edit(*match.span(), decoded)
        elif match[0].startswith("&amp;"):
            yield Edit(match.start(), match.start() + len("&amp;"), "&")


def normalize_characters(text: str) -> Iterator[Edit]:
    """Compose accents, expand ligatures, delete invisible characters, and unify spaces and newlines."""
    position = 0
    while match := _IRREGULAR.search(text, position):
        start, end = match.span()
        if text.startswith("\r\n", start):
            yield Edit(start, end)
        elif hyphen := _WRAPPED_SOFT_HYPHEN.match(text, start):
            yield Edit(start, end := hyphen.end())
        elif match[0] in _REPLACEMENTS:
            yield Edit(start, end, _REPLACEMENTS[match[0]])
        elif cluster := _CLUSTER.match(text, start):
            start, end = max(start - 1, position), cluster.end()
            yield Edit(start, end, unicodedata.normalize("NFC", text[start:end]))
        elif text[start - 1 : start].isascii() or text[end : end + 1].isascii():
            yield Edit(start, end)  # Joiners are significant only inside emoji and some other scripts.
        position = end


def collapse_spaces(text: str) -> Iterator[Edit]:
    """Reduce white space to one space, newline or blank line. Trailing white space affects no token."""
    first, last = len(text) - len(text.lstrip()), len(text.rstrip())
    if first < last:
        yield Edit(0, first)
        for match in _SPACES.finditer(text, first, last):
            start, end = match.span()
            if (newline := text.find("\n", start, end)) < 0:
                yield Edit(start, end, " ")
            else:
                yield Edit(start, newline)
                yield Edit(newline + 1, end, "\n" * (match[0].count("\n") > 1))
