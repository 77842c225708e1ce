"""The words of a language that the rules need. Languages without a lexicon rely on the parse alone."""

from functools import cache

from .base import Lexicon
from .english import build_english_lexicon

__all__ = ["Lexicon", "get_gloss", "get_lexicon"]


@cache
def get_lexicon(language: str) -> Lexicon:
    return build_english_lexicon() if language == "en" else Lexicon(language)


def get_gloss(lexicon: Lexicon, label: str) -> str:
    """Return the natural-language name of an entity label or type."""
    return lexicon.glosses.get(label, label.lower().replace("_", " "))
