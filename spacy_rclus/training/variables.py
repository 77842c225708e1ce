"""The vars of `spacy project run`, as the user typed them.

spaCy ignores an unknown var, reads `1.10` as a number, and treats a backslash as an escape. None of that shows in
the arguments that it passes to `configure`, so they are compared with project.yml and with spaCy's command line.
"""

import json
import os
import re
import shlex
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import psutil
import yaml

from ..errors import RclusError, suggest_choice

OVERRIDE_PREFIX = "--vars."
REFERENCE = re.compile(r"\$\{vars[.:]([^}.]+)")


def resolve_variables(
    arguments: Iterable[str], project_path: Path, overrides: dict[str, str]
) -> dict[str, str]:
    """Return the values of `arguments`, each `--name=value`, with "" for an unset var.

    `overrides` holds the typed values of `--vars.NAME` options.
    """
    values = dict(_parse_argument(argument) for argument in arguments)
    text = project_path.read_text(encoding="utf8") if project_path.exists() else ""
    declared = (yaml.load(text, yaml.BaseLoader) or {}).get("vars") or {}
    known_names = {*values, *REFERENCE.findall(text)}
    for location, names in ((f"{project_path.name}: vars.", declared), (OVERRIDE_PREFIX, overrides)):
        for name in names:
            if name.partition(".")[0] not in known_names:
                raise RclusError(
                    f"{location}{name} is not used by any step. {suggest_choice(name, known_names)}"
                )
    for name, value in values.items():
        values[name] = _restore_value(value, overrides.get(name, declared.get(name)))
    return values


def _parse_argument(argument: str) -> tuple[str, str]:
    if argument.startswith('"'):  # On Windows, spaCy leaves the quotes of project.yml in the arguments.
        argument = argument[1:].removesuffix('"')
    name, _, value = argument.removeprefix("--").partition("=")
    return name, value


def _restore_value(received: str, typed: object) -> str:
    """Return `typed` if spaCy read it as a number or unescaped it, and otherwise `received`."""
    if received == "null":
        return ""
    if isinstance(typed, str):
        with suppress(ValueError):
            if "\\" in typed and json.loads(f'"{typed}"').replace("\\", "") == received.replace("\\", ""):
                return typed
        with suppress(ValueError):
            if float(typed) == float(received):
                return typed
    return received


def read_overrides() -> dict[str, str]:
    """Return the `--vars.NAME` options of the `spacy project run` that started this process."""
    arguments: list[str] = []
    with suppress(psutil.Error):
        # On Windows, the parent is the virtual environment's launcher.
        parent = psutil.Process().parent()
        for process in filter(None, (parent, parent and parent.parent())):
            if "run" in (command_line := process.cmdline()):
                arguments = command_line
                break
    return parse_overrides(arguments) | parse_overrides(shlex.split(os.getenv("WEASEL_CONFIG_OVERRIDES", "")))


def parse_overrides(arguments: Sequence[str]) -> dict[str, str]:
    """Return the name and value of each `--vars.NAME VALUE` and `--vars.NAME=VALUE` in `arguments`."""
    overrides = {}
    for argument, next_argument in zip(arguments, [*arguments[1:], ""]):
        if argument.startswith(OVERRIDE_PREFIX):
            name, separator, value = argument.removeprefix(OVERRIDE_PREFIX).partition("=")
            overrides[name] = value if separator else next_argument
    return overrides
