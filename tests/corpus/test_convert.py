import gzip
import json
from xml.etree import ElementTree

import pytest
from typer.testing import CliRunner

from spacy_rclus.cli import app
from spacy_rclus.corpus import read_records, to_record


def run_convert(*arguments):
    return CliRunner().invoke(app, ["convert", *map(str, arguments)])


@pytest.mark.parametrize(("to", "name"), [("prodigy", "out.jsonl"), ("label-studio", "out.json")])
def test_extraction_output_becomes_tasks(rules, write_files, to, name):
    text = "Bill Gates founded Microsoft in 1975."
    source = write_files("in.jsonl", json.dumps(to_record(rules(text), {"id": "a", "text": text})))
    assert run_convert(source, "--output", source.with_name(name), "--to", to).exit_code == 0
    output = source.with_name("records.jsonl")
    assert run_convert(source.with_name(name), "--output", output, "--read-predictions").exit_code == 0
    (record,) = read_records(output)
    assert [span["label"] for span in record["spans"]] == ["PERSON", "ORG", "DATE"]
    assert {"head": [19, 28], "tail": [0, 10], "label": "founded_by"} in record["relations"]


def test_prodigy_task_keeps_user_keys(write_files):
    source = write_files("in.csv", "text,answer,tokens\nHi,yes,12\n")
    run_convert(source, "-o", source.with_name("out.jsonl"), "--to", "prodigy")
    task = json.loads(source.with_name("out.jsonl").read_text())
    assert (task["other_answer"], task["other_tokens"], "answer" in task) == ("yes", "12", False)


def test_label_studio_config_declares_every_label(write_files):
    relation = {
        "head": [0, 2],
        "tail": [3, 5],
        "label": "owns",
        "head_type": 'R&D "<lab>"',
        "modality": "negated",
    }
    source = write_files("in.jsonl", json.dumps({"text": "Al Bo", "relations": [relation]}))
    result = run_convert(source, "-o", source.with_name("tasks.JSON.gz"), "--to", "label-studio")
    config = ElementTree.parse(source.with_name("tasks.xml"))
    assert "tasks.xml" in result.output
    assert [element.get("value") for element in config.iter("Label")] == ["ENTITY", 'R&D "<lab>"']
    assert [element.get("value") for element in config.iter("Relation")] == ["owns", "owns (negated)"]


def test_compression_suffix_in_any_letter_case(write_files):
    source = write_files("in.txt", "Hi")
    run_convert(source, "-o", source.with_name("out.JsonL.GZ"))
    assert json.loads(gzip.decompress(source.with_name("out.JsonL.GZ").read_bytes()))["text"] == "Hi"


def test_refused_and_failed_runs_change_no_file(write_files):
    other_files = {"edited.jsonl": "edited", "tasks.xml": "edited", "invalid.jsonl": '{"text": "Hi"}\n{'}
    source = write_files("in.jsonl", '{"text": "Hi"}', **other_files)
    directory, existing = source.parent, source.with_name("edited.jsonl")
    for arguments, message in [
        ((source, "-o", source, "--overwrite"), "part of the input"),
        ((directory, "-o", existing, "--overwrite"), "part of the input"),
        ((source, "-o", existing), "pass --overwrite"),
        ((source, "-o", directory / "tasks.json", "--to", "label-studio"), "tasks.xml exists"),
        ((directory / "invalid.jsonl", "-o", existing, "--overwrite"), "line 2"),
        ((source, "-o", directory / "out.csv.gz"), "must end in .jsonl"),
        ((source, "-o", existing / "out.json"), "edited.jsonl is not a directory"),
    ]:
        assert message in str(run_convert(*arguments).exception)
    contents = {path.name: path.read_text() for path in directory.iterdir()}
    assert contents == other_files | {"in.jsonl": '{"text": "Hi"}'}


@pytest.mark.parametrize("option", ["--overwrite", "--force"])
def test_overwrite_replaces_the_output(write_files, option):
    source = write_files("in.txt", "Hi", **{"out.jsonl": "old"})
    run_convert(source, "-o", source.with_name("out.jsonl"), option)
    assert (
        source.with_name("out.jsonl").read_text()
        == '{"id": "in.txt", "text": "Hi", "source_file": "in.txt"}\n'
    )
