"""From Docs with stored mentions to a candidate table."""

import warnings
from collections.abc import Iterable
from hashlib import blake2b

from spacy.tokens import Doc

from ..candidates.generation import generate_candidates
from ..data.document import AnalyzedDoc
from ..data.signatures import TypeSignatures
from ..data.storage import get_mentions, require_stored_data, set_mentions
from ..data.table import CandidateTable
from ..data.types import Candidate, Mention
from ..garbage_collection import pause_garbage_collector
from ..mentions.word_lists import WordListMentions
from ..schema import Schema
from ..text.parse import Parse


class Analyzer:
    """Applies one schema to Docs: adds its word-list mentions, and generates its candidates."""

    def __init__(self, schema: Schema) -> None:
        self.schema, self.signatures = schema, TypeSignatures.from_schema(schema)
        self.word_lists = WordListMentions(schema)
        self._key = blake2b(repr((schema.entities, self.signatures.rows)).encode(), digest_size=8).hexdigest()

    def apply_schema(self, parse: Parse) -> list[Mention]:
        """Return the Doc's mentions. On the first call for a Doc, store the schema's mentions and signatures."""
        data, mentions = require_stored_data(parse.doc), get_mentions(parse)
        if not data["schema"] or data["schema"]["key"] != self._key:
            data["schema"] = {"key": self._key, "signatures": self.signatures.rows}
            if (extended := self.word_lists.add_mentions(parse, mentions)) is not mentions:
                set_mentions(parse, mentions := extended)
        return mentions

    def analyze_doc(self, doc: Doc) -> AnalyzedDoc:
        parse = Parse(doc)
        document = _pair_mentions(parse, self.apply_schema(parse), self.signatures)
        if document.is_truncated:
            data = require_stored_data(doc)
            data["truncated"]["max_neighbors"] = data["max_neighbors"]
        return document

    @pause_garbage_collector()
    def build_table(self, docs: Iterable[Doc]) -> CandidateTable:
        return CandidateTable([self.analyze_doc(doc) for doc in docs], self.schema, self.signatures)


def get_triples(doc: Doc, schema: Schema | None = None) -> list[Candidate]:
    """Return the candidates that `schema` allows: by default, the schema of the pipeline that made `doc`."""
    parse, applied = Parse(doc), require_stored_data(doc)["schema"]
    if schema is None and applied:
        return _pair_mentions(parse, get_mentions(parse), TypeSignatures(applied["signatures"])).candidates
    analyzer = Analyzer(Schema.load(schema))
    mentions = analyzer.word_lists.add_mentions(parse, get_mentions(parse))
    return _pair_mentions(parse, mentions, analyzer.signatures).candidates


def _pair_mentions(parse: Parse, mentions: list[Mention], signatures: TypeSignatures) -> AnalyzedDoc:
    data = require_stored_data(parse.doc)
    document = generate_candidates(parse, mentions, signatures, max_neighbors=data["max_neighbors"])
    if heads := set(data["heads"]):
        document.candidates = [c for c in document.candidates if document.get_offsets(c.head)[0] in heads]
    if document.is_truncated:
        warnings.warn(
            f"A sentence has so many mentions that each was paired only with its {data['max_neighbors']} nearest "
            'on either side. To pair more, raise "max_neighbors" in the config of rclus_triples.',
            stacklevel=2,
        )
    return document
