"""spaCy's `.spacy` files."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import RclusError
from .docs import to_record
from .jsonl import to_json_value
from .record import Record, merge_keys
from .streams import Rows

if TYPE_CHECKING:
    from spacy.tokens import Doc

REL_KEY: Any = ("._.", "rel", None, None)
"""Where `doc._.rel`, the relation data of spaCy's `rel_component` tutorial, is in `doc.user_data`."""
REL_THRESHOLD = 0.5


def read_docbin(path: Path, *, read_predictions: bool) -> Rows:
    from spacy.tokens import DocBin
    from spacy.vocab import Vocab

    try:
        docs = DocBin(store_user_data=True).from_disk(path)
    except OSError, ValueError, KeyError, TypeError:
        raise RclusError(f"{path} cannot be read as a DocBin. Save it with DocBin.to_disk.") from None
    for number, doc in enumerate(docs.get_docs(Vocab()), 1):
        try:
            yield number, _convert_doc(doc, read_predictions)
        except RclusError as error:
            yield number, error


def _convert_doc(doc: Doc, read_predictions: bool) -> Record:
    from ..data.storage import SPANS_KEY, get_stored_data

    is_extracted = bool(get_stored_data(doc))
    values: Record = {"text": doc.text}
    if SPANS_KEY in doc.spans or (doc.ents and not is_extracted):
        values["spans"] = [
            {"start": span.start_char, "end": span.end_char, "label": span.label_}
            | ({"kb_id": span.kb_id_} if span.kb_id_ else {})
            for span in doc.spans.get(SPANS_KEY, doc.ents)
        ]
    if not is_extracted and doc.user_data.get(REL_KEY) is not None:
        values |= _convert_rel(doc, read_predictions)
    record = merge_keys(to_json_value(doc.user_data), values)
    return to_record(doc, record) if is_extracted else record


def _convert_rel(doc: Doc, read_predictions: bool) -> Record:
    """`doc._.rel` maps the first tokens of two entities to a score for each label: 0 or 1 if it is gold."""
    offsets = {entity.start: [entity.start_char, entity.end_char] for entity in doc.ents}
    try:
        rows = [
            (head, tail, label, float(score))
            for (head, tail), scores in doc.user_data[REL_KEY].items()
            for label, score in scores.items()
        ]
    except AttributeError, TypeError, ValueError:
        raise RclusError(
            "doc._.rel is not {(head.start, tail.start): {label: score}}. Convert it to that, or remove it."
        ) from None
    if not read_predictions and any(score not in (0, 1) for *_, score in rows):
        return {}
    try:
        relations = [
            {"head": offsets[head], "tail": offsets[tail], "label": label}
            for head, tail, label, score in rows
            if score >= REL_THRESHOLD
        ]
    except KeyError as error:
        raise RclusError(f"doc._.rel names token {error}, where no entity starts. Set doc.ents.") from None
    return {"relations": relations}
