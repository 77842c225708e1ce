"""The files that the commands of 0.1.0 wrote. Later releases may add keys and columns, but lose none."""

import csv
import json
import re
import shutil

import networkx as nx
import pytest
import rdflib
from typer.testing import CliRunner

from spacy_rclus.cli import app
from spacy_rclus.corpus import read_facts, read_records
from spacy_rclus.graph import merge_facts

LABELS = ["born_in", "founded_by", "spouse", "exports"]
RCLUS = rdflib.Namespace("urn:rclus:v1:")


def run_command(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def assert_contains(actual, expected):
    """Assert equality, except that a dict in `actual` may have more keys."""
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_contains(actual[key], value)
    elif isinstance(expected, list):
        for pair in zip(actual, expected, strict=True):
            assert_contains(*pair)
    else:
        assert actual == expected


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text("utf8").splitlines()]


def read_fact_objects(path):
    return [{key: value for key, value in fact.items() if key != "version"} for fact in read_jsonl(path)]


def read_csv(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def read_graphml(path):
    graph = nx.read_graphml(path)
    return [
        edge
        | {"head": graph.nodes[head], "tail": graph.nodes[tail], "evidence": json.loads(edge["evidence"])}
        for head, tail, edge in graph.edges(data=True)
    ]


def read_turtle(path):
    query = """SELECT ?head ?relation ?tail ?score ?count ?document ?sentence ?start WHERE {
        ?fact rdf:subject/rdfs:label ?head ; rdf:predicate ?relation ; rdf:object/rdfs:label ?tail ;
            rclus:score ?score ; rclus:count ?count ;
            rclus:evidence [ rclus:document ?document ; rclus:sentence ?sentence ; rclus:head_start ?start ] }"""
    return sorted(rdflib.Graph().parse(path).query(query, initNs={"rclus": RCLUS}))


def test_extracted_records_are_read_whole(samples):
    path = samples / "extracted.jsonl"
    assert_contains(json.loads(json.dumps(list(read_records(path)))), read_jsonl(path))


@pytest.mark.parametrize(
    ("suffix", "read"),
    [("csv", read_csv), ("jsonl", read_fact_objects), ("graphml", read_graphml), ("ttl", read_turtle)],
)
def test_extracted_records_give_the_same_graph(samples, tmp_path, suffix, read):
    output = tmp_path / f"facts.{suffix}"
    run_command("graph", samples / "extracted.jsonl", "--schema", samples / "schema.yml", "--output", output)
    stored = read(samples / "graphs" / output.name)
    assert len(stored) >= 6
    assert_contains(read(output), stored)


def test_graph_page_holds_the_same_facts(samples):
    page = (samples / "graphs/facts.html").read_text("utf8")
    data = json.loads(re.search(r'type="application/json">(.*?)</script>', page)[1])
    names = [node["name"] for node in data["nodes"]]
    facts = merge_facts(samples / "extracted.jsonl", schema=samples / "schema.yml")
    assert [(f.head.name, f.relation, f.tail.name, f.count) for f in facts] == [
        (names[f["head"]], f["relation"], names[f["tail"]], f["count"]) for f in data["facts"]
    ]


@pytest.mark.parametrize("name", ["facts.csv", "facts.jsonl"])
def test_graph_export_is_a_knowledge_base(samples, name):
    path = samples / "graphs" / name
    assert len(list(read_facts(path, LABELS))) == 6
    facts = merge_facts(samples / "extracted.jsonl", schema=samples / "schema.yml", kb=path)
    assert [fact.status for fact in facts] == ["known"] * 6


def test_extracted_records_get_the_same_scores(samples, tmp_path):
    output = tmp_path / "scores.json"
    run_command("evaluate", samples / "extracted.jsonl", samples / "gold.jsonl", "--output", output)
    stored = json.loads((samples / "scores.json").read_bytes())
    del stored["version"]
    assert_contains(json.loads(output.read_bytes()), stored)


def test_every_review_decision_counts(samples, tmp_path):
    decisions = shutil.copy(samples / "decisions.jsonl", tmp_path)
    command = ["review", samples / "extracted.jsonl", "--decisions", decisions]
    output = run_command(*command)
    assert "Does" not in output + run_command(*command, "--paths")
    counts = dict(re.findall(r"^(\w+) .*?(\d+/\d+)", output, re.MULTILINE))
    assert counts == {"born_in": "4/4", "founded_by": "0/1", "exports": "1/1"}
