"""The format of SemEval-2010 Task 8: a numbered, quoted sentence, then its label and a comment."""

import re
from pathlib import Path

from ..errors import RclusError
from .record import Record
from .streams import Rows, find_encoding_error, read_lines, read_prefix

SENTENCE = re.compile(r'(\d+)\s+"(.*)"')
ENTITY_TAG = re.compile(r"<e([12])>([^<]*)</e\1>")
LABEL = re.compile(r"([\w-]+)\s*\(\s*e([12])\s*,\s*e(?!\2)([12])\s*\)")


def is_semeval(path: Path) -> bool:
    first_line = read_prefix(path).lstrip().partition("\n")[0]
    return bool(SENTENCE.match(first_line) and ENTITY_TAG.search(first_line))


def read_semeval(path: Path) -> Rows:
    start = 0
    block: list[str] = []
    for number, line in read_lines(path):
        line = line.strip()
        if SENTENCE.match(line):
            if block:
                yield start, _parse_block(*block)
            start, block = number, [line]
        elif line and not line.lower().startswith("comment"):
            block.append(line)
    yield start, _parse_block(*block)


def _parse_block(sentence: str, label: str = "", *extra_lines: str) -> Record | RclusError:
    if error := find_encoding_error(sentence):
        return error
    if extra_lines:
        return RclusError(
            f'{extra_lines[0][:60]!r} follows the label. A sentence is a number, a tab and "its text".'
        )
    match = SENTENCE.fullmatch(sentence)
    parts = ENTITY_TAG.split(match[2]) if match else []
    if not match or sorted(parts[1::3]) != ["1", "2"]:
        return RclusError("the sentence must be in quotes, and mark one <e1>...</e1> and one <e2>...</e2>.")
    text, offsets = parts[0], {}
    for role, span_text, following_text in zip(parts[1::3], parts[2::3], parts[3::3]):
        offsets[role] = [len(text), len(text + span_text)]
        text += span_text + following_text
    spans = [{"start": start, "end": end, "label": "NOMINAL"} for start, end in offsets.values()]
    record: Record = {"id": match[1], "text": text, "spans": spans}
    if directed := LABEL.fullmatch(label):
        name, head, tail = directed.groups()
        name = name.lower().replace("-", "_")
        record["relations"] = [{"head": offsets[head], "tail": offsets[tail], "label": name}]
    elif label.lower() == "other":
        record["relations"] = []
    elif label:
        return RclusError(f'the label is {label[:60]!r}. Write it as "Cause-Effect(e1,e2)" or "Other".')
    return record
