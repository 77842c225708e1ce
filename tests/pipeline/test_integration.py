"""The components among spaCy's own components and tools."""

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

import spacy_rclus
from spacy_rclus import RclusError, Suggestion
from spacy_rclus.corpus import to_record
from spacy_rclus.data.storage import get_mentions
from spacy_rclus.text.parse import Parse

from .helpers import BORN, FOUNDED, PATTERNS, TEXT, TRIPLES, get_facts


def use_schema(head="ORG", **entities):
    relations = {"founded_by": FOUNDED["relations"]["founded_by"] | {"head": head}, **BORN["relations"]}
    return "rclus_pattern_labeler", {"schema": {"entities": entities, "relations": relations}}


@pytest.mark.parametrize("component", [use_schema("Org"), use_schema("AGENT", FIRM=["ORGG"], AGENT=["FIRM"])])
def test_an_entity_type_that_nothing_produces_is_an_error(build_pipeline, component):
    with pytest.raises(RclusError, match='relation "founded_by": nothing produces the entity type'):
        build_pipeline(TRIPLES, component)(TEXT)


def test_given_spans_may_have_types_that_the_pipeline_lacks(build_pipeline):
    nlp = build_pipeline(TRIPLES, use_schema("FIRM"))
    doc = nlp.make_doc(TEXT)
    doc.spans["rclus"] = [Span(doc, 0, 1, "FIRM"), Span(doc, 4, 6, "PERSON")]
    assert get_facts(nlp(doc)) == [("Microsoft", "founded_by", "Bill Gates")]


def test_the_default_schema_works_with_a_few_entity_types(build_pipeline):
    patterns = [{"label": "ORG", "pattern": "Microsoft"}, {"label": "PERSON", "pattern": "Bill Gates"}]
    nlp = build_pipeline(("entity_ruler", {}), TRIPLES, PATTERNS)
    nlp.remove_pipe("ner")
    nlp.get_pipe("entity_ruler").add_patterns(patterns)
    assert ("Microsoft", "founded_by", "Bill Gates") in get_facts(nlp(TEXT))


@pytest.mark.parametrize("disabled", ["tagger", "attribute_ruler"])
def test_missing_tags_are_an_error(rules, disabled):
    with pytest.raises(RclusError, match="part-of-speech"), pytest.warns():
        rules(TEXT, disable=[disabled])


def test_the_lemmatizer_is_optional(rules):
    text = "Tom Reed denied that he founded Intel. Mary Shaw was charged with murders."
    expected, actual = (
        spacy_rclus.get_relations(rules(text, disable=d), facts_only=False) for d in ([], ["lemmatizer"])
    )
    assert {r.modality for r in expected} == {"fact", "negated"} and repr(actual) == repr(expected)


def test_merging_noun_chunks_is_an_error_where_it_would_change_the_relations(build_pipeline):
    text, merger = "Microsoft founder Bill Gates spoke.", ("merge_noun_chunks", {})
    with pytest.raises(RclusError, match='"merge_noun_chunks" runs before rclus_triples'):
        build_pipeline(merger, TRIPLES, PATTERNS)(text)
    nlp = build_pipeline(TRIPLES, PATTERNS, merger)
    assert len(nlp(TEXT)._.relations) == 2
    with pytest.raises(RclusError, match="merged into the token"):
        get_facts(nlp(text))


@pytest.mark.filterwarnings("ignore:.W101")
def test_a_doc_that_lost_its_data_is_an_error(rules):
    doc = rules(TEXT)
    copies = [
        doc[7:].as_doc(),
        doc[7:].as_doc(copy_user_data=True),
        Doc.from_docs([doc, doc]),
        *DocBin(docs=[doc]).get_docs(doc.vocab),
    ]
    for copy in copies:
        with pytest.raises(RclusError, match="no relation data"):
            get_facts(copy)


def test_the_error_handler_is_called(build_pipeline):
    def fail(head, tail):
        raise KeyError(head.text)

    spacy_rclus.labeling_functions.register("under_test", func=fail)
    nlp, failures = build_pipeline(TRIPLES, ("rclus_function_labeler", {"functions": ["under_test"]})), []
    for _, component in nlp.pipeline[-2:]:  # The base's components are shared with other tests.
        component.set_error_handler(lambda name, component, docs, error: failures.append(name))
    assert [doc.text for doc in nlp.pipe([TEXT, "It rained."], batch_size=1)] == ["It rained."]
    assert failures == ["rclus_function_labeler"]


