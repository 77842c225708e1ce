"""The share of a pipeline's relations that are unchanged when the layout of the texts is changed.

A relation is its label and the words of its two arguments. "Added" counts the relations that only the changed
texts have, as a share of those of the original texts.
"""

import argparse
import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

import spacy
from spacy.language import Language
from tables import print_table

from spacy_rclus import get_relations
from spacy_rclus.corpus import read_records

CITATION = re.compile(r"\[\d+\]")


def wrap_lines(text: str, width: int) -> str:
    return "\n".join(textwrap.fill(line, width) for line in text.split("\n"))


def add_citations(text: str) -> str:
    numbers = count(1)
    return re.sub(r"(?<=[a-z\d)]{2}[.,])(?=\s|$)", lambda _: f"[{next(numbers)}]", text)


CHANGES: dict[str, Callable[[str], str]] = {
    "Wrapped at 72 columns": partial(wrap_lines, width=72),
    "Wrapped at 40 columns": partial(wrap_lines, width=40),
    "No-break spaces": lambda text: text.replace(" ", "\xa0"),
    "Repeated spaces": lambda text: text.replace(" ", "  "),
    "Decomposed accents": partial(unicodedata.normalize, "NFD"),
    "Citation marks": add_citations,
    "All capitals": str.upper,
    "All lower case": str.lower,
}


def count_relations(nlp: Language, texts: list[str]) -> Counter[tuple[int, str, str, str]]:
    def get_key(text: str) -> str:
        return "".join(unicodedata.normalize("NFKC", CITATION.sub("", text)).casefold().split())

    return Counter(
        (index, get_key(relation.head.text), relation.label, get_key(relation.tail.text))
        for index, doc in enumerate(nlp.pipe(texts, batch_size=32))
        for relation in get_relations(doc)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipeline", help="a name or path")
    parser.add_argument("data", type=Path, help="a directory with redocred/documents.jsonl")
    parser.add_argument("--add", nargs="+", default=[], metavar="FACTORY", help="components to add")
    parser.add_argument("--step", type=int, default=1, help="use only every STEP-th document")
    args = parser.parse_args()
    nlp = spacy.load(args.pipeline)
    for factory in args.add:
        nlp.add_pipe(factory)
    texts = [record["text"] for record in read_records(args.data / "redocred/documents.jsonl")][:: args.step]
    original, rows = count_relations(nlp, texts), []
    for name, change in CHANGES.items():
        # A text that a change does not affect, such as one without accents, is left out.
        changed = [result if (result := change(text)) != text else "" for text in texts]
        expected = Counter({key: number for key, number in original.items() if changed[key[0]]})
        actual, total = count_relations(nlp, changed), max(expected.total(), 1)
        shares = ((expected & actual).total() / total, (actual - expected).total() / total)
        rows.append([name, f"{expected.total():,}", *(f"{share:.1%}" for share in shares)])
    print_table(["Change", "Relations", "Unchanged", "Added"], rows)


if __name__ == "__main__":
    main()
