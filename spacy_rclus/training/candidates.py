"""The `candidates` stage: applies the schema to the parsed documents, and stores the candidate table."""

import json
from collections.abc import Iterable, Iterator
from io import BytesIO

import numpy as np
import spacy
from spacy.vocab import Vocab

from ..corpus import Record
from ..data.document import AnalyzedDoc
from ..data.signatures import TypeSignatures
from ..data.storage import get_mentions
from ..data.table import CandidateTable, restore_candidates
from ..files import compute_digest
from ..garbage_collection import pause_garbage_collector
from ..pipeline.analysis import Analyzer
from ..review.votes import DecisionVotes
from ..schema import Schema, parse_example
from ..text.parse import Parse
from .entity_types import STATUS_PATH, learn_entity_types
from .parsing import GOLD_KEY, ParsingWorker
from .project import Project
from .shards import deserialize_docs, read_shards, serialize_docs, write_shards
from .type_inference import add_typed_mentions

DIRECTORY = "corpus/candidates"
type Shard = tuple[bytes, bytes]
"""A DocBin of the documents that have candidates, and the arrays of their table."""


def store_candidates(project: Project) -> None:
    """The schema's examples and the reviewed sentences are added to the corpus. A current table is kept."""
    schema, directory = project.relations, project.root / DIRECTORY
    extra = list(_convert_examples(schema))
    if project.decisions:
        extra += [{"text": text} for text in DecisionVotes(project.decisions).texts]
    learn_entity_types(project)  # The project.yml of 0.1.0 has no step for it.
    digests = [compute_digest(project.root / path) for path in ("corpus/parsed", STATUS_PATH)]
    inputs = json.dumps([*digests, schema.to_dict(), extra]).encode()
    if (directory / "inputs.json").exists() and (directory / "inputs.json").read_bytes() == inputs:
        return
    parsed = list(read_shards(project.root / "corpus/parsed"))
    if extra:
        parsed.append(ParsingWorker(project.base)(extra))
    if schema.descriptions:
        parsed = list(add_typed_mentions(project, parsed))
    analyzer, vocab = Analyzer(schema), spacy.blank(project.language).vocab
    write_shards(
        (_build_shard(analyzer, shard, vocab) for shard in parsed), directory, {"inputs.json": inputs}
    )


def _build_shard(analyzer: Analyzer, parsed: bytes, vocab: Vocab) -> dict[str, bytes]:
    documents = [d for d in analyzer.build_table(deserialize_docs(parsed, vocab)).documents if d.candidates]
    arrays = CandidateTable(documents, analyzer.schema, analyzer.signatures).to_arrays()
    np.savez(file := BytesIO(), allow_pickle=False, **arrays)
    return {
        ".spacy": serialize_docs(document.parse.source_doc for document in documents),
        ".npz": file.getvalue(),
    }


def _convert_examples(schema: Schema) -> Iterator[Record]:
    """Yield the schema's examples and counter-examples, as gold records for their one pair and relation."""
    for label, relation in schema.relations.items():
        for example in (*relation.examples, *relation.counter_examples):
            text, offsets = parse_example(example)
            spans = [
                {"start": start, "end": end, "label": getattr(relation, role)[0]}
                for role, (start, end) in offsets.items()
            ]
            relations = [{"label": label, **offsets}] if example in relation.examples else []
            yield {"text": text, "spans": spans, GOLD_KEY: {"relations": relations, "scope": [label]}}


def read_candidate_shards(project: Project) -> list[Shard]:
    directory = project.root / DIRECTORY
    return list(zip(read_shards(directory), read_shards(directory, ".npz"), strict=True))


@pause_garbage_collector()
def load_table(shards: Iterable[Shard], schema: Schema, vocab: Vocab) -> CandidateTable:
    signatures, documents = TypeSignatures.from_schema(schema), []
    for docs, arrays in shards:
        parses = map(Parse, deserialize_docs(docs, vocab))
        shard_documents = [AnalyzedDoc(parse, get_mentions(parse), []) for parse in parses]
        restore_candidates(shard_documents, np.load(BytesIO(arrays)), signatures)
        documents += shard_documents
    return CandidateTable(documents, schema, signatures)
