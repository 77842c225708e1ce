"""The pydantic models of a schema, and their error messages."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from reprlib import repr as shorten_repr
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from ..errors import RclusError, check_version, suggest_choice
from .word_file import read_word_file
from .yaml_file import QUOTING_HINT, SchemaFile, describe_reserved_word

VERSION = 1
_PACKAGED_TEMPLATE = Path(__file__).parents[1] / "project"
PROJECT_TEMPLATE = (
    _PACKAGED_TEMPLATE if (_PACKAGED_TEMPLATE / "assets").is_dir() else Path(__file__).parents[2]
)
"""The project that `rclus init` copies: the repository root in a checkout, and setup.py's copy in a wheel."""
DEFAULT_SCHEMA = PROJECT_TEMPLATE / "assets" / "schema.yml"
MAX_DESCRIPTION_LENGTH = 200
MIN_RULE_COUNT = 5
"""A relation with fewer triggers and patterns than this depends on the NLI model for its recall."""
FACT_ATTRIBUTES = ("start_date", "end_date", "temporal_status")
SLOT = re.compile(r"\{(head|tail)\}")
MARK = re.compile(r"\{(head|tail):\s*([^{}]+?)\s*\}")


def _wrap_in_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _wrap_single_word(value: Any) -> Any:
    if isinstance(value, str) and "," in value:
        raise ValueError(f'"{value}" has a comma. Write several as [{value}], or one as ["{value}"]')
    return _wrap_in_list(value)


def _validate_slots(text: str) -> str:
    if sorted(SLOT.findall(text)) != ["head", "tail"]:
        raise ValueError(f'"{text}" needs {{head}} and {{tail}}, once each')
    return text


def _validate_marks(text: str) -> str:
    if sorted(role for role, _ in MARK.findall(text)) != ["head", "tail"]:
        raise ValueError(f'"{text}" must mark both arguments, as in "{{tail: Ada}} founded {{head: Acme}}."')
    return text


Name = Annotated[str, Field(min_length=1)]
Words = Annotated[tuple[Name, ...], BeforeValidator(_wrap_single_word)]
Templates = Annotated[
    tuple[Annotated[str, AfterValidator(_validate_slots)], ...], BeforeValidator(_wrap_in_list)
]
Examples = Annotated[
    tuple[Annotated[str, AfterValidator(_validate_marks)], ...], BeforeValidator(_wrap_in_list)
]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_empty_keys(cls, data: Any) -> Any:
        """A key with nothing after it, as when its items are commented out, counts as absent."""
        if not isinstance(data, dict):
            return {} if data is None else data
        return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}


class EntityType(_Strict):
    """A type of argument: mentions with any of the `labels`, the `words`, and names that fit `description`."""

    labels: Words = ()
    words: Words = ()
    words_file: Name | None = None
    """In a loaded schema this is None, and `words` has the file's content."""
    description: Annotated[Name, Field(max_length=MAX_DESCRIPTION_LENGTH)] | None = None
    examples: Words = ()
    counter_examples: Words = ()

    @model_validator(mode="after")
    def _validate_examples(self) -> Self:
        for example in self.examples:
            if example in self.counter_examples:
                raise ValueError(f'"{example}" is both an example and a counter-example. Remove one')
        return self

    def merge_parent(self, parent: EntityType) -> EntityType:
        """Each list has the items of both types, except inherited examples that this type contradicts."""
        contradicted = {"examples": self.counter_examples, "counter_examples": self.examples}
        lists = {
            key: tuple(
                item
                for item in dict.fromkeys(getattr(parent, key) + getattr(self, key))
                if item not in contradicted.get(key, ())
            )
            for key in ("labels", "words", *contradicted)
        }
        return self.model_copy(update={**lists, "description": self.description or parent.description})


def _expand_labels_shorthand(value: Any) -> Any:
    return {"labels": value} if isinstance(value, str | list) else value


class RelationType(_Strict):
    """One relation of the schema. `docs/schema.md` describes the keys."""

    head: Annotated[Words, Field(min_length=1)]
    tail: Annotated[Words, Field(min_length=1)]
    phrase: Annotated[Templates, Field(min_length=1)]
    triggers: Words = ()
    max_path: Annotated[int, Field(ge=1)] | None = None
    patterns: Templates = ()
    symmetric: bool = False
    functional: bool = False
    qualifiers: dict[Name, Annotated[Words, Field(min_length=1)]] = {}
    examples: Examples = ()
    counter_examples: Examples = ()

    @model_validator(mode="after")
    def _validate_qualifiers(self) -> Self:
        for name in FACT_ATTRIBUTES:
            if name in self.qualifiers:
                raise ValueError(f'every fact has the attribute "{name}". Remove it from "qualifiers"')
        return self

    @property
    def has_rules(self) -> bool:
        """Whether the schema lists this relation's usual wordings."""
        return len(self.triggers + self.patterns) >= MIN_RULE_COUNT or bool(self.max_path)

    def iter_qualifier_types(self) -> Iterator[tuple[str, str]]:
        """Yield the name of each qualifier with each of its types."""
        return ((name, type_name) for name, types in self.qualifiers.items() for type_name in types)


