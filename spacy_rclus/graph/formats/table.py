"""CSV for spreadsheets: a row for each fact, with its best evidence."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..facts import Fact
from ..spreadsheet import write_rows
from .rows import TEMPORAL_KEYS, collect_qualifier_names, encode_json, format_field

MAX_FIELD_COLUMNS = 100
"""The number of the records' most frequent fields that get a column. The others share one, as JSON."""
_COLUMNS = (
    *("head", "relation", "tail", "score", "count", "status", "conflicts", "symmetric"),
    *("head_type", "tail_type", "head_id", "tail_id"),
    *("document", "head_start", "head_end", "tail_start", "tail_end", "sentence", "source_file", "page"),
    *("head_node", "tail_node", *TEMPORAL_KEYS),
)


def write_csv(facts: Sequence[Fact], path: Path) -> None:
    qualifier_names = collect_qualifier_names(facts)
    field_counts = Counter(key for fact in facts for key in fact.evidence[0].metadata)
    field_names = sorted(key for key, _ in field_counts.most_common(MAX_FIELD_COLUMNS))
    has_other_fields = len(field_counts) > MAX_FIELD_COLUMNS

    def build_row(fact: Fact) -> list[str]:
        head, tail, best = fact.head, fact.tail, fact.evidence[0]
        row = [
            head.name, fact.relation, tail.name, f"{fact.score}", f"{fact.count}", fact.status or "",
            " | ".join(fact.conflicts), "true" if fact.symmetric else "false",
            head.type, tail.type, head.kb_id, tail.kb_id,
            best.document, f"{best.head_start}", f"{best.head_end}", f"{best.tail_start}", f"{best.tail_end}",
            best.sentence, best.source_file, f"{best.page}" if best.page else "",
            head.id, tail.id, fact.start_date or "", fact.end_date or "", fact.temporal_status or "",
        ]  # fmt: skip
        if qualifier_names or field_names:
            row += [fact.qualifiers.get(name, "") for name in qualifier_names]
            row += [format_field(best.metadata.get(name, "")) for name in field_names]
        if has_other_fields:
            row.append(encode_json({k: v for k, v in best.metadata.items() if k not in field_names}))
        return row

    header = [*_COLUMNS, *(f"qualifiers.{name}" for name in qualifier_names)]
    header += [f"metadata.{name}" for name in field_names] + ["metadata"] * has_other_fields
    write_rows(path, header, map(build_row, facts))
