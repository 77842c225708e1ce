import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from spacy_rclus.cli import app

TEXT = "Maria Okafor was born in Lisbon."
BIRTH = {"head": [0, 12], "tail": [25, 31], "label": "place_of_birth"}


def invoke_cli(*args):
    return CliRunner().invoke(app, list(map(str, args)))


@pytest.fixture
def extract_relations(pipeline, tmp_path, write_jsonl):
    def extract_relations(record, *options):
        output_path = tmp_path / "out.jsonl"
        result = invoke_cli(
            "extract",
            pipeline,
            write_jsonl(tmp_path / "in.jsonl", [record]),
            "-o",
            output_path,
            "--overwrite",
            *options,
        )
        assert result.exit_code == 0, result.exception
        return json.loads(output_path.read_text())["relations"]

    return extract_relations


def test_thresholds(extract_relations):
    record = {"body": "Maria Okafor was born in Lisbon in 1950."}

    def get_labels(*thresholds):
        options = [f"--threshold={threshold}" for threshold in thresholds]
        return {r["label"] for r in extract_relations(record, "--text-key", "body", *options)}

    assert get_labels() == {"place_of_birth", "date_of_birth"}
    assert get_labels("date_of_birth=1") == {"place_of_birth"}
    assert get_labels("1") == set()
    assert get_labels("date_of_birth=0.5", "1") == {"date_of_birth"}


@pytest.mark.parametrize(
    "threshold, message",
    [("70", "from 0 to 1"), ("nan", "from 0 to 1"), ("ceo=x", "from 0 to 1"), ("spose=0.5", '"spouse"?')],
)
def test_invalid_threshold(pipeline, corpus, tmp_path, threshold, message):
    result = invoke_cli("extract", pipeline, corpus, "-o", tmp_path / "out.jsonl", "--threshold", threshold)
    assert message in str(result.exception)


def test_keep_non_facts(extract_relations):
    record = {"text": "Maria Okafor was not born in Lisbon."}
    assert extract_relations(record) == []
    assert {r["modality"] for r in extract_relations(record, "--keep-non-facts")} == {"negated"}


def test_every_mention(extract_relations):
    record = {"text": "Maria Okafor said that she was born in Lisbon."}
    assert [r["head_text"] for r in extract_relations(record)] == ["Maria Okafor"]
    assert {r["head_text"] for r in extract_relations(record, "--every-mention")} == {"Maria Okafor", "she"}


def test_invalid_record_shows_in_the_exit_status(pipeline, corpus, tmp_path):
    corpus.write_text(corpus.read_text() + "{broken\n")
    result = invoke_cli("extract", pipeline, corpus, "-o", tmp_path / "out.jsonl")
    assert result.exit_code == 3
    assert "line 13" in result.stderr and "12/12" in result.stderr
    assert "in 12 records" in result.stdout


@pytest.fixture
def gold(tmp_path, write_jsonl):
    """The second record's given spans omit the city, so its relation is found only with predicted entities."""
    record = {"text": TEXT, "relations": [BIRTH]}
    spans = [{"start": 0, "end": 12, "label": "PERSON"}]
    return write_jsonl(
        tmp_path / "gold.jsonl", [{"id": "a", **record}, {"id": "b", **record, "spans": spans}]
    )


def test_evaluate_with_given_and_predicted_entities(pipeline, gold, tmp_path):
    path = tmp_path / "scores.json"
    result = invoke_cli("evaluate", pipeline, gold, "--output", path)
    assert result.stdout.splitlines()[-1].split() == ["micro", "average", "100.0", "50.0", "66.7", "2"]
    assert json.loads(path.read_text())["per_relation"]["place_of_birth"]["r"] == 50
    invoke_cli("evaluate", pipeline, gold, "--output", path, "--predict-entities")
    assert json.loads(path.read_text())["f"] == 100


def test_evaluate_gold_that_lists_every_mention(pipeline, tmp_path, write_jsonl):
    relations = [BIRTH | {"head": head, "tail": [39, 45]} for head in ([0, 12], [23, 26])]
    record = {"text": "Maria Okafor said that she was born in Lisbon.", "relations": relations}
    gold = write_jsonl(tmp_path / "gold.jsonl", [record])
    recalls = [
        invoke_cli("evaluate", pipeline, gold, *o).stdout.split()[-3] for o in ([], ["--every-mention"])
    ]
    assert recalls == ["50.0", "100.0"]


