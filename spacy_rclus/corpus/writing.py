"""Writing records as JSON, as Prodigy tasks or as Label Studio tasks."""

import gzip
import json
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import RclusError, suggest_choice
from ..files import write_atomically
from .label_studio_export import LabelingConfig, get_config_path, to_label_studio
from .prodigy import to_prodigy
from .record import Record
from .streams import get_format_suffix, is_compressed

FORMAT_SUFFIXES = {"records": (".jsonl", ".json"), "prodigy": (".jsonl", ".json"), "label-studio": (".json",)}


class OutputFormat(NamedTuple):
    suffix: str
    """In lower case and without ".gz", such as ".jsonl"."""
    is_compressed: bool


def get_output_format(path: Path, suffixes: Sequence[str]) -> OutputFormat:
    """Parse the name of an output file: one of `suffixes` and an optional ".gz", in any letter case.

    Raises an `RclusError` for any other name, which `read_records` would reject or misread.
    """
    if (suffix := get_format_suffix(path)) not in suffixes:
        raise RclusError(
            f"{path}: the output file's name must end in {' or '.join(suffixes)}, optionally followed by .gz."
        )
    return OutputFormat(suffix, is_compressed(path))


def write_records(
    records: Iterable[Record],
    path: str | Path,
    *,
    to: str = "records",
    lang: str = "en",
    overwrite: bool = False,
) -> int:
    """Write `records` as "records", "prodigy" or "label-studio" tasks, and return their count.

    A `.jsonl` file has one on each line, and a `.json` file an array; either may end in `.gz`. Prodigy tasks
    use the tokenizer of `lang`. Label Studio tasks get a labeling configuration, in a `.xml` file beside
    `path`. An existing file is replaced only with `overwrite`, and only after every record is written.
    """
    path = Path(path)
    if to not in FORMAT_SUFFIXES:
        raise RclusError(f'There is no output format "{to}". {suggest_choice(to, FORMAT_SUFFIXES)}')
    output_format = get_output_format(path, FORMAT_SUFFIXES[to])
    config = LabelingConfig() if to == "label-studio" else None
    for output_path in (path, get_config_path(path)) if config else (path,):
        if output_path.is_dir():
            raise RclusError(f"{output_path} is a directory. Choose another --output.")
        if output_path.exists() and not overwrite:
            raise RclusError(
                f"{output_path} exists. Choose another --output, or pass --overwrite to replace it."
            )
    if config:
        records = (to_label_studio(record, config) for record in records)
    elif to == "prodigy":
        import spacy

        try:
            records = map(partial(to_prodigy, spacy.blank(lang)), records)
        except ImportError:
            raise RclusError(f'spaCy cannot load the language "{lang}". Give a code such as "en".') from None
    try:
        with write_atomically(path) as temporary_path:
            record_count = _write_json(records, temporary_path, output_format)
            if config:
                with write_atomically(get_config_path(path)) as temporary_config_path:
                    temporary_config_path.write_text(config.to_xml(), encoding="utf-8")
    except OSError as error:
        raise RclusError(f"{path} cannot be written: {error.strerror}. Choose another --output.") from None
    return record_count


def _write_json(records: Iterable[Record], path: Path, output_format: OutputFormat) -> int:
    prefix, separator, suffix = (
        ("[\n", ",\n", "\n]\n") if output_format.suffix == ".json" else ("", "\n", "\n")
    )
    opener: Any = gzip.open if output_format.is_compressed else open
    record_count = 0
    with opener(path, "wt", encoding="utf-8", newline="\n") as file:
        file.write(prefix)
        for record_count, record in enumerate(records, 1):
            file.write((separator if record_count > 1 else "") + json.dumps(record, ensure_ascii=False))
        file.write(suffix)
    return record_count
