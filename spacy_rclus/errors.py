"""The exception for user errors, and parts of its messages."""

from collections.abc import Iterable
from difflib import get_close_matches


class RclusError(ValueError):
    """Bad input or set-up. The message names the location, the value and the fix; the CLI prints it alone."""


def suggest_choice(value: str, choices: Iterable[str]) -> str:
    """Return a sentence that suggests the closest match to `value`, or else lists `choices`."""
    choices_by_lowercase = {choice.lower(): choice for choice in choices}
    if matches := get_close_matches(value.lower(), choices_by_lowercase, n=1):
        return f'Did you mean "{choices_by_lowercase[matches[0]]}"?'
    return f"Choose from: {', '.join(sorted(choices_by_lowercase.values()))}."


def check_version(location: str, stored_version: int, supported_version: int) -> None:
    """Raise if the data at `location` has a later format version than this release supports."""
    if stored_version > supported_version:
        raise RclusError(
            f"{location} is in format {stored_version}, and this spacy-rclus reads formats up to "
            f"{supported_version}. Upgrade spacy-rclus."
        )
