"""Which pipeline to run, and how. Imports no spaCy, because the driver process does not need it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..errors import RclusError
from ..files import compute_digest
from ..schema import Schema
from .batching import BATCH_CHARACTERS

VERSION_KEY = "the version of spacy-rclus"


@dataclass(frozen=True)
class Settings:
    """Everything besides the text that determines what is extracted."""

    pipeline: str | Path
    schema: Schema | None = None
    """Adds the rule components to the pipeline, with this schema."""
    threshold: float | None = None
    """Replaces all thresholds of every extractor."""
    thresholds: Mapping[str, float] = field(default_factory=dict)
    """Thresholds by relation label, set on every extractor that has the label."""
    facts_only: bool = True
    gpu: int = -1
    zero_shot: bool = False
    """Adds the `rclus` component instead of the rule components. `schema` then defaults to the default schema."""
    every_mention: bool = False
    """Lists a relation for each mention of its arguments in the sentence, as `get_relations` can."""

    def __post_init__(self) -> None:
        for value in (self.threshold, *self.thresholds.values()):
            if value is not None and not 0 <= value <= 1:
                raise _make_threshold_error(f"{value:g}")

    @classmethod
    def from_options(
        cls, pipeline: str, schema: str | None, thresholds: Iterable[str], **options: Any
    ) -> Settings:
        """Read the command line's --schema ("default" or a file) and --threshold (0.7 or ceo=0.7)."""
        by_label = dict(map(_parse_threshold, thresholds))
        loaded_schema = None if schema is None else Schema.load(schema)
        return cls(pipeline, loaded_schema, by_label.pop("", None), by_label, **options)

    @property
    def batch_characters(self) -> int:
        return BATCH_CHARACTERS * (8 if self.gpu >= 0 else 1)

    def compute_fingerprint(self) -> dict[str, Any]:
        """Return JSON values that change whenever the results can. Error messages quote the keys."""
        return {
            "the pipeline": compute_digest(locate_pipeline(self.pipeline)),
            "the schema": self.schema and self.schema.to_dict(),
            "--zero-shot": self.zero_shot,
            "--threshold": [self.threshold, dict(self.thresholds)],
            "--keep-non-facts": not self.facts_only,
            "--every-mention": self.every_mention,
            "--gpu": self.gpu >= 0,
            "the version of spaCy": version("spacy"),
            VERSION_KEY: version("spacy-rclus"),
        }


def _parse_threshold(option: str) -> tuple[str, float]:
    label, _, number = option.rpartition("=")
    try:
        return label.strip(), float(number)
    except ValueError:
        raise _make_threshold_error(number) from None


def _make_threshold_error(value: str) -> RclusError:
    return RclusError(
        f'--threshold: "{value}" is not a number from 0 to 1. Write --threshold 0.7 for all relations, or '
        "--threshold founded_by=0.7 for one."
    )


def locate_pipeline(name_or_path: str | Path) -> Path:
    """Return the directory of an installed or saved pipeline. As in `spacy.load`, a package takes precedence."""
    name = str(name_or_path)
    spec = find_spec(name) if name.isidentifier() else None
    for directory in ([Path(spec.origin).parent] if spec and spec.origin else []) + [Path(name)]:
        if (directory / "meta.json").is_file():
            return directory
    if Path(name).exists():
        raise RclusError(
            f'"{name}" is not a spaCy pipeline: it has no meta.json. Give the name of an installed pipeline, '
            "or a directory that nlp.to_disk wrote, such as training/en_rclus."
        )
    if not name.isidentifier():
        raise RclusError(f'There is no pipeline at "{name}". Check the path, or build the pipeline first.')
    if "_rclus" in name:
        advice = "In its project (see `rclus init`), run: spacy project run all && pip install packages/*.whl"
    else:
        advice = f"If it is one of spaCy's, run: python -m spacy download {name}"
    raise RclusError(f'The pipeline "{name}" is not installed. {advice}')
