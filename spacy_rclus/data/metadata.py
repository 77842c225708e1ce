"""The fields of a Doc's record that change how its text is read."""

from typing import Any, NamedTuple

from spacy.tokens import Doc

_USER_DATA_KEY: Any = ("rclus", "metadata")


class Metadata(NamedTuple):
    author: str | None = None
    """The entity that the first person refers to."""
    date: str | None = None
    """The date that relative dates resolve against."""


def set_metadata(doc: Doc, *, author: str | None = None, date: str | None = None) -> Doc:
    """Store `author` and `date` on `doc`, before a pipeline processes it, and return `doc`."""
    doc.user_data[_USER_DATA_KEY] = [author, date]
    return doc


def get_metadata(doc: Doc) -> Metadata:
    return Metadata(*doc.user_data.get(_USER_DATA_KEY, ()))
