"""Applying a project's trained `rclus_entities` component."""

from collections.abc import Iterable, Iterator
from typing import Any

from spacy.language import Language

from .entity_types import DIRECTORY, FACTORY
from .parsing import load_base
from .project import Project
from .shards import deserialize_docs, serialize_docs


def add_typer(nlp: Language, project: Project) -> None:
    """Add the project's trained component before `rclus_triples`, in place of any earlier one."""
    if FACTORY in nlp.component_names:
        nlp.remove_pipe(FACTORY)
    typer: Any = nlp.add_pipe(
        FACTORY, before="rclus_triples", config=project.read_json(f"{DIRECTORY}/config.json")
    )
    typer.from_disk(project.root / DIRECTORY / FACTORY)


def add_typed_mentions(project: Project, shards: Iterable[bytes]) -> Iterator[bytes]:
    """Find the mentions of each serialized DocBin again, as the packaged pipelines would."""
    add_typer(nlp := load_base(project.base), project)
    typer, finder = nlp.get_pipe(FACTORY), nlp.get_pipe("rclus_triples")
    finder.schema = project.relations  # type: ignore[attr-defined]
    for shard in shards:
        yield serialize_docs(finder(typer(doc)) for doc in deserialize_docs(shard, nlp.vocab))
