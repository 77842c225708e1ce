"""Whole spans of people's names, which NER often splits."""

from ..text.parse import SUBJECTS, Parse
from .boundaries import MAX_NAME_LENGTH, LabeledSpan, is_title, replace_spans

_NAME_PUNCTUATION = frozenset({'"', "“", "”", "-"})


def merge_person_spans(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Merge person names that NER split, and drop spans that are only titles or post-nominal letters."""
    lexicon, words = parse.lexicon, parse.words
    merged: list[LabeledSpan] = []
    person_end = -9  # End offset of the latest person name, with its post-nominal letters.
    for name in names:
        start, end, labels, kind = name
        if start - person_end <= 1 and _is_postnominal(parse, person_end, start, end):
            person_end = end
            continue
        if start < person_end:
            person_end = max(person_end, end)
            merged[-1] = merged[-1][0], person_end, *merged[-1][2:]
            continue
        if labels[0] in lexicon.confusable_labels:
            if words[start] in lexicon.roles_and_ranks and _is_role(parse, name):
                continue
            starts_with_number = labels[0] == lexicon.person and words[start][-1].isdigit()
            if end - start > 1 and (starts_with_number or words[start] in lexicon.birth_name_cues):
                name = start + 1, end, labels, kind
            elif start - person_end <= 3 and _is_name_continuation(parse, merged[-1], name):
                name = merged[-1][0], end, *merged.pop()[2:]
            person_end = -9
            if name[2][0] == lexicon.person or (end - start > 1 and words[end - 1] in lexicon.honours):
                person_end = _extend_name_end(parse, end)
                name = name[0], person_end, *name[2:]
        merged.append(name)
    return merged


def _extend_name_end(parse: Parse, end: int) -> int:
    """Return `end`, extended over what NER omits: "Tom Berg, Jr.", "Thomas (Tom) Berg", "Tom de Berg"."""
    words, lexicon = parse.words[end : end + 4], parse.lexicon
    if not words:
        return end
    is_enclosed = len(words) == 4 and words[0] + words[2] in ("()", '""', "“”")
    if is_enclosed and parse.pos[end + 1] == parse.pos[end + 3] == "PROPN" and "x" in parse.shapes[end + 3]:
        return end + 4
    last = end - 1 - (end > 1 and parse.words[end - 1] == "'")
    if parse.words[last] in lexicon.particles and parse.shapes[last][0] == "x" and parse.pos[end] == "PROPN":
        return end + 1
    comma_count = int(words[0] == "," and len(words) > 1)
    return end + comma_count + 1 if words[comma_count] in lexicon.generational_suffixes else end


def _is_role(parse: Parse, name: LabeledSpan) -> bool:
    """Whether a name is only a role, as "Vice Admiral" is. A subject such as "King" may be a real name."""
    start, end, labels, _ = name
    if not parse.lexicon.roles_and_ranks.issuperset(parse.words[start:end]):
        return False
    is_used_as_name = parse.deps[start] in SUBJECTS or parse.deps[start] == "poss"
    is_surname = labels[0] == "PERSON" and parse.words[start] in parse.lexicon.titles
    return end - start > 1 or not (is_used_as_name or is_surname or labels[0] == "GPE")


def _is_postnominal(parse: Parse, person_end: int, start: int, end: int) -> bool:
    """Whether a span is post-nominal letters. Unlisted ones need a parenthesis: "Berg, RA (1901"."""
    words = parse.words
    if words[person_end:start] not in ([], [","]) or not parse.shapes[start].isupper():
        return False
    if words[start] in parse.lexicon.honours:
        return end - start == 1 or words[start + 1] in ("&", ",") or words[start + 1] in parse.lexicon.honours
    following = words[end : end + 2]
    return end - start == 1 and len(following) == 2 and following[0] == "(" and following[1][0].isdigit()


def _is_name_continuation(parse: Parse, first: LabeledSpan, rest: LabeledSpan) -> bool:
    """Whether a name is the surname of the person before it, as in "Ada Marie | Berg" or "Ada | de Berg"."""
    lexicon, (start, end, _, _), between = parse.lexicon, rest, parse.words[first[1] : rest[0]]
    last = parse.words[first[1] - 1]
    if first[2][0] != lexicon.person or parse.sentence_ids[first[0]] != parse.sentence_ids[start]:
        return False
    if between and between[0] in lexicon.possessive and last not in lexicon.particles:
        return False
    if last in lexicon.particles or between:
        return lexicon.particles.issuperset(between) and last not in lexicon.possessive
    is_one_word = all(word in lexicon.honours for word in parse.words[start + 1 : end])
    is_name = parse.shapes[start].startswith("Xx") and parse.words[start] not in lexicon.name_cues
    return is_one_word and is_name and last[-1].isalpha() and start <= parse.heads[first[1] - 1] < end


def has_life_dates(parse: Parse, start: int, end: int) -> bool:
    """Whether a parenthesis with a birth, or a subject's parenthesis with two full dates, follows the name."""
    following = parse.words[end : end + 14]
    if len(following) < 3 or following[0] != "(":
        return False
    content = following[1 : following.index(")") if ")" in following else None]
    if not parse.lexicon.birth_name_cues.isdisjoint(content):
        return True
    is_initial = not start or parse.sentence_ids[start - 1] != parse.sentence_ids[start]
    return (
        is_initial and sum(word[0].isdigit() for word in content) >= 3 and "the" not in parse.words[start:end]
    )


def merge_dated_names(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Make one name of the capitalised words before a person's dates: `Thomas "Tom" Berg (born 1950)`."""
    words, shapes, lexicon, ids = parse.words, parse.shapes, parse.lexicon, parse.sentence_ids
    if "(" not in words:
        return names
    ranges = {name[:2] for name in names}
    inner_tokens = {i for start, end in ranges for i in range(start + 1, end)}
    merged: list[LabeledSpan] = []
    for end in [i for i in parse.find_words({"("}) if i and shapes[i - 1].startswith("Xx")]:
        start = end
        while start and end - start < MAX_NAME_LENGTH and ids[start - 1] == ids[end - 1]:
            word = words[start - 1]
            is_name_word = shapes[start - 1][0] == "X" and not is_title(parse, start - 1)
            if not (is_name_word or word in _NAME_PUNCTUATION or word in lexicon.particles):
                break
            start -= 1
        is_initial = not start or ids[start - 1] != ids[start]
        if not is_initial or (start, end) in ranges or end in inner_tokens or shapes[start][0] != "X":
            continue
        if parse.pos[start] not in ("ADP", "ADV", "DET", "SCONJ") and has_life_dates(parse, start, end):
            merged.append((start, end, (lexicon.person,), "name"))
    return replace_spans(names, merged) if merged else names
