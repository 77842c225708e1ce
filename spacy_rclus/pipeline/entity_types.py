"""Finding the entity types of a schema that nothing in a pipeline produces."""

from collections.abc import Iterator

from spacy.language import Language

from ..errors import RclusError, suggest_choice
from ..mentions.suggesters import TYPED_SPANS_KEY
from ..schema import Schema
from ..text.lexicon import get_lexicon


def get_entity_labels(nlp: Language) -> set[str]:
    """Return the entity labels that the pipeline's components declare."""
    return {
        label
        for name, component in nlp.pipeline
        if "doc.ents" in nlp.get_pipe_meta(name).assigns or getattr(component, "annotate_ents", False)
        for label in getattr(component, "labels", ())
    }


def get_span_labels(nlp: Language) -> set[str]:
    """Return the labels that the pipeline's components declare for the span group of described types."""
    components: list[object] = [component for _, component in nlp.pipeline]
    components += [
        getattr(getattr(component, "mention_finder", None), "typer", None) for component in components
    ]
    return {
        label
        for component in components
        if getattr(component, "key", None) == TYPED_SPANS_KEY
        for label in getattr(component, "labels", ())
    }


def find_missing_types(schema: Schema, produced: set[str]) -> Iterator[tuple[bool, str]]:
    """For each type that is not `produced`, yield whether a relation then has no arguments, and a message."""
    produced = produced | {name for name, entity_type in schema.entities.items() if entity_type.words}
    usable = produced | {name for name in schema.entities if schema.entity_labels((name,)) & produced}

    def build_message(location: str, name: str) -> str:
        if name in schema.descriptions:
            return (
                f'{location}: the entity type "{name}" has a description, which rules alone cannot apply. Use the '
                '"rclus" component (--zero-shot), or a pipeline that `spacy project run all` has built.'
            )
        hint = f"{suggest_choice(name, usable - {name})} " if usable - {name} else ""
        return (
            f'{location}: nothing produces the entity type "{name}". {hint}A type comes from the base '
            'pipeline, a word list or a "description" under "entities", or the corpus\'s "spans".'
        )

    for name, entity_type in schema.entities.items():
        for label in entity_type.labels:
            if label not in produced:
                yield False, build_message(f'entity "{name}"', label)
    for label, relation in schema.relations.items():
        for types in dict.fromkeys((relation.head, relation.tail)):
            for name in types:
                if name not in usable:
                    yield usable.isdisjoint(types), build_message(f'relation "{label}"', name)
        for qualifier, name in relation.iter_qualifier_types():
            if name not in usable:
                yield False, build_message(f'relation "{label}", qualifiers.{qualifier}', name)


def validate_entity_types(
    nlp: Language, name: str, schema: Schema, seen: set[str], *, is_strict: bool
) -> None:
    """Raise if no relation of `schema` can have arguments or, with `is_strict`, if any one cannot.

    `seen` has labels of actual mentions. Nothing is raised if a component up to `name` may add undeclared ones.
    """
    declared = get_entity_labels(nlp)
    earlier = nlp.pipeline[: nlp.pipe_names.index(name) + 1] if name in nlp.pipe_names else []
    if not declared or not earlier or any(may_add_labels(component) for _, component in earlier):
        return
    produced = declared | get_span_labels(nlp) | seen | set(get_lexicon(str(nlp.lang)).period_patterns)
    produced |= {name for name, entity_type in schema.entities.items() if entity_type.words}
    is_usable = [
        all(schema.entity_labels(types) & produced for types in (relation.head, relation.tail))
        for relation in schema.relations.values()
    ]
    if not (all(is_usable) if is_strict else any(is_usable)):
        message = next(message for is_fatal, message in find_missing_types(schema, produced) if is_fatal)
        raise RclusError(f"{name}, {message}")


def may_add_labels(component: object) -> bool:
    """Whether `component` may create entities with labels that it does not declare."""
    finder = getattr(component, "mention_finder", None) or component
    return is_third_party(component) or bool(getattr(finder, "suggesters", ()))


def is_third_party(component: object) -> bool:
    package = getattr(component, "__module__", type(component).__module__).partition(".")[0]
    return package not in ("spacy", "spacy_rclus", "spacy_transformers")
