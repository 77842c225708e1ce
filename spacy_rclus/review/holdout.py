"""Keeping the decisions that a pipeline may have been trained on out of its precision estimate."""

from collections.abc import Sequence
from itertools import takewhile

from .decisions import Decision
from .selection import Extraction, Sample
from .sentences import Excerpt
from .votes import MentionDecisionIndex


def exclude_training_sentences(sample: Sample, decisions: Sequence[Decision], digest: str) -> Sample:
    """Return `sample` without the sentences of decisions that were made on another extraction than `digest`.

    A decision on this extraction was made after its pipeline was built. Any other may be training data.
    """
    held_out_digests = {digest, None} if _is_sample_prefix(sample, decisions) else {digest}
    training = [decision for decision in decisions if decision.extraction not in held_out_digests]
    texts = {"".join(text.split()) for decision in training for text in decision.training_texts}
    index = MentionDecisionIndex(training)

    def is_held_out(mention: Extraction) -> bool:
        excerpt = Excerpt(mention.text, mention.head, mention.tail)
        return "".join(mention.text.split()) not in texts and not index.find_decisions(excerpt)

    mentions = {label: list(filter(is_held_out, items)) for label, items in sample.mentions.items()}
    return Sample(sample.totals, mentions)


def _is_sample_prefix(sample: Sample, decisions: Sequence[Decision]) -> bool:
    """Whether the mention decisions without a digest are exactly the first mentions of each relation's sample.

    They were then made on this extraction: a rebuild changes the scores, which determine the order, and drops
    rejected mentions.
    """
    keys = {decision.key for decision in decisions if decision.extraction is None and decision.text}
    prefixes = (takewhile(keys.__contains__, (m.key for m in items)) for items in sample.mentions.values())
    return bool(keys) and keys == set().union(*prefixes)
