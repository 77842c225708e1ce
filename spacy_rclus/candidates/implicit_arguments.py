"""Arguments that a sentence omits, because an earlier sentence or a heading has made them its subject."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from ..data.types import Mention
from ..text.parse import SUBJECTS, VERBS, Parse

MAX_SUBJECT_DISTANCE = 300
"""In tokens. It limits the length of a statement's evidence."""
MAX_PAIRS = 30
"""For the subject and one sentence."""
MAX_FIELD_NAME_LENGTH = 4
_CLAUSE_SUBJECTS = SUBJECTS | {"expl", "csubj", "csubjpass"}


class ImplicitPair(NamedTuple):
    subject: Mention
    mention: Mention
    path: list[int]
    inner_tokens: list[int]


class _Sentence(NamedTuple):
    start: int
    end: int
    """The range of its tokens, without outer whitespace."""
    root: int
    mentions: list[Mention]


def find_implicit_pairs(parse: Parse, mentions: list[Mention]) -> Iterator[ImplicitPair]:
    """Pair the latest subject with the mentions of each sentence that has none of its own.

    Those are a fragment ("Born in Oslo."), a field ("Spouse: Tom Berg"), an item after a lead-in ("Ada has worked
    at:"), and a sentence whose subject is an attribute without an owner ("The capital is Oslo.").
    """
    if not mentions or parse.sentence_ids[mentions[0].start] == parse.sentence_ids[-1]:
        return
    tracker = _SubjectTracker(parse)
    for sentence in _split_sentences(parse, mentions):
        yield from tracker.read_sentence(sentence)


class _SubjectTracker:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.subject: Mention | None = None
        self.lead_in: list[int] | None = None
        """The tokens that relate `subject` to each item of the current list."""
        self._item_separator = ""
        self._heading_end = -2

    def read_sentence(self, sentence: _Sentence) -> list[ImplicitPair]:
        parse = self.parse
        if self.subject and sentence.start - self.subject.end > MAX_SUBJECT_DISTANCE:
            self.subject = None
        separator = parse.words[sentence.start - 1] if sentence.start else "\n"
        if separator.count("\n") > self._item_separator.count("\n"):
            self.lead_in = None
        colon = _find_field_colon(parse, sentence) if "\n" in separator else None
        if colon is not None:
            pairs = self._read_field(sentence, colon)
        elif (token := parse.find_child(sentence.root, _CLAUSE_SUBJECTS)) is not None:
            pairs = self._read_clause(sentence, token)
        else:
            pairs = self._read_fragment(sentence, is_line="\n" in separator)
        if parse.words[sentence.end - 1] == ":":
            self.lead_in = _find_lead_in(parse, self.subject, sentence)
            self._item_separator = "".join(parse.words[sentence.end : sentence.end + 1])
        return pairs

    def _read_clause(self, sentence: _Sentence, token: int) -> list[ImplicitPair]:
        """`token` is the grammatical subject."""
        self.lead_in = None
        subject_mention = _find_subject_mention(self.parse, token, sentence.mentions)
        if subject_mention is None and _is_attribute(self.parse, token):
            return self._pair_with_subject(
                token, [m for m in sentence.mentions if not m.start <= token < m.end]
            )
        self.subject = subject_mention
        return []

    def _read_field(self, sentence: _Sentence, colon: int) -> list[ImplicitPair]:
        """The field's name is the path to each value outside a parenthesis. The parser cannot read such a line."""
        words, name = self.parse.words, list(range(sentence.start, colon))
        end = next((i for i in range(colon, sentence.end) if words[i] == "("), sentence.end)
        values = [mention for mention in sentence.mentions if colon < mention.start < end]
        if values and len(name) == 1 and words[name[0]] in self.parse.lexicon.mentions.subject_fields:
            self.subject = values[0]
            return []
        subject = self.subject
        return (
            [ImplicitPair(subject, m, [subject.root, *name, m.root], name) for m in values] if subject else []
        )

    def _read_fragment(self, sentence: _Sentence, *, is_line: bool) -> list[ImplicitPair]:
        parse, subject = self.parse, self.subject
        if not sentence.mentions:
            return []
        first = sentence.mentions[0]
        if is_line and first.start == sentence.start:
            if subject and self.lead_in is not None:
                return [ImplicitPair(subject, first, [subject.root, *self.lead_in, first.root], self.lead_in)]
            if first.kind != "word" and first.labels[0] != "DATE":
                # Of consecutive lines that describe a name, none is the heading of what follows.
                is_item = sentence.start - self._heading_end <= 1 and first.end < sentence.end - 1
                self.subject, self._heading_end = None if is_item else first, sentence.end
                return []
        if parse.words[sentence.start] in parse.lexicon.mentions.fragment_verbs:
            return self._pair_with_subject(sentence.start, sentence.mentions)
        is_predicate = _is_predicate(parse, sentence.root, is_line=is_line)
        return self._pair_with_subject(sentence.root, sentence.mentions) if is_predicate else []

    def _pair_with_subject(self, token: int, mentions: list[Mention]) -> list[ImplicitPair]:
        """Attach the subject to `token`, and pair it with each of `mentions`."""
        if (subject := self.subject) is None:
            return []
        pairs = []
        for mention in mentions[:MAX_PAIRS]:
            path, inner_tokens = self.parse.find_path(token, mention.root)
            inner_tokens = [] if mention.start <= token < mention.end else [token, *inner_tokens]
            pairs.append(ImplicitPair(subject, mention, [subject.root, *path], inner_tokens))
        return pairs


