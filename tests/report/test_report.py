import json
import shutil
from contextlib import chdir
from unittest.mock import Mock

import numpy as np
import pytest
import srsly
from typer.testing import CliRunner

from spacy_rclus.cli import app
from spacy_rclus.errors import RclusError
from spacy_rclus.extraction.calibration import compute_calibration
from spacy_rclus.extraction.scoring import score_records
from spacy_rclus.label_model.analysis import summarize_functions
from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.report import errors, missing
from spacy_rclus.report.errors import group_errors
from spacy_rclus.report.page import write_report
from spacy_rclus.report.quoting import CONTEXT_LENGTH, quote_text
from spacy_rclus.review.sentences import extract_sentence
from spacy_rclus.schema import PROJECT_TEMPLATE
from spacy_rclus.training.aggregation import TrainingLabels, collect_matrix
from spacy_rclus.training.clustering import Clusters
from spacy_rclus.training.corpus import TrainingCorpus
from spacy_rclus.training.labeling import label_corpus
from spacy_rclus.training.project import Preset, Project
from spacy_rclus.training.querying import ENTAILMENT_PATH, query_nli_model
from spacy_rclus.training.shards import serialize_docs, write_shards

MARKUP = '</title></svg><img src="x" onerror="alert(1)">'
FOUNDED = "founded_by<script>alert(2)</script>"
PEOPLE = ["Maria Lopez", "John Carter", "Susan Miller", "David Chen"]
WORDINGS = ["{} founded Microsoft.", "{} was born in Paris.", "{} visited Berlin.", "{} won $500."]
DENIED = f"Peter Smith never founded Microsoft. {MARKUP}"
SENTENCES = [wording.format(name) for wording in WORDINGS for name in PEOPLE]
DOCUMENTS = [" ".join(SENTENCES), "It rained.\n\nPeter Smith never founded Microsoft. It snowed."]


def make_relation(label, head, tail, **extra):
    return {"label": label, "head": head, "tail": tail, **extra}


def write_project(root, rules, *, phrases=("{tail} founded {head}", "{head} was born in {tail}")):
    """Write a project's files as far as `select`, with planted clusters and labels."""
    relations = {
        FOUNDED: {"head": "ORG", "tail": "PERSON", "phrase": phrases[0]},
        "born_in": {"head": "PERSON", "tail": "GPE", "phrase": phrases[1]},
    }
    (root / "schema.yml").write_text(json.dumps({"relations": relations}))
    gold = [{"id": "1", "text": DENIED, "relations": [make_relation("born_in", [0, 11], [37, len(DENIED)])]}]
    srsly.write_jsonl(root / "dev.jsonl", gold)
    preset = Preset.load(PROJECT_TEMPLATE / "configs/presets", "quick", {"entailment": {"questions": 0}})
    paths = {"schema_path": root / "schema.yml", "corpus": root / "dev.jsonl", "dev": root / "dev.jsonl"}
    project = Project(root=root, preset=preset, **paths)
    project.configure()
    docs = rules.pipe(DOCUMENTS, disable=["rclus_pattern_labeler"])
    write_shards([{".spacy": serialize_docs(docs)}], root / "corpus/parsed")
    label_corpus(project)
    query_nli_model(project)
    corpus = TrainingCorpus(project)

    matches = corpus.matrix.mark_entries(corpus.matrix.is_positive)
    rows = np.arange(len(matches) if matches.any() else 0)
    z = matches[rows] + np.random.default_rng(0).normal(0, 0.05, (len(rows), 2))
    heads_and_tails = [
        (d.get_text(c.head), d.get_text(c.tail)) for d in corpus.table.documents for c in d.candidates
    ]
    is_denied = np.array(["Peter Smith" in pair for pair in heads_and_tails])
    margins = np.where(is_denied[rows, None], -0.2, 0.1).repeat(2, axis=1)
    np.savez(root / "corpus/clusters.npz", **Clusters(rows, matches[rows], z, z, margins)._asdict())
    matrix, probabilities = collect_matrix(corpus), np.where(is_denied[:, None], 0.2, 0.9 * matches)
    (root / "corpus/selected").mkdir()
    np.savez(root / "corpus/selected/labels.npz", **TrainingLabels(*[probabilities] * 3)._asdict())
    functions = [summary._asdict() for summary in summarize_functions(matrix, np.full(len(matrix.row), 0.75))]
    project.write_json("metrics/labeling.json", {"funnel": {"pairs": len(matches)}, "functions": functions})
    return project, gold


