"""brat's standoff format: a `.ann` file beside each `.txt` file."""

import re
from itertools import permutations
from pathlib import Path

from ..errors import RclusError
from .record import Record, check_offsets
from .streams import Rows, locate_error, read_file

ENTITY = re.compile(r"(T\S*)\s+(\S+) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)(?:\s+(.*))?")
RELATION = re.compile(r"R\S*\s+(\S+) (\S+):(\S+) (\S+):(\S+)")
EVENT = re.compile(r"(E\S*)\s+\S+?:(T\S*).*")
EQUIVALENCE = re.compile(r"\*\s+(\S+) (.+)")
REFERENCE = re.compile(r"N\S*\s+\S+ (\S+) (\S+).*")


def read_brat(path: Path, name: str) -> Rows:
    """`path` is the `.ann` file."""
    numbered_lines = enumerate(read_file(path).split("\n"), 1)
    lines = [(number, line.strip()) for number, line in numbered_lines if line.strip()]
    # brat's offsets count a byte-order mark as character 0.
    text = read_file(path.with_suffix(".txt"), encoding="utf-8" if lines else "utf-8-sig")
    spans: dict[str, Record] = {}
    triggers: dict[str, str] = {}
    relations = []

    def get_span(annotation_id: str) -> Record:
        if (span := spans.get(triggers.get(annotation_id, annotation_id))) is None:
            raise RclusError(f'no entity has the id "{annotation_id}". Add it, or remove this line.')
        return span

    def add_relation(label: str, *ids: str) -> None:
        head, tail = (
            [get_span(annotation_id)["start"], get_span(annotation_id)["end"]] for annotation_id in ids
        )
        relations.append({"head": head, "tail": tail, "label": label})

    for number, line in sorted(lines, key=lambda item: item[1][0] not in "TE"):
        try:
            if match := ENTITY.fullmatch(line):
                spans[match[1]] = _parse_span(text, *match.groups())
            elif match := EVENT.fullmatch(line):
                triggers[match[1]] = match[2]
            elif match := RELATION.fullmatch(line):
                is_reversed = (match[2], match[4]) == ("Arg2", "Arg1")
                add_relation(match[1], *(match.group(5, 3) if is_reversed else match.group(3, 5)))
            elif match := EQUIVALENCE.fullmatch(line):
                for pair in permutations(match[2].split(), 2):
                    add_relation(match[1], *pair)
            elif match := REFERENCE.fullmatch(line):
                get_span(match[1])["kb_id"] = match[2]
            elif line[0] not in "AM#":
                raise RclusError(
                    f'{line[:60]!r} is not an annotation such as "T1\tORG 0 4\tAcme" or '
                    '"R1\tfounded_by Arg1:T1 Arg2:T2". Correct it.'
                )
        except RclusError as error:
            raise locate_error(path, number, error) from None
    # brat makes an empty .ann file for each text that nobody has annotated yet.
    annotations = {"spans": list(spans.values()), "relations": relations} if spans else {}
    yield 1, {"id": name, "text": text, **annotations}


def _parse_span(text: str, annotation_id: str, label: str, offsets: str, expected_text: str | None) -> Record:
    """Return one span from the first offset to the last, including any gaps."""
    boundaries = [int(offset) for offset in re.split("[ ;]", offsets)]
    start, end = min(boundaries[::2]), max(boundaries[1::2])
    check_offsets(text, start, end, annotation_id, expected_text if len(boundaries) == 2 else None)
    return {"start": start, "end": end, "label": label}
