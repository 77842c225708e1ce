"""The commands of docs/documents-to-graph.md give the tables on that page."""

import csv
import re
import shlex
import subprocess
from pathlib import Path

from typer.testing import CliRunner

from spacy_rclus import Schema
from spacy_rclus.cli import app

DOCS = Path(__file__).parents[1] / "docs"


def run_commands(section):
    output = ""
    for line in re.search(r"```sh\n(.*?)```", section, re.DOTALL)[1].splitlines():
        program, *arguments = shlex.split(line)
        if program == "rclus":
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
            assert result.exit_code == 0, result.output
            output += result.stdout
        else:
            subprocess.run([program, *arguments], check=True)
    return output


def parse_table(section):
    lines = [line for line in section.splitlines() if line.startswith("| ")]
    header, *rows = (tuple(cell.strip() for cell in line.split("|")[1:-1]) for line in lines)
    return header, set(rows)


def read_facts(columns):
    rows = csv.DictReader(Path("facts.csv").read_text("utf-8-sig").splitlines())
    return {tuple(row[column] for column in columns) for row in rows}


def test_mixed_formats_give_dated_facts_that_an_added_file_updates(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs").symlink_to(DOCS)
    _, drafting, extracting, updating = (DOCS / "documents-to-graph.md").read_text("utf8").split("\n## ")
    run_commands(drafting)
    assert set(Schema.load("draft.yml").labels) == {"acquired", "ceo_of"}

    run_commands(extracting)
    columns, expected = parse_table(extracting)
    assert read_facts(columns) == expected
    id_columns = ("head", "head_node", "tail", "tail_node")
    node_ids = read_facts(id_columns)

    assert "Reused the results of 3 unchanged records" in run_commands(updating)
    assert read_facts(columns) == expected | parse_table(updating)[1]
    assert read_facts(id_columns) > node_ids
