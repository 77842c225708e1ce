"""Export of facts, in the format that the file suffix selects."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from ..errors import RclusError, suggest_choice
from ..files import create_parent_directory
from .facts import Fact
from .formats import graphml, jsonl, neo4j, table, turtle
from .output import write_output
from .page import write_page

_WRITERS: dict[str, Callable[[Sequence[Fact], Path], None]] = {
    ".csv": table.write_csv,
    ".jsonl": jsonl.write_jsonl,
    ".graphml": graphml.write_graphml,
    ".ttl": turtle.write_turtle,
    ".html": write_page,
    ".neo4j": neo4j.write_neo4j,
}


def write_graph(facts: Sequence[Fact], path: str | Path, *, overwrite: bool = False) -> None:
    """Write `facts` as .csv, .jsonl, .graphml, .ttl, .html or a .neo4j directory.

    An existing file is replaced only with `overwrite=True`, and only once the new one is complete.
    """
    path = Path(path)
    validate_output_path(path, overwrite=overwrite)
    write_output(path, partial(_WRITERS[path.suffix.lower()], facts))


def validate_output_path(path: Path, *, overwrite: bool, inputs: Iterable[Path] = ()) -> None:
    """Raise an `RclusError` if `path` has an unknown suffix, or if writing it would fail or lose data."""
    if (suffix := path.suffix.lower()) not in _WRITERS:
        raise RclusError(
            f'{path}: no graph format has the extension "{suffix}". {suggest_choice(suffix, _WRITERS)}'
        )
    if any(path.resolve().is_relative_to(input_path.resolve()) for input_path in inputs):
        raise RclusError(f"{path} is among the inputs. Choose another output path.")
    if suffix == ".neo4j":
        if path.exists() and not (path.is_dir() and all(p.name in neo4j.FILE_NAMES for p in path.iterdir())):
            raise RclusError(f"{path} holds more than an earlier export. Choose another output path.")
    elif path.exists() and not path.is_file():
        raise RclusError(f"{path} is not a regular file. Choose another output path.")
    if not overwrite and path.exists() and (any(path.iterdir()) if path.is_dir() else path.stat().st_size):
        raise RclusError(
            f"{path} already exists. Pass --overwrite (overwrite=True in Python) to replace it, or choose another "
            "output path."
        )
    create_parent_directory(path)
