"""Edits of the line structure: hard wraps, headings, lists, quotations and tables.

Afterwards, each newline ends a sentence.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from ..lexicon.layout import LayoutLexicon
from .edits import Edit, EditedText
from .tables import find_tables

MIN_WRAP_WIDTH, MAX_WRAP_WIDTH = 38, 200
"""A shorter line may be a heading, and a longer one is a whole paragraph."""
MIN_FILL = 0.8
"""The share of the width that a wrapped line and the next word fill, at least, in a proportional font."""
MAX_HEADING_WORDS, MAX_HEADING_LENGTH = 4, 30
MAX_SYLLABLE_LENGTH = 4
"""A vocabulary from the web has most syllables as words."""
MAX_JOINED_ITEMS, MAX_NAME_WORDS = 25, 6

_LINE = re.compile(
    r"^(?P<quote>(?: {0,3}>)*)(?P<indent>[ \t]*+)"
    r"(?:(?P<rule>(?:[-=_*] ?){3,}+$|(?:```|~~~).*)|(?P<heading>#{1,6} +|={2,6} *)"
    r"|(?P<marker>(?:[•◦▪▫■□●○‣⁃►▸➢➤✓✔\uf0b7\uf0a7][ \t]*|(?:[-*+–—·]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)])[ \t]+)"
    r"(?:\[[ xX]\] +)?))?(?P<content>.*)",
    re.MULTILINE,
)
_TERMINAL = re.compile(r"[.!?…:。！？][\"'”’)\]]{0,3}$")
_FIRST_WORD = re.compile(r"[ \t>]*([^ \t\r\n]*)")
_LETTERS = re.compile(r"[^\W\d_]+")


@dataclass(slots=True)
class _Line:
    outer_start: int
    start: int
    """The offset of `content`, after the indentation and the marker."""
    content: str
    marker: str
    marker_start: int
    is_heading: bool
    width: int
    """The length in the source text, in which the line was wrapped."""
    first_word_width: int
    is_continued: bool = False
    """Whether the newline after it is a hard wrap."""

    @property
    def end(self) -> int:
        return self.start + len(self.content)

    @property
    def ends_sentence(self) -> bool:
        return bool(_TERMINAL.search(self.content[-4:]))


def normalize_lines(edited: EditedText, lexicon: LayoutLexicon, is_word: Callable[[str], bool]) -> list[Edit]:
    """`is_word` tells whether a word is in the vocabulary, for words that are hyphenated at a line's end."""
    text = edited.text
    edits = list(find_tables(text, lexicon))
    lines: list[_Line] = []
    for start, end in zip([0, *(table.end + 1 for table in edits)], [*(e.start for e in edits), len(text)]):
        for match in _LINE.finditer(text, start, end) if start <= end else ():
            lines.append(_read_line(edited, match))
            if not lines[-1].content:
                edits.append(Edit(*match.span()))
    for has_content, group in groupby(lines, key=lambda line: bool(line.content)):
        if has_content:
            _classify_block(list(group), lexicon)
    paragraphs: list[list[_Line]] = [[]]
    for line in (line for line in lines if line.content):
        paragraphs[-1].append(line)
        if not line.is_continued:
            paragraphs.append([])
    for paragraph in paragraphs:
        edits += (_join_lines(first, second, lexicon, is_word) for first, second in pairwise(paragraph))
    edits += _edit_paragraphs(text, paragraphs[:-1], lexicon)
    return _drop_nested_edits(edits)


def _drop_nested_edits(edits: list[Edit]) -> list[Edit]:
    """Return the edits in order, without those of the blank lines inside a joined list."""
    kept: list[Edit] = []
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if not kept or edit.start >= kept[-1].end:
            kept.append(edit)
    return kept


def _read_line(edited: EditedText, match: re.Match[str]) -> _Line:
    start, end = match.span()
    source_start = int(edited.ends[start - 1]) if start else 0
    source_end = int(edited.starts[end]) if end < len(edited.text) else len(edited.source)
    first_word = _FIRST_WORD.match(edited.source, source_start)
    return _Line(
        outer_start=start,
        start=match.start("content"),
        content=match["content"].rstrip(" \t#=" if match["heading"] else " \t"),
        marker=match["marker"] or "",
        marker_start=match.end("indent"),
        is_heading=bool(match["heading"]),
        width=len(edited.source[source_start:source_end].rstrip()),
        first_word_width=len(first_word[1]) if first_word else 0,
    )


