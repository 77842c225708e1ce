"""Score a pipeline on sentence cases, and list the failures.

A case has "text", and "expected" and "forbidden" lists of [head, label, tail]. Its optional "qualifiers" maps
attributes of the first expected fact to their values, and its optional "date" is the record's date.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import srsly
from documents import SYMMETRIC_LABELS, Triple, tokenize_name
from pipeline_options import create_parser, load_selected_pipeline
from spacy.tokens import Doc
from tables import print_table

from spacy_rclus import get_facts, get_relations
from spacy_rclus.data.metadata import set_metadata

type Case = dict[str, Any]


def normalize_name(name: str) -> str:
    return " ".join(name.replace("\ufeff", "").lower().split()).removeprefix("the ")


def collect_triples(doc: Doc) -> set[Triple]:
    triples = {
        (normalize_name(r.head.text), r.label, normalize_name(r.tail.text))
        for r in get_relations(doc, every_mention=True)
    }
    return triples | {triple[::-1] for triple in triples if triple[1] in SYMMETRIC_LABELS}


def find_omissions(case: Case, doc: Doc) -> Iterator[str]:
    """An expected relation needs exactly its words."""
    triples = collect_triples(doc)
    for head, label, tail in case["expected"]:
        if (normalize_name(head), label, normalize_name(tail)) not in triples:
            yield f"missing: {head}, {label}, {tail}"
    if expected := case.get("qualifiers"):
        actual = [
            {key: getattr(fact, key) for key in expected}
            for fact in get_facts(doc)
            if [fact.head.name, fact.relation, fact.tail.name] == case["expected"][0]
        ]
        if expected not in actual:
            yield f"expected {expected}, got {actual}"


def find_false_facts(case: Case, doc: Doc) -> Iterator[str]:
    """A forbidden relation also matches a part of its argument, with or without a possessive."""

    def is_part(predicted: str, name: str) -> bool:
        words = tokenize_name(predicted.removesuffix("'s").removesuffix("’s"))
        return f" {' '.join(words)} " in f" {' '.join(tokenize_name(name))} "

    for triple in sorted(collect_triples(doc)):
        for head, label, tail in case["forbidden"]:
            if label == triple[1] and is_part(triple[0], head) and is_part(triple[2], tail):
                yield f"false: {', '.join(triple)}"


def format_share(count: int, total: int) -> str:
    return f"{count} of {total} ({count / max(total, 1):.0%})"


def score_cases(cases: list[Case], docs: Iterable[Doc], *, show_failures: bool) -> list[str]:
    """Return the share of cases with expected facts that are complete, and the count with a forbidden fact."""
    complete_count = false_count = 0
    for case, doc in zip(cases, docs, strict=True):
        omissions, false_facts = list(find_omissions(case, doc)), list(find_false_facts(case, doc))
        complete_count += bool(case["expected"]) and not omissions
        false_count += bool(false_facts)
        if show_failures and (omissions or false_facts):
            print(repr(case["text"]), *omissions, *false_facts, sep="\n    ")
    total = sum(bool(case["expected"]) for case in cases)
    return [format_share(complete_count, total), str(false_count)]


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("cases", type=Path, nargs="+")
    args = parser.parse_args()
    nlp, rows = load_selected_pipeline(args), []
    for path in args.cases:
        cases = list(srsly.read_jsonl(path))
        docs = nlp.pipe(set_metadata(nlp.make_doc(case["text"]), date=case.get("date")) for case in cases)
        rows.append([path.stem, *score_cases(cases, docs, show_failures=args.errors)])
    print_table(["Cases", "Complete", "With a false fact"], rows)


if __name__ == "__main__":
    main()