def _split_sentences(parse: Parse, mentions: list[Mention]) -> Iterator[_Sentence]:
    ids, words, heads, end = parse.sentence_ids, parse.words, parse.heads, 0
    while end < len(ids):
        start, end = end, bisect_right(ids, ids[end], lo=end)
        last = end
        while start < last and words[start].isspace():
            start += 1
        while start < last and words[last - 1].isspace():
            last -= 1
        if start < last:
            root = start
            while root != heads[root] and start <= heads[root] < last:
                root = heads[root]
            first, stop = (bisect_left(mentions, token, key=attrgetter("start")) for token in (start, last))
            yield _Sentence(start, last, root, mentions[first:stop])


def _find_subject_mention(parse: Parse, token: int, mentions: list[Mention]) -> Mention | None:
    """Return the mention that is the subject `token`, its appositive or its possessor."""
    for root in (token, parse.find_child(token, {"appos"}), parse.find_child(token, {"poss"})):
        for mention in mentions:
            if root is not None and mention.start <= root < mention.end and mention.kind != "word":
                return mention
    return None


def _is_attribute(parse: Parse, subject: int) -> bool:
    """Whether `subject` is a noun without an owner, whose value the verb gives: "Members include ..."."""
    verb = parse.heads[subject]
    if (
        parse.pos[subject] != "NOUN"
        or parse.find_child(subject, {"poss", "prep", "relcl", "acl"}) is not None
    ):
        return False
    return parse.pos[verb] == "AUX" or parse.has_lemma(verb, parse.lexicon.linking_verbs)


def _is_predicate(parse: Parse, root: int, *, is_line: bool) -> bool:
    """An imperative has its own subject. A noun phrase is a predicate only on its own line: "CEO of Acme"."""
    if parse.pos[root] in VERBS:
        return parse.doc[root].tag_ != "VB"
    return is_line and (parse.pos[root] != "PROPN" or parse.words[root] in parse.lexicon.roles_and_ranks)


def _find_field_colon(parse: Parse, sentence: _Sentence) -> int | None:
    """Return the index of the colon in "Date of birth: 4 May 1950"."""
    words = parse.words[sentence.start : min(sentence.start + MAX_FIELD_NAME_LENGTH + 1, sentence.end - 1)]
    if ":" not in words:
        return None
    colon = sentence.start + words.index(":")
    has_name = any(
        m.start < colon and m.kind != "word" and m.end - m.start > 1 for m in sentence.mentions[:1]
    )
    return None if has_name else colon


def _find_lead_in(parse: Parse, subject: Mention | None, sentence: _Sentence) -> list[int] | None:
    """Return the tokens that relate `subject` to the items after `sentence`, which ends in a colon."""
    last = sentence.end - 2
    if subject is None or last < sentence.start or subject.start <= last < subject.end:
        return None
    if subject.start < sentence.start:
        return list(range(max(sentence.start, last + 1 - MAX_FIELD_NAME_LENGTH), last + 1))
    return [*parse.find_path(subject.root, last)[1], last]
