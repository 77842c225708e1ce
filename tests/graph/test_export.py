import codecs
import csv
import json

import networkx
import pytest
import rdflib
from typer.testing import CliRunner

from spacy_rclus import RclusError
from spacy_rclus.cli import app
from spacy_rclus.graph import merge_facts, page, write_graph

MARKUP = '</script><img src=x onerror="alert(1)"> & \\ """'
FORMULA = "=1+1"
RCLUS = rdflib.Namespace("urn:rclus:v1:")


@pytest.fixture
def records(make_record):
    return [
        make_record(
            "🎻 [Åse Berg|PERSON] was born in [Oslo|GPE]. [She|PERSON] married\n[Tom Lund|PERSON|http://example.org/tom].",
            (0, "place_of_birth", 1, {"score": 0.95}),
            (2, "spouse", 3, {"sentence": [29, 50]}),
            (3, "spouse", 2, {"sentence": [29, 50]}),
            id="åse",
        ),
        make_record(
            f"[{FORMULA}|ORG] is part of [{MARKUP}|ORG].", (0, "part of", 1, {"score": 0.6}), id="@two"
        ),
    ]


@pytest.fixture
def kb(tmp_path):
    path = tmp_path / "kb.tsv"
    path.write_text(
        "head\trelation\ttail\nÅse Berg\tplace_of_birth\tLima\nÅse Berg\tspouse\tTom Lund\n", "utf-8"
    )
    return path


@pytest.fixture
def export_graph(records, kb, tmp_path):
    def write_file(suffix):
        write_graph(merge_facts(records, kb=kb), path := tmp_path / f"graph{suffix}")
        return path

    return write_file


EXPECTED = {
    ("Åse Berg", "place_of_birth", "Oslo", 0.95, 1, "conflicting"),
    ("Åse Berg", "spouse", "Tom Lund", 0.9, 1, "known"),
    (FORMULA, "part of", MARKUP, 0.6, 1, "new"),
}


def test_csv(export_graph):
    path = export_graph(".csv")
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert list(rows[0])[:6] == ["head", "relation", "tail", "score", "count", "status"]
    assert list(rows[0].values())[:7] == [
        "Åse Berg",
        "place_of_birth",
        "Oslo",
        "0.95",
        "1",
        "conflicting",
        "Lima",
    ]
    assert rows[1]["sentence"] == "She married\nTom Lund."
    assert (rows[2]["head"], rows[2]["tail"], rows[2]["document"]) == (f"'{FORMULA}", MARKUP, "'@two")
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())


def test_json_lines(export_graph, records):
    rows = [json.loads(line) for line in export_graph(".jsonl").read_bytes().splitlines()]
    assert {
        tuple(r[k] for k in ("head", "relation", "tail", "score", "count", "status")) for r in rows
    } == EXPECTED
    (evidence,) = rows[1]["evidence"]
    assert [records[0]["text"][slice(*evidence[role])] for role in ("head", "tail")] == ["She", "Tom Lund"]


def test_graphml(export_graph):
    graph = networkx.read_graphml(export_graph(".graphml"))
    names = dict(graph.nodes(data="label"))
    edges = list(graph.edges(data=True))
    assert {
        (names[a], e["relation"], names[b], e["score"], e["count"], e["status"]) for a, b, e in edges
    } == EXPECTED
    assert json.loads(edges[0][2]["evidence"])[0]["document"] == "åse"


def test_graphml_drops_control_characters(make_record, tmp_path):
    write_graph(merge_facts([make_record("[A\x01B|ORG] in [C|GPE]", (0, "in", 1))]), tmp_path / "g.graphml")
    assert networkx.read_graphml(tmp_path / "g.graphml").nodes["a\\u0001b"]["label"] == "A B"


def test_turtle(export_graph):
    graph = rdflib.Graph().parse(export_graph(".ttl"))
    rows = graph.query(
        """SELECT ?a ?p ?b ?score ?count ?status ?sentence WHERE {
            ?s ?p ?o . ?s rdfs:label ?a . ?o rdfs:label ?b .
            [] rdf:subject ?s ; rdf:predicate ?p ; rdf:object ?o ; v:score ?score ; v:count ?count ;
                v:status ?status ; v:evidence/v:sentence ?sentence }""",
        initNs={"v": RCLUS, "rdf": rdflib.RDF, "rdfs": rdflib.RDFS},
    )
    actual = {tuple(term.toPython() for term in row) for row in rows}
    prefixed = {(a, f"urn:rclus:relation:{p.replace(' ', '%20')}", *rest) for a, p, *rest in EXPECTED}
    assert {row[:6] for row in actual} == prefixed
    assert "She married\nTom Lund." in {row[6] for row in actual}
    assert graph.value(rdflib.URIRef("http://example.org/tom"), rdflib.RDFS.label).toPython() == "Tom Lund"