class Schema(_Strict):
    """Entity types and relations. With `exclusive`, two mentions hold at most one relation."""

    version: int = VERSION
    exclusive: bool = False
    threshold: Annotated[float, Field(ge=0, le=1)] | None = None
    """The default threshold of the pipelines that a build makes. If it is None, the build selects one."""
    entities: dict[Name, Annotated[EntityType, BeforeValidator(_expand_labels_shorthand)]] = {}
    relations: Annotated[dict[Name, RelationType], Field(min_length=1)]

    @classmethod
    def load(cls, source: str | Path | dict[str, Any] | Schema | None = None) -> Schema:
        """Read a schema from a YAML file or a dict. `None` and "default" give the default schema."""
        if isinstance(source, Schema):
            return source
        if isinstance(source, dict):
            return _resolve_schema(source, None, ())
        path = Path(source or "default")
        file = SchemaFile(DEFAULT_SCHEMA if path == Path("default") else path)
        return _resolve_schema(file.data, file, ())

    def to_dict(self) -> dict[str, Any]:
        """Plain data that `load` reads back. It includes what `extends` inherited, and names no parent."""
        return {"version": VERSION, **self.model_dump(mode="json", exclude_defaults=True)}

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.relations)

    @cached_property
    def descriptions(self) -> dict[str, str]:
        """The description of each entity type that has one."""
        return {name: entity.description for name, entity in self.entities.items() if entity.description}

    def entity_labels(self, types: tuple[str, ...]) -> frozenset[str]:
        """The mention labels that count as any of these types. A type always accepts its own name."""
        return frozenset(types).union(*(self.entities[t].labels for t in types if t in self.entities))


class _ChildSchema(Schema):
    """What a schema with `extends` defines itself."""

    extends: Name
    relations: dict[Name, RelationType] = {}

    def merge_parent(self, parent: Schema) -> Schema:
        """A redefined relation is replaced. A redefined type only grows, since inherited relations use it."""
        entities = parent.entities | self.entities
        for name in parent.entities.keys() & self.entities.keys():
            entities[name] = self.entities[name].merge_parent(parent.entities[name])
        exclusive = self.exclusive if "exclusive" in self.model_fields_set else parent.exclusive
        return Schema(
            exclusive=exclusive,
            threshold=self.threshold,
            entities=entities,
            relations=parent.relations | self.relations,
        )


