"""The `parse` stage: from the corpus to parsed documents with their mentions. It does not read the schema."""

from functools import partial

from spacy.language import Language
from tqdm import tqdm

from ..corpus import Record, read_records
from ..errors import RclusError
from ..extraction.batching import batch_records
from ..extraction.parallel import choose_process_count, map_batches
from ..extraction.pipelines import annotate_records, load_pipeline
from ..pipeline.extractor import Extractor
from ..text.metadata import select_metadata
from ..text.sampling import sample_passages
from .project import Project
from .shards import serialize_docs, write_shards

GOLD_KEY = "rclus_gold"
"""The key in `Doc.user_data` of a training document's gold "relations" and their "scope"."""


def parse_corpus(project: Project) -> None:
    """Gold labels enter only from the `gold` var: of the corpus, only the text and spans are read."""
    gold = (
        [_convert_gold_record(record, project) for record in read_records(project.gold)]
        if project.gold
        else []
    )
    gold_texts = {record["text"] for record in gold}
    unlabelled = (record for record in read_records(project.corpus) if record["text"] not in gold_texts)
    records = gold + sample_passages(unlabelled, project.preset.max_characters, seed=project.preset.seed)
    batches = list(batch_records(records))
    character_count = sum(len(record["text"]) for record in records)
    # The batches do not depend on the process count, so neither does the parse.
    n_process = None if project.ray else 1 if project.gpu >= 0 else choose_process_count(character_count)
    worker = partial(ParsingWorker, project.base, project.gpu)
    shards = map_batches(worker, batches, n_process=n_process, ray_address=project.ray)
    progress = tqdm(shards, desc="Parsing", total=len(batches), disable=None)
    write_shards(({".spacy": shard} for shard in progress), project.root / "corpus/parsed")


def _convert_gold_record(record: Record, project: Project) -> Record:
    if "relations" not in record:
        raise RclusError(
            f'{project.gold}, record "{record["id"]}": gold records need "relations". Write "relations": [] '
            "if none hold."
        )
    gold = {"relations": record["relations"], "scope": record.get("scope")}
    return (
        {key: record[key] for key in ("text", "spans") if key in record}
        | select_metadata(record)
        | {GOLD_KEY: gold}
    )


def load_base(base: str, gpu: int = -1) -> Language:
    """Load the base pipeline with `rclus_triples`, and without any extractor that it may have."""
    nlp = load_pipeline(base, gpu=gpu)
    for name, component in nlp.components:
        if isinstance(component, Extractor):
            nlp.remove_pipe(name)
    if "rclus_triples" not in nlp.component_names:
        nlp.add_pipe("rclus_triples")
    return nlp


class ParsingWorker:
    """Converts a batch of records to a serialized DocBin."""

    def __init__(self, base: str, gpu: int = -1) -> None:
        self.nlp = load_base(base, gpu)

    def __call__(self, records: list[Record]) -> bytes:
        docs = []
        for doc, record in annotate_records(self.nlp, records):
            if GOLD_KEY in record:
                doc.user_data[GOLD_KEY] = record[GOLD_KEY]
            docs.append(doc)
        return serialize_docs(docs)