def test_evaluating_the_extracted_file_equals_evaluating_the_pipeline(pipeline, gold, tmp_path):
    invoke_cli("extract", pipeline, gold, "-o", output_path := tmp_path / "out.jsonl")
    from_file = invoke_cli("evaluate", output_path, gold, "--overlap", "--named")
    assert "66.7" in from_file.stdout
    assert from_file.stdout == invoke_cli("evaluate", pipeline, gold, "--overlap", "--named").stdout


def test_evaluate_rejects_invalid_arguments(pipeline, gold, corpus, tmp_path, write_jsonl):
    other = write_jsonl(tmp_path / "other.jsonl", [{"id": "a", "text": "Another text.", "relations": []}])
    for args, message in [
        ((pipeline, gold, "-o", gold), "does not hold scores"),
        ((pipeline, corpus), 'has no "relations"'),
        ((gold, gold, "--threshold", "0.9"), "need a pipeline"),
        ((other, gold), "another text"),
        ((corpus, gold), 'no "relations" to score'),
        ((pipeline, gold, "-o", gold / "scores.json"), "is not a directory"),
        ((pipeline, gold, "-o", tmp_path / "scores.json.gz"), "uncompressed"),
    ]:
        assert message in str(invoke_cli("evaluate", *args).exception)


def test_symmetric_gold_relation_can_be_listed_in_one_direction(pipeline, tmp_path, write_jsonl):
    text = "Sarah Novak married David Moreau."
    relations = [{"head": [20, 32], "tail": [0, 11], "label": "spouse"}]
    gold_path = write_jsonl(tmp_path / "gold.jsonl", [{"text": text, "relations": relations}])
    input_path = write_jsonl(tmp_path / "texts.jsonl", [{"text": text}])
    invoke_cli("extract", pipeline, input_path, "-o", output_path := tmp_path / "out.jsonl")
    for args in [
        (pipeline, gold_path),
        (output_path, gold_path),
        (output_path, gold_path, "--schema=default"),
    ]:
        assert invoke_cli("evaluate", *args).stdout.split()[-4:] == ["100.0", "100.0", "100.0", "2"]


@pytest.mark.parametrize("use_predictions_file", [False, True])
@pytest.mark.parametrize(
    "changes, message",
    [
        ({"relations": [BIRTH | {"label": "Place Of Birth"}]}, 'Spell it "place_of_birth"'),
        ({"scope": ["place-of-birth"], "relations": []}, 'Spell it "place_of_birth"'),
        ({"scope": ["plaec_of_birth"]}, 'Did you mean "place_of_birth"?'),
        ({"id": 7, "relations": [BIRTH | {"label": "PLACE_OF_BIRTH"}]}, 'record "7"'),
    ],
)
def test_evaluate_rejects_misspelled_labels(
    pipeline, tmp_path, write_jsonl, changes, message, use_predictions_file
):
    record = {"id": "7", "text": TEXT, "relations": [BIRTH]}
    predictor = write_jsonl(tmp_path / "predicted.jsonl", [record]) if use_predictions_file else pipeline
    gold_path = write_jsonl(tmp_path / "gold.jsonl", [record | changes])
    assert message in str(invoke_cli("evaluate", predictor, gold_path).exception)


def test_gold_labels_that_the_schema_lacks(pipeline, tmp_path, write_jsonl):
    unknown_relation = BIRTH | {"label": "admires"}
    gold_path = write_jsonl(tmp_path / "gold.jsonl", [{"text": TEXT, "relations": [unknown_relation]}])
    assert "none of the gold labels" in str(invoke_cli("evaluate", pipeline, gold_path).exception)
    write_jsonl(gold_path, [{"text": TEXT, "relations": [unknown_relation, BIRTH]}])
    with pytest.warns(UserWarning, match='false negatives, such as "admires"'):
        assert invoke_cli("evaluate", pipeline, gold_path).stdout.split()[-4:] == [
            "100.0",
            "50.0",
            "66.7",
            "2",
        ]


def test_write_error_is_one_line_and_the_run_resumes(large_corpus, rules_path, tmp_path):
    resource = pytest.importorskip("resource")
    corpus, expected = large_corpus
    output_path, size_limit = tmp_path / "out.jsonl", len(expected) // 2
    args = ["extract", rules_path, corpus, "-o", output_path, "--n-process=1"]
    code = (
        "import resource; from spacy_rclus.cli import main; "
        f"resource.setrlimit({resource.RLIMIT_FSIZE}, ({size_limit}, {size_limit})); main()"
    )
    result = subprocess.run([sys.executable, "-B", "-c", code, *args], capture_output=True, text=True)
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert result.stderr.splitlines()[-1].startswith("Error: File too large. Free disk space")
    assert not output_path.exists()
    assert "An earlier run" in invoke_cli(*args).stdout
    assert output_path.read_bytes() == expected