def test_too_many_facts_for_a_page(export_graph, tmp_path, monkeypatch):
    monkeypatch.setattr(page, "MAX_FACTS", 2)
    with pytest.raises(RclusError, match="up to 2 facts, and there are 3"):
        export_graph(".html")
    assert not (tmp_path / "graph.html").exists()


def test_an_empty_graph(tmp_path):
    for suffix in ("csv", "jsonl", "graphml", "ttl", "html", "neo4j"):
        write_graph([], tmp_path / f"g.{suffix}")
    assert not networkx.read_graphml(tmp_path / "g.graphml") and not rdflib.Graph().parse(tmp_path / "g.ttl")


@pytest.mark.parametrize(
    ("kb_id", "expected"),
    [
        ("https://example.org:80/Malm%C3%B6_(å)?a=b#c", "https://example.org:80/Malm%C3%B6_(å)?a=b#c"),
        ("urn:isbn:123", "urn:isbn:123"),
        ("http://example.org/5%_off", "urn:rclus:id:http%3A%2F%2Fexample.org%2F5%25_off"),
        ("http://example.org/a#b#c", "urn:rclus:id:http%3A%2F%2Fexample.org%2Fa%23b%23c"),
        ("http://example.org/[a", "urn:rclus:id:http%3A%2F%2Fexample.org%2F%5Ba"),
        ("http://example.org:port/", "urn:rclus:id:http%3A%2F%2Fexample.org%3Aport%2F"),
    ],
)
def test_only_a_valid_iri_is_used_as_a_node_iri(make_record, tmp_path, kb_id, expected):
    record = make_record(f"[Norvik|ORG|{kb_id}] left [Oslo|GPE].", (0, "left", 1))
    write_graph(merge_facts(record), path := tmp_path / "graph.ttl")
    node = rdflib.Graph().parse(path).value(predicate=RCLUS.kb_id, object=rdflib.Literal(kb_id))
    assert str(node) == expected


def test_existing_file_needs_overwrite_and_is_kept_after_a_failure(records, make_record, tmp_path):
    path, facts = tmp_path / "facts.csv", merge_facts(records)
    path.write_text("my notes")
    with pytest.raises(RclusError, match="overwrite=True"):
        write_graph(facts, path)
    with pytest.raises(RclusError, match="not valid Unicode"):
        write_graph(merge_facts(make_record("[A\udc80|ORG] in [B|GPE]", (0, "in", 1))), path, overwrite=True)
    assert path.read_text() == "my notes"
    write_graph(facts, path, overwrite=True)
    assert "Åse Berg" in path.read_text("utf-8")


@pytest.fixture
def run_graph(records, tmp_path):
    """Run `rclus graph` on `records`, and return its output or error message."""
    input_path = tmp_path / "extracted.jsonl"
    input_path.write_text("".join(json.dumps(record) + "\n" for record in records))

    def run_command(output_name, *options):
        arguments = ["graph", input_path, "--output", tmp_path / output_name, *options]
        result = CliRunner().invoke(app, list(map(str, arguments)))
        return str(result.exception or result.output)

    return run_command


def test_command_prints_counts_and_needs_overwrite(run_graph, kb):
    assert "3 facts, 1 conflicting, 1 known, 1 new." in run_graph(
        "facts.CSV", "--kb", kb, "--schema", "default"
    )
    assert "Pass --overwrite" in run_graph("facts.CSV")
    output = run_graph("facts.CSV", "--min-score", "0.7", "--overwrite")
    assert "2 facts.\nDropped 1 relation(s): 1 below --min-score." in output


@pytest.mark.parametrize(
    ("output_name", "message"),
    [
        ("extracted.jsonl", "among the inputs"),
        ("facts.graphm", 'Did you mean ".graphml"'),
        ("facts.csv.gz", 'extension ".gz"'),
        ("kb.tsv/facts.csv", "is not a directory"),
        ("facts.csv", "missing.tsv: no such file"),
    ],
)
def test_command_rejects_invalid_paths(run_graph, kb, output_name, message):
    assert message in run_graph(output_name, "--overwrite", "--kb", kb.with_name("missing.tsv"))


