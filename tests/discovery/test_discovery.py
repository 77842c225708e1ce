import pytest
import spacy
import srsly
from typer.testing import CliRunner

from spacy_rclus.cli import app
from spacy_rclus.data.document import AnalyzedDoc
from spacy_rclus.data.storage import get_mentions
from spacy_rclus.discovery import clustering
from spacy_rclus.discovery.draft import format_draft
from spacy_rclus.discovery.relations import discover_relations
from spacy_rclus.discovery.run import discover_corpus
from spacy_rclus.discovery.statements import find_statements
from spacy_rclus.errors import RclusError
from spacy_rclus.extraction import pipelines
from spacy_rclus.schema import Schema, parse_example
from spacy_rclus.text.lexicon.phrasing import inflect_third_person
from spacy_rclus.text.parse import Parse

PHRASES = {
    "Maria Lopez was born in Paris in 1950.": [
        "Maria Lopez was born in Paris",
        "Maria Lopez was born in 1950",
    ],
    "Born in Paris, Maria Lopez smiled.": ["Maria Lopez was born in Paris"],
    "Google was founded by John Carter.": ["Google was founded by John Carter"],
    "John Carter founded Google in 1998.": ["John Carter founded Google"],
    "Maria Lopez and John Carter reside in Berlin.": [
        "Maria Lopez resides in Berlin",
        "John Carter resides in Berlin",
    ],
    "Maria Lopez grew up in Berlin.": ["Maria Lopez grew up in Berlin"],
    "Maria Lopez has worked for Google.": ["Maria Lopez has worked for Google"],
    "Maria Lopez received a law degree from Harvard University.": [
        "Maria Lopez received a degree from Harvard University"
    ],
    "Google's founder, John Carter, smiled.": ["John Carter is the founder of Google"],
    "Maria Lopez served as vice president of Google.": ["Maria Lopez is the vice president of Google"],
    "Siemens is a large company based in Munich.": ["Siemens was based in Munich"],
    "Maria Lopez is a French engineer.": ["Maria Lopez is French"],
    "Siemens is part of Google.": ["Siemens is part of Google"],
    "Maria Lopez never visited Berlin.": [],
    "Maria Lopez may visit Berlin.": [],
    "Maria Lopez said on Tuesday that it rained.": [],
}
PEOPLE = ["Maria Lopez", "John Carter", "Susan Miller", "David Chen"]
CORPUS = [
    *(f"{name} founded Microsoft." for name in PEOPLE),
    *(f"Google was founded by {name}." for name in PEOPLE[:2]),
    *(f"{name} is the founder of Siemens." for name in PEOPLE[:2]),
    *(f"{name} was born in Paris in 1950." for name in PEOPLE),
    *(f"{name} died in Berlin." for name in PEOPLE[:3]),
]


def list_statements(nlp, texts):
    parses = map(Parse, nlp.pipe(texts, disable=["rclus_pattern_labeler"]))
    return [list(find_statements(AnalyzedDoc(parse, get_mentions(parse), []))) for parse in parses]


@pytest.fixture
def run_discover(rules, tmp_path, monkeypatch):
    monkeypatch.setattr(pipelines, "load_pipeline", lambda name: rules)
    monkeypatch.chdir(tmp_path)

    def run_command(texts, *options):
        srsly.write_jsonl("corpus.jsonl", [{"text": text} for text in texts])
        return CliRunner().invoke(app, ["discover", "corpus.jsonl", *options], catch_exceptions=False)

    return run_command


def test_each_construction_gives_a_grammatical_phrase(rules):
    phrases = [
        [
            predicate.phrase.format(head=document.get_text(c.head), tail=document.get_text(c.tail))
            for document, c, predicate in statements
        ]
        for statements in list_statements(rules, PHRASES)
    ]
    assert dict(zip(PHRASES, phrases)) == PHRASES


def test_third_person_inflection():
    verbs = ["carry", "play", "teach", "go", "have"]
    assert list(map(inflect_third_person, verbs)) == ["carries", "plays", "teaches", "goes", "has"]


def test_draft_merges_synonyms_and_extracts(run_discover, base, monkeypatch):
    monkeypatch.setattr(clustering, "PATHS_PER_CLUSTER", 2)
    result = run_discover(CORPUS + CORPUS[:1], "--output", "new/schema.yml")
    assert "8  founded" in result.output
    schema = Schema.load("new/schema.yml")
    assert set(schema.labels) == {"founded", "born_in_place", "born_in_date", "died_in"}
    founded = schema.relations["founded"]
    assert (founded.head, founded.tail, founded.triggers) == (("PERSON",), ("ORG",), ("found", "founder"))
    assert founded.phrase == ("{head} founded {tail}", "{head} is the founder of {tail}")
    assert len(founded.examples) == 3 and {parse_example(e)[0] for e in founded.examples} < set(CORPUS)
    nlp = spacy.blank("en", vocab=base.vocab)
    nlp.add_pipe("rclus_triples")
    nlp.add_pipe("rclus_pattern_labeler", config={"schema": "new/schema.yml"})
    doc = nlp(base("Boeing was founded by Peter Smith. Anna Berg died in Oslo."))
    assert [(r.head.text, r.label, r.tail.text) for r in doc._.relations] == [
        ("Peter Smith", "founded", "Boeing"),
        ("Anna Berg", "died_in", "Oslo"),
    ]