def test_analyze_pipes_finds_a_missing_mention_finder(build_pipeline):
    assert build_pipeline(PATTERNS).analyze_pipes()["problems"]["rclus_pattern_labeler"] == ["doc._.rclus"]
    assert not build_pipeline(TRIPLES, PATTERNS).analyze_pipes()["problems"]["rclus_pattern_labeler"]


def test_evaluation_on_docs_without_relation_data_scores_the_other_components(base, request):
    saved = spacy.load(request.config.rootpath / "tests/released/samples/pipelines/fast")
    nlp = spacy.load("en_core_web_md")
    for name in saved.pipe_names:
        nlp.add_pipe(name, source=saved)
    scores = nlp.evaluate([Example(nlp.make_doc(TEXT), base(TEXT))])
    assert scores["ents_f"] == 1 and scores["rel_f"] is None


def test_a_low_threshold_lowers_the_gate(base, request):
    nlp = spacy.load(request.config.rootpath / "tests/released/samples/pipelines/classifier")
    nlp.get_pipe("rclus_classifier").threshold = 0.0001
    scores = [r.score for r in nlp(base("Mary Shaw flew to Berlin. Tom Reed visited Rome."))._.relations]
    assert scores and min(scores) < 0.1


def test_relations_convert_to_a_data_frame(rules):
    frame = pytest.importorskip("pandas").DataFrame(rules(TEXT)._.relations)
    assert list(frame["label"]) == ["founded_by", "place_of_birth"] and frame["head"][0].text == "Microsoft"


def test_truncation_is_recorded(build_pipeline):
    nlp = build_pipeline(("rclus_triples", {"max_neighbors": 1}), PATTERNS)
    with pytest.warns(UserWarning, match="max_neighbors"):
        doc = nlp("Bill Gates and Paul Allen founded Microsoft.")
    assert to_record(doc, {})["truncated"] == {"max_neighbors": 1}
    assert "truncated" not in to_record(nlp("Bill Gates founded Microsoft."), {})


def test_a_registered_suggester_adds_mentions(build_pipeline):
    @spacy_rclus.mention_suggesters.register("under_test")
    def suggest_bakeries(parses, schema):
        return [
            [Suggestion(t.i, t.i + 1, ("SHOP",)) for t in parse.doc if t.text == "bakery"] for parse in parses
        ]

    nlp = build_pipeline(("rclus_triples", {"suggesters": ["under_test"]}), use_schema("SHOP"))
    assert get_facts(nlp("A bakery was founded by Tom Reed.")) == [("bakery", "founded_by", "Tom Reed")]


def test_an_entity_id_spans_sentences_and_a_relation_does_not(rules):
    doc = rules("Tom Reed was born in Paris. Mary Shaw met Tom Reed in Rome.")
    ids = [m.entity for m in get_mentions(Parse(doc)) if doc[m.start].text == "Tom"]
    assert len(ids) == 2 and len(set(ids)) == 1
    assert [(r.head.start, r.tail.text) for r in doc._.relations] == [(0, "Paris")]


@pytest.mark.parametrize(
    ("words", "text", "expected"),
    [
        (["BEA", "NO"], "It is a gas with no smell, unlike NO.", ["NO"]),
        (["CAT"], "The cats and a cat saw CAT.", ["CAT"]),
        (["notable", "sugar cane"], "We had no table and not able hands, but sugarcane.", ["sugarcane"]),
        (["COFFEE", "vitamin B12"], "We like coffee and Vitamin b12.", ["coffee", "Vitamin b12"]),
    ],
)
def test_word_list_matches_are_stored_mentions(build_pipeline, words, text, expected):
    doc = build_pipeline(TRIPLES, use_schema("THING", THING={"words": words}))(text)
    mentions = to_record(doc, {})["mentions"]
    assert [text[m["start"] : m["end"]] for m in mentions if m["label"] == "THING"] == expected


@pytest.mark.parametrize(
    "factory",
    [
        "rclus",
        "rclus_pattern_labeler",
        "rclus_function_labeler",
        "rclus_entailment_labeler",
        "rclus_kb_labeler",
        "rclus_clusterer",
        "rclus_rehession",
        "rclus_classifier",
    ],
)
def test_threshold_comes_from_the_config(factory):
    component = spacy.blank("en").add_pipe(factory, config={"threshold": 0.9})
    assert set(component.resolve_thresholds().values()) == {0.9}
