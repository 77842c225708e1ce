import hashlib
import json
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import spacy
import yaml
from spacy.util import load_config, set_dot_to_object
from typer.testing import CliRunner

from spacy_rclus import RclusError
from spacy_rclus.cli import app
from spacy_rclus.corpus import read_records
from spacy_rclus.files import compute_digest
from spacy_rclus.schema import PROJECT_TEMPLATE
from spacy_rclus.training.parsing import sample_passages
from spacy_rclus.training.project import Preset, Project
from spacy_rclus.training.scaffold import write_project

VARS = {"schema": "assets/schema.yml", "corpus": "assets/corpus.jsonl", "kb": "", "base": "en_core_web_md"}


@pytest.fixture
def root(tmp_path):
    write_project(tmp_path, "news")
    return tmp_path


def test_init_names_the_pipeline_and_keeps_edits(root):
    assert yaml.safe_load((root / "project.yml").read_text())["vars"]["name"] == "news"
    (root / "assets/schema.yml").write_text("mine")
    with pytest.raises(RclusError, match="differs from the template"):
        write_project(root, "news")
    assert (root / "assets/schema.yml").read_text() == "mine"


def test_init_keeps_the_users_text_out_of_git(tmp_path):
    (tmp_path / ".gitignore").write_text("notes.txt")
    for _ in range(2):
        write_project(tmp_path)
    assert (tmp_path / ".gitignore").read_text().count("/metrics/") == 1
    private = [
        "notes.txt",
        "assets/decisions.jsonl",
        "metrics/report.html",
        "found.jsonl",
        "found.ndjson",
        "graph.neo4j/relationships.csv",
        "corpus/parsed/0.spacy",
    ]
    subprocess.run(["git", "init", "--quiet"], cwd=tmp_path, check=True)
    command = ["git", "check-ignore", *private, "project.yml", "assets/schema.yml", "configs/classifier.cfg"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).split() == private


def test_the_wheel_writes_the_same_project_as_the_checkout(root, tmp_path_factory):
    source, installed, project = map(tmp_path_factory.mktemp, ("source", "installed", "project"))
    for name in ("spacy_rclus", "assets", "configs"):
        shutil.copytree(PROJECT_TEMPLATE / name, source / name, symlinks=True)
    for name in ("setup.py", "setup.cfg", "pyproject.toml", "project.yml", "README.md", "LICENSE"):
        shutil.copy(PROJECT_TEMPLATE / name, source)
    assert not any(path.is_symlink() for path in source.rglob("*"))
    (source / "assets/decisions.jsonl").write_text("{}")
    # `build` makes the wheel from the sdist, so both are tested.
    subprocess.run([sys.executable, "-m", "build", "--no-isolation"], cwd=source, check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        assert not any("decisions.jsonl" in name for name in wheel.namelist())
        wheel.extractall(installed)
    code = "import spacy_rclus.schema as s; s.Schema.load(); print(s.PROJECT_TEMPLATE)"
    assert str(installed) in subprocess.check_output([sys.executable, "-c", code], cwd=installed, text=True)
    subprocess.run(
        [sys.executable, "-m", "spacy_rclus", "init", project, "--name", "news"], cwd=installed, check=True
    )
    assert compute_digest(project) == compute_digest(root)


def test_a_base_in_another_language_needs_another_nli_model(root):
    spacy.blank("de").to_disk(root / "german")
    with pytest.raises(RclusError, match='language "de".*is English'):
        Project.from_vars(root, VARS | {"base": "german"}).configure()
    (root / "configs/presets/german.yml").write_text("entailment: {model: models/xnli}")
    Project.from_vars(root, VARS | {"base": "german", "preset": "german"}).configure()
    assert Project.load(root).base == str(root / "german")


@pytest.mark.parametrize("name", ["quick", "default", "thorough", "paper"])
def test_presets_fit_the_classifiers_config(name):
    config = load_config(PROJECT_TEMPLATE / "configs/classifier.cfg", {"paths.train": "a", "paths.dev": "b"})
    for key, value in Preset.load(PROJECT_TEMPLATE / "configs/presets", name).classifier.items():
        set_dot_to_object(config, key, value)
    model = spacy.util.load_model_from_config(config, auto_fill=True).get_pipe("rclus_classifier").model
    assert model.attrs["layout"]["packed"] == (name != "paper")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"preset": "quik"}, 'Did you mean "quick"'),
        ({"kb": "none.tsv"}, "does not exist"),
        ({"name": "My RE"}, "name"),
        ({"decisions": "assets/decision.jsonl"}, '"decisions" names .*decision.jsonl'),
        ({"corpus": ""}, '"corpus" is empty'),
    ],
)
def test_bad_vars_are_named(root, changes, message):
    with pytest.raises(RclusError, match=message):
        Project.from_vars(root, VARS | changes)


def test_an_edit_changes_only_its_own_inputs(root):
    def read_inputs():
        Project.from_vars(root, VARS).configure()
        return {path.stem: path.read_text() for path in (root / "training/inputs").iterdir()}

    before = read_inputs()
    schema = root / "assets/schema.yml"
    schema.write_text(schema.read_text().replace("was born in", "came into the world in"))
    assert {name for name, text in read_inputs().items() if text != before[name]} == {"schema"}


def test_a_large_corpus_is_sampled_evenly_and_whole_passages_are_kept():
    records = [
        {"text": f"Paragraph {i}a ends.\nParagraph {i}b, which is\nwrapped, ends."} for i in range(1000)
    ]
    sample = [record["text"] for record in sample_passages(records, 4000, seed=0)]
    numbers = [int(text.split()[1].rstrip("ab,")) for text in sample]
    assert 3900 < sum(map(len, sample)) <= 4000 and min(numbers) < 100 and max(numbers) > 900
    assert all(text.startswith("Paragraph") and text.endswith("ends.") for text in sample)


def test_assets_are_fetched_and_can_be_the_corpus(root, tmp_path_factory):
    served = tmp_path_factory.mktemp("served")
    content = b"ID\tText\tPronoun\nx-1\tAnn Berg was born in Oslo.\ther\n"
    project = yaml.safe_load((root / "project.yml").read_text())
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=served)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for asset in project["assets"]:
            name = asset["url"].rpartition("/")[2]
            (served / name).write_bytes(content)
            asset |= {
                "url": f"http://127.0.0.1:{server.server_port}/{name}",
                "checksum": hashlib.md5(content).hexdigest(),
            }
        (root / "project.yml").write_text(json.dumps(project))
        subprocess.run([sys.executable, "-m", "spacy", "project", "assets", root], check=True, timeout=120)
        server.shutdown()
    assert [r["text"] for r in read_records(root / "assets/wikipedia")] == ["Ann Berg was born in Oslo."] * 2


def test_check_takes_its_defaults_from_the_project(root, monkeypatch):
    (root / "mine.txt").write_text("Tom Reed was born in Paris.")
    project = root / "project.yml"
    project.write_text(project.read_text().replace('corpus: "assets/corpus.jsonl"', 'corpus: "mine.txt"'))
    monkeypatch.chdir(root)
    output = CliRunner().invoke(app, ["check"]).output
    assert "on mine.txt" in output and "Tom Reed" in output
