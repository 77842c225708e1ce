"""Formatting users' text as one line of a terminal."""

from collections.abc import Callable

from ..text.offsets import Offsets


def replace_unprintable(text: str) -> str:
    """Replace each unprintable character by a space, so that `text` has no terminal escape sequence."""
    return "".join(character if character.isprintable() else " " for character in text)


def mark_arguments(text: str, head: Offsets, tail: Offsets, style: Callable[[str], str] = str) -> str:
    """Return `text` with `head` and `tail` marked as in a schema's examples."""
    text, parts, offset = replace_unprintable(text), [], 0
    for (start, end), role in sorted([(head, "head"), (tail, "tail")]):
        parts += [text[offset:start], style(f"{{{role}: {text[start:end]}}}")]
        offset = max(offset, end)
    return " ".join(("".join(parts) + text[offset:]).split())
