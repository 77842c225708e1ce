"""The relation data on a Doc.

It is one extension, `doc._.rclus`: plain rows of character offsets, which survive serialization,
multiprocessing and retokenization. Candidates are not stored, since they follow from the mentions, the parse
and the type signatures. The keys of version 2:

- "mentions": start, end, entity labels, kind and entity id.
- "mention_tokens": if the text was normalized, each mention's tokens there, since table cells are repeated.
- "heads": the start offsets of the only mentions that may be a head, if there are any.
- "max_neighbors": the setting of `rclus_triples`.
- "schema": the "key" and "signatures" of the last schema that was applied, or None.
- "votes": for each component, the head and tail offsets, label, probability and labeling function of each vote.
- "posteriors": the components whose votes are a trained model's final probabilities.
- "statements": the rows of `Statement`, in text order. Relations and facts are computed from them when read.
- "truncated": the value of each limit that was reached.
"""

from collections.abc import Iterable
from itertools import count
from operator import lt
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import RclusError, check_version
from ..text.parse import Parse
from .aggregation import StatementGroup, aggregate_statements
from .document import AnalyzedDoc
from .statements import (
    ArgumentBuilder,
    Statement,
    drop_repetitions,
    find_sentence_offsets,
    repeat_for_mentions,
)
from .types import Fact, Mention, Relation

VERSION = 2
EXTENSION = "rclus"
SPANS_KEY = "rclus"
"""The span group whose spans, where a Doc has it, are the mentions."""
_USER_DATA_KEY: Any = ("._.", EXTENSION, None, None)


def register_extensions() -> None:
    """Register `doc._.rclus`, and `doc._.relations` and `doc._.facts` unless another plugin has that name."""
    if not Doc.has_extension(EXTENSION):
        Doc.set_extension(EXTENSION, default=None)
    for name, getter in ("relations", get_relations), ("facts", get_facts):
        if not Doc.has_extension(name):
            Doc.set_extension(name, getter=getter)


def get_stored_data(doc: Doc) -> dict[str, Any]:
    """Return the Doc's relation data in the current format, or an empty dict if it has none."""
    data = doc.user_data.get(_USER_DATA_KEY) or {}
    if data and data["version"] != VERSION:
        check_version("This Doc's relation data", data["version"], VERSION)
        rows = data["relations"]
        data = doc.user_data[_USER_DATA_KEY] = _migrate_version_1(data)
        set_statements(doc, _migrate_relations(Parse(doc), rows))
    return data


def _migrate_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """In version 1, only the trained components voted under their own name."""
    votes = dict(data["votes"])
    posteriors = [source for source, rows in votes.items() if rows and rows[0][6] == source]
    added: dict[str, Any] = {"schema": None, "posteriors": posteriors, "truncated": {}}
    kept = {key: value for key, value in data.items() if key != "relations"}
    return {**kept, **added, "votes": votes, "version": VERSION}


def _migrate_relations(parse: Parse, rows: list[list[Any]]) -> Iterable[Statement]:
    """Version 1 has a row for each pair of mentions and each direction, and stores no word-list mentions."""
    mention_rows = list(get_stored_data(parse.doc)["mentions"])
    indices = {(row[0], row[1]): index for index, row in enumerate(mention_rows)}
    entity_ids = count(max((row[4] for row in mention_rows), default=0) + 1)
    for start, end, label in (row[i : i + 3] for row in rows for i in (0, 3)):
        if indices.setdefault((start, end), len(mention_rows)) == len(mention_rows):
            mention_rows.append([start, end, [label], "word", next(entity_ids)])
    get_stored_data(parse.doc)["mentions"] = mention_rows = sorted(mention_rows, key=lambda row: row[0])
    document = AnalyzedDoc(parse, get_mentions(parse), [])
    mentions = {(row[0], row[1]): mention for row, mention in zip(mention_rows, document.mentions)}
    statements: dict[tuple[Any, ...], Statement] = {}
    builder = ArgumentBuilder(document)
    for row in rows:
        head, tail = mentions[row[0], row[1]], mentions[row[3], row[4]]
        label, score, modality = row[6:]
        sentence = find_sentence_offsets(parse, head, tail)
        if reverse := statements.get(key := (sentence, tail.entity, label, head.entity)):
            statements[key] = reverse._replace(is_symmetric=True)
        else:
            arguments = builder.build(head, row[2]), builder.build(tail, row[5])
            statement = Statement(*arguments, label, score, modality, sentence)
            statements.setdefault((sentence, head.entity, label, tail.entity), statement)
    return statements.values()


def require_stored_data(doc: Doc) -> dict[str, Any]:
    """As `get_stored_data`, but a Doc without data is an error and not a Doc without relations."""
    if data := get_stored_data(doc):
        return data
    raise RclusError(
        'This Doc has no relation data. Run it through a pipeline with "rclus", or with "rclus_triples" before '
        "the other rclus components. Span.as_doc, Doc.from_docs and a DocBin without store_user_data=True drop "
        "the data: read the relations from the original Doc, or run the components again."
    )


def initialize_data(
    parse: Parse, mentions: Iterable[Mention], *, max_neighbors: int, heads: Iterable[int]
) -> None:
    """Replace all relation data of the Doc by `mentions`."""
    parse.doc.user_data[_USER_DATA_KEY] = {
        "version": VERSION,
        "max_neighbors": max_neighbors,
        "heads": list(heads),
        "schema": None,
        "votes": {},
        "posteriors": [],
        "statements": [],
        "truncated": {},
    }
    set_mentions(parse, mentions)


