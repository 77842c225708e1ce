"""What all components share: the pipeline's schema, and serialization."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, Self

import srsly
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from thinc.api import Config, Model

from ..data.storage import register_extensions
from ..errors import check_version
from ..schema import Schema
from ..text.lexicon import get_lexicon
from .analysis import Analyzer

VERSION = 2
type SchemaSource = str | Path | dict[str, Any] | Schema | None


class Part(NamedTuple):
    """One file of a saved component."""

    name: str
    dump: Callable[[], bytes]
    load: Callable[[bytes], Any]


@cache
def build_default_analyzer() -> Analyzer:
    return Analyzer(Schema.load())


class Component(TrainablePipe):
    """A batched component with a schema. spaCy supplies `__call__`, `pipe` and the error handling.

    A component without a `schema` setting uses that of the nearest earlier rclus component. A schema is read
    on first use, so that a saved pipeline loads its own copy and not the original file.
    """

    SETTINGS: ClassVar[tuple[str, ...]] = ()
    """The config keys that are also attributes. Their current values are saved."""

    def __init__(self, nlp: Language, name: str, config: dict[str, Any], model: Model | None = None) -> None:
        """`config` has the factory's "schema" and each of `SETTINGS`."""
        register_extensions()
        self.nlp, self.vocab, self.model, self.name = nlp, nlp.vocab, model, name  # type: ignore[assignment]
        self.cfg: dict[str, Any] = {}
        self.lexicon = get_lexicon(str(nlp.lang))
        self._config = json.loads(json.dumps(config))
        self._schema_source: SchemaSource = config["schema"]
        self._analyzer: Analyzer | None = None
        self._has_schema_override = False
        for key in self.SETTINGS:
            setattr(self, key, config[key])

    @property
    def name(self) -> str:
        return TrainablePipe.name.__get__(self)  # type: ignore[attr-defined]

    @name.setter
    def name(self, name: str) -> None:
        TrainablePipe.name.__set__(self, name)  # type: ignore[attr-defined]
        # `add_pipe` sets the name just after it records the config, which the factory cannot reach.
        if (name, self) in self.nlp.components:
            self._remove_unwritable_settings(self.nlp.get_pipe_config(name))

    def _remove_unwritable_settings(self, pipe_config: dict[str, Any]) -> None:
        """config.cfg cannot hold a key such as "per:title". The component's own file has these settings."""
        for key, value in self._config.items():
            if isinstance(value, dict) and value and not _is_writable(value):
                pipe_config[key] = self._config[key] = None if key == "schema" else {}

    def list_components(self, *, earlier_only: bool = False) -> list[Component]:
        """Return the other rclus components of the pipeline that created this one, in order."""
        components = [component for _, component in self.nlp.components if isinstance(component, Component)]
        if self not in components:
            return []
        return (
            components[: components.index(self)] if earlier_only else [c for c in components if c is not self]
        )

    @property
    def has_schema(self) -> bool:
        """Whether the component has a schema of its own."""
        return self._analyzer is not None or self._schema_source is not None

    def find_schema_owner(self) -> Component | None:
        owners = [*self.list_components(earlier_only=True), self]
        return next((component for component in reversed(owners) if component.has_schema), None)

    @property
    def analyzer(self) -> Analyzer:
        if (owner := self.find_schema_owner()) is None:
            return build_default_analyzer()
        if owner._analyzer is None:
            owner._analyzer = Analyzer(Schema.load(owner._schema_source))
        return owner._analyzer

    @property
    def schema(self) -> Schema:
        return self.analyzer.schema

    @schema.setter
    def schema(self, source: SchemaSource) -> None:
        self._schema_source, self._analyzer = source, Analyzer(Schema.load(source))

    def initialize(self, get_examples: Any, *, nlp: Any = None) -> None:
        """Only the trainable components need data."""

    def use_params(self, params: Any) -> AbstractContextManager[Any]:  # type: ignore[override]
        return nullcontext() if self.model is None else super().use_params(params)

    def dump_state(self) -> dict[str, Any]:
        """Return the content of the file "cfg"."""
        settings = {key: getattr(self, key) for key in self.SETTINGS}
        return {"version": VERSION, "config": self._config, "settings": settings}

    def load_state(self, state: dict[str, Any]) -> None:
        """Restore the saved settings, except those whose config has changed since, as by `spacy.load(config=)`."""
        for key in state["settings"].keys() - self.find_overrides(state):
            setattr(self, key, state["settings"][key])
        if "schema" in self.find_overrides(state):
            self._has_schema_override = True
        elif self._config["schema"] is None and any(
            component._has_schema_override for component in self.list_components(earlier_only=True)
        ):
            self._analyzer = None
        elif state.get("schema"):
            self._analyzer = Analyzer(Schema.load(state["schema"]))

    def find_overrides(self, state: dict[str, Any]) -> set[str]:
        saved = state["config"]
        return {
            key for key, value in self._config.items() if value is not None and value != saved.get(key, value)
        }

    def migrate_state(self, state: dict[str, Any], config: dict[str, Any]) -> dict[str, Any]:
        """Upgrade version 1, which saved only the schema. `config` is the one that it was saved with."""
        return {**state, "version": VERSION, "config": config, "settings": {}}

    def iter_parts(self) -> Iterator[Part]:
        """Yield the saved files other than "cfg", which is loaded first."""
        return iter(())

    def _dump_parts(self, exclude: Iterable[str]) -> dict[str, bytes]:
        parts = [
            Part("cfg", lambda: json.dumps(self.dump_state(), indent=2).encode(), id),
            *self.iter_parts(),
        ]
        return {part.name: part.dump() for part in parts if part.name not in exclude}

    def _load_parts(
        self, read: Callable[[str], bytes], exclude: Iterable[str], config_path: Path | None
    ) -> Self:
        if "cfg" not in exclude:
            state = json.loads(read("cfg"))
            check_version(f'The saved component "{self.name}"', state["version"], VERSION)
            if state["version"] == 1:
                state = self.migrate_state(state, _read_component_config(config_path, self.name))
            self.load_state(state)
        for part in self.iter_parts():
            if part.name not in exclude:
                part.load(read(part.name))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._dump_parts(exclude))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._load_parts(srsly.msgpack_loads(data).__getitem__, exclude, None)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        for name, content in self._dump_parts(exclude).items():
            Path(path, name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._load_parts(
            lambda name: Path(path, name).read_bytes(), exclude, Path(path).parent / "config.cfg"
        )

    def is_own_doc(self, doc: Doc) -> bool:
        """Whether `doc` comes from the pipeline that created this component, and not one that sourced it."""
        return doc.vocab is self.nlp.vocab


def _is_writable(value: dict[str, Any]) -> bool:
    try:
        return Config().from_str(Config({"section": value}).to_str()) == {"section": value}
    except Exception:  # configparser and confection raise unrelated types.
        return False


def _read_component_config(path: Path | None, name: str) -> dict[str, Any]:
    if path is None or not path.exists():
        return {}
    return util.load_config(path, interpolate=True).get("components", {}).get(name, {})