def _classify_block(lines: Sequence[_Line], lexicon: LayoutLexicon) -> None:
    """Set `is_continued` on lines that no blank line separates, and discard the markers that are text."""
    # The longest nearby line estimates the width at which the text was wrapped.
    widths = [max(line.width for line in lines[max(i - 2, 0) : i + 3]) for i in range(len(lines))]
    fills = [
        (line.width + 1 + following.first_word_width) / width if 0 < width <= MAX_WRAP_WIDTH else 0.0
        for (line, following), width in zip(pairwise(lines), widths)
    ]
    _discard_false_markers(lines, fills)
    is_cased = not all(line.content.islower() for line in lines)
    verdicts = [_is_wrapped(*pair, lexicon, is_cased=is_cased) for pair in pairwise(lines)]
    wrapped_fills = [fill for fill, verdict in zip(fills, verdicts) if verdict]
    min_fill = 1 if min(wrapped_fills, default=0) > 1 else MIN_FILL
    is_prose = bool(wrapped_fills) or any(line.ends_sentence for line in lines[1:])
    is_first = True
    for (line, following), fill, verdict in zip(pairwise(lines), fills, verdicts):
        if verdict is None and not line.ends_sentence:
            is_full = fill > 1 and line.width + 1 + following.first_word_width >= MIN_WRAP_WIDTH
            if following.content.partition(" ")[0] in lexicon.sentence_openers:
                verdict = bool(wrapped_fills) and fill > 1
            elif not is_prose:  # A headline or a list, unless its last line is the remainder of a full one.
                verdict = is_full and following is lines[-1] and 2 * following.width < line.width
            elif _splits_name(line, following, lexicon) or _splits_clause(line, following, lexicon):
                verdict = True
            else:
                verdict = is_full if is_first and _is_heading(line.content, lexicon) else fill > min_fill
        line.is_continued = bool(verdict)
        is_first = not verdict
    is_wrapped = any(line.is_continued for line in lines)
    for (line, following), fill, verdict in zip(pairwise(lines), fills, verdicts):
        if verdict is None and line.ends_sentence and fill > 1:
            line.is_continued = is_wrapped or following.content[0] == "("


def _discard_false_markers(lines: Sequence[_Line], fills: Sequence[float]) -> None:
    """A wrap can move a dash, or a number that ends a sentence, to the start of a line."""
    marked = [i for i, line in enumerate(lines) if line.marker]
    is_list = bool(marked) and (marked[0] == 0 or lines[marked[0] - 1].content.endswith(":"))
    is_list |= any(i and fills[i - 1] <= 1 for i in marked) or any(b == a + 1 for a, b in pairwise(marked))
    for line in (lines[i] for i in marked if not is_list):
        if line.marker.isascii() or line.marker[0] in "–—·":
            line.start, line.content, line.marker = line.marker_start, line.marker + line.content, ""


def _is_wrapped(line: _Line, following: _Line, lexicon: LayoutLexicon, *, is_cased: bool) -> bool | None:
    """Return whether the words alone show that `following` continues `line`, or None if they do not tell."""
    if line.is_heading or following.is_heading or following.marker:
        return False
    if line.marker and following.start - following.outer_start == line.start - line.outer_start:
        return True  # A hanging indent.
    last_word = line.content.rpartition(" ")[2]
    if last_word.lower() in lexicon.continuation_words and (last_word.islower() or len(last_word) > 1):
        return True
    if last_word[-1] in ",&-–—(/" or following.content[0] in ",.;)" or re.fullmatch(r"[A-Z]\.", last_word):
        return True
    is_lower = is_cased and following.content[0].islower()
    return (is_lower and (line.width <= MAX_WRAP_WIDTH or not line.ends_sentence)) or None


def _splits_name(line: _Line, following: _Line, lexicon: LayoutLexicon) -> bool:
    """Whether the newline follows a given name or precedes a name ending: "Ada | Berg", "Norvik | Bank was"."""
    last_word, words = line.content.rpartition(" ")[2], following.content.split(" ", 2)
    is_ending = words[0].lower().rstrip(".,") in lexicon.name_endings and (
        len(words) == 1 or words[1].islower()
    )
    return last_word.istitle() and (is_ending or last_word.lower() in lexicon.given_names)


def _splits_clause(line: _Line, following: _Line, lexicon: LayoutLexicon) -> bool:
    """Whether the newline follows a subject and its verb, or precedes a name that ends the sentence."""
    words = line.content.split()
    ends_in_verb = len(words) > 2 and words[-1].islower() and words[-1].endswith(lexicon.participle_suffixes)
    is_remainder = following.content.endswith(".") and following.content.count(" ") < 2
    return line.width <= MAX_WRAP_WIDTH and (ends_in_verb or (is_remainder and following.content.istitle()))


