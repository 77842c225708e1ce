import pytest
import spacy
from spacy.tokens import DocBin

from spacy_rclus.errors import RclusError

BLANK = spacy.blank("en")


@pytest.fixture
def read_docs(tmp_path, load_records):
    def read_docs(*docs, **options):
        DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "c.spacy")
        return load_records(tmp_path / "c.spacy", **options)

    return read_docs


def make_rel_doc(rel):
    doc = BLANK("Ada Lee married Bo Ek.")
    doc.ents = [doc.char_span(0, 7, "PERSON"), doc.char_span(16, 21, "PERSON")]
    doc.user_data["._.", "rel", None, None] = rel
    return doc


def test_entities_are_given_spans_and_reported(read_docs):
    without_entities, annotated = map(BLANK, ["Nothing.", "Ada left."])
    without_entities.set_ents([])
    annotated.ents = [annotated.char_span(0, 3, "PERSON")]
    annotated.user_data["id"] = "x"
    with pytest.warns(UserWarning, match="1 Doc.* have entities or spans, such as c.spacy:2"):
        first, second = read_docs(without_entities, annotated)
    assert first == {"id": "c.spacy:1", "text": "Nothing."}
    assert second == {"id": "x", "text": "Ada left.", "spans": [{"start": 0, "end": 3, "label": "PERSON"}]}


def test_extracted_doc_has_relations_and_no_given_spans(rules, read_docs):
    (record,) = read_docs(rules("Bill Gates founded Microsoft."))
    assert "spans" not in record and "founded_by" in [relation["label"] for relation in record["relations"]]


def test_rel_component_gold(read_docs):
    gold = {(0, 3): {"spouse": 1.0, "boss": 0.0}, (3, 0): {"spouse": 0.0, "boss": 0.0}}
    positive, negative = read_docs(make_rel_doc(gold), make_rel_doc({}))
    assert positive["relations"] == [{"head": [0, 7], "tail": [16, 21], "label": "spouse"}]
    assert negative["relations"] == []


@pytest.mark.filterwarnings("ignore:.*have entities")
def test_rel_component_predictions_are_read_only_on_request(read_docs):
    doc = make_rel_doc({(3, 0): {"spouse": 0.8, "boss": 0.3}})
    assert "relations" not in read_docs(doc)[0]
    (record,) = read_docs(doc, read_predictions=True)
    assert record["relations"] == [{"head": [16, 21], "tail": [0, 7], "label": "spouse"}]


@pytest.mark.parametrize(("rel", "message"), [({(0, 2): {"x": 1}}, "names token 2"), (["x"], "is not")])
def test_invalid_rel_data(read_docs, rel, message):
    with pytest.raises(RclusError, match=f"Doc 1: doc._.rel {message}"):
        read_docs(make_rel_doc(rel))