def test_existing_schema_is_replaced_only_with_overwrite(run_discover, tmp_path):
    path = tmp_path / "schema.yml"
    path.write_text("# mine")
    with pytest.raises(RclusError, match="--overwrite"):
        run_discover(CORPUS[:1], "-o", "schema.yml")
    with pytest.raises(RclusError, match="No relation was found in 10 characters"):
        run_discover(["It rained."], "-o", "schema.yml", "--overwrite")
    with pytest.raises(RclusError, match="not a YAML file"):
        run_discover(CORPUS[:1], "-o", "corpus.jsonl", "--overwrite")
    with pytest.raises(RclusError, match="corpus.jsonl"):
        run_discover([], "-o", "schema.yml", "--overwrite")
    assert path.read_text() == "# mine"
    run_discover(CORPUS[:1], "-o", "schema.yml", "--overwrite")
    assert "# count: 1 sentence\n  founded:" in path.read_text()


def test_corpus_text_stays_text_in_the_yaml(rules, tmp_path):
    texts = [
        'Maria Lopez founded Microsoft, and wrote "a: \\n # b" in *c &d \x1b.',
        "John Carter\nfounded Microsoft.",
        "Susan Miller founded Microsoft with {head: a template}.",
    ]
    statements = [statement for found in list_statements(rules, texts) for statement in found]
    relations = discover_relations(statements, 1, encoder=None)
    (tmp_path / "schema.yml").write_text(format_draft(relations), encoding="utf8")
    [loaded] = Schema.load(tmp_path / "schema.yml").relations.values()
    assert loaded == relations[0].definition and relations[0].sentence_count == 3
    assert [parse_example(e)[0] for e in loaded.examples] == ["John Carter founded Microsoft.", texts[0]]


def test_synonyms_merge_across_voices_and_opposites_stay_apart(rules):
    texts = ["Nokia was bought by Microsoft.", "Google purchased Motorola.", "Siemens sold Nokia."]
    relations = discover_corpus(rules, [{"text": text} for text in texts])
    assert [sorted(relation.definition.triggers) for relation in relations] == [["buy", "purchase"], ["sell"]]


def test_given_spans_supply_the_types(rules):
    spans = [{"start": 0, "end": 7, "label": "DRUG"}, {"start": 17, "end": 25, "label": "enzyme: no"}]
    [relation] = discover_corpus(rules, [{"text": "Heparin inhibits thrombin.", "spans": spans}])
    assert (relation.name, relation.definition.head, relation.definition.tail) == (
        "inhibits",
        ("DRUG",),
        ("enzyme: no",),
    )


def test_reserved_names_are_avoided(rules):
    [statements] = list_statements(rules, CORPUS[:1])
    [relation] = discover_relations(statements, 1, reserved_names={"founded", "founded_organization"})
    assert relation.name == "founded_organization_2"


def test_other_languages_are_refused():
    with pytest.raises(RclusError, match='language is "de"'):
        discover_corpus(spacy.blank("de"), [{"text": "Ada wohnt in Oslo."}])


def test_no_statement_moves_to_types_whose_own_statements_have_moved(rules):
    labels = [("FAC", "ORG")] + [("ORG", "PERSON")] * 3 + [("PERSON",)] * 9
    texts = [f"{name} died in {city}." for name in PEOPLE for city in ("Berlin", "Paris", "Rome", "Oslo")]
    statements = [
        statement._replace(
            candidate=statement.candidate._replace(head=statement.candidate.head._replace(labels=head_labels))
        )
        for [statement], head_labels in zip(list_statements(rules, texts), labels)
    ]
    relations = discover_relations(statements, 5, encoder=None)
    assert [(r.definition.head, r.sentence_count) for r in relations] == [(("PERSON",), 12), (("FAC",), 1)]


def test_a_trigger_includes_a_directional_preposition(rules, base):
    [statements] = list_statements(rules, ["Maria Lopez moved to Berlin."])
    [relation] = discover_relations(statements, 1, encoder=None)
    nlp = spacy.blank("en", vocab=base.vocab)
    nlp.add_pipe("rclus_triples")
    nlp.add_pipe("rclus_pattern_labeler").schema = Schema(relations={relation.name: relation.definition})
    doc = nlp(base("John Carter moved from Oslo. Anna Berg moves to Rome. David Chen moved in 1990 to Lima."))
    assert [r.tail.text for r in doc._.relations] == ["Rome", "Lima"]
