"""Mention detection: NER spans, missed names and dates, and pronouns."""

from collections.abc import Iterator

from ..text.parse import SUBJECTS, Parse
from . import boundaries
from .boundaries import LabeledSpan
from .labels import assign_labels
from .person_names import merge_dated_names, merge_person_spans
from .titles import remove_titles
from .values import add_amounts, add_dates


def suggest_entities(parse: Parse) -> list[LabeledSpan]:
    """Return the spans of `doc.ents`, and of the names, values and pronouns that the lexicon finds."""
    names = [
        boundaries.strip_whitespace(parse, (e.start, e.end, (e.label_,), "name")) for e in parse.doc.ents
    ]
    if not parse.lexicon.name_labels:
        return names
    names = boundaries.merge_accented_names(parse, add_amounts(parse, add_dates(parse, names)))
    names += _find_missed_names(parse, _get_covered_tokens(names))
    names = boundaries.remove_openers(parse, sorted(boundaries.merge_ampersand_names(parse, names)))
    names = remove_titles(parse, names)
    names = merge_dated_names(parse, boundaries.merge_name_parts(parse, merge_person_spans(parse, names)))
    names = [boundaries.strip_possessive(parse, name) for name in boundaries.remove_prefixes(parse, names)]
    names = assign_labels(parse, boundaries.add_repeated_names(parse, names))
    return [*names, *_find_pronouns(parse, _get_covered_tokens(names))]


def _get_covered_tokens(names: list[LabeledSpan]) -> set[int]:
    return {i for start, end, _, _ in names for i in range(start, end)}


def _find_missed_names(parse: Parse, covered_tokens: set[int]) -> list[LabeledSpan]:
    """Return runs of capitalised proper nouns outside every entity."""
    lexicon = parse.lexicon
    runs: list[list[int]] = []
    for i in [i for i, pos in enumerate(parse.pos) if pos == "PROPN" and i not in covered_tokens]:
        if parse.words[i] in lexicon.roles_and_ranks or "X" not in parse.shapes[i]:
            continue
        if runs and runs[-1][1] == i and parse.sentence_ids[i - 1] == parse.sentence_ids[i]:
            runs[-1][1] = i + 1
        else:
            runs.append([i, i + 1])
    return [
        (start, end, lexicon.name_labels, "name")
        for start, end in runs
        if parse.deps[end - 1] != "compound"
        or parse.words[parse.heads[end - 1]] in lexicon.roles_and_ranks
        or lexicon.mentions.descriptors.get(parse.words[parse.heads[end - 1]]) == "ORG"
    ]


def _find_pronouns(parse: Parse, covered_tokens: set[int]) -> Iterator[LabeledSpan]:
    """A relative or plural pronoun gets its labels when it is resolved."""
    lexicon = parse.lexicon
    pronouns = {*lexicon.pronouns, *lexicon.relative_pronouns, *lexicon.mentions.plural_pronouns}
    for i in [i for i in parse.find_words(pronouns) if i not in covered_tokens]:
        if (word := parse.words[i]) in lexicon.pronouns:
            if parse.pos[i] == "PRON" and not _is_nonreferential(parse, i):
                yield i, i + 1, lexicon.pronouns[word][:1], "pronoun"
        elif parse.deps[i] not in ("mark", "det"):
            yield i, i + 1, (), "pronoun"


def _is_nonreferential(parse: Parse, i: int) -> bool:
    """Whether token `i` has a pronoun's form but no referent: "Charles I", "it is clear that"."""
    if parse.words[i] == "i":
        return i > 0 and parse.pos[i - 1] == "PROPN" and parse.deps[i] not in SUBJECTS
    if parse.words[i] != "it" or parse.deps[i] not in SUBJECTS:
        return False
    verb = parse.heads[i]
    clause = parse.find_child(verb, {"ccomp"})
    return clause is not None and clause > verb and (parse.deps[i] != "nsubj" or parse.pos[verb] == "AUX")
