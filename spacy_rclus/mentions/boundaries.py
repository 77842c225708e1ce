"""Corrections to the boundaries of NER spans."""

import re

from ..data.types import Kind
from ..text.names import LEGAL_FORMS
from ..text.parse import SUBJECTS, Parse

type LabeledSpan = tuple[int, int, tuple[str, ...], Kind]
"""The fields of a `Suggestion`."""
MAX_NAME_LENGTH = 8
"""The most tokens in a name that is merged from parts, or searched for in the rest of the document."""
_REGNAL_NUMERALS = re.compile(r"(?=[ivx])x{0,2}(?:i[xv]|v?i{0,3})\.?")


def replace_spans(names: list[LabeledSpan], replacements: list[LabeledSpan]) -> list[LabeledSpan]:
    """Return `replacements`, and the `names` that none of them overlaps, in text order."""
    tokens = {i for start, end, _, _ in replacements for i in range(start, end)}
    return sorted([name for name in names if tokens.isdisjoint(range(name[0], name[1]))] + replacements)


def strip_whitespace(parse: Parse, name: LabeledSpan) -> LabeledSpan:
    start, end, labels, kind = name
    while end - start > 1 and parse.words[end - 1].isspace():
        end -= 1
    while end - start > 1 and parse.words[start].isspace():
        start += 1
    return start, end, labels, kind


class _SpanIndex:
    """Disjoint spans by token, so that replacing one takes constant time."""

    def __init__(self, names: list[LabeledSpan]) -> None:
        self._by_token = {i: name for name in names for i in range(name[0], name[1])}

    def find_overlapping(self, start: int, end: int) -> list[LabeledSpan]:
        return list(dict.fromkeys(self._by_token[i] for i in range(start, end) if i in self._by_token))

    def replace(self, name: LabeledSpan) -> None:
        """Add `name`, and remove the spans that it overlaps."""
        for start, end, _, _ in self.find_overlapping(name[0], name[1]):
            for i in range(start, end):
                self._by_token.pop(i, None)
        self._by_token.update(dict.fromkeys(range(name[0], name[1]), name))

    def to_list(self) -> list[LabeledSpan]:
        return sorted(set(self._by_token.values()))


