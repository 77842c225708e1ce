"""The `rclus` command: one module for each subcommand.

Modules import spaCy inside their commands, so that `rclus --help` does not load it.
"""

import errno
import pkgutil
import sys
import warnings
from importlib import import_module

import typer

from ..errors import RclusError
from ..garbage_collection import tune_garbage_collector

app = typer.Typer(
    name="rclus",
    help="Extract relations from text without labelled data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.callback()
def _require_subcommand() -> None:
    """A callback makes Typer treat the application as a command group."""


for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def main() -> None:
    """Run the command line. Warnings, input errors and operating system errors print as one line each."""
    tune_garbage_collector()
    warnings.formatwarning = lambda message, *_: f"Warning: {message}\n"  # type: ignore[assignment]
    try:
        app(prog_name="rclus")
    except RclusError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {_format_os_error(error)}")


def _format_os_error(error: OSError) -> str:
    path = error.filename2 or error.filename
    message = " ".join((error.strerror or str(error)).split()).removesuffix(".") + "."
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        message += " Free disk space or raise the size limit, then run the command again."
    return f"{path}: {message}" if path else message
