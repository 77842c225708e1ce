"""Writing a new project."""

import re
from pathlib import Path

from ..errors import RclusError
from ..schema import PROJECT_TEMPLATE
from .project import NAME_PATTERN

MANIFEST = Path(__file__).parents[1] / "project" / "manifest.txt"
"""Glob patterns of the template's files. setup.py reads it too."""
GITIGNORE = Path(__file__).parent / "templates" / "gitignore"


def write_project(directory: Path, name: str = "rclus") -> None:
    """Copy the template, and extend .gitignore. Nothing is written if another existing file would change."""
    if not re.fullmatch(NAME_PATTERN, name):
        raise RclusError(
            f'The name "{name}" must be lower-case letters, digits and underscores, as in "my_news".'
        )
    files = {
        directory / path.relative_to(PROJECT_TEMPLATE): path.read_bytes() for path in _list_template_files()
    }
    project_path = directory / "project.yml"
    files[project_path] = files[project_path].replace(b'  name: "rclus"', f'  name: "{name}"'.encode())
    try:
        for path, content in files.items():
            if path.exists() and path.read_bytes() != content:
                raise RclusError(f"{path} exists and differs from the template. Choose another directory.")
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        _extend_gitignore(directory / ".gitignore")
    except OSError as error:
        raise RclusError(f"Cannot write the project to {directory}: {error.strerror}.") from None


def _list_template_files() -> list[Path]:
    paths = []
    for pattern in MANIFEST.read_text(encoding="utf8").split():
        if not (matches := sorted(PROJECT_TEMPLATE.glob(pattern))):
            raise RclusError(f"The template in {PROJECT_TEMPLATE} has no {pattern}. Reinstall spacy-rclus.")
        paths += matches
    return paths


def _extend_gitignore(path: Path) -> None:
    content = path.read_bytes() if path.exists() else b""
    if missing := [line for line in GITIGNORE.read_bytes().splitlines() if line not in content.splitlines()]:
        with path.open("ab") as file:
            file.write((b"\n" if content else b"") + b"\n".join(missing) + b"\n")