def merge_ampersand_names(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Make one organization of the names around each "&": "Berg & Sons", "Berg, Holm & Lund"."""
    words = parse.words
    if "&" not in words:
        return names
    index = _SpanIndex(names)
    for i in [i for i in parse.find_words({"&"}) if 0 < i < len(words) - 1]:
        if not (_is_name_word(parse, i - 1) and _is_name_word(parse, i + 1)):
            continue
        overlapping = index.find_overlapping(i - 1, i + 2)
        start, end = min([i - 1, *(n[0] for n in overlapping)]), max([i + 2, *(n[1] for n in overlapping)])
        if len(overlapping) > 1 and i - start > 1 and words[i + 1] not in parse.lexicon.name_cues:
            continue  # Between full names, it is a conjunction.
        if any(name[2][0] in ("GPE", "WORK_OF_ART") for name in overlapping) and end - start == 3:
            continue
        is_list_item = "and" in words[end : end + 2] or words[i - 1] == words[i + 1]
        while not is_list_item and _is_preceded_by_partner(parse, index, start, i):
            start -= 2
        if [name[:2] for name in overlapping] != [(start, end)]:
            index.replace((start, end, ("ORG",), "name"))
    return index.to_list()


def _is_name_word(parse: Parse, token: int) -> bool:
    return parse.shapes[token].startswith("Xx") and parse.words[token] not in parse.lexicon.roles_and_ranks


def _is_preceded_by_partner(parse: Parse, index: _SpanIndex, start: int, ampersand: int) -> bool:
    """Whether one surname and a comma precede `start`, in the same noun phrase as the token `ampersand`."""
    partner = start - 2
    if partner < 0 or parse.words[start - 1] != "," or parse.words[start + 1] not in (",", "&"):
        return False
    is_surname = any(
        name[:2] == (partner, partner + 1) and name[2][0] not in ("DATE", "GPE")
        for name in index.find_overlapping(partner, partner + 1)
    )
    is_same_phrase = partner in parse.get_lineage(ampersand) or start <= parse.heads[partner] <= ampersand + 2
    return is_surname and is_same_phrase and _is_name_word(parse, partner)


def merge_accented_names(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Join the parts of a name with diacritics, which NER often splits or truncates: "Éva | Bérg"."""
    words, lexicon = parse.words, parse.lexicon
    if "".join(words).isascii():
        return names
    index: _SpanIndex | None = None
    for i in [i for i, dep in enumerate(parse.deps) if dep == "compound" and parse.heads[i] == i + 1]:
        if (words[i] + words[i + 1]).isascii() or not (
            _is_name_word(parse, i) and _is_name_word(parse, i + 1)
        ):
            continue
        index = index or _SpanIndex(names)
        parts = index.find_overlapping(i, i + 2)
        if any(name[1] - name[0] > 1 or name[2][0] == "NORP" for name in parts):
            continue
        label = lexicon.name_cues.get(words[i + 1], lexicon.person)
        if not any(name[2][0] == "GPE" and name[0] == i and words[i].isascii() for name in parts):
            index.replace((i, i + 2, (label,), "name"))
    return index.to_list() if index else names


def strip_possessive(parse: Parse, name: LabeledSpan) -> LabeledSpan:
    """Exclude "'s" from a name, unless it is part of a known brand, as in "McDonald's"."""
    start, end, labels, kind = name
    is_possessive = (
        end - start > 1 and parse.words[end - 1] in parse.lexicon.possessive and parse.deps[end - 2] == "poss"
    )
    is_brand = labels[0] != parse.lexicon.person and parse.words[end - 2] in parse.lexicon.possessive_brands
    return (start, end - 1, labels, kind) if is_possessive and not is_brand else name


def merge_name_parts(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Extend each name over the rest of its noun phrase: "Royal | Danish | Ballet", "Acme | , Inc."."""
    words, lexicon = parse.words, parse.lexicon
    merged: list[LabeledSpan] = []
    for name in names:
        start, end, labels, kind = name
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1]), *merged[-1][2:]
            continue
        if labels[0] in lexicon.confusable_labels:
            if merged and merged[-1][1] == start and (joined_labels := _join_labels(parse, merged[-1], name)):
                start, labels = merged.pop()[0], joined_labels
            elif merged and merged[-1][1] == start - 1 and _is_continuation(parse, merged[-1], name):
                start, labels = merged[-1][0], merged.pop()[2]
            if start > (merged[-1][1] if merged else 0) and _is_missed_modifier(
                parse, (start, end, labels, kind)
            ):
                start -= 1
            suffix = end + (words[end : end + 1] == [","])
            if suffix < len(words) and _is_legal_form(parse, suffix):
                end, labels = suffix + 1, ("ORG",)
            elif end - start == 1 and end < len(words) and _is_regnal_numeral(parse, end):
                end, labels = end + 1, (lexicon.person,)
            name = start, end, labels, kind
        merged.append(name)
    return merged


def _is_missed_modifier(parse: Parse, name: LabeledSpan) -> bool:
    """Whether the word before `name` is part of the same compound, and not a title."""
    start, end, labels, _ = name
    token = start - 1
    head = parse.heads[token]
    if parse.deps[token] != "compound" or not start <= head < end or not parse.shapes[token].startswith("Xx"):
        return False
    is_defined = end - start == 1 and parse.deps[head] == "nsubj" and parse.pos[parse.heads[head]] == "AUX"
    is_proper = parse.pos[token] == "PROPN" and labels[0] != parse.lexicon.person and end - start <= 2
    return (is_defined or is_proper) and not is_title(parse, token)


def is_title(parse: Parse, token: int) -> bool:
    """Whether `token` is a word that can stand capitalised before a name."""
    word, lexicon = parse.words[token].rstrip("."), parse.lexicon
    classes = lexicon.mentions.descriptors, lexicon.mentions.job_titles, lexicon.mentions.honorifics
    return any(
        word in words for words in (lexicon.roles_and_ranks, lexicon.mentions.fragment_verbs, *classes)
    )


def _is_continuation(parse: Parse, first: LabeledSpan, second: LabeledSpan) -> bool:
    """Whether one word joins two spans into a name: "Olaf | of | Narvik", "St. Olaf | 's | College"."""
    words, lexicon, (start, end, labels, _) = parse.words, parse.lexicon, first
    if words[end] == "of":
        is_given_name = end - start == 1 or (
            end - start == 2 and bool(_REGNAL_NUMERALS.fullmatch(words[end - 1]))
        )
        is_titled = words[max(start - 1, 0)].rstrip(".") in lexicon.mentions.honorifics
        return labels[0] == lexicon.person and second[2][0] == "GPE" and is_given_name and not is_titled
    is_joined = words[end] in lexicon.particles and words[end] not in lexicon.possessive
    is_joined = is_joined or (words[end] in lexicon.possessive and _is_cue_word(parse, second))
    return is_joined and labels[0] in lexicon.confusable_labels and second[1] - start <= MAX_NAME_LENGTH


def _is_cue_word(parse: Parse, name: LabeledSpan) -> bool:
    return name[1] - name[0] == 1 and parse.words[name[0]] in parse.lexicon.name_cues


def _is_legal_form(parse: Parse, token: int) -> bool:
    word = parse.words[token].replace(".", "")
    is_abbreviation = LEGAL_FORMS.get(word) == word
    is_whole = parse.words[token + 1 : token + 2] != ["-"]
    # After a comma, a short form may be a state, and a long one may begin another name.
    if parse.words[token - 1] == "," and not (is_abbreviation and (len(word) > 2 or word == "lp")):
        return False
    return word in LEGAL_FORMS and is_whole and (parse.shapes[token][0] == "X" or word == "plc")


def _is_regnal_numeral(parse: Parse, token: int) -> bool:
    is_numeral = parse.shapes[token][0] == "X" and bool(_REGNAL_NUMERALS.fullmatch(parse.words[token]))
    return is_numeral and parse.deps[token] not in SUBJECTS and parse.shapes[token - 1].startswith("Xx")


def _join_labels(parse: Parse, first: LabeledSpan, second: LabeledSpan) -> tuple[str, ...]:
    """Return the labels of two adjacent spans if they are one name, or ()."""
    words, lexicon, (start, end) = parse.words, parse.lexicon, (first[0], second[1])
    last = first[1] - 1
    if first[2][0] not in lexicon.confusable_labels or end - start > MAX_NAME_LENGTH:
        return ()
    if words[last] in lexicon.possessive and _is_cue_word(parse, second):
        return ("ORG",)
    if parse.deps[last] not in ("compound", "amod", "nmod") or not second[0] <= parse.heads[last] < end + 2:
        return ()
    if not parse.shapes[last][0] == parse.shapes[second[0]][0] == "X" or words[last] in lexicon.name_cues:
        return ()
    if (
        first[2][0] == "PERSON"
        and first[1] - start == 1
        and not any(w in lexicon.name_cues for w in words[start:end])
    ):
        is_person = second[2][0] == "PERSON" or (second[2][0] == "ORG" and parse.deps[end - 1] in SUBJECTS)
        return first[2] if is_person else ()
    if second[2][0] == "NORP" and first[1] - start == 1 and parse.heads[last] == end:
        return lexicon.name_labels if parse.shapes[end][0] == "X" and not is_title(parse, end) else ()
    if first[2][0] == "NORP":
        is_generic = end - second[0] == 1 and words[end - 1] in lexicon.mentions.descriptors
        return second[2] if is_generic and second[2][0] == "ORG" else ()
    if second[2][0] == "PERSON" or first[1] - start > 2:
        return ()
    is_missed = len(first[2]) > 1 or len(second[2]) > 1
    return ("ORG",) if is_missed and "ORG" in (first[2][0], second[2][0]) else ()


def remove_prefixes(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Drop the exchange of "(NYSE: NVK)" and the language of "(Greek: Τύχη)". Make the ticker a name."""
    words = parse.words
    if ":" not in words:
        return names
    prefixes: list[LabeledSpan] = []
    tickers: list[LabeledSpan] = []
    for colon in [i for i in parse.find_words({":"}) if i < len(words) - 1]:
        opening = [i for i in range(max(colon - 4, 0), colon - 1) if words[i] in ("(", ";")]
        if not opening or ")" in words[opening[-1] : colon]:
            continue
        start = opening[-1] + 1
        if not parse.lexicon.mentions.exchanges.isdisjoint(words[start:colon]):
            tickers.append((colon + 1, colon + 2, ("ORG",), "name"))
        elif words[colon + 1].isascii():
            continue
        prefixes.append((start, colon, (), "name"))
    return [name for name in replace_spans(names, prefixes + tickers) if name[2]] if prefixes else names


def remove_openers(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Exclude a sentence's first word if it is a verb or a field's name: "Joined Acme", "Spouse:"."""
    words, ids, result = parse.words, parse.sentence_ids, []
    for name in names:
        start, end = name[:2]
        is_line_start = not start or "\n" in words[start - 1]
        if is_line_start or ids[start - 1] != ids[start]:
            is_field = start and is_line_start and end - start == 1 and words[end : end + 1] == [":"]
            if words[start] in parse.lexicon.mentions.fragment_verbs or (
                is_field and name[2][0] != parse.lexicon.person
            ):
                name = start + 1, *name[1:]
        if name[0] < end:
            result.append(name)
    return result


def add_repeated_names(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Add the other occurrences of each name, where NER missed them or found only their parts."""
    words, shapes, confusable = parse.words, parse.shapes, parse.lexicon.confusable_labels
    known: dict[tuple[str, ...], LabeledSpan] = {}
    name_by_token = {i: name for name in names for i in range(name[0], name[1])}
    for name in names:
        start, end, labels, _ = name
        start += words[start] in parse.lexicon.definite and end - start > 1
        if labels[0] in confusable and shapes[start][0] == "X" and end - start <= MAX_NAME_LENGTH:
            known.setdefault(tuple(words[start:end]), (start, *name[1:]))
            if labels[0] == parse.lexicon.person and shapes[end - 1].startswith("Xx"):
                known.setdefault((words[end - 1],), (end - 1, *name[1:]))
    lengths: dict[str, set[int]] = {}
    for key in known:
        lengths.setdefault(key[0], set()).add(len(key))
    added: list[LabeledSpan] = []
    for start in [i for i in parse.find_words(lengths.keys()) if shapes[i][0] == "X"]:
        first = name_by_token.get(start)
        is_whole = first and (first[0] < start or first[1] - start >= max(lengths[words[start]]))
        if is_whole or (added and start < added[-1][1]):
            continue
        for end in sorted((start + length for length in lengths[words[start]]), reverse=True):
            if first and end <= first[1]:
                break
            original, last = known.get(tuple(words[start:end])), name_by_token.get(end - 1)
            if original is None or end > len(words) or (last and last[1] > end):
                continue
            if shapes[start:end] == shapes[original[0] : original[1]] and _may_be_name(parse, start, end):
                added.append((start, end, original[2], "name"))
                break
    return replace_spans(names, added) if added else names


def _may_be_name(parse: Parse, start: int, end: int) -> bool:
    """A sentence's first word is capitalised whatever it is, and a title may also be a surname."""
    if end - start > 1:
        return True
    if parse.pos[start] == "PRON" or parse.words[start] in parse.lexicon.roles_and_ranks:
        return False
    is_initial = not start or parse.sentence_ids[start - 1] != parse.sentence_ids[start]
    return parse.deps[start] in SUBJECTS or parse.deps[start] == "poss" or not is_initial
