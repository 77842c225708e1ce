"""From a corpus to a draft schema."""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from ..corpus import Record
from ..data.document import AnalyzedDoc
from ..data.storage import get_mentions
from ..errors import RclusError
from ..extraction.pipelines import annotate_records
from ..files import write_atomically
from ..garbage_collection import pause_garbage_collector
from ..text.parse import Parse
from ..text.sampling import sample_passages
from .draft import format_draft
from .relations import DEFAULT_ENCODER, DiscoveredRelation, discover_relations
from .statements import Statement, find_statements


def discover_corpus(
    nlp: Language,
    records: Iterable[Record],
    *,
    max_relations: int = 30,
    sample: int = 1_000_000,
    encoder: str = DEFAULT_ENCODER,
) -> list[DiscoveredRelation]:
    """Return the most frequent relations in `sample` characters, drawn at random from `records`.

    `nlp` is an English pipeline with `rclus_triples`. Raises `RclusError` if no sentence states a relation.
    """
    if nlp.lang != "en":
        raise RclusError(f'Discovery writes English phrases, and the pipeline\'s language is "{nlp.lang}".')
    passages = sample_passages(records, sample)
    statements: list[Statement] = []
    mention_count = 0
    docs = annotate_records(nlp, passages)
    for doc, _ in tqdm(docs, "Parsing", len(passages), leave=False, disable=None, delay=2):
        parse = Parse(doc)
        # The word lists of a schema in `nlp` would be undefined types in the draft.
        document = AnalyzedDoc(parse, [m for m in get_mentions(parse) if m.kind != "word"], [])
        mention_count += len(document.mentions)
        statements += find_statements(document)
    if not statements:
        character_count = sum(len(passage["text"]) for passage in passages)
        raise RclusError(
            f"No relation was found in {character_count:,} characters with {mention_count:,} entity mention(s). "
            "Discovery needs sentences that relate two entities. Add text, or choose a --base pipeline that "
            "recognizes the entities of this domain."
        )
    with pause_garbage_collector():
        return discover_relations(statements, max_relations, encoder=encoder)


def write_draft(relations: Iterable[DiscoveredRelation], path: Path) -> None:
    with write_atomically(path) as temporary_path:
        temporary_path.write_text(format_draft(relations), encoding="utf8")
