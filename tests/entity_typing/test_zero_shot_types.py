import pytest
import spacy
from spacy.tokens import Span

from spacy_rclus import RclusError, Schema, explain, explain_span
from spacy_rclus.entity_typing.candidates import find_candidates
from spacy_rclus.text.lexicon.type_descriptions import normalize_description, split_alternatives
from spacy_rclus.text.parse import Parse


@pytest.fixture(scope="module")
def pipeline(geology_nli):
    nlp = spacy.load("en_core_web_md")
    nlp.add_pipe("rclus")
    return nlp


@pytest.fixture
def nlp(pipeline, geology_schema):
    pipeline.get_pipe("rclus").schema = geology_schema
    return pipeline


def set_entities(nlp, **entities):
    schema = nlp.get_pipe("rclus").schema.to_dict()
    nlp.get_pipe("rclus").schema = schema | {"entities": schema["entities"] | entities}


def list_spans(doc):
    return [(span.text, span.label_) for span in doc.spans["rclus_entities"]]


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("a river, lake or ocean", ["a river", "a lake", "an ocean"]),
        ("The name of a ship or an aircraft.", ["a ship", "an aircraft"]),
        ("A statute or other law", ["a statute", "a law"]),
        ("software or hardware", ["software", "hardware"]),
        ("a law passed by a parliament or congress", ["a law passed by a parliament or congress"]),
        ("a small, edible fruit", ["a small, edible fruit"]),
    ],
)
def test_only_a_plain_list_is_split(description, expected):
    assert split_alternatives(normalize_description(description)) == expected


def test_candidates(base):
    parse = Parse(base("The Treaty of Rome and Apollo 11 inspired copper-based alloys near Lake Victoria."))
    texts = {parse.get_text(*token_range) for token_range in find_candidates(parse)}
    assert {"Treaty of Rome", "Apollo 11", "copper", "alloys", "Lake Victoria"} <= texts
    assert texts.isdisjoint({"Victoria", "based alloys", "inspired", "11", "The Treaty of Rome"})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Miners found pure quartz.", ["quartz"]),
        ("The quartz price rose.", ["quartz"]),
        ("They burn oil shale there.", ["oil shale"]),
        ("It is a quartz-bearing vein.", ["quartz"]),
        ("The minerals are rare.", []),
        ("They burn oil shale (OS), and OS is cheap.", ["oil shale", "OS", "OS"]),
        ("They run a mining institute (MICA), and MICA is large.", []),
        ("They  burn oil\nshale and\xa0basalt there.", ["oil\nshale", "basalt"]),
        ("", []),
    ],
)
def test_boundaries(nlp, text, expected):
    assert [text for text, _ in list_spans(nlp(text))] == expected


def test_described_and_stock_types_mix_and_entities_are_unchanged(nlp, base, geology_schema):
    mines = {
        "head": "ORG",
        "tail": "MINERAL",
        "phrase": "{head} mines {tail}",
        "patterns": "{head} mines {tail}",
    }
    nlp.get_pipe("rclus").schema = geology_schema | {
        "relations": geology_schema["relations"] | {"mines": mines}
    }
    text = "Norvik Systems Inc. mines garnet in Norway. Local granite contains quartz."
    doc = nlp(text)
    assert [(e.text, e.label_) for e in doc.ents] == [(e.text, e.label_) for e in base(text).ents]
    assert ("granite", "contains", "quartz") in {(f.head.name, f.relation, f.tail.name) for f in doc._.facts}
    verdicts = explain(nlp, doc, "Norvik", "garnet")
    assert [verdict.label for verdict in verdicts] == ["mines"]


def test_entities_are_set_on_request(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("rclus").mention_finder.typer, "annotate_ents", True)
    entities = [(entity.text, entity.label_) for entity in nlp("They found quartz in Norway.").ents]
    assert entities == [("quartz", "MINERAL"), ("Norway", "GPE")]


def test_a_schema_without_descriptions_makes_no_type_query(nlp, geology_nli):
    nlp.get_pipe("rclus").schema = "default"
    geology_nli.clear()
    assert "rclus_entities" not in nlp("They found olivine.").spans
    assert not geology_nli


def test_examples_override_the_model_and_are_explained(nlp):
    set_entities(
        nlp, MINERAL={"description": "a mineral", "examples": ["talc"], "counter_examples": ["mica"]}
    )
    doc = nlp("They sell talc, mica, water and pure quartz.")
    assert list_spans(doc) == [("talc", "MINERAL"), ("quartz", "MINERAL")]
    verdicts = {
        words: explain_span(nlp, doc, words)[0] for words in ("talc", "mica", "water", "pure quartz", "and")
    }
    assert {words: verdict.stage for words, verdict in verdicts.items()} == {
        "talc": "typed",
        "mica": "rejected",
        "water": "under the threshold",
        "pure quartz": "under the threshold",
        "and": "no candidate",
    }
    assert "boundary:modifier" in dict(verdicts["pure quartz"].votes)
    assert '"quartz" is typed MINERAL' in verdicts["pure quartz"].reason
    assert '"water" as MINERAL 0.00: under the threshold' in str(explain(nlp, doc, "water", "quartz"))


def test_a_description_that_matches_nothing_or_everything_is_named(nlp, geology_texts):
    set_entities(nlp, MINERAL={"description": "a spaceship"}, ROCK={"description": "a thing"})
    with pytest.warns(UserWarning) as warnings:
        nlp(" ".join(geology_texts * 2))
    messages = "\n".join(str(warning.message) for warning in warnings)
    assert '"MINERAL": the description "a spaceship" matches nothing' in messages
    assert '"ROCK": the description "a thing" matches nearly every phrase' in messages


def test_rules_take_another_recognizers_spans_and_refuse_a_bare_description(base, geology_schema):
    schema = Schema.load(geology_schema)
    nlp = spacy.blank("en", vocab=base.vocab)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Norway"}])
    nlp.add_pipe("rclus_triples")
    nlp.add_pipe("rclus_pattern_labeler").schema = schema
    with pytest.raises(RclusError, match='"ROCK" has a description, which rules alone cannot apply'):
        nlp(base("In Norway, granite contains quartz."))
    for key in ("rclus_entities", "rclus", None):
        doc = base("In Norway, granite contains quartz.")
        spans = [Span(doc, 3, 4, "ROCK"), Span(doc, 5, 6, "MINERAL")]
        if key:
            doc.spans[key] = spans
        else:
            doc.set_ents(spans, default="unmodified")
        assert [(r.head.text, r.tail.text) for r in nlp(doc)._.relations] == [("granite", "quartz")]
