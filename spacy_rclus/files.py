"""Atomic writes and content digests."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import RclusError


@contextmanager
def write_atomically(path: Path) -> Iterator[Path]:
    """Yield a temporary path for a file or directory, which replaces `path` if the block succeeds."""
    create_parent_directory(path)
    with TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as temporary_directory:
        temporary_path = Path(temporary_directory) / path.name
        yield temporary_path
        if temporary_path.is_dir() and path.is_dir():
            shutil.move(path, Path(temporary_directory) / f"{path.name}.old")
        temporary_path.replace(path)


def create_parent_directory(path: Path) -> None:
    """Create the missing directories above the output `path`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except FileExistsError, NotADirectoryError:
        raise RclusError(
            f"{path} cannot be written: {path.parent} is not a directory. Choose another output path."
        ) from None


def compute_digest(path: Path) -> str:
    """Return the SHA-256 digest of a file, or of the names and contents of the files under a directory."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    files = (file for file in sorted(path.rglob("*")) if file.is_file() and file.suffix != ".pyc")
    listing = [f"{file.relative_to(path).as_posix()} {compute_digest(file)}" for file in files]
    return hashlib.sha256("\n".join(listing).encode(errors="surrogateescape")).hexdigest()
