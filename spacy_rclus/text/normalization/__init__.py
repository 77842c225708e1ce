"""Text normalization: from a text as users have it to the plain prose that a parser was trained on."""

import re
from collections.abc import Callable

from ..lexicon.layout import LayoutLexicon
from .boundaries import mark_boundaries
from .casing import CAPITALS, NameFinder, restore_case
from .characters import collapse_spaces, decode_references, normalize_characters
from .edits import EditedText
from .lines import normalize_lines
from .markup import DELIMITED_ELEMENTS, delete_citations, delete_delimiters, delete_images, delete_tags

__all__ = ["EditedText", "NameFinder", "is_plain_text", "normalize_text"]

_PLAIN_TEXT = re.compile(r"[\"“‘]?[A-ZÀ-Þ][A-Za-z0-9À-ɏ .,;:!?'\"‘’“”()%$£€/+–—-]*+")


def is_plain_text(text: str, lexicon: LayoutLexicon) -> bool:
    """A fast test that `text` needs no normalization: one line of single-spaced words in mixed case."""
    return bool(_PLAIN_TEXT.fullmatch(text)) and not (
        "  " in text or CAPITALS.search(text) or mark_boundaries(text, lexicon)
    )


def normalize_text(
    text: str, lexicon: LayoutLexicon, is_word: Callable[[str], bool], find_names: NameFinder | None = None
) -> EditedText:
    """Return `text` as plain prose in which each newline ends a sentence.

    `is_word` tests a word against a vocabulary. Without `find_names`, the letter case is kept.
    """
    edited = EditedText.from_source(text)
    edited = edited.apply_edits(delete_tags(edited.text) if "<" in text else ())
    edited = edited.apply_edits(decode_references(edited.text))
    edited = edited.apply_edits(normalize_characters(edited.text))
    edited = edited.apply_edits(delete_images(edited.text))
    for substring, pattern in DELIMITED_ELEMENTS:
        edited = edited.apply_edits(delete_delimiters(edited.text, substring, pattern))
    edited = edited.apply_edits(delete_citations(edited.text, lexicon.editorial_note))
    edited = edited.apply_edits(normalize_lines(edited, lexicon, is_word))
    edited = edited.apply_edits(collapse_spaces(edited.text))
    edited = edited.apply_edits(restore_case(edited.text, lexicon, find_names) if find_names else ())
    return edited.apply_edits(mark_boundaries(edited.text, lexicon))
