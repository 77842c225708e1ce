"""Writing an output of the graph, so that a failure keeps the earlier file."""

from collections.abc import Callable
from pathlib import Path

from ..errors import RclusError
from ..files import write_atomically


def write_output(path: Path, write: Callable[[Path], None]) -> None:
    """Call `write` with a temporary path, which replaces `path` if it succeeds."""
    try:
        with write_atomically(path.resolve()) as temporary_path:
            write(temporary_path)
    except OSError as error:
        raise RclusError(f"{path} cannot be written: {error.strerror}. Choose another output path.") from None
    except UnicodeEncodeError as error:
        context = error.object[max(error.start - 20, 0) : error.end + 20]
        raise RclusError(
            f"{path} cannot be written: {context!a} is not valid Unicode. Correct the input."
        ) from None
