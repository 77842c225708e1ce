"""Export of facts as a self-contained interactive HTML page."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unicodedata import is_normalized

from ..errors import RclusError
from ..text.names import tokenize_name
from .facts import Evidence, Fact, Node

MAX_FACTS = 100_000
MAX_EVIDENCE = 10
MAX_FIELD_LENGTH = 300
FACT_KEYS = ("relation", "score", "count", "symmetric", "status", "start_date", "end_date", "temporal_status")
LATIN_CODE_POINTS = range(0xC0, 0x250)
type Pairs = tuple[tuple[str, str], ...]


def write_page(facts: Sequence[Fact], path: Path) -> None:
    from jinja2 import Environment, PackageLoader

    if len(facts) > MAX_FACTS:
        raise RclusError(
            f"{path.name}: a page holds up to {MAX_FACTS:,} facts, and there are {len(facts):,}. Raise the "
            "minimum score, or write .csv, .jsonl, .graphml or .ttl."
        )
    templates = Environment(loader=PackageLoader(__package__, "templates"), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    path.write_text(templates.get_template("page.html").render(data=_build_data(facts)), encoding="utf-8")


def _build_data(facts: Sequence[Fact]) -> dict[str, Any]:
    """Facts refer to nodes and sources by index. A fact's empty values are omitted."""
    nodes: dict[Node, int] = {}
    sources: dict[tuple[str, Pairs], int] = {}
    rows = []
    for fact in facts:
        optional = {key: getattr(fact, key) for key in FACT_KEYS}
        optional |= {"conflicts": fact.conflicts, "qualifiers": _format_fields(fact.qualifiers)}
        evidence = [
            [
                sources.setdefault((_format_source(item), _format_fields(item.metadata)), len(sources)),
                item.page,
                item.score,
                _split_sentence(item),
            ]
            for item in fact.evidence[:MAX_EVIDENCE]
        ]
        head, tail = (nodes.setdefault(node, len(nodes)) for node in (fact.head, fact.tail))
        rows.append(
            {key: value for key, value in optional.items() if value}
            | {"head": head, "tail": tail, "score": fact.score, "evidence": evidence}
        )
    return {
        "nodes": [{"id": n.id, "name": n.name, "type": n.type, "aliases": n.aliases} for n in nodes],
        "sources": list(sources),
        "facts": rows,
        "letters": _build_letter_table(),
    }


def _build_letter_table() -> dict[str, str]:
    """Return the replacement that names get for each letter that Unicode does not decompose, such as "ł"."""
    letters = (c for c in map(chr, LATIN_CODE_POINTS) if c.islower() and is_normalized("NFKD", c))
    return {letter: word for letter in letters if (word := tokenize_name(letter)[0]) != letter}


def _format_fields(fields: Mapping[str, Any]) -> Pairs:
    """Return keys and values as text of at most `MAX_FIELD_LENGTH` characters, without the empty values."""
    texts = (
        (key, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str))
        for key, value in fields.items()
        if value not in (None, "")
    )
    return tuple((key, text[:MAX_FIELD_LENGTH] + "…" * (len(text) > MAX_FIELD_LENGTH)) for key, text in texts)


def _format_source(item: Evidence) -> str:
    return (
        item.document
        if item.document.startswith(item.source_file)
        else f"{item.source_file}: {item.document}"
    )


def _split_sentence(item: Evidence) -> list[str]:
    """Split the sentence so that odd indices are arguments, since JavaScript's offsets are UTF-16 units."""
    first, second = sorted([(item.head_start, item.head_end), (item.tail_start, item.tail_end)])
    boundaries = [max(offset - item.sentence_start, 0) for offset in sorted([*first, *second])]
    return [item.sentence[start:end] for start, end in zip([0, *boundaries], [*boundaries, None])]
