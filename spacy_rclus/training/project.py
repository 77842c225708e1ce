"""A project's vars and preset, and the files that its stages share. Does not import spaCy."""

import json
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..entity_typing.settings import TypingSettings
from ..errors import RclusError, suggest_choice
from ..extraction.settings import locate_pipeline
from ..files import compute_digest, write_atomically
from ..models.settings import ClusterSettings, ReHessionSettings, SamplingSettings
from ..schema import DEFAULT_SCHEMA, Schema
from ..text.languages import validate_nli_language

SETTINGS_PATH = "training/inputs/project.json"
NAME_PATTERN = r"^[a-z][a-z0-9_]*$"
PATH_VARS = ("schema", "corpus", "kb", "gold", "functions", "dev", "decisions")
DEFAULT_DECISIONS = Path("assets/decisions.jsonl")
"""The only path var that may name a missing file: `rclus review` creates it."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class EntailmentSettings(_Strict):
    model: str
    questions: int = Field(ge=0)


class TrainingSettings(_Strict):
    examples: Literal["votes", "clusters", "patterns"]
    sampling: SamplingSettings = SamplingSettings()
    without: tuple[str, ...] = ()
    epochs: float = Field(gt=0)
    max_steps: int = Field(ge=1)


class LabelModelSettings(_Strict):
    held_out: str | None = None
    weights: dict[str, float] = {}


class Preset(_Strict):
    """`docs/workflow.md` describes the keys."""

    seed: int
    max_characters: int = Field(ge=1)
    entailment: EntailmentSettings
    label_model: LabelModelSettings = LabelModelSettings()
    entity_types: TypingSettings = TypingSettings()
    clustering: ClusterSettings
    rehession: ReHessionSettings
    training: TrainingSettings
    classifier: dict[str, Any]

    @classmethod
    def load(cls, directory: Path, name: str, changes: dict[str, Any] | None = None) -> Preset:
        """The default preset, changed by the named one and then by `changes`."""
        presets = {path.stem: path for path in directory.glob("*.yml")}
        if name not in presets or "default" not in presets:
            raise RclusError(f'There is no preset "{name}" in {directory}. {suggest_choice(name, presets)}')
        merged: dict[str, Any] = {}
        try:
            for layer in (*(yaml.safe_load(presets[n].read_bytes()) for n in ("default", name)), changes):
                for key, value in dict(layer or {}).items():
                    merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
            return cls.model_validate(merged)
        except ValidationError as error:
            raise RclusError(f"{presets[name]}: {_describe_first_error(error)}") from None
        except (yaml.YAMLError, TypeError, ValueError) as error:
            raise RclusError(f"{presets[name]} is not a mapping of settings in YAML: {error}") from None


def _describe_first_error(error: ValidationError) -> str:
    details = error.errors()[0]
    return f"{'.'.join(map(str, details['loc']))} is {details['input']!r}. {details['msg']}."


class Project(_Strict):
    """The vars of project.yml, with absolute paths, and the preset."""

    root: Path
    preset: Preset
    schema_path: Path
    corpus: Path
    base: str = "en_core_web_md"
    name: str = Field("rclus", pattern=NAME_PATTERN)
    version: str = Field("0.1.0", pattern=r"^\d+(\.\d+)*$")
    gpu: int = -1
    kb: Path | None = None
    gold: Path | None = None
    functions: Path | None = None
    decisions: Path | None = None
    dev: Path | None = None
    ray: str | None = None
    cache: Path | None = None
    """The directory of cached NLI scores. By default, `cache` in the project."""

    @classmethod
    def from_vars(cls, root: Path, variables: dict[str, str]) -> Project:
        """Validate `variables`. An empty value is unset, and paths are relative to `root`."""
        values: dict[str, Any] = {name: value for name, value in variables.items() if value}
        for name in ("schema", "corpus"):
            if name not in values:
                raise RclusError(f'The var "{name}" is empty. Set it to a path in project.yml.')
        if values["schema"] == "default":
            values["schema"] = DEFAULT_SCHEMA
        for name in filter(values.__contains__, PATH_VARS):
            path = values[name] = root / Path(values[name]).expanduser()
            if not path.exists() and (name, path) != ("decisions", root / DEFAULT_DECISIONS):
                fix = "Separate directories with /." if "\\" in path.name else "Correct the path."
                raise RclusError(f'The var "{name}" names {path}, which does not exist. {fix}')
        if (root / values.get("base", "")).joinpath("config.cfg").exists():
            values["base"] = str(root / values["base"])
        preset = Preset.load(root / "configs" / "presets", values.pop("preset", "default"))
        try:
            return cls(root=root, preset=preset, schema_path=values.pop("schema"), **values)
        except ValidationError as error:
            raise RclusError(f"The var {_describe_first_error(error)}") from None

    @classmethod
    def load(cls, root: Path) -> Project:
        if not (root / SETTINGS_PATH).exists():
            raise RclusError(f"{root} has not been built. Run `python -m spacy project run all` there.")
        return cls.model_validate_json((root / SETTINGS_PATH).read_bytes())

    @cached_property
    def relations(self) -> Schema:
        return Schema.load(self.schema_path)

    @cached_property
    def language(self) -> str:
        return json.loads((locate_pipeline(self.base) / "meta.json").read_bytes())["lang"]

    def write_json(self, name: str, data: Any) -> None:
        with write_atomically(self.root / name) as temporary_path:
            temporary_path.write_text(json.dumps(data, indent=2) + "\n", encoding="utf8")

    def read_json(self, name: str) -> Any:
        return json.loads((self.root / name).read_bytes())

    def configure(self) -> None:
        """Save the settings, and for each group of inputs a file that changes only when they do."""
        if self.preset.entailment.questions:
            fix = "In a preset, set entailment.model to a model for that language, or entailment.questions to 0."
            validate_nli_language(self.language, self.preset.entailment.model, fix)
        if self.relations.descriptions:
            fix = "Described entity types need it: in a preset, set entailment.model to a model for that language."
            validate_nli_language(self.language, self.preset.entailment.model, fix)
        preset = self.preset.model_dump(mode="json")
        groups: dict[str, Any] = {
            "corpus": [
                _compute_optional_digest(self.corpus),
                _compute_optional_digest(self.gold),
                compute_digest(locate_pipeline(self.base)),
            ],
            "schema": self.relations.to_dict(),
            "sources": [_compute_optional_digest(path) for path in (self.kb, self.functions, self.decisions)],
            "types": [preset["entity_types"], preset["entailment"]["model"]],
            "entailment": [preset["entailment"], preset["label_model"]],
            "clustering": [preset["clustering"], preset["training"]["examples"]],
            "training": [preset, _compute_optional_digest(self.root / "configs" / "classifier.cfg")],
            "dev": _compute_optional_digest(self.dev),
            "package": [self.name, self.version, self.relations.threshold],
        }
        groups["corpus"] += [preset["max_characters"], preset["seed"], version("spacy-rclus")]
        for name, inputs in groups.items():
            self.write_json(f"training/inputs/{name}.json", inputs)
        # The pipelines' names depend on the base's language, so project.yml cannot watch them itself.
        pipelines_path = self.root / "training/pipelines.json"
        if pipelines_path.exists() and not all(
            (pipelines_path.parent / name).exists() for name in json.loads(pipelines_path.read_bytes())
        ):
            pipelines_path.unlink()
        self.write_json(SETTINGS_PATH, self.model_dump(mode="json"))


def _compute_optional_digest(path: Path | None) -> str | None:
    return compute_digest(path) if path and path.exists() else None
