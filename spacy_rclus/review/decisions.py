"""The JSON Lines file of review decisions."""

import codecs
import json
import os
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from pydantic_core import from_json

from ..errors import RclusError, check_version
from ..files import create_parent_directory
from ..schema import SLOT
from ..text.offsets import Offsets

VERSION = 2
"""Version 1 has no "extraction" and no "name"."""
_LINE_PREFIX = b'{"version": '
type Answer = Literal["accept", "reject", "skip"]


class Decision(BaseModel):
    """An answer about one mention (`text`, `head`, `tail`), a path pattern (`path`) or a typed `name`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    version: int = VERSION
    answer: Answer
    label: str
    symmetric: bool = False
    path: str | None = None
    name: str | None = None
    """With a name, `label` is an entity type."""
    examples: tuple[str, ...] = ()
    text: str = ""
    head: Offsets = (0, 0)
    tail: Offsets = (0, 0)
    extraction: str | None = None
    """A digest of the `rclus extract` output that was reviewed."""

    @model_validator(mode="after")
    def _validate_subject(self) -> Self:
        if self.name is not None:
            if self.path or self.text or not self.name.strip():
                raise ValueError('a "name" cannot be empty, or stand beside a "path" or a "text"')
        elif self.path is None:
            if not all(0 <= start < end <= len(self.text) for start, end in (self.head, self.tail)):
                raise ValueError('give a "path", or a "text" with "head" and "tail" offsets inside it')
        elif self.text:
            raise ValueError('give either a "path" or a "text", not both')
        elif sorted(SLOT.findall(self.path)) != ["head", "tail"]:
            raise ValueError(f'the path "{self.path}" needs {{head}} and {{tail}}, once each')
        return self

    @property
    def key(self) -> tuple[object, ...]:
        """Identifies the subject. A later decision with the same key replaces an earlier one."""
        if self.name:
            return "name", self.label, self.name.lower()
        return (self.label, self.path) if self.path else (self.label, self.text, self.head, self.tail)

    @property
    def training_texts(self) -> tuple[str, ...]:
        """The sentences that the decision adds to a build's corpus."""
        return () if self.answer == "skip" else tuple(filter(None, (self.text, *self.examples)))


def read_decisions(path: str | Path) -> list[Decision]:
    """Return the last decision for each key. A missing file has none, and a truncated last line is ignored."""
    try:
        byte_lines = Path(path).read_bytes().removeprefix(codecs.BOM_UTF8).split(b"\n")
        if _is_truncated(byte_lines[-1]):
            warnings.warn(
                f"{path}, line {len(byte_lines)}: ignored a decision that was only partly written.",
                stacklevel=2,
            )
            byte_lines.pop()
        lines = [line.decode() for line in byte_lines]
    except FileNotFoundError:
        return []
    except (OSError, UnicodeDecodeError) as error:
        raise RclusError(f"{path}: {error}. Decisions are a JSON Lines file in UTF-8.") from None
    decisions = (_parse_line(line, f"{path}, line {n}") for n, line in enumerate(lines, 1) if line.strip())
    return list({decision.key: decision for decision in decisions}.values())


def _is_truncated(line: bytes) -> bool:
    """Whether `line` is a proper prefix of one that `save_decision` writes, and not a mistyped edit."""
    if line and _LINE_PREFIX.startswith(line[: len(_LINE_PREFIX)]):
        try:
            from_json(line)
        except ValueError as error:
            return str(error).startswith("EOF")
    return False


def _parse_line(line: str, location: str) -> Decision:
    try:
        row = json.loads(line)
        if isinstance(row, dict) and isinstance(row.get("version"), int):
            check_version(location, row["version"], VERSION)
        return Decision.model_validate(row)
    except json.JSONDecodeError as error:
        problem = f"invalid JSON ({error.msg})"
    except ValidationError as error:
        details = error.errors()[0]
        key = "".join(f'"{key}": ' for key in details["loc"][:1])
        problem = key + details["msg"].removeprefix("Value error, ")
    raise RclusError(f"{location}: not a review decision: {problem}. Correct or delete the line.")


def save_decision(path: str | Path, decision: Decision) -> None:
    """Append `decision` as a whole line or not at all. It replaces a truncated last line."""
    path, row = Path(path), {"version": VERSION, **decision.model_dump(mode="json", exclude_defaults=True)}
    size = None
    try:
        create_parent_directory(path)
        with path.open("a+b") as file:
            file.seek(0)
            last_line = file.read().removeprefix(codecs.BOM_UTF8).rpartition(b"\n")[2]
            size = file.tell()
            if _is_truncated(last_line):
                size, last_line = file.truncate(size - len(last_line)), b""
            separator = "\n" if last_line else ""  # An editor may have left the last line unterminated.
            file.write(f"{separator}{json.dumps(row, ensure_ascii=False)}\n".encode())
    except OSError as error:
        if size is not None:
            with suppress(OSError):
                os.truncate(path, size)
        raise RclusError(
            f"{path} cannot be written: {error.strerror}. The last answer was not saved, and the earlier ones "
            "are intact. Fix the cause, and run the command again."
        ) from None
