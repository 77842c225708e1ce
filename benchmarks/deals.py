"""The accuracy of the year and the price, among the acquisitions that a pipeline finds.

A record has "text" and "deals", each with "head", "tail", and "date" and "price" as written or null. A year or
price is scored where the gold deal has one. A predicted value for a deal without one is counted as spurious.
"""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import srsly
from cases import format_share
from documents import is_partial_match, tokenize_name
from pipeline_options import create_parser, load_selected_pipeline
from spacy.tokens import Doc
from tables import print_table

from spacy_rclus import get_facts


def find_year(text: str | None) -> str | None:
    match = re.search(r"\d{4}", text or "")
    return match[0] if match else None


def find_amount(text: str | None) -> str | None:
    """Return the number and the initial of its magnitude, so that "$28.3B." equals "$28.3 billion"."""
    match = re.search(r"(\d[\d,]*(?:\.\d+)?)\s*([mbt](?=\b|n\b|r?illion))?", (text or "").lower())
    return match[1] + (match[2] or "") if match else None


def count_outcomes(records: list[dict[str, Any]], docs: Iterable[Doc], *, show_errors: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    for record, doc in zip(records, docs, strict=True):
        for deal in record["deals"]:
            counts["deals"] += 1
            facts = [
                fact
                for fact in get_facts(doc)
                if fact.relation == "acquired"
                and is_partial_match(tokenize_name(fact.head.name), tokenize_name(deal["head"]))
                and is_partial_match(tokenize_name(fact.tail.name), tokenize_name(deal["tail"]))
            ]
            if not facts:
                continue
            counts["found"] += 1
            values = {
                "year": (find_year(deal["date"]), find_year(facts[0].start_date)),
                "price": (find_amount(deal["price"]), find_amount(facts[0].qualifiers.get("price"))),
            }
            for name, (gold, predicted) in values.items():
                counts[name] += gold is not None
                counts[f"correct {name}"] += gold is not None and gold == predicted
                counts[f"spurious {name}"] += gold is None and predicted is not None
                if show_errors and gold != predicted:
                    print(f"{name}: expected {gold}, got {predicted}", deal["tail"], record["text"], sep="\t")
    return counts


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("data", type=Path, help="the directory with filings/deals.jsonl")
    args = parser.parse_args()
    nlp = load_selected_pipeline(args)
    records = list(srsly.read_jsonl(args.data / "filings" / "deals.jsonl"))
    counts = count_outcomes(records, nlp.pipe(record["text"] for record in records), show_errors=args.errors)
    print(f"Found {counts['found']} of {counts['deals']} deals.")
    rows = [
        [name, format_share(counts[f"correct {name}"], counts[name]), str(counts[f"spurious {name}"])]
        for name in ("year", "price")
    ]
    print_table(["Value", "Correct", "Spurious"], rows)


if __name__ == "__main__":
    main()