@pytest.fixture(scope="module")
def project_root(rules, tmp_path_factory):
    project, gold = write_project(tmp_path_factory.mktemp("project"), rules)
    entry = make_relation(FOUNDED, [26, 35], [0, 11], score=0.9)
    predicted = [gold[0] | {"relations": [entry], "scope": [FOUNDED, "born_in"]}]
    scores = score_records(gold, predicted) | {
        "calibration": compute_calibration(gold, predicted, overlap=False)
    }
    project.write_json("metrics/en_rclus.predictions.json", predicted)
    project.write_json(
        "metrics/scores.json", {"dev": "dev.jsonl", "overlap": False, "pipelines": {"en_rclus": scores}}
    )
    log = [(0, 2.0, 0.1), (10, 10.0, 0.5), (20, 5.0, 0.8)]
    rows = [{"step": step, "losses": {"classifier": loss}, "score": score} for step, loss, score in log]
    srsly.write_jsonl(project.root / "metrics/training.jsonl", rows)
    return project.root


@pytest.fixture
def project_copy(project_root, tmp_path):
    return shutil.copytree(project_root, tmp_path / "copy")


@pytest.fixture(scope="module")
def report_path(project_root, tmp_path_factory):
    root = shutil.copytree(project_root, tmp_path_factory.mktemp("report") / "copy")
    with chdir(root):
        assert CliRunner().invoke(app, ["report"], catch_exceptions=False).exit_code == 0
    return root / "metrics/report.html"


def test_page_shows_what_was_planted_and_markup_stays_text(report_path, chromium):
    with chromium(report_path) as page:
        assert page.locator("script, img").count() == 0
        assert f"Sentences parsed\t{len(SENTENCES) + 3}" in page.inner_text("#funnel")
        page.click("#functions summary:has-text('path')")
        assert f"path:{FOUNDED}" in page.inner_text("#functions")
        assert "reliability 75%" in page.inner_text("#functions")
        assert page.locator("#map circle").count() >= 9
        assert page.locator("#map .outlier").count() == 1
        assert "{head} born in {tail}" in page.inner_text("#clusters tr:has-text('born_in')")
        assert "matches 4, outliers 0, overruled 0" in page.inner_text("#noise")
        assert "matches 5, outliers 1" in page.inner_text("#noise")
        assert page.inner_text("#noise q") == "Peter Smith never founded Microsoft."
        assert "structure:not asserted" in page.inner_text("#noise li")
        # No relation has a sum of money as an argument, so "won" is in no labelled sentence.
        paths = page.locator("#missing td code").all_inner_texts()
        assert sorted(paths) == ["{head} visited {tail}", "{head} won {tail}"]
        assert page.locator("#missing td.n").all_inner_texts() == ["4", "4"]
        assert set(page.locator("#missing q").all_inner_texts()) < set(SENTENCES)
        titles = page.locator("#curves circle title").all_text_contents()
        assert titles == ["0: 2", "10: 1", "20: 0.5", "0: 10", "10: 50", "20: 80"]
        assert f"{FOUNDED}, not in the gold" in page.inner_text("#scores")
        assert page.text_content("#scores details:has-text('missed') .tail") == MARKUP
        assert "A trigger is on the dependency path" in page.inner_text("#functions")


def test_page_opens_with_the_weakest_relation_and_its_advice(report_path, chromium):
    with chromium(report_path) as page:
        weakest = page.locator("#weakest .weak")
        assert weakest.locator("h3").all_inner_texts() == [FOUNDED]
        assert weakest.bounding_box()["y"] < 400
        assert "F1 0" in weakest.inner_text() and "in 4 sentence(s), too few" in weakest.inner_text()
        assert "1 extracted that are not in the gold" in weakest.inner_text()
        weakest.locator("summary").click()
        assert weakest.locator("h4").all_inner_texts() == [
            "Not in the gold: 1",
            "Overruled pattern matches: 1 of 5",
        ]
        assert "Against" in weakest.locator("abbr", has_text="not asserted").get_attribute("title")
        assert page.locator("#scores tr.weak a").all_inner_texts() == [FOUNDED]
        page.click("#scores a:text('born_in')")
        assert "1 missed, though both arguments were found" in page.inner_text(".relation:target")


