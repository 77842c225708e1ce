"""Job titles: their whole spans, and the names that NER mistakes them for."""

from collections.abc import Iterator

from ..text.parse import Parse
from .boundaries import LabeledSpan

MAX_TITLE_PART = 6
"""The most tokens before the head of a title, or in its complement."""


def extend_title(parse: Parse, start: int, end: int) -> tuple[int, int]:
    """Return the range of a title with its affixes and complement: "editor-in-chief", "Director of Sales"."""
    words, lexicon = parse.words, parse.lexicon
    for _ in range(MAX_TITLE_PART):
        prefix = start - 1 - (start > 1 and words[start - 1] == "-")
        if prefix < 0 or not _is_modifier(parse, prefix, end - 1):
            break
        start = prefix
    for length in (4, 2, 1):
        if end + length <= len(words) and " ".join(words[end : end + length]) in lexicon.title_suffixes:
            return start, end + length
    return start, _find_department_end(parse, end)


def _is_modifier(parse: Parse, token: int, head: int) -> bool:
    word, lexicon = parse.words[token], parse.lexicon
    if word in lexicon.title_prefixes:
        return True
    # In "Acme Research Director", but not in "Acme Research's Director", the word may end a name.
    is_in_name = token and parse.shapes[token - 1][0] == "X" and parse.pos[token - 1] == "PROPN"
    is_in_name = is_in_name and not _is_title_word(parse, token - 1) and word in lexicon.mentions.departments
    if word in lexicon.mentions.title_modifiers and not is_in_name:
        return parse.shapes[token][0] == parse.shapes[head][0] and word != "first"
    return token > 0 and parse.words[token - 1] == "chief" and parse.words[token + 1] == "officer"


def _is_title_word(parse: Parse, token: int) -> bool:
    return parse.words[token] in parse.lexicon.mentions.title_modifiers


def _find_department_end(parse: Parse, end: int) -> int:
    """Return the end of a complement such as "of the Board of Directors", or `end` if there is none."""
    words, departments = parse.words, parse.lexicon.mentions.departments
    if words[end : end + 1] != ["of"]:
        return end
    result = end
    for token in range(end + 1, min(end + 1 + MAX_TITLE_PART, len(words))):
        if words[token] in departments:
            is_modifier = (
                parse.deps[token] in ("compound", "amod") and words[parse.heads[token]] not in departments
            )
            result = result if is_modifier else token + 1
        elif words[token] not in ("the", "of", "and"):
            break
    return result


def _find_titles(parse: Parse) -> Iterator[tuple[int, int]]:
    """Yield the ranges of capitalised job titles."""
    words, shapes, lexicon = parse.words, parse.shapes, parse.lexicon.mentions
    for head in [i for i in parse.find_words(lexicon.job_titles) if shapes[i][0] == "X"]:
        start, end = extend_title(parse, head, head + 1)
        if words[head] in lexicon.portfolio_titles and words[end : end + 1] in (["of"], ["for"]):
            subject_end = end + 1
            while subject_end < min(len(words), end + MAX_TITLE_PART) and shapes[subject_end].startswith(
                "Xx"
            ):
                subject_end += 1
            is_subject = subject_end > end + 1 and parse.lexicon.name_cues.keys().isdisjoint(
                words[end:subject_end]
            )
            end = subject_end if is_subject and parse.doc[end + 1].ent_type_ not in ("GPE", "NORP") else end
        yield start, end


def remove_titles(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Drop the names that are a job title or a department, and cut titles off the others."""
    words, lexicon = parse.words, parse.lexicon
    ranges = list(_find_titles(parse))
    title_tokens = {i for start, end in ranges for i in range(start, end)}
    long_title_tokens = {i for start, end in ranges if end - start > 1 for i in range(start, end)}
    result = []
    for name in names:
        start, end, labels, _ = name
        if labels[0] not in lexicon.confusable_labels:
            result.append(name)
            continue
        first = start + (words[start] in lexicon.definite and end - start > 1)
        if title_tokens.issuperset(range(first, end)):
            is_surname = first and words[first - 1].rstrip(".") in lexicon.mentions.honorifics
            result += [name] if is_surname else []
        elif not long_title_tokens.isdisjoint(range(first, end)):
            parts = _cut_title(parse, name, long_title_tokens)
            result += [part for part in parts if not _is_common_noun(parse, part[0], part[1])]
        elif lexicon.mentions.departments.issuperset(words[start:end]) and _follows_title(
            start, title_tokens
        ):
            title_tokens.update(range(start, end))
        elif not _is_common_noun(parse, start, end):
            result.append(name)
    return result


def _follows_title(start: int, title_tokens: set[int]) -> bool:
    """Whether one word, such as "and", separates a title from the token `start`."""
    return start - 2 in title_tokens


def _cut_title(parse: Parse, name: LabeledSpan, title_tokens: set[int]) -> list[LabeledSpan]:
    """Return the organization before the title inside `name`, and the person after it."""
    start, end, labels, kind = name
    inside = [i for i in range(start, end) if i in title_tokens]
    before, after = range(start, inside[0]), range(inside[-1] + 1, end)
    if (
        after
        and parse.words[after.start] == "of"
        and parse.words[inside[-1]] in parse.lexicon.mentions.departments
    ):
        return [(after.start + 1, end, labels, kind)] if len(after) > 1 else []  # "the Board of Acme"
    if len(inside) == 1 and before and after:
        return [name]
    parts: list[LabeledSpan] = []
    if any(parse.shapes[i][0] == "X" and parse.words[i] not in parse.lexicon.definite for i in before):
        parts.append((start, before.stop - (parse.words[before.stop - 1] in ("(", ",")), labels, kind))
    if after:
        if parse.shapes[after.start][0] != "X" or any(
            parse.words[i] in parse.lexicon.name_cues for i in after
        ):
            return [name]
        parts.append((after.start, end, (parse.lexicon.person,) if before else labels, kind))
    return parts


def _is_common_noun(parse: Parse, start: int, end: int) -> bool:
    """Whether a span is capitalised but names nothing: "the Company", "the Audit Committee", "served as Whip"."""
    words, lexicon = parse.words, parse.lexicon.mentions
    start += words[start] in parse.lexicon.definite and end - start > 1
    if end - start == 1 and start and words[start] in lexicon.general_nouns:
        return words[start - 1] in parse.lexicon.definite
    if words[start] in lexicon.departments and not {"board", "committee"}.isdisjoint(words[start:end]):
        return lexicon.departments.union(("of", "and")).issuperset(words[start:end])
    is_complement = (
        start > 1 and words[start - 1] == "as" and words[parse.heads[start - 1]] in lexicon.appointment_verbs
    )
    return is_complement and (parse.heads[end - 1] == start - 1 or parse.deps[end - 1] != "compound")