def test_command_takes_several_inputs_and_keeps_an_alias_table(run_graph, make_fact_record, tmp_path):
    (other := tmp_path / "other.jsonl").write_text(json.dumps(make_fact_record("Norvik", "Lund")))
    assert "4 facts" in run_graph("facts.csv", other)
    assert "norvik,Norvik,ORG," in (tmp_path / "facts.aliases.csv").read_text("utf-8")
    assert "among the inputs" in run_graph("facts.csv", "--aliases", tmp_path / "facts.csv", "--overwrite")


DETAILS = {"start_date": "2019-03", "end_date": "2022", "temporal_status": "ended"}
METADATA = {"url": "https://example.org/a?b=1&c=2", "date": "2023-01-05", "tags": ["a", "b"], "=note": "@x"}


@pytest.fixture
def export_dated_fact(make_fact_record, tmp_path):
    head, fact = {"name": "Norvik Systems", "aliases": ["NS"]}, DETAILS | {"qualifiers": {"price": "$4m"}}
    facts = merge_facts(make_fact_record(head, "Lund", fact=fact, evidence={"page": 3}, **METADATA))

    def write_file(suffix, **options):
        write_graph(facts, path := tmp_path / f"graph{suffix}", **options)
        return path

    return write_file


def read_csv_rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def assert_dated(fact, evidence):
    assert fact.items() >= DETAILS.items()
    assert (evidence["page"], evidence["metadata"]) == (3, METADATA)


def test_csv_has_dates_and_fields(export_dated_fact):
    (row,) = read_csv_rows(export_dated_fact(".csv"))
    expected = {
        "qualifiers.price": "$4m",
        "page": "3",
        "head_node": "norvik systems",
        "metadata.=note": "'@x",
    }
    assert row.items() >= (DETAILS | expected | {"metadata.url": METADATA["url"]}).items()


def test_json_lines_have_dates_and_fields(export_dated_fact):
    row = json.loads(export_dated_fact(".jsonl").read_bytes())
    assert_dated(row, *row["evidence"])
    assert (row["qualifiers"], row["head_node"]) == ({"price": "$4m"}, "norvik systems")


def test_graphml_has_node_ids_aliases_dates_and_fields(export_dated_fact):
    graph = networkx.read_graphml(export_dated_fact(".graphml"))
    edge = graph.edges["norvik systems", "lund"]
    assert_dated(edge, *json.loads(edge["evidence"]))
    assert json.loads(edge["qualifiers"]) == {"price": "$4m"}
    assert json.loads(graph.nodes["norvik systems"]["aliases"]) == ["NS"]


def test_turtle_has_aliases_dates_and_fields(export_dated_fact):
    graph = rdflib.Graph().parse(export_dated_fact(".ttl"))
    expected = {RCLUS[key]: value for key, value in DETAILS.items()} | {
        RCLUS.page: 3,
        rdflib.SKOS.altLabel: "NS",
    }
    expected |= {"urn:rclus:qualifier:price": "$4m", "urn:rclus:metadata:url": METADATA["url"]}
    assert {key: next(graph.objects(None, rdflib.URIRef(key))).toPython() for key in expected} == expected


def test_neo4j_files(export_dated_fact):
    directory = export_dated_fact(".neo4j")
    head, tail = read_csv_rows(directory / "nodes.csv")
    (edge,) = read_csv_rows(directory / "relationships.csv")
    assert (edge[":START_ID"], edge[":TYPE"], edge[":END_ID"]) == (head["id:ID"], "acquired", tail["id:ID"])
    assert (head["aliases:string[]"], head[":LABEL"], edge["qualifier_price"]) == ("NS", "Entity;ORG", "$4m")
    assert_dated(edge, *json.loads(edge["evidence"]))


def test_neo4j_export_replaces_only_its_own_files(export_dated_fact):
    directory = export_dated_fact(".neo4j")
    with pytest.raises(RclusError, match="already exists"):
        export_dated_fact(".neo4j")
    export_dated_fact(".neo4j", overwrite=True)
    (directory / "notes.txt").write_text("mine")
    with pytest.raises(RclusError, match="holds more than an earlier export"):
        export_dated_fact(".neo4j", overwrite=True)