def test_every_point_of_the_map_is_visible_and_leads_to_its_sentence(report_path, chromium):
    with chromium(report_path) as page:
        cells = page.locator("#map circle, #map text").evaluate_all(
            "shapes => shapes.map(shape => ['cx', 'cy', 'x', 'y'].map(name => shape.getAttribute(name)).join())"
        )
        assert len(set(cells)) == len(cells)
        page.click("#map .outlier")
        assert page.locator(".point-detail:visible q").all_inner_texts() == [
            "Peter Smith never founded Microsoft."
        ]
        page.click(".point-detail:visible a")
        assert not page.locator(".point-detail:visible").count()


def test_learnt_patterns_are_shown_and_written(rules, tmp_path, chromium):
    project, _ = write_project(tmp_path, rules, phrases=("{tail} sued {head}", "{head} was born in {tail}"))
    corpus = TrainingCorpus(project)
    is_founder = np.array(
        [
            extract_sentence(*pair).text in SENTENCES[:4]
            for pair in corpus.table.get_rows(np.arange(len(corpus.table)))
        ]
    )
    is_queried = corpus.table.label_mask & is_founder[:, None] & [True, False]
    corpus.save_matrix(
        LabelMatrix.from_array(corpus.table.label_mask, "entailment", 3, is_queried), ENTAILMENT_PATH
    )
    np.savez(tmp_path / "corpus/selected/labels.npz", **TrainingLabels(*[0.9 * is_queried] * 3)._asdict())
    with chromium(write_report(tmp_path)) as page:
        assert page.locator("script, img").count() == 0
        cells = page.locator("#learnt td").all_inner_texts()
        assert cells == [f"{{tail}} founded {{head}}\n{FOUNDED}", "4", "0.90", SENTENCES[0]]
        fragment = page.text_content("#learnt pre")
    assert fragment == (tmp_path / "metrics/learnt_patterns.yml").read_text(encoding="utf8")
    assert srsly.yaml_loads(fragment) == {"relations": {FOUNDED: {"patterns": ["{tail} founded {head}"]}}}


def test_no_dev_set_no_cluster_and_no_training_log(rules, tmp_path, chromium):
    project, _ = write_project(tmp_path, rules, phrases=("{tail} sued {head}", "{head} fled {tail}"))
    project.write_json("metrics/scores.json", {"dev": None, "overlap": False, "pipelines": {}})
    with chromium(write_report(tmp_path)) as page:
        assert "there are no clusters" in page.inner_text("#clusters")
        assert "No new wording" in page.inner_text("#learnt")
        assert "There is no dev set" in page.inner_text("#weakest")
        assert "No pattern matches any pair. Add triggers" in page.inner_text("#weakest .weak")
        assert "There are no scores" in page.inner_text("#scores")
        assert "no training log" in page.inner_text("#curves")
        assert "{head} was born in {tail}" in page.inner_text("#missing")
    assert srsly.read_yaml(tmp_path / "metrics/learnt_patterns.yml") == {"relations": {}}


def test_the_sample_of_missing_relations_is_bounded_within_a_document(project_copy, monkeypatch):
    monkeypatch.setattr(missing, "SAMPLE_CHARACTERS", DOCUMENTS[0].index("Maria Lopez won"))
    page = write_report(project_copy).read_text(encoding="utf8")
    assert "{head} visited {tail}" in page and "{head} won {tail}" not in page


def test_a_copy_is_reported_as_it_was_built(project_root, project_copy):
    (project_copy / "schema.yml").write_text("relations: [")
    (project_copy / "dev.jsonl").write_text('{"text": "Other."}')
    assert CliRunner().invoke(app, ["report", str(project_copy)], catch_exceptions=False).exit_code == 0
    assert "The dev set has moved or changed" in (project_copy / "metrics/report.html").read_text(
        encoding="utf8"
    )
    assert not (project_root / "metrics/report.html").exists()


