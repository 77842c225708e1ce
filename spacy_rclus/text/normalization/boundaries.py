"""Edits that mark the sentence and token boundaries that the parser and the tokenizer miss."""

import re
from collections.abc import Iterator

from ..lexicon.layout import LayoutLexicon
from .edits import Copy, Edit

MAX_CLAUSE_LENGTH = 300
MIN_LIFESPAN = 18
"""A shorter range of years after a name is more probably a term of office."""
_YEAR_RANGE = re.compile(r"–(?<=\d{4}–)(?:(?<=[^\W\d] \(\d{4}–)(?=(\d{4})\))|(?=(?:\d\d? )?[A-Z][a-z]+ \d))")


def mark_boundaries(text: str, lexicon: LayoutLexicon) -> list[Edit]:
    return sorted([*_separate_clauses(text, lexicon), *_separate_dates(text)])


def _separate_dates(text: str) -> Iterator[Edit]:
    """Put spaces around the dash of "Ada Berg (1903–1952)", which is otherwise inside one token."""
    for match in _YEAR_RANGE.finditer(text):
        if not match[1] or int(match[1]) - int(text[match.start() - 4 : match.start()]) >= MIN_LIFESPAN:
            yield Edit(*match.span(), [" ", Copy("–", match.start()), " "])


def _separate_clauses(text: str, lexicon: LayoutLexicon) -> Iterator[Edit]:
    """Start a line between two main clauses, as in "Ada lives in the U.S. Tom Reed lives in Oslo."."""
    for match in lexicon.abbreviation_before_clause.finditer(text):
        clause = text[max(match.start() - MAX_CLAUSE_LENGTH, 0) : match.start()].rpartition("\n")[2]
        clause = lexicon.sentence_boundary.split(clause)[-1]
        if lexicon.finite_verb.search(clause) and not lexicon.subordinator.search(clause):
            yield Edit(match.end() - 1, match.end(), "\n")
