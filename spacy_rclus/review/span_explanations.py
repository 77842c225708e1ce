"""Why a span has a described entity type, or the stage that dropped it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from scipy import special
from spacy.language import Language
from spacy.tokens import Doc

from ..entity_typing.candidates import MAX_WORD_COUNT, TokenRange
from ..entity_typing.decoding import ScoredCandidates, TypedSpan, decode_spans, find_abbreviations
from ..entity_typing.labeler import LabeledTable
from ..pipeline.entity_typers import EntityTyper, ZeroShotTyper, list_typers
from ..text.offsets import Offsets
from ..text.parse import Parse
from .marking import replace_unprintable

type SpanStage = Literal["typed", "under the threshold", "outscored", "rejected", "no candidate"]
OVERRIDE_SOURCES = {
    "word list": "the type's word list",
    "example": "an example",
    "review": "a review decision",
}


@dataclass(frozen=True)
class SpanVerdict:
    """The outcome of one described type on one span."""

    text: str
    label: str
    stage: SpanStage
    reason: str = ""
    score: float | None = None
    votes: tuple[tuple[str, float], ...] = ()
    """The labeling function and score of each zero-shot vote. A score under 0.5 lowers the result."""

    def __str__(self) -> str:
        score = "" if self.score is None else f" {self.score:.2f}"
        return ": ".join(filter(None, (self.label + score, self.stage, self.reason)))


class SpanExplanation(list[SpanVerdict]):
    """A list of verdicts that prints as a report."""

    def __str__(self) -> str:
        lines: list[str] = []
        for index, verdict in enumerate(self):
            if not index or verdict.text != self[index - 1].text or verdict.label == self[0].label:
                lines += ["", verdict.text]
            lines += [f"  {verdict}", *(f"      vote {score:.2f}  {name}" for name, score in verdict.votes)]
        return "\n".join(map(replace_unprintable, lines[1:]))


def explain_offsets(nlp: Language, doc: Doc, offsets: Sequence[Offsets]) -> SpanExplanation:
    """Return a verdict for each of `offsets` in `doc`, which `nlp` has processed, and each described type."""
    explainers = [_SpanExplainer(typer, Parse(doc)) for typer in list_typers(nlp)]
    return SpanExplanation(verdict for o in offsets for e in explainers for verdict in e.explain_span(o))


class _SpanExplainer:
    def __init__(self, typer: EntityTyper, parse: Parse) -> None:
        self.typer, self.parse = typer, parse
        self.labeled: LabeledTable | None = (
            typer.label_document(parse) if isinstance(typer, ZeroShotTyper) else None
        )
        self.candidates: ScoredCandidates = (
            self.labeled.get_candidates(0) if self.labeled else typer.score_candidates([parse])[0]
        )
        self.spans = decode_spans(parse, self.candidates, typer.labels, typer.threshold, typer.overrides)

    def explain_span(self, offsets: Offsets) -> Iterator[SpanVerdict]:
        token_range, (ranges, probabilities) = self.parse.offset_map.to_tokens(*offsets), self.candidates
        text = self.parse.source_text[slice(*offsets)]
        for column, label in enumerate(self.typer.labels):
            score = float(probabilities[ranges.index(token_range), column]) if token_range in ranges else None
            stage, reason = self._find_outcome(token_range, label, score)
            if stage == "typed":
                score = next(span.score for span in self.spans if span[:2] == token_range)
            yield SpanVerdict(text, label, stage, reason, score, self._list_votes(token_range, column))

    def _find_outcome(
        self, token_range: TokenRange, label: str, score: float | None
    ) -> tuple[SpanStage, str]:
        start, end = token_range
        overlapping = next((span for span in self.spans if span.start < end and start < span.end), None)
        if overlapping and overlapping[:3] == (start, end, label):
            if overlapping.source == "abbreviation":
                return "typed", "the text defines it as the abbreviation of a name of this type"
            return "typed", f"it is in {OVERRIDE_SOURCES[overlapping.source]}" if overlapping.source else ""
        for match_range, name in self.typer.overrides.find_matches(self.parse):
            if (match_range, name.type, name.is_positive) == (token_range, label, False):
                return (
                    "rejected",
                    "by a review decision" if name.function == "review" else "it is a counter-example",
                )
        other = f"; {self._describe_span(overlapping)}" if overlapping else ""
        if score is None:
            rule = f"a content word, a capitalized name, or a noun with up to {MAX_WORD_COUNT - 1} modifiers"
            return "no candidate", f"a candidate is {rule}{other}"
        if score < self.typer.threshold:
            return "under the threshold", f"{self.typer.name} needs {self.typer.threshold:g}{other}"
        if overlapping is None and self.parse.get_text(start, end) in dict(find_abbreviations(self.parse)):
            return "rejected", "the text defines it as the abbreviation of a phrase that has no type"
        return "outscored", other.removeprefix("; ")

    def _describe_span(self, span: TypedSpan) -> str:
        return f'"{self.parse.get_text(span.start, span.end)}" is typed {span.type}'

    def _list_votes(self, token_range: TokenRange, column: int) -> tuple[tuple[str, float], ...]:
        if self.labeled is None or (row := self.labeled.table.candidates[0].get(token_range)) is None:
            return ()
        weighted = self.labeled.weighted
        votes = weighted.select_votes((weighted.row == row) & (weighted.column == column))
        return tuple(zip((votes.functions[i] for i in votes.function), special.expit(votes.value).tolist()))
