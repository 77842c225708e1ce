import numpy as np
import pytest

from spacy_rclus import Schema
from spacy_rclus.checking.check import check_schema
from spacy_rclus.entity_typing.corpus import label_corpus_spans
from spacy_rclus.entity_typing.known_names import list_argument_names
from spacy_rclus.entity_typing.settings import TypingSettings
from spacy_rclus.models import phrase_embedding
from spacy_rclus.models.entailment import NLIModel
from spacy_rclus.text.parse import Parse

from .conftest import MINERALS, ROCKS


@pytest.fixture(autouse=True)
def planted_vectors(monkeypatch):
    """The minerals share one vector, the rocks another, and all other phrases a third."""

    def embed_phrases(name, phrases):
        groups = [*MINERALS, "a mineral"], [*ROCKS, "a rock or stone"]
        indices = [next((i for i, group in enumerate(groups) if phrase in group), 2) for phrase in phrases]
        return np.eye(3, dtype=np.float32)[indices]

    monkeypatch.setattr(phrase_embedding, "embed_phrases", embed_phrases)


@pytest.fixture(scope="module")
def parses(base, geology_texts):
    return [Parse(base(" ".join(geology_texts)))]


def test_scores_generalize_beyond_the_budget(parses, geology_schema, geology_nli):
    geology_nli.clear()
    settings = TypingSettings(queries_per_type=24)
    corpus = label_corpus_spans(parses, Schema.load(geology_schema), NLIModel("fake"), settings)
    assert len(geology_nli) <= 48
    assert not set(MINERALS) <= {premise for premise, _ in geology_nli}
    assert set(corpus.coverage.name_counts["MINERAL"]) == set(MINERALS)


def test_known_names_need_no_model(parses, geology_schema):
    entities = geology_schema["entities"] | {"ROCK": {"description": "a rock", "words": ["Slate"]}}
    schema = Schema.load(geology_schema | {"entities": entities})
    names = list_argument_names(schema, [("basalt", "contains", "olivine")], "kb")
    corpus = label_corpus_spans(parses, schema, None, TypingSettings(queries_per_type=0), names=names)
    assert corpus.coverage.name_counts == {"MINERAL": {"olivine": 9}, "ROCK": {"slate": 9, "basalt": 9}}


def test_a_check_names_an_unmatched_description(base, geology_schema, geology_texts, geology_nli):
    entities = geology_schema["entities"] | {
        "ROCK": {"description": "a spaceship"},
        "LAW": {"description": "a law"},
    }
    records = [{"id": "1", "text": " ".join(geology_texts[:9])}]
    findings = check_schema(base, Schema.load(geology_schema | {"entities": entities}), records)
    assert findings.types["MINERAL"].mention_count == 9
    assert findings.errors[0].startswith('entity type "ROCK": the description "a spaceship" matches nothing')
    assert any('"LAW": the base pipeline has this label too' in warning for warning in findings.warnings)
