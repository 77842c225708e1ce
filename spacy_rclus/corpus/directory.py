"""Listing the files of an input directory."""

from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path

from ..errors import RclusError

IGNORED_PREFIXES = (".", "__MACOSX", "~$")
"""Hidden files, the metadata in macOS archives, and the lock files of open Office documents."""


def walk_directory(root: Path) -> Iterator[Path | RclusError]:
    """Yield the files under `root` in order of name, and an error for each directory that cannot be listed.

    Symbolic links are followed. Each directory is listed once, and the ancestors of `root` never are.
    """
    visited = set(root.resolve().parents)
    stack = [root]
    while stack:
        path = stack.pop()
        if not path.is_dir():
            yield path
        elif (target := path.resolve()) not in visited:
            visited.add(target)
            try:
                children = sorted(path.iterdir(), key=attrgetter("name"), reverse=True)
            except OSError as error:
                yield RclusError(f"{path} cannot be listed: {error.strerror}. Check its permissions.")
            else:
                stack += (child for child in children if not child.name.startswith(IGNORED_PREFIXES))
