"""The workflow's stages up to `label`, which need no transformer."""

import json

import catalogue
import numpy as np
import pytest
from weasel.cli.run import project_run

from spacy_rclus import RclusError
from spacy_rclus.pipeline.analysis import Analyzer
from spacy_rclus.training.candidates import store_candidates
from spacy_rclus.training.checking import check_project
from spacy_rclus.training.corpus import TrainingCorpus, load_corpus_table
from spacy_rclus.training.labeling import label_corpus
from spacy_rclus.training.parsing import parse_corpus
from spacy_rclus.training.project import Preset, Project
from spacy_rclus.training.scaffold import write_project

from ..workflow import SCHEMA

BIOGRAPHY = (
    "Mary Shaw loves Rome. It rained all week. Later she founded Microsoft with Tom Reed in Oslo in 1975."
)
FUNCTIONS = """
import numpy as np
import spacy_rclus

@spacy_rclus.labeling_functions.register("rome")
def label_rome(head, tail):
    return tail.text == "Rome" and "born_in"

@spacy_rclus.labeling_functions.register("abstains")
def abstain(head, tail):
    return None

@spacy_rclus.batch_labeling_functions.register("oslo")
def label_oslo(table):
    is_oslo = [d.get_text(c.tail) == "Oslo" for d in table.documents for c in d.candidates]
    return -2 * np.outer(is_oslo, np.equal(table.labels, "born_in"))
"""


@pytest.fixture(scope="module", autouse=True)
def isolate_registered_functions():
    """A build applies every registered function, so those of other test modules are removed meanwhile."""

    def pop_functions():
        keys = [key for key in catalogue.REGISTRY if key[0] == "spacy_rclus" and "labeling" in key[1]]
        return {key: catalogue.REGISTRY.pop(key) for key in keys}

    functions = pop_functions()
    yield
    pop_functions()
    catalogue.REGISTRY.update(functions)


def create_project(root, **files):
    """`files` maps a var to the name and content of its file."""
    write_project(root)
    files |= {"schema": ("schema.yml", SCHEMA), "corpus": ("corpus.jsonl", json.dumps({"text": BIOGRAPHY}))}
    for name, content in files.values():
        (root / name).write_text(content)
    return Project.from_vars(root, {var: name for var, (name, _) in files.items()})


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, isolate_registered_functions):
    gold = {
        "text": "It rained. Tom Reed hails from Paris.",
        "relations": [{"head": [11, 19], "tail": [31, 36], "label": "born_in"}],
    }
    project = create_project(
        tmp_path_factory.mktemp("stages") / "project",
        gold=("gold.jsonl", json.dumps(gold)),
        kb=("kb.tsv", "head\trelation\ttail\nMary Shaw\tborn_in\tRome\n"),
        functions=("functions.py", FUNCTIONS),
    )
    parse_corpus(project)
    label_corpus(project)
    return TrainingCorpus(project)


def test_kb_gold_and_functions_all_vote(corpus):
    matrix = corpus.matrix
    assert {"gold", "kb:born_in", "rome"} <= {
        matrix.functions[i] for i in matrix.function[matrix.is_positive]
    }
    # One from the gold file, and one from the schema's example.
    assert np.nansum(matrix.gold) == 2


def test_a_batch_function_votes_on_its_rows_of_the_corpus(corpus):
    votes = corpus.matrix.select_votes(corpus.matrix.is_from("oslo"))
    rows = corpus.table.get_rows(votes.row)
    assert {document.get_text(candidate.tail) for document, candidate in rows} == {"Oslo"}
    assert {"she", "Tom Reed", "Ann Berg"} <= {document.get_text(c.head) for document, c in rows}
    assert (set(votes.value), set(votes.column)) == ({-2}, {corpus.table.labels.index("born_in")})


def test_the_candidate_table_survives_its_stage(corpus):
    generated = Analyzer(corpus.schema).build_table(d.parse.doc for d in corpus.table.documents)
    assert len(generated) > 4 and corpus.table.candidates == generated.candidates
    assert corpus.table.fingerprint == generated.fingerprint
    assert corpus.table.reverse_rows.tolist() == generated.reverse_rows.tolist()


def test_a_document_of_several_sentences_stays_whole(corpus):
    (document,) = [d for d in corpus.table.documents if "Mary Shaw" in d.parse.text]
    assert document.parse.text == BIOGRAPHY
    assert len({document.get_local_id(candidate.head)[0] for candidate in document.candidates}) == 2


def test_the_check_stage_prints_its_warnings(corpus, capsys):
    check_project(corpus.project)
    assert 'Warning: relation "born_in": no pattern matches' in capsys.readouterr().out


def change_preset(corpus, changes):
    preset = Preset.load(corpus.project.root / "configs/presets", "default", changes)
    return TrainingCorpus(corpus.project.model_copy(update={"preset": preset}))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"training": {"without": ["surfce"]}}, r'training\.without names "surfce".*"surface"'),
        ({"training": {"without": ["path:bornin"]}}, r'training\.without names "path:bornin"'),
        ({"label_model": {"weights": {"romme": 1}}}, r'label_model\.weights names "romme".*"rome"'),
    ],
)
def test_a_misspelled_labeling_function_is_an_error(corpus, changes, message):
    with pytest.raises(RclusError, match=message):
        _ = change_preset(corpus, changes).matrix


@pytest.mark.parametrize("name", ["rome", "abstains", "entailment:born_in", "structure:long path"])
def test_a_preset_can_weigh_a_function_whether_or_not_it_has_voted(corpus, name):
    changed = change_preset(corpus, {"label_model": {"weights": {name: 0.5}}})
    assert len(changed.matrix.row) and changed.label_model.get_weight(name).slope == 0.5


def list_tails(project):
    return [d.get_text(c.tail) for d in load_corpus_table(project).documents for c in d.candidates]


def test_a_schema_edit_changes_the_candidates_without_parsing_again(tmp_path, capfd):
    project = create_project(root := tmp_path / "project")
    project.configure()
    project_run(root, "parse")
    store_candidates(project)
    assert "Skipping" not in capfd.readouterr().out
    assert "1975" not in list_tails(project)

    project.schema_path.write_text(
        SCHEMA + '  opened: {head: ORG, tail: DATE, phrase: "{head} opened in {tail}"}\n'
    )
    edited = Project.load(root)
    edited.configure()
    project_run(root, "parse")
    store_candidates(edited)
    assert "Skipping 'parse'" in capfd.readouterr().out
    assert "1975" in list_tails(edited)
