"""The `evaluate` stage and the model card, with the rules in place of a trained pipeline."""

import json

import pytest

from spacy_rclus.training.evaluation import count_leaked_records, evaluate_pipelines
from spacy_rclus.training.packaging import render_model_card
from spacy_rclus.training.project import Project
from spacy_rclus.training.scaffold import write_project

BIRTH = {"head": [0, 8], "tail": [21, 26], "label": "place_of_birth"}
DEV = [
    {"text": "Tom Reed was born in Paris.", "relations": [BIRTH]},
    {"text": "Microsoft was founded by Bill Gates.", "relations": []},
    {"text": "Intel was founded by Gordon Moore.", "relations": [], "scope": ["place_of_birth"]},
]


@pytest.fixture(scope="module")
def project(tmp_path_factory, rules):
    root = tmp_path_factory.mktemp("evaluated")
    write_project(root)
    (root / "dev.jsonl").write_text("\n".join(map(json.dumps, DEV)))
    (root / "corpus.txt").write_text("It rained. Tom Reed was\nborn in Paris. It stopped.")
    project = Project.from_vars(root, {"schema": "default", "corpus": "corpus.txt", "dev": "dev.jsonl"})
    project.write_json("training/pipelines.json", {"en_rules": ""})
    rules.to_disk(root / "training/en_rules")
    evaluate_pipelines(project)
    return project


def test_false_positives_count_for_labels_that_the_dev_set_lacks(project):
    scores = project.read_json("metrics/scores.json")["pipelines"]["en_rules"]
    assert (scores["p"], scores["r"]) == (50, 100)


def test_the_model_card_reports_leaked_dev_texts_and_embedded_data(project):
    project.write_json("metrics/labeling.json", {"funnel": {"sentences with a pair": 1}})
    card = render_model_card(project, "en_rules")
    assert "1 of its texts are also in the training data" in card
    word_count = sum(len(entity_type.words) for entity_type in project.relations.entities.values())
    assert f"0 example sentences and {word_count} word-list entries" in card


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ANN LEE  left Acme.", 1),
        ("Ann Lee left Acme. Yes.", 1),
        ("Ann Lee left Norvik.", 0),
        ("Why? Nobody knows the answer.", 0),
        ("", 0),
    ],
)
def test_count_leaked_records(text, expected):
    assert count_leaked_records([{"text": text}], [{"text": "Why? Ann Lee left Acme.\n\nNews"}]) == expected