def test_unbuilt_and_half_built_projects_are_refused(project_copy, tmp_path):
    with pytest.raises(RclusError, match="has not been built"):
        write_report(tmp_path)
    np.savez(
        project_copy / "corpus/selected/labels.npz", probabilities=[[0]], sample_weights=[[0]], smoothed=[[0]]
    )
    with pytest.raises(RclusError, match="different builds"):
        write_report(project_copy)
    (project_copy / "corpus/clusters.npz").unlink()
    with pytest.raises(RclusError, match="no corpus/clusters.npz"):
        write_report(project_copy)


def test_error_kinds():
    a, b, c = [0, 1], [2, 3], [4, 5]
    gold = [make_relation("owns", a, b), make_relation("owns", b, c), make_relation("unchecked", a, c)]
    entries = [("owns", a, b), ("owns", a, b), ("owns", c, b), ("sued", a, b), ("sued", a, c)]
    prediction = {
        "id": "1",
        "relations": [make_relation(*entry, score=0.7) for entry in entries],
        "scope": ["owns", "sued"],
    }
    groups = group_errors([{"id": "1", "text": "A B C", "relations": gold}], [prediction], overlap=False)
    assert [group[:3] for group in groups] == [
        ("owns", "found twice", 1),
        ("owns", "the wrong way round", 1),
        ("sued", "in place of owns", 1),
        ("sued", "not in the gold", 1),
        ("owns", "missed", 1),
    ]


def test_error_examples_are_distinct_sentences_and_misses_name_their_cause():
    text = "A B C. D E. A B C."
    pairs = [([0, 1], [2, 3]), ([0, 1], [4, 5]), ([12, 13], [14, 15]), ([7, 8], [9, 10])]
    relations = [make_relation("owns", *pair) for pair in [*pairs, ([2, 3], [16, 17])]]
    mentions = [{"start": start, "end": start + 1} for start in (0, 2, 4, 7, 9, 12, 14)]
    prediction = {"id": "1", "relations": [], "mentions": mentions, "scope": ["owns"]}
    groups = group_errors([{"id": "1", "text": text, "relations": relations}], [prediction], overlap=False)
    assert [(group.kind, group.total, len(group.examples)) for group in groups] == [
        ("missed", 4, 2),
        ("missed for lack of a mention", 1, 1),
    ]


def test_comparison_count_is_linear_in_the_errors_of_a_record(monkeypatch):
    monkeypatch.setattr(errors, "is_argument_match", comparison := Mock(wraps=errors.is_argument_match))
    starts = range(0, 700, 7)
    gold, predicted = (
        [make_relation("owns", [i, i + 1], [i + gap, i + gap + 1], score=0.7) for i in starts]
        for gap in (2, 4)
    )
    mentions = [{"start": i + gap, "end": i + gap + 1} for i in starts for gap in (0, 2)]
    prediction = {"id": "1", "relations": predicted, "mentions": mentions, "scope": ["owns"]}
    groups = group_errors(
        [{"id": "1", "text": "A B C. " * 100, "relations": gold}], [prediction], overlap=True
    )
    assert {group.kind: group.total for group in groups} == {errors.SPURIOUS: 100, errors.MISSED: 100}
    assert comparison.call_count <= 4 * len(starts)


def test_a_symmetric_relation_is_no_error_in_either_direction():
    record = {"id": "1", "text": "A B", "relations": [make_relation("spouse", [0, 1], [2, 3])]}
    prediction = record | {
        "relations": [make_relation("spouse", [2, 3], [0, 1], score=0.7)],
        "scope": ["spouse"],
    }
    assert group_errors([record], [prediction], False, ["spouse"]) == []


def test_quotes_are_short_and_keep_overlapping_arguments():
    assert quote_text("Bank of Crete", [0, 13], [8, 13]) == [("Bank of ", "head"), ("Crete", "tail")]
    segments = quote_text("x" * 500 + "AB" + "y" * 500, [501, 502], [500, 501])
    assert segments == [
        (" … " + "x" * CONTEXT_LENGTH, ""),
        ("A", "tail"),
        ("B", "head"),
        ("y" * CONTEXT_LENGTH + " … ", ""),
    ]
