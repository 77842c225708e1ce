"""Converters from the public data sets' source files to labelled records."""

import json
import random
from collections.abc import Iterator, Sequence
from itertools import accumulate, product
from pathlib import Path

from spacy.training.iob_utils import tags_to_entities

from spacy_rclus.corpus import Record, read_records

CONLL04_TYPES = {"Peop": "PERSON", "Org": "ORG", "Loc": "LOC", "Other": "MISC"}
CHEMPROT_LABELS = {
    "CPR:3": "activates",
    "CPR:4": "inhibits",
    "CPR:5": "agonist_of",
    "CPR:6": "antagonist_of",
    "CPR:9": "substrate_or_product_of",
}
SEMEVAL_DEV_SIZE = 1500
REDOCRED_LABELS = {
    "P19": "place_of_birth",
    "P22": "child_of",
    "P25": "child_of",
    "P26": "spouse",
    "P27": "nationality",
    "P40": "child_of",
    "P69": "educated_at",
    "P102": "political_affiliation",
    "P112": "founded_by",
    "P355": "subsidiary_of",
    "P569": "date_of_birth",
    "P570": "date_of_death",
    "P571": "date_founded",
    "P749": "subsidiary_of",
}
"""From a Wikidata property to a label of the default schema."""
INVERSE_PROPERTIES = frozenset({"P40", "P355"})
NO_SPACE_BEFORE = frozenset({",", ".", ";", ":", ")", "'s", "-"})
NO_SPACE_AFTER = frozenset({"(", "-"})


class Sentence:
    """The text of a list of tokens. With `detokenize`, punctuation is attached to its neighbors."""

    def __init__(self, tokens: Sequence[str], *, detokenize: bool = False) -> None:
        pieces = [
            token if detokenize and (token in NO_SPACE_BEFORE or previous in NO_SPACE_AFTER) else f" {token}"
            for previous, token in zip(tokens, tokens[1:])
        ]
        pieces = [*tokens[:1], *pieces]
        self.text = "".join(pieces)
        self._ends = list(accumulate(map(len, pieces)))
        self._starts = [end - len(token) for end, token in zip(self._ends, tokens)]

    def get_offsets(self, first: int, last: int) -> tuple[int, int]:
        """Return the character offsets of the tokens from `first` to `last`, inclusive."""
        return self._starts[first], self._ends[last]


type Offsets = tuple[int, int]


def build_spans(spans: Sequence[tuple[Offsets, str]]) -> list[Record]:
    return [{"start": start, "end": end, "label": label} for (start, end), label in sorted(set(spans))]


def build_relations(relations: Sequence[tuple[Offsets, Offsets, str]]) -> list[Record]:
    return [
        {"head": list(head), "tail": list(tail), "label": label}
        for head, tail, label in dict.fromkeys(relations)
    ]


def convert_conll04(path: Path) -> Iterator[Record]:
    """Read a JSON array of sentences with BILUO tags. A relation's arguments are indices of entities."""
    for row in json.loads(path.read_bytes()):
        sentence = Sentence(row["tokens"])
        spans = [
            (sentence.get_offsets(first, last), CONLL04_TYPES[label])
            for label, first, last in tags_to_entities(row["tags"])
        ]
        relations = [(spans[r["head"]][0], spans[r["tail"]][0], r["type"].lower()) for r in row["relations"]]
        yield {
            "id": str(row["orig_id"]),
            "text": sentence.text,
            "spans": build_spans(spans),
            "relations": build_relations(relations),
        }


def convert_chemprot(path: Path) -> Iterator[Record]:
    """Read DyGIE's format, an abstract on each line, and yield the sentences with a chemical and a gene.

    Token indices count from the start of the abstract, and a span includes its last one.
    """
    for row in map(json.loads, path.read_bytes().splitlines()):
        starts = accumulate(map(len, row["sentences"]), initial=0)
        for index, (tokens, start) in enumerate(zip(row["sentences"], starts)):
            sentence = Sentence(tokens)
            spans = [
                (sentence.get_offsets(first - start, last - start), label.partition("-")[0])
                for first, last, label in row["ner"][index]
            ]
            relations = [
                (
                    sentence.get_offsets(head_first - start, head_last - start),
                    sentence.get_offsets(tail_first - start, tail_last - start),
                    CHEMPROT_LABELS[label],
                )
                for head_first, head_last, tail_first, tail_last, label in row["relations"][index]
                if label in CHEMPROT_LABELS
            ]
            if {label for _, label in spans} >= {"CHEMICAL", "GENE"}:
                yield {
                    "id": f"{row['doc_key']}:{index}",
                    "text": sentence.text,
                    "spans": build_spans(spans),
                    "relations": build_relations(relations),
                }


def convert_semeval(path: Path, *, split: str) -> list[Record]:
    """Return the "dev" or "train" `split` of the training file. The task has no dev set, so one is sampled."""
    records = [{key: r[key] for key in ("id", "text", "spans", "relations")} for r in read_records(path)]
    random.Random(0).shuffle(records)
    return records[:SEMEVAL_DEV_SIZE] if split == "dev" else records[SEMEVAL_DEV_SIZE:]


def convert_redocred(path: Path) -> Iterator[Record]:
    """Read DocRED's format, and yield each sentence with the facts whose two entities it mentions."""
    scope = sorted(set(REDOCRED_LABELS.values()))
    for document_index, document in enumerate(json.loads(path.read_bytes())):
        for index, tokens in enumerate(document["sents"]):
            sentence = Sentence(tokens, detokenize=True)
            entities = [
                [
                    sentence.get_offsets(m["pos"][0], m["pos"][1] - 1)
                    for m in mentions
                    if m["sent_id"] == index
                ]
                for mentions in document["vertexSet"]
            ]
            relations = []
            for fact in document["labels"]:
                if label := REDOCRED_LABELS.get(fact["r"]):
                    head, tail = ("t", "h") if fact["r"] in INVERSE_PROPERTIES else ("h", "t")
                    relations += product(entities[fact[head]], entities[fact[tail]], [label])
            yield {
                "id": f"{document_index}:{index}",
                "text": sentence.text,
                "relations": build_relations(relations),
                "scope": scope,
            }
