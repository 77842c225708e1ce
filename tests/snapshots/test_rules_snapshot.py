"""The candidates, votes and relations of the rules on a fixed corpus. Update it only for a deliberate change."""

import json
from pathlib import Path

import pytest
import spacy

from spacy_rclus import Schema, get_relations
from spacy_rclus.labeling.patterns import Patterns
from spacy_rclus.labeling.structure import label_inverse, label_modality, label_structure
from spacy_rclus.pipeline.migration import VERSION_1_PATTERN_MODEL

SNAPSHOTS = [json.loads(line) for line in Path(__file__).with_name("rules.jsonl").read_bytes().splitlines()]


@pytest.fixture(scope="module")
def labeler():
    """Has fixed weights and labels, so that refitting the label model does not change the relations."""
    schema = Schema.load().to_dict()
    del schema["relations"]["acquired"]
    labeler = spacy.blank("en").add_pipe("rclus_pattern_labeler", config={"threshold": 0.5, "schema": schema})
    labeler.label_model = VERSION_1_PATTERN_MODEL
    return labeler


@pytest.fixture(scope="module")
def docs(rules, labeler):
    texts = (snapshot["text"] for snapshot in SNAPSHOTS)
    return list(labeler.pipe(rules.pipe(texts, disable=["rclus_pattern_labeler"])))


def test_candidates_and_label_matrix(docs, labeler):
    patterns = Patterns(labeler.schema, labeler.lexicon)
    for doc, snapshot in zip(docs, SNAPSHOTS, strict=True):
        table = labeler.analyzer.build_table([doc])
        assert [list(table.documents[0].get_key(c)) for c in table.candidates] == snapshot["candidates"]
        matrix = patterns(table)
        matrix = matrix + label_inverse(table, matrix) + label_structure(table) + label_modality(table)
        entries = {name: sorted(matrix.entries[matrix.is_from(name)].tolist()) for name in snapshot["votes"]}
        assert entries == snapshot["votes"], doc.text
        assert matrix.is_from(*entries, "structure:reverse order", "structure:weak trigger").all(), doc.text


def test_relations(docs):
    for doc, snapshot in zip(docs, SNAPSHOTS, strict=True):
        actual = {
            (
                r.head.start_char,
                r.head.end_char,
                r.label,
                r.tail.start_char,
                r.tail.end_char,
                r.modality,
            ): r.score
            for r in get_relations(doc, facts_only=False, every_mention=True)
        }
        expected = {(*row[:5], row[6]): row[5] for row in snapshot["relations"]}
        assert actual == pytest.approx(expected, abs=0.002), doc.text
