"""The common nouns that describe a name: "the band Norvik", "Norvik, a band", "Norvik is a band"."""

from ..text.parse import SUBJECTS, Parse


def find_descriptors(parse: Parse, start: int, end: int, root: int) -> list[str]:
    """Return the nouns that describe the name from `start` to `end`, the most reliable first."""
    words, deps, heads, pos = parse.words, parse.deps, parse.heads, parse.pos
    dep, head, nouns = deps[root], heads[root], []
    if start and dep not in ("compound", "amod", "nmod"):
        before = start - 1 - (start > 1 and words[start - 1] in ',"“')
        is_modifier = before == start - 1 and start <= heads[before] < end and deps[before] != "npadvmod"
        if pos[before] == "NOUN" and (is_modifier or (dep == "appos" and head == before)):
            nouns.append(before)
        elif (
            start > 1
            and words[start - 1] == "of"
            and parse.lexicon.mentions.descriptors.get(words[start - 2]) == "GPE"
        ):
            nouns.append(start - 2)
    if dep in SUBJECTS and pos[head] == "AUX":
        nouns += [child for child in parse.children[head] if deps[child] == "attr" and pos[child] == "NOUN"]
    if words[end : end + 1] == [","] and not parse.lexicon.mentions.articles.isdisjoint(
        words[end + 1 : end + 2]
    ):
        nouns += [c for c in parse.children.get(root, ()) if deps[c] == "appos" and pos[c] == "NOUN"][:1]
    return [words[noun] for noun in nouns]


def get_kinship_term(parse: Parse, start: int, root: int) -> str:
    """Return the kinship term before the name at `start`, if any: "his son Tom", "her father, Tom"."""
    words, before = parse.words, start - 1
    before -= before > 0 and words[before] == ","
    if before < 0 or words[before] not in parse.lexicon.relatives:
        return ""
    is_appositive = words[before + 1] != "," or parse.deps[root] not in SUBJECTS
    return words[before] if is_appositive else ""