def set_mentions(parse: Parse, mentions: Iterable[Mention]) -> None:
    to_characters, data = parse.offset_map.to_characters, get_stored_data(parse.doc)
    if parse.is_normalized:
        # A mention of words that normalization inserted has no offsets.
        mentions = [m for m in mentions if lt(*to_characters(m.start, m.end))]
        data["mention_tokens"] = [[m.start, m.end] for m in mentions]
    data["mentions"] = [[*to_characters(m.start, m.end), list(m.labels), m.kind, m.entity] for m in mentions]


def get_mentions(parse: Parse) -> list[Mention]:
    """Return the stored mentions, in the Doc's current tokenization."""
    data, to_tokens = require_stored_data(parse.doc), parse.offset_map.to_tokens
    rows = data["mentions"]
    ranges = data["mention_tokens"] if parse.is_normalized else (to_tokens(*row[:2]) for row in rows)
    return [
        Mention(start, end, parse.find_root(start, end), tuple(labels), kind, entity)
        for (start, end), (_, _, labels, kind, entity) in zip(ranges, rows)
    ]


def get_votes(doc: Doc) -> list[tuple[Span, Span, str | None, float, str]]:
    """Return every vote on the Doc: head, tail, label, score and the labeling function's name."""
    return [
        (_get_span(doc, *row[:2]), _get_span(doc, *row[2:4]), row[4], row[5], row[6])
        for rows in require_stored_data(doc)["votes"].values()
        for row in rows
    ]


def get_statements(doc: Doc) -> list[Statement]:
    return [Statement.from_row(row) for row in require_stored_data(doc)["statements"]]


def set_statements(doc: Doc, statements: Iterable[Statement]) -> None:
    get_stored_data(doc)["statements"] = [s.to_row() for s in sorted(statements, key=_get_sort_key)]


def _get_sort_key(statement: Statement) -> tuple[Any, ...]:
    return statement.head.offsets, statement.tail.offsets, statement.label


def get_relations(doc: Doc, *, facts_only: bool = True, every_mention: bool = False) -> list[Relation]:
    """Return one relation for each statement, in text order. A symmetric one is listed in both directions.

    With `every_mention`, a relation is repeated for each other mention of its arguments in the sentence. With
    `facts_only=False`, those of every modality are included: see `Relation.modality`.
    """
    statements = expand_statements(doc, facts_only=facts_only, every_mention=every_mention)
    return [build_relation(doc, statement) for statement in statements]


def expand_statements(doc: Doc, *, facts_only: bool, every_mention: bool) -> list[Statement]:
    """Return a statement for each relation of `get_relations`."""
    data = require_stored_data(doc)
    statements = [s for s in get_statements(doc) if s.modality == "fact" or not facts_only]
    # The caller asks about each span that it gives, so those are always listed.
    if statements and (every_mention or any(row[3] == "given" for row in data["mentions"])):
        statements = list(repeat_for_mentions(statements, data["mentions"]))
    else:
        statements = drop_repetitions(statements)
    if not data["heads"]:
        statements += [statement.swap_arguments() for statement in statements if statement.is_symmetric]
    return sorted(statements, key=_get_sort_key)


def build_relation(doc: Doc, statement: Statement) -> Relation:
    first, second = statement.head, statement.tail
    head, tail = _get_span(doc, *first[:3]), _get_span(doc, *second[:3])
    were_disjoint = first.end <= second.start or second.end <= first.start
    if were_disjoint and head.start < tail.end and tail.start < head.end:
        raise RclusError(
            f'Both arguments of a "{statement.label}" relation were merged into the token "{head.text}". Read '
            "the relations before a component such as merge_noun_chunks retokenizes the Doc, or remove it."
        )
    return Relation(head, statement.label, tail, statement.score, statement.modality)


def get_facts(doc: Doc) -> list[Fact]:
    """Return one fact for each head entity, relation and tail entity, in order of their first statement.

    Statements whose dates or qualifiers conflict are separate facts. One with an unresolved pronoun is in none.
    """
    return [
        Fact(
            group.head,
            group.statements[0].label,
            group.tail,
            group.score,
            [build_relation(doc, statement) for statement in group.statements],
            *group.details[:3],
            dict(group.details.qualifiers),
        )
        for group in group_statements(doc)
    ]


def group_statements(doc: Doc) -> list[StatementGroup]:
    """Return the facts of `get_facts`, in character offsets."""
    statements = get_statements(doc)
    return aggregate_statements(statements, _find_kb_ids(doc)) if statements else []


def _find_kb_ids(doc: Doc) -> dict[int, str]:
    """Return the `kb_id` of each linked entity. An entity linker may run after the rclus components."""
    spans = [*(doc.ents if doc.to_array("ENT_KB_ID").any() else ()), *doc.spans.get(SPANS_KEY, ())]
    # spaCy's entity linker writes NIL for no link.
    by_start = {span.start_char: span.kb_id_ for span in spans if span.kb_id and span.kb_id_ != "NIL"}
    rows = reversed(get_stored_data(doc)["mentions"]) if by_start else ()
    return {
        entity: by_start[start] for start, _, _, kind, entity in rows if start in by_start and kind != "word"
    }


def _get_span(doc: Doc, start: int, end: int, label: str = "") -> Span:
    span = doc.char_span(start, end, label=label, alignment_mode="expand")
    if span is None:
        raise RclusError(f"The Doc's relation data names characters {start} to {end}, outside its text.")
    if len(span) and (kb_id := span[0].ent_kb_id_):
        span.kb_id_ = kb_id
    return span
