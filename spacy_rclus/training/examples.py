"""The classifier's training examples and config."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import ceil

import numpy as np
from spacy.tokens import Doc
from spacy.util import dot_to_object, load_config, set_dot_to_object

from ..data.document import AnalyzedDoc
from ..data.storage import get_stored_data, initialize_data
from ..data.table import CandidateTable
from ..data.types import Candidate
from ..errors import RclusError
from ..files import write_atomically
from ..pipeline.trainable import TARGETS
from ..text.offsets import OffsetMap
from ..text.parse import Parse
from .project import Project

type Entry = tuple[Candidate, str, float]
"""A candidate, a label and its target."""
MIN_STEPS = 120
"""However small the corpus, the untrained layers need this many steps to converge."""


def build_examples(table: CandidateTable, targets: np.ndarray, is_selected: np.ndarray) -> Iterator[Doc]:
    """Yield a Doc for each sentence with a selected entry, with the `targets` as its votes.

    The classifier reads one sentence at a time. The mentions are those of the whole document.
    """
    for document, offset in zip(table.documents, table.row_offsets.tolist()):
        rows, columns = np.nonzero(is_selected[offset : offset + len(document.candidates)])
        entries = [
            (document.candidates[i], table.labels[column], round(float(targets[offset + i, column]), 4))
            for i, column in zip(rows.tolist(), columns.tolist())
        ]
        entries.sort(key=lambda entry: min(entry[0].head.start, entry[0].tail.start))
        # The examples have the normalized text, so their offsets are not those of `parse.offset_map`.
        doc = document.parse.doc
        get_offsets = OffsetMap(document.parse.starts, document.parse.ends).to_characters
        array_head = list(doc._get_array_attrs())
        array = doc.to_array(array_head) if entries else None
        for start, end, group in _group_by_sentences(document, entries):
            sentence = doc[start:end].as_doc(array_head=array_head, array=array)  # type: ignore[call-arg]
            shift = _copy_mentions(document, start, end, sentence)
            get_stored_data(sentence)["votes"][TARGETS] = [
                [*(i - shift for m in candidate[:2] for i in get_offsets(*m[:2])), label, target, TARGETS]
                for candidate, label, target in group
            ]
            yield sentence


def _group_by_sentences(document: AnalyzedDoc, entries: list[Entry]) -> list[tuple[int, int, list[Entry]]]:
    """Return disjoint token ranges of the parser's sentences, and the sorted `entries` in each.

    A range has several sentences where given spans are paired across a boundary.
    """
    starts = np.flatnonzero(document.parse.get_column("SENT_START") == 1).tolist()
    boundaries = sorted({0, *starts, len(document.parse.words)})
    groups: list[tuple[int, int, list[Entry]]] = []
    for entry in entries:
        head, tail = entry[0][:2]
        start = boundaries[bisect_right(boundaries, min(head.start, tail.start)) - 1]
        end = boundaries[bisect_left(boundaries, max(head.end, tail.end))]
        if groups and start < groups[-1][1]:
            start, previous_end, group = groups.pop()
            end = max(end, previous_end)
        else:
            group = []
        group.append(entry)
        groups.append((start, end, group))
    return groups


def _copy_mentions(document: AnalyzedDoc, start: int, end: int, sentence: Doc) -> int:
    """Store the mentions of the tokens from `start` to `end` on `sentence`. Return its character offset."""
    data, shift = get_stored_data(document.parse.doc), document.parse.starts[start]
    mentions = [
        m._replace(start=m.start - start, end=m.end - start)
        for m in document.mentions
        if start <= m.start and m.end <= end
    ]
    heads = (
        document.parse.starts[document.parse.offset_map.to_tokens(i, i + 1)[0]] - shift for i in data["heads"]
    )
    initialize_data(Parse(sentence), mentions, max_neighbors=data["max_neighbors"], heads=heads)
    get_stored_data(sentence)["schema"] = data["schema"]
    return shift


def write_classifier_config(project: Project, example_count: int) -> None:
    preset, root = project.preset, project.root
    config = load_config(root / "configs/classifier.cfg")
    paths = {
        "schema": project.schema_path,
        "train": root / "corpus/selected/train.spacy",
        "dev": root / "corpus/selected/dev.spacy",
        "log": root / "metrics/training.jsonl",
    }
    config["paths"] = {name: str(path) for name, path in paths.items()}
    config["nlp"]["lang"], config["system"]["seed"] = project.language, preset.seed
    for key, value in preset.classifier.items():
        try:
            set_dot_to_object(config, key, value)
        except KeyError:
            raise RclusError(
                f'The preset sets "{key}", but configs/classifier.cfg has no such section.'
            ) from None
    batch_count = example_count / dot_to_object(config, "training.batcher.size")
    steps = min(max(ceil(preset.training.epochs * batch_count), MIN_STEPS), preset.training.max_steps)
    # Each evaluation saves a checkpoint, which is slow.
    evaluation_count = 3 if steps > 100 else 1
    config["training"] |= {"max_steps": steps, "eval_frequency": max((steps - 1) // evaluation_count, 1)}
    with write_atomically(root / "training/classifier.cfg") as temporary_path:
        config.to_disk(temporary_path, interpolate=False)