def _is_heading(content: str, lexicon: LayoutLexicon) -> bool:
    words = content.split()
    is_short = len(words) <= MAX_HEADING_WORDS and len(content) < MAX_HEADING_LENGTH
    return "," not in content and (is_short or (not content.isupper() and _is_title_case(words, lexicon)))


def _is_title_case(words: Sequence[str], lexicon: LayoutLexicon) -> bool:
    return all(not word.lstrip('("“')[:1].islower() or word in lexicon.name_connectors for word in words)


def _join_lines(first: _Line, second: _Line, lexicon: LayoutLexicon, is_word: Callable[[str], bool]) -> Edit:
    last_word = first.content.rpartition(" ")[2]
    is_attached = last_word[-1] in "-–—/" and last_word[-2:-1].isalnum() and second.content[0].isalnum()
    if not is_attached or second.content.partition(" ")[0] in lexicon.conjunctions:  # "pre- and post-war"
        return Edit(first.end, second.start, " ")
    prefix, suffix = _LETTERS.match(last_word[-2::-1]), _LETTERS.match(second.content)
    if last_word[-1] == "-" and prefix and suffix and (suffix[0].islower() or last_word.isupper()):
        left, right = prefix[0][::-1].lower(), suffix[0].lower()
        is_compound = (
            last_word.count("-") > 1
            or second.content.startswith("-", suffix.end())
            or is_word(f"{left}-{right}")
            or (
                not is_word(left + right)
                and (last_word.isupper() or _has_compound_part(left, right, lexicon, is_word))
            )
        )
        return Edit(first.end - (not is_compound), second.start)
    return Edit(first.end, second.start)


def _has_compound_part(left: str, right: str, lexicon: LayoutLexicon, is_word: Callable[[str], bool]) -> bool:
    is_listed = left in lexicon.compound_prefixes or right in lexicon.compound_suffixes
    return is_listed or (len(right) > MAX_SYLLABLE_LENGTH and is_word(right))


def _edit_paragraphs(text: str, paragraphs: list[list[_Line]], lexicon: LayoutLexicon) -> Iterator[Edit]:
    """Delete the markers, and make each list item a sentence or a part of the sentence that introduces it."""
    introduction: _Line | None = None
    for is_list, group in groupby(paragraphs, key=lambda paragraph: bool(paragraph[0].marker)):
        items = list(group)
        if is_list and introduction and _completes_sentence(text, introduction, items, lexicon):
            yield from _join_items(introduction, [item[0] for item in items], lexicon)
            continue
        for first, last in ((item[0], item[-1]) for item in items):
            yield Edit(first.outer_start, first.start)
            if first.is_heading:
                yield Edit(last.end, end if (end := text.find("\n", last.end)) >= 0 else len(text))
            elif is_list and (last.content[-1].isalnum() or last.content[-1] in ")%"):
                yield Edit(last.end, last.end, ".")
        introduction = items[-1][-1]


def _completes_sentence(
    text: str, introduction: _Line, items: list[list[_Line]], lexicon: LayoutLexicon
) -> bool:
    """Whether `items` are bare names after a clause, as in "Acme was founded by:"."""
    if not introduction.content.endswith(":") or introduction.content.count(" ") < 2:
        return False
    lines = [introduction, *(item[0] for item in items)]
    return len(items) <= MAX_JOINED_ITEMS and all(
        len(item) == 1
        and not text[previous.end : item[0].outer_start].strip()
        and len(words := item[0].content.rstrip(",;.").split()) <= MAX_NAME_WORDS
        and _is_title_case(words, lexicon)
        and "," not in "".join(words)
        for previous, item in zip(lines, items)
    )


def _join_items(introduction: _Line, items: list[_Line], lexicon: LayoutLexicon) -> Iterator[Edit]:
    last_word = introduction.content[:-1].rpartition(" ")[2]
    takes_object = last_word in lexicon.continuation_words or last_word.endswith(lexicon.participle_suffixes)
    yield Edit(introduction.end - takes_object, items[0].start, [" "])
    ends = [item.start + len(item.content.rstrip(",;")) for item in items]
    for end, following in zip(ends, items[1:]):
        yield Edit(end, following.start, [lexicon.final_separator if following is items[-1] else ", "])
    if not items[-1].content.endswith("."):
        yield Edit(ends[-1], items[-1].end, ["."])
