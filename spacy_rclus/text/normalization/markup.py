"""Edits that delete inline Markdown, wiki and HTML markup, and citation marks.

Markdown parsers report no character offsets for inline elements, so these are regular expressions. Each
repetition is bounded, which keeps the run time linear.
"""

import re
from collections.abc import Iterator
from functools import cache

from .edits import Edit

_INLINE_TAGS = "a abbr b bdi cite code em font i img mark s small span strong sub sup time u wbr"
_BLOCK_TAGS = "article blockquote body dd div dl dt h1 h2 h3 h4 h5 h6 hr html ol p pre section table ul"
_TAG_REPLACEMENTS = {
    **dict.fromkeys([*_INLINE_TAGS.split(), "thead", "tbody", "tr", "td", "th", "/li"], ""),
    **dict.fromkeys(_BLOCK_TAGS.split(), "\n\n"),
    **dict.fromkeys(("br", "/tr"), "\n"),
    "li": "\n• ",
}
_TAG = re.compile(
    r"(?P<note><!--.{0,1000}?-->|<ref\b[^<>]{0,200}/>|<ref\b[^<>]{0,200}>.{0,1000}?</ref>"
    r"|<sup\b[^<>]{0,200}>(?:<[^<>]{1,300}>|[\[\]\d, –-]){1,40}</sup>)"
    r"|(?P<cell></t[dh]>\s*<t[dh]\b[^<>]{0,300}>)|(?P<row>(?:</t[dh]>\s*)?</tr>(?:\s*</?t(?:head|body)>)*\s*)"
    r"|<(?P<slash>/?)(?P<name>[a-z][a-z0-9]{0,9})(?:\s[^<>=]{0,100}=[^<>]{0,1000})?\s?/?>",
    re.DOTALL | re.IGNORECASE,
)
_TARGET = r"\((?:[^()\s]|\([^()\s]{0,200}\)){0,2000}(?:\s\"[^\"]{0,200}\")?\)"
_IMAGE = re.compile(rf"!\[[^\[\]]{{0,300}}\]{_TARGET}")


def _compile_emphasis_pattern(mark: str) -> re.Pattern[str]:
    delimiter, character = re.escape(mark), mark[0]
    opening = rf"{delimiter}(?<!(?:[^\W_]|[{character}\\]){delimiter})(?![\s{character}])"
    return re.compile(rf"{opening}(.{{1,500}}?)(?<![\s\\{character}]){delimiter}(?![^\W_])", re.DOTALL)


DELIMITED_ELEMENTS = [
    ("[[", re.compile(r"\[\[(?:[^\[\]|\n]{1,200}\|)?([^\[\]]{1,200})\]\]")),
    ("](", re.compile(rf"\[(\[\d{{1,3}}\]|[^\[\]]{{1,300}})\]{_TARGET}")),
    ("][", re.compile(r"(?<![^\s(*_])\[([^\[\]\d^][^\[\]]{2,300})\]\[[^\[\]]{0,50}\]")),
    ("`", re.compile(r"(?<![\w`])`([^`\s](?:[^`']{0,300}[^`\s])?)`(?![\w`])")),
    ("'''", re.compile(r"'''([^\s'].{0,300}?)'''")),
    *((mark, _compile_emphasis_pattern(mark)) for mark in ("***", "**", "__", "*", "_")),
    ("\\", re.compile(r"\\([\[\]()*_#.!&$+-])")),
]
"""A substring that every match contains, and a pattern whose first group is the content."""


def delete_tags(text: str) -> Iterator[Edit]:
    """Replace known HTML tags by the layout that they stand for. Table cells become tab-separated."""
    for match in _TAG.finditer(text):
        if match["name"]:
            name = match["name"].lower()
            replacement = _TAG_REPLACEMENTS.get(match["slash"] + name, _TAG_REPLACEMENTS.get(name))
            if replacement is not None:
                yield Edit(*match.span(), replacement)
        else:
            yield Edit(*match.span(), "" if match["note"] else "\t" if match["cell"] else "\n")


def delete_images(text: str) -> Iterator[Edit]:
    return (Edit(*match.span()) for match in _IMAGE.finditer(text))


def delete_delimiters(text: str, substring: str, pattern: re.Pattern[str]) -> Iterator[Edit]:
    """Keep only the first group of each match of `pattern`, unless the match spans paragraphs."""
    for match in pattern.finditer(text) if substring in text else ():
        if "\n\n" not in match[0]:
            yield Edit(match.start(), match.start(1))
            yield Edit(match.end(1), match.end())


@cache
def _compile_citation_pattern(editorial_note: str) -> re.Pattern[str]:
    numbers = r"\d{1,3}(?:\s?[,;–-]\s?\d{1,3}){0,20}"
    mark = rf"\[(?:{numbers}|\^[\w-]{{1,40}}|(?<!\s\[)[a-z]{{1,2}}|[*†‡]|(?i:{editorial_note or numbers}))\]"
    # After a word of one to three letters, a superscript is more probably an exponent: "km²".
    superscript = r"[⁰¹²³⁴-⁹](?:(?<=[^\W\d]{4}.)|(?<=\d{4}.)|(?<=[.,;”\"].))(?:[,˒⁻]?[⁰¹²³⁴-⁹])*+"
    return re.compile(
        rf"{mark}(?:,? ?{mark}){{0,50}}+(?::[ ]?\d{{1,4}}(?:–\d{{1,4}})?(?= [A-Z]|$))?|{superscript}"
    )


def delete_citations(text: str, editorial_note: str) -> Iterator[Edit]:
    """Delete marks such as "[3]", "[a]", "[^note]" and "²", and the bracketed matches of `editorial_note`."""
    position = 0
    for match in _compile_citation_pattern(editorial_note).finditer(text):
        start, end = match.span()
        before, after = text[start - 1 : start], text[end : end + 2]
        if after[:1].isalnum() or (after[:1] in ("-", "'", "’") and after[1:].isalnum()):
            # Inside a word, brackets are a formula or an altered quotation: "benzo[a]pyrene", "[t]he".
            if before in (".", ",", ";") and after[0].isalnum():
                yield Edit(start, end, " ")
            elif before.isalpha() and after in ("'s", "’s"):
                yield Edit(start, end)
        else:
            includes_space = before == " " or (before == "\n" and after.startswith((".", ",", ";")))
            yield Edit(max(start - includes_space, position), end)
        position = end
