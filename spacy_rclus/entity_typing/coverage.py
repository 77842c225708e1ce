"""How much of a text each described type covers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from ..text.parse import NOUNS, Parse
from .decoding import TypedSpan

MAX_NOUN_SHARE = 0.4
MIN_NOUN_COUNT = 100
"""In fewer nouns, a type may well cover none or most."""
SAMPLE_COUNT = 8


class TypeCoverage:
    def __init__(self, descriptions: Mapping[str, str]) -> None:
        self.descriptions = descriptions
        self.noun_count = 0
        self.typed_noun_counts: Counter[str] = Counter()
        self.name_counts: dict[str, Counter[str]] = {name: Counter() for name in descriptions}

    def add_document(self, parse: Parse, spans: Sequence[TypedSpan]) -> None:
        self.noun_count += sum(pos in NOUNS for pos in parse.pos)
        for start, end, type_name, _, _ in spans:
            self.typed_noun_counts[type_name] += sum(pos in NOUNS for pos in parse.pos[start:end])
            self.name_counts[type_name][" ".join(parse.get_text(start, end).split())] += 1

    def list_samples(self, type_name: str, count: int = SAMPLE_COUNT) -> list[str]:
        """Return the most frequent names of a type and, as the second half, rarer ones at even intervals."""
        names = [name for name, _ in self.name_counts[type_name].most_common()]
        frequent, others = names[: count // 2], names[count // 2 :]
        return frequent + others[:: max(len(others) // (count - len(frequent)), 1)][: count - len(frequent)]

    def describe_problems(self) -> Iterator[str]:
        """Yield a message for each description that matches nothing, or most nouns."""
        for name, description in self.descriptions.items():
            prefix = f'entity type "{name}": the description "{description}" matches'
            share = self.typed_noun_counts[name] / max(self.noun_count, 1)
            if not self.name_counts[name]:
                yield (
                    f"{prefix} nothing in {self.noun_count:,} nouns of the text. Write a common noun phrase, such "
                    'as "a river", add "examples", or add text that has such names.'
                )
            elif share > MAX_NOUN_SHARE and self.noun_count >= MIN_NOUN_COUNT:
                samples = ", ".join(f'"{sample}"' for sample in self.list_samples(name, 4))
                yield (
                    f"{prefix} nearly every phrase: {share:.0%} of the text's nouns, such as {samples}. Narrow it, "
                    'or add "counter_examples".'
                )
