"""Why a pair of mentions is a relation, or the stage that dropped it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from spacy.language import Language
from spacy.tokens import Doc

from ..data.storage import get_relations, get_stored_data
from ..data.types import Mention, Relation
from ..errors import RclusError, suggest_choice
from ..pipeline.entity_typers import list_typers
from ..pipeline.extractor import Extractor
from ..text.offsets import Offsets
from .pairing import SAME_ENTITY, explain_unpaired
from .span_explanations import SpanExplanation, explain_offsets
from .tracing import Entry, ExtractorTrace
from .verdicts import Explanation, Outcome, Verdict

MAX_LISTED_MENTIONS = 20
SCORE_TOLERANCE = 2e-4
"""Relations and votes are rounded when they are stored."""
type Key = tuple[int, ...]
"""The four character offsets of a head and a tail."""


def explain(
    nlp: Language,
    text: str | Doc,
    head: str | None = None,
    tail: str | None = None,
    *,
    relation: str | None = None,
) -> Explanation:
    """Explain the pairs whose mentions contain the words `head` and `tail`, in any letter case.

    Without `head`, `tail` and `relation`, only the entries that have a vote are explained, if there are any.
    """
    extractors = [component for _, component in nlp.pipeline if isinstance(component, Extractor)]
    if not extractors:
        raise RclusError(
            'The pipeline extracts no relations. Add "rclus" to it, or "rclus_triples" and an extractor.'
        )
    labels = {label for extractor in extractors for label in extractor.schema.labels}
    if relation is not None and relation not in labels:
        raise RclusError(f'The pipeline has no relation "{relation}". {suggest_choice(relation, labels)}')
    sources = get_stored_data(text).get("votes", ()) if isinstance(text, Doc) else ()
    doc = text if isinstance(text, Doc) and all(e.name in sources for e in extractors) else nlp(text)
    heads, tails = (None if words is None else _find_words(doc.text, words) for words in (head, tail))
    verdicts = Explainer(doc, extractors).explain_pairs(heads, tails, relation)
    if list_typers(nlp) and (heads or tails):
        verdicts = Explanation(_add_span_verdicts(v, nlp, doc, heads, tails) for v in verdicts)
    if head is None and tail is None and relation is None:
        return Explanation([v for v in verdicts if v.votes or v.score is not None] or verdicts)
    return verdicts


def explain_span(nlp: Language, text: str | Doc, words: str) -> SpanExplanation:
    """Explain why each occurrence of `words`, in any letter case, has each described entity type or not."""
    if not list_typers(nlp):
        raise RclusError(
            'The pipeline finds no described entity type. Give a type a "description", and use "rclus" '
            "(--zero-shot) or a pipeline that was built with that schema."
        )
    doc = text if isinstance(text, Doc) and get_stored_data(text) else nlp(text)
    return explain_offsets(nlp, doc, _find_words(doc.text, words))


def _add_span_verdicts(
    verdict: Verdict, nlp: Language, doc: Doc, *arguments: list[Offsets] | None
) -> Verdict:
    """If a mention or its type is missing, add why the first match of each argument has no described type."""
    if verdict.stage not in ("no mention", "wrong type"):
        return verdict
    explanations = (explain_offsets(nlp, doc, offsets[:1]) for offsets in arguments if offsets)
    untyped = (v for e in explanations if all(v.stage != "typed" for v in e) for v in e)
    return replace(verdict, reason=". ".join([verdict.reason, *(f'"{v.text}" as {v}' for v in untyped)]))


def _find_words(text: str, words: str) -> list[Offsets]:
    """Return the whole-word matches of `words` or, since some scripts have no spaces, else any match."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    for expression in (rf"(?<!\w){pattern}(?!\w)", pattern):
        if pattern and (matches := [match.span() for match in re.finditer(expression, text, re.IGNORECASE)]):
            return matches
    raise RclusError(f'The text does not contain "{words}". Give the words as they are spelled in it.')


