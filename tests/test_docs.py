"""The manual's Python blocks run, its links resolve, and it names every option. A page is one namespace."""

import inspect
import re
from pathlib import Path

import pytest
import typer
from pydantic import BaseModel

import spacy_rclus
from spacy_rclus.cli import app
from spacy_rclus.pipeline import factories
from spacy_rclus.schema.model import EntityType, RelationType, Schema
from spacy_rclus.training.project import Preset

ROOT = Path(__file__).parent.parent
BLOCK = re.compile(r"^```python\n(.*?)^```", re.DOTALL | re.MULTILINE)
BUILT_PIPELINE = re.compile(r'load\("(en_rclus\w*|training/\w+)"\)')
LINK = re.compile(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)")
ALL_PAGES = [
    *sorted(ROOT.glob("*.md"), reverse=True),
    *sorted(ROOT.glob("docs/*.md")),
    ROOT / "assets/README.md",
]
PAGES = [page for page in ALL_PAGES if BLOCK.search(page.read_text("utf8"))]


def make_page_parameter(page):
    needs_build = BUILT_PIPELINE.search("\n".join(BLOCK.findall(page.read_text("utf8"))))
    return pytest.param(page, id=page.name, marks=[pytest.mark.xdist_group("built")] if needs_build else [])


@pytest.mark.parametrize("page", [make_page_parameter(page) for page in PAGES])
def test_examples_run(page, tmp_path, monkeypatch, request):
    text = page.read_text("utf8")
    code = "\n".join(BLOCK.findall(text))
    for name in set(BUILT_PIPELINE.findall(code)):
        path = request.getfixturevalue("built")[0] / "training" / name.removeprefix("training/")
        code = code.replace(f'load("{name}")', f"load({str(path)!r})")
    monkeypatch.chdir(tmp_path)
    exec(compile(code, str(page), "exec"), {"__name__": "example"})


def read_prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf8"), flags=re.DOTALL | re.MULTILINE)


def list_anchors(page):
    headings = re.findall(r"^#+ (.+)", read_prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", ALL_PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_each_link_has_a_target(page):
    for path, anchor in LINK.findall(re.sub(r"`[^`\n]*`", "", read_prose(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in list_anchors(target), f"{path}#{anchor}"


def list_fields(*models):
    """Return the field names of the pydantic `models`, and of the models that are their fields' types."""
    fields = [field for model in models for field in model.model_fields.items()]
    types = [field.annotation for _, field in fields]
    nested = [cls for cls in types if inspect.isclass(cls) and issubclass(cls, BaseModel)]
    return {name for name, _ in fields} | (list_fields(*nested) if nested else set())


def list_factory_parameters():
    functions = [function for name, function in vars(factories).items() if name.startswith("make_")]
    return {name for function in functions for name in inspect.signature(function).parameters} - {"nlp"}


def list_command_options():
    commands = [command for command in typer.main.get_command(app).commands.values() if not command.hidden]
    options = {parameter.opts[0] for command in commands for parameter in command.params}
    return {option for option in options if option.startswith("--")}


@pytest.mark.parametrize(
    "names",
    [
        pytest.param(set(spacy_rclus.__all__) - {"Vote"}, id="exports"),
        pytest.param(list_fields(Schema, EntityType, RelationType), id="schema keys"),
        pytest.param(list_fields(Preset), id="preset keys"),
        pytest.param(list_factory_parameters(), id="component settings"),
        pytest.param(list_command_options(), id="command options"),
    ],
)
def test_each_public_name_is_documented(names):
    text = "\n".join(page.read_text("utf8") for page in ROOT.glob("docs/*.md"))
    code = " ".join(re.findall(r"```.*?```|`[^`\n]+`", text, re.DOTALL))
    assert names
    assert names - set(re.findall(r"--[\w-]+|\w+", code)) == set()
