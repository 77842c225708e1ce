"""Participle clauses that start a sentence, and share the subject of its main clause."""

from collections.abc import Iterator


def find_fronted_participles(deps: list[str], sentence_ids: list[int]) -> set[int]:
    """Return the index of each verb such as "Born" in "Born in Oslo, Ada left"."""
    return {
        i
        for i, dep in enumerate(deps)
        if dep == "advcl" and (i == 0 or sentence_ids[i - 1] != sentence_ids[i])
    }


def find_misattached_subjects(
    participles: set[int], words: list[str], heads: list[int], deps: list[str]
) -> Iterator[tuple[int, int]]:
    """Yield each subject that is parsed as an apposition, with its verb: Ada in "Born to Tom, Ada left"."""
    for participle in participles:
        verb = heads[participle]
        dependents = [i for i in range(participle + 1, verb) if heads[i] == verb]
        if any(deps[i].startswith("nsubj") for i in dependents):
            continue
        subject = min([verb, *(i for i in dependents if deps[i] != "punct")]) - 1
        start = subject
        while start > participle and deps[start - 1] == "compound":
            start -= 1
        if start > participle and deps[subject] in ("appos", "conj") and words[start - 1] == ",":
            yield subject, verb