class Explainer:
    """Explains the result of `extractors`, which have processed `doc` in this order."""

    def __init__(self, doc: Doc, extractors: Sequence[Extractor]) -> None:
        self.traces = [ExtractorTrace(doc, extractor) for extractor in extractors]
        self.document = self.traces[-1].document
        self.votes: dict[Key, list[tuple[str | None, str, str, float]]] = {}
        for source, rows in get_stored_data(doc)["votes"].items():
            for *key, label, score, function in rows:
                self.votes.setdefault(tuple(key), []).append((label, source, function, score))
        self.relations: dict[tuple[Key, str], Relation] = {
            ((r.head.start_char, r.head.end_char, r.tail.start_char, r.tail.end_char), r.label): r
            for r in get_relations(doc, facts_only=False, every_mention=True)
        }

    def explain_pairs(
        self, heads: list[Offsets] | None, tails: list[Offsets] | None, relation: str | None = None
    ) -> Explanation:
        """Return the verdicts on the mentions at the offsets `heads` and `tails`. None selects all mentions."""
        document = self.document
        head_mentions, tail_mentions = self._find_mentions(heads), self._find_mentions(tails)
        for role, offsets, mentions in (("head", heads, head_mentions), ("tail", tails, tail_mentions)):
            if offsets and not mentions:
                listed = document.mentions[:MAX_LISTED_MENTIONS]
                listing = ", ".join(f'"{document.get_text(m)}" ({m.labels[0]})' for m in listed) or "none"
                reason = f"no entity, pronoun or listed word is at the {role}. Mentions: {listing}"
                head, tail = (document.parse.source_text[slice(*o[0])] if o else "*" for o in (heads, tails))
                return Explanation([Verdict(head, tail, "no mention", reason)])
        head_offsets, tail_offsets = (
            set(map(document.get_offsets, m)) for m in (head_mentions, tail_mentions)
        )
        labels_by_key: dict[Key, dict[str, None]] = {}
        for trace in self.traces:
            for key, row in trace.document.candidate_indices.items():
                if key[:2] in head_offsets and key[2:] in tail_offsets:
                    labels_by_key.setdefault(key, {}).update(
                        dict.fromkeys(trace.table.candidates[row].labels)
                    )
        verdicts = [
            self._build_verdict(key, label)
            for key, labels in labels_by_key.items()
            for label in labels
            if relation in (None, label)
        ]
        tables = [trace.table for trace in self.traces]
        return Explanation(verdicts or explain_unpaired(tables, head_mentions, tail_mentions, relation))

    def _find_mentions(self, ranges: list[Offsets] | None) -> list[Mention]:
        """For each range, return the mentions that equal it, or else those that overlap it."""
        mentions, get_offsets = self.document.mentions, self.document.get_offsets
        if ranges is None:
            return mentions
        matches: list[Mention] = []
        for start, end in ranges:
            overlapping = [m for m in mentions if get_offsets(m)[0] < end and start < get_offsets(m)[1]]
            matches += [m for m in overlapping if get_offsets(m) == (start, end)] or overlapping
        return matches

    def _build_verdict(self, key: Key, label: str) -> Verdict:
        """The last extractor that decides an entry determines its relation. The later ones abstain."""
        entries = [(trace, entry) for trace in self.traces if (entry := trace.find_entry(key, label))]
        deciding = [(trace, entry) for trace, entry in entries if trace.is_decided[entry]]
        trace, entry = (deciding or entries)[-1]
        score = round(float(trace.probabilities[entry]), 4) if trace.is_scored[entry] else None
        outcome: Outcome
        if relation := self.relations.get((key, label)):
            if relation.modality != "fact":
                outcome = relation.modality, "the sentence does not state it as a fact"
            elif score is None or abs(score - relation.score) > SCORE_TOLERANCE:
                outcome = "extracted", "the score is that of the reverse pair, or of a coreferent mention"
            else:
                outcome = "extracted", ""
            score = relation.score
        elif score is None:
            outcomes = [_explain_abstention(*item) for item in deciding[-1:] or entries]
            stage = next((stage for stage, _ in outcomes if stage != "no vote"), outcomes[0][0])
            outcome = stage, "; ".join(dict.fromkeys(reason for _, reason in outcomes))
        elif score < (threshold := trace.thresholds[label]):
            against = ", ".join(trace.list_negative_functions(entry))
            reason = f"{trace.name} needs {threshold:g}" + (f" (against: {against})" if against else "")
            outcome = "under the threshold", reason
        else:
            outcome = self._explain_conflict(trace, entry)
        reasons = (outcome[1], *(t.describe_skipped_query(e) for t, e in entries))
        # A vote against every label is stored once for the pair, and has no effect where no function scored.
        labels = (label, None) if any(t.is_scored[e] for t, e in entries) else (label,)
        votes = tuple(vote[1:] for vote in self.votes.get(key, ()) if vote[0] in labels)
        parse, candidate = self.document.parse, trace.table.candidates[entry[0]]
        path = tuple(parse.get_text(token, token + 1) for token in candidate.path)
        head, tail = map(self.document.get_text, candidate[:2])
        return Verdict(head, tail, outcome[0], "; ".join(filter(None, reasons)), label, score, path, votes)

    def _explain_conflict(self, trace: ExtractorTrace, entry: Entry) -> Outcome:
        """Explain a score above the threshold without a relation: a sentence has one outcome for two entities."""
        document, label = trace.document, trace.table.labels[entry[1]]
        heads, tails = (
            set(map(document.get_offsets, document.get_local_mentions(mention)))
            for mention in trace.table.candidates[entry[0]][:2]
        )
        if heads == tails:
            return SAME_ENTITY
        keys = [key for head in sorted(heads) for tail in sorted(tails) for key in (head + tail, tail + head)]
        exclusive_schemas = [t.table.schema for t in self.traces if t.table.schema.exclusive]
        competing = [other for s in exclusive_schemas if label in s.labels for other in s.labels]
        for other in (label, *competing):
            for key in keys:
                if relation := self.relations.get((key, other)):
                    return "outscored", f"these two entities have {relation!r}"
        for later in reversed(self.traces[self.traces.index(trace) + 1 :]):
            if any(
                (other_entry := later.find_entry(k, label)) and later.is_decided[other_entry] for k in keys
            ):
                return "outscored", f"{later.name} rejected the reverse pair, or a coreferent mention"
        return "outscored", "another component changed the relations"


def _explain_abstention(trace: ExtractorTrace, entry: Entry) -> Outcome:
    if reason := trace.describe_gate(entry):
        return "gated", reason
    if trace.extractor.IS_POSTERIOR:
        effect = ", and it replaces the earlier votes" if trace.is_decided[entry] else ""
        return "no vote", f"the score of {trace.name} was too low to store{effect}"
    if not getattr(trace.extractor, "use_rules", False):
        return "no vote", f"{trace.name} abstained"
    max_path = trace.table.schema.relations[trace.table.labels[entry[1]]].max_path
    if max_path and (length := len(trace.table.candidates[entry[0]].inner_tokens) + 1) > max_path:
        return "too far", f"the path has {length} steps, and max_path is {max_path}"
    return "no vote", "no trigger is on the path, and no pattern matches"
