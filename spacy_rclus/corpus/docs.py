"""Conversion between records and Docs."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, cast

from ..errors import RclusError
from ..text.metadata import select_metadata
from .pages import find_page, get_pages
from .record import Record, remove_output_keys

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

    from ..data.aggregation import StatementGroup
    from ..data.statements import Statement


def make_doc(nlp: Language, record: Record) -> Doc:
    """Return the record's text as a tokenized Doc for `nlp.pipe`, with its "spans" as the given mentions.

    The Doc has the record's "author" and "date". Gold "relations" and "scope" are never read.
    """
    from ..data.metadata import set_metadata
    from ..data.storage import SPANS_KEY

    spans = record.get("spans")
    doc = tokenize_record(nlp, record, [(span["start"], span["end"]) for span in spans or ()])
    if spans is not None:
        given_spans = (
            doc.char_span(s["start"], s["end"], s["label"], s.get("kb_id") or "", span_id=s.get("role") or "")
            for s in spans
        )
        doc.spans[SPANS_KEY] = cast("list[Span]", list(given_spans))
    if metadata := select_metadata(record):
        set_metadata(doc, **metadata)
    return doc


def tokenize_record(nlp: Language, record: Record, offsets: Sequence[tuple[int, int]]) -> Doc:
    """Return the record's text as a Doc with a token boundary at each start and end in `offsets`."""
    from spacy.tokens import Doc

    text = record["text"]
    if len(text) > nlp.max_length:
        raise RclusError(
            f'Text "{record.get("id")}" has {len(text):,} characters, and the pipeline takes at most '
            f"{nlp.max_length:,}. Split it into several texts."
        )
    doc = nlp.make_doc(text)
    if not offsets:
        return doc
    starts, ends = (set(column) for column in zip(*offsets))
    boundaries = sorted(starts | ends)
    words: list[str] = []
    spaces: list[bool] = []
    norms: dict[int, str] = {}
    for token in doc:
        start, end, space = token.idx, token.idx + len(token), bool(token.whitespace_)
        inner_boundaries = boundaries[bisect_right(boundaries, start) : bisect_left(boundaries, end)]
        if not inner_boundaries:
            norms[len(words)] = token.norm_
        if space and (end in starts or end + 1 in ends):
            inner_boundaries, end, space = [*inner_boundaries, end], end + 1, False
        words += [text[a:b] for a, b in pairwise([start, *inner_boundaries, end])]
        spaces += [False] * len(inner_boundaries) + [space]
    if len(words) == len(doc):
        return doc
    split_doc = Doc(nlp.vocab, words=words, spaces=spaces)
    # The tokenizer's special cases set norms ("n't" is "not"), which the parser reads.
    for i, norm in norms.items():
        split_doc[i].norm_ = norm
    return split_doc


def to_record(doc: Doc, record: Record, *, facts_only: bool = True, every_mention: bool = False) -> Record:
    """Return `record` with the Doc's "facts", "relations" and "mentions", which replace any earlier ones.

    `facts_only` and `every_mention` select the relations, as in `get_relations`. A user's own value under an
    output key is kept, as "mentions" is under "other_mentions".
    """
    from ..data.storage import expand_statements, get_stored_data, group_statements

    statements = expand_statements(doc, facts_only=facts_only, every_mention=every_mention)
    serializer, data = _Serializer(doc, record), get_stored_data(doc)
    output = {
        "facts": [serializer.serialize_fact(group) for group in group_statements(doc)],
        "relations": [serializer.serialize_relation(statement) for statement in statements],
        "mentions": [
            {"start": start, "end": end, "label": labels[0], "kind": kind, "entity": entity}
            for start, end, labels, kind, entity in data["mentions"]
        ],
    }
    return (
        remove_output_keys(record) | output | ({"truncated": data["truncated"]} if data["truncated"] else {})
    )


class _Serializer:
    """Converts the relations and facts of `doc`, which was made from `record`, to JSON values."""

    def __init__(self, doc: Doc, record: Record) -> None:
        self.doc, self.text, self.pages = doc, doc.text, get_pages(record)
        self.kb_ids = {
            (s["start"], s["end"]): s["kb_id"] for s in record.get("spans") or () if s.get("kb_id")
        }

    def serialize_relation(self, statement: Statement) -> Record:
        from ..data.storage import build_relation

        relation = build_relation(self.doc, statement)
        head, tail = ((span.start_char, span.end_char) for span in (relation.head, relation.tail))
        optional = {
            "modality": relation.modality != "fact" and relation.modality,
            "head_id": self.kb_ids.get(head, relation.head.kb_id_),
            "tail_id": self.kb_ids.get(tail, relation.tail.kb_id_),
        }
        return {
            "head": list(head),
            "tail": list(tail),
            "label": relation.label,
            "score": relation.score,
            "head_text": self.text[slice(*head)],
            "tail_text": self.text[slice(*tail)],
            "head_name": statement.head.name,
            "tail_name": statement.tail.name,
            "head_type": relation.head.label_,
            "tail_type": relation.tail.label_,
            "path": " ".join(token.text for token in relation.path),
            **self._locate_statement(statement),
            **{key: value for key, value in optional.items() if value},
            **statement.details.to_dict(),
        }

    def serialize_fact(self, group: StatementGroup) -> Record:
        head, tail, first = group.head, group.tail, group.statements[0]
        optional = {
            "symmetric": first.is_symmetric,
            "functional": first.is_functional,
            "head_aliases": list(head.aliases),
            "tail_aliases": list(tail.aliases),
            "head_id": head.kb_id,
            "tail_id": tail.kb_id,
        }
        return {
            "head": head.name,
            "relation": first.label,
            "tail": tail.name,
            "score": group.score,
            "head_type": head.type,
            "tail_type": tail.type,
            **group.details._asdict(),
            "qualifiers": dict(group.details.qualifiers),
            **{key: value for key, value in optional.items() if value},
            "evidence": [
                {"head": list(s.head.offsets), "tail": list(s.tail.offsets), "score": s.score}
                | self._locate_statement(s)
                for s in group.statements
            ],
        }

    def _locate_statement(self, statement: Statement) -> Record:
        location: Record = {"sentence": list(statement.sentence)}
        if self.pages:
            # The later argument, since the earlier one may be an antecedent on a previous page.
            location["page"] = find_page(self.pages, max(statement.head.start, statement.tail.start))
        return location