def _resolve_schema(data: Any, file: SchemaFile | None, descendants: tuple[Path, ...]) -> Schema:
    """Validate `data`, and merge its parent into it. `descendants` are the files that extend `file`."""
    model: type[Schema] = Schema
    if isinstance(data, dict):
        # A later format may have keys that this one lacks, and calling those misspelt would mislead.
        if version := re.match(r"\d{1,9}", str(data.get("version"))):
            check_version(str(file.path) if file else "The schema", int(version[0]), VERSION)
        if data.get("extends") is None:
            data = {key: value for key, value in data.items() if key != "extends"}
        else:
            model = _ChildSchema
    try:
        schema = model.model_validate(data)
    except ValidationError as validation_error:
        # A misspelt key is also a missing one, and the spelling is the cause.
        error = min(validation_error.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise RclusError(_format_error(error, file)) from None
    entities = {name: _load_word_file(name, entity, file) for name, entity in schema.entities.items()}
    schema = schema.model_copy(update={"entities": entities}) if entities else schema
    if isinstance(schema, _ChildSchema):
        schema = schema.merge_parent(_load_parent(schema.extends, file, descendants))
    for name, entity in schema.entities.items():
        if (entity.examples or entity.counter_examples) and not entity.description:
            raise RclusError(
                f'{_locate_type(name, file)}: examples need a "description" to illustrate. Add one, or list '
                'the names under "words".'
            )
    if file:
        _reject_nested_types(schema, file)
    return schema


def _locate_type(name: str, file: SchemaFile | None) -> str:
    location = f"{file.path}, line {file.locate_value(('entities', name))[0]}" if file else "The schema"
    return f'{location}, entity type "{name}"'


def _load_word_file(name: str, entity: EntityType, file: SchemaFile | None) -> EntityType:
    """Move the content of `words_file` to `words`. Its path is relative to `file`, or the working directory."""
    directory = file.path.parent if file else Path()
    word = entity.words[0] if len(entity.words) == 1 else ""
    if word.lower().endswith((".txt", ".csv", ".tsv")) and (directory / word).is_file():
        raise RclusError(f'{_locate_type(name, file)}: "{word}" is a file. Write "words_file: {word}".')
    if entity.words_file is None:
        return entity
    words = read_word_file(directory / Path(entity.words_file).expanduser(), _locate_type(name, file))
    return entity.model_copy(update={"words": tuple(dict.fromkeys(entity.words + words)), "words_file": None})


def _load_parent(extends: str, file: SchemaFile | None, descendants: tuple[Path, ...]) -> Schema:
    """Load the schema that `extends` names. A path is relative to `file`, or else to the working directory."""
    location, directory = "The schema", Path()
    if file:
        location, directory = f"{file.path}, line {file.locate_value(['extends'])[0]}", file.path.parent
        descendants = (*descendants, file.path)
    path = DEFAULT_SCHEMA if extends.lower() == "default" else directory / extends
    if not path.is_file():
        raise RclusError(
            f'{location}: "extends" names {path}, which is not a file. Write "default", or a schema\'s path.'
        )
    if any(map(path.samefile, descendants)):
        cycle = " -> ".join(map(str, (*descendants, path)))
        raise RclusError(f'{location}: "extends" forms a cycle, {cycle}. Remove it from one of these files.')
    parent_file = SchemaFile(path)
    return _resolve_schema(parent_file.data, parent_file, descendants)


def _reject_nested_types(schema: Schema, file: SchemaFile) -> None:
    """Raise if an entity type lists another as a label, and so would silently miss that type's labels."""
    for name, entity_type in schema.entities.items():
        labels = {name, *entity_type.labels}
        for label in entity_type.labels:
            nested_labels = schema.entities[label].labels if label in schema.entities else ()
            # A type that lists its own name extends a pipeline label, which is then what is meant.
            if label not in nested_labels and not labels.issuperset(nested_labels):
                raise RclusError(
                    f'{_locate_type(name, file)}: "{label}" is another entity type, and '
                    f"types do not nest. List its labels instead: {', '.join(nested_labels)}."
                )


def _format_error(error: ErrorDetails, file: SchemaFile | None) -> str:
    """Return a message with the location, the value and the fix."""
    keys, kind, value = error["loc"], error["type"], error["input"]
    line, typed = file.locate_value(keys) if file else (0, "")
    location = f"{file.path}, line {line}" if file else "The schema"
    model: type[BaseModel] = _ChildSchema
    if len(keys) > 1:
        section, model = ("relation", RelationType) if keys[0] == "relations" else ("entity type", EntityType)
        location, keys = f'{location}, {section} "{keys[1]}"', keys[2:]
    key = f'"{keys[0]}"' if keys and keys[0] != "[key]" else "it"
    if kind == "extra_forbidden" and model is EntityType and value is None:
        problem = f"unknown key {key}. Inside braces, put a description that has a comma in quotes."
    elif kind == "extra_forbidden":
        problem = f"unknown key {key}. {suggest_choice(str(keys[0]), model.model_fields)}"
    elif kind in ("missing", "too_short", "string_too_short") or (value is None and not typed):
        problem = f"{key} is missing or has an empty value. Fill it in."
    elif kind == "value_error":
        problem = f"{error['ctx']['error']}."
    elif typed and isinstance(value, bool | None) and kind in ("string_type", "tuple_type", "model_type"):
        problem = describe_reserved_word(typed)
    elif (
        model is RelationType
        and isinstance(value, dict)
        and key in ('"phrase"', '"patterns"', '"examples"', '"counter_examples"')
    ):
        problem = f"{key} is not read as text. {QUOTING_HINT}"
    else:
        rule = {
            "model_type": f"It should have keys, indented under it, from: {', '.join(model.model_fields)}",
            "dict_type": 'It should have names indented under it, each with a ":" and no "-"',
            "tuple_type": "It should be a word or a list, such as [one, two]",
            "string_type": "It should be a single text value",
            "string_too_long": f"It should be a noun phrase of at most {MAX_DESCRIPTION_LENGTH} characters",
            "bool_parsing": "It should be true or false",
        }.get(kind, error["msg"].replace("Input", "It"))
        problem = f"{key} is {shorten_repr(value)}. {rule}."
    return f"{location}: {problem}"


def parse_example(example: str) -> tuple[str, dict[str, tuple[int, int]]]:
    """The plain text of a marked example, and the character offsets of its "head" and "tail"."""
    before, first_role, first, between, second_role, second, after = MARK.split(example)
    start = len(before + first + between)
    offsets = {first_role: (len(before), len(before + first)), second_role: (start, start + len(second))}
    return before + first + between + second + after, offsets
