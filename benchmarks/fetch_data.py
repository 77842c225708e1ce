"""Download the public data sets, verify their checksums, and convert them to records. No test split is read."""

import argparse
import hashlib
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from converters import convert_chemprot, convert_conll04, convert_redocred, convert_semeval

from spacy_rclus.corpus import Record, write_records
from spacy_rclus.errors import RclusError
from spacy_rclus.files import write_atomically

BASE_URL = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Source:
    path: str
    """The repository, the commit and the file, as they follow the base URL."""
    md5: str
    convert: Callable[[Path], Iterable[Record]]


CONLL04 = "YoumiMa/TablERT-CNN/055333c2b0dfff48fbab8fa73367cc0766c89862/data/datasets/conll04"
CHEMPROT = (
    "mustafasikder/Biomedical-Relation-Extraction/f9bf43eaa1f3bcb659e568cf8efeeff7f9ee45e4/data/chemprot"
)
SEMEVAL = (
    "sahitya0000/Relation-Classification/8eebbf2727013aaaa5ecd18b1f4732bd848e1e1c"
    "/corpus/SemEval2010_task8_training/TRAIN_FILE.TXT"
)
REDOCRED = "tonytan48/Re-DocRED/ccfb54f5ddf5836027c87badda10f6dfc56efaac/data"
SOURCES = {
    "conll04": {
        "train": Source(f"{CONLL04}/conll04_train.json", "d51abce16606e6e21cd32cbe4c901067", convert_conll04),
        "dev": Source(f"{CONLL04}/conll04_dev.json", "536a097f2d1e8d82c5098e20a727b5c5", convert_conll04),
    },
    "chemprot": {
        "train": Source(f"{CHEMPROT}/train.json", "1c0a83c3421f79bca1ee5d2561325177", convert_chemprot),
        "dev": Source(f"{CHEMPROT}/dev.json", "f6e8f10d645f3d0fe9d5710ba8fe3af1", convert_chemprot),
    },
    "semeval": {
        split: Source(SEMEVAL, "00313246d2c0987371ec18478a69ebdc", partial(convert_semeval, split=split))
        for split in ("train", "dev")
    },
    "redocred": {
        "dev": Source(f"{REDOCRED}/dev_revised.json", "99f5fda2cd7c32fcd974a623fe3b9bcb", convert_redocred)
    },
}


def compute_md5(content: bytes) -> str:
    return hashlib.md5(content, usedforsecurity=False).hexdigest()


def fetch_source(source: Source, directory: Path, base_url: str) -> Path:
    """Return the verified file in `directory`, which is downloaded unless it is there already."""
    path = directory / Path(source.path).name
    if path.is_file() and compute_md5(path.read_bytes()) == source.md5:
        return path
    url = f"{base_url.rstrip('/')}/{source.path}"
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content = response.read()
    except (OSError, HTTPException, ValueError) as error:
        raise RclusError(f"{url} cannot be downloaded: {error}. Retry, or save the file as {path}.") from None
    if (md5 := compute_md5(content)) != source.md5:
        raise RclusError(f"{url} has the MD5 {md5}, not {source.md5}. Retry, or choose another --base-url.")
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(content)
    return path


def fetch_data_set(name: str, directory: Path, base_url: str, *, overwrite: bool) -> dict[str, int]:
    """Write the set's files to `directory`, and return the record count of each."""
    splits = {
        split: list(source.convert(fetch_source(source, directory / "source", base_url)))
        for split, source in SOURCES[name].items()
    }
    files = {"dev.jsonl": splits["dev"]}
    if "train" in splits:
        dev_texts = {record["text"] for record in splits["dev"]}
        gold = [record for record in splits["train"] if record["text"] not in dev_texts]
        files["train.gold.jsonl"] = gold
        files["train.jsonl"] = [{k: v for k, v in record.items() if k != "relations"} for record in gold]
    return {
        file_name: write_records(records, directory / file_name, overwrite=overwrite)
        for file_name, records in files.items()
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="the output directory, which gets a subdirectory for each set"
    )
    parser.add_argument("--sets", nargs="+", default=list(SOURCES), choices=SOURCES)
    parser.add_argument("--base-url", default=BASE_URL, help="a mirror that serves REPOSITORY/COMMIT/PATH")
    parser.add_argument("--overwrite", action="store_true", help="replace existing record files")
    args = parser.parse_args(arguments)
    try:
        for name in args.sets:
            counts = fetch_data_set(name, args.data / name, args.base_url, overwrite=args.overwrite)
            for file_name, count in counts.items():
                print(f"{args.data / name / file_name}: {count:,} records")
    except RclusError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
