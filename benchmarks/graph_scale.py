"""Time and peak memory of `rclus graph` on generated extractions, at a tenth of the size and in full.

Half the heads are pronouns or surnames, and nearly every fact is
distinct, which is the worst case for memory.
"""

import argparse
import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from timing.commands import Usage, measure_rclus

RELATION_COUNT = 1_000_000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
SENTENCES = [
    ("full", "was born, after a long and unusually cold winter, in", "GPE", "place_of_birth"),
    ("pronoun", "spent six years of study, with two long breaks, at", "ORG", "educated_at"),
    ("full", "married, soon after leaving the north for good,", "PERSON", "spouse"),
    ("surname", "worked for most of the two decades that followed at", "ORG", "employee_or_member_of"),
]


def make_record(number: int, rng: random.Random, *, has_facts: bool) -> dict[str, Any]:
    """A short biography with ten relations: eight sentences, two of them with a symmetric relation.

    Without `has_facts`, it has the format of 0.1.0.
    """

    def generate_word() -> str:
        return "".join(rng.choices(SYLLABLES, k=3)).title()

    surname = generate_word()
    subjects = {"full": f"{generate_word()} {surname}", "pronoun": "She", "surname": surname}
    text, mentions, relations, facts = "", [], [], []
    for form, phrase, tail_type, label in SENTENCES * 2:
        subject, tail_name = (
            subjects[form],
            generate_word() if tail_type == "GPE" else f"{generate_word()} {generate_word()}",
        )
        start = len(text)
        text += f"{subject} {phrase} {tail_name}. "
        head = [start, start + len(subject)], subject, "PERSON"
        tail = [len(text) - 2 - len(tail_name), len(text) - 2], tail_name, tail_type
        for (first, last), words, type_ in (head, tail):
            kind = "pronoun" if words == "She" else "name"
            mentions.append({"start": first, "end": last, "label": type_, "kind": kind, "entity": first})
        common = {"label": label, "score": round(rng.uniform(0.5, 1), 4), "sentence": [start, len(text) - 1]}
        names = {"head": subjects["full"], "tail": tail_name}
        for a, b in [(head, tail), (tail, head)][: 1 + (label == "spouse")]:
            arguments = dict(zip(("head", "head_text", "head_type", "tail", "tail_text", "tail_type"), a + b))
            if has_facts:
                arguments |= dict(
                    zip(("head_name", "tail_name"), [*names.values()][:: 1 if a is head else -1])
                )
            relations.append(arguments | common | {"path": f"{a[1]} {phrase.split()[0]} {b[1]}"})
        evidence = {
            "head": head[0],
            "tail": tail[0],
            "score": common["score"],
            "sentence": common["sentence"],
        }
        facts.append(
            names
            | {"relation": label, "score": common["score"], "head_type": "PERSON", "tail_type": tail_type}
            | {"start_date": None, "end_date": None, "temporal_status": None, "qualifiers": {}}
            | ({"symmetric": True} if label == "spouse" else {})
            | {"evidence": [evidence]}
        )
    record = {"id": str(number), "text": text, "mentions": mentions, "relations": relations}
    return record | {"facts": facts} if has_facts else record


def measure_graph(
    relation_count: int, suffix: str, *, has_facts: bool, checkout: Path | None = None
) -> Usage:
    """Return the cost of `rclus graph`: this one's, or that of the source in `checkout`."""
    with TemporaryDirectory() as directory:
        input_path, rng = Path(directory, "extracted.jsonl"), random.Random(0)
        records = (make_record(number, rng, has_facts=has_facts) for number in range(relation_count // 10))
        with input_path.open("w") as file:
            file.writelines(json.dumps(record) + "\n" for record in records)
        output_path = Path(directory, f"graph.{suffix}")
        usage = measure_rclus("graph", input_path, "--output", output_path, directory=checkout)
    print(
        f"{relation_count:,} relations: {usage.cpu_seconds:.1f} s CPU, {usage.wall_seconds:.1f} s wall, "
        f"{usage.gigabytes:.2f} GB peak"
    )
    return usage


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--relations", type=int, default=RELATION_COUNT)
    parser.add_argument("--format", default="csv", choices=["csv", "jsonl", "graphml", "ttl", "neo4j"])
    parser.add_argument(
        "--baseline", type=Path, help="a checkout of 0.1.0, to compare with on the same texts"
    )
    args = parser.parse_args()
    small, full = (
        measure_graph(n, args.format, has_facts=True).cpu_seconds
        for n in (args.relations // 10, args.relations)
    )
    print(f"Ten times the relations took {full / small:.1f} times the CPU time.")
    if args.baseline:
        baseline = measure_graph(
            args.relations, args.format, has_facts=False, checkout=args.baseline
        ).cpu_seconds
        converted = measure_graph(args.relations, args.format, has_facts=False).cpu_seconds
        print(f"CPU time against 0.1.0: {full / baseline:.2f}, or {converted / baseline:.2f} on its output.")


if __name__ == "__main__":
    main()
